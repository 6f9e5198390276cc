import { sureRange } from "../../../../shared/engine/data/exact-values";
import type { Footer, StoredColumn, StoredType } from "../../../../shared/engine/files/file-data";
import type { Steps } from "../snapshot";
import { isCount, type FileBytes } from "./file-bytes";
import { layoutOf, openOrc } from "./orc-file";
import type { Message } from "./protobuf";

// The field numbers of orc_proto.proto.
const STATISTICS = { values: 1, integer: 2, double: 3, string: 4, date: 7, binary: 8, timestamp: 9 };
const [MIN, MAX, SUM, BINARY_SUM, UTC_MIN, UTC_MAX] = [1, 2, 3, 1, 3, 4];

export function* readOrcFooter(bytes: FileBytes): Steps<Footer> {
  const file = yield* openOrc(bytes);
  const { rows, stripes, statistics } = file;
  const layout = stripes[0] && layoutOf(file, stripes[0]);
  // The first writers ordered strings by UTF-16.
  const ordersStrings = file.writerVersion > 0;
  const columns = file.columns.map((node): StoredColumn => {
    const size = layout?.encodingOf(node).dictionarySize;
    return {
      name: node.name,
      type: node.type,
      ...factsOf(node.type, statistics[node.id], rows, ordersStrings),
      dictionary: isCount(size) && size > 0 ? { size, isComplete: stripes.length === 1 } : undefined,
    };
  });
  const groups = stripes.map(({ offset, rows }) => ({ offset, rows }));
  return { fileSize: bytes.size, length: file.footerLength, rows, groups, columns };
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
