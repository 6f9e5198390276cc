import { amount, times, type Amount } from "../../data/amount";
import type { TableFormat } from "../../files/table-log";
import { formatBytes } from "../../format";
import type { Reason } from "../../reason";
import type { Expression } from "../logical/expression";
import { parseTransform } from "../scans/lakehouse/iceberg-transforms";
import { columnOf, distinctOf } from "../statistics/column-estimates";
import { bounded, expectedDistinct, type Rows } from "../statistics/estimate";
import { folderValues } from "../statistics/guesses";
import { isNegativeZero } from "../statistics/sample";
import { isFloating } from "../values/data-types";
import { approximately } from "./shuffle-working";

/** What Delta or Iceberg adds to the layout of a write. */
export interface TableFiles {
  readonly format: TableFormat;
  /** What it is partitioned by, over the rows. */
  readonly keys: readonly Expression[];
  /** Delta's optimised write shuffles the rows of each partition into bins of this size. */
  readonly binBytes?: number;
  /** Iceberg starts another file at this size. */
  readonly targetBytes?: number;
  /** For a compaction, whose tasks and sizes are known beforehand. It leaves this `share` of the files. */
  readonly compacts?: { readonly fileBytes: number; readonly share: number };
  readonly working?: readonly string[];
  /** Why only an estimate can be given. */
  readonly doubt?: Reason;
}

/** A column of times without statistics is taken to span a month. */
const ASSUMED_DAYS = 30;
const PERIODS_A_DAY: Readonly<Record<string, number>> = { hour: 24, day: 1, month: 1 / 30, year: 1 / 365 };

/** How many partitions of the table the rows fall into. */
export function partitionsAmong(keys: readonly Expression[], rows: Rows): Amount {
  const isTransform = (key: Expression): boolean =>
    key.kind === "application" && /^of Iceberg/.test(key.detail ?? "");
  const plain = keys.filter((key) => !isTransform(key));
  const values = plain.length > 0 ? folderValues(plain, rows) : amount(Math.min(1, rows.rows.min), 1, 1);
  // 0.0 and -0.0 are one value, with a folder each.
  const signed = plain.filter((key) => isFloating(key.type) && rows.valuesOf(key).some(isNegativeZero));
  const first = { ...values, max: values.max * 2 ** signed.length };
  return keys.filter(isTransform).reduce((all, key) => {
    const own = valuesOfTransform(key as Expression & { kind: "application" }, rows);
    return bounded(
      all.min,
      Math.min(rows.rows.max, times(all.max, own.max)),
      Math.min(rows.rows.likely || Infinity, all.likely * own.likely),
    );
  }, first);
}

function valuesOfTransform({ args, detail = "" }: Expression & { kind: "application" }, rows: Rows): Amount {
  const [column] = args as [Expression];
  const { name, width } = parseTransform(detail.split(" ").at(-1) ?? "");
  const [{ range }, distinct] = [columnOf(column, rows), distinctOf(args, rows)];
  const span = range ? range.max - range.min + 1 : NaN;
  // A null has a partition of its own.
  if (name === "bucket")
    return bounded(0, Math.min(distinct.max, width + 1), expectedDistinct(distinct.likely, width) || width);
  const days = column.type.kind === "date" ? span || distinct.likely : ASSUMED_DAYS;
  const likely =
    name === "truncate" ? span / width || Math.sqrt(distinct.likely) : days * (PERIODS_A_DAY[name] ?? NaN);
  return bounded(0, distinct.max, Math.min(distinct.likely || Infinity, Math.ceil(likely)));
}

/** A shuffle's bytes are taken to be this many times those of Parquet. */
const SHUFFLE_BYTES_PER_FILE_BYTE = 2;
/** Iceberg looks at a file's size once in so many rows. */
const ROWS_BETWEEN_CHECKS = 1000;

export interface FileGroups {
  readonly groups: Amount;
  readonly working: readonly string[];
}

/** `DeltaOptimizedWriterExec`, which leaves a single task alone. A bin holds whole blocks of the shuffle. */
export function binned(
  { groups }: FileGroups,
  values: Amount,
  tasks: Amount,
  bytes: Amount,
  binBytes: number,
): FileGroups {
  const each = Math.min(
    tasks.likely,
    Math.ceil((bytes.likely * SHUFFLE_BYTES_PER_FILE_BYTE) / values.likely / binBytes) || 1,
  );
  return {
    groups: bounded(
      Math.min(values.min, groups.min),
      bytes.max <= binBytes ? Math.max(1, values.max) : groups.max,
      Math.max(1, values.likely * each),
    ),
    working: [
      `optimised write: the rows of each of ${approximately(values, "value")} are shuffled into bins of ${formatBytes(binBytes)}`,
    ],
  };
}

export function rolledOver(
  { groups, working }: FileGroups,
  rows: Amount,
  bytes: Amount,
  targetBytes: number,
): FileGroups {
  const each = Math.ceil(bytes.likely / groups.likely / targetBytes) || 1;
  const more = Math.floor(Math.min(rows.max / ROWS_BETWEEN_CHECKS, bytes.max / targetBytes));
  return {
    groups: bounded(groups.min, groups.max + more, groups.likely * each),
    working:
      each > 1 ? [...working, `a task starts another file every ${formatBytes(targetBytes)}`] : working,
  };
}
