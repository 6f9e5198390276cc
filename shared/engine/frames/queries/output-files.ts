import { bounds, likelyOf, type Count } from "../../count";
import { amount, calculate, exactly, times, type Amount } from "../../data/amount";
import { bytesOnDisk } from "../../data/disk-size";
import { sum } from "../../data/sum";
import { formatNumber, plural } from "../../format";
import { attempt, giveUp, need, type Maybe, type Reason } from "../../reason";
import { findName } from "../analyser/resolve";
import { mayBeAdaptive, needSql, SQL_KEYS, type SqlConf } from "../conf/settings";
import { amountOf, countFrom, type Exchange } from "../exchanges/exchange";
import { sortKey, TRUE, type Expression } from "../logical/expression";
import { areSameExpressions, includesExpression, opaque, readsOnly } from "../logical/expression-walks";
import { plan, type Plan, type PlanOf } from "../logical/plan";
import type { Outcome } from "../physical/outcomes";
import { leavesOf, mayBeReadAsFiles, mostSplitOff, type Read } from "../physical/read";
import { isClustered } from "../physical/requirements";
import { doubted } from "../scans/lakehouse/logged-table";
import { columnOf, distinctOf } from "../statistics/column-estimates";
import { bounded, expectedDistinct, type Rows } from "../statistics/estimate";
import { estimateOf, scannedBy, type Scanned } from "../statistics/estimates";
import { valuesPerStretch } from "../statistics/glimpses";
import { describeGuessedFolders } from "../statistics/guesses";
import { estimateScan } from "../statistics/leaf-estimates";
import { runsInOrder } from "../statistics/orders";
import { TYPES } from "../values/data-types";
import type { Query } from "./query";
import { approximately } from "./shuffle-working";
import { binned, partitionsAmong, rolledOver, type TableFiles } from "./table-files";

/** How a write lays its rows out in files. */
export interface WriteLayout {
  /** Short and in lower case. */
  readonly format: string;
  readonly partitionBy: Maybe<readonly string[]>;
  readonly buckets?: Maybe<{ readonly count: number; readonly columns: readonly string[] }>;
  /** Hive's tables choose a bucket by another hash than a shuffle does. */
  readonly hashesAsHive?: boolean;
  /** The writer's own option, which wins over the session's setting. */
  readonly maxRecordsPerFile: Maybe<number | undefined>;
  readonly table?: TableFiles;
}

/** What a write leaves. */
export interface Output {
  readonly files: Count;
  /** The likely size of one file. NaN where nothing suggests one. */
  readonly fileBytes: number;
  readonly rows: Rows;
  readonly partitionColumns: readonly Expression[];
  readonly buckets?: number;
  /** For a Delta or Iceberg table, which has its own cure for small files. */
  readonly table?: TableFiles["format"];
  /** The arithmetic, for the hover. */
  readonly working: readonly string[];
}

const EMPTY_PARTITIONS: Reason = {
  text: "A partition without rows writes no file, unless it is the first",
  label: "none for an empty partition",
};

const PER_VALUE: Reason = {
  text: "Each task writes a file for every value of the partition columns among its rows",
  label: "per task and value",
};

/** `V1Writes` sorts each partition by its folder, then its bucket. */
export function writeOf(
  child: Plan,
  layout: WriteLayout | undefined,
  isIntoTable: boolean,
  conf: SqlConf,
): Plan {
  if (!layout || layout.table) return plan({ kind: "write", child });
  const { partitionBy, buckets } = layout;
  if (partitionBy.kind === "unknown")
    return plan({ kind: "write", child, hasTextFolders: true, isIntoTable });
  const folders = partitionBy.value.flatMap(
    (name) => findName([name], { conf, attributes: child.output }) ?? [],
  );
  return plan({
    kind: "write",
    child,
    order: [...folders, ...(buckets ? [opaque("bucket", [])] : [])],
    hasTextFolders: folders.some(({ type }) => type.kind === "string" || type.kind === "unknown"),
    isIntoTable,
  });
}

