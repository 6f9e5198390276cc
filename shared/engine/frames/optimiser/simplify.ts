import { booleanRewrites } from "../logical/booleans";
import { castInto } from "../analyser/coercion";
import { COMPARISONS } from "../logical/comparisons";
import { evaluateAlone } from "../logical/evaluate";
import {
  argsOf,
  constant,
  FALSE,
  isApplied,
  isConstant,
  TRUE,
  unknownConstant,
  type Application,
  type Expression,
} from "../logical/expression";
import {
  hasRole,
  isRandom,
  isSameExpression,
  keyOf,
  predicate,
  uniqueExpressions,
  withArgs,
} from "../logical/expression-walks";
import { hasKnownNulls, isNullable } from "../logical/functions";
import { hasUnknownPart, TYPES } from "../values/data-types";
import { memoised } from "../values/memoised";
import { withoutSettledBranches } from "./branches";
import { FUNCTION_REWRITES, type Rewrites } from "./function-rewrites";
import { withNullPropagated } from "./null-intolerance";

/** Spark gives these a value for each query, and those of the user's are never folded. */
const NOT_FOLDED = new Set(["udf", "lambda", "struct", "desc", "asc_nulls_last", "desc_nulls_first"]);

/** `ConstantFolding`, `NullPropagation`, `BooleanSimplification` and their like. */
export const simplify: (expression: Expression) => Expression = memoised((expression) => {
  const call = withArgs(expression, argsOf(expression).map(simplify));
  if (countsEveryRow(call)) return withArgs(call, [ONE]);
  if (!hasRole(call, "scalar")) return call;
  const simpler =
    withNullPropagated(call) ??
    folded(call) ??
    withFewerNulls(call) ??
    SIMPLIFICATIONS[call.name]?.(call) ??
    (COMPARISONS.has(call.name) ? simplifyComparison(call) : undefined);
  return simpler ? simplify(simpler) : call;
});

const ONE = constant(1, TYPES.int);

function countsEveryRow(call: Expression): boolean {
  return (
    isApplied(call, "count") &&
    hasRole(call, "aggregate") &&
    !call.detail &&
    call.args.some(({ kind }) => kind !== "literal") &&
    call.args.every(({ nullable }) => !nullable)
  );
}

/** An argument may have been null until it was folded, or a column until its value was put in its place. */
function withFewerNulls(call: Application): Expression | undefined {
  return call.nullable && isNeverNull(call) ? { ...call, nullable: false } : undefined;
}

function isNeverNull({ name, args, type, detail }: Application): boolean {
  if (hasKnownNulls(name)) return !isNullable(name, args);
  if (args.some((arg) => arg.nullable || hasUnknownPart(arg.type)) || hasUnknownPart(type)) return false;
  if (name === "cast") return !detail && !args.some((arg) => castInto(arg, type).nullable);
  // A decimal may overflow.
  return !isNullable(name, args) && type.kind !== "decimal";
}

/** A constant to Catalyst. We leave a struct unfolded, so that its fields can be taken. */
export function isFolded(value: Expression): boolean {
  return value.kind === "literal" || (isApplied(value, "struct") && value.args.every(isFolded));
}

function folded(call: Application): Expression | undefined {
  const isConstantArg =
    call.type.kind === "boolean" ? isFolded : ({ kind }: Expression) => kind === "literal";
  if (NOT_FOLDED.has(call.name) || !call.args.every(isConstantArg)) return undefined;
  const value = evaluateAlone(call);
  const reason = call.args.flatMap((arg) => (arg.kind === "literal" && arg.reason) || [])[0];
  return value === undefined
    ? { ...unknownConstant(call.type, reason, keyOf(call)), folded: call }
    : constant(value, call.type);
}

const SIMPLIFICATIONS: Rewrites = {
  ...FUNCTION_REWRITES,
  ...booleanRewrites((expression) => simplify(expression)),
  isnull: ({ args: [operand] }) => (operand?.nullable ? undefined : FALSE),
  isnotnull: ({ args: [operand] }) => (operand?.nullable ? undefined : TRUE),
  in({ args: [value = TRUE, ...list] }) {
    if (isConstant(value, null)) return constant(null, TYPES.boolean);
    const [only, ...others] = uniqueExpressions(list);
    return !only
      ? FALSE
      : others.length === 0 && only.kind === "literal" && !isApplied(value, "struct")
        ? predicate("=", value, only)
        : undefined;
  },
  coalesce(call) {
    const args = call.args.filter((arg) => !isConstant(arg, null));
    return args.length < 2 ? args[0] : args.length < call.args.length ? withArgs(call, args) : undefined;
  },
  case: withoutSettledBranches,
};

function simplifyComparison(call: Application): Expression | undefined {
  const [left = TRUE, right = TRUE] = call.args;
  if (isSameExpression(left, right) && !isRandom(left) && (!left.nullable || call.name === "<=>"))
    return call.name.includes("=") ? TRUE : FALSE;
  const [value, operand] = left.kind === "literal" ? [left, right] : [right, left];
  return call.name === "<=>" && isConstant(value, null) ? predicate("isnull", operand) : undefined;
}
