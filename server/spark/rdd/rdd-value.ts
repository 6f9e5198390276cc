import { forgetJobs } from "../../../shared/engine/rdd/jobs";
import { choice } from "../../../shared/engine/rdd/narrow";
import { unknownRdd, type Rdd } from "../../../shared/engine/rdd/rdd";
import type { Reason } from "../../../shared/engine/reason";
import type { Doubt } from "../../machine/heap";
import type { Method } from "../../machine/native";
import type { Invocation, Runtime, TypeName } from "../../machine/runtime";
import { isUnknown, type Value } from "../../machine/value";
import type { ContextValue } from "../context";
import { DatasetValue } from "../dataset-value";
import { callOf, stateOf } from "../state";
import type { Recipe } from "./recipe";

/** The call that made an RDD. */
export interface Derivation {
  /** Absent where a local run cannot compute the records. */
  readonly recipe: Recipe | undefined;
  readonly inputs: readonly RddValue[];
  readonly call: Invocation;
}

/** Calls that are known not to ask an RDD for its partitions. */
const NEVER_LISTS =
  /^(map|flatMap|filter$|withFilter|collect|keyBy|keys|values|glom|pipe|sample$|coalesce|repartition$|cache|persist|checkpoint|setName|partitioner$)/;

const ONLY_MARKS = /^(cache|persist|checkpoint|localCheckpoint|setName|getNumPartitions)$/;

export class RddValue extends DatasetValue {
  readonly types = ["org.apache.spark.rdd.RDD"];
  /** Under `RDD[Double]` the compiler makes a closure's `1` a `1.0`. */
  elementType: TypeName | undefined = undefined;

  /** Whether a job or another RDD may have been built on it, in any branch. */
  mayBeInUse = false;

  constructor(
    readonly dataset: Rdd,
    readonly owner: ContextValue,
    runtime: Runtime,
    readonly derivation?: Derivation,
    /** The RDDs that it is computed from, or that it may be. */
    readonly upstream: readonly RddValue[] = derivation?.inputs ?? [],
  ) {
    super();
    stateOf(runtime).register(dataset);
  }

  override method(name: string): Method<never> | undefined {
    const { api } = this.owner;
    return api.rddTransformations.get(name) ?? api.rddActions.get(name);
  }

  override declareElements(type: TypeName): void {
    this.elementType ??= type;
  }

  override handedTo({ name, runtime }: Invocation): void {
    if (!ONLY_MARKS.test(name)) this.mayBeInUse = true;
    if (!NEVER_LISTS.test(name)) stateOf(runtime).lazySources.useLineage(this.dataset, "perhaps");
  }

  /** The result of a call on this RDD. */
  derive(rdd: Rdd, call: Invocation, recipe: Recipe | undefined, others: readonly RddValue[] = []): RddValue {
    return new RddValue(rdd, this.owner, call.runtime, { recipe, inputs: [this, ...others], call });
  }

  /** An argument that should be an RDD. */
  sibling(value: Value | undefined, call: Invocation): RddValue {
    return asRdd(value, this.owner, call);
  }

  override join(other: Value, { reason, repeats }: Doubt, runtime: Runtime): Value | undefined {
    if (!(other instanceof RddValue)) return other === null ? this : undefined;
    const joined = choice(this.dataset, other.dataset, reason, repeats);
    return joined === this.dataset
      ? this
      : new RddValue(joined, this.owner, runtime, undefined, [this, other]);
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
    this.mayBeInUse = true;
    forgetJobs(this.dataset, stateOf(runtime), reason);
  }

  override fallback(reason: Reason, call: Invocation): Value | undefined {
    const givesRdd = this.owner.api.rddTransformations.has(call.name) && call.name !== "collect";
    return givesRdd
      ? new RddValue(
          unknownRdd(callOf(call), this.dataset.context, reason, [this.dataset]),
          this.owner,
          call.runtime,
          undefined,
          [this],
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
