import { calculate, exactly, type Amount } from "../../data/amount";
import { behaves, type SqlConf } from "../conf/settings";
import { maxRowsOf } from "../logical/distinct-keys";
import { isApplied, isColumn, type Application, type Expression } from "../logical/expression";
import {
  aggregatesIn,
  hasRole,
  hasUnseen,
  opaque,
  partsOf,
  replacing,
  uniqueExpressions,
} from "../logical/expression-walks";
import { isLeftOnly } from "../logical/join-keys";
import { UNKNOWN_PARTITIONING } from "../logical/partitioning";
import type { Plan, PlanOf } from "../logical/plan";
import { childrenOf } from "../logical/plan-walks";
import { distinctGroupsOf } from "../optimiser/aggregates";
import { isGroupOnly } from "../optimiser/rule";
import { estimateOf } from "../statistics/estimates";
import { isFixedWidth } from "../values/data-types";
import { outcomesOf, type Outcome, type Outcomes, type Planner } from "./outcomes";
import { leavesOf } from "./read";
import { clustered, normalised } from "./requirements";
import { narrowStep } from "./steps";

/** `AggUtils`: a partial aggregate, a shuffle and a final one. One set of DISTINCT arguments takes a shuffle more. */
export function planAggregate(node: PlanOf<"aggregate">, planner: Planner): Outcomes {
  const { conf } = planner;
  const { child, keys } = node;
  const aggregates = aggregatesIn(node.columns.map(({ value }) => value));
  const distinct = distinctGroupsOf(node)[0]?.filter(({ kind }) => kind !== "literal") ?? [];
  const vanishes =
    keys.length > 0 && (aggregates.some(maySort) && !aggregates.some(holdsObjects) ? "perhaps" : true);
  // In earlier releases a computed key gets a name that no partitioning has. A session is merged within the other keys.
  const asRequired = (own: readonly Expression[]): Expression[] =>
    own
      .filter((key) => !isApplied(key, "session_window"))
      .map((key) =>
        isColumn(key) || behaves(conf, "computedKeysAreFollowed")
          ? key
          : opaque("normalise", [key], key.type, "grouping"),
      );
  // A key keeps its id when it is normalised, so a partitioning by either form serves.
  const bare = replacing((part) =>
    isApplied(part, "normalise") && part.detail !== "null-safe" ? part.args[0] : undefined,
  );
  const byBareKeys = ({ all }: Outcomes): Outcome[] =>
    all.map((outcome) =>
      outcome.partitioning.kind === "hash"
        ? {
            ...outcome,
            partitioning: {
              ...outcome.partitioning,
              keySets: outcome.partitioning.keySets.map((own) => own.map(bare)),
            },
          }
        : outcome,
    );
  const by = (
    own: readonly Expression[],
    input: Outcomes,
    source: Plan,
    buffers: readonly Application[],
  ): Outcomes =>
    clustered(
      source,
      input,
      asRequired(own),
      planner,
      { keys: uniqueExpressions(own), rowsPerKey: 1, aggregates: buffers },
      // That the first of two shuffles is empty does not show through the second.
      vanishes && own !== keys ? "perhaps" : vanishes,
    );

  const input = planner.plan(child);
  // A key that is also counted is hashed twice.
  const wider = [...keys, ...normalised(uniqueExpressions(distinct), conf)];
  const first =
    distinct.length > 0
      ? by(
          wider,
          input,
          child,
          aggregates.filter(({ detail }) => detail !== "distinct"),
        )
      : input;
  const last = by(keys, first, child, aggregates);
  // A list of keys that we cannot see may be empty.
  const doubt = partsOf(keys, (part) => hasRole(part, "unseen")).find(
    ({ name }) => name === "anything",
  )?.reason;
  const single = doubt && keys.every(hasUnseen) ? by([], input, child, aggregates).all : [];
  // `OptimizeOneRowPlan` runs again on the rows of a finished stage.
  const isSimplified = planner.isAdaptive && behaves(conf, "oneRowPlansAreSimplified");
  const [tiny, ...others] = isSimplified
    ? input.all.filter(
        (each) => (each.isEmpty && keys.length === 0) || rowsRead(each).min <= 1 || mayBeOneRow(child, conf),
      )
    : [];
  const simplified = !tiny
    ? []
    : isGroupOnly(node)
      ? [tiny, ...others]
      : distinct.length > 0
        ? by(keys, { ...input, all: [tiny, ...others] }, child, aggregates).all
        : [];
  const isLikelyTiny = tiny === input.all[0] && rowsRead(tiny).likely <= 1;
  const merged = node.mayBeMerged
    ? last.all.map((each) => ({ ...each, partitioning: UNKNOWN_PARTITIONING }))
    : [];
  // Without keys it gives a row where it reads none, so its shuffle does not tell which partitions are filled.
  const fillsEmpty = keys.length === 0 && estimateOf(child, conf).rows.min === 0;
  const ordinary = [...merged, ...byBareKeys(last), ...single].map((each) =>
    fillsEmpty ? { ...each, drops: [node] } : each,
  );
  return narrowStep(
    node,
    outcomesOf(
      isLikelyTiny ? [...simplified, ...ordinary] : [...ordinary, ...simplified],
      last,
      doubt && { reason: doubt, hasFavourite: true },
      node.mayBeMerged && { reason: node.mayBeMerged, hasFavourite: true },
    ),
    planner,
  );
}

/** The most rows that one of the shuffles under a stage gives. A stage that reads anything else has no such bound. */
function rowsRead({ read, isEmpty }: Outcome): Amount {
  const unbounded = exactly(Infinity);
  const rows = leavesOf(read).flatMap((each) =>
    each.kind === "shuffle" && !isEmpty ? each.exchanges.map(({ payload }) => payload().rows) : unbounded,
  );
  return calculate(rows, Math.max);
}

/** Adaptive execution counts the rows of a cache and of a join's sides too, and takes the empty sides out of a union. */
function mayBeOneRow(node: Plan, conf: SqlConf): boolean {
  const fewest = (each: Plan): number => estimateOf(each, conf).rows.min;
  if (node.kind === "stored")
    return node.by === "cache" && behaves(conf, "cachedPlansAdapt") && fewest(node) <= 1;
  if (node.kind === "union" && node.children.some((side) => maxRowsOf(side) <= 1)) return fewest(node) <= 1;
  if (node.kind === "join") {
    const sides = isLeftOnly(node.type) ? [node.left] : childrenOf(node);
    return sides.every((side) => fewest(side) <= 1) || sides.some((side) => maxRowsOf(side) === 0);
  }
  const sources = childrenOf(node);
  return sources.length > 0 && sources.every((each) => mayBeOneRow(each, conf));
}

/**
 * A buffer without a fixed width makes it a `SortAggregateExec`, and `AQEPropagateEmptyRelation` does not
 * look through the sort under that.
 */
function maySort({ name, args, type }: Application): boolean {
  return !isFixedWidth(type) || (/^(min|max)_by$/.test(name) && !args.every((arg) => isFixedWidth(arg.type)));
}

/** One such function makes it an `ObjectHashAggregateExec`, which needs no sort. */
function holdsObjects({ name }: Application): boolean {
  return /^(collect_(list|set)|array_agg|\w*percentile\w*|median|mode)$/.test(name);
}
