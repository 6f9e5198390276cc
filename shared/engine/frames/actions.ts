import { bounds, exact, largest, likeliest, likelyOf, sum, type Count } from "../count";
import type { Action } from "../dataset";
import { MOST_ROWS, paragraph, reasonBlocks, shortTable } from "../explanation";
import { formatAmount, formatBytes, formatCount, formatNumber, plural } from "../format";
import { lazy } from "../lazy";
import type { Call } from "../plan";
import { isSameReason, known, type Reason } from "../reason";
import { applied, STAR } from "./analyser/column";
import { analysed } from "./analyser/resolve";
import { select } from "./analyser/select";
import { behaves, type SqlConf } from "./conf/settings";
import { countLabel, headlineOf, type Frame } from "./frame";
import { plan, project, type Plan } from "./logical/plan";
import { perhapsStages, type FrameStage } from "./physical/stages";
import { areSameCaches } from "./queries/cached-data";
import { isBareCheck, mayStopEarly, stagesOf, type FrameActionKind } from "./queries/fetching";
import { outputOf, writeOf, type Output, type WriteLayout } from "./queries/output-files";
import { planQuery, type FrameSetting, type Query } from "./queries/query";
import { repairStages } from "./queries/read-jobs";
import { asShown } from "./queries/showing";

export interface FrameAction extends Action {
  readonly query: Query;
  readonly mayStopEarly: boolean;
  readonly output?: Output;
  readonly layout?: WriteLayout;
  readonly stages: readonly FrameStage[];
}

/** What else an action's line runs, or may have run before. */
export interface SideJobs {
  /** Those of a read on the same line. They count among its tasks. */
  readonly onLine: readonly FrameStage[];
  /** Those of reads on earlier lines. */
  readonly earlier: readonly FrameStage[];
  /** Why the stages before the last may not run again. */
  readonly reuse?: Reason;
  /** Under which the DataFrame may have been planned already. */
  readonly firstSetting?: FrameSetting;
}

export const PLANNED_BEFORE: Reason = {
  text: "A DataFrame keeps the plan that it first got, though settings or caches have changed since",
  label: "planned earlier",
};

export function isSameSetting(first: FrameSetting, second: FrameSetting): boolean {
  return first.settings === second.settings && areSameCaches(first.cached, second.cached);
}

/** As a DataFrame, it is planned when it is first asked about. */
export function frameAction(
  { op, origin }: Call,
  frame: Frame,
  action: FrameActionKind,
  setting: FrameSetting,
  side: SideJobs,
): FrameAction {
  const planned = lazy(() => planAction(op, frame, action, setting, side));
  return {
    op,
    origin,
    dataset: frame,
    mayStopEarly: mayStopEarly(action),
    layout: action.kind === "write" ? action.layout : undefined,
    get query() {
      return planned().query;
    },
    get tasks() {
      return planned().tasks;
    },
    get output() {
      return planned().output;
    },
    get outputFiles() {
      return planned().outputFiles;
    },
    get stages() {
      return planned().stages;
    },
    label: () => planned().label(),
    explain: () => planned().explain(),
  };
}

