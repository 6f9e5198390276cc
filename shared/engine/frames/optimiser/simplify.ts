import type { Datum } from "../../data/types";
import { giveUp, type Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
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
  conjunction,
  conjunctsOf,
  containing,
  hasRole,
  hasSubquery,
  includesExpression,
  inlining,
  isRandom,
  isSameExpression,
  keyOf,
  operandsOf,
  predicate,
  replacing,
  uniqueExpressions,
  withArgs,
} from "../logical/expression-walks";
import { functionInfo, hasKnownNulls, isNullIntolerant } from "../logical/functions";
import { mapExpressions } from "../logical/plan-walks";
import { maxRowsOf } from "../statistics/distinct-keys";
import { INTEGRAL_BITS, isFixedWidth, isNumber, TYPES } from "../values/data-types";
import { memoised } from "../values/memoised";
import { FUNCTION_REWRITES, laterRewrites, withNullSafeKeys, type Rewrites } from "./function-rewrites";
import { up, type Optimiser } from "./rule";

const EITHER_SIDE: Reason = {
  text: "Which side of the join has this column is not known, since their schemas are not",
  label: "columns not known",
  remedy: "Name the column through its table",
};
const CONSTANT_CONDITION: Reason = {
  text: "The optimiser works out a condition here that we cannot, and drops the scan if it is false",
  label: "depends on the filter",
};

const NULL_CONJUNCT: Reason = {
  text: "Part of a condition is always null, and which steps Spark 2 drops for that is not modelled",
  label: "a null condition",
};

/** Spark gives these a value for each query, and those of the user's are never folded. */
const NOT_FOLDED = new Set(["udf", "lambda", "struct", "desc", "asc_nulls_last", "desc_nulls_first"]);
const COMPARISONS = ["=", "<=>", "<", "<=", ">", ">="];
const OPPOSITES: Readonly<Record<string, string>> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  isnull: "isnotnull",
  isnotnull: "isnull",
};

/** `ConstantFolding`, `NullPropagation`, `BooleanSimplification`, `ConstantPropagation` and their like. */
export const SimplifyExpressions = up((node, optimiser) => {
  const later = laterRewrites(optimiser.settings, optimiser);
  const hasNullSafeKeys = node.kind === "join" && behaves(optimiser, "nullSafeJoinsAreRecognised");
  const simplified = mapExpressions(node, (each) =>
    simplify(later(simplify(hasNullSafeKeys ? withNullSafeKeys(each) : each))),
  );
  if (simplified.kind !== "filter" && simplified.kind !== "join") return simplified;
  const plain = simplify(decided(simplified.condition, optimiser));
  const dropsNulls = behaves(optimiser, "nullConditionsAreFalse");
  if (!dropsNulls && isApplied(plain, "and") && conjunctsOf(plain).some((each) => isConstant(each, null)))
    giveUp(NULL_CONJUNCT);
  const listed = behaves(optimiser, "notInWithNullIsFalse") ? withoutNullLists(plain) : plain;
  const settled = dropsNulls ? nullAsFalse(listed) : listed;
  const condition = simplified.kind === "filter" ? simplify(propagateFacts(settled, optimiser)) : settled;
  return condition === simplified.condition ? simplified : { ...simplified, condition };
});