/** `FileFormatWriter`. */
export function outputOf(query: Query, layout: WriteLayout): Maybe<Output> {
  const { conf } = query;
  return attempt(() => {
    const rows = query.rows();
    const find = (name: string): Expression =>
      findName([name], { conf, attributes: rows.output }) ??
      giveUp({ text: `The rows have no column ${name} to be partitioned by`, label: `no column ${name}` });
    const { table } = layout;
    const [columns, buckets] = [
      table?.keys ?? need(layout.partitionBy).map(find),
      layout.buckets && need(layout.buckets),
    ];
    const cap = need(layout.maxRecordsPerFile) ?? needSql(conf, SQL_KEYS.maxRecordsPerFile);
    const [tasks, filled] = [amountOf(query.partitions), filledPartitions(query, conf)];
    const isDynamic = columns.length > 0 || buckets !== undefined;
    const perTask = isDynamic
      ? dynamicGroups(
          query,
          filled,
          columns,
          buckets && {
            count: buckets.count,
            keys: buckets.columns.map(find),
            hashesAsHive: layout.hashesAsHive,
          },
        )
      : table?.format === "iceberg" || table?.compacts
        ? { groups: filled, working: [] }
        : {
            groups: bounded(
              Math.max(1, filled.min),
              Math.max(1, Math.min(tasks.max, filled.max + 1)),
              Math.max(1, filled.likely + (1 - filled.likely / tasks.likely || 0)),
            ),
            working: [],
          };
    const data = rows.output.filter(
      (each) => table?.format === "iceberg" || !includesExpression(columns, each),
    );
    const facts = data.map((each) => ({ ...columnOf(each, rows), nulls: exactly(0) }));
    const fields = data.map(({ name, type, rest }) => ({ name, type: rest ? TYPES.string : type }));
    const bytesOf = (count: number): number =>
      Number.isNaN(count) ? NaN : bytesOnDisk(layout.format, fields, facts, count);
    const allBytes = (): Amount => amount(0, mostBytesOf(rows, 1), bytesOf(rows.rows.likely));
    const { groups, working } = table?.targetBytes
      ? rolledOver(perTask, rows.rows, allBytes(), table.targetBytes)
      : table?.binBytes && tasks.max > 1
        ? binned(perTask, partitionsAmong(columns, rows), tasks, allBytes(), table.binBytes)
        : perTask;
    const files = cap > 0 ? capped(groups, rows.rows, cap) : groups;
    const perFile = rows.rows.likely / Math.max(1, files.likely);
    const open = query.partitions.kind === "unknown" ? query.partitions.reason : undefined;
    const reason =
      open ??
      (isDynamic
        ? PER_VALUE
        : query.partitions.kind === "range"
          ? query.partitions.reason
          : EMPTY_PARTITIONS);
    return {
      files: doubted(
        query.widen(countFrom(open && !isDynamic ? amount(0, Infinity, files.likely) : files, reason)),
        table?.doubt,
      ),
      fileBytes: table?.compacts?.fileBytes ?? bytesOf(perFile),
      rows,
      partitionColumns: columns,
      buckets: buckets?.count,
      table: table?.format,
      working: [
        ...(table?.working ?? []),
        ...working,
        ...(cap > 0
          ? [`maxRecordsPerFile cuts a file every ${formatNumber(cap)} of ${approximately(rows.rows, "row")}`]
          : []),
      ],
    };
  });
}

/** How many of a query's partitions still hold rows at the end of its last stage. */
function filledPartitions({ settled, outcome, rows: own }: Query, conf: SqlConf): Amount {
  const [filled, { rows }] = [settled.filled(), own()];
  const lost = (outcome.drops ?? []).reduce((count, node) => {
    const given =
      node.kind === "filter"
        ? (scannedBy(node, conf)
            ? estimateScan(node.child as PlanOf<"relation">, (scannedBy(node, conf) as Scanned).scan)
            : estimateOf(node.child, conf)
          ).rows.max
        : Infinity;
    return count + (given === Infinity ? Infinity : given - estimateOf(node, conf).rows.min);
  }, 0);
  const likely = lost === 0 ? filled.likely : expectedDistinct(rows.likely, filled.likely);
  return bounded(
    Math.max(Math.min(1, rows.min), filled.min - lost),
    Math.min(lost === 0 ? Math.max(1, filled.max) : bounds(settled.count).max, rows.max),
    Number.isNaN(likely) ? filled.likely : likely,
  );
}

