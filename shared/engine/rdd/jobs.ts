import { anyOf, bounds, exact, range, sum, type Count } from "../count";
import type { Call } from "../plan";
import { known, unknown, type Maybe, type Reason } from "../reason";
import type { Rdd } from "./rdd";

export type Flag =
  | "computed"
  | "persisted"
  | "wantsCheckpoint"
  | "checkpointsLocally"
  | "mayBeBypassed"
  | "checkedForCheckpoint";

/** What has happened to each RDD so far. "computed" means that all shuffles before it have their output. */
export interface History {
  get(rdd: Rdd, flag: Flag): Maybe<boolean>;
  set(rdd: Rdd, flag: Flag, value: Maybe<boolean>): void;
}

export interface Stage {
  /** The last step of the stage. */
  readonly last: Rdd;
  /** The call whose shuffle it feeds. A job's final stage has none. */
  readonly feeds?: Call;
  readonly tasks: Count;
  readonly note?: string;
}

export interface Job {
  /** In the order in which they can run. */
  readonly stages: readonly Stage[];
  readonly tasks: Count;
}

export const SKIPPED = "skipped: an earlier job left its output";

const CHOSEN: Reason = {
  text: "Which RDD this is, is decided when the job runs",
  label: "depends on a branch",
};

/** Follows `DAGScheduler`: the stages whose output is missing, then the final one. It updates the history. */
export function planJob(rdd: Rdd, finalTasks: Count, history: History, note?: string): Job {
  const stages: Stage[] = [{ last: rdd, tasks: finalTasks, note }];
  const certain: Rdd[] = [];
  const doubtful: { rdd: Rdd; doubt: Reason }[] = [];
  const seen = new Set<Rdd>();

  /** Nothing runs for a stage without tasks, not even the stages before it. */
  function reach(next: Rdd, tasks: Count, doubt: Reason | undefined): void {
    const open = doubt ?? (tasks.kind === "range" && tasks.min === 0 ? tasks.reason : undefined);
    if (bounds(tasks).max === 0) return;
    if (open) doubtful.push({ rdd: next, doubt: open });
    else certain.push(next);
  }

  function visit(current: Rdd, outerDoubt: Reason | undefined): void {
    if (seen.has(current)) return;
    seen.add(current);
    const computed = history.get(current, "computed");
    const isDone = computed.kind === "known" && computed.value;
    const doubt = outerDoubt ?? (computed.kind === "unknown" ? computed.reason : undefined);
    if (!isDone) history.set(current, "computed", outerDoubt ? unknown(outerDoubt) : known(true));
    if (current.upstream && !isDone)
      stages.push({
        last: current,
        feeds: current,
        tasks: perhaps(current.upstream, doubt),
        note: "the stages before it",
      });
    for (const { parent, shuffled } of current.edges) {
      if (shuffled.kind === "unknown" || shuffled.value) {
        const tasks = isDone
          ? exact(0)
          : perhaps(parent.partitions, doubt ?? (shuffled.kind === "unknown" ? shuffled.reason : undefined));
        stages.push({ last: parent, feeds: current, tasks, note: isDone ? SKIPPED : undefined });
        if (isDone) continue;
      }
      reach(parent, parent.partitions, current.isChoice ? CHOSEN : doubt);
    }
  }

  reach(rdd, finalTasks, undefined);
  for (let next = certain.pop(); next; next = certain.pop()) visit(next, undefined);
  for (let next = doubtful.pop(); next; next = doubtful.pop()) visit(next.rdd, next.doubt);
  return jobOf(stages.reverse());
}

export function jobOf(stages: readonly Stage[]): Job {
  return { stages, tasks: sum(stages.map(({ tasks }) => tasks)) };
}

export function perhaps(tasks: Count, doubt: Reason | undefined): Count {
  return doubt ? anyOf([exact(0), tasks], doubt) : tasks;
}

/** Lets code that we cannot see have run any jobs on an RDD. */
export function forgetJobs(rdd: Rdd, history: History, reason: Reason): void {
  planJob(rdd, range(0, 1, reason), history);
  const pending = [rdd];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const checked = history.get(next, "checkedForCheckpoint");
    if (checked.kind === "unknown" || checked.value) continue;
    history.set(next, "checkedForCheckpoint", unknown(reason));
    pending.push(...next.edges.map(({ parent }) => parent));
  }
}

/** For planning jobs that have not run: what they change stays in the draft. */
export function draftOf(history: History): History {
  const changes = new Map<Rdd, Partial<Record<Flag, Maybe<boolean>>>>();
  return {
    get: (rdd, flag) => changes.get(rdd)?.[flag] ?? history.get(rdd, flag),
    set: (rdd, flag, value) => void changes.set(rdd, { ...changes.get(rdd), [flag]: value }),
  };
}
