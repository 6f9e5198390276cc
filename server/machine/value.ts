import type { Reason } from "../../shared/engine/reason";
import type { RecordClass } from "./declared-types";
import type { Doubt } from "./heap";
import type { NativeObject } from "./native";

/** A 32-bit integer is a `number` and a wider one a `bigint`, so that the commonest records cost no allocation. */
export type Value =
  | number
  | bigint
  | string
  | boolean
  | null
  | Unit
  | Boxed
  | TupleValue
  | FunctionValue
  | Instance
  | NativeObject
  | Unknown;

export interface Unit {
  readonly kind: "unit";
}

export const UNIT: Unit = { kind: "unit" };

/** The other primitives that Spark knows. A char holds its UTF-16 code unit. */
export interface Boxed {
  readonly kind: "double" | "float" | "char" | "short" | "byte";
  readonly value: number;
}

export interface TupleValue {
  readonly kind: "tuple";
  readonly items: readonly Value[];
}

export interface FunctionValue {
  readonly kind: "function";
  /** Absent where any number will do, as for a function that takes several as one tuple. */
  readonly arity?: number;
  call(args: readonly Value[]): Value;
  /** Whether it plainly uses nothing but its arguments, so that running it cannot change the job's state. */
  isSelfContained?(): boolean;
  /** For partial functions: the result, or undefined where no case matches. */
  callIfDefined?(argument: Value): Value | undefined;
}

/** An instance of a class, or an object, that the user's code defines. */
export interface Instance {
  readonly kind: "instance";
  readonly className: string;
  readonly qualifiedName: string;
  /** A record is equal to any with the same fields, and a constant is a singleton record. */
  readonly form: "class" | "singleton" | "record" | "constant";
  readonly fieldNames: readonly string[];
  /** Where the language declares the types of its fields. */
  readonly record?: RecordClass;
  /** A record's fields, in order. */
  product(): readonly Value[];
  /** Whether the user's code gives it this member. */
  defines(name: string): boolean;
  /** What it inherits from a library's class, such as an exception. */
  readonly base: NativeObject | undefined;
  /** See `NativeObject.copied`. */
  copied(copy: (value: Value) => Value): Value;
  /** See `NativeObject.join`. */
  join(other: Value, doubt: Doubt): Value | undefined;
  /** See `NativeObject.escape`. */
  escape(reason: Reason): void;
  /** Code that is not understood uses the member of this name, on what may be this instance. */
  escapeMember(name: string, reason: Reason): void;
}

export interface Unknown {
  readonly kind: "unknown";
  readonly reason: Reason;
  /** Present for an integer that is known to lie within these. */
  readonly bounds?: { readonly min: number; readonly max: number };
  /** Present for a string that is known in part: the text before, between and after its unknown pieces. */
  readonly fragments?: readonly string[];
  /** Beside `fragments`, where each piece is one of a few texts: all that the string may be. */
  readonly texts?: readonly string[];
  /** Present where it is one of a few values, none of which is unknown itself. */
  readonly options?: readonly Value[];
}

export function double(value: number): Boxed {
  return { kind: "double", value };
}

export function char(value: number): Boxed {
  return { kind: "char", value };
}

export function tuple(...items: Value[]): TupleValue {
  return { kind: "tuple", items };
}

export function unknownValue(reason: Reason): Unknown {
  return { kind: "unknown", reason };
}

/** What follows from an unknown is unknown for the same reason, without what was known about it. */
export function followingFrom(value: Unknown): Unknown {
  return value.bounds || value.fragments || value.options ? unknownValue(value.reason) : value;
}

type Tagged = Extract<Value, { kind: string }>;

export function hasKind<Kind extends Tagged["kind"]>(
  value: Value | undefined,
  kind: Kind,
): value is Tagged & { kind: Kind } {
  return typeof value === "object" && value !== null && value.kind === kind;
}

export function isUnknown(value: Value | undefined): value is Unknown {
  return typeof value === "object" && value !== null && value.kind === "unknown";
}

export type Compare = (first: Value, second: Value) => number;
