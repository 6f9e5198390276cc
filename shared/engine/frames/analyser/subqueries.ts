import { giveUp, type Reason } from "../../reason";
import { behaves } from "../conf/settings";
import { COMPARISONS } from "../logical/comparisons";
import {
  copyOf,
  isApplied,
  isColumn,
  passed,
  TRUE,
  type Application,
  type Attribute,
  type Expression,
  type Named,
  type Subquery,
} from "../logical/expression";
import {
  aggregatesIn,
  conjunction,
  conjunctsOf,
  hasSubquery,
  includesExpression,
  operandsOf,
  predicate,
  readsAny,
  readsOnly,
  referencesIn,
  referencesOf,
  renaming,
  uniqueExpressions,
} from "../logical/expression-walks";
import { isInnerLike } from "../logical/join-keys";
import { filter, isKeylessAggregate, plan, project, type JoinType, type Plan } from "../logical/plan";
import { childrenOf, expressionsOf, mapChildren, nodesOf } from "../logical/plan-walks";
import { isIntegral, TYPES } from "../values/data-types";
import { memoised } from "../values/memoised";
import { castInto, commonType } from "./coercion";
import type { Scope } from "./column";

const DEEPLY_CORRELATED: Reason = {
  text: "The subquery uses its outer row in a way that is not modelled",
  label: "correlated subquery",
  cause: { kind: "unsupported" },
};

/** `PullupCorrelatedPredicates`: the conditions on the outer row leave the subquery's plan. */
export function subqueryOf(
  form: Subquery["form"],
  written: Plan,
  values: readonly Expression[],
  { conf, attributes }: Scope,
): Expression {
  refuseHiddenCorrelation(written, attributes);
  const [alone] =
    (form === "scalar" && behaves(conf, "oneRowSubqueriesAreInlined") && overOneRow(written)) || [];
  if (alone && !hasSubquery(alone.value)) return alone.value;
  if (
    form === "scalar" &&
    behaves(conf, "countsInSubqueriesJoinTwice") &&
    isCorrelated(written) &&
    hasInnerCount(written)
  )
    giveUp(DEEPLY_CORRELATED);
  const { plan: inner, correlated } = pullUp(written, form);
  // Fresh ids keep its columns apart from the outer query's, which may read the same table.
  const fresh = inner.output.map(copyOf);
  const types = values.map((value, index) =>
    commonType([value.type, fresh[index]?.type ?? value.type], conf),
  );
  const columns = fresh.map((attribute, index) => {
    const value = castInto(inner.output[index] ?? attribute, types[index] ?? attribute.type);
    return { attribute: { ...attribute, type: value.type }, value };
  });
  const condition = renaming(inner.output, fresh)(conjunction(correlated));
  const args = values.map((value, index) => castInto(value, types[index] ?? value.type));
  const type = form === "scalar" ? (fresh[0]?.type ?? TYPES.unknown) : TYPES.boolean;
  return {
    kind: "subquery",
    form,
    plan: project(inner, columns),
    args: [condition, ...args],
    type,
    nullable:
      form === "scalar" ||
      [...args, ...columns.slice(0, args.length).map(({ value }) => value)].some((each) => each.nullable),
    isGrouped: behaves(conf, "groupedCountsMayBeNull") && isGrouped(written),
  };
}

const MAY_BE_OUTER: Reason = {
  text: "The subquery compares two columns, and without the schemas either may be its outer row's",
  label: "columns not known",
  remedy: "Name each column through its table",
};

function refuseHiddenCorrelation(inner: Plan, outer: readonly Attribute[]): void {
  const comparesOwnColumns = (condition: Expression): boolean => {
    const sides = condition.kind === "application" && COMPARISONS.has(condition.name) ? condition.args : [];
    const owners = [...referencesIn(sides).values()];
    const [owner] = owners;
    const isOpen = owners.length === 1 && owner?.rest !== undefined && !readsAny(owner, outer);
    return isOpen && sides.every((side) => referencesOf(side).size > 0);
  };
  const isSuspect = (node: Plan): boolean =>
    node.kind === "filter" && conjunctsOf(node.condition).some(comparesOwnColumns);
  if (outer.some(({ rest }) => rest) && nodesOf(inner).some(isSuspect)) giveUp(MAY_BE_OUTER);
}

function isGrouped(node: Plan): boolean {
  return node.kind === "aggregate" ? node.keys.length > 0 : "child" in node && isGrouped(node.child);
}

/** Whether steps follow an aggregate without keys whose row for no match they could tell from null. */
function hasInnerCount(node: Plan, isTop = true, isFiltered = false): boolean {
  if (!("child" in node)) return false;
  if (isKeylessAggregate(node) && !isTop) {
    const counts = aggregatesIn(expressionsOf(node)).some(({ nullable }) => !nullable);
    if (counts || (isFiltered && isCorrelated(node))) return true;
  }
  return hasInnerCount(node.child, false, isFiltered || node.kind === "filter");
}

