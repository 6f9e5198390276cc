import { sliceStart } from "../../../shared/rdd/slices";
import type { Openness } from "../../../shared/simulation/result";
import {
  applyIfDefined,
  arrayOf,
  asBoolean,
  asInt,
  asPair,
  comparator,
  elementsOf,
  iteratorOf,
  throwJvm,
} from "../../scala/library";
import { nativeObject } from "../../scala/runtime/native";
import type { Runtime } from "../../scala/runtime/runtime";
import { hasKind, tuple, type Value } from "../../scala/runtime/value";
import {
  filterRecords,
  flatMapRecords,
  mapPartitions,
  mapRecords,
  mostOpen,
  narrow,
  widened,
  type Node,
} from "../engine/node";
import type { JobRun } from "../engine/scheduler";
import type { Operation, Operations } from "./operation";
import { repartition } from "./repartition";

export function closure(f: Value, runtime: Runtime): (...args: Value[]) => Value {
  return hasKind(f, "function") ? (...args) => f.call(args) : (...args) => runtime.apply(f, args);
}

export function pair(key: Value, value: Value): Value {
  return { kind: "tuple", items: [key, value] };
}

/** A node each of whose partitions is made of some of its inputs'. */
function gathering(
  partitions: number,
  inputs: readonly Node[],
  parts: (partition: number) => Iterable<readonly [Node, number]>,
  open?: Openness,
): Node {
  return {
    partitions,
    dependencies: inputs.map(narrow),
    open: mostOpen(open, ...inputs.map((input) => input.open)),
    *compute(partition, task) {
      for (const [input, index] of parts(partition)) yield* task.read(input, index);
    },
  };
}

function byPartition({ input, runtime }: Operation, run: (records: Value, partition: number) => Value): Node {
  return mapPartitions(input, (records, partition) =>
    elementsOf(run(iteratorOf(records, runtime), partition), runtime),
  );
}

const BY_HOST: Openness = {
  aspect: "placement",
  why: "coalesce groups partitions that are cached or shuffled by host",
};

function coalesce(operation: Operation): Node {
  const { input, partitions, args, scheduler } = operation;
  if (args[0] === true) return repartition(operation);
  function* group(partition: number): Generator<[Node, number]> {
    const end = sliceStart(partition + 1, input.partitions, partitions);
    for (let index = sliceStart(partition, input.partitions, partitions); index < end; index++)
      yield [input, index];
  }
  const hasPlaces = (node: Node): boolean =>
    scheduler.shown.get(node)?.isPersisted() ||
    node.dependencies.some((each) => each.kind === "shuffle" || hasPlaces(each.input));
  return gathering(partitions, [input], group, partitions > 1 && hasPlaces(input) ? BY_HOST : undefined);
}

function union({ rdd, partitions, inputs }: Operation): Node {
  const filled = inputs.filter((input) => input.partitions > 0);
  if (rdd.partitioner.kind === "known" && rdd.partitioner.value)
    return gathering(partitions, filled, (partition) => filled.map((input) => [input, partition]));
  const all = filled.flatMap((input) =>
    Array.from({ length: input.partitions }, (_, index) => [input, index] as const),
  );
  return gathering(partitions, filled, (partition) => all.slice(partition, partition + 1));
}

function* zipped(left: Iterable<Value>, right: Iterable<Value>): Generator<Value> {
  const others = right[Symbol.iterator]();
  const refuse = (): never =>
    throwJvm(
      "org.apache.spark.SparkException",
      "Can only zip RDDs with same number of elements in each partition",
    );
  for (const record of left) {
    const other = others.next();
    yield other.done ? refuse() : pair(record, other.value);
  }
  if (!others.next().done) refuse();
}

function combining({ partitions, inputs }: Operation, compute: Node["compute"]): Node {
  return {
    partitions,
    dependencies: inputs.map(narrow),
    compute,
    open: widened(mostOpen(...inputs.map(({ open }) => open)), "order", "content"),
  };
}

function numbered(input: Node, numberAt: (partition: number, index: number) => number): Node {
  const number = function* (records: Iterable<Value>, partition: number): Generator<Value> {
    let index = 0;
    for (const record of records) yield pair(record, BigInt(numberAt(partition, index++)));
  };
  return mapPartitions(input, number, widened(input.open, "order", "content"));
}

