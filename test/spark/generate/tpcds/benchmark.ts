// The queries and schema of TPC-DS, as Spark's own tests have them.
import fs from "node:fs";
import path from "node:path";
import { unpackedTests } from "../test-jars";

const SCHEMA = "org/apache/spark/sql/TPCDSSchema.class";

const unpacked = () => unpackedTests("sql", "3.5.5", "tpcds", ["tpcds/*", SCHEMA]);

/** Each on one line. Four of the 99 have two parts, which makes 103. */
export function benchmarkQueries() {
  const folder = path.join(unpacked(), "tpcds");
  const files = fs
    .readdirSync(folder)
    .sort((one, other) => one.localeCompare(other, "en", { numeric: true }));
  return files.map((file) => ({
    name: path.basename(file, ".sql"),
    sql: fs.readFileSync(path.join(folder, file), "utf8").replace(/\s+/g, " ").trim(),
  }));
}

/** The class holds each table's name as a string constant, and its DDL as the next. */
export function benchmarkColumns(table) {
  const constants = fs.readFileSync(path.join(unpacked(), SCHEMA), "latin1");
  const start = constants.indexOf(`${String.fromCharCode(table.length)}${table}\b`);
  const [ddl] = /([\s|]*`\w+` \w+(\([\d,]+\))?,?)+/.exec(constants.slice(start));
  return [...ddl.matchAll(/`(\w+)` (\w+(?:\([\d,]+\))?)/g)].map(([, name, type]) => ({
    name,
    type: type.includes("CHAR") ? "STRING" : type,
  }));
}
