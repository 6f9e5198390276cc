import type { Settings } from "./cluster/settings";
import type { Count } from "./count";
import type { Environment } from "./environment";
import type { Explained } from "./explanation";
import type { Maybe, Origin, Sourced } from "./reason";

/** A SparkContext, whose master and parallelism are fixed when it is created. */
export interface Context extends Explained {
  readonly environment: Environment;
  readonly settings: Settings;
  readonly master: Sourced<Maybe<string>>;
  readonly isLocal: Maybe<boolean>;
  readonly defaultParallelism: Count;
  readonly defaultMinPartitions: Count;
  /** How many tasks run at once. */
  readonly slots: Count;
  /** What every count in this context rests on, for a hover's footer: "Spark 3.5 (build.sbt)". */
  readonly assumptions: readonly string[];
  /** Settings that the job makes once the context exists, and which it therefore never sees. */
  readonly lateSettings: LateSetting[];
}

export interface LateSetting {
  readonly key: string;
  readonly origin: Origin;
}

/** The call that a plan node stands for. */
export interface Call {
  /** The method's name as written. */
  readonly op: string;
  readonly origin: Origin;
}

/** What RDDs and DataFrames have in common. A node's partitions are worked out when it is built. */
export interface Dataset extends Call, Explained {
  readonly kind: "rdd" | "frame";
  readonly context: Context;
  readonly role: "source" | "narrow" | "shuffle";
  readonly parents: readonly Dataset[];
  readonly partitions: Count;
  /** Known as null where there is none, which is always so for a DataFrame. */
  readonly partitioner: Maybe<{ readonly className: string } | null>;
}

/** A call that runs jobs. */
export interface Action extends Call, Explained {
  readonly dataset: Dataset;
  /** All tasks of all stages that run. */
  readonly tasks: Count;
  /** For saves: how many part files are written. */
  readonly outputFiles?: Count;
  /** Jobs that calls such as `sortByKey` ran earlier on the same line. `tasks` counts theirs too. */
  readonly includes?: readonly Action[];
  /** It is the job that a transformation such as `sortByKey` runs at once. */
  readonly isEager?: boolean;
}
