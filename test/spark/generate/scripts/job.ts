// A job for each script of SQL statements, with every query under settings of its own.
import { Dice } from "../dice";

/** So many seeds in a row cover every script once. Later ones plan the same queries under other settings. */
const SHARES = 8;

export function casesOf(scripts, { seeds, version, leastCompared, ...given }) {
  const options = { ...given, isSpark2: version < "3" };
  const isCompared = (sql) => readsTable(sql) || (options.comparesInserts && isInsert(sql));
  return seeds.flatMap((seed) =>
    scripts.flatMap(({ name, statements }, index) => {
      if (index % SHARES !== seed % SHARES || statements.filter(isCompared).length < leastCompared) return [];
      const label = `${name.replace(/\W/g, "_")}${index}_${seed}`;
      return [[label, { "Job.scala": jobOf(label, statements, new Dice(1000 * seed + index), options) }]];
    }),
  );
}

const isQuery = (sql) => /^(\s|\(|--.*\n)*(select|with|from|table|values)\b/i.test(sql);
const isInsert = (sql) => /\binsert\b/i.test(sql);
const readsTable = (sql) => isQuery(sql) && /\b(from|table)\b/i.test(sql) && !isInsert(sql);

/** Spark 2 has no adaptive execution to compare, and does not say for which line a broadcast runs. */
function jobOf(label, statements, dice, { data, tables, comparesInserts, isSpark2 }) {
  const steps = statements.flatMap((sql, index) => {
    const run = `spark.sql(${JSON.stringify(sql)})`;
    const isCompared = isInsert(sql) ? comparesInserts && !isSpark2 : isQuery(sql);
    if (!isCompared) return isInsert(sql) && comparesInserts ? run : `${run} //= attempt`;
    if (!isInsert(sql) && !readsTable(sql)) return [];
    const choose = `choose(${dice.chance(0.4) && !isSpark2}, ${dice.pick(-1, 10485760)})`;
    const read =
      dice.chance(0.6) && !isSpark2 ? `${run}.collect() //= near-tasks` : `val q${index} = ${run} //= near`;
    const step = isInsert(sql) ? `${run} //= near-tasks` : read;
    return [
      `def query${index}(): Unit = {`,
      `  ${choose}`,
      `  ${step}`,
      "}",
      `query${index}()${isInsert(sql) ? "" : " //= attempt"}`,
    ];
  });
  const lines = [
    `val spark = SparkSession.builder().master("local[3]").config("spark.sql.shuffle.partitions", 5).config("spark.sql.warehouse.dir", "${label}").getOrCreate()`,
    "def choose(isAdaptive: Boolean, threshold: Long): Unit = {",
    '  spark.conf.set("spark.sql.adaptive.enabled", isAdaptive && spark.version > "3")',
    '  spark.conf.set("spark.sql.autoBroadcastJoinThreshold", threshold)',
    "}",
    ...tables
      .filter(({ name }) => takesForGranted(statements, name))
      .map(({ name }) => `spark.read.parquet("${data}/${name}").createOrReplaceTempView("${name}")`),
    // What follows a refused insert would read other rows than the script means.
    ...(comparesInserts ? ["def script(): Unit = {", ...steps, "}", "script() //= attempt"] : steps),
    "spark.stop()",
  ];
  return `package script_${label}

import org.apache.spark.sql.SparkSession

object Job {
  def main(args: Array[String]): Unit = {
${lines.map((line) => `    ${line}\n`).join("")}  }
}
`;
}

function takesForGranted(statements, table) {
  const first = statements.find((sql) => new RegExp(`\\b${table}\\b`, "i").test(sql));
  return first !== undefined && !new RegExp(`\\b(view|table)\\s+${table}\\b`, "i").test(first);
}
