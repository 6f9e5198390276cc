import { sameCount } from "../../../shared/engine/count";
import { isWithin } from "../../../shared/engine/files/path";
import { createFrame } from "../../../shared/engine/frames/frame";
import type { Plan } from "../../../shared/engine/frames/logical/plan";
import { nodesOf } from "../../../shared/engine/frames/logical/plan-walks";
import { eitherCached, withCached } from "../../../shared/engine/frames/queries/storing";
import { withoutCached, withRefreshed } from "../../../shared/engine/frames/queries/uncaching";
import type { Reason } from "../../../shared/engine/reason";
import { writtenByJob } from "../../machine/file-changes";
import type { Arguments } from "../../machine/native";
import type { Invocation, Runtime } from "../../machine/runtime";
import type { Value } from "../../machine/value";
import { callOf } from "../state";
import { FrameValue } from "./frame-value";
import type { SessionValue } from "./session";

const NO_LEVEL: Reason = {
  text: "With StorageLevel.NONE, some releases still read the plan as a cached one",
  label: "may not be cached",
};

/** `cache`, `persist` and `unpersist`. Those of a DataFrame that a branch has chosen may be meant for any of its choices. */
export function changeCaching(self: FrameValue, [level]: Arguments, call: Invocation): Value {
  const { runtime } = call;
  const { session, execution, dataset: before } = self;
  const { among = [], reason } = execution.choice ?? {};
  if (call.name === "unpersist") {
    const { content } = session.cached;
    // Whichever of them it has cached, it now uncaches.
    const others = content.filter(({ doubt }) => !reason || doubt !== reason);
    if (others.length < content.length) runtime.heap.write(session.cached, others);
    uncache(session, self.plan, runtime, false);
    for (const { plan } of among) uncache(session, plan, runtime, false, reason);
  } else {
    cache(session, self.plan, runtime, level === "NONE" ? NO_LEVEL : undefined);
    for (const { plan } of among) cache(session, plan, runtime, reason);
  }
  return sameCount(before.partitions, self.dataset.partitions)
    ? self
    : new FrameValue(
        createFrame({ ...callOf(call), fields: before.fields }, self.plan, [before], session.setting),
        session,
        execution,
      );
}

/** With `doubt` the plan is only perhaps cached. */
export function cache(session: SessionValue, plan: Plan, { heap }: Runtime, doubt?: Reason): void {
  heap.write(session.cached, withCached(session.setting, plan, doubt));
}

/** With `doubt` its cache only perhaps ends. */
export function uncache(
  session: SessionValue,
  plan: Plan,
  { heap }: Runtime,
  cascades: boolean,
  doubt?: Reason,
): void {
  const kept = withoutCached(session.setting, plan, cascades);
  heap.write(session.cached, doubt ? eitherCached(session.cached.content, kept, doubt, false) : kept);
}

/** After a write to a folder. Spark lists it again for a cache, and so for each DataFrame on the same read. */
export function refreshCaches({ cached, tableReads }: SessionValue, folder: string, call: Invocation): void {
  const refreshed = withRefreshed(cached.content, folder);
  if (refreshed === cached.content) return;
  call.runtime.heap.write(cached, refreshed);
  for (const node of refreshed.flatMap(({ plan }) => nodesOf(plan)))
    if (node.kind === "relation" && node.relation.roots?.some((root) => isWithin(root, folder)))
      tableReads.relist(node.relation, writtenByJob(call.origin()));
}
