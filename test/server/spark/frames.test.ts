import assert from "node:assert/strict";
import { checkCounts, hover, predict, withHints } from "../../support/jobs";

const MIB = 1024 * 1024;
const days = (folder) =>
  Object.fromEntries([1, 2, 3].map((day) => [`${folder}/dt=${day}/000000_0`, day * 32 * MIB]));
const VISITS = {
  ...days("spark-warehouse/visits"),
  "ddl.sql": "CREATE TABLE visits (url STRING) PARTITIONED BY (dt INT);",
};

describe("DataFrames", () => {
  it("count the rows of a sequence of dates, and take no microsecond for a day", () => {
    const rows = (type) =>
      `spark.sql("SELECT explode(sequence(${type}'2025-01-01', ${type}'2025-01-03'))").count().toInt`;
    return checkCounts(`val days = sc.makeRDD(1 to 9, ${rows("DATE")}) // 3
val times = sc.makeRDD(1 to 9, ${rows("TIMESTAMP")}) // ?`);
  });

  it("know that a small shuffle is one partition, and count files", async () => {
    const job = `val a = spark.range(100)
      a.groupBy($"id" % 2).count()
      a.write.parquet("out")
      a.write.partitionBy("id").parquet("by")`;
    const hints = await withHints(job);
    assert.match(hints, /«shuffle → 1 partition · ≈ \d+ B»/);
    assert.match(hints, /«6 tasks · 6 files of ≈ \d+ B»/);
    assert.match(hints, /«6 tasks · 100 files of ≈ \d+ B»/);
  });

  // A file of 300 MiB is cut at 128 and 256 MiB, and the two rests of 44 MiB share a partition.
  it("prune through a known rename, and leave pruning open behind an unknown one", () =>
    checkCounts(
      `val all = spark.read.parquet("d") // 5
      val a = all.drop(args: _*).filter("k = 1") // 3
      val b = all.withColumnsRenamed(Map("k" -> "j")).filter("j = 1") // 3
      val c = all.toDF(args: _*).filter("k = 1") // 0–5`,
      { files: { "d/k=1/a.parquet": 300 * MIB, "d/k=2/a.parquet": 300 * MIB }, cores: 2 },
    ));

  it("do not add up the stages of two branches", async () => {
    const job = `var d = spark.range(1000).toDF("x")
      if (args.isEmpty) d = d.filter("x > 1")
      d.count()`;
    assert.match(await withHints(job), /count\(\)«7 tasks · 2 stages»/);
  });

  it("count the stages that infer a schema, and mark their number where a side job may have several", async () => {
    const hints = await withHints(`spark.read.json(sc.makeRDD(Seq("{}"), 5).repartition(3)).collect()
      spark.range(9).localCheckpoint().collect()`);
    assert.match(hints, /«11 tasks · 3 stages»/);
    assert.match(hints, /«12 tasks · ≈ 2 stages»/);
  });

  it("keep a number through thirty undecided filters, and a long run of new columns", () =>
    checkCounts(
      `var d = spark.range(1000).toDF("x")
      ${Array.from({ length: 30 }, (_, at) => `if (args(${at}) == "y") d = d.filter("x > ${at}")`).join("\n")}
      val a = d.select("x") // 0–6
      val b = (1 to 250).foldLeft(spark.range(9).toDF("x"))((df, i) => df.withColumn("c" + i, $"x" + i)) // 6`,
    ));

  it("plan a chain of columns that each read the last one and its negation", () =>
    checkCounts(
      `var d = spark.range(100).withColumn("f", $"id" > 3)
      for (i <- 1 to 40) d = d.withColumn("f", ($"f" && $"id" =!= i) || (!$"f" && $"id" === i + 50))
      val a = d.filter($"f") // 6`,
    ));

  // Read as x IN (5, 6), the filter would keep two rows.
  it("narrow the constants of IN only for the value that it tests", () =>
    checkCounts(
      `val rows = spark.range(10).selectExpr("cast(id AS int) x").filter("5L IN (x, 6L)").count()
      val a = sc.makeRDD(1 to 9, rows.toInt) // 1`,
    ));

  it("partition JDBC reads", () =>
    checkCounts(`val properties = new java.util.Properties()
      val a = spark.read.jdbc("jdbc:x", "t", properties) // 1
      val b = spark.read.jdbc("jdbc:x", "t", "id", 0L, 1000L, 8, properties) // 8
      val c = spark.read.jdbc("jdbc:x", "t", "id", 0L, 3L, 8, properties) // 3
      val d = spark.read.format("jdbc").option("numPartitions", 8).load() // 1
      val e = spark.read.jdbc("jdbc:x", "t", Array("a", "b"), properties) // 2`));

  it("follow broadcasts and SET", () =>
    checkCounts(`spark.sql("SET spark.sql.adaptive.enabled=false")
      spark.sql("set spark.sql.shuffle.partitions = 7")
      val big = spark.range(0, 100000000, 1, 5)
      val a = big.join(broadcast(spark.range(0, 100000000, 1, 3)), "id") // 5
      val b = big.join(spark.range(0, 100000000, 1, 3), "id") // 7
      big.createOrReplaceTempView("big")
      val c = spark.sql("SELECT /*+ REPARTITION(11) */ id FROM big") // 11
      val d = spark.sql("SELECT id % 2, count(*) FROM big GROUP BY 1") // 7
      val e = spark.sql("SELECT max(id) FROM big") // 1`));

  it("read by bucket where an aggregate gains from it", () =>
    checkCounts(
      `val a = spark.table("b") // 1
      val b = spark.table("b").groupBy("id").count() // 8`,
      {
        files: {
          "spark-warehouse/b/part-0_00000.parquet": 100,
          "b.sql": "CREATE TABLE b (id INT) USING parquet CLUSTERED BY (id) INTO 8 BUCKETS",
        },
      },
    ));
});

