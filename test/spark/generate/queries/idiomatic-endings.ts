// Less common things that a query does with its result.
import { aggregate } from "./steps";

export function otherAction(query, { frame, rows }) {
  const calls = ["isEmpty", "show(3)", "head(1)", "foreach(_ => ())", "rdd.count()", "limit(3).collect()"];
  const ofFew = rows <= 20_000 ? ["toLocalIterator().hasNext", "tail(2)", "toJSON.collect()"] : [];
  query.lines.push(`${frame}.toDF().${query.dice.pick(...calls, ...ofFew)} //= near-tasks`);
}

/** Writes the result into a table twice, and reads that. */
export function fillTable(query, { frame, columns, rows }, name) {
  const { dice } = query;
  const view = query.view({ frame, columns, rows });
  const last = columns.at(-1);
  const folders = columns.length > 1 && last.distinct <= 13 ? ` PARTITIONED BY (${last.name})` : "";
  const again = dice.pick(
    `spark.sql("INSERT ${dice.pick("INTO", "OVERWRITE TABLE")} ${name} SELECT * FROM ${view}")`,
    `${frame}.write.mode("${dice.pick("append", "overwrite")}").insertInto("${name}")`,
    `${frame}.coalesce(1).write.insertInto("${name}")`,
  );
  query.lines.push(
    `spark.sql("CREATE TABLE ${name} USING parquet${folders} AS SELECT * FROM ${view}") //= near-files spark-warehouse/${name}`,
    `${again} //= near-tasks`,
  );
  const stored = query.declare({ frame: `spark.table("${name}")`, columns, rows: 2 * rows }, true);
  query.declare(aggregate(query, stored), true);
}
