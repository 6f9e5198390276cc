import { type DataType, type Field, type Schema, isNested } from "../../../shared/engine/data/types";
import {
  decimalType,
  defaultSize,
  isNumber,
  isSameType,
  TIMESTAMP_NTZ,
  typeName,
  TYPES,
} from "../../../shared/engine/frames/values/data-types";
import type { Reason } from "../../../shared/engine/reason";
import { asInt, asString, refuse } from "../../machine/expecting";
import {
  methods,
  modules,
  NativeObject,
  type Declarations,
  type Method,
  type NativeModule,
} from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { isUnknown, UNIT, unknownValue, type Value } from "../../machine/value";
import { parseSql } from "../sql/syntax/parse";
import { dataType, schemaText } from "../sql/syntax/types";
import { dialectOf } from "../state";

const PACKAGE = "org.apache.spark.sql.types";

const CLASS_NAMES: Readonly<Record<string, DataType>> = {
  BooleanType: TYPES.boolean,
  ByteType: TYPES.byte,
  ShortType: TYPES.short,
  IntegerType: TYPES.int,
  LongType: TYPES.long,
  FloatType: TYPES.float,
  DoubleType: TYPES.double,
  StringType: TYPES.string,
  BinaryType: TYPES.binary,
  DateType: TYPES.date,
  TimestampType: TYPES.timestamp,
  TimestampNTZType: TIMESTAMP_NTZ,
  NullType: TYPES.null,
};

function simpleClassOf(type: DataType): string | undefined {
  return Object.entries(CLASS_NAMES).find(([, own]) => isSameType(own, type))?.[0];
}

function classNameOf(type: DataType): string {
  const { kind } = type;
  return simpleClassOf(type) ?? `${kind.charAt(0).toUpperCase()}${kind.slice(1)}Type`;
}

/** A `DataType`. */
export class TypeValue extends NativeObject {
  readonly types: readonly string[];

  constructor(readonly type: DataType) {
    super();
    this.types = [classNameOf(type), ...(isNumber(type) ? ["NumericType"] : []), "DataType"].map(
      (name) => `${PACKAGE}.${name}`,
    );
  }

  override method(name: string): Method<never> | undefined {
    return (
      (this.type.kind === "struct" ? STRUCT_METHODS.get(name) : undefined) ??
      TYPE_METHODS.get(name) ??
      (this.type.kind === "struct" ? asSequence(name) : undefined)
    );
  }

  override equals(other: Value): boolean {
    if (!(other instanceof TypeValue) || surelyDiffer(this.type, other.type)) return false;
    return (
      // Equality also asks whether each part may be null, which our types do not keep.
      this === other || !isNested(this.type) || refuse(other, "a type without parts that may hold nulls")
    );
  }

  override show(): string {
    const { type } = this;
    if (type.kind === "decimal") return `DecimalType(${type.precision},${type.scale})`;
    return simpleClassOf(type) ?? refuse(null, "a simple type");
  }
}

/** A `StructField`. */
class FieldValue extends NativeObject {
  readonly types = [`${PACKAGE}.StructField`];

  constructor(readonly field: Field) {
    super();
  }

  override method(name: string): Method<never> | undefined {
    return FIELD_METHODS.get(name);
  }

  override equals(other: Value): boolean {
    if (!(other instanceof FieldValue) || other.field.name !== this.field.name) return false;
    if (surelyDiffer(this.field.type, other.field.type)) return false;
    return this === other || refuse(other, "a field whose nullability and metadata are known");
  }
}

function isWhollyKnown(type: DataType): boolean {
  if (type.kind === "struct") return type.fields.every((field) => isWhollyKnown(field.type));
  if (type.kind === "array") return isWhollyKnown(type.element);
  return type.kind === "map" ? isWhollyKnown(type.key) && isWhollyKnown(type.value) : type.kind !== "unknown";
}

function surelyDiffer(first: DataType, second: DataType): boolean {
  if (first.kind !== second.kind) return first.kind !== "unknown" && second.kind !== "unknown";
  return isWhollyKnown(first) && isWhollyKnown(second) && !isSameType(first, second);
}

const TYPE_NOT_KNOWN: Reason = { text: "The type of this column is not worked out", label: "type not known" };

export function valueOfType(type: DataType): Value {
  return type.kind === "unknown" ? unknownValue(TYPE_NOT_KNOWN) : new TypeValue(type);
}

/** A type given as an object or as SQL. */
export function typeOfValue(value: Value | undefined, call: Invocation): DataType {
  const parsed = typeof value === "string" ? parseSql(value, dataType, call.origin()) : undefined;
  return value instanceof TypeValue ? value.type : parsed?.kind === "known" ? parsed.value : TYPES.unknown;
}

/** A schema given as a StructType or as SQL. */
export function schemaOfValue(value: Value, call: Invocation): Schema {
  const parsed = typeof value === "string" ? parseSql(value, schemaText, call.origin()) : undefined;
  if (value instanceof TypeValue && value.type.kind === "struct") return { fields: value.type.fields };
  if (parsed?.kind === "known") return { fields: parsed.value };
  return {
    fields: [],
    open:
      parsed?.reason ??
      (isUnknown(value)
        ? value.reason
        : { text: "The schema is built in a way that is not modelled", label: "columns not known" }),
  };
}

