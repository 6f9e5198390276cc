import type { Reason } from "../../reason";
import { behaves } from "../conf/settings";
import { isUniqueByKeys } from "../logical/distinct-keys";
import { evaluator } from "../logical/evaluate";
import { isApplied, isPassed, passed, type Expression } from "../logical/expression";
import {
  aggregatesIn,
  conjunction,
  conjunctsOf,
  containing,
  hasSubquery,
  hasUnseen,
  isRandom,
  keyOf,
  readsAny,
  readsOnly,
  replacing,
} from "../logical/expression-walks";
import { isInnerLike, joinKeysOf } from "../logical/join-keys";
import {
  filter,
  plan,
  project,
  type JoinType,
  type Plan,
  type PlanOf,
  type UnaryStep,
} from "../logical/plan";
import { canonicalOf, expressionsOf, mapChildren, mapExpressions } from "../logical/plan-walks";
import { hashOf } from "../values/identities";
import { needsColumnOf } from "./constraints";
import { underProjections } from "./limits";
import { canJoinBy } from "./predicates";
import {
  down,
  DUPLICATE_AGNOSTIC,
  ignoresDuplicates,
  isDeterministic,
  isGroupOnly,
  partition,
  type Optimiser,
} from "./rule";

/** Joins next the first input that has a condition with those before it. */
export const ReorderJoin = down(["join"], (node) => {
  const top = node.kind === "filter" ? node.child : node;
  if (!isReorderable(top)) return node;
  const { inputs, conditions } = flatten(node);
  if (inputs.length < 3 || conditions.length === 0) return node;
  const [first, ...rest] = inputs;
  let [left, open] = [first?.plan ?? node, conditions];
  const order = [first];
  while (rest.length > 0) {
    const connects = ({ plan: { output } }: Input): boolean =>
      open.some(
        (each) =>
          canJoinBy(each) &&
          readsAny(each, left.output) &&
          readsAny(each, output) &&
          readsOnly(each, [...left.output, ...output]),
      );
    const [next] = rest.splice(Math.max(0, rest.findIndex(connects)), 1) as [Input];
    const output = [...left.output, ...next.plan.output];
    const [own, others] = partition(open, (each) => canJoinBy(each) && readsOnly(each, output));
    [left, open] = [
      plan({ kind: "join", type: next.type, left, right: next.plan, condition: conjunction(own) }),
      others,
    ];
    order.push(next);
  }
  // In the same order, pushing the conditions down does the rest, unless a random filter is in their way.
  const isBlocked = open.some(isRandom) && flatten(top).conditions.some(isRandom);
  return !isBlocked && order.every((input, index) => input === inputs[index])
    ? node
    : project(filter(left, open), node.output.map(passed));
});

interface Input {
  readonly plan: Plan;
  readonly type: JoinType;
}

function isReorderable(node: Plan): node is PlanOf<"join"> {
  return node.kind === "join" && isInnerLike(node.type) && !node.hints;
}

function flatten(node: Plan, type: JoinType = "inner"): { inputs: Input[]; conditions: Expression[] } {
  if (node.kind === "filter" && isReorderable(node.child)) {
    const { inputs, conditions } = flatten(node.child);
    return { inputs, conditions: [...conditions, ...conjunctsOf(node.condition)] };
  }
  if (!isReorderable(node)) return { inputs: [{ plan: node, type }], conditions: [] };
  const { inputs, conditions } = flatten(node.left, node.type);
  return {
    inputs: [...inputs, { plan: node.right, type: node.type }],
    conditions: [...conditions, ...conjunctsOf(node.condition)],
  };
}

/** A filter that no padded row passes makes an outer join inner, and an open side that adds nothing is dropped. */
export const EliminateOuterJoin = down(["join"], (node, optimiser) => {
  if (node.kind === "filter" && node.child.kind === "join")
    return mapChildren(node, () => narrowedJoin(node.condition, node.child, optimiser));
  if (node.kind === "project" && behaves(optimiser, "uniqueSidesAreDropped"))
    return withoutOpenSide(node, (join, side) => isUniqueByKeys(join, side) && !mayCastKeys(join, optimiser));
  if (node.kind !== "aggregate" || !dropsOuterJoins(node, optimiser)) return node;
  const { child } = node;
  return child.kind === "project" &&
    (behaves(optimiser, "outerJoinsUnderComputingAreDropped")
      ? isDeterministic(child)
      : child.columns.every(isPassed))
    ? mapChildren(node, () => withoutOpenSide(child, () => true))
    : withoutOpenSide(node, () => true);
});

