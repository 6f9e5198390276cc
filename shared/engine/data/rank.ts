import type { Stored } from "../files/file-data";

/** A hash between 0 and 1. Taking what ranks under a rate is a fair sample, and always the same one. */
export function rankOf(value: Stored): number {
  let hash = 0x811c9dc5;
  if (typeof value === "string") {
    for (let at = 0; at < value.length; at++) hash = Math.imul(hash ^ value.charCodeAt(at), 0x01000193);
  } else {
    DOUBLE[0] = Number(value) + 0;
    hash = scramble(hash ^ (HALVES[0] ?? 0)) ^ (HALVES[1] ?? 0);
  }
  return (scramble(hash) >>> 0) / 2 ** 32;
}

/** Ascending positions, one in each of `most` equal stretches. An even stride could fall in step with the data. */
export function spreadPositions(length: number, most: number, salt = 0): number[] {
  const count = Math.min(length, most);
  return Array.from({ length: count }, (_, index) => {
    const start = Math.floor((index * length) / count);
    const end = Math.floor(((index + 1) * length) / count);
    return start + Math.floor(rankOf(index + salt) * (end - start));
  });
}

export function spreadOver<T>(items: readonly T[], most: number): T[] {
  return spreadPositions(items.length, most).map((position) => items[position] as T);
}

const DOUBLE = new Float64Array(1);
const HALVES = new Int32Array(DOUBLE.buffer);

function scramble(bits: number): number {
  const first = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
