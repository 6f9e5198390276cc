import type { DataType } from "../../data/types";
import { behaves, isAnsi, type SqlConf } from "../conf/settings";
import type { Expression } from "../logical/expression";
import { decimalType, isFloating, isIntegral, isNumber, isSameType, TYPES } from "../values/data-types";
import { DIGITS } from "../values/decimals";

const NUMERIC_ORDER = ["byte", "short", "int", "long", "float", "double"];

export function castInto(value: Expression, type: DataType): Expression {
  if (type.kind === "unknown" || value.type.kind === "unknown" || isSameType(value.type, type)) return value;
  return {
    kind: "application",
    name: "cast",
    args: [value],
    role: "scalar",
    type,
    nullable: value.nullable || mayFail(value.type, type),
  };
}

/** `Cast.forceNullable`. */
function mayFail(from: DataType, to: DataType): boolean {
  if (from.kind === "string") return to.kind !== "binary";
  if (to.kind === "decimal") {
    const spare = wholeDigits(to) - wholeDigits(from);
    return !(spare > 0 || (spare === 0 && to.scale >= scaleOf(from)));
  }
  if (from.kind === "date") return to.kind !== "timestamp" && to.kind !== "string";
  return isIntegral(to) ? isNumber(from) && !isIntegral(from) : to.kind === "timestamp" && isFloating(from);
}

/** NaN for a type that no decimal holds. */
function wholeDigits(type: DataType): number {
  return type.kind === "decimal" ? type.precision - type.scale : (DIGITS[type.kind] ?? NaN);
}

function scaleOf(type: DataType): number {
  return type.kind === "decimal" ? type.scale : 0;
}

/** The type that IN, CASE, coalesce and unions bring their operands to. */
export function commonType(types: readonly DataType[], conf: SqlConf): DataType {
  return types.reduce(
    (first, second) =>
      widerType(first, second, conf) ?? besideString(first, second, conf, () => TYPES.string),
    TYPES.null,
  );
}

/** The type in which a binary comparison is made. */
export function comparisonType(name: string, first: DataType, second: DataType, conf: SqlConf): DataType {
  const isEquality = name === "=" || name === "<=>";
  // `BooleanEquality`.
  const number = [first, second].find(isNumber);
  if (number && [first.kind, second.kind].includes("boolean")) return number;
  return (
    widerType(first, second, conf) ??
    besideString(first, second, conf, (other) => {
      const isTime = other.kind === "date" || (other.kind === "timestamp" && !isEquality);
      if (isTime && !behaves(conf, "stringsCompareAsDates")) return TYPES.string;
      return other.kind === "decimal" ? TYPES.double : other;
    })
  );
}

/** The type of an arithmetic operator's operands and result. */
export function arithmeticType(name: string, types: readonly DataType[], conf: SqlConf): DataType {
  const numbers = types.map((type) =>
    type.kind === "string" && isAnsi(conf) === false ? TYPES.double : type,
  );
  if (!numbers.every((type) => isNumber(type) || type.kind === "null")) return TYPES.unknown;
  const type = commonType(numbers, conf);
  // The operator's own rule gives a decimal its digits.
  if (type.kind === "decimal") return type;
  return name === "/" ? TYPES.double : name === "div" ? TYPES.long : type;
}

/** `Cast.canUpCast`, among the numbers that are no decimals. */
export function widensTo(from: DataType, to: DataType): boolean {
  return (
    NUMERIC_ORDER.includes(from.kind) && NUMERIC_ORDER.indexOf(from.kind) < NUMERIC_ORDER.indexOf(to.kind)
  );
}

function widerType(first: DataType, second: DataType, conf: SqlConf): DataType | undefined {
  if (first.kind === "null" || isSameType(first, second)) return second;
  if (second.kind === "null") return first;
  if (first.kind === "array" && second.kind === "array") {
    const element = widerType(first.element, second.element, conf);
    return element && { kind: "array", element };
  }
  const kinds = [first.kind, second.kind];
  if (kinds.includes("date") && kinds.includes("timestamp")) return first.kind === "date" ? second : first;
  if (first.kind === "timestamp" && second.kind === "timestamp") return TYPES.timestamp;
  if (!isNumber(first) || !isNumber(second)) return undefined;
  if (kinds.includes("float") && isAnsi(conf) === true) return TYPES.double;
  if (!kinds.includes("decimal"))
    return NUMERIC_ORDER.indexOf(first.kind) > NUMERIC_ORDER.indexOf(second.kind) ? first : second;
  if (isFloating(first) || isFloating(second)) return TYPES.double;
  const scale = Math.max(scaleOf(first), scaleOf(second));
  return decimalType(Math.max(wholeDigits(first), wholeDigits(second)) + scale, scale);
}

/** Under ANSI a string always gives way to the other type. Elsewhere `promote` says what the two become. */
function besideString(
  first: DataType,
  second: DataType,
  conf: SqlConf,
  promote: (other: DataType) => DataType,
): DataType {
  const other = first.kind === "string" ? second : second.kind === "string" ? first : TYPES.unknown;
  const ansi = isAnsi(conf);
  if (other.kind === "unknown" || ansi === undefined) return TYPES.unknown;
  if (!ansi) return promote(other);
  return isIntegral(other) ? TYPES.long : isNumber(other) ? TYPES.double : other;
}
