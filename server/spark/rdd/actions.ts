import { bounds, exact, range, type Count } from "../../../shared/engine/count";
import { writtenText } from "../../../shared/engine/frames/queries/written";
import { createAction, takeTasks, treeLevels, type ActionParts } from "../../../shared/engine/rdd/actions";
import { checkpointJobs } from "../../../shared/engine/rdd/checkpoints";
import { perhaps, planJob, type Job } from "../../../shared/engine/rdd/jobs";
import { mapPartitions } from "../../../shared/engine/rdd/narrow";
import { defaultTarget, hashTarget } from "../../../shared/engine/rdd/partitioner";
import type { Rdd } from "../../../shared/engine/rdd/rdd";
import { shuffleTo } from "../../../shared/engine/rdd/shuffles";
import { isSameOrigin, known, unknown, type Maybe, type Reason } from "../../../shared/engine/reason";
import { methods, type Declarations } from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { UNIT, unknownValue, type Value } from "../../machine/value";
import { numberOf, pathOn } from "../arguments";
import { callOf, dialectOf, stateOf } from "../state";
import type { RddValue } from "./rdd-value";
import { standInForTasks } from "./task-effects";

type Args = readonly (Value | undefined)[];
export type Planner = (
  rdd: Rdd,
  args: Args,
  job: (rdd: Rdd, tasks?: Count, note?: string) => Job,
  call: Invocation,
) => Job[];

/** Reports the jobs of a call that gives an RDD. An action on the same line counts them as its own too. */
export function runEagerly(self: RddValue, jobs: readonly Job[], purpose: string, call: Invocation): void {
  const state = stateOf(call.runtime);
  const action = createAction(callOf(call), self.dataset, {
    jobs: [...jobs, ...checkpointJobs(self.dataset, state, jobs[0])],
    purpose,
  });
  state.eagerActions.push(action);
  if (!state.host.runner) standInForTasks(self, [], call);
  state.host.actionRun(action, call.site);
}

function report(
  self: RddValue,
  args: Args,
  call: Invocation,
  plan: Planner,
  more: Partial<ActionParts> = {},
): Value | undefined {
  const state = stateOf(call.runtime);
  const { origin } = callOf(call);
  const jobs = plan(
    self.dataset,
    args,
    (rdd, tasks = rdd.partitions, note) => planJob(rdd, tasks, state, note),
    call,
  );
  const includes = state.eagerActions.filter((each) => isSameOrigin(each.origin, origin));
  state.eagerActions = [];
  const action = createAction(callOf(call), self.dataset, {
    ...more,
    jobs: [...jobs, ...checkpointJobs(self.dataset, state, jobs[0])],
    includes,
  });
  state.host.actionRun(action, call.site);
  const { runner } = state.host;
  if (!runner) standInForTasks(self, args, call);
  return runner?.runAction(self, action, args, call);
}

function resultReason(call: Invocation): Reason {
  return {
    text: `The result of ${call.site.op} is known only when the job runs`,
    label: `depends on ${call.site.op}`,
    origin: call.origin(),
    remedy: "Run the job locally",
  };
}

export function action(plan: Planner): (self: RddValue, args: Args, call: Invocation) => Value {
  return (self, args, call) => {
    const result = report(self, args, call, plan);
    return result === undefined ? unknownValue(resultReason(call)) : result;
  };
}

export const wholeJob: Planner = (rdd, _, job) => [job(rdd)];

export const collectAll = action(wholeJob);

const MERGE = { skipsWhenPartitioned: true, keepsPartitioner: true, effect: "merges" } as const;

function taking(wanted: (args: Args) => Maybe<number>): Planner {
  return (rdd, args, job, { runtime }) => [
    job(
      rdd,
      takeTasks(rdd, wanted(args), rdd.records, dialectOf(runtime).takeGrowth),
      "reads only the partitions that it needs",
    ),
  ];
}

function counting(keepsKeys: boolean): Planner {
  return (rdd, _, job, call) => {
    const pairs = keepsKeys ? rdd : mapPartitions(rdd, rdd, "same", known(false));
    return [job(shuffleTo(callOf(call), [pairs], defaultTarget([pairs]), MERGE))];
  };
}

