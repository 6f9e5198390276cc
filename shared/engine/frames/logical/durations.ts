import type { Expression } from "./expression";

const SECONDS: Readonly<Record<string, number>> = {
  second: 1,
  minute: 60,
  hour: 3600,
  day: 86_400,
  week: 604_800,
};

/** The length of a time window. NaN where it is not a number of one unit. */
export function secondsOf(duration: Expression): number {
  const text = duration.kind === "literal" ? String(duration.value) : "";
  const [, count, unit = ""] = /^\s*(?:interval\s+)?(\d+)\s+([a-z]+?)s?\s*$/i.exec(text) ?? [];
  return Number(count) * (SECONDS[unit.toLowerCase()] ?? NaN);
}
