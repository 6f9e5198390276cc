import type { Look, Shape } from "../files/file-data";
import { append } from "../maps";
import { has } from "../versions";
import type { Reading } from "./reading";
import { STRING_TYPE, UNKNOWN_TYPE } from "./stored-types";
import type { DataType, Field } from "./types";

const INTEGERS: readonly Look[] = ["int", "long", "huge"];
const NUMBERS: readonly Look[] = [...INTEGERS, "double", "odd"];
const TIMES: readonly Look[] = ["date", "timestamp"];

/**
 * The type that `CSVInferSchema` gives a column with these shapes. Only a string stays one whatever else
 * the column holds, so that is all we know unless every cell was seen.
 */
export function csvType(shapes: readonly Shape[], isComplete: boolean, reading: Reading): DataType {
  const looks = looksOf(shapes, ["empty", "header"]);
  const only = (allowed: readonly Look[]): boolean => [...looks].every((look) => allowed.includes(look));
  if (looks.has("word") || (looks.has("string") && !reading.hasTimeFormats)) return STRING_TYPE;
  if (!isComplete || looks.has("unsure")) return UNKNOWN_TYPE;
  if (looks.size === 0) return STRING_TYPE;
  if (only(["int"])) return { kind: "int" };
  if (only(["int", "long"])) return { kind: "long" };
  if (only(NUMBERS) && looks.has("double")) return { kind: "double" };
  // Whether a long counts for 20 digits or for its own depends on the order of the rows.
  if (only(INTEGERS))
    return looks.has("long") && digitsOf(shapes) < 20 ? UNKNOWN_TYPE : hugeType(digitsOf(shapes));
  if (only(["boolean"])) return { kind: "boolean" };
  if (looks.has("boolean")) return STRING_TYPE;
  // After a date, a number may pass for a year.
  if (!only(TIMES) || reading.hasTimeFormats || !has(reading.sparkVersion, "csvInfersDates"))
    return UNKNOWN_TYPE;
  return { kind: looks.has("timestamp") ? "timestamp" : "date" };
}

/** The fields that `JsonInferSchema` gives objects whose members have these shapes. */
export function jsonFields(members: Iterable<readonly [string, Shape]>, isComplete: boolean): Field[] {
  const byName = new Map<string, Shape[]>();
  for (const [name, shape] of members) append(byName, name, shape);
  const names = [...byName.keys()].filter((name) => name !== "").sort();
  return names.flatMap((name) => {
    const type = jsonType(byName.get(name) ?? [], isComplete);
    return type ? [{ name, type }] : [];
  });
}

/** Undefined for an object with no members, which Spark leaves out. */
function jsonType(shapes: readonly Shape[], isComplete: boolean): DataType | undefined {
  const looks = looksOf(shapes, ["empty"]);
  const families = new Set([...looks].map((look) => (NUMBERS.includes(look) ? "number" : look)));
  if (families.size > 1 || families.has("string")) return STRING_TYPE;
  if (families.has("struct")) {
    const fields = jsonFields(
      shapes.flatMap((shape) => [...shape.fields]),
      isComplete,
    );
    return fields.length === 0 ? undefined : isComplete ? { kind: "struct", fields } : UNKNOWN_TYPE;
  }
  if (families.has("array")) {
    const element = jsonType(
      shapes.flatMap((shape) => shape.element ?? []),
      isComplete,
    );
    return element && (isComplete ? { kind: "array", element } : UNKNOWN_TYPE);
  }
  if (!isComplete) return UNKNOWN_TYPE;
  if (families.size === 0) return STRING_TYPE;
  if (looks.has("boolean")) return { kind: "boolean" };
  if (looks.has("double")) return { kind: "double" };
  if (!looks.has("huge")) return { kind: "long" };
  return hugeType(Math.max(digitsOf(shapes), looks.size > 1 ? 20 : 0));
}

function hugeType(digits: number): DataType {
  return digits > 38 ? { kind: "double" } : { kind: "decimal", precision: digits, scale: 0 };
}

function digitsOf(shapes: readonly Shape[]): number {
  return Math.max(...shapes.map((shape) => shape.digits));
}

function looksOf(shapes: readonly Shape[], ignored: readonly Look[]): Set<Look> {
  return new Set(shapes.flatMap((shape) => [...shape.looks]).filter((look) => !ignored.includes(look)));
}

/** Whether every value of this shape is sure to be read as a value of the type, and none as malformed. */
export function fits(shape: Shape, type: DataType, reading: Reading): boolean {
  const only = (...allowed: readonly Look[]): boolean =>
    [...shape.looks].every((look) => allowed.includes(look));
  const areTimesPlain = !reading.hasTimeFormats && has(reading.sparkVersion, "textTimesAreIso");
  switch (type.kind) {
    case "string":
      return true;
    case "boolean":
    case "int":
      return only(type.kind);
    case "long":
      return only("int", "long");
    case "float":
    case "double":
      return only(...NUMBERS);
    case "decimal":
      return (
        only(...INTEGERS) && Math.max(shape.digits, only("int") ? 10 : 19) <= type.precision - type.scale
      );
    case "date":
      return areTimesPlain ? only("date") : only();
    case "timestamp":
      return areTimesPlain ? only(...TIMES) : only();
    case "array":
      return only("array") && (!shape.element || fits(shape.element, type.element, reading));
    case "map":
      return only("struct") && [...shape.fields.values()].every((each) => fits(each, type.value, reading));
    case "struct":
      return (
        only("struct") &&
        type.fields.every((field) => {
          const member = shape.fields.get(field.name);
          return !member || fits(member, field.type, reading);
        })
      );
    default:
      return only();
  }
}
