import {
  ILLEGIBLE,
  type DecodedColumn,
  type Excerpt,
  type Footer,
  type Stored,
  type StoredColumn,
} from "../files/file-data";
import { has } from "../versions";
import { hiveDatum, isReadAsInCsv } from "./hive-text";
import { fits } from "./inferred-types";
import type { Reading } from "./reading";
import { areSameTypes, typeOfStored } from "./stored-types";
import { csvDatum, jsonDatum } from "./text-values";
import { type DataType, type Datum, type Field, isNested } from "./types";

/** Where one field's values come from in one file. */
export interface FieldSource {
  readonly stored?: StoredColumn;
  readonly decoded?: DecodedColumn;
  /** How many of the first rows are known to lack the column, and so to be null. */
  readonly lackingRows?: number;
  /** How many decoded rows may have another value than they seem to. */
  readonly irregularRows: number;
  /** Each value is read as a value of the field's type, and none as null. */
  readonly fits: boolean;
  datumOf(value: Stored): Datum;
}

export interface FileData {
  readonly footer?: Footer;
  readonly excerpt?: Excerpt;
}

const UNKNOWN_SOURCE: FieldSource = { irregularRows: 0, fits: false, datumOf: () => undefined };
const INTEGER_KINDS = ["byte", "short", "int", "long"];

/** `schema` is all the fields that the files are read with, as far as they are known. */
export function fieldSource(
  field: Field,
  schema: readonly Field[],
  data: FileData,
  reading: Reading,
): FieldSource {
  if (data.footer) return footerSource(field, data.footer, data.excerpt, reading);
  const { excerpt } = data;
  const isCorruptColumn = reading.format !== "text" && field.name === reading.corruptColumn;
  if (!excerpt || isCorruptColumn) return UNKNOWN_SOURCE;
  const position = positionOf(field, schema, excerpt, reading);
  if (position === undefined) return UNKNOWN_SOURCE;
  const decoded = excerpt.columns[position];
  const { rows = 0, from = 0 } = excerpt.irregular ?? {};
  const irregularRows = !decoded || position >= from ? rows : 0;
  if (!decoded) return { ...UNKNOWN_SOURCE, lackingRows: excerpt.rows, irregularRows, fits: true };
  const isHive = reading.format === "hive";
  const convert = reading.format === "json" ? jsonDatum : isHive ? hiveDatum : csvDatum;
  const datumOf = (value: Stored): Datum => convert(String(value), field.type, reading);
  const isFit = fits(decoded.shape, field.type, reading) && (!isHive || isReadAsInCsv(field.type));
  return { decoded, irregularRows, fits: isFit, datumOf };
}

/** Past the end where the file has no such column. */
function positionOf(
  field: Field,
  schema: readonly Field[],
  excerpt: Excerpt,
  reading: Reading,
): number | undefined {
  if (reading.format === "text") return field.type.kind === "string" ? 0 : undefined;
  if (reading.format === "json") {
    // JSON's names keep their case, whatever spark.sql.caseSensitive says.
    const position = excerpt.columns.findIndex(({ name }) => name === field.name);
    return position < 0 ? Infinity : position;
  }
  const columns = schema.filter(({ name }) => name !== reading.corruptColumn);
  const position = columns.findIndex(({ name }) => name === field.name);
  // Fewer fields than cells, with a name that belongs elsewhere, may be a part of the schema.
  const cells = excerpt.firstRecord ?? [];
  const named = /^_c\d+$/.test(field.name) ? Number(field.name.slice(2)) : cells.indexOf(field.name);
  const isMisplaced = columns.length < cells.length && named >= 0 && named !== position;
  return position < 0 || isMisplaced ? undefined : position;
}

function footerSource(
  field: Field,
  footer: Footer,
  excerpt: Excerpt | undefined,
  reading: Reading,
): FieldSource {
  const fold = (name: string): string => (reading.isCaseSensitive ? name : name.toLowerCase());
  const [stored, twin] = footer.columns.filter(({ name }) => fold(name) === fold(field.name));
  if (!stored) {
    // Hive's old ORC files name no columns, and are read by position.
    const isNameless =
      reading.format === "orc" && footer.columns.every(({ name }) => name.startsWith("_col"));
    // A field of unknown type may have a default.
    return isNameless || field.type.kind === "unknown"
      ? UNKNOWN_SOURCE
      : { ...UNKNOWN_SOURCE, lackingRows: footer.rows, fits: true };
  }
  const isMatched = stored.name === field.name || has(reading.sparkVersion, "footerNamesIgnoreCase");
  if (twin || !isMatched) return UNKNOWN_SOURCE;
  const decoded = excerpt?.columns[footer.columns.indexOf(stored)];
  const type = typeOfStored(stored.type);
  if (field.type.kind === "string" && type.kind === "binary") {
    const datumOf = (value: Stored): Datum => (/^[\0-~]*$/.test(String(value)) ? value : undefined);
    return reading.format === "orc"
      ? UNKNOWN_SOURCE
      : { stored, decoded, irregularRows: 0, fits: true, datumOf };
  }
  const isKept = isReadAsStored(type, field.type);
  const datumOf = (value: Stored): Datum => (isKept ? storedDatum(value, field.type) : undefined);
  return { stored, decoded, irregularRows: 0, fits: isKept, datumOf };
}

function isReadAsStored(stored: DataType, wanted: DataType): boolean {
  const width = INTEGER_KINDS.indexOf(stored.kind);
  return areSameTypes(stored, wanted) || (width >= 0 && INTEGER_KINDS.indexOf(wanted.kind) > width);
}

function storedDatum(value: Stored, type: DataType): Datum {
  if (type.kind === "string") return String(value).includes(ILLEGIBLE) ? undefined : value;
  return typeof value === "string" || type.kind === "unknown" ? undefined : value;
}

/**
 * Whether a malformed value of one field could change others of its row. Spark 2 nulls the whole row,
 * and Jackson loses its place inside a nested value.
 */
export function maySpoilRows(schema: readonly Field[], data: FileData, reading: Reading): boolean {
  if (reading.format !== "csv" && reading.format !== "json") return false;
  const isContained =
    has(reading.sparkVersion, "malformedFieldsSpareTheirRow") && !data.excerpt?.oddities?.has("array");
  return schema.some((field) => {
    if (field.name === reading.corruptColumn || (isContained && !isNested(field.type))) return false;
    return !fieldSource(field, schema, data, reading).fits;
  });
}
