import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// Counts that depend on which of Catalyst's rules reaches a step first.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.ansi.enabled", "false").getOrCreate()
    import spark.implicits._
    import spark.sql
    val big = spark.read.schema("k LONG, v LONG").csv("data/a")
    val other = spark.read.schema("j LONG, w LONG").csv("data/b")
    val days = spark.read.schema("k LONG, v LONG").csv("data/p")
    big.createOrReplaceTempView("big")
    other.createOrReplaceTempView("other")

    // A subquery's conditions are simplified once before they are pulled out, and through a negation from 4.2.
    val cancelled = sql("SELECT * FROM big, LATERAL (SELECT max(w) s FROM other WHERE j = k AND false)") //= count
    val settled = sql("SELECT *, (SELECT max(w) FROM other WHERE j = k OR true) s FROM big") //= sound
    sql("SELECT *, (SELECT max(w) FROM other WHERE NOT (j <> k)) s FROM big").collect() //= tasks
    sql("SELECT *, (SELECT max(w) FROM other WHERE NOT (j <> k OR w > 3)) s FROM big").collect() //= tasks
    sql("SELECT *, (SELECT max(w) FROM other WHERE j = k AND (w > v OR true)) s FROM big").collect() //= tasks

    // Reordering joins lifts a random filter above them. A subquery stays where it is, unless it turns out not to be random.
    big.crossJoin(other).filter(rand(5) < 0.5).join(days.select($"k".as("m")), $"m" === $"k" && $"k" === $"j").collect() //= tasks
    sql("SELECT * FROM (SELECT k FROM big UNION ALL SELECT j FROM other) WHERE k IN (SELECT v FROM big WHERE rand(1) < 0.9)").collect() //= tasks
    sql("SELECT * FROM (SELECT k FROM big UNION ALL SELECT j FROM other) WHERE k IN (SELECT v FROM big WHERE rand(1) < 2)").collect() //= near-tasks

    // A limit goes below its offset first, and then neither is merged nor, before 4.1, dropped.
    val paged = sql("SELECT * FROM big ORDER BY v LIMIT 10 OFFSET 2")
    paged.select($"k".cast("string")).repartition(2).collect() //= tasks
    paged.limit(2).collect() //= tasks
    spark.range(0, 50, 1, 3).orderBy($"id".desc).createOrReplaceTempView("ranked")
    sql("SELECT * FROM ranked LIMIT 10 OFFSET 1000").count() //= tasks
    val pastTheEnd = sql("SELECT * FROM range(1) LIMIT 10 OFFSET 1") //= count

    // A test of a constant passes an aggregate, and no empty input takes a `posexplode` away.
    val counted = big.selectExpr("k", "posexplode(array(v))").groupBy("k", "pos").count()
    val padded = counted.unionByName(counted.select($"k".as("r")), true).join(broadcast(other), $"k" === $"j") //= count

    // A condition without columns is tried on each folder.
    val noFolder = days.filter(udf((n: Long) => n + 1).apply(lit(1L)) > 5) //= sound

    // From 3.5 `show` rewrites texts too, in a step above the offset.
    big.select($"k".cast("string")).repartition(3).offset(1).show(3) //= near-tasks

    // Two filters merge and are settled before they pass a repartition.
    val merged = spark.range(99).toDF().repartition(5, $"id").filter(lit(false) && $"id" > 4).filter($"id" > 9) //= count

    // A computed column goes into a DISTINCT over one row, which is then no longer dropped.
    val computed = spark.range(0, 1, 1, 3).distinct().select("*").withColumn("next", $"id" + 1) //= count

    // A filled percentile is never null, so its aggregate and the DISTINCT under that are not needed.
    val medians = big.distinct().groupBy("k").agg(percentile_approx($"v", lit(0.5), lit(100)).as("m"), max("v").as("top"))
    medians.na.fill(0).groupBy("top").agg(sum(when($"m".isNotNull, 1))).collect() //= tasks

    // Aliases that change no name outlast a union, so its inputs do not share their shuffles.
    val renamed = big.toDF("k", "v").join(other, $"j" === $"k")
    renamed.union(renamed).collect() //= near-tasks
    days.select("k", "v", "k", "v").union(renamed).union(renamed).collect() //= near-tasks
    val common = sql("WITH c AS (SELECT * FROM big) SELECT k, w FROM c JOIN other ON j = k")
    common.union(common).collect() //= near-tasks
    common.exceptAll(common).collect() //= near-tasks
    val plain = big.join(other, $"j" === $"k")
    plain.union(plain).collect() //= sound-tasks

    // A join's own shuffle takes the place of a repartition before that is found empty.
    spark.conf.set("spark.sql.adaptive.enabled", "true")
    val none = spark.sparkContext.parallelize(0 until 0, 5).map(x => (x, x % 4)).toDF("x", "y").repartitionByRange($"y")
    none.join(none.groupBy("x", "y").count(), Seq("x", "y")).collect() //= sound-tasks

    // What gathers the row of `isEmpty` runs without rows, and an aggregate without keys has a row all the same.
    spark.sparkContext.parallelize(0 until 0, 2).toDF().isEmpty //= sound-tasks
    val zero = spark.range(0, 0, 1, 2).repartition(3).groupBy().count()
    big.select("k").repartition(1).union(zero).union(zero).write.parquet("out/zeros") //= near-files out/zeros

    // A last limit has a partition even where its input has none.
    days.filter($"dt".isNull).createOrReplaceTempView("no_day")
    sql("SELECT * FROM big WHERE EXISTS (SELECT 1 FROM no_day)").collect() //= near-tasks
    sql("SELECT *, (SELECT k FROM no_day OFFSET 2) FROM big").collect() //= near-tasks
    sql("SELECT * FROM no_day LIMIT 6").toLocalIterator().hasNext //= near-tasks

    // The second use of a sort is not coalesced.
    val numbered = spark.range(0, 300, 1, 5).select($"id", $"id" % 4 as "y").orderBy($"y".desc).selectExpr("*", "row_number() OVER (PARTITION BY y ORDER BY id) AS n")
    numbered.join(numbered.groupBy("n", "id").count(), Seq("n", "id"), "left").collect() //= sound-tasks

    // A broadcast side that turns out too large is shuffled, but only where that spares another shuffle.
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "100000")
    spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", "false")
    val facts = spark.range(0, 100000, 1, 3).select($"id" % 90000 as "k", $"id" % 7 as "day")
    val grown = spark.range(0, 6000, 1, 2).groupBy($"id" + 1 as "j").agg(max($"id" * 2) + min($"id" + 1) as "s")
    val joined = facts.join(grown, $"k" === $"j") //= count
    joined.groupBy("k").agg(sum("s")).collect() //= near-tasks
    joined.groupBy("day").agg(sum("s")).collect() //= tasks
    facts.repartition($"k").join(grown, $"k" === $"j").collect() //= near-tasks
  }
}
