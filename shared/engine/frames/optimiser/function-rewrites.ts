import type { Settings } from "../../cluster/settings";
import { isNullInEmptyListFalse } from "../analyser/applications";
import { orAbsent, PADDED, UPDATED } from "../logical/structs";
import { behaves, isAnsi, type SqlConf } from "../conf/settings";
import { boundOf } from "../logical/comparisons";
import {
  type Application,
  constant,
  type Expression,
  FALSE,
  isApplied,
  isColumn,
  isConstant,
  type Subquery,
  TRUE,
} from "../logical/expression";
import {
  conjunctsOf,
  isSameExpression,
  opaque,
  predicate,
  replacing,
  withArgs,
  isRandom,
} from "../logical/expression-walks";
import { isIntegral, isNumber, TYPES } from "../values/data-types";
import { memoised, memoisedUnder } from "../values/memoised";
import { asCondition, intoBranches } from "./branches";
import { oneWideningCast, pastEveryLong, unwrapCast, unwrapDate } from "./casts";
import { withNullPropagated } from "./null-intolerance";

// Rewrites of single functions. They matter where they make two keys equal, or a condition an equality or a constant.

export type Rewrites = Readonly<Partial<Record<string, (call: Application) => Expression | undefined>>>;

/** Those of every release. */
export const FUNCTION_REWRITES: Rewrites = {
  upper: lastCaseWins,
  lower: lastCaseWins,
  "+": (call) => shiftedDate(call, "date_add") ?? constantsTogether(call),
  "-": (call) => shiftedDate(call, "date_sub"),
  "*": constantsTogether,
  concat: (call) =>
    call.args.some((arg) => isApplied(arg, "concat"))
      ? withArgs(
          call,
          call.args.flatMap((arg) => (isApplied(arg, "concat") ? arg.args : arg)),
        )
      : undefined,
  like: ({ args: [text = TRUE, pattern, escape] }) =>
    !escape &&
    pattern?.kind === "literal" &&
    typeof pattern.value === "string" &&
    !/[%_\\]/.test(pattern.value)
      ? predicate("=", text, pattern)
      : undefined,
  positive: ({ args: [value], type }) => (isNumber(type) ? value : undefined),
  left: (call) => ({ ...call, name: "substring", args: call.args.toSpliced(1, 0, constant(1, TYPES.int)) }),
  field: extractedField,
  item: extractedItem,
  get: extractedItem,
};

function extractedItem({ args: [owner, key], type }: Application): Expression | undefined {
  if (key?.kind !== "literal" || key.value === undefined) return undefined;
  if (isApplied(owner, "array")) return owner.args[Number(key.value)] ?? constant(null, type);
  if (!isApplied(owner, "map")) return undefined;
  const keys = owner.args.filter((_, index) => index % 2 === 0);
  if (
    !keys.every(
      (each) => each.kind === "literal" && each.value !== undefined && each.type.kind === key.type.kind,
    )
  )
    return undefined;
  return owner.args[2 * keys.findIndex((each) => isSameExpression(each, key)) + 1] ?? constant(null, type);
}

/** `SimplifyExtractValueOps`. */
function extractedField(call: Application): Expression | undefined {
  const [owner] = call.args;
  if (isApplied(owner, PADDED)) return orAbsent(withArgs(call, owner.args));
  if (isApplied(owner, "struct") && owner.type.kind === "struct")
    return owner.args[owner.type.fields.findIndex(({ name }) => name.toLowerCase() === call.detail)];
  if (!isApplied(owner, "case") || owner.detail !== UPDATED) return undefined;
  const [isAbsent = TRUE, , updated = TRUE] = owner.args;
  const value = extractedField({ ...call, args: [updated] });
  return !value ||
    (isApplied(value, "field") && isSameExpression(predicate("isnull", ...value.args), isAbsent))
    ? value
    : opaque("case", [isAbsent, constant(null, value.type), value], value.type, "if");
}

function shiftedDate(call: Application, name: string): Expression | undefined {
  return call.type.kind === "date" && call.args[1]?.type.kind === "int" ? { ...call, name } : undefined;
}

/** `SimplifyCaseConversionExpressions`. */
function lastCaseWins(call: Application): Expression | undefined {
  const [inner] = call.args;
  return isApplied(inner, "upper") || isApplied(inner, "lower") ? withArgs(call, inner.args) : undefined;
}

/** `ReorderAssociativeOperator`. */
function constantsTogether(call: Application): Expression | undefined {
  const [left, right] = isIntegral(call.type) ? call.args.map((arg) => constantApart(call.name, arg)) : [];
  if (!left?.constant || !right?.constant) return undefined;
  const [first, second] = [left.rest, right.rest].filter((each) => each !== undefined);
  const together = withArgs(call, [left.constant, right.constant]);
  return first && withArgs(call, [second ? withArgs(call, [first, second]) : first, together]);
}

interface Apart {
  readonly constant?: Expression;
  readonly rest?: Expression;
}

/** A sum or a product that has been simplified has one constant at most. */
function constantApart(operator: string, value: Expression): Apart {
  if (value.kind === "literal") return { constant: value };
  return isApplied(value, operator) ? constantWithin(value) : { rest: value };
}

