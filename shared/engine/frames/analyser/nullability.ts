import { argsOf, type Attribute, type Expression } from "../logical/expression";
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

function isNullableIn(attribute: Attribute, scope: Pick<Scope, "attributes" | "next">): boolean {
  const own = scope.attributes.find(({ id }) => id === attribute.id);
  return own ? own.nullable : scope.next !== undefined && isNullableIn(attribute, scope.next);
}
