import type { StoredType } from "../../../../shared/engine/files/file-data";
import { lazy } from "../../../../shared/engine/lazy";
import type { Steps } from "../snapshot";
import { decompress } from "./decompress";
import { checkFooterLength, checkNesting, isCount, Unreadable, type FileBytes } from "./file-bytes";
import { Message } from "./protobuf";

// The field numbers of orc_proto.proto.
const POSTSCRIPT = { footerLength: 1, compression: 2, blockSize: 3, writerVersion: 6 };
const FOOTER = { stripes: 3, types: 4, rows: 6, statistics: 7, encryption: 10 };
const STRIPE = { offset: 1, indexLength: 2, dataLength: 3, footerLength: 4, rows: 5 };
const STRIPE_FOOTER = { streams: 1, encodings: 2 };
const STREAM = { kind: 1, column: 2, length: 3 };
const ENCODING = { kind: 1, dictionarySize: 2 };
const TYPE = { kind: 1, subtypes: 2, names: 3, precision: 5, scale: 6, attributes: 7 };
const ATTRIBUTE = { key: 1, value: 2 };

const CODECS = ["UNCOMPRESSED", "ZLIB", "SNAPPY", "LZO", "LZ4_BLOCK", "ZSTD_BLOCK", "BROTLI"];
const KINDS = [
  ...["boolean", "byte", "short", "integer", "long", "float", "double", "string", "binary", "timestamp"],
  ...["array", "map", "struct", "unknown", "decimal", "date", "varchar", "char"],
];
const STREAM_KINDS = { present: 0, data: 1, length: 2, dictionary: 3, secondary: 5 };
const MOST_BLOCK_BYTES = 8 << 20;
const PLAIN_BLOCK_BYTES = 64 << 10;
const MOST_ENTRIES = 100_000;

export interface OrcFile {
  readonly bytes: FileBytes;
  readonly codec: string;
  readonly blockSize: number;
  readonly footerLength: number;
  readonly writerVersion: number;
  readonly rows: number;
  readonly stripes: readonly Stripe[];
  readonly columns: readonly OrcNode[];
  /** By the id of a node. */
  readonly statistics: readonly Message[];
}

export interface OrcNode {
  readonly id: number;
  readonly name: string;
  /** How its values are stored, which for some of Spark's types is as integers. */
  readonly kind: string;
  readonly type: StoredType;
  readonly children: readonly OrcNode[];
}

export interface Extent {
  readonly offset: number;
  readonly length: number;
}

export interface Stripe {
  readonly offset: number;
  readonly rows: number;
  readonly footer: Extent;
}

export type StreamKind = keyof typeof STREAM_KINDS;

/** Where a stripe keeps each node, and how. */
export interface StripeLayout {
  streamOf(node: OrcNode, kind: StreamKind): Extent | undefined;
  encodingOf(node: OrcNode): { readonly runs: 1 | 2; readonly dictionarySize?: number };
}

type Compressed = Pick<OrcFile, "bytes" | "codec" | "blockSize">;

export function* openOrc(bytes: FileBytes): Steps<OrcFile> {
  const { postscript, start } = readPostscript(bytes);
  const footerLength = postscript.number(POSTSCRIPT.footerLength) ?? 0;
  const codec = CODECS[postscript.number(POSTSCRIPT.compression) ?? 0] ?? "an unknown one";
  const blockSize = Math.min(postscript.number(POSTSCRIPT.blockSize) ?? Infinity, MOST_BLOCK_BYTES);
  const footer = readMessage(
    { bytes, codec, blockSize },
    { offset: start - footerLength, length: footerLength },
  );
  yield;
  if (footer.count(FOOTER.encryption) > 0) throw new Unreadable("it is encrypted");
  checkEntries(footer, FOOTER);
  const stripes = footer.messages(FOOTER.stripes).map(stripeOf);
  const rows = stripes.reduce((sum, stripe) => sum + stripe.rows, 0);
  if (!isCount(rows) || rows !== (footer.number(FOOTER.rows) ?? 0))
    throw new Unreadable("its stripes do not add up to its rows");
  yield;
  return {
    bytes,
    codec,
    blockSize,
    footerLength,
    rows,
    stripes,
    writerVersion: postscript.number(POSTSCRIPT.writerVersion) ?? 0,
    columns: columnsOf(footer.messages(FOOTER.types)),
    statistics: footer.messages(FOOTER.statistics),
  };
}

function checkEntries(message: Message, fields: Readonly<Record<string, number>>): void {
  if (Object.values(fields).some((field) => message.count(field) > MOST_ENTRIES))
    throw new Unreadable("it has more than 100,000 stripes or columns", true);
}

