import { bounds, exact, largest, likeliest, likelyOf, range, sum, withLikely, type Count } from "../../count";
import { treeLevels } from "../../rdd/actions";
import type { Maybe, Reason } from "../../reason";
import { behaves, mayBeAdaptive, type SqlConf } from "../conf/settings";
import type { Plan } from "../logical/plan";
import { underLastProjection, underProjections } from "../optimiser/limits";
import { runsOf, whyEitherMode } from "../physical/adaptivity";
import { merged, sourceOf } from "../physical/outcomes";
import { type Read, settle } from "../physical/read";
import { allStages, NO_STAGES, perhapsStages, type FrameStage, type Stages } from "../physical/stages";
import { partitionsFetched, sortUnder, unsortedRows } from "../physical/ordering";
import { estimateOf } from "../statistics/estimates";
import type { WriteLayout } from "./output-files";
import type { Query } from "./query";

export type FrameActionKind =
  /** Arrow's batches are made by a job over all partitions, with no shortcut for a limit or for local rows. */
  | { readonly kind: "collect" | "count"; readonly throughArrow?: boolean }
  /** A job for each partition that the iterator reaches. */
  | { readonly kind: "iterate" }
  /** Any job on its RDD. That of `treeAggregate` merges the results in further stages. */
  | { readonly kind: "foreach"; readonly mergesInTree?: boolean }
  | {
      readonly kind: "take" | "tail";
      readonly rows: Maybe<number>;
      readonly isEmptyCheck?: boolean;
      readonly isShown?: boolean;
    }
  /** A write to a database has no layout. */
  | {
      readonly kind: "write";
      readonly layout?: WriteLayout;
      readonly mayNotRun?: Reason;
      readonly likelyRuns?: boolean;
      readonly isIntoTable?: boolean;
      readonly makesTable?: "surely" | "perhaps";
      readonly part?: StatementPart;
    };

/** One of a statement's several inserts. The last one reports for all. */
export interface StatementPart {
  readonly earlierFiles: Count;
  readonly isLast: boolean;
}

const ENOUGH_ROWS: Reason = {
  text: "Spark reads more partitions until it has enough rows",
  label: "the data decides",
};

/** Whether it is an `isEmpty` that takes a row from the plan as it is, with no limit in it. */
export function isBareCheck(action: FrameActionKind, conf: SqlConf): boolean {
  const isCheck = action.kind === "take" && action.isEmptyCheck === true;
  return isCheck && behaves(conf, "isEmptyTakesOneRow") && !behaves(conf, "isEmptyGathersRows");
}

const ON_DEMAND: Reason = {
  text: "Each partition is fetched when the iterator reaches it",
  label: "read on demand",
};

const SINK_DECIDES: Reason = {
  text: "Some data sources run one task for a write without partitions, and others none",
  label: "the source decides",
};

const NOT_READ: Reason = {
  text: "For a limit of 0, Spark 2 runs only what prepares the query",
  label: "limit 0",
};

/** The step that the driver fetches from. */
export function fetchedRoot({ plan, conf }: Pick<Query, "plan" | "conf">): Plan {
  return underLastProjection(plan, conf);
}

/** `CollectLimitExec` and `TakeOrderedAndProjectExec` fetch from the tasks of this plan, without a last shuffle. */
export function collectedFrom(root: Plan): Plan {
  if (root.kind === "offset") return root.child.kind === "limit" ? collectedFrom(root.child) : root.child;
  if (root.kind !== "limit") return root;
  const sort = sortUnder(root);
  if (sort) return unsortedRows(root, sort);
  return root.child.kind === "offset" ? root.child.child : root.child;
}

/** Whether it may stop before it has read every partition, even with no limit in its plan. */
export function mayStopEarly({ kind }: FrameActionKind): boolean {
  return kind === "take" || kind === "tail" || kind === "iterate";
}

