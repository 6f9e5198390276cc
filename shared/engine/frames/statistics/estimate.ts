import type { Bounds } from "../../count";
import { amount, exactly, type Amount } from "../../data/amount";
import { assumedWidth, DAYS, ROWS_A_KEY, STRING_BYTES } from "../../data/assumptions";
import type { Glimpse } from "../../data/contents";
import type { Datum } from "../../data/types";
import { lazy } from "../../lazy";
import { evaluator, type Vector } from "../logical/evaluate";
import type { Attribute, Expression } from "../logical/expression";
import { isRest } from "../logical/open-columns";
import { type Cell, type Cells, datumOf, identityOf } from "../values/cells";
import { isFixedWidth } from "../values/data-types";
import { byIndex } from "../values/memoised";
import { likelyEvaluator } from "./likely-cells";
import { rowKeys, type Sample } from "./sample";

/** What we know of a plan's rows, with sure bounds and likely values. A likely value is NaN where nothing suggests one. */
export interface Estimate {
  readonly rows: Amount;
  readonly sample: Sample;
  /** By its position in the plan's output. */
  column(index: number): ColumnEstimate;
  /** What it rests on: "orders: the footers of 8 files". */
  readonly basis: readonly string[];
}

export interface ColumnEstimate {
  /** Null counts as one value. */
  readonly distinct: Amount;
  /** What a value takes after the fixed part of an UnsafeRow. */
  readonly bytes: Amount;
  /** Sure bounds of its numbers. */
  readonly range?: Bounds;
  readonly mayBeNull: boolean;
  /** Whether it is sure that no two rows have the same value. */
  readonly isUnique?: boolean;
  /** The stored column of whose values it has a random part, and their likely number. */
  readonly pool?: { readonly name: string; readonly values: number };
  readonly glimpse?: () => Glimpse | undefined;
  /** For a rank: how far it likely counts. */
  readonly ranks?: number;
  /** For a count of the rows in each group: its likely mean. */
  readonly groupSize?: number;
  /** How many rows in a row likely have the same value, in the files or since a step has made them of one. */
  readonly repeats?: number;
  /** Whether it has one value in each folder of a scan. */
  readonly isPerFolder?: boolean;
  /** Whether it has one value in each input of a union. */
  readonly isPerInput?: boolean;
}

/** An estimate with the columns that it is of, so that expressions can be estimated over it. */
export interface Rows extends Estimate {
  readonly output: readonly Attribute[];
  valuesOf(expression: Expression): Vector;
  /** The same, with what is likely where they are not sure. */
  likelyValuesOf(expression: Expression): Cells;
}

export function rowsOf(estimate: Estimate, output: readonly Attribute[]): Rows {
  const { sample } = estimate;
  const reading =
    <T>(column: (index: number) => T) =>
    ({ id }: Attribute): T | undefined => {
      const index = output.findIndex((each) => each.id === id);
      return index < 0 ? undefined : column(index);
    };
  const valuesOf = evaluator(sample.size, reading(sample.column));
  // Each step that adds a random column draws other numbers than the last.
  const likely = lazy(() => likelyEvaluator(sample.size, reading(sample.likely), output.length));
  const likelyValuesOf = (expression: Expression): Cells =>
    valuesOf(expression).includes(undefined) ? likely()(expression) : valuesOf(expression);
  return { ...estimate, output, valuesOf, likelyValuesOf };
}

/** `rowKeys`, of the likely values. */
export function likelyKeys(keys: readonly Expression[], input: Rows): Vector {
  return rowKeys(
    keys.map((key) => input.likelyValuesOf(key).map(keyOfCell)),
    input.sample.size,
  );
}

export function keyOfCell(cell: Cell | undefined): Datum {
  return cell === undefined || datumOf(cell) !== undefined ? datumOf(cell) : String(identityOf(cell));
}

