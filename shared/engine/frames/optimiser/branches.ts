import { COMPARISONS } from "../logical/comparisons";
import { isApplied, isConstant, TRUE, type Application, type Expression } from "../logical/expression";
import { isRandom, predicate, uniqueExpressions, withArg } from "../logical/expression-walks";
import { isCaseResult } from "../logical/functions";
import { memoised } from "../values/memoised";

// Rewrites of CASE.

function resultsOf(branches: Application): Expression[] {
  return branches.args.filter((_, index) => isCaseResult(branches.args, index));
}

/** `SimplifyConditionals`. */
export function withoutSettledBranches(branches: Application): Expression | undefined {
  const { args } = branches;
  const results = uniqueExpressions(resultsOf(branches));
  if (args.length === 1 || (args.length % 2 === 1 && results.length === 1 && !isRandom(branches)))
    return results[0];
  const [condition = TRUE, result] = args;
  if (isConstant(condition, true)) return result;
  const at = args.findIndex(
    (arg, index) => !isCaseResult(branches.args, index) && (isConstant(arg, false) || isConstant(arg, null)),
  );
  return at < 0 ? undefined : { ...branches, args: args.toSpliced(at, 2) };
}

/** One branch between true and false is its condition. */
export function asCondition(branches: Application): Expression | undefined {
  const [condition, result, otherwise, more] = branches.args;
  if (!condition || !otherwise || more || result?.kind !== "literal" || typeof result.value !== "boolean")
    return undefined;
  if (!isConstant(otherwise, !result.value)) return undefined;
  const holds = condition.nullable ? predicate("<=>", condition, TRUE) : condition;
  return result.value ? holds : predicate("not", holds);
}

const PUSHED = new Set([
  ...COMPARISONS,
  ...`isnull isnotnull cast field + - * / % div pmod & | ^ abs sqrt exp ln log2 log10 ceil floor round bround pow power
  upper lower ascii length startswith endswith contains like rlike find_in_set year quarter month day dayofmonth dayofweek
  dayofyear weekofyear last_day date_add date_sub datediff add_months`.split(/\s+/),
]);

const givesConstants: (value: Expression) => boolean = memoised((value) => {
  if (!isApplied(value, "case")) return false;
  const others = resultsOf(value).filter(({ kind }) => kind !== "literal");
  return others.length < 2 && others.every(givesConstants);
});

/** `PushFoldableIntoBranches`, where it leaves only constants and so can settle a condition. */
export function intoBranches(call: Application): Expression | undefined {
  const [branches, other] = PUSHED.has(call.name) ? call.args.filter(({ kind }) => kind !== "literal") : [];
  if (!isApplied(branches, "case") || other || !givesConstants(branches)) return undefined;
  const args = branches.args.map((arg, index) =>
    isCaseResult(branches.args, index) ? withArg(call, branches, arg) : arg,
  );
  return { ...branches, args, type: call.type, nullable: call.nullable };
}
