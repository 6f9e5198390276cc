import type { Bounds } from "../../count";
import type { DataType, Datum } from "../../data/types";
import { INTEGRAL_BITS, isIntegral } from "../values/data-types";
import { isApplied, TRUE, type Attribute, type Expression } from "./expression";
import { conjunction, predicate, readsOnly } from "./expression-walks";

/** What a comparison with a constant says of a number. Both ends are included. */
export interface Bound extends Bounds {
  readonly operand: Expression;
}

export const COMPARISONS: ReadonlySet<string> = new Set(["=", "<=>", "<", "<=", ">", ">="]);

/** Each comparison with its sides swapped. */
export const MIRRORED: Readonly<Record<string, string>> = {
  "=": "=",
  "<": ">",
  "<=": ">=",
  ">": "<",
  ">=": "<=",
};

/** Exact for whole numbers and dates. For other numbers the bounds may let through what the comparison does not. */
export function boundOf(condition: Expression): Bound | undefined {
  if (condition.kind !== "application" || !Object.hasOwn(MIRRORED, condition.name)) return undefined;
  const [left = TRUE, right = TRUE] = condition.args;
  const [written, limit, name = ""] =
    right.kind === "literal" ? [left, right, condition.name] : [right, left, MIRRORED[condition.name]];
  if (limit.kind !== "literal" || typeof limit.value !== "number" || Number.isNaN(limit.value))
    return undefined;
  const operand = withoutWidening(written);
  const { value } = limit;
  const [below, above] = !isDiscrete(operand.type)
    ? [value, value]
    : name.includes("=")
      ? [Math.floor(value), Math.ceil(value)]
      : [Math.ceil(value) - 1, Math.floor(value) + 1];
  return {
    operand,
    min: name.startsWith("<") ? -Infinity : above,
    max: name.startsWith(">") ? Infinity : below,
  };
}

/** The constants that a condition allows an expression, where it lists them. */
export function choicesOf(
  condition: Expression,
): { operand: Expression; values: readonly Datum[] } | undefined {
  if (condition.kind !== "application" || !["=", "<=>", "in"].includes(condition.name)) return undefined;
  const [operand, ...others] = condition.args.filter(({ kind }) => kind !== "literal");
  if (!operand || others.length > 0 || (condition.name === "in" && operand !== condition.args[0]))
    return undefined;
  return { operand, values: condition.args.flatMap((arg) => (arg.kind === "literal" ? [arg.value] : [])) };
}

/** A whole number under a cast that keeps every value. */
export function withoutWidening(value: Expression): Expression {
  const [inner] = isApplied(value, "cast") ? value.args : [];
  const bits = inner && INTEGRAL_BITS[inner.type.kind];
  return bits && (INTEGRAL_BITS[value.type.kind] ?? (value.type.kind === "double" ? 53 : 0)) >= bits
    ? inner
    : value;
}

export function isDiscrete(type: DataType): boolean {
  return isIntegral(type) || type.kind === "date";
}

/** `extractPredicatesWithinOutputSet`: the strongest condition on these columns alone that a condition implies. */
export function impliedFor(condition: Expression, attributes: readonly Attribute[]): Expression | undefined {
  if (readsOnly(condition, attributes)) return condition;
  if (!isApplied(condition, "and") && !isApplied(condition, "or")) return undefined;
  const parts = condition.args.flatMap((arg) => impliedFor(arg, attributes) ?? []);
  if (condition.name === "or")
    return parts.length === condition.args.length ? predicate("or", ...parts) : undefined;
  return parts.length > 0 ? conjunction(parts) : undefined;
}
