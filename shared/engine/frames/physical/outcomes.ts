import { exact } from "../../count";
import { exactly } from "../../data/amount";
import { formatAmount } from "../../format";
import { append } from "../../maps";
import type { Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import { keyOf } from "../logical/expression-walks";
import { UNKNOWN_PARTITIONING, type Partitioning } from "../logical/partitioning";
import type { Plan, PlanOf } from "../logical/plan";
import { rootRepartitionOf } from "../optimiser/local-relations";
import { estimateOf } from "../statistics/estimates";
import { hashOf } from "../values/identities";
import { memoised } from "../values/memoised";
import { fixedRead, leavesOf, signatureOfRead, type Read, type Uncertainty } from "./read";
import { eitherStages, type Stages } from "./stages";

/** One way in which a plan may run. */
export interface Outcome {
  /** Of its last stage. */
  readonly read: Read;
  readonly partitioning: Partitioning;
  readonly stages: Stages;
  /** Adaptive execution has found that it has no rows, and has put an empty table in its place. */
  readonly isEmpty?: boolean;
  /** Its last step is this repartition, which a join may give another width. */
  readonly repartition?: PlanOf<"repartition">;
  /** The steps of its last stage that may leave a partition without rows, or give one a row. */
  readonly drops?: readonly Plan[];
  /** Its last stage joins with this plan as a broadcast. */
  readonly broadcast?: Plan;
}

/** All the ways in which a plan may run. */
export interface Outcomes extends Uncertainty {
  readonly all: readonly [Outcome, ...Outcome[]];
}

/** What the steps of a physical plan need from the planner. */
export interface Planner {
  readonly conf: SqlConf;
  readonly isAdaptive: boolean;
  /** Present where stages without rows are dropped: the same planner, but for that. */
  readonly keepingEmpty?: Planner;
  plan(node: Plan): Outcomes;
}

export const MAY_BE_EMPTY: Reason = {
  text: "Adaptive execution drops a stage that turns out to have no rows",
  label: "adaptive",
};

export function only(outcome: Outcome): Outcomes {
  return { all: [outcome], reason: MAY_BE_EMPTY, hasFavourite: true };
}

const MOST_OUTCOMES = 8;

/** Ways that come to the same are merged. The reason is that of the first source that had several ways. */
export function outcomesOf(
  candidates: readonly Outcome[],
  ...sources: readonly (Outcomes | Uncertainty | undefined)[]
): Outcomes {
  const doubts = sources
    .filter((each) => each !== undefined)
    .filter((each) => !("all" in each) || each.all.length > 1);
  const doubt = {
    reason: (doubts.find(({ reason }) => reason !== MAY_BE_EMPTY) ?? doubts[0])?.reason ?? MAY_BE_EMPTY,
    hasFavourite: doubts.every(({ hasFavourite }) => hasFavourite),
  };
  if (candidates.length === 1) return { ...doubt, all: candidates as [Outcome] };
  const alike = new Map<number, Outcome[]>();
  for (const each of candidates) {
    const key = hashOf([
      signatureOfRead(each.read),
      signatureOfPartitioning(each.partitioning),
      Number(each.isEmpty === true),
      Number(each.repartition !== undefined),
    ]);
    append(alike, key, each);
  }
  const distinct = Array.from(alike.values(), (same) =>
    same.length === 1 ? (same[0] as Outcome) : { ...(same[0] as Outcome), ...workOfEither(same, doubt) },
  );
  return atMost({ ...doubt, all: distinct as [Outcome, ...Outcome[]] }, MOST_OUTCOMES);
}

/** Merges the last ways, at the price of not knowing how their rows are spread. `most` is two or more. */
export function atMost(outcomes: Outcomes, most: number): Outcomes {
  const { all } = outcomes;
  if (all.length <= most) return outcomes;
  const rest = merged({ ...outcomes, all: all.slice(most - 1) as [Outcome, ...Outcome[]] });
  return { ...outcomes, all: [all[0], ...all.slice(1, most - 1), rest] };
}

function workOfEither(all: readonly Outcome[], doubt: Uncertainty): Pick<Outcome, "stages" | "drops"> {
  const drops = new Set<Plan>();
  for (const each of all) for (const step of each.drops ?? []) drops.add(step);
  return {
    stages: eitherStages(
      all.map(({ stages }) => stages),
      doubt,
    ),
    drops: [...drops],
  };
}

const signatureOfPartitioning = memoised((partitioning: Partitioning): number => {
  if (partitioning.kind !== "hash" && partitioning.kind !== "range") return hashOf([partitioning.kind]);
  return hashOf([
    partitioning.kind,
    formatAmount(partitioning.width),
    ...partitioning.keySets.map((keys) => hashOf(keys.map(keyOf))),
  ]);
});

/** One outcome that stands for them all. */
export function merged(outcomes: Outcomes): Outcome {
  return outcomes.all.length === 1 ? outcomes.all[0] : mergedOnce(outcomes);
}

const mergedOnce = memoised((outcomes: Outcomes): Outcome => {
  const { all, reason, hasFavourite } = outcomes;
  const parts = [
    ...new Map(
      all.flatMap(({ read }) => alternativesOf(read)).map((read) => [signatureOfRead(read), read]),
    ).values(),
  ];
  return {
    read: { kind: "either", parts, reason, hasFavourite },
    partitioning: all.every(({ partitioning }) => partitioning.kind === "unknown")
      ? UNKNOWN_PARTITIONING
      : VAGUE,
    ...workOfEither(all, outcomes),
    broadcast: all[0].broadcast,
  };
});

function alternativesOf(read: Read): Read[] {
  return read.kind === "either" && read.hasFavourite ? read.parts.flatMap(alternativesOf) : [read];
}

export const VAGUE: Partitioning = { kind: "vague" };

const NO_ROWS = fixedRead(exact(0), "adaptive execution finds no rows, and drops the stage");

export function emptyOutcome(stages: Stages): Outcome {
  return { read: NO_ROWS, partitioning: UNKNOWN_PARTITIONING, stages, isEmpty: true };
}

/** An outcome whose stage has the rows of this plan, and what adaptive execution makes of it if there are none. */
export function orEmpty(
  outcome: Outcome,
  node: Plan,
  { conf, keepingEmpty }: Planner,
  whenEmpty = [emptyOutcome(outcome.stages)],
): Outcome[] {
  const rows = keepingEmpty ? estimateOf(node, conf).rows : exactly(1);
  if (rows.min > 0) return [outcome];
  const isHeeded = behaves(conf, "rootRepartitionSurvivesEmpty");
  // A repartition that was the root keeps its mark when a subquery's join comes to stand above it.
  if (rootRepartitionOf(node)?.isRoot) return [outcome, ...whenEmpty];
  if (rows.max === 0 && isHeeded) return whenEmpty;
  return rows.likely < 1 / 2 && isHeeded ? [...whenEmpty, outcome] : [outcome, ...whenEmpty];
}

/** The name of what a stage reads. */
export const sourceOf = memoised((read: Read): string => {
  const names = leavesOf(read.kind === "either" ? (read.parts[0] ?? read) : read).map((each) =>
    each.kind === "shuffle"
      ? "a shuffle"
      : ((each.kind === "buckets" ? each.files : each.kind === "fixed" ? each : undefined)?.scan?.name ??
        "rows"),
  );
  return [...new Set(names)].slice(0, 3).join(", ");
});
