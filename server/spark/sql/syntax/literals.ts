import type { DataType, Scalar } from "../../../../shared/engine/data/types";
import { resolved, type Column } from "../../../../shared/engine/frames/analyser/column";
import { numberConstant } from "../../../../shared/engine/frames/analyser/numbers";
import { intervalConstant } from "../../../../shared/engine/frames/logical/durations";
import { constant, unknownConstant } from "../../../../shared/engine/frames/logical/expression";
import {
  atomicType,
  decimalType,
  isIntegral,
  TYPES,
} from "../../../../shared/engine/frames/values/data-types";
import type { Grammar } from "./grammar";
import { type Cursor, GAP } from "./tokens";
import { INTERVAL_UNITS } from "./types";

const SUFFIXES: Readonly<Record<string, DataType>> = {
  l: TYPES.long,
  s: TYPES.short,
  y: TYPES.byte,
  d: TYPES.double,
  f: TYPES.float,
};

export function literalColumn(value: Scalar, type: DataType): Column {
  return resolved(constant(value, type));
}

/** A constant, if one comes next. */
export function literal({ cursor, gap }: Grammar): Column | undefined {
  const { kind, key } = cursor.peek();
  const string = (): Column => {
    const text = cursor.string();
    return text.includes(GAP)
      ? resolved(unknownConstant(TYPES.string, gap))
      : literalColumn(text, TYPES.string);
  };
  if (kind === "string") return string();
  if (kind === "number") return numberLiteral(cursor.next().text);
  if (cursor.take("null", "true", "false"))
    return key === "null" ? literalColumn(null, TYPES.null) : literalColumn(key === "true", TYPES.boolean);
  if (
    key === "interval" &&
    (["string", "number"].includes(cursor.peek(1).kind) || ["-", "+", GAP].includes(cursor.peek(1).key))
  ) {
    const start = cursor.next().offset;
    do {
      cursor.take("-", "+");
      cursor.next();
      while (INTERVAL_UNITS.test(cursor.peek().key) || cursor.sees("to")) cursor.next();
    } while (goesOn(cursor));
    return resolved(intervalConstant(cursor.text.slice(start, cursor.peek().offset).trim()));
  }
  if (!/^(date|time|timestamp(_[nl]tz)?|x)$/.test(key) || cursor.peek(1).kind !== "string") return undefined;
  cursor.next();
  return {
    kind: "cast",
    child: string(),
    type: key === "x" ? TYPES.binary : atomicType(key),
    isLiteral: true,
  };
}

/** Whether an interval has another number with its unit. */
function goesOn(cursor: Cursor): boolean {
  const sign = Number(cursor.sees("-", "+") !== undefined);
  return (
    ["string", "number"].includes(cursor.peek(sign).kind) && INTERVAL_UNITS.test(cursor.peek(sign + 1).key)
  );
}

export function numberLiteral(text: string): Column {
  const [, digits = "", suffix = ""] = /^(.*?)(bd|[lsydf])?$/.exec(text.toLowerCase()) ?? [];
  const value = Number(digits);
  const [whole = "", fraction] = digits.replace("-", "").split(".");
  const exact = decimalType(
    Math.max(1, whole.replace(/^0+/, "").length + (fraction?.length ?? 0)),
    fraction?.length ?? 0,
  );
  const type =
    SUFFIXES[suffix] ??
    (digits.includes("e")
      ? TYPES.double
      : fraction !== undefined || suffix
        ? exact
        : value >= -(2 ** 31) && value < 2 ** 31
          ? TYPES.int
          : Math.abs(value) <= 2 ** 63
            ? TYPES.long
            : exact);
  return resolved(numberConstant(digits, type));
}

/** The whole number that a column is written as. */
export function integerOf(column: Column | undefined): number | undefined {
  const value = column?.kind === "resolved" ? column.expression : undefined;
  return value?.kind === "literal" && isIntegral(value.type) && typeof value.value === "number"
    ? value.value
    : undefined;
}
