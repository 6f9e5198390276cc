import { spreadPositions } from "../../data/rank";
import { sum } from "../../data/sum";
import type { Datum } from "../../data/types";
import { finalize, mix } from "../../jvm/murmur3";
import type { Vector } from "../logical/evaluate";
import type { Cells } from "../values/cells";
import { byIndex } from "../values/memoised";

/** Some rows of a plan, held by column. */
export interface Sample {
  readonly size: number;
  /** For each row, whether the plan certainly gives it. */
  readonly certain: readonly boolean[];
  /** Whether the plan gives no row but these. */
  readonly isWhole: boolean;
  column(index: number): Vector;
  /** The same rows, with what is likely where nothing is sure. It serves estimates alone. */
  likely(index: number): Cells;
}

/** More rows than this are not carried from step to step. */
export const MOST_SAMPLED_ROWS = 5000;

export const NO_SAMPLE: Sample = { size: 0, certain: [], isWhole: false, column: () => [], likely: () => [] };

export function sampleOf(
  certain: readonly boolean[],
  isWhole: boolean,
  column: (index: number) => Vector,
  likely?: (index: number) => Cells,
): Sample {
  const sure = byIndex(column);
  const either = (index: number): Cells =>
    likely && sure(index).includes(undefined) ? likely(index) : sure(index);
  const sample = { size: certain.length, certain, isWhole, column: sure, likely: byIndex(either) };
  if (sample.size <= MOST_SAMPLED_ROWS) return sample;
  const rows = spreadPositions(sample.size, MOST_SAMPLED_ROWS / 2);
  return picked(sample, rows, (row) => certain[row] === true, false);
}

/** The rows at these positions. */
export function picked(
  sample: Sample,
  rows: readonly number[],
  isCertain: (row: number) => boolean,
  isWhole = sample.isWhole,
): Sample {
  const pick = <T>(values: readonly T[]): (T | undefined)[] => rows.map((row) => values[row]);
  return sampleOf(
    rows.map(isCertain),
    isWhole,
    (index) => pick(sample.column(index)),
    (index) => pick(sample.likely(index)),
  );
}

/** The same rows, any of which may be missing. */
export function doubted(sample: Sample, isWhole = sample.isWhole): Sample {
  return { ...sample, certain: sample.certain.map(() => false), isWhole };
}

export function joinedEndToEnd(samples: readonly Sample[]): Sample {
  return sampleOf(
    samples.flatMap(({ certain }) => certain),
    samples.every(({ isWhole }) => isWhole),
    (index) => samples.flatMap((each) => each.column(index)),
    (index) => samples.flatMap((each) => each.likely(index)),
  );
}

/** Evenly spread from 0 up to 1, and the same for the same arguments. */
export function noise(first: number, second = 0): number {
  return (finalize(mix(mix(0, first), second), 8) >>> 0) / 2 ** 32;
}

/** `noise`, in a normal distribution. `second` must not be 0. */
export function normalNoise(first: number, second: number): number {
  return Math.sqrt(-2 * Math.log(1 - noise(first, second))) * Math.cos(2 * Math.PI * noise(first, -second));
}

/** Spark 2 groups it apart from 0.0, and later releases with it. */
export function isNegativeZero(value: Datum): boolean {
  return Object.is(value, -0);
}

/** A value that is equal for rows with equal values, for each row. Undefined where that is not known. */
export function rowKeys(vectors: readonly Vector[], size: number): Vector {
  const [only] = vectors;
  if (only && vectors.length === 1)
    return only.some(isNegativeZero)
      ? only.map((value) => (isNegativeZero(value) ? undefined : value))
      : only;
  return Array.from({ length: size }, (_, row) => {
    const values = vectors.map((vector) => vector[row]);
    return values.includes(undefined) || values.some(isNegativeZero)
      ? undefined
      : JSON.stringify(values.map(keptApart));
  });
}

/** JSON would write NaN and the infinities as null. */
function keptApart(value: Datum): unknown {
  return typeof value === "number" && !Number.isFinite(value) ? [String(value)] : value;
}

/** How often each known key occurs. */
export function tally(keys: Vector): Map<Datum, number> {
  const counts = new Map<Datum, number>();
  for (const key of keys) if (key !== undefined) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** How many values so many rows have, by the `tally` of a sample: Haas and Stokes' first-order jackknife. */
export function scaledDistinct(counts: ReadonlyMap<Datum, number>, rows: number): number {
  const [seen, once] = [
    sum(counts.values(), (count) => count),
    sum(counts.values(), (count) => Number(count === 1)),
  ];
  return (seen * counts.size) / (seen - once + once * Math.min(1, seen / rows));
}
