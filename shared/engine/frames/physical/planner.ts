import type { Settings } from "../../cluster/settings";
import { combine, likeliest } from "../../count";
import { known, type Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import type { Subquery } from "../logical/expression";
import { referencesIn } from "../logical/expression-walks";
import { plan, type Plan } from "../logical/plan";
import { canonicalOf, childrenOf, expressionsOf, subqueriesOf } from "../logical/plan-walks";
import { foldedOverLocalRows } from "../optimiser/local-relations";
import { scannedBy } from "../statistics/estimates";
import { hashOf } from "../values/identities";
import { memoised, memoisedBriefly, memoisedUnder } from "../values/memoised";
import { planAggregate } from "./aggregates";
import { planJoin } from "./joins";
import { planLocal, planOneRow, planRange, planRdd, planScan, planStored, planUnknown } from "./leaves";
import { orFromLog } from "./log-answers";
import { partitionsFetched, planLimit, planSort, planWindow } from "./ordering";
import { atMost, merged, type Outcome, type Outcomes, outcomesOf, type Planner, sourceOf } from "./outcomes";
import { allStages, perhapsStages, withStage, withTasks } from "./stages";
import { settle, type Uncertainty } from "./read";
import { NOT_REPLANNED } from "./requirements";
import { narrowStep, planCoalesce, planObjects, planRepartition, planUnseen } from "./steps";
import { planUnion } from "./unions";
import { afterWorker, hasWorkerStep, perhapsAfterWorker } from "./worker-steps";

/** `SparkPlanner`: the ways in which an optimised plan may run. */
export function plannerFor(conf: SqlConf, isAdaptive: boolean): Planner {
  return planners(conf.settings, conf)[Number(isAdaptive)] as Planner;
}

const planners = memoisedUnder((_: Settings, { context, settings }) => {
  const conf = { context, settings };
  return [newPlanner(conf, false), newPlanner(conf, true, newPlanner(conf, true))];
});

function newPlanner(conf: SqlConf, isAdaptive: boolean, keepingEmpty?: Planner): Planner {
  const planner: Planner = {
    conf,
    isAdaptive,
    keepingEmpty,
    plan: memoisedBriefly((node) => thinned(node, withSubqueries(node, withWorkers(node, planner), planner))),
  };
  return planner;
}

/** A join tries every pair of its sides' outcomes, so above this many joins only the likely one is kept apart. */
const MOST_DETAILED_JOINS = 4;

const joinsIn: (node: Plan) => number = memoised((node) =>
  childrenOf(node).reduce((joins, child) => joins + joinsIn(child), Number(node.kind === "join")),
);

function thinned(node: Plan, outcomes: Outcomes): Outcomes {
  return outcomes.all.length > 2 && joinsIn(node) > MOST_DETAILED_JOINS ? atMost(outcomes, 2) : outcomes;
}

function withWorkers(node: Plan, planner: Planner): Outcomes {
  if (!hasWorkerStep(node)) return planStep(node, planner);
  if (["project", "filter", "generate", "repartition"].includes(node.kind))
    return afterWorker(planStep(node, planner));
  const inputs = childrenOf(node);
  const planInput = (each: Plan): Outcomes =>
    inputs.includes(each) ? perhapsAfterWorker(planner.plan(each)) : planner.plan(each);
  return perhapsAfterWorker(planStep(node, { ...planner, plan: planInput }));
}

function planStep(node: Plan, planner: Planner): Outcomes {
  const source = node.kind === "project" ? node.child : node;
  const scanned = scannedBy(source, planner.conf);
  if (scanned && (source === node || scanned.relation.relation.buckets)) {
    const needed =
      node.kind === "project"
        ? [...referencesIn([...expressionsOf(node), ...expressionsOf(source)]).values()]
        : node.output;
    const scan = planScan(scanned, needed, planner);
    const filtered =
      source.kind === "filter" && scanned.conjuncts.length > 0 ? narrowStep(source, scan, planner) : scan;
    return node.kind === "project"
      ? narrowStep(node, withSubqueries(source, filtered, planner), planner)
      : filtered;
  }
  switch (node.kind) {
    case "local":
      return planLocal(node, planner);
    case "one-row":
      return planOneRow();
    case "range":
      return planRange(node, planner);
    case "rdd":
      return planRdd(node);
    case "stored":
      return planStored(node, planner);
    case "unknown":
      return planUnknown(node);
    case "aggregate":
      return orFromLog(node, planAggregate(node, planner), planner);
    case "window":
      return planWindow(node, planner);
    case "sort":
      return planSort(node, planner);
    case "limit":
    case "offset":
      return planLimit(node, planner);
    case "coalesce":
      return planCoalesce(node, planner);
    case "repartition":
      return planRepartition(node, planner);
    case "objects":
      return planObjects(node, planner);
    case "unseen":
      return planUnseen(node, planner);
    case "join":
      return orAllKept(node, planJoin(node, planner), planner);
    case "union":
      return orAllKept(node, planUnion(node, planner), planner);
    case "filter":
      return orFolded(node, narrowStep(node, planner.plan(node.child), planner), planner);
    default:
      if ("child" in node) return narrowStep(node, planner.plan(node.child), planner);
      throw new Error(`The optimiser has left a step of the kind ${node.kind}`);
  }
}

/** A new plan is refused as a whole, so an input that keeps its empty stages makes the others keep theirs. */
function orAllKept(node: Plan, outcomes: Outcomes, planner: Planner): Outcomes {
  const { keepingEmpty } = planner;
  const isKept = (input: Plan): boolean => planner.plan(input).reason === NOT_REPLANNED.reason;
  return keepingEmpty && childrenOf(node).some(isKept)
    ? outcomesOf([...keepingEmpty.plan(node).all, ...outcomes.all], NOT_REPLANNED)
    : outcomes;
}

const FOLDED_AGAIN: Uncertainty = {
  reason: {
    text: "Adaptive execution filters local rows on the driver, if another stage ends first",
    label: "adaptive",
  },
  hasFavourite: true,
};

/** A filter that came to stand over local rows too late for the optimiser. */
function orFolded(node: Plan, plain: Outcomes, planner: Planner): Outcomes {
  const isAsked = planner.isAdaptive && behaves(planner.conf, "localRowsAreFoldedAgain");
  const folded = isAsked && foldedOverLocalRows(node, planner.conf);
  return folded ? outcomesOf([...planner.plan(folded).all, ...plain.all], FOLDED_AGAIN) : plain;
}

const SUBQUERY: Reason = {
  text: "Spark may merge subqueries, and stops reading one when it has enough rows",
  label: "a subquery",
};

/** A subquery that did not become a join runs as a job of its own, as does the other side of a dynamic pruning that is not reused. */
function withSubqueries(node: Plan, outcomes: Outcomes, planner: Planner): Outcomes {
  const relation = node.kind === "filter" ? node.child : node;
  const pruners =
    relation.kind === "relation" && planner.isAdaptive
      ? (relation.dynamic ?? []).map(({ source }) => source)
      : [];
  const jobs = [...subqueriesOf(node).map(planToRun), ...pruners].map((inner) => {
    const { read, stages } = merged(planner.plan(inner));
    const isPruner = pruners.includes(inner);
    const all = withStage(stages, hashOf(["subquery", canonicalOf(inner)]), {
      purpose: isPruner ? "keys for dynamic pruning" : "subquery",
      source: sourceOf(read),
      tasks: partitionsFetched(inner, settle(read, "nothing", planner).count),
    });
    // Its shuffles may or may not be those of the query, and a filter that is copied may run it again.
    const copies = behaves(planner.conf, "subqueriesAreReused") && node.kind !== "join" ? 1 : MOST_COPIES;
    const own = withTasks(
      all,
      (once) => likeliest([once, combine([once], ([tasks = 0]) => copies * tasks)], SUBQUERY),
      (key) => hashOf(["in a subquery", key]),
    );
    return perhapsStages(own, SUBQUERY, !isPruner);
  });
  if (jobs.length === 0) return outcomes;
  return {
    ...outcomes,
    all: outcomes.all.map((outcome) => ({ ...outcome, stages: allStages(outcome.stages, ...jobs) })) as [
      Outcome,
      ...Outcome[],
    ],
  };
}

const MOST_COPIES = 4;

/** `RewriteNonCorrelatedExists` asks for one row. */
function planToRun({ form, plan: child }: Subquery): Plan {
  return form === "exists" ? plan({ kind: "limit", child, rows: known(1) }) : child;
}
