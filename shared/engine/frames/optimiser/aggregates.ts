import type { Reason } from "../../reason";
import { behaves } from "../conf/settings";
import { isUniqueBy, maxRowsOf } from "../logical/distinct-keys";
import {
  argsOf,
  constant,
  isApplied,
  isConstant,
  named,
  newAttribute,
  passed,
  TRUE,
  type Application,
  type Attribute,
  type Expression,
} from "../logical/expression";
import {
  aggregateOf,
  aggregatesIn,
  hasAnyAggregate,
  hasRole,
  hasSubquery,
  hasUnseen,
  includesExpression,
  isRandom,
  isSameExpression,
  keyOf,
  opaque,
  referencesIn,
  referencesOf,
  replacing,
  uniqueExpressions,
  withArgs,
} from "../logical/expression-walks";
import { FILTER_CLAUSE } from "../logical/functions";
import { plan, project, type PlanOf } from "../logical/plan";
import { canonicalOf, expressionsOf, mapChildren, mapExpressions, appendsKey } from "../logical/plan-walks";
import { TYPES } from "../values/data-types";
import { hashOf } from "../values/identities";
import { memoised } from "../values/memoised";
import { DUPLICATE_AGNOSTIC, ignoresDuplicates, isDeterministic, isGroupOnly, partition, up } from "./rule";

/** One constant stays where there is nothing else, since a query without keys gives a row even for none. */
export const RemoveLiteralFromGroupExpressions = up(["aggregate"], (node) => {
  if (node.kind !== "aggregate") return node;
  const keys = uniqueExpressions(node.keys).filter(
    (key) => referencesOf(key).size > 0 || isRandom(key) || hasUnseen(key) || hasSubquery(key),
  );
  return keys.length === node.keys.length ? node : { ...node, keys: keys.length > 0 ? keys : [TRUE] };
});

const KEYLESS: Reason = {
  text: "Releases differ in whether they drop an aggregate without keys whose results are not used",
  label: "depends on the release",
};

/** `NullPropagation`, which also settles a count whose FILTER is false. */
export const CountNoNulls = up(["aggregate"], (node) =>
  node.kind === "aggregate" ? mapExpressions(node, withoutNullCounts) : node,
);

const withoutNullCounts = replacing(
  (part) =>
    hasRole(part, "aggregate") && part.name === "count" && part.args.every((arg) => isConstant(arg, null))
      ? constant(0, TYPES.long)
      : undefined,
  memoised,
);

const KNOWN_UNIQUE: Reason = {
  text: "Spark drops DISTINCT from a function of unique columns, but not above dropDuplicates or a common table",
  label: "may drop DISTINCT",
};

const ONLY_AT_THE_TOP: Reason = {
  text: "Before Spark 3.3, DISTINCT is dropped from a function that needs none only in the last step of a query",
  label: "may drop DISTINCT",
};

export const EliminateDistinct = up(["aggregate"], (node, optimiser) => {
  if (node.kind !== "aggregate" || distinctGroupsOf(node).length === 0) return node;
  const isIdle = ({ name, args }: Application): boolean => {
    const since = DUPLICATE_AGNOSTIC.get(name);
    if (since ? behaves(optimiser, since) : DUPLICATE_AGNOSTIC.has(name))
      return (
        behaves(optimiser, "distinctIsDroppedAtAnyStep") ||
        optimiser.decide(canonicalOf(node), ONLY_AT_THE_TOP) === 1
      );
    return (
      behaves(optimiser, "distinctIsDroppedFromUniqueKeys") &&
      isUniqueBy(node.child, args) &&
      optimiser.decide(canonicalOf(node), KNOWN_UNIQUE) === 0
    );
  };
  return mapExpressions(
    node,
    replacing((part) =>
      hasRole(part, "aggregate") && part.detail === "distinct" && isIdle(part)
        ? withoutDistinct(part)
        : undefined,
    ),
  );
});

export const RemoveRedundantAggregates = up(
  ["aggregate"],
  (node, optimiser) => {
    if (node.kind !== "aggregate") return node;
    const { child } = node;
    if (child.kind === "aggregate" && ignoresDuplicates(node)) {
      const needed = referencesIn(expressionsOf(node));
      const used = child.columns.filter(({ attribute }) => needed.has(attribute.id));
      const isKept = (): boolean =>
        child.keys.length === 0 &&
        (behaves(optimiser, "keylessAggregatesAreKept") ||
          optimiser.decide(canonicalOf(node), KEYLESS) === 1);
      if (used.every(({ value }) => !hasAnyAggregate(value) && !isRandom(value)) && !isKept())
        return mapChildren(node, () => project(child.child, used));
    }
    const isUnique =
      behaves(optimiser, "distinctKeysAreTracked") && isGroupOnly(node) && isUniqueBy(child, node.keys);
    return isUnique ? project(child, node.columns) : node;
  },
  "redundantAggregatesAreDropped",
);

/** A sum of the counts of finer groups is the sum of 1 over their rows. */
export const CollapseGroupedSumOfCount = up(
  ["aggregate"],
  (node) => {
    if (node.kind !== "aggregate" || node.child.kind !== "aggregate") return node;
    const { child } = node;
    const counts = child.columns.flatMap(({ attribute, value }) => (countsRows(value) ? attribute : []));
    const sumsCounts = (part: Expression): part is Application =>
      isApplied(part, "sum") && !part.detail && part.args.every((arg) => includesExpression(counts, arg));
    const [sums, others] = partition(aggregatesIn(expressionsOf(node)), sumsCounts);
    const isCollapsible =
      sums.length > 0 &&
      others.every(({ name }) => name === "max" || name === "min") &&
      child.keys.length > 0;
    if (!isCollapsible || node.sets || child.sets || !isDeterministic(child)) return node;
    const summed = mapExpressions(
      node,
      replacing((part) => (sumsCounts(part) ? withArgs(part, [constant(1, TYPES.long)]) : undefined)),
    );
    const needed = referencesIn(expressionsOf(summed));
    const used = child.columns.filter(({ attribute }) => needed.has(attribute.id));
    return used.some(({ value }) => hasAnyAggregate(value))
      ? node
      : mapChildren(summed, () => project(child.child, used));
  },
  "sumsOfCountsAreCollapsed",
);

