import { sureRange } from "../../../../shared/engine/data/exact-values";
import type {
  Footer,
  StoredColumn,
  StoredField,
  StoredType,
} from "../../../../shared/engine/files/file-data";
import type { Steps } from "../snapshot";
import { decompress } from "./decompress";
import { checkFooterLength, checkNesting, isCount, Unreadable, type FileBytes } from "./file-bytes";
import { Message } from "./protobuf";

// The field numbers of orc_proto.proto.
const POSTSCRIPT = { footerLength: 1, compression: 2, blockSize: 3, writerVersion: 6 };
const FOOTER = { stripes: 3, types: 4, rows: 6, statistics: 7, encryption: 10 };
const STRIPE = { offset: 1, indexLength: 2, dataLength: 3, footerLength: 4, rows: 5 };
const STRIPE_FOOTER = { encodings: 2 };
const ENCODING = { dictionarySize: 2 };
const TYPE = { kind: 1, subtypes: 2, names: 3, precision: 5, scale: 6, attributes: 7 };
const ATTRIBUTE = { key: 1, value: 2 };
const STATISTICS = { values: 1, integer: 2, double: 3, string: 4, date: 7, binary: 8, timestamp: 9 };
const [MIN, MAX, SUM, BINARY_SUM, UTC_MIN, UTC_MAX] = [1, 2, 3, 1, 3, 4];

const CODECS = ["UNCOMPRESSED", "ZLIB", "SNAPPY", "LZO", "LZ4_BLOCK", "ZSTD_BLOCK", "BROTLI"];
const KINDS = [
  ...["boolean", "byte", "short", "integer", "long", "float", "double", "string", "binary", "timestamp"],
  ...["array", "map", "struct", "unknown", "decimal", "date", "varchar", "char"],
];
const MOST_BLOCK_BYTES = 8 << 20;
const MOST_ENTRIES = 100_000;

export function* readOrcFooter(file: FileBytes): Steps<Footer> {
  const { postscript, start } = readPostscript(file);
  const length = postscript.number(POSTSCRIPT.footerLength) ?? 0;
  const footer = readMessage(file, start - length, length, postscript);
  yield;
  if (footer.count(FOOTER.encryption) > 0) throw new Unreadable("it is encrypted");
  if (Object.values(FOOTER).some((field) => footer.count(field) > MOST_ENTRIES)) {
    throw new Unreadable("it has more than 100,000 stripes or columns", true);
  }
  const stripes = footer.messages(FOOTER.stripes);
  const groups = stripes.map((stripe) => ({
    offset: stripe.number(STRIPE.offset) ?? 0,
    rows: stripe.number(STRIPE.rows) ?? 0,
  }));
  const rows = groups.reduce((sum, group) => sum + group.rows, 0);
  if (!isCount(rows) || rows !== (footer.number(FOOTER.rows) ?? 0)) {
    throw new Unreadable("its stripes do not add up to its rows");
  }
  yield;
  const statistics = footer.messages(FOOTER.statistics);
  const encodings = stripes[0] ? readEncodings(file, stripes[0], postscript) : [];
  // The first writers ordered strings by UTF-16.
  const ordersStrings = (postscript.number(POSTSCRIPT.writerVersion) ?? 0) > 0;
  const columns = fieldsOf(footer.messages(FOOTER.types)).map(({ id, ...field }) => ({
    ...field,
    ...factsOf(field.type, statistics[id], rows, ordersStrings),
    dictionary: dictionaryOf(encodings[id], stripes.length),
  }));
  return { fileSize: file.size, length, rows, groups, columns };
}

function readPostscript(file: FileBytes): { postscript: Message; start: number } {
  if (file.size < 4 || file.read(0, 3).toString() !== "ORC") {
    throw new Unreadable("it does not start with ORC, so it is of another format");
  }
  const length = file.read(file.size - 1, 1).readUInt8();
  const start = file.size - 1 - length;
  const bytes = file.read(start, length);
  if (!bytes.toString("latin1").endsWith("ORC"))
    throw new Unreadable("it has no postscript, so it is cut short");
  return { postscript: new Message(bytes), start };
}

/** Compressed blocks each follow three bytes: their length, and whether they were left as they are. */
function readMessage(file: FileBytes, offset: number, length: number, postscript: Message): Message {
  checkFooterLength(length);
  const bytes = file.read(offset, length);
  const codec = CODECS[postscript.number(POSTSCRIPT.compression) ?? 0] ?? "an unknown one";
  if (codec === "UNCOMPRESSED") return new Message(bytes);
  const blockSize = Math.min(postscript.number(POSTSCRIPT.blockSize) ?? Infinity, MOST_BLOCK_BYTES);
  const blocks: Uint8Array[] = [];
  for (let at = 0, total = 0; at + 3 <= length;) {
    const head = bytes.readUIntLE(at, 3);
    const stored = bytes.subarray(at + 3, (at += 3 + (head >> 1)));
    const block = head & 1 ? stored : decompress(codec, stored, blockSize);
    // Every block but the last is full, and is counted so, or many tiny ones could hold the thread.
    checkFooterLength(total + block.length);
    total += Math.max(block.length, blockSize, 1024);
    blocks.push(block);
  }
  return new Message(Buffer.concat(blocks));
}

