import { exact } from "../../count";
import { behaves } from "../conf/settings";
import { constant, type Expression, isConstant, type Literal, type Named } from "../logical/expression";
import { containing, inlining, replacing } from "../logical/expression-walks";
import { isInnerLike } from "../logical/join-keys";
import type { Plan } from "../logical/plan";
import { childrenOf, mapExpressions } from "../logical/plan-walks";
import { hashOf } from "../values/identities";
import { memoised } from "../values/memoised";
import { PushPredicateThroughJoin } from "./predicates";
import { up } from "./rule";
import { isFolded } from "./simplify";

/** Puts a column's constant in the place of its name. A repartition by constants alone has one partition. */
export const FoldablePropagation = up(["project", "aggregate", "repartition"], (node, optimiser) => {
  const constantsOf = behaves(optimiser, "constantsLeaveAggregates") ? allConstantsOf : projectedConstantsOf;
  const constants = node.kind === "union" ? [] : childrenOf(node).flatMap(constantsOf);
  const propagated = constants.length > 0 ? mapExpressions(node, inlining(constants)) : node;
  // A join key that has become null filters its other side before the comparison is folded.
  if (
    propagated !== node &&
    propagated.kind === "join" &&
    constants.some(({ value }) => isConstant(value, null))
  )
    return PushPredicateThroughJoin.rewrite(propagated, optimiser);
  const isConstantKey =
    propagated.kind === "repartition" &&
    propagated.by === "hash" &&
    !propagated.partitions &&
    propagated.keys.length > 0 &&
    propagated.keys.every(isFolded);
  return isConstantKey && behaves(optimiser, "constantRepartitionHasOnePartition")
    ? { ...propagated, partitions: exact(1) }
    : propagated;
});

type Constants = (node: Plan) => readonly Named[];

const allConstantsOf: Constants = memoised((node) => constantsIn(node, allConstantsOf));

const projectedConstantsOf: Constants = memoised((node) =>
  node.kind === "aggregate" ? [] : constantsIn(node, projectedConstantsOf),
);

function constantsIn(node: Plan, constantsOf: Constants): readonly Named[] {
  switch (node.kind) {
    case "project":
    case "aggregate":
      return node.columns.filter(({ value }) => isFolded(value));
    case "join":
      // The open side of an outer join may be null instead.
      return [
        ...(node.type === "right" || node.type === "full" ? [] : constantsOf(node.left)),
        ...(isInnerLike(node.type) || node.type === "right" ? constantsOf(node.right) : []),
      ];
    case "domain":
    case "expand":
    case "unseen":
      return [];
    case "objects":
      // `observe` stops them, and is the filter that declares no objects.
      return node.effect === "filter" && node.attributes.length > 0 ? constantsOf(node.child) : [];
    default:
      return "child" in node ? constantsOf(node.child) : [];
  }
}

const mayBeNull = (part: Expression): part is Literal =>
  part.kind === "literal" && part.value === undefined && part.nullable;
const hasDoubtfulNull = containing(mayBeNull);

/** What the job has fetched from the data may be null, as the maximum of no rows is. All such constants are tried as null together. */
export const DoubtFetchedConstants = up(["filter", "join"], (node, optimiser) => {
  if ((node.kind !== "filter" && node.kind !== "join") || !hasDoubtfulNull(node.condition)) return node;
  const settle = replacing((part) => {
    if (!mayBeNull(part) || !part.reason) return undefined;
    const reason = {
      ...part.reason,
      text: `${part.reason.text}. If it is null, the optimiser finds that no row matches`,
    };
    return optimiser.decide(FETCHED, reason) === 0 ? { ...part, nullable: false } : constant(null, part.type);
  });
  return mapExpressions(node, settle);
});

const FETCHED = hashOf(["fetched"]);

export const EliminateWindowPartitions = up(
  ["window"],
  (node) => {
    if (node.kind !== "window" || !node.partitionBy.some(({ kind }) => kind === "literal")) return node;
    return { ...node, partitionBy: node.partitionBy.filter(({ kind }) => kind !== "literal") };
  },
  "constantWindowKeysAreDropped",
);
