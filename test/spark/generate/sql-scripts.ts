// The scripts with which Spark tests its own SQL. Nobody wrote them with this planner in mind.
import fs from "node:fs";
import path from "node:path";
import { Dice } from "./dice";
import { randomBelow, writingJob } from "./shared-data";
import { unpackedTests } from "./test-jars";

/** So many seeds in a row cover every script once. Later ones plan the same queries under other settings. */
const SHARES = 8;

/** They repeat other scripts, need functions that only Spark's test suite defines, or have no tables. */
const LEFT_OUT =
  /^((non)?ansi|ud\w+|typeCoercion|timestampNTZ|scripting)\/|^(explain|describe|show|datetime)|postgreSQL\/(numeric|float|int\d|boolean)|sketch/;

const NUMBERS = { two: 2, four: 4, ten: 10, twenty: 20, hundred: 100, thousand: 1000, twothousand: 2000 };

const wisconsin = (name, rows) => ({
  name,
  rows,
  columns: [
    { name: "unique1", sql: `int(pmod(id * 7919, ${rows}))` },
    { name: "unique2", sql: "int(id)" },
    ...Object.entries({ ...NUMBERS, fivethous: 5000, tenthous: rows, odd: 200, even: 200 }).map(
      ([column, values]) => ({ name: column, sql: `int(pmod(id * 7919, ${values}))` }),
    ),
    ...["stringu1", "stringu2", "string4"].map((column) => ({
      name: column,
      sql: `concat('A', ${randomBelow(column === "string4" ? 4 : 676, column)})`,
    })),
  ],
});

/** Those that the scripts take for granted, with rows of our own. */
const TABLES = [
  {
    name: "testdata",
    rows: 100,
    columns: [
      { name: "key", sql: "int(id + 1)" },
      { name: "value", sql: "string(id + 1)" },
    ],
  },
  {
    name: "aggtest",
    rows: 4,
    columns: [
      { name: "a", sql: "int(id * 33)" },
      { name: "b", sql: "float(id * 7.8)" },
    ],
  },
  wisconsin("onek", 1000),
  wisconsin("tenk1", 10_000),
].map((table) => ({ ...table, format: "parquet", files: 2 }));

export const SCRIPT_DATA = { name: "given", job: writingJob("given", TABLES) };

export function scriptCases(seeds, version) {
  const release = version < "4" ? "3.5.5" : "4.3.0";
  const folder = path.join(unpackedTests(release, "scripts", "sql-tests/results/**"), "sql-tests/results");
  const names = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".sql.out") && !LEFT_OUT.test(name))
    .sort();
  return seeds.flatMap((seed) =>
    names.flatMap((name, index) => {
      if (index % SHARES !== seed % SHARES) return [];
      const statements = statementsOf(fs.readFileSync(path.join(folder, name), "utf8"));
      const label = `${path.basename(name, ".sql.out").replace(/\W/g, "_")}${index}_${seed}`;
      const job = jobOf(label, statements, new Dice(1000 * seed + index));
      return statements.filter(readsTable).length > 2 ? [[label, { "Job.scala": job }]] : [];
    }),
  );
}

/** Those that Spark's recorded output shows to succeed. */
function statementsOf(results) {
  return [...results.matchAll(/^-- !query\n([^]*?)\n-- !query schema\n(.*)\n-- !query output\n(.*)/gm)]
    .filter(([, , schema, output]) => schema !== "struct<>" || !/Exception|Error/.test(output))
    .map(([, sql]) => sql);
}

const isQuery = (sql) => /^(\s|\(|--.*\n)*(select|with|from|table|values)\b/i.test(sql);
const readsTable = (sql) => isQuery(sql) && /\b(from|table)\b/i.test(sql) && !/\binsert\b/i.test(sql);

function jobOf(label, statements, dice) {
  const steps = statements.flatMap((sql, index) => {
    const run = `spark.sql(${JSON.stringify(sql)})`;
    if (!isQuery(sql) || /\binsert\b/i.test(sql)) return `${run} //= attempt`;
    if (!readsTable(sql)) return [];
    return [
      `def query${index}(): Unit = {`,
      `  choose(${dice.chance(0.4)}, ${dice.pick(-1, 10485760)})`,
      dice.chance(0.6) ? `  ${run}.collect() //= near-tasks` : `  val q${index} = ${run} //= near`,
      "}",
      `query${index}() //= attempt`,
    ];
  });
  const lines = [
    `val spark = SparkSession.builder().master("local[3]").config("spark.sql.shuffle.partitions", 5).config("spark.sql.warehouse.dir", "${label}").getOrCreate()`,
    "def choose(isAdaptive: Boolean, threshold: Long): Unit = {",
    '  spark.conf.set("spark.sql.adaptive.enabled", isAdaptive && spark.version > "3")',
    '  spark.conf.set("spark.sql.autoBroadcastJoinThreshold", threshold)',
    "}",
    ...TABLES.filter(({ name }) => takesForGranted(statements, name)).map(
      ({ name }) => `spark.read.parquet("given/${name}").createOrReplaceTempView("${name}")`,
    ),
    ...steps,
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
