import { likelyOf } from "../../shared/engine/count";
import type { FileEntry } from "../../shared/engine/files/file-view";
import { isWithin } from "../../shared/engine/files/path";
import type { ReadJobs } from "../../shared/engine/frames/queries/read-jobs";
import { likelyFiles, type Written } from "../../shared/engine/frames/queries/written";
import type { Call } from "../../shared/engine/plan";
import type { RddAction } from "../../shared/engine/rdd/actions";
import { checkpointJobs } from "../../shared/engine/rdd/checkpoints";
import { draftOf, forgetJobs, type Flag, type History, type Job } from "../../shared/engine/rdd/jobs";
import type { Rdd } from "../../shared/engine/rdd/rdd";
import { known, type Maybe, type Origin, type Reason } from "../../shared/engine/reason";
import {
  changeAffecting,
  fileChanges,
  noteChange,
  perhapsWritten,
  writtenByJob,
} from "../machine/file-changes";
import { maybeRules, type Cell, type CellRules } from "../machine/heap";
import type { Invocation, Runtime } from "../machine/runtime";
import { isUnknown, unknownValue, type Value } from "../machine/value";
import type { Dialect } from "./dialect";
import type { SparkHost } from "./host";
import { LazySources } from "./lazy-sources";

const MOST_REMEMBERED_READS = 100;

export const RAN_BEFORE: Reason = {
  text: "An earlier action on a DataFrame may have left shuffle output that this one reuses",
  label: "depends on earlier jobs",
};

interface Record {
  readonly born: number;
  readonly flags: Map<Flag, Cell<Maybe<boolean>>>;
}

/** What Spark itself remembers during one run of a program. */
export class SparkState implements History {
  /** The live SparkContext and SparkSession, or null. */
  readonly context: Cell<Value>;
  readonly session: Cell<Value>;
  /** Jobs that calls such as `sortByKey` have run since the last action. */
  eagerActions: RddAction[] = [];
  readonly lazySources = new LazySources();
  /** The jobs that reads of DataFrames have run at once, and that no action has counted yet. */
  readJobs: readonly ReadJobs[] = [];
  /** The RDDs under DataFrames. */
  readonly framedRdds = new Set<Rdd>();
  /** What the latest write to each path likely leaves there, and the change of files that stood for it. */
  readonly outputs = new Map<string, { readonly output: Written; readonly change: Reason }>();
  private readonly checkpointed = new Set<Rdd>();
  private readonly records = new Map<Rdd, Record>();

  constructor(
    readonly host: SparkHost,
    readonly runtime: Runtime,
  ) {
    const rules: CellRules<Value> = {
      join: (first, _, { reason }) => (isUnknown(first) ? first : unknownValue(reason)),
      forget: (content, reason) => (isUnknown(content) ? content : unknownValue(reason)),
    };
    this.context = runtime.heap.backdated(-1, () => runtime.heap.cell(null, rules));
    this.session = runtime.heap.backdated(-1, () => runtime.heap.cell(null, rules));
    runtime.outside.globals.push(this.context, this.session);
  }

  noteReadJobs(jobs: ReadJobs): void {
    this.readJobs = [...this.readJobs.slice(-MOST_REMEMBERED_READS), jobs];
  }

  /** Whatever `work` reads counts for the line of this call. */
  withReadJobsAt<T>(call: Invocation, work: () => T): T {
    const earlier = this.readJobs;
    const result = work();
    this.readJobs = this.readJobs.map((jobs) =>
      earlier.includes(jobs) ? jobs : { ...jobs, origin: call.origin() },
    );
    return result;
  }

  /** A query may reach an RDD through views, subqueries, caches and branches, so any query counts for all. */
  noteQueryMayRun(): void {
    for (const rdd of this.framedRdds) {
      const computed = this.get(rdd, "computed");
      if (computed.kind === "known" && !computed.value) forgetJobs(rdd, this, RAN_BEFORE);
    }
  }

  markForCheckpoint(rdd: Rdd, isLocal: boolean): void {
    this.checkpointed.add(rdd);
    this.set(rdd, "wantsCheckpoint", known(true));
    if (!isLocal) return;
    this.set(rdd, "checkpointsLocally", known(true));
    this.set(rdd, "persisted", known(true));
  }

