import type { Amount } from "./amount";
import type { Datum, Field, Likely, Row, Scalar } from "./types";

export interface DataFile {
  readonly path: string;
  readonly size: number;
  /** How far the true size may lie to either side, where a listing shows "1.2 G". */
  readonly rounding?: number;
  /** Where a table's log states them. */
  readonly statedRows?: number;
}

/** How files are read. */
export interface DataSource {
  /** Short and in lower case: "parquet", "orc", "csv", "json", "text", or any other. */
  readonly format: string;
  /** The reader's options, by their names in lower case. Undefined where some are not known. */
  readonly options: ReadonlyMap<string, string> | undefined;
  /** The whole data schema, where only some fields are asked for. It gives each CSV column its position. */
  readonly fields?: readonly Field[];
}

/** What some files hold, under the fields that they are read with. */
export interface Contents {
  /** One for each file, in the order given. */
  readonly files: readonly FileContents[];
  /** One for each field, over all the files. */
  readonly columns: readonly ColumnFacts[];
  /** For the hover: "the footers of 8 files, and 2,000 sampled rows", "sizes alone, assuming 25 B a row". */
  readonly basis: string;
  /** Something that was asked for has yet to arrive. */
  readonly isLoading: boolean;
}

export interface FileContents {
  readonly rows: Amount;
  /** Parquet's row groups and ORC's stripes, each with the offset that decides which split reads it. */
  readonly groups?: readonly { readonly offset: number; readonly rows: number }[];
  /** Rows that the file certainly holds, in its order. It is all of them where there are `rows.max`. */
  readonly sample: readonly Row[];
  /** One field of the same rows, with what is likely where the sample has nothing sure. */
  readonly likely?: (field: number) => readonly (Likely | undefined)[];
}

export interface ColumnFacts {
  /** Null counts as one value. */
  readonly distinct: Amount;
  readonly nulls: Amount;
  /** Sure bounds of the values that are not null. */
  readonly range?: { readonly min: Scalar; readonly max: Scalar };
  /** The bytes that one value takes after the fixed part of an UnsafeRow, before padding. */
  readonly bytes: Amount;
  readonly glimpse?: () => Glimpse | undefined;
  /** How many rows in a row likely have the same value. */
  readonly repeats?: number;
}

/** Values that a column likely has, in their likely shares. They serve estimates alone. */
export interface Glimpse {
  readonly values: readonly Scalar[];
  /** The files hold the rows in the order of this column, and so are these values. */
  readonly isOrdered: boolean;
}

/** What a function of the job's gave for some sampled rows. It serves estimates alone. */
export interface Trial {
  /** The share of the rows that a filter kept, or the results that one row gave. */
  readonly rowsPerInput: number;
  readonly fields: readonly TriedField[];
}

export interface TriedField {
  readonly values: readonly Datum[];
  /** The position of the argument or column whose value it had in every row. */
  readonly source?: number;
}
