import { HADOOP_KEYS } from "../../cluster/hadoop-settings";
import { readOptional, type Reading } from "../../cluster/read-setting";
import type { Settings } from "../../cluster/settings";
import { bounds, exact, likelyOf, range, withLikely, type Bounds, type Count } from "../../count";
import { amount, calculate, type Amount } from "../../data/amount";
import type { DataSource } from "../../data/contents";
import type { Field } from "../../data/types";
import { findCodec } from "../../files/codecs";
import { groupOf, inputOf, ROUNDED_SIZES, type FileGroup, type InputFiles } from "../../files/input-files";
import { memo } from "../../files/memo";
import { attempt, barsBounds, failure, giveUp, need, type Reason } from "../../reason";
import { parallelismFrom, readSql, readStated, SQL_KEYS, valueOf, type NamedCount } from "../conf/settings";
import { dataFilesOf, type DataFiles } from "./data-files";
import { packFiles, type Cutting, type FilePacking, type Splitting } from "./file-packing";
import { describePacking, scanBlocks } from "./file-scan-working";
import type { Pruned } from "./pruning";
import { ANY_SIZE, prunedBy, type Scan, type ScanRequest } from "./relation";
import { contentsOfFolders, type ScanFolder } from "./scan-contents";

export interface FileLayout {
  readonly folders: readonly ScanFolder[];
  readonly partitionColumns: readonly Field[];
  readonly splitting: Splitting;
  readonly source: DataSource;
  /** Hadoop's configuration for this read, which names the codecs. */
  readonly hadoop: Settings;
}

/** The inputs of `FilePartition.maxSplitBytes`. */
export interface ScanSettings {
  readonly maxPartitionBytes: Reading<number>;
  readonly openCost: Reading<number>;
  readonly minPartitions: NamedCount;
  readonly maxPartitionNum?: Reading<number>;
}

/** A scan with all that its hover shows. `fewest` and `most` are the same where nothing is in doubt. */
export interface ScanWorking {
  readonly layout: FileLayout;
  readonly pruned: Pruned<ScanFolder>;
  readonly settings: ScanSettings;
  readonly input: InputFiles;
  readonly fewest: FilePacking;
  readonly most: FilePacking;
}

/** Follows `FileSourceScanExec`: prunes partitions, works out `maxSplitBytes`, cuts and packs. */
export function scanFiles(layout: FileLayout, request: ScanRequest): Scan {
  const { environment } = request.context;
  const version = environment.sparkVersion.value;
  const filesIn = (folders: readonly ScanFolder[]): DataFiles[] =>
    folders.map((folder) => dataFilesOf(folder.path, folder.files, version));
  const pruned = prunedBy(request, layout.folders);
  const provenance = layout.folders[0] && environment.files.provenance?.(layout.folders[0].path);
  const facts = {
    sizeInBytes: estimatedSize(inputOf(filesIn(layout.folders)), request),
    assumptions: provenance ? [provenance] : [],
    contents: (fields: readonly Field[]) =>
      contentsOfFolders(pruned, layout.source, fields, { ...environment, conf: request.settings }),
  };
  const settings = attempt(() => readScanSettings(request));
  if (settings.kind === "unknown") return { ...facts, partitions: settings, blocks: () => [] };

  const certain = filesIn(pruned.kept);
  const possible = [...certain, ...filesIn(pruned.doubtful)];
  const probable = [...certain, ...filesIn(pruned.likely)];
  const input = inputOf(possible);
  const sizes = splitSizes(inputOf(certain), input, settings.value);
  const cutting = cuttingOf(layout, input, sizes.min, version);
  const pack = packer(settings.value, request.buckets);
  // Next fit over sorted pieces never needs fewer partitions for more bytes, or for a smaller limit.
  const fewest = pack(certain, cutting.least, sizes.max, -1);
  const most = pack(possible, cutting.most, sizes.min, 1);
  const working = { layout, pruned, settings: settings.value, input, fewest, most };
  const { buckets } = request;
  const doubt = buckets?.kind === "unknown" ? buckets.reason : cutting.doubt;
  const count = countOf(working, doubt, () => pack(possible, cutting.most, sizes.max, 1).partitionCount);
  const likely = (): number => {
    const { count: parts } = settings.value.minPartitions;
    const size = splitSize(inputOf(probable), 0, likelyOf(parts) || bounds(parts).max, settings.value);
    return pack(probable, cutting.most, size).partitionCount;
  };
  const isEstimable = count.kind !== "exact" && settings.value.minPartitions.count.kind !== "unknown";
  return {
    ...facts,
    partitions: isEstimable ? withLikely(count, likely()) : count,
    bytes: input.totalBytes + input.rounding,
    detail: describePacking(working),
    blocks: () => scanBlocks(working),
    packing: fewest === most ? most : undefined,
    reading: { source: layout.source, folders: [...pruned.kept, ...pruned.doubtful] },
  };
}

/** Which files can be cut: at the least and at the most, where a codec is in doubt. */
function cuttingOf(
  { splitting, hadoop }: FileLayout,
  input: InputFiles,
  splitBytes: number,
  sparkVersion: string,
): { least: Cutting; most: Cutting; doubt?: Reason } {
  if (splitting !== "by-codec") return { least: { kind: splitting }, most: { kind: splitting } };
  const codecs = findCodec("", hadoop, sparkVersion);
  if (codecs.kind === "known") {
    const cutting = { kind: splitting, hadoop, sparkVersion };
    return { least: cutting, most: cutting };
  }
  const matters = input.groups.some(({ files }) =>
    files.some(({ size, rounding = 0 }) => size + rounding > splitBytes),
  );
  return {
    least: { kind: "never" },
    most: { kind: matters ? "always" : "never" },
    doubt: matters ? codecs.reason : undefined,
  };
}

