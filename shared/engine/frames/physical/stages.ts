import { bounds, exact, largest, likeliest, sum, type Count } from "../../count";
import type { Reason } from "../../reason";
import type { Exchange } from "../exchanges/exchange";
import type { Plan } from "../logical/plan";
import { canonicalOf } from "../logical/plan-walks";
import { eitherCount, type Uncertainty } from "./read";

export interface FrameStage {
  /** "shuffle by user", "broadcast". */
  readonly purpose: string;
  /** What it reads: "orders". */
  readonly source: string;
  readonly tasks: Count;
  /** Two steps that need it may each run it. */
  readonly isRepeated?: boolean;
  /** It stands for whole jobs, whose stages are not told apart. */
  readonly mayBeSeveral?: boolean;
  /** The shuffle that it writes. */
  readonly exchange?: Exchange;
  /** What it shuffles or broadcasts. Two stages of one key whose plans differ may both run. */
  readonly sends?: Plan;
  /** What its columns are called, where Spark reuses an exchange only under the same names. */
  readonly names?: string;
  /** The broadcast whose thread asks for it, where two threads may each make the same shuffle. */
  readonly thread?: number;
}

/** By a key that is equal for work that is shared. */
type Keyed = ReadonlyMap<number, FrameStage>;

/** What runs before a plan's last stage. It is listed only for an action, since a partition count needs no list. */
export class Stages {
  private keyed?: Keyed;

  constructor(
    /** The longest chain of them, which is 0 where there are none. */
    readonly depth: number,
    private readonly parts: readonly Stages[],
    private readonly combine: (...parts: Keyed[]) => Keyed,
  ) {}

  get all(): FrameStage[] {
    // A loop, since the chain of parts can be deeper than the call stack.
    const due: Stages[] = [this];
    for (let next = due.at(-1); next; next = due.at(-1)) {
      const open = next.parts.filter(({ keyed }) => !keyed);
      if (open.length > 0) due.push(...open);
      else (due.pop() as Stages).keyed ??= next.combine(...next.parts.map(({ keyed }) => keyed as Keyed));
    }
    return [...(this.keyed as Keyed).values()];
  }

  get tasks(): Count {
    return sum(this.all.map(({ tasks }) => tasks));
  }
}

export const NO_STAGES = new Stages(0, [], () => new Map());

const NO_TASKS = exact(0);

function deepest(each: readonly Stages[]): number {
  return each.reduce((most, { depth }) => Math.max(most, depth), 0);
}

export function withStage(stages: Stages, key: number, stage: FrameStage): Stages {
  return bounds(stage.tasks).max === 0
    ? stages
    : new Stages(stages.depth + 1, [stages], (earlier) => new Map(earlier).set(key, stage));
}

/** One stage, which has tasks, and is worked out from others. */
export function stageFrom(others: Stages, key: number, make: (all: FrameStage[]) => FrameStage): Stages {
  return new Stages(1, [others], (keyed) => new Map([[key, make([...keyed.values()])]]));
}

/** The stages of one of these. */
export function eitherStages(alternatives: readonly Stages[], doubt: Uncertainty): Stages {
  const distinct = [...new Set(alternatives)];
  if (distinct.length === 1 || deepest(distinct) === 0) return distinct[0] ?? NO_STAGES;
  return new Stages(deepest(distinct), distinct, (...all) => {
    const stages = new Map<number, FrameStage>();
    for (const own of all) {
      for (const [key, stage] of own) {
        if (stages.has(key)) continue;
        const tasks = [...new Set(all.map((each) => each.get(key)?.tasks ?? NO_TASKS))];
        stages.set(key, tasks.length === 1 ? stage : { ...stage, tasks: eitherCount(tasks, doubt) });
      }
    }
    return stages;
  });
}

const MAY_RUN_TWICE: Reason = {
  text: "Two steps need the same stage, and Spark may run it for each",
  label: "may run twice",
};

/** The stages of all these, where work that two share runs once. */
export function allStages(...each: readonly Stages[]): Stages {
  const given = each.filter(({ depth }) => depth > 0);
  if (given.length < 2) return given[0] ?? NO_STAGES;
  return new Stages(deepest(given), given, (first, ...others) => {
    const stages = new Map(first);
    for (const own of others) {
      for (const [key, stage] of own) {
        const earlier = stages.get(key);
        stages.set(key, earlier ? sharedWith(earlier, stage) : stage);
      }
    }
    return stages;
  });
}

function sharedWith(
  { tasks: earlier, sends, names, isRepeated, thread }: FrameStage,
  stage: FrameStage,
): FrameStage {
  const mayDiffer = sends && stage.sends && canonicalOf(sends) !== canonicalOf(stage.sends);
  const once = earlier === stage.tasks ? earlier : largest([earlier, stage.tasks]);
  const isApart = names !== stage.names || thread !== stage.thread;
  if (!isApart && !isRepeated && !stage.isRepeated && !mayDiffer)
    return once === stage.tasks ? stage : { ...stage, tasks: once };
  const twice = sum([earlier, stage.tasks]);
  return {
    ...stage,
    tasks: likeliest(names === stage.names ? [once, twice] : [twice, once], MAY_RUN_TWICE),
    isRepeated: stage.isRepeated || isApart,
  };
}

/** The shuffles that a broadcast's own thread asks for. */
export function onThread(stages: Stages, thread: number): Stages {
  return mapStages(stages, (stage) => (stage.exchange ? { thread, ...stage } : stage));
}

export function mapStages(
  stages: Stages,
  change: (stage: FrameStage) => FrameStage,
  keyOf = (key: number): number => key,
): Stages {
  if (stages.depth === 0) return stages;
  return new Stages(stages.depth, [stages], (keyed) => {
    const changed = new Map<number, FrameStage>();
    for (const [key, stage] of keyed) changed.set(keyOf(key), change(stage));
    return changed;
  });
}

export function withTasks(
  stages: Stages,
  change: (tasks: Count) => Count,
  keyOf?: (key: number) => number,
): Stages {
  return mapStages(stages, (stage) => ({ ...stage, tasks: change(stage.tasks) }), keyOf);
}

/** Stages that may be cancelled, or never start. */
export function perhapsStages(stages: Stages, reason: Reason, isLikely = true): Stages {
  return withTasks(stages, (tasks) => likeliest(isLikely ? [tasks, NO_TASKS] : [NO_TASKS, tasks], reason));
}
