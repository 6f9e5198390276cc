import type { Count } from "./count";

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

/** Groups thousands with commas, without the start-up cost of Intl. */
export function formatNumber(value: number | bigint): string {
  const digits = String(value);
  return digits.length < 4 ? digits : digits.replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "32 MiB", "1.5 GiB", "10 B". */
export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${BYTE_UNITS[power] ?? ""}`;
}

/** "1 file", "3 files". */
export function plural(amount: number, noun: string): string {
  return `${formatNumber(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** "4 tasks", "≈ 3 tasks", "1–8 tasks", "? tasks". */
export function formatCount(count: Count, noun: string): string {
  if (count.kind === "exact") return plural(count.value, noun);
  return count.likely === undefined ? `${formatAmount(count)} ${noun}s` : `≈ ${plural(count.likely, noun)}`;
}

/** What is sure of a count: "4", "1–8", "?". */
export function formatAmount(count: Count): string {
  if (count.kind === "unknown") return "?";
  if (count.kind === "exact") return formatNumber(count.value);
  return `${formatNumber(count.min)}–${formatNumber(count.max)}`;
}