function readEncodings(file: FileBytes, stripe: Message, postscript: Message): Message[] {
  const parts = [STRIPE.offset, STRIPE.indexLength, STRIPE.dataLength];
  const offset = parts.reduce((sum, part) => sum + (stripe.number(part) ?? 0), 0);
  const footer = readMessage(file, offset, stripe.number(STRIPE.footerLength) ?? 0, postscript);
  return footer.count(STRIPE_FOOTER.encodings) > MOST_ENTRIES ? [] : footer.messages(STRIPE_FOOTER.encodings);
}

function dictionaryOf(encoding: Message | undefined, stripes: number): StoredColumn["dictionary"] {
  const size = encoding?.number(ENCODING.dictionarySize);
  return isCount(size) && size > 0 ? { size, isComplete: stripes === 1 } : undefined;
}

/** Types are listed parents first, so each must be the next one. */
function fieldsOf(types: readonly Message[]): (StoredField & { id: number })[] {
  let next = 1;
  function childrenOf(parent: Message, depth: number): (StoredField & { id: number })[] {
    checkNesting(depth);
    const names = parent.strings(TYPE.names);
    return parent.numbers(TYPE.subtypes).map((id, index) => {
      const type = types[id];
      if (!type || id !== next++) throw new Unreadable("its schema is damaged");
      return { id, name: names[index] ?? "", type: typeOf(type, childrenOf(type, depth + 1)) };
    });
  }
  const [root] = types;
  if (!root || kindOf(root) !== "struct") throw new Unreadable("its rows are not structs");
  return childrenOf(root, 0);
}

function kindOf(type: Message): string {
  return KINDS[type.number(TYPE.kind) ?? 0] ?? "unknown";
}

function typeOf(type: Message, children: readonly StoredField[]): StoredType {
  const kind = kindOf(type);
  const [first = "unknown", second = "unknown"] = children.map((child) => child.type);
  if (kind === "struct") return { type: kind, fields: children };
  if (kind === "array") return { type: kind, elementType: first };
  if (kind === "map") return { type: kind, keyType: first, valueType: second };
  if (kind === "decimal")
    return `decimal(${type.number(TYPE.precision) ?? 38},${type.number(TYPE.scale) ?? 10})`;
  // Spark keeps intervals and timestamps without a zone in integers, and names them here.
  const attributes = type.messages(TYPE.attributes);
  const own = attributes.find((each) => each.strings(ATTRIBUTE.key)[0] === "spark.sql.catalyst.type");
  return own?.strings(ATTRIBUTE.value).find((name) => /^(interval|timestamp_ntz)/.test(name)) ?? kind;
}

function factsOf(
  type: StoredType,
  statistics: Message | undefined,
  rows: number,
  ordersStrings: boolean,
): Partial<StoredColumn> {
  const values = statistics?.number(STATISTICS.values);
  if (!statistics || !isCount(values) || values > rows) return {};
  const strings = statistics.message(STATISTICS.string);
  const bytes = strings.signed(SUM) ?? statistics.message(STATISTICS.binary).signed(BINARY_SUM);
  const extremes = type === "string" && !ordersStrings ? [] : extremesOf(type, statistics);
  const widths = isCount(bytes) && type !== "char" && { widest: bytes, width: bytes / Math.max(1, rows) };
  const [min = NaN, max = NaN] = [UTC_MIN, UTC_MAX].map((end) =>
    statistics.message(STATISTICS.timestamp).signed(end),
  );
  const times = min <= max && { likelyRange: { min: 1000 * min, max: 1000 * max } };
  return {
    nulls: rows - values,
    range: values > 0 ? sureRange(extremes, type) : undefined,
    ...widths,
    ...times,
  };
}

function extremesOf(type: StoredType, statistics: Message): unknown[] {
  if (type === "string")
    return [MIN, MAX].map((end) => statistics.message(STATISTICS.string).strings(end)[0]);
  if (type === "float" || type === "double") {
    const doubles = statistics.message(STATISTICS.double);
    // NaN shows only in the sum.
    return Number.isFinite(doubles.number(SUM)) ? [doubles.number(MIN), doubles.number(MAX)] : [];
  }
  const integers = statistics.message(type === "date" ? STATISTICS.date : STATISTICS.integer);
  return [integers.signed(MIN), integers.signed(MAX)];
}
