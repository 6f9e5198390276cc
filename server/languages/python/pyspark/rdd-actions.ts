import { pythonTreeLevels } from "../../../../shared/engine/rdd/pyspark";
import { need, unknown } from "../../../../shared/engine/reason";
import { isUnknown, type Value } from "../../../machine/value";
import { intOf } from "../../../spark/arguments";
import { someSession, UNSEEN_SESSION } from "../../../spark/frames/session";
import { action, RESAMPLED, tree, wholeJob, type Planner } from "../../../spark/rdd/actions";
import type { RddValue } from "../../../spark/rdd/rdd-value";
import { reading } from "../../../spark/settings-value";
import { stateOf } from "../../../spark/state";
import { DictValue } from "../library/dict";
import { openList } from "../library/list";
import { pythonObject, type Call, type Member, type Members } from "../library/object";
import { operate } from "../library/operators";
import { jvm, knownAtRunTime } from "./jvm";
import { createDataFrame } from "./local-data";
import { asOnJvm, onJvm } from "./rdd-transformations";
import { endsOf, partsOf, task } from "./tasks";

/** A local run computes it as the JVM's action of this name. */
function runAs(
  name: string,
  self: RddValue,
  args: readonly (Value | undefined)[],
  call: Call,
  plan: Planner = wholeJob,
): Value {
  return action(plan)(self, args, call.calling(name));
}

/** The JVM's action of this name would give another result than Python's, so a local run gives none. */
function onlyPlanned(self: RddValue, plan: Planner, call: Call): Value {
  return runAs(`PySpark's ${call.name}`, self, [], call, plan);
}

export function listResult<Self>(member: Member<Self>): Member<Self> {
  return (self, args, call) => {
    const result = member(self, args, call);
    return isUnknown(result) ? openList(result.reason, call.runtime) : result;
  };
}

/** Each partition fills a dict, and the driver merges them: there is no shuffle. */
function intoDict(
  self: RddValue,
  split: (record: Value) => readonly [Value, Value],
  combine: (total: Value, value: Value) => Value,
  empty: DictValue,
  call: Call,
): Value {
  const { runtime } = call;
  function add(dict: Value, key: Value, value: Value): Value {
    const total = (dict as DictValue).get(key);
    return (dict as DictValue).set(key, total === undefined ? value : combine(total, value), runtime) ?? dict;
  }
  const within = task([], runtime, (dict = null, record = null) => add(dict, ...split(record)));
  const across = task([], runtime, (dict = null, other) =>
    (other as DictValue).entries.reduce((total, { key, value }) => add(total, key, value), dict),
  );
  return runAs("aggregate", self, [empty, within, across], call);
}

function counts(self: RddValue, keyOf: (record: Value) => Value, call: Call): Value {
  const { runtime } = call;
  const empty = runtime.invoke(runtime.importModule("collections"), "defaultdict", [
    runtime.attribute(runtime.importModule("builtins"), "int"),
  ]);
  return intoDict(
    self,
    (record) => [keyOf(record), 1],
    (total, count) => operate("+", total, count, runtime),
    empty as DictValue,
    call,
  );
}

