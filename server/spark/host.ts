import type { Environment } from "../../shared/environment";
import type { DeclaredInput } from "../../shared/files/declared-input";
import type { Lookup } from "../../shared/files/file-view";
import type { Action, Context, Dataset } from "../../shared/plan";
import { NativeObject } from "../scala/runtime/native";
import type { CallSite } from "../scala/runtime/runtime";

/** What Spark's API needs from one analysis, and reports to it. */
export interface SparkHost {
  readonly environment: Environment;
  /** The workspace's .sql and .hql files. An unchanged file is the same object. */
  sqlFiles(): Lookup<readonly TextFile[]>;
  /** What a directive comment above a read says of its input. It replaces the path or table. */
  declaredInput(site: CallSite): DeclaredInput | undefined;
  contextCreated(context: Context, site: CallSite): void;
  actionRun(action: Action, site: CallSite): void;
}

export interface TextFile {
  readonly path: string;
  readonly text: string;
}

/** An RDD or a DataFrame as a Scala value. Every call that gives one is reported by the analysis. */
export abstract class DatasetValue extends NativeObject {
  abstract readonly dataset: Dataset;
}
