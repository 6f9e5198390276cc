import { Dice, MIB } from "../dice";
import { equiJoin, nestedLoopJoin, setOperation, subquery } from "./combinations";
import { action, write } from "./endings";
import * as idiomaticCombinations from "./idiomatic-combinations";
import * as idiomaticEndings from "./idiomatic-endings";
import * as idiomaticSteps from "./idiomatic-steps";
import { Query } from "./query";
import { read, source } from "./sources";
import * as steps from "./steps";
import { LARGE_TABLE, readerOf } from "./tables";

const IMPORTS = `import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._`;

const { aggregate, cache, distinct, explode, filter, limit, project, repartition, sample, sort, window } =
  steps;
const COMMON_STEPS = [
  filter,
  filter,
  project,
  aggregate,
  aggregate,
  distinct,
  window,
  sort,
  limit,
  repartition,
];
const STEPS = [...COMMON_STEPS, ...COMMON_STEPS, filter, repartition, cache, cache, sample, explode];
const COMBINATIONS = [
  equiJoin,
  equiJoin,
  equiJoin,
  equiJoin,
  nestedLoopJoin,
  subquery,
  subquery,
  setOperation,
  setOperation,
];

const USUAL = {
  steps: STEPS,
  combinations: COMBINATIONS,
  endings: [undefined, undefined, undefined, action, action, write],
};

/** Fifty queries of up to four steps, over tables of up to a dozen megabytes. */
export function queriesJob(seed) {
  const dice = new Dice(seed);
  const plan = { ...USUAL, queries: 5, start: source, mostSteps: 4, settings: () => variedSettings(dice) };
  return jobOf(dice, `queries${seed}`, 10, plan);
}

/** One short query over the large table, mostly on Spark's defaults. */
export function largeJob(seed) {
  const dice = new Dice(-seed);
  const settings = () => ({ "adaptive.enabled": dice.chance(0.2) ? false : undefined });
  const plan = { ...USUAL, queries: 1, start: (query) => read(query, LARGE_TABLE), mostSteps: 2, settings };
  return jobOf(dice, `large${seed}`, 1, plan);
}

/** As `queriesJob`, with the less common calls, joins, actions and settings mixed in. */
export function idiomsJob(seed) {
  const dice = new Dice(seed);
  return jobOf(dice, `idioms${seed}`, 10, {
    steps: [...STEPS, ...Object.values(idiomaticSteps), ...Object.values(idiomaticSteps)],
    combinations: [...COMBINATIONS, ...Object.values(idiomaticCombinations)],
    endings: [...USUAL.endings, ...Object.values(idiomaticEndings)],
    queries: 5,
    start: source,
    mostSteps: 4,
    settings: () => ({ ...variedSettings(dice), ...tunedSettings(dice) }),
  });
}

const TUNINGS = [
  { "adaptive.coalescePartitions.initialPartitionNum": 13 },
  { "adaptive.coalescePartitions.minPartitionNum": 3 },
  { "adaptive.localShuffleReader.enabled": false },
  { "adaptive.autoBroadcastJoinThreshold": -1 },
  { "adaptive.autoBroadcastJoinThreshold": "5m" },
  {
    "adaptive.skewJoin.skewedPartitionThresholdInBytes": "20k",
    "adaptive.advisoryPartitionSizeInBytes": "10k",
  },
  { "constraintPropagation.enabled": false },
  { "exchange.reuse": false },
  { "optimizer.dynamicPartitionPruning.enabled": false },
  { "optimizer.canChangeCachedPlanOutputPartitioning": true },
  { "files.openCostInBytes": 100_000 },
  { "files.minPartitionNum": 7 },
  { "files.maxRecordsPerFile": 20_000 },
  { leafNodeDefaultParallelism: 3 },
  { "codegen.wholeStage": false },
  { caseSensitive: true },
];

function tunedSettings(dice) {
  return Object.assign({}, ...dice.times(dice.int(0, 2), () => dice.pick(...TUNINGS)));
}

