import { amount, type Amount, calculate, exactly } from "../../data/amount";
import { sortKey, TRUE } from "../logical/expression";
import { isSameExpression } from "../logical/expression-walks";
import type { Plan, PlanOf } from "../logical/plan";
import { ANY_SIZE } from "../scans/relation";
import { followsFiles } from "./column-estimates";
import {
  bounded,
  type ColumnEstimate,
  type Estimate,
  estimateFrom,
  type Rows,
  thinnedColumn,
} from "./estimate";
import { likelyOrder } from "./orders";
import { doubted, picked } from "./sample";

/** Any part of the rows. With `replaces` one may be taken twice. */
export function thinned(input: Rows, rows: Amount, replaces = false): Estimate {
  const column = (index: number): ColumnEstimate => ({
    ...thinnedColumn(input.column(index), input.rows, rows),
    isUnique: input.column(index).isUnique && !replaces,
  });
  return estimateFrom(rows, doubted(input.sample, input.sample.isWhole && !replaces), column, input.basis);
}

/** The rows that a limit or an offset leaves. */
export function estimateLimit(
  node: PlanOf<"limit"> | PlanOf<"offset">,
  input: Rows,
  estimateOf: (node: Plan) => Rows,
): Estimate {
  const count = node.rows.kind === "known" ? exactly(node.rows.value) : ANY_SIZE;
  const { min, max, likely } = input.rows;
  const rows =
    node.kind === "limit"
      ? calculate([input.rows, count], Math.min)
      : bounded(Math.max(0, min - count.max), Math.max(0, max - count.min), likely - count.likely);
  if (rows.min >= max) return input;
  if (node.kind === "offset") return thinned(input, rows);
  if (Number.isNaN(rows.likely)) return thinned(input, amount(rows.min, rows.max, count.likely));
  const below = node.child.kind === "project" ? node.child.child : node.child;
  const order = below.kind === "sort" ? below.order : [];
  const first = thinned(
    order.length > 0 ? firstRows(input, likelyOrder(order, estimateOf(below)), rows.likely) : input,
    rows,
  );
  // The first rows have only the first values of a column that they are in the order of.
  const column = (index: number): ColumnEstimate => {
    const [own, attribute] = [first.column(index), input.output[index] ?? TRUE];
    const isLeading = order[0]
      ? isSameExpression(sortKey(order[0]), attribute)
      : followsFiles(attribute, input);
    const values = Math.ceil((input.column(index).distinct.likely * rows.likely) / likely);
    return isLeading && values < own.distinct.likely
      ? { ...own, distinct: bounded(own.distinct.min, own.distinct.max, values), glimpse: undefined }
      : own;
  };
  return estimateFrom(first.rows, first.sample, column, first.basis);
}

/** A few first rows are those that stand out, which a sample has. Of more it has its share. */
const FEW_ROWS = 100;

/** With only the sampled rows that likely come first. A whole sample has to keep them all. */
function firstRows(input: Rows, compare: (first: number, second: number) => number, count: number): Rows {
  const { sample } = input;
  if (sample.isWhole) return input;
  const kept = Math.max(Math.min(count, FEW_ROWS), (count * sample.size) / input.rows.likely);
  return {
    ...input,
    sample: picked(sample, [...sample.certain.keys()].sort(compare).slice(0, kept), () => false),
  };
}