/** The methods of an RDD that run a job, or give something other than an RDD. */
export const ACTIONS: Members<RddValue> = {
  "getNumPartitions|cache|count|first|isEmpty()": asOnJvm(),
  // Only `checkpoint` ends a `PipelinedRDD`, and only for the steps that are added after it.
  "checkpoint|localCheckpoint()": (self, _, call) => {
    if (self.mayBeInUse || call.name === "localCheckpoint") stateOf(call.runtime).noteBypass(self.dataset);
    return onJvm(self, call.name, [], call);
  },
  "stats()": (self, _, call) => {
    const counter = onJvm(self, "stats", [], call);
    const figures = "count|mean|sum|min|max|variance|stdev|sampleVariance|sampleStdev()";
    return isUnknown(counter)
      ? counter
      : pythonObject("pyspark.statcounter.StatCounter", {
          [figures]: (_, __, at) => jvm(counter, at.name, [], at),
        });
  },
  "mean|variance|stdev|sampleStdev|sampleVariance()": asOnJvm(),
  "persist|unpersist|setName(storageLevel|blocking|name?)": asOnJvm(),
  "context|ctx": asOnJvm("context"),
  "toDebugString|id|name|getStorageLevel|isCheckpointed|isLocallyCheckpointed|getCheckpointFile()":
    knownAtRunTime,
  "is_cached|is_checkpointed": knownAtRunTime,
  partitioner: ({ dataset }) =>
    reading(() => {
      const own = need(dataset.partitioner);
      return own && pythonObject("pyspark.rdd.Partitioner", { numPartitions: () => intOf(own.partitions) });
    }),
  "collect()": listResult(asOnJvm()),
  "take|lookup(num|key)": listResult(asOnJvm()),
  "top|takeOrdered(num, key?)": listResult(asOnJvm()),
  "min|max(key?)": asOnJvm(),
  "reduce(f)": asOnJvm(),
  "fold(zeroValue, op)": asOnJvm(),
  "aggregate(zeroValue, seqOp, combOp)": asOnJvm(),
  "histogram(buckets)": (self, [buckets], call) =>
    onlyPlanned(
      self,
      (rdd, _, job) =>
        typeof buckets === "number" ? [job(rdd, undefined, "finds the range"), job(rdd)] : [job(rdd)],
      call,
    ),
  "toLocalIterator(prefetchPartitions?)": asOnJvm(),
  "countApprox|sumApprox|meanApprox|countApproxDistinct(timeout|relativeSD?, confidence?)": asOnJvm(),
  "takeSample(withReplacement, num, seed?)": listResult((self, _, call) =>
    onlyPlanned(self, (rdd, __, job) => [job(rdd, unknown(RESAMPLED))], call),
  ),
  "saveAsTextFile(path, compressionCodecClass?)": (self, [path, codec], call) =>
    onJvm(self, call.name, [path, codec ?? undefined], call),
  "saveAsPickleFile|saveAsSequenceFile(path, batchSize|compressionCodecClass?)": (self, [path], call) =>
    onJvm(self, "saveAsObjectFile", [path], call),
  "saveAsHadoopFile|saveAsNewAPIHadoopFile|saveAsHadoopDataset|saveAsNewAPIHadoopDataset(path|conf, more*, **)":
    asOnJvm(),
  "foreach|foreachPartition(f)": (self, [f], call) => (runAs(call.name, self, [f], call), null),
  "treeReduce(f, depth?)": (self, args, call) =>
    runAs(call.name, self, args, call, tree(1, pythonTreeLevels)),
  "treeAggregate(zeroValue, seqOp, combOp, depth?)": (self, args, call) =>
    runAs(call.name, self, args, call, tree(3, pythonTreeLevels)),
  "sum()": (self, _, call) => {
    const add = task([], call.runtime, (total = null, value = null) =>
      operate("+", total, value, call.runtime),
    );
    return runAs("fold", self, [0, add], call);
  },
  "countByKey()": (self, _, call) => counts(self, (record) => endsOf(record, call.runtime)[0], call),
  "countByValue()": (self, _, call) => counts(self, (record) => record, call),
  "collectAsMap()": (self, _, call) =>
    intoDict(
      self,
      (record) => partsOf(record, call.runtime),
      (__, value) => value,
      new DictValue(call.runtime),
      call,
    ),
  "reduceByKeyLocally(func)": (self, [f], call) =>
    intoDict(
      self,
      (record) => partsOf(record, call.runtime),
      (total, value) => call.runtime.apply(f, [total, value]),
      new DictValue(call.runtime),
      call,
    ),
  "toDF(schema?, sampleRatio?)": (self, options, call) =>
    createDataFrame(someSession(UNSEEN_SESSION, call.runtime), self, options, call),
};
