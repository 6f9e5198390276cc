import { bounds, exact, largest, range, type Count } from "../../count";
import { behaves, shuffleWidth, SQL_KEYS, valueOf, type SqlConf } from "../conf/settings";
import type { ExchangeShape } from "../exchanges/exchange";
import { TRUE, type Expression } from "../logical/expression";
import { isSameExpression, opaque } from "../logical/expression-walks";
import { isInnerLike, joinKeysOf } from "../logical/join-keys";
import { type Partitioning, UNKNOWN_PARTITIONING } from "../logical/partitioning";
import { isKeylessAggregate, type Plan, type PlanOf } from "../logical/plan";
import { childrenOf, mapChildren, nodesOf } from "../logical/plan-walks";
import { joinWithoutSide } from "../optimiser/local-relations";
import { SIDES, type Side } from "../statistics/broadcasts";
import { sizeInBytes } from "../statistics/catalyst-size";
import { memoised } from "../values/memoised";
import { VAGUE, type Outcome, type Outcomes, type Planner } from "./outcomes";
import { allStages, NO_STAGES, perhapsStages } from "./stages";
import { fixedRead, settle, type Read } from "./read";
import { isClustered, normalised, orKeptAsPlanned, reliedOn, SPREAD_NOT_KNOWN } from "./requirements";
import { isSameWidth, shapeOf } from "./steps";

// `EnsureRequirements`, for the two sides of a sort-merge or shuffled hash join.

interface Input {
  readonly node: Plan;
  readonly outcome: Outcome;
  readonly keys: readonly Expression[];
}

/** What a side brings to the choice of a common partitioning: Spark's `ShuffleSpec`. */
interface Spec {
  /** NaN where it is not known. */
  readonly width: number;
  readonly count: Count;
  /** The position among the join's keys of each key that it is hashed by. Absent where it is not hashed by them all. */
  readonly order?: readonly number[];
  /** Whether its last step is an exchange, be it the join's own. */
  readonly isExchange: boolean;
  readonly isMet: boolean;
}

/** Gives a side's outcome with a shuffle by these keys at its end. */
export type Shuffler = (side: Side, outcome: Outcome, shape: ExchangeShape) => Outcome;

export function planSide(join: PlanOf<"join">, side: Side, planner: Planner): Outcomes {
  const keys = joinKeysFor(join, side, planner.conf);
  const isMet = (partitioning: Partitioning): boolean | undefined => isClustered(partitioning, keys);
  const vanishes = joinWithoutSide(join, side) !== "join";
  return orKeptAsPlanned(join[side], planner.plan(join[side]), isMet, planner, vanishes);
}

/** The two sides with their partitions lined up, in each way in which that may happen. */
export function waysToLineUp(
  join: PlanOf<"join">,
  pair: readonly [Outcome, Outcome],
  shuffle: Shuffler,
  planner: Planner,
): (readonly [Outcome, Outcome])[] {
  // A cache tells its partitioning once it is filled. By then the other side may have been shuffled as if it had none.
  const whileFilling = SIDES.flatMap((side, index) => {
    const own = pair[index] as Outcome;
    const mayBeCached = own.partitioning.kind !== "unknown" && own.read.kind !== "shuffle";
    if (!planner.isAdaptive || !mayBeCached || !awaitsCache(join[side])) return [];
    const untold = pair.with(index, { ...own, partitioning: UNKNOWN_PARTITIONING }) as [Outcome, Outcome];
    const [planned = untold] = coPartitioned(join, untold, shuffle, planner);
    return [
      planned.map((each) => ({ ...each, repartition: undefined }) as Outcome).with(index, own) as [
        Outcome,
        Outcome,
      ],
    ];
  });
  return [...whileFilling, pair].flatMap((each) => coPartitioned(join, each, shuffle, planner));
}

const awaitsCache: (node: Plan) => boolean = memoised((node) =>
  node.kind === "stored"
    ? node.isAdaptive && !node.isFilled && node.partitioning.kind !== "unknown"
    : childrenOf(node).some(awaitsCache),
);

