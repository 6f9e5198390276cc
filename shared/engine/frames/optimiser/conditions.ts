import { giveUp, type Reason } from "../../reason";
import { behaves } from "../conf/settings";
import { withoutOpposites } from "../logical/booleans";
import { COMPARISONS } from "../logical/comparisons";
import { maxRowsOf } from "../logical/distinct-keys";
import {
  argsOf,
  constant,
  type Expression,
  FALSE,
  isApplied,
  isColumn,
  isConstant,
  TRUE,
} from "../logical/expression";
import {
  areSameExpressions,
  conjunction,
  conjunctsOf,
  containing,
  hasSubquery,
  includesExpression,
  isRandom,
  isSameExpression,
  keyOf,
  operandsOf,
  predicate,
  readsAny,
  referencesOf,
  replacing,
  withArgs,
} from "../logical/expression-walks";
import { isCaseResult, NO_ELSE } from "../logical/functions";
import { mapExpressions } from "../logical/plan-walks";
import { mayBeRequired } from "../logical/required-values";
import { isFixedWidth, TYPES } from "../values/data-types";
import { memoised, memoisedBriefly } from "../values/memoised";
import { coercedLate } from "./casts";
import { laterRewrites, withNullSafeKeys } from "./function-rewrites";
import { up, type Optimiser } from "./rule";
import { simplify } from "./simplify";
import { hasCorrelatedValue } from "./subqueries";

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
  text: "Part of a condition is always null or contradicts another, and which steps Spark 2 drops for that is not modelled",
  label: "a null condition",
};

const REPEATED_EQUALITY: Reason = {
  text: "The condition repeats one of its equalities, which Spark may then take for true",
  label: "depends on the filter",
};

const OPPOSITES_MEET: Reason = {
  text: "The condition holds a test and its opposite, which the optimiser notices only if they come side by side",
  label: "depends on the filter",
};

const KNOWN_NOT_NULL: Reason = {
  text: "A value is compared with itself, which the optimiser settles if its type or another condition shows that it is not null",
  label: "depends on the filter",
};

const MAY_BE_CAST: Reason = {
  text: "The type of a column is not known. Unless Spark has to cast it, it puts in the constant that the column equals",
  label: "types not known",
};

/** Simplifies every expression, and the condition of a filter or a join further. */
export const SimplifyExpressions = up("any", (node, optimiser) => {
  const later = laterRewrites(optimiser.settings, optimiser);
  const hasNullSafeKeys = node.kind === "join" && behaves(optimiser, "nullSafeJoinsAreRecognised");
  const simplified = mapExpressions(node, (each) => {
    const typed = coercedLate(hasNullSafeKeys ? withNullSafeKeys(each) : each, optimiser);
    // Constants propagate before they are folded, and so into an equality that still has a cast.
    return simplify(later(simplify(node.kind === "filter" ? propagateFacts(typed, optimiser) : typed)));
  });
  if (simplified.kind !== "filter" && simplified.kind !== "join") return simplified;
  const mayEndInFilter = simplified.kind === "filter" || simplified.type !== "full";
  const plain = simplify(decided(asBoolean(simplified.condition), optimiser, mayEndInFilter));
  const dropsNulls = behaves(optimiser, "nullConditionsAreFalse");
  if (!dropsNulls && isApplied(plain, "and") && mayHoldNull(conjunctsOf(plain))) giveUp(NULL_CONJUNCT);
  const listed = behaves(optimiser, "notInWithNullIsFalse") ? withoutNullLists(plain) : plain;
  const settled = dropsNulls ? nullAsFalse(listed) : listed;
  // A null becomes false late in the round, so the filter goes further down before that settles it.
  if (
    simplified.kind === "filter" &&
    isConstant(settled, false) &&
    isApplied(listed, "and") &&
    hasSubquery(listed) &&
    !hasCorrelatedValue(listed)
  )
    return { ...simplified, condition: withArgs(listed, listed.args.map(nullAsFalse)) };
  // Folded constants propagate in the next round, by when a subquery has become a join.
  const goesOn = simplified.kind === "filter" && !hasCorrelatedValue(settled);
  const condition = goesOn ? simplify(propagateFacts(settled, optimiser)) : settled;
  return condition === simplified.condition ? simplified : { ...simplified, condition };
});