function readPostscript(file: FileBytes): { postscript: Message; start: number } {
  if (file.size < 4 || file.read(0, 3).toString() !== "ORC")
    throw new Unreadable("it does not start with ORC, so it is of another format");
  const length = file.read(file.size - 1, 1).readUInt8();
  const start = file.size - 1 - length;
  const bytes = file.read(start, length);
  if (!bytes.toString("latin1").endsWith("ORC"))
    throw new Unreadable("it has no postscript, so it is cut short");
  return { postscript: new Message(bytes), start };
}

/** Compressed blocks each follow three bytes: their length, and whether they were left as they are. */
export function* blocksOf(
  { bytes, codec, blockSize }: Compressed,
  extent: Extent,
): Generator<Uint8Array, void> {
  const end = extent.offset + extent.length;
  for (let at = extent.offset; at < end;) {
    const head = codec === "UNCOMPRESSED" ? undefined : bytes.read((at += 3) - 3, 3).readUIntLE(0, 3);
    const length = Math.min(head === undefined ? PLAIN_BLOCK_BYTES : head >> 1, end - at);
    const stored = bytes.read((at += length) - length, length);
    yield head === undefined || head & 1 ? stored : decompress(codec, stored, blockSize);
  }
}

function readMessage(file: Compressed, extent: Extent): Message {
  checkFooterLength(extent.length);
  const blocks: Uint8Array[] = [];
  let total = 0;
  for (const block of blocksOf(file, extent)) {
    // Every block but the last is full, and is counted so, or many tiny ones could hold the thread.
    checkFooterLength(total + block.length);
    total += file.codec === "UNCOMPRESSED" ? block.length : Math.max(block.length, file.blockSize, 1024);
    blocks.push(block);
  }
  return new Message(Buffer.concat(blocks));
}

function stripeOf(stripe: Message): Stripe {
  const own = (field: keyof typeof STRIPE): number => stripe.number(STRIPE[field]) ?? 0;
  const footer = {
    offset: own("offset") + own("indexLength") + own("dataLength"),
    length: own("footerLength"),
  };
  return { offset: own("offset"), rows: own("rows"), footer };
}

export function layoutOf(file: OrcFile, stripe: Stripe): StripeLayout {
  const footer = readMessage(file, stripe.footer);
  checkEntries(footer, { encodings: STRIPE_FOOTER.encodings });
  const encodings = footer.messages(STRIPE_FOOTER.encodings);
  const streams = lazy(() => {
    checkEntries(footer, STRIPE_FOOTER);
    let { offset } = stripe;
    return new Map(
      footer.messages(STRIPE_FOOTER.streams).map((stream) => {
        const [kind, id, length = 0] = Object.values(STREAM).map((field) => stream.number(field) ?? 0);
        return [`${id} ${kind}`, { offset: (offset += length) - length, length }];
      }),
    );
  });
  return {
    streamOf: ({ id }, kind) => streams().get(`${id} ${STREAM_KINDS[kind]}`),
    encodingOf({ id }) {
      const kind = encodings[id]?.number(ENCODING.kind) ?? 0;
      const dictionarySize =
        kind % 2 === 1 ? (encodings[id]?.number(ENCODING.dictionarySize) ?? 0) : undefined;
      return { runs: kind < 2 ? 1 : 2, dictionarySize };
    },
  };
}

/** Types are listed parents first, so each must be the next one. */
function columnsOf(types: readonly Message[]): OrcNode[] {
  let next = 1;
  function childrenOf(parent: Message, depth: number): OrcNode[] {
    checkNesting(depth);
    const names = parent.strings(TYPE.names);
    return parent.numbers(TYPE.subtypes).map((id, index) => {
      const type = types[id];
      if (!type || id !== next++) throw new Unreadable("its schema is damaged");
      const children = childrenOf(type, depth + 1);
      return { id, name: names[index] ?? "", kind: kindOf(type), type: typeOf(type, children), children };
    });
  }
  const [root] = types;
  if (!root || kindOf(root) !== "struct") throw new Unreadable("its rows are not structs");
  return childrenOf(root, 0);
}

function kindOf(type: Message): string {
  return KINDS[type.number(TYPE.kind) ?? 0] ?? "unknown";
}

function typeOf(type: Message, children: readonly OrcNode[]): StoredType {
  const kind = kindOf(type);
  const [first = "unknown", second = "unknown"] = children.map((child) => child.type);
  if (kind === "struct") return { type: kind, fields: children.map(({ name, type }) => ({ name, type })) };
  if (kind === "array") return { type: kind, elementType: first };
  if (kind === "map") return { type: kind, keyType: first, valueType: second };
  if (kind === "decimal")
    return `decimal(${type.number(TYPE.precision) ?? 38},${type.number(TYPE.scale) ?? 10})`;
  // Spark keeps intervals and timestamps without a zone in integers, and names them here.
  const attributes = type.messages(TYPE.attributes);
  const own = attributes.find((each) => each.strings(ATTRIBUTE.key)[0] === "spark.sql.catalyst.type");
  return own?.strings(ATTRIBUTE.value).find((name) => /^(interval|timestamp_ntz)/.test(name)) ?? kind;
}
