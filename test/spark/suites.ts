import { conditionsJob } from "./generate/conditions/job";
import { layoutsJob } from "./generate/conditions/layouts";
import { PRUNING_DATA, pruningJob } from "./generate/conditions/pruning";
import { rddsCase, scansCase } from "./generate/job";
import { pythonPlansCase, pythonRddsCase } from "./generate/python/job";
import { pythonQueriesJob } from "./generate/python/queries";
import { idiomsJob, largeJob, queriesJob } from "./generate/queries/job";
import { LARGE_DATA, SMALL_DATA } from "./generate/queries/tables";
import { rowsJob } from "./generate/rows";
import { HIVE_DATA, hiveScriptCases } from "./generate/scripts/hive";
import { SCRIPT_DATA, sparkScriptCases } from "./generate/scripts/spark";
import { sessionsJob } from "./generate/sessions/job";
import { benchmarkCases } from "./generate/tpcds/job";
import { benchmarkData } from "./generate/tpcds/tables";
import { workloadsIn } from "./generate/workloads/job";
import { lakehouseCase } from "./lakehouse/job";
import { recordLakehouse } from "./lakehouse/record";

const bySeed = (filesOf) => (seeds) => seeds.map((seed) => [seed, filesOf(seed)]);

/**
 * `subject` is the row of the table that a suite counts towards. `cases` gives the label and files of each
 * case. A suite with `data` reads only those shared data sets, so its jobs can share a JVM.
 */
export const SUITES = {
  rdds: { subject: "RDDs", cases: bySeed(rddsCase) },
  scans: { subject: "DataFrames", cases: bySeed(scansCase) },
  queries: {
    subject: "DataFrames",
    cases: bySeed((seed) => ({ "Job.scala": queriesJob(seed) })),
    data: () => [SMALL_DATA],
  },
  idioms: {
    subject: "Idioms",
    cases: bySeed((seed) => ({ "Job.scala": idiomsJob(seed) })),
    data: () => [SMALL_DATA],
  },
  large: {
    subject: "DataFrames",
    cases: bySeed((seed) => ({ "Job.scala": largeJob(seed) })),
    data: () => [SMALL_DATA, LARGE_DATA],
  },
  conditions: {
    subject: "Conditions",
    cases: bySeed((seed) => ({ "Job.scala": conditionsJob(seed) })),
    data: () => [SMALL_DATA],
  },
  pruning: {
    subject: "Pruning",
    cases: bySeed((seed) => ({ "Job.scala": pruningJob(seed) })),
    data: () => [PRUNING_DATA],
  },
  layouts: {
    subject: "Layouts",
    cases: bySeed((seed) => ({ "Job.scala": layoutsJob(seed) })),
    data: () => [],
  },
  sessions: {
    subject: "Session state",
    cases: bySeed((seed) => ({ "Job.scala": sessionsJob(seed) })),
    data: () => [SMALL_DATA],
  },
  rows: {
    subject: "DataFrame rows",
    cases: bySeed((seed) => ({ "Job.scala": rowsJob(seed) })),
    data: () => [SMALL_DATA],
  },
  "python-rdds": { subject: "Python", cases: bySeed(pythonRddsCase) },
  "python-plans": { subject: "Python", cases: bySeed(pythonPlansCase) },
  "python-queries": {
    subject: "Python",
    cases: bySeed((seed) => ({ "job.py": pythonQueriesJob(seed) })),
    data: () => [SMALL_DATA],
  },
  lakehouse: {
    subject: "Delta and Iceberg",
    cases: bySeed(lakehouseCase),
    record: recordLakehouse,
  },
  scripts: { subject: "Spark's SQL tests", cases: sparkScriptCases, data: () => [SCRIPT_DATA] },
  hive: { subject: "Hive's query tests", cases: hiveScriptCases, data: () => [HIVE_DATA] },
  workloads: { subject: "Workloads", ...workloadsIn("parquet") },
  "orc-workloads": { subject: "Workloads on ORC", ...workloadsIn("orc") },
  tpcds: {
    subject: "TPC-DS",
    cases: benchmarkCases,
    data: () => [benchmarkData()],
  },
};
