import type { Reason } from "../../reason";
import { giveUp } from "../../reason";
import { behaves } from "../conf/settings";
import { choicesOf } from "../logical/comparisons";
import { withDomainsOf } from "../logical/domains";
import {
  constant,
  isApplied,
  isConstant,
  newAttribute,
  passed,
  unknownConstant,
  type Expression,
  type Subquery,
} from "../logical/expression";
import {
  columnsIn,
  conjunction,
  conjunctsOf,
  containing,
  hasSubquery,
  includesExpression,
  keyOf,
  opaque,
  partsOf,
  predicate,
  readsAny,
  replacing,
  uniqueExpressions,
  withArgs,
} from "../logical/expression-walks";
import { passesNulls } from "../logical/functions";
import { filter, plan, project, type JoinType, type Plan, type PlanOf } from "../logical/plan";
import {
  canonicalOf,
  childrenOf,
  expressionsOf,
  mapChildren,
  mapExpressions,
  nodesOf,
} from "../logical/plan-walks";
import { mayBeRequired } from "../logical/required-values";
import { TYPES } from "../values/data-types";
import { aliasedBeside } from "./shared-columns";
import { down, partition, up, type Optimiser } from "./rule";

/** Whether a condition has a subquery that becomes a left join among the operators' rules. */
export const hasCorrelatedValue = containing((part) => isJoined(part) && part.form === "scalar");

/** Whether it has a subquery of any form that becomes a join. */
export const hasJoinedSubquery = containing(isJoined);

function isJoined(part: Expression): part is Subquery {
  return part.kind === "subquery" && (part.form === "in" || !isConstant(part.args[0], true));
}

/** A scalar subquery that reads its outer row becomes a left join. */
export const RewriteCorrelatedScalarSubquery = up(["subquery"], (node) => {
  if (!("child" in node) || !expressionsOf(node).some(hasSubquery)) return node;
  const subqueries = partsOf(
    expressionsOf(node),
    (part): part is Subquery => isJoined(part) && part.form === "scalar",
  );
  if (subqueries.length === 0) return node;
  const child = subqueries.reduce((left: Plan, each) => joinWith(left, each, "left"), node.child);
  const values = new Map(subqueries.map((each) => [keyOf(each), valueOfJoined(each)]));
  const rewritten = mapChildren(
    mapExpressions(
      node,
      replacing((part) => values.get(keyOf(part))),
    ),
    () => child,
  );
  return node.kind === "filter" ? project(rewritten, node.output.map(passed)) : rewritten;
});

const PRUNED_LATE: Reason = {
  text: "Spark 2 may turn a subquery into a join before it notices that its column is not used",
  label: "may join",
};

/** Its `ColumnPruning` stops for a round at each projection that it drops. */
export const DoubtUnusedSubqueries = up(["subquery"], (node, optimiser) => {
  if (node.kind !== "project" || behaves(optimiser, "pruningPassesIdleProjections")) return node;
  const rewritten = RewriteCorrelatedScalarSubquery.rewrite(node, optimiser);
  return rewritten !== node && optimiser.decide(canonicalOf(node), PRUNED_LATE) === 1 ? rewritten : node;
});

/** Where no row matches, a count is 0 and `coalesce(max(x), 0)` is not null either. */
function valueOfJoined({ plan: inner, type, isNullWithoutMatch }: Subquery): Expression {
  const value = { ...(inner.output[0] ?? newAttribute("", type)), nullable: true };
  if (isNullWithoutMatch) return value;
  const isAggregated = nodesOf(inner).some(({ kind }) => kind === "aggregate");
  if (isCount(value, inner))
    return { ...opaque("coalesce", [value, constant(0, type)], type), nullable: false };
  return !isAggregated || staysNull(value, inner)
    ? value
    : opaque("coalesce", [value, unknownConstant(type)], type);
}

function isCount(value: Expression, node: Plan): boolean {
  if (value.kind !== "attribute" || (node.kind !== "project" && node.kind !== "aggregate")) return false;
  const own = node.columns.find(({ attribute }) => attribute.id === value.id)?.value;
  return node.kind === "aggregate" ? isApplied(own, "count") : own !== undefined && isCount(own, node.child);
}

