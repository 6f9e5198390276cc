import zlib from "node:zlib";
import { compressionOf } from "../../../../shared/engine/data/compression";
import type { Excerpt, ExcerptRequest, TextSyntax } from "../../../../shared/engine/files/file-data";
import { linesOfSplit } from "../../../../shared/engine/files/lines";
import { formatBytes } from "../../../../shared/engine/format";
import type { Steps } from "../snapshot";
import { csvReader } from "./csv-records";
import { Unreadable, type FileBytes } from "./file-bytes";
import { hiveReader } from "./hive-records";
import { jsonReader } from "./json-records";
import { TextTable, type RecordReader } from "./text-table";

const BYTES_PER_STEP = 16 << 10;
const MOST_RECORD_BYTES = 2 << 20;
const MOST_STRETCHES = 32;
const ROWS_A_STRETCH = 50;

/** Some of a file's text. */
interface Stretch {
  readonly bytes: Buffer;
  readonly offset: number;
  /** Of the file. It is 1 only for all of it. */
  readonly share: number;
}

/** Where a file is too large, half of the bytes come from its start and half from all over it, if they can. */
export function* readTextExcerpt(
  file: FileBytes,
  syntax: TextSyntax,
  request: ExcerptRequest,
): Steps<Excerpt> {
  const canSkip = file.size > request.bytes && !compressionOf(file.path) && isOneRecordALine(syntax);
  const head = yield* readHead(file, canSkip ? request.bytes / 2 : request.bytes);
  const table = new TextTable(request.keep, request.salt);
  const reader = readerOf(syntax, table, head.bytes);
  let share = yield* readStretch(head, syntax, reader);
  const rowBytes = (share * file.size) / table.rows;
  const count = canSkip
    ? Math.min(MOST_STRETCHES, Math.floor(head.bytes.length / rowBytes / ROWS_A_STRETCH))
    : 0;
  for (let index = 0; index < count; index++) {
    const length = Math.floor(head.bytes.length / count);
    const offset =
      head.bytes.length + Math.floor(((file.size - head.bytes.length) * (index + 1)) / count) - length;
    table.skipAhead();
    share += yield* readStretch(
      { bytes: file.read(offset, length), offset, share: length / file.size },
      syntax,
      reader,
    );
  }
  return { ...table.finish(file.size, share), ...reader.notes?.() };
}

function isOneRecordALine(syntax: TextSyntax): boolean {
  return !("multiLine" in syntax && syntax.multiLine) && !("lineSep" in syntax && syntax.lineSep);
}

/** Gives the share of the file that the records which were taken make up. */
function* readStretch(stretch: Stretch, syntax: TextSyntax, reader: RecordReader): Steps<number> {
  const { bytes, offset, share } = stretch;
  if (bytes.includes(0)) throw new Unreadable("it holds zero bytes, so it is binary, blank or UTF-16");
  const encoding = syntax.format === "csv" ? syntax.encoding : "utf8";
  let first: number | undefined;
  let [stop, pause] = [bytes.length, BYTES_PER_STEP];
  for (const record of recordsOf(stretch, syntax)) {
    const start = record.bytes.byteOffset - bytes.byteOffset;
    const end = start + record.bytes.length;
    first ??= record.offset - offset;
    const isCut = share < 1 && end >= bytes.length - 1;
    if (isCut || end - start > MOST_RECORD_BYTES || !reader.take(bytes.toString(encoding, start, end))) {
      if (record.offset === 0) throw firstRecordRefusal(isCut, end - start);
      stop = record.offset - offset;
      break;
    }
    if (end < pause) continue;
    pause = end + BYTES_PER_STEP;
    yield;
  }
  if (reader.isUnfinished?.()) stop = Math.min(stop, bytes.length - 1);
  const taken = stop - (first ?? (offset === 0 ? 0 : stop));
  return taken === bytes.length ? share : (share * taken) / bytes.length;
}

function firstRecordRefusal(isCut: boolean, length: number): Unreadable {
  if (!isCut && length <= MOST_RECORD_BYTES) return new Unreadable("its first record is malformed");
  return new Unreadable(`its first record is over ${formatBytes(Math.min(length, MOST_RECORD_BYTES))}`, true);
}

function readerOf(syntax: TextSyntax, table: TextTable, bytes: Buffer): RecordReader {
  if (syntax.format === "json") return jsonReader(table);
  if (syntax.format === "csv") {
    if (syntax.multiLine && hasMixedLineEnds(bytes)) throw new Unreadable("its line ends are not all alike");
    return csvReader(syntax, table);
  }
  if (syntax.format === "hive") return hiveReader(syntax, table);
  const column = table.column(0, "value");
  return {
    take(line) {
      column.add(line, Buffer.byteLength(line));
      table.endRow([line]);
      return true;
    },
  };
}

/** With `multiLine`, Spark takes the first line end for the only one. */
function hasMixedLineEnds(bytes: Buffer): boolean {
  return bytes.includes("\r") && /\r[^\n]|(?<!\r)\n/.test(bytes.toString("latin1"));
}

function recordsOf(
  { bytes, offset }: Stretch,
  syntax: TextSyntax,
): Iterable<{ offset: number; bytes: Uint8Array }> {
  if (syntax.format === "json" && syntax.multiLine) return [{ offset: 0, bytes }];
  const delimiter = "lineSep" in syntax && syntax.lineSep ? Buffer.from(syntax.lineSep) : undefined;
  return linesOfSplit([bytes], offset, Infinity, delimiter);
}

function* readHead(file: FileBytes, most: number): Steps<Stretch> {
  const codec = compressionOf(file.path);
  let length = Math.min(file.size, most);
  const share = (): number => (length === file.size ? 1 : length / file.size);
  if (!codec || length === 0) return { bytes: file.read(0, length), offset: 0, share: share() };
  if (codec !== "gzip" && codec !== "deflate") throw new Unreadable(`${codec} text is not decompressed`);
  // zlib gives nothing of what is too long, so ever less is tried.
  for (; ; length = Math.floor(length / 4)) {
    const bytes = inflate(file.read(0, length), most, length === file.size);
    yield;
    if (bytes) return { bytes, offset: 0, share: share() };
  }
}

function inflate(input: Buffer, most: number, isWhole: boolean): Buffer | undefined {
  const finishFlush = isWhole ? zlib.constants.Z_FINISH : zlib.constants.Z_SYNC_FLUSH;
  try {
    return zlib.unzipSync(input, { maxOutputLength: most, finishFlush });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "ERR_BUFFER_TOO_LARGE") return undefined;
    if (code?.startsWith("Z_")) throw new Unreadable(`its compressed data is damaged (${message})`);
    throw error;
  }
}
