import type { DataType, Datum } from "../../data/types";
import { parseDecimal, plainText, withScale } from "../../jvm/decimal";
import { doubleText, floatText } from "../../jvm/number-text";
import { has } from "../../versions";
import { datumOf, integerCell, partsOfCell, typeOfPart, type Cell, type Filled } from "./cells";
import { unlessAnsi, type Circumstances } from "./circumstances";
import { INTEGRAL_BITS, isFloating, isIntegral, isNumber, isSameType } from "./data-types";
import { decimalCell, decimalOf } from "./decimals";
import { dateText, DAY_MICROSECONDS, parseTime, timestampText } from "./times";

const FRACTION = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

export function castDatum(value: Datum, from: DataType, to: DataType): Datum {
  return value === undefined ? undefined : datumOf(castCell(value, from, to));
}

/**
 * Spark's CAST outside ANSI mode, where text that does not fit becomes null. Undefined where releases differ,
 * or the circumstances decide and are not known. Times are taken as they are written.
 */
export function castCell(
  value: Cell,
  from: DataType,
  to: DataType,
  around?: Circumstances,
): Cell | undefined {
  if (value === null || isSameType(from, to)) return value;
  if (from.kind === "unknown" || to.kind === "unknown") return undefined;
  if (to.kind === "string") return textOfCell(value, from, around);
  if (typeof value === "string") {
    const parsed =
      to.kind === "binary" ? new TextEncoder().encode(value) : parseCell(value.trim(), to, around);
    return parsed === null && around ? unlessAnsi(null, around) : parsed;
  }
  if (typeof value === "object")
    return from.kind === to.kind ? castParts(value, from, to, around) : undefined;
  if (from.kind === "date") return to.kind === "timestamp" ? Number(value) * DAY_MICROSECONDS : undefined;
  if (from.kind === "timestamp") return castTimestamp(Number(value), to, around);
  if (to.kind === "timestamp") {
    const instant = isIntegral(from) || from.kind === "double" ? Math.trunc(Number(value) * 1e6) + 0 : NaN;
    return Number.isSafeInteger(instant) ? around?.zone?.clockAt(instant) : undefined;
  }
  return to.kind === "boolean" ? value !== 0 && value !== false : castNumber(value, from, to, around);
}

/** Null for what ANSI mode refuses. */
export function tryCastCell(...[value, from, to, around]: Parameters<typeof castCell>): Cell | undefined {
  if (typeof value === "string" && isIntegral(to) && value.includes(".")) return null;
  const under = (isAnsi: boolean): Cell | undefined =>
    castCell(value, from, to, around && { ...around, isAnsi });
  const strict = under(true);
  return strict === undefined && typeof value !== "object" && under(false) !== undefined ? null : strict;
}

function castParts(value: Filled, from: DataType, to: DataType, around?: Circumstances): Cell | undefined {
  const parts = partsOfCell(value).map((part, index) =>
    castCell(part, typeOfPart(from, index), typeOfPart(to, index), around),
  );
  return parts.includes(undefined) ? undefined : (parts as Cell[]);
}

function castTimestamp(clock: number, to: DataType, around?: Circumstances): Datum {
  if (to.kind === "timestamp") return clock;
  if (to.kind === "date") return Math.floor(clock / DAY_MICROSECONDS);
  const instant = around?.zone?.instantOf(clock);
  if (instant === undefined) return undefined;
  return fitNumber(isIntegral(to) ? Math.floor(instant / 1e6) : instant / 1e6, to);
}

function castNumber(value: Filled, from: DataType, to: DataType, around?: Circumstances): Cell | undefined {
  const isLarge = typeof value === "bigint";
  const number = Number(isLarge ? plainText(decimalOf(value, from)) : value);
  if (isFloating(to)) return fitNumber(number, to);
  if (to.kind === "decimal") {
    const fitted = Number.isFinite(number) ? decimalCell(decimalOf(value, from), to) : null;
    return fitted ?? unlessAnsi(null, around);
  }
  const bits = INTEGRAL_BITS[to.kind];
  if (!bits) return undefined;
  const fitted = isLarge ? undefined : fitNumber(number, to);
  if (fitted !== undefined || !isFloating(from))
    return fitted ?? wrapped(withScale(decimalOf(value, from), 0, "DOWN").digits, to, around);
  // Java takes a fraction to the nearest int or long, and only then cuts it.
  const limit = 2n ** BigInt(Math.max(bits, 32) - 1);
  const whole = number >= limit ? limit - 1n : number < -limit ? -limit : BigInt(Math.trunc(number) || 0);
  return unlessAnsi(wrapped(whole, to, around), around);
}