/** A task writes one file for each combination of partition values and bucket among its rows. */
function dynamicGroups(
  query: Query,
  filled: Amount,
  columns: readonly Expression[],
  buckets?: { count: number; keys: readonly Expression[]; hashesAsHive?: boolean },
): { groups: Amount; working: string[] } {
  const rows = query.rows();
  const values =
    columns.length > 0
      ? partitionsAmong(columns, rows)
      : calculate([rows.rows], (count) => Math.min(1, count));
  const used = buckets
    ? calculate([distinctOf(buckets.keys, rows)], (keys) => expectedDistinct(keys, buckets.count)).likely
    : 1;
  const kinds = bounded(
    values.min,
    times(values.max, buckets?.count ?? 1),
    Math.min(rows.rows.likely, values.likely * used) || values.likely * used,
  );
  const spreads = query.outcomes.all.filter(({ isEmpty }) => !isEmpty);
  const isSplit = (read: Read): boolean =>
    read.kind === "shuffle" &&
    (read.isLocal === true || (mayBeAdaptive(query.conf) && mostSplitOff(read, query.conf) !== 0));
  const isByValue = ({ partitioning, read }: Outcome): boolean =>
    query.isOnlyPlan &&
    isClustered(partitioning, columns) === true &&
    partitioning.kind !== "range" &&
    !mayBeReadAsFiles(read) &&
    !leavesOf(read).some(isSplit);
  /** Tasks and buckets are both chosen by the hash of the same keys. */
  const bucketsPerTask = ({ partitioning, read }: Outcome): number | undefined =>
    buckets &&
    !mayBeReadAsFiles(read) &&
    !buckets.hashesAsHive &&
    partitioning.kind === "hash" &&
    partitioning.keySets.some((keys) => areSameExpressions(keys, buckets.keys))
      ? buckets.count / greatestDivisor(likelyOf(partitioning.width), buckets.count)
      : undefined;
  const most = bounded(
    Math.max(kinds.min, filled.min),
    Math.min(rows.rows.max, times(filled.max, kinds.max)),
    NaN,
  );
  const described = `${approximately(values, "value")}${buckets ? ` × ${plural(buckets.count, "bucket")}` : ""}`;
  const as = (likely: number, line: string, max = most.max): { groups: Amount; working: string[] } => ({
    groups: bounded(most.min, Math.min(most.max, max), likely),
    working: Number.isNaN(likely) ? [] : [line, ...describeGuessedFolders(columns, rows)],
  });
  const [first] = spreads;
  const { read } = query.settled;
  const [exchange] = read.kind === "shuffle" ? read.exchanges : [];
  if (first && isByValue(first))
    return as(
      kinds.likely,
      `each value is in one task, so files = ${described}`,
      spreads.every(isByValue) ? kinds.max : Infinity,
    );
  const isTogether =
    exchange?.origin === "rebalance" && exchange.by === "hash"
      ? exchange.keys.length > 0 && exchange.keys.every((key) => includesExpression(columns, key))
      : includesExpression(
          columns,
          sortKey(
            (first?.partitioning.kind === "range" && first.partitioning.keySets[0]?.[0]) ||
              (exchange?.by === "range" && exchange.keys[0]) ||
              TRUE,
          ),
        );
  if (isTogether && exchange?.by === "hash" && query.settled.adapted?.working?.splits === 0)
    return as(kinds.likely, `each value is likely in one task, so files = ${described}`);
  if (isTogether)
    return as(
      Math.max(kinds.likely, filled.likely) + Math.min(kinds.likely, filled.likely) / 2,
      `each task has few of the ${described}`,
    );
  const own = first && !query.settled.adapted?.working ? bucketsPerTask(first) : undefined;
  if (own)
    return as(
      filled.likely *
        values.likely *
        expectedDistinct(Math.max(1, rows.rows.likely / filled.likely / values.likely) || Infinity, own),
      `each task has ${plural(own, "bucket")}, so files = ${approximately(filled, "task")} × ${approximately(values, "value")}${own > 1 ? ` × ${own}` : ""}`,
    );
  const pieces = sum(leavesOf(read), (own) =>
    own.kind === "fixed"
      ? (own.scan?.scan.packing?.pieceCount ?? (own === read ? filled.likely : likelyOf(own.count)))
      : NaN,
  );
  const ranged = exchange?.by === "range" && exchange.keys.every((key) => readsOnly(key, rows.output));
  const runs = ranged ? runsInOrder(columns, exchange.keys, rows) : NaN;
  // With a salt beside it, a value goes only to the tasks that its own keys are hashed to.
  const salts = exchange?.by === "hash" && !buckets ? keysWith(columns, exchange, rows) / kinds.likely : NaN;
  const inPiece = columns.map((column) => {
    const { isPerFolder, distinct } = columnOf(column, rows);
    if (isPerFolder) return 1;
    return (
      valuesPerStretch(column, rows, pieces) ??
      (Math.min(distinct.likely, 1 + (runsInOrder([column], [], rows) - 1) / pieces) || distinct.likely)
    );
  });
  const apart = columns
    .map((column) => columnOf(column, rows))
    .reduce((all, own) => all * (read.kind === "sum" && own.isPerInput ? own.distinct.likely : 1), 1);
  const inTask = apart > 1 ? Math.max(1, kinds.likely / apart) : kinds.likely;
  const each = Math.min(
    expectedDistinct(rows.rows.likely / filled.likely, inTask) || inTask,
    inPiece.reduce(times, Math.max(1, pieces / filled.likely) * used) || Infinity,
    (1 + (runs - 1) / filled.likely) * used || Infinity,
    (kinds.likely * expectedDistinct(Math.max(1, salts), filled.likely)) / filled.likely || Infinity,
  );
  return as(
    filled.likely * each,
    `files = ${approximately(filled, "task")} × ≈ ${formatNumber(Math.round(each || 0))} of ${described}`,
  );
}

