import { bounds, exact, largest, likelyOf, type Count } from "../../count";
import { type Maybe } from "../../reason";
import { behaves, shuffleWidth } from "../conf/settings";
import { maxRowsOf, rowsPerKeyOf } from "../logical/distinct-keys";
import { type Expression, named, passed } from "../logical/expression";
import { isSameExpression, referencesIn } from "../logical/expression-walks";
import { UNKNOWN_PARTITIONING, type Partitioning } from "../logical/partitioning";
import { project, type Plan, type PlanOf, type UnaryStep, hasRedundantAliases } from "../logical/plan";
import { subqueriesOf } from "../logical/plan-walks";
import { underProjections } from "../optimiser/limits";
import { estimateOf } from "../statistics/estimates";
import { emptyOutcome, outcomesOf, type Outcome, type Outcomes, type Planner } from "./outcomes";
import { NO_STAGES } from "./stages";
import { fixedRead, inAnyStage, settle, type Uncertainty } from "./read";
import { clustered, isClustered, isReplanned, normalised, required } from "./requirements";
import { narrowStep } from "./steps";

// The strategies for windows, sorts and limits.

export function planWindow(node: PlanOf<"window">, planner: Planner): Outcomes {
  const { child, partitionBy: keys, rankLimit } = node;
  const rowsPerKey = rowsPerKeyOf(node);
  const combining = rowsPerKey ? { keys, rowsPerKey } : undefined;
  const given = planner.plan(child);
  // `WindowGroupLimit` stays over an input that has turned out empty, as a window itself does in early releases.
  const mayStay = rankLimit !== undefined || !behaves(planner.conf, "emptyWindowsAreDropped");
  const kept = given.all.flatMap((each) => (each.isEmpty ? [{ ...each, isEmpty: false }, each] : each));
  const input = mayStay ? outcomesOf(kept, given) : given;
  const by = (own: readonly Expression[]): Outcomes =>
    clustered(child, input, own, planner, combining, !mayStay || "perhaps");
  const likely = by(normalised(keys, planner.conf));
  const ifFloating = normalised(keys, planner.conf, true);
  const mayShuffleAgain = input.all.some(
    ({ partitioning }) => isClustered(partitioning, keys) && !isClustered(partitioning, ifFloating),
  );
  const together = mayShuffleAgain
    ? outcomesOf([...likely.all, ...by(ifFloating).all], likely, MAY_BE_FLOATING)
    : likely;
  const isTop = keys.length === 0 && rankLimit !== undefined;
  return narrowStep(node, isTop ? orInPlace(together, input, planner) : together, planner);
}

const MAY_BE_FLOATING: Uncertainty = {
  reason: {
    text: "The type of a window's key is not known. Spark shuffles by a floating one even if the rows are spread by it",
    label: "types not known",
  },
  hasFavourite: true,
};

const ONE_ALREADY: Uncertainty = {
  reason: {
    text: "The first rows of a single partition are taken without a shuffle",
    label: "may not shuffle",
  },
  hasFavourite: true,
};

/** `TakeOrderedAndProjectExec` looks at the number of its input's partitions, and not at its partitioning. */
function orInPlace(shuffled: Outcomes, input: Outcomes, planner: Planner): Outcomes {
  const countOf = ({ read }: Outcome): Count => settle(read, "nothing", planner).count;
  const single = input.all
    .filter((each) => !each.isEmpty && each.partitioning.kind !== "single" && bounds(countOf(each)).min <= 1)
    .map((each): Outcome => ({
      read: fixedRead(exact(1), "one partition already"),
      partitioning: { kind: "single" },
      stages: each.stages,
    }));
  if (single.length === 0) return shuffled;
  const isLikely = likelyOf(countOf(input.all[0])) === 1;
  return outcomesOf(
    isLikely ? [...single, ...shuffled.all] : [...shuffled.all, ...single],
    ONE_ALREADY,
    shuffled,
  );
}

const FEW_ROWS: Uncertainty = {
  reason: {
    text: "Adaptive execution drops a sort or a limit that the rows of an earlier stage turn out not to need",
    label: "adaptive",
  },
  hasFavourite: true,
};

/** `RangePartitioning` compares its columns down to the table that they are named through, which is only roughly known. */
function startsAlike(own: readonly Expression[], wanted: readonly Expression[]): boolean | undefined {
  if (!own.every((key, index) => isSameExpression(key, wanted[index] ?? key))) return false;
  const tablesOf = (keys: readonly Expression[]): string =>
    [...referencesIn(keys.slice(0, Math.min(own.length, wanted.length))).values()]
      .map(({ qualifier }) => qualifier)
      .join();
  return tablesOf(own) === tablesOf(wanted) || undefined;
}

/** `OrderedDistribution`. Undefined where it is not known. */
export function isOrdered(partitioning: Partitioning, order: readonly Expression[]): boolean | undefined {
  if (partitioning.kind !== "range")
    return partitioning.kind === "vague" ? undefined : partitioning.kind === "single";
  const verdicts = partitioning.keySets.map((own) => startsAlike(own, order));
  return verdicts.includes(true) || (verdicts.includes(undefined) ? undefined : false);
}

