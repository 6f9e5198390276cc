// Packs the extension, shows what it predicts for an example, and says how to install it.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { packageExtension } from "./package.mjs";

const vsix = await packageExtension();
console.log();
execFileSync(process.execPath, [path.resolve("dist/cli.js"), "predict", "Slices.scala"], {
  cwd: "examples/slices",
  stdio: "inherit",
});
console.log(`\nTo install the extension:\n\n  code --install-extension ${vsix}\n`);
