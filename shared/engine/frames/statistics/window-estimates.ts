import { amount, exactly } from "../../data/amount";
import { lazy } from "../../lazy";
import { type Application, type Expression, sortKey, TRUE } from "../logical/expression";
import { isSameExpression } from "../logical/expression-walks";
import type { PlanOf } from "../logical/plan";
import type { Cell, Cells } from "../values/cells";
import { memoised } from "../values/memoised";
import { columnOf, distinctOf } from "./column-estimates";
import { type ColumnEstimate, type Estimate, estimateFrom, type Rows } from "./estimate";
import { likelyAggregate } from "./likely-aggregates";
import { type Group, likelyGroups } from "./likely-groups";
import { likelyOrder } from "./orders";
import { noise, sampleOf } from "./sample";

type Window = PlanOf<"window">;

/** The rows of a window step: its input's, with a column for each function. */
export function estimateWindow(node: Window, input: Rows): Estimate {
  const values = [...input.output, ...node.columns.map(({ value }) => value)];
  const valueAt = (index: number): Expression => values[index] ?? TRUE;
  const places = lazy(() => placesOf(node, input));
  const sample = sampleOf(
    input.sample.certain,
    input.sample.isWhole,
    (index) => input.valuesOf(valueAt(index)),
    (index) => {
      const value = valueAt(index);
      return value.kind === "application"
        ? likelyResults(value, node, places(), input)
        : input.likelyValuesOf(value);
    },
  );
  const column = (index: number): ColumnEstimate =>
    countingColumn(valueAt(index), node, input) ?? columnOf(valueAt(index), input);
  return estimateFrom(input.rows, sample, column, input.basis);
}

function countingColumn(
  value: Expression,
  { partitionBy, orderBy }: Window,
  input: Rows,
): ColumnEstimate | undefined {
  if (value.kind !== "application" || !/^(row_number|rank|dense_rank|count)$/.test(value.name))
    return undefined;
  const size = Math.max(1, input.rows.likely / distinctOf(partitionBy, input).likely);
  const column = { distinct: amount(0, input.rows.max + 1, size), bytes: exactly(0), mayBeNull: false };
  return orderBy.length > 0 ? { ...column, ranks: size } : { ...column, groupSize: size };
}

/** Where a sampled row likely stands in its partition. */
interface Place {
  readonly group: Group;
  /** From 0. */
  readonly position: number;
  /** The partition's rows in order, where the sample has them all. */
  readonly ordered?: readonly number[];
}

function placesOf({ partitionBy, orderBy }: Window, input: Rows): Place[] {
  const compare = likelyOrder(orderBy, input);
  const orderOf = memoised(({ members }: Group) => members.toSorted(compare));
  const positionsIn = memoised((group: Group) => new Map(orderOf(group).map((row, at) => [row, at])));
  const meanSize = input.rows.likely / distinctOf(partitionBy, input).likely;
  const isAll = input.sample.size >= input.rows.likely;
  return likelyGroups(partitionBy, input, "row").map((group, row) => {
    if (isAll) return { group, position: positionsIn(group).get(row) ?? 0, ordered: orderOf(group) };
    // One row of each partition is its first, whatever sizes were drawn for them.
    const isFirst = noise(row, 5) * meanSize < 1;
    return { group, position: isFirst ? 0 : 1 + Math.floor(noise(row, 6) * (group.size - 1)) };
  });
}

function likelyResults(call: Application, node: Window, places: readonly Place[], input: Rows): Cells {
  const [operand = TRUE, ...others] = call.args;
  const cells = input.likelyValuesOf(operand);
  const [offset = [], fallback = []] = others.map(input.likelyValuesOf);
  const aggregate = likelyAggregate(
    call,
    places.map(({ group }) => group),
    input,
  );
  const isOfOrder = node.orderBy.some((order) => isSameExpression(sortKey(order), operand));

  function resultAt({ group, position, ordered }: Place, row: number): Cell | undefined {
    const share = Math.min(1, (position + 1) / group.size);
    switch (call.name) {
      case "row_number":
      case "rank":
      case "dense_rank":
        // Of a part of the rows, the sizes of the partitions tell more.
        return ordered && position + 1;
      case "percent_rank":
        return position / Math.max(1, group.size - 1);
      case "cume_dist":
        return share;
      case "ntile":
        return 1 + Math.floor((Number(cells[row]) * position) / Math.max(position + 1, group.size));
      case "lag":
      case "lead": {
        const distance = Math.abs(Number(offset[row] ?? 1));
        if (ordered) {
          const other = ordered[position + (call.name === "lag" ? -distance : distance)];
          return other === undefined ? (fallback[row] ?? null) : cells[other];
        }
        // The neighbour in order is likely to be close, which no other sampled row is.
        return position < distance
          ? (fallback[row] ?? null)
          : isOfOrder
            ? undefined
            : cells[(row + 1) % cells.length];
      }
      default:
        if (!ordered && /^(min|max|first|last|\w+_value)$/.test(call.name))
          return position === 0
            ? cells[row]
            : /^m/.test(call.name)
              ? aggregate(group)
              : cells[(row + 1) % cells.length];
        return node.orderBy.length === 0 ? aggregate(group) : undefined;
    }
  }
  return places.map(resultAt);
}
