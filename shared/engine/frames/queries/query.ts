import { type Count, likelyOf, sum, withLikely } from "../../count";
import { amount } from "../../data/amount";
import { lazy } from "../../lazy";
import type { Context } from "../../plan";
import { attempt, giveUp, type Reason, unknown } from "../../reason";
import { COORDINATED, mayBeCoordinated } from "../adaptive/coalescing";
import { behaves, type SqlConf } from "../conf/settings";
import { unmodelledSetting } from "../conf/unmodelled";
import { TRUE } from "../logical/expression";
import { containing, hasRole, partsOf } from "../logical/expression-walks";
import { type Plan, unknownPlan } from "../logical/plan";
import { expressionsOf, nodesOf, subqueriesOf } from "../logical/plan-walks";
import { rootRepartitionOf } from "../optimiser/local-relations";
import { mergingIn } from "../optimiser/merged-subplans";
import { optimise } from "../optimiser/optimiser";
import { type Run, runsOf, whyEitherMode } from "../physical/adaptivity";
import { scansIn } from "../physical/leaves";
import { merged, type Outcome, type Outcomes, outcomesOf } from "../physical/outcomes";
import { allStages, type Stages } from "../physical/stages";
import { eitherCount, leavesOf, type NamedScan, settle, type Settled } from "../physical/read";
import { hull } from "../statistics/catalyst-size";
import { assumedColumn, type ColumnEstimate, estimateFrom, type Rows, rowsOf } from "../statistics/estimate";
import { estimateOf } from "../statistics/estimates";
import { doubted } from "../statistics/sample";
import { TOO_LARGE, withinEffort } from "../values/effort";
import { fingerprintOf } from "../values/fingerprints";
import { dealingIds, hashOf } from "../values/identities";
import { memoised } from "../values/memoised";
import { type CachedPlan, withCachedData } from "./cached-data";
import { partitionListings } from "./listings";

/** A session at one point of a job. */
export interface FrameSetting extends SqlConf {
  readonly cached: readonly CachedPlan[];
}

/** `QueryExecution`: how a plan runs. */
export interface Query {
  /** As optimised, in the likely way. */
  readonly plan: Plan;
  /** That one, and the others that were tried. */
  readonly plans: readonly Plan[];
  /** Whether the optimiser can give no other plan. */
  readonly isOnlyPlan: boolean;
  readonly conf: SqlConf;
  /** Where there may be other plans: why, and whether those may give other rows. */
  readonly guess?: { readonly reason: Reason; readonly changesRows: boolean };
  readonly partitions: Count;
  /** All the ways in which it may run, as one. */
  readonly outcome: Outcome;
  readonly outcomes: Outcomes;
  readonly settled: Settled;
  /** The tasks of the stages before the last. */
  readonly before: Count;
  /** Those stages, in the likely plan. */
  readonly stages: Stages;
  /** Those of them that list the partitions of tables. Adaptive execution does not wait for them. */
  readonly listings: Stages;
  readonly scans: readonly NamedScan[];
  /** Widens a count by what the planning left out. */
  widen(count: Count): Count;
  /** Over the output of `plan`, and with bounds that hold for every plan. */
  rows(): Rows;
}

const TOO_MANY_PLANS: Reason = {
  text: "The query has more open conditions and branches than are tried",
  label: "past a limit",
  cause: { kind: "limit" },
};

/** Whatever is built on one of these is past the limit too. */
const tooLarge = new WeakSet<Plan>();

export function planQuery(analysed: Plan, setting: FrameSetting): Query {
  const { context, settings, cached } = setting;
  const { memory } = context.environment;
  if (!memory) return planAnew(analysed, setting);
  const key = hashOf([
    printOfContext(context),
    fingerprintOf(settings),
    fingerprintOf(analysed),
    fingerprintOf(cached),
  ]);
  // A query that is recalled draws no ids, so one that is planned must not draw on those that are dealt.
  return memory.recall(key, () => dealingIds(undefined, () => planAnew(analysed, setting)));
}

const printOfContext = memoised(({ environment, settings }: Context) =>
  fingerprintOf({ ...environment, files: undefined, memory: undefined, settings }),
);

function planAnew(analysed: Plan, setting: FrameSetting): Query {
  const result = attempt(() =>
    nodesOf(analysed).some((node) => tooLarge.has(node))
      ? giveUp(TOO_LARGE)
      : withinEffort(setting.context, () => queryOf(analysed, setting)),
  );
  if (result.kind === "known") return result.value;
  if (result.reason === TOO_LARGE) tooLarge.add(analysed);
  return queryOf(unknownPlan(result.reason), { ...setting, cached: [] });
}

