import type { Datum } from "../../data/types";
import { type Cell, type Cells, datumOf, type Filled, identityOf, partsOfCell } from "../values/cells";
import type { Circumstances } from "../values/circumstances";
import { memoisedBriefly } from "../values/memoised";
import type { Application, Attribute, Expression } from "./expression";
import { passesNulls } from "./functions";
import { implementationOf } from "./implementations";

/** The values of an expression or a column, one for each row, as far as the planner keeps them. */
export type Vector = readonly Datum[];

/** The values that only the caller has: those of columns, and of any part that does not follow from its arguments. */
export type Given = (part: Expression) => Cells | undefined;

/**
 * Evaluates expressions over some rows, a column at a time. This serves constant folding, partition pruning,
 * samples and local runs alike. What cannot be worked out is undefined, and SQL's logic goes on around it.
 * So are the later rows of a call whose results take more than `mostWords`.
 */
export function cellEvaluator(
  rows: number,
  given: Given,
  around?: Circumstances,
  mostWords = Infinity,
): (expression: Expression) => Cells {
  const filled = (value: Cell | undefined): Cells => new Array<Cell | undefined>(rows).fill(value);
  const evaluate: (expression: Expression) => Cells = memoisedBriefly((expression) => {
    const own = given(expression);
    if (own) return own;
    if (expression.kind === "literal")
      return expression.folded ? evaluate(expression.folded) : filled(expression.value);
    const run = expression.kind === "application" && rowFunction(expression, around);
    if (!run) return filled(undefined);
    const operands = expression.args.map(evaluate);
    let words = 0;
    return Array.from({ length: rows }, (_, row) => {
      const cell = words > mostWords ? undefined : run(operands.map((operand) => operand[row]));
      words += wordsOf(cell);
      return cell;
    });
  });
  return evaluate;
}

/** About what a value takes beyond a slot, in words of 8 bytes. */
function wordsOf(cell: Cell | undefined): number {
  if (Array.isArray(cell)) return cell.length * (1 + wordsOf(cell[0]));
  return typeof cell === "string" || cell instanceof Uint8Array ? cell.length / 8 : 0;
}

/** What the planner spends on one call over a sample. */
export const MOST_PLANNED_WORDS = 2 ** 20;

/** `cellEvaluator`, for the planner. */
export function evaluator(
  rows: number,
  columnOf: (attribute: Attribute) => Vector | undefined,
): (expression: Expression) => Vector {
  const evaluate = cellEvaluator(
    rows,
    (part) => (part.kind === "attribute" ? columnOf(part) : undefined),
    undefined,
    MOST_PLANNED_WORDS,
  );
  return memoisedBriefly((expression) => evaluate(expression).map(datumOf));
}

/** With every column null, or not known. */
export function evaluateAlone(expression: Expression, columns?: null): Datum {
  return evaluator(1, () => [columns])(expression)[0];
}

/** Whether a function is worked out at all, for some arguments. */
export function isImplemented({ name }: Application): boolean {
  return Object.hasOwn(LOGIC, name) || implementationOf(name) !== undefined;
}

type RowFunction = (args: Cells) => Cell | undefined;

function rowFunction(call: Application, around?: Circumstances): RowFunction | undefined {
  if (call.role !== "scalar") return undefined;
  if (Object.hasOwn(LOGIC, call.name)) return LOGIC[call.name];
  // A value of unknown type would be cast before it is used.
  const implementation = call.args.some(({ type }) => type.kind === "unknown")
    ? undefined
    : implementationOf(call.name);
  if (implementation && "runWithNulls" in implementation)
    return (args) =>
      args.includes(undefined) ? undefined : implementation.runWithNulls(args as Cell[], call, around);
  if (!implementation && !passesNulls(call)) return undefined;
  return (args) => {
    if (args.includes(null)) return null;
    return args.includes(undefined) ? undefined : implementation?.run(args as Filled[], call, around);
  };
}

function junction(decisive: boolean): RowFunction {
  return (args) =>
    args.includes(decisive)
      ? decisive
      : args.includes(undefined)
        ? undefined
        : args.includes(null)
          ? null
          : !decisive;
}

/** The functions that a null or unknown argument need not make null or unknown. */
const LOGIC: Readonly<Record<string, RowFunction>> = {
  and: junction(false),
  or: junction(true),
  isnull: ([operand]) => (operand === undefined ? undefined : operand === null),
  isnotnull: ([operand]) => (operand === undefined ? undefined : operand !== null),
  "has-elements": ([list]) => (list === undefined || list === null ? list : partsOfCell(list).length > 0),
  "<=>": ([left, right]) => (left === undefined || right === undefined ? undefined : isAmong(left, [right])),
  in([value, ...list]) {
    if (value === null || value === undefined) return value;
    return (
      isAmong(value, list) || (list.includes(undefined) ? undefined : list.includes(null) ? null : false)
    );
  },
  atleastnnonnulls: ([least, ...values]) =>
    values.includes(undefined)
      ? undefined
      : values.filter((value) => value !== null && !Number.isNaN(value)).length >= Number(least),
  // A local run prints the value itself.
  shown: ([value]) => value,
  coalesce: (args) => (args.every((arg) => arg === null) ? null : args.find((arg) => arg !== null)),
  /** Conditions and their values in turn, then the value for all else. */
  case(args) {
    for (let index = 0; index + 1 < args.length; index += 2) {
      if (args[index] === undefined) return undefined;
      if (args[index] === true) return args[index + 1];
    }
    return args.at(-1);
  },
};

function isAmong(value: Cell, list: Cells): boolean {
  if (typeof value !== "object" || value === null) return list.includes(value);
  return list.some((each) => each !== undefined && identityOf(each) === identityOf(value));
}