const constantWithin: (call: Application) => Apart = memoised((call) => {
  const sides = call.args.map((arg) => constantApart(call.name, arg));
  const [constant] = sides.flatMap((side) => side.constant ?? []);
  const rests = sides.flatMap(({ rest }) => rest ?? []);
  return { constant, rest: !constant ? call : rests.length > 1 ? withArgs(call, rests) : rests[0] };
});

function constantLast(first: Expression, second: Expression): number {
  return Number(first.kind === "literal") - Number(second.kind === "literal");
}

function laterRewriteOf(part: Expression, conf: SqlConf): Expression | undefined {
  if (part.kind === "subquery") return searchForNull(part, conf);
  if (part.kind !== "application") return undefined;
  const rewritten =
    withNullPropagated(part, conf.context.environment.sparkVersion.value) ||
    pastEveryLong(part) ||
    (behaves(conf, "branchesTakeConstants") &&
      (part.name === "case" ? asCondition(part) : intoBranches(part))) ||
    (behaves(conf, part.name === "in" ? "castsInListsAreUnwrapped" : "castsAreUnwrapped") &&
      unwrapCast(part, conf)) ||
    (behaves(conf, "timestampCastsAreUnwrapped") && unwrapDate(part)) ||
    oneWideningCast(part, conf);
  if (rewritten) return rewritten;
  if (part.name === "coalesce" && behaves(conf, "coalesceEndsAtFirstNonNull")) {
    const reached = part.args.slice(0, part.args.findIndex(({ nullable }) => !nullable) + 1 || undefined);
    return reached.length < part.args.length ? withArgs(part, reached) : undefined;
  }
  const [operand = TRUE, value = TRUE] = part.args.toSorted(constantLast);
  if (isApplied(operand, "rand"))
    return behaves(conf, "randComparisonsAreFolded") ? settledByRand(part) : undefined;
  if (/^(size|cardinality)$/.test(part.name) && (isApplied(operand, "array") || isApplied(operand, "map")))
    return behaves(conf, "sizesAreFolded") && cannotThrow(operand, conf)
      ? constant(operand.args.length / (operand.name === "map" ? 2 : 1), TYPES.int)
      : undefined;
  const isEquality = part.name === "=" || (part.name === "<=>" && !operand.nullable);
  if (isEquality && operand.type.kind === "boolean" && behaves(conf, "booleanEqualitiesAreDropped"))
    return isConstant(value, true)
      ? operand
      : isConstant(value, false)
        ? predicate("not", operand)
        : undefined;
  const neutral = { "+": 0, "*": 1, try_add: 0, try_multiply: 1 }[part.name];
  if (neutral === undefined || !isIntegral(part.type) || !behaves(conf, "neutralOperandsAreDropped"))
    return undefined;
  if (isConstant(value, neutral)) return operand;
  return isConstant(value, 0) && !operand.nullable && !isRandom(operand) ? constant(0, part.type) : undefined;
}

/** `hasNoSideEffect`. */
function cannotThrow(value: Expression, conf: SqlConf): boolean {
  if (value.kind !== "application" || isColumn(value)) return value.kind !== "subquery";
  const isSafe = value.name === "cast" ? isAnsi(conf) === false : /^(array|map|struct)$/.test(value.name);
  return isSafe && value.args.every((arg) => cannotThrow(arg, conf));
}

/** `NullPropagation`, for NULL IN a subquery. */
function searchForNull(subquery: Subquery, conf: SqlConf): Expression | undefined {
  const [correlated, value, more] = subquery.args;
  if (!value || more || !isConstant(value, null)) return undefined;
  const unknown = constant(null, TYPES.boolean);
  if (!isNullInEmptyListFalse(conf)) return unknown;
  const exists: Subquery = { ...subquery, form: "exists", args: [TRUE], nullable: false };
  return isConstant(correlated, true)
    ? opaque("case", [exists, unknown, FALSE], TYPES.boolean, "if")
    : undefined;
}

/** The rewrites that later releases added. */
export const laterRewrites = memoisedUnder((_: Settings, { context, settings }) =>
  replacing((part) => laterRewriteOf(part, { context, settings })),
);

/** `OptimizeRand`: it lies in [0, 1). */
function settledByRand(comparison: Application): Expression | undefined {
  const bound = boundOf(comparison);
  if (!bound || comparison.name === "=") return undefined;
  const isStrict = !comparison.name.includes("=");
  if (bound.min >= 1 || bound.max < 0 || (bound.max === 0 && isStrict)) return FALSE;
  return bound.max >= 1 && (bound.min < 0 || (bound.min === 0 && !isStrict)) ? TRUE : undefined;
}

/** `OptimizeJoinCondition`: `a = b OR (a IS NULL AND b IS NULL)` is `a <=> b`, and so a key. */
export const withNullSafeKeys = replacing((part) => {
  if (!isApplied(part, "or") || part.args.length !== 2) return undefined;
  const equality = part.args.find((each) => isApplied(each, "="));
  if (!isApplied(equality, "=")) return undefined;
  const bothNull = predicate("and", ...equality.args.map((each) => predicate("isnull", each)));
  return part.args.some((each) => conjunctsOf(each).length === 2 && isSameExpression(each, bothNull))
    ? predicate("<=>", ...equality.args)
    : undefined;
}, memoised);
