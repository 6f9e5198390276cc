import { amount, exactly } from "../../data/amount";
import type { Datum } from "../../data/types";
import { lazy } from "../../lazy";
import { isDiscrete } from "../logical/comparisons";
import type { Vector } from "../logical/evaluate";
import { argsOf, type Expression, isApplied, TRUE, unknownConstant } from "../logical/expression";
import { hasAnyAggregate, hasRole, includesExpression, replacing } from "../logical/expression-walks";
import type { PlanOf } from "../logical/plan";
import type { Cell, Cells } from "../values/cells";
import { lastingId } from "../values/identities";
import { columnOf, distinctOf } from "./column-estimates";
import {
  assumedColumn,
  type ColumnEstimate,
  type Estimate,
  estimateFrom,
  likelyKeys,
  type Rows,
  thinnedColumn,
} from "./estimate";
import { likelyAggregate } from "./likely-aggregates";
import { likelyEvaluator } from "./likely-cells";
import { type Group, likelyGroups } from "./likely-groups";
import { rowKeys, sampleOf, tally } from "./sample";

/** The rows of an aggregate. */
export function estimateAggregate({ keys, columns }: PlanOf<"aggregate">, input: Rows): Estimate {
  const rows = keys.length === 0 ? exactly(1) : distinctOf(keys, input);
  const values = rowKeys(keys.map(input.valuesOf), input.sample.size);
  const firsts = new Map<Datum, number>();
  values.forEach(
    (key, row) =>
      key !== undefined && (!firsts.has(key) || input.sample.certain[row]) && firsts.set(key, row),
  );
  const groups = [...firsts.values(), ...openGroups(keys, values, input)];
  const isCertain = (row: number): boolean => values[row] !== undefined && input.sample.certain[row] === true;
  const sizes = lazy(() => tally(values));
  const isCounted =
    input.sample.isWhole && input.sample.certain.every(Boolean) && !values.includes(undefined);
  const everyRow = lazy(() => [{ members: [...values.keys()], size: Math.round(input.rows.likely) }]);
  const likelyMembers = lazy(() => {
    if (keys.length === 0) return everyRow();
    const all = likelyGroups(keys, input, "group");
    return groups.map((row) => all[row] as Group);
  });
  const likely = (index: number): Cells =>
    likelyResults(columns[index]?.value ?? TRUE, keys, likelyMembers(), input);
  const sample =
    keys.length === 0
      ? sampleOf([true], true, (index) => [overAllRows(columns[index]?.value ?? TRUE, input)], likely)
      : sampleOf(
          groups.map(isCertain),
          input.sample.isWhole,
          (index) => {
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
          },
          likely,
        );
  const column = (index: number): ColumnEstimate => {
    const value = columns[index]?.value ?? TRUE;
    if (!hasAnyAggregate(value))
      return {
        ...columnOf(value, input),
        repeats: undefined,
        isUnique: keys.length === 1 && includesExpression(keys, value),
      };
    const assumed = assumedColumn(value, rows);
    const [operand] = argsOf(value);
    if (!operand || value.kind !== "application" || !hasRole(value, "aggregate")) return assumed;
    const own = columnOf(operand, input);
    if (/^(min|max|first|last|any_value)$/.test(value.name))
      return {
        ...thinnedColumn(own, input.rows, rows),
        isUnique: false,
        repeats: undefined,
        mayBeNull: own.mayBeNull || keys.length === 0,
        distinct: amount(0, own.distinct.max + 1, own.distinct.likely),
        glimpse: keys.length > 0 ? own.glimpse : undefined,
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
      groupSize: value.name === "count" && !value.detail && keys.length > 0 ? each : undefined,
    };
  };
  return estimateFrom(rows, sample, column, input.basis);
}

/** The rows whose group is not sure. Of a part of the rows, one stands for all that likely share it. */
function openGroups(keys: readonly Expression[], values: Vector, input: Rows): number[] {
  const open = values.flatMap((key, row) => (key === undefined ? row : []));
  if (input.sample.isWhole || open.length === 0) return open;
  const likely = likelyKeys(keys, input);
  return [...new Map(open.map((row) => [likely[row] ?? {}, row])).values()];
}

function ofFirstRow(cells: Cells): (group: Group) => Cell | undefined {
  return ({ members: [first = 0] }) => cells[first];
}

function likelyResults(
  value: Expression,
  keys: readonly Expression[],
  groups: readonly Group[],
  input: Rows,
): Cells {
  const results = new Map<number, Cells>();
  const overGroups = replacing((part) => {
    const isAggregate = hasRole(part, "aggregate");
    if (!isAggregate && (hasAnyAggregate(part) || (keys.length === 0 && argsOf(part).length === 0)))
      return undefined;
    const column = { kind: "attribute", id: lastingId(), name: "", type: part.type, nullable: true } as const;
    const resultOf = isAggregate
      ? likelyAggregate(part, groups, input)
      : ofFirstRow(input.likelyValuesOf(part));
    results.set(
      column.id,
      groups.map((group) => (group.members.length > 0 ? resultOf(group) : undefined)),
    );
    return column;
  })(value);
  return likelyEvaluator(groups.length, ({ id }) => results.get(id))(overGroups);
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
