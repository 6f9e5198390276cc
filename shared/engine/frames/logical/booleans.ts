// `BooleanSimplification`.
import { TYPES } from "../values/data-types";
import { memoised } from "../values/memoised";
import {
  argsOf,
  constant,
  FALSE,
  isApplied,
  isConstant,
  TRUE,
  type Application,
  type Expression,
  type Literal,
} from "./expression";
import {
  hasRole,
  includesExpression,
  isRandom,
  keyOf,
  NEGATED_ORDER,
  opaque,
  operandsOf,
  predicate,
  uniqueExpressions,
  withArgs,
} from "./expression-walks";

const OPPOSITES: Readonly<Record<string, string>> = {
  ...NEGATED_ORDER,
  isnull: "isnotnull",
  isnotnull: "isnull",
};

type Rewrite = (call: Application) => Expression | undefined;

/** For calls whose operands have been through `simplify`. */
export function booleanRewrites(
  simplify: (expression: Expression) => Expression,
): Partial<Record<string, Rewrite>> {
  /** Both ways, or a chain of columns that each read the last and its negation would double with every link. */
  const negations = new WeakMap<Expression, Expression>();

  function negatedJunction(junction: Application): Expression {
    const negation =
      negations.get(junction) ??
      simplify(
        predicate(
          junction.name === "and" ? "or" : "and",
          ...junction.args.map((arg) => predicate("not", arg)),
        ),
      );
    negations.set(junction, negation);
    if (!negations.has(negation)) negations.set(negation, junction);
    return negation;
  }

  return {
    and: (call) => simplifyJunction(call, "and", "or", FALSE),
    or: (call) => simplifyJunction(call, "or", "and", TRUE),
    not({ args: [operand] }) {
      if (operand?.kind === "literal" && typeof operand.value === "boolean")
        return operand.value ? FALSE : TRUE;
      if (operand?.kind !== "application") return undefined;
      if (operand.name === "not") return operand.args[0];
      if (operand.name === "and" || operand.name === "or") return negatedJunction(operand);
      const opposite = OPPOSITES[operand.name];
      return opposite ? predicate(opposite, ...operand.args) : undefined;
    },
  };
}

/** One pass of this rule alone, as Catalyst makes before it folds any constant. */
export function booleanPass(goesIntoNegations: boolean): (expression: Expression) => Expression {
  const pass: (expression: Expression) => Expression = memoised((expression) => {
    const call = withArgs(expression, argsOf(expression).map(pass));
    return (hasRole(call, "scalar") ? rewrites[call.name]?.(call) : undefined) ?? call;
  });
  const rewrites = booleanRewrites(goesIntoNegations ? pass : (negated) => negated);
  return pass;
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
