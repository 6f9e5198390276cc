/** What a `FileView` reads from inside data files. It is the same whatever schema a job reads them with. */

/** A type in the form of Spark's `DataType.json`: "integer", "decimal(10,2)", or an object. */
export type StoredType =
  | string
  | { readonly type: "array"; readonly elementType: StoredType }
  | { readonly type: "map"; readonly keyType: StoredType; readonly valueType: StoredType }
  | { readonly type: "struct"; readonly fields: readonly StoredField[] };

export interface StoredField {
  readonly name: string;
  readonly type: StoredType;
}

export type FooterFormat = "parquet" | "orc";

export interface Footer {
  readonly fileSize: number;
  /** Its own bytes. */
  readonly length: number;
  readonly rows: number;
  readonly groups: readonly { readonly offset: number; readonly rows: number }[];
  /** The schema that Spark wrote beside the format's own. */
  readonly sparkFields?: readonly StoredField[];
  readonly columns: readonly StoredColumn[];
}

export interface StoredColumn extends StoredField {
  readonly nulls?: number;
  readonly range?: { readonly min: Stored; readonly max: Stored };
  /** ORC: that of its times, which the zones of writer and reader may shift. */
  readonly likelyRange?: { readonly min: number; readonly max: number };
  /** No string or binary value is longer. */
  readonly widest?: number;
  /** About how many bytes a row has in it, in an UnsafeRow. */
  readonly width?: number;
  /** ORC: the size of its dictionary in the first stripe, and whether that is the only stripe. */
  readonly dictionary?: { readonly size: number; readonly isComplete: boolean };
}

/**
 * A value that is not null. From Parquet or ORC it has its column's type, but for a string that only tells it
 * from others, as for a long past 2^53, or a nested value, which a sample has as JSON. From CSV or Hive it is
 * the cell's text. From JSON it is the literal, or for a string one quote and its content.
 */
export type Stored = boolean | number | string;

/** Stands in a `Stored` string for characters that are not known, as it does for invalid UTF-8. */
export const ILLEGIBLE = "\ufffd";

export interface ExcerptRequest {
  readonly syntax: { readonly format: FooterFormat; readonly rows: number } | TextSyntax;
  /** The most to decode, after decompression. */
  readonly bytes: number;
  /** The most rows to keep as a sample, and values to keep of each column. */
  readonly keep: number;
  /** From 0 up to 1. It chooses the sampled rows, since files that are snapshots of one table have the same in the same places. */
  readonly salt?: number;
}

export type TextSyntax =
  | { readonly format: "text"; readonly lineSep?: string }
  | { readonly format: "json"; readonly lineSep?: string; readonly multiLine: boolean }
  | HiveSyntax
  | CsvSyntax;

export interface HiveSyntax {
  readonly format: "hive";
  readonly sep: string;
  readonly nullValue: string;
}

export interface CsvSyntax {
  readonly format: "csv";
  readonly encoding: "utf8" | "latin1";
  readonly header: boolean;
  readonly multiLine: boolean;
  readonly sep: string;
  /** Each of these three is one character, or empty for none. */
  readonly quote: string;
  readonly escape: string;
  readonly comment: string;
  readonly nullValue: string;
  readonly trimsLeading: boolean;
  readonly trimsTrailing: boolean;
}

/** What the first rows of a file hold, and in plain text some stretches further on. */
export interface Excerpt {
  readonly fileSize: number;
  readonly rows: number;
  /** How much of the file those rows are. It is 1 only for all of it. */
  readonly share: number;
  /** The length of each column's `sample`. */
  readonly sampled: number;
  readonly columns: readonly DecodedColumn[];
  /** Text rows that Spark may read in ways of its own, from the column at `from` on. */
  readonly irregular?: { readonly rows: number; readonly from: number };
  /** CSV: the cells of the first record. Undefined stands for the rest of an irregular one. */
  readonly firstRecord?: readonly (string | null | undefined)[];
  /** JSON: what lines held other than one object. An "unsure" one may or may not be corrupt. */
  readonly oddities?: ReadonlySet<"array" | "corrupt" | "unsure">;
}

export interface DecodedColumn {
  readonly name: string;
  /** How many rows were decoded, and how many of them had a value. */
  readonly rows: number;
  readonly values: number;
  /** How often a value differs from that of the row before. */
  readonly changes: number;
  /** From the same rows in every column. Undefined where it was not decoded. */
  readonly sample: readonly (Stored | null | undefined)[];
  /** The values whose `rank` is under `rate`. All files rank a value alike, so tallies can be merged. */
  readonly tally: ReadonlyMap<Stored, Occurrences>;
  readonly rate: number;
  /** The file holds no value but those decoded or in the dictionaries that were read. */
  readonly isClosed: boolean;
  /** In bytes: all the values together, and the extremes. */
  readonly widths: { readonly total: number; readonly min: number; readonly max: number };
  /** The least and greatest value as a number, or NaN if any is not one. */
  readonly numbers: { readonly min: number; readonly max: number };
  readonly shape: Shape;
}

/** A value that only a dictionary names has no rows. */
export interface Occurrences {
  readonly rank: number;
  readonly rows: number;
  /** Equal neighbours count once. */
  readonly runs: number;
}

/** What the values of a CSV or JSON column look like, which is all that Spark's inference goes by. */
export interface Shape {
  readonly looks: ReadonlySet<Look>;
  /** Of the longest "huge" integer. */
  readonly digits: number;
  readonly fields: ReadonlyMap<string, Shape>;
  readonly element?: Shape;
}

/**
 * A "huge" integer is past a long. An "odd" number is a double or a decimal, as "1e3" and "5." are.
 * A "word" is a string with no digit, which no date format can match. "empty" is "", and "header" a cell of a
 * line that repeats the header.
 */
export type Look =
  | "int"
  | "long"
  | "huge"
  | "double"
  | "odd"
  | "boolean"
  | "date"
  | "timestamp"
  | "string"
  | "word"
  | "empty"
  | "header"
  | "struct"
  | "array"
  | "unsure";
