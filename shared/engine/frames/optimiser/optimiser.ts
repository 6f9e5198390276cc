import type { Settings } from "../../cluster/settings";
import type { Context } from "../../plan";
import type { Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import { type Plan, withOutput } from "../logical/plan";
import { canonicalOf, mapChildren, nodesOf, replaceSubqueries } from "../logical/plan-walks";
import { spend } from "../values/effort";
import { memoisedBriefly, memoisedUnder } from "../values/memoised";
import {
  CollapseGroupedSumOfCount,
  CountNoNulls,
  EliminateDistinct,
  OptimizeOneRowPlan,
  RemoveLiteralFromGroupExpressions,
  RemoveRedundantAggregates,
  RewriteDistinctAggregates,
  RewriteDistinctAggregatesEarly,
} from "./aggregates";
import { CollapseProject, ColumnPruning, RemoveNoopOperators } from "./columns";
import { SimplifyExpressions } from "./conditions";
import { DoubtFetchedConstants, EliminateWindowPartitions, FoldablePropagation } from "./constants";
import { InferFiltersFromConstraints } from "./constraints";
import { CollectFiltersAtScans } from "./costly-columns";
import { PartitionPruning, RevokeStalePruning } from "./dynamic-pruning";
import { FinishAnalysis, hintOn, PullOutNondeterministic, SettleChoices } from "./finish-analysis";
import { InferFiltersFromGenerate } from "./generators";
import { DoubtUnusedSides, EliminateOuterJoin, ReorderJoin } from "./joins";
import { DoubtFilteredKeyTypes, DoubtKeyTypes, DoubtOpenKeyTypes, withFloatingKeysApart } from "./key-types";
import {
  DoubtRepeatedParts,
  DoubtWriterProjections,
  EliminateLimits,
  ExtractPythonUDFs,
  InferWindowGroupLimit,
  LimitOneThroughDistinct,
  LimitPushDown,
  DoubtLimitsBesideEmpty,
  OptimizeLimitZero,
  PushProjectionThroughLimit,
  LimitThroughOffset,
} from "./limits";
import {
  ConvertToLocalRelation,
  KeepEmptyStages,
  MarkRootRepartition,
  PropagateEmptyRelation,
  PropagateEmptyRelationEarly,
} from "./local-relations";
import { DoubtMergedSubplans } from "./merged-subplans";
import { NestedColumnAliasing } from "./nested-columns";
import { CollapseRepartition, EliminateSorts, MarkRepeatedSorts, withoutTopSort } from "./ordering";
import { patternsIn } from "./patterns";
import {
  PruneFilters,
  PruneFiltersButNull,
  PushDownPredicates,
  PushExtraPredicateThroughJoin,
  PushPredicateThroughJoin,
  PushSubqueryThroughJoin,
} from "./predicates";
import { isDeterministic, type Optimiser, type Rule, up } from "./rule";
import { PushDownLeftSemiAntiJoin } from "./semi-joins";
import {
  CombineDistinctUnions,
  CombineUnions,
  PushProjectionThroughUnion,
  RemoveNoopUnion,
  ReplaceSetOperators,
} from "./set-operators";
import { MarkSparedShuffles } from "./spared-shuffles";
import {
  DoubtUnusedSubqueries,
  DropRepeatedKeys,
  RewriteCorrelatedScalarSubquery,
  RewritePredicateSubquery,
} from "./subqueries";
import { TimeWindowing } from "./time-windows";
import { firstTwinOf } from "./twins";
import { DoubtUnseenColumns, DoubtUnseenFilters } from "./unseen";
import { CollapseWindow, PullUpProjectAliasThroughWindow, TransposeWindow } from "./windows";

const MOST_ROUNDS = 30;
const MOST_RUNS = 48;
/** Over all the runs, since each plan is then planned physically. */
const MOST_PLANNED_JOINS = 120;

const OPERATORS = [
  PushProjectionThroughUnion,
  PushProjectionThroughLimit,
  ReorderJoin,
  EliminateOuterJoin,
  PushSubqueryThroughJoin,
  PushDownPredicates,
  PushDownLeftSemiAntiJoin,
  LimitOneThroughDistinct,
  LimitThroughOffset,
  ColumnPruning,
  NestedColumnAliasing,
  CollapseRepartition,
  CollapseProject,
  EliminateLimits,
  CombineUnions,
  CollapseWindow,
  TransposeWindow,
  PullUpProjectAliasThroughWindow,
  EliminateWindowPartitions,
  FoldablePropagation,
  SimplifyExpressions,
  CountNoNulls,
  PruneFiltersButNull,
  RewriteCorrelatedScalarSubquery,
  RemoveRedundantAggregates,
  RemoveNoopOperators,
];

/** Those of Catalyst's rules that can move a count, a size or a scan, in its order. A list runs until it changes nothing. */
const BATCHES: readonly (Rule | readonly Rule[])[] = [
  SettleChoices,
  up(["subquery"], optimizeSubqueries),
  TimeWindowing,
  PullOutNondeterministic,
  FinishAnalysis,
  EliminateDistinct,
  RewriteDistinctAggregatesEarly,
  DoubtUnseenColumns,
  DoubtFetchedConstants,
  [
    { ...RemoveNoopOperators, since: "unionsCombineThroughNoops" },
    CombineDistinctUnions,
    CombineUnions,
    RemoveNoopUnion,
  ],
  OptimizeLimitZero,
  [ConvertToLocalRelation, MarkRootRepartition, PropagateEmptyRelationEarly],
  ReplaceSetOperators,
  DoubtKeyTypes,
  RemoveLiteralFromGroupExpressions,
  DoubtUnusedSubqueries,
  OPERATORS,
  PruneFilters,
  DoubtUnusedSides,
  InferFiltersFromGenerate,
  DoubtFilteredKeyTypes,
  InferFiltersFromConstraints,
  OPERATORS,
  PruneFilters,
  PushExtraPredicateThroughJoin,
  [PushDownPredicates],
  CollapseGroupedSumOfCount,
  EliminateSorts,
  DoubtLimitsBesideEmpty,
  RewriteDistinctAggregates,
  [ConvertToLocalRelation, MarkRootRepartition, PropagateEmptyRelation],
  OptimizeOneRowPlan,
  RewritePredicateSubquery,
  [
    { ...PushPredicateThroughJoin, since: "subqueryConditionsGoDown" },
    ColumnPruning,
    NestedColumnAliasing,
    CollapseProject,
    RemoveNoopOperators,
  ],
  CollectFiltersAtScans,
  DropRepeatedKeys,
  // Again, for the joins that subqueries have become.
  DoubtKeyTypes,
  ExtractPythonUDFs,
  DoubtRepeatedParts,
  DoubtWriterProjections,
  DoubtUnseenFilters,
  PartitionPruning,
  [{ ...PushDownPredicates, since: "dynamicPartitionPruning" }],
  RevokeStalePruning,
  InferWindowGroupLimit,
  DoubtOpenKeyTypes,
  DoubtMergedSubplans,
  // Adaptive execution marks it again, in the optimised plan.
  MarkRootRepartition,
  KeepEmptyStages,
  MarkSparedShuffles,
  MarkRepeatedSorts,
  // Catalyst has it among the operators. Last, no other rule need know its step.
  LimitPushDown,
];

/** A subquery may end as a side of a join, so it goes through the rules before the query around it does. */
function optimizeSubqueries(node: Plan, optimiser: Optimiser): Plan {
  return replaceSubqueries(node, (subquery) => {
    const inner = withoutTopSort(withFloatingKeysApart(optimiser.optimise(subquery.plan), optimiser));
    return {
      ...subquery,
      plan: withOutput(inner, subquery.plan.output),
      hint: hintOn(subquery.plan, optimiser),
      isRandom: behaves(optimiser, "subqueriesMayBeRandom") && !nodesOf(inner).every(isDeterministic),
    };
  });
}

/** What the optimiser may make of a plan. There are several where it needs a fact that we lack. */
export interface Optimised {
  /** The first is the likely one, if `hasFavourite`. */
  readonly plans: readonly [Plan, ...Plan[]];
  readonly hasFavourite: boolean;
  readonly reason?: Reason;
  /** False where there are more than we try. */
  readonly isComplete: boolean;
}

/**
 * Only inside `attempt`. Runs the rules once for each combination of answers to the questions that they ask,
 * unless the first plan has no bounds, which no other could then give it.
 */
export function optimise(analysed: Plan, conf: SqlConf, isUnbounded: (first: Plan) => boolean): Optimised {
  const plans: Plan[] = [];
  const pending: ReadonlyMap<number, number>[] = [new Map()];
  const joins = nodesOf(analysed).filter(({ kind }) => kind === "join").length;
  const mostRuns = Math.min(MOST_RUNS, Math.max(2, MOST_PLANNED_JOINS / joins));
  let [reason, hasFavourite]: [Reason | undefined, boolean] = [undefined, true];
  for (let given = pending.shift(); given; given = pending.shift()) {
    const answers = new Map(given);
    const run = new Run(conf, (key, why, alternatives = 2, isFavoured = true) => {
      reason ??= why;
      hasFavourite &&= isFavoured;
      if (answers.has(key)) return answers.get(key) ?? 0;
      for (let other = 1; other < alternatives; other++) pending.push(new Map(answers).set(key, other));
      answers.set(key, 0);
      return 0;
    });
    plans.push(run.optimise(analysed));
    // Without them all there are no bounds, and the first is enough for an estimate.
    const [first] = plans as [Plan];
    if (
      plans.length + pending.length > mostRuns ||
      (plans.length === 1 && pending.length > 0 && isUnbounded(first))
    )
      return { plans: [first], reason, hasFavourite, isComplete: false };
  }
  const [first = analysed, ...others] = new Map(plans.map((each) => [identityOf(each, conf), each])).values();
  return { plans: [first, ...others], reason, hasFavourite, isComplete: true };
}

/** What the rules made of a node, each at its place in `RULES`. */
type Rewrites = (Plan | undefined)[];

const RULES = new Map([...new Set(BATCHES.flat())].map((rule, index) => [rule, index]));

/** Rewrites that asked no question hold in every run, and for every DataFrame that is built on the same steps. */
const settledRewrites = memoisedUnder<Settings, (node: Plan) => Rewrites>(() =>
  memoisedBriefly(() => new Array(RULES.size)),
);

class Run implements Optimiser {
  readonly context: Context;
  readonly settings: Settings;
  private readonly settledOf: (node: Plan) => Rewrites;
  private readonly guessed = new Map<Plan, Rewrites>();
  private questions = 0;

  constructor(
    conf: SqlConf,
    private readonly answer: Optimiser["decide"],
  ) {
    this.context = conf.context;
    this.settings = conf.settings;
    this.settledOf = settledRewrites(conf.settings, conf);
  }

  decide(...question: Parameters<Optimiser["decide"]>): number {
    this.questions++;
    return this.answer(...question);
  }

  optimise(root: Plan): Plan {
    return BATCHES.reduce(
      (node: Plan, batch) =>
        "rewrite" in batch ? this.inTurn([batch], node, 1) : this.inTurn(batch, node, MOST_ROUNDS),
      firstTwinOf(root),
    );
  }

  private inTurn(rules: readonly Rule[], root: Plan, rounds: number): Plan {
    let node = root;
    let patterns = patternsIn(node);
    for (let round = 0; round < rounds; round++) {
      const before = node;
      for (const rule of rules) {
        if ((patterns & rule.needs) === 0 || (rule.since && !behaves(this, rule.since))) continue;
        node = this.transformer(rule)(node);
        patterns = patternsIn(node);
      }
      // Some rules undo each other, as pruning and removing a projection do. That shows only in later rounds.
      if (node === before || (round > 1 && canonicalOf(node) === canonicalOf(before))) break;
    }
    return node;
  }

  private transformer(rule: Rule): (node: Plan) => Plan {
    const { settledOf, guessed } = this;
    const index = RULES.get(rule) as number;
    const transform = (node: Plan): Plan => {
      if ((patternsIn(node) & rule.needs) === 0) return node;
      const settled = settledOf(node);
      const remembered = settled[index] ?? guessed.get(node)?.[index];
      if (remembered && !settled[index]) this.questions++;
      if (remembered) return remembered;
      spend(this.context, 1);
      const asked = this.questions;
      const rewritten = rule.rewrite(rule.direction === "up" ? mapChildren(node, transform) : node, this);
      const own = rewritten === node ? node : firstTwinOf(rewritten);
      const below = rule.direction === "down" ? mapChildren(own, transform) : own;
      const result = below === own ? own : firstTwinOf(below);
      if (asked !== this.questions && !guessed.has(node)) guessed.set(node, []);
      (asked === this.questions ? settled : (guessed.get(node) as Rewrites))[index] = result;
      return result;
    };
    return transform;
  }
}

/** In early releases equal plans may differ in the aliases that stay, and so in their layout or in what they reuse. */
function identityOf(root: Plan, conf: SqlConf): string {
  const nodes = behaves(conf, "exchangesAreReusedUnderAliases") ? [] : nodesOf(root);
  const kept = nodes.flatMap(({ output }) => output.filter(({ isCopy }) => isCopy === false));
  return `${canonicalOf(root)} ${kept.length}`;
}
