import { bounds, exact, likeliest, sum, type Count } from "../../../shared/engine/count";
import { readAdaptive } from "../../../shared/engine/frames/conf/settings";
import type { Frame } from "../../../shared/engine/frames/frame";
import { nodesOf } from "../../../shared/engine/frames/logical/plan-walks";
import type { Query } from "../../../shared/engine/frames/queries/query";
import { createAction } from "../../../shared/engine/rdd/actions";
import { jobOf } from "../../../shared/engine/rdd/jobs";
import { createRdd, type Rdd } from "../../../shared/engine/rdd/rdd";
import { isSameOrigin, type Reason } from "../../../shared/engine/reason";
import type { Invocation } from "../../machine/runtime";
import { RddValue } from "../rdd/rdd-value";
import { callOf, stateOf } from "../state";
import type { FrameValue } from "./frame-value";

const MAY_HAVE_RUN: Reason = {
  text: "Some of the query's stages may run when the RDD is made, or have run already",
  label: "the query's stages",
};

/** `Dataset.rdd`. Adaptive execution runs the query's earlier stages at once; without it, they wait for a job. */
export function toRdd(self: FrameValue, call: Invocation): RddValue {
  return self.planAsRdd((partitions, earlier) => rddOf(self, partitions, earlier, call)) as RddValue;
}

function rddOf(
  { dataset: frame, mayHaveRun, session }: FrameValue,
  partitions: Count,
  earlier: readonly Frame[],
  call: Invocation,
): RddValue {
  const { query } = frame;
  const state = stateOf(call.runtime);
  state.noteQueryMayRun();
  const before = mayHaveRun
    ? likeliest([query.before, exact(0), ...earlier.map((each) => each.query.before)], MAY_HAVE_RUN)
    : query.before;
  const adaptive = readAdaptive(query.conf);
  const hasStages = bounds(before).max > 0;
  const runsAtOnce = hasStages && adaptive.kind === "known" && adaptive.value.value;
  const rdd = createRdd(callOf(call), frame.context, {
    partitions,
    upstream:
      hasStages && (!runsAtOnce || earlier.length > 0 || mayHaveLateStages(query))
        ? waiting(query, before, runsAtOnce)
        : undefined,
    queried: [...state.framedRdds],
    parents: [frame],
    why: () => ": as many as the DataFrame has",
  });
  const own = !runsAtOnce ? exact(0) : rdd.upstream ? likeliest([before, exact(0)], MAY_HAVE_RUN) : before;
  noteJobsRun(rdd, own, call);
  return new RddValue({ ...rdd, role: "narrow" }, session.owner, call.runtime);
}

/** For an action on the same line, which also counts the jobs of a read there. */
function noteJobsRun(rdd: Rdd, own: Count, call: Invocation): void {
  const state = stateOf(call.runtime);
  const reads = state.readJobs.filter(({ origin }) => isSameOrigin(origin, call.origin()));
  state.readJobs = state.readJobs.filter((jobs) => !reads.includes(jobs));
  const tasks = sum([own, ...reads.flatMap(({ stages }) => stages.map((stage) => stage.tasks))]);
  if (bounds(tasks).max === 0) return;
  const job = jobOf([{ last: rdd, feeds: rdd, tasks, note: "the query's stages" }]);
  state.eagerActions.push(createAction(callOf(call), rdd, { jobs: [job] }));
}

/** The shuffle that takes the first rows of a sort, and the stages under a leaf, are not adaptive execution's. */
function mayHaveLateStages({ plan }: Query): boolean {
  return nodesOf(plan).some(({ kind }) => /^(limit|window|stored|rdd|unknown)$/.test(kind));
}

/** Broadcasts, samples and subqueries run when the RDD is made, in any mode. */
function waiting({ stages, isOnlyPlan }: Query, before: Count, runsAtOnce: boolean): Count {
  if (runsAtOnce) return likeliest([exact(0), before], MAY_HAVE_RUN);
  const areShuffles = isOnlyPlan && stages.all.every(({ exchange }) => exchange && exchange.by !== "range");
  return areShuffles ? before : likeliest([before, exact(0)], MAY_HAVE_RUN);
}
