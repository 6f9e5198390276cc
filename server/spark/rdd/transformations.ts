import { cartesian, coalesce, mapPartitions, union, zip, type Effect } from "../../../shared/rdd/narrow";
import { combine } from "../../../shared/count";
import { planJob } from "../../../shared/rdd/jobs";
import { defaultTarget, hashTarget } from "../../../shared/rdd/partitioner";
import { distinct, repartition, shuffleTo } from "../../../shared/rdd/shuffles";
import { known } from "../../../shared/reason";
import { arrayOf, asBoolean, itemsOf } from "../../scala/library";
import { methods, type Declarations } from "../../scala/runtime/native";
import type { Invocation } from "../../scala/runtime/runtime";
import { unsupported } from "../../scala/runtime/signals";
import { hasKind, type Value } from "../../scala/runtime/value";
import { countOf, flagOf, optionalCount } from "../arguments";
import { callOf, stateOf } from "../state";
import { collectAll, runEagerly } from "./actions";
import { sampleRanges, targetOf } from "./partitioners";
import type { RddValue } from "./rdd-value";

export type RddMethod = Declarations<RddValue>[string];

export function narrow(effect: Effect, partitioner: "keeps" | "drops"): RddMethod {
  return (self, args, call) =>
    self.derive(
      mapPartitions(callOf(call), self.dataset, effect, known(partitioner === "keeps")),
      call,
      args,
    );
}

const MERGES = { skipsWhenPartitioned: false, keepsPartitioner: false, effect: "any" } as const;

export function sorted(
  self: RddValue,
  keyOf: Value | undefined,
  [ascending = true, partitions, ordering]: readonly (Value | undefined)[],
  call: Invocation,
): RddValue {
  const wanted = optionalCount(partitions) ?? self.dataset.partitions;
  const partitioner = sampleRanges({ rdd: self, wanted, ascending, keyOf, ordering }, call);
  const why = `at most ${partitions === undefined ? "as many as the parent has" : "as many as asked for"}`;
  const target = { partitions: partitioner.partitions, partitioner: known(partitioner), why };
  const rules = {
    skipsWhenPartitioned: false,
    keepsPartitioner: keyOf === undefined,
    effect: "same",
  } as const;
  return self.derive(shuffleTo(callOf(call), [self.dataset], target, rules), call, [
    keyOf,
    ascending,
    ordering,
  ]);
}

function zipPartitions(self: RddValue, args: readonly Value[], call: Invocation): Value {
  const flag = args.slice(1, -1).find((each) => typeof each === "boolean");
  const others = args
    .slice(0, -1)
    .filter((each) => each !== flag)
    .map((each) => self.sibling(each, call));
  const inputs = [self.dataset, ...others.map(({ dataset }) => dataset)] as const;
  return self.derive(zip(callOf(call), inputs, "any", flagOf(flag)), call, args.slice(-1), others);
}

