import { HADOOP_KEYS } from "../cluster/hadoop-settings";
import { readOptional, readSetting, type Reading } from "../cluster/read-setting";
import type { Settings } from "../cluster/settings";
import { bounds, range, type Count } from "../count";
import type { Environment } from "../environment";
import { attempt, known, need, type Maybe, type Sourced } from "../reason";
import { has } from "../versions";
import { blockSizeOf } from "./block-size";
import { canSplitFile } from "./codecs";
import { ROUNDED_SIZES, type FileGroup, type InputFile, type InputFiles } from "./input-files";
import { memo } from "./memo";

export interface SplitRequest {
  readonly input: InputFiles;
  /** The old `mapred` API aims at `minPartitions` splits. The new API has no such goal, and obeys maxsize. */
  readonly api: { readonly kind: "old"; readonly minPartitions: Count } | { readonly kind: "new" };
  /** Text splits by its codec, a sequence file and fixed-length records always, "whole" never. */
  readonly format: "text" | "sequence" | "rcfile" | "fixed" | "whole";
  /** Splits hold whole records of this length. */
  readonly recordLength?: number;
  readonly dropsEmpty: boolean;
  readonly hadoop: Settings;
  readonly environment: Environment;
}

/** `FileInputFormat.getSplits`. Only the count is worked out at once; `runsOf` gives the splits. */
export interface Splits extends SplitRequest {
  readonly count: Count;
  readonly minSize: Reading<number>;
  /** The larger of `minSize` and the format's own minimum. */
  readonly floor: number;
  /** goalSize in the old API, at the largest minPartitions; maxsize in the new. */
  readonly ceiling: Sourced<number>;
  /** One for each of the input's groups. */
  readonly blockSizes: readonly Sourced<number>[];
}

/** One file's splits: `equal` of `splitSize` bytes, then one of `tail` bytes. */
export interface SplitRun {
  readonly folder: string;
  readonly file: InputFile;
  readonly splitSize: number;
  readonly equal: number;
  readonly tail: number;
}

export interface FileSplit {
  readonly folder: string;
  readonly file: InputFile;
  readonly start: number;
  readonly length: number;
}

export function planSplits(request: SplitRequest): Maybe<Splits> {
  return attempt(() => {
    const { input, api, hadoop, environment } = request;
    const minSize = need(readSetting(hadoop, HADOOP_KEYS.minSize, 1));
    const floor = Math.max(minSize.value, formatMinimum(request));
    const blockSizes = input.groups.map(({ folder, files }) =>
      need(blockSizeOf(folder, hadoop, environment.files, files[0]?.blockSize)),
    );
    const ceiling = ceilingOf(request, input.totalBytes, "max");
    const sizing = Object.assign({}, request, { minSize, floor, ceiling, blockSizes });

    // The count grows with each file's size and falls with the split size, so two extremes bound it.
    const isOpen = input.rounding > 0 || (api.kind === "old" && api.minPartitions.kind !== "exact");
    const most = countSplits(sizing, ceilingOf(request, input.totalBytes - input.rounding, "max").value, 1);
    const largestCeiling = ceilingOf(request, input.totalBytes + input.rounding, "min").value;
    const fewest = isOpen ? countSplits(sizing, largestCeiling, -1) : most;
    if (api.kind === "new" || api.minPartitions.kind === "exact") {
      return { ...sizing, count: range(fewest, most, ROUNDED_SIZES) };
    }
    const { reason, kind } = api.minPartitions;
    const isUnbounded = kind === "unknown" && (fewest < most || reason.cause?.kind === "failure");
    return { ...sizing, count: isUnbounded ? { kind, reason } : range(fewest, most, reason) };
  });
}

export function* runsOf(splits: Splits): Generator<SplitRun> {
  for (const group of splits.input.groups.keys()) yield* runsIn(splits, group);
}

