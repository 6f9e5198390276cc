import { likelyOf, withLikely } from "../../count";
import { formatAmount } from "../../format";
import { lazy } from "../../lazy";
import { unknown } from "../../reason";
import { behaves, shuffleWidth, SQL_KEYS, type SqlConf, valueOf } from "../conf/settings";
import { keyOfSending, mayBeSentAgainToPrune, namesOfSending } from "../exchanges/reuse";
import { partitionsFilled } from "../exchanges/widths";
import { isConstant } from "../logical/expression";
import { keyOf } from "../logical/expression-walks";
import { isInnerLike, joinKeysOf } from "../logical/join-keys";
import { UNKNOWN_PARTITIONING } from "../logical/partitioning";
import type { PlanOf } from "../logical/plan";
import { canonicalOf } from "../logical/plan-walks";
import { joinWithoutSide } from "../optimiser/local-relations";
import {
  asksForShuffle,
  broadcastSides,
  canBuild,
  hintOf,
  loopSides,
  NEAR_THRESHOLD,
  otherSide,
  type Side,
  SIDES,
} from "../statistics/broadcasts";
import { sizeInBytes } from "../statistics/catalyst-size";
import { estimateOf } from "../statistics/estimates";
import { spend } from "../values/effort";
import { hashOf, lastingId } from "../values/identities";
import { bloomFilters } from "./bloom-filters";
import { joinedPartitioning, ofSides, type Pair, withBuildKeys } from "./join-sides";
import {
  atMost,
  emptyOutcome,
  MAY_BE_EMPTY,
  merged,
  orEmpty,
  type Outcome,
  type Outcomes,
  outcomesOf,
  type Planner,
  sourceOf,
} from "./outcomes";
import { cartesian, findingUnmatched } from "./nested-loops";
import {
  isSurelySmall,
  mayBeSmall,
  RUN_TIME_BROADCAST,
  RUN_TIME_SHUFFLE,
  runTimeSize,
  runTimeThreshold,
} from "./run-time-sizes";
import { allStages, eitherStages, onThread, perhapsStages, type Stages, withStage } from "./stages";
import { fixedRead, settle, signatureOfRead, type Uncertainty, underWork } from "./read";
import { isClustered, isReplanned, mayRunAgain, reliedOn, shuffling, SPREAD_NOT_KNOWN } from "./requirements";
import {
  joinKeysFor,
  planSide,
  type Shuffler,
  waysToLineUp,
  withoutRepartition,
  zippedRead,
} from "./shuffle-joins";
import { isSameWidth } from "./steps";
import { hasWorkerStep } from "./worker-steps";

/** `spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin`. */
const FEWEST_FILLED = 0.2;

/** Pairs of the ways in which its two sides may run. */
const MOST_PAIRS = 6;

/** `JoinSelection`, and what adaptive execution may choose instead. */
export function planJoin(join: PlanOf<"join">, planner: Planner): Outcomes {
  return new JoinPlanner(join, planner).plan();
}

class JoinPlanner {
  private readonly inputs: Readonly<Record<Side, Outcomes>>;
  private readonly conf: SqlConf;
  private readonly shufflers = new Map<string, (outcome: Outcome) => Outcome>();
  private doubt?: Uncertainty;

  constructor(
    private readonly join: PlanOf<"join">,
    private readonly planner: Planner,
  ) {
    this.conf = planner.conf;
    const [left, right] = [planSide(join, "left", planner), planSide(join, "right", planner)];
    const most = (other: Outcomes): number =>
      Math.floor(MOST_PAIRS / Math.min(other.all.length, Math.sqrt(MOST_PAIRS)));
    this.inputs = { left: atMost(left, most(right)), right: atMost(right, most(left)) };
  }

