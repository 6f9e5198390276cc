import type { Reason } from "../reason";

/** Spark SQL's types. Varchar is a string, and every interval is one kind. */
export type DataType =
  /** `isLocal` marks TIMESTAMP_NTZ, and `isPadded` CHAR. */
  | { readonly kind: AtomicKind; readonly isLocal?: true; readonly isPadded?: true }
  | { readonly kind: "decimal"; readonly precision: number; readonly scale: number }
  | { readonly kind: "array"; readonly element: DataType }
  | { readonly kind: "map"; readonly key: DataType; readonly value: DataType }
  | { readonly kind: "struct"; readonly fields: readonly Field[] };

export function isNested({ kind }: DataType): boolean {
  return kind === "struct" || kind === "array" || kind === "map";
}

/** "unknown" is a type that we could not work out, and "null" is Spark's own NullType. */
export type AtomicKind =
  | "boolean"
  | "byte"
  | "short"
  | "int"
  | "long"
  | "float"
  | "double"
  | "string"
  | "binary"
  | "date"
  | "timestamp"
  | "interval"
  | "null"
  | "unknown";

export interface Field {
  readonly name: string;
  readonly type: DataType;
  /** True unless it is stated. */
  readonly nullable?: boolean;
  /** It holds a number of the JVM, which may be a primitive or a boxed one. */
  readonly mayBeRequired?: boolean;
}

export interface Schema {
  readonly fields: readonly Field[];
  /** Present where there may be further columns, or these in another order. */
  readonly open?: Reason;
}

/** A date is its days since 1970, and a timestamp its microseconds. A decimal is the nearest double. */
export type Scalar = null | boolean | number | string;

/** Undefined where it is not known: a nested value, bytes, a long past 2^53, a time in an unknown zone. */
export type Datum = Scalar | undefined;

/** What a value likely is. A struct lists its fields, and a map its pairs. */
export type Likely = Scalar | readonly Likely[];

export type Row = readonly Datum[];
