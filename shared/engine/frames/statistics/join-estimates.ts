import { amount, type Amount, exactly, times, total } from "../../data/amount";
import type { Datum } from "../../data/types";
import { append } from "../../maps";
import { isDiscrete, withoutWidening } from "../logical/comparisons";
import { isUniqueByKeys } from "../logical/distinct-keys";
import { evaluator } from "../logical/evaluate";
import { isConstant, TRUE, unknownConstant } from "../logical/expression";
import { conjunction, includesExpression, predicate } from "../logical/expression-walks";
import { isLeftOnly, type JoinKeys, joinKeysOf } from "../logical/join-keys";
import type { PlanOf } from "../logical/plan";
import { isSameType, TYPES } from "../values/data-types";
import { otherSide, type Side } from "./broadcasts";
import { columnOf } from "./column-estimates";
import {
  assumedColumn,
  bounded,
  type ColumnEstimate,
  type Estimate,
  estimateFrom,
  type Rows,
  sampledShare,
  thinnedColumn,
} from "./estimate";
import { joinedKeys } from "./guesses";
import { likelyMatches } from "./matches";
import { MOST_SAMPLED_ROWS, noise, rowKeys, type Sample, sampleOf } from "./sample";
import { guessedSelectivity } from "./selectivity";
import { sharedKeys } from "./shared-keys";

/** The rows of a join. */
export function estimateJoin(join: PlanOf<"join">, left: Rows, right: Rows): Estimate {
  const { type } = join;
  const keys = joinKeysOf(join.isNullAware ? { ...join, isNullAware: false } : join);
  const [leftKeys, rightKeys] = [joinedKeys(keys.left, left, right), joinedKeys(keys.right, right, left)];
  const isUnique = (side: Side, input: Rows, distinct: Amount): boolean =>
    input.rows.max <= 1 ||
    (keys[side].length > 0 &&
      (distinct.min >= input.rows.max ||
        isUniqueByKeys(join, side) ||
        keys[side].some((key) => columnOf(key, input).isUnique)));
  const [isLeftUnique, isRightUnique] = [
    isUnique("left", left, leftKeys),
    isUnique("right", right, rightKeys),
  ];
  const others = guessedSelectivity(conjunction([...keys.others, ALWAYS]));
  const { shared, isSeen } = sharedKeys(keys, [left, right], [leftKeys.likely, rightKeys.likely]);
  const matches = likelyMatches(keys, [left, right], [leftKeys.likely, rightKeys.likely], shared);
  const matched = (input: Rows, byKeys: number, other: Rows): number =>
    Math.min(
      input.rows.likely,
      byKeys * Math.min(1, other.rows.likely) * (keys.left.length === 0 ? 1 : Math.sqrt(others)),
    );
  const [leftMatched, rightMatched] = [
    matched(left, matches.matched[0], right),
    matched(right, matches.matched[1], left),
  ];
  const pairs = bounded(
    isConstant(join.condition, true) ? times(left.rows.min, right.rows.min) : 0,
    Math.min(
      times(left.rows.max, right.rows.max),
      isRightUnique ? left.rows.max : Infinity,
      isLeftUnique ? right.rows.max : Infinity,
    ),
    matches.pairs * others,
  );
  const keeps = {
    left: type === "left" || type === "full" || type === "existence",
    right: type === "right" || type === "full",
  };
  const padded = (side: Side, input: Rows, found: number): Amount =>
    keeps[side] ? amount(0, input.rows.max, input.rows.likely - found) : exactly(0);
  const unmatched = { left: padded("left", left, leftMatched), right: padded("right", right, rightMatched) };
  const all = total([pairs, unmatched.left, unmatched.right]);
  const isOneEach = (type === "left" && isRightUnique) || (type === "right" && isLeftUnique);
  const rows =
    type === "existence" || isOneEach
      ? (type === "right" ? right : left).rows
      : type === "semi"
        ? bounded(Math.min(pairs.min, left.rows.min), right.rows.max === 0 ? 0 : left.rows.max, leftMatched)
        : type === "anti"
          ? bounded(
              right.rows.max === 0 ? left.rows.min : 0,
              left.rows.max,
              isCovered(keys, left, right)
                ? 0
                : Math.max(
                    left.rows.likely - leftMatched,
                    isSeen && keys.others.length === 0 ? 0 : Math.max(1, left.rows.likely * FEWEST_UNMATCHED),
                  ),
            )
          : bounded(
              Math.max(all.min, keeps.left ? left.rows.min : 0, keeps.right ? right.rows.min : 0),
              all.max,
              all.likely,
            );

  function column(index: number): ColumnEstimate {
    const [side, input, at] =
      index < left.output.length
        ? (["left", left, index] as const)
        : (["right", right, index - left.output.length] as const);
    if (side === "right" && type === "existence") return assumedColumn(join.exists ?? TRUE, rows);
    const own = input.column(at);
    const isPadded = keeps[otherSide(side)] && !isLeftOnly(type);
    const found = amount(
      0,
      input.rows.max,
      type === "anti" ? rows.likely : side === "left" ? leftMatched : rightMatched,
    );
    const { distinct } = keeps[side] ? own : thinnedColumn(own, input.rows, found);
    const isKey =
      !keeps[side] &&
      type !== "anti" &&
      keys[side].length === 1 &&
      includesExpression(keys[side].map(withoutWidening), input.output[at] ?? TRUE);
    const filled = 1 - (unmatched[otherSide(side)].likely / all.likely || 0);
    return {
      ...own,
      bytes: isPadded ? amount(0, own.bytes.max, own.bytes.likely * filled) : own.bytes,
      distinct: bounded(
        distinct.min,
        distinct.max + Number(isPadded),
        isKey ? Math.min(distinct.likely, shared) : distinct.likely,
      ),
      mayBeNull: own.mayBeNull || isPadded,
      isUnique:
        own.isUnique && !isPadded && (isLeftOnly(type) || (side === "left" ? isRightUnique : isLeftUnique)),
      isPerFolder: own.isPerFolder && !isPadded,
      repeats:
        (side === "right") === isRightStreamed(left, right)
          ? Math.max(1, ((own.repeats ?? 1) * rows.likely) / input.rows.likely)
          : undefined,
    };
  }
  const sample = sampleJoin(join, left, right);
  const isCounted = sample.isWhole && sample.certain.every(Boolean);
  // Against all rows of the right side, the left one's sample shows which share finds a match.
  const isTelling =
    (type === "semi" || type === "anti") &&
    right.sample.isWhole &&
    left.sample.size >= FEWEST_TELLING_ROWS &&
    [left.sample, right.sample, sample].every(({ certain }) => certain.every(Boolean)) &&
    !keys.left.some((key) => columnOf(key, left).isUnique);
  const sampled = isTelling
    ? bounded(
        rows.min,
        rows.max,
        left.rows.likely * sampledShare(sample.size, left, () => rows.likely / left.rows.likely),
      )
    : rows;
  return estimateFrom(isCounted ? exactly(sample.size) : sampled, sample, column, [
    ...left.basis,
    ...right.basis,
  ]);
}

