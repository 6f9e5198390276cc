import { growthOf } from "../../shared/rdd/actions";
import type { Rdd } from "../../shared/rdd/rdd";
import type { SavedFolder } from "../../shared/simulation/result";
import {
  arrayOf,
  asDouble,
  asInt,
  asPair,
  comparator,
  describeValue,
  equal,
  iteratorOf,
  itemsOf,
  KeyTable,
} from "../scala/library";
import { javaHash, mapOf, mutableMapOf, sequenceOf, throwJvm } from "../scala/library";
import { sliced } from "../scala/library/collections/collection";
import { fold } from "../scala/library/collections/folding-methods";
import type { Arguments } from "../scala/runtime/native";
import type { Invocation } from "../scala/runtime/runtime";
import { unsupported } from "../scala/runtime/signals";
import { double, tuple, UNIT, type Value } from "../scala/runtime/value";
import { placementOf } from "../spark/rdd/partitioners";
import { mergeMoments, momentsOf, NO_MOMENTS, StatCounter } from "../spark/stat-counter";
import { appendOnlyOrder } from "./engine/append-only-order";
import { copier } from "./engine/copying";
import { closure } from "./operations/narrow";
import { takeSample } from "./take-sample";

export interface ActionCall {
  readonly rdd: Rdd;
  readonly partitions: number;
  readonly args: Arguments;
  readonly call: Invocation;
  /** Runs a job, by default on all partitions, and gives each task's result. */
  run<T>(task: (records: Iterable<Value>) => T, partitions?: readonly number[]): T[];
  saved(folder: SavedFolder): void;
}

const MOST_LISTED_FILES = 20;

function all({ run }: ActionCall): Value[] {
  return run((records) => [...records]).flat();
}

function countOf(records: Iterable<Value>): number {
  let count = 0;
  for (const iterator = records[Symbol.iterator](); !iterator.next().done;) count++;
  return count;
}

function nonEmpty(value: Value | undefined): Value {
  return value === undefined
    ? throwJvm("java.lang.UnsupportedOperationException", "empty collection")
    : value;
}

function reduce({ run }: ActionCall, combine: (total: Value, record: Value) => Value): Value {
  return nonEmpty(
    fold(
      run((records) => fold(records, undefined, combine)).filter((each) => each !== undefined),
      undefined,
      combine,
    ),
  );
}

function aggregate({ run, call: { runtime } }: ActionCall, zero: Value, seqOp: Value, combOp: Value): Value {
  const fresh = (): Value => copier(runtime)(zero);
  return fold(
    run((records) => fold(records, fresh(), closure(seqOp, runtime)) as Value),
    fresh(),
    closure(combOp, runtime),
  ) as Value;
}

function take({ rdd, partitions, run }: ActionCall, wanted: number): Value[] {
  const growth = growthOf(rdd);
  if (!growth) throw unsupported("take under settings that are not known");
  const found: Value[] = [];
  for (let scanned = 0; found.length < wanted && scanned < partitions;) {
    const left = wanted - found.length;
    const next = Array.from(
      { length: Math.min(growth(scanned, found.length, wanted), partitions - scanned) },
      () => scanned++,
    );
    for (const part of run((records) => [...sliced(records, 0, left)], next))
      for (const record of part) found.push(record);
  }
  return found.slice(0, wanted);
}

function byKey(
  { call: { runtime } }: ActionCall,
  pairs: readonly (readonly [Value, Value])[],
  combine: (total: Value, value: Value) => Value,
): Value[] {
  const table = new KeyTable<Value>(runtime);
  for (const [key, value] of pairs)
    table.merge(key, (total) => (total === undefined ? value : combine(total, value)));
  return table.all().map(({ key, value }) => tuple(key, value));
}

function counts(action: ActionCall, keyOf: (record: Value) => Value): Value {
  const pairs = all(action).map((record) => [keyOf(record), 1n] as const);
  const { runtime } = action.call;
  const hashOf = (entry: Value): number => javaHash(asPair(entry)[0], runtime);
  const partitionOf = (entry: Value): number =>
    ((hashOf(entry) % action.partitions) + action.partitions) % action.partitions;
  // A small Map keeps the order in which the shuffle behind this action gives its entries.
  const entries = appendOnlyOrder(
    byKey(action, pairs, (total) => (total as bigint) + 1n),
    hashOf,
  );
  return mapOf(
    entries.sort((first, second) => partitionOf(first) - partitionOf(second)),
    runtime,
  );
}

function statistics({ run, call: { runtime } }: ActionCall): Value {
  return new StatCounter(run((records) => momentsOf(records)).reduce(mergeMoments, NO_MOMENTS), runtime);
}

