import { isApplied, type Application } from "../../../shared/engine/frames/logical/expression";
import { functionInfo, resultType } from "../../../shared/engine/frames/logical/functions";
import { distinctCells, type Cell } from "../../../shared/engine/frames/values/cells";
import { hasUnknownPart, isFloating } from "../../../shared/engine/frames/values/data-types";
import type { Openness } from "../../../shared/protocol/simulation/result";
import { isOpenIn, mostOpen } from "../engine/doubts";
import { AGGREGATE_FUNCTIONS } from "./aggregate-functions";
import { groupRows } from "./keys";
import { lacking, unknownColumn } from "./lacks";
import type { RowScope } from "./row-scope";
import { partitionsOfRows, type Column, type KnownColumn } from "./table";

const IN_ORDER = /^(first|last|any_value|collect_list|array_agg)/;
const OF_SET: Openness = { aspect: "order", why: "collect_set gives its values in no fixed order" };

/** Whether a call's result over some rows can stand for those rows, as in a running total. */
export function carriesOn({ name, args, type }: Application): boolean {
  const isPlainSum = name === "sum" && args[0]?.type.kind !== "string" && type.kind !== "unknown";
  const mayOverflow = name === "sum" && type.kind === "decimal" && type.precision >= 38;
  return /^(count|min|max)$/.test(name) || (isPlainSum && !mayOverflow);
}

/**
 * An aggregate function over each of some lists of rows. `order` is the doubt about the order of those rows.
 * A list that `continues` has only the rows that it adds to the one before.
 */
export function aggregated(
  written: Application,
  groups: Iterable<readonly number[]>,
  count: number,
  scope: RowScope,
  order: Openness | undefined,
  continues?: (list: number) => boolean,
): Column {
  const call = unwrapped(written);
  const run = AGGREGATE_FUNCTIONS.get(call.name);
  if (!run) return unknownColumn(call.type, count, lacking(nameOf(call)));
  const args = call.args.map((arg) => scope.of(arg));
  const info = functionInfo(call.name);
  const types = args.map(({ type }) => type);
  const type = hasUnknownPart(call.type)
    ? info
      ? resultType(info, types[0], types[1])
      : (types[0] ?? call.type)
    : call.type;
  const tasks = partitionsOfRows(scope.table.sizes);
  const { machine } = scope.run.scheduler;
  let varies = false;
  function resultOver(
    all: readonly number[],
    earlier: Cell | undefined,
    isOpening: boolean,
  ): Cell | undefined {
    if (earlier === undefined) return undefined;
    machine.spend(all.length);
    const rows =
      call.detail === "distinct" ? groupRows(all, args as KnownColumn[]).map(([row = 0]) => row) : all;
    const [values = [], ...others] = args.map((arg) => rows.map((row) => arg.cells[row]) as Cell[]);
    if (args.some((arg) => arg.lack && all.some((row) => arg.cells[row] === undefined))) return undefined;
    const carried = isOpening || call.name === "count" ? [] : [earlier];
    values.unshift(...carried);
    varies ||= isOpenIn(order, "order") && dependsOnOrder(call.name, type, values);
    const result = run?.(
      { values, others, tasks: isOpening ? rows.map((row) => tasks[row] ?? 0) : [] },
      { types, type, around: scope.run.around },
    );
    if (!isOpening && call.name === "count") return Number(earlier) + Number(result);
    return result === null && call.name === "of-partial" && !call.args[0]?.nullable ? ofNoRows(type) : result;
  }
  const cells: (Cell | undefined)[] = [];
  for (const rows of groups) {
    const isOpening = !continues?.(cells.length);
    cells.push(resultOver(rows, isOpening ? null : cells.at(-1), isOpening));
  }
  const isOfValue = /^(first|last|any_value)/.test(call.name);
  const own: Openness | undefined =
    varies && order ? { aspect: isOfValue ? "content" : "order", why: order.why } : undefined;
  return {
    type,
    cells,
    lack: args.find(({ lack }) => lack)?.lack ?? lacking(`${nameOf(call)}, for some of its values,`),
    open: mostOpen(own, call.name === "collect_set" ? OF_SET : undefined, ...args.map(({ open }) => open)),
  };
}

/** The result of a function that is never null: a count, or a list that is collected. */
function ofNoRows({ kind }: Column["type"]): Cell {
  return kind === "long" ? 0 : kind === "array" ? [] : null;
}

/** The optimiser's second step for a DISTINCT function, as that function. */
function unwrapped(call: Application): Application {
  const [packed] = call.args;
  return call.name === "of-distinct" && isApplied(packed, "struct")
    ? { ...call, name: call.detail ?? "", detail: "distinct", args: packed.args }
    : call;
}

function dependsOnOrder(name: string, type: Column["type"], values: readonly Cell[]): boolean {
  if (IN_ORDER.test(name)) return distinctCells(values).length > 1;
  const isExact =
    /^(sum|avg|mean)$/.test(name) && values.every((value) => value === null || Number.isInteger(value));
  return isFloating(type) && !/^(m(in|ax)|median|of-partial)/.test(name) && values.length > 2 && !isExact;
}

function nameOf({ name }: Application): string {
  if (name === "udf") return "An aggregate function of the job's own";
  return name === "pivotfirst"
    ? "A pivot"
    : name === "copies"
      ? "INTERSECT ALL or EXCEPT ALL"
      : `The function ${name}`;
}
