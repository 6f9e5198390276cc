import {
  isApplied,
  type Application,
  type Expression,
} from "../../../shared/engine/frames/logical/expression";
import { containing } from "../../../shared/engine/frames/logical/expression-walks";
import type { Plan } from "../../../shared/engine/frames/logical/plan";
import { expressionsOf, nodesOf } from "../../../shared/engine/frames/logical/plan-walks";
import type { Openness } from "../../../shared/protocol/simulation/result";
import { NotKnown, Thrown } from "../../machine/signals";
import { describeValue } from "../../machine/text";
import { isUnknown, tuple, unknownValue, type Value } from "../../machine/value";
import { NOT_COMPUTED, objectArguments, udfArguments } from "../../spark/frames/decoding";
import { ANY, encode } from "../../spark/frames/encoding";
import { ownCodeOf } from "../../spark/frames/own-code";
import { rowDialectOf } from "../../spark/frames/row-dialect";
import { mostOpen } from "../engine/doubts";
import { TaskFailure } from "../engine/scheduler";
import { lacking, unknownColumn } from "./lacks";
import type { Run } from "./run";
import { rowCount, rowsByPartition, withDoubt, type Computed, type Lack, type Table } from "./table";

const NOT_DETERMINISTIC: Openness = { aspect: "content", why: "a UDF says that it is not deterministic" };
const RENUMBERED: Openness = {
  aspect: "content",
  why: "a function asks for its partition, which a union or a coalesce gives another number",
};

interface Scope {
  readonly table: Table;
  readonly run: Run;
  of(expression: Expression): Computed;
}

/** Calls a UDF for every row. Where it throws, only that cell is lost, since a CASE around it may not need it. */
export function callUdf(call: Application, scope: Scope): Computed {
  const { table, run } = scope;
  const runtime = run.scheduler.machine;
  const id = parseInt(call.detail ?? "");
  const { values, steps } = ownCodeOf(runtime);
  const step = steps.get(id);
  const f = step?.f ?? values.get(id);
  if (f === undefined || call.role === "aggregate")
    return unknownColumn(call.type, rowCount(table.sizes), lacking("This kind of UDF"));
  const args = call.args.map((arg) => scope.of(arg));
  const argumentsOf = step ? objectArguments(args, step, runtime) : udfArguments(args, f, runtime);
  const { resultOf = (value) => value } = rowDialectOf(runtime);
  const lacks = new Map<number, Lack>();

  function resultAt(row: number, partition: number): Value {
    const missing = args.find(({ cells }) => cells[row] === undefined);
    let given: readonly Value[] | undefined;
    try {
      if (missing) lacks.set(row, missing.lackAt?.(row) ?? NOT_COMPUTED);
      else {
        given = argumentsOf(row);
        const result = given ? resultOf(runtime.apply(f as Value, given), call.type) : null;
        if (!isUnknown(result)) return result;
        lacks.set(row, result.reason);
      }
    } catch (signal) {
      if (!(signal instanceof Thrown || signal instanceof NotKnown)) throw signal;
      const record =
        given && describeValue(given.length === 1 ? (given[0] ?? null) : tuple(...given), runtime);
      lacks.set(row, signal instanceof Thrown ? new TaskFailure(signal, partition, record) : signal.reason);
    }
    return unknownValue(NOT_COMPUTED);
  }

  const results = rowsByPartition(table.sizes).flatMap((rows, partition) =>
    rows.length === 0 ? [] : run.inTask(f, partition, () => rows.map((row) => resultAt(row, partition))),
  );
  const { cells, type, declared } = encode(results, runtime, call.type);
  if (step) step.gives = declared ?? ANY;
  return {
    type,
    cells,
    lackAt: (row) => lacks.get(row) ?? lacking("The class of a UDF's result"),
    open: mostOpen(
      call.role === "random" ? NOT_DETERMINISTIC : undefined,
      ...args.map(({ open }) => open && { ...open, aspect: "content" as const }),
    ),
  };
}

/** For a step that runs its input's partitions in tasks with other numbers, which the job's functions would see. */
export function renumbered(input: Plan, { tableOf, scheduler, askingForPartition }: Run): Table {
  const table = tableOf(input);
  const { values, steps } = ownCodeOf(scheduler.machine);
  const asks = (id: number): boolean => askingForPartition.has(steps.get(id)?.f ?? values.get(id) ?? null);
  const hasAsking = containing((part) => isApplied(part, "udf") && asks(parseInt(part.detail ?? "")));
  const isAsking = (node: Plan): boolean =>
    (node.kind === "objects" && asks(node.id)) || expressionsOf(node).some(hasAsking);
  const doubt = (): Openness | undefined =>
    askingForPartition.size > 0 && nodesOf(input).some(isAsking) ? RENUMBERED : undefined;
  return {
    ...withDoubt(table, doubt()),
    // A UDF runs only when its column is asked for.
    column(index) {
      const column = table.column(index);
      return { ...column, open: mostOpen(column.open, doubt()) };
    },
  };
}
