import { amount, exactly, total, type Amount } from "../../data/amount";
import { type DataType, type Scalar, isNested } from "../../data/types";
import { BoundedMap, ensured } from "../../maps";
import type { Cells } from "../values/cells";
import { isFloating, typeName, TYPES } from "../values/data-types";
import { hashOf, lastingId } from "../values/identities";
import { memoised } from "../values/memoised";
import type { ColumnEstimate } from "./estimate";
import { noise } from "./sample";
import { unsafeRow } from "./unsafe-rows";

/** One column of the rows that a shuffle writes. */
export interface Shuffled {
  readonly type: DataType;
  readonly column: ColumnEstimate;
  /** Where some of its values are known. */
  readonly values?: Cells;
  /** How many rows of a block in a row have the same value. */
  readonly repeats?: number;
}

/** An UnsafeRow: a bit for each null, 8 bytes for each column, then the longer values, each padded to 8 bytes. */
export function rowBytes(columns: readonly Shuffled[]): Amount {
  const padded = columns.map(({ column: { bytes } }) =>
    amount(
      0,
      Math.ceil(bytes.max / 8) * 8,
      bytes.max - bytes.likely < 1 || bytes.likely < 8 ? Math.ceil(bytes.likely / 8) * 8 : bytes.likely + 3.5,
    ),
  );
  return total([exactly(8 * Math.ceil(columns.length / 64) + 8 * columns.length), ...padded]);
}

/** Each row is written after its length. */
export const LENGTH_BYTES = 4;

/** LZ4 compresses a stream in blocks of this size, each with a header, and ends it with an empty one. */
const BLOCK_BYTES = 32 * 1024;
export const BLOCK_HEADER_BYTES = 21;

/** A block longer than this compresses hardly better, so no more is laid out. */
const MOST_LAID_OUT = 12 * 1024;

/**
 * What one row takes in a stream of so many rows, once LZ4 has compressed it. It lays rows out as Spark
 * does, from the sample or else from made-up values with as many distinct ones, and counts LZ4's output.
 */
export function compressedRowBytes(columns: readonly Shuffled[], rowsInStream: number): number {
  const width = rowBytes(columns).likely + LENGTH_BYTES;
  const count = Math.max(1, Math.min(Math.round(rowsInStream), Math.floor(MOST_LAID_OUT / width)));
  const key = hashOf([count, ...columns.flatMap(factsOf)]);
  const ratio = ensured(ratios, key, () => compressionOf(columns, count));
  return width * ratio + (BLOCK_HEADER_BYTES * width) / BLOCK_BYTES;
}

/** Each keystroke asks again for the same shuffles. */
const MOST_RATIOS = 5000;
const ratios = new BoundedMap<number, number>(MOST_RATIOS);

const idOfValues = memoised<Cells, number>(lastingId);

/** All that `layOut` reads of a column. A sample without a known value is as good as none. */
function factsOf({
  type,
  column: { distinct, bytes, range },
  values,
  repeats,
}: Shuffled): (string | number | undefined)[] {
  return [
    `${typeName(type)} ${distinct.likely} ${bytes.likely} ${range?.min} ${range?.max} ${repeats}`,
    values?.some((value) => value !== undefined) ? idOfValues(values) : undefined,
  ];
}

function compressionOf(columns: readonly Shuffled[], count: number): number {
  // Few rows vary much, so several streams are averaged.
  const streams = Math.max(1, Math.floor(16 / count));
  let [raw, compressed] = [0, 0];
  for (let stream = 0; stream < streams; stream++) {
    const bytes: number[] = [];
    for (let row = 0; row < count; row++)
      for (const byte of layOut(columns, stream * count + row, streams * count)) bytes.push(byte);
    raw += bytes.length;
    compressed += Math.min(bytes.length, lz4Length(bytes));
  }
  return compressed / raw;
}

function layOut(columns: readonly Shuffled[], row: number, rows: number): number[] {
  const cells = columns.map((shuffled, index) => {
    const { values = [], column, repeats = 1 } = shuffled;
    const own = Math.floor(row / repeats);
    const sampled =
      values.length >= rows / repeats || values.length >= column.distinct.likely
        ? values[Math.floor(((own + noise(own)) * values.length * repeats) / (rows + repeats))]
        : undefined;
    return sampled === undefined ? madeUp(shuffled, noise(own, index + 1)) : sampled;
  });
  const bytes = unsafeRow(cells, (index) => columns[index]?.type ?? TYPES.unknown).slice(0, MOST_LAID_OUT);
  return [0, 0, (bytes.length >> 8) & 255, bytes.length & 255, ...bytes];
}

/** One of the column's likely number of values. Half of a text is the same in all of them. */
function madeUp({ type, column: { distinct, bytes, range } }: Shuffled, chance: number): Scalar {
  const values = Math.max(1, distinct.likely || 1000);
  const ordinal = Math.floor(chance * values);
  if (bytes.likely > 0) {
    const length = Math.min(Math.round(bytes.likely), MOST_LAID_OUT);
    const letter = (at: number): number =>
      97 + Math.floor(26 * noise((at >> 2) % 2 === 0 && length > 4 ? 0 : ordinal, at));
    // A nested value is words of 8 bytes: offsets and null bits that repeat, and numbers whose high bytes are zero.
    const nested = (at: number): number => (at % 16 < 3 ? Math.floor(128 * noise(ordinal, at)) : 0);
    return Array.from({ length }, (_, at) =>
      String.fromCharCode(isNested(type) ? nested(at) : letter(at)),
    ).join("");
  }
  if (type.kind === "timestamp") return (1.7e9 + ordinal) * 1e6;
  if (isFloating(type)) return noise(ordinal) * 1000;
  return range ? range.min + Math.floor((ordinal * (range.max - range.min + 1)) / values) : ordinal;
}

const SHORTEST_MATCH = 4;

/** The length of LZ4's output: each sequence has a token, its literal bytes, and two for the offset of its match. */
function lz4Length(bytes: readonly number[]): number {
  const lastSeen = new Map<number, number>();
  const extra = (length: number): number => (length < 15 ? 0 : 1 + Math.floor((length - 15) / 255));
  let [length, anchor] = [0, 0];
  // The last bytes of a block are always literals.
  for (let at = 0; at < bytes.length - 12;) {
    const word =
      (bytes[at] ?? 0) |
      ((bytes[at + 1] ?? 0) << 8) |
      ((bytes[at + 2] ?? 0) << 16) |
      ((bytes[at + 3] ?? 0) << 24);
    let earlier = lastSeen.get(word);
    lastSeen.set(word, at);
    if (earlier === undefined) {
      at++;
      continue;
    }
    while (at > anchor && earlier > 0 && bytes[at - 1] === bytes[earlier - 1])
      [at, earlier] = [at - 1, earlier - 1];
    let matched = SHORTEST_MATCH;
    while (at + matched < bytes.length - 5 && bytes[at + matched] === bytes[earlier + matched]) matched++;
    length += 3 + (at - anchor) + extra(at - anchor) + extra(matched - SHORTEST_MATCH);
    anchor = at += matched;
  }
  return length + 1 + (bytes.length - anchor) + extra(bytes.length - anchor);
}