export function tree(depthAt: number, levelsOf = treeLevels): Planner {
  return (rdd, args, job, call) => {
    const depth = numberOf(args[depthAt] ?? 2);
    const open = [depth, rdd.partitions].find((each) => "reason" in each);
    if (depth.kind !== "known" || rdd.partitions.kind !== "exact")
      return [job(rdd, unknown(open && "reason" in open ? open.reason : resultReason(call)))];
    const merge = (below: Rdd, width: number): Rdd =>
      shuffleTo(callOf(call), [below], hashTarget(exact(width), ""), {
        ...MERGE,
        skipsWhenPartitioned: false,
      });
    return [job(levelsOf(rdd.partitions.value, depth.value).reduce(merge, rdd))];
  };
}

const lookup: Planner = (rdd, _, job) => {
  const { partitioner, partitions } = rdd;
  if (partitioner.kind === "known") return [job(rdd, partitioner.value ? exact(1) : partitions)];
  return [
    job(
      rdd,
      partitions.kind === "unknown" ? partitions : range(1, bounds(partitions).max, partitioner.reason),
    ),
  ];
};

function save(self: RddValue, args: Args, call: Invocation): Value {
  const path = pathOn(self.owner.hadoop.settings, args[0], call);
  const writesFiles = !call.name.endsWith("Dataset");
  report(self, args, call, wholeJob, {
    outputFiles: writesFiles && !call.name.includes("Hadoop") ? self.dataset.partitions : undefined,
  });
  const output =
    call.name === "saveAsTextFile" && args[1] === undefined
      ? writtenText(self.dataset, call.origin())
      : undefined;
  stateOf(call.runtime).noteOutput(path, output, call.origin(), "creates");
  return UNIT;
}

const READ_ON_DEMAND: Reason = {
  text: "A partition is computed only when the iterator gets to it",
  label: "on demand",
};
export const RESAMPLED: Reason = {
  text: "takeSample draws again until it has enough records",
  label: "the sample decides",
};

const DECLARATIONS: Declarations<RddValue> = {
  count: (self, args, call) => {
    const { min, max } = self.dataset.totalRecords;
    return (
      report(self, args, call, wholeJob) ?? (min === max ? BigInt(min) : unknownValue(resultReason(call)))
    );
  },
  "foreach|foreachPartition(f)": (self, args, call) => {
    // It is run only for its effects, which may reach the driver's objects through a top-level one.
    if (report(self, args, call, wholeJob) === undefined) call.runtime.escape(args[0], resultReason(call));
    return UNIT;
  },
  "reduce|reduceByKeyLocally(f)": action(wholeJob),
  "fold(zeroValue)(op)": action(wholeJob),
  "aggregate(zeroValue)(seqOp, combOp)": action(wholeJob),
  "min|max()(implicit ord)": action(wholeJob),
  "collectAsMap|sum|mean|stats|variance|stdev|sampleStdev|sampleVariance|popStdev|popVariance":
    action(wholeJob),
  "countApprox|countApproxDistinct|countByValueApprox|countByKeyApprox|sumApprox|meanApprox(args*)":
    action(wholeJob),
  "countAsync|collectAsync|foreachAsync|foreachPartitionAsync(f?)": action(wholeJob),
  "top|takeOrdered(num)(implicit ord)": action((rdd, [wanted], job) => [
    job(rdd, wanted === 0 ? exact(0) : rdd.partitions),
  ]),
  "take(num)": action(taking(([wanted]) => numberOf(wanted))),
  "first|isEmpty": action(taking(() => known(1))),
  countByKey: action(counting(true)),
  countByValue: action(counting(false)),
  "lookup(key)": action(lookup),
  "treeReduce(f, depth?)": action(tree(1)),
  "treeAggregate(zeroValue)(seqOp, combOp, depth?)": action(tree(3)),
  "histogram(buckets, evenBuckets?)": action((rdd, [buckets], job) =>
    typeof buckets === "number" ? [job(rdd, undefined, "finds the range"), job(rdd)] : [job(rdd)],
  ),
  toLocalIterator: action((rdd, _, job) => [job(rdd, perhaps(rdd.partitions, READ_ON_DEMAND))]),
  "takeSample(withReplacement, num, seed?)": action((rdd, _, job) => [job(rdd, unknown(RESAMPLED))]),
  "saveAsTextFile|saveAsObjectFile|saveAsSequenceFile(path, codec?)": save,
  "saveAsHadoopFile|saveAsNewAPIHadoopFile|saveAsHadoopDataset|saveAsNewAPIHadoopDataset(path|conf, more*)":
    save,
};

export const ACTIONS = methods(DECLARATIONS);
