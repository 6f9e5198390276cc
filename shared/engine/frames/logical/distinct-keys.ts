import { exact } from "../../count";
import { isApplied, type Expression, type Named } from "./expression";
import { isLeftOnly, joinKeysOf } from "./join-keys";
import { isAmong, renamedPartitioning } from "./partitioning";
import type { Plan, PlanOf } from "./plan";
import { appendsKey } from "./plan-walks";
import { memoised } from "../values/memoised";

// What Catalyst itself knows of a plan's rows, which is less than we do.

/** `maxRows`. */
export const maxRowsOf: (node: Plan) => number = memoised((node) => {
  switch (node.kind) {
    case "local":
      return node.rowCount.max;
    case "one-row":
      return 1;
    case "range":
      return node.rowCount.kind === "known" ? node.rowCount.value : Infinity;
    case "limit":
      return node.rows.kind === "known" ? node.rows.value : Infinity;
    case "aggregate":
      return node.keys.length === 0 ? 1 : appendsKey(node) ? Infinity : maxRowsOf(node.child);
    case "objects":
      return node.keepsMaxRows ? maxRowsOf(node.child) : Infinity;
    case "union":
      return node.children.reduce((rows, child) => rows + maxRowsOf(child), 0);
    case "join": {
      const [left, right] = [maxRowsOf(node.left), maxRowsOf(node.right)];
      if (node.type === "existence" || (!isLeftOnly(node.type) && left + right === Infinity)) return Infinity;
      const padded = { left, right, full: left + right }[node.type as string] ?? 0;
      return isLeftOnly(node.type) ? left : Math.max(left * right, padded);
    }
    case "expand":
      return maxRowsOf(node.child) * node.lists.length;
    case "sample":
      return node.replaces ? Infinity : maxRowsOf(node.child);
    case "window":
      return firstRowsOf(node) ?? maxRowsOf(node.child);
    case "offset":
      return node.hidesRows ? Infinity : maxRowsOf(node.child);
    case "alias":
    case "hint":
    case "project":
    case "filter":
    case "sort":
    case "local-limit":
    case "coalesce":
    case "repartition":
      return maxRowsOf(node.child);
    default:
      return Infinity;
  }
});

/** The most rows that a window keeps of a key. Rows of equal rank are all kept, so only row numbers bound them. */
export function rowsPerKeyOf({ columns, rankLimit }: PlanOf<"window">): number | undefined {
  return columns.every(({ value }) => isApplied(value, "row_number")) ? rankLimit : undefined;
}

/** `InferWindowGroupLimit` makes a limit of a filter on a row number that has no keys. */
export function firstRowsOf(node: PlanOf<"window">): number | undefined {
  return node.partitionBy.length === 0 ? rowsPerKeyOf(node) : undefined;
}

/** `distinctKeys`: sets of columns of which no two rows have the same values. */
const distinctKeysOf: (node: Plan) => readonly (readonly Expression[])[] = memoised((node) => {
  const renamed = (
    keySets: readonly (readonly Expression[])[],
    columns: readonly Named[],
  ): readonly (readonly Expression[])[] => {
    const spread = renamedPartitioning({ kind: "hash", keySets, width: exact(1) }, columns);
    return spread.kind === "hash" ? spread.keySets : [];
  };
  switch (node.kind) {
    case "aggregate":
      return renamed([node.keys, ...distinctKeysOf(node.child)], node.columns);
    case "project":
      return renamed(distinctKeysOf(node.child), node.columns);
    case "join": {
      // INTERSECT and EXCEPT cast the columns themselves.
      const { left, nullSafe } = joinKeysOf(node);
      if (left.some((key, index) => nullSafe[index] && isApplied(key, "widened"))) return [];
      if (isLeftOnly(node.type)) return distinctKeysOf(node.left);
      const keepsLeft = (node.type === "inner" || node.type === "left") && isUniqueByKeys(node, "right");
      const keepsRight = (node.type === "inner" || node.type === "right") && isUniqueByKeys(node, "left");
      return [
        ...(keepsLeft ? distinctKeysOf(node.left) : []),
        ...(keepsRight ? distinctKeysOf(node.right) : []),
      ];
    }
    case "intersect":
    case "except":
      return node.keepsDuplicates ? [] : [node.output];
    case "limit":
      return maxRowsOf(node) <= 1 ? node.output.map((each) => [each]) : distinctKeysOf(node.child);
    case "sample":
      return node.replaces ? [] : distinctKeysOf(node.child);
    case "filter":
    case "window":
    case "sort":
    case "offset":
    case "coalesce":
    case "repartition":
      return distinctKeysOf(node.child);
    default:
      return [];
  }
});

export function isUniqueBy(node: Plan, keys: readonly Expression[]): boolean {
  return distinctKeysOf(node).some((own) => own.every((key) => isAmong(key, keys)));
}

/** Whether a row of the other side finds at most one match on this one. */
export function isUniqueByKeys(join: PlanOf<"join">, side: "left" | "right"): boolean {
  const keys = joinKeysOf(join);
  return (
    keys[side].length > 0 &&
    isUniqueBy(
      join[side],
      keys[side].filter((_, index) => !keys.nullSafe[index]),
    )
  );
}
