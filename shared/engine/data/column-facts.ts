import { ILLEGIBLE, type Stored } from "../files/file-data";
import { lazy } from "../lazy";
import { amount, exactly, total, type Amount } from "./amount";
import { assumedDistinct, assumedWidth, fixedWidth } from "./assumptions";
import type { ColumnFacts } from "./contents";
import { likelyDistinct } from "./distinct";
import { rangeOf, type Range } from "./exact-values";
import type { FieldSource } from "./field-sources";
import { glimpseOf } from "./glimpses";
import { sum } from "./sum";
import type { DataType } from "./types";

/** One field in a file that was looked into. */
export interface FieldInFile extends FieldSource {
  readonly rows: Amount;
  /** False where what was read serves for estimates only. */
  readonly isSure: boolean;
}

/** `rows` is those of all files, and `unseen` the most that the files without a part may have. */
export function columnFacts(
  type: DataType,
  parts: readonly FieldInFile[],
  rows: Amount,
  unseen: number,
): ColumnFacts {
  const filled = parts
    .filter((part) => part.rows.max > 0)
    .map((part) => ({ ...part, values: valuesOf(part) }));
  const known = total(filled.map(nullsOf));
  const nullShare =
    known.likely /
    Math.max(
      1,
      sum(filled, (part) => part.rows.likely),
    );
  const nulls = amount(known.min, known.max + unseen, Math.round(nullShare * rows.likely));
  const withValues = filled.filter((part) => !part.isSure || nullsOf(part).min < part.rows.max);
  const range = unseen > 0 ? undefined : commonRange(withValues, type);
  const column = { type, parts: withValues, rows, nulls, range, isAllSeen: unseen === 0 };
  const glimpse = lazy(() => glimpseOf(type, filled, rows.likely));
  return {
    distinct: distinctOf(column),
    nulls,
    range,
    bytes: bytesOf(column),
    glimpse,
    repeats: repeatsOf(filled),
  };
}

function repeatsOf(parts: readonly FieldInFile[]): number | undefined {
  const decoded = parts.flatMap(({ decoded }) => decoded ?? []);
  const values = sum(decoded, (each) => each.values);
  // Nulls between two values are not counted, so they would make a run of them.
  if (2 * values < sum(decoded, ({ rows }) => rows)) return undefined;
  return values / sum(decoded, ({ changes }) => changes + 1) || undefined;
}

interface Part extends FieldInFile {
  readonly values: Values;
}

interface Column {
  readonly type: DataType;
  /** Those that may hold a value. */
  readonly parts: readonly Part[];
  readonly rows: Amount;
  readonly nulls: Amount;
  readonly range?: Range;
  readonly isAllSeen: boolean;
}

/** A tally, read as the field's type. */
interface Values {
  /** Those that rows have, and those that dictionaries name besides. */
  readonly present: readonly Stored[];
  readonly possible: readonly Stored[];
  /** The most different values that the rest could be, and their rows. */
  readonly unknown: number;
  readonly unknownRows: number;
  readonly malformedRows: number;
  /** The file has no others. */
  readonly isComplete: boolean;
}

function valuesOf({ decoded, datumOf, isSure }: FieldInFile): Values {
  const values = {
    present: [] as Stored[],
    possible: [] as Stored[],
    unknown: 0,
    unknownRows: 0,
    malformedRows: 0,
  };
  for (const [stored, { rows }] of decoded?.tally ?? []) {
    const datum = datumOf(stored);
    if (datum === null) values.malformedRows += rows;
    else if (datum !== undefined) (rows > 0 ? values.present : values.possible).push(datum);
    else {
      // Different bytes may have been made illegible alike.
      values.unknown += String(stored).includes(ILLEGIBLE) ? Infinity : 1;
      values.unknownRows += rows;
    }
  }
  return { ...values, isComplete: isSure && decoded?.isClosed === true && decoded.rate === 1 };
}

