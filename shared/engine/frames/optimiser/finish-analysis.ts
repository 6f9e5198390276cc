import { behaves, type SqlConf } from "../conf/settings";
import { constant, named, newAttribute, passed } from "../logical/expression";
import {
  hasRole,
  isRandom,
  isSameExpression,
  keyOf,
  opaque,
  partsOf,
  replacing,
} from "../logical/expression-walks";
import { plan, project, withOutput, type JoinHint, type Plan, type PlanOf } from "../logical/plan";
import { canonicalOf, mapChildren, mapExpressions } from "../logical/plan-walks";
import { TYPES } from "../values/data-types";
import { memoised } from "../values/memoised";
import { down, up } from "./rule";

/** Takes one side of each branch. A branch that two steps share goes the same way for both. */
export const SettleChoices = down(["choice"], function settle(node, optimiser): Plan {
  if (node.kind !== "choice") return node;
  const taken = optimiser.decide(canonicalOf(node), node.reason, node.children.length, node.hasFavourite);
  return settle(node.children[taken] ?? node.children[0], optimiser);
});

/** `EliminateSubqueryAliases`, `EliminateResolvedHint` and `ResolveGroupingAnalytics`. */
export const FinishAnalysis = down(["alias", "hint", "aggregate"], function finish(node, optimiser): Plan {
  if (node.kind === "alias" || node.kind === "hint") return finish(node.child, optimiser);
  if (node.kind === "aggregate" && node.sets) {
    const isTotal = node.sets.length === 1 && node.keys.length === 0;
    return isTotal && behaves(optimiser, "emptyGroupingSetIsGlobal")
      ? mapExpressions({ ...node, sets: undefined }, withoutGroupingIds)
      : expandGroupingSets(node, node.sets, optimiser);
  }
  const becomesJoin = node.kind === "intersect" || node.kind === "except";
  if (node.kind !== "join" && (!becomesJoin || behaves(optimiser, "hintsAreNotStatistics"))) return node;
  const hints = [hintOn(node.left, optimiser), hintOn(node.right, optimiser)] as const;
  return hints.some(Boolean) ? { ...node, hints } : node;
});

/** A random key is drawn in a projection of its own, which keeps its step from those below it. */
export const PullOutNondeterministic = up(["sort", "repartition", "aggregate"], (node) => {
  const keys = node.kind === "sort" ? node.order : "keys" in node ? node.keys : [];
  if (!keys.some(isRandom)) return node;
  const drawn = partsOf(keys, (part) => hasRole(part, "random")).map((each) => named("", each));
  const keyed = mapExpressions(
    mapChildren(node, (child) => project(child, [...child.output.map(passed), ...drawn])),
    replacing((part) => drawn.find(({ value }) => isSameExpression(value, part))?.attribute),
  );
  return withOutput(keyed, node.output);
});

const withoutGroupingIds = replacing(
  (part) =>
    hasRole(part, "aggregate") && part.name.startsWith("grouping") ? constant(0, part.type) : undefined,
  memoised,
);

/** A hint reaches a join through the steps that have one input. */
export function hintOn(node: Plan, conf: SqlConf): JoinHint | undefined {
  if (node.kind === "hint") return node.hint;
  if (node.kind === "intersect" || node.kind === "except") return hintOn(node.left, conf);
  const isInStatistics = !behaves(conf, "hintsAreNotStatistics");
  if (node.kind === "join")
    return isInStatistics && (node.type === "semi" || node.type === "anti")
      ? hintOn(node.left, conf)
      : undefined;
  return "child" in node && (!isInStatistics || keepsHint(node)) ? hintOn(node.child, conf) : undefined;
}

/** Spark 2 keeps a hint among the statistics, which only these steps work out from their input's. */
function keepsHint(node: Plan): boolean {
  if (node.kind === "aggregate") return !node.sets;
  return ["alias", "project", "filter", "window", "limit", "sample", "unseen"].includes(node.kind);
}

function expandGroupingSets(
  { child, keys, columns }: PlanOf<"aggregate">,
  sets: readonly (readonly number[])[],
  conf: SqlConf,
): Plan {
  const groups = keys.map((key) => newAttribute("", key.type));
  const id = newAttribute(
    "spark_grouping_id",
    behaves(conf, "groupingIdsAreLong") ? TYPES.long : TYPES.int,
    false,
  );
  // A set that is given twice gives its rows twice.
  const isRepeated = new Set(sets.map((set) => [...new Set(set)].sort().join())).size < sets.length;
  const ids = isRepeated ? [id, newAttribute("_gen_grouping_pos", TYPES.int, false)] : [id];
  const lists = sets.map((set, position) => [
    ...child.output,
    ...keys.map((key, index) => (set.includes(index) ? key : constant(null, key.type))),
    constant(
      keys.reduce((bits, _, index) => 2 * bits + Number(!set.includes(index)), 0),
      id.type,
    ),
    ...(isRepeated ? [constant(position, TYPES.int)] : []),
  ]);
  const regroup = replacing((part) => {
    if (hasRole(part, "aggregate"))
      return part.name.startsWith("grouping")
        ? { ...opaque("bits", [id], part.type, String(keyOf(part))), nullable: false }
        : part;
    return groups[keys.findIndex((key) => isSameExpression(key, part))];
  });
  return plan({
    kind: "aggregate",
    child: plan({ kind: "expand", child, lists, attributes: [...child.output, ...groups, ...ids] }),
    keys: [...groups, ...ids],
    columns: columns.map(({ attribute, value }) => ({ attribute, value: regroup(value) })),
  });
}
