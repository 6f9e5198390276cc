// Less common steps on one relation. Each takes the query and its input, and gives a relation.
import {
  aggregated,
  call,
  condition,
  constantLike,
  isNumeric,
  measure,
  named,
  namesOf,
  quotedNamesOf,
  scalaOf,
  sqlOf,
} from "./expressions";
import { combinations, computed, select, sort, step, withColumn } from "./steps";

const newColumn = (dice, type, expression) => ({ ...measure(dice.name("c"), type), expression });
const both = (sql) => ({ sql, scala: `expr("${sql}")` });
const groupCount = (input, keys) => Math.min(Math.max(input.rows, 1), combinations(keys));

export function dropOrRename(query, input) {
  const { dice } = query;
  const column = dice.pick(...input.columns);
  const others = input.columns.filter((each) => each !== column);
  if (others.length > 0 && dice.chance(0.5))
    return step(query, input, { method: `drop("${column.name}")`, columns: others });
  const name = dice.name("c");
  const columns = input.columns.map((each) => (each === column ? { ...each, name } : each));
  const method = dice.pick(
    `withColumnRenamed("${column.name}", "${name}")`,
    `toDF(${quotedNamesOf(columns)})`,
  );
  return step(query, input, { method, columns });
}

export function cleanNulls(query, input) {
  const { dice } = query;
  const names = quotedNamesOf(dice.some(input.columns, 2));
  const method = dice.pick(
    "na.drop()",
    `na.drop("all", Seq(${names}))`,
    `na.drop(Seq(${names}))`,
    "na.fill(0)",
    `na.fill("none", Seq(${names}))`,
    `na.replace(Seq(${names}), Map("US" -> "CA"))`,
  );
  return step(query, input, { method });
}

/** Gives a column new values under its old name. */
export function overwrite(query, input) {
  const { dice } = query;
  const column = dice.pick(...input.columns);
  const { scala } = named(column);
  const value = dice.pick(
    `${scala}.cast("${column.type}")`,
    `${scala}.cast("string").cast("${column.type}")`,
    `when(${condition(dice, input.columns).scala}, ${scala})`,
    `coalesce(${scala}, ${constantLike(dice, column).scala})`,
    column.type === "string" ? `trim(${scala})` : `greatest(${scala}, ${scala})`,
  );
  const columns = input.columns.map((each) => (each === column ? { ...each, spread: 1 } : each));
  return step(query, input, { method: `withColumn("${column.name}", ${value})`, columns });
}

export function unrepeatable(query, input) {
  const { dice } = query;
  const [type, sql] = dice.pick(
    ["double", "rand(7) * 20"],
    ["int", "CAST(rand(3) * 4 AS int)"],
    ["bigint", "monotonically_increasing_id()"],
    ["int", "spark_partition_id()"],
  );
  return dice.chance(0.3)
    ? step(query, input, { method: "filter(rand(5) < 0.5)", clause: "WHERE rand(5) < 0.5" })
    : withColumn(query, input, newColumn(dice, type, both(sql)));
}

export function ownFunction(query, input) {
  const { dice } = query;
  const { name } = dice.pick(...input.columns);
  const length = `udf((text: String) => if (text == null) 0 else text.length).apply($"${name}".cast("string"))`;
  if (dice.chance(0.4)) return step(query, input, { method: `filter(${length} > 1)` });
  const column = { ...measure(dice.name("c"), "int"), distinct: 130 };
  return step(query, input, {
    method: `withColumn("${column.name}", ${length})`,
    columns: [...input.columns, column],
  });
}

