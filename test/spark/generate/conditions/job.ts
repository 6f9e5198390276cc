import { Dice, MIB } from "../dice";
import { expression } from "./expressions";
import { oneSessionJob } from "../one-session";

const QUERIES = 300;

/** Each file is a partition, and only `visits` is small enough to be broadcast. So a count shows what is pruned. */
const SETTINGS = {
  "adaptive.enabled": false,
  "shuffle.partitions": 17,
  "files.maxPartitionBytes": 4 * MIB,
  autoBroadcastJoinThreshold: 200_000,
};

const VISITS = { int: ["seconds"], text: ["country"], date: ["dt", "dt", "dt"] };
const REVIEWS = { int: ["stars", "stars", "stars", "review_id"], text: ["body"] };
const BOTH = { int: ["seconds", "stars", "stars"], text: ["country", "body"], date: ["dt"] };
/** Over folders that are declared as text, and are compared as what they look like. */
const DAYS = { int: ["seconds"], text: ["dt", "dt", "country"], date: ["dt"] };
const STARS = { int: ["stars"], text: ["stars"] };
const MADE = { int: ["n"], text: ["s"], date: ["d"] };

const VIEWS = [
  'spark.read.parquet("data/visits").createTempView("visits")',
  'spark.read.orc("data/reviews").createTempView("reviews")',
  'spark.read.schema("seconds int, country string, dt string").parquet("data/visits").createTempView("days")',
  'spark.read.schema("body string, stars string").orc("data/reviews").createTempView("stars")',
  'spark.range(0, 40, 1, 3).selectExpr("id", "string(id) AS name").createTempView("numbers")',
];

/** Queries whose conditions Spark may fold, push down or prune folders by. None of them is run. */
export function conditionsJob(seed) {
  const dice = new Dice(seed);
  const queries = dice.times(QUERIES, (index) => [
    `val q${index} = spark.sql(${JSON.stringify(query(dice))}) //= near`,
  ]);
  return oneSessionJob(`conditions${seed}`, SETTINGS, VIEWS, queries);
}

function query(dice) {
  const test = (columns) => expression(dice, columns, "boolean", dice.int(1, 4));
  const made = (columns) =>
    Object.entries(MADE)
      .map(([type, [name]]) => `${expression(dice, columns, type, dice.int(0, 2))} AS ${name}`)
      .join(", ");
  const key = () => dice.pick("dayofmonth(dt)", "dayofmonth(dt)", "seconds", "2");
  const join = () => `${dice.pick("", "LEFT", "RIGHT", "FULL")} JOIN`;
  return dice.oneOf(
    () => `SELECT * FROM visits WHERE ${test(VISITS)}`,
    () => `SELECT * FROM reviews WHERE ${test(REVIEWS)}`,
    () => `SELECT * FROM days WHERE ${test(DAYS)}`,
    () => `SELECT * FROM stars WHERE ${test(STARS)}`,
    () =>
      `SELECT /*+ BROADCAST(a) */ * FROM (SELECT dt AS day FROM ${dice.pick("days", "visits")} WHERE ${test({ date: ["dt"] })}) a ${join()} ${dice.pick("days", "visits")} ON day = dt`,
    () => `SELECT * FROM numbers WHERE ${test({ int: ["id"], text: ["name"] })}`,
    () => `SELECT * FROM (SELECT ${made(VISITS)} FROM visits) WHERE ${test(MADE)}`,
    () =>
      `SELECT * FROM (SELECT ${made(VISITS)} FROM visits UNION ALL SELECT ${made(REVIEWS)} FROM reviews) WHERE ${test(MADE)}`,
    () => `SELECT * FROM visits ${join()} reviews USING (customer_id) WHERE ${test(BOTH)}`,
    () => `SELECT * FROM visits ${join()} reviews ON seconds = stars AND ${test(BOTH)}`,
    () =>
      `SELECT * FROM (SELECT customer_id, ${made(VISITS)} FROM visits) ${join()} reviews ON n = stars WHERE ${test(MADE)}`,
    () => {
      const sides = dice.times(
        dice.int(1, 2),
        () => `SELECT ${key()} AS n FROM ${dice.pick("visits", "visits", "visits WHERE seconds < 3")}`,
      );
      const both = [`(${sides.join(" UNION ALL ")}) a`, `(SELECT * FROM reviews WHERE ${test(REVIEWS)}) b`];
      const [left, right] = dice.chance(0.5) ? both : both.toReversed();
      return `SELECT /*+ BROADCAST(${dice.pick("a", "b")}) */ * FROM ${left} ${dice.pick("", "", "LEFT SEMI", "LEFT", "RIGHT")} JOIN ${right} ON ${dice.pick("n", "n", "n + 1")} = stars`;
    },
  );
}
