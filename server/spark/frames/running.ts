import { exact, likeliest, type Count } from "../../../shared/engine/count";
import { frameAction, type FrameAction, type SideJobs } from "../../../shared/engine/frames/actions";
import { nodesOf } from "../../../shared/engine/frames/logical/plan-walks";
import type { FrameStage } from "../../../shared/engine/frames/physical/stages";
import type { FrameActionKind } from "../../../shared/engine/frames/queries/fetching";
import type { ReadJobs } from "../../../shared/engine/frames/queries/read-jobs";
import { withFilled } from "../../../shared/engine/frames/queries/storing";
import { lazy } from "../../../shared/engine/lazy";
import { UNDER_A_QUERY } from "../../../shared/engine/rdd/checkpoints";
import { isSameOrigin, type Origin } from "../../../shared/engine/reason";
import type { Invocation, Runtime } from "../../machine/runtime";
import { callOf, RAN_BEFORE, stateOf } from "../state";
import type { FrameValue } from "./frame-value";

/** Runs a query that a transformation needs the result of. An action on the same line counts its tasks. */
export function runAside(
  frame: FrameValue,
  call: Invocation,
  kind: FrameActionKind = { kind: "collect" },
  stageOf = (tasks: Count): FrameStage => ({ source: call.name, purpose: "its own query", tasks }),
): void {
  const action = runQuery(frame, kind, call, { onLine: [], earlier: [] });
  noteSideJob(() => stageOf(action.tasks), call);
}

export function noteSideJob(stage: () => FrameStage, call: Invocation): void {
  const stages = lazy(() => [{ mayBeSeveral: true, ...stage() }]);
  stateOf(call.runtime).noteReadJobs({
    origin: call.origin(),
    get stages() {
      return stages();
    },
  });
}

/** Plans an action, and notes what its jobs leave for later ones: shuffle output, a fixed plan, filled caches. */
function runQuery(frame: FrameValue, kind: FrameActionKind, call: Invocation, side: SideJobs): FrameAction {
  const { runtime } = call;
  const { dataset, session, execution } = frame;
  const reusesPlan = kind.kind === "collect" || kind.kind === "foreach" || kind.kind === "iterate";
  const asRdd = kind.kind === "foreach" ? execution.asRdd : undefined;
  const mayHaveRun = frame.mayHaveRun || asRdd;
  const action = frameAction(callOf(call), dataset, kind, session.setting, {
    ...side,
    onLine: [...side.onLine, ...checkpointStages(frame, runtime)],
    reuse: reusesPlan && mayHaveRun ? RAN_BEFORE : undefined,
    firstSetting: asRdd?.firstSetting ?? (reusesPlan ? execution.query.firstSetting : undefined),
  });
  if (reusesPlan) frame.noteOwnPlanMayRun(runtime);
  else stateOf(runtime).noteQueryMayRun();
  if (kind.kind === "foreach") frame.planAsRdd();
  const before = session.cached.content;
  const filled = before.length > 0 && runtime.uncertainty === 0 ? withFilled(before, action) : before;
  if (filled !== before) runtime.heap.write(session.cached, filled);
  return action;
}

/** A plan counts only the checkpoints that were asked for before it was made. */
function checkpointStages({ execution }: FrameValue, runtime: Runtime): FrameStage[] {
  const state = stateOf(runtime);
  if (state.framedRdds.size === 0 && !execution.asRdd?.rdd) return [];
  return state.pendingCheckpoints.map(({ tasks }) => ({
    source: "an RDD",
    purpose: "checkpoint",
    tasks: likeliest([exact(0), tasks], UNDER_A_QUERY),
  }));
}

export function reportAction(frame: FrameValue, kind: FrameActionKind, call: Invocation): FrameAction {
  const { runtime } = call;
  const state = stateOf(runtime);
  const { dataset, session } = frame;
  const own = callOf(call);
  const nodes = nodesOf(frame.plan);
  const isOnLine = ({ origin }: { origin: Origin }): boolean => isSameOrigin(origin, own.origin);
  const isRead = (jobs: ReadJobs): boolean =>
    nodes.some((node) => node.kind === "relation" && node.relation === jobs.relation);
  const action = runQuery(frame, kind, call, {
    onLine: [
      ...state.readJobs.filter(isOnLine).flatMap(({ stages }) => stages),
      ...state.eagerActions
        .filter(isOnLine)
        .map(({ op, tasks }) => ({ source: "an RDD", purpose: op, tasks, mayBeSeveral: true })),
    ],
    earlier: state.readJobs.filter((jobs) => !isOnLine(jobs) && isRead(jobs)).flatMap(({ stages }) => stages),
  });
  state.readJobs = state.readJobs.filter((jobs) => !isOnLine(jobs));
  state.eagerActions = [];
  session.tableReads.finishWrites();
  runtime.mightThrow();
  runtime.wakeCallbacks();
  if (kind.kind !== "write" || kind.part?.isLast !== false) state.host.actionRun(action, call.site);
  state.host.runner?.frames.run(dataset, action, kind, session.setting, call);
  return action;
}
