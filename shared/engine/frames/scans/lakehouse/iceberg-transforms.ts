import type { DataType } from "../../../data/types";
import type { Bound } from "../../../files/table-log";
import { finalize, mix, mixLast } from "../../../jvm/murmur3";
import { DAY_MICROSECONDS } from "../../values/times";
import { isIntegral } from "../../values/data-types";
import { DAY_MILLISECONDS } from "../../../data/looks";

/** "bucket[16]" in its parts. */
export function parseTransform(transform: string): { name: string; width: number } {
  const [, name = "", width] = /^(\w+)(?:\[(\d+)\])?$/.exec(transform.toLowerCase()) ?? [];
  return { name, width: Number(width) };
}

/** The partition value of a column's value. NaN where it is not worked out, as before 1970, where old writers erred. */
export function transformed(transform: string, value: Bound, type: DataType): Bound {
  const { name, width } = parseTransform(transform);
  const isWhole =
    (isIntegral(type) || type.kind === "date" || type.kind === "timestamp") && Number.isSafeInteger(value);
  if (name === "identity") return value;
  if (name === "bucket" && typeof value === "string") return bucketOf(new TextEncoder().encode(value), width);
  if (name === "truncate" && typeof value === "string") return [...value].slice(0, width).join("");
  if (!isWhole) return NaN;
  const number = Number(value);
  if (name === "bucket") return bucketOf(littleEndian(number), width);
  if (name === "truncate") return Math.floor(number / width) * width;
  if (number < 0) return NaN;
  const days = type.kind === "date" ? number : Math.floor(number / DAY_MICROSECONDS);
  const date = new Date(days * DAY_MILLISECONDS);
  const years = date.getUTCFullYear() - 1970;
  const periods = {
    year: years,
    month: years * 12 + date.getUTCMonth(),
    day: days,
    hour: Math.floor(number / (DAY_MICROSECONDS / 24)),
  };
  return Object.hasOwn(periods, name) ? periods[name as keyof typeof periods] : NaN;
}

function littleEndian(value: number): Uint8Array {
  const view = new DataView(new ArrayBuffer(8));
  view.setBigInt64(0, BigInt(value), true);
  return new Uint8Array(view.buffer);
}

/** The standard 32-bit Murmur3, with a seed of 0. Spark's own differs in the last bytes. */
function bucketOf(bytes: Uint8Array, buckets: number): number {
  const wordAt = (start: number): number =>
    bytes.subarray(start, start + 4).reduceRight((word, byte) => (word << 8) | byte, 0);
  let [hash, start] = [0, 0];
  for (; start + 4 <= bytes.length; start += 4) hash = mix(hash, wordAt(start));
  return (finalize(mixLast(hash, wordAt(start)), bytes.length) & 0x7fffffff) % buckets;
}
