// A DataFrameWriter's `save`, by the kind of its target.
import { exact, likelyOf, withLikely } from "../../../shared/engine/count";
import { isTableFormat, type TableFormat } from "../../../shared/engine/files/table-log";
import { plan } from "../../../shared/engine/frames/logical/plan";
import { SHOWN_ROWS } from "../../../shared/engine/frames/queries/showing";
import { shortFormat } from "../../../shared/engine/frames/scans/file-formats";
import { attempt, known, type Maybe, need } from "../../../shared/engine/reason";
import type { Invocation } from "../../machine/runtime";
import { UNIT, type Value } from "../../machine/value";
import { mayOverwriteDynamically } from "../sql/inserts";
import { namespaceOf, partsOfName } from "../sql/names";
import type { FrameValue } from "./frame-value";
import { rootOf } from "./logged-reads";
import { runLoggedWrite } from "./logged-writes";
import { runNamedWrite } from "./named-writes";
import { FORMAT } from "./options";
import { reportAction } from "./running";
import { sqlSessionOf } from "./sql-session";
import type { WriterValue } from "./writer";
import {
  formatOf,
  layoutOf,
  modeOf,
  optionsUnderMode,
  overwritesSchema,
  PARTITION_BY,
  partitioningOf,
} from "./writer-options";
import { doubtOfSink, type FileWrite, runFileWrite } from "./writes";

export function save(
  self: WriterValue,
  format: Maybe<string>,
  path: Maybe<string | undefined>,
  call: Invocation,
  into?: Partial<FileWrite>,
): Value {
  const own = format.kind === "known" ? shortFormat(format.value) : "";
  if (isTableFormat(own)) return saveLogged(self, own, path, call);
  if (own === "console") return show(self, call);
  const [layout, mode] = [layoutOf(self, format), modeOf(self)];
  const isDynamic = !self.options || mayOverwriteDynamically(self.options, self.frame.session.setting);
  const replacesAll = mode === "overwrite" && !(isDynamic && self.settings.entries.has(PARTITION_BY));
  runFileWrite(
    own === "jdbc" ? overConnections(self, call) : self.frame,
    {
      layout,
      path: path.kind === "unknown" ? path : path.value === undefined ? undefined : known(path.value),
      mode,
      isAdded: mode !== "error" && !replacesAll,
      doubt: format.kind === "unknown" ? format.reason : layout ? undefined : doubtOfSink(format.value),
      ...into,
    },
    call,
  );
  return UNIT;
}

/** The console's sink calls `show`, which takes one row more than it prints. */
function show({ frame, option }: WriterValue, call: Invocation): Value {
  const rows = attempt(() => Number(need(option("numrows")) ?? SHOWN_ROWS) + 1);
  reportAction(frame, { kind: "take", rows, isShown: true }, call);
  return UNIT;
}

/** `JdbcUtils.saveTable` coalesces to `numPartitions`. */
function overConnections({ frame, option }: WriterValue, call: Invocation): FrameValue {
  const most = option("numpartitions");
  if (most.kind === "known" && most.value === undefined) return frame;
  const partitions =
    most.kind === "known"
      ? exact(Number(most.value) || 1)
      : withLikely(most, likelyOf(frame.dataset.partitions));
  return frame.derive(() => plan({ kind: "coalesce", child: frame.plan, partitions }), call);
}

function saveLogged(
  self: WriterValue,
  format: TableFormat,
  path: Maybe<string | undefined>,
  call: Invocation,
): Value {
  if (format === "iceberg" && path.kind === "known" && !path.value?.includes("/"))
    return saveToCatalog(self, partsOfName(path.value ?? ""), call, true);
  const [mode, partitioning] = [modeOf(self), partitioningOf(self)];
  const isNew = format === "delta" && (mode === "error" || (mode === "overwrite" && overwritesSchema(self)));
  const root = attempt(() => need(rootOf(need(path) ?? "", self.frame.session)));
  runLoggedWrite(
    self.frame,
    { format, root, isNew, overwrites: mode === "overwrite", partitioning, options: optionsUnderMode(self) },
    call,
  );
  return UNIT;
}

/** By name, into a table with a log or of another catalog. Overwriting replaces an Iceberg table, and keeps a Delta table's layout. */
export function saveToCatalog(
  self: WriterValue,
  name: readonly string[],
  call: Invocation,
  isSave = false,
): Value {
  const [mode, provider] = [modeOf(self), providerOf(self, name, call)];
  const keepsLayout = isSave || (provider === "delta" && !overwritesSchema(self));
  const overwriting = keepsLayout ? "overwrite" : "replace";
  runNamedWrite(
    self.frame,
    {
      name,
      mode: mode === "overwrite" ? overwriting : mode === "error" ? "create" : "append",
      provider: isSave ? undefined : provider,
      partitioning: partitioningOf(self),
      properties: new Map(),
      options: optionsUnderMode(self),
    },
    call,
  );
  return UNIT;
}

/** Where the job names none, another catalog may have a default of its own. */
function providerOf(self: WriterValue, name: readonly string[], call: Invocation): string | undefined {
  const isElsewhere = namespaceOf(name, sqlSessionOf(self.frame.session, call)).catalog !== undefined;
  const format = isElsewhere ? self.option(FORMAT) : formatOf(self);
  if (format.kind === "unknown") return isElsewhere ? undefined : "of unknown settings";
  return format.value && shortFormat(format.value);
}
