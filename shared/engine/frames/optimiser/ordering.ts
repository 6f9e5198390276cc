import { bounds } from "../../count";
import type { DataType } from "../../data/types";
import type { Reason } from "../../reason";
import { behaves, shuffleWidth, type SqlConf } from "../conf/settings";
import { maxRowsOf } from "../logical/distinct-keys";
import { isApplied, sortKey, type Application, type Expression } from "../logical/expression";
import {
  aggregatesIn,
  includesExpression,
  isRandom,
  isSameExpression,
  partsOf,
} from "../logical/expression-walks";
import { hasRedundantAliases, type Plan, plan, type PlanOf } from "../logical/plan";
import { canonicalOf, childrenOf, mapChildren } from "../logical/plan-walks";
import { isFloating } from "../values/data-types";
import { memoised, memoisedBriefly } from "../values/memoised";
import { atRoot, down, isDeterministic, up, type Optimiser } from "./rule";
import { isFolded } from "./simplify";

// Rules on sorts and repartitions.

export const CollapseRepartition = up(["coalesce", "repartition"], (node, optimiser) => {
  if (node.kind !== "coalesce" && node.kind !== "repartition") return node;
  const aliases = hasRedundantAliases(node.child) ? node.child : undefined;
  const child = aliases?.child ?? node.child;
  if (node.kind === "coalesce" && child.kind === "repartition" && child.by !== "rebalance") {
    const [wanted, given] = [
      node.partitions,
      child.partitions ?? (child.setWidth ?? shuffleWidth(optimiser)).count,
    ];
    return bounds(wanted).min >= bounds(given).max ? node.child : node;
  }
  const isByColumns =
    node.kind === "repartition" && (node.keys.length > 0 || !node.partitions || node.by === "rebalance");
  const dropsSort =
    child.kind === "sort" &&
    isByColumns &&
    behaves(optimiser, "sortsUnderShufflesAreDropped") &&
    (child.isGlobal || node.by === "rebalance");
  const dropsRepartition =
    child.kind === "coalesce" ||
    (child.kind === "repartition" &&
      (child.by !== "rebalance" || (node.kind === "repartition" && node.by === "rebalance")));
  if (!(dropsSort || dropsRepartition) || !("child" in child)) return node;
  return plan({ ...node, child: aliases ? mapChildren(aliases, () => child.child) : child.child });
});

const IN_ORDER: Reason = {
  text: "Some early releases drop the sort of rows that are in order already, even if only within partitions",
  label: "may not sort",
};

const SORTED_TWICE: Reason = {
  text: "Of two sorts in the same order, releases differ in which they drop",
  label: "depends on the release",
};

/** A sort whose order no later step can tell is dropped. */
export const EliminateSorts = down(["sort", "write"], function eliminate(node, optimiser): Plan {
  const reachesFar = behaves(optimiser, "sortsInSubplansAreDropped");
  if (node.kind === "sort") {
    const order = node.order.filter((each) => !isFolded(sortKey(each)));
    const isOneRow =
      behaves(optimiser, "oneRowSortsAreDropped") &&
      !behaves(optimiser, "oneRowPlansAreSimplified") &&
      maxRowsOf(node.child) <= 1;
    if (order.length === 0 || isOneRow) return eliminate(node.child, optimiser);
    if (!behaves(optimiser, "localFiltersAreFolded")) return node;
    const { child: rows } = node;
    if (!node.isGlobal && isInOrderOf(rows, order)) {
      const isOpen = behaves(optimiser, "redundantSortsAreDroppedLast") || !reachesFar;
      if (!isOpen || optimiser.decide(canonicalOf(node), SORTED_TWICE) === 0)
        return eliminate(rows, optimiser);
    }
    if (
      isInOrderOf(rows, order) &&
      !behaves(optimiser, "orderedRangesAreSorted") &&
      optimiser.decide(canonicalOf(node), IN_ORDER) === 0
    )
      return rows;
    return mapChildren(order.length < node.order.length ? { ...node, order } : node, (child) =>
      unsorted(child, node.isGlobal, optimiser),
    );
  }
  if (node.kind === "write") return underWriter(node, optimiser);
  const isUnordered =
    node.kind === "join"
      ? !isRandom(node.condition)
      : node.kind === "aggregate" && ignoresOrder(node, isFloating);
  const rewritten =
    reachesFar && isUnordered ? mapChildren(node, (child) => unsorted(child, true, optimiser)) : node;
  const mayStay =
    rewritten !== node && node.kind === "aggregate" && !ignoresOrder(node, ({ kind }) => kind === "unknown");
  return mayStay && optimiser.decide(canonicalOf(node), MAY_SUM_FLOATS) === 1 ? node : rewritten;
});

const MAY_SUM_FLOATS: Reason = {
  text: "The type of a column is not known. Spark keeps the sort under a sum of floating numbers, whose order counts",
  label: "types not known",
};

