// The joins without keys.
import { bounds, exact, likelyOf } from "../../count";
import type { Reason } from "../../reason";
import { behaves } from "../conf/settings";
import { isConstant } from "../logical/expression";
import { isLeftOnly } from "../logical/join-keys";
import { UNKNOWN_PARTITIONING } from "../logical/partitioning";
import type { PlanOf } from "../logical/plan";
import { canonicalOf } from "../logical/plan-walks";
import { hashOf } from "../values/identities";
import type { Pair } from "./join-sides";
import { MAY_BE_EMPTY, type Outcome, type Planner, sourceOf } from "./outcomes";
import { fixedRead, inAnyStage, type Read, settle } from "./read";
import { RUN_TIME_BROADCAST } from "./run-time-sizes";
import { allStages, NO_STAGES, perhapsStages, withStage } from "./stages";

const NO_PAIRS: Reason = {
  text: "A cartesian product without partitions has no stage, so the shuffles before it do not run",
  label: "may have no partitions",
};

/** A nested loop that must keep the broadcast side's rows finds their matches in a job first, and hands them out from the driver. */
export function findingUnmatched(join: PlanOf<"join">, streaming: Outcome, planner: Planner): Outcome {
  const { conf } = planner;
  const tasks = settle(inAnyStage(streaming.read, planner), "nothing", planner).count;
  const sure = withStage(NO_STAGES, hashOf(["matches", canonicalOf(join)]), {
    purpose: "finding the matched rows",
    source: sourceOf(streaming.read),
    tasks,
    isRepeated: true,
  });
  const stages = allStages(
    streaming.stages,
    isConstant(join.condition, true) ? perhapsStages(sure, RUN_TIME_BROADCAST) : sure,
  );
  const isGathered = !isLeftOnly(join.type) && behaves(conf, "unmatchedRowsAreOnePartition");
  const handedOut = fixedRead(
    isGathered ? exact(1) : conf.context.defaultParallelism,
    "the driver hands out the broadcast side's rows, in defaultParallelism parts",
  );
  const read: Read = isLeftOnly(join.type) ? handedOut : { kind: "sum", parts: [streaming.read, handedOut] };
  const none = fixedRead(exact(0), "");
  return {
    read:
      isLeftOnly(join.type) && isConstant(join.condition, true)
        ? { kind: "either", parts: [read, none], reason: MAY_BE_EMPTY, hasFavourite: true }
        : read,
    partitioning: UNKNOWN_PARTITIONING,
    stages,
    drops: [join],
  };
}

export function cartesian(join: PlanOf<"join">, [left, right]: Pair, planner: Planner): Outcome {
  const read: Read = { kind: "product", parts: [left.read, right.read] };
  const { count } = settle(read, "nothing", planner);
  const stages = allStages(left.stages, right.stages);
  const mayBeIdle = !planner.isAdaptive && count.kind !== "unknown" && bounds(count).min === 0;
  return {
    read,
    partitioning: UNKNOWN_PARTITIONING,
    stages: mayBeIdle ? perhapsStages(stages, NO_PAIRS, likelyOf(count) !== 0) : stages,
    drops: [join],
  };
}
