// The scripts with which Spark tests its own SQL. Nobody wrote them with this planner in mind.
import fs from "node:fs";
import path from "node:path";
import { randomBelow, writingJob } from "../shared-data";
import { unpackedTests } from "../test-jars";
import { casesOf } from "./job";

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

export function sparkScriptCases(seeds, version) {
  const release = version < "4" ? "3.5.5" : "4.3.0";
  const results = "sql-tests/results";
  const folder = path.join(unpackedTests("sql", release, "scripts", `${results}/**`), results);
  const scripts = fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".sql.out") && !LEFT_OUT.test(name))
    .sort()
    .map((name) => ({
      name: path.basename(name, ".sql.out"),
      statements: statementsOf(fs.readFileSync(path.join(folder, name), "utf8")),
    }));
  return casesOf(scripts, { seeds, version, data: SCRIPT_DATA.name, tables: TABLES, leastCompared: 3 });
}

/** Those that Spark's recorded output shows to succeed. */
function statementsOf(results) {
  return [...results.matchAll(/^-- !query\n([^]*?)\n-- !query schema\n(.*)\n-- !query output\n(.*)/gm)]
    .filter(([, , schema, output]) => schema !== "struct<>" || !/Exception|Error/.test(output))
    .map(([, sql]) => sql);
}
