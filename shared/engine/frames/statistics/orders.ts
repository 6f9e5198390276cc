import { sum } from "../../data/sum";
import { type Expression, sortKey } from "../logical/expression";
import { compareCells } from "../values/cells";
import { distinctOf } from "./column-estimates";
import { FEWEST_MATCHES, likelyKeys, type Rows } from "./estimate";
import { noise, tally } from "./sample";

/** Compares two sampled rows, by their likely values. */
export function likelyOrder(
  orders: readonly Expression[],
  input: Rows,
): (first: number, second: number) => number {
  const keys = orders.map((order) => ({
    cells: input.likelyValuesOf(sortKey(order)),
    type: sortKey(order).type,
    sign: order.kind === "application" && order.name.startsWith("desc") ? -1 : 1,
  }));
  return (first, second) =>
    keys.reduce(
      (order, { cells, type, sign }) =>
        order || sign * compareCells(cells[first] ?? null, cells[second] ?? null, type),
      0,
    );
}

/**
 * In how many runs of equal values these columns come once the rows are sorted, as days do by their times.
 * Without `orders` the rows stay as they are. NaN unless the sample shows that the values follow that order.
 */
export function runsInOrder(
  columns: readonly Expression[],
  orders: readonly Expression[],
  input: Rows,
): number {
  const values = likelyKeys(columns, input);
  const keys = likelyKeys(orders.map(sortKey), input);
  if (values.includes(undefined) || keys.includes(undefined)) return NaN;
  const compare = likelyOrder(orders, input);
  // Rows with equal keys are in no order, though the sample has them in that of the files.
  const sorted = [...values.keys()]
    .sort((first, second) => compare(first, second) || orders.length * (noise(first) - noise(second)))
    .map((row) => values[row]);
  const runs = sorted.filter((value, at) => value !== sorted[at - 1]).length;
  const counts = tally(values);
  const byChance = sorted.length - sum(counts.values(), (count) => count ** 2) / sorted.length;
  return runs * FEWEST_MATCHES < byChance ? (runs * distinctOf(columns, input).likely) / counts.size : NaN;
}