function fieldFrom([name, type, nullable]: readonly (Value | undefined)[], call: Invocation): Field {
  return name instanceof FieldValue
    ? name.field
    : { name: asString(name), type: typeOfValue(type, call), nullable: nullable !== false };
}

function fieldsOf({ type }: TypeValue): readonly Field[] {
  return type.kind === "struct" ? type.fields : [];
}

const TYPE_METHODS = methods<TypeValue>({
  "simpleString|catalogString": ({ type }) =>
    isWhollyKnown(type) ? typeName(type) : unknownValue(TYPE_NOT_KNOWN),
  typeName: ({ type }) =>
    type.kind === "decimal" ? typeName(type) : classNameOf(type).replace(/Type$/, "").toLowerCase(),
  defaultSize: ({ type }) =>
    Number.isNaN(defaultSize(type)) ? unknownValue(TYPE_NOT_KNOWN) : defaultSize(type),
});

const STRUCT_METHODS = methods<TypeValue>({
  fields: (self, _, { runtime }) =>
    dialectOf(runtime).arrayOf(fieldsOf(self).map((each) => new FieldValue(each))),
  "fieldNames|names": (self, _, { runtime }) =>
    dialectOf(runtime).arrayOf(fieldsOf(self).map(({ name }) => name)),
  "length|size": (self) => fieldsOf(self).length,
  "add(name|field, dataType?, nullable?, metadata?)": (self, args, call) =>
    new TypeValue({ kind: "struct", fields: [...fieldsOf(self), fieldFrom(args, call)] }),
  "apply(name)": (self, [key]) =>
    new FieldValue(
      fieldsOf(self).find(({ name }, index) => name === key || index === key) ??
        refuse(key, "the name of a field"),
    ),
  printTreeString: () => UNIT,
});

/** A StructType is also the sequence of its fields. */
function asSequence(name: string): Method<never> | undefined {
  return /^(map|flatMap|filter|filterNot|collect|foreach|exists|forall|count|find|head|last|toSeq|toList|toArray|zipWithIndex|:\+|\+\+)$/.test(
    name,
  )
    ? SEQUENCE_METHODS.get("any")
    : undefined;
}

const SEQUENCE_METHODS = methods<TypeValue>({
  "any(args*)": (self, args, { runtime, name }) =>
    runtime.invoke(
      dialectOf(runtime).sequenceOf(fieldsOf(self).map((each) => new FieldValue(each))),
      name,
      args,
    ),
});

const FIELD_METHODS = methods<FieldValue>({
  name: ({ field }) => field.name,
  dataType: ({ field }) => valueOfType(field.type),
});

const ATOMIC_VALUES = Object.entries(CLASS_NAMES).map(([name, type]): [string, Value] => [
  name,
  new TypeValue(type),
]);

const makeStruct: Declarations<NativeModule>[string] = (_, [fields], call) =>
  new TypeValue({
    kind: "struct",
    fields:
      fields === undefined
        ? []
        : dialectOf(call.runtime)
            .itemsOf(fields)
            .map((each) => fieldFrom([each], call)),
  });
const makeField: Declarations<NativeModule>[string] = (_, args, call) =>
  new FieldValue(fieldFrom(args, call));
const makeDecimal: Declarations<NativeModule>[string] = (_, [precision = 10, scale = 0]) =>
  new TypeValue(decimalType(asInt(precision), asInt(scale)));
const makeArray: Declarations<NativeModule>[string] = (_, [element], call) =>
  new TypeValue({ kind: "array", element: typeOfValue(element, call) });
const makeMap: Declarations<NativeModule>[string] = (_, [key, value], call) =>
  new TypeValue({ kind: "map", key: typeOfValue(key, call), value: typeOfValue(value, call) });

export const TYPE_MODULES: [string, Value][] = [
  ...ATOMIC_VALUES.map(([name, value]): [string, Value] => [`${PACKAGE}.${name}`, value]),
  ...modules({
    [`${PACKAGE}.StructType`]: {
      "apply|new(fields?)": makeStruct,
      "fromDDL(ddl)": (_, [text], call) => {
        const { fields, open } = schemaOfValue(text, call);
        return open ? unknownValue(open) : new TypeValue({ kind: "struct", fields });
      },
    },
    [`${PACKAGE}.StructField`]: { "apply|new(name, dataType, nullable?, metadata?)": makeField },
    [`${PACKAGE}.DecimalType`]: { "apply|new(precision?, scale?)": makeDecimal },
    [`${PACKAGE}.ArrayType`]: { "apply|new(elementType, containsNull?)": makeArray },
    [`${PACKAGE}.MapType`]: { "apply|new(keyType, valueType, valueContainsNull?)": makeMap },
    [`${PACKAGE}.DataTypes`]: {
      ...Object.fromEntries(ATOMIC_VALUES.map(([name, value]) => [name, () => value])),
      "createStructType(fields)": makeStruct,
      "createStructField(name, dataType, nullable, metadata?)": makeField,
      "createDecimalType(precision?, scale?)": makeDecimal,
      "createArrayType(elementType, containsNull?)": makeArray,
      "createMapType(keyType, valueType, valueContainsNull?)": makeMap,
    },
  }),
];
