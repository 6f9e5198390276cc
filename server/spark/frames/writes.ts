import { resolvePath } from "../../../shared/engine/files/path";
import type { FrameAction } from "../../../shared/engine/frames/actions";
import { behaves } from "../../../shared/engine/frames/conf/settings";
import { appended } from "../../../shared/engine/frames/queries/appending";
import { EMPTIED, withAdded } from "../../../shared/engine/frames/queries/changed-table";
import type { StatementPart } from "../../../shared/engine/frames/queries/fetching";
import type { WriteLayout } from "../../../shared/engine/frames/queries/output-files";
import { type Written, writtenBy } from "../../../shared/engine/frames/queries/written";
import { shortFormat, splittingOf } from "../../../shared/engine/frames/scans/file-formats";
import { type Table, tableFormatOf } from "../../../shared/engine/frames/scans/table";
import { attempt, known, need, unknown, type Maybe, type Reason } from "../../../shared/engine/reason";
import type { Invocation } from "../../machine/runtime";
import { writtenByTheJob } from "../sql/changes";
import type { SqlWrite } from "../sql/inserts";
import { NO_VALUE } from "../sql/lookup";
import { GAP } from "../sql/syntax/tokens";
import { stateOf } from "../state";
import { refreshCaches } from "./caching";
import { noteFilled } from "./filled-tables";
import type { FrameValue } from "./frame-value";
import { reportAction } from "./running";
import { openStage, runLoggedWrite, type LoggedWrite } from "./logged-writes";
import { sqlSessionOf } from "./sql-session";
import { noteChanges, noteOutput, writtenAt } from "./folder-changes";
import { targetOf } from "./table-layouts";
import { tablesAround } from "./table-reads";

/** What a write does where its target exists. An "unknown" one may do any of the others. */
export type SaveMode = "error" | "overwrite" | "append" | "ignore" | "unknown";

/** A write to a folder, by the DataFrame API or by SQL. */
export interface FileWrite {
  /** Absent where it writes no files of Spark's own, or they are not known. */
  readonly layout?: WriteLayout;
  /** Absent where it has none. */
  readonly path?: Maybe<string>;
  /** Whether files that are there already may stay. */
  readonly isAdded: boolean;
  /** For the estimate alone: they probably do not. */
  readonly likelyEmpties?: boolean;
  readonly mode: SaveMode;
  /** The key of the table that it fills. */
  readonly table?: string;
  /** What the job has left in that table, for a write that adds to it. */
  readonly earlier?: Written;
  /** Whether it makes that table, and so looks for its partitions afterwards. */
  readonly makesTable?: boolean;
  /** Why it may run more than the query's own tasks. */
  readonly doubt?: Reason;
  readonly part?: StatementPart;
}

/** Reports the action, and notes what a later read will find. */
export function runFileWrite(
  frame: FrameValue,
  { layout, path, mode, isAdded, likelyEmpties, table, earlier, makesTable = true, doubt, part }: FileWrite,
  call: Invocation,
): FrameAction {
  const { session } = frame;
  const { owner } = session;
  const state = stateOf(call.runtime);
  const resolved =
    path &&
    attempt(() =>
      need(resolvePath(need(path), owner.context.environment.workingDirectory, owner.hadoop.settings)),
    );
  const folder = resolved?.kind === "known" ? resolved.value : undefined;
  const there = table === undefined && folder !== undefined ? writtenAt(folder, call) : undefined;
  const mayNotRun = mode === "ignore" || mode === "unknown";
  const isIgnored = mode === "ignore" && there?.output !== undefined && !there.isAdded;
  if (doubt) state.noteReadJobs({ origin: call.origin(), stages: [openStage("the table", doubt)] });
  if (folder !== undefined && !isIgnored)
    session.tableReads.noteWrite(tablesAround(folder), writtenByTheJob(call.origin()));
  const action = reportAction(
    frame,
    {
      kind: "write",
      layout,
      part,
      mayNotRun: mayNotRun ? MAY_NOT_RUN : undefined,
      likelyRuns: !isIgnored,
      isIntoTable: table !== undefined,
      makesTable: table === undefined || !makesTable ? undefined : isAdded ? "perhaps" : "surely",
    },
    call,
  );
  if (isIgnored) return action;
  const { output } = action;
  const own =
    (!mayNotRun || (mode === "ignore" && table === undefined)) &&
    output &&
    layout &&
    writtenBy(output, layout.format, isAdded, call.origin());
  const beneath = mayNotRun ? undefined : (there ?? earlier);
  const written =
    (own && isAdded && beneath && !beneath.table && appended(beneath, own, mode === "overwrite")) || own;
  if (resolved) noteOutput(resolved, written || undefined, call, mode === "error" ? "creates" : "changes");
  if (folder !== undefined) {
    refreshCaches(session, folder, call);
    noteChanges(folder, (before) => withAdded(isAdded && !likelyEmpties ? before : EMPTIED, output), call);
  }
  if (written && table && !written.isAdded)
    noteFilled({ key: table, written, layout, folder, isNew: makesTable && !isAdded }, session, call);
  return action;
}

