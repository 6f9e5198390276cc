import { bounds, exact, mayBeOne, sameCount, withLikely, type Count } from "../../count";
import { calculate } from "../../data/amount";
import { unknown } from "../../reason";
import { behaves, shuffleWidth, type SqlConf } from "../conf/settings";
import type { ExchangeShape } from "../exchanges/exchange";
import { type Expression, isColumn, isPassed, type Named, TRUE } from "../logical/expression";
import { areSameExpressions, hasRole, includesExpression, unseen } from "../logical/expression-walks";
import { isNarrower, isOpenColumn } from "../logical/open-columns";
import {
  mayChangeNothing,
  renamedPartitioning,
  UNKNOWN_PARTITIONING,
  type Partitioning,
} from "../logical/partitioning";
import type { Plan, PlanOf, UnaryStep } from "../logical/plan";
import { canonicalOf, subqueriesOf } from "../logical/plan-walks";
import { vanishesWhenEmpty } from "../optimiser/local-relations";
import { estimateOf } from "../statistics/estimates";
import { hashOf } from "../values/identities";
import { orEmpty, outcomesOf, VAGUE, type Outcome, type Outcomes, type Planner } from "./outcomes";
import { allStages, NO_STAGES, perhapsStages, withStage } from "./stages";
import { fixedRead, mayBeReadAsFiles, type Read, underWork } from "./read";
import { clustered, shuffling, SPREAD_NOT_KNOWN, withoutDoubt } from "./requirements";

// The strategies for steps with one input that neither group nor order its rows.

/** A step that works on each partition by itself. */
export function narrowStep(node: Plan & UnaryStep, input: Outcomes, { conf }: Planner): Outcomes {
  const isPlain = ["project", "filter", "sort"].includes(node.kind);
  const isFolded = isPlain && node.kind !== "sort" && subqueriesOf(node).length === 0;
  const mayDrop =
    ["filter", "generate", "sample", "local-limit", "objects", "unseen"].includes(node.kind) &&
    !(node.kind === "objects" && node.effect === "map");
  // `RemoveRedundantAliases` leaves no step between the shuffle and what reads it.
  const isNoop =
    node.kind === "project" &&
    node.columns.length === node.child.output.length &&
    node.columns.every(
      ({ attribute, value }) => value.kind === "attribute" && value.name === attribute.name,
    ) &&
    !node.output.some((each, index) => isNarrower(each, node.child.output[index] ?? each));
  const losesSpread = node.kind === "expand" || (node.kind === "objects" && node.effect !== "filter");
  const step = (outcome: Outcome): Outcome => ({
    ...outcome,
    read: isFolded || (isPlain && outcome.read.kind !== "fixed") ? outcome.read : underWork(outcome.read),
    partitioning:
      losesSpread && outcome.partitioning.kind !== "single"
        ? UNKNOWN_PARTITIONING
        : "columns" in node && node.kind !== "window"
          ? throughColumns(outcome.partitioning, node, conf)
          : node.kind === "expand"
            ? UNKNOWN_PARTITIONING
            : outcome.partitioning,
    isEmpty: outcome.isEmpty && vanishesWhenEmpty(node, conf),
    repartition: isNoop ? outcome.repartition : undefined,
    drops: mayDrop ? [...(outcome.drops ?? []), node] : outcome.drops,
  });
  return { ...input, all: input.all.map(step) as [Outcome, ...Outcome[]] };
}

