import assert from "node:assert/strict";
import { unsafeRow } from "../../../../shared/engine/frames/statistics/unsafe-rows";
import { predict, withHints } from "../../../support/jobs";

/** The rows that the last step's hover expects in its sort. */
async function sortedRows(job, files) {
  const { analysis } = await predict(job, { files });
  const working = JSON.stringify(analysis.datasets.at(-1).results[0].explain());
  return Number(/ranges of \w+: (?:≈ )?([\d,]+) rows/.exec(working)[1].replaceAll(",", ""));
}

function assertNear(estimate, real, factor = 1.5) {
  assert.ok(real / factor <= estimate && estimate <= factor * real, `${estimate} is far from ${real}`);
}

function randomFrom(seed) {
  return (below) => (seed = (seed * 48271) % 2147483647) % below;
}

describe("an exploded column", () => {
  it("has as many elements as an earlier step has put into it", async () => {
    const exploded = (nested) =>
      `val all = spark.range(50000).selectExpr("id % 999 AS k", "${nested} AS n").selectExpr("k", "explode(n)").orderBy("k")`;
    assert.equal(await sortedRows(exploded("map('a', id)")), 50_000);
    assert.equal(await sortedRows(exploded("array(id, id + 1)")), 100_000);
  });

  it("is counted without making a long list for every sampled row", async () => {
    const job = `val all = spark.range(5000).selectExpr("id", "explode(sequence(1, 100000)) x").orderBy("x")`;
    assert.equal(await sortedRows(job), 500_000_000);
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
    const random = randomFrom(1);
    const pairs = Array.from({ length: 60_000 }, () => `${random(3000)},${random(2) ? 7 : random(500)}\n`);
    const job = `val pairs = spark.read.schema("a INT, b INT").csv("in").distinct().orderBy("a")`;
    const rows = await sortedRows(job, { "in/a.csv": pairs.join("") });
    assertNear(rows, new Set(pairs).size, 2);
  });
});

describe("the likely values of sampled rows", () => {
  const random = randomFrom(7);
  const rows = Array.from({ length: 30_000 }, (_, id) => ({
    id,
    user: random(3) === 0 ? 7 : random(2000),
    shop: random(300),
    paid: random(1000),
    at: new Date(Date.UTC(2025, 0, 1) + random(20 * 86_400) * 1000).toISOString().slice(0, 19),
    tags: Array.from({ length: random(10) }, () => `t${random(40)}`),
    geo: { zone: random(20) },
  }));
  const files = { "in/a.json": rows.map((row) => `${JSON.stringify(row)}\n`).join("") };
  const read = `import org.apache.spark.sql.expressions.Window
val in = spark.read.schema("id LONG, user LONG, shop LONG, paid LONG, at TIMESTAMP, tags ARRAY<STRING>, geo STRUCT<zone: INT>").json("in")
in.createTempView("t")`;
  const count = (holds) => rows.filter(holds).length;

  for (const [query, real] of [
    [`in.where(col("geo.zone") === 3)`, count(({ geo }) => geo.zone === 3)],
    [`in.where(array_contains(col("tags"), "t5"))`, count(({ tags }) => tags.includes("t5"))],
    [
      `in.where(hour(col("at")) < 2 && col("paid") > col("shop"))`,
      count(({ at, paid, shop }) => at.slice(11) < "02" && paid > shop),
    ],
    [
      `in.select(col("id"), explode(col("tags")).as("t")).where("t = 't1'")`,
      rows.flatMap(({ tags }) => tags).filter((tag) => tag === "t1").length,
    ],
    [
      `spark.sql("SELECT * FROM t WHERE paid > (SELECT 1.8 * avg(paid) FROM t)")`,
      count(({ paid }) => paid > 900),
    ],
    [`in.join(in.groupBy("user").count().where("count > 1000"), "user")`, count(({ user }) => user === 7)],
    // What was paid adds 500 to each shop's mean, give or take 30.
    [
      `in.join(in.groupBy("shop").agg(expr("avg(10 * shop + paid) a")).where("a > 3000"), "shop")`,
      count(({ shop }) => shop > 250),
    ],
    [
      `in.withColumn("n", ntile(10).over(Window.partitionBy("shop").orderBy("paid"))).where("n = 1")`,
      rows.length / 10,
    ],
  ]) {
    it(`give the rows of ${query}`, async () => {
      assertNear(await sortedRows(`${read}\nval sorted = ${query}.orderBy("id")`, files), real);
    });
  }

  it("draw each random column apart", async () => {
    const salted = `in.withColumn("a", floor(rand() * 20)).withColumn("b", floor(rand() * 20))`;
    const job = `${read}\nval pairs = ${salted}.groupBy("a", "b").count().orderBy("a")`;
    assertNear(await sortedRows(job, files), 400);
  });

  it("take no chance difference between groups for a real one", async () => {
    const query = `in.join(in.groupBy("shop").agg(avg("paid").as("a")).where("a > 640"), "shop")`;
    // No mean of a hundred rows is five standard errors out, though one in ten of seven rows is as far.
    assert.ok((await sortedRows(`${read}\nval sorted = ${query}.orderBy("id")`, files)) < 300);
  });

  it("show that the ranges of a time hold few days each", async () => {
    const write = `in.repartitionByRange(50, col("at")).withColumn("day", to_date(col("at"))).write.partitionBy("day").parquet("out")`;
    const [, written] = /≈ (\d+) files/.exec(await withHints(`${read}\n${write}`, { files }));
    // Each of the 19 midnights falls inside one range.
    assertNear(Number(written), 50 + 19, 1.1);
  });
});

describe("an UnsafeRow", () => {
  it("has the bytes that Spark 3.5.5 gives it", () => {
    const [int, long, double, string] = ["int", "long", "double", "string"].map((kind) => ({ kind }));
    const types = [
      { kind: "array", element: int },
      {
        kind: "struct",
        fields: [
          { name: "x", type: long },
          { name: "s", type: string },
        ],
      },
      { kind: "map", key: string, value: double },
      string,
    ];
    const bytes = unsafeRow([[1, null, 3], [7, "abc"], [["k", 1.5]], "h0"], (index) => types[index]);
    assert.equal(
      Buffer.from(bytes).toString("base64"),
      "AAAAAAAAAAAgAAAAKAAAACAAAABIAAAAQAAAAGgAAAACAAAAqAAAAAMAAAAAAAAAAgAAAAAAAAABAAAAAAAAAAMAAAAAAAAAAAAAAAAAAAAHAAAAAAAAAAMAAAAYAAAAYWJjAAAAAAAgAAAAAAAAAAEAAAAAAAAAAAAAAAAAAAABAAAAGAAAAGsAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAAAAAAAAAPg/aDAAAAAAAAA=",
    );
  });
});
