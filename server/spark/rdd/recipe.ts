import type { Cut } from "../../../shared/engine/rdd/slices";
import type { Maybe } from "../../../shared/engine/reason";
import type { IndexedView } from "../../machine/iterables";
import type { Value } from "../../machine/value";

/** How an RDD's records follow from its inputs', for whoever computes them. */
export type Recipe<Kind extends keyof Recipes = keyof Recipes> = {
  [Each in Kind]: { readonly kind: Each } & Readonly<Recipes[Each]>;
}[Kind];

export type Recipes = SourceRecipes & NarrowRecipes & SamplingRecipes & ShuffleRecipes;

type Plain = unknown;

interface WithFunction {
  f: Value;
}

export interface SourceRecipes {
  /** The elements as they were when Spark looked. */
  collection: { elements: Maybe<IndexedView>; cut?: Cut; mayChange?: boolean };
  empty: Plain;
  lines: { as: "text" | "offset-and-text" | "key-and-value" };
  wholeFiles: Plain;
}

export interface NarrowRecipes {
  map: WithFunction;
  keyBy: WithFunction;
  filter: WithFunction;
  flatMap: WithFunction;
  collect: WithFunction;
  mapValues: WithFunction;
  flatMapValues: WithFunction;
  keys: Plain;
  values: Plain;
  glom: Plain;
  mapPartitions: WithFunction;
  mapPartitionsWithIndex: WithFunction;
  mapPartitionsWithContext: WithFunction;
  zipWithIndex: Plain;
  zipWithUniqueId: Plain;
  coalesce: Plain;
  union: Plain;
  /** PySpark pairs up pickled batches, which changes the order. */
  cartesian: { isBatched?: boolean };
  zip: Plain;
  zipPartitions: WithFunction;
  filterByRange: { lower: Value; upper: Value; firstPartition: number };
}

export interface SamplingRecipes {
  sample: { replaces: Value; fraction: Value; seed?: Value };
  sampleByKey: { replaces: Value; fractions: Value; seed?: Value; isExact: boolean };
  randomSplit: { weights: Value; seed?: Value; index: number };
}

export interface ShuffleRecipes {
  /** Records move `batch` at a time. */
  repartition: { batch?: number };
  reduceByKey: WithFunction;
  aggregateByKey: { zero: Value; seqOp: Value; combOp: Value };
  combineByKey: { create: Value; add: Value; merge: Value; combinesEarly: boolean };
  cogroup: Plain;
  groupBy: WithFunction;
  join: { optionalLeft: boolean; optionalRight: boolean };
  distinct: Plain;
  intersection: Plain;
  subtract: Plain;
  subtractByKey: Plain;
  /** Map tasks run `before` on the records of each input, and the others `after` on what they fetch. Both call `code`. */
  partitionBy: {
    before?: (records: Iterable<Value>, input: number) => Iterable<Value>;
    after?: (records: Iterable<Value>) => Iterable<Value>;
    code?: Value;
  };
  sortWithinPartitions: Plain;
  /** `keyOf` gives the key of a record that is no pair. */
  sort: { keyOf?: Value; ascending: Value; ordering?: Value };
}
