import { oneSessionJob } from "../one-session";
import { benchmarkQueries } from "./benchmark";
import { TABLE_NAMES } from "./tables";

/** The threshold lies between the dimensions and the sales, as it does at the benchmark's real size. */
const SETTINGS = { "shuffle.partitions": 4, autoBroadcastJoinThreshold: 100_000 };

/** Most queries end in a sort with a limit, whose one partition hides the plan beneath it. */
const VARIANTS = [
  { label: "adaptive", isAdaptive: true, rewrite: (sql) => sql },
  { label: "static", isAdaptive: false, rewrite: (sql) => sql },
  { label: "unsorted", isAdaptive: false, rewrite: withoutLastSort },
];

export function benchmarkCases() {
  return VARIANTS.map((variant) => [variant.label, { "Job.scala": jobOf(variant) }]);
}

function withoutLastSort(sql) {
  const unlimited = sql.replace(/ LIMIT \d+$/i, "");
  const start = unlimited.toUpperCase().lastIndexOf("ORDER BY");
  const count = (bracket) => unlimited.slice(start).split(bracket).length;
  return start >= 0 && count("(") === count(")") ? unlimited.slice(0, start) : unlimited;
}

function jobOf({ label, isAdaptive, rewrite }) {
  return oneSessionJob(
    `${label}tpcds`,
    { ...SETTINGS, "adaptive.enabled": isAdaptive },
    TABLE_NAMES.map((table) => `spark.read.parquet("tpcds/${table}").createOrReplaceTempView("${table}")`),
    benchmarkQueries().map(({ name, sql }) => [`val ${name} = spark.sql("""${rewrite(sql)}""") //= near`]),
    { cores: 3, imports: ["SparkSession"] },
  );
}