function nullsOf({
  rows,
  stored,
  decoded,
  lackingRows = 0,
  irregularRows,
  fits,
  isSure,
  values,
}: Part): Amount {
  if (stored?.nulls !== undefined) {
    return isSure && fits ? exactly(stored.nulls) : amount(0, rows.max, stored.nulls);
  }
  const seen = decoded?.rows ?? lackingRows;
  const blank = seen - (decoded?.values ?? 0);
  const likely = ((blank + values.malformedRows / (decoded?.rate ?? 1)) * rows.likely) / Math.max(1, seen);
  if (!isSure) return amount(0, rows.max, likely);
  const untallied = !decoded || decoded.rate === 1 ? 0 : decoded.values;
  const doubtful = fits ? 0 : values.unknownRows + untallied;
  const least = blank + values.malformedRows;
  return amount(
    Math.max(0, least - irregularRows),
    Math.min(rows.max, least + doubtful + rows.max - seen),
    likely,
  );
}

const COUNTABLE_KINDS = ["byte", "short", "int", "long", "date"];

function commonRange(parts: readonly Part[], type: DataType): Range | undefined {
  const ends = parts.flatMap((part) => endsOf(part, type) ?? NaN);
  return rangeOf(ends);
}

function endsOf({ stored, decoded, values, fits, isSure }: Part, type: DataType): Stored[] | undefined {
  if (!isSure) return undefined;
  if (values.isComplete && values.unknown === 0) {
    const all = [...values.present, ...values.possible];
    const range = rangeOf(all);
    return range ? [range.min, range.max] : all.length === 0 ? [] : undefined;
  }
  if (!fits) return undefined;
  if (stored?.range) return [stored.range.min, stored.range.max];
  if (!decoded?.isClosed) return undefined;
  const ends = [decoded.numbers.min, decoded.numbers.max];
  const isInteger = type.kind !== "date" && COUNTABLE_KINDS.includes(type.kind);
  return type.kind === "double" || (isInteger && ends.every(Number.isSafeInteger)) ? ends : undefined;
}

function distinctOf(column: Column): Amount {
  const { type, parts, rows, nulls, range, isAllSeen } = column;
  const present = new Set(parts.flatMap((part) => (part.isSure ? part.values.present : [])));
  const limits = [rows.max - nulls.min, valuesIn(range, type)];
  if (isAllSeen && parts.every((part) => part.values.isComplete)) {
    const named = new Set([...present, ...parts.flatMap((part) => part.values.possible)]);
    limits.push(named.size + sum(parts, (part) => part.values.unknown));
  }
  if (isAllSeen) limits.push(sum(parts, mostDistinct));
  // A damaged footer may allow fewer than were decoded.
  const most = Math.max(present.size, Math.min(...limits));
  const least = Math.max(present.size, Number(rows.min > nulls.max));
  const likely = Math.min(most, rows.likely - nulls.likely, Math.max(1, estimatedDistinct(column)));
  return amount(
    Math.min(rows.max, Math.max(least + Number(nulls.min > 0), Number(rows.min > 0))),
    Math.min(rows.max, most + Number(nulls.max > 0)),
    Math.round(likely) + Number(nulls.likely > 0),
  );
}

function mostDistinct({ stored, values, rows, isSure }: Part): number {
  if (values.isComplete) return values.present.length + values.possible.length + values.unknown;
  return isSure && stored?.dictionary?.isComplete ? stored.dictionary.size : rows.max;
}

function valuesIn(range: Range | undefined, type: DataType): number {
  if (range && range.min === range.max) return 1;
  if (range && COUNTABLE_KINDS.includes(type.kind)) return Number(range.max) - Number(range.min) + 1;
  if (range && type.kind === "decimal")
    return Math.ceil((Number(range.max) - Number(range.min)) * 10 ** type.scale) + 2;
  return type.kind === "boolean"
    ? 2
    : type.kind === "byte"
      ? 2 ** 8
      : type.kind === "short"
        ? 2 ** 16
        : Infinity;
}

