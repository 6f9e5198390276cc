// What Spark's encoders make of the types that a job declares.
import type { DataType, Field, Schema } from "../../../shared/engine/data/types";
import {
  decimalType,
  isFixedWidth,
  TIMESTAMP_NTZ,
  TYPES,
} from "../../../shared/engine/frames/values/data-types";
import type { DeclaredType, RecordClass } from "../../machine/declared-types";
import { hasKind, type Value } from "../../machine/value";

const PRIMITIVES: Readonly<Record<string, DataType>> = {
  Int: TYPES.int,
  Long: TYPES.long,
  Double: TYPES.double,
  Float: TYPES.float,
  Short: TYPES.short,
  Byte: TYPES.byte,
  Boolean: TYPES.boolean,
};

/** By the simple names of their classes. */
export const PLAIN_ATOMS: ReadonlyMap<string, DataType> = new Map(
  Object.entries({ ...PRIMITIVES, Integer: TYPES.int, String: TYPES.string }),
);

const ATOMS: ReadonlyMap<string, DataType> = new Map([
  ...PLAIN_ATOMS,
  ["BigDecimal", decimalType(38, 18)],
  ["BigInt", decimalType(38, 0)],
  ["Date", TYPES.date],
  ["LocalDate", TYPES.date],
  ["Timestamp", TYPES.timestamp],
  ["Instant", TYPES.timestamp],
  ["LocalDateTime", TIMESTAMP_NTZ],
]);

/** Spark refuses a class that holds itself. */
const MOST_DEPTH = 8;

export function simpleName(declared: DeclaredType | undefined): string {
  return declared?.qualified.split(".").at(-1) ?? "";
}

/** Whether a value of this type cannot be null. */
export function isPrimitive(declared: DeclaredType): boolean {
  return Object.hasOwn(PRIMITIVES, simpleName(declared)) && !declared.qualified.startsWith("java.");
}

/** Whether the JVM has a primitive for a column's type. */
export function mayBePrimitive(type: DataType): boolean {
  return isFixedWidth(type) && !/date|timestamp|decimal/.test(type.kind);
}

export function isTupleType(declared: DeclaredType | undefined): boolean {
  return /^Tuple\d+$/.test(simpleName(declared));
}

/** The columns of a Dataset of this type. Undefined where the type is not known. */
export function schemaOfClass(declared: DeclaredType | undefined): Schema | undefined {
  const own = fieldOf("value", declared, 0);
  if (own.type.kind === "unknown") return undefined;
  return { fields: own.type.kind === "struct" && !isOption(declared) ? own.type.fields : [own] };
}

/** The columns of a Dataset that holds this object. */
export function schemaOfObject(object: Value): Schema | undefined {
  if (typeof object === "string") return { fields: [{ name: "value", type: TYPES.string }] };
  if (hasKind(object, "tuple"))
    return { fields: object.items.map((_, index) => ({ name: `_${index + 1}`, type: TYPES.unknown })) };
  return hasKind(object, "instance") && object.record ? schemaOfRecord(object.record) : undefined;
}

export function schemaOfRecord(record: RecordClass, depth = 0): Schema {
  return { fields: record.fields().map(({ name, type }) => fieldOf(name, type, depth + 1)) };
}

function isOption(declared: DeclaredType | undefined): boolean {
  return simpleName(declared) === "Option";
}

function fieldOf(name: string, declared: DeclaredType | undefined, depth: number): Field {
  return { name, type: typeOfClass(declared, depth), nullable: !declared || !isPrimitive(declared) };
}

function typeOfClass(declared: DeclaredType | undefined, depth: number): DataType {
  if (!declared || depth > MOST_DEPTH) return TYPES.unknown;
  if (declared.record) return { kind: "struct", ...schemaOfRecord(declared.record, depth) };
  const parts = declared.arguments.map((each, index) => fieldOf(`_${index + 1}`, each, depth + 1));
  if (isTupleType(declared)) return { kind: "struct", fields: parts };
  const [first = TYPES.unknown, second = TYPES.unknown] = parts.map(({ type }) => type);
  const name = simpleName(declared);
  if (isOption(declared)) return first;
  if (name === "Map") return { kind: "map", key: first, value: second };
  if (name === "Array" && first.kind === "byte" && parts[0]?.nullable === false) return TYPES.binary;
  if (/^(Array|Seq|IndexedSeq|List|Vector|Set)$/.test(name)) return { kind: "array", element: first };
  return ATOMS.get(name) ?? TYPES.unknown;
}