function queryOf(analysed: Plan, setting: FrameSetting): Query {
  const conf = { context: setting.context, settings: setting.settings };
  const optimised = optimise(withCachedData(analysed, setting.cached, conf), conf, (first) => {
    const [{ outcomes, planner }] = runsOf(first, conf);
    const { count } = settle(merged(outcomes).read, "nothing", planner);
    return count.kind === "unknown" && count.likely === undefined;
  });
  const runs = optimised.plans.flatMap((each) => runsOf(each, conf));
  const [first] = runs as [Run];
  const doubt = {
    reason: (optimised.plans.length > 1 && optimised.reason) || whyEitherMode(conf),
    hasFavourite: optimised.hasFavourite,
  };
  const outcomes =
    runs.length === 1
      ? first.outcomes
      : outcomesOf(
          runs.flatMap((run) => run.outcomes.all),
          doubt,
          ...runs.map((run) => run.outcomes),
        );
  const all = runs.map((run) => settle(merged(run.outcomes).read, "nothing", run.planner));
  const settled = {
    ...(all[0] as Settled),
    count: eitherCount(
      all.map(({ count }) => count),
      doubt,
    ),
    filled: () => hull(all.map((each) => each.filled())),
  };
  const outcome = merged(outcomes);
  const mayShuffleMore =
    mayBeCoordinated(conf) &&
    optimised.plans.some((each) => nodesOf(each).some(({ kind }) => kind === "join"));
  const gap = !optimised.isComplete
    ? TOO_MANY_PLANS
    : (unmodelledSetting(conf, () => mayJoin(analysed)) ??
      sqlFunctionIn(analysed, conf) ??
      (mayShuffleMore ? COORDINATED : undefined));
  const widen = (count: Count): Count =>
    gap && count.kind !== "unknown" ? withLikely(unknown(gap), likelyOf(count)) : count;
  const isAskedFor =
    optimised.plans.every((each) => rootRepartitionOf(each)?.kind === "repartition") &&
    leavesOf(outcome.read).every(
      (read) => read.kind === "shuffle" && read.exchanges.every(({ origin }) => origin === "number"),
    );
  const listings = lazy(() => partitionListings(optimised.plans, conf));
  const before = lazy(() => {
    const each = runs.map((run) => tasksBefore(run.outcomes));
    const tasks = sum([eitherCount(each, doubt), listings().tasks]);
    const merging = optimised.plans.map(mergingIn).find(Boolean);
    return widen(merging ? withLikely(unknown(merging), likelyOf(tasks)) : tasks);
  });
  const [likely] = optimised.plans;
  return {
    plan: likely,
    plans: optimised.plans,
    isOnlyPlan: optimised.plans.length === 1 && !gap,
    conf,
    get guess() {
      const reason = gap ?? (optimised.plans.length > 1 ? optimised.reason : undefined);
      return reason && { reason, changesRows: nodesOf(analysed).some(({ kind }) => kind === "choice") };
    },
    partitions: isAskedFor ? settled.count : widen(settled.count),
    outcome,
    outcomes,
    settled,
    get before() {
      return before();
    },
    get stages() {
      return allStages(listings(), merged(first.outcomes).stages);
    },
    get listings() {
      return listings();
    },
    scans: scansIn(likely, conf),
    widen,
    rows: lazy(() => {
      const own = estimateOf(likely, conf);
      if (optimised.plans.length === 1 && optimised.isComplete) return own;
      const rows = optimised.isComplete
        ? hull(optimised.plans.map((each) => estimateOf(each, conf).rows))
        : amount(0, Infinity, own.rows.likely);
      const loosened = (index: number): ColumnEstimate => ({
        ...assumedColumn(own.output[index] ?? TRUE, rows),
        distinct: amount(0, Infinity, own.column(index).distinct.likely),
        bytes: amount(0, Infinity, own.column(index).bytes.likely),
      });
      return rowsOf(estimateFrom(rows, doubted(own.sample, false), loosened, own.basis), own.output);
    }),
  };
}

const callsUnknownFunction = containing((part) => hasRole(part, "unseen") && part.name === "function");

/** One that CREATE FUNCTION has defined in SQL may hold subqueries. */
function sqlFunctionIn(root: Plan, conf: SqlConf): Reason | undefined {
  const calls = behaves(conf, "functionsInSql")
    ? nodesOf(root).flatMap(expressionsOf).filter(callsUnknownFunction)
    : [];
  return partsOf(calls, (part) => hasRole(part, "unseen"))[0]?.reason;
}

/** Each way is added up alone, since the stages of two ways never both run. */
function tasksBefore(outcomes: Outcomes): Count {
  return eitherCount(
    outcomes.all.map(({ stages }) => stages.tasks),
    outcomes,
  );
}

/** Subqueries and set operators become joins, and a step that we do not see into may hold one. */
function mayJoin(analysed: Plan): boolean {
  return nodesOf(analysed).some(
    (node) =>
      /^(join|intersect|except|unseen|unknown|stored)$/.test(node.kind) || subqueriesOf(node).length > 0,
  );
}
