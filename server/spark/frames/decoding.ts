import type { DataType, Field } from "../../../shared/engine/data/types";
import { castCell } from "../../../shared/engine/frames/values/casts";
import { partsOfCell, type Cell, type Cells } from "../../../shared/engine/frames/values/cells";
import { typeName, TYPES } from "../../../shared/engine/frames/values/data-types";
import type { Reason } from "../../../shared/engine/reason";
import type { DeclaredType, TypedFunction } from "../../machine/declared-types";
import type { Runtime } from "../../machine/runtime";
import { unsupported } from "../../machine/signals";
import { hasKind, tuple, unknownValue, type Value } from "../../machine/value";
import { dialectOf } from "../state";
import { isPrimitive, isTupleType, mayBePrimitive, PLAIN_ATOMS, simpleName } from "./class-schemas";
import type { TypedStep } from "./own-code";
import { rowDialectOf } from "./row-dialect";

export type Decoder = (cell: Cell | undefined) => Value;

export const NOT_COMPUTED: Reason = {
  text: "A local run has not computed this value",
  label: "not computed",
};

/** Gives a column's values as the job's code gets them, where it declares this type. */
export function decoder(type: DataType, declared: DeclaredType | undefined, runtime: Runtime): Decoder {
  const dialect = dialectOf(runtime);
  if (simpleName(declared) === "Option") {
    const content = decoder(type, declared?.arguments[0], runtime);
    return (cell) => dialect.optionOf(cell === null ? undefined : content(cell));
  }
  const decode = filledDecoder(type, declared, runtime);
  return (cell) => {
    if (cell === undefined) return unknownValue(NOT_COMPUTED);
    if (cell !== null) return decode(cell);
    return declared && isPrimitive(declared)
      ? dialect.throwJvm("java.lang.NullPointerException", "Null value appeared in non-nullable field")
      : null;
  };
}

/** Gives the object for one row of a Dataset: a Row, unless a type is declared. */
export function rowDecoder(
  fields: readonly Field[],
  declared: DeclaredType | undefined,
  runtime: Runtime,
): (row: Cells) => Value {
  const isProduct = !declared || declared.record || /^(Tuple\d+|Row)$/.test(simpleName(declared));
  if (isProduct) return fieldsDecoder(fields, declared, runtime);
  const decode = decoder(fields[0]?.type ?? TYPES.unknown, declared, runtime);
  return ([only]) => decode(only);
}

export interface TypedCells {
  readonly type: DataType;
  readonly cells: Cells;
}

export type ArgumentsOf = (row: number) => readonly Value[] | undefined;

/** The function of a typed step takes the whole row as one object. */
export function objectArguments(
  args: readonly TypedCells[],
  { input, columns }: TypedStep,
  runtime: Runtime,
): ArgumentsOf {
  const fields = columns.map(({ name }, index) => ({ name, type: args[index]?.type ?? TYPES.unknown }));
  const decode = rowDecoder(fields, input, runtime);
  return (row) => [decode(args.map(({ cells }) => cells[row]))];
}

/** Undefined for a row with a null where the function takes a primitive, for which Spark does not call it. */
export function udfArguments(args: readonly TypedCells[], f: Value, runtime: Runtime): ArgumentsOf {
  const declared = hasKind(f, "function") ? ((f as TypedFunction).parameterTypes?.() ?? []) : [];
  const { isTyped } = rowDialectOf(runtime);
  const parameters = args.map(({ type, cells }, index) => ({
    cells,
    decode: decoder(type, declared[index], runtime),
    needsValue: declared[index] ? isPrimitive(declared[index]) : isTyped && mayBePrimitive(type),
  }));
  return (row) =>
    parameters.some(({ cells, needsValue }) => needsValue && cells[row] === null)
      ? undefined
      : parameters.map(({ cells, decode }) => decode(cells[row]));
}

function filledDecoder(
  type: DataType,
  declared: DeclaredType | undefined,
  runtime: Runtime,
): (cell: Cell) => Value {
  const [dialect, rows] = [dialectOf(runtime), rowDialectOf(runtime)];
  const [first, second] = declared?.arguments ?? [];
  if (type.kind === "struct") {
    const decode = fieldsDecoder(type.fields, declared, runtime);
    return (cell) => decode(partsOfCell(cell));
  }
  if (type.kind === "array") {
    const item = decoder(type.element, first, runtime);
    const make = simpleName(declared) === "Array" || !rows.isTyped ? dialect.arrayOf : dialect.sequenceOf;
    return (cell) => make(partsOfCell(cell).map(item));
  }
  if (type.kind === "map") {
    const [key, value] = [decoder(type.key, first, runtime), decoder(type.value, second, runtime)];
    return (cell) =>
      dialect.mapOf(
        partsOfCell(cell)
          .map(partsOfCell)
          .map(([own, other]) => tuple(key(own), value(other))),
      );
  }
  const wanted = PLAIN_ATOMS.get(simpleName(declared)) ?? type;
  const lacking = unknownValue(unsupported(`Handing a ${typeName(type)} to the job's code`).reason);
  return (cell) => {
    const cast = castCell(cell, type, wanted);
    return cast === undefined || cast === null ? lacking : (rows.valueOfAtom(cast, wanted) ?? lacking);
  };
}

/** A class takes its fields by name, and a tuple by position. */
function fieldsDecoder(
  fields: readonly Field[],
  declared: DeclaredType | undefined,
  runtime: Runtime,
): (row: Cells) => Value {
  const { record } = declared ?? {};
  const isTuple = isTupleType(declared);
  const names = fields.map(({ name }) => name);
  const wanted = record?.fields().map(({ name, type }) => ({
    index: names.findIndex((each) => each.toLowerCase() === name.toLowerCase()),
    type,
  }));
  const parts = (
    wanted ?? fields.map((_, index) => ({ index, type: isTuple ? declared?.arguments[index] : undefined }))
  ).map(({ index, type }) => ({
    index,
    decode: decoder(fields[index]?.type ?? TYPES.unknown, type, runtime),
  }));
  const { rowOf } = rowDialectOf(runtime);
  if (declared && !record && !isTuple && !/^(Row|Any)$/.test(simpleName(declared)))
    return () => unknownValue(unsupported(`Making a ${simpleName(declared)} of a row`).reason);
  return (row) => {
    const values = parts.map(({ index, decode }) => decode(row[index]));
    return record ? record.make(values) : isTuple ? tuple(...values) : rowOf(values, names);
  };
}
