import type { DataType, Datum } from "../../data/types";
import { DAY_MILLISECONDS } from "../../data/looks";

export const DAY_MICROSECONDS = DAY_MILLISECONDS * 1000;

const DATE = /^(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[ T](.*))?)?)?$/s;
const TIME = /^(\d\d?):(\d\d?)(?::(\d\d?(?:\.\d{1,6})?))?$/;

export function dateOf(days: number): Date {
  return new Date(days * DAY_MILLISECONDS);
}

/** The month counts from 1, and either it or the day may run over. */
export function daysAt(year: number, month: number, day: number): number {
  return new Date(0).setUTCFullYear(year, month - 1, day) / DAY_MILLISECONDS;
}

/** Undefined outside the years of four digits. */
function isoText(milliseconds: number): string | undefined {
  const text = Math.abs(milliseconds) < 1e15 ? new Date(Math.floor(milliseconds)).toISOString() : "";
  return /^\d{4}-/.test(text) ? text : undefined;
}

export function dateText(days: number): string | undefined {
  return isoText(days * DAY_MILLISECONDS)?.slice(0, 10);
}

export function timestampText(microseconds: number): string | undefined {
  const text = Number.isSafeInteger(microseconds) ? isoText(microseconds / 1000) : undefined;
  const fraction = `.${fractionOf(microseconds)}`.replace(/\.?0*$/, "");
  return text && text.slice(0, 19).replace("T", " ") + fraction;
}

function fractionOf(microseconds: number): string {
  return String(((microseconds % 1e6) + 1e6) % 1e6).padStart(6, "0");
}

/** A string cast to a date or a timestamp. */
export function parseTime(text: string, to: DataType): Datum {
  const [, year, month = "1", day = "1", rest] = DATE.exec(text) ?? [];
  // Eight digits are a year in some releases, and words such as "today" a date.
  if (year === undefined)
    return /^[+-]?\d{5,7}\b|^[+-]\d{4}\b|^\d\d?:|^T|^(epoch|now|today|yesterday|tomorrow)/i.test(text)
      ? undefined
      : null;
  const days = daysAt(Number(year), Number(month), Number(day));
  if (dateOf(days).getUTCMonth() + 1 !== Number(month) || Number(year) < 1600) return undefined;
  if (to.kind === "date") return days;
  const [, hours, minutes = "0", seconds = "0"] = TIME.exec(rest ?? "0:0") ?? [];
  if (hours === undefined || Number(hours) > 23 || Number(minutes) > 59 || Number(seconds) >= 60)
    return undefined;
  const sinceMidnight = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1e6;
  return days * DAY_MICROSECONDS + Math.round(sinceMidnight);
}

const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

/** Where each number of a pattern lies in "2025-01-31T12:00:00.000". */
const NUMBERS: Readonly<Record<string, readonly [start: number, end: number]>> = {
  yyyy: [0, 4],
  MM: [5, 7],
  dd: [8, 10],
  HH: [11, 13],
  mm: [14, 16],
  ss: [17, 19],
  SSS: [20, 23],
};

const TOKEN = /'[^']+'|([A-Za-z])\1*|./gs;

/** Undefined for a part of a pattern that stands for something. */
function literalOf(token: string): string | undefined {
  if (token.length > 2 && token.startsWith("'")) return token.slice(1, -1);
  return /^[A-Za-z'[\]{}#]/.test(token) ? undefined : token;
}

/** The patterns that all releases read alike, in their default locale. */
export function formatTime(microseconds: number, pattern: string): string | undefined {
  const iso = isoText(microseconds / 1000);
  if (iso === undefined) return undefined;
  const date = new Date(iso);
  const [month, weekday] = [MONTHS[date.getUTCMonth()], WEEKDAYS[date.getUTCDay()]];
  const hour = String(date.getUTCHours() % 12 || 12);
  const others = new Map([
    ["yy", iso.slice(2, 4)],
    ["MMM", month?.slice(0, 3)],
    ["MMMM", month],
    ["E", weekday?.slice(0, 3)],
    ["EEE", weekday?.slice(0, 3)],
    ["EEEE", weekday],
    ["h", hour],
    ["hh", hour.padStart(2, "0")],
    ["a", date.getUTCHours() < 12 ? "AM" : "PM"],
  ]);
  const parts = (pattern.match(TOKEN) ?? []).map((token) => {
    const [whole, short] = [NUMBERS[token], NUMBERS[token + token]];
    if (whole) return iso.slice(...whole);
    return others.get(token) ?? (short ? String(Number(iso.slice(...short))) : literalOf(token));
  });
  return parts.includes(undefined) ? undefined : parts.join("");
}

/** Only text that is just what the pattern prints is read, since releases differ on all that is near it. */
export function parseTimeAs(text: string, pattern: string): Datum {
  const tokens = pattern.match(TOKEN) ?? [];
  const iso = [..."1970-01-01T00:00:00.000Z"];
  let rest = text;
  for (const token of tokens) {
    const place = NUMBERS[token] ?? NUMBERS[token + token];
    const month = /^MMMM?$/.test(token) ? MONTHS.findIndex((name) => rest.startsWith(name.slice(0, 3))) : -1;
    const digits = place && rest.match(token.length > 1 ? `^\\d{${token.length}}` : /^\d\d?/)?.[0];
    const taken = month < 0 ? (digits ?? literalOf(token)) : MONTHS[month]?.slice(0, token[3] ? 9 : 3);
    if (taken === undefined) return /^[yMd]/.test(pattern) && !/\d/.test(text) ? null : undefined;
    const [start, end] = month < 0 ? (place ?? [0, 0]) : [5, 7];
    const number = month < 0 ? taken : String(month + 1);
    if (end > start) iso.splice(start, end - start, ...number.padStart(end - start, "0"));
    rest = rest.slice(taken.length);
  }
  const microseconds = Date.parse(iso.join("")) * 1000;
  return iso.join("") > "1600" && formatTime(microseconds, pattern) === text ? microseconds : undefined;
}

export const MONTHS_IN: ReadonlyMap<string, number> = new Map(
  Object.entries({ year: 12, quarter: 3, month: 1 }),
);

export const MICROSECONDS_IN: ReadonlyMap<string, number> = new Map(
  Object.entries({
    week: 7 * DAY_MICROSECONDS,
    day: DAY_MICROSECONDS,
    hour: 3600e6,
    minute: 60e6,
    second: 1e6,
    millisecond: 1e3,
    microsecond: 1,
  }),
);
