// What the excerpts of Parquet and ORC files have in common.
import { spreadPositions } from "../../../../shared/engine/data/rank";
import type { DecodedColumn, Excerpt, ExcerptRequest } from "../../../../shared/engine/files/file-data";
import type { Steps } from "../snapshot";
import { keptOfEach } from "./column-tally";

export const VALUES_PER_STEP = 4096;

/** The most that one level of nesting adds around an element: a map's three headers, two bit sets and a slot. */
export const MOST_BYTES_A_LEVEL = 64;

/** A larger nested value, such as an embedding, is measured but not kept. */
export const MOST_SAMPLED_BYTES = 2048;

/** The bytes that may still be decoded. */
export interface Allowance {
  bytes: number;
}

/** What is wanted of each column. They share the allowance. */
export interface Portion {
  readonly rows: number;
  readonly keep: number;
  readonly sampled: readonly number[];
  readonly allowance: Allowance;
  readonly bytesAColumn: number;
}

interface ColumnarFile {
  readonly size: number;
  readonly rows: number;
  readonly columns: readonly { readonly size: number; decode(portion: Portion): Steps<DecodedColumn> }[];
}

/** The smallest columns come first, in case the bytes allowed run out. */
export function* excerptOf(file: ColumnarFile, mostRows: number, request: ExcerptRequest): Steps<Excerpt> {
  const rows = Math.min(mostRows, file.rows);
  const keep = keptOfEach(request.keep, file.columns.length);
  const sampled = spreadPositions(rows, keep, request.salt);
  const bytesAColumn = request.bytes / file.columns.length;
  const portion = { rows, keep, sampled, allowance: { bytes: request.bytes }, bytesAColumn };
  const columns = new Array<DecodedColumn>(file.columns.length);
  for (const [index, column] of [...file.columns.entries()].sort(
    ([, one], [, other]) => one.size - other.size,
  ))
    columns[index] = yield* column.decode(portion);
  const share = rows === file.rows ? 1 : rows / file.rows;
  return { fileSize: file.size, rows, share, sampled: sampled.length, columns };
}