/** An estimate whose rows agree with its sample, and whose columns agree with its rows. */
export function estimateFrom(
  given: Amount,
  sample: Sample,
  column: (index: number) => ColumnEstimate,
  basis: readonly string[],
): Estimate {
  const witnessed = sample.certain.filter(Boolean).length;
  const rows = bounded(
    Math.max(given.min, witnessed),
    Math.min(given.max, sample.isWhole ? sample.size : Infinity),
    given.likely,
  );
  const fitted = (own: ColumnEstimate): ColumnEstimate => ({
    ...own,
    distinct: own.isUnique ? rows : within(own.distinct, rows),
  });
  return { rows, sample, basis: [...new Set(basis)], column: byIndex((index) => fitted(column(index))) };
}

/** `amount`, where bounds that meet leave no doubt about the likely value. */
export function bounded(min: number, max: number, likely: number): Amount {
  return min >= max ? exactly(max) : amount(min, max, likely);
}

/** So many rows have at least one value, and no more than one each. */
export function within(distinct: Amount, rows: Amount): Amount {
  const likely = Number.isNaN(rows.likely) ? distinct.likely : Math.min(distinct.likely, rows.likely);
  return bounded(Math.max(distinct.min, Math.min(1, rows.min)), Math.min(distinct.max, rows.max), likely);
}

/** How many of some equally frequent values are met in so many draws. */
export function expectedDistinct(draws: number, values: number): number {
  return values <= 1 || draws <= 1
    ? Math.min(draws, values)
    : values === Infinity
      ? draws
      : -values * Math.expm1(draws * Math.log1p(-1 / values));
}

/** With fewer matches than this, a sample says only that the share is small. */
export const FEWEST_MATCHES = 4;

/** The share of the rows that match, by those of the sample that do. */
export function sampledShare(matches: number, { sample, rows }: Estimate, guess: () => number): number {
  const isTelling = matches >= FEWEST_MATCHES || sample.isWhole || sample.size >= rows.likely;
  if (isTelling) return matches / sample.size;
  return Math.max(Math.min(guess(), (matches + 1) / sample.size), matches / rows.likely || 0);
}

/** A column of the rows that are left when some are dropped. */
export function thinnedColumn(column: ColumnEstimate, before: Amount, after: Amount): ColumnEstimate {
  const { distinct } = column;
  const share = Math.min(1, after.likely / before.likely);
  const likely =
    share < 1
      ? distinct.likely * (1 - (1 - share) ** Math.max(1, before.likely / distinct.likely))
      : distinct.likely;
  const repeats = column.repeats && Math.max(1, column.repeats * share);
  return { ...column, distinct: bounded(0, distinct.max, likely), repeats };
}

const ASSUMED_ROW_BYTES = 160;

/** A column of which only the type is known. */
export function assumedColumn(value: Expression, rows: Amount): ColumnEstimate {
  const { type, nullable } = value;
  const most = type.kind === "boolean" ? 3 : type.kind === "null" ? 1 : Infinity;
  const usual = type.kind === "date" ? DAYS : type.kind === "boolean" ? 2 : Infinity;
  const distinct = amount(
    0,
    most,
    Math.min(usual, Math.max(rows.likely / ROWS_A_KEY, Math.min(rows.likely, ROWS_A_KEY))),
  );
  const likely = isRest(value)
    ? Math.min(
        value.rest.isLikelyEmpty ? 0 : ASSUMED_ROW_BYTES,
        (value.rest.only?.length ?? Infinity) * STRING_BYTES,
      )
    : type.kind === "unknown"
      ? STRING_BYTES / 2
      : assumedWidth(type);
  const bytes = isFixedWidth(type)
    ? exactly(0)
    : type.kind === "decimal" || type.kind === "interval"
      ? exactly(16)
      : amount(0, Infinity, likely);
  return {
    distinct: isRest(value) ? amount(0, Infinity, rows.likely) : distinct,
    bytes,
    mayBeNull: nullable,
  };
}
