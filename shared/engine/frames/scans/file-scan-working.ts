import { paragraph, shortTable, type Block } from "../../explanation";
import { baseName } from "../../files/path";
import { formatAmount, formatBytes, formatNumber, plural } from "../../format";
import { describeSource } from "../../reason";
import { countOfReading, describeName } from "../conf/settings";
import { splits, type FilePacking } from "./file-packing";
import { locate, piecesOf, type FilePiece } from "./file-pieces";
import type { ScanWorking } from "./file-scan";

/** Past this, naming the pieces would make a hover slow. */
const MOST_NAMED_FILES = 20_000;

/** What follows the count in a hint. */
export function describePacking({ input, fewest, most, pruned, layout }: ScanWorking): string | undefined {
  if (fewest !== most) return undefined;
  if (pruned.kept.length < layout.folders.length) {
    return `${formatNumber(pruned.kept.length)} of ${plural(layout.folders.length, "folder")}`;
  }
  if (most.pieceCount > input.fileCount) return describeSizes(most);
  const [first] = most.batches;
  if (!first) return "no data";
  const isOversized = first.pieces === 1 && first.bytes > most.capacity;
  return isOversized ? "not splittable" : plural(input.fileCount, "file");
}

/** The last partition takes what is left, so it does not count against "each". */
function describeSizes({ batches }: FilePacking): string {
  const full = batches.at(-1)?.partitions === 1 && batches.length > 1 ? batches.slice(0, -1) : batches;
  const [least, most] = [Math.min, Math.max].map((pick) =>
    full.reduce((best, { bytes }) => pick(best, bytes), full[0]?.bytes ?? 0),
  );
  const sizes = [...new Set([least, most].map((bytes) => formatBytes(bytes ?? 0)))];
  return sizes.length === 1 ? `${sizes.join()} each` : sizes.join(" to ");
}

export function scanBlocks(working: ScanWorking): Block[] {
  const { fewest, most, input } = working;
  const blocks: Block[] = [{ kind: "working", lines: [...pruningLines(working), ...sizeLines(working)] }];
  if (input.fileCount === 0) return blocks;
  blocks.push(paragraph(`${cuttingRule(working)} ${PACKING_RULE}`));
  if (fewest !== most) return blocks;
  blocks.push({ kind: "working", lines: packingLines(working) });
  return input.fileCount > MOST_NAMED_FILES ? blocks : [...blocks, partitionTable(working)];
}

const PACKING_RULE =
  "Pieces are packed largest first; each also costs openCost, and one that does not fit starts a new partition.";

function pruningLines({ layout, pruned }: ScanWorking): string[] {
  if (layout.partitionColumns.length === 0) return [];
  const names = layout.partitionColumns.map((field) => field.name).join(", ");
  const doubt =
    pruned.doubtful.length > 0 ? ` to ${formatNumber(pruned.kept.length + pruned.doubtful.length)}` : "";
  return [
    `partitioned by ${names}: reads ${formatNumber(pruned.kept.length)}${doubt} of ${plural(layout.folders.length, "folder")}`,
  ];
}

function sizeLines({ input, settings, fewest, most }: ScanWorking): string[] {
  const { maxPartitionBytes, openCost, minPartitions } = settings;
  const total = input.totalBytes + input.fileCount * openCost.value;
  const parts = formatAmount(minPartitions.count);
  const share =
    minPartitions.count.kind === "exact" ? formatBytes(Math.floor(total / minPartitions.count.value)) : "?";
  const sizes = [...new Set([most, fewest].map((packing) => formatBytes(packing.maxSplitBytes)))].join(
    " to ",
  );
  const cost = formatBytes(openCost.value);
  const cap = formatBytes(maxPartitionBytes.value);
  return [
    `maxPartitionBytes = ${cap} (${describeSource(maxPartitionBytes.source)}), openCost = ${cost} (${describeSource(openCost.source)})`,
    `totalBytes    = ${formatBytes(input.totalBytes)} + ${plural(input.fileCount, "file")} × ${cost} = ${formatBytes(total)}`,
    `bytesPerCore  = ${formatBytes(total)} / ${describeName(minPartitions)} ${parts} = ${share}`,
    `maxSplitBytes = min(${cap}, max(${cost}, ${share})) = ${sizes}`,
  ];
}

function cuttingRule({ most: packing, layout }: ScanWorking): string {
  if (layout.splitting === "never") return "This format is read a whole file at a time, so no file is cut.";
  const whole = packing.groups.reduce(
    (total, group) => total + group.files.filter((file) => !splits(file, packing)).length,
    0,
  );
  const exception = whole > 0 ? `, but for ${plural(whole, "compressed file")} that cannot be split` : "";
  return `Files are cut every maxSplitBytes${exception}.`;
}

function packingLines({ most, settings }: ScanWorking): string[] {
  const lines = [`${plural(most.pieceCount, "piece")} → ${plural(most.partitionCount, "partition")}`];
  if (settings.maxPartitionNum && most.capacity !== most.maxSplitBytes) {
    lines.push(
      `repacked up to ${formatBytes(most.capacity)} each, for ${describeName(countOfReading(settings.maxPartitionNum))}`,
    );
  }
  return most.partitionCount > 2 ? [...lines, `bytes per partition: ${spreadOf(most)}`] : lines;
}

function spreadOf({ batches, partitionCount }: FilePacking): string {
  const ascending = batches.toSorted((first, second) => first.bytes - second.bytes);
  let seen = 0;
  const median = ascending.find((batch) => (seen += batch.partitions) > partitionCount / 2);
  const [min, middle, max] = [ascending[0], median, ascending.at(-1)].map((batch) =>
    formatBytes(batch?.bytes ?? 0),
  );
  return `min ${min} / median ${middle} / max ${max}`;
}

function partitionTable({ most, layout }: ScanWorking): Block {
  const describe = ({ folder, file, start, length }: FilePiece): string => {
    const name = layout.folders.length > 1 ? `${baseName(folder)}/${file.name}` : file.name;
    return length === file.size ? name : `${name} [${formatBytes(start)}, ${formatBytes(start + length)})`;
  };
  return shortTable(["#", "bytes", "pieces"], most.partitionCount, (partition) => {
    const { count, bytes } = locate(most, partition);
    const named = piecesOf(most, partition, 2).map(describe).join(", ");
    const rest = count > 2 ? ` and ${formatNumber(count - 2)} more` : "";
    return [formatNumber(partition), formatBytes(bytes), named + rest];
  });
}