/** The larger side is likely to be, so that each of its rows meets all its partners in turn. */
function isRightStreamed(left: Rows, right: Rows): boolean {
  return left.rows.likely < right.rows.likely;
}

const ALWAYS = predicate("isnotnull", TRUE);

const FEWEST_TELLING_ROWS = 200;

/** Unless the data shows otherwise, some rows are taken to be without a match. */
const FEWEST_UNMATCHED = 0.01;

/** An estimate of the distinct values that comes this near to all possible ones may stand for all. */
const DENSE_SHARE = 0.95;

/** Whether the right side likely has every number that the left one's key can be. */
function isCovered(
  { left: [key], right: [other, ...more], others }: JoinKeys,
  left: Rows,
  right: Rows,
): boolean {
  if (!key || !other || more.length + others.length > 0 || !isDiscrete(key.type)) return false;
  const [{ range: wanted, mayBeNull }, { range, distinct }] = [columnOf(key, left), columnOf(other, right)];
  if (!wanted || !range || mayBeNull) return false;
  const span = range.max - range.min + 1;
  const isDense = right.rows.likely >= span && distinct.likely >= DENSE_SHARE * span;
  return isDense && range.min <= wanted.min && wanted.max <= range.max;
}

/** Joins the two samples. A row that finds no match only because the other sample is a part borrows a partner, in doubt. */
function sampleJoin(join: PlanOf<"join">, left: Rows, right: Rows): Sample {
  const { type } = join;
  const { pairs, isComplete } = candidatePairs(join, left, right);
  const paired = (
    rows: readonly (readonly [number, number])[],
    certain: readonly boolean[],
    isWhole: boolean,
  ): Sample => {
    const reading =
      <T>(columnIn: (sample: Sample, index: number) => readonly T[]) =>
      (index: number): (T | null | undefined)[] => {
        const isLeft = index < left.output.length;
        if (!isLeft && type === "existence") return rows.map(() => undefined);
        const values = isLeft
          ? columnIn(left.sample, index)
          : columnIn(right.sample, index - left.output.length);
        return rows.map(([first, second]) =>
          (isLeft ? first : second) < 0 ? null : values[isLeft ? first : second],
        );
      };
    return sampleOf(
      certain,
      isWhole,
      reading((sample, index) => sample.column(index)),
      reading((sample, index) => sample.likely(index)),
    );
  };
  const both = evaluator(pairs.length, ({ id }) => {
    const [input, end] = left.output.some((each) => each.id === id)
      ? ([left, 0] as const)
      : ([right, 1] as const);
    const values = input.valuesOf(
      input.output.find((each) => each.id === id) ?? unknownConstant(TYPES.unknown),
    );
    return pairs.map((pair) => values[pair[end]]);
  });
  const verdicts = both(join.condition).map((verdict) =>
    verdict === null && join.isNullAware ? true : verdict,
  );
  const possible = pairs.filter((_, index) => verdicts[index] === true || verdicts[index] === undefined);
  const sure = new Set(
    pairs.filter(
      ([first, second], index) =>
        verdicts[index] === true && left.sample.certain[first] && right.sample.certain[second],
    ),
  );
  const isWhole = left.sample.isWhole && right.sample.isWhole && isComplete;

  const rows: (readonly [number, number])[] = isLeftOnly(type) ? [] : [...possible];
  const certain = rows.map((pair) => sure.has(pair));
  for (const [end, own, other] of [
    [0, left, right],
    [1, right, left],
  ] as const) {
    const [mayMatch, doesMatch] = [
      new Set(possible.map((pair) => pair[end])),
      new Set([...sure].map((pair) => pair[end])),
    ];
    const isKept = type === "full" || (end === 0 ? type === "left" || type === "anti" : type === "right");
    const seesAll = other.sample.isWhole && isComplete;
    own.sample.certain.forEach((isCertain, row) => {
      const add = (partner: number, isSure: boolean): void => {
        rows.push(end === 0 ? [row, partner] : [partner, row]);
        certain.push(isSure);
      };
      if (end === 0 && (type === "existence" || type === "semi")) {
        if (type === "existence" || mayMatch.has(row) || !seesAll)
          add(-1, type === "semi" ? doesMatch.has(row) : isCertain);
      } else if (!mayMatch.has(row) && !seesAll && !isLeftOnly(type) && (isKept || end === 0))
        add(Math.floor(noise(row) * other.sample.size), false);
      else if (isKept && !doesMatch.has(row)) add(-1, isCertain && seesAll && !mayMatch.has(row));
    });
  }
  const streamed = isRightStreamed(left, right) ? 1 : 0;
  const order = rows
    .map((pair, at) => ({ pair, at }))
    .sort((first, second) => first.pair[streamed] - second.pair[streamed]);
  return paired(
    order.map(({ pair }) => pair),
    order.map(({ at }) => certain[at] === true),
    isWhole || (isLeftOnly(type) && left.sample.isWhole),
  );
}

