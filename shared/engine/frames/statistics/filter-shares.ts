import type { Bounds } from "../../count";
import { boundOf, choicesOf, withoutWidening } from "../logical/comparisons";
import type { Vector } from "../logical/evaluate";
import { isApplied, TRUE, type Expression } from "../logical/expression";
import { conjunction, readsAny, referencesIn } from "../logical/expression-walks";
import { columnOf, isSampleBlind } from "./column-estimates";
import { type Rows, sampledShare } from "./estimate";
import { glimpseOver, triedValues } from "./glimpses";
import { isGuessed } from "./guesses";
import { guessedSelectivity } from "./selectivity";

/** The part of a known range that comparisons with constants leave. */
export interface Narrowed {
  readonly operand: Expression;
  readonly range: Bounds;
  /** Of the range that the operand had. */
  readonly share: number;
  readonly conditions: readonly Expression[];
}

/** The share of the rows that likely meet some conditions. */
export function shareOf(
  conjuncts: readonly Expression[],
  narrowed: readonly Narrowed[],
  input: Rows,
): number {
  // The range of a computed value may be far wider than its values.
  const ranges = narrowed.filter(
    ({ operand }) => withoutWidening(operand).kind === "attribute" || !isWorkedOut(operand, input),
  );
  const glimpsed = conjuncts.filter(
    (each) =>
      !ranges.some(({ conditions }) => conditions.includes(each)) &&
      isSampleBlind(each, input) &&
      glimpseOver(each, input),
  );
  const shares = [...referencesIn(glimpsed).values()].map((column) => {
    const { values = [] } =
      glimpseOver(conjunction(glimpsed.filter((each) => readsAny(each, [column]))), input) ?? {};
    return shareThatHolds(values);
  });
  const rest = conjuncts.filter((each) => !glimpsed.includes(each));
  return shares.reduce((product, share) => product * share, shareInRows(rest, ranges, input));
}

function isWorkedOut(expression: Expression, input: Rows): boolean {
  return input.sample.size > 0 && !input.likelyValuesOf(expression).includes(undefined);
}

/** Never none, since other rows may match. */
function shareThatHolds(verdicts: Vector): number {
  return Math.max(1 / 2, verdicts.filter((verdict) => verdict === true).length) / verdicts.length;
}

/** A sample is the first rows of files, so a column that may be in their order is judged by its range instead. */
function shareInRows(conjuncts: readonly Expression[], ranges: readonly Narrowed[], input: Rows): number {
  const { sample } = input;
  const isJudged = (condition: Expression): boolean => isWorkedOut(condition, input);
  const byRange = ranges.filter(
    ({ operand, conditions }) =>
      !conditions.every(isJudged) || (!sample.isWhole && !coversRange(operand, input)),
  );
  const others = conjuncts.filter((each) => !byRange.some(({ conditions }) => conditions.includes(each)));
  const [judged, guessed] = [others.filter(isJudged), others.filter((each) => !isJudged(each))];
  const guess = (conditions: readonly Expression[]): number =>
    conditions.reduce((product, each) => product * guessedShare(each, input), 1);
  const matches = input.likelyValuesOf(conjunction(judged)).filter((verdict) => verdict === true).length;
  const sampled = judged.length === 0 ? 1 : sampledShare(matches, input, () => guess(judged));
  // A condition that is not worked out for every row may still be known to fail for most.
  const open = input
    .likelyValuesOf(conjunction(guessed))
    .filter((verdict) => verdict !== false && verdict !== null);
  const ofGuessed = Math.min(guess(guessed), open.length / sample.size || 1);
  return byRange.reduce((product, { share }) => product * share, sampled * ofGuessed);
}

/** Whether the sample has values in every tenth of a column's range, or has all of its few values. */
function coversRange(operand: Expression, input: Rows): boolean {
  const { range = { min: 0, max: 0 }, distinct, isUnique } = columnOf(operand, input);
  if (isUnique || distinct.likely > input.rows.likely / 2) return false;
  const values = input.likelyValuesOf(operand);
  const tenths = new Set(
    values.map((value) =>
      Math.min(9, Math.floor((10 * (Number(value) - range.min)) / (range.max - range.min))),
    ),
  );
  return tenths.size >= Math.min(10, distinct.likely) || new Set(values).size >= distinct.likely / 2;
}

function guessedShare(condition: Expression, input: Rows): number {
  const tried = triedValues(condition);
  if (tried && !tried.includes(undefined)) return shareThatHolds(tried);
  if (isApplied(condition, "not")) return 1 - guessedShare(condition.args[0] ?? TRUE, input);
  if (isApplied(condition, "or"))
    return 1 - condition.args.reduce((product, each) => product * (1 - guessedShare(each, input)), 1);
  if (isApplied(condition, "and"))
    return condition.args.reduce((product, each) => product * guessedShare(each, input), 1);
  const bound = boundOf(condition);
  const { range } = bound ? columnOf(bound.operand, input) : {};
  if (bound && range && (bound.min > range.max || bound.max < range.min)) return 0;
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

/** Ranks are evenly spread, and the sizes of groups fall off geometrically. */
function shareOfCounts(
  { operand, min, max }: Bounds & { operand: Expression },
  input: Rows,
): number | undefined {
  const count = isApplied(operand, "coalesce") ? (operand.args[0] ?? operand) : operand;
  const { ranks, groupSize } = columnOf(count, input);
  if (ranks) return Math.max(0, Math.min(ranks, max) - Math.max(1, min) + 1) / ranks;
  if (!groupSize) return undefined;
  const atLeast = (size: number): number => (size <= 1 ? 1 : (1 - 1 / groupSize) ** (size - 1));
  return atLeast(min) - atLeast(max + 1);
}
