import type { ColumnMetaData, Encoding, PageHeader } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { readDataPage } from "hyparquet/src/datapage.js";
import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import type { Allowance } from "./columnar-excerpt";
import { decompress } from "./decompress";
import { decoding, isCount, Unreadable, viewOf, type FileBytes } from "./file-bytes";
import { startOf } from "./parquet-footer";
import type { ParquetNode } from "./parquet-schema";
import type { Physical } from "./parquet-values";
import { checkThrift } from "./thrift-check";

const HEADER_BYTES = 16 << 10;
const MOST_PAGE_BYTES = 8 << 20;
const MOST_PAGE_VALUES = 2 << 20;

export type Page = { readonly kind: "dictionary"; readonly values: ArrayLike<Physical> } | DataPage;

export interface DataPage {
  readonly kind: "data";
  /** Entries, null or not. */
  readonly length: number;
  /** Empty where the greatest level is 0. */
  readonly repetitions: ArrayLike<number>;
  readonly definitions: ArrayLike<number>;
  /** Those that are not null, or their positions in the dictionary. */
  readonly values: ArrayLike<Physical>;
  readonly isIndexed: boolean;
}

/** The pages of a column chunk, as far as the allowance reaches. Each is read when it is asked for. */
export function* pagesOf(
  file: FileBytes,
  chunk: ColumnMetaData,
  leaf: ParquetNode,
  allowance: Allowance,
): Generator<Page> {
  let offset = startOf(chunk);
  const end = offset + Number(chunk.total_compressed_size);
  while (offset < end) {
    const head = file.read(offset, Math.min(HEADER_BYTES, end - offset));
    const reader = { view: viewOf(head), offset: 0 };
    decoding("page header", () => checkThrift(head));
    const header = decoding("page header", () => parquetHeader(reader));
    const { compressed_page_size: stored, uncompressed_page_size: size } = header;
    const length = (header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header)
      ?.num_values;
    if (!isCount(length) || !isCount(size) || !isCount(stored)) throw damaged();
    const bytes = Math.max(size, stored);
    // Runs hold many values in few bytes, and a page has a cost however small it is.
    const cost = Math.max(bytes, length / 2, 256);
    if (bytes > MOST_PAGE_BYTES || length > MOST_PAGE_VALUES || cost > allowance.bytes) return;
    allowance.bytes -= cost;
    const body = file.read(offset + reader.offset, stored);
    offset += reader.offset + stored;
    yield decoding("page", () => decodePage(header, length, body, chunk.codec, leaf));
  }
}

function decodePage(
  header: PageHeader,
  length: number,
  body: Uint8Array,
  codec: string,
  leaf: ParquetNode,
): Page {
  if (header.dictionary_page_header) {
    const bytes = decompress(codec, body, header.uncompressed_page_size);
    return { kind: "dictionary", values: decodeValues(bytes, "PLAIN", length, leaf) };
  }
  const { encoding, repeated, defined, rest } = sectionsOf(header, body, codec, leaf);
  const levels = (bytes: Uint8Array, most: number): Int32Array =>
    decodeRuns(bytes, 32 - Math.clz32(most), most > 0 ? length : 0);
  const [repetitions, definitions] = [levels(repeated, leaf.repetition), levels(defined, leaf.definition)];
  let present = length;
  for (const level of definitions) if (level !== leaf.definition) present--;
  const values = present === 0 ? [] : decodeValues(rest, encoding, present, leaf);
  return {
    kind: "data",
    length,
    repetitions,
    definitions,
    values,
    isIndexed: encoding.endsWith("DICTIONARY"),
  };
}

interface Sections {
  readonly encoding: Encoding;
  readonly repeated: Uint8Array;
  readonly defined: Uint8Array;
  readonly rest: Uint8Array;
}

function sectionsOf(header: PageHeader, body: Uint8Array, codec: string, leaf: ParquetNode): Sections {
  const { data_page_header: first, data_page_header_v2: second, uncompressed_page_size: size } = header;
  if (second) {
    const middle = second.repetition_levels_byte_length;
    const end = middle + second.definition_levels_byte_length;
    if (!isCount(end)) throw damaged();
    const rest = decompress(second.is_compressed ? codec : "UNCOMPRESSED", body.subarray(end), size - end);
    const { encoding } = second;
    return { encoding, repeated: body.subarray(0, middle), defined: body.subarray(middle, end), rest };
  }
  if (!first || (leaf.definition > 0 && first.definition_level_encoding !== "RLE")) throw damaged();
  let rest = decompress(codec, body, size);
  function takeLevels(most: number): Uint8Array {
    const end = most > 0 ? 4 + viewOf(rest).getUint32(0, true) : 0;
    const levels = rest.subarray(4, end);
    rest = rest.subarray(end);
    return levels;
  }
  const [repeated, defined] = [takeLevels(leaf.repetition), takeLevels(leaf.definition)];
  return { encoding: first.encoding, repeated, defined, rest };
}

function decodeValues(
  bytes: Uint8Array,
  encoding: Encoding,
  count: number,
  leaf: ParquetNode,
): ArrayLike<Physical> {
  if (encoding.endsWith("DICTIONARY")) return decodeRuns(bytes.subarray(1), bytes[0] ?? 0, count);
  if (encoding === "RLE") return Array.from(decodeRuns(bytes.subarray(4), 1, count), Boolean);
  const { element } = leaf;
  // With no schema path there are no levels. The copy keeps a short page from being read past its end.
  const decoder = { type: element.type, element, schemaPath: [] } as unknown as Parameters<
    typeof readDataPage
  >[2];
  const header = {
    num_values: count,
    encoding,
    definition_level_encoding: "RLE",
    repetition_level_encoding: "RLE",
  } as const;
  return readDataPage(new Uint8Array(bytes), header, decoder).dataPage;
}

/** hyparquet follows a run for as long as it claims to be, so the runs are measured first. */
function decodeRuns(bytes: Uint8Array, bitWidth: number, count: number): Int32Array {
  const output = new Int32Array(count);
  if (bitWidth === 0) return output;
  if (bitWidth > 24) throw damaged();
  const reader = { view: viewOf(bytes), offset: 0 };
  for (let seen = 0; seen < count;) {
    const head = readVarInt(reader) >>> 0;
    const isPacked = (head & 1) === 1;
    seen += (head >>> 1) * (isPacked ? 8 : 1);
    reader.offset += isPacked ? (head >>> 1) * bitWidth : Math.ceil(bitWidth / 8);
    if (seen > count + MOST_PADDING) throw damaged();
  }
  readRleBitPackedHybrid({ view: reader.view, offset: 0 }, bitWidth, output, bytes.length);
  return output;
}

const MOST_PADDING = 512;

function damaged(): Unreadable {
  return new Unreadable("a page of it is damaged");
}