function zipWithIndex({ input, scheduler }: Operation): Node {
  const starts = [0];
  const job: JobRun = { stages: [] };
  const counted = Array.from({ length: Math.max(0, input.partitions - 1) }, (_, index) => index);
  if (counted.length > 0)
    scheduler.runJob(input, counted, job, (records) =>
      starts.push((starts.at(-1) ?? 0) + [...records].length),
    );
  return numbered(input, (partition, index) => (starts[partition] ?? 0) + index);
}

export const NARROW: Operations = {
  map: ({ input, args, runtime }) => mapRecords(input, closure(args[0], runtime)),
  keyBy: ({ input, args: [f], runtime }) =>
    mapRecords(input, (record) => pair(runtime.apply(f, [record]), record)),
  "filter|withFilter": ({ input, args: [f], runtime }) =>
    filterRecords(input, (record) => asBoolean(runtime.apply(f, [record]))),
  flatMap: ({ input, args: [f], runtime }) =>
    flatMapRecords(input, (record) => elementsOf(runtime.apply(f, [record]), runtime)),
  collect: ({ input, args: [f], runtime }) =>
    flatMapRecords(input, (record) =>
      [applyIfDefined(f, record, runtime)].filter((each) => each !== undefined),
    ),
  keys: ({ input }) => mapRecords(input, (record) => asPair(record)[0]),
  values: ({ input }) => mapRecords(input, (record) => asPair(record)[1]),
  mapValues: ({ input, args: [f], runtime }) =>
    mapRecords(input, (record) => pair(asPair(record)[0], runtime.apply(f, [asPair(record)[1]]))),
  flatMapValues: ({ input, args: [f], runtime }) =>
    flatMapRecords(input, (record) =>
      Array.from(elementsOf(runtime.apply(f, [asPair(record)[1]]), runtime), (value) =>
        pair(asPair(record)[0], value),
      ),
    ),
  glom: ({ input, runtime }) => mapPartitions(input, (records) => [arrayOf([...records], runtime)]),
  mapPartitions: (operation) =>
    byPartition(operation, (records) => operation.runtime.apply(operation.args[0], [records])),
  mapPartitionsWithIndex: (operation) =>
    byPartition(operation, (records, partition) =>
      operation.runtime.apply(operation.args[0], [partition, records]),
    ),
  /** `new MapPartitionsRDD`. */
  new: (operation) =>
    byPartition(operation, (records, partition) =>
      operation.runtime.apply(operation.args[0], [
        nativeObject(["org.apache.spark.TaskContext"], { partitionId: () => partition }),
        partition,
        records,
      ]),
    ),
  zipWithIndex,
  zipWithUniqueId: ({ input }) => numbered(input, (partition, index) => index * input.partitions + partition),
  "coalesce|repartition": coalesce,
  "union|++": union,
  cartesian: ({ partitions, inputs: [left, right], input }) => ({
    partitions,
    dependencies: [input, right ?? input].map(narrow),
    open: mostOpen(left?.open, right?.open),
    *compute(partition, task) {
      const other = right ?? input;
      for (const first of task.read(input, Math.floor(partition / other.partitions))) {
        for (const second of task.read(other, partition % other.partitions)) yield tuple(first, second);
      }
    },
  }),
  zip: (operation) =>
    combining(operation, (partition, task) =>
      zipped(
        task.read(operation.input, partition),
        task.read(operation.inputs[1] ?? operation.input, partition),
      ),
    ),
  zipPartitions: (operation) => {
    const { inputs, args, runtime } = operation;
    return combining(operation, (partition, task) =>
      elementsOf(
        runtime.apply(
          args[0],
          inputs.map((input) => iteratorOf(task.read(input, partition), runtime)),
        ),
        runtime,
      ),
    );
  },
  filterByRange: ({ input, partitions, args: [lower, upper, first], call }) => {
    const compare = comparator(call);
    const pruned = gathering(partitions, [input], (partition) => [[input, partition + asInt(first)]]);
    return filterRecords(
      pruned,
      (record) => compare(asPair(record)[0], lower) >= 0 && compare(asPair(record)[0], upper) <= 0,
    );
  },
};
