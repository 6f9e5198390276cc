import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// Rules that only a few releases have, or that only odd settings bring out.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.ansi.enabled", "false").config("spark.sql.crossJoin.enabled", "true").getOrCreate()
    import spark.implicits._
    import spark.sql
    val big = spark.read.schema("k LONG, v LONG").csv("data/a")
    big.createOrReplaceTempView("big")
    spark.read.schema("j LONG, w STRING").csv("data/b").createOrReplaceTempView("other")

    // Before 3.2 a missing ELSE is not the null that it gives.
    val allNull = sql("SELECT * FROM big WHERE CASE WHEN k = 1 THEN CAST(NULL AS boolean) END") //= count
    val elseNull = sql("SELECT * FROM big WHERE CASE WHEN k = 1 THEN CAST(NULL AS boolean) ELSE NULL END") //= count
    val allFalse = big.filter(when($"k" === 1, false)) //= count
    val defaulted = sql("SELECT * FROM big WHERE coalesce(CASE WHEN k = 1 THEN CAST(NULL AS boolean) END, false)") //= count
    val noBranch = sql("SELECT * FROM big WHERE CASE WHEN 1 = 2 THEN k = 1 END") //= count

    // Spark 2 merges a filter that is always null with the one above, and then keeps it.
    val alone = sql("SELECT * FROM other WHERE CAST(NULL AS string) IN (w)") //= count
    val searched = sql("SELECT * FROM (SELECT * FROM other WHERE CAST(NULL AS string) IN (w)) a WHERE j IN (SELECT k FROM big)") //= sound
    val compared = sql("SELECT * FROM (SELECT * FROM other WHERE w = CAST(NULL AS string)) a WHERE j IN (SELECT k FROM big)") //= sound
    val joined = sql("SELECT * FROM big JOIN (SELECT * FROM (SELECT j, w FROM other WHERE CAST(NULL AS string) IN (w)) a WHERE j IN (SELECT k FROM big)) b ON k = j AND b.j IN (1)") //= sound

    // A limit goes into a union before its empty input is dropped.
    val rows = (1L to 6L).map(n => (n, n)).toDF("k", "v")
    val limited = big.where("1 = 0").union(rows).limit(3) //= sound
    val filteredOut = rows.select($"k" + 20 as "k", $"v").union(rows).where("k > 9").limit(3) //= sound
    big.orderBy("k").union(big.where("1 = 0")).limit(3).collect() //= sound-tasks

    // In a subquery, a null-safe key of doubles may filter its other side, whose shuffle is then not shared.
    spark.range(0, 9, 1, 1).select($"id".cast("double") as "x").intersect(big.distinct().select($"k".cast("double"))).createOrReplaceTempView("common")
    sql("SELECT * FROM common WHERE x NOT IN (SELECT x FROM common WHERE x % 8 = 1)").collect() //= sound-tasks

    // From 4.3 a column's constant goes into a condition that cannot be pushed down to it.
    val ranked = sql("SELECT *, rank() OVER (PARTITION BY k ORDER BY v) r FROM big WHERE k = 1")
    val contradicted = ranked.where("CASE WHEN k = 2 THEN r = 1 ELSE k < 0 END") //= count

    // A semi join without a condition goes below an outer join, which the DISTINCT above then makes needless.
    sql("SELECT k FROM big LEFT JOIN other ON v = j INTERSECT SELECT 1L FROM other").collect() //= near-tasks
    sql("SELECT DISTINCT w FROM (SELECT * FROM big RIGHT JOIN other ON v = j) a LEFT ANTI JOIN other o ON 1 = 1").collect() //= near-tasks

    // Two uses of a rollup may not share its shuffle, and before 3.1 its id is hashed as an integer.
    val rolled = big.rollup("k", "v").agg(min("v") as "least").drop("least")
    rolled.as("a").join(rolled.as("b"), "k").count() //= near-tasks
    spark.range(0, 2, 1, 1).cube("id").count().write.parquet("cubed") //= near-files cubed

    // Before 3.2 a number among texts loses its zeros.
    val mixed = spark.read.schema("k LONG, v LONG").csv("mixed")
    val asWritten = mixed.filter($"dt".isin("01", "007")) //= count
    val asPrinted = mixed.filter($"dt" === "7") //= count

    // Each column of a summary is a map until its last step, which is how its size is scaled.
    def joinedUnder(threshold: Int, summary: DataFrame): DataFrame = {
      spark.conf.set("spark.sql.autoBroadcastJoinThreshold", threshold.toString)
      spark.range(0, 900, 1, 5).join(summary, $"id".cast("string") === $"summary", "left")
    }
    val over = joinedUnder(54, big.describe()) //= bounded
    val under = joinedUnder(55, big.describe()) //= bounded
    val prunedOver = joinedUnder(32, big.describe().select("summary", "k")) //= bounded
    val prunedUnder = joinedUnder(33, big.describe().select("summary", "k")) //= bounded

    // Before 3.0.2 a join with a side of no bytes has none either, so it is the smaller side of the next.
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "1000")
    val ofNoBytes = spark.range(0, 0, 1, 7).join(spark.range(0, 900, 1, 5).toDF("m"), $"id" === $"m")
    val besideNoBytes = ofNoBytes.join(spark.range(0, 9, 1, 3).toDF("n"), $"id" + $"m" === $"n") //= count

    // The new names of a common table's columns keep a subquery above its limit.
    sql("WITH a AS (SELECT * FROM (SELECT id, id + 1 AS c FROM range(33)) r FULL JOIN other ON c = j), b AS (SELECT * FROM a LIMIT 100) SELECT *, (SELECT count(n) FROM (SELECT id AS n FROM range(0, 28, 1, 3)) t WHERE n = id) AS s FROM b").collect() //= sound-tasks

    // From 3.4 the writer's projection of a text, beside any other, makes a limit sort all its rows.
    val firstTen = spark.table("other").select("w", "j").orderBy("j").limit(10)
    firstTen.write.partitionBy("w").parquet("top") //= sound-tasks
    firstTen.withColumn("next", $"j" + 1).write.partitionBy("w").parquet("topAndNext") //= near-tasks
    firstTen.write.partitionBy("w").saveAsTable("topTable") //= near-tasks
    firstTen.withColumn("day", lit("monday")).write.partitionBy("day").parquet("topOfDay") //= near-tasks

    // The sort by a constant that a table is partitioned by passes for the writer's, and is dropped.
    big.withColumn("day", lit("monday")).orderBy("day").select("day", "k").write.partitionBy("day").saveAsTable("ofDay") //= sound-tasks

    // From 4.0 a step between the two keeps a sort under a local one.
    val sortedTwice = big.limit(50).orderBy("v").withColumn("rest", $"v" % 3).sortWithinPartitions("rest") //= sound

    // A union casts a column whose type is not known, and Spark still finds that it cannot be both.
    val untyped = spark.sparkContext.parallelize(0 until 0, 1).map(x => (x, x % 4)).toDF("k", "v")
    val neverBoth = untyped.union(big).where("k IN (0, 0)").where("k < 0") //= sound

    // Two broadcasts of a cache are one only if it is filled by then.
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1")
    spark.conf.set("spark.sql.adaptive.enabled", "true")
    val cached = broadcast(spark.range(0, 9, 1, 8).toDF("k").cache())
    big.join(cached, Seq("k"), "left_semi").union(rows.join(cached, Seq("k"), "left_semi")).collect() //= sound-tasks

    // An anti join goes below a scalar subquery, and its key then filters the other side alone.
    sql("SELECT *, (SELECT count(*) FROM other) n FROM big").createOrReplaceTempView("counted")
    val settled = sql("SELECT * FROM counted a LEFT ANTI JOIN (SELECT n m FROM counted) b ON n = m") //= sound

    // A null beside a subquery becomes false only after the filter has passed the repartition.
    big.repartition(5).filter(lit(null).cast("boolean")).createOrReplaceTempView("never")
    val belowRepartition = sql("SELECT * FROM never WHERE k < (SELECT max(j) FROM other)") //= sound

    // A repartition without rows becomes the root, and stays, if the rest of its union is dropped first.
    val none = spark.sparkContext.parallelize(0 until 7, 2).toDF("id").filter($"id" > 77)
    val late = none.join(broadcast(spark.range(9).repartition(2).distinct().repartition(3).toDF("j")), $"id" === $"j", "left")
    val outlasting = none.distinct().union(late.repartition(5, $"id", $"j").select("id")) //= sound

    // Two shuffles over one sort both run, where only the first is coalesced.
    spark.sparkContext.parallelize(0 until 300, 1).toDF("x").createOrReplaceTempView("listed")
    sql("SELECT id FROM range(0, 454, 1, 1) UNION ALL SELECT x AS id FROM (SELECT * FROM listed ORDER BY x) t").createOrReplaceTempView("ids")
    sql("SELECT * FROM ids WHERE NOT EXISTS (SELECT 1 FROM (SELECT id AS r FROM ids) u WHERE r = id)").collect() //= sound-tasks

    // A limit at the top takes the rows of a single partition without a shuffle.
    big.repartition($"k").limit(20).isEmpty //= sound-tasks
    // Before 3.2 it shuffles even those, and Spark 2 counts them for isEmpty.
    spark.range(0, 500, 1, 1).limit(3).toLocalIterator().hasNext //= sound-tasks
    Seq(1, 2).toDF("id").isEmpty //= sound-tasks
    def discard(): Unit = {
      big.repartition($"k").limit(20).write.format("noop").mode("append").save() //= sound-tasks
    }
    discard() //= attempt

    // From 4.2 a skewed partition is split under a late broadcast, if it is not read by mapper.
    spark.conf.set("spark.sql.adaptive.autoBroadcastJoinThreshold", "10000")
    spark.conf.set("spark.sql.adaptive.localShuffleReader.enabled", "false")
    spark.conf.set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "10000")
    spark.conf.set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "10000")
    val skewed = spark.range(0, 200000, 1, 20).select(lit(1L).plus($"id" % 1).as("k"), $"id")
    val split = spark.range(0, 50, 1, 2).toDF("j").join(skewed, $"j" === $"k", "right") //= sound
  }
}
