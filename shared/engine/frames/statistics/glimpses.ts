// What a column's glimpse suggests of the expressions over it. None of this may go into a bound.
import type { Glimpse } from "../../data/contents";
import type { DataType, Datum, Scalar } from "../../data/types";
import { castInto } from "../analyser/coercion";
import { secondsOf } from "../logical/durations";
import { evaluator, type Vector } from "../logical/evaluate";
import { type Application, type Expression, isApplied, newAttribute, TRUE } from "../logical/expression";
import {
  containing,
  isSameExpression,
  partsOf,
  readsOnly,
  referencesOf,
  replacing,
  withArgs,
} from "../logical/expression-walks";
import { implementationOf } from "../logical/implementations";
import { TYPES } from "../values/data-types";
import { memoised, memoisedBriefly } from "../values/memoised";
import type { Rows } from "./estimate";

/** That of an expression over one column, if it can be worked out. */
export function glimpseOver(expression: Expression, input: Rows): Glimpse | undefined {
  return glimpses(input)(expression);
}

const glimpses = memoised((input: Rows) =>
  memoisedBriefly((expression: Expression): Glimpse | undefined => {
    const [id, other] = referencesOf(expression).keys();
    const index = other === undefined ? input.output.findIndex((each) => each.id === id) : -1;
    const own = index < 0 ? undefined : input.column(index).glimpse?.();
    if (!own || expression.kind === "attribute") return own;
    const values = valuesOver(expression, own.values);
    const known = values.filter((value) => value !== undefined);
    // Often only the rows that give null or false are worked out, and they do not stand for the others.
    const isFair = known.length === values.length || known.some((value) => value !== null && value !== false);
    return isFair && known.length > values.length / 2 ? { ...own, values: known } : undefined;
  }),
);

const isTried = (part: Expression): part is Application => part.kind === "application" && !!part.trial;

export const hasTrial = containing(isTried);

const RESULT = newAttribute("", TYPES.unknown);

/** The values of an expression that reads its row through one UDF alone, for the rows on which that was tried. */
export function triedValues(expression: Expression): Vector | undefined {
  const [call] = hasTrial(expression) ? partsOf([expression], isTried) : [];
  const [field, other] = call?.trial?.fields ?? [];
  if (!call || !field || other) return undefined;
  const result = { ...RESULT, type: call.type };
  const over = replacing((part) => (isSameExpression(part, call) ? result : undefined))(expression);
  const known = field.values.filter((value) => value !== undefined);
  return readsOnly(over, [result]) && known.length > 0 ? valuesOver(over, known) : undefined;
}

/** The values of an expression where its one column has these. */
export function valuesOver(expression: Expression, column: readonly Scalar[]): Vector {
  const evaluate = evaluator(
    column.length,
    () => column,
    (part): Vector | undefined => {
      if (isApplied(part, "field"))
        return evaluate(part.args[0] ?? TRUE).map((owner) => fieldIn(owner, part.detail));
      const [time, length, slide = length] = isApplied(part, "window") ? part.args : [];
      const micros = slide ? 1e6 * secondsOf(slide) : NaN;
      return time && micros > 0
        ? evaluate(time).map((each) => each && Math.floor(Number(each) / micros))
        : undefined;
    },
  );
  return evaluate(withLikelyTypes(expression, evaluate));
}

const TYPES_OF_VALUES: Readonly<Record<string, DataType>> = {
  number: TYPES.double,
  string: TYPES.string,
  boolean: TYPES.boolean,
};

/** Gives the columns and fields of unknown type that of their values, and casts them as the analyser would. */
function withLikelyTypes(expression: Expression, valuesOf: (column: Expression) => Vector): Expression {
  const typed: (each: Expression) => Expression = replacing((part) => {
    if (part.kind === "attribute" || isApplied(part, "field")) {
      const type =
        part.type.kind === "unknown" &&
        TYPES_OF_VALUES[typeof valuesOf(part).find((value) => value !== null)];
      return type ? { ...part, type } : part;
    }
    if (part.kind !== "application") return part;
    const takes = implementationOf(part.name)?.takes;
    return withArgs(
      part,
      part.args.map((arg, index) => castInto(typed(arg), takes?.[index] ?? TYPES.unknown)),
    );
  });
  return typed(expression);
}

/** A glimpse has a struct as its JSON. */
function fieldIn(owner: Datum, name: string | undefined): Datum {
  if (typeof owner !== "string") return owner === null ? null : undefined;
  try {
    const value: unknown = Object.entries(JSON.parse(owner) as object).find(
      ([key]) => key.toLowerCase() === name,
    )?.[1];
    return typeof value === "object" && value !== null ? JSON.stringify(value) : (value as Datum);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** How many values one of so many equal stretches of the rows has. Undefined unless they are in its order. */
export function valuesPerStretch(expression: Expression, input: Rows, stretches: number): number | undefined {
  const { values = [], isOrdered } = glimpseOver(expression, input) ?? {};
  if (!isOrdered || !(stretches >= 1)) return undefined;
  const count = Math.max(1, Math.min(Math.round(stretches), Math.floor(values.length / FEWEST_IN_STRETCH)));
  const pairs = new Set(values.map((value, at) => `${Math.floor((at * count) / values.length)} ${value}`));
  // Values that hardly repeat in the glimpse are more than it can count.
  return pairs.size > 0.9 * values.length ? undefined : 1 + ((pairs.size / count - 1) * count) / stretches;
}

const FEWEST_IN_STRETCH = 50;
