import { COMPARISONS } from "../logical/comparisons";
import { isApplied, isConstant, TRUE, type Application, type Expression } from "../logical/expression";
import { isRandom, predicate, uniqueExpressions, withArg, withArgs } from "../logical/expression-walks";
import { isCaseResult, NO_ELSE } from "../logical/functions";
import { memoised } from "../values/memoised";
import { isVariable } from "./rule";

// Rewrites of CASE.

function resultsOf(branches: Application): Expression[] {
  return branches.args.filter((_, index) => isCaseResult(branches.args, index));
}

/** `SimplifyConditionals`. */
export function withoutSettledBranches(branches: Application): Expression | undefined {
  const { args } = branches;
  const results = uniqueExpressions(resultsOf(branches));
  const areAlike = args.length % 2 === 1 && results.length === 1 && branches.detail !== NO_ELSE;
  if (args.length === 1 || (areAlike && !isRandom(branches))) return results[0];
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

function variableResultsOf(branches: Application): Expression[] {
  return resultsOf(branches).filter(isVariable);
}

/** The CASE whose branches a function goes into. Catalyst allows it one result that is not a constant. */
function branchesUnder({ args }: Application): Application | undefined {
  const [branches, other] = args.filter(({ kind }) => kind !== "literal");
  return isApplied(branches, "case") && !other && variableResultsOf(branches).length < 2
    ? branches
    : undefined;
}

const givesConstants: (value: Expression) => boolean = memoised((value) => {
  const others = isApplied(value, "case") ? variableResultsOf(value) : undefined;
  return others !== undefined && others.length < 2 && others.every(givesConstants);
});

/** `PushFoldableIntoBranches`, where it leaves only constants, or changes what Catalyst can tell of a condition. */
export function intoBranches(call: Application): Expression | undefined {
  const result = call.type.kind === "boolean" || call.args.some(givesConstants) ? pushedIn(call) : call;
  return result === call ? undefined : result;
}

const pushedIn: (value: Expression) => Expression = memoised((value) => {
  if (value.kind !== "application" || !PUSHED.has(value.name)) return value;
  const call = withArgs(value, value.args.map(pushedIn)) as Application;
  const branches = branchesUnder(call);
  if (!branches) return value;
  const args = branches.args.map((arg, index) =>
    isCaseResult(branches.args, index) ? withArg(call, branches, arg) : arg,
  );
  return { ...branches, args, type: call.type, nullable: call.nullable };
});
