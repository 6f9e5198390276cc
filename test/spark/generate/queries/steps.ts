// Steps on one relation. Each takes the query and its input, and gives a relation.
import {
  aggregated,
  aliased,
  call,
  condition,
  derived,
  measure,
  named,
  namesOf,
  quotedNamesOf,
  scalaOf,
  sqlOf,
} from "./expressions";

export const computed = (column) => aliased(column.expression, column.name);
export const combinations = (columns) => columns.reduce((product, { distinct }) => product * distinct, 1);

/** A step that is a method in Scala, and in SQL a list after SELECT or a clause after FROM. */
export function step(query, input, { method, list = undefined, clause = undefined, ...shape }) {
  const select = () => `SELECT ${list ?? "*"} FROM ${query.from(input)}${clause ? ` ${clause}` : ""}`;
  return query.spell({
    columns: input.columns,
    rows: input.rows,
    ...shape,
    frame: method && (() => `${query.frame(input)}.${method}`),
    select: (list || clause) && select,
  });
}

export function filter(query, input) {
  const { sql, scala } = condition(query.dice, input.columns);
  const method = query.dice.chance(0.25) ? `where("${sql}")` : `filter(${scala})`;
  return step(query, input, { method, clause: `WHERE ${sql}` });
}

export function select(query, input, columns, expressions = columns.map(named)) {
  return step(query, input, { method: `select(${scalaOf(expressions)})`, list: sqlOf(expressions), columns });
}

export function project(query, input) {
  const { dice } = query;
  const [kept, added] = [dice.some(input.columns, 4), derived(dice, input.columns)];
  return dice.oneOf(
    () => select(query, input, kept),
    () => select(query, input, [...kept, added], [...kept.map(named), computed(added)]),
    () => withColumn(query, input, added),
  );
}

export function withColumn(query, input, column, rows = input.rows) {
  return step(query, input, {
    method: `withColumn("${column.name}", ${column.expression.scala})`,
    list: `*, ${computed(column).sql}`,
    columns: [...input.columns, column],
    rows,
  });
}

export function explode(query, input) {
  const expression = { sql: "explode(array(1, 2))", scala: "explode(array(lit(1), lit(2)))" };
  const column = { ...measure(query.dice.name("c"), "int"), distinct: 2, high: 3, expression };
  return withColumn(query, input, column, input.rows * 2);
}

export function aggregate(query, input) {
  const { dice } = query;
  const keys = dice.chance(0.15) ? [] : dice.some(input.columns, 2);
  const results = dice.times(dice.int(1, 3), () => aggregated(dice, input.columns));
  const grouping = keys.length > 0 && dice.chance(0.15) ? dice.pick("rollup", "cube") : undefined;
  const suffix = grouping ? ` WITH ${grouping.toUpperCase()}` : "";
  return step(query, input, {
    method: `${grouping ?? "groupBy"}(${scalaOf(keys.map(named))}).agg(${scalaOf(results.map(computed))})`,
    list: sqlOf([...keys.map(named), ...results.map(computed)]),
    clause: keys.length > 0 && `GROUP BY ${namesOf(keys)}${suffix}`,
    columns: [...keys, ...results],
    rows: Math.min(Math.max(input.rows, 1), combinations(keys)) * (grouping ? 3 : 1),
  });
}

export function distinct(query, input) {
  const columns = query.dice.some(input.columns, 3);
  const rows = Math.min(input.rows, combinations(columns));
  if (query.dice.chance(0.3))
    return step(query, input, { method: `dropDuplicates(${quotedNamesOf(columns)})`, rows });
  const method = `select(${quotedNamesOf(columns)}).distinct()`;
  return step(query, input, { method, list: `DISTINCT ${namesOf(columns)}`, columns, rows });
}