function planAction(
  op: string,
  frame: Frame,
  action: FrameActionKind,
  setting: FrameSetting,
  side: SideJobs,
): Omit<FrameAction, keyof Call | "dataset" | "mayStopEarly"> {
  // In Spark 2, `isEmpty` is the count of a limit of 1.
  const isCounted = action.kind === "take" && action.isEmptyCheck && !behaves(setting, "isEmptyTakesOneRow");
  const input = action.kind === "foreach" ? frame.objects : frame.plan;
  const run: FrameActionKind = isCounted ? { kind: "count" } : action;
  const query = planQuery(
    planOfAction(isCounted ? plan({ kind: "limit", child: input, rows: known(1) }) : input, run, setting),
    setting,
  );
  const { stages: planned, before, last } = stagesOf(query, run);
  const written = action.kind === "write" && action.layout ? outputOf(query, action.layout) : undefined;
  const output = written?.kind === "known" ? written.value : undefined;
  const after =
    action.kind === "write" && action.makesTable && output
      ? repairStages(output, action.makesTable, setting)
      : [];
  const stages = [
    ...side.onLine,
    ...(side.reuse ? perhapsStages(planned, side.reuse, false) : planned).all,
    { purpose: op, ...last },
    ...after,
  ].filter(({ tasks: own }) => bounds(own).max > 0);
  const earlier = side.reuse ? likeliest([exact(0), before], side.reuse) : before;
  const { mayNotRun, likelyRuns = true, part } = action.kind === "write" ? action : {};
  const orNone = (count: Count): Count =>
    mayNotRun ? likeliest(likelyRuns ? [count, exact(0)] : [exact(0), count], mayNotRun) : count;
  const now = query.widen(
    sum([
      ...side.onLine.map((stage) => stage.tasks),
      orNone(sum([earlier, last.tasks, ...after.map((stage) => stage.tasks)])),
    ]),
  );
  const tasks = orOtherwise(now, query, op, frame, action, setting, side);
  const outputFiles: Count | undefined =
    written?.kind === "unknown"
      ? written
      : output && sum([orNone(output.files), part?.earlierFiles ?? exact(0)]);
  const size =
    output && output.fileBytes > 0 && likelyOf(output.files) > 0
      ? ` of ≈ ${formatBytes(output.fileBytes)}`
      : "";
  const others = part && bounds(part.earlierFiles).max > 0 ? part.earlierFiles : undefined;
  const working = [
    ...(output?.working ?? []),
    ...(others ? [`the other inserts write ${formatCount(others, "file")}`] : []),
  ];
  const isShown = outputFiles && (outputFiles.kind !== "unknown" || outputFiles.likely !== undefined);
  const listed = [
    ...side.earlier,
    ...stages.filter((stage) => likelyOf(stage.tasks) !== 0 || stages.length <= MOST_ROWS),
  ];
  const row = (index: number): string[] => {
    const { source, purpose, tasks: own } = listed[index] as FrameStage;
    return [
      `${source} → ${purpose}`,
      own.kind === "exact" || own.likely === undefined
        ? formatAmount(own)
        : `≈ ${formatNumber(own.likely)} (${formatAmount(own)})`,
      index < side.earlier.length ? "at the read, not counted here" : "",
    ];
  };
  return {
    query,
    tasks,
    output,
    outputFiles,
    stages,
    label: () =>
      isShown
        ? `${formatCount(tasks, "task")} · ${formatCount(outputFiles, "file")}${size}`
        : countLabel(tasks, "task", describeStages(stages)),
    explain: () => ({
      headline: headlineOf(tasks, "task") + (isShown ? `, ${headlineOf(outputFiles, "file")}${size}` : ""),
      blocks: [
        ...(listed.length === 0 ? [paragraph("The rows are on the driver, so no job runs.")] : []),
        // A column of question marks says nothing.
        ...(listed.some((stage) => stage.tasks.kind !== "unknown" || likelyOf(stage.tasks) > 0)
          ? [shortTable(["stage", "tasks", ""], listed.length, row)]
          : []),
        ...(working.length > 0 ? [{ kind: "working", lines: working } as const] : []),
        ...reasonBlocks(tasks),
        ...(outputFiles &&
        outputFiles.kind !== "exact" &&
        (tasks.kind === "exact" || !isSameReason(tasks.reason, outputFiles.reason))
          ? reasonBlocks(outputFiles)
          : []),
      ],
      footer: frame.context.assumptions,
    }),
  };
}

const GATHERS: Reason = {
  text: "In this release isEmpty first gathers a row from every partition, unless there is only one",
  label: "gathers rows",
};

const FALLS_BACK: Reason = {
  text: "With Arrow, a limit reads every partition and local rows take a job. PySpark collects the rows as usual where Arrow is off or fails",
  label: "through Arrow",
};

/** The tasks as they are planned now, and those of any other plan that Spark is likelier to run. */
function orOtherwise(
  now: Count,
  query: Query,
  ...[op, frame, action, setting, side]: Parameters<typeof planAction>
): Count {
  const { firstSetting: first } = side;
  if (first && !isSameSetting(first, setting))
    return likeliest(
      [planAction(op, frame, action, first, { ...side, firstSetting: undefined }).tasks, now],
      PLANNED_BEFORE,
    );
  if (action.kind === "collect" && action.throughArrow)
    return likeliest([now, planAction(op, frame, { kind: "collect" }, setting, side).tasks], FALLS_BACK);
  if (action.kind !== "take" || !action.isEmptyCheck || !behaves(setting, "isEmptyGathersRows")) return now;
  const { before, partitions } = query;
  const gathered = (last: Count): Count => sum([...side.onLine.map(({ tasks }) => tasks), before, last]);
  // The shuffle that gathers is not adaptive execution's, so it stays without rows.
  return likeliest([gathered(largest([partitions, exact(1)])), gathered(partitions), now], GATHERS);
}

/** Nothing where one stage runs. */
function describeStages(stages: readonly FrameStage[]): string | undefined {
  const likely = stages.filter(({ tasks }) => likelyOf(tasks) !== 0).length;
  const isSure = stages.every(({ tasks, mayBeSeveral }) => bounds(tasks).min > 0 && !mayBeSeveral);
  return likely > 1 ? `${isSure ? "" : "≈ "}${plural(likely, "stage")}` : undefined;
}

function planOfAction(child: Plan, action: FrameActionKind, conf: SqlConf): Plan {
  if (action.kind === "write") return writeOf(child, action.layout, action.isIntoTable === true, conf);
  if (isBareCheck(action, conf)) return project(child, []);
  if (action.kind === "take")
    return plan({
      kind: "limit",
      child: action.isEmptyCheck ? project(child, []) : action.isShown ? asShown(child, conf) : child,
      rows: action.rows.kind === "known" ? action.rows : known(Number.MAX_SAFE_INTEGER),
    });
  return action.kind === "count" ? analysed(() => select(child, [applied("count", STAR)], { conf })) : child;
}
