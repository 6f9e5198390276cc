import { append } from "../../shared/engine/maps";
import { systemCodeOf } from "../workspace/storage/refusals";
import { linesOfLog } from "./event-log-files";
import { UnreadableLog } from "./unreadable-log";

/** What an event log tells of a run. A call site is Spark's short form: "textFile at Job.scala:7". */
export interface ObservedRun {
  readonly sparkVersion?: string;
  readonly master?: string;
  readonly cores: number;
  readonly isFinished: boolean;
  /** The partitions of the last RDD that each call site made. */
  readonly rdds: ReadonlyMap<string, { readonly id: number; readonly partitions: number }>;
  readonly jobs: ReadonlyMap<string, readonly ObservedJob[]>;
}

export interface ObservedJob {
  tasks: number;
  /** Those of its final stage. */
  readonly finalTasks: number;
  /** The same for the jobs of one call on a DataFrame. */
  readonly query: string;
}

interface StageInfo {
  readonly "Stage ID": number;
  readonly "Stage Attempt ID": number;
  readonly "Stage Name": string;
  readonly "Number of Tasks": number;
  readonly "RDD Info": readonly {
    readonly "RDD ID": number;
    readonly Callsite: string;
    readonly "Number of Partitions": number;
  }[];
}

interface Event {
  readonly Event: string;
  readonly "Spark Version"?: string;
  readonly "Spark Properties"?: Readonly<Record<string, string>>;
  readonly "Executor Info"?: { readonly "Total Cores": number };
  readonly "Stage Infos"?: readonly StageInfo[];
  readonly "Stage Info"?: StageInfo;
  readonly Properties?: Readonly<Record<string, string>>;
  readonly executionId?: number;
  readonly rootExecutionId?: number;
  readonly description?: string;
}

/** Task events are most of a log, and are skipped unparsed. */
const WANTED =
  /^\ufeff?\{\s*"Event":\s*"[\w.]*SparkListener(LogStart|EnvironmentUpdate|ExecutorAdded|JobStart|StageSubmitted|SQLExecutionStart|ApplicationEnd)"/;

/** What a run did, or else why its log cannot be read. */
export async function readEventLog(location: string): Promise<ObservedRun | string> {
  try {
    return await observe(location);
  } catch (error) {
    if (error instanceof UnreadableLog) return error.message;
    return systemCodeOf(error) === "ENOENT" ? "it does not exist" : (error as Error).message;
  }
}

/** This file is a bundle of its own, so only plain data leaves it. */
async function observe(location: string): Promise<ObservedRun> {
  const run = {
    sparkVersion: undefined as string | undefined,
    master: undefined as string | undefined,
    cores: 0,
    isFinished: false,
  };
  const rdds = new Map<string, { id: number; partitions: number }>();
  const jobs = new Map<string, ObservedJob[]>();
  const jobOfStage = new Map<number, ObservedJob>();
  const queries = new Map<string, { site: string; root: string }>();

  function startJob(stages: readonly StageInfo[], queryId = ""): void {
    const last = stages.toSorted((first, second) => second["Stage ID"] - first["Stage ID"])[0];
    if (!last) return;
    const { site = last["Stage Name"], root = `stage ${last["Stage ID"]}` } = queries.get(queryId) ?? {};
    const job = { tasks: 0, finalTasks: last["Number of Tasks"], query: root };
    append(jobs, site, job);
    for (const stage of stages) {
      jobOfStage.set(stage["Stage ID"], job);
      // A sort's sampling job has RDDs of its own under the call's name.
      for (const { "RDD ID": id, Callsite, "Number of Partitions": partitions } of stage["RDD Info"]) {
        if (Callsite !== site && id > (rdds.get(Callsite)?.id ?? -1)) rdds.set(Callsite, { id, partitions });
      }
    }
  }

  for await (const line of linesOfLog(location)) {
    // The last line of an unfinished log may be cut off.
    const event = WANTED.test(line) ? parse(line) : undefined;
    if (!event) continue;
    run.sparkVersion ??= event["Spark Version"];
    run.master ??= event["Spark Properties"]?.["spark.master"];
    run.cores += event["Executor Info"]?.["Total Cores"] ?? 0;
    run.isFinished ||= event.Event.endsWith("ApplicationEnd");
    if (event.description && / at .+:\d+$/.test(event.description))
      queries.set(String(event.executionId), {
        site: event.description,
        root: String(event.rootExecutionId ?? event.executionId),
      });
    if (event["Stage Infos"]) startJob(event["Stage Infos"], event.Properties?.["spark.sql.execution.id"]);
    const stage = event["Stage Info"];
    const job = stage?.["Stage Attempt ID"] === 0 ? jobOfStage.get(stage["Stage ID"]) : undefined;
    if (job && stage) job.tasks += stage["Number of Tasks"];
  }
  if (run.sparkVersion === undefined && jobs.size === 0)
    throw new UnreadableLog("it is not a Spark event log");
  return { ...run, rdds, jobs };
}

function parse(line: string): Event | undefined {
  try {
    return JSON.parse(line.trim()) as Event;
  } catch {
    return undefined;
  }
}