export function window(query, input) {
  const { dice } = query;
  const keys = dice.chance(0.15) ? [] : dice.some(input.columns, 2);
  const order = dice.pick(...input.columns);
  const result = dice.pick(call("row_number"), call("rank"), call("count", named(order)));
  const partition = keys.length > 0 ? `PARTITION BY ${namesOf(keys)} ` : "";
  const spec = `Window${keys.length > 0 ? `.partitionBy(${quotedNamesOf(keys)})` : ""}.orderBy("${order.name}")`;
  const expression = {
    sql: `${result.sql} OVER (${partition}ORDER BY ${order.name})`,
    scala: `${result.scala}.over(${spec})`,
  };
  const column = { ...measure(dice.name("w"), "bigint"), expression };
  const ranked = withColumn(query, input, column);
  const top = `${column.name} <= ${dice.int(1, 3)}`;
  return dice.chance(0.35)
    ? step(query, ranked, { method: `where("${top}")`, clause: `WHERE ${top}` })
    : ranked;
}

export function sort(query, input) {
  const keys = query.dice.some(input.columns, 2);
  const [names, quoted] = [namesOf(keys), quotedNamesOf(keys)];
  const spelling = query.dice.pick(
    { method: `orderBy(${quoted})`, clause: `ORDER BY ${names}` },
    { method: `orderBy(${quoted})`, clause: `ORDER BY ${names}` },
    { method: `sort(desc("${keys[0].name}"))`, clause: `ORDER BY ${keys[0].name} DESC` },
    { method: `sortWithinPartitions(${quoted})`, clause: `SORT BY ${names}` },
  );
  return step(query, input, spelling);
}

export function limit(query, input) {
  const { dice } = query;
  const most = dice.pick(0, 1, 10, 10, 100, 100, 5000);
  const sorted = dice.chance(0.4) ? sort(query, input) : input;
  const rows = Math.min(most, input.rows);
  return step(query, sorted, { method: `limit(${most})`, clause: `LIMIT ${most}`, rows });
}

export function repartition(query, input) {
  const { dice } = query;
  const [count, keys] = [dice.pick(1, 2, 3, 5, 9), dice.some(input.columns, 2)];
  const [names, columns] = [namesOf(keys), scalaOf(keys.map(named))];
  const spelling = dice.pick(
    { method: `repartition(${count})`, list: `/*+ REPARTITION(${count}) */ *` },
    { method: `coalesce(${count})`, list: `/*+ COALESCE(${count}) */ *` },
    { method: `repartition(${columns})`, clause: `${dice.pick("DISTRIBUTE", "CLUSTER")} BY ${names}` },
    { method: `repartition(${count}, ${columns})` },
    { method: `repartitionByRange(${dice.pick("", `${count}, `)}${columns})` },
    { method: 'hint("rebalance")', list: `/*+ REBALANCE(${keys[0].name}) */ *` },
  );
  return step(query, input, spelling);
}

export function sample(query, input) {
  const share = query.dice.pick(0.01, 0.3, 0.9);
  return step(query, input, { method: `sample(${share}, ${query.dice.int(1, 99)}L)` });
}

export function cache(query, input) {
  const { dice } = query;
  if (dice.chance(0.15)) return query.declare(step(query, input, { method: "localCheckpoint()" }), false);
  query.caches = true;
  if (query.prefersSql) {
    const [table, isLazy] = [query.view(input), dice.chance(0.4)];
    query.lines.push(`spark.sql("CACHE ${isLazy ? "LAZY " : ""}TABLE ${table}")`);
    query.hasEmptyCache ||= isLazy;
    return query.remember(input, { table });
  }
  // A Dataset keeps the RDD that a look has asked for, and `cache` gives the same Dataset back.
  const method = (input.isLookedAt ? "toDF()." : "") + dice.pick("cache()", "persist()");
  const cached = query.declare(step(query, input, { method }), false);
  if (dice.chance(0.5)) query.lines.push(`${cached.frame}.count() //= near-tasks`);
  else query.hasEmptyCache = true;
  if (dice.chance(0.15)) query.lines.push(`${cached.frame}.unpersist(true)`);
  return cached;
}
