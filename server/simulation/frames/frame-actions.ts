import { formatAmount } from "../../../shared/engine/format";
import { bounds } from "../../../shared/engine/count";
import type { FrameAction } from "../../../shared/engine/frames/actions";
import { openReason } from "../../../shared/engine/frames/logical/expression";
import type { Plan } from "../../../shared/engine/frames/logical/plan";
import { fetchedRoot, type FrameActionKind } from "../../../shared/engine/frames/queries/fetching";
import type { Frame } from "../../../shared/engine/frames/frame";
import { sortUnder } from "../../../shared/engine/frames/physical/ordering";
import type { Cells } from "../../../shared/engine/frames/values/cells";
import type { Circumstances } from "../../../shared/engine/frames/values/circumstances";
import type { SavedFolder } from "../../../shared/protocol/simulation/result";
import { describeOpenness } from "../../../shared/protocol/simulation/wording";
import { asInt } from "../../machine/expecting";
import { fold } from "../../machine/iterables";
import type { Invocation, Runtime } from "../../machine/runtime";
import { NotKnown, Thrown } from "../../machine/signals";
import { describeValue } from "../../machine/text";
import { UNIT, type Value } from "../../machine/value";
import { rowDecoder } from "../../spark/frames/decoding";
import { classOfObjects } from "../../spark/frames/own-code";
import { dialectOf } from "../../spark/state";
import { contentDoubt, isOpenIn, mostOpen, placedAnew } from "../engine/doubts";
import type { Node } from "../engine/node";
import { TaskFailure } from "../engine/scheduler";
import { columnNames } from "./column-names";
import type { JobHost } from "./frame-runner";
import { requireKnown } from "./lacks";
import { onDriver } from "./leaves";
import { projected } from "./narrow";
import { firstRows } from "./ordering";
import { doubtOfPlan, runQuery } from "./queries";
import type { Run } from "./run";
import { showString } from "./show";
import { rowCount, rowsByPartition, withDoubt, type Column, type EarlierStage, type Table } from "./table";
import { writtenFiles } from "./written-files";

/** What an action's job has come to. */
export interface ActionRows {
  readonly frame: Frame;
  /** As analysed: the frame's own, or that of its objects. */
  readonly plan: Plan;
  readonly table: Table;
  /** Those that reach the driver, or the action's function. */
  readonly columns: readonly Column[];
  readonly stages: readonly EarlierStage[];
  readonly saved?: SavedFolder;
  readonly caveat?: string;
  readonly around: Circumstances;
}

export function runAction(
  frame: Frame,
  action: FrameAction,
  kind: FrameActionKind,
  name: string,
  run: Run,
): ActionRows {
  const query = name === "tail" ? frame.query : action.query;
  const { table, loads } = fetched(query, kind, run);
  const columns = name === "isEmpty" ? [] : query.plan.output.map((_, index) => table.column(index));
  // Spark computes every column that an action gets, so an exception in any of them is its own.
  for (const { cells, lack } of columns)
    if (lack instanceof TaskFailure && cells.includes(undefined)) throw lack;
  const layout = kind.kind === "write" && !table.partial ? kind.layout : undefined;
  const last = {
    label: `${table.stage.source} → ${action.op}`,
    loads: layout && loads.length === 0 ? [0] : loads,
  };
  const stages = [...table.stage.before.values(), last].filter((stage) => stage.loads.length > 0);
  const [tasks, { min, max }] = [rowCount(stages.map((stage) => stage.loads.length)), bounds(action.tasks)];
  const caveat =
    tasks < min || tasks > max
      ? `Spark runs ${formatAmount(action.tasks)} tasks here, with jobs that are not drawn or stages that it spares`
      : isOpenIn(table.open, "placement") && table.open && !table.open.keepsSizes
        ? describeOpenness(table.open)
        : undefined;
  const fetchedPlan = name === "tail" || kind.kind === "foreach" ? frame.objects : frame.plan;
  const saved = layout && writtenFiles(table, columnNames(fetchedPlan, query.conf), layout, run);
  return { frame, plan: fetchedPlan, table, columns, stages, saved, caveat, around: run.around };
}

