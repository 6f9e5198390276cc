import type { Rdd } from "../../../shared/rdd/rdd";
import type { Invocation, Runtime } from "../../scala/runtime/runtime";
import type { Arguments } from "../../scala/runtime/native";
import type { Node } from "../engine/node";
import type { Scheduler } from "../engine/scheduler";

/** One call that gave an RDD, with its inputs as nodes. */
export interface Operation {
  readonly rdd: Rdd;
  readonly partitions: number;
  readonly input: Node;
  readonly inputs: readonly Node[];
  readonly args: Arguments;
  readonly call: Invocation;
  readonly runtime: Runtime;
  readonly scheduler: Scheduler;
}

/** By the names of Spark's methods, several joined by `|`. */
export type Operations = Readonly<Record<string, (operation: Operation) => Node>>;
