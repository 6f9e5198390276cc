import { bounds, likelyOf, range, withLikely, type Bounds, type Count } from "../../../count";
import { amount, exactly, type Amount } from "../../../data/amount";
import { sum } from "../../../data/sum";
import { type Field, isNested } from "../../../data/types";
import { paragraph, shortTable, type Block } from "../../../explanation";
import { memo } from "../../../files/memo";
import { baseName } from "../../../files/path";
import type { LiveFile } from "../../../files/table-log";
import { formatAmount, formatBytes, formatNumber, plural } from "../../../format";
import { attempt, type Reason } from "../../../reason";
import { behaves } from "../../conf/settings";
import { defaultSize } from "../../values/data-types";
import type { Pruned } from "../pruning";
import { ANY_SIZE, unknownScan, type Scan, type ScanRequest } from "../relation";
import { fewestTasks, mostTasks, packRuns, piecesIn, runsOf, type Run } from "./iceberg-packing";
import { icebergJudge } from "./iceberg-pruning";
import { splitSettingsOf, splitSizeFor, type SplitSettings } from "./iceberg-settings";
import { loggedContents } from "./logged-contents";
import {
  describeShare,
  doubted,
  placeOf,
  rowsDoubtOf,
  sift,
  type LoggedFolder,
  type LoggedTable,
  type Sifted,
} from "./logged-table";
import { LIKELY, READ, reasonFor, UNLIKELY } from "./verdicts";

const ANY_ORDER: Reason = {
  text: "Iceberg reads its manifests in parallel, and packs their files in the order in which they arrive",
  label: "order of the manifests",
};
const EQUALITY_DELETES: Reason = {
  text: "A task's size counts the equality deletes that may apply to its files",
  label: "delete files",
};
const OLDER_ICEBERG: Reason = {
  text: "Iceberg plans as modelled from its release 1.4 on, and this Spark may run an older one",
  label: "Iceberg's release decides",
};

/** `SparkBatchQueryScan`: Iceberg chooses the files, and also cuts and packs them. */
export function scanIceberg(table: LoggedTable, fields: readonly Field[], request: ScanRequest): Scan {
  const { log, root } = table;
  const read = attempt(() => splitSettingsOf(table, request));
  if (read.kind === "unknown") return unknownScan(read.reason);
  const settings = read.value;
  const { conjuncts = [], runtime = [] } = request.filters ?? {};
  const sifted = sift(table, JSON.stringify([conjuncts, runtime]), () =>
    icebergJudge(conjuncts, runtime, log),
  );
  const { partitions } = sifted;
  const pruned: Pruned<LoggedFolder> = {
    kept: partitions.flatMap((each) => each.read),
    doubtful: partitions.flatMap((each) => [...each.likely, ...each.unlikely]),
    likely: partitions.flatMap((each) => each.likely),
    reason: reasonFor({ kind: "and", parts: [...runtime, ...conjuncts] }, log),
  };
  const plan = remember(sifted, JSON.stringify(settings), () => planTasks(table, sifted, settings));
  const { parallelism } = settings;
  const reason =
    pruned.doubtful.length > 0
      ? pruned.reason
      : plan.sizes.min < plan.sizes.max && parallelism.kind !== "exact"
        ? parallelism.reason
        : plan.hasOpenDeletes
          ? EQUALITY_DELETES
          : ANY_ORDER;
  const doubt = table.doubt ?? (behaves(request, "icebergPlansAsModelled") ? undefined : OLDER_ICEBERG);
  const count = doubted(withLikely(range(plan.tasks.min, plan.tasks.max, reason), plan.tasks.likely), doubt);
  const share = describeShare(plan.files.min, plan.files.max, log);
  const possible = [...pruned.kept, ...pruned.doubtful];
  const rowsDoubt = rowsDoubtOf(possible, log);
  const packed = count.kind === "exact" && pruned.doubtful.length === 0 ? plan.packed : undefined;
  const { environment } = request.context;
  return {
    partitions: count,
    sizeInBytes: table.doubt ? ANY_SIZE : sizeOf(plan, fields),
    bytes: plan.bytes,
    contents: table.doubt
      ? undefined
      : (wanted) => loggedContents(table, pruned, wanted, { ...environment, conf: request.settings }),
    likelyRows: plan.rows.likely,
    filled:
      plan.isFilled && count.kind !== "unknown"
        ? amount(bounds(count).min, bounds(count).max, likelyOf(count))
        : undefined,
    detail: share,
    assumptions: table.assumptions,
    reading: { source: { format: "parquet", options: new Map() }, folders: possible },
    logged: {
      format: "iceberg",
      storedNames: log.storedNames,
      rowsDoubt,
      files: plan.files.max,
      doubt: pruned.doubtful.length > 0 ? pruned.reason : table.doubt,
      pieces: (partition) =>
        packed?.[partition]?.map(({ file, start, length }) => ({ ...placeOf(file, root), start, length })),
    },
    blocks: () => [
      paragraph(`Iceberg's manifests at ${log.version} give ${share}.`),
      ...workingOf(plan, settings, count, log.isOrdered || likelyOf(count) === 1 ? packed : undefined),
    ],
  };
}

interface TaskPlan {
  readonly files: Bounds;
  readonly rows: Amount;
  /** With their delete files. */
  readonly bytes: number;
  readonly sizes: Bounds;
  readonly pieces: number;
  readonly tasks: Amount;
  /** The likely files, in the order of the manifests. */
  readonly packed?: readonly (readonly Run[])[];
  readonly hasOpenDeletes: boolean;
  /** Whether every task has rows. */
  readonly isFilled: boolean;
}

