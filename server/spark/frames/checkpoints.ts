import { anyOf, exact, likeliest } from "../../../shared/engine/count";
import { PLANNED_BEFORE } from "../../../shared/engine/frames/actions";
import { eitherPlan } from "../../../shared/engine/frames/analyser/set-operations";
import type { Plan } from "../../../shared/engine/frames/logical/plan";
import type { FrameStage } from "../../../shared/engine/frames/physical/stages";
import { eagerCheckpoint, lazyCheckpoint } from "../../../shared/engine/frames/queries/storing";
import type { Invocation } from "../../machine/runtime";
import { isUnknown, type Value } from "../../machine/value";
import type { FrameValue } from "./frame-value";
import { noteSideJob } from "./running";

/** `checkpoint` and `localCheckpoint` run the DataFrame's own plan, whose shuffles a later `collect` finds. */
export function checkpointed(self: FrameValue, eager: Value, call: Invocation): FrameValue {
  const { plan: input, ownSettings } = self;
  const isLocal = call.name === "localCheckpoint";
  const either = (plans: Plan[]): Plan =>
    plans.reduce((one, other) => eitherPlan(one, other, PLANNED_BEFORE));
  const unfilled = (): Plan => either(ownSettings.map((each) => lazyCheckpoint(input, each, isLocal)));
  self.noteOwnPlanMayRun(call.runtime);
  return self.derive(() => {
    if (eager === false) return unfilled();
    const runs = ownSettings.map((each) => eagerCheckpoint(input, each, isLocal));
    const all = likeliest(
      runs.map(({ tasks }) => tasks),
      PLANNED_BEFORE,
    );
    const tasks = isUnknown(eager) ? anyOf([all, exact(0)], eager.reason) : all;
    noteSideJob((): FrameStage => ({ source: "the checkpointed plan", purpose: "checkpoint", tasks }), call);
    return eager === true ? either(runs.map(({ stored }) => stored)) : unfilled();
  }, call);
}