export function typed(query, input) {
  const { dice } = query;
  const test = `filter((row: org.apache.spark.sql.Row) => !row.isNullAt(0))`;
  if (dice.chance(0.3)) return step(query, input, { method: test });
  const [text, size] = [dice.name("c"), dice.name("c")];
  const first = dice.pick(...input.columns);
  const texts = `select($"${first.name}".cast("string")).as[String]`;
  const pair = "text => (text, String.valueOf(text).length)";
  const pairs = dice.pick(
    `map(${pair})`,
    `filter(_ != null).map(${pair})`,
    `mapPartitions(_.map(${pair}))`,
    `flatMap(text => Option(text).toSeq.map(${pair}))`,
    "groupByKey(text => String.valueOf(text)).mapGroups((text, all) => (text, all.size))",
    `map(${pair}).groupByKey(_._2).reduceGroups((one, _) => one).map(_._2)`,
    `rdd.map(${pair})`,
    "rdd.map(text => (String.valueOf(text), 1)).reduceByKey(_ + _)",
  );
  const columns = [{ ...first, name: text, type: "string", words: ["1", "US"] }, measure(size, "int")];
  return step(query, input, { method: `${texts}.${pairs}.toDF(${quotedNamesOf(columns)})`, columns });
}

export function throughRdd(query, input) {
  const { frame } = query.declare(input, false);
  const rdd = `${frame}.rdd${query.dice.pick("", ".repartition(3)", ".coalesce(2)", ".filter(!_.isNullAt(0))")}`;
  return {
    columns: input.columns,
    rows: input.rows,
    frame: `spark.createDataFrame(${rdd}, ${frame}.schema)`,
  };
}

export function nested(query, input) {
  const { dice } = query;
  const columns = dice.some(input.columns, 3);
  const packed = `select(struct(${scalaOf(columns.map(named))}).as("packed"))`;
  const between = dice.pick(
    "",
    ".distinct()",
    ".repartition(3)",
    `.repartition($"packed.${columns[0].name}")`,
  );
  return step(query, input, { method: `${packed}${between}.select("packed.*")`, columns });
}

export function generate(query, input) {
  const { dice } = query;
  const source = dice.pick(...input.columns);
  const column = { ...source, name: dice.name("c") };
  const items = dice.pick(
    `array(${source.name}, ${source.name})`,
    `filter(array(${source.name}), item -> item IS NOT NULL)`,
    `array_repeat(${source.name}, 0)`,
  );
  const isOuter = dice.chance(0.4);
  return step(query, input, {
    method: `withColumn("${column.name}", ${isOuter ? "explode_outer" : "explode"}(expr("${items}")))`,
    clause: `LATERAL VIEW ${isOuter ? "OUTER " : ""}explode(${items}) ${dice.name("t")} AS ${column.name}`,
    columns: [...input.columns, column],
    rows: input.rows * 2,
  });
}

export function pivot(query, input) {
  const { dice } = query;
  const [key, source] = [dice.pick(...input.columns), dice.pick(...input.columns)];
  const [turn, ...names] = dice.times(3, () => dice.name("c"));
  const turned = `withColumn("${turn}", when($"${source.name}".isNull, "${names[0]}").otherwise("${names[1]}"))`;
  const cells = names.map((name) => measure(name, "bigint"));
  const result = dice.pick("count()", "agg(sum(lit(1)))", `agg(countDistinct($"${source.name}"))`);
  return step(query, input, {
    method: `${turned}.groupBy("${key.name}").pivot("${turn}", Seq(${quotedNamesOf(cells)})).${result}`,
    columns: [key, ...cells],
    rows: groupCount(input, [key]),
  });
}

export function unpivot(query, input) {
  const { dice } = query;
  const [key, source] = [dice.pick(...input.columns), dice.pick(...input.columns)];
  const [label, value] = [
    { ...measure(dice.name("c"), "string"), distinct: 2, words: ["a", "b"] },
    { ...source, name: dice.name("c") },
  ];
  const stacked = `stack(2, 'a', ${source.name}, 'b', ${source.name}) AS (${label.name}, ${value.name})`;
  return step(query, input, {
    method: `selectExpr("${key.name}", "${stacked}")`,
    list: `${key.name}, ${stacked}`,
    columns: [key, label, value],
    rows: input.rows * 2,
  });
}