function throughColumns(
  partitioning: Partitioning,
  node: PlanOf<"project" | "aggregate">,
  conf: SqlConf,
): Partitioning {
  const { columns } = node;
  if (
    "width" in partitioning &&
    columns.some(({ value }) => hasRole(value, "unseen") && value.name !== "function")
  )
    return VAGUE;
  const keepsName = ({ attribute, value }: Named): boolean =>
    isPassed({ attribute, value }) ||
    (attribute.isCopy !== false && value.kind === "attribute" && value.name === attribute.name) ||
    (isOpenColumn(value) && value.detail === attribute.name.toLowerCase());
  const followsAliases = behaves(
    conf,
    partitioning.kind === "range" ? "rangesFollowAliases" : "partitioningFollowsAliases",
  );
  // An aggregate has made a column of each of its keys.
  const isKey = (value: Expression): boolean =>
    isColumn(value) || (node.kind === "aggregate" && includesExpression(node.keys, value));
  const isFollowed = (column: Named): boolean =>
    behaves(conf, "computedKeysAreFollowed") ||
    (followsAliases ? isKey(column.value) || mayChangeNothing(column.value) : keepsName(column));
  const followed = columns.map((column) => (isFollowed(column) ? column : { ...column, value: TRUE }));
  // Where only one alias of a key counts, it is the first in Spark 3.0 and the last after that.
  const ordered = behaves(conf, "rangesFollowAliases") ? followed : followed.toReversed();
  return renamedPartitioning(partitioning, ordered, behaves(conf, "partitioningKeepsEveryAlias"));
}

export function planCoalesce(node: PlanOf<"coalesce">, planner: Planner): Outcomes {
  const input = planner.plan(node.child);
  const { partitions: most } = node;
  const isOne = bounds(most).max === 1;
  const coalesced = input.all.map((outcome): Outcome => {
    if (outcome.isEmpty && !node.isRoot) return outcome;
    // Since Spark 3 it gives one empty partition where it promised one and there are none.
    const read: Read =
      isOne && behaves(planner.conf, "coalesceToOneNeverGivesNone")
        ? {
            ...fixedRead(exact(1), "coalesce(1)"),
            filled: () => calculate([estimateOf(node, planner.conf).rows], (rows) => Math.min(1, rows)),
          }
        : { kind: "coalesce", most, part: underWork(outcome.read) };
    return {
      ...outcome,
      read,
      isEmpty: false,
      repartition: undefined,
      partitioning: isOne ? { kind: "single" } : bounds(most).min <= 1 ? VAGUE : UNKNOWN_PARTITIONING,
    };
  });
  // As it does a repartition, Spark 3.5 may drop even the root's once an earlier stage has turned out empty.
  const dropped = behaves(planner.conf, "rootRepartitionOutlivesEmptyStages")
    ? []
    : input.all.filter(({ isEmpty }) => isEmpty);
  return outcomesOf(input.all[0].isEmpty ? [...dropped, ...coalesced] : [...coalesced, ...dropped], input);
}

/** The exchange that a repartition asks for. */
export function shapeOf(
  { by, keys, partitions, setWidth, advisoryBytes }: PlanOf<"repartition">,
  conf: SqlConf,
): ExchangeShape {
  const width = partitions ? { count: partitions, name: "asked for" } : (setWidth ?? shuffleWidth(conf));
  const keepsWidth = behaves(conf, "adaptiveExecution") && !behaves(conf, "repartitionsByColumnAdapt");
  const isSingle =
    by !== "rebalance" && bounds(width.count).max === 1 && behaves(conf, "oneWayRepartitionIsSingle");
  return {
    by: isSingle ? "single" : by === "range" ? by : "hash",
    keys: isSingle ? [] : keys,
    width,
    origin:
      by === "rebalance" || advisoryBytes || (!partitions && keys.length === 0)
        ? "rebalance"
        : partitions || keepsWidth
          ? "number"
          : "columns",
    advisoryBytes,
  };
}

export function planRepartition(node: PlanOf<"repartition">, planner: Planner): Outcomes {
  const { partitions } = node;
  const own = planShuffle(node, planner);
  if (!mayBeOne(partitions) || !behaves(planner.conf, "oneWayRepartitionIsSingle")) return own;
  // A single partition spares later steps their shuffles.
  const single = planShuffle({ ...node, partitions: exact(1) }, planner);
  return outcomesOf([...own.all, ...single.all], { reason: partitions.reason, hasFavourite: true });
}

