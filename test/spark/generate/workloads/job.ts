import { oneSessionJob } from "../one-session";
import { writingJob } from "../shared-data";
import { RETAIL_QUERIES } from "./retail-queries";
import { RIDES_QUERIES } from "./rides-queries";
import { RETAIL_TABLES, RIDES_TABLES } from "./tables";

/** A query is a line of Scala or of SQL. A statement before it ends in ";;", and a write leaves out its path. */
const WORKLOADS = [
  { name: "rides", tables: RIDES_TABLES, queries: RIDES_QUERIES },
  { name: "retail", tables: RETAIL_TABLES, queries: RETAIL_QUERIES },
];

/** With so small a target, a count follows the bytes of its shuffle as it does for tables of many gigabytes. */
const SETTINGS = {
  "ansi.enabled": false,
  "shuffle.partitions": 600,
  "adaptive.advisoryPartitionSizeInBytes": "64k",
  "adaptive.coalescePartitions.minPartitionSize": "8k",
  "adaptive.coalescePartitions.parallelismFirst": false,
};

/** The workloads, with their Parquet tables stored in this format. */
export function workloadsIn(columnar) {
  const workloads = WORKLOADS.map(({ name, tables, queries }) => ({
    name: columnar === "parquet" ? name : name + columnar,
    tables: tables.map((table) => (table.format === "parquet" ? { ...table, format: columnar } : table)),
    queries,
  }));
  return {
    cases: () => workloads.map((workload) => [workload.name, { "Job.scala": jobOf(workload) }]),
    data: () => workloads.map(({ name, tables }) => ({ name, job: writingJob(name, tables) })),
  };
}

function jobOf({ name, tables, queries }) {
  const setUp = ["import spark.implicits._", ...tables.flatMap((table) => readingOf(name, table))];
  const statements = queries
    .trim()
    .split("\n")
    .map((query, index) => statementsOf(query, `q${index}`, `out/${name}${index}`));
  const imports = ["SparkSession", "expressions.Window", "functions._"];
  return oneSessionJob(`${name}workload`, SETTINGS, setUp, statements, { cores: 4, imports });
}

function readingOf(folder, { name, format, infers }) {
  const options = format === "csv" ? `.option("header", true).option("inferSchema", ${!!infers})` : "";
  return [
    `val ${name} = spark.read${options}.${format}("${folder}/${name}")`,
    `${name}.createTempView("${name}")`,
  ];
}

function statementsOf(query, variable, folder) {
  const statements = query.split(" ;; ");
  const last = statements.pop();
  if (last.includes(".write.")) return [...statements, `${last}("${folder}") //= near-files ${folder}`];
  const frame = last.startsWith("SELECT") ? `spark.sql("""${last}""")` : last;
  return [...statements, `val ${variable} = ${frame} //= near`];
}