function variedSettings(dice) {
  const sometimes = (share, ...values) => (dice.chance(share) ? dice.pick(...values) : undefined);
  const adaptive = dice.pick(undefined, undefined, true, false, false);
  return {
    "adaptive.enabled": adaptive,
    "shuffle.partitions": sometimes(adaptive === false ? 0.97 : 0.88, 1, 2, 3, 4, 5, 7, 8, 11, 16),
    autoBroadcastJoinThreshold: sometimes(0.45, -1, -1, -1, 20_000, MIB),
    "files.maxPartitionBytes": sometimes(0.2, MIB, 3 * MIB),
    "adaptive.advisoryPartitionSizeInBytes": sometimes(0.15, "256k", "2m"),
    "adaptive.coalescePartitions.minPartitionSize": sometimes(0.1, "16k", "200k"),
    "adaptive.coalescePartitions.parallelismFirst": sometimes(0.1, false),
    "adaptive.coalescePartitions.enabled": sometimes(0.05, false),
    "join.preferSortMergeJoin": sometimes(0.05, false),
  };
}

/** Each session is a method, and each query one within it, so that none nears the JVM's 64 KB. */
function jobOf(dice, name, sessions, plan) {
  const methods = dice.times(sessions, (index) => [
    `def session${index}(): Unit = {`,
    ...indented(session(dice, name, plan)),
    "}",
    "",
  ]);
  const calls = dice.times(sessions, (index) => `session${index}()`);
  const members = [...methods.flat(), "def main(args: Array[String]): Unit = {", ...indented(calls), "}"];
  return [`package ${name}`, "", IMPORTS, "", "object Job {", ...indented(members), "}", ""].join("\n");
}

function indented(lines) {
  return lines.map((line) => line && `  ${line}`);
}

function session(dice, jobName, plan) {
  const master = dice.pick("local[*]", "local[*]", "local[4]", "local[3]", "local[2]", "local");
  const settings = Object.entries(plan.settings()).flatMap(([key, value]) =>
    value === undefined ? [] : `.config("spark.sql.${key}", "${value}")`,
  );
  const tablesRead = new Set();
  const queries = dice.times(plan.queries, () => {
    const [query, name] = [new Query(dice, tablesRead), dice.name("query")];
    compose(query, plan, `${jobName}_${name}`);
    const cleanUp = query.caches ? ["spark.catalog.clearCache()"] : [];
    return [`def ${name}(): Unit = {`, ...indented(query.lines), "}", `${name}() //= attempt`, ...cleanUp];
  });
  return [
    `val spark = SparkSession.builder().master("${master}")${settings.join("")}.getOrCreate()`,
    "import spark.implicits._",
    ...[...tablesRead].flatMap((table) => [
      `val ${table.name} = ${readerOf(table)}`,
      `${table.name}.createOrReplaceTempView("${table.name}")`,
    ]),
    ...queries.flat(),
    "spark.stop()",
  ];
}

function compose(query, plan, outputName) {
  const { dice } = query;
  let relation = plan.start(query);
  for (let left = dice.int(1, plan.mostSteps); left > 0; left--) {
    relation =
      (dice.chance(0.4) && combined(query, relation, plan)) || dice.pick(...plan.steps)(query, relation);
    if (left > 1 && dice.chance(0.5)) relation = query.keep(relation);
  }
  const ending = dice.pick(...plan.endings);
  const result = query.declare(relation, !ending || (!query.hasEmptyCache && dice.chance(0.6)));
  ending?.(query, result, outputName);
}

/** Sets the relation beside a new one, or beside an earlier one, whose exchanges Spark may then reuse. */
function combined(query, relation, { combinations }) {
  const { dice, earlier } = query;
  const combine = dice.pick(...combinations);
  for (let tries = 0; tries < 4; tries++) {
    const base = earlier.length > 0 && dice.chance(0.35) ? dice.pick(...earlier) : source(query);
    const other = dice.chance(0.4) ? dice.pick(...COMMON_STEPS)(query, base) : base;
    const result = dice.chance(0.75) ? combine(query, relation, other) : combine(query, other, relation);
    if (result) return result;
  }
  return undefined;
}
