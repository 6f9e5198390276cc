import { availableParallelism } from "node:os";
import type { Environment } from "../../shared/engine/environment";
import type { FileView, Lookup } from "../../shared/engine/files/file-view";
import type { Reason, Sourced } from "../../shared/engine/reason";
import type { AnalysisInputs } from "../analysis/file-analysis";
import type { Language } from "../analysis/language";
import type { TextFile } from "../source/text-file";
import { ASSUMED_SPARK } from "./configuration/build/releases";
import type { Layer, LayerContext } from "./configuration/layer";
import { LAYERS } from "./configuration/layers";
import type { WorkspaceOptions } from "./configuration/options";
import { NO_STATEMENTS } from "./configuration/statements";
import { sourceIndex, type IndexScope } from "./source-index";
import { excerptKind } from "./storage/data/data-files";
import { STILL_LOADING } from "./storage/refusals";
import { logKind } from "./storage/table-logs/table-logs";
import { withinTimeLimit } from "./time-limit";

const DEFAULT_SPARK: Sourced<string> = {
  value: ASSUMED_SPARK,
  source: { kind: "assumed", because: "no build file or setting names one" },
};

const SQL_FILE = /\.[sh]ql$/i;

export interface FileInputs extends AnalysisInputs {
  readonly language: Language;
  /** What is wrong with the configuration. */
  readonly problems: readonly Reason[];
}

/** Puts together all that the analysis of one file may look at. */
export function assembleInputs(scope: IndexScope, options: WorkspaceOptions): FileInputs {
  const context = layerContext(scope, options);
  const layers = LAYERS.map((layerOf) => layerOf(context));
  const ddlFiles = layers.flatMap((layer) => layer.ddlFiles ?? []);
  return {
    language: scope.language,
    environment: environmentOf(layers, context),
    sources: sourceIndex(scope),
    withinTimeLimit,
    resourceFolders: layers.flatMap((layer) => layer.resourceFolders ?? []),
    mainClass: strongest(layers, "mainClass"),
    launch: {
      arguments: strongest(layers, "arguments"),
      environmentVariables: strongest(layers, "environmentVariables"),
      systemProperties: strongest(layers, "systemProperties"),
    },
    sqlFiles: () => sqlFiles(scope, ddlFiles.map(context.text)),
    declaredInput: strongest(layers, "declaredInput") ?? (() => undefined),
    statements: strongest(layers, "statements") ?? NO_STATEMENTS,
    problems: layers.flatMap((layer) => layer.problems ?? []),
  };
}

export function layerContext(scope: IndexScope, options: WorkspaceOptions): LayerContext {
  const { path, root, store, dependencies } = scope;
  const files: FileView = {
    status: (file) => dependencies.ask(`status ${file}`, () => store.files.status(file)),
    list: (folder) => dependencies.ask(`list ${folder}`, () => store.files.list(folder)),
    read: store.files.read,
    footer: (file, format) => dependencies.ask(`${format} ${file}`, () => store.files.footer(file, format)),
    excerpt: (file, request) =>
      dependencies.ask(`${excerptKind(request)} ${file}`, () => store.files.excerpt(file, request)),
    tableLog: (folder, request) =>
      dependencies.ask(`${logKind(request)} ${folder}`, () => store.files.tableLog(folder, request)),
  };
  return {
    path,
    root,
    options,
    files,
    text: (file) => dependencies.ask(`text ${file}`, () => store.text(file)),
    load: (kind, file, load) => dependencies.ask(`${kind} ${file}`, () => store.load(kind, file, load)),
  };
}

function environmentOf(layers: readonly Layer[], context: LayerContext): Environment {
  const sparkVersion = strongest(layers, "sparkVersion") ?? DEFAULT_SPARK;
  const machineCores: Sourced<number> = {
    value: availableParallelism(),
    source: { kind: "assumed", because: "this machine" },
  };
  return {
    sparkVersion,
    scalaVersion: strongest(layers, "scalaVersion") ?? usualScalaVersion(sparkVersion.value),
    cores: strongest(layers, "cores") ?? machineCores,
    conf: { entries: new Map(layers.flatMap((layer) => [...(layer.conf ?? [])])) },
    siteConf: { entries: new Map(layers.flatMap((layer) => [...(layer.siteConf ?? [])])) },
    workingDirectory: strongest(layers, "workingDirectory") || context.root,
    files: layers.reduce((files, layer) => layer.mount?.(files) ?? files, context.files),
  };
}

function strongest<Key extends keyof Layer>(layers: readonly Layer[], key: Key): Layer[Key] | undefined {
  return layers.findLast((layer) => layer[key] !== undefined)?.[key];
}

function usualScalaVersion(sparkVersion: string): Sourced<string> {
  const major = Number.parseInt(sparkVersion);
  const value = major >= 4 ? "2.13" : major === 3 ? "2.12" : "2.11";
  return { value, source: { kind: "assumed", because: `usual for Spark ${sparkVersion}` } };
}

/** Files that a profile names come last, so that their tables win. */
function sqlFiles(scope: IndexScope, named: readonly Lookup<TextFile>[]): Lookup<readonly TextFile[]> {
  const { root, store, dependencies } = scope;
  const found = dependencies.ask("sql files", () => {
    const files = store.chosen(SQL_FILE, root, (all) => all);
    return files === "loading" ? files : files.sort((a, b) => (a.path < b.path ? -1 : 1));
  });
  if (found === "loading" || named.some((file) => file.kind === "loading")) return STILL_LOADING;
  const last = named.flatMap((file) => (file.kind === "found" ? [file.value] : []));
  const first = found.filter((file) => !last.some((each) => each.path === file.path));
  return { kind: "found", value: [...first, ...last] };
}
