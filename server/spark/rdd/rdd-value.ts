import { choice } from "../../../shared/rdd/narrow";
import { forgetJobs } from "../../../shared/rdd/jobs";
import { unknownRdd, type Rdd } from "../../../shared/rdd/rdd";
import type { Reason } from "../../../shared/reason";
import type { Doubt } from "../../scala/runtime/heap";
import type { Method } from "../../scala/runtime/native";
import type { Invocation, Runtime, TypeName } from "../../scala/runtime/runtime";
import { isUnknown, type Value } from "../../scala/runtime/value";
import type { ContextValue } from "../context";
import { DatasetValue } from "../host";
import { callOf, stateOf } from "../state";
import { ACTIONS } from "./actions";
import { PAIR_TRANSFORMATIONS } from "./pair-transformations";
import { PROPERTIES } from "./properties";
import { TRANSFORMATIONS } from "./transformations";

/** The call that made an RDD, for whoever computes its records. */
export interface Recipe {
  readonly op: string;
  readonly inputs: readonly RddValue[];
  readonly args: readonly (Value | undefined)[];
  readonly call: Invocation;
}

export class RddValue extends DatasetValue {
  readonly types = ["org.apache.spark.rdd.RDD"];
  /** Under `RDD[Double]` the compiler makes a closure's `1` a `1.0`. */
  elementType: TypeName | undefined = undefined;

  constructor(
    readonly dataset: Rdd,
    readonly owner: ContextValue,
    runtime: Runtime,
    readonly recipe?: Recipe,
  ) {
    super();
    stateOf(runtime).register(dataset);
  }

  method(name: string): Method<never> | undefined {
    return (
      TRANSFORMATIONS.get(name) ?? PAIR_TRANSFORMATIONS.get(name) ?? ACTIONS.get(name) ?? PROPERTIES.get(name)
    );
  }

  override declareElements(type: TypeName): void {
    this.elementType ??= type;
  }

  /** The result of a call on this RDD. */
  derive(rdd: Rdd, call: Invocation, args: Recipe["args"], others: readonly RddValue[] = []): RddValue {
    return new RddValue(rdd, this.owner, call.runtime, {
      op: call.name,
      inputs: [this, ...others],
      args,
      call,
    });
  }

  /** An argument that should be an RDD. */
  sibling(value: Value | undefined, call: Invocation): RddValue {
    return asRdd(value, this.owner, call);
  }

  override join(other: Value, { reason, repeats }: Doubt, runtime: Runtime): Value | undefined {
    if (!(other instanceof RddValue)) return other === null ? this : undefined;
    const joined = choice(this.dataset, other.dataset, reason, repeats);
    return joined === this.dataset ? this : new RddValue(joined, this.owner, runtime);
  }

  override blank(reason: Reason, runtime: Runtime): Value {
    const { dataset } = this;
    const isBlank =
      dataset.partitions.kind === "unknown" &&
      dataset.partitioner.kind === "unknown" &&
      dataset.upstream?.kind === "unknown";
    return isBlank ? this : new RddValue(unknownRdd(dataset, dataset.context, reason), this.owner, runtime);
  }

  override escape(reason: Reason, runtime: Runtime): void {
    forgetJobs(this.dataset, stateOf(runtime), reason);
  }

  override fallback(reason: Reason, call: Invocation): Value | undefined {
    const givesRdd =
      (TRANSFORMATIONS.has(call.name) && call.name !== "collect") || PAIR_TRANSFORMATIONS.has(call.name);
    return givesRdd
      ? new RddValue(
          unknownRdd(callOf(call), this.dataset.context, reason, [this.dataset]),
          this.owner,
          call.runtime,
        )
      : undefined;
  }
}

export function asRdd(value: Value | undefined, owner: ContextValue, call: Invocation): RddValue {
  if (value instanceof RddValue) return value;
  const reason = isUnknown(value)
    ? value.reason
    : { text: "This argument is not understood as an RDD", label: "not understood", origin: call.origin() };
  return new RddValue(unknownRdd(callOf(call), owner.context, reason), owner, call.runtime);
}