/** The stages before the last, and the last, which an action may read only in part. */
export function stagesOf(
  query: Query,
  action: FrameActionKind,
): { stages: Stages; before: Count; last: Omit<FrameStage, "purpose"> } {
  const { settled, conf } = query;
  const top = fetchedRoot(query);
  // An offset above a limit is applied to the rows that the limit fetches.
  const root = top.kind === "offset" && top.child.kind === "limit" ? top.child : top;
  const source = sourceOf(settled.read);
  const throughArrow = action.kind === "collect" && action.throughArrow;
  const isFetched = (action.kind === "collect" && !throughArrow) || "rows" in action;
  const takesFromAll = action.kind === "tail" || isBareCheck(action, conf);
  const doubted = (tasks: Count): Count =>
    query.isOnlyPlan
      ? tasks
      : likeliest([tasks, exact(0), sum([query.partitions, query.before])], query.outcomes.reason);
  const takesNothing = root.kind === "limit" && root.rows.kind === "known" && root.rows.value === 0;
  if (isFetched && takesNothing && sortUnder(root)) {
    // Its input is prepared, with its broadcasts and samples, and never read.
    const stages = perhapsStages(query.stages, NOT_READ, false);
    return { stages, before: stages.tasks, last: { source, tasks: doubted(exact(0)) } };
  }
  const isLocal = (): boolean =>
    (takesFromAll || takesTopRows(root) ? root : collectedFrom(root)).kind === "local";
  if (isFetched && (takesNothing || isLocal()))
    return { stages: NO_STAGES, before: exact(0), last: { source, tasks: doubted(exact(0)) } };
  const untilEnough = (all: Count, input: Plan, wanted: Maybe<number>): Count => {
    const { rows } = estimateOf(input, conf);
    const most = wanted.kind === "known" ? wanted.value : Infinity;
    if (all.kind === "unknown" || (wanted.kind === "known" && rows.max < most)) return all;
    const likely = Math.min(likelyOf(all), Math.max(1, Math.ceil((most * likelyOf(all)) / rows.likely) || 1));
    // No task runs for no rows.
    const least = Math.min(wanted.kind === "known" ? 1 : 0, bounds(all).min);
    return withLikely(range(least, bounds(all).max, ENOUGH_ROWS), likely);
  };
  if (isFetched && (root.kind === "limit" || root.kind === "offset") && !takesFromAll) {
    const sort = root.kind === "limit" ? sortUnder(root) : undefined;
    const runs = runsOf(collectedFrom(root), conf).map(({ outcomes, planner }) => {
      const outcome = merged(outcomes);
      const { count } = settle(outcome.read, "nothing", planner);
      return { read: outcome.read, stages: allStages(query.listings, outcome.stages), count };
    });
    const [{ read, stages }] = runs as [(typeof runs)[number]];
    const inEitherMode = (counts: Count[]): Count => likeliest(counts, whyEitherMode(conf));
    const all = inEitherMode(runs.map(({ count }) => count));
    const before = inEitherMode(runs.map((run) => run.stages.tasks));
    const wanted = action.kind === "take" && action.rows.kind === "unknown" ? action.rows : root.rows;
    return {
      stages,
      before: query.isOnlyPlan ? before : likeliest([before, exact(0)], query.outcomes.reason),
      last: {
        source: sourceOf(read),
        tasks: doubted(
          sort || root.kind === "offset" ? all : orNoJob(untilEnough(all, root.child, wanted), read),
        ),
      },
    };
  }
  const all =
    action.kind === "write" ? tasksOfWrite(settled.count, action.layout, root, conf) : settled.count;
  const tasks =
    takesFromAll && "rows" in action
      ? untilEnough(all, root, action.rows)
      : "mergesInTree" in action
        ? withTree(all)
        : all;
  if (throughArrow)
    return {
      stages: query.stages,
      before: query.before,
      last: { source, tasks: tasksAsRdd(all, root, conf) },
    };
  if (action.kind === "iterate")
    return {
      stages: perhapsStages(query.stages, ON_DEMAND),
      before: likeliest([query.before, exact(0)], ON_DEMAND),
      last: {
        source,
        tasks: likeliest([orRegathered(partitionsFetched(root, all), root, conf), exact(0)], ON_DEMAND),
      },
    };
  const mayStop =
    ("rows" in action && action.rows.kind === "unknown") ||
    (isFetched &&
      query.plans.some(
        (plan) => /^(local|limit|offset)$/.test(fetchedRoot({ plan, conf }).kind) && plan !== query.plan,
      ));
  return {
    stages: query.stages,
    before: query.before,
    last: {
      source,
      tasks: mayStop
        ? likeliest([tasks, exact(0)], ENOUGH_ROWS)
        : isFetched
          ? orNoJob(isBareCheck(action, conf) ? tasksAsRdd(tasks, root, conf) : tasks, query.outcome.read)
          : tasks,
    },
  };
}

