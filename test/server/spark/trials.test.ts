import assert from "node:assert/strict";
import { checkCounts, hover, predict } from "../../support/jobs";

const SESSION = `import org.apache.spark.sql.functions._
val spark = org.apache.spark.sql.SparkSession.builder.master("local[4]").getOrCreate()
val rows = spark.range(1000000).toDF("id")
`;

const rowsOf = ({ analysis }, name) =>
  analysis.datasets.find((each) => each.name === name).results[0].query.rows().rows;

describe("the job's own functions, tried on sampled rows", () => {
  it("give a filter its likely share, and no bound", async () => {
    const { min, max, likely } = rowsOf(
      await predict(`${SESSION}val kept = rows.where(udf((id: Long) => id < 100000).apply(col("id")))`),
      "kept",
    );
    assert.deepEqual([min, max], [0, 1000000]);
    assert.ok(Math.abs(likely - 100000) < 10000, `${likely} rows`);
  });

  it("follow an edit of a function that another line defines", async () => {
    const job = (keys) => `${SESSION}def shard(id: Long) = id % ${keys}
val shards = rows.groupBy(udf((id: Long) => shard(id)).apply(col("id"))).count()`;
    const before = await predict(job(3));
    assert.equal(Math.round(rowsOf(before, "shards").likely), 3);
    before.workspace.setDocument({ path: before.path, text: job(7) });
    assert.equal(Math.round(rowsOf(before.workspace.predict(before.path).value, "shards").likely), 7);
  });

  it("are named in the working", async () => {
    const job = `${SESSION}rows.groupBy(udf((id: Long) => id % 50000).apply(col("id"))).count().repartition(col("count"))`;
    assert.match(await hover(job, "repartition"), /own functions, tried on some sampled rows/);
  });

  it("leave the assumed half where a function never ends, throws or cannot be followed", async () => {
    for (const body of ["{ while (true) {}; true }", 'sys.error("no")', "com.example.Rules.allow(id)"]) {
      const job = `${SESSION}val kept = spark.range(1000000).filter((id: java.lang.Long) => ${body})`;
      assert.equal(rowsOf(await predict(job), "kept").likely, 500000, body);
    }
  });

  it("take no steps from the rest of the job", () =>
    checkCounts(`import org.apache.spark.sql.functions._
      val slow = udf((id: Long) => (1 to 20).map(_ + id).sum)
      def width(): Int = (1 to 300).map(_ % 2).sum
      def run(): Int = {
        if (sys.env.contains("EARLY")) width()
        (1 to 30).foreach(_ => spark.range(1000).select(slow(col("id"))))
        if (sys.env.contains("WIDE")) width() else 150
      }
      val ids = sc.makeRDD(1 to 9, run()) // 150`));

  it("leave a cache to match the same call", () =>
    checkCounts(`import org.apache.spark.sql.functions._
      val twice = udf((id: Long) => id * 2)
      val ids = spark.range(0, 1000, 1, 2)
      ids.groupBy(twice(col("id"))).count().cache()
      val again = ids.groupBy(twice(col("id"))).count() // 200`));
});
