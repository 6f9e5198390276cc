// What a column's glimpse suggests of the expressions over it. None of this may go into a bound.
import type { Glimpse } from "../../data/contents";
import type { DataType, Scalar } from "../../data/types";
import { COMPARISONS } from "../logical/comparisons";
import { secondsOf } from "../logical/durations";
import { evaluator, type Vector } from "../logical/evaluate";
import { isApplied, type Expression } from "../logical/expression";
import { referencesOf, replacing, withArgs } from "../logical/expression-walks";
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
    return values.includes(undefined) ? undefined : { ...own, values: values as Scalar[] };
  }),
);

/** The values of an expression where its one column has these. */
export function valuesOver(expression: Expression, column: readonly Scalar[]): Vector {
  const evaluate = evaluator(
    column.length,
    () => column,
    (part): Vector | undefined => {
      const [time, length] = isApplied(part, "window") ? part.args : [];
      const micros = length ? 1e6 * secondsOf(length) : NaN;
      return time && micros > 0
        ? evaluate(time).map((each) => each && Math.floor(Number(each) / micros))
        : undefined;
    },
  );
  return evaluate(withLikelyType(expression, column));
}

const TYPES_OF_VALUES: Readonly<Record<string, DataType>> = {
  number: TYPES.double,
  string: TYPES.string,
  boolean: TYPES.boolean,
};

/** Only comparisons and casts take a column whatever its type. */
function withLikelyType(expression: Expression, column: readonly Scalar[]): Expression {
  const type = TYPES_OF_VALUES[typeof column.find((value) => value !== null)] ?? TYPES.unknown;
  const typed: (each: Expression) => Expression = replacing((part) => {
    if (part.kind !== "application" || !(COMPARISONS.has(part.name) || part.name === "cast"))
      return undefined;
    const isOpen = (arg: Expression): boolean => arg.kind === "attribute" && arg.type.kind === "unknown";
    return withArgs(
      part,
      part.args.map((arg) => (isOpen(arg) ? { ...arg, type } : typed(arg))),
    );
  });
  return typed(expression);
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
