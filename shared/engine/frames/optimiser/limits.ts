import { known, type Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import { boundOf } from "../logical/comparisons";
import { maxRowsOf } from "../logical/distinct-keys";
import {
  isApplied,
  isColumn,
  isConstant,
  passed,
  type Expression,
  type Named,
  isBare,
} from "../logical/expression";
import {
  conjunctsOf,
  hasSubquery,
  includesExpression,
  isSameExpression,
  keyOf,
  referencesOf,
  runsInWorker,
} from "../logical/expression-walks";
import { isLeftOnly } from "../logical/join-keys";
import { emptyPlan, isEmptyPlan, plan, project, type Plan, type PlanOf } from "../logical/plan";
import { canonicalOf, expressionsOf, mapChildren, subqueriesOf } from "../logical/plan-walks";
import { frameOfDetail } from "../logical/window-frame";
import { memoisedBriefly } from "../values/memoised";
import { ConvertToLocalRelation, foldedOverLocalRows, PropagateEmptyRelation } from "./local-relations";
import { withoutTopSort } from "./ordering";
import { atRoot, down, isDeterministic, isGroupOnly, up, type Optimiser } from "./rule";

const MAY_JOIN_FIRST: Reason = {
  text: "Where Spark renames a common table's columns, a subquery over its limit is joined after that limit",
  label: "may limit first",
};

/**
 * It matters for a subquery, which becomes a join, a Python UDF, an offset, and a sort, whose first rows are taken through
 * only one projection. `underLastProjection` sees to the rest.
 */
export const PushProjectionThroughLimit = down(
  ["limit", "offset"],
  (node, optimiser) => {
    if (node.kind !== "project" || !isDeterministic(node)) return node;
    const { child } = node;
    if (child.kind !== "limit" && (child.kind !== "offset" || !behaves(optimiser, "projectionsPassOffsets")))
      return node;
    const correlated =
      child.endsCommonTable && subqueriesOf(node).find((each) => referencesOf(each).size > 0);
    if (correlated && optimiser.decide(keyOf(correlated), MAY_JOIN_FIRST) === 1) return node;
    const matters =
      child.kind === "offset" ||
      ["sort", "offset"].includes(underProjections(child.child).kind) ||
      node.columns.some(({ value }) => hasSubquery(value) || runsInWorker(value));
    return matters ? plan({ ...child, child: plan({ ...node, child: child.child }) }) : node;
  },
  "projectionsPassLimits",
);

/** The limit that Catalyst pushes a projection under, or else the step itself. */
export function underLastProjection(node: Plan, conf: SqlConf): Plan {
  const passes = node.kind === "project" && node.child.kind === "limit" && isDeterministic(node);
  return passes && behaves(conf, "projectionsPassLimits") ? node.child : node;
}

export function underProjections(node: Plan): Plan {
  return node.kind === "project" ? underProjections(node.child) : node;
}

/** Stands for a projection that Spark has and our plan lacks. */
function projected(node: Plan): Plan {
  return project(node, node.output.map(passed));
}

const MAY_BE_TWO: Reason = {
  text: "Spark may work out a repeated expression in a step of its own, and then sorts all rows to take a few",
  label: "may sort",
};

/** A lateral alias, and in Spark 4 BETWEEN and NULLIF, put a second projection between a limit and its sort. */
export const DoubtRepeatedParts = up(
  ["limit"],
  (node, optimiser) => {
    if (node.kind !== "limit" || node.child.kind !== "project" || node.child.child.kind !== "sort")
      return node;
    const isTwo =
      hasRepeatedPart(expressionsOf(node.child)) && optimiser.decide(canonicalOf(node), MAY_BE_TWO) === 1;
    return isTwo ? mapChildren(node, projected) : node;
  },
  "lateralAliases",
);

/** `ExtractPythonUDFs` gives a worker's function a step of its own. Between a limit and its sort, that makes Spark sort all rows. */
export const ExtractPythonUDFs = up(
  ["limit"],
  (node) => {
    if (node.kind !== "limit") return node;
    const apart = (step: Plan): Plan => {
      if (step.kind === "offset") return mapChildren(step, apart);
      if (step.kind !== "project" || step.child.kind !== "sort") return step;
      // A sort by such a function gets a projection above it, which merges only with one that prunes.
      const isSecond = step.child.order.some(runsInWorker) && !step.columns.every(isBare);
      return isSecond || expressionsOf(step).some(runsInWorker) ? projected(step) : step;
    };
    return mapChildren(node, apart);
  },
  "workersHaveLogicalSteps",
);

const BLANKS_FOLDERS: Reason = {
  text: "The writer turns empty folder names into nulls. Beside another projection, that makes Spark sort all rows to take a few",
  label: "may sort",
};

/** `V1Writes` adds its projection too late to be merged with one between a limit and its sort. */
export const DoubtWriterProjections = atRoot(
  ["limit"],
  (root, optimiser) => {
    if (root.kind !== "write" || !root.hasTextFolders) return root;
    let [rows, isLimited] = [root.child, false];
    for (; rows.kind === "limit" || rows.kind === "offset"; rows = rows.child)
      isLimited ||= rows.kind === "limit";
    if (!isLimited) return root;
    const hasProjection = rows.kind === "project";
    if (underProjections(rows).kind !== "sort" || !(hasProjection || root.isIntoTable)) return root;
    // In a table the folders' columns come last.
    const folders = root.order?.filter(isColumn) ?? [];
    const last = root.child.output.slice(-folders.length);
    const isMoved = folders.some((folder) => !includesExpression(last, folder));
    const isLikely = (hasProjection || isMoved) && folders.some(({ nullable }) => nullable);
    if ((optimiser.decide(canonicalOf(root), BLANKS_FOLDERS) === 0) !== isLikely) return root;
    const apart = (node: Plan): Plan =>
      node === rows ? projected(projected(node)) : mapChildren(node, apart);
    return apart(root);
  },
  "writersSortInThePlan",
);

function hasRepeatedPart(expressions: readonly Expression[]): boolean {
  const seen = new Set<number>();
  const repeats = (part: Expression): boolean =>
    part.kind === "application" && (seen.size === seen.add(keyOf(part)).size || part.args.some(repeats));
  return expressions.some(repeats);
}

/** Later releases leave this to `EliminateLimits`, by when other rules have seen the limit. */
export const OptimizeLimitZero = up(
  ["limit"],
  (node, optimiser) => {
    const isZero = node.kind === "limit" && node.rows.kind === "known" && node.rows.value === 0;
    return isZero && !behaves(optimiser, "zeroLimitsAreEmptiedLate") ? emptyPlan(node.output) : node;
  },
  "zeroLimitsAreEmptied",
);

/** Part of Catalyst's `LimitPushDown`. */
export const LimitThroughOffset = down(["offset"], (node, optimiser) => {
  if (node.kind !== "limit" || node.child.kind !== "offset" || node.child.hidesRows) return node;
  return behaves(optimiser, "offsetsSeeThroughLimits")
    ? node
    : { ...node, child: { ...node.child, hidesRows: true } };
});

export const EliminateLimits = down(["limit", "offset"], (node, optimiser) => {
  if ((node.kind !== "limit" && node.kind !== "offset") || node.rows.kind === "unknown") return node;
  const {
    child,
    rows: { value: rows },
  } = node;
  if (node.kind === "offset" && child.kind === "offset" && child.rows.kind === "known")
    return plan({ ...child, rows: known(rows + child.rows.value) });
  if (node.kind === "offset")
    return rows === 0 ? child : !node.hidesRows && maxRowsOf(child) <= rows ? emptyPlan(node.output) : node;
  if (maxRowsOf(child) <= rows && behaves(optimiser, "uselessLimitsAreDropped")) return child;
  if (rows === 0 && behaves(optimiser, "zeroLimitsAreEmptied")) return emptyPlan(node.output);
  const inner = underLastProjection(child, optimiser);
  if (inner.kind !== "limit" || inner.rows.kind !== "known") return node;
  // `LimitPushDown` has taken a limit over an offset apart by now.
  if (inner.child.kind === "offset") return node;
  const below = inner === child ? inner.child : mapChildren(child, () => inner.child);
  return plan({ ...inner, child: below, rows: known(Math.min(rows, inner.rows.value)) });
});

/** Part of Catalyst's `LimitPushDown`: any one row is a distinct one. */
export const LimitOneThroughDistinct = down(
  ["limit"],
  (node) => {
    if (node.kind !== "limit" || node.rows.kind !== "known" || node.rows.value !== 1) return node;
    const undone = (step: Plan): Plan =>
      step.kind === "aggregate" && isGroupOnly(step) ? project(step.child, step.columns) : step;
    return mapChildren(node, (child) =>
      child.kind === "project" ? mapChildren(child, undone) : undone(child),
    );
  },
  "oneRowPlansAreSimplified",
);

/** A filter on a rank lets each task drop rows before the shuffle. One that asks for a rank below 1 leaves nothing. */
export const InferWindowGroupLimit = down(
  ["window"],
  (node, optimiser) => {
    if (node.kind !== "filter" || node.child.kind !== "window" || node.child.orderBy.length === 0)
      return node;
    const { child } = node;
    const ranks = ranksOf(child);
    const limits = conjunctsOf(node.condition).flatMap((conjunct) => {
      const bound = boundOf(conjunct);
      return bound && ranks.some(({ attribute }) => isSameExpression(attribute, bound.operand))
        ? bound.max
        : [];
    });
    const rankLimit = Math.min(...limits);
    if (
      rankLimit > MOST_LIMITED_RANKS ||
      maxRowsOf(child) <= rankLimit ||
      !child.columns.every((column) => looksOnlyBack(column, optimiser))
    )
      return node;
    return rankLimit < 1 ? emptyPlan(node.output) : { ...node, child: { ...child, rankLimit } };
  },
  "rankLimitsAreInferred",
);

const MOST_LIMITED_RANKS = 1000;

function looksOnlyBack({ value }: Named, conf: Optimiser): boolean {
  if (isApplied(value, "ntile") || isApplied(value, "percent_rank"))
    return !behaves(conf, "sharesOfWindowsStopRankLimits");
  const frame = value.kind === "application" ? frameOfDetail(value.detail) : undefined;
  return isRank(value) || (frame?.by === "rows" && frame.start === -Infinity && frame.end === 0);
}

function isRank(value: Expression): boolean {
  return ["rank", "dense_rank", "row_number"].some((name) => isApplied(value, name));
}

function ranksOf({ columns }: PlanOf<"window">): PlanOf<"window">["columns"] {
  return columns.filter(({ value }) => isRank(value));
}

/** Each task under a limit stops at that many rows, in the inputs of a union and the kept side of a join too. */
export const LimitPushDown = down(["limit", "local-limit"], (node, optimiser) => {
  const rows =
    node.kind === "local-limit"
      ? node.rows
      : node.kind === "limit" && node.rows.kind === "known" && node.rows.value;
  if (rows === false || !("child" in node)) return node;
  const child = limitedWithin(node.child, rows, optimiser);
  // `EliminateLimits`, once a window has taken the limit in.
  const isTakenIn =
    child !== node.child && underProjections(child).kind === "window" && maxRowsOf(child) <= rows;
  return isTakenIn ? child : mapChildren(node, () => child);
});

const PUSHED_EARLIER: Reason = {
  text: "Spark pushes the limit into a union or a join before it drops the empty input, and may then keep both limits",
  label: "may keep its limit",
};

/** The second limit keeps the first from folding local rows, and from taking the place of a sort. */
export const DoubtLimitsBesideEmpty = down(["local"], (node, optimiser) => {
  if (node.kind !== "limit" || node.rows.kind !== "known" || !combinesInputs(node.child)) return node;
  const withoutEmpty: (step: Plan) => Plan = memoisedBriefly((step) =>
    [ConvertToLocalRelation, PropagateEmptyRelation].reduce(
      (rewritten, rule) => rule.rewrite(rewritten, optimiser),
      mapChildren(step, withoutEmpty),
    ),
  );
  const left = withoutEmpty(node.child);
  if (combinesInputs(left) || isEmptyPlan(left)) return node;
  const rows = node.rows.value;
  const isLikely =
    underProjections(node.child).kind === "union" && !behaves(optimiser, "pushedLimitsAreFolded");
  return optimiser.decide(canonicalOf(node), PUSHED_EARLIER) === Number(!isLikely)
    ? mapChildren(node, (child) => plan({ kind: "local-limit", child, rows }))
    : node;
});

function combinesInputs(node: Plan): boolean {
  return ["union", "join"].includes(underProjections(node).kind);
}

function limitedWithin(node: Plan, rows: number, conf: Optimiser): Plan {
  const reachesFar = behaves(conf, "limitsPassProjections");
  if (node.kind === "project" && (reachesFar || node.child.kind === "union"))
    return mapChildren(node, (child) => limitedWithin(child, rows, conf));
  if (node.kind === "union") return mapChildren(node, (child) => limited(child, rows, conf));
  if (node.kind === "window") {
    // `LimitPushDownThroughWindow`.
    const isTop = node.partitionBy.length === 0 && ranksOf(node).length === node.columns.length;
    return reachesFar && isTop && node.rankLimit === undefined ? { ...node, rankLimit: rows } : node;
  }
  if (node.kind !== "join" || node.isSingle) return node;
  const isFree = reachesFar && isConstant(node.condition, true) && !["full", "existence"].includes(node.type);
  const side = (own: Plan, most: number): Plan => {
    const result = limited(own, most, conf);
    const unsorted = withoutTopSort(result);
    return unsorted === result || conf.decide(canonicalOf(result), UNSORTED) === 1 ? result : unsorted;
  };
  const left = node.type === "left" || isFree ? side(node.left, rows) : node.left;
  const right =
    node.type === "right" || isFree ? side(node.right, isLeftOnly(node.type) ? 1 : rows) : node.right;
  return left === node.left && right === node.right ? node : plan({ ...node, left, right });
}

const UNSORTED: Reason = {
  text: "Some releases drop a sort under a join once a smaller limit has replaced the one above it",
  label: "may not sort",
};

const REPLACED: Reason = {
  text: "Whether a smaller limit takes the place of this one depends on the projections that Spark keeps between them",
  label: "may keep its limit",
};

/** It takes the place of a larger limit, and so of that one's shuffle. */
function limited(node: Plan, rows: number, optimiser: Optimiser): Plan {
  if (maxRowsOf(node) <= rows || (node.kind === "local-limit" && node.rows <= rows)) return node;
  if (node.kind === "local" && behaves(optimiser, "pushedLimitsAreFolded"))
    return foldedOverLocalRows(plan({ kind: "limit", child: node, rows: known(rows) }), optimiser) ?? node;
  if (node.kind === "project" && node.child.kind === "limit")
    return mapChildren(node, (child) => limited(child, rows, optimiser));
  const isReplaced =
    node.kind === "limit" &&
    node.rows.kind === "known" &&
    (behaves(optimiser, "projectionsPassLimits") || optimiser.decide(canonicalOf(node), REPLACED) === 0);
  return plan({ kind: "local-limit", child: isReplaced ? node.child : node, rows });
}
