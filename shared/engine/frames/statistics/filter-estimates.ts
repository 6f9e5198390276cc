import type { Bounds } from "../../count";
import type { Amount } from "../../data/amount";
import type { Glimpse } from "../../data/contents";
import { lazy } from "../../lazy";
import { boundOf, choicesOf, isDiscrete, withoutWidening } from "../logical/comparisons";
import { isApplied, TRUE, type Expression } from "../logical/expression";
import {
  columnsIn,
  conjunction,
  includesExpression,
  isRandom,
  isSameExpression,
  readsAny,
  referencesIn,
  referencesOf,
  uniqueExpressions,
} from "../logical/expression-walks";
import { isFloating } from "../values/data-types";
import { columnOf, isSampleBlind } from "./column-estimates";
import {
  bounded,
  type ColumnEstimate,
  type Estimate,
  estimateFrom,
  type Rows,
  sampledShare,
  thinnedColumn,
} from "./estimate";
import { glimpseOver, valuesOver } from "./glimpses";
import { isGuessed } from "./guesses";
import { picked } from "./sample";
import { guessedSelectivity } from "./selectivity";

/** The rows that meet some conditions. */
export function estimateFilter(input: Rows, written: readonly Expression[]): Estimate {
  const conjuncts = written.filter((each) => !alwaysHolds(each, input));
  if (conjuncts.length === 0) return input;
  const verdicts = input.valuesOf(conjunction(conjuncts));
  const kept = verdicts.flatMap((verdict, row) => (verdict === true || verdict === undefined ? row : []));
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
  return estimateFrom(
    rows,
    sample,
    (index) => filteredColumn(input.output[index] ?? TRUE, conjuncts, ranges, input, rows),
    input.basis,
  );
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

interface Narrowed {
  readonly operand: Expression;
  readonly range: Bounds;
  /** Of the range that the operand had. */
  readonly share: number;
  readonly conditions: readonly Expression[];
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

function shareOf(conjuncts: readonly Expression[], ranges: readonly Narrowed[], input: Rows): number {
  const glimpsed = conjuncts.filter(
    (each) =>
      !ranges.some(({ conditions }) => conditions.includes(each)) &&
      isSampleBlind(each, input) &&
      glimpseOver(each, input),
  );
  const shares = [...referencesIn(glimpsed).values()].map((column) => {
    const { values = [] } =
      glimpseOver(conjunction(glimpsed.filter((each) => readsAny(each, [column]))), input) ?? {};
    return Math.max(1 / 2, values.filter((verdict) => verdict === true).length) / values.length;
  });
  const rest = conjuncts.filter((each) => !glimpsed.includes(each));
  return shares.reduce((product, share) => product * share, shareInRows(rest, ranges, input));
}

/** A sample is the first rows of files, so a column that may be in their order is judged by its range instead. */
function shareInRows(conjuncts: readonly Expression[], ranges: readonly Narrowed[], input: Rows): number {
  const { sample } = input;
  const isJudged = (condition: Expression): boolean =>
    sample.size > 0 && !input.valuesOf(condition).includes(undefined);
  const byRange = ranges.filter(
    ({ operand, conditions }) =>
      !conditions.every(isJudged) || (!sample.isWhole && !coversRange(operand, input)),
  );
  const others = conjuncts.filter((each) => !byRange.some(({ conditions }) => conditions.includes(each)));
  const [judged, guessed] = [others.filter(isJudged), others.filter((each) => !isJudged(each))];
  const guess = (conditions: readonly Expression[]): number =>
    conditions.reduce((product, each) => product * guessedShare(each, input), 1);
  const matches = input.valuesOf(conjunction(judged)).filter((verdict) => verdict === true).length;
  const sampled = judged.length === 0 ? 1 : sampledShare(matches, input, () => guess(judged));
  return byRange.reduce((product, { share }) => product * share, sampled * guess(guessed));
}

/** Whether the sample has values in every tenth of a column's range, or has all of its few values. */
function coversRange(operand: Expression, input: Rows): boolean {
  const { range = { min: 0, max: 0 }, distinct, isUnique } = columnOf(operand, input);
  if (isUnique || distinct.likely > input.rows.likely / 2) return false;
  const values = input.valuesOf(operand);
  const tenths = new Set(
    values.map((value) =>
      Math.min(9, Math.floor((10 * (Number(value) - range.min)) / (range.max - range.min))),
    ),
  );
  return tenths.size >= Math.min(10, distinct.likely) || new Set(values).size >= distinct.likely / 2;
}

function guessedShare(condition: Expression, input: Rows): number {
  if (isApplied(condition, "not")) return 1 - guessedShare(condition.args[0] ?? TRUE, input);
  if (isApplied(condition, "or"))
    return 1 - condition.args.reduce((product, each) => product * (1 - guessedShare(each, input)), 1);
  if (isApplied(condition, "and"))
    return condition.args.reduce((product, each) => product * guessedShare(each, input), 1);
  const bound = boundOf(condition);
  const counted = bound && shareOfCounts(bound, input);
  if (counted !== undefined) return counted;
  const choices = choicesOf(condition);
  const { distinct: values, pool } = choices ? columnOf(choices.operand, input) : {};
  const isMeasured =
    choices && values && ((pool && input.sample.size > 0) || !isGuessed(choices.operand, input));
  return (
    (isMeasured && Math.min(1, choices.values.length / Math.max(1, values.likely))) ||
    guessedSelectivity(condition)
  );
}

/** Ranks are evenly spread, and the sizes of groups fall off geometrically but for the large ones. */
function shareOfCounts(
  { operand, min, max }: Bounds & { operand: Expression },
  input: Rows,
): number | undefined {
  const count = isApplied(operand, "coalesce") ? (operand.args[0] ?? operand) : operand;
  const { ranks, groupSizes } = columnOf(count, input);
  if (ranks) return Math.max(0, Math.min(ranks, max) - Math.max(1, min) + 1) / ranks;
  if (!groupSizes) return undefined;
  const atLeast = (size: number): number => (size <= 1 ? 1 : (1 - 1 / groupSizes.mean) ** (size - 1));
  const seen = groupSizes.large.filter((size) => min <= size && size <= max).length;
  return Math.max(atLeast(min) - atLeast(max + 1), Math.min(1, seen / input.rows.likely) || 0);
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
