import { barsBounds, type Reason } from "./reason";

/**
 * A number of partitions, tasks or files: exact, bounded, or unknown with its reason. `likely` is an
 * estimate from the data, where there is one.
 */
export type Count =
  | { readonly kind: "exact"; readonly value: number }
  | {
      readonly kind: "range";
      readonly min: number;
      readonly max: number;
      readonly reason: Reason;
      readonly likely?: number;
    }
  | { readonly kind: "unknown"; readonly reason: Reason; readonly likely?: number };

export function exact(value: number): Count {
  return { kind: "exact", value };
}

export function range(min: number, max: number, reason: Reason): Count {
  return min === max ? exact(min) : { kind: "range", min, max, reason };
}

/** NaN where there is no estimate, which arithmetic hands on. */
export function likelyOf(count: Count): number {
  return count.kind === "exact" ? count.value : (count.likely ?? NaN);
}

/** The count with this estimate in the place of its own, moved inside the bounds. */
export function withLikely(count: Count, likely: number): Count {
  if (count.kind === "exact" || (!Number.isFinite(likely) && count.likely === undefined)) return count;
  const { min, max } = bounds(count);
  return {
    ...count,
    likely: Number.isFinite(likely) ? Math.min(max, Math.max(min, Math.round(likely))) : undefined,
  };
}

/** Like `anyOf`, where the first alternative is the likely one. */
export function likeliest(counts: readonly Count[], reason: Reason): Count {
  const [first, ...others] = counts;
  if (!first || others.length === 0) return first ?? { kind: "unknown", reason };
  return withLikely(anyOf(counts, reason), likelyOf(first));
}

export interface Bounds {
  readonly min: number;
  readonly max: number;
}

/** An unknown count lies anywhere from zero up. */
export function bounds(count: Count): Bounds {
  switch (count.kind) {
    case "exact":
      return { min: count.value, max: count.value };
    case "range":
      return count;
    case "unknown":
      return { min: 0, max: Infinity };
  }
}

/** Applies a function that never falls as one of its arguments grows: sum, product, min, max. */
export function combine(counts: readonly Count[], apply: (values: number[]) => number): Count {
  const min = apply(counts.map((count) => bounds(count).min));
  const max = apply(counts.map((count) => bounds(count).max));
  const reason = reasonOf(counts);
  if (!reason) return exact(min);
  const bounded = Number.isFinite(max) && !barsBounds(reason);
  return withLikely(
    bounded ? range(min, max, reason) : { kind: "unknown", reason },
    apply(counts.map(likelyOf)),
  );
}

export function sum(counts: readonly Count[]): Count {
  return combine(counts, (values) => values.reduce((total, value) => total + value, 0));
}

export function largest(counts: readonly Count[]): Count {
  return combine(counts, (values) => values.reduce((most, value) => Math.max(most, value), 0));
}

export function smaller(first: Count, second: Count): Count {
  return combine([first, second], (values) => Math.min(...values));
}

/** The narrowest count that holds each of the alternatives. `reason` says why there are several. */
export function anyOf(counts: readonly Count[], reason: Reason): Count {
  const open = counts.find((count) => count.kind === "unknown");
  const estimates = new Set(counts.map(likelyOf));
  const [likely = NaN] = estimates.size === 1 ? estimates : [];
  if (open) return withLikely(open, likely);
  const all = counts.map(bounds);
  const min = all.reduce((least, each) => Math.min(least, each.min), Infinity);
  const max = all.reduce((most, each) => Math.max(most, each.max), 0);
  const widest = counts.find((count) => count.kind === "range" && count.min === min && count.max === max);
  return withLikely(widest ?? range(min, max, reason), likely);
}

/** Whether it is not settled, and 1 is among its values. */
export function mayBeOne(count: Count | undefined): count is Exclude<Count, { kind: "exact" }> {
  return count !== undefined && count.kind !== "exact" && bounds(count).min <= 1 && bounds(count).max > 1;
}

export function sameCount(first: Count, second: Count): boolean {
  return bounds(first).min === bounds(second).min && bounds(first).max === bounds(second).max;
}

function reasonOf(counts: readonly Count[]): Reason | undefined {
  const open = counts.find((count) => count.kind === "unknown");
  return (open ?? counts.find((count) => count.kind === "range"))?.reason;
}
