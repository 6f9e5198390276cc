// What an aggregate function likely gives for a group. The rows of it that were not sampled are drawn from all.
import { sum } from "../../data/sum";
import { lazy } from "../../lazy";
import { type Application, type Expression, TRUE } from "../logical/expression";
import { type Cell, type Cells, compareCells, distinctCells, type Filled } from "../values/cells";
import { memoisedBriefly } from "../values/memoised";
import { columnOf, followsFiles } from "./column-estimates";
import { expectedDistinct, type Rows } from "./estimate";
import { type Group, TELLING_MEMBERS } from "./likely-groups";
import { noise, normalNoise } from "./sample";

/** Some values that stand for those of a group. */
interface Pool {
  readonly sorted: readonly Filled[];
  readonly distinct: readonly Cell[];
  /** The share of the rows that are not null. */
  readonly filled: number;
}

function poolOf(cells: Cells, { type }: Expression): Pool {
  const sorted = cells.filter(isFilled).sort((first, second) => compareCells(first, second, type));
  return { sorted, distinct: distinctCells(sorted), filled: sorted.length / cells.length };
}

function isFilled(cell: Cell | undefined): cell is Filled {
  return cell !== null && cell !== undefined;
}

const MOST_COLLECTED = 100;

export function likelyAggregate(
  call: Application,
  groups: readonly Group[],
  input: Rows,
): (group: Group) => Cell | undefined {
  const {
    name,
    args: [operand = TRUE, parameter = TRUE],
  } = call;
  const cells = input.likelyValuesOf(operand);
  if (cells.includes(undefined)) return () => undefined;
  const glimpse =
    !input.sample.isWhole && followsFiles(operand, input) && columnOf(operand, input).glimpse?.();
  const all = lazy(() => poolOf(glimpse ? glimpse.values : cells, operand));
  const meanOf = lazy(() => likelyMeans(cells, groups));

  return memoisedBriefly((group: Group) => {
    const { members, size } = group;
    const [seed = 0] = members;
    const own = members.map((row) => cells[row]);
    const isWhole = members.length >= size;
    const isOwn = isWhole || (members.length >= TELLING_MEMBERS && !glimpse);
    const { sorted, distinct, filled } = isOwn ? poolOf(own, operand) : all();
    const count = Math.floor(size * filled + noise(seed, 2));
    const values = isWhole
      ? distinct.length
      : Math.round(
          expectedDistinct(
            count,
            isOwn && 2 * distinct.length < sorted.length
              ? distinct.length
              : columnOf(operand, input).distinct.likely,
          ),
        );
    const taken = call.detail === "distinct" || name === "approx_count_distinct" ? values : count;
    const at = (share: number): Cell =>
      sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))] ?? null;
    const some = (length: number, list: readonly Cell[]): Cell | undefined =>
      length > MOST_COLLECTED
        ? undefined
        : isWhole
          ? list
          : Array.from({ length }, (_, index) => list[Math.floor(noise(seed, index) * list.length)] ?? null);
    const extreme = isOwn ? 1 : noise(seed, 3) ** (1 / count);

    if (/^(approx_)?count(_distinct)?$/.test(name)) return taken;
    if (/^(collect_list|array_agg)$/.test(name)) return some(count, sorted);
    if (name === "collect_set") return some(values, distinct);
    if (/^(first|last|\w+_value|m(in|ax)_by|mode)$/.test(name)) return own[0];
    if (count === 0) return /^(min|max|sum|avg|mean)$/.test(name) ? null : undefined;
    if (/^m(in|ax)$/.test(name)) return at(name === "max" ? extreme : 1 - extreme);
    if (/^(sum|count_if)$/.test(name)) return ifNumber(meanOf()(group, count) * taken);
    if (/^(avg|mean)$/.test(name)) return ifNumber(meanOf()(group, count));
    const [share] = name === "median" ? [1 / 2] : input.likelyValuesOf(parameter);
    return /percentile|median/.test(name) && typeof share === "number" ? at(share) : undefined;
  });
}

function ifNumber(value: number): number | undefined {
  return Number.isFinite(value) ? value : undefined;
}

/**
 * Draws the mean of a group of `count` values. Its few sampled ones count only as far as groups differ by more
 * than chance would make them, which an analysis of variance tells.
 */
function likelyMeans(cells: Cells, groups: readonly Group[]): (group: Group, count: number) => number {
  const numbersOf = ({ members }: Group): number[] =>
    members
      .map((row) => cells[row])
      .filter(isFilled)
      .map(Number);
  const meanOf = (numbers: readonly number[]): number => sum(numbers, Number) / numbers.length;
  const squaresOf = (numbers: readonly number[], mean = meanOf(numbers)): number =>
    sum(numbers, (number) => (number - mean) ** 2);
  const lists = [...new Set(groups)].map(numbersOf).filter(({ length }) => length > 0);
  const all = lists.flat();
  const [mean, variance] = [meanOf(all), squaresOf(all) / all.length];
  const within =
    all.length > lists.length
      ? Math.min(variance, sum(lists, (list) => squaresOf(list)) / (all.length - lists.length))
      : variance;
  const error = (variance * Math.sqrt(2 * lists.length)) / all.length;
  const between = variance - within > 2 * error ? variance - within : 0;
  return (group, count) => {
    const own = numbersOf(group);
    const unseen = Math.max(0, count - own.length);
    const trust = between / (between + within / own.length) || 0;
    const spread = Math.sqrt(between * (1 - trust) + within / Math.max(1, unseen));
    const ofUnseen =
      mean + (trust && trust * (meanOf(own) - mean)) + spread * normalNoise(group.members[0] ?? 0, 4);
    return (sum(own, Number) + unseen * ofUnseen) / (own.length + unseen);
  };
}
