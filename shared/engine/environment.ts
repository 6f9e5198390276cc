import type { Settings } from "./cluster/settings";
import type { FileView } from "./files/file-view";
import type { PlanMemory } from "./plan-memory";
import type { Sourced } from "./reason";

/** Everything outside the source code that a prediction depends on. */
export interface Environment {
  /** "3.5" or "3.5.5". */
  readonly sparkVersion: Sourced<string>;
  /** "2.12" or "2.12.18". */
  readonly scalaVersion: Sourced<string>;
  /** What `local[*]` means. */
  readonly cores: Sourced<number>;
  /** What the job is launched with, `spark.master` included. The code overrides it. */
  readonly conf: Settings;
  /** Hadoop's and Hive's site files. `spark.hadoop.*` overrides them. */
  readonly siteConf: Settings;
  /** In the form of a `FileView` path. */
  readonly workingDirectory: string;
  readonly files: FileView;
  /** For a document that is being edited. */
  readonly memory?: PlanMemory;
}