/** The rows that an action gets, and the tasks of its last stage. */
function fetched(
  query: FrameAction["query"],
  kind: FrameActionKind,
  run: Run,
): { table: Table; loads: readonly number[] } {
  const { plan } = query;
  const isFetched = kind.kind === "collect" || "rows" in kind;
  if (isFetched && plan.kind === "local")
    return { table: withDoubt(onDriver(plan, run), contentDoubt(doubtOfPlan(query))), loads: [] };
  const root = fetchedRoot(query);
  if (!isFetched || root.kind !== "limit") {
    const table = runQuery(query, run);
    return { table, loads: table.stage.loads };
  }
  const { input, taken } = firstRows(root, run);
  const rows = plan.kind === "project" ? projected(plan, taken, run) : taken;
  const wanted = root.rows.kind === "known" ? root.rows.value : Infinity;
  const tasks = sortUnder(root) ? input.sizes.length : partitionsScanned(input.sizes, wanted);
  return {
    table: withDoubt({ ...rows, stage: input.stage }, contentDoubt(doubtOfPlan(query))),
    loads: input.stage.loads.slice(0, tasks),
  };
}

/** `SparkPlan.executeTake`. */
function partitionsScanned(sizes: readonly number[], wanted: number): number {
  let scanned = 0;
  for (let found = 0; found < wanted && scanned < sizes.length; found = rowCount(sizes.slice(0, scanned))) {
    const estimate = Math.ceil((1.5 * (wanted - found) * scanned) / found);
    scanned += scanned === 0 ? 1 : Math.min(4 * scanned, estimate);
  }
  return Math.min(scanned, sizes.length);
}

/** What the job's code gets from an action, which is also noted on the console. */
export function resultOfAction(
  rows: ActionRows,
  args: readonly (Value | undefined)[],
  call: Invocation,
  host: JobHost,
): Value {
  const { name, runtime } = call;
  const { table, columns, frame } = rows;
  const result = name === "show" ? show(rows, args, runtime) : resultFor(rows, args, call, host);
  if (result !== UNIT) host.journal.result(name, call.origin(), describeValue(result, runtime));
  const isOrdered = !/^(count|isEmpty|foreach|foreachPartition)$/.test(name);

  const order =
    isOrdered && rowCount(table.sizes) > 1 && isOpenIn(table.open, "order") ? table.open : undefined;
  const doubt = mostOpen(
    contentDoubt(table.open) ?? placedAnew(order),
    ...columns.map(({ open }) => contentDoubt(open)),
  );
  const ofColumns = columns.map(({ cells, lack, open }, index) => {
    const column = (): string | undefined => columnNames(rows.plan, frame.query.conf)[index];
    if (cells.includes(undefined) && lack && "text" in lack) return `${column()} is not known: ${lack.text}`;
    return open?.aspect === "order" && `${column()} may differ on Spark: ${open.why}`;
  });
  for (const note of [
    table.partial && `Partial: ${table.partial}`,
    doubt && describeOpenness(doubt),
    ...ofColumns,
  ])
    if (note) host.journal.note(name, call.origin(), note);
  return result;
}

function show(
  { frame, table, columns, around }: ActionRows,
  [rows, truncate = true, vertical]: readonly (Value | undefined)[],
  runtime: Runtime,
): Value {
  const options = {
    rows: Math.max(0, asInt(rows)),
    truncate: typeof truncate === "boolean" ? 20 * Number(truncate) : asInt(truncate),
    isVertical: vertical === true,
  };
  runtime.platform.print?.(
    `${showString(columnNames(frame.plan, frame.query.conf), columns, rowCount(table.sizes), options, around)}\n`,
  );
  return UNIT;
}

