import { likelyOf, range, sum as sumOfCounts, withLikely } from "../../count";
import { amount } from "../../data/amount";
import { sum } from "../../data/sum";
import type { LiveFile, LoggedPartition, TableLog } from "../../files/table-log";
import { formatBytes, plural } from "../../format";
import { append } from "../../maps";
import { giveUp, known, unknown, type Reason } from "../../reason";
import type { Column } from "../analyser/column";
import { joined } from "../analyser/joins";
import { where } from "../analyser/rows";
import type { SqlConf } from "../conf/settings";
import { passed } from "../logical/expression";
import { conjunctsOf, readsOnly } from "../logical/expression-walks";
import { filter, plan, project, relationPlan, type Plan } from "../logical/plan";
import { nodesOf } from "../logical/plan-walks";
import type { FrameStage } from "../physical/stages";
import { tableSetting } from "../scans/lakehouse/iceberg-settings";
import type { LoggedFolder } from "../scans/lakehouse/logged-table";
import { ANY_SIZE } from "../scans/relation";
import { newId } from "../values/identities";
import { planQuery, type FrameSetting } from "./query";
import { tableWrite, type TableLayout, type TableWrite } from "./table-writes";

export interface MergeRequest {
  readonly target: Plan;
  readonly source: Plan;
  readonly on: Column;
  readonly clauses: { readonly changesRows: boolean; readonly inserts: boolean };
}

const MATCHES_DECIDE: Reason = {
  text: "MERGE rewrites only the files that hold matching rows, and the estimate takes all that its condition leaves",
  label: "the matches decide",
};

/** Only inside `attempt`. One join finds the files that hold matches, and a second gives the rows that replace them. */
export function mergeWrite(
  { target, source, on, clauses: { changesRows, inserts } }: MergeRequest,
  table: TableLayout,
  setting: FrameSetting,
): TableWrite & { stages: FrameStage[] } {
  const around = { conf: setting };
  const matches = joined(target, source, "inner", { on }, around);
  if (matches.kind !== "join") return giveUp(MATCHES_DECIDE);
  const { right, condition } = matches;
  const own = conjunctsOf(condition).filter((each) => readsOnly(each, target.output));
  const { properties, format } = table;
  // Deletion vectors and delete files spare the rows that stay as they are.
  const marksRows =
    properties.get("delta.enabledeletionvectors") === "true" ||
    properties.get("write.merge.mode") === "merge-on-read";
  const left = filter(target, own);
  const type = marksRows ? (inserts ? "right" : "inner") : inserts ? "full" : "left";
  const rows = changesRows
    ? project(
        plan({ kind: "join", type, left, right, condition }),
        [...target.output, ...(inserts ? right.output.slice(0, 1) : [])].map(passed),
      )
    : plan({ kind: "join", type: "anti", left: right, right: left, condition });
  const mode = properties.get("write.merge.distribution-mode");
  const write = tableWrite(
    rows,
    { ...table, doubt: MATCHES_DECIDE },
    new Map(mode ? [["distribution-mode", mode]] : []),
    setting,
  );
  const keys = write.layout.table?.keys ?? [];
  const finding = planQuery(project(matches, []), setting);
  const tasks = withLikely(
    unknown(MATCHES_DECIDE),
    likelyOf(sumOfCounts([finding.before, finding.partitions])),
  );
  return {
    ...write,
    plan:
      format === "delta" && keys.length > 0
        ? plan({ kind: "repartition", child: rows, by: "hash", keys })
        : write.plan,
    stages:
      changesRows && !(format === "iceberg" && marksRows)
        ? [{ source: "the table and the source", purpose: "finding the files with matches", tasks }]
        : [],
  };
}

const GIBIBYTE = 1024 ** 3;

const CLUSTERS: Reason = {
  text: "Clustering spreads the rows by ranges that it samples, so the files are only estimated",
  label: "the data decides",
};
const LONE_FILES: Reason = {
  text: "Delta Lake 3.3 leaves a lone file with a deletion vector as it is, and earlier releases rewrite it",
  label: "Delta's release decides",
};
const ROUNDS: Reason = {
  text: "Iceberg cuts the rewritten files by their sizes as it writes them",
  label: "the data decides",
};

