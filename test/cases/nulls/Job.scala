import org.apache.spark.sql._
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

case class Pair(k: Long, v: Long)

// Which columns may be null, since a test for null on any other leaves no partitions.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.ansi.enabled", "false").getOrCreate()
    import spark.implicits._
    import spark.sql
    val big = spark.read.schema("k LONG, v LONG").csv("data/a")
    val other = spark.read.schema("j LONG, w LONG").csv("data/b")
    val days = spark.read.schema("a STRING, b STRING").csv("data/p")
    big.createOrReplaceTempView("big"); other.createOrReplaceTempView("other"); days.createOrReplaceTempView("days")
    val byK = big.repartition(3, $"k")

    // The open side of an outer join, named through its DataFrame.
    val ids = spark.range(5).toDF("id")
    val joined = big.join(ids, big("k") === ids("id"), "left")
    val unmatched = joined.filter(ids("id").isNull) //= count
    val computed = joined.filter((ids("id") + 1).isNull) //= count
    val defaulted = joined.select(coalesce(ids("id"), lit(-1L)).as("c")).filter($"c" === -1) //= count
    val starred = joined.select(ids("*")).filter($"id".isNull) //= count
    val hiddenKey = big.toDF("id", "v").join(ids, Seq("id"), "left").filter(ids("id").isNull) //= count
    val eitherKey = spark.range(5).join(spark.range(3, 9), Seq("id"), "full").filter($"id".isNull) //= count
    val openObject = big.as[Pair].joinWith(other, $"k" === $"j", "left").filter($"_2".isNull) //= count
    val wholeObjects = byK.as[Pair].joinWith(other, $"k" === $"j").groupBy("_1.k").count() //= sound

    // Set operations and grouping sets.
    val united = ids.union(big.select("k")).filter(ids("id").isNull) //= sound
    val common = big.select("k").intersect(ids).filter($"k".isNull) //= count
    val commonAll = big.select("k").intersectAll(ids).filter($"k".isNull) //= count
    val subtotal = sql("SELECT * FROM (SELECT count(*) + id x FROM range(5) GROUP BY ROLLUP(id)) WHERE x IS NULL") //= count
    val ranked = sql("SELECT * FROM (SELECT rank() OVER (PARTITION BY id % 2 ORDER BY count(*)) r, id FROM range(5) GROUP BY ROLLUP(id, id % 2)) WHERE id IS NULL") //= sound

    // Functions.
    val lagged = ids.withColumn("p", lag("id", 1, 0L).over(Window.partitionBy($"id" % 2).orderBy("id"))).filter($"p".isNull) //= count
    val primitive = ids.withColumn("u", udf((id: Long) => id).apply($"id")).filter($"u".isNull) //= sound
    val sized = big.groupBy("k").agg(size(collect_set("v")).as("n")).filter($"n".isNull) //= sound
    val counted = big.as[Pair].groupByKey(_.k).count().filter($"count(1)".isNull) //= count
    val listed = big.groupBy("k").pivot("v", Seq(1, 2)).agg(collect_list("v")).filter($"1".isNull) //= count
    val groupedCount = sql("SELECT * FROM (SELECT (SELECT count(*) FROM other WHERE j = k GROUP BY j) c FROM big) WHERE c IS NULL") //= count
    spark.stop()
  }
}
