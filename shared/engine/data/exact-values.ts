import type { Stored, StoredType } from "../files/file-data";

/** Before 1583, and for times before 1900, what Spark reads depends on the writer's calendar and zone. */
export const FIRST_SURE_DAY = -141_349;
export const FIRST_SURE_MICROS = -2_208_988_800_000_000;

/** Doubles tell apart all decimals of this many digits. */
const SURE_DIGITS = 15;

/** The nearest double, or a string where that could also stand for another decimal. */
export function decimalValue(unscaled: bigint, scale: number): Stored {
  const text = `${unscaled}e${-scale}`;
  return String(unscaled).replace(/^-|0+$/g, "").length <= SURE_DIGITS ? Number(text) : text;
}

/** A string where it is past what a double holds, or before the least that Spark is sure to read so. */
export function exactNumber(value: number | bigint, least: number): Stored {
  const number = Number(value);
  return Number.isSafeInteger(number) && number >= least ? number : String(value);
}

export interface Range {
  readonly min: Stored;
  readonly max: Stored;
}

/** The range of some values of a stored type, if each is known exactly. */
export function sureRange(values: readonly unknown[], type: StoredType): Range | undefined {
  const exact = values.map((value) => (typeof value === "bigint" ? Number(value) : value));
  const range = exact.every((value) => isExact(value, type)) ? rangeOf(exact) : undefined;
  // Writers differ on whether a zero bound has a sign.
  return range && { min: range.min === 0 ? 0 : range.min, max: range.max === 0 ? 0 : range.max };
}

/** Undefined where JavaScript might order the values otherwise than Spark does. */
export function rangeOf(values: Iterable<Stored>): Range | undefined {
  let range: { min: Stored; max: Stored } | undefined;
  for (const value of values) {
    if (Number.isNaN(value) || (typeof value === "string" && /[\ud800-\uffff]/.test(value))) return undefined;
    range ??= { min: value, max: value };
    if (value < range.min) range.min = value;
    if (value > range.max) range.max = value;
  }
  return range;
}

function isExact(value: unknown, type: StoredType): value is Stored {
  if (type === "string" || type === "boolean") return typeof value === type;
  if (typeof value !== "number" || typeof type !== "string") return false;
  if (type === "float" || type === "double") return true;
  if (type.startsWith("decimal"))
    return Math.abs(value) * 10 ** Number(/(\d+)\)/.exec(type)?.[1]) < 10 ** SURE_DIGITS;
  return Number.isSafeInteger(value) && value >= (LEAST_VALUES.get(type) ?? Infinity);
}

const LEAST_VALUES = new Map([
  ...["byte", "short", "integer", "long"].map((type) => [type, -Infinity] as const),
  ["date", FIRST_SURE_DAY],
  ["timestamp", FIRST_SURE_MICROS],
]);