  plan(): Outcomes {
    const { join, conf, inputs } = this;
    const hasKeys = joinKeysOf(join).left.length > 0;
    const builds = broadcastSides(join, conf);
    const isCartesian =
      isInnerLike(join.type) &&
      builds[0] === undefined &&
      SIDES.some((side) => hintOf(join, side) === "replicate") &&
      !SIDES.some((side) => ["merge", "shuffle-hash"].includes(hintOf(join, side) ?? "") && hasKeys);
    const isHashed = (hasKeys || builds[0] !== undefined) && !isCartesian;
    const choices = isHashed ? builds : loopSides(join, conf);
    if (choices.length > 1)
      this.doubt = {
        reason: NEAR_THRESHOLD,
        hasFavourite: SIDES.some((side) => !Number.isNaN(sizeInBytes(join[side], conf).likely)),
      };
    const pairs = inputs.left.all.flatMap((left) => inputs.right.all.map((right): Pair => [left, right]));
    const candidates = choices.flatMap((build) =>
      pairs.flatMap((pair) => {
        const gone = SIDES.find(
          (side, index) => pair[index]?.isEmpty && joinWithoutSide(join, side) !== "join",
        );
        if (gone && build && build !== gone && joinWithoutSide(join, gone) === "other")
          return [
            ...this.broadcasting(build, this.keptPair(pair), isHashed),
            ...this.withoutSide(gone, pair),
          ];
        if (gone) return this.withoutSide(gone, pair);
        const planned = build
          ? this.broadcasting(build, pair, isHashed)
          : isHashed
            ? this.shuffled(pair)
            : [cartesian(join, pair, this.planner)];
        const all = [...planned, ...(build || !isHashed ? this.replanned(build, pair, isHashed) : [])];
        return build && isHashed ? this.orShuffled(build, pair, all) : all;
      }),
    );
    for (const { stages } of candidates) spend(conf.context, stages.depth);
    return outcomesOf(candidates, this.doubt, inputs.left, inputs.right);
  }

  /** A broadcast cannot stand without its join, so that stays. Before `canExecuteWithoutJoin` the whole plan does. */
  private keptPair(pair: Pair): Pair {
    if (behaves(this.conf, "broadcastsKeepTheirJoin")) return pair;
    const read = fixedRead(withLikely(unknown(MAY_BE_EMPTY), 1), "");
    const asPlanned = (side: Outcome): Outcome => (side.isEmpty ? { ...side, isEmpty: false, read } : side);
    return [asPlanned(pair[0]), asPlanned(pair[1])];
  }

  /** What is left when adaptive execution finds a side empty. The other side's stages may have begun. */
  private withoutSide(empty: Side, pair: Pair): Outcome[] {
    const [gone, other] = ofSides(pair, empty);
    const run = this.orReplaced(empty, gone.stages);
    const begun = withStage(other.stages, hashOf(["dropped", canonicalOf(this.join), empty]), {
      purpose: "a side of a join that is dropped",
      source: sourceOf(other.read),
      tasks: settle(other.read, "another exchange", this.planner).count,
    });
    if (other.isEmpty || joinWithoutSide(this.join, empty) === "nothing") {
      // The other side may turn out empty first, and end the join before this one has run.
      const mayEndFirst =
        joinWithoutSide(this.join, otherSide(empty)) === "nothing" &&
        estimateOf(this.join[otherSide(empty)], this.conf).rows.min === 0;
      const own = mayEndFirst ? perhapsStages(run, MAY_BE_EMPTY) : run;
      return [emptyOutcome(allStages(own, perhapsStages(begun, MAY_BE_EMPTY)))];
    }
    const raw = {
      ...other,
      stages: allStages(run, other.stages, perhapsStages(begun, MAY_BE_EMPTY, false)),
      repartition: undefined,
    };
    const { partitioning } = other;
    const [keys, width] = [joinKeysFor(this.join, otherSide(empty), this.conf), shuffleWidth(this.conf)];
    const isLinedUp =
      partitioning.kind === "hash" &&
      isSameWidth(partitioning.width, width.count) &&
      isClustered(partitioning, keys);
    if (keys.length === 0 || isLinedUp) return [raw];
    const shuffled = this.shuffle(otherSide(empty), other, {
      by: "hash",
      keys,
      width,
      origin: "requirement",
    });
    return [
      raw,
      ...orEmpty(
        { ...shuffled, stages: allStages(run, shuffled.stages) },
        this.join[otherSide(empty)],
        this.planner,
      ),
    ];
  }