export function otherAggregates(query, input) {
  const { dice } = query;
  const keys = dice.chance(0.15) ? [] : dice.some(input.columns, 2);
  const results = dice.times(dice.int(1, 2), () => {
    const source = dice.pick(...input.columns);
    const alike = (sql) => ({ ...source, name: dice.name("a"), spread: 1, expression: both(sql) });
    const counted = (sql) => newColumn(dice, "bigint", both(sql));
    return dice.oneOf(
      () => alike(`${dice.pick("first", "last")}(${source.name})`),
      () =>
        alike(isNumeric(source) ? `percentile_approx(${source.name}, 0.5)` : `max(DISTINCT ${source.name})`),
      () => counted(`approx_count_distinct(${source.name})`),
      () => counted(`size(collect_list(${source.name}))`),
      () => counted(`sum(CASE WHEN ${condition(dice, input.columns).sql} THEN 1 ELSE 0 END)`),
      () =>
        counted(
          `count(${dice.pick("", "DISTINCT ")}${source.name}) FILTER (WHERE ${condition(dice, input.columns).sql})`,
        ),
    );
  });
  return step(query, input, {
    method: `groupBy(${scalaOf(keys.map(named))}).agg(${scalaOf(results.map(computed))})`,
    list: sqlOf([...keys.map(named), ...results.map(computed)]),
    clause: keys.length > 0 && `GROUP BY ${namesOf(keys)}`,
    columns: [...keys, ...results],
    rows: groupCount(input, keys),
  });
}

export function having(query, input) {
  const { dice } = query;
  const [keys, result] = [dice.some(input.columns, 2), aggregated(dice, input.columns)];
  const sets = keys.map(({ name }) => `(${name})`).join(", ");
  const test = dice.pick("count(*) > 1", condition(dice, keys).sql, `${result.expression.sql} IS NOT NULL`);
  return step(query, input, {
    list: sqlOf([...keys.map(named), computed(result)]),
    clause: `GROUP BY ${namesOf(keys)}${dice.chance(0.3) ? ` GROUPING SETS (${sets})` : ""} HAVING ${test}`,
    columns: [...keys, result],
    rows: 2 * groupCount(input, keys),
  });
}

export function otherWindows(query, input) {
  const { dice } = query;
  const added = dice.times(dice.int(1, 2), () => {
    const [keys, source] = [dice.some(input.columns, 2), dice.pick(...input.columns)];
    const over = (result, rest) => both(`${result} OVER (PARTITION BY ${namesOf(keys)}${rest})`);
    const alike = (expression) => ({ ...source, name: dice.name("w"), spread: 1, expression });
    const order = ` ORDER BY ${dice.pick(...input.columns).name}`;
    return dice.oneOf(
      () => alike(over(call(dice.pick("lag", "lead"), named(source)).sql, order)),
      () => alike(over(`max(${source.name})`, "")),
      () => alike(over(`min(${source.name})`, `${order} ROWS BETWEEN 2 PRECEDING AND CURRENT ROW`)),
      () => newColumn(dice, "int", over(dice.pick("dense_rank()", "ntile(4)"), order)),
    );
  });
  return step(query, input, {
    method: `select($"*", ${scalaOf(added.map(computed))})`,
    list: `*, ${sqlOf(added.map(computed))}`,
    columns: [...input.columns, ...added],
  });
}

export function page(query, input) {
  const { dice } = query;
  const skipped = dice.pick(1, 5, 1000);
  const most = dice.pick(undefined, 10, 10);
  return step(query, dice.chance(0.6) ? sort(query, input) : input, {
    clause: `${most ? `LIMIT ${most} ` : ""}OFFSET ${skipped}`,
  });
}

export function split(query, input) {
  const { dice } = query;
  const method = dice.pick(
    `randomSplit(Array(0.7, 0.3), 4L)(${dice.int(0, 1)})`,
    "sample(true, 0.5, 4L)",
    `stat.sampleBy(lit(1), Map(1 -> 0.4), 4L)`,
  );
  return step(query, input, { method });
}

/** Sorts or spreads by what is computed from a column, which the result then lacks. */
export function byExpression(query, input) {
  const { dice } = query;
  const { name } = dice.pick(...input.columns);
  const key = dice.pick(`hash($"${name}") % 3`, `$"${name}".cast("string")`, "rand(2)", "lit(1)");
  const method = dice.pick(`orderBy(${key})`, `repartition(${key})`, `repartition(5, ${key})`);
  return select(query, step(query, input, { method }), dice.some(input.columns, 3));
}
