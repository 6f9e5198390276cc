import { argsOf, type Attribute, type Expression } from "../logical/expression";
import { memoised } from "../values/memoised";
import type { Scope } from "./column";

/**
 * `UpdateAttributeNullability`: a column that was taken from an earlier DataFrame may have become nullable
 * since, as on the open side of an outer join.
 */
export function withNullabilityIn(
  expression: Expression,
  scope: Pick<Scope, "attributes" | "next">,
): Expression {
  if (expression.kind === "attribute")
    return !expression.nullable && isNullableIn(expression, scope)
      ? { ...expression, nullable: true }
      : expression;
  if (expression.kind !== "application") return expression;
  // Such a column is a name, perhaps with fields after it.
  const args = argsOf(expression).map((arg) => withNullabilityIn(arg, scope));
  return args.some((arg, index) => arg !== expression.args[index])
    ? { ...expression, args, nullable: true }
    : expression;
}

const nullableIdsOf = memoised(
  (attributes: readonly Attribute[]) =>
    new Set(attributes.filter(({ nullable }) => nullable).map(({ id }) => id)),
);

function isNullableIn(
  attribute: Attribute,
  { attributes, next }: Pick<Scope, "attributes" | "next">,
): boolean {
  if (nullableIdsOf(attributes).has(attribute.id)) return true;
  return (
    next !== undefined && isNullableIn(attribute, next) && !attributes.some(({ id }) => id === attribute.id)
  );
}
