// Nested queries over small partitioned tables, keyed by their partition columns. Each file is a task, so the
// tasks of a query show which folders it reads. Every relation has a number `n`, a text `s` and a date `d`.
import { Dice, MIB } from "../dice";
import { randomBelow, writingJob } from "../shared-data";
import { expression } from "./expressions";
import { oneSessionJob } from "../one-session";

const QUERIES = 100;
const COLUMNS = ["n", "s", "d"];

const table = (name, partitionBy) => ({
  name,
  format: "parquet",
  rows: 40,
  files: 1,
  partitionBy,
  columns: [
    { name: "n", sql: randomBelow(5, `${name} n`) },
    { name: "s", sql: `array('US', 'FR', '3')[${randomBelow(3, `${name} s`)}]` },
    { name: "d", sql: `date_add(DATE '2025-01-01', ${randomBelow(6, `${name} d`)})` },
  ],
});

const TABLES = [table("by_n", "n"), table("by_d", "d"), table("by_s_d", ["s", "d"]), table("flat")];

export const PRUNING_DATA = { name: "pruning", job: writingJob("pruning", TABLES) };

export function pruningJob(seed) {
  const dice = new Dice(seed);
  const settings = {
    "adaptive.enabled": seed % 3 === 0,
    "shuffle.partitions": 7,
    "files.maxPartitionBytes": 4 * MIB,
    autoBroadcastJoinThreshold: dice.pick(-1, 2000, 10 * MIB, 10 * MIB),
  };
  const views = TABLES.map(({ name }) => `spark.read.parquet("pruning/${name}").createTempView("${name}")`);
  const queries = dice.times(QUERIES, (index) => [
    `val q${index} = spark.sql(${JSON.stringify(relation(dice, dice.int(2, 3)))})`,
    `q${index}.collect() //= near-tasks`,
  ]);
  return oneSessionJob(`pruning${seed}`, settings, views, queries);
}

function columnsOf(...owners) {
  const named = (name) => owners.map((owner) => (owner ? `${owner}.${name}` : name));
  return { int: named("n"), text: named("s"), date: named("d") };
}

function test(dice, ...owners) {
  return expression(dice, columnsOf(...owners), "boolean", dice.pick(1, 1, 1, 2));
}

function leaf(dice) {
  const source = dice.pick(...TABLES, ...TABLES).name;
  return dice.oneOf(
    ...dice.times(4, () => () => `SELECT n, s, d FROM ${source}`),
    ...dice.times(5, () => () => `SELECT n, s, d FROM ${source} WHERE ${test(dice, "")}`),
    () => "SELECT * FROM VALUES (1, 'US', DATE '2025-01-02'), (3, 'FR', DATE '2025-01-03') AS t(n, s, d)",
  );
}

function relation(dice, depth) {
  if (depth === 0) return leaf(dice);
  const input = (name) => `(${relation(dice, depth - dice.int(1, depth))}) ${name}`;
  const keys = dice.some(COLUMNS, 2);
  const [key] = keys;
  const matching = () =>
    [
      ...keys.map((each) => `a.${each} = b.${each}`),
      ...(dice.chance(0.3) ? [test(dice, "a", "b")] : []),
    ].join(" AND ");
  const where = (...owners) => (dice.chance(0.6) ? ` WHERE ${test(dice, ...owners)}` : "");
  const join = () => {
    const hint = dice.pick("", "", "/*+ BROADCAST(a) */ ", "/*+ BROADCAST(b) */ ");
    const type = dice.pick(
      "INNER",
      "INNER",
      "INNER",
      "LEFT",
      "LEFT",
      "RIGHT",
      "FULL",
      "LEFT SEMI",
      "LEFT ANTI",
    );
    const sides = /SEMI|ANTI/.test(type) ? ["a"] : ["a", "b"];
    const list = COLUMNS.map((each) => `${dice.pick(...sides)}.${each}`).join(", ");
    return `SELECT ${hint}${list} FROM ${input("a")} ${type} JOIN ${input("b")} ON ${matching()}${where(...sides)}`;
  };
  const computed = () =>
    Object.entries({ int: "int", text: "string", date: "date" }).map(([type, sql], index) =>
      dice.chance(0.5)
        ? COLUMNS[index]
        : `CAST(${expression(dice, columnsOf(""), type, dice.int(0, 1))} AS ${sql}) AS ${COLUMNS[index]}`,
    );
  return dice.oneOf(
    join,
    join,
    join,
    join,
    () => `SELECT * FROM ${input("a")} WHERE ${test(dice, "")}`,
    () => `SELECT * FROM (SELECT ${computed().join(", ")} FROM ${input("a")}) b${where("")}`,
    () =>
      `SELECT * FROM (SELECT * FROM ${input("a")} ${dice.pick("UNION ALL", "UNION ALL", "UNION", "INTERSECT", "EXCEPT")} SELECT * FROM ${input("b")}) c${where("")}`,
    () =>
      `SELECT * FROM (SELECT ${COLUMNS.map((each) => (keys.includes(each) ? each : `max(${each}) AS ${each}`)).join(", ")} FROM ${input("a")} GROUP BY ${keys.join(", ")}) b${where("")}`,
    () =>
      `SELECT n, s, d FROM (SELECT *, row_number() OVER (PARTITION BY ${keys.join(", ")} ORDER BY n, s, d) AS r FROM ${input("a")}) b WHERE r = 1 AND ${test(dice, "")}`,
    () =>
      `SELECT * FROM ${input("a")} WHERE ${key} ${dice.pick("IN", "IN", "NOT IN")} (SELECT ${key} FROM ${input("b")})`,
    () =>
      `SELECT * FROM ${input("a")} WHERE ${dice.pick("", "NOT ")}EXISTS (SELECT 1 FROM ${input("b")} WHERE a.${key} = b.${key})`,
    () =>
      `SELECT * FROM ${input("a")} WHERE ${key} ${dice.pick("=", ">=")} (SELECT max(${key}) FROM ${input("b")})`,
  );
}
