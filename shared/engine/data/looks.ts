import { ILLEGIBLE, type Look } from "../files/file-data";

export const DAY_MILLISECONDS = 86_400_000;

/** What `Double.parseDouble` takes, hexadecimal aside, once it has trimmed the text. */
export const JAVA_DOUBLE = /^[+-]?(NaN|Infinity|(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?[fFdD]?)$/;
export const ISO_TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ]([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:\.(\d{1,6}))?(Z|[+-](?:0\d|1[0-4]):[0-5]\d)?)?$/;

/** All that Spark's lenient parsers might take for a date or a time, and more. */
const TIME_LIKE = /^([+-]?\d{4,7}(-\d{0,2}(-\d{0,2}([ T:Z+-].*)?)?)?|[+-]?T?\d{1,2}:.*|T\d*|--.*\d.*)$|GMT/s;
const SPECIAL_TIME = /^(epoch|now|today|tomorrow|yesterday)\b/i;
/** Java reads digits of every script, and hexadecimal doubles. */
const EXOTIC_NUMBER = /^[+-]?(0[xX][\da-fA-F.]+[pP].*|[\p{Nd}.eE+-]*(?![0-9])\p{Nd}[\p{Nd}.eE+-]*)$/u;
const LONGEST_NUMBER_OR_TIME = 400;

/** How `CSVInferSchema` sees a cell. */
export function lookOfCell(cell: string): Look {
  if (cell === "") return "empty";
  const integer = lookOfInteger(cell);
  if (integer) return integer;
  const trimmed = javaTrim(cell);
  if (JAVA_DOUBLE.test(trimmed)) return trimmed === cell && hasNoFraction(cell) ? "odd" : "double";
  if (cell === "Inf" || cell === "-Inf") return "double";
  if (/^(true|false)$/i.test(cell)) return "boolean";
  const time = ISO_TIME.exec(cell);
  if (time && daysOf(time) !== undefined) return time[4] === undefined ? "date" : "timestamp";
  if (cell.startsWith(ILLEGIBLE) || SPECIAL_TIME.test(trimmed)) return "unsure";
  if (!/\p{Nd}/u.test(cell)) return "word";
  const start = trimmed.slice(0, LONGEST_NUMBER_OR_TIME);
  return TIME_LIKE.test(start) || EXOTIC_NUMBER.test(start) ? "unsure" : "string";
}

export function lookOfInteger(text: string): Look | undefined {
  if (!/^[+-]?\d+$/.test(text)) return undefined;
  const value = Number(text);
  if (value === (value | 0)) return "int";
  if (Number.isSafeInteger(value)) return "long";
  return Math.abs(value) < 1e19 && BigInt.asIntN(64, BigInt(text)) === BigInt(text) ? "long" : "huge";
}

export function javaTrim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return text.slice(start, end);
}

/** The days since 1970 of a match of `ISO_TIME`, if that day exists, and does in every calendar of Spark's. */
export function daysOf(match: readonly string[]): number | undefined {
  const [year = 0, month = 0, day = 0] = match.slice(1, 4).map(Number);
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists && year > 1582 ? date.getTime() / DAY_MILLISECONDS : undefined;
}

/** Whether `BigDecimal` gives it a scale of 0 or less. */
function hasNoFraction(number: string): boolean {
  const parts = /^[+-]?\d*(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/.exec(number);
  return parts !== null && (parts[1]?.length ?? 0) <= Number(parts[2] ?? 0);
}
