import { maskData } from "../presentation/masking";
import { printable } from "../presentation/plain-text";
import { relativePath, toViewPath } from "../workspace/storage/paths";

export const EXIT = { done: 0, findings: 1, wrongCall: 2, fault: 3 } as const;

/** A wrong call or unreadable input. It ends the command with one line and status 2. */
export class UsageError extends Error {}

const PROGRESS_AFTER_MS = 500;
const PROGRESS_EVERY_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

let progressShownAt: number | undefined;

export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(maskData(value), undefined, 2));
}

export function complain(message: string): void {
  clearProgress();
  process.stderr.write(`partition-lens: ${printable(message)}\n`);
}

/** Shows one passing line on a terminal, once the command has run long enough to need it. */
export function showProgress(text: string): void {
  const now = performance.now();
  if (!process.stderr.isTTY || now < PROGRESS_AFTER_MS) return;
  if (now - (progressShownAt ?? 0) < PROGRESS_EVERY_MS) return;
  progressShownAt = now;
  process.stderr.write(CLEAR_LINE + printable(text).slice(0, (process.stderr.columns || 80) - 1));
}

export function clearProgress(): void {
  if (progressShownAt !== undefined) process.stderr.write(CLEAR_LINE);
  progressShownAt = undefined;
}

/** Whether standard output is a terminal that takes colours, NO_COLOR considered. */
export function wantsColour(): boolean {
  return process.stdout.isTTY && process.stdout.hasColors();
}

/** A path as seen from the current folder. */
export function shown(path: string): string {
  return relativePath(toViewPath("."), path);
}
