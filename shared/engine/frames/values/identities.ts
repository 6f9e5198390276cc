import { finalize, mix } from "../../jvm/murmur3";
import { BoundedMap } from "../../maps";

let lastId = 0;

let dealer: (() => number) | undefined;

/** For a column, or another part of a plan. It is unique within one run of a job. */
export function newId(): number {
  return dealer ? dealer() : lastingId();
}

/** Unique for good. */
export function lastingId(): number {
  return ++lastId;
}

/** Runs work whose `newId`s come from `deal`, or without it are lasting ones. */
export function dealingIds<T>(deal: (() => number) | undefined, work: () => T): T {
  const outer = dealer;
  dealer = deal;
  try {
    return work();
  } finally {
    dealer = outer;
  }
}

/** A hash of 53 bits, by which equal structures are found without building their text. */
export function hashOf(parts: readonly (string | number | boolean | null | undefined)[]): number {
  let low = 1;
  let high = 2;
  for (const part of parts) {
    const whole = Number.isSafeInteger(part) ? (part as number) : hashOfWord(part);
    low = mix(low, whole | 0);
    high = mix(high, whole ^ low);
    low = mix(low, Math.floor(whole / 2 ** 32));
    high = mix(high, low);
  }
  return (finalize(high, parts.length) >>> 11) * 2 ** 32 + (finalize(low, parts.length) >>> 0);
}

/** Nearly all are the same few names of steps and functions. */
const words = new BoundedMap<unknown, number>(5000);
const LONGEST_WORD = 200;

function hashOfWord(word: unknown): number {
  const known = words.get(word);
  if (known !== undefined) return known;
  const text = `${typeof word} ${String(word)}`;
  let [low, high] = [1, 2];
  for (let index = 0; index < text.length; index++) {
    low = mix(low, text.charCodeAt(index));
    high = mix(high, low ^ index);
  }
  const hash = hashOf([low, high]);
  if (text.length <= LONGEST_WORD) words.set(word, hash);
  return hash;
}