/** A write of no partitions to files still runs one task, for the schema. */
function tasksOfWrite(partitions: Count, layout: WriteLayout | undefined, root: Plan, conf: SqlConf): Count {
  const atLeastOne = largest([partitions, exact(1)]);
  const tasks = layout ? atLeastOne : likeliest([partitions, atLeastOne], SINK_DECIDES);
  const hasOwnWriter = !layout || layout.table !== undefined;
  return hasOwnWriter && mayBeAdaptive(conf) ? orUngathered(tasks, root, conf, false) : tasks;
}

function takesTopRows(root: Plan): boolean {
  return root.kind === "limit" && sortUnder(root) !== undefined;
}

const ONE_ALREADY: Reason = {
  text: "The limit at the top of a query takes the rows of a single partition without a shuffle",
  label: "may not shuffle",
};

/** `CollectLimitExec` as an RDD, which `isEmpty` reads, and a source's own writer once the query is planned again. */
function orUngathered(gathering: Count, top: Plan, conf: SqlConf, isLikely: boolean): Count {
  const root = underProjections(top.kind === "write" ? top.child : top);
  if ((root.kind !== "limit" && root.kind !== "offset") || takesTopRows(root)) return gathering;
  const inputs = runsOf(collectedFrom(root), conf).flatMap(({ outcomes, planner }) =>
    outcomes.all
      .filter(({ partitioning }) => partitioning.kind !== "single")
      .map(({ read }) => settle(read, "nothing", planner).count),
  );
  if (inputs.every((count) => bounds(count).min > 1)) return gathering;
  const isSpared = isLikely && inputs[0] !== undefined && likelyOf(inputs[0]) === 1;
  return likeliest(isSpared ? [exact(0), gathering] : [gathering, exact(0)], ONE_ALREADY);
}

const GATHERED_AGAIN: Reason = {
  text: "Before Spark 3.2 the limit at the top of a query shuffles even the rows of a single partition",
  label: "may shuffle",
};

/** The same operator in earlier releases. */
function orRegathered(tasks: Count, root: Plan, conf: SqlConf): Count {
  if (root.kind !== "limit" || takesTopRows(root) || behaves(conf, "firstRowsStayInOnePartition"))
    return tasks;
  const isSingle = runsOf(root.child, conf).some(({ outcomes }) =>
    outcomes.all.some(({ partitioning }) => partitioning.kind === "single"),
  );
  return isSingle ? likeliest([sum([tasks, exact(1)]), tasks], GATHERED_AGAIN) : tasks;
}

/** The last stage of a query that is read as an RDD, where a limit at its top has no shortcut. */
function tasksAsRdd(planned: Count, root: Plan, conf: SqlConf): Count {
  return orRegathered(orUngathered(partitionsFetched(root, planned), root, conf, true), root, conf);
}

const LEFT_ON_DRIVER: Reason = {
  text: "If adaptive execution drops all but local rows, the driver has them without a job",
  label: "adaptive",
};

function orNoJob(tasks: Count, root: Read): Count {
  const alternatives = (read: Read): Read[] =>
    read.kind === "either" ? read.parts.flatMap(alternatives) : [read];
  const at = alternatives(root).findIndex((read) => read.kind === "fixed" && read.isOnDriver);
  return at < 0 ? tasks : likeliest(at === 0 ? [exact(0), tasks] : [tasks, exact(0)], LEFT_ON_DRIVER);
}

function withTree(partitions: Count): Count {
  const tasksOf = (count: number): number => treeLevels(count, 2).reduce((all, width) => all + width, count);
  if (partitions.kind === "exact") return exact(tasksOf(partitions.value));
  if (partitions.kind === "unknown") return partitions;
  // The one level of a tree of this depth is narrower than the square root.
  const { min, max, reason } = partitions;
  return withLikely(range(min, max + Math.ceil(Math.sqrt(max)), reason), tasksOf(likelyOf(partitions)));
}
