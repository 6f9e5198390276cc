import { behaves, mayBeAdaptive, SQL_KEYS, type SqlConf, valueOf } from "../conf/settings";
import { choicesOf } from "../logical/comparisons";
import { type Expression, isColumn, TRUE } from "../logical/expression";
import {
  hasAnyAggregate,
  includesExpression,
  inlining,
  isSameExpression,
  partsOf,
  readsOnly,
  referencesOf,
  renaming,
  runsInWorker,
} from "../logical/expression-walks";
import { isInnerLike, joinKeysOf } from "../logical/join-keys";
import { type DynamicPruning, plan, type Plan, type PlanOf } from "../logical/plan";
import { canonicalOf, childrenOf, expressionsOf, mapChildren, nodesOf } from "../logical/plan-walks";
import { broadcastSides } from "../statistics/broadcasts";
import { prunableAttributesOf } from "../statistics/scan-request";
import { isFloating } from "../values/data-types";
import { memoised, memoisedBriefly } from "../values/memoised";
import { InferFiltersFromConstraints } from "./constraints";
import { InferWindowGroupLimit } from "./limits";
import { letsFiltersGroup, letsFiltersThrough } from "./predicates";
import { atRoot, isDeterministic, type Optimiser, partition, up } from "./rule";
import { simplify } from "./simplify";

/** A join on a partition column reads only the folders that its other side has, if that is filtered and broadcast. */
export const PartitionPruning = up(
  ["join"],
  (node, optimiser) => {
    if (node.kind !== "join") return node;
    const switches = [SQL_KEYS.dynamicPruning, SQL_KEYS.reuseExchanges].map((key) => valueOf(optimiser, key));
    if (switches.includes(false)) return node;
    const keys = joinKeysOf(node);
    // `NormalizeFloatingNumbers` writes a join with a floating key anew, with plain equalities alone.
    const hasPlainKeys = keys.left.some(({ type }) => isFloating(type));
    const heldBy = (side: Side): Plan | undefined =>
      behaves(optimiser, "heldRowsPrunePartitions") ? heldRowsOf(node[side]) : undefined;
    const isPrunable = (side: Side, other: Side, index: number): boolean =>
      (node.type === "inner" ||
        node.type === other ||
        (node.type === "semi" && (side === "left" || behaves(optimiser, "adaptiveByDefault")))) &&
      (heldBy(other) !== undefined || isFiltered(node[other])) &&
      readsFolders(keys[side][index] ?? TRUE, node[side], optimiser) === true;
    const pruned = (side: Side, other: Side): Plan => {
      const held = heldBy(other);
      return keys[side].reduce((scanning, key, index) => {
        // A key prunes one side at most, and Spark takes the left even where nothing comes of it.
        if (!isPrunable(side, other, index) || (side === "right" && isPrunable(other, side, index)))
          return scanning;
        const sides = broadcastSides(node, optimiser);
        const mayAdapt =
          valueOf(optimiser, SQL_KEYS.broadcastThreshold) !== -1 &&
          mayBeAdaptive(optimiser) &&
          sides.includes(undefined);
        if (keys.nullSafe[index] && !hasPlainKeys) return scanning;
        // A rank's limit goes into the broadcast, and not into the copy of its plan that the pruning looks for.
        const isIdle = (!sides.includes(other) && !mayAdapt) || getsRankLimit(node[other], optimiser);
        const isCertain =
          switches.every(Boolean) &&
          !keys.nullSafe[index] &&
          ((held === node[other] && held.kind === "local") || isFiltered(node[other])) &&
          sides.length === 1 &&
          sides[0] === other &&
          keepsItsPlan(node[other], optimiser) &&
          !nodesOf(node[other]).some((each) => expressionsOf(each).some(runsInWorker)) &&
          (!mayBeAdaptive(optimiser) || behaves(optimiser, "adaptiveByDefault"));
        return pruning(
          scanning,
          { key, source: node[other], by: keys[other][index] ?? key, isCertain, isIdle },
          optimiser,
        );
      }, node[side]);
    };
    return withSides(node, pruned("left", "right"), pruned("right", "left"), optimiser);
  },
  "dynamicPartitionPruning",
);

type Side = "left" | "right";

/** An idle one finds no broadcast to reuse. It prunes nothing, but still makes its side another plan. */
type Pruning = DynamicPruning & { readonly isIdle: boolean };

/** That of a subquery is there already. */
function getsRankLimit(side: Plan, optimiser: Optimiser): boolean {
  const isLimited = (node: Plan): boolean =>
    node.kind === "filter" &&
    node.child.kind === "window" &&
    node.child.rankLimit === undefined &&
    InferWindowGroupLimit.rewrite(node, optimiser) !== node;
  return behaves(optimiser, "rankLimitsAreInferred") && nodesOf(side).some(isLimited);
}

/** A side that is pruned is no longer the plan by which the other was to be pruned. */
function withSides(join: PlanOf<"join">, left: Plan, right: Plan, conf: SqlConf): Plan {
  if (left === join.left && right === join.right) return join;
  const without = (side: Plan, source: Plan): Plan =>
    revoked(side, (each) => canonicalOf(each) === canonicalOf(source), conf);
  return plan({
    ...join,
    left: right === join.right ? left : without(left, join.right),
    right: left === join.left ? right : without(right, join.left),
  });
}