function histogram(action: ActionCall): Value {
  const {
    args: [buckets],
    call: { runtime },
  } = action;
  const values = all(action).map(asDouble);
  const [low, high] = [Math.min, Math.max].map((pick) =>
    values.reduce((best, value) => pick(best, value), values[0] ?? 0),
  ) as [number, number];
  const steps = typeof buckets === "number" && low < high ? buckets : 1;
  const edges =
    typeof buckets === "number"
      ? [...Array.from({ length: steps }, (_, index) => low + (index * (high - low)) / steps), high]
      : itemsOf(buckets, runtime).map(asDouble);
  const isIn = (value: number, index: number): boolean =>
    value >= (edges[index] ?? 0) &&
    (value < (edges[index + 1] ?? 0) || (index === edges.length - 2 && value === edges.at(-1)));
  const sizes = arrayOf(
    edges.slice(1).map((_, index) => BigInt(values.filter((value) => isIn(value, index)).length)),
    runtime,
  );
  return typeof buckets === "number" ? tuple(arrayOf(edges.map(double), runtime), sizes) : sizes;
}

function save({ run, args: [path, codec], call, saved }: ActionCall): Value {
  const sizes = run(countOf);
  const suffix = codec !== undefined && /Gzip/.test(describeValue(codec, call.runtime)) ? ".gz" : "";
  const firstFiles = sizes
    .slice(0, MOST_LISTED_FILES)
    .map((records, index) => ({ name: `part-${String(index).padStart(5, "0")}${suffix}`, records }));
  saved({ path: describeValue(path, call.runtime), fileCount: sizes.length, firstFiles });
  return UNIT;
}

function ordered(action: ActionCall, ordering: Value | undefined, sign: number): Value[] {
  const compare = comparator(action.call, ordering);
  return all(action).sort((first, second) => sign * compare(first, second));
}

/** By the names of Spark's methods, several joined by `|`. */
export const ACTIONS: Readonly<Record<string, (action: ActionCall) => Value>> = {
  collect: (action) => arrayOf(all(action), action.call.runtime),
  toLocalIterator: (action) => iteratorOf(all(action), action.call.runtime),
  count: ({ run }) => BigInt(run(countOf).reduce((total, count) => total + count, 0)),
  foreach: ({ run, args: [f], call: { runtime } }) => (
    run((records) => runtime.invoke(iteratorOf(records, runtime), "foreach", [f])),
    UNIT
  ),
  foreachPartition: ({ run, args: [f], call: { runtime } }) => (
    run((records) => runtime.apply(f, [iteratorOf(records, runtime)])),
    UNIT
  ),
  "reduce|treeReduce": (action) => reduce(action, closure(action.args[0], action.call.runtime)),
  fold: (action) => aggregate(action, action.args[0], action.args[1], action.args[1]),
  "aggregate|treeAggregate": (action) => aggregate(action, action.args[0], action.args[1], action.args[2]),
  "min|max": (action) => {
    const [compare, sign] = [comparator(action.call, action.args[0]), action.call.name === "max" ? 1 : -1];
    return reduce(action, (best, record) => (sign * compare(best, record) >= 0 ? best : record));
  },
  sum: ({ run }) =>
    double(
      run((records) => Array.from(records, asDouble).reduce((total, x) => total + x, 0)).reduce(
        (total, x) => total + x,
        0,
      ),
    ),
  stats: statistics,
  "mean|variance|stdev|sampleStdev|sampleVariance|popStdev|popVariance": (action) =>
    action.call.runtime.invoke(statistics(action), action.call.name),
  histogram,
  take: (action) => arrayOf(take(action, asInt(action.args[0])), action.call.runtime),
  first: (action) => nonEmpty(take(action, 1)[0]),
  isEmpty: (action) => take(action, 1).length === 0,
  "top|takeOrdered": (action) =>
    arrayOf(
      ordered(action, action.args[1], action.call.name === "top" ? -1 : 1).slice(0, asInt(action.args[0])),
      action.call.runtime,
    ),
  takeSample,
  countByKey: (action) => counts(action, (record) => asPair(record)[0]),
  countByValue: (action) => counts(action, (record) => record),
  collectAsMap: (action) => mutableMapOf(all(action), action.call.runtime),
  reduceByKeyLocally: (action) =>
    mapOf(
      byKey(action, all(action).map(asPair), closure(action.args[0], action.call.runtime)),
      action.call.runtime,
    ),
  lookup: ({ rdd: { partitioner }, run, args: [key], call }) => {
    const only =
      partitioner.kind === "known" && partitioner.value
        ? [placementOf(partitioner.value, call)(key)]
        : undefined;
    const matching = (records: Iterable<Value>): Value[] =>
      Array.from(records, asPair).flatMap(([own, value]) => (equal(own, key, call.runtime) ? [value] : []));
    return sequenceOf(run(matching, only).flat());
  },
  "saveAsTextFile|saveAsObjectFile|saveAsSequenceFile|saveAsHadoopFile|saveAsNewAPIHadoopFile": save,
};