/** The methods of RDD that give another. */
export const TRANSFORMATIONS = methods<RddValue>({
  "map|keyBy(f)": narrow("same", "drops"),
  "flatMap(f)": narrow("expands", "drops"),
  "filter|withFilter(f)": narrow("fewer", "keeps"),
  "collect(f?)": (self, args, call) =>
    args[0] === undefined ? collectAll(self, args, call) : narrow("fewer", "drops")(self, args, call),
  glom: narrow("one", "drops"),
  zipWithUniqueId: narrow("same", "drops"),
  "pipe(command, more*)": narrow("any", "drops"),
  "sample(withReplacement, fraction, seed?)": (self, args, call) =>
    narrow(args[0] === false ? "fewer" : "expands", "keeps")(self, args, call),
  "mapPartitions|mapPartitionsWithIndex(f, preservesPartitioning?)": (self, args, call) =>
    self.derive(mapPartitions(callOf(call), self.dataset, "any", flagOf(args[1])), call, args),
  barrier: (self) => self,
  "randomSplit(weights, seed?)": (self, [weights, seed], call) => {
    const split = (_: Value, index: number): Value =>
      self.derive(mapPartitions(callOf(call), self.dataset, "fewer", known(true)), call, [
        weights,
        seed,
        index,
      ]);
    return arrayOf(itemsOf(weights, call.runtime).map(split), call.runtime);
  },
  zipWithIndex: (self, args, call) => {
    const tasks = combine([self.dataset.partitions], ([partitions = 0]) => Math.max(0, partitions - 1));
    if (tasks.kind !== "exact" || tasks.value > 0) {
      runEagerly(
        self,
        [planJob(self.dataset, tasks, stateOf(call.runtime), "counts all but the last partition")],
        "counts",
        call,
      );
    }
    const result = narrow("same", "drops")(self, args, call);
    stateOf(call.runtime).host.runner?.prepare(result as RddValue);
    return result;
  },
  "coalesce(numPartitions, shuffle?, partitionCoalescer?)": (self, args, call) => {
    const [partitions, shuffle = false, coalescer] = args;
    if (hasKind(coalescer, "native") && call.runtime.isInstance(coalescer, "Some"))
      throw unsupported("A PartitionCoalescer");
    const isShuffled = asBoolean(shuffle);
    return self.derive(
      (isShuffled ? repartition : coalesce)(callOf(call), self.dataset, countOf(partitions)),
      call,
      [isShuffled],
    );
  },
  "repartition(numPartitions)": (self, [partitions], call) =>
    self.derive(repartition(callOf(call), self.dataset, countOf(partitions)), call, [true]),
  "distinct(numPartitions?)": (self, args, call) =>
    self.derive(distinct(callOf(call), self.dataset, optionalCount(args[0])), call, args),
  "union|++(other)": (self, [value], call) => {
    const other = self.sibling(value, call);
    return self.derive(union(callOf(call), [self.dataset, other.dataset]), call, [], [other]);
  },
  "cartesian(other)": (self, [value], call) => {
    const other = self.sibling(value, call);
    return self.derive(cartesian(callOf(call), self.dataset, other.dataset), call, [], [other]);
  },
  "zip(other)": (self, [value], call) => {
    const other = self.sibling(value, call);
    return self.derive(
      zip(callOf(call), [self.dataset, other.dataset], "same", known(false)),
      call,
      [],
      [other],
    );
  },
  "zipPartitions(others*)(f)": zipPartitions,
  "intersection|subtract(other, numPartitions|partitioner|p?)": (self, [value, wanted], call) => {
    const other = self.sibling(value, call);
    const inputs = [self.dataset, other.dataset] as const;
    // Both are mapped to pairs first, which drops their partitioners.
    const unkeyed = inputs.map((each) => mapPartitions(each, each, "same", known(false)));
    const own = self.dataset.partitioner.kind === "known" ? self.dataset.partitioner.value : null;
    const left = hashTarget(self.dataset.partitions, "as many as the left side has");
    const inherited = own ? { ...left, partitioner: known(own) } : left;
    const implied = call.name === "subtract" ? inherited : defaultTarget(unkeyed as unknown as typeof inputs);
    return self.derive(
      shuffleTo(callOf(call), inputs, wanted === undefined ? implied : targetOf(wanted, call), MERGES),
      call,
      [],
      [other],
    );
  },
  "groupBy(f, numPartitions|p?)": (self, args, call) => {
    const target = args[1] === undefined ? defaultTarget([self.dataset]) : targetOf(args[1], call);
    return self.derive(
      shuffleTo(callOf(call), [self.dataset], target, {
        ...MERGES,
        keepsPartitioner: true,
        effect: "merges",
      }),
      call,
      args,
    );
  },
  "sortBy(f, ascending?, numPartitions?)(implicit ord, ctag)": (self, [f, ...rest], call) =>
    sorted(self, f, rest, call),
});
