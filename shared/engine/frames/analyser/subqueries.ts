import { giveUp, type Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import { choicesOf, COMPARISONS } from "../logical/comparisons";
import { maxRowsOf } from "../logical/distinct-keys";
import { hasDomain, withDomainsOf } from "../logical/domains";
import {
  type Attribute,
  copyOf,
  type Expression,
  isApplied,
  isColumn,
  passed,
  type Subquery,
  TRUE,
  openReason,
} from "../logical/expression";
import {
  aggregatesIn,
  conjunction,
  conjunctsOf,
  hasCorrelatedSubquery,
  includesExpression,
  inlining,
  readsAny,
  referencesIn,
  referencesOf,
  renaming,
} from "../logical/expression-walks";
import { isKeylessAggregate, type JoinType, type Plan, plan, project } from "../logical/plan";
import { childrenOf, expressionsOf, mapChildren, nodesOf } from "../logical/plan-walks";
import { TYPES } from "../values/data-types";
import { castInto, commonType } from "./coercion";
import type { Scope } from "./column";
import { decorrelate, isCorrelated, NOT_MODELLED } from "./decorrelation";
import { asSubquery } from "./kept-aliases";
import { originalsOf, unrenewedIn } from "./renewal";

/** `PullupCorrelatedPredicates`: the conditions on the outer row leave the subquery's plan. */
export function subqueryOf(
  form: Subquery["form"],
  written: Plan,
  values: readonly Expression[],
  { conf, attributes }: Scope,
): Expression {
  refuseHiddenCorrelation(written, attributes);
  const alone = form === "scalar" && behaves(conf, "oneRowSubqueriesAreInlined") && onlyValueOf(written);
  if (alone && !hasCorrelatedSubquery(alone)) return alone;
  const keepsEmptyGroups =
    behaves(conf, "countsInSubqueriesJoinTwice") && (form !== "scalar" || !isPlainAggregate(written));
  const { plan: inner, conditions: correlated } = decorrelate(written, keepsEmptyGroups, conf);
  // Spark still joins a subquery whose conditions on the outer row have cancelled.
  if (correlated.length === 0 && isCorrelated(written)) giveUp(NOT_MODELLED);
  if (hasDomain(inner) && !behaves(conf, "subqueriesJoinDomains")) giveUp(NOT_MODELLED);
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
    plan: asSubquery(project(inner, columns), conf),
    unrenewed: unrenewedIn(inner, conf, originalsOf(inner)),
    args: [condition, ...args],
    type,
    nullable:
      form === "scalar" ||
      [...args, ...columns.slice(0, args.length).map(({ value }) => value)].some((each) => each.nullable),
    isNullWithoutMatch: keepsEmptyGroups || (behaves(conf, "groupedCountsMayBeNull") && isGrouped(written)),
    mayMatchTwice:
      form === "scalar" && behaves(conf, "scalarsNeedNoAggregate") && !givesOneRow(written, correlated),
  };
}

const MAY_BE_OUTER: Reason = {
  text: "The subquery compares two columns, and without the schemas either may be its outer row's",
  label: "columns not known",
  remedy: "Name each column through its table",
};

const MAY_BE_INNER: Reason = {
  text: "A condition of the subquery reads only columns that its outer row has, and without a schema its own table may have them too",
  label: "columns not known",
  remedy: "Give the schema, with .schema(…) or a table's DDL",
};

function readsOnlyOutside(node: Plan): boolean {
  if (node.kind !== "filter" || !openReason(node.output)) return false;
  return conjunctsOf(node.condition).some(
    (each) => referencesOf(each).size > 0 && !readsAny(each, node.output),
  );
}

