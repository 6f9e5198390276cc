import assert from "node:assert/strict";
import { predict, withHints } from "../../../support/jobs";

/** The rows that the last step's hover expects in its sort. */
async function sortedRows(job, files) {
  const { analysis } = await predict(job, { files });
  const working = JSON.stringify(analysis.datasets.at(-1).results[0].explain());
  return Number(/ranges of \w+: ≈ ([\d,]+) rows/.exec(working)[1].replaceAll(",", ""));
}

describe("an exploded column", () => {
  it("has as many elements as an earlier step has put into it", async () => {
    const exploded = (nested) =>
      `val all = spark.range(50000).selectExpr("id % 999 AS k", "${nested} AS n").selectExpr("k", "explode(n)").orderBy("k")`;
    assert.equal(await sortedRows(exploded("map('a', id)")), 50_000);
    assert.equal(await sortedRows(exploded("array(id, id + 1)")), 100_000);
  });
});

describe("what a sample misses", () => {
  // Spark writes three files here, though the column has four values.
  it("may be an empty text, which shares the folder of null", async () => {
    const values = ['"a"', '"b"', "null"];
    const cells = Array.from({ length: 20_000 }, (_, row) => (row === 777 ? '""' : values[row % 3]));
    const files = { "in/a.json": cells.map((cell) => `{"id":1,"c":${cell}}\n`).join("") };
    const job = `spark.read.json("in").coalesce(1).write.partitionBy("c").parquet("out")`;
    assert.match(await withHints(job, { files }), /· (≈ [34]|3) files/);
  });

  it("may be the rare pairs of two keys, of which one has a frequent value", async () => {
    let seed = 1;
    const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
    const pairs = Array.from({ length: 60_000 }, () => `${random(3000)},${random(2) ? 7 : random(500)}\n`);
    const job = `val pairs = spark.read.schema("a INT, b INT").csv("in").distinct().orderBy("a")`;
    const rows = await sortedRows(job, { "in/a.csv": pairs.join("") });
    const real = new Set(pairs).size;
    assert.ok(real / 2 <= rows && rows <= 2 * real, `${rows} is far from ${real}`);
  });
});