/** `RewriteLateralSubquery`: a join on the conditions that read the left side's row. */
export function lateralJoin(left: Plan, written: Plan, type: JoinType, on: (both: Plan) => Expression): Plan {
  refuseHiddenCorrelation(written, left.output);
  const values = overOneRow(written);
  if (values && isInnerLike(type)) {
    const both = project(left, [...left.output.map(passed), ...values]);
    return filter(both, conjunctsOf(on(both)));
  }
  const { plan: right, correlated } = pullUp(written, "exists");
  const join = plan({ kind: "join", type, left, right, condition: TRUE });
  const visible = join.output.filter((each) => readsAny(each, [...left.output, ...written.output]));
  const condition = conjunction([...correlated, ...conjunctsOf(on(project(join, visible.map(passed))))]);
  return project(plan({ ...join, condition }), visible.map(passed));
}

/** The columns of a select without FROM. */
function overOneRow(node: Plan): Named[] | undefined {
  if (node.kind === "project" && node.child.kind === "one-row") return [...node.columns];
  const inner = node.kind === "alias" ? overOneRow(node.child) : undefined;
  return inner?.map((column, index) => ({ ...column, attribute: node.output[index] ?? column.attribute }));
}

function pullUp(node: Plan, form: Subquery["form"]): { plan: Plan; correlated: Expression[] } {
  if (!isCorrelated(node)) return { plan: node, correlated: [] };
  if (node.kind === "join") {
    const [left, right] = [pullUp(node.left, form), pullUp(node.right, form)];
    if (!isInnerLike(node.type) && right.correlated.length > 0) giveUp(DEEPLY_CORRELATED);
    return closed(plan({ ...node, left: left.plan, right: right.plan }), [
      ...left.correlated,
      ...right.correlated,
    ]);
  }
  if (!("child" in node) || !["filter", "project", "aggregate", "alias", "hint", "sort"].includes(node.kind))
    giveUp(DEEPLY_CORRELATED);
  const { plan: child, correlated } = pullUp(node.child, form);
  const needed = [...referencesIn(correlated).values()].filter((each) => readsAny(each, child.output));
  const missing = needed.filter((each) => !readsAny(each, node.output)).map(passed);
  switch (node.kind) {
    case "filter": {
      const conjuncts = conjunctsOf(node.condition).flatMap(factored);
      const own = conjuncts.filter((each) => readsOnly(each, child.output));
      return {
        plan: filter(child, own),
        correlated: [...correlated, ...conjuncts.filter((each) => !own.includes(each))],
      };
    }
    case "project":
      return closed(project(child, [...node.columns, ...missing]), correlated);
    case "aggregate": {
      // Without keys it gives a row even where none matches, which a semi join would lose.
      const keepsEmptyGroups = node.keys.length === 0 && form !== "scalar";
      if (keepsEmptyGroups || !correlated.every((each) => picksOneGroup(each, child)))
        giveUp(DEEPLY_CORRELATED);
      const keys = uniqueExpressions([...node.keys, ...needed]);
      return closed(plan({ ...node, child, keys, columns: [...node.columns, ...missing] }), correlated);
    }
    default:
      return closed(
        mapChildren(node, () => child),
        correlated,
      );
  }
}

/** `(a and b) or (a and c)` is `a` and `b or c`. */
function factored(condition: Expression): Expression[] {
  const [first = [], ...others] = operandsOf(condition, "or").map(conjunctsOf);
  const common = first.filter((part) => others.every((group) => includesExpression(group, part)));
  if (common.length === 0 || others.length === 0) return [condition];
  const rests = [first, ...others].map((group) =>
    conjunction(group.filter((part) => !includesExpression(common, part))),
  );
  return [...common, predicate("or", ...rests)];
}

/** Whether a condition on the outer row holds for one value of an inner column, so that it can follow an aggregate by that column. */
function picksOneGroup(condition: Expression, { output }: Plan): boolean {
  const operands = isApplied(condition, "=") || isApplied(condition, "<=>") ? condition.args : [condition];
  const inner = operands.filter((each) => readsAny(each, output));
  const isPlain = (each: Expression): boolean =>
    isColumn(each) || (isApplied(each, "cast") && isWidening(each));
  return inner.length === 0 || (inner.length < operands.length && inner.every(isPlain));
}

function isWidening({ args: [from], type }: Application): boolean {
  return (
    from !== undefined &&
    isColumn(from) &&
    isIntegral(from.type) &&
    (isIntegral(type) || type.kind === "decimal" || type.kind === "string")
  );
}

function closed(node: Plan, correlated: Expression[]): { plan: Plan; correlated: Expression[] } {
  return readsOuterRow(node) ? giveUp(DEEPLY_CORRELATED) : { plan: node, correlated };
}

const isCorrelated: (node: Plan) => boolean = memoised(
  (node) => readsOuterRow(node) || childrenOf(node).some(isCorrelated),
);

function readsOuterRow(node: Plan): boolean {
  const inputs = childrenOf(node).flatMap(({ output }) => output);
  return expressionsOf(node).some((each) => !readsOnly(each, inputs));
}
