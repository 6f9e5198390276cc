import { exactly, type Amount } from "../../data/amount";
import type { Reason } from "../../reason";
import { behaves, SQL_KEYS, valueOf, type SqlConf } from "../conf/settings";
import { conjunctsOf } from "../logical/expression-walks";
import { isInnerLike, joinKeysOf } from "../logical/join-keys";
import type { JoinHint, JoinType, PlanOf } from "../logical/plan";
import { sizeInBytes } from "./catalyst-size";

export type Side = "left" | "right";

export const SIDES: readonly Side[] = ["left", "right"];

export const NEAR_THRESHOLD: Reason = {
  text: "Whether Spark broadcasts a side of the join depends on its size, which is not known closely enough",
  label: "may be broadcast",
  remedy: "A broadcast or merge hint settles it",
};

/** Our plan may round its sizes at other steps than Spark's does. */
const TOLERANCE = 1.02;

export function otherSide(side: Side): Side {
  return side === "left" ? "right" : "left";
}

/** A side whose rows the join keeps without a match cannot be its hash table. */
export function canBuild(type: JoinType, side: Side): boolean {
  return isInnerLike(type) || (side === "left" ? type === "right" : type !== "right" && type !== "full");
}

export function hintOf({ hints }: PlanOf<"join">, side: Side): JoinHint | undefined {
  return hints?.[side === "left" ? 0 : 1];
}

/** The sides that a broadcast hash join may build, the likely one first. Undefined stands for another join. */
export function broadcastSides(join: PlanOf<"join">, conf: SqlConf): (Side | undefined)[] {
  // It cannot be sorted and merged, so even a large side is broadcast to a nested loop.
  if (join.isSingle && hintOf(join, "right") !== "shuffle-hash") return ["right"];
  if (join.isNullAware)
    return [
      conjunctsOf(join.condition).length === 1 && behaves(conf, "disjunctionsArePushedDown")
        ? "right"
        : undefined,
    ];
  return joinKeysOf(join).left.length === 0 ? [undefined] : buildSides(join, conf);
}

/** `getBroadcastBuildSide`, which does not ask whether the join has keys. */
export function buildSides(join: PlanOf<"join">, conf: SqlConf): (Side | undefined)[] {
  const buildable = SIDES.filter((side) => canBuild(join.type, side));
  const hinted = buildable.filter((side) => hintOf(join, side) === "broadcast");
  if (hinted.length > 0) return hinted.length === 1 ? hinted : smallerSides(join, conf);
  return asksForShuffle(join, conf)
    ? [undefined]
    : sidesBySize(join, buildable, conf, () => smallerSides(join, conf));
}

/** The sides that a nested loop may broadcast. Undefined stands for a cartesian product. */
export function loopSides(join: PlanOf<"join">, conf: SqlConf): (Side | undefined)[] {
  const isModern = behaves(conf, "joinStrategyHints");
  const allowed = SIDES.filter((side) => isModern || canBuild(join.type, side));
  const desired = (): Side[] =>
    isInnerLike(join.type) || join.type === "full" || !isModern
      ? smallerSides(join, conf)
      : [canBuild(join.type, "left") ? "left" : "right"];
  const hinted = SIDES.filter((side) => hintOf(join, side) === "broadcast");
  const ofHints = (sides: readonly Side[]): Side[] => (sides.length === 1 ? [...sides] : desired());
  if (hinted.some((side) => allowed.includes(side)))
    return ofHints(hinted.filter((side) => allowed.includes(side)));
  if (isInnerLike(join.type) && SIDES.some((side) => hintOf(join, side) === "replicate")) return [undefined];
  return [
    ...new Set(
      sidesBySize(join, allowed, conf, desired).flatMap(
        (side) => side ?? (isInnerLike(join.type) ? [undefined] : ofHints(hinted)),
      ),
    ),
  ];
}

/** Whether a hint asks for a shuffled join that Spark can give. */
export function asksForShuffle(join: PlanOf<"join">, conf: SqlConf): boolean {
  const { type } = join;
  const canHash = (side: Side): boolean =>
    canBuild(type, side) ||
    (type === "full"
      ? behaves(conf, "fullJoinsAreHashed")
      : type === side && behaves(conf, "keptSidesAreHashed"));
  return SIDES.some((side) => {
    const hint = hintOf(join, side);
    return (
      hint === "merge" ||
      (hint === "shuffle-hash" && canHash(side)) ||
      (hint === "replicate" && isInnerLike(type))
    );
  });
}

/** Which of some sides may be under the threshold. `ofBoth` chooses where both are. */
function sidesBySize(
  join: PlanOf<"join">,
  sides: readonly Side[],
  conf: SqlConf,
  ofBoth: () => Side[],
): (Side | undefined)[] {
  const threshold = valueOf(conf, SQL_KEYS.broadcastThreshold);
  const [lefts = [], rights = []] = SIDES.map((side) => {
    if (!sides.includes(side) || (threshold ?? 0) < 0) return [false];
    return threshold === undefined
      ? [false, true]
      : outcomesOf(sizeInBytes(join[side], conf), exactly(threshold));
  });
  return [
    ...new Set(
      lefts.flatMap((left) =>
        rights.flatMap((right) =>
          left && right ? ofBoth() : ([left ? "left" : right ? "right" : undefined] as const),
        ),
      ),
    ),
  ];
}

/** `getSmallerSide`, where a tie goes to the right. */
function smallerSides(join: PlanOf<"join">, conf: SqlConf): Side[] {
  const [left, right] = [sizeInBytes(join.left, conf), sizeInBytes(join.right, conf)];
  const isTie =
    left.min === left.max && right.min === right.max && left.min === right.min && left.min < Infinity;
  return isTie ? ["right"] : outcomesOf(right, left).map((isRight) => (isRight ? "right" : "left"));
}

/** Whether a size may be at most another, and whether it may not, the likely answer first. */
function outcomesOf(size: Amount, most: Amount): boolean[] {
  if (size.max < Infinity && size.max * TOLERANCE <= most.min) return [true];
  if (size.min > most.max * TOLERANCE) return [false];
  return size.likely <= most.likely || (Number.isNaN(most.likely) && size.likely < Infinity)
    ? [true, false]
    : [false, true];
}