  /** The stages that found a side empty. If it ends in a repartition, the join's own shuffle may have run in its place. */
  private orReplaced(side: Side, stages: Stages): Stages {
    const { join, conf, planner } = this;
    const keys = joinKeysFor(join, side, conf);
    const planned = planner.keepingEmpty?.plan(join[side]).all.find(({ repartition }) => repartition);
    if (!planned || keys.length === 0 || isClustered(planned.partitioning, keys) === false) return stages;
    const shape = { by: "hash", keys, width: shuffleWidth(conf), origin: "requirement" } as const;
    return eitherStages([stages, this.shuffle(side, planned, shape).stages], SPREAD_NOT_KNOWN);
  }

  /** `BroadcastHashJoinExec` or `BroadcastNestedLoopJoinExec`. */
  private broadcasting(build: Side, pair: Pair, isHashed: boolean): Outcome[] {
    const { join, planner, conf } = this;
    const [built, streamed] = ofSides(pair, build);
    const keys = isHashed ? joinKeysFor(join, build, conf) : [];
    const key = hashOf([
      "broadcast",
      keyOfSending(join[build], keys, conf),
      valueOf(conf, SQL_KEYS.reuseExchanges) === false && lastingId(),
    ]);
    const isSentAgain = mayBeSentAgainToPrune(join[build], build === "left" ? join.right : join.left);
    const names = namesOfSending(join[build].output, conf);
    const before = behaves(conf, "threadsShareShuffles")
      ? built.stages
      : onThread(built.stages, hashOf([key, names]));
    const once = withStage(before, key, {
      purpose: "broadcast",
      source: sourceOf(built.read),
      tasks: settle(built.read, "another exchange", planner).count,
      isRepeated: isSentAgain || mayRunAgain(join[build], conf),
      sends: join[build],
      names,
    });
    const collected = isSentAgain ? allStages(once, once) : once;
    const keepsAll = !isInnerLike(join.type) && join.type !== "semi" && join.type !== "anti";
    const streaming: Outcome = {
      read: underWork(streamed.read),
      partitioning: isHashed
        ? withBuildKeys(join, streamed.partitioning, build, conf)
        : behaves(conf, "nestedLoopsKeepPartitioning")
          ? streamed.partitioning
          : UNKNOWN_PARTITIONING,
      stages: allStages(streamed.stages, collected),
      drops: keepsAll ? streamed.drops : [...(streamed.drops ?? []), join],
      broadcast: join[build],
    };
    const joined =
      isHashed || canBuild(join.type, build) ? streaming : findingUnmatched(join, streaming, planner);
    // A null among the keys of NOT IN leaves no rows.
    const ended =
      join.isNullAware && isHashed && planner.isAdaptive
        ? [emptyOutcome(allStages(collected, perhapsStages(streamed.stages, MAY_BE_EMPTY)))]
        : [];
    if (joinWithoutSide(join, build) === "join") return [joined];
    const whenEmpty =
      joinWithoutSide(join, build) === "other"
        ? [{ ...streamed, stages: streaming.stages, repartition: undefined }]
        : [emptyOutcome(allStages(collected, perhapsStages(streamed.stages, MAY_BE_EMPTY)))];
    // A semi or anti join without a condition is settled by whether the other side has a row.
    const isSettled =
      planner.isAdaptive &&
      isConstant(join.condition, true) &&
      (join.type === "semi" || join.type === "anti");
    const settled = isSettled
      ? [
          join.type === "semi"
            ? { ...pair[0], stages: joined.stages }
            : emptyOutcome(perhapsStages(joined.stages, MAY_BE_EMPTY)),
        ]
      : [];
    return [
      ...settled
        .slice(0, build === "right" ? 1 : 0)
        .flatMap((each) => orEmpty(each, join[build], planner, whenEmpty)),
      ...orEmpty(joined, join[build], planner, whenEmpty),
      ...settled,
      ...ended,
    ];
  }

