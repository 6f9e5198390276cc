import { TYPES } from "../values/data-types";
import { hashOf } from "../values/identities";
import { DAY_MICROSECONDS, MICROSECONDS_IN, MONTHS_IN } from "../values/times";
import { unknownConstant, type Expression, type Literal } from "./expression";

export interface Duration {
  readonly months: number;
  readonly microseconds: number;
  /** Whether it is written with a unit shorter than a day. */
  readonly hasTime: boolean;
}

/** An interval as SQL writes it. */
export function intervalConstant(text: string): Literal {
  return { ...unknownConstant(TYPES.interval, undefined, hashOf([text])), written: text };
}

/** That of an interval, or of a text such as "10 minutes". Undefined unless it is whole numbers with their units. */
export function durationOf(value: Expression): Duration | undefined {
  const text = value.kind === "literal" ? (value.written ?? value.value) : undefined;
  if (typeof text !== "string") return undefined;
  const bare = text
    .toLowerCase()
    .replace(/^\s*interval|['"]/g, " ")
    .trim();
  const parts = [...bare.matchAll(/\s*([+-]?)\s*(\d+)\s+([a-z]+?)s?\b/gy)];
  if (parts.length === 0 || parts.map(([part]) => part).join("") !== bare) return undefined;
  const terms = parts.map(([, sign = "", digits = "", unit = ""]) => ({
    count: Number(sign + digits),
    unit,
  }));
  if (terms.some(({ unit }) => !MONTHS_IN.has(unit) && !MICROSECONDS_IN.has(unit))) return undefined;
  const totalIn = (sizes: ReadonlyMap<string, number>): number =>
    terms.reduce((total, { count, unit }) => total + count * (sizes.get(unit) ?? 0), 0);
  return {
    months: totalIn(MONTHS_IN),
    microseconds: totalIn(MICROSECONDS_IN),
    hasTime: terms.some(({ unit }) => (MICROSECONDS_IN.get(unit) ?? Infinity) < DAY_MICROSECONDS),
  };
}

/** The length of a time window. NaN where it is not known. */
export function secondsOf(value: Expression): number {
  const duration = durationOf(value);
  return duration?.months === 0 ? duration.microseconds / 1e6 : NaN;
}
