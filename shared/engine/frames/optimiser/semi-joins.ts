import type { Reason } from "../../reason";
import { apartFrom, unrenewedIn } from "../analyser/renewal";
import { behaves } from "../conf/settings";
import {
  argsOf,
  type Attribute,
  type Expression,
  isApplied,
  isColumn,
  isConstant,
} from "../logical/expression";
import {
  conjunctsOf,
  hasAnyAggregate,
  hasCorrelatedSubquery,
  inlining,
  readsAny,
  readsOnly,
  renaming,
} from "../logical/expression-walks";
import { isInnerLike } from "../logical/join-keys";
import { mayChangeNothing } from "../logical/partitioning";
import { plan, type Plan, type PlanOf } from "../logical/plan";
import { canonicalOf, childrenOf, mapChildren } from "../logical/plan-walks";
import { asksForShuffle, broadcastSides, buildSides, NEAR_THRESHOLD } from "../statistics/broadcasts";
import { hashOf } from "../values/identities";
import { keepsWindowsWhole, letsFiltersGroup, letsFiltersThrough } from "./predicates";
import { down, isDeterministic, type Optimiser } from "./rule";

/** A semi or anti join filters its left side, so it goes down as a filter would. */
export const PushDownLeftSemiAntiJoin = down(
  ["join"],
  (node, optimiser) => {
    if (node.kind !== "join" || (node.type !== "semi" && node.type !== "anti")) return node;
    const { left } = node;
    const below = childrenOf(left).flatMap(({ output }) => output);
    const right = apartFrom(below, node.right);
    const isShared = right !== node.right;
    if (isShared && unrenewedIn(node.right, optimiser).some((each) => readsAny(each, below))) return node;
    const condition = isShared ? renaming(node.right.output, right.output)(node.condition) : node.condition;
    const onto = (side: Plan, rewritten = condition): Plan =>
      plan({ ...node, left: side, right, condition: rewritten });
    const readsWithin = (attributes: readonly Attribute[], own = condition): boolean =>
      readsOnly(own, [...attributes, ...right.output]);
    switch (left.kind) {
      case "project": {
        const computed = left.columns.filter(({ value }) => hasChildren(value));
        const isSimple =
          !behaves(optimiser, "semiJoinsStayAboveComputing") ||
          isConstant(condition, true) ||
          computed.length === 0 ||
          (computed.every(({ value }) => mayChangeNothing(value)) &&
            optimiser.decide(canonicalOf(left), MAY_CAST) === 0);
        return isDeterministic(left) && isSimple
          ? mapChildren(left, (child) => onto(child, inlining(left.columns)(condition)))
          : node;
      }
      case "aggregate": {
        const inlined = inlining(left.columns, left.keys)(condition);
        if (
          !letsFiltersGroup(left, optimiser) ||
          hasAnyAggregate(inlined) ||
          (behaves(optimiser, "onlyBroadcastsPassAggregates") && !isBroadcastHashJoin(node, optimiser))
        )
          return node;
        return mapChildren(left, (child) => onto(child, inlined));
      }
      case "window":
        return keepsWindowsWhole(condition, left) ? mapChildren(left, onto) : node;
      case "union":
        return mapChildren(left, (child) => onto(child, renaming(left.output, child.output)(condition)));
      case "join": {
        // PushLeftSemiLeftAntiThroughJoin.
        if (left.isSingle || (!isInnerLike(left.type) && left.type !== "left" && left.type !== "right"))
          return node;
        const goesLeft = readsWithin(left.left.output) && left.type !== "right";
        if (goesLeft) return plan({ ...left, left: onto(left.left) });
        if (!readsWithin(left.right.output) || left.type === "left") return node;
        const stays = isConstant(condition, true)
          ? node.type === "anti" && optimiser.decide(hashOf([canonicalOf(node), "true"]), TRUE_OR_NONE) === 1
          : conjunctsOf(condition).some((each) => readsWithin(left.left.output, each));
        return stays ? node : plan({ ...left, right: onto(left.right) });
      }
      default:
        return letsFiltersThrough(left) && readsWithin(left.child.output) ? mapChildren(left, onto) : node;
    }
  },
  "semiJoinsArePushedDown",
);

/** To Catalyst, a scalar subquery has none unless it reads its outer row. */
function hasChildren(value: Expression): boolean {
  if (value.kind === "subquery" && value.form === "scalar") return hasCorrelatedSubquery(value);
  return !isColumn(value) && !isApplied(value, "either") && argsOf(value).length > 0;
}

const TRUE_OR_NONE: Reason = {
  text: "An anti join goes below a right join if it has no condition, but not if that is always true",
  label: "depends on the condition",
};

const MAY_CAST: Reason = {
  text: "A column's type is not known. If Spark has to cast it, a semi or anti join stays above that step",
  label: "types not known",
};

const HEEDS_HINT: Reason = {
  text: "Releases of Spark 4 differ in whether a hint to shuffle keeps a semi join above an aggregate",
  label: "depends on the release",
};

function isBroadcastHashJoin(join: PlanOf<"join">, optimiser: Optimiser): boolean {
  // In Spark 3 `canPlanAsBroadcastHashJoin` asks only the sizes and a hint to broadcast, and not for keys.
  const heeds =
    join.hints?.includes("broadcast") ||
    (asksForShuffle(join, optimiser) &&
      behaves(optimiser, "shuffleHintsMayStopPushdown") &&
      optimiser.decide(hashOf([canonicalOf(join), "hint"]), HEEDS_HINT) === 0);
  const hints = heeds ? join.hints : undefined;
  const sidesOf = behaves(optimiser, "shuffleHintsMayStopPushdown") ? broadcastSides : buildSides;
  const sides = sidesOf({ ...join, hints }, optimiser);
  const taken = sides.length > 1 ? optimiser.decide(canonicalOf(join), NEAR_THRESHOLD, sides.length) : 0;
  return sides[taken] !== undefined;
}
