import { behaves, type SqlConf } from "../conf/settings";
import { type Expression, TRUE } from "../logical/expression";
import { includesExpression, isSameExpression, opaque } from "../logical/expression-walks";
import { areOfMixedTypes, isInnerLike, joinKeysOf } from "../logical/join-keys";
import { combinations, UNKNOWN_PARTITIONING, type Partitioning } from "../logical/partitioning";
import type { JoinType, PlanOf } from "../logical/plan";
import { otherSide, type Side } from "../statistics/broadcasts";
import { VAGUE, type Outcome } from "./outcomes";
import { joinKeysFor } from "./shuffle-joins";

export type Pair = readonly [Outcome, Outcome];

/** This side's outcome, then the other's. */
export function ofSides([left, right]: Pair, side: Side): Pair {
  return side === "left" ? [left, right] : [right, left];
}

export function joinedPartitioning(join: PlanOf<"join">, sides: Pair): Partitioning {
  const partitioning = partitioningOfBoth(join.type, sides);
  // Where only one key of a pair has a known type, the rows may be hashed by a cast of either.
  const { left, right } = joinKeysOf(join);
  const doubtful = left.flatMap((key, index) =>
    areOfMixedTypes([key, right[index] ?? key]) ? [key, right[index] ?? key] : [],
  );
  if (partitioning.kind !== "hash" || doubtful.length === 0) return partitioning;
  const doubted = (key: Expression): Expression =>
    includesExpression(doubtful, key) ? opaque("perhaps", [key], key.type) : key;
  return { ...partitioning, keySets: partitioning.keySets.map((keys) => keys.map(doubted)) };
}

function partitioningOfBoth(
  type: JoinType,
  [{ partitioning: left }, { partitioning: right }]: Pair,
): Partitioning {
  // It has no keys, but its number counts where all rows are needed in one partition.
  if (type === "full")
    return left.kind === "hash"
      ? { ...left, keySets: [] }
      : left.kind === "single" || left.kind === "vague"
        ? VAGUE
        : UNKNOWN_PARTITIONING;
  if (type === "right") return right;
  if (isInnerLike(type) && left.kind === "single") return { ...left, isCollection: true };
  return isInnerLike(type) && left.kind === "hash" && right.kind === "hash"
    ? { ...left, keySets: [...left.keySets, ...right.keySets] }
    : left;
}

/** `spark.sql.execution.broadcastHashJoin.outputPartitioningExpandLimit`. */
const MOST_EXPANDED = 8;

/** After an inner join, rows that are hashed by one side's keys are hashed by the other's too. */
export function withBuildKeys(
  join: PlanOf<"join">,
  partitioning: Partitioning,
  build: Side,
  conf: SqlConf,
): Partitioning {
  if (partitioning.kind !== "hash" && partitioning.kind !== "range") return partitioning;
  const since = partitioning.kind === "hash" ? "autoBucketedScan" : "rangesTakeBuildKeys";
  if (!isInnerLike(join.type) || !behaves(conf, since)) return partitioning;
  const [own, other] = [joinKeysFor(join, otherSide(build), conf), joinKeysFor(join, build, conf)];
  const spellings = (keys: readonly Expression[]): Expression[][] =>
    combinations(
      keys.map((key) => [key, ...other.filter((_, index) => isSameExpression(own[index] ?? TRUE, key))]),
      MOST_EXPANDED,
    );
  return { ...partitioning, keySets: partitioning.keySets.flatMap(spellings) };
}
