import { childPath } from "../../shared/files/path";
import type { Reason } from "../../shared/reason";
import { configLibrary } from "../scala/config/library";
import type { Budget } from "../scala/evaluator/budget";
import { Evaluator } from "../scala/evaluator/evaluator";
import { scalaLibrary, settled } from "../scala/library";
import type { Platform } from "../scala/runtime/runtime";
import type { SourceFile } from "../scala/syntax/ast";
import type { SparkHost } from "../spark/host";
import { sparkLibrary } from "../spark/library";
import { startSpark } from "../spark/state";
import type { AnalysisInputs } from "./file-analysis";
import type { Observations } from "./observations";

export interface RunOptions extends Pick<SparkHost, "runner"> {
  readonly file: SourceFile;
  readonly inputs: AnalysisInputs;
  readonly observations: Observations;
  readonly budget: Budget;
  readonly retracted?: Map<object, Reason>;
  readonly console?: Pick<Platform, "print" | "improvise">;
}

/** A fresh JVM, as it were: an evaluator with Scala's and Spark's libraries, in which nothing has run. */
export function startRun({
  file,
  inputs,
  observations,
  budget,
  runner,
  retracted = new Map(),
  console,
}: RunOptions): Evaluator {
  const libraries = [scalaLibrary, configLibrary, sparkLibrary];
  const platform = { ...platformOf(inputs), ...console, isRunning: runner !== undefined };
  const evaluator = new Evaluator({
    file,
    platform,
    libraries,
    sources: inputs.sources,
    budget,
    observer: observations,
  });
  const { environment, sqlFiles, declaredInput } = inputs;
  const host: SparkHost = {
    environment,
    sqlFiles,
    declaredInput,
    runner,
    retracted,
    contextCreated: (context, site) => observations.contextCreated(context, site),
    settingMade: (key, site) => observations.settingMade(key, site),
    actionRun: (action, site) => observations.actionRun(action, site),
  };
  startSpark(host, evaluator);
  return evaluator;
}

function platformOf({ environment, launch, resourceFolders, withinTimeLimit }: AnalysisInputs): Platform {
  const { files, workingDirectory, scalaVersion, cores } = environment;
  return {
    ...launch,
    files,
    workingDirectory,
    withinTimeLimit,
    scalaVersion: /^(3|2\.\d+)/.exec(scalaVersion.value)?.[0] ?? "2.12",
    cores: cores.value,
    findResource: (name) =>
      resourceFolders.map((folder) => childPath(folder, name)).find((path) => settled(files.status(path))) ??
      null,
  };
}