/** How many combinations a shuffle's keys likely make with these columns. NaN where the keys are gone, or there are none. */
function keysWith(columns: readonly Expression[], { keys, payload }: Exchange, rows: Rows): number {
  if (columns.every((each) => includesExpression(keys, each))) return payload().keys.likely;
  const areKept = keys.length > 0 && keys.every((key) => readsOnly(key, rows.output));
  return areKept ? distinctOf([...keys, ...columns], rows).likely : NaN;
}

function greatestDivisor(first: number, second: number): number {
  return second ? greatestDivisor(second, first % second) : first;
}

function capped(groups: Amount, rows: Amount, cap: number): Amount {
  const most = groups.max + Math.max(0, Math.floor((rows.max - Math.max(1, groups.min)) / cap));
  return bounded(
    Math.max(groups.min, Math.ceil(rows.min / cap)),
    most,
    groups.likely * Math.max(1, Math.ceil(rows.likely / groups.likely / cap)),
  );
}

/** A value takes no more than this as text, apart from its own bytes, which an escape makes up to six times as long. */
const MOST_VALUE_BYTES = 64;
const MOST_FOOTER_BYTES_PER_COLUMN = 16 * 1024;

/** The most that rows take in so many files, in any format. */
export function mostBytesOf(rows: Rows, files: number): number {
  const width = rows.output.reduce(
    (bytes, each) => bytes + MOST_VALUE_BYTES + 6 * (each.name.length + columnOf(each, rows).bytes.max),
    1,
  );
  return times(rows.rows.max, width) + times(files, MOST_FOOTER_BYTES_PER_COLUMN * (rows.output.length + 1));
}
