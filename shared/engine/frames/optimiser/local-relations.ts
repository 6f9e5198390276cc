import { amount, calculate, exactly } from "../../data/amount";
import { giveUp, type Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import { seededDraws } from "../logical/draws";
import { cellEvaluator } from "../logical/evaluate";
import { constant, isColumn, isConstant, passed } from "../logical/expression";
import { hasSubquery, readsAny } from "../logical/expression-walks";
import {
  emptyPlan,
  isEmptyPlan,
  leaf,
  plan,
  project,
  withOutput,
  type Plan,
  type PlanOf,
} from "../logical/plan";
import { canonicalOf, appendsKey, mapChildren, nodesOf, expressionsOf } from "../logical/plan-walks";
import { otherSide, SIDES } from "../statistics/broadcasts";
import { guessedSelectivity } from "../statistics/selectivity";
import { atRoot, type Optimiser, up } from "./rule";

const FILTER_DECIDES: Reason = {
  text: "The optimiser applies the filter to the rows on the driver, and how many it keeps is not known",
  label: "depends on the filter",
};

/** Projections, filters and limits over rows on the driver are worked out there. */
export const ConvertToLocalRelation = up(["local"], (node, optimiser) => {
  const folded = foldedOverLocalRows(node, optimiser);
  if (folded?.kind !== "local") return node;
  const { min, max, likely } = folded.rowCount;
  if (node.kind !== "filter" || min > 0 || max === 0) return folded;
  return optimiser.decide(canonicalOf(node), FILTER_DECIDES) === 1
    ? emptyPlan(node.output)
    : { ...folded, rowCount: amount(1, max, likely) };
});

export function foldedOverLocalRows(node: Plan, conf: SqlConf): Plan | undefined {
  if (!("child" in node) || node.child.kind !== "local" || expressionsOf(node).some(hasSubquery))
    return undefined;
  const { child, output } = node;
  const { rows, rowCount } = child;
  const exact = { folded: node };
  const drawn = seededDraws(
    expressionsOf(node),
    [rows?.length ?? 0],
    conf.context.environment.sparkVersion.value,
  );
  const evaluate =
    rows &&
    cellEvaluator(rows.length, (part) => {
      if (part.kind !== "attribute") return drawn(part);
      const index = child.output.findIndex(({ id }) => id === part.id);
      return rows.map((row) => row[index]);
    });
  if (node.kind === "project") {
    const vectors = evaluate && node.columns.map(({ value }) => evaluate(value));
    return leaf(
      { ...child, exact, rows: vectors && rows?.map((_, row) => vectors.map((vector) => vector[row])) },
      output,
    );
  }
  if (node.kind === "limit" && node.rows.kind === "known" && behaves(conf, "localLimitsAreFolded")) {
    const most = node.rows.value;
    const fewer = calculate([rowCount], (count) => Math.min(count, most));
    return leaf({ ...child, exact, rows: rows?.slice(0, most), rowCount: fewer }, output);
  }
  if (node.kind !== "filter" || !behaves(conf, "localFiltersAreFolded")) return undefined;
  const verdicts = evaluate?.(node.condition);
  const kept = rows?.filter((_, row) => verdicts?.[row] === true) ?? [];
  const open = verdicts?.filter((verdict) => verdict === undefined).length ?? rowCount.max;
  if (open === 0) return leaf({ kind: "local", exact, rows: kept, rowCount: exactly(kept.length) }, output);
  const likely = kept.length + (verdicts ? open : rowCount.likely) * guessedSelectivity(node.condition);
  const left = amount(kept.length, kept.length + open, likely);
  return leaf({ kind: "local", exact, rowCount: left, reason: FILTER_DECIDES }, output);
}

/** Whether a step over no rows is replaced by an empty table. The others run, on no partitions. */
export function vanishesWhenEmpty(node: Plan, conf: SqlConf): boolean {
  if (node.kind === "expand" || (node.kind === "repartition" && node.by === "rebalance"))
    return behaves(conf, "emptyExpansionsAreDropped");
  if (node.kind === "window") return behaves(conf, "emptyWindowsAreDropped");
  if (node.kind === "aggregate") return node.keys.length > 0;
  if (node.kind === "generate") return node.generator.name.startsWith("explode");
  return (
    "child" in node &&
    node.kind !== "objects" &&
    node.kind !== "write" &&
    node.kind !== "domain" &&
    !(node.kind === "unseen" && node.effect === "selects")
  );
}

/** What is left of a join when one side has no rows: nothing, or the other side. */
export function joinWithoutSide(
  { type, isSingle }: PlanOf<"join">,
  empty: "left" | "right",
): "nothing" | "other" | "join" {
  if (type === "existence" || isSingle) return "join";
  const keepsOther =
    type === "full" || (empty === "right" ? type === "left" || type === "anti" : type === "right");
  return keepsOther ? "other" : "nothing";
}

/** The repartition that gives a query its partitions, which stays even if it has no rows. */
export function rootRepartitionOf(node: Plan): Plan | undefined {
  if (node.kind === "project" || node.kind === "filter") return rootRepartitionOf(node.child);
  return node.kind === "coalesce" || (node.kind === "repartition" && node.by !== "rebalance")
    ? node
    : undefined;
}

/** `AQEUtils.getRequiredDistribution`. */
function requiredRepartitionOf(node: Plan, keepsRebalance: boolean): Plan | undefined {
  if (node.kind === "project" || node.kind === "filter" || (node.kind === "sort" && !node.isGlobal))
    return requiredRepartitionOf(node.child, keepsRebalance);
  if (node.kind === "join") return repartitionLeftBy(node);
  if (node.kind !== "repartition") return undefined;
  return (node.by === "rebalance" ? keepsRebalance : node.by === "hash" && node.keys.length > 0)
    ? node
    : undefined;
}

/** The repartition that becomes the root once the other side of its join turns out empty. */
function repartitionLeftBy(join: PlanOf<"join">): Plan | undefined {
  return SIDES.filter((side) => joinWithoutSide(join, otherSide(side)) === "other")
    .map((side) => rootRepartitionOf(join[side]))
    .find((node) => node?.kind === "repartition");
}

/** Whether a repartition may be all that is left of a plan, once its joins have lost their empty sides. */
export function mayEndInRepartition(node: Plan): boolean {
  return (rootRepartitionOf(node) ?? requiredRepartitionOf(node, false))?.kind === "repartition";
}

/** Spark marks the root's repartition before it starts, so that mark is a rule of its own here. */
export const MarkRootRepartition = atRoot(
  ["coalesce", "repartition"],
  (root, optimiser) => {
    const isLate = behaves(optimiser, "rootRepartitionOutlivesEmptyStages");
    const own = rootRepartitionOf(root);
    // Until writers are part of the plan, their query is the root that adaptive execution sees.
    const isSeen = root.kind === "write" && !behaves(optimiser, "writersSortInThePlan");
    const [marked, flag] = own
      ? [own, "isRoot" as const]
      : [isSeen ? rootRepartitionOf(root.child) : requiredRepartitionOf(root, isLate), "isRequired" as const];
    const mark = (node: Plan): Plan =>
      node === marked ? { ...node, [flag]: true } : mapChildren(node, mark);
    return marked && !marked[flag] ? mark(root) : root;
  },
  "rootRepartitionSurvivesEmpty",
);

/** Spark 4 drops a repartition's empty stage only along with the step above it. */
export const KeepEmptyStages = up(
  ["repartition"],
  (node, optimiser) => {
    const vanishes =
      node.kind === "join"
        ? joinWithoutSide(node, "right") !== "join"
        : node.kind === "union" || (vanishesWhenEmpty(node, optimiser) && !node.isRoot);
    const keep = (child: Plan): Plan => {
      if (child.kind === "repartition") return child.isRequired ? child : { ...child, isRequired: true };
      // Spark may have no step for it.
      const onlyNames = child.kind === "project" && child.columns.every(({ value }) => isColumn(value));
      return onlyNames ? mapChildren(child, keep) : child;
    };
    return vanishes ? node : mapChildren(node, keep);
  },
  "rootRepartitionOutlivesEmptyStages",
);

export const PropagateEmptyRelation = up(["local", "join"], (node, optimiser) => {
  if (node.kind === "union") {
    const [first, ...others] = node.children.filter((child) => !isEmptyPlan(child));
    if (!first) return emptyPlan(node.output);
    if (others.length + 1 === node.children.length || !behaves(optimiser, "unionsDropEmptyInputs"))
      return node;
    return withOutput(
      others.length > 0 ? plan({ ...node, children: [first, ...others] }) : first,
      node.output,
    );
  }
  if (node.kind === "join") return joinOfEmpty(node, optimiser);
  if (appendsKey(node)) return node;
  return "child" in node && isEmptyPlan(node.child) && vanishesWhenEmpty(node, optimiser) && !node.isRoot
    ? emptyPlan(node.output)
    : node;
});

/** At its first run DISTINCT is not yet an aggregate. */
export const PropagateEmptyRelationEarly = up(["local", "join"], (node, optimiser) =>
  node.kind === "aggregate" && node.dropsDuplicates ? node : PropagateEmptyRelation.rewrite(node, optimiser),
);

const UNDER_HINT: Reason = {
  text: "On Spark 2 a hint hides an empty side from its join, and outlasts a join that is dropped. That is not modelled",
  label: "may not join",
};

export function refuseHintsOnEmpty(emptied: Plan, conf: SqlConf): void {
  const isHinted = (node: Plan): boolean => node.kind === "join" && node.hints !== undefined;
  if (!behaves(conf, "joinStrategyHints") && nodesOf(emptied).some(isHinted)) giveUp(UNDER_HINT);
}

const MAY_BE_SETTLED: Reason = {
  text: "The optimiser drops a semi or anti join with local rows if it has no condition, but not always if that is true",
  label: "may not join",
};

function besideRows(join: PlanOf<"join">, optimiser: Optimiser): Plan {
  const { type, left, right, condition } = join;
  const isSettled =
    (type === "semi" || type === "anti") &&
    isConstant(condition, true) &&
    right.kind === "local" &&
    behaves(optimiser, "emptySidesEndJoins") &&
    optimiser.decide(canonicalOf(join), MAY_BE_SETTLED) === 0;
  return !isSettled ? join : type === "semi" ? left : emptyPlan(join.output);
}

function joinOfEmpty(join: PlanOf<"join">, conf: Optimiser): Plan {
  const matchesNothing =
    isConstant(join.condition, false) && join.type !== "full" && behaves(conf, "emptySidesEndJoins");
  const sides = SIDES.filter(
    (side) =>
      isEmptyPlan(join[side]) || (matchesNothing && side === (join.type === "right" ? "left" : "right")),
  );
  const [empty] = sides;
  if (!empty) return besideRows(join, conf);
  refuseHintsOnEmpty(join, conf);
  const outcomes = sides.map((side) => joinWithoutSide(join, side));
  if (outcomes.includes("join")) return join;
  if (sides.length === 2 || outcomes.includes("nothing")) return emptyPlan(join.output);
  const kept = join[empty === "left" ? "right" : "left"];
  return project(
    kept,
    join.output.map((attribute) =>
      readsAny(attribute, kept.output)
        ? passed(attribute)
        : { attribute, value: constant(null, attribute.type) },
    ),
  );
}