/** Whether a value over this plan is null when the plan's aggregate gets no rows. */
function staysNull(value: Expression, node: Plan): boolean {
  if (value.kind === "application")
    return value.role === "aggregate"
      ? value.nullable && !value.name.startsWith("of-")
      : passesNulls(value) && value.args.some((arg) => staysNull(arg, node));
  if (value.kind !== "attribute" || !("child" in node)) return false;
  const column =
    "columns" in node ? node.columns.find(({ attribute }) => attribute.id === value.id) : undefined;
  return staysNull(column?.value ?? value, node.child);
}

/** `BooleanSimplification` runs once more, after subqueries have become joins. */
export const DropRepeatedKeys = up(
  ["join"],
  (node) => {
    if (node.kind !== "join") return node;
    const all = conjunctsOf(node.condition);
    const different = uniqueExpressions(all);
    return different.length < all.length ? { ...node, condition: conjunction(different) } : node;
  },
  "repeatedConjunctsAreDropped",
);

/** IN and EXISTS become semi and anti joins, or existence joins where they are only part of a condition. */
export const RewritePredicateSubquery = down(["subquery"], (node, optimiser) => {
  if (!expressionsOf(node).some(hasJoinedSubquery)) return node;
  if (node.kind === "join" && !behaves(optimiser, "subqueriesLeaveJoinConditions")) return node;
  if (node.kind !== "filter") return withExistenceJoins(node, optimiser);
  let { child } = node;
  const [tests, plain] = partition(conjunctsOf(node.condition), hasJoinedSubquery);
  const pinned = plain.flatMap((each) => (isApplied(each, "=") && choicesOf(each)?.operand) || []);
  const isCopied = ({ form, args: [correlated, ...values] }: Subquery): boolean =>
    form === "in" &&
    isConstant(correlated, true) &&
    columnsIn(values).some((each) => includesExpression(pinned, each));
  if (behaves(optimiser, "constantsAreInferredIntoSubqueries") && partsOf(tests, isJoined).some(isCopied))
    giveUp(MAY_BE_COPIED);
  child = filter(child, plain);
  for (const conjunct of tests) {
    const negated = isApplied(conjunct, "not") ? conjunct.args[0] : undefined;
    if (isJoined(conjunct)) child = joinWith(child, aliasedBeside(child, conjunct, optimiser), "semi");
    else if (negated && isJoined(negated))
      child = antiJoin(child, aliasedBeside(child, negated, optimiser), optimiser);
    else child = withExistenceJoins(filter(child, [conjunct]), optimiser);
  }
  return child;
});

/** Each subquery becomes a column of the input that it reads, which says whether a row has a match. */
function withExistenceJoins(node: Plan, optimiser: Optimiser): Plan {
  const inputs = [...childrenOf(node)];
  const rewrite = replacing((part) => {
    const [negated] = isApplied(part, "not") && behaves(optimiser, "notInIsAlwaysNullAware") ? part.args : [];
    const subquery = negated ?? part;
    const at = inputs.findIndex(({ output }) => inputs.length === 1 || readsAny(subquery, output));
    const input = inputs[at];
    if (!isJoined(subquery) || !input) return undefined;
    const exists = newAttribute("exists", TYPES.boolean, false);
    const aliased = aliasedBeside(input, subquery, optimiser);
    const join = joinWith(input, aliased, "existence");
    inputs[at] = plan({
      ...join,
      exists,
      condition:
        negated && matchesNulls(input, subquery, optimiser) ? matchingNulls(aliased) : join.condition,
    });
    return negated ? withArgs(part, [exists]) : exists;
  });
  const rewritten = mapExpressions(node, rewrite);
  const joined = mapChildren(rewritten, () => inputs.shift() as Plan);
  return joined.output.length === node.output.length ? joined : project(joined, node.output.map(passed));
}

const MAY_BE_COPIED: Reason = {
  text: "Late releases repeat an IN subquery with the constant that one of its columns equals, which is not modelled",
  label: "not modelled",
  cause: { kind: "unsupported" },
};

