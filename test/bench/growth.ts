// Jobs that grow one plan, at a usual size and at ten times that; and whole repositories.
import assert from "node:assert/strict";
import { CLI } from "../support/command-line";
import { GROWING_JOBS } from "../support/growing-jobs";
import { folderWith } from "../support/jobs";
import { atMost, medians, node, timed } from "./timing";

export async function growth() {
  const rows = [];
  for (const { what, size, source } of GROWING_JOBS) {
    const predict = (count) => {
      const folder = folderWith({ "job.sc": source(count) });
      return () => timed(() => assert.match(node([CLI, "predict", "job.sc"], folder), /last.*\d partitions/));
    };
    const tenth = Math.round(size / 10);
    const [large, small] = await medians(3, predict(size), predict(tenth));
    rows.push(atMost(10, `${size.toLocaleString("en")} ${what}`, large, String(tenth), small));
  }
  return rows;
}

export async function manyPartitions() {
  const predict = (count) => {
    const line = (n) =>
      `-rw-r--r--   3 etl hadoop ${1e8 + n} 2024-03-01 02:10 /lake/day=${Math.floor(n / 100)}/shop=${n % 100}/a.parquet\n`;
    const folder = folderWith({
      "lake.txt": Array.from({ length: count }, (_, n) => line(n)).join(""),
      "partition-lens.json": JSON.stringify({
        version: 1,
        profiles: { lake: { listings: { "hdfs:///": "lake.txt" } } },
      }),
      "job.sc": `val sales = spark.read.parquet("hdfs:///lake").where("shop < 50")
        val last = sales.groupBy("day").count()
        last.write.partitionBy("day").parquet("out")`,
    });
    return () => timed(() => assert.match(node([CLI, "predict", "job.sc"], folder), /last.*\d partitions?/));
  };
  const [large, small] = await medians(3, predict(100_000), predict(10_000));
  return [atMost(10, "A table of 100,000 partitions", large, "10,000", small)];
}