/** Spark 2 leaves NOT IS NOT NULL as it is, and so may find it to be the opposite of another conjunct. */
function mayHoldNull(conjuncts: readonly Expression[]): boolean {
  return conjuncts.some(
    (each) =>
      isConstant(each, null) ||
      (isApplied(each, "isnull") && includesExpression(conjuncts, predicate("isnotnull", ...each.args))),
  );
}

/** `ReplaceNullWithFalseInPredicate`. */
const nullAsFalse: (condition: Expression) => Expression = memoised((condition) => {
  if (isConstant(condition, null)) return FALSE;
  if (isApplied(condition, "and") || isApplied(condition, "or"))
    return simplify(withArgs(condition, condition.args.map(nullAsFalse)));
  if (!isApplied(condition, "case")) return condition;
  const args = condition.args.map(nullAsFalse);
  const neverHolds = args.every((arg, index) => isConstant(arg, false) || !isCaseResult(args, index));
  return neverHolds && condition.detail !== NO_ELSE ? FALSE : withArgs(condition, args);
});

/** NOT IN never holds with a null in its list. */
const withoutNullLists: (condition: Expression) => Expression = memoised((condition) => {
  if (isApplied(condition, "and") || isApplied(condition, "or") || isApplied(condition, "case"))
    return withArgs(condition, condition.args.map(withoutNullLists));
  const [test] = isApplied(condition, "not") ? condition.args : [];
  return isApplied(test, "in") && test.args.some((arg) => isConstant(arg, null)) ? FALSE : condition;
});

/** A constant whose type is not known is a Boolean where it stands as a condition. */
const asBoolean: (condition: Expression) => Expression = memoised((condition) => {
  if (condition.kind === "literal" && condition.type.kind === "unknown")
    return { ...condition, type: TYPES.boolean };
  const isLogical = condition.kind === "application" && ["and", "or", "not", "case"].includes(condition.name);
  return isLogical ? withArgs(condition, condition.args.map(asBoolean)) : condition;
});

const isUndecided = containing(isQuestion);

/** What Spark knows when it optimises, and we do not. */
function isQuestion(part: Expression): boolean {
  if (part.kind === "literal") return part.value === undefined && part.type.kind === "boolean";
  if (isApplied(part, "either") || isApplied(part, "anything")) return true;
  // Catalyst sees opposites only side by side, and how it nests a longer junction is not known.
  if (withoutOpposites(part) || comparesWithItself(part) || mayMissMidnight(part)) return true;
  if (part.kind === "subquery") return part.form !== "in" && maxRowsOf(part.plan) === 0;
  // Spark drops the subquery with its condition, if the rest of that always holds.
  const tests = isApplied(part, "or") && hasSubquery(part) ? operandsOf(part, "or") : [];
  const operands = isApplied(part, "isnull")
    ? part.args
    : tests.flatMap((each) => (isApplied(each, "isnotnull") ? each.args : []));
  return operands.some((operand) => operand.nullable && mayBeRequired(operand));
}

/** A date equals a time only at midnight. */
function mayMissMidnight(part: Expression): boolean {
  const operands = isApplied(part, "=") ? part.args.filter(({ type }) => type.kind === "timestamp") : [];
  return (
    operands.some((each) => each.kind === "literal" && each.value === undefined) &&
    operands.some((each) => isApplied(each, "cast") && each.args[0]?.type.kind === "date")
  );
}

function comparesWithItself(part: Expression): boolean {
  const [left, right] = part.kind === "application" && COMPARISONS.has(part.name) ? part.args : [];
  return left !== undefined && right !== undefined && !isRandom(left) && isSameExpression(left, right);
}

