// Hive's query tests, of which Spark keeps a copy. They insert much, and compare text with numbers.
import fs from "node:fs";
import path from "node:path";
import { randomBelow, writingJob } from "../shared-data";
import { unpackedTests } from "../test-jars";
import { casesOf } from "./job";

const ABOUT_PLANS = /join|groupby|union|ppd|subq|lateral|limit|having|sort|cluster|insert|correl|sample/;
const NEEDS_HIVES_FILES = /^\s*(load data|dfs|add |!)|\b(location|directory|using\s+['"])/im;

const CASTS_AS_HIVE = "SET spark.sql.storeAssignmentPolicy=LEGACY";

const KEY = randomBelow(500, "key", "id % 500");
const PAIR = [
  { name: "key", sql: `string(${KEY})` },
  { name: "value", sql: `concat('val_', ${KEY})` },
];

/** Those that the scripts take for granted, with rows of our own. */
const TABLES = [
  { name: "src", rows: 500, columns: PAIR },
  { name: "src1", rows: 25, columns: PAIR },
  {
    name: "srcpart",
    rows: 2000,
    partitionBy: "ds",
    columns: [
      ...PAIR,
      { name: "ds", sql: "concat('2008-04-0', 8 + id div 1000)" },
      { name: "hr", sql: "string(11 + id div 500 % 2)" },
    ],
  },
].map((table) => ({ ...table, format: "parquet", files: 2 }));

export const HIVE_DATA = { name: "pairs", job: writingJob("pairs", TABLES) };

export function hiveScriptCases(seeds, version) {
  const queries = "ql/src/test/queries/clientpositive";
  const folder = path.join(unpackedTests("hive", "3.5.5", "scripts", `${queries}/*.q`), queries);
  const scripts = fs
    .readdirSync(folder)
    .filter((name) => ABOUT_PLANS.test(name))
    .sort()
    .map((name) => ({
      name: path.basename(name, ".q"),
      text: fs.readFileSync(path.join(folder, name), "utf8"),
    }))
    .filter(({ text }) => !NEEDS_HIVES_FILES.test(text))
    .map(({ name, text }) => ({ name, statements: [CASTS_AS_HIVE, ...statementsOf(text)] }));
  const options = { seeds, version, data: HIVE_DATA.name, tables: TABLES };
  return casesOf(scripts, { ...options, leastCompared: 1, comparesInserts: true });
}

function statementsOf(script) {
  return script
    .replace(/^\s*--.*$/gm, "")
    .split(/;[ \t]*$/m)
    .map((sql) => sql.trim())
    .filter((sql) => sql && !/^(set|explain|desc|show)/i.test(sql))
    .map(storedAsParquet);
}

/** The jobs share a JVM, and so cannot each have a metastore. */
function storedAsParquet(sql) {
  const head = /^create\s+table\s+(if not exists\s+)?[\w.]+\s*(\((?:[^()]|\([^()]*\))*\))?/i;
  return sql.replace(head, "$& USING parquet ").replace(/\bstored\s+as\s+\w+/i, "");
}