function readScanSettings(request: ScanRequest): ScanSettings {
  const minPartitions = parallelismFrom(request, SQL_KEYS.minPartitionNum, SQL_KEYS.leafParallelism);
  const { count } = minPartitions;
  if (count.kind === "unknown" && barsBounds(count.reason)) giveUp(count.reason);
  const maxPartitionBytes = need(readSql(request, SQL_KEYS.maxPartitionBytes));
  if (maxPartitionBytes.value === 0) {
    giveUp(
      failure(
        "invalid-setting",
        "invalid maxPartitionBytes",
        `Spark would fail: ${maxPartitionBytes.key} is 0`,
      ),
    );
  }
  const openCost = need(readSql(request, SQL_KEYS.openCost));
  return {
    maxPartitionBytes,
    openCost,
    minPartitions,
    maxPartitionNum: need(readStated(request, SQL_KEYS.maxPartitionNum)),
  };
}

function estimatedSize({ totalBytes, rounding }: InputFiles, request: ScanRequest): Amount {
  const factor = valueOf(request, SQL_KEYS.compressionFactor);
  if (factor === undefined) return ANY_SIZE;
  return calculate([amount(totalBytes - rounding, totalBytes + rounding, totalBytes)], (bytes) =>
    Math.floor(bytes * factor),
  );
}

/** The least and the most that `maxSplitBytes` can be. */
function splitSizes(certain: InputFiles, possible: InputFiles, settings: ScanSettings): Bounds {
  const parts = bounds(settings.minPartitions.count);
  return {
    min: splitSize(certain, -1, parts.max, settings),
    max: splitSize(possible, 1, parts.min, settings),
  };
}

function splitSize(input: InputFiles, lean: number, partitions: number, settings: ScanSettings): number {
  const openCost = settings.openCost.value;
  const bytes = input.totalBytes + lean * input.rounding + input.fileCount * openCost;
  return Math.min(
    settings.maxPartitionBytes.value,
    Math.max(openCost, Math.floor(bytes / Math.max(partitions, 1)), 1),
  );
}

type Packer = (
  groups: readonly DataFiles[],
  cutting: Cutting,
  maxSplitBytes: number,
  lean?: -1 | 1,
) => FilePacking;

const rememberPacking = memo<object, FilePacking>();
const NO_FILES = {};

function packer(settings: ScanSettings, buckets: ScanRequest["buckets"]): Packer {
  const rules = { openCost: settings.openCost.value, maxPartitionNum: settings.maxPartitionNum?.value };
  return (groups, cutting, maxSplitBytes, towards) => {
    const lean = groups.some(({ rounding }) => rounding > 0) ? towards : undefined;
    const kept = buckets?.kind === "known" ? [...buckets.value] : buckets && towards === -1 ? [] : undefined;
    const codecs = cutting.kind === "by-codec" && [
      cutting.sparkVersion,
      readOptional(cutting.hadoop, HADOOP_KEYS.codecs),
    ];
    const key = JSON.stringify([
      rules,
      cutting.kind,
      codecs,
      maxSplitBytes,
      lean,
      kept,
      groups.map(({ id }) => id),
    ]);
    return rememberPacking(groups[0] ?? NO_FILES, key, () =>
      packFiles({
        ...rules,
        cutting,
        maxSplitBytes,
        lean,
        groups: kept ? groups.map((group) => inBuckets(group, kept)) : groups,
      }),
    );
  };
}

/** A bucket's number ends its files' names, before their extensions. */
function inBuckets({ folder, files }: FileGroup, buckets: readonly number[]): FileGroup {
  return groupOf(
    folder,
    files.filter(({ name }) => {
      const bucket = /_(\d+)(?:\..*)?$/.exec(name)?.[1];
      return bucket === undefined || buckets.includes(Number(bucket));
    }),
  );
}

function countOf(working: ScanWorking, doubt: Reason | undefined, countAtLargestSplit: () => number): Count {
  const { fewest, most, settings } = working;
  if (fewest === most) return exact(most.partitionCount);
  const reason = doubt ?? doubtOf(working);
  if (most.capacity !== most.maxSplitBytes) {
    // Repacking leaves any two neighbours fuller than one partition may be.
    return range(Math.min(fewest.partitionCount, 1), 2 * (most.maxPartitionNum ?? 0), reason);
  }
  // While maxSplitBytes is below its cap, it is a core's share of the bytes, and each partition is half full.
  const whileShared = 2 * bounds(settings.minPartitions.count).max + 1;
  const max = Math.min(most.partitionCount, Math.max(whileShared, countAtLargestSplit()));
  return range(Math.min(fewest.partitionCount, max), Math.max(fewest.partitionCount, max), reason);
}

function doubtOf({ pruned, settings }: ScanWorking): Reason {
  const { count } = settings.minPartitions;
  if (pruned.doubtful.length > 0) return pruned.reason;
  return count.kind === "exact" ? ROUNDED_SIZES : count.reason;
}