function estimatedDistinct({ type, parts, rows }: Column): number {
  const sightings = parts.flatMap(({ decoded, rows }) =>
    decoded?.rows ? { column: decoded, rows: rows.likely } : [],
  );
  const ranges = parts.flatMap(({ stored }) => stored?.range ?? []);
  const span = valuesIn(rangeOf(ranges.flatMap(({ min, max }) => [min, max])), type);
  // Files whose ranges do not overlap tell nothing of those that were not opened.
  const seenShare = sum(parts, (part) => part.rows.likely) / Math.max(1, rows.likely);
  const areApart = sum(ranges, (range) => valuesIn(range, type)) <= span && ranges.length > 1;
  const ceiling = ranges.length < parts.length ? Infinity : areApart ? span / seenShare : span;
  const estimate = likelyDistinct(sightings, rows.likely) ?? dictionaryDistinct(parts, rows.likely);
  const isOpaque = parts.some((part) => part.stored ?? part.decoded);
  return Math.min(ceiling, estimate ?? (isOpaque ? rows.likely : assumedDistinct(type, rows.likely)));
}

/** From ORC's dictionaries, each of a file's first stripe. One that is well used has met most values. */
function dictionaryDistinct(parts: readonly Part[], rows: number): number | undefined {
  const estimates = parts.flatMap(({ stored, rows: own }) => {
    if (!stored?.dictionary) return [];
    const fill = Math.min(1, stored.dictionary.size / own.likely);
    return stored.dictionary.size * (rows / own.likely) ** (fill ** 2);
  });
  return estimates.length > 0 && estimates.length * 2 >= parts.length ? Math.max(...estimates) : undefined;
}

function bytesOf({ type, parts, rows, nulls, isAllSeen }: Column): Amount {
  const fixed = fixedWidth(type);
  if (fixed !== undefined) return exactly(fixed);
  const measures = parts.flatMap(({ decoded, stored, rows }) => {
    const isNumeric = type.kind === "unknown" && decoded && !hasText(decoded);
    if (decoded?.values) {
      const { values, widths } = decoded;
      return {
        bytes: isNumeric ? 0 : stored ? widths.total : values * widthOfText(type, widths.total / values),
        values,
      };
    }
    const values = rows.likely - (stored?.nulls ?? 0);
    return stored?.width === undefined ? [] : { bytes: stored.width * rows.likely, values };
  });
  const measured = sum(measures, (each) => each.values);
  const ofValue = measured > 0 ? sum(measures, (each) => each.bytes) / measured : assumedWidth(type);
  const most = isAllSeen ? Math.max(0, ...parts.map((part) => widestOf(part, type))) : Infinity;
  const isPlain = (part: Part): boolean =>
    type.kind === "string" && part.values.isComplete && part.values.unknown === 0;
  const hasFloor = isAllSeen && nulls.max === 0 && parts.length > 0 && parts.every(isPlain);
  const least = hasFloor ? Math.min(...parts.map((part) => part.decoded?.widths.min ?? 0)) : 0;
  return amount(least, most, ofValue * (1 - nulls.likely / Math.max(1, rows.likely)));
}

/** A JSON object is measured as a struct, which holds no keys. */
function widthOfText(type: DataType, measured: number): number {
  return type.kind === "map" ? assumedWidth(type, (measured - 8) / (8 + assumedWidth(type.value))) : measured;
}

function hasText({ shape, numbers }: NonNullable<FieldSource["decoded"]>): boolean {
  if (shape.looks.size === 0) return Number.isNaN(numbers.min);
  return (["string", "word", "struct", "array", "unsure"] as const).some((look) => shape.looks.has(look));
}

/** Jackson writes a number or a nested value out anew, as 1e6 becomes 1000000.0 and an emoji two escapes. */
const MOST_REWRITING = 4;

function widestOf({ stored, decoded, fits, isSure }: Part, type: DataType): number {
  if (!isSure || !fits || type.kind === "unknown") return Infinity;
  if (!decoded?.isClosed) return stored?.widest ?? Infinity;
  const { widths, shape } = decoded;
  if (stored) return widths.max;
  // Each character of JSON text may open one value of any type in the tree.
  if (type.kind !== "string") return widths.max * emptyBytes(type);
  const isRewritten = (["double", "struct", "array"] as const).some((look) => shape.looks.has(look));
  return widths.max * (isRewritten ? MOST_REWRITING : 1);
}

function emptyBytes(type: DataType): number {
  if (type.kind === "array") return Math.max(24, emptyBytes(type.element));
  if (type.kind === "map") return Math.max(48, emptyBytes(type.value));
  if (type.kind !== "struct") return 24;
  return Math.max(8 + 32 * type.fields.length, ...type.fields.map((field) => emptyBytes(field.type)));
}
