import { filterByRange } from "../../../shared/rdd/narrow";
import { defaultTarget, hashTarget, type Target } from "../../../shared/rdd/partitioner";
import { shuffleTo, type ShuffleRules } from "../../../shared/rdd/shuffles";
import { has } from "../../../shared/versions";
import { methods } from "../../scala/runtime/native";
import type { Invocation } from "../../scala/runtime/runtime";
import { hasKind, isUnknown, type Value } from "../../scala/runtime/value";
import { callOf, stateOf } from "../state";
import { isPartitioner, placementOf, targetOf } from "./partitioners";
import { RddValue } from "./rdd-value";
import { narrow, sorted } from "./transformations";

type Args = readonly (Value | undefined)[];

const BY_KEY: ShuffleRules = { skipsWhenPartitioned: true, keepsPartitioner: true, effect: "merges" };

/** `args` are what is left once the number of partitions or the partitioner is taken out. */
function byKey(
  self: RddValue,
  others: readonly RddValue[],
  wanted: Value | Target | undefined,
  args: Args,
  call: Invocation,
  rules = BY_KEY,
): RddValue {
  const inputs = [self.dataset, ...others.map(({ dataset }) => dataset)] as const;
  const isTarget = typeof wanted === "object" && wanted !== null && "why" in wanted;
  const target = isTarget ? wanted : wanted === undefined ? defaultTarget(inputs) : targetOf(wanted, call);
  return self.derive(shuffleTo(callOf(call), inputs, target, rules), call, args, others);
}

function cogroup(self: RddValue, args: readonly Value[], call: Invocation): Value {
  const last = args.at(-1) ?? null;
  // An unknown last argument may be another RDD as well as a count; either way the count is unknown.
  const hasTarget = args.length > 1 && !(last instanceof RddValue);
  const others = (hasTarget ? args.slice(0, -1) : args).map((each) => self.sibling(each, call));
  return byKey(self, others, hasTarget ? last : undefined, [], call, { ...BY_KEY, effect: "any" });
}

function leftTarget({ dataset: { partitioner, partitions } }: RddValue): Target {
  if (partitioner.kind === "known" && partitioner.value === null)
    return hashTarget(partitions, "as many as the left side has");
  return {
    partitions,
    partitioner: partitioner as Target["partitioner"],
    why: "reuses the left side's partitioner",
  };
}

/** The methods of PairRDDFunctions and OrderedRDDFunctions that give an RDD. */
export const PAIR_TRANSFORMATIONS = methods<RddValue>({
  "keys|values": (self, args, call) => narrow("same", "drops")(self, args, call),
  "mapValues(f)": (self, args, call) => narrow("same", "keeps")(self, args, call),
  "flatMapValues(f)": (self, args, call) => narrow("expands", "keeps")(self, args, call),
  "sampleByKey(withReplacement, fractions, seed?)": (self, args, call) =>
    narrow("expands", "keeps")(self, args, call),
  "sampleByKeyExact(withReplacement, fractions, seed?)": (self, args, call) => {
    self.escape({ text: "sampleByKeyExact runs jobs of its own", label: "extra jobs" }, call.runtime);
    return narrow("expands", "keeps")(self, args, call);
  },
  "reduceByKey(func|partitioner, numPartitions?)": (self, [first, second], call) => {
    const isTargetFirst =
      second !== undefined &&
      (isPartitioner(first, call) || (isUnknown(first) && hasKind(second, "function")));
    return isTargetFirst ? byKey(self, [], first, [second], call) : byKey(self, [], second, [first], call);
  },
  "groupByKey(numPartitions|partitioner?)": (self, [wanted], call) => byKey(self, [], wanted, [], call),
  "foldByKey(zeroValue, numPartitions|partitioner?)(func)": (self, [zero, wanted, f], call) =>
    byKey(self, [], wanted, [zero, f, f], call),
  "aggregateByKey(zeroValue, numPartitions|partitioner?)(seqOp, combOp)": (
    self,
    [zero, wanted, seqOp, combOp],
    call,
  ) => byKey(self, [], wanted, [zero, seqOp, combOp], call),
  "combineByKey|combineByKeyWithClassTag(createCombiner, mergeValue, mergeCombiners, numPartitions|partitioner?, mapSideCombine?, serializer?)":
    (self, [create, mergeValue, mergeCombiners, wanted, mapSide], call) =>
      byKey(self, [], wanted, [create, mergeValue, mergeCombiners, mapSide], call),
  "countApproxDistinctByKey(relativeSD|p?, more*)": (self, [precision, ...more], call) =>
    byKey(self, [], typeof precision === "number" ? more[1] : more[0], [], call),
  "partitionBy(partitioner)": (self, [wanted], call) =>
    byKey(self, [], wanted, [], call, { ...BY_KEY, effect: "same" }),
  "repartitionAndSortWithinPartitions(partitioner)": (self, [wanted], call) => {
    const skipsWhenPartitioned = has(
      self.dataset.context.environment.sparkVersion.value,
      "sortWithinPartitionsSkipsShuffle",
    );
    return byKey(self, [], wanted, [], call, { ...BY_KEY, skipsWhenPartitioned, effect: "same" });
  },
  "join|leftOuterJoin|rightOuterJoin|fullOuterJoin(other, numPartitions|partitioner?)": (
    self,
    [other, wanted],
    call,
  ) => byKey(self, [self.sibling(other, call)], wanted, [], call, { ...BY_KEY, effect: "any" }),
  "cogroup|groupWith(others*)": cogroup,
  "subtractByKey(other, numPartitions|p?)": (self, [other, wanted], call) =>
    byKey(self, [self.sibling(other, call)], wanted ?? leftTarget(self), [], call, {
      ...BY_KEY,
      effect: "any",
    }),
  "sortByKey(ascending?, numPartitions?)": (self, args, call) => sorted(self, undefined, args, call),
  "filterByRange(lower, upper)": (self, [lower, upper], call) => {
    const { partitioner } = self.dataset;
    const ranges =
      stateOf(call.runtime).host.runner &&
      partitioner.kind === "known" &&
      partitioner.value?.className === "RangePartitioner" &&
      partitioner.value;
    const ends = ranges ? [lower, upper].map(placementOf(ranges, call)) : undefined;
    const kept = ends && Math.max(...ends) - Math.min(...ends) + 1;
    return self.derive(filterByRange(callOf(call), self.dataset, kept), call, [
      lower,
      upper,
      ends ? Math.min(...ends) : 0,
    ]);
  },
});