  /** Once a stage inside a side has run, the sizes change, and with them the side that is broadcast. */
  private replanned(planned: Side | undefined, pair: Pair, isHashed: boolean): Outcome[] {
    const { join, planner } = this;
    const isOpen = planned
      ? isReplanned(ofSides(pair, planned)[0], planner) && hintOf(join, planned) !== "broadcast"
      : pair.some((each) => isReplanned(each, planner));
    const others = SIDES.filter(
      (side) =>
        isOpen &&
        side !== planned &&
        (!isHashed || canBuild(join.type, side)) &&
        // A nested loop that is no product takes the smaller side, however large.
        ((!isHashed && join.type === "full") || mayBeSmall(join[side], ofSides(pair, side)[0], planner)),
    );
    const product =
      isOpen && planned && !isHashed && isInnerLike(join.type) && !isSurelySmall(join[planned], this.conf)
        ? [cartesian(join, pair, this.planner)]
        : [];
    if (others.length + product.length > 0) this.doubt ??= { reason: RUN_TIME_BROADCAST, hasFavourite: true };
    return [...others.flatMap((side) => this.broadcasting(side, pair, isHashed)), ...product];
  }

  /** A broadcast side that turns out too large is shuffled after all, if the plan then has no more shuffles. */
  private orShuffled(build: Side, pair: Pair, broadcasts: Outcome[]): Outcome[] {
    const { join, conf, planner } = this;
    const added = SIDES.filter(
      (side) => isClustered(ofSides(pair, side)[0].partitioning, joinKeysFor(join, side, conf)) === false,
    );
    const isOpen = isReplanned(ofSides(pair, build)[0], planner) && hintOf(join, build) !== "broadcast";
    if (!isOpen || added.length > Number(join.sparesShuffle === true) || isSurelySmall(join[build], conf))
      return broadcasts;
    this.doubt ??= { reason: RUN_TIME_SHUFFLE, hasFavourite: true };
    const isLikely = runTimeSize(join[build], conf).likely > runTimeThreshold(conf);
    return isLikely ? [...this.shuffled(pair), ...broadcasts] : [...broadcasts, ...this.shuffled(pair)];
  }

  private readonly shuffle: Shuffler = (side, outcome, shape) => {
    // The join's exchange takes the place of a repartition right under it.
    const replaced =
      outcome.repartition && !hasWorkerStep(outcome.repartition) ? outcome.repartition : undefined;
    const child = replaced ? withoutRepartition(this.join[side], replaced) : this.join[side];
    const key = JSON.stringify([
      side,
      shape.keys.map(keyOf),
      formatAmount(shape.width.count),
      shape.origin,
      child === this.join[side],
    ]);
    const input = this.planner.plan(child);
    const shuffled = this.shufflers.get(key) ?? shuffling(child, input, shape, this.planner);
    this.shufflers.set(key, shuffled);
    return shuffled(replaced ? merged(input) : outcome);
  };