const KEEPS_SORT: Reason = {
  text: "Late releases keep the job's sort under a writer that adds a projection, as for a text folder",
  label: "may sort",
};

const CONSTANT_ORDER: Reason = {
  text: "Through a projection the writer may take a sort by a constant for its own, and both are then dropped",
  label: "may not sort",
};

function isSortedByConstant(node: Plan): boolean {
  if (node.kind === "project" || node.kind === "filter") return isSortedByConstant(node.child);
  return node.kind === "sort" && node.order.some((each) => isFolded(sortKey(each)));
}

/** The writer's own sort leaves only the shuffle of one under it. */
function underWriter(node: PlanOf<"write">, optimiser: Optimiser): Plan {
  const { order = [] } = node;
  if (isInOrderOf(node.child, order) || !behaves(optimiser, "writersSortInThePlan")) return node;
  const mayMatch = (node.isIntoTable || node.child.kind === "project") && isSortedByConstant(node.child);
  if (mayMatch && optimiser.decide(canonicalOf(node.child), CONSTANT_ORDER) === 0) return node;
  const shuffled = mapChildren(node, (child) => unsorted(child, false, optimiser));
  const mayKeep =
    shuffled !== node &&
    behaves(optimiser, "stepsShieldGlobalSorts") &&
    (node.hasTextFolders || node.isIntoTable);
  const likely = Number(!node.hasTextFolders);
  return mayKeep && optimiser.decide(canonicalOf(node), KEEPS_SORT) === likely ? node : shuffled;
}

function isInOrderOf(node: Plan, wanted: readonly Expression[]): boolean {
  if (
    node.kind === "project" ||
    node.kind === "filter" ||
    node.kind === "limit" ||
    node.kind === "local-limit"
  )
    return isInOrderOf(node.child, wanted);
  if (node.kind === "range")
    return node.step > 0 && wanted.every((key) => includesExpression(node.output, key));
  const own = node.kind === "sort" ? node.order : [];
  return wanted.every((key, index) => own[index] && isSameExpression(key, own[index]));
}

function unsorted(node: Plan, dropsGlobal: boolean, conf: SqlConf, isShielded = false): Plan {
  if (node.kind === "sort") {
    if (isShielded && !dropsGlobal && node.isGlobal) return node;
    const keepsRanges = !dropsGlobal && node.isGlobal && behaves(conf, "localSortsKeepRanges");
    const child = unsorted(node.child, dropsGlobal || keepsRanges, conf);
    return keepsRanges ? plan({ kind: "repartition", by: "range", keys: node.order, child }) : child;
  }
  const spreads =
    (node.kind === "repartition" || node.kind === "coalesce") &&
    behaves(conf, "sortsUnderRepartitionsAreDropped");
  const passes = (spreads || node.kind === "project" || node.kind === "filter") && isDeterministic(node);
  const shields = behaves(conf, "stepsShieldGlobalSorts");
  return passes ? mapChildren(node, (child) => unsorted(child, dropsGlobal || spreads, conf, shields)) : node;
}

function ignoresOrder({ columns }: PlanOf<"aggregate">, isInexact: (type: DataType) => boolean): boolean {
  const values = columns.map(({ value }) => value);
  // A text is summed as a double, as is every argument of a variance.
  const isCommutative = ({ name, args }: Application): boolean =>
    /^(min|max|count|count_if|regr_count|bit_\w+|bool_\w+|every|any|some)$/.test(name) ||
    (/^((try_)?(sum|avg)|mean|regr_avg[xy])$/.test(name) &&
      !args.some(({ type }) => type.kind === "string" || isInexact(type)));
  return (
    aggregatesIn(values).every(isCommutative) &&
    partsOf(values, (part) => isApplied(part, "udf")).length === 0
  );
}

/** `OptimizeSubqueries`: the order of a subquery's rows cannot matter. */
export function withoutTopSort(node: Plan): Plan {
  if (node.kind === "sort") return node.child;
  return node.kind === "project" || node.kind === "local-limit" ? mapChildren(node, withoutTopSort) : node;
}

/** The global sorts of a plan, each at most twice. */
const sortsIn: (node: Plan) => readonly number[] = memoised((node) => {
  const all = [
    ...(node.kind === "sort" && node.isGlobal ? [canonicalOf(node)] : []),
    ...childrenOf(node).flatMap(sortsIn),
  ];
  return all.filter((key, index) => all.indexOf(key) === index || all.lastIndexOf(key) === index);
});

/** A reused range shuffle may no longer pass for sorted, and is then not coalesced. */
export const MarkRepeatedSorts = atRoot(["sort"], (root) => {
  const repeated = sortsIn(root).filter((key, index, all) => all.indexOf(key) < index);
  const marked: (node: Plan) => Plan = memoisedBriefly((node) => {
    const step = mapChildren(node, marked);
    return step.kind === "sort" && repeated.includes(canonicalOf(node))
      ? { ...step, isRepeated: true }
      : step;
  });
  return repeated.length > 0 ? marked(root) : root;
});