function decided(condition: Expression, optimiser: Optimiser, mayEndInFilter: boolean): Expression {
  if (!isUndecided(condition)) return condition;
  return replacing((part) => {
    if (!isQuestion(part)) return undefined;
    if (isApplied(part, "either"))
      return part.args[optimiser.decide(keyOf(part), part.reason ?? EITHER_SIDE, part.args.length, false)];
    const merged = withoutOpposites(part);
    if (merged) return optimiser.decide(keyOf(part), OPPOSITES_MEET) === 0 ? undefined : merged;
    if (part.kind === "application" && comparesWithItself(part)) {
      const mayBeTested = mayEndInFilter && behaves(optimiser, "testedColumnsEqualThemselves");
      const isFolded =
        (mayBeTested || part.args.every(mayBeRequired)) &&
        optimiser.decide(keyOf(part), KNOWN_NOT_NULL) === 1;
      return isFolded ? constant(part.name.includes("="), TYPES.boolean) : undefined;
    }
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

/** Each alternative of an OR has facts of its own. */
function propagateFacts(condition: Expression, optimiser: Optimiser): Expression {
  const propagate: (part: Expression) => Expression = memoisedBriefly((part) => {
    if (!isApplied(part, "and") && !isApplied(part, "or")) return part;
    if (part.name === "or") return withArgs(part, part.args.map(propagate));
    const written = conjunctsOf(part);
    const conjuncts = amongConjuncts(written.map(propagate), optimiser);
    return conjuncts.every((each, index) => each === written[index]) ? part : conjunction(conjuncts);
  });
  return propagate(condition);
}

/** `ConstantPropagation`: what one conjunct says of a column holds in the others, that it is a constant or not null. */
function amongConjuncts(conjuncts: readonly Expression[], optimiser: Optimiser): readonly Expression[] {
  // Spark drops or unwraps the cast of a column whose type is close enough.
  const underOpenCast = (operand: Expression): Expression => {
    const [inner] = isApplied(operand, "cast") ? operand.args : [];
    const matters =
      inner?.kind === "attribute" &&
      inner.type.kind === "unknown" &&
      conjuncts.filter((each) => readsAny(each, [inner])).length > 1;
    return matters && optimiser.decide(keyOf(operand), MAY_BE_CAST) === 1 ? inner : operand;
  };
  const equalities = conjuncts.flatMap((conjunct) => {
    const operands = isApplied(conjunct, "=") || isApplied(conjunct, "<=>") ? conjunct.args : [];
    const [column, value] = [
      operands.map(underOpenCast).find(isColumn),
      operands.find((each) => each.kind === "literal"),
    ];
    return column && value ? [{ conjunct, key: keyOf(column), value }] : [];
  });
  const notNull = behaves(optimiser, "testedColumnsEqualThemselves")
    ? conjuncts.flatMap((each) => (isApplied(each, "isnotnull") ? each.args : []))
    : [];
  // Since Spark 4 only the last equality of a column is spared.
  const isWide = behaves(optimiser, "constantsPropagateIntoComparisons");
  const spared = (
    isWide ? [...new Map(equalities.map((each) => [each.key, each])).values()] : equalities
  ).map(({ conjunct }) => conjunct);
  const constants = new Map(equalities.map(({ key, value }) => [key, value]));
  const withConstants = replacing((part) => {
    const value = isColumn(part) ? constants.get(keyOf(part)) : undefined;
    const isCast = value && part.type.kind === "unknown" && optimiser.decide(keyOf(part), MAY_BE_CAST) === 1;
    return isCast ? undefined : value;
  });
  const propagate = replacing((part) => {
    if (part.kind !== "application" || !COMPARISONS.has(part.name)) return undefined;
    const [left = TRUE, right = TRUE] = part.args;
    if (isSameExpression(left, right) && includesExpression(notNull, left))
      return part.name.includes("=") ? TRUE : FALSE;
    const isEquality = part.name === "=" || part.name === "<=>";
    const isSpared = spared.some(
      (each) => areSameExpressions(argsOf(each), part.args) && isSameExpression(each, part),
    );
    if (!isSpared) return isWide || isEquality ? withConstants(part) : undefined;
    // Spark spares only an equality whose column also has the same qualifier.
    if (
      !isWide &&
      spared.some((each) => qualifiersIn(each) === qualifiersIn(part) && isSameExpression(each, part))
    )
      return part;
    return optimiser.decide(keyOf(part), REPEATED_EQUALITY) === Number(!isWide) ? withConstants(part) : part;
  });
  return equalities.length + notNull.length > 0
    ? conjuncts.map((each) => (includesExpression(spared, each) ? each : propagate(each)))
    : conjuncts;
}

function qualifiersIn(condition: Expression): string {
  return [...referencesOf(condition).values()].map(({ qualifier }) => qualifier).join();
}
