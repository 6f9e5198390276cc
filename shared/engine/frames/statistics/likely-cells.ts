// What expressions likely give where their values are not sure. None of this may go into a bound.
import { memberOf, nestedValue, parsedJson } from "../../data/likely-values";
import type { DataType } from "../../data/types";
import { murmur3 } from "../../jvm/murmur3";
import { castInto } from "../analyser/coercion";
import { durationOf, secondsOf } from "../logical/durations";
import { cellEvaluator, MOST_PLANNED_WORDS } from "../logical/evaluate";
import { type Application, type Attribute, type Expression, isApplied, TRUE } from "../logical/expression";
import { replacing, withArgs } from "../logical/expression-walks";
import { implementationOf } from "../logical/implementations";
import { type Cell, type Cells, partsOfCell, typeOfPart } from "../values/cells";
import { type Circumstances, UTC } from "../values/circumstances";
import { TYPES } from "../values/data-types";
import { hashOf } from "../values/identities";
import { DAY_MICROSECONDS } from "../values/times";
import { noise } from "./sample";

/** In the zone UTC, and with a stand-in for each digest that is as long and as varied. */
const USUAL: Circumstances = {
  sparkVersion: "3.5",
  isAnsi: false,
  zone: UTC,
  digest(algorithm, bytes) {
    const bits = { md5: 128, sha1: 160 }[algorithm] ?? Number(algorithm.slice("sha".length));
    const seed = murmur3([...bytes], 0);
    const word = (at: number): string => (murmur3([at], seed) >>> 0).toString(16).padStart(8, "0");
    return Array.from({ length: bits / 32 }, (_, at) => word(at)).join("");
  },
};

/** Evaluates expressions over some rows, under the usual settings, and with draws of our own for what is random. */
export function likelyEvaluator(
  rows: number,
  columnOf: (attribute: Attribute) => Cells | undefined,
  seed = 0,
): (expression: Expression) => Cells {
  let draws = 0;
  const evaluate = cellEvaluator(
    rows,
    (part) => (part.kind === "attribute" ? columnOf(part) : given(part)),
    USUAL,
    MOST_PLANNED_WORDS,
  );
  const eachRow = (valueAt: (row: number) => Cell | undefined): Cells =>
    Array.from({ length: rows }, (_, row) => valueAt(row));

  function given(part: Expression): Cells | undefined {
    if (part.kind !== "application") return undefined;
    const [first = TRUE, second = TRUE, third] = part.args;
    switch (part.name) {
      case "rand":
      case "random": {
        const own = hashOf([seed, draws++]);
        return eachRow((row) => noise(row, own));
      }
      case "in-window":
        return eachRow(() => true);
      case "window":
        return timeWindows(evaluate(first), 1e6 * secondsOf(second), 1e6 * secondsOf(third ?? second));
      case "sequence":
        return third?.type.kind === "interval"
          ? eachRow((row) => timesBetween(evaluate(first)[row], evaluate(second)[row], part))
          : undefined;
      case "field":
        return first.type.kind === "array" || first.type.kind === "struct"
          ? undefined
          : evaluate(first).map((owner) => fieldIn(owner, part));
      case "cast":
        return isApplied(first, "from_json")
          ? evaluate(first.args[0] ?? TRUE).map((text) =>
              typeof text === "string" ? nestedValue(parsedJson(text), part.type) : text,
            )
          : undefined;
      case "to_json":
        return evaluate(first).map((cell) => cell && JSON.stringify(jsonOf(cell, first.type)));
      default:
        return undefined;
    }
  }

  const typed = withLikelyTypes(evaluate);
  return (expression) => evaluate(typed(expression));
}

/** For each time, one of the windows that it lies in. A sample has one copy of its rows after another. */
function timeWindows(times: Cells, length: number, slide: number): Cells {
  return times.map((time, row) => {
    if (typeof time !== "number" || !(slide > 0)) return time === null ? null : undefined;
    const start = slide * (Math.floor(time / slide) - Math.floor((row * length) / slide / times.length));
    return [start, start + length];
  });
}

const MOST_TIMES = 1000;
const DAYS_A_MONTH = 365.25 / 12;

function timesBetween(
  start: Cell | undefined,
  end: Cell | undefined,
  { args }: Application,
): Cell | undefined {
  const { months = NaN, microseconds = NaN } = durationOf(args[2] ?? TRUE) ?? {};
  const unit = args[0]?.type.kind === "date" ? DAY_MICROSECONDS : 1;
  const step = (months * DAYS_A_MONTH * DAY_MICROSECONDS + microseconds) / unit;
  const length = Math.floor((Number(end) - Number(start)) / step) + 1;
  if (start === null || end === null) return null;
  return length <= MOST_TIMES
    ? Array.from({ length }, (_, index) => Number(start) + Math.round(index * step))
    : undefined;
}

function jsonOf(cell: Cell, type: DataType): unknown {
  if (cell === null || typeof cell !== "object")
    return typeof cell === "bigint" ? Number(cell) : (cell ?? undefined);
  const parts = partsOfCell(cell);
  if (type.kind === "map")
    return Object.fromEntries(
      parts.map(partsOfCell).map(([key, value = null]) => [key, jsonOf(value, type.value)]),
    );
  const values = parts.map((part, index) => jsonOf(part, typeOfPart(type, index)));
  return type.kind === "struct"
    ? Object.fromEntries(type.fields.map(({ name }, index) => [name, values[index]]))
    : values;
}

/** Of a map, or of a nested value of unknown type, which is held as its JSON. */
function fieldIn(owner: Cell | undefined, { detail = "" }: Application): Cell | undefined {
  if (Array.isArray(owner))
    return owner.map(partsOfCell).find(([key]) => String(key).toLowerCase() === detail)?.[1] ?? null;
  const json = typeof owner === "string" ? parsedJson(owner) : undefined;
  if (typeof json !== "object" || json === null) return owner === null ? null : undefined;
  return nestedValue(memberOf(json, detail), TYPES.unknown);
}

const TYPES_OF_VALUES: Readonly<Record<string, DataType>> = {
  number: TYPES.double,
  string: TYPES.string,
  boolean: TYPES.boolean,
};

/** Gives the columns, constants and fields of unknown type that of their values, and casts them as the analyser would. */
function withLikelyTypes(valuesOf: (column: Expression) => Cells): (expression: Expression) => Expression {
  const typed: (each: Expression) => Expression = replacing((part) => {
    if (
      part.type.kind === "unknown" &&
      (part.kind === "attribute" || part.kind === "literal" || isApplied(part, "field"))
    ) {
      const type = TYPES_OF_VALUES[typeof valuesOf(part).find((value) => value !== null)];
      return type ? { ...part, type } : part;
    }
    if (part.kind !== "application") return part;
    const takes = implementationOf(part.name)?.takes;
    return withArgs(
      part,
      part.args.map((arg, index) => castInto(typed(arg), takes?.[index] ?? TYPES.unknown)),
    );
  });
  return typed;
}