/** The pairs of sampled rows whose keys may be equal, as far as there is room for them. */
function candidatePairs(
  join: PlanOf<"join">,
  left: Rows,
  right: Rows,
): { pairs: (readonly [number, number])[]; isComplete: boolean } {
  const keys = joinKeysOf(join);
  const [lefts, rights] = [
    rowKeys(keys.left.map(left.valuesOf), left.sample.size),
    rowKeys(keys.right.map(right.valuesOf), right.sample.size),
  ];
  const byKey = new Map<Datum, number[]>();
  rights.forEach((key, row) => append(byKey, key, row));
  const everyRow = rights.map((_, row) => row);
  const share = Math.max(1, Math.floor(MOST_SAMPLED_ROWS / lefts.length));
  // Keys of a type that is not known may be cast before they are compared.
  const areComparable = keys.left.every((key, index) =>
    isSameType(key.type, keys.right[index]?.type ?? key.type),
  );
  let isComplete = true;
  const pairs = lefts.flatMap((key, row) => {
    const lists =
      key === undefined || !areComparable ? [everyRow] : [byKey.get(key) ?? [], byKey.get(undefined) ?? []];
    isComplete &&= lists.reduce((count, list) => count + list.length, 0) <= share;
    return lists
      .flatMap((list) => list.slice(0, share))
      .slice(0, share)
      .map((partner) => [row, partner] as const);
  });
  return { pairs, isComplete };
}