/** An integer as a value of an integral type, which overflows as in Java. */
export function wrapped(value: bigint, type: DataType, around?: Circumstances): number | bigint | undefined {
  const kept = BigInt.asIntN(INTEGRAL_BITS[type.kind] ?? 64, value);
  return kept === value ? integerCell(value) : unlessAnsi(integerCell(kept), around);
}

/** A number as a value of this type, or undefined where it would wrap or be rounded. */
export function fitNumber(value: number, type: DataType): Datum {
  const bits = INTEGRAL_BITS[type.kind];
  if (bits) return Math.abs(value) < 2 ** Math.min(bits - 1, 53) ? Math.trunc(value) + 0 : undefined;
  if (type.kind === "float") return Math.fround(value);
  if (type.kind !== "decimal") return type.kind === "double" ? value : undefined;
  const fits = Math.abs(value) < 10 ** Math.min(type.precision - type.scale, 15);
  return fits && Number(value.toFixed(type.scale)) === value ? value : undefined;
}

/** A cast to a string. `nullText` is what stands for a null inside a nested value. */
export function textOfCell(
  value: Filled,
  type: DataType,
  around?: Circumstances,
  nullText = "null",
): string | undefined {
  if (value instanceof Uint8Array) return new TextDecoder().decode(value);
  if (typeof value === "object") return around && nestedText(value, type, around, nullText);
  switch (type.kind) {
    case "date":
      return dateText(Number(value));
    case "timestamp":
      return timestampText(Number(value));
    case "double":
      return doubleText(Number(value));
    case "float":
      return floatText(Number(value));
    case "decimal": {
      const text = plainText(withScale(decimalOf(value, type), type.scale));
      // Java gives so small a number an exponent.
      return /^-?0\.0{6}\d/.test(text) ? undefined : text;
    }
    default:
      return isIntegral(type) || type.kind === "boolean" || type.kind === "string"
        ? String(value)
        : undefined;
  }
}

function nestedText(
  parts: readonly Cell[],
  type: DataType,
  around: Circumstances,
  nullText: string,
): string | undefined {
  if (
    !has(around.sparkVersion, "nestedValuesPrintInBraces") &&
    (type.kind !== "array" || parts.includes(null))
  )
    return undefined;
  const textOf = (part: Cell | undefined, own: DataType): string | undefined =>
    part === null || part === undefined ? nullText : textOfCell(part, own, around, nullText);
  const texts = parts.map((part, index) => {
    if (type.kind !== "map") return textOf(part, typeOfPart(type, index));
    const sides = [textOf(partsOfCell(part)[0], type.key), textOf(partsOfCell(part)[1], type.value)];
    return sides.includes(undefined) ? undefined : sides.join(" -> ");
  });
  if (texts.includes(undefined)) return undefined;
  return type.kind === "array" ? `[${texts.join(", ")}]` : `{${texts.join(", ")}}`;
}

function parseCell(text: string, to: DataType, around?: Circumstances): Cell | undefined {
  if (to.kind === "date" || to.kind === "timestamp") return parseZoned(text, to, around);
  if (to.kind === "boolean")
    return /^(t|true|y|yes|1)$/i.test(text) || (/^(f|false|n|no|0)$/i.test(text) ? false : null);
  if (!isNumber(to)) return undefined;
  if (isIntegral(to)) {
    const [, whole, fraction] = /^([+-]?\d+)(\.\d*)?$/.exec(text) ?? [];
    if (whole === undefined) return /\d/.test(text) && /^[+-]?\./.test(text) ? undefined : null;
    const value = wrapped(BigInt(whole), to) ?? unlessAnsi(null, around);
    return fraction && around ? unlessAnsi(value, around) : value;
  }
  if (FRACTION.test(text)) {
    if (to.kind !== "decimal") return fitNumber(Number(text), to);
    const exact = parseDecimal(text);
    return exact && (decimalCell(exact, to) ?? unlessAnsi(null, around));
  }
  return /^[+-]?(nan|inf|0x|[\d.]+(e[+-]?\d+)?[df]$)/i.test(text) ? undefined : null;
}

function parseZoned(text: string, to: DataType, around?: Circumstances): Datum {
  const [, clock, sign, hours = "0", minutes = "0"] =
    /^(.+:[\d.]+)(?:Z|([+-])(\d\d):(\d\d))$/.exec(text) ?? [];
  const time = parseTime(clock ?? text, to);
  if (clock === undefined || to.kind !== "timestamp" || to.isLocal || typeof time !== "number") return time;
  const offset = (Number(hours) * 60 + Number(minutes)) * (sign === "-" ? -60e6 : 60e6);
  return around?.zone?.clockAt(time - offset);
}