describe("Hive tables", () => {
  it("are read by a query that starts with FROM, and files by their format", () =>
    checkCounts(
      `val a = spark.sql("FROM visits SELECT url, dt WHERE dt = 3") // 3
      val b = spark.sql("FROM visits SELECT url WHERE dt = 3 SELECT url WHERE dt = 2") // 5
      val c = spark.sql("SELECT * FROM text.\`notes\`") // 1`,
      { files: { ...VISITS, "notes/a.txt": 10 } },
    ));

  // Adaptive execution drops a cache that turns out to have no rows.
  it("are pruned through aliases, subqueries and joins, with a range where a value is unknown", () =>
    checkCounts(
      `val a = spark.sql("SELECT * FROM (SELECT url, dt AS day FROM visits) v WHERE v.day = 3") // 3
      val b = spark.sql(s"""SELECT url
        |FROM visits WHERE dt > 1 AND dt <= '\${args(0)}'""".stripMargin)
      val c = b.select("url") // 0–5
      val d = spark.sql("SELECT url FROM visits WHERE dt = 1 UNION ALL SELECT url FROM visits WHERE dt = 2") // 3
      val e = spark.table("visits").filter($"dt" === 2 || $"url" === "x") // 6
      val f = spark.table("visits").cache().filter($"dt" === 2) // 0–6`,
      { files: VISITS },
    ));

  // Were `b` the outer table's, the subquery would be a join, with a shuffle.
  it("leave a subquery open that may be correlated", () =>
    checkCounts(
      `spark.read.parquet("d").createOrReplaceTempView("t")
      spark.read.parquet("e").createOrReplaceTempView("u")
      val a = spark.sql("SELECT * FROM t WHERE EXISTS (SELECT 1 FROM u WHERE a = b)") // ?`,
      { files: { "d/a.parquet": 300 * MIB, "e/a.parquet": 300 * MIB } },
    ));

  // Spark leaves a column alone that is not of the constant's type, and else shuffles again.
  it("may keep their layout through a fill of a column of unknown type", () =>
    checkCounts(
      `spark.conf.set("spark.sql.adaptive.enabled", "false")
      val spread = spark.read.parquet("d").repartition(3, $"k")
      val a = spread.na.fill(0, Seq("k")).groupBy("k").count() // 3–200`,
      { files: { "d/a.parquet": 300 * MIB } },
    ));

  it("set Spark beside Hive's two planners", async () => {
    const files = Object.fromEntries(
      [0, 1, 2, 3, 4, 5, 6].map((index) => [`spark-warehouse/small/00000${index}_0`, 1000]),
    );
    assert.match(
      await hover('spark.table("small")', "table", { files }),
      /Spark 7 tasks · Hive with CombineHiveInputFormat 1 mapper · with HiveInputFormat 7/,
    );
  });

  it("show each scan of a query", async () => {
    const text = await hover(
      'spark.sql("SELECT * FROM visits a JOIN users b ON a.url = b.url WHERE a.dt = 2")',
      "sql",
      { files: { ...VISITS, "spark-warehouse/users/0": 5 } },
    );
    assert.match(text, /Scan of default.visits: 2 tasks[^]*Scan of default.users: 1 task/);
  });

  it("come from beeline's output, and from the job's own statements", () =>
    checkCounts(
      `val a = spark.table("web.visits").where("dt = '2'") // 2
      spark.sql("CREATE EXTERNAL TABLE own (url STRING) PARTITIONED BY (dt STRING) LOCATION '../elsewhere'")
      val b = spark.table("own") // 0
      spark.sql("ALTER TABLE own ADD PARTITION (dt = '3')")
      val c = spark.table("own") // 3`,
      {
        files: {
          ...days("elsewhere"),
          "pasted.hql": [
            "+------+",
            "|  createtab_stmt  |",
            "+------+",
            "| CREATE EXTERNAL TABLE `web.visits`( |",
            "|   `url` string COMMENT 'a;b') |",
            "| PARTITIONED BY (`dt` string) |",
            "| STORED AS INPUTFORMAT  |",
            "|   'org.apache.hadoop.mapred.TextInputFormat'  |",
            "| OUTPUTFORMAT 'x' |",
            "| LOCATION 'elsewhere' |",
            "+------+",
            "9 rows selected (0.1 seconds)",
          ].join("\r\n"),
        },
      },
    ));

  it("lose only the table or query that cannot be parsed, and name the place", async () => {
    const files = { ...VISITS, "more.sql": "-- first\nCREATE TABLE broken (\n  a STRING,, b INT);" };
    const source =
      'val a = spark.table("broken") // ?\nval b = spark.sql("SELECT FROM WHERE") // ?\nval c = spark.read.table("visits") // 6';
    await checkCounts(source, { files });
    assert.match(
      await hover('spark.table("broken")', "table", { files }),
      /cannot be parsed in more.sql at line 3, column 12/,
    );
    assert.match(
      await hover(source, "sql", { files }),
      /cannot be parsed at line 1, column \d+, near .*\(line 2\)/,
    );
    assert.match(await hover('spark.table("db.none")', "table"), /SHOW CREATE TABLE/);
    assert.match(await hover('spark.sql("SELECT 1 FROM\u00a0WHERE")', "sql"), /<no-break space>/);
  });

  it("get a cluster's split hint", async () => {
    const { analysis } = await predict('spark.table("t")', {
      master: "yarn",
      conf: { "spark.hadoop.fs.defaultFS": "file:///" },
      files: { "spark-warehouse/t/0": 1000 },
    });
    assert.equal(analysis.datasets[0].results[0].partitions.value, 2);
  });
});