export function planSort(node: PlanOf<"sort">, planner: Planner): Outcomes {
  const { child, order } = node;
  const input = planner.plan(child);
  if (!node.isGlobal) return narrowStep(node, input, planner);
  const sorted = required(
    child,
    input,
    {
      by: "range",
      keys: order,
      width: shuffleWidth(planner.conf),
      origin: "requirement",
      isRepeatedSort: node.isRepeated,
    },
    (partitioning) => isOrdered(partitioning, order),
    planner,
  );
  const replanned = input.all.filter((outcome) => isReplanned(outcome, planner));
  const unsorted = replanned.length > 0 && estimateOf(child, planner.conf).rows.min <= 1 ? replanned : [];
  return narrowStep(
    node,
    outcomesOf([...sorted.all, ...unsorted], sorted, unsorted.length > 0 ? FEW_ROWS : undefined),
    planner,
  );
}

/** `spark.sql.execution.topKSortFallbackThreshold`, which `limit(Int.MaxValue)` passes. */
const TOP_K_THRESHOLD = 2 ** 31 - 16;

/** The sort whose first rows a limit takes, which `TakeOrderedAndProjectExec` does without sorting them all. */
export function sortUnder(limit: Plan & UnaryStep): PlanOf<"sort"> | undefined {
  const rows = limit.kind === "limit" && limit.rows.kind === "known" ? limit.rows.value : 0;
  if (rows >= TOP_K_THRESHOLD && rows < 2 ** 31) return undefined;
  const below = underOffset(limit.child);
  const sort = below.kind === "project" ? below.child : below;
  return sort.kind === "sort" && sort.isGlobal ? sort : undefined;
}

function underOffset(node: Plan): Plan {
  const isGone = hasRedundantAliases(node) && node.output.every(({ isCopy }) => isCopy !== false);
  const step = isGone ? node.child : node;
  return step.kind === "offset" ? step.child : node;
}

/** What the first rows are taken from, with the subqueries of the sort and of a projection above it. */
export function unsortedRows(limit: Plan & UnaryStep, sort: PlanOf<"sort">): Plan {
  const above = underOffset(limit.child);
  const subqueries = [above, sort].flatMap(subqueriesOf);
  if (subqueries.length === 0) return sort.child;
  return project(sort.child, [
    ...sort.child.output.map(passed),
    ...subqueries.map((each) => named("", each)),
  ]);
}

/** `CollectLimitExec` has a partition even where its input has none. */
export function partitionsFetched(root: Plan, planned: Count): Count {
  return /^(limit|offset)$/.test(underProjections(root).kind) ? largest([planned, exact(1)]) : planned;
}

function readByTopRows(input: Outcomes, planner: Planner): Outcomes {
  const all = input.all.map((each) => ({ ...each, read: inAnyStage(each.read, planner) }));
  return all.every(({ read }, index) => read === input.all[index]?.read) ? input : outcomesOf(all, input);
}

export function planLimit(node: Plan & UnaryStep & { rows: Maybe<number> }, planner: Planner): Outcomes {
  const sort = node.kind === "limit" ? sortUnder(node) : undefined;
  const child = sort ? unsortedRows(node, sort) : node.child;
  const input = sort ? readByTopRows(planner.plan(child), planner) : planner.plan(child);
  const rows = node.rows.kind === "known" ? node.rows.value : Infinity;
  const alwaysShuffles = sort && !behaves(planner.conf, "firstRowsStayInOnePartition");
  const gathered = clustered(
    child,
    alwaysShuffles
      ? outcomesOf(
          input.all.map((each) => ({ ...each, partitioning: UNKNOWN_PARTITIONING })),
          input,
        )
      : input,
    [],
    planner,
    node.kind === "limit" ? { keys: [], rowsPerKey: Math.max(2, rows) } : undefined,
  );
  const single = sort && !alwaysShuffles ? orInPlace(gathered, input, planner) : gathered;
  // Its shuffle is none of adaptive execution's, so it stays even where there are no rows.
  const kept =
    sort && single.all.some(({ isEmpty }) => isEmpty)
      ? clustered(child, input, [], planner, undefined, false).all
      : [];
  const limited = [...kept, ...single.all].map((outcome) =>
    outcome.isEmpty
      ? outcome
      : {
          ...outcome,
          partitioning: sort ? ({ kind: "single" } as const) : outcome.partitioning,
          repartition: undefined,
        },
  );
  const replanned =
    node.kind === "limit"
      ? input.all.filter((outcome) => isReplanned(outcome, planner) && !outcome.isEmpty)
      : [];
  const given = replanned.length > 0 ? estimateOf(child, planner.conf).rows : undefined;
  const spared = given && given.min <= (sort ? 1 : rows) ? replanned : [];
  const isLikely =
    !sort &&
    given !== undefined &&
    given.likely <= rows &&
    replanned[0]?.read.kind === "shuffle" &&
    replanned[0].read.exchanges.every((each) => each.payload().rows.likely <= rows);
  // A limit that is not known may be 0, or more than there are rows.
  const open =
    node.rows.kind === "unknown"
      ? [emptyOutcome(NO_STAGES), ...(maxRowsOf(node.child) < Infinity ? planner.plan(node.child).all : [])]
      : [];
  const doubt =
    node.rows.kind === "unknown"
      ? { reason: node.rows.reason, hasFavourite: true }
      : spared.length > 0
        ? FEW_ROWS
        : undefined;
  return outcomesOf(
    [...(isLikely ? [...spared, ...limited] : [...limited, ...spared]), ...open],
    single,
    doubt,
  );
}