export function* runsIn(splits: Splits, group: number): Generator<SplitRun> {
  const { folder, files } = splits.input.groups[group] as FileGroup;
  const splitSize = splitSizeOf(splits, group);
  for (const file of files) {
    if (file.size === 0 && splits.dropsEmpty) continue;
    const equal = canSplit(splits, file) ? cutsIn(file.size, splitSize) : 0;
    yield { folder, file, splitSize, equal, tail: file.size - equal * splitSize };
  }
}

/** The splits from index `from` on, in partition order. Skipping costs a step for each file. */
export function* splitsOf(splits: Splits, from = 0): Generator<FileSplit> {
  let skip = from;
  for (const { folder, file, splitSize, equal, tail } of runsOf(splits)) {
    for (let index = skip; index <= equal; index++) {
      yield { folder, file, start: index * splitSize, length: index < equal ? splitSize : tail };
    }
    skip = Math.max(0, skip - equal - 1);
  }
}

export function splitSizeOf(splits: Sizing, group: number, ceiling = splits.ceiling.value): number {
  const size = Math.max(splits.floor, Math.min(ceiling, splits.blockSizes[group]?.value ?? Infinity));
  const unit = splits.recordLength ?? 1;
  return Math.max(unit, size - (size % unit));
}

/** A plan exists only if this is known of every file that is large enough to be cut. */
export function canSplit(request: SplitRequest, file: InputFile): boolean {
  const splits = splittability(request, file);
  return splits.kind === "unknown" || splits.value;
}

function splittability({ format, hadoop, environment }: SplitRequest, file: InputFile): Maybe<boolean> {
  if (format !== "text") return known(format !== "whole");
  return canSplitFile(file.name, hadoop, environment.sparkVersion.value);
}

export const SPLIT_SLOP = 1.1;

type Sizing = Omit<Splits, "count">;

/** A sequence file is cut no finer than its sync marks. */
function formatMinimum({ format, environment }: SplitRequest): number {
  if (format !== "sequence") return format === "rcfile" ? 2_000 : 1;
  return has(environment.sparkVersion.value, "wideSyncInterval") ? 102_400 : 2_000;
}

function ceilingOf({ api, hadoop }: SplitRequest, totalBytes: number, end: "min" | "max"): Sourced<number> {
  if (api.kind === "new") return need(readSetting(hadoop, HADOOP_KEYS.maxSize, Infinity));
  const goalSize = Math.floor(totalBytes / (bounds(api.minPartitions)[end] || 1));
  return { value: goalSize, source: { kind: "default" } };
}

/** All that decides how a file is cut, besides the split size. */
export function rulesKey({ format, dropsEmpty, environment, hadoop }: SplitRequest): string {
  const codecs = JSON.stringify(readOptional(hadoop, HADOOP_KEYS.codecs));
  return `${codecs} ${format} ${dropsEmpty} ${environment.sparkVersion.value}`;
}

const rememberCount = memo<FileGroup["files"], number>();

/** `lean` says to which side rounded sizes are taken. */
function countSplits(sizing: Sizing, ceiling: number, lean: 1 | -1): number {
  const rules = `${rulesKey(sizing)} ${lean}`;
  return sizing.input.groups.reduce((total, { files }, index) => {
    const splitSize = splitSizeOf(sizing, index, ceiling);
    const count = (): number => countInFiles(sizing, files, splitSize, lean);
    return total + (files.length < 64 ? count() : rememberCount(files, `${splitSize} ${rules}`, count));
  }, 0);
}

function countInFiles(sizing: Sizing, files: readonly InputFile[], splitSize: number, lean: number): number {
  let count = 0;
  for (const file of files) {
    if (file.size === 0 && sizing.dropsEmpty) continue;
    const cuts = cutsIn(file.size + lean * (file.rounding ?? 0), splitSize);
    count += cuts > 0 && need(splittability(sizing, file)) ? cuts + 1 : 1;
  }
  return count;
}

/** Hadoop cuts while more than 1.1 splits remain, so only the last cut is in doubt. */
function cutsIn(size: number, splitSize: number): number {
  const certain = Math.max(0, Math.floor(size / splitSize) - 1);
  return (size - certain * splitSize) / splitSize > SPLIT_SLOP ? certain + 1 : certain;
}
