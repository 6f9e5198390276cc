import { withLikely } from "../../../shared/engine/count";
import type { PartitionField } from "../../../shared/engine/files/table-log";
import { aliased, resolved, STAR } from "../../../shared/engine/frames/analyser/column";
import { nameColumns } from "../../../shared/engine/frames/analyser/columns";
import { select } from "../../../shared/engine/frames/analyser/select";
import { constant, openReason } from "../../../shared/engine/frames/logical/expression";
import type { Plan } from "../../../shared/engine/frames/logical/plan";
import type { FrameStage } from "../../../shared/engine/frames/physical/stages";
import {
  tableWrite,
  type TableLayout,
  type TableWrite,
} from "../../../shared/engine/frames/queries/table-writes";
import { EMPTIED, withAdded, type Changes } from "../../../shared/engine/frames/queries/changed-table";
import { writtenBy } from "../../../shared/engine/frames/queries/written";
import { deltaLogJobs } from "../../../shared/engine/frames/scans/lakehouse/delta-scan";
import { TYPES } from "../../../shared/engine/frames/values/data-types";
import { attempt, giveUp, unknown, type Maybe, type Reason } from "../../../shared/engine/reason";
import type { Invocation } from "../../machine/runtime";
import { writtenByTheJob } from "../sql/changes";
import type { SqlWrite } from "../sql/inserts";
import { namesByPosition } from "../sql/inserts";
import { stateOf } from "../state";
import { refreshCaches } from "./caching";
import type { FrameValue } from "./frame-value";
import { reportAction } from "./running";
import type { SessionValue } from "./session";
import { noteChanges, noteOutput } from "./folder-changes";
import { layoutOf, noteLayout, type Target } from "./table-layouts";
import { readsOf } from "./table-reads";

export interface LoggedWrite extends Target {
  /** The write makes the table, or replaces it together with its layout. */
  readonly isNew: boolean;
  /** No row that is there now stays. */
  readonly overwrites: boolean;
  readonly partitioning?: Maybe<readonly PartitionField[]>;
  readonly options: Maybe<ReadonlyMap<string, string>>;
  readonly byPosition?: NonNullable<SqlWrite["into"]>["byPosition"];
}

export function runLoggedWrite(frame: FrameValue, write: LoggedWrite, call: Invocation): void {
  const { session } = frame;
  const known = layoutOf(write, session, call);
  const rows = attempt(() => linedUp(frame, known, write.byPosition));
  const doubt = [write.options, rows].find((each) => each.kind === "unknown")?.reason;
  const options = write.options.kind === "known" ? write.options.value : new Map<string, string>();
  const planned = tableWrite(
    rows.kind === "known" ? rows.value : frame.plan,
    { ...known, doubt: known.doubt ?? doubt },
    options,
    session.setting,
  );
  if (write.root?.kind === "known" && (write.isNew || !known.doubt))
    noteLayout(write.root.value, known, call);
  const keepsRows = options.has("replacewhere") || isDynamic(options, session);
  commit(
    frame,
    write,
    { ...planned, stages: [] },
    write.isNew ? "creates" : write.overwrites && !keepsRows ? "overwrites" : "adds",
    call,
  );
}

function isDynamic(options: ReadonlyMap<string, string>, { conf }: SessionValue): boolean {
  return (
    options.has("partitionoverwritemode") ||
    conf.settings.entries.has("spark.sql.sources.partitionOverwriteMode")
  );
}

/** Reports the action, and marks the table's folder. */
export function commit(
  frame: FrameValue,
  target: Target,
  write: TableWrite & { stages: readonly FrameStage[] },
  effect: "creates" | "overwrites" | "adds" | "rewrites",
  call: Invocation,
): void {
  const state = stateOf(call.runtime);
  const { format, root, table } = target;
  const { doubt, compacts } = write.layout.table ?? {};
  const source = table?.name ?? "the table";
  const stages = [
    ...write.stages,
    ...(format === "delta"
      ? [{ source, ...deltaLogJobs(frame.session.setting, effect === "creates" ? "create" : "write") }]
      : []),
    ...(doubt && format !== "delta" ? [openStage(source, doubt)] : []),
  ];
  state.noteReadJobs({ origin: call.origin(), stages });
  if (root) frame.session.tableReads.noteWrite(readsOf(root), writtenByTheJob(call.origin()));
  const { output } = reportAction(
    frame.derive(() => write.plan, call),
    { kind: "write", layout: write.layout },
    call,
  );
  const isWhole = effect === "creates" || effect === "overwrites";
  const written =
    output && isWhole ? writtenBy(output, write.layout.format, false, call.origin()) : undefined;
  const changed = (earlier: Changes): Changes => {
    if (effect !== "rewrites") return withAdded(isWhole ? EMPTIED : earlier, output);
    return { ...earlier, kept: earlier.kept * (compacts?.share ?? 1) };
  };
  if (root?.kind === "known") {
    noteChanges(root.value, changed, call);
    refreshCaches(frame.session, root.value, call);
  }
  if (root) noteOutput(root, written && { ...written, table: format }, call);
}

/** Stands for whatever the table adds to a write, which leaves the tasks without sure bounds. */
export function openStage(source: string, reason: Reason): FrameStage {
  return { source, purpose: "what the table may add", tasks: withLikely(unknown(reason), 0) };
}

/** Only inside `attempt`. An INSERT gives its columns by position, and a static partition is a constant. */
function linedUp(
  { plan: rows, around }: FrameValue,
  { fields, partitioning, sortedBy }: TableLayout,
  byPosition: LoggedWrite["byPosition"],
): Plan {
  if (!byPosition || partitioning.length + sortedBy.length === 0) return rows;
  const { partition, columns } = byPosition;
  const fixed = [...(partition ?? [])].flatMap(([name, value]) =>
    value === undefined ? [] : { name, value },
  );
  const names = columns ?? namesByPosition(fields, partition);
  const open = openReason(rows.output);
  if (open || names.length !== rows.output.length)
    giveUp(open ?? { text: "The rows do not have as many columns as the table", label: "columns differ" });
  const constants = fixed.map(({ name, value }) => aliased(resolved(constant(value, TYPES.string)), name));
  return select(nameColumns(rows, names), [STAR, ...constants], around);
}
