// Before Spark 4 a subquery may give a column under the id that its outer query has for it.
import type { Reason } from "../../reason";
import { behaves } from "../conf/settings";
import type { Subquery } from "../logical/expression";
import { readsAny, renaming } from "../logical/expression-walks";
import { type Plan, type PlanOf, underAliases, withOutput } from "../logical/plan";
import { subqueriesOf } from "../logical/plan-walks";
import { hasLayout } from "./key-types";
import type { Optimiser } from "./rule";

const SHARES_COLUMNS: Reason = {
  text: "A subquery gives a column that its outer query has too, which may change how the optimiser plans it",
  label: "depends on the subquery",
};

/** `canPushThroughCondition`. */
export function mayMistakeColumns(node: PlanOf<"filter">, below: Plan, optimiser: Optimiser): boolean {
  const shared = subqueriesOf(node)
    .flatMap(({ unrenewed = [] }) => unrenewed)
    .find((each) => readsAny(each, below.output));
  return shared !== undefined && optimiser.decide(shared.id, SHARES_COLUMNS) === 0;
}

/** `dedupSubqueryOnSelfJoin`: the shared columns get aliases, so the subquery is no longer the plan of its other uses. */
export function aliasedBeside(outer: Plan, subquery: Subquery, optimiser: Optimiser): Subquery {
  const {
    plan: inner,
    unrenewed = [],
    args: [condition, ...values],
  } = subquery;
  const shared = behaves(optimiser, "relationsAreRenewed")
    ? []
    : unrenewed.filter((each) => readsAny(each, outer.output));
  // That it has them is not sure. Only a layout needs the other plan, since reuse is doubted under any alias.
  if (!shared[0] || (hasLayout(inner) && optimiser.decide(shared[0].id, SHARES_COLUMNS) === 1))
    return subquery;
  const aliases = underAliases(inner).output;
  const output = inner.output.map(
    (each, index) => (shared.some((one) => one === unrenewed[index]) && aliases[index]) || each,
  );
  return {
    ...subquery,
    plan: withOutput(inner, output),
    args: [renaming(inner.output, output)(condition), ...values],
  };
}