  /** Jobs, past and future, may compute an RDD's records without coming by its checkpoint. */
  noteBypass(rdd: Rdd): void {
    this.set(rdd, "mayBeBypassed", known(true));
    this.set(rdd, "checkedForCheckpoint", known(false));
  }

  /** The jobs of the checkpoints that are not surely written yet. */
  get pendingCheckpoints(): Job[] {
    const draft = draftOf(this);
    return [...this.checkpointed].flatMap((rdd) => checkpointJobs(rdd, draft));
  }

  /** Notes when an RDD was made, since a branch undoes only what it does to older ones. */
  register(rdd: Rdd): Record {
    const record = this.records.get(rdd) ?? { born: this.runtime.heap.now, flags: new Map() };
    this.records.set(rdd, record);
    return record;
  }

  get(rdd: Rdd, flag: Flag): Maybe<boolean> {
    return this.records.get(rdd)?.flags.get(flag)?.content ?? known(false);
  }

  set(rdd: Rdd, flag: Flag, value: Maybe<boolean>): void {
    const { heap } = this.runtime;
    const { born, flags } = this.register(rdd);
    if (flag === "computed") this.lazySources.use(rdd, value.kind === "known" ? "surely" : "perhaps");
    const cell = flags.get(flag) ?? heap.backdated(born, () => heap.cell(known(false), maybeRules()));
    flags.set(flag, cell);
    this.runtime.spend(1);
    heap.write(cell, value);
  }

  /** With `creates`, the write fails where its folder exists, so an unknown path leaves existing inputs alone. */
  noteWrite(path: Maybe<string>, origin: Origin, effect: "changes" | "creates" = "changes"): void {
    if (path.kind === "known")
      return noteChange(this.runtime, {
        kind: "unknown",
        path: path.value,
        isSave: true,
        reason: writtenByJob(origin),
      });
    const reason = perhapsWritten(path.reason, origin);
    if (effect === "changes") this.outputs.clear();
    noteChange(this.runtime, { kind: effect === "creates" ? "new-folder" : "anywhere", reason });
  }

  /** Like `noteWrite`, with what the write likely leaves. */
  noteOutput(
    path: Maybe<string>,
    output: Written | undefined,
    origin: Origin,
    effect?: "changes" | "creates",
  ): void {
    this.noteWrite(path, origin, effect);
    if (path.kind === "unknown") return;
    // In a branch that may not be taken, either write may be the last.
    const isOpen = this.runtime.uncertainty > 0 && this.outputs.has(path.value);
    for (const earlier of this.outputs.keys())
      if (isWithin(earlier, path.value) || isWithin(path.value, earlier)) this.outputs.delete(earlier);
    const change = this.staleness(path.value);
    if (output && change && !isOpen) this.outputs.set(path.value, { output, change });
  }

  /** What the job has written to this very path, unless something else has changed it since. */
  outputAt(path: string): Written | undefined {
    const { output, change } = this.outputs.get(path) ?? {};
    return this.staleness(path) === change ? output : undefined;
  }

  /** The listing that the job's own write likely leaves at a path. */
  likelyFilesAt(path: string): FileEntry[] | undefined {
    const { files, fileBytes = NaN } = this.outputAt(path) ?? {};
    return files && likelyOf(files) * fileBytes >= 0 ? likelyFiles(likelyOf(files), fileBytes) : undefined;
  }

  /** Why an input that is missing now may be there when the job reads it. */
  get unknownWrite(): Reason | undefined {
    return fileChanges(this.runtime).findLast((change) => !("path" in change))?.reason;
  }

  /** What lies at a path now says nothing of what the job will have written there. */
  staleness(pattern: string, allowedFor?: Reason): Reason | undefined {
    const changes = fileChanges(this.runtime);
    return changeAffecting(
      allowedFor ? changes.filter(({ reason }) => reason !== allowedFor) : changes,
      pattern,
    )?.reason;
  }
}

const slot = (): { state?: SparkState } => ({});

export function startSpark(host: SparkHost, runtime: Runtime): void {
  runtime.own(slot).state = new SparkState(host, runtime);
}

export function stateOf(runtime: Runtime): SparkState {
  const { state } = runtime.own(slot);
  if (!state) throw new Error("Spark's library is used before startSpark");
  return state;
}

export function dialectOf(runtime: Runtime): Dialect {
  return stateOf(runtime).host.dialect;
}

export function callOf(call: Invocation): Call {
  return { op: call.site.op, origin: call.origin() };
}
