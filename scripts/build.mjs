// Bundles the product. Usage: node scripts/build.mjs [--outdir DIR] [--watch]
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import esbuild from "esbuild";

/**
 * Each entry becomes NAME.js. A `lazy` entry is left out of the other bundles, where a `require` of
 * its source loads the built file instead. It has its own copy of whatever it imports, so only plain
 * data should cross. A `browser` entry is for a webview.
 */
const ENTRIES = [
  { name: "cli", source: "server/start/loader.ts", banner: "#!/usr/bin/env node" },
  { name: "server-worker", source: "server/start/loader.ts" },
  { name: "simulation", source: "server/start/loader.ts" },
  {
    name: "roles",
    source: "server/start/roles.ts",
    banner: "(function (require, __dirname, role) {",
    footer: "})",
  },
  { name: "server", source: "server/lsp/main.ts" },
  { name: "profile-tools", source: "server/workspace/configuration/profiles/profile-tools.ts", lazy: true },
  { name: "event-log", source: "server/real-spark/event-log.ts", lazy: true },
  { name: "joda", source: "server/languages/scala/library/time/joda.ts", lazy: true },
  { name: "xml", source: "server/workspace/configuration/xml.ts", lazy: true },
  { name: "data-formats", source: "server/languages/python/stdlib/data-formats.ts", lazy: true },
  { name: "site-xml", source: "server/workspace/configuration/profiles/site-xml.ts", lazy: true },
  { name: "data-readers", source: "server/workspace/storage/data/readers.ts", lazy: true },
  { name: "log-readers", source: "server/workspace/storage/table-logs/log-readers.ts", lazy: true },
  { name: "snapshot-reader", source: "server/workspace/storage/collected/read-snapshot.ts", lazy: true },
  { name: "extension", source: "client/extension.ts" },
  { name: "map", source: "client/map/page/main.ts", browser: true },
];

const COPIES = [
  "client/map/page/map.css",
  "node_modules/web-tree-sitter/web-tree-sitter.wasm",
  "node_modules/tree-sitter-scala/tree-sitter-scala.wasm",
  "node_modules/tree-sitter-python/tree-sitter-python.wasm",
];

const root = fileURLToPath(new URL("..", import.meta.url));
const { values: options } = parseArgs({
  options: { outdir: { type: "string", default: path.join(root, "dist") }, watch: { type: "boolean" } },
});
const outdir = path.resolve(options.outdir);

mkdirSync(outdir, { recursive: true });
for (const file of COPIES) copyFileSync(path.join(root, file), path.join(outdir, path.basename(file)));

const mainBundle = path.join(outdir, "roles.js");
rmSync(`${mainBundle}.cache`, { force: true });

// One broken entry does not keep the others from being written. esbuild prints the errors.
const results = await Promise.allSettled(ENTRIES.map(bundle));
if (results.some((result) => result.status === "rejected")) process.exitCode = 1;
else if (!options.watch) compileAhead();

function compileAhead() {
  const args = ["scripts/compile-ahead.mjs", mainBundle, "predict", "examples"];
  spawnSync(process.execPath, args, { cwd: root, stdio: "ignore" });
}

async function bundle(entry) {
  const settings = {
    absWorkingDir: root,
    entryPoints: [entry.source],
    outfile: path.join(outdir, `${entry.name}.js`),
    bundle: true,
    minify: true,
    sourcemap: "linked",
    logLevel: "warning",
    banner: { js: entry.banner ?? "" },
    footer: { js: entry.footer ?? "" },
    ...(entry.browser ? { platform: "browser", format: "iife", target: "es2022" } : nodeSettings()),
  };
  if (options.watch) await (await esbuild.context(settings)).watch();
  else await esbuild.build(settings);
}

function nodeSettings() {
  return {
    platform: "node",
    format: "cjs",
    target: "node20",
    external: ["vscode"],
    // A script that is compiled from a cache cannot import.
    supported: { "dynamic-import": false },
    mainFields: ["module", "main"],
    // Its ES module finds itself through import.meta, which a CommonJS bundle lacks.
    alias: { "web-tree-sitter": "./node_modules/web-tree-sitter/web-tree-sitter.cjs" },
    plugins: [{ name: "lazy-entries", setup: (build) => build.onResolve({ filter: /^\./ }, resolveLazy) }],
  };
}

function resolveLazy({ kind, path: request, resolveDir }) {
  if (kind === "entry-point") return undefined;
  const source = `${path.resolve(resolveDir, request)}.ts`;
  const entry = ENTRIES.find((each) => each.lazy && path.join(root, each.source) === source);
  return entry && { path: `./${entry.name}.js`, external: true };
}