function planShuffle(node: PlanOf<"repartition">, planner: Planner): Outcomes {
  const { child } = node;
  const input = planner.plan(child);
  const shape = shapeOf(node, planner.conf);
  const shuffled = shuffling(child, input, shape, planner);
  const isSpreadSo = ({ partitioning }: Outcome, read = (key: Expression): Expression => key): boolean =>
    shape.by === "hash" &&
    shape.origin !== "rebalance" &&
    partitioning.kind === "hash" &&
    isSameWidth(partitioning.width, shape.width.count) &&
    partitioning.keySets.some((keys) => areSameExpressions(keys.map(read), shape.keys.map(read)));
  const mayBeSpreadSo = (outcome: Outcome): boolean =>
    !isSpreadSo(outcome) && isSpreadSo(outcome, withoutDoubt);
  const candidates = input.all.flatMap((outcome) => {
    if (outcome.isEmpty && !node.isRoot && !node.isRequired) return outcome;
    const own = { ...shuffled(outcome), repartition: node };
    if (outcome.isEmpty && node.isRequired) return [own, outcome];
    // Once an earlier stage has turned out empty, Spark 3.5 drops even the root's, unless it is by columns.
    if (outcome.isEmpty && !behaves(planner.conf, "rootRepartitionOutlivesEmptyStages"))
      return shape.by === "hash" && shape.keys.length > 0 ? [own, outcome] : [outcome, own];
    // Adaptive execution keeps the number that was asked for at the root, whatever the rows are.
    const keepsNumber = planner.isAdaptive && shape.origin === "number";
    if (isSpreadSo(outcome) && !(keepsNumber && node.isRoot)) return keepsNumber ? [outcome, own] : outcome;
    // Once the shuffle is dropped, nothing relies on the buckets either.
    if (isSpreadSo(outcome) && mayBeReadAsFiles(outcome.read)) return outcome;
    if (isSpreadSo(outcome))
      return {
        ...own,
        stages: allStages(outcome.stages, perhapsStages(own.stages, SPREAD_NOT_KNOWN.reason, false)),
      };
    const moved = node.isRoot ? [own] : [...(node.isRequired ? [own] : []), ...orEmpty(own, child, planner)];
    return mayBeSpreadSo(outcome) ? [...moved, outcome] : moved;
  });
  return outcomesOf(candidates, input, input.all.some(mayBeSpreadSo) ? SPREAD_NOT_KNOWN : undefined);
}

export function isSameWidth(first: Count, second: Count): boolean {
  return (
    first === second ||
    (first.kind === "exact" && sameCount(first, second)) ||
    (first.kind === "unknown" && second.kind === "unknown" && first.reason === second.reason)
  );
}

/** The user's own function on objects. With keys it takes the rows of each together. */
export function planObjects(node: PlanOf<"objects">, planner: Planner): Outcomes {
  const input = planner.plan(node.child);
  return narrowStep(
    node,
    node.groupedBy ? clustered(node.child, input, node.groupedBy, planner, undefined, false) : input,
    planner,
  );
}

/** A select list that we cannot see may also aggregate, or use a window. */
export function planUnseen(node: PlanOf<"unseen">, planner: Planner): Outcomes {
  const { child, reason } = node;
  const input = planner.plan(child);
  const vague = input.all.map((outcome) => ({
    ...outcome,
    partitioning: "width" in outcome.partitioning ? VAGUE : outcome.partitioning,
  }));
  if (node.effect === "drops") return narrowStep(node, outcomesOf(vague, input), planner);
  const shuffled = [[], [unseen(child.output, reason)]].flatMap(
    (keys) => clustered(child, input, keys, planner).all,
  );
  const more = withStage(NO_STAGES, hashOf([canonicalOf(node)]), {
    purpose: "stages that are not known",
    source: "?",
    tasks: withLikely(unknown(reason), 0),
  });
  const all = [...vague, ...shuffled].map((outcome) => ({
    ...outcome,
    stages: allStages(outcome.stages, more),
  }));
  return narrowStep(node, outcomesOf(all, { reason, hasFavourite: true }, input), planner);
}
