import org.apache.spark.sql._
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

case class Pair(k: Long, v: Long)

// Shuffles that types, unique keys, a writer or an empty stage spare, or keep.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.ansi.enabled", "false").getOrCreate()
    import spark.implicits._
    import spark.sql
    val sc = spark.sparkContext
    val big = spark.read.schema("k LONG, v LONG").csv("data/a")
    val other = spark.read.schema("j LONG, w LONG").csv("data/b")
    val byK = big.repartition(3, $"k")
    big.createOrReplaceTempView("big"); other.createOrReplaceTempView("other")
    val numbers = sc.parallelize(0 until 30, 3)

    // The types of an RDD's columns.
    val ints = numbers.map(n => (n, n % 4)).toDF("x", "y")
    val narrowKey = ints.repartition(5, $"x").join(byK, $"x" === $"k") //= count
    val sameKey = numbers.map(n => Pair(n, 1)).toDF().repartition(5, $"k").join(byK, "k") //= count
    val openKey = sc.textFile("data/a", 2).map(line => (line.length, line)).toDF("x", "y").repartition(5, $"x").join(byK, $"x" === $"k") //= bounded
    val primitive = ints.filter($"y".isNull) //= count
    val boxed = numbers.map(n => (n, Integer.valueOf(n))).toDF("x", "y").filter($"y".isNull) //= bounded
    val stated = numbers.map[Long](n => n).toDF("x").filter($"x" > 2500000000L) //= count
    val noFloat = big.select(($"k" / 2).cast("float").as("f")).filter($"f" === 1.1) //= count
    val wholeFloat = big.select($"k".cast("float").as("f")).filter($"f" === 1.1) //= count
    big.join(ints.select("x").distinct(), $"k" === $"x", "left").count() //= tasks
    big.join(sc.parallelize(0 until 0, 2).map(n => (n, n)).toDF("x", "y").limit(1), $"k" === $"x", "left").count() //= sound-tasks
    ints.join(ints.select($"x".as("z")), $"x" === $"z").count() //= tasks
    sql("SELECT * FROM range(35) WHERE id NOT IN (SELECT id FROM range(7))").collect() //= tasks
    big.select($"k".cast("double").as("f")).join(other.select($"j".cast("double").as("f")), "f").groupBy("f").count().collect() //= tasks
    big.select(array($"k".cast("double")).as("f")).join(other.select(array($"j".cast("double")).as("f")), "f").groupBy("f").count().collect() //= tasks

    // Aggregates that Catalyst drops or adds.
    big.distinct().first() //= near-tasks
    big.orderBy("v").isEmpty //= near-tasks
    big.join(other.limit(1), $"k" === $"j", "left").select("k").collect() //= tasks
    big.groupBy("k").agg(countDistinct("v").as("n")).agg(count("n")).collect() //= tasks
    sql("SELECT k, bool_and(DISTINCT v > 1), bit_or(DISTINCT v) FROM big GROUP BY k").collect() //= tasks
    sql("SELECT count(DISTINCT 1), sum(v) FROM big").collect() //= tasks
    val neverNull = sql("SELECT * FROM big WHERE (SELECT count(*) FROM other WHERE j = k) IS NULL") //= count
    val once = big.select("k", "v").union(big.select($"k".as("k"), $"v")).distinct().limit(1).cache().select("k") //= count
    spark.range(27).select("id").union(spark.range(27).select($"id".as("id"))).distinct().collect() //= tasks
    big.union(big).dropDuplicates("k").count() //= tasks
    big.orderBy("v").limit(Int.MaxValue).collect() //= sound-tasks
    big.agg(max("k").as("m")).join(big.agg(min("k").as("m")), "m").collect() //= near-tasks
    big.except(big.filter($"k" > 1).filter($"v" > 1)).collect() //= tasks
    big.select("k").except(big.filter(lit(true)).select($"k".as("k"))).count() //= tasks
    spark.range(40).select(($"id" + 1).as("n")).groupBy("n").agg(countDistinct("n")).write.csv("out/twice") //= near-files out/twice
    big.select("v", "k").except(big.select($"v".as("v"), $"k".as("k"))).collect() //= near-tasks
    big.orderBy("v").sortWithinPartitions("v").limit(5).collect() //= sound-tasks

    val sliding = byK.groupBy(window($"v".cast("timestamp"), "1 hour", "30 minutes"), $"k").count() //= count
    val tumbling = byK.groupBy(window($"v".cast("timestamp"), "1 hour", "1 hour"), $"k").count() //= count
    val days = spark.read.schema("a STRING, b STRING").csv("data/p")
    val pinned = days.join(broadcast(days.select($"a".as("day")).filter($"day" === "2024-01-01")), $"dt" === $"day") //= count
    big.repartition(6).write.parquet("out/again")
    big.coalesce(1).write.mode("overwrite").parquet("out/again")
    val overwritten = spark.read.parquet("out/again") //= near

    // A writer sorts by folder.
    big.coalesce(1).orderBy("v").write.partitionBy("k").parquet("out/one") //= near-tasks
    big.coalesce(1).withColumn("p", ($"k" % 2).cast("string")).orderBy("v").write.partitionBy("p").parquet("out/text") //= sound-tasks
    big.orderBy("v").repartition(2).write.partitionBy("k").parquet("out/two") //= tasks

    // From queries to RDDs and back.
    big.groupBy("k").count().rdd.count() //= tasks
    numbers.map(n => (n % 4, n)).reduceByKey(_ + _).toDF("k", "v").groupBy("v").count().collect() //= near-tasks
    numbers.zipWithIndex().toDF("k", "v").collect() //= tasks
    big.stat.corr("k", "v") //= tasks
    big.repartition(20).stat.approxQuantile("k", Array(0.5), 0.1) //= tasks
    big.stat.crosstab("k", "v").collect() //= near-tasks
    val frequent = big.stat.freqItems(Seq("k")) //= count
    sql("CACHE TABLE counts AS SELECT k, count(*) FROM big GROUP BY k") //= near-tasks
    sql("SELECT * FROM counts").collect() //= near-tasks
    val few = spark.read.schema("k LONG, v LONG").csv("data/a/f0.csv").orderBy("v").limit(5).cache()
    few.join(few.toDF("k", "w"), Seq("k"), "full").count() //= sound-tasks
    val byFields = big.repartition(big.selectExpr("json_tuple(string(k), 'a', 'b', 'c')", "v").columns.length) //= count
    val byStack = big.repartition(big.selectExpr("stack(2, k, 'a', 1, v, null)").columns.length) //= count
    spark.catalog.clearCache()

    spark.conf.set("spark.sql.adaptive.enabled", true)
    val none = big.filter($"v" < -1)
    val rows = big.groupBy("v").count().rdd
    rows.count() //= tasks
    none.groupBy("k").count().rdd.count() //= near-tasks
    sql("SELECT k, count(*) FROM (SELECT /*+ REBALANCE(k) */ * FROM big) GROUP BY k").collect() //= tasks
    val source = Array(1, 2, 3)
    val later = sc.parallelize(source, 2).toDF("x")
    source(0) = 100
    val changed = later.filter($"x" > 50).groupBy("x").count() //= bounded
    val rebalanced = none.hint("rebalance") //= bounded
    none.coalesce(5).createOrReplaceTempView("merged")
    val underJoin = sql("SELECT * FROM merged WHERE (SELECT count(*) FROM big WHERE big.k = merged.k) > 2") //= bounded
    val oneRow = spark.range(10).filter($"id" * 2 === 4).repartition(5).distinct() //= near
    val topOfEmpty = none.groupBy("k").count().withColumn("n", rank().over(Window.partitionBy("count").orderBy("k"))).filter($"n" <= 3) //= bounded
    val clustered = none.groupBy("k").count().repartition(4, $"count").sortWithinPartitions("k") //= bounded
    none.distinct().agg(sum("v").as("s")).withColumn("p", $"s".isNull).write.partitionBy("p").csv("out/total") //= near-files out/total
    spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
    val keptTop = big.limit(10).localCheckpoint().groupBy("v").count() //= count
    val keptRest = big.offset(1).localCheckpoint().groupBy("v").count() //= count
    spark.stop()
  }
}
