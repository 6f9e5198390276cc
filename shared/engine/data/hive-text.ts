// `LazySimpleSerDe`, which reads a Hive text table.
import { type HiveSyntax } from "../files/file-data";
import { JAVA_DOUBLE } from "./looks";
import type { Reading } from "./reading";
import { csvDatum } from "./text-values";
import type { DataType, Datum } from "./types";

type Properties = ReadonlyMap<string, string>;

export function isSimpleSerDe(properties: Properties): boolean {
  return properties.get("serde")?.endsWith("LazySimpleSerDe") ?? true;
}

/** Undefined for another SerDe, and for a separator past ASCII, where Hive cuts inside characters. */
export function hiveSyntaxOf(properties: Properties): HiveSyntax | undefined {
  const sep = hiveSeparator(properties.get("field.delim") ?? properties.get("serialization.format") ?? "1");
  return sep !== undefined && isSimpleSerDe(properties)
    ? { format: "hive", sep, nullValue: properties.get("serialization.null.format") ?? "\\N" }
    : undefined;
}

/** `LazyUtils.getByte`: a number that fits a signed byte, or else the first character, cut down to a byte. */
export function hiveSeparator(written: string): string | undefined {
  const number = /^[+-]?\d+$/.test(written) ? Number(written) : NaN;
  const code = number >= -128 && number <= 127 ? number : written.charCodeAt(0);
  return code >= 0 && code <= 127 ? String.fromCharCode(code) : undefined;
}

/** The properties that `hiveSyntaxOf` follows, and those that change no flat value. */
export const HARMLESS_TO_HIVE =
  /^(serde|fileformat|path|(field|line|mapkey|coll?el?ction)\.delim|serialization\.(null\.)?format|comment|external|bucketing_version|transient_\w+|last_modified_\w+|num(files|rows)|(total|rawdata)size|column_stats_accurate|spark\.sql\..*)$/;

const INTEGER = /^[+-]?\d+$/;

const PLAIN_FORMS: Readonly<Partial<Record<DataType["kind"], RegExp>>> = {
  byte: INTEGER,
  short: INTEGER,
  int: INTEGER,
  long: INTEGER,
  float: JAVA_DOUBLE,
  double: JAVA_DOUBLE,
  decimal: /^[+-]?\d+(\.\d+)?$/,
  boolean: /^(true|false)$/i,
  date: /^\d{4}-\d\d-\d\d$/,
  timestamp: /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{1,6})?$/,
};

/** True where Hive's parsers take a text as Spark's do, null where they refuse it, and else undefined. */
export function isPlainToHive(text: string, { kind }: DataType): true | null | undefined {
  const form = PLAIN_FORMS[kind];
  if (form?.test(text)) return true;
  return form && !/\d|true|false|nan|inf/i.test(text) ? null : undefined;
}

/** Hive refuses some fractions and times that CSV takes. */
export function isReadAsInCsv({ kind }: DataType): boolean {
  return !["float", "double", "timestamp"].includes(kind);
}

/** A time is in the zone of the machine that reads it. */
export function hiveDatum(cell: string, type: DataType, reading: Reading): Datum {
  if (type.kind === "timestamp") return undefined;
  return (type.kind === "string" || isPlainToHive(cell, type)) && csvDatum(cell, type, reading);
}
