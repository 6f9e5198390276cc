import { openReason, type Expression } from "../../../shared/engine/frames/logical/expression";
import type { PlanOf } from "../../../shared/engine/frames/logical/plan";
import { hasUnknownPart, TYPES } from "../../../shared/engine/frames/values/data-types";
import { lazy } from "../../../shared/engine/lazy";
import { asBoolean, asKnown } from "../../machine/expecting";
import { NotKnown, Thrown } from "../../machine/signals";
import { describeValue } from "../../machine/text";
import type { Value } from "../../machine/value";
import { decoder, rowDecoder } from "../../spark/frames/decoding";
import { encodeRows } from "../../spark/frames/encoding";
import { ownCodeOf, type TypedStep } from "../../spark/frames/own-code";
import { dialectOf } from "../../spark/state";
import { contentDoubt, mostOpen, widened } from "../engine/doubts";
import { TaskFailure } from "../engine/scheduler";
import { clustered } from "./exchanges";
import { groupRows, sortedRows } from "./keys";
import { lacking, requireKnown, unknownColumn } from "./lacks";
import { RowScope } from "./row-scope";
import type { Run } from "./run";
import { byValues, picked, rowCount, rowsByPartition, withDoubt, type Column, type Table } from "./table";

/** What a typed step makes of each partition: for a filter whether each row stays, and else its objects. */
export interface Applied {
  readonly input: Table;
  readonly results: readonly (readonly Value[])[];
}

/** `filter`, `map` and their like, with a function of the job's over its objects. */
export function runObjects(node: PlanOf<"objects">, run: Run): Table {
  const { input, results } = applyStep(node, run);
  if (node.effect === "filter") {
    const kept = rowsByPartition(input.sizes).map((rows, at) =>
      rows.filter((_, row) => asBoolean(results[at]?.[row])),
    );
    return picked(byValues(input), kept);
  }
  const sizes = results.map(({ length }) => length);
  const shaped = picked(
    node.effect === "map" ? input : byValues(input),
    sizes.map((size) => new Array<number>(size).fill(0)),
  );
  return { ...shaped, column: objectColumns(results.flat(), node, run) };
}

/** The columns of objects, as those of a step whose output was found from them. */
export function objectColumns(
  objects: readonly Value[],
  { output }: PlanOf<"objects" | "rdd">,
  run: Run,
): Table["column"] {
  const open = openReason(output);
  const encoded = lazy(() => encodeRows(objects, run.scheduler.machine, output).fields);
  return (index): Column => {
    const found = open ? undefined : encoded()[index];
    if (!found)
      return unknownColumn(
        output[index]?.type ?? TYPES.unknown,
        objects.length,
        open ?? lacking("This column"),
      );
    const lack = hasUnknownPart(found.type) ? lacking("The class of this column's values") : undefined;
    return { type: found.type, cells: found.cells, lack };
  };
}

export function applyStep(node: PlanOf<"objects">, run: Run): Applied {
  const { machine: runtime } = run.scheduler;
  const step = ownCodeOf(runtime).steps.get(node.id);
  if (!step) throw new NotKnown(lacking("This step over objects"));
  const input = node.groupedBy
    ? clustered(node.child, run.tableOf(node.child), node.groupedBy, run)
    : run.tableOf(node.child);
  const scope = new RowScope(input, node.child.output, run);
  const columns =
    node.reads?.map((each) => scope.known(each)) ??
    node.child.output.map((_, index) => requireKnown(input.column(index)));
  const fields = columns.map(({ type }, index) => ({ name: step.columns[index]?.name ?? "", type }));
  const decode = rowDecoder(fields, step.input, runtime);
  const keys = node.groupedBy?.map((key) => scope.known(key)) ?? [];
  const keyAt = keyDecoder(node.groupedBy?.[0], keys[0], run);
  let latest: Value | undefined;
  const objectAt = (row: number): Value => (latest = decode(columns.map(({ cells }) => cells[row])));
  const groupsOf = (rows: readonly number[]): number[][] =>
    groupRows(
      sortedRows(
        rows,
        keys.map((column) => ({ column })),
      ),
      keys,
    );

  const results = rowsByPartition(input.sizes).map((rows, partition) =>
    run.inTask(step.f, partition, () => {
      try {
        return resultsOf(step, rows, { objectAt, keyAt, groupsOf }, run).map(asKnown);
      } catch (signal) {
        if (!(signal instanceof Thrown)) throw signal;
        throw new TaskFailure(
          signal,
          partition,
          latest === undefined ? undefined : describeValue(latest, runtime),
        );
      }
    }),
  );
  runtime.spend(rowCount(input.sizes));
  const values = mostOpen(scope.open, ...columns.map(({ open }) => contentDoubt(open)));
  const placed = step.kind === "mapPartitions" ? widened(input.open, "placement", "content") : undefined;
  return { input: withDoubt(input, values, placed), results };
}

/** Decodes the key of a `groupByKey`, as the class that its function gave. */
function keyDecoder(
  key: Expression | undefined,
  column: Column | undefined,
  run: Run,
): (row: number) => Value {
  const { machine } = run.scheduler;
  const step = key?.kind === "application" ? ownCodeOf(machine).steps.get(Number(key.detail)) : undefined;
  const decode = decoder(column?.type ?? TYPES.unknown, step?.gives, machine);
  return (row) => decode(column?.cells[row]);
}

interface Objects {
  objectAt(row: number): Value;
  keyAt(row: number): Value;
  groupsOf(rows: readonly number[]): number[][];
}

function resultsOf({ kind, f }: TypedStep, rows: readonly number[], objects: Objects, run: Run): Value[] {
  const { machine: runtime } = run.scheduler;
  const { elementsOf, iteratorOf } = dialectOf(runtime);
  function* lazily(some: readonly number[]): Generator<Value> {
    for (const row of some) yield objects.objectAt(row);
  }
  const ofGroup = (group: readonly number[]): Value =>
    runtime.apply(f, [objects.keyAt(group[0] ?? 0), iteratorOf(lazily(group))]);
  switch (kind) {
    case "filter":
    case "map":
      return rows.map((row) => runtime.apply(f, [objects.objectAt(row)]));
    case "flatMap":
      return rows.flatMap((row) => [...elementsOf(runtime.apply(f, [objects.objectAt(row)]))]);
    case "mapPartitions":
      return [...elementsOf(runtime.apply(f, [iteratorOf(lazily(rows))]))];
    case "mapGroups":
      return objects.groupsOf(rows).map(ofGroup);
    case "flatMapGroups":
      return objects.groupsOf(rows).flatMap((group) => [...elementsOf(ofGroup(group))]);
  }
}
