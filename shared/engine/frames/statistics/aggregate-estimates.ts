import { amount, exactly } from "../../data/amount";
import type { Glimpse } from "../../data/contents";
import type { Datum } from "../../data/types";
import { lazy } from "../../lazy";
import { isDiscrete } from "../logical/comparisons";
import { argsOf, type Expression, isApplied, TRUE, unknownConstant } from "../logical/expression";
import { hasAnyAggregate, hasRole, includesExpression } from "../logical/expression-walks";
import type { PlanOf } from "../logical/plan";
import { columnOf, distinctOf } from "./column-estimates";
import {
  assumedColumn,
  type ColumnEstimate,
  type Estimate,
  estimateFrom,
  FEWEST_MATCHES,
  type Rows,
  thinnedColumn,
} from "./estimate";
import { picked, rowKeys, sampleOf, tally } from "./sample";

/** The rows of an aggregate. */
export function estimateAggregate({ keys, columns }: PlanOf<"aggregate">, input: Rows): Estimate {
  const rows = keys.length === 0 ? exactly(1) : distinctOf(keys, input);
  const values = rowKeys(keys.map(input.valuesOf), input.sample.size);
  const firsts = new Map<Datum, number>();
  values.forEach(
    (key, row) =>
      key !== undefined && (!firsts.has(key) || input.sample.certain[row]) && firsts.set(key, row),
  );
  const groups = [...firsts.values(), ...values.flatMap((key, row) => (key === undefined ? row : []))];
  const members = picked(
    input.sample,
    groups,
    (row) => values[row] !== undefined && input.sample.certain[row] === true,
  );
  const sizes = lazy(() => tally(values));
  const isCounted =
    input.sample.isWhole && input.sample.certain.every(Boolean) && !values.includes(undefined);
  const sample =
    keys.length === 0
      ? sampleOf([true], true, (index) => [overAllRows(columns[index]?.value ?? TRUE, input)])
      : sampleOf(members.certain, members.isWhole, (index) => {
          const value = columns[index]?.value ?? TRUE;
          if (
            isCounted &&
            isApplied(value, "count") &&
            !value.detail &&
            !value.args.some(({ nullable }) => nullable)
          )
            return groups.map((row) => sizes().get(values[row]));
          const all = input.valuesOf(hasAnyAggregate(value) ? unknownConstant(value.type) : value);
          return groups.map((row) => all[row]);
        });
  const column = (index: number): ColumnEstimate => {
    const value = columns[index]?.value ?? TRUE;
    if (!hasAnyAggregate(value))
      return { ...columnOf(value, input), isUnique: keys.length === 1 && includesExpression(keys, value) };
    const assumed = assumedColumn(value, rows);
    const [operand] = argsOf(value);
    if (!operand || value.kind !== "application" || !hasRole(value, "aggregate")) return assumed;
    const own = columnOf(operand, input);
    if (/^(min|max|first|last|any_value)$/.test(value.name))
      return {
        ...thinnedColumn(own, input.rows, rows),
        isUnique: false,
        mayBeNull: own.mayBeNull || keys.length === 0,
        distinct: amount(0, own.distinct.max + 1, own.distinct.likely),
        glimpse: /^m(in|ax)$/.test(value.name) ? own.glimpse : lazy(() => glimpseOfPicks(operand, input)),
      };
    if (value.name === "count" && keys.some((key) => columnOf(key, input).isUnique))
      return { ...assumed, distinct: amount(0, 2, 1), range: { min: 0, max: 1 } };
    if (value.name === "sum" && keys.some((key) => columnOf(key, input).isUnique))
      return { ...assumed, distinct: { ...own.distinct, min: 0 }, range: own.range };
    const each = Math.max(1, input.rows.likely / rows.likely);
    if (/^(collect_\w+|array_agg)$/.test(value.name))
      return {
        ...assumed,
        bytes: amount(
          0,
          Infinity,
          16 +
            Math.min(each, value.name === "collect_set" ? own.distinct.likely : each) *
              (8 + own.bytes.likely),
        ),
      };
    return {
      ...assumed,
      distinct: amount(0, Infinity, value.name === "count" ? Math.sqrt(each) * 4 : rows.likely),
      groupSizes:
        value.name === "count" && !value.detail && keys.length > 0
          ? { mean: each, large: largeGroups(sizes(), input) }
          : undefined,
    };
  };
  return estimateFrom(rows, sample, column, input.basis);
}

/** Which row of a group is picked is not known, but any row stands for it. */
function glimpseOfPicks(operand: Expression, input: Rows): Glimpse | undefined {
  const values = input.valuesOf(operand).filter((value) => value !== undefined);
  return (
    columnOf(operand, input).glimpse?.() ?? (values.length > 0 ? { values, isOrdered: false } : undefined)
  );
}

/** Twice the matches that tell a share, since among many groups some have that many by chance. */
function largeGroups(sampled: ReadonlyMap<Datum, number>, { rows, sample }: Rows): number[] {
  return [...sampled.values()]
    .filter((size) => size >= 2 * FEWEST_MATCHES)
    .map((size) => (size * rows.likely) / sample.size);
}

/** The result of a plain function over all rows, where there are none or the sample has them all. */
function overAllRows(value: Expression, input: Rows): Datum {
  if (value.kind !== "application" || value.role !== "aggregate" || value.detail) return undefined;
  const [operand, ...others] = value.args;
  if (input.rows.max === 0)
    return value.name === "count" ? 0 : /^(min|max|sum|avg)$/.test(value.name) ? null : undefined;
  if (!operand || others.length > 0 || !input.sample.isWhole || !input.sample.certain.every(Boolean))
    return undefined;
  const values = input.valuesOf(operand).filter((each) => each !== null);
  if (values.includes(undefined)) return undefined;
  if (value.name === "count") return values.length;
  if ((value.name !== "min" && value.name !== "max") || !isDiscrete(operand.type)) return undefined;
  return values.length === 0 ? null : Math[value.name](...values.map(Number));
}
