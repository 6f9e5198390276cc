import { describeWaves, wavesOf } from "../cluster/context";
import { INTEGER, readSetting } from "../cluster/read-setting";
import { bounds, combine, exact, range, sum, withLikely, type Count } from "../count";
import type { Action } from "../dataset";
import { paragraph, reasonBlocks, shortTable, type Block } from "../explanation";
import { formatAmount, formatCount, formatNumber, plural } from "../format";
import type { Call } from "../plan";
import { describeOrigin, type Maybe, type Reason } from "../reason";
import { has } from "../versions";
import { SKIPPED, type Job, type Stage } from "./jobs";
import type { Rdd } from "./rdd";
import { sampleSizeOf } from "./shuffles";

export interface RddAction extends Action {
  readonly jobs: readonly Job[];
}

export interface ActionParts {
  readonly jobs: readonly Job[];
  readonly outputFiles?: Count;
  readonly includes?: readonly RddAction[];
  /** Why a call that gives an RDD runs a job at once: "samples the keys". */
  readonly purpose?: string;
}

export function createAction({ op, origin }: Call, dataset: Rdd, parts: ActionParts): RddAction {
  const { outputFiles, includes = [], purpose } = parts;
  const jobs = [...includes.flatMap((action) => action.jobs), ...parts.jobs];
  const tasks = sum(jobs.map((job) => job.tasks));
  const rows = jobs.flatMap((job, index) => job.stages.map((stage) => ({ job: index + 1, stage })));
  const running = rows.filter(({ stage }) => bounds(stage.tasks).max > 0).length;
  const isPlain =
    rows.every(({ stage }) => !stage.last.upstream || stage.feeds !== stage.last) && tasks.kind === "exact";
  const summary = (): string[] => [
    formatCount(tasks, "task"),
    ...(tasks.kind === "unknown"
      ? [tasks.reason.label]
      : isPlain && running > 1
        ? [plural(running, "stage")]
        : []),
    ...(outputFiles && outputFiles.kind !== "unknown" ? [formatCount(outputFiles, "file")] : []),
  ];
  const row = (index: number): string[] => {
    const { job, stage } = rows[index] as (typeof rows)[number];
    const waves = wavesOf(stage.tasks, dataset.context);
    return [
      String(job),
      describeStage(stage, op),
      formatAmount(stage.tasks),
      waves ? formatNumber(waves) : "",
      stage.note ?? "",
    ];
  };
  const blocks = (): Block[] => [
    ...reasonBlocks(tasks),
    shortTable(["job", "stage", "tasks", "waves", ""], rows.length, row),
    ...includes.map((each) =>
      paragraph(`The ${each.op} on this line runs a job of its own, which is counted here.`),
    ),
    ...(outputFiles ? [paragraph("Each partition writes one part file, even an empty one.")] : []),
  ];
  const [only] = rows.filter(({ stage }) => stage.note !== SKIPPED);
  const slots =
    dataset.context.slots.kind === "unknown"
      ? []
      : [`${formatCount(dataset.context.slots, "task")} at a time`];
  return {
    op,
    origin,
    dataset,
    tasks,
    jobs,
    outputFiles,
    includes,
    isEager: purpose !== undefined,
    label: () => (purpose ? `${purpose}: ` : "") + summary().join(" · "),
    explain: () => ({
      headline: `${summary().join(", ")}${purpose ? `: ${op} ${purpose} at once` : ""}`,
      blocks: blocks(),
      footer: [
        ...(running === 1 && only ? describeWaves(only.stage.tasks, dataset.context) : slots),
        ...dataset.context.assumptions,
      ],
    }),
  };
}

function describeStage({ last, feeds }: Stage, action: string): string {
  return feeds === last
    ? `before ${last.op} (${describeOrigin(last.origin)})`
    : `${last.op} (${describeOrigin(last.origin)}) → ${feeds?.op ?? action}`;
}

