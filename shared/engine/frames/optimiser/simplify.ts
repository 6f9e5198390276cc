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
  type Literal,
} from "../logical/expression";
import {
  hasRole,
  includesExpression,
  isRandom,
  isSameExpression,
  keyOf,
  NEGATED_ORDER,
  opaque,
  operandsOf,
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
const OPPOSITES: Readonly<Record<string, string>> = {
  ...NEGATED_ORDER,
  isnull: "isnotnull",
  isnotnull: "isnull",
};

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
  if (NOT_FOLDED.has(call.name) || !call.args.every(({ kind }) => kind === "literal")) return undefined;
  const value = evaluateAlone(call);
  const reason = call.args.flatMap((arg) => (arg.kind === "literal" && arg.reason) || [])[0];
  return value === undefined
    ? { ...unknownConstant(call.type, reason, keyOf(call)), folded: call }
    : constant(value, call.type);
}

const SIMPLIFICATIONS: Rewrites = {
  ...FUNCTION_REWRITES,
  and: (call) => simplifyJunction(call, "and", "or", FALSE),
  or: (call) => simplifyJunction(call, "or", "and", TRUE),
  not({ args: [operand] }) {
    if (operand?.kind !== "application") return undefined;
    if (operand.name === "not") return operand.args[0];
    if (operand.name === "and" || operand.name === "or") return negatedJunction(operand);
    const opposite = OPPOSITES[operand.name];
    return opposite ? predicate(opposite, ...operand.args) : undefined;
  },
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

/** Both ways, or a chain of columns that each read the last and its negation would double with every link. */
const negations = new WeakMap<Expression, Expression>();

function negatedJunction(junction: Application): Expression {
  const negation =
    negations.get(junction) ??
    simplify(
      predicate(junction.name === "and" ? "or" : "and", ...junction.args.map((arg) => predicate("not", arg))),
    );
  negations.set(junction, negation);
  if (!negations.has(negation)) negations.set(negation, junction);
  return negation;
}

function simplifyJunction(
  call: Application,
  operator: "and" | "or",
  dual: "and" | "or",
  decisive: Literal,
): Expression | undefined {
  const written = operandsOf(call, operator);
  const operands = uniqueExpressions(written).filter((each) => !isConstant(each, !decisive.value));
  if (operands.some((each) => isConstant(each, decisive.value ?? null))) return decisive;
  if (operands.length < 2) return operands[0] ?? constant(!decisive.value, TYPES.boolean);
  const merged = operands.length === 2 && withoutOpposites(call);
  if (merged) return merged;
  // (a and b) or (a and c) is a and (b or c), which may bring a join its keys.
  const groups = operands.map((each) => operandsOf(each, dual));
  const common = (groups[0] ?? []).filter((part) => groups.every((group) => includesExpression(group, part)));
  if (common.length === 0)
    return operands.length < written.length ? predicate(operator, ...operands) : undefined;
  const rests = groups.map((group) =>
    predicate(
      dual,
      constant(decisive.value ?? null, TYPES.boolean),
      ...group.filter((part) => !includesExpression(common, part)),
    ),
  );
  return predicate(dual, ...common, predicate(operator, ...rests));
}

function simplifyComparison(call: Application): Expression | undefined {
  const [left = TRUE, right = TRUE] = call.args;
  if (isSameExpression(left, right) && !isRandom(left) && (!left.nullable || call.name === "<=>"))
    return call.name.includes("=") ? TRUE : FALSE;
  const [value, operand] = left.kind === "literal" ? [left, right] : [right, left];
  return call.name === "<=>" && isConstant(value, null) ? predicate("isnull", operand) : undefined;
}

/** A junction without an operand and its opposite, which together settle it unless they are null. */
export function withoutOpposites(junction: Expression): Expression | undefined {
  if (!isApplied(junction, "and") && !isApplied(junction, "or")) return undefined;
  const operands = operandsOf(junction, junction.name);
  const keys = new Set(operands.map(keyOf));
  const one = operands.find((each) => {
    const opposite = oppositeOf(each);
    return opposite && keys.has(keyOf(opposite));
  });
  if (!one || isRandom(one)) return undefined;
  const settled = constant(junction.name === "or", TYPES.boolean);
  return predicate(
    junction.name,
    opaque("case", [predicate("isnull", one), constant(null, TYPES.boolean), settled], TYPES.boolean, "if"),
    ...operands.filter((each) => !includesExpression([one, oppositeOf(one) ?? one], each)),
  );
}

/** Catalyst does not hold IS NULL and IS NOT NULL for opposites. */
function oppositeOf(condition: Expression): Expression | undefined {
  if (isApplied(condition, "not")) return condition.args[0];
  return isApplied(condition, "<") || isApplied(condition, ">")
    ? { ...condition, name: OPPOSITES[condition.name] ?? "" }
    : undefined;
}
