import { rankOf } from "../../../../shared/engine/data/rank";
import {
  ILLEGIBLE,
  type DecodedColumn,
  type Excerpt,
  type ExcerptRequest,
  type Stored,
} from "../../../../shared/engine/files/file-data";
import type { Steps } from "../snapshot";
import { ColumnTally } from "./column-tally";
import {
  excerptOf,
  MOST_BYTES_A_LEVEL,
  MOST_SAMPLED_BYTES,
  VALUES_PER_STEP,
  type Portion,
} from "./columnar-excerpt";
import { Unreadable, type FileBytes } from "./file-bytes";
import { isAllIndexed, openParquet, type ParquetFile } from "./parquet-footer";
import { jsonOf, pathsOf, placing, type Group } from "./parquet-nesting";
import { pagesOf, type Page } from "./parquet-pages";
import { isFlat, leavesOf, type ParquetNode } from "./parquet-schema";
import { valueReader, type Physical } from "./parquet-values";

interface Scan extends Portion {
  readonly file: FileBytes;
  readonly parquet: ParquetFile;
}

/** Decodes the first rows of each column. */
export function* readParquetExcerpt(
  file: FileBytes,
  mostRows: number,
  request: ExcerptRequest,
): Steps<Excerpt> {
  const parquet = yield* openParquet(file);
  const columns = parquet.columns.map((node) => ({
    size: sizeOf(node, parquet),
    decode: (portion: Portion) =>
      (isFlat(node) ? decodeFlat : decodeNested)(node, { ...portion, file, parquet }),
  }));
  return yield* excerptOf({ size: file.size, rows: parquet.rows, columns }, mostRows, request);
}

function sizeOf(node: ParquetNode, { groups }: ParquetFile): number {
  const sizes = leavesOf(node).map((leaf) => Number(groups[0]?.chunks[leaf.chunk]?.total_uncompressed_size));
  return sizes.reduce((sum, size) => sum + (size || 0), 0);
}

function* decodeFlat(leaf: ParquetNode, scan: Scan): Steps<DecodedColumn> {
  const tally = new ColumnTally(leaf.element.name, scan.keep);
  const read = valueReader(leaf.element);
  const sample: (Stored | null)[] = [];
  let [rows, closedGroups] = [0, 0];
  let dictionary: { value: Stored; width: number }[] = [];

  function* take(page: Page): Steps<void> {
    if (page.kind === "dictionary") {
      dictionary = [];
      for (const physical of Array.from(page.values)) {
        const [value, width] = [read(physical), widthOf(physical)];
        tally.allow(value, width);
        if (dictionary.push({ value, width }) % VALUES_PER_STEP === 0) yield;
      }
      return;
    }
    for (let at = 0, next = 0; at < page.length && rows < scan.rows; at++) {
      const isNull = leaf.definition > 0 && page.definitions[at] === 0;
      const value = isNull ? null : count(page.values[next++], page.isIndexed);
      if (rows++ === scan.sampled[sample.length]) sample.push(value);
      if (rows % VALUES_PER_STEP === 0) yield;
    }
  }

  function count(physical: Physical | undefined, isIndexed: boolean): Stored {
    const named = isIndexed ? dictionary[Number(physical)] : undefined;
    if (physical === undefined || (isIndexed && !named)) throw new Unreadable("a page of it lacks values");
    const value = named?.value ?? read(physical);
    tally.add(value, named?.width ?? widthOf(physical));
    return value;
  }

  // Past the rows that are wanted, dictionaries are read only within this column's part of the allowance.
  const reserved = scan.allowance.bytes - scan.bytesAColumn;
  let end = 0;
  for (const group of scan.parquet.groups) {
    const chunk = group.chunks[leaf.chunk];
    const isIndexed = chunk !== undefined && isAllIndexed(chunk);
    if (!chunk || (rows >= scan.rows && (!isIndexed || scan.allowance.bytes < reserved))) break;
    end += group.rows;
    let isClosed = false;
    for (const page of pagesOf(scan.file, chunk, leaf, scan.allowance)) {
      yield* take(page);
      yield;
      isClosed ||= isIndexed && page.kind === "dictionary";
      if (rows >= scan.rows) break;
    }
    if (rows > end) throw new Unreadable("its pages hold more rows than its footer states");
    if (isClosed || rows === end) closedGroups++;
    if (rows < Math.min(end, scan.rows)) break;
  }
  const isClosed = rows === scan.parquet.rows || closedGroups === scan.parquet.groups.length;
  return tally.finish({ rows, sample, isClosed });
}

