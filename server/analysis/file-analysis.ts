import type { Environment } from "../../shared/environment";
import type { Action, Context, Dataset, LateSetting } from "../../shared/plan";
import type { Reason } from "../../shared/reason";
import type { CallSite, Platform } from "../scala/runtime/runtime";
import type { SourceIndex } from "../scala/runtime/source-index";
import type { SourceFile, Span } from "../scala/syntax/ast";
import type { SparkHost } from "../spark/host";

/** All that an analysis may look at besides the file itself. */
export interface AnalysisInputs
  extends Pick<SparkHost, "sqlFiles" | "declaredInput">, Pick<Platform, "withinTimeLimit"> {
  readonly environment: Environment;
  readonly sources: SourceIndex;
  /** Classpath folders, such as src/main/resources, as `FileView` paths. */
  readonly resourceFolders: readonly string[];
  readonly launch: Pick<Platform, "arguments" | "environmentVariables" | "systemProperties">;
}

/** What is known about one file. Each list is in the order of the calls' names in the text. */
export interface FileAnalysis {
  readonly file: SourceFile;
  readonly contexts: readonly Observed<Context>[];
  readonly datasets: readonly ObservedDataset[];
  readonly actions: readonly Observed<Action>[];
  /** The keys that each call sets. */
  readonly settings: readonly Observed<string>[];
  readonly lateSettings: readonly LateSetting[];
  readonly entryPoints: readonly EntryPoint[];
  /** Limits that cut the evaluation short, and faults of our own. */
  readonly problems: readonly Reason[];
}

export interface Observed<T> {
  readonly site: CallSite;
  /** One for each time that the call is reached, as in a loop or a helper. Never empty. */
  readonly results: readonly T[];
}

export interface ObservedDataset extends Observed<Dataset> {
  /** The val or var that the call's result is bound to. */
  readonly name?: string;
}

/** A `main`, an `App`, or a script's first statement. */
export interface EntryPoint {
  readonly name: string;
  readonly nameSpan: Span;
  /** The class to give to spark-submit. A script has none. */
  readonly mainClass?: string;
}