const MAY_BE_UNUSED: Reason = {
  text: "Which side of the join has a column is not known. If the query uses none of one side's, Spark may drop that side",
  label: "columns not known",
  remedy: "Name the column through its table",
};

const hasEither = containing((part) => isApplied(part, "either"));

/** Above an outer join that may be dropped, the columns of either side are tried as all of the side that stays. */
export const DoubtUnusedSides = down(
  ["join"],
  (node, optimiser) => {
    if ((node.kind !== "aggregate" && node.kind !== "project") || !expressionsOf(node).some(hasEither))
      return node;
    const join = underProjections(node.child);
    if (join.kind !== "join" || (join.type !== "left" && join.type !== "right")) return node;
    const other = join[join.type === "left" ? "right" : "left"];
    const isOfOther = (each: Expression): boolean => readsAny(each, other.output);
    const own = mapExpressions(
      node,
      replacing((part) =>
        isApplied(part, "either") && part.args.some(isOfOther)
          ? part.args.find((arg) => !isOfOther(arg))
          : undefined,
      ),
    );
    const mayDrop = own !== node && !expressionsOf(own).some(isOfOther);
    return mayDrop && optimiser.decide(hashOf([canonicalOf(join), "unused"]), MAY_BE_UNUSED) === 1
      ? own
      : node;
  },
  "outerJoinsUnderAggregatesAreDropped",
);

const MAY_CAST_KEY: Reason = {
  text: "The type of a join key is not known. Unless Spark has to cast it, it drops a side that adds nothing",
  label: "types not known",
};

function mayCastKeys(join: PlanOf<"join">, optimiser: Optimiser): boolean {
  const { left, right } = joinKeysOf(join);
  const isOpen = [...left, ...right].some(({ type }) => type.kind === "unknown");
  return isOpen && optimiser.decide(keyOf(join.condition), MAY_CAST_KEY) === 1;
}

function dropsOuterJoins(node: PlanOf<"aggregate">, optimiser: Optimiser): boolean {
  if (behaves(optimiser, "outerJoinsUnderDistinctCountsAreDropped")) return ignoresDuplicates(node);
  return behaves(optimiser, "uniqueSidesAreDropped")
    ? aggregatesIn(expressionsOf(node)).every(({ name }) => DUPLICATE_AGNOSTIC.has(name))
    : behaves(optimiser, "outerJoinsUnderAggregatesAreDropped") && isGroupOnly(node);
}

const MAY_REJECT_NULLS: Reason = {
  text: "Whether the filter lets rows with nulls through decides the type of the join",
  label: "depends on the filter",
};

function narrowedJoin(condition: Expression, join: Plan, optimiser: Optimiser): Plan {
  if (join.kind !== "join" || join.isSingle || !["left", "right", "full"].includes(join.type)) return join;
  const rejectsNulls = (side: Plan): boolean =>
    conjunctsOf(condition).some((each) => {
      if (isRandom(each) || hasSubquery(each) || !readsAny(each, side.output)) return false;
      const isOneSided = readsOnly(each, side.output);
      // Over both sides only the inferred IS NOT NULL counts.
      if (!isOneSided && needsColumnOf(each, side, optimiser)) return true;
      if (!isOneSided && !hasUnseen(each)) return false;
      const [verdict] = evaluator(1, (attribute) => [readsAny(attribute, side.output) ? null : undefined])(
        each,
      );
      return verdict === undefined
        ? optimiser.decide(keyOf(each), MAY_REJECT_NULLS) === 0
        : isOneSided && !verdict;
    });
  const keepsLeft = join.type !== "right" && !rejectsNulls(join.right);
  const keepsRight = join.type !== "left" && !rejectsNulls(join.left);
  const type = keepsLeft ? (keepsRight ? "full" : "left") : keepsRight ? "right" : "inner";
  return type === join.type ? join : plan({ ...join, type });
}

function withoutOpenSide(
  node: Plan & UnaryStep,
  isHarmless: (join: PlanOf<"join">, side: "left" | "right") => boolean,
): Plan {
  const join = node.child;
  if (join.kind !== "join" || join.isSingle || (join.type !== "left" && join.type !== "right")) return node;
  const kept = join[join.type];
  const isUnused = expressionsOf(node).every((each) => readsOnly(each, kept.output));
  return isUnused && isHarmless(join, join.type === "left" ? "right" : "left")
    ? mapChildren(node, () => kept)
    : node;
}
