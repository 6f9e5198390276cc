// Nested queries over bucketed and repartitioned rows. Each layout has a width of its own, so a count shows which
// shuffles Spark spares. Every relation has the columns `a` and `b` of type int, and `c` of type bigint.
import { Dice } from "../dice";
import { oneSessionJob } from "../one-session";

const QUERIES = 300;
const COLUMNS = ["a", "b", "c"];
const ROWS = 'spark.range(0, 200, 1, 1).selectExpr("int(id % 20) AS a", "int(id % 23) AS b", "id AS c")';

const BUCKETS = [
  [4, "a"],
  [8, "a"],
  [6, "a", "b"],
  [6, "b", "a"],
  [9, "c"],
];

export function layoutsJob(seed) {
  const dice = new Dice(seed);
  const settings = {
    "adaptive.enabled": false,
    "shuffle.partitions": 7,
    autoBroadcastJoinThreshold: -1,
  };
  const tables = BUCKETS.map((_, index) => `layouts${seed}_${index}`);
  const writes = BUCKETS.map(
    ([count, ...keys], index) =>
      `${ROWS}.write.bucketBy(${count}, ${keys.map((key) => `"${key}"`).join(", ")}).saveAsTable("${tables[index]}")`,
  );
  const queries = dice.times(QUERIES, (index) => [
    `val q${index} = spark.sql(${JSON.stringify(relation(dice, tables, dice.int(1, 3)))}) //= near`,
  ]);
  return oneSessionJob(`layouts${seed}`, settings, [...writes, `${ROWS}.createTempView("plain")`], queries);
}

function leaf(dice, tables) {
  const keys = dice.some(COLUMNS, 2).join(", ");
  return dice.oneOf(
    () => `SELECT * FROM ${dice.pick(...tables)}`,
    () => `SELECT * FROM ${dice.pick(...tables)}`,
    () => `SELECT /*+ REPARTITION(${dice.pick(1, 4, 5, 11)}, ${keys}) */ * FROM plain`,
    () => `SELECT ${dice.pick("", "/*+ COALESCE(1) */ ")}* FROM plain`,
  );
}

function relation(dice, tables, depth) {
  if (depth === 0) return leaf(dice, tables);
  const input = (name) => `(${relation(dice, tables, depth - dice.int(1, depth))}) ${name}`;
  const keys = dice.some(COLUMNS, 3);
  const any = () => dice.pick(...COLUMNS);
  const typed = (value, name) => `CAST(${value} AS ${name === "c" ? "bigint" : "int"}) AS ${name}`;
  const join = () => {
    const hint = dice.pick("", "", "", "BROADCAST(l)", "BROADCAST(r)", "SHUFFLE_HASH(r)");
    const type = dice.pick("INNER", "INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI");
    const sides = /SEMI|ANTI/.test(type) ? ["l"] : ["l", "r"];
    const list = COLUMNS.map((each) => `${dice.pick(...sides)}.${each}`).join(", ");
    const on = keys.map(
      (key) => `l.${key} ${dice.chance(0.9) ? "=" : "<=>"} r.${dice.chance(0.75) ? key : any()}`,
    );
    return `SELECT ${hint && `/*+ ${hint} */ `}${list} FROM ${input("l")} ${type} JOIN ${input("r")} ON ${on.join(" AND ")}`;
  };
  const others = (make) =>
    COLUMNS.map((each) => (keys.includes(each) ? each : typed(make(each), each))).join(", ");
  // A column under its own name or another's, with or without a cast that may do nothing.
  const moved = (name, from = any()) =>
    (from === "c") === (name === "c") && dice.chance(0.7) ? `${from} AS ${name}` : typed(from, name);
  const besideWindow = () => {
    const spec = keys.map((key) => (dice.chance(0.85) ? key : dice.pick(`int(${key})`, `${key} % 5`)));
    const windowed = any();
    const list = COLUMNS.map((each) =>
      each === windowed
        ? typed(
            `${dice.pick(`max(${any()})`, "rank()")} OVER (PARTITION BY ${spec.join(", ")} ORDER BY ${any()})`,
            each,
          )
        : dice.pick(each, moved(each), moved(each, dice.pick(...keys))),
    );
    return `SELECT ${list.join(", ")} FROM ${input("t")}`;
  };
  const costly = (each) => `array_join(array(string(${each})), '')`;
  return dice.oneOf(
    besideWindow,
    besideWindow,
    () =>
      `SELECT ${COLUMNS.map((each) => moved(each, dice.pick(...keys)))} FROM ${input("t")} GROUP BY ${keys.map((key) => `t.${key}`)}`,
    () => `SELECT ${others(costly)} FROM ${input("t")}`,
    () =>
      `SELECT ${others((each) => dice.pick("count(*)", `sum(${each})`))} FROM ${input("t")} GROUP BY ${keys.join(", ")}`,
    join,
    join,
    join,
    () => `SELECT ${others(() => dice.pick(any(), any(), `${any()} + 1`, "3"))} FROM ${input("t")}`,
    () =>
      `SELECT * FROM ${input("t")} WHERE ${any()} ${dice.pick("= 3", "IN (1, 2)", "> 3", "IS NOT NULL", `= ${any()}`)}`,
    () =>
      `SELECT ${others((each) => dice.pick(`max(${each})`, `count(DISTINCT ${each})`))} FROM ${input("t")} GROUP BY ${keys.join(", ")}`,
    () =>
      `SELECT ${others((each) => `max(${each}) OVER (PARTITION BY ${keys.join(", ")})`)} FROM ${input("t")}`,
    () => `SELECT DISTINCT * FROM ${input("t")}`,
    () =>
      `SELECT * FROM ${input("l")} ${dice.pick("UNION ALL", "INTERSECT", "EXCEPT")} SELECT * FROM ${input("r")}`,
    () => `SELECT * FROM ${input("l")} WHERE ${any()} IN (SELECT ${any()} FROM ${input("r")})`,
  );
}