  /** `SortMergeJoinExec` or `ShuffledHashJoinExec`. */
  private shuffled(pair: Pair): Outcome[] {
    const { join, planner, conf } = this;
    const ways = waysToLineUp(join, pair, this.shuffle, planner);
    return ways.flatMap((sides, way) => {
      if (way > 0) this.doubt ??= SPREAD_NOT_KNOWN;
      const isOwn = sides.map(
        ({ read }, index) =>
          read.kind === "shuffle" &&
          read.exchanges[0]?.origin === "requirement" &&
          signatureOfRead(read) !== signatureOfRead(reliedOn(pair[index] as Outcome).read),
      );
      const joined: Outcome = {
        read: zippedRead(join, sides, isOwn, conf),
        partitioning: joinedPartitioning(join, sides),
        stages: allStages(sides[0].stages, sides[1].stages, bloomFilters(join, sides, conf)),
        drops: [join],
      };
      if (!planner.isAdaptive) return joined;
      const switched = asksForShuffle(join, conf)
        ? []
        : SIDES.flatMap((side) => this.broadcastLater(side, pair, sides));
      const [likely] = switched
        .filter(({ size }) => size <= runTimeThreshold(this.conf))
        .sort((first, second) => first.size - second.size);
      if (switched.length > 0) this.doubt ??= { reason: RUN_TIME_BROADCAST, hasFavourite: true };
      const all = [
        ...(likely?.outcomes.slice(0, 1) ?? []),
        joined,
        ...switched.flatMap(({ outcomes }) => outcomes),
      ];
      return SIDES.reduce((outcomes: Outcome[], side, index) => {
        const gone = emptyOutcome((sides[index] as Outcome).stages);
        const other = { ...ofSides(sides, side)[1] };
        const whenEmpty =
          joinWithoutSide(join, side) === "join"
            ? [joined]
            : [other, ofSides(pair, side)[1]].flatMap((each) =>
                this.withoutSide(side, side === "left" ? [gone, each] : [each, gone]),
              );
        const [first, ...rest] = orEmpty(joined, join[side], planner, whenEmpty);
        return first === joined ? [...outcomes, ...rest] : [first as Outcome, ...rest, ...outcomes];
      }, all);
    });
  }

  /** The join as a broadcast of a side that has been shuffled already, with that side's likely size. */
  private broadcastLater(build: Side, pair: Pair, sides: Pair): { size: number; outcomes: Outcome[] }[] {
    const [[rawBuilt, rawStreamed], [built, streamed]] = [ofSides(pair, build), ofSides(sides, build)];
    const size = lazy(() => runTimeSize(this.join[build], this.conf));
    const hasEarlierStages = isReplanned(rawBuilt, this.planner);
    if (
      !canBuild(this.join.type, build) ||
      runTimeThreshold(this.conf) < 0 ||
      built.stages.depth === 0 ||
      (!hasEarlierStages && size().min > runTimeThreshold(this.conf))
    )
      return [];
    const builds = hasEarlierStages
      ? merged(
          outcomesOf([rawBuilt, withoutShuffleNeed(built)], {
            reason: RUN_TIME_BROADCAST,
            hasFavourite: true,
          }),
        )
      : withoutShuffleNeed(built);
    // The other side's shuffle starts at once, unless it waits for stages of its own.
    const shuffled = withoutShuffleNeed(streamed, splitsSkewUnderBroadcasts(this.conf));
    const streams = isReplanned(rawStreamed, this.planner) ? [rawStreamed, shuffled] : [shuffled];
    const outcomes = streams.flatMap((each) =>
      this.broadcasting(build, build === "left" ? [builds, each] : [each, builds], true),
    );
    const [exchange] = built.read.kind === "shuffle" ? built.read.exchanges : [];
    const isSparse =
      !hasEarlierStages &&
      exchange !== undefined &&
      !["left", "right", "anti"].includes(this.join.type) &&
      partitionsFilled(exchange).likely < FEWEST_FILLED * likelyOf(exchange.width.count);
    return [{ size: isSparse ? Infinity : size().likely, outcomes }];
  }
}

/** A side that was shuffled for a join which has become a broadcast. */
function withoutShuffleNeed(side: Outcome, mayBeSplit = false): Outcome {
  if (side.read.kind !== "shuffle" || side.read.exchanges[0]?.origin !== "requirement") return side;
  const adapted = mayBeSplit ? { ...side.read, splits: [true] } : { ...side.read, isLocal: true };
  const parts = [adapted, side.read];
  return { ...side, read: { kind: "either", parts, reason: RUN_TIME_BROADCAST, hasFavourite: true } };
}

function splitsSkewUnderBroadcasts(conf: SqlConf): boolean {
  return behaves(conf, "skewIsSplitUnderBroadcasts") && valueOf(conf, SQL_KEYS.localShuffleReader) === false;
}