const MAY_BE_REQUIRED: Reason = {
  text: "NOT IN is a plain join if Spark knows that its columns hold no null, which the types of the job's objects decide",
  label: "depends on the types",
};

/** Whether NOT IN has to count a null as a match. */
function matchesNulls(outer: Plan, subquery: Subquery, optimiser: Optimiser): boolean {
  const values = subquery.args.slice(1);
  const own = subquery.plan.output.slice(0, values.length);
  const nulls = [
    ...values.map((each) => nullsIn(each, outer)),
    ...own.map((each) => nullsIn(each, subquery.plan)),
  ];
  if (!behaves(optimiser, "notInWithoutNullsIsPlain") || nulls.includes("some")) return true;
  return nulls.includes("doubted") && optimiser.decide(keyOf(subquery), MAY_BE_REQUIRED) === 0;
}

type Nulls = "none" | "doubted" | "some";

function nullsIn(value: Expression, node: Plan): Nulls {
  const nulls = isPickedIn(value, node) ? "some" : declaredNullsIn(value, node);
  return nulls === "some" && value.nullable && mayBeRequired(value) ? "doubted" : nulls;
}

/** `UpdateAttributeNullability`: an outer join that has become an inner one adds no nulls. */
function declaredNullsIn(value: Expression, node: Plan): Nulls {
  if (!value.nullable) return "none";
  const asItSays = mayBeRequired(value) ? "doubted" : "some";
  const own = value.kind === "attribute" ? node.output.find(({ id }) => id === value.id) : undefined;
  if (!own?.nullable) return own ? "none" : asItSays;
  if (node.kind === "project" || (node.kind === "aggregate" && !node.sets)) {
    const column = node.columns.find(({ attribute }) => attribute.id === own.id);
    return declaredNullsIn(column?.value ?? value, node.child);
  }
  if (node.kind === "filter") return declaredNullsIn(value, node.child);
  if (node.kind !== "join") return asItSays;
  const side = readsAny(value, node.left.output) ? "left" : "right";
  const isPadded = node.type === "full" || node.type === (side === "left" ? "right" : "left");
  return isPadded ? "some" : declaredNullsIn(value, node[side]);
}

/** `dropDuplicates` keeps a column's type until it becomes an aggregate, whose `first` may be null. */
function isPickedIn(value: Expression, node: Plan): boolean {
  if (value.kind !== "attribute" || !readsAny(value, node.output)) return false;
  const own = "columns" in node ? node.columns.find(({ attribute }) => attribute.id === value.id) : undefined;
  if (node.kind === "aggregate" && isApplied(own?.value, "first")) return true;
  return childrenOf(node).some((child) => isPickedIn(own?.value ?? value, child));
}

function antiJoin(left: Plan, subquery: Subquery, optimiser: Optimiser): Plan {
  const [correlated] = subquery.args;
  const join = joinWith(left, subquery, "anti");
  const mayBeNull = matchesNulls(left, subquery, optimiser);
  if (!mayBeNull || isConstant(correlated, true)) return { ...join, isNullAware: mayBeNull };
  return { ...join, condition: matchingNulls(subquery) };
}

/** The conditions on the outer row hold as they are, and may give the join its keys. */
function matchingNulls(subquery: Subquery): Expression {
  return conjunction(
    conjunctsOf(matching(subquery)).map((each, index) =>
      index < subquery.args.length - 1 ? orIsNull(each) : each,
    ),
  );
}

export function orIsNull(condition: Expression): Expression {
  return predicate("or", condition, predicate("isnull", condition));
}

function matching({ plan: { output }, args: [correlated, ...values] }: Subquery): Expression {
  return conjunction([
    ...values.map((value, index) => predicate("=", value, output[index] ?? value)),
    ...conjunctsOf(correlated),
  ]);
}

function joinWith(left: Plan, subquery: Subquery, type: JoinType): PlanOf<"join"> {
  const { hint } = subquery;
  const right = withDomainsOf(left, subquery.plan, subquery.args[0]);
  return plan({
    kind: "join",
    type,
    left,
    right,
    condition: matching(subquery),
    hints: hint && [undefined, hint],
    ...(subquery.mayMatchTwice && { isSingle: true }),
  });
}