/** The same, where both partitionings are known from the start. */
export function coPartitioned(
  join: PlanOf<"join">,
  outcomes: readonly [Outcome, Outcome],
  shuffle: Shuffler,
  planner: Planner,
): (readonly [Outcome, Outcome])[] {
  const { conf } = planner;
  const inputs = SIDES.map((side, index): Input => ({
    node: join[side],
    outcome: outcomes[index] as Outcome,
    keys: joinKeysFor(join, side, conf),
  }));
  const usual = shuffleWidth(conf);
  const areSingle = outcomes.every(
    ({ partitioning }) => partitioning.kind === "single" && !partitioning.isCollection,
  );
  if (behaves(conf, "shuffleSpecs") && areSingle) {
    const cap = behaves(conf, "singlePartitionJoinsAreCapped") ? 128 * 1024 ** 2 : 2 ** 63;
    const sizes = inputs.map(({ node }) => sizeInBytes(node, conf));
    // Two aggregates without keys may become one subquery, whose row is not known to lie in one partition.
    const mayBeMerged =
      behaves(conf, "oneRowPlansAreMerged") &&
      inputs.some(({ node }) => nodesOf(node).some(isKeylessAggregate));
    if (!mayBeMerged && sizes.every(({ max }) => max <= cap)) return [outcomes];
    const apart = coPartitioned(
      join,
      [
        { ...outcomes[0], partitioning: UNKNOWN_PARTITIONING },
        { ...outcomes[1], partitioning: UNKNOWN_PARTITIONING },
      ],
      shuffle,
      planner,
    );
    return sizes.some(({ min }) => min > cap && min < Infinity)
      ? apart
      : sizes.some(({ likely }) => likely > cap && likely < Infinity)
        ? [...apart, outcomes]
        : [outcomes, ...apart];
  }
  const specs = inputs.map((input) => specOf(input, usual.count, conf));
  const best = bestSpec(specs, conf);
  const order =
    best?.order ??
    specs.find((spec) => spec.order)?.order ??
    (inputs[0] as Input).keys.map((_, index) => index);
  const width =
    best && !isSameWidth(best.count, usual.count)
      ? { count: best.count, name: "as many as the join's other side has" }
      : usual;
  const linedUp = inputs.map(({ outcome, keys }, index) => {
    const spec = specs[index] as Spec;
    const isAlike = spec.order ? spec.order.join() === order.join() : outcome.partitioning.kind === "single";
    if (best && spec.isMet && isAlike && isSameWidth(spec.count, best.count)) return reliedOn(outcome);
    // An exchange that is there already is given the join's keys and width. Later releases keep its origin.
    const origin =
      spec.isMet && outcome.repartition && behaves(conf, "shuffleSpecs")
        ? shapeOf(outcome.repartition, conf).origin
        : "requirement";
    return shuffle(SIDES[index] as Side, spec.isMet ? outcome : { ...outcome, repartition: undefined }, {
      by: "hash",
      keys: order.map((at) => keys[at] ?? TRUE),
      width,
      origin,
    });
  }) as [Outcome, Outcome];
  const isOpen = (input: Input, index: number): boolean =>
    isClustered(input.outcome.partitioning, input.keys) === undefined || Number.isNaN(specs[index]?.width);
  if (
    !inputs.some(
      (input, index) =>
        isOpen(input, index) &&
        !(
          specs[index]?.count === usual.count &&
          isClustered(input.outcome.partitioning, input.keys) !== undefined
        ),
    )
  )
    return [linedUp];
  const widest = largest([
    usual.count,
    ...outcomes.map(
      ({ read }) => settle(read, "a shuffle that a step needs", { conf, isAdaptive: false }).count,
    ),
  ]);
  const read = fixedRead(
    widest.kind === "unknown" ? widest : range(1, bounds(widest).max, SPREAD_NOT_KNOWN.reason),
    "",
  );
  return [
    linedUp,
    linedUp.map((each, index) => ({
      read,
      partitioning: VAGUE,
      stages: allStages(
        outcomes[index]?.stages ?? NO_STAGES,
        perhapsStages(each.stages, SPREAD_NOT_KNOWN.reason),
      ),
    })) as [Outcome, Outcome],
  ];
}

