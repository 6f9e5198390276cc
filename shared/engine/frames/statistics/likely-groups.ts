// What the groups of an aggregate or a window likely hold, by the few of their rows that a sample has.
import { sum } from "../../data/sum";
import { append } from "../../maps";
import { type Application, type Expression, TRUE } from "../logical/expression";
import { type Cell, type Cells, compareCells, distinctCells, type Filled } from "../values/cells";
import { memoised } from "../values/memoised";
import { columnOf, distinctOf, followsFiles } from "./column-estimates";
import { expectedDistinct, FEWEST_MATCHES, likelyKeys, type Rows } from "./estimate";
import { noise } from "./sample";

export interface Group {
  /** Its rows in the sample. */
  readonly members: readonly number[];
  /** Its likely rows in all. */
  readonly size: number;
}

/** Twice the matches that tell a share, since among many groups some have that many by chance. */
export const TELLING_MEMBERS = 2 * FEWEST_MATCHES;

/** The group of each sampled row. Its size is drawn as that of any group, or of the one that any row is in, which tends to be larger. */
export function likelyGroups(keys: readonly Expression[], input: Rows, drawn: "group" | "row"): Group[] {
  const { rows, sample } = input;
  const values = likelyKeys(keys, input);
  const byKey = new Map<unknown, number[]>();
  values.forEach((key, row) => append(byKey, key === undefined ? {} : key, row));
  const scale = rows.likely / sample.size;
  const isFair = !values.includes(undefined) && !keys.some((key) => followsFiles(key, input));
  const isTelling = ({ length }: readonly number[]): boolean =>
    isFair && (scale <= 1 || length >= TELLING_MEMBERS);
  const small = [...byKey.values()].filter((members) => !isTelling(members));
  const count = Math.max(small.length, distinctOf(keys, input).likely - (byKey.size - small.length));
  const mean = (scale * sum(small, ({ length }) => length)) / count;
  // How often two sampled rows share a group tells how much the sizes vary.
  const pairs = isFair ? (scale ** 2 * sum(small, ({ length }) => length * (length - 1))) / count : 0;
  const spread = Math.sqrt(Math.log(Math.max(1 + (mean - 1) / mean ** 2, (pairs + mean) / mean ** 2, 1)));
  const groups = new Array<Group>(sample.size);
  for (const members of byKey.values()) {
    const size = isTelling(members)
      ? members.length * scale
      : Math.max(
          members.length,
          mean *
            Math.exp(spread * normal(members[0] ?? 0, 1) + ((drawn === "row" ? 1 : -1) * spread ** 2) / 2),
        );
    const group = { members, size: Math.max(1, Math.round(size)) };
    for (const row of members) groups[row] = group;
  }
  return groups;
}

function normal(first: number, second: number): number {
  return Math.sqrt(-2 * Math.log(1 - noise(first, second))) * Math.cos(2 * Math.PI * noise(first, -second));
}

/** Some values that stand for those of a group. */
interface Pool {
  readonly sorted: readonly Filled[];
  readonly distinct: number;
  /** The share of the rows that are not null. */
  readonly filled: number;
  readonly mean: number;
  readonly deviation: number;
}

function poolOf(cells: Cells, { type }: Expression): Pool | undefined {
  if (cells.includes(undefined)) return undefined;
  const sorted = (cells as Cell[])
    .filter((cell) => cell !== null)
    .sort((first, second) => compareCells(first, second, type));
  const mean = sum(sorted, Number) / sorted.length;
  const deviation = Math.sqrt(sum(sorted, (cell) => (Number(cell) - mean) ** 2) / sorted.length);
  return {
    sorted,
    distinct: distinctCells(sorted).length,
    filled: sorted.length / cells.length,
    mean,
    deviation,
  };
}

const MOST_COLLECTED = 100;

/** What an aggregate function likely gives for a group. Where few of its rows were sampled, it is drawn from all. */
export function likelyAggregate(call: Application, input: Rows): (group: Group) => Cell | undefined {
  const [operand = TRUE] = call.args;
  const cells = input.likelyValuesOf(operand);
  const [share] = input.likelyValuesOf(call.args[1] ?? TRUE);
  const isBiased = !input.sample.isWhole && followsFiles(operand, input);
  const all = poolOf((isBiased && columnOf(operand, input).glimpse?.()?.values) || cells, operand);
  return memoised(({ members, size }: Group) => {
    const isOwn = members.length >= size || (members.length >= TELLING_MEMBERS && !isBiased);
    const own = members.map((row) => cells[row]);
    const pool = isOwn ? poolOf(own, operand) : all;
    if (!pool) return undefined;
    const { sorted, mean, deviation, filled } = pool;
    const [seed = 0] = members;
    const unseen = isOwn ? 1 - members.length / size : 1;
    const count = Math.floor(size * filled + noise(seed, 2));
    const values =
      pool.distinct === sorted.length
        ? count
        : unseen > 0
          ? Math.round(
              expectedDistinct(count, isOwn ? pool.distinct : columnOf(operand, input).distinct.likely),
            )
          : pool.distinct;
    const taken = call.detail === "distinct" || call.name === "approx_count_distinct" ? values : count;
    const average = mean + normal(seed, 3) * deviation * Math.sqrt(Math.max(0, unseen) / count);
    const at = (share: number): Cell =>
      sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))] ?? null;
    const extreme = isOwn ? 1 : noise(seed, 4) ** (1 / count);
    const some = (length: number, list: readonly Cell[]): Cell | undefined =>
      length > MOST_COLLECTED
        ? undefined
        : Array.from(
            { length },
            (_, index) => list[unseen > 0 ? Math.floor(noise(seed, index) * list.length) : index] ?? null,
          );
    if (/^(approx_)?count(_distinct)?$/.test(call.name)) return taken;
    if (/^(collect_list|array_agg)$/.test(call.name)) return some(count, sorted);
    if (call.name === "collect_set") return some(values, distinctCells(sorted));
    if (/^(first|last|\w+_value|m(in|ax)_by|mode)$/.test(call.name)) return own[0];
    if (count === 0) return /^(min|max|sum|avg|mean)$/.test(call.name) ? null : undefined;
    if (/^m(in|ax)$/.test(call.name)) return at(call.name === "max" ? extreme : 1 - extreme);
    if (/percentile/.test(call.name) && typeof share === "number") return at(share);
    if (/^(sum|count_if)$/.test(call.name)) return ifNumber(average * taken);
    return /^(avg|mean|median)$/.test(call.name) ? ifNumber(average) : undefined;
  });
}

function ifNumber(value: number): number | undefined {
  return Number.isFinite(value) ? value : undefined;
}
