import { memoised } from "../values/memoised";
import { isApplied, type Expression } from "./expression";
import { conjunctsOf, readsOnly, referencesOf } from "./expression-walks";
import type { JoinType, Plan, PlanOf } from "./plan";

/** `ExtractEquiJoinKeys`. Both lists are empty where the join has no equality between its sides. */
export interface JoinKeys {
  readonly left: readonly Expression[];
  readonly right: readonly Expression[];
  /** For each pair, whether null matches null. */
  readonly nullSafe: readonly boolean[];
  readonly others: readonly Expression[];
}

export const joinKeysOf = memoised((join: PlanOf<"join">): JoinKeys => {
  const keys = {
    left: [] as Expression[],
    right: [] as Expression[],
    nullSafe: [] as boolean[],
    others: [] as Expression[],
  };
  const isFrom = (side: Plan, operand: Expression): boolean =>
    referencesOf(operand).size > 0 && readsOnly(operand, side.output);
  for (const conjunct of conjunctsOf(join.condition)) {
    const operands =
      !join.isNullAware && (isApplied(conjunct, "=") || isApplied(conjunct, "<=>")) ? conjunct.args : [];
    const sided = [join.left, join.right].map((side) => operands.find((operand) => isFrom(side, operand)));
    // Beside <=> a constant is a key of the other side.
    const fixed = isApplied(conjunct, "<=>") ? operands.filter((each) => referencesOf(each).size === 0) : [];
    const [left = fixed.shift(), right = fixed.shift()] = sided;
    if (!left || !right) {
      keys.others.push(conjunct);
      continue;
    }
    keys.left.push(left);
    keys.right.push(right);
    keys.nullSafe.push(isApplied(conjunct, "<=>"));
  }
  return keys;
});

/** Whether the type of only one of two keys is known, so that we cannot tell if Spark casts either. */
export function areOfMixedTypes(keys: readonly Expression[]): boolean {
  return keys.filter(({ type }) => type.kind === "unknown").length === 1;
}

export function isInnerLike(type: JoinType): boolean {
  return type === "inner" || type === "cross";
}

/** Whether its output is the left side's rows, at most once each. */
export function isLeftOnly(type: JoinType): boolean {
  return type === "semi" || type === "anti" || type === "existence";
}
