import type { Datum } from "../../data/types";
import type { JoinKeys } from "../logical/join-keys";
import { isSameType } from "../values/data-types";
import { columnOf } from "./column-estimates";
import type { Rows } from "./estimate";
import { rowKeys } from "./sample";

export type Both<T> = readonly [left: T, right: T];

/** How many keys the two sides of a join likely have in common. `counts` are those that each has. */
export function sharedKeys(
  keys: JoinKeys,
  sides: Both<Rows>,
  counts: Both<number>,
): { shared: number; isSeen: boolean } {
  if (keys.left.length === 0) return { shared: 1, isSeen: false };
  const assumed = Math.min(...counts, amongPools(keys, sides, counts)) * overlapOf(keys, ...sides);
  const seen = bySamples(keys, sides, counts, assumed);
  return { shared: seen ?? assumed, isSeen: seen !== undefined };
}

/** The column with fewer values is taken to have none that the other lacks, but each side keeps its own part of them. */
function amongPools(
  { left: [key, more], right: [other] }: JoinKeys,
  [left, right]: Both<Rows>,
  counts: Both<number>,
): number {
  if (!key || !other || more) return Infinity;
  const [first, second] = [columnOf(key, left).pool, columnOf(other, right).pool];
  if (first?.name === second?.name) return Infinity;
  return (counts[0] * counts[1]) / Math.max(1, first?.values ?? counts[0], second?.values ?? counts[1]);
}

/** A sample with this share of a side's keys shows which of the other side's it has. */
const FULL_COVERAGE = 0.9;

function bySamples(
  keys: JoinKeys,
  sides: Both<Rows>,
  counts: Both<number>,
  assumed: number,
): number | undefined {
  if (!keys.left.every(({ type }, index) => isSameType(type, keys.right[index]?.type ?? type)))
    return undefined;
  const [first, second] = [keys.left, keys.right].map((own, side) => {
    const { valuesOf, sample } = sides[side] as Rows;
    return new Set<Datum>(rowKeys(own.map(valuesOf), sample.size));
  }) as [Set<Datum>, Set<Datum>];
  if (first.has(undefined) || second.has(undefined)) return undefined;
  const coverages = [first.size / counts[0], second.size / counts[1]].map((share) => Math.min(1, share));
  const seen = coverages.reduce((product, share) => product * share);
  const common = [...first].filter((key) => second.has(key)).length;
  const isTelling =
    Math.min(...coverages) >= FULL_COVERAGE ||
    (Math.max(...coverages) >= FULL_COVERAGE && assumed * seen >= 3);
  return isTelling ? Math.min(...counts, common / seen) : undefined;
}

/** The share of the narrower range of keys that lies in the other. */
function overlapOf(keys: JoinKeys, left: Rows, right: Rows): number {
  const shares = keys.left.map((key, index) => {
    const [first, second] = [columnOf(key, left).range, columnOf(keys.right[index] ?? key, right).range];
    if (!first || !second) return 1;
    const common = Math.min(first.max, second.max) - Math.max(first.min, second.min) + 1;
    return Math.max(0, common) / (Math.min(first.max - first.min, second.max - second.min) + 1) || 0;
  });
  return Math.min(1, ...shares);
}