function refuseHiddenCorrelation(inner: Plan, outer: readonly Attribute[]): void {
  if (nodesOf(inner).some(readsOnlyOutside)) giveUp(MAY_BE_INNER);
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

function unaliased(node: Plan): Plan {
  return node.kind === "alias" || node.kind === "hint" ? unaliased(node.child) : node;
}

/** Whether the join itself can supply its result for no rows. */
function isPlainAggregate(written: Plan): boolean {
  const top = unaliased(written);
  const counts = (node: Plan): boolean =>
    isKeylessAggregate(node) && aggregatesIn(expressionsOf(node)).some(({ nullable }) => !nullable);
  // Spark 4 works a value that it uses twice out in a projection of its own.
  const isSplit = aggregatesIn(expressionsOf(top)).some(({ name }) => name === "count_if");
  return top.kind === "aggregate" && !isSplit && !nodesOf(top.child).some(counts);
}

/** `guaranteedToReturnOneRow`. */
function givesOneRow(written: Plan, correlated: readonly Expression[]): boolean {
  if (maxRowsOf(written) <= 1) return true;
  const top = unaliased(written);
  const rows = ["project", "filter", "limit"].includes(top.kind) ? childrenOf(top).map(unaliased)[0] : top;
  if (rows?.kind !== "aggregate") return false;
  const filters = nodesOf(rows.child).flatMap((node) =>
    node.kind === "filter" ? conjunctsOf(node.condition) : [],
  );
  const pinned = [...correlated, ...filters.filter((each) => choicesOf(each))].flatMap((each) =>
    isApplied(each, "=") ? each.args : [],
  );
  const isFixed = (key: Expression): boolean =>
    (isColumn(key) && includesExpression(pinned, key)) || !readsAny(key, rows.child.output);
  return aggregatesIn(expressionsOf(rows)).length > 0 && rows.keys.every(isFixed);
}

/** `RewriteLateralSubquery`: a join on the conditions that read the left side's row. The two share no column. */
export function lateralJoin(
  left: Plan,
  written: Plan,
  type: JoinType,
  conf: SqlConf,
  on?: (both: Plan) => Expression,
): Plan {
  refuseHiddenCorrelation(written, left.output);
  const inlined = !on && inPlaceOfOneRow(written, left);
  if (inlined) return inlined;
  const { plan: inner, conditions } = decorrelate(written, true, conf);
  const right = withDomainsOf(left, inner, conjunction(conditions));
  // Spark fills such a domain only after the left side has lost its own outer row.
  if (right !== inner && isCorrelated(left)) giveUp(NOT_MODELLED);
  const join = plan({ kind: "join", type, left, right, condition: TRUE });
  const visible = [...left.output, ...written.output].flatMap(({ id, qualifier }) =>
    join.output.filter((each) => each.id === id).map((each) => passed({ ...each, qualifier })),
  );
  const condition = conjunction([...conditions, ...conjunctsOf(on?.(project(join, visible)) ?? TRUE)]);
  return project(plan({ ...join, condition }), visible);
}

/** `OptimizeOneRowRelationSubquery`: a select without FROM is worked out over the outer rows themselves. */
function inPlaceOfOneRow(node: Plan, outer: Plan): Plan | undefined {
  if (node.kind === "one-row") return outer;
  const isInlined = node.kind === "project" || node.kind === "alias" || node.kind === "generate";
  const child =
    isInlined && !expressionsOf(node).some(hasCorrelatedSubquery) && inPlaceOfOneRow(node.child, outer);
  if (!child || node.kind === "generate") return child ? mapChildren(node, () => child) : undefined;
  const own = node.kind === "project" ? node.columns : node.output.map(passed);
  return project(child, [...outer.output.map(passed), ...own]);
}

/** The value of a select without FROM. */
function onlyValueOf(written: Plan): Expression | undefined {
  const node = unaliased(written);
  if (node.kind !== "project") return undefined;
  const lower = unaliased(node.child);
  if (lower.kind === "one-row") return node.columns[0]?.value;
  if (lower.kind !== "project") return undefined;
  const inline = inlining(lower.columns);
  const columns = node.columns.map(({ attribute, value }) => ({ attribute, value: inline(value) }));
  return onlyValueOf(project(lower.child, columns));
}