/** Only inside `attempt`. Delta's OPTIMIZE or Iceberg's `rewrite_data_files`, as a write of one file by each task. */
export function compactionWrite(
  target: Plan,
  condition: Column | undefined,
  isClustered: boolean,
  setting: FrameSetting,
): TableWrite {
  const [read] = nodesOf(target).filter((node) => node.kind === "relation");
  const query = planQuery(condition ? where(target, condition, { conf: setting }) : target, setting);
  const [log, scan] = [read?.relation.log, query.scans[0]?.scan];
  if (!read || !log || !scan?.reading)
    return giveUp(query.partitions.kind === "exact" ? NOT_LISTED : query.partitions.reason);
  const files = (scan.reading.folders as readonly LoggedFolder[]).flatMap(({ indices }) =>
    indices.map((index) => log.files[index] as LiveFile),
  );
  const partitions = new Map<LoggedPartition, LiveFile[]>();
  for (const file of files) append(partitions, file.partition, file);
  const clusters = isClustered || log.isClustered === true;
  const possible = [...partitions.values()].flatMap((own) =>
    log.format === "delta" ? deltaBins(own, clusters, setting) : icebergGroup(own, log),
  );
  const groups = possible.filter(({ isLone }) => !isLone);
  const rewritten = groups.flatMap((group) => group.files);
  const [count, bytes] = [sum(groups, ({ outputs }) => outputs), sum(rewritten, ({ size }) => size)];
  const most = count + possible.length - groups.length;
  const ownDoubt = (): Reason | undefined => {
    if (log.format === "iceberg") return ROUNDS;
    if (clusters) return CLUSTERS;
    return most > count ? LONE_FILES : deletesDoubt(files);
  };
  return {
    plan: relationPlan({
      name: read.relation.name,
      identity: `compaction ${newId()}`,
      schema: read.relation.schema,
      partitionColumns: [],
      scan: () => ({
        partitions: withLikely(range(count, most, LONE_FILES), count),
        filled: amount(count, most, count),
        sizeInBytes: ANY_SIZE,
        likelyRows: sum(rewritten, ({ rows = NaN }) => rows),
        blocks: () => [],
      }),
    }),
    layout: {
      format: "parquet",
      partitionBy: known([]),
      maxRecordsPerFile: known(log.format === "delta" ? undefined : 0),
      table: {
        format: log.format,
        keys: [],
        compacts: { fileBytes: bytes / count, share: 1 - (rewritten.length - count) / log.files.length || 1 },
        working: [
          `rewrites ${rewritten.length} of ${plural(files.length, "file")} (${formatBytes(bytes)}) in ${plural(partitions.size, "partition")}`,
        ],
        doubt: scan.logged?.doubt ?? ownDoubt(),
      },
    },
  };
}

const NOT_LISTED: Reason = { text: "The table's files are not known", label: "files not known" };

function deletesDoubt(files: readonly LiveFile[]): Reason | undefined {
  const isEmptied = ({ rows = 0, deletes }: LiveFile): boolean => rows <= (deletes?.most.rows ?? 0);
  return files.some(isEmptied)
    ? { text: "Some of the table's files may have no rows left", label: "the data decides" }
    : undefined;
}

interface Group {
  readonly files: readonly LiveFile[];
  readonly outputs: number;
  readonly isLone?: boolean;
}

/** Past this share of deleted rows a file is rewritten whatever its size. */
const MOST_DELETED_SHARE = 0.05;

/** `OptimizeExecutor.groupFilesIntoBins`, for one partition. */
function deltaBins(files: readonly LiveFile[], isClustered: boolean, { settings }: SqlConf): Group[] {
  const [least, most] = ["minFileSize", "maxFileSize"].map((name) => {
    const key = `spark.databricks.delta.optimize.${name}`;
    const value = settings.entries.get(key)?.value;
    if (value?.kind === "unknown") giveUp(value.reason);
    return tableSetting([key, key], new Map(), new Map(value ? [[key, value.value]] : []), GIBIBYTE).value;
  }) as [number, number];
  if (isClustered)
    return [{ files, outputs: Math.max(1, Math.floor(sum(files, ({ size }) => size) / most)) }];
  const isDue = ({ size, rows = 0, deletes }: LiveFile): boolean =>
    size < least || (deletes?.most.rows ?? 0) > MOST_DELETED_SHARE * rows;
  const bins: LiveFile[][] = [];
  let room = -1;
  for (const file of files.filter(isDue).sort((first, second) => first.size - second.size)) {
    if (file.size > room) {
      bins.push([]);
      room = most;
    }
    bins.at(-1)?.push(file);
    room -= file.size;
  }
  return bins
    .filter((bin) => bin.length > 1 || bin[0]?.deletes)
    .map((bin) => ({ files: bin, outputs: 1, isLone: bin.length === 1 }));
}

/** `BinPackRewriteFilePlanner`, with its default options. */
const REWRITE = { leastShare: 0.75, mostShare: 1.8, fewestFiles: 5, deletedShare: 0.3 };

function icebergGroup(files: readonly LiveFile[], { properties }: TableLog): Group[] {
  const target = tableSetting(
    ["", "write.target-file-size-bytes"],
    new Map(),
    properties,
    GIBIBYTE / 2,
  ).value;
  const isThinned = ({ rows = 0, deletes }: LiveFile): boolean =>
    deletes !== undefined && deletes.least.rows >= REWRITE.deletedShare * rows;
  const due = files.filter(
    (file) =>
      file.size < REWRITE.leastShare * target || file.size > REWRITE.mostShare * target || isThinned(file),
  );
  const bytes = sum(due, ({ size }) => size);
  const isWorthIt =
    due.length >= REWRITE.fewestFiles ||
    (due.length > 1 && bytes > target) ||
    bytes > REWRITE.mostShare * target ||
    due.some(isThinned);
  return isWorthIt ? [{ files: due, outputs: Math.ceil(bytes / target) }] : [];
}
