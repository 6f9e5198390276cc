import { known, unknown, type Maybe, type Reason } from "../reason";
import { perhaps, planJob, type History, type Job } from "./jobs";
import type { Rdd } from "./rdd";

const LEFT_OUT: Reason = {
  text: "A local checkpoint computes the partitions that the first job has left out",
  label: "fills a checkpoint",
};

const BYPASSED: Reason = {
  text: "PySpark joins neighbouring steps into one, so a job may go past this checkpoint without writing it",
  label: "fills a checkpoint",
};

export const UNDER_A_QUERY: Reason = {
  text: "An RDD under this DataFrame may have a checkpoint to write",
  label: "fills a checkpoint",
};

/** A task of these may leave some of the parent's partitions unread. */
const MAY_SKIP_PARTITIONS = /^(coalesce|filterByRange|cartesian)$/;

interface Visit {
  readonly rdd: Rdd;
  /** Whether the job has surely computed all its partitions. */
  readonly isWhole: boolean;
  /** Why Spark may not get this far. */
  readonly doubt?: Reason;
}

const isSurely = (flag: Maybe<boolean>, value: boolean): boolean =>
  flag.kind === "known" && flag.value === value;
const doubtIn = (flag: Maybe<boolean>): Reason | undefined =>
  flag.kind === "unknown" ? flag.reason : undefined;

/** `RDD.doCheckpoint`: after its first job, the nearest RDDs that are marked for it are computed and saved. */
export function checkpointJobs(last: Rdd, history: History, first?: Job): Job[] {
  const jobs: Job[] = [];
  const final = first?.stages.at(-1);
  const pending: Visit[] = [
    { rdd: last, isWhole: final !== undefined && final.tasks === final.last.partitions },
  ];
  const seenInDoubt = new Set<Rdd>();
  for (let visit = pending.pop(); visit; visit = pending.pop()) {
    const { rdd, isWhole } = visit;
    const checked = history.get(rdd, "checkedForCheckpoint");
    const mayBeBypassed = !isSurely(history.get(rdd, "mayBeBypassed"), false);
    const doubt = mayBeBypassed ? BYPASSED : visit.doubt;
    if (isSurely(checked, true) || (doubt && seenInDoubt.has(rdd))) continue;
    if (doubt) seenInDoubt.add(rdd);
    history.set(rdd, "checkedForCheckpoint", doubt ? unknown(doubt) : known(true));
    const [wanted, local] = [history.get(rdd, "wantsCheckpoint"), history.get(rdd, "checkpointsLocally")];
    if (!isSurely(wanted, true) || mayBeBypassed) {
      const readsAll = isWhole && !MAY_SKIP_PARTITIONS.test(rdd.op);
      for (const { parent, shuffled } of rdd.edges)
        pending.push({
          rdd: parent,
          isWhole: readsAll || isSurely(shuffled, true),
          doubt: doubt ?? doubtIn(wanted),
        });
      for (const read of rdd.queried ?? []) pending.push({ rdd: read, isWhole: false, doubt: UNDER_A_QUERY });
    }
    const isLocal = isSurely(local, true);
    if (isSurely(wanted, false) || (isLocal && isWhole)) continue;
    const open = isLocal ? LEFT_OUT : (doubt ?? [checked, wanted, local].map(doubtIn).find(Boolean));
    const note = isLocal ? "what the checkpoint still lacks" : "computed again for the checkpoint";
    jobs.push(planJob(rdd, perhaps(rdd.partitions, open), history, note));
  }
  return jobs;
}