/** Nor is a side that has since been given a filter. */
export const RevokeStalePruning = atRoot(
  ["join"],
  (root, optimiser) => {
    const nodes = nodesOf(root);
    if (!nodes.some((node) => node.kind === "relation" && node.dynamic?.length)) return root;
    const sides = new Set(
      nodes.flatMap((node) => (node.kind === "join" ? childrenOf(node) : [])).map(canonicalOf),
    );
    return revoked(root, (source) => !sides.has(canonicalOf(source)), optimiser);
  },
  "dynamicPartitionPruning",
);

/** Without the pruning by sources that have no broadcast to reuse. Adaptive execution may still match them. */
function revoked(root: Plan, isStale: (source: Plan) => boolean, conf: SqlConf): Plan {
  const revoke: (node: Plan) => Plan = memoisedBriefly((node) => {
    if (node.kind !== "relation") return mapChildren(node, revoke);
    const [stale, kept] = partition(node.dynamic ?? [], ({ source }) => isStale(source));
    const doubted = mayBeAdaptive(conf) ? stale.map((each) => ({ ...each, isCertain: false })) : [];
    return stale.length > 0 ? { ...node, dynamic: [...kept, ...doubted] } : node;
  });
  return revoke(root);
}

/** `getFilterableTableScan`: whether the first leaf that a key comes from can be pruned by it. Undefined without one. */
function readsFolders(key: Expression, node: Plan, conf: SqlConf): boolean | undefined {
  if (!mayPrune(key, node, conf)) return undefined;
  if (node.kind === "project" || node.kind === "aggregate")
    return readsFolders(inlining(node.columns)(key), node.child, conf);
  const children = childrenOf(node);
  if (children.length === 0) return node.kind === "relation" && readsOnly(key, prunableAttributesOf(node));
  const isUnited = node.kind === "union" && behaves(conf, "pruningKeysCrossUnions");
  if (isUnited && !isColumn(key)) return undefined;
  return children
    .map((child) => readsFolders(isUnited ? renaming(node.output, child.output)(key) : key, child, conf))
    .find((found) => found !== undefined);
}

function mayPrune(key: Expression, { output }: Plan, conf: SqlConf): boolean {
  if (referencesOf(key).size === 0) return !behaves(conf, "constantKeysDoNotPrune");
  return !hasAnyAggregate(key) && readsOnly(key, output);
}

/** Early releases optimise the other side again, and prune nothing if more filters make it another plan. */
function keepsItsPlan(side: Plan, optimiser: Optimiser): boolean {
  return (
    behaves(optimiser, "pruningSidesAreOptimisedOnce") ||
    nodesOf(side).every((node) => InferFiltersFromConstraints.rewrite(node, optimiser) === node)
  );
}

const isFiltered: (node: Plan) => boolean = memoised(
  (node) =>
    (node.kind === "filter" && isLikelySelective(node.condition)) || childrenOf(node).some(isFiltered),
);

/** The local rows or the checkpoint that a plan only filters and projects. */
function heldRowsOf(node: Plan): Plan | undefined {
  if (node.kind === "project" || node.kind === "filter") return heldRowsOf(node.child);
  return node.kind === "local" || (node.kind === "stored" && node.by === "checkpoint") ? node : undefined;
}

function isLikelySelective(condition: Expression): boolean {
  if (condition.kind !== "application") return false;
  if (condition.name === "or") return condition.args.every(isLikelySelective);
  if (condition.name === "and" || condition.name === "not") return condition.args.some(isLikelySelective);
  return /^([<=>]+|in|i?like|rlike|regexp\w*|startswith|endswith|contains|has-elements)$/.test(
    condition.name,
  );
}

/** Hands the pruning down to the scan whose partition column the key is, by the ways that a filter can go. */
function pruning(node: Plan, dynamic: Pruning, conf: SqlConf): Plan {
  const { key } = dynamic;
  const into = (child: Plan, own: Pruning): Plan => pruning(child, own, conf);
  if (!mayPrune(key, node, conf)) return node;
  switch (node.kind) {
    case "relation":
      return readsOnly(key, prunableAttributesOf(node))
        ? { ...node, dynamic: [...(node.dynamic ?? []), ...(dynamic.isIdle ? [] : [dynamic])] }
        : node;
    case "project":
    case "aggregate":
      return (node.kind === "aggregate" ? letsFiltersGroup(node, conf) : isDeterministic(node))
        ? mapChildren(node, (child) =>
            into(child, { ...dynamic, key: simplify(inlining(node.columns)(key)) }),
          )
        : node;
    case "union":
      return mapChildren(node, (child) =>
        into(child, { ...dynamic, key: renaming(node.output, child.output)(key) }),
      );
    case "join": {
      const [toLeft, toRight] = [
        node.type !== "right" && node.type !== "full",
        isInnerLike(node.type) || node.type === "right",
      ];
      return withSides(
        node,
        toLeft ? into(node.left, dynamic) : node.left,
        toRight ? into(node.right, dynamic) : node.right,
        conf,
      );
    }
    case "filter":
      return behaves(conf, "pinnedFoldersAreNotPruned") && pins(node.condition, key)
        ? node
        : mapChildren(node, (child) => into(child, dynamic));
    default: {
      const passes =
        (node.kind === "window" && includesExpression(node.partitionBy, key)) || letsFiltersThrough(node);
      return passes ? mapChildren(node, (child) => into(child, dynamic)) : node;
    }
  }
}

/** `CleanupDynamicPruningFilters` drops the pruning by a key that a filter compares with a constant by `=`, even under NOT or OR. */
function pins(condition: Expression, key: Expression): boolean {
  const isPin = (part: Expression): part is Expression => {
    const choices = choicesOf(part);
    return choices?.values.length === 1 && isSameExpression(choices.operand, key);
  };
  return partsOf([condition], isPin).length > 0;
}
