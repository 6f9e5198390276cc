import type { Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import { choicesOf, impliedFor } from "../logical/comparisons";
import {
  type Expression,
  isApplied,
  isColumn,
  isConstant,
  type Named,
  type Subquery,
} from "../logical/expression";
import {
  aggregatesIn,
  columnsIn,
  conjunction,
  conjunctsOf,
  containing,
  hasAnyAggregate,
  hasSubquery,
  includesExpression,
  inlining,
  isRandom,
  partsOf,
  readsAny,
  readsOnly,
  referencesOf,
  renaming,
  uniqueExpressions,
} from "../logical/expression-walks";
import { isInnerLike } from "../logical/join-keys";
import {
  emptyPlan,
  filter,
  plan,
  type JoinType,
  type Plan,
  type PlanOf,
  type UnaryStep,
} from "../logical/plan";
import { canonicalOf, mapChildren, nodesOf } from "../logical/plan-walks";
import { fieldOf } from "../logical/structs";
import { staysAbove } from "./costly-columns";
import { refuseHintsOnEmpty } from "./local-relations";
import { down, isDeterministic, type Optimiser, partition, up } from "./rule";
import { mayMistakeColumns } from "./shared-columns";
import { simplify } from "./simplify";
import { hasCorrelatedValue, orIsNull } from "./subqueries";

export const PushDownPredicates = down(["filter", "join"], (node, optimiser) => {
  if (node.kind !== "filter") return node.kind === "join" ? pushJoinCondition(node, optimiser) : node;
  // Spark 2 merges filters in a later rule, so the lower one goes down first, and passes joins in an earlier one.
  const lower = node.child.kind === "filter" ? node.child : node.child.kind === "join" ? node : undefined;
  return lower && goesDownApart(lower.condition, optimiser) ? node : pushFilter(node, optimiser);
});

/** That earlier rule, for the filters that become joins in the same round. */
export const PushSubqueryThroughJoin = down(["subquery"], (node, optimiser) =>
  node.kind === "filter" && goesDownApart(node.condition, optimiser)
    ? PushPredicateThroughJoin.rewrite(node, optimiser)
    : node,
);

function goesDownApart(condition: Expression, conf: SqlConf): boolean {
  return hasCorrelatedValue(condition) && !behaves(conf, "filtersMergeAsTheyGoDown");
}

export const PushPredicateThroughJoin = down(["join"], (node, optimiser) =>
  node.kind === "filter" && node.child.kind === "join"
    ? pushIntoJoin(node, node.child, optimiser)
    : node.kind === "join"
      ? pushJoinCondition(node, optimiser)
      : node,
);

export const PruneFilters = up(["filter"], (node, optimiser) => {
  if (node.kind !== "filter" || node.condition.kind !== "literal") return node;
  if (node.condition.value === undefined) return node;
  if (node.condition.value) return node.child;
  refuseHintsOnEmpty(node.child, optimiser);
  return emptyPlan(node.output);
});

/** A filter of Spark 2 that is always null stays if another reaches it in time, so it waits for all that can. */
export const PruneFiltersButNull = up(["filter"], (node, optimiser) =>
  node.kind === "filter" && isConstant(node.condition, null) ? node : PruneFilters.rewrite(node, optimiser),
);

/** Gives each side of a join what a disjunction over both implies for it. */
export const PushExtraPredicateThroughJoin = up(
  ["join"],
  (node) => {
    if (node.kind !== "join" || node.type === "full") return node;
    const mixed = conjunctsOf(node.condition).filter(
      (each) => !isRandom(each) && readsAny(each, node.left.output) && readsAny(each, node.right.output),
    );
    const narrowed = (side: Plan, isAllowed: boolean): Plan =>
      isAllowed
        ? filter(
            side,
            mixed.flatMap((each) => impliedFor(each, side.output) ?? []),
          )
        : side;
    const [left, right] = [
      narrowed(node.left, filtersLeft(node.type)),
      narrowed(node.right, node.type !== "right"),
    ];
    return left === node.left && right === node.right ? node : plan({ ...node, left, right });
  },
  "disjunctionsArePushedDown",
);

/** `PushPredicateThroughNonJoin.canPushThrough`. */
export function letsFiltersThrough(node: Plan): node is Plan & UnaryStep {
  if (node.kind === "unseen") return node.effect === "drops";
  if (node.kind === "repartition" && node.isShared) return false;
  return (
    ["generate", "expand", "sort", "coalesce", "repartition"].includes(node.kind) && isDeterministic(node)
  );
}

/** Whether a filter on its keys may go first. */
export function letsFiltersGroup(node: PlanOf<"aggregate">, conf: SqlConf): boolean {
  const dependsOnOrder =
    !behaves(conf, "picksAreDeterministic") &&
    aggregatesIn(node.columns.filter((each) => !holdsOnlyKeys(each, node)).map(({ value }) => value)).some(
      ({ name }) => /^(first|last|collect_)/.test(name),
    );
  return node.keys.length > 0 && isDeterministic(node) && !dependsOnOrder;
}

/** Whether the columns of an open schema are pruned to those that are keys, so that Spark picks none. */
function holdsOnlyKeys({ attribute }: Named, { keys }: PlanOf<"aggregate">): boolean {
  return attribute.rest?.only?.every((name) => includesExpression(keys, fieldOf(attribute, name))) ?? false;
}

/** Whether all that a condition reads of a window's rows is their keys. */
export function keepsWindowsWhole(condition: Expression, { partitionBy, output }: PlanOf<"window">): boolean {
  return (
    partitionBy.every(isColumn) &&
    columnsIn([condition]).every((each) => includesExpression(partitionBy, each) || !readsAny(each, output))
  );
}

function pushFilter(node: PlanOf<"filter">, conf: Optimiser): Plan {
  const { child, condition } = node;
  const conjuncts = conjunctsOf(condition);
  /** Pushes the conjuncts that `fits` allows, rewritten by `into`. */
  const pushing = (
    under: Plan,
    fits: (rewritten: Expression, written: Expression) => boolean,
    into = (each: Expression): Expression => each,
  ): Plan => {
    const [pushed, kept] = partition(conjuncts, (each) => !isRandom(each) && fits(into(each), each));
    return pushed.length === 0
      ? node
      : filter(
          mapChildren(child, () => filter(under, pushed.map(into))),
          kept,
        );
  };
  switch (child.kind) {
    case "filter": {
      if (isRandom(child.condition)) return node;
      const [pushed, kept] = partition(conjuncts, (each) => !isRandom(each));
      const merged = filter(child.child, uniqueExpressions([...conjunctsOf(child.condition), ...pushed]));
      // Catalyst goes on only in its next round, by when a subquery has become a join, and a constant has settled it.
      const goesOn =
        kept.length === 0 &&
        ![...pushed, child.condition].some((each) => isSettledAtOnce(simplify(each), conf)) &&
        merged.kind === "filter" &&
        !hasSubquery(merged.condition) &&
        !(readsPinnedColumn(merged) && conf.decide(canonicalOf(node), MEET_IN_TIME) === 0);
      return pushed.length === 0 ? node : filter(goesOn ? pushFilter(merged, conf) : merged, kept);
    }
    case "project": {
      if (!isDeterministic(child) || mayMistakeColumns(node, child.child, conf)) return node;
      const [kept, pushed] = partition(conjuncts, (each) => staysAbove(each, child, conf));
      if (pushed.length === 0 && kept.length > 0) return node;
      return filter(
        mapChildren(child, () => filter(child.child, pushed.map(inlining(child.columns)))),
        kept,
      );
    }
    case "aggregate":
      if (!letsFiltersGroup(child, conf)) return node;
      return pushing(
        child.child,
        (each, written) => !hasAnyAggregate(each) && referencesOf(written).size > 0,
        inlining(child.columns, child.keys),
      );
    case "window":
      return pushing(child.child, (each) => keepsWindowsWhole(each, child));
    case "union": {
      const [pushed, kept] = partition(conjuncts, (each) => !isRandom(each));
      return pushed.length === 0
        ? node
        : filter(
            mapChildren(child, (each) => filter(each, pushed.map(renaming(child.output, each.output)))),
            kept,
          );
    }
    case "join":
      return pushIntoJoin(node, child, conf);
    default:
      return letsFiltersThrough(child)
        ? pushing(child.child, (each) => readsOnly(each, child.child.output))
        : node;
  }
}

/** Since Spark 3 a null becomes false only at the end of a round, and goes further down first. */
function isSettledAtOnce(conjunct: Expression, conf: SqlConf): boolean {
  return conjunct.kind === "literal" && (conjunct.value !== null || !behaves(conf, "nullConditionsAreFalse"));
}

const MEET_IN_TIME: Reason = {
  text: "Whether the optimiser compares two filters on a computed column depends on the order in which its rules reach them",
  label: "depends on the filter",
};

/** Whether one conjunct sets a column that a step below computes equal to a constant, and another reads it. */
function readsPinnedColumn({ condition, child }: PlanOf<"filter">): boolean {
  const conjuncts = conjunctsOf(condition);
  const pinned = conjuncts
    .flatMap((each) => (isApplied(each, "=") && choicesOf(each) ? [...referencesOf(each).keys()] : []))
    .filter((id) => conjuncts.filter((each) => referencesOf(each).has(id)).length > 1);
  const computes = (node: Plan): boolean =>
    node.kind === "project" &&
    node.columns.some(({ attribute, value }) => pinned.includes(attribute.id) && !isColumn(value));
  return pinned.length > 0 && nodesOf(child).some(computes);
}

/** `Expression.throwable`. */
const mayThrow = containing((part) => isApplied(part, "sequence") && part.args.length === 3);

/** Those that may move, by what they read: the left side, the right side, or both. */
function bySide(
  conjuncts: readonly Expression[],
  { left, right }: PlanOf<"join">,
  conf: SqlConf,
): [Expression[], Expression[], Expression[]] {
  const movable = conjuncts.filter(
    (each) => !isRandom(each) && !(behaves(conf, "steppedSequencesStayAboveJoins") && mayThrow(each)),
  );
  const [lefts, rest] = partition(movable, (each) => readsOnly(each, left.output));
  return [lefts, ...partition(rest, (each) => readsOnly(each, right.output))];
}

function pushIntoJoin(node: PlanOf<"filter">, join: PlanOf<"join">, conf: SqlConf): Plan {
  if (join.type === "full") return node;
  const [lefts, rights, both] = bySide(conjunctsOf(node.condition), join, conf);
  const isInner = isInnerLike(join.type);
  const [toLeft, toRight] = [
    join.type === "right" ? [] : lefts,
    isInner || join.type === "right" ? rights : [],
  ];
  const toJoin = isInner ? both.filter(canJoinBy) : [];
  const kept = conjunctsOf(node.condition).filter(
    (each) => ![...toLeft, ...toRight, ...toJoin].includes(each),
  );
  if (toLeft.length + toRight.length + toJoin.length === 0) return node;
  const condition = conjunction([...toJoin, ...conjunctsOf(join.condition)]);
  return filter(
    plan({ ...join, left: filter(join.left, toLeft), right: filter(join.right, toRight), condition }),
    kept,
  );
}

/** `canEvaluateWithinJoin`. */
export function canJoinBy(condition: Expression): boolean {
  const needsJoin = (each: Subquery): boolean => each.form !== "scalar" || !isConstant(each.args[0], true);
  return (
    !isRandom(condition) &&
    !(hasSubquery(condition) && partsOf([condition], (part) => part.kind === "subquery").some(needsJoin))
  );
}

/** Whether a condition of the join may filter its left side first. */
function filtersLeft(type: JoinType): boolean {
  return isInnerLike(type) || type === "semi" || type === "right";
}

function pushJoinCondition(join: PlanOf<"join">, conf: SqlConf): Plan {
  if (join.type === "full" || join.isSingle) return join;
  const conjuncts = conjunctsOf(join.condition);
  const [lefts, rights] = bySide(conjuncts, join, conf);
  const [toLeft, toRight] = [filtersLeft(join.type) ? lefts : [], join.type === "right" ? [] : rights];
  if (toLeft.length + toRight.length === 0) return join;
  const condition = conjunction(
    conjuncts.filter((each) => !toLeft.includes(each) && !toRight.includes(each)),
  );
  const right = filter(join.right, join.isNullAware ? toRight.map(orIsNull) : toRight);
  const isNullAware = join.isNullAware && toRight.length < conjuncts.length;
  return plan({ ...join, left: filter(join.left, toLeft), right, condition, isNullAware });
}