const RECORDS_DECIDE: Reason = {
  text: "Spark reads more partitions until it has enough records, and how many each holds is not known",
  label: "the data decides",
  remedy: "Run the job locally",
};

const MOST_INSPECTED = 100_000;

/** How many partitions `take` reads, in jobs that each scan more of them. */
export function takeTasks(
  rdd: Rdd,
  wanted: Maybe<number>,
  sizeOf = rdd.records,
  growth = growthOf(rdd),
): Count {
  const all = bounds(rdd.partitions);
  if (wanted.kind === "known" && wanted.value <= 0) return exact(0);
  if (rdd.partitions.kind === "unknown") return rdd.partitions;
  if (wanted.kind === "unknown") return range(0, all.max, wanted.reason);
  if (rdd.totalRecords.max < wanted.value) return rdd.partitions;
  // A partition of unknown size likely has the few records that are wanted.
  const from = (least: number): Count =>
    withLikely(range(Math.min(least, all.min), all.max, RECORDS_DECIDE), least);
  if (!growth) return from(1);
  let [scanned, least, most] = [0, 0, 0];
  while (scanned < all.max && least < wanted.value) {
    // Once the number found so far is open, so is the size of the next job.
    if (least !== most || scanned > MOST_INSPECTED) return from(scanned + Number(most < wanted.value));
    const end = Math.min(all.max, scanned + growth(scanned, least, wanted.value));
    for (; scanned < end; scanned++) {
      const size = sizeOf(scanned);
      [least, most] = [least + size.min, most + size.max];
    }
  }
  return combine([rdd.partitions], ([partitions = 0]) => Math.min(partitions, scanned));
}

/** How many partitions the next job of a `take` scans. */
export function growthOf({
  context,
}: Rdd): ((scanned: number, found: number, wanted: number) => number) | undefined {
  const version = context.environment.sparkVersion.value;
  const factor = readSetting(context.settings, { name: "spark.rdd.limit.scaleUpFactor", type: INTEGER }, 4);
  const initial = readSetting(
    context.settings,
    { name: "spark.rdd.limit.initialNumPartitions", type: INTEGER },
    1,
  );
  if (factor.kind === "unknown" || initial.kind === "unknown") return undefined;
  return (scanned, found, wanted) => {
    if (scanned === 0)
      return has(version, "takeInitialPartitionsSetting") ? Math.max(1, initial.value.value) : 1;
    const estimate = has(version, "takeEstimatesFromRemainder")
      ? Math.ceil((1.5 * (wanted - found) * scanned) / found)
      : Math.max(1, Math.floor((1.5 * wanted * scanned) / found) - scanned);
    return Math.min(scanned * Math.max(factor.value.value, 2), estimate);
  };
}

export const SKEW_DECIDES: Reason = {
  text: "A partition with more than three times the average number of records is sampled a second time",
  label: "the data decides",
};

/** The tasks of RangePartitioner's second job. Fewer than a third of the partitions can be that large. */
export function resampleTasks(rdd: Rdd, wanted: Count): Count {
  const { partitions, totalRecords } = rdd;
  if (partitions.kind === "unknown") return partitions;
  const { max } = bounds(partitions);
  const isSmall = totalRecords.max <= sampleSizeOf(bounds(wanted).min, max);
  const isEven = (): boolean =>
    partitions.kind === "exact" &&
    max <= MOST_INSPECTED &&
    Array.from({ length: max }, (_, index) => rdd.records(index).max).every(
      (size) => size * max <= 3 * totalRecords.min,
    );
  return max <= 3 || isSmall || isEven() ? exact(0) : range(0, Math.ceil(max / 3) - 1, SKEW_DECIDES);
}

/** The widths of the shuffles by which `treeAggregate` merges partial results. */
export function treeLevels(partitions: number, depth: number): number[] {
  const scale = Math.max(Math.ceil(partitions ** (1 / depth)), 2);
  const levels: number[] = [];
  for (let width = partitions; width > scale + Math.ceil(width / scale); levels.push(width))
    width = Math.floor(width / scale);
  return levels;
}