export const MAY_NOT_RUN: Reason = {
  text: "Nothing is written where the table or folder exists already",
  label: "if it is new",
};

export const TABLE_DECIDES: Reason = {
  text: "How the table is written is not known here, and Delta, Iceberg and Hudi add shuffles or jobs of their own",
  label: "the table decides",
  remedy: "Run partition-lens collect",
};

/** Besides the file formats, those that run the query as it is. */
const PLAIN_SINKS = ["jdbc", "noop", "kafka", "hive"];

/** For a data source that is none of Spark's file formats. */
export function doubtOfSink(format: string): Reason | undefined {
  if (PLAIN_SINKS.includes(shortFormat(format))) return undefined;
  if (shortFormat(format) === "hudi") return TABLE_DECIDES;
  return {
    text: `The data source ${format} may add shuffles or jobs of its own to a write`,
    label: `${format} decides`,
  };
}

/** An INSERT, or a CREATE TABLE … AS. */
export function runWrite(
  frame: FrameValue,
  {
    target,
    creates,
    fills,
    earlier,
    into,
    overwrites: replaced,
    mayNotRun,
    part,
  }: SqlWrite & Pick<FileWrite, "part">,
  call: Invocation,
  given: Pick<LoggedWrite, "options" | "partitioning"> = {
    options: mayNotRun ? unknown(MAY_NOT_RUN) : (into?.options ?? known(new Map())),
  },
): FrameAction | undefined {
  if (into) {
    const { table, isNew, overwrites = false, byPosition } = into;
    const own = table && tableFormatOf(table);
    if (own)
      return void runLoggedWrite(
        frame,
        { ...targetOf(table, own, frame.session), ...given, isNew, overwrites, byPosition },
        call,
      );
  }
  const storage = target?.storage;
  const isHive = storage?.kind === "hive";
  const format =
    storage?.kind === "source"
      ? shortFormat(storage.provider)
      : (/parquet|orc|avro/i.exec(storage?.inputFormat ?? "")?.[0].toLowerCase() ?? "csv");
  const isFiles =
    splittingOf(format, () => known(undefined), frame.dataset.context.environment.sparkVersion.value).kind ===
    "known";
  const partitionBy = target
    ? known(target.partitionBy)
    : unknown(
        into ? TABLE_DECIDES : { text: "How the table is partitioned is not known", label: "unknown table" },
      );
  const layout = isFiles
    ? {
        format,
        partitionBy,
        buckets:
          isHive && !behaves(frame.session.setting, "hiveBucketsAreWritten")
            ? undefined
            : target?.buckets && known(target.buckets),
        hashesAsHive: isHive,
        maxRecordsPerFile: recordCapOf(target),
      }
    : undefined;
  const mayCoalesce = format === "jdbc" && target?.options?.has("numpartitions");
  const sinkDoubt = isFiles ? undefined : doubtOfSink(format);
  const path = target && (target.location.includes(GAP) ? unknown(NO_VALUE) : known(target.location));
  const action = runFileWrite(
    frame,
    {
      layout,
      path,
      isAdded: (creates ?? fills) === undefined || earlier !== undefined,
      earlier,
      mode: mayNotRun ? "unknown" : replaced ? "overwrite" : "append",
      likelyEmpties: replaced === "all" && target?.partitionBy.length === 0,
      table: storage?.kind === "source" ? (creates ?? fills) : undefined,
      makesTable: creates !== undefined,
      doubt: into || mayCoalesce ? TABLE_DECIDES : sinkDoubt,
      part,
    },
    call,
  );
  // A table that the job itself has saved lies in the warehouse.
  const warehouse = target ? undefined : sqlSessionOf(frame.session, call).warehouse();
  if (warehouse?.kind === "known") refreshCaches(frame.session, warehouse.value, call);
  return action;
}

const CAP_OF_HIVE_TABLE: Reason = {
  text: "A Hive table's maxRecordsPerFile counts only where Spark writes it with its own format",
  label: "the table decides",
};

/** A write to a table that exists takes the table's options, and not the writer's. */
export function recordCapOf(
  table: Pick<Table, "storage" | "options"> | undefined,
): Maybe<number | undefined> {
  const cap = table?.options?.get("maxrecordsperfile");
  if (cap === undefined) return known(undefined);
  if (cap.includes(GAP)) return unknown(NO_VALUE);
  return table?.storage.kind === "hive" ? unknown(CAP_OF_HIVE_TABLE) : known(Number(cap));
}
