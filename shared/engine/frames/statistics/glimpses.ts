// What a column's glimpse suggests of the expressions over it. None of this may go into a bound.
import type { Glimpse } from "../../data/contents";
import type { Scalar } from "../../data/types";
import type { Vector } from "../logical/evaluate";
import { type Application, type Expression, newAttribute } from "../logical/expression";
import {
  containing,
  isSameExpression,
  partsOf,
  readsOnly,
  referencesOf,
  replacing,
} from "../logical/expression-walks";
import { TYPES } from "../values/data-types";
import { memoised, memoisedBriefly } from "../values/memoised";
import { keyOfCell, type Rows } from "./estimate";
import { likelyEvaluator } from "./likely-cells";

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
  return likelyEvaluator(column.length, () => column)(expression).map(keyOfCell);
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