function resultFor(
  rows: ActionRows,
  [first]: readonly (Value | undefined)[],
  call: Invocation,
  { scheduler }: JobHost,
): Value {
  const { name, runtime } = call;
  const dialect = dialectOf(runtime);
  if (name === "isEmpty") return rowCount(rows.table.sizes) === 0;
  if (name === "count")
    return dialect.convertTo(BigInt(requireKnown(rows.columns[0] as Column).cells[0] as number), {
      qualified: "Long",
      arguments: [],
    });
  const node = nodeOver(rows, runtime);
  if (name.startsWith("foreach")) {
    scheduler.runJob(node, (objects) =>
      (name === "foreach" ? [...objects] : [dialect.iteratorOf(objects)]).forEach((given) =>
        runtime.apply(first ?? null, [given]),
      ),
    );
    return UNIT;
  }
  const combine = (total: Value, other: Value): Value => runtime.apply(first ?? null, [total, other]);
  const all =
    name === "reduce"
      ? scheduler
          .runJob(node, (objects) => fold(objects, undefined, combine))
          .filter((own) => own !== undefined)
      : scheduler.runJob(node, (objects) => [...objects]).flat();
  if (name === "toLocalIterator") return dialect.iteratorOf(all);
  const isOne = name === "reduce" || name === "first" || (name === "head" && first === undefined);
  if (!isOne) {
    const kept = name === "tail" ? all.slice(Math.max(0, all.length - asInt(first))) : all;
    return name.endsWith("AsList") ? dialect.javaListOf(kept) : dialect.arrayOf(kept);
  }
  if (all.length > 0) return name === "reduce" ? (fold(all, undefined, combine) as Value) : (all[0] as Value);
  if (name === "reduce")
    return dialect.throwJvm("java.lang.UnsupportedOperationException", "empty collection");
  return dialect.rows ? null : dialect.throwJvm("java.util.NoSuchElementException", "next on empty iterator");
}

/** A DataFrame's rows as the records of an RDD. */
export function nodeOfRows(frame: Frame, table: Table, { scheduler }: Run): Node {
  const columns = frame.objects.output.map((_, index) => table.column(index));
  const values = columns.map(({ open }) => contentDoubt(open));
  return {
    ...nodeOver({ frame, plan: frame.objects, table, columns }, scheduler.machine),
    open: mostOpen(table.open, ...values),
  };
}

/** A typed Dataset's records are its objects, and Python's rows print with their names. */
export function objectTexts(
  frame: Frame,
  table: Table,
  { scheduler: { machine } }: Run,
): ((row: Cells) => string | undefined) | undefined {
  const declared = classOfObjects(frame, machine);
  if (!declared && !dialectOf(machine).rows) return undefined;
  const fields = columnNames(frame.objects, frame.query.conf).map((name, index) => ({
    name,
    type: table.column(index).type,
  }));
  const decode = rowDecoder(fields, declared, machine);
  return (row) => {
    try {
      return row.includes(undefined) ? undefined : machine.show(decode(row));
    } catch (signal) {
      // Such as a null in a field that takes none. The row is still there.
      if (signal instanceof NotKnown || signal instanceof Thrown) return undefined;
      throw signal;
    }
  };
}

function nodeOver(
  { frame, plan, table, columns }: Pick<ActionRows, "frame" | "plan" | "table" | "columns">,
  runtime: Runtime,
): Node {
  const open = openReason(plan.output);
  if (open) throw new NotKnown(open);
  const names = columnNames(plan, frame.query.conf);
  const known = columns.map(requireKnown);
  const decode = rowDecoder(
    known.map(({ type }, index) => ({ name: names[index] ?? "", type })),
    classOfObjects(frame, runtime),
    runtime,
  );
  const partitions = rowsByPartition(table.sizes);
  return {
    partitions: partitions.length,
    dependencies: [],
    *compute(partition, task) {
      if (table.partial) task.cut(table.partial);
      for (const row of partitions[partition] ?? []) yield decode(known.map(({ cells }) => cells[row]));
    },
  };
}