const remember = memo<Sifted, TaskPlan>();

/** Past this, pieces are not packed one by one. */
const MOST_PACKED_PIECES = 2_000_000;

function planTasks({ log }: LoggedTable, { verdicts }: Sifted, settings: SplitSettings): TaskPlan {
  const from = (least: number): LiveFile[] => log.files.filter((_, index) => (verdicts[index] ?? 0) >= least);
  const [sure, probable, possible] = [from(READ), from(LIKELY), from(UNLIKELY)];
  const bytesOf = (files: readonly LiveFile[], end: "least" | "most"): number =>
    sum(files, ({ size, deletes }) => size + (deletes?.[end].bytes ?? 0));
  const parallelism = bounds(settings.parallelism);
  const sizes = {
    min: splitSizeFor(bytesOf(sure, "least"), parallelism.max, settings),
    max: splitSizeFor(bytesOf(possible, "most"), parallelism.min, settings),
  };
  const likelySize = splitSizeFor(
    bytesOf(probable, "most"),
    likelyOf(settings.parallelism) || parallelism.min,
    settings,
  );
  const rules = (splitSize: number): Parameters<typeof runsOf>[1] => ({
    splitSize,
    openCost: settings.openCost.value,
    lookback: settings.lookback.value,
  });
  const likelyRuns = runsOf(probable, rules(likelySize), "most");
  const packed =
    piecesIn(likelyRuns) <= MOST_PACKED_PIECES ? packRuns(likelyRuns, rules(likelySize)) : undefined;
  const hasOpenDeletes = possible.some(({ deletes }) => deletes && deletes.least.files < deletes.most.files);
  const isSettled =
    log.isOrdered && sure.length === possible.length && sizes.min === sizes.max && !hasOpenDeletes;
  const heaviest = runsOf(possible, rules(sizes.min), "most");
  const isCutAlike =
    sizes.min === sizes.max || possible.every(({ offsets, size }) => offsets ?? size <= sizes.min);
  const [fewest, most] = isCutAlike
    ? [
        fewestTasks(runsOf(sure, rules(sizes.max), "least"), sizes.max),
        mostTasks(heaviest, hasOpenDeletes ? { ...sizes, max: Infinity } : sizes),
      ]
    : [Math.min(1, sure.length), piecesIn(heaviest)];
  const rowsIn = (files: readonly LiveFile[]): number => sum(files, ({ rows }) => rows ?? NaN);
  return {
    files: { min: sure.length, max: possible.length },
    rows: amount(
      rowsIn(sure) || 0,
      Number.isNaN(rowsIn(possible)) ? Infinity : rowsIn(possible),
      rowsIn(probable),
    ),
    bytes: bytesOf(possible, "most"),
    sizes,
    pieces: piecesIn(likelyRuns),
    tasks:
      isSettled && packed
        ? exactly(packed.length)
        : amount(fewest, most, packed?.length ?? fewestTasks(likelyRuns, likelySize)),
    packed,
    hasOpenDeletes,
    isFilled: possible.every(({ offsets, deletes, rows = 0 }) => offsets && !deletes && rows > 0),
  };
}

/**
 * Iceberg's estimate is its rows times the default sizes of the columns that are read. Catalyst's steps above scale
 * it as if all were, so the bounds hold from the narrowest column to all of them.
 */
function sizeOf({ rows, pieces }: TaskPlan, fields: readonly Field[]): Amount {
  const sizes = fields.map(({ type }) => defaultSize(type));
  const all = sum(sizes, (size) => size);
  if (Number.isNaN(all)) return amount(0, Infinity, rows.likely * sum(sizes, (size) => size || 8));
  const narrowest = Math.min(...fields.map(({ type }) => (isNested(type) ? 1 : defaultSize(type))));
  // Each piece's share of a file's rows is rounded down.
  const least = Math.floor((Math.max(0, rows.min - pieces) * (8 + all) * narrowest) / (8 + narrowest));
  return amount(least, rows.max * all, rows.likely * all);
}

function workingOf(
  plan: TaskPlan,
  settings: SplitSettings,
  count: Count,
  packed: TaskPlan["packed"],
): Block[] {
  if (plan.files.max === 0) return [];
  const { target, openCost, adapts, parallelism } = settings;
  const sizes = [...new Set([plan.sizes.min, plan.sizes.max].map(formatBytes))].join(" to ");
  const lines = [
    `split size = ${formatBytes(target.value)} (${target.source}), open-file cost = ${formatBytes(openCost.value)} (${openCost.source})`,
    ...(adapts && plan.sizes.min !== target.value
      ? [
          `${formatBytes(plan.bytes)} is too little for a parallelism of ${formatAmount(parallelism)}, so the split size becomes ${sizes}`,
        ]
      : []),
    `${plural(plan.pieces, "piece")} → ${formatAmount(count)} ${likelyOf(count) === 1 ? "partition" : "partitions"}`,
  ];
  const row = (index: number): string[] => {
    const pieces = packed?.[index] ?? [];
    const names = [...new Set(pieces.map(({ file }) => baseName(file.path)))];
    const rest = names.length > 2 ? ` and ${formatNumber(names.length - 2)} more` : "";
    return [
      formatNumber(index),
      formatBytes(sum(pieces, ({ length }) => length)),
      names.slice(0, 2).join(", ") + rest,
    ];
  };
  return [
    { kind: "working", lines },
    paragraph(
      "Files are cut at their row groups. A piece counts for at least the open-file cost, and goes into the first task that has room. maxPartitionBytes plays no part.",
    ),
    ...(packed ? [shortTable(["#", "bytes", "files"], packed.length, row)] : []),
  ];
}