function countsRows(value: Expression): boolean {
  return (
    isApplied(value, "count") && !value.detail && value.args.every((arg) => isLiteral(arg) || !arg.nullable)
  );
}

function isLiteral({ kind }: Expression): boolean {
  return kind === "literal";
}

/** The arguments of an aggregate's DISTINCT functions, each set once. */
export function distinctGroupsOf(
  { columns }: PlanOf<"aggregate">,
  identify = keyOf,
): (readonly Expression[])[] {
  const distinct = columns
    .flatMap(({ value }) => aggregatesIn([value]))
    .filter(({ detail }) => detail === "distinct");
  const groups = distinct.map(({ args }) =>
    args.every(isLiteral) ? args.slice(0, 1) : args.filter((arg) => !isLiteral(arg)),
  );
  return [...new Map(groups.map((args) => [hashOf(args.map(identify).sort()), args])).values()];
}

const keyAsWritten: (value: Expression) => number = memoised((value) =>
  hashOf([keyOf(value), ...argsOf(value).map(keyAsWritten)]),
);

/** Several sets of DISTINCT arguments, or one with a FILTER, get a copy of each row for each set, and two aggregates. */
export const RewriteDistinctAggregates = up(["aggregate"], (node, optimiser) => {
  if (node.kind !== "aggregate") return node;
  const groups = distinctGroupsOf(node, behaves(optimiser, "equalDistinctsAreOneSet") ? keyOf : keyAsWritten);
  const countsConstant =
    node.keys.length === 0 && groups.flat().some((each) => isLiteral(each) && !isConstant(each, null));
  const isFiltered = groups.flat().some((each) => isApplied(each, "case") && each.detail === FILTER_CLAUSE);
  if (
    groups.length < 2 &&
    !isFiltered &&
    !(countsConstant && behaves(optimiser, "distinctConstantsAreRewritten"))
  )
    return node;
  const [distinct, regular] = partition(
    aggregatesIn(node.columns.map(({ value }) => value)),
    ({ detail }) => detail === "distinct",
  );
  const regularArgs = uniqueExpressions(regular.flatMap(({ args }) => args));
  const distinctArgs = uniqueExpressions(groups.flat());
  const copy = (each: Expression): Attribute => newAttribute("", each.type);
  const [keys, distinctColumns, regularColumns] = [
    node.keys.map(copy),
    distinctArgs.map(copy),
    regularArgs.map(copy),
  ];
  const id = newAttribute("gid", TYPES.int, false);
  const only = (all: readonly Expression[], kept: readonly Expression[]): Expression[] =>
    all.map((each) => (includesExpression(kept, each) ? each : constant(null, each.type)));
  const lists = [...(regular.length > 0 ? [undefined] : []), ...groups].map((group, index) => [
    ...node.keys,
    ...only(distinctArgs, group ?? []),
    constant(index, TYPES.int),
    ...only(regularArgs, group ? [] : regularArgs),
  ]);
  const expand = plan({
    kind: "expand",
    child: node.child,
    lists,
    attributes: [...keys, ...distinctColumns, id, ...regularColumns],
  });
  const swap = (from: readonly Expression[], to: readonly Expression[]): ((each: Expression) => Expression) =>
    replacing((part) => to[from.findIndex((each) => isSameExpression(each, part))]);
  const partials = regular.map((call) => named("", swap(regularArgs, regularColumns)(call)));
  const firstKeys = [...keys, ...distinctColumns, id];
  const first = plan({
    kind: "aggregate",
    child: expand,
    keys: firstKeys,
    columns: [...firstKeys.map(passed), ...partials],
  });
  const finals = [
    ...distinct.map((call) => ({
      ...aggregateOf(
        "of-distinct",
        opaque("struct", call.args.map(swap(distinctArgs, distinctColumns))),
        call.type,
      ),
      detail: call.name,
    })),
    ...partials.map(({ attribute }) => aggregateOf("of-partial", attribute)),
  ];
  const finish = swap([...distinct, ...regular, ...node.keys], [...finals, ...keys]);
  return plan({
    kind: "aggregate",
    child: first,
    keys,
    columns: node.columns.map(({ attribute, value }) => ({ attribute, value: finish(value) })),
  });
});

/** Before any is pruned, so that one which is not used still costs its shuffle. */
export const RewriteDistinctAggregatesEarly = up(["aggregate"], (node, optimiser) =>
  behaves(optimiser, "distinctsAreRewrittenLate") ? node : RewriteDistinctAggregates.rewrite(node, optimiser),
);

export const OptimizeOneRowPlan = up(
  ["sort", "aggregate"],
  (node) => {
    if (!("child" in node) || maxRowsOf(node.child) > 1 || appendsKey(node)) return node;
    if (node.kind === "sort") return node.child;
    if (node.kind !== "aggregate") return node;
    return isGroupOnly(node) ? project(node.child, node.columns) : mapExpressions(node, withoutDistinct);
  },
  "oneRowPlansAreSimplified",
);

const withoutDistinct = replacing(
  (part) =>
    hasRole(part, "aggregate") && part.detail === "distinct" ? { ...part, detail: undefined } : undefined,
  memoised,
);
