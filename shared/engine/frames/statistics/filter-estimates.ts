import { amount, type Amount } from "../../data/amount";
import type { Glimpse } from "../../data/contents";
import { sum } from "../../data/sum";
import type { Datum } from "../../data/types";
import { lazy } from "../../lazy";
import { boundOf, choicesOf, isDiscrete, withoutWidening } from "../logical/comparisons";
import type { Vector } from "../logical/evaluate";
import { isApplied, TRUE, type Expression } from "../logical/expression";
import {
  columnsIn,
  conjunction,
  includesExpression,
  isRandom,
  isSameExpression,
  referencesOf,
  uniqueExpressions,
} from "../logical/expression-walks";
import { isFloating } from "../values/data-types";
import { columnOf } from "./column-estimates";
import {
  bounded,
  type ColumnEstimate,
  type Estimate,
  estimateFrom,
  type Rows,
  thinnedColumn,
} from "./estimate";
import { type Narrowed, shareOf } from "./filter-shares";
import { valuesOver } from "./glimpses";
import { picked } from "./sample";

/** The rows that meet some conditions. */
export function estimateFilter(input: Rows, written: readonly Expression[]): Estimate {
  const conjuncts = written.filter((each) => !alwaysHolds(each, input));
  if (conjuncts.length === 0) return input;
  const verdicts = input.valuesOf(conjunction(conjuncts));
  // A row in doubt proves nothing unless the sample is whole, so one that likely fails can go.
  const outlooks = input.sample.isWhole ? verdicts : input.likelyValuesOf(conjunction(conjuncts));
  const kept = outlooks.flatMap((verdict, row) =>
    verdict === true || verdict === undefined || verdicts[row] === true ? row : [],
  );
  const sample = picked(
    input.sample,
    kept,
    (row) => verdicts[row] === true && input.sample.certain[row] === true,
  );
  const ranges = narrowedRanges(conjuncts, input);
  const dropped = verdicts.filter(
    (verdict, row) => verdict !== true && verdict !== undefined && input.sample.certain[row],
  ).length;
  let [min, max] = [0, conjuncts.some((each) => neverHolds(each, input)) ? 0 : input.rows.max - dropped];
  for (const { operand, range, share, conditions } of ranges) {
    const { isUnique, mayBeNull, range: before } = columnOf(operand, input);
    const values = Math.max(0, range.max - range.min + 1);
    if (share === 0 && range.min > range.max) max = 0;
    if (!isUnique || !isDiscrete(operand.type) || !before) continue;
    max = Math.min(max, values);
    // Where every number in the range is there, the comparisons alone decide.
    if (conditions.length === conjuncts.length && !mayBeNull)
      min = Math.max(0, values - (before.max - before.min + 1 - input.rows.min));
  }
  const rows = bounded(Math.min(min, max), max, input.rows.likely * shareOf(conjuncts, ranges, input));
  const column = (index: number): ColumnEstimate => {
    const own = filteredColumn(input.output[index] ?? TRUE, conjuncts, ranges, input, rows);
    const { min, max, likely } = own.bytes;
    if (min === max || sample.size < FEWEST_MEASURED) return own;
    const growth = meanLength(sample.column(index), likely) / meanLength(input.sample.column(index), likely);
    return Number.isFinite(growth) ? { ...own, bytes: amount(min, max, likely * growth) } : own;
  };
  return estimateFrom(rows, sample, column, input.basis);
}

/** So many sampled rows show whether a filter keeps those in which a text is long, or is there at all. */
const FEWEST_MEASURED = 20;

function meanLength(values: Vector, ofUnknown: number): number {
  const lengthOf = (value: Datum): number => (typeof value === "string" ? value.length : ofUnknown);
  return sum(values, (value) => (value === null ? 0 : lengthOf(value))) / values.length;
}

function alwaysHolds(condition: Expression, input: Rows): boolean {
  if (isApplied(condition, "isnotnull"))
    return condition.args.every((arg) => !columnOf(arg, input).mayBeNull);
  const bound = boundOf(condition);
  if (!bound || !isDiscrete(bound.operand.type)) return false;
  const { range, mayBeNull } = columnOf(bound.operand, input);
  return !mayBeNull && range !== undefined && range.min >= bound.min && range.max <= bound.max;
}

function neverHolds(condition: Expression, input: Rows): boolean {
  return isApplied(condition, "isnull") && condition.args.every((arg) => !columnOf(arg, input).mayBeNull);
}

/** What the comparisons with constants leave of each known range. */
function narrowedRanges(conjuncts: readonly Expression[], input: Rows): Narrowed[] {
  const found = conjuncts.flatMap((condition) => {
    const bound = boundOf(condition);
    return bound ? { ...bound, condition } : [];
  });
  return uniqueExpressions(found.map(({ operand }) => operand)).flatMap((operand) => {
    const before = columnOf(operand, input).range;
    const own = found.filter((each) => isSameExpression(each.operand, operand));
    // NaN is above every number, and a footer's range leaves it out.
    if (!before || (isFloating(operand.type) && !isRandom(operand))) return [];
    const range = {
      min: Math.max(before.min, ...own.map(({ min }) => min)),
      max: Math.min(before.max, ...own.map(({ max }) => max)),
    };
    const step = isDiscrete(operand.type)
      ? 1
      : (before.max - before.min) / columnOf(operand, input).distinct.likely || 1;
    const share =
      range.min > range.max ? 0 : (range.max - range.min + step) / (before.max - before.min + step);
    return { operand, range, share, conditions: own.map(({ condition }) => condition) };
  });
}

function filteredColumn(
  attribute: Expression,
  conjuncts: readonly Expression[],
  ranges: readonly Narrowed[],
  input: Rows,
  rows: Amount,
): ColumnEstimate {
  const before = columnOf(attribute, input);
  const column = thinnedColumn(before, input.rows, rows);
  const isOwn = ({ operand }: { operand: Expression }): boolean =>
    isSameExpression(withoutWidening(operand), attribute);
  const narrowed = ranges.find(isOwn);
  const listed = conjuncts.flatMap((each) => choicesOf(each) ?? []).find(isOwn)?.values.length ?? Infinity;
  const spanned =
    narrowed && isDiscrete(attribute.type)
      ? Math.max(0, narrowed.range.max - narrowed.range.min + 1)
      : Infinity;
  const own = conjuncts.filter(
    (each) => referencesOf(each).size === 1 && includesExpression(columnsIn([each]), attribute),
  );
  const isRequired = conjuncts.some(
    (each) => isApplied(each, "isnotnull") && includesExpression(each.args, attribute),
  );
  return {
    ...column,
    distinct: bounded(
      0,
      Math.min(column.distinct.max, listed, spanned),
      Math.min(column.distinct.likely, before.distinct.likely * (narrowed?.share ?? 1)),
    ),
    range: narrowed?.range ?? column.range,
    mayBeNull: column.mayBeNull && !isRequired,
    // A condition on a key is mostly there on both sides of a join.
    pool: own.every((each) => isApplied(each, "isnotnull")) ? column.pool : undefined,
    glimpse: own.length === 0 ? column.glimpse : lazy(() => glimpseAfter(conjunction(own), before)),
  };
}

function glimpseAfter(condition: Expression, column: ColumnEstimate): Glimpse | undefined {
  const glimpse = column.glimpse?.();
  if (!glimpse) return undefined;
  const verdicts = valuesOver(condition, glimpse.values);
  const values = glimpse.values.filter((_, at) => verdicts[at] === true || verdicts[at] === undefined);
  return values.length > 0 ? { ...glimpse, values } : undefined;
}