/** A key that matches null with null is taken apart, so that no partitioning has it. */
export function joinKeysFor(join: PlanOf<"join">, side: Side, conf: SqlConf): Expression[] {
  const keys = joinKeysOf(join);
  return normalised(keys[side], conf).map((key, index) =>
    keys.nullSafe[index] ? opaque("normalise", [key], key.type, "null-safe") : key,
  );
}

function specOf({ outcome: { partitioning, repartition }, keys }: Input, usual: Count, conf: SqlConf): Spec {
  const orders =
    partitioning.kind === "hash" ? partitioning.keySets.map((own) => positionsOf(own, keys)) : [];
  const order = orders.find((each) => each !== undefined);
  const isMet =
    partitioning.kind === "single" ||
    (behaves(conf, "shuffleSpecs") ? isClustered(partitioning, keys) === true : order !== undefined);
  const count = !isMet ? usual : "width" in partitioning ? partitioning.width : exact(1);
  return {
    count,
    width: count.kind === "exact" ? count.value : NaN,
    order: isMet ? order : undefined,
    isExchange: !isMet || repartition !== undefined,
    isMet,
  };
}

/** `reorderJoinKeys`: where each of a partitioning's keys is among a join's, if the two have the same. */
function positionsOf(own: readonly Expression[], keys: readonly Expression[]): number[] | undefined {
  const positions: number[] = [];
  for (const key of own)
    positions.push(
      keys.findIndex((each, index) => !positions.includes(index) && isSameExpression(each, key)),
    );
  return own.length === keys.length && !positions.includes(-1) ? positions : undefined;
}

/** The side that the other is made to match. Undefined where both get the usual width. */
function bestSpec(specs: readonly Spec[], conf: SqlConf): Spec | undefined {
  const widest = (some: readonly Spec[]): Spec | undefined =>
    some.reduce<Spec | undefined>(
      (most, spec) => (most && !(spec.width > most.width) ? most : spec),
      undefined,
    );
  const least = valueOf(conf, SQL_KEYS.shufflePartitions) ?? NaN;
  if (behaves(conf, "shuffleSpecs")) {
    const able = specs.filter(({ order, isMet }) => order !== undefined || !isMet);
    const candidates = able.some(({ isExchange }) => !isExchange)
      ? able
      : able.filter(({ width }) => !(width < least));
    return widest(candidates.filter(({ isExchange }) => !isExchange)) ?? widest(candidates);
  }
  const unshuffled = widest(specs.filter(({ isExchange }) => !isExchange));
  if (!unshuffled || !behaves(conf, "joinsPreferUnshuffledSides") || specs[0]?.width === specs[1]?.width)
    return widest(specs);
  return specs.every(({ isExchange }) => !isExchange) || unshuffled.width >= least
    ? unshuffled
    : { ...unshuffled, width: least, count: exact(least) };
}

/** What the stage of a join reads. Shuffles are coalesced together, and not at all beside anything else. */
export function zippedRead(
  { type }: PlanOf<"join">,
  [left, right]: readonly [Outcome, Outcome],
  isOwn: readonly boolean[],
  conf: SqlConf,
): Read {
  const [first, second] = [left.read, right.read];
  if (first.kind === "shuffle" && second.kind === "shuffle") {
    const splits = isOwn.every(Boolean)
      ? [type !== "right" && type !== "full" && type !== "existence", isInnerLike(type) || type === "right"]
      : undefined;
    return { kind: "shuffle", exchanges: [...first.exchanges, ...second.exchanges], splits };
  }
  const [kept] = [first, second].filter(({ kind }) => kind !== "shuffle") as [Read];
  const { count } = settle(kept, "a shuffle that a step needs", { conf, isAdaptive: false });
  return fixedRead(
    count,
    `one side of the join is partitioned by its keys already${kept.kind === "fixed" && kept.why ? `, ${kept.why}` : ""}`,
  );
}

/** The renames above it stay, since the join's keys use their columns. */
export function withoutRepartition(side: Plan, repartition: PlanOf<"repartition">): Plan {
  return side.kind === "project"
    ? mapChildren(side, (child) => withoutRepartition(child, repartition))
    : repartition.child;
}