export const simplify: (expression: Expression) => Expression = memoised((expression) => {
  const call = withArgs(expression, argsOf(expression).map(simplify));
  if (countsEveryRow(call)) return withArgs(call, [ONE]);
  if (!hasRole(call, "scalar")) return call;
  const simpler =
    folded(call) ??
    SIMPLIFICATIONS[call.name]?.(call) ??
    (COMPARISONS.includes(call.name) ? simplifyComparison(call) : undefined);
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

function folded(call: Application): Expression | undefined {
  // Catalyst does not know that a null makes `concat` null.
  if (isNullIntolerant(call) && call.name !== "concat" && call.args.some((arg) => isConstant(arg, null)))
    return constant(null, call.type);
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
    const [opposite, junction] = [OPPOSITES[operand.name], { and: "or", or: "and" }[operand.name]];
    if (junction) return predicate(junction, ...operand.args.map((arg) => predicate("not", arg)));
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
    return args.length < 2 || !args[0]?.nullable
      ? args[0]
      : args.length < call.args.length
        ? withArgs(call, args)
        : undefined;
  },
  case(call) {
    const [condition, value, ...rest] = call.args;
    if (!condition || !value) return condition;
    const results = call.args.filter((_, index) => index % 2 === 1 || index === call.args.length - 1);
    if (call.args.length % 2 === 1 && uniqueExpressions(results).length === 1 && !isRandom(call))
      return value;
    if (condition.kind !== "literal" || condition.value === undefined) return undefined;
    return condition.value ? value : withArgs(call, rest);
  },
};

function simplifyJunction(
  call: Application,
  operator: "and" | "or",
  dual: "and" | "or",
  decisive: Literal,
): Expression | undefined {
  const written = operandsOf(call, operator);
  const operands = uniqueExpressions(written).filter((each) => !isConstant(each, !decisive.value));
  const isContradicted = (each: Expression): boolean =>
    !each.nullable && includesExpression(operands, predicate("not", each));
  if (operands.some((each) => isConstant(each, decisive.value ?? null) || isContradicted(each)))
    return decisive;
  if (operands.length < 2) return operands[0] ?? constant(!decisive.value, TYPES.boolean);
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
  if (value.kind !== "literal") return undefined;
  if (call.name === "<=>" && value.value === null) return predicate("isnull", operand);
  // PushFoldableIntoBranches.
  if (
    isApplied(operand, "case") &&
    operand.args.every(
      (arg, index) => arg.kind === "literal" || (index % 2 === 0 && index < operand.args.length - 1),
    )
  ) {
    const compared = (arg: Expression): Expression =>
      withArgs(
        call,
        call.args.map((each) => (each === operand ? arg : each)),
      );
    const args = operand.args.map((arg, index) =>
      index % 2 === 1 || index === operand.args.length - 1 ? compared(arg) : arg,
    );
    return { ...operand, args, type: TYPES.boolean };
  }
  return unwrapCast(call, operand, value);
}

/** `UnwrapCastInBinaryComparison`: no value of the narrower type can make it true, so it is false or null. */
function unwrapCast(call: Application, operand: Expression, { value }: Literal): Expression | undefined {
  const [inner] = isApplied(operand, "cast") && isNumber(operand.type) ? operand.args : [];
  // `SimplifyCasts` first makes one cast of two that widen a whole number.
  const [whole] = isApplied(inner, "cast") && inner.type.kind === "float" ? inner.args : [];
  if (whole && INTEGRAL_BITS[whole.type.kind]) return undefined;
  const missesFloats =
    inner?.type.kind === "float" &&
    call.name === "=" &&
    typeof value === "number" &&
    Math.fround(value) !== value;
  if (missesFloats && !Number.isNaN(value)) return falseIfNotNull(inner);
  const bits = inner && INTEGRAL_BITS[inner.type.kind];
  if (!inner || !bits || typeof value !== "number" || call.name === "<=>") return undefined;
  const holdsAt = (at: number): Datum =>
    evaluateAlone(
      withArgs(
        call,
        call.args.map((arg) => (arg === operand ? constant(at, operand.type) : arg)),
      ),
    );
  const nearest = Math.max(-(2 ** (bits - 1)), Math.min(2 ** (bits - 1) - 1, Math.round(value)));
  const isPossible = [-(2 ** (bits - 1)), nearest, 2 ** (bits - 1) - 1].some((at) => holdsAt(at) !== false);
  return isPossible ? undefined : falseIfNotNull(inner);
}

function falseIfNotNull(operand: Expression): Expression {
  return predicate("and", predicate("isnull", operand), constant(null, TYPES.boolean));
}

/** `ReplaceNullWithFalseInPredicate`. */
const nullAsFalse: (condition: Expression) => Expression = memoised((condition) => {
  if (isConstant(condition, null)) return FALSE;
  if (isApplied(condition, "and") || isApplied(condition, "or"))
    return simplify(withArgs(condition, condition.args.map(nullAsFalse)));
  if (!isApplied(condition, "case")) return condition;
  const args = condition.args.map(nullAsFalse);
  return args.every((arg, index) => isConstant(arg, false) || (index % 2 === 0 && index < args.length - 1))
    ? FALSE
    : withArgs(condition, args);
});

/** NOT IN never holds with a null in its list. */
const withoutNullLists: (condition: Expression) => Expression = memoised((condition) => {
  if (isApplied(condition, "and") || isApplied(condition, "or"))
    return withArgs(condition, condition.args.map(withoutNullLists));
  const [test] = isApplied(condition, "not") ? condition.args : [];
  return isApplied(test, "in") && test.args.some((arg) => isConstant(arg, null)) ? FALSE : condition;
});

const isUndecided = containing(isQuestion);

/** What Spark knows when it optimises, and we do not. */
function isQuestion(part: Expression): boolean {
  if (part.kind === "literal") return part.value === undefined && part.type.kind === "boolean";
  if (isApplied(part, "either") || isApplied(part, "anything")) return true;
  if (part.kind === "subquery") return part.form !== "in" && maxRowsOf(part.plan) === 0;
  // Spark drops the subquery with its condition, if the rest of that always holds.
  const tests = isApplied(part, "or") && hasSubquery(part) ? operandsOf(part, "or") : [];
  const operands = isApplied(part, "isnull")
    ? part.args
    : tests.flatMap((each) => (isApplied(each, "isnotnull") ? each.args : []));
  return operands.some((operand) => operand.nullable && mayBeRequired(operand));
}

/** Whether Spark may know that a value cannot be null, where we do not. */
export function mayBeRequired(value: Expression): boolean {
  if (!value.nullable || value.kind !== "application")
    return !value.nullable || (value.kind === "attribute" && value.mayBeRequired === true);
  if (value.role === "scalar" && functionInfo(value.name)?.nulls === "own" && !hasKnownNulls(value.name))
    return true;
  const isSure =
    value.name === "udf" || (isNullIntolerant(value) && value.args.every(({ nullable }) => !nullable));
  return !isSure && value.args.every(mayBeRequired);
}

function decided(condition: Expression, optimiser: Optimiser): Expression {
  if (!isUndecided(condition)) return condition;
  return replacing((part) => {
    if (!isQuestion(part)) return undefined;
    if (isApplied(part, "either"))
      return part.args[optimiser.decide(keyOf(part), EITHER_SIDE, part.args.length, false)];
    // A number of the job's own objects is seldom a boxed one.
    const isLikelyFalse =
      isApplied(part, "isnull") &&
      part.args.every((arg) => arg.kind === "attribute" && isFixedWidth(arg.type));
    const answer = optimiser.decide(keyOf(part), ("reason" in part && part.reason) || CONSTANT_CONDITION);
    const isFalse = answer === Number(!isLikelyFalse);
    if (isFalse && part.kind === "subquery" && part.form === "scalar") return constant(null, part.type);
    if (isFalse && isApplied(part, "or")) return TRUE;
    return isFalse ? FALSE : part.kind === "literal" ? TRUE : part;
  })(condition);
}

/** What one conjunct says of a column holds in the others: that it is a constant, or not null. */
function propagateFacts(condition: Expression, conf: SqlConf): Expression {
  const conjuncts = conjunctsOf(condition);
  if (conjuncts.length < 2) return condition;
  const equalities = conjuncts.flatMap((conjunct) => {
    const operands = isApplied(conjunct, "=") || isApplied(conjunct, "<=>") ? conjunct.args : [];
    const [attribute, value] = [
      operands.find((each) => each.kind === "attribute"),
      operands.find((each) => each.kind === "literal"),
    ];
    return attribute && value ? [{ conjunct, attribute, value }] : [];
  });
  const notNull = conjuncts.flatMap((each) => (isApplied(each, "isnotnull") ? each.args : []));
  // Since Spark 4 only the last equality of a column is spared.
  const isWide = behaves(conf, "constantsPropagateIntoComparisons");
  const spared = (
    isWide ? [...new Map(equalities.map((each) => [each.attribute.id, each])).values()] : equalities
  ).map(({ conjunct }) => conjunct);
  const withConstants = inlining(equalities);
  const propagate = replacing((part) => {
    if (part.kind !== "application" || !COMPARISONS.includes(part.name)) return undefined;
    const [left = TRUE, right = TRUE] = part.args;
    if (isSameExpression(left, right) && includesExpression(notNull, left))
      return part.name.includes("=") ? TRUE : FALSE;
    const isEquality = part.name === "=" || part.name === "<=>";
    return isWide || (isEquality && !includesExpression(spared, part)) ? withConstants(part) : part;
  });
  const propagated = conjuncts.map((each) => (includesExpression(spared, each) ? each : propagate(each)));
  return propagated.every((each, index) => each === conjuncts[index]) ? condition : conjunction(propagated);
}
