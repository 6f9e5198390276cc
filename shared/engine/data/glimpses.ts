import type { FieldInFile } from "./column-facts";
import type { Glimpse } from "./contents";
import { likelyScalar } from "./likely-values";
import { rankOf, spreadOver } from "./rank";
import { sum } from "./sum";
import { type DataType, type Scalar, isNested } from "./types";

export const GLIMPSED_VALUES = 2000;

/** One file, with its sampled values in their order. */
interface Glanced extends FieldInFile {
  readonly values: readonly Scalar[];
}

/** Only for a column that a sample of rows misses: one that is in the files' order, or whose values prove nothing. */
export function glimpseOf(type: DataType, parts: readonly FieldInFile[], rows: number): Glimpse | undefined {
  if (isNested(type)) return undefined;
  const files = parts.map((part): Glanced => {
    const sampled = (part.decoded?.sample ?? []).filter((value) => value !== undefined);
    const values = sampled.map((value) =>
      value === null ? null : (part.datumOf(value) ?? likelyScalar(value, type)),
    );
    return { ...part, values };
  });
  const hasFooters = parts.some(({ stored }) => stored);
  const span = hasFooters ? spanOf(files) : undefined;
  const isOrdered = hasFooters ? !!span && haveOwnStretches(files, span, rows) : areInOrder(files, rows);
  if (!isOrdered && !["timestamp", "unknown"].includes(type.kind)) return undefined;
  // Of Parquet and ORC only the first rows are read.
  const decoded = sum(parts, (part) => part.decoded?.rows ?? 0);
  const values =
    span && (decoded === 0 || (isOrdered && decoded < rows))
      ? anywhereIn(span)
      : spreadOver(
          files.flatMap((file) => file.values),
          GLIMPSED_VALUES,
        );
  return values.length === 0
    ? undefined
    : { values: isOrdered ? values.toSorted(ascending) : values, isOrdered };
}

function ascending(first: Scalar, second: Scalar): number {
  return (
    Number((first ?? -Infinity) > (second ?? -Infinity)) -
    Number((first ?? -Infinity) < (second ?? -Infinity))
  );
}

type Span = readonly [least: number, most: number];

function statedEnds({ stored }: Glanced): number[] {
  const range = stored?.range ?? stored?.likelyRange;
  return range ? [Number(range.min), Number(range.max)] : [];
}

function numbersIn({ values }: Glanced): number[] {
  return values.filter((value) => value !== null).map(Number);
}

function spanOf(files: readonly Glanced[]): Span | undefined {
  const known = files
    .map((file) => [...statedEnds(file), ...numbersIn(file)])
    .filter(({ length }) => length > 0);
  const [least, most] = [
    Math.min(...known.map((all) => Math.min(...all))),
    Math.max(...known.map((all) => Math.max(...all))),
  ];
  // Without the footers' ranges, the true ends lie about half a gap beyond those that were seen.
  const isStated = files.every((file) => statedEnds(file).length > 0);
  const margin = isStated ? 0 : Math.floor((most - least) / Math.max(1, known.length - 1) / 2);
  return most > least ? [least - margin, most + margin] : undefined;
}

function anywhereIn([least, most]: Span): number[] {
  const isWhole = Number.isInteger(least) && Number.isInteger(most);
  return Array.from({ length: GLIMPSED_VALUES }, (_, index) =>
    isWhole ? least + Math.floor(rankOf(index) * (most - least + 1)) : least + rankOf(index) * (most - least),
  );
}

/** Rows that are in a column's order span no more than this many times their share of its values. */
const MOST_OVERLAP = 1.5;

function isNarrow(shareOfValues: number, shareOfRows: number): boolean {
  return shareOfRows * MOST_OVERLAP < 1 && shareOfValues <= shareOfRows * MOST_OVERLAP;
}

function haveOwnStretches(files: readonly Glanced[], [least, most]: Span, rows: number): boolean {
  return files.every((file) => {
    const read = numbersIn(file);
    const [ends, count] =
      read.length > 0 ? [read, file.decoded?.rows ?? 0] : [statedEnds(file), file.rows.likely];
    return (
      ends.length === 0 || isNarrow((Math.max(...ends) - Math.min(...ends)) / (most - least), count / rows)
    );
  });
}

/** A text file is sampled all through, so each half of its sample stands for half of it. */
function areInOrder(files: readonly Glanced[], rows: number): boolean {
  const all = files.flatMap(({ values }) => values).sort(ascending);
  return files.every(({ values, rows: own }) =>
    [values.slice(0, values.length >> 1), values.slice(values.length >> 1)].every((half) => {
      const sorted = half.toSorted(ascending);
      const spanned = all.lastIndexOf(sorted.at(-1) ?? null) - all.indexOf(sorted[0] ?? null);
      return (
        half.length > 1 &&
        isNarrow(spanned / all.length, Math.max(half.length / all.length, own.likely / rows / 2))
      );
    }),
  );
}