function widthOf(physical: Physical | undefined): number {
  return typeof physical === "object" ? physical.length : 0;
}

/** Of one struct, array and map for each that the type has. */
function headerBytes({ element, children }: ParquetNode): number {
  const own = element.type ? 0 : element.converted_type === "MAP" ? 32 : 8;
  return children.reduce((sum, child) => sum + headerBytes(child), own);
}

/** What each row takes in an UnsafeRow, a mark that equal values likely share, and a sample as JSON. */
function* decodeNested(node: ParquetNode, scan: Scan): Steps<DecodedColumn> {
  const likely = new Float64Array(scan.rows).fill(headerBytes(node));
  const most = new Float64Array(scan.rows);
  const marks = new Float64Array(scan.rows);
  const isPresent = new Uint8Array(scan.rows);
  const leastDefinition = node.element.repetition_type === "OPTIONAL" ? 1 : 0;

  const groups = new Map(scan.sampled.map((row): [number, Group] => [row, new Map()]));

  /** Gives how many rows are complete. */
  function* measure(path: readonly ParquetNode[]): Steps<number> {
    const leaf = path.at(-1) as ParquetNode;
    const [read, place] = [valueReader(leaf.element), placing(path)];
    let [row, end] = [-1, 0];
    for (const { rows, chunks } of scan.parquet.groups) {
      const chunk = chunks[leaf.chunk];
      let dictionary: ArrayLike<Physical> = [];
      let entries = 0;
      for (const page of chunk ? pagesOf(scan.file, chunk, leaf, scan.allowance) : []) {
        if (page.kind === "dictionary") dictionary = page.values;
        for (let at = 0, next = 0; page.kind === "data" && at < page.length; at++, entries++) {
          if (!page.repetitions[at] && ++row === scan.rows) return row;
          const definition = page.definitions[at] ?? 0;
          const stored = definition === leaf.definition ? page.values[next++] : undefined;
          const value = page.isIndexed ? dictionary[Number(stored)] : stored;
          const padded = Math.ceil(widthOf(value) / 8) * 8;
          likely[row] = (likely[row] ?? 0) + 8 + padded;
          if ((likely[row] ?? 0) > MOST_SAMPLED_BYTES) groups.delete(row);
          const group = groups.get(row);
          if (group)
            place(group, page.repetitions[at] ?? 0, definition, value === undefined ? value : read(value));
          most[row] = (most[row] ?? 0) + MOST_BYTES_A_LEVEL * leaf.depth + padded;
          marks[row] = rankOf((marks[row] ?? 0) + (typeof stored === "object" ? row : Number(stored ?? 0)));
          isPresent[row] = Number(definition >= leastDefinition);
        }
        yield;
      }
      if (row + 1 !== (end += rows) || entries !== Number(chunk?.num_values)) return Math.max(0, row);
    }
    return row + 1;
  }

  const paths = pathsOf(node);
  let rows = paths.length > 0 ? scan.rows : 0;
  for (const path of paths) rows = Math.min(rows, yield* measure(path));
  const tally = new ColumnTally(node.element.name, scan.keep);
  for (let row = 0; row < rows; row++)
    if (isPresent[row]) tally.add(`${ILLEGIBLE}${marks[row]}`, likely[row] ?? 0, most[row] ?? 0);
  const sample = scan.sampled.map((row) => {
    const group = row < rows ? groups.get(row) : undefined;
    return group && (isPresent[row] ? JSON.stringify(jsonOf(node, group)) : null);
  });
  return tally.finish({ rows, sample, isClosed: rows === scan.parquet.rows });
}
