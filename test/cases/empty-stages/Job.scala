import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// A stage that turns out empty, under steps that adaptive execution does not drop with it.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "true").config("spark.sql.shuffle.partitions", "5").getOrCreate()
    import spark.implicits._
    def none = spark.range(0, 9, 1, 3).selectExpr("id % 3 AS k").where("k = 7")
    def some = spark.range(0, 9, 1, 2).toDF("k")

    val coalesced = none.repartition(4).coalesce(2) //= sound
    val byColumn = none.repartition($"k").coalesce(2) //= sound
    val grouped = none.groupBy("k").count().coalesce(2) //= sound
    val selected = none.repartition(4).selectExpr("k + 1").coalesce(2) //= sound
    val mapped = none.repartition(4).as[Long].mapPartitions(rows => rows) //= sound
    val united = none.repartition(4).union(some) //= sound
    val sampled = none.repartition(4).sample(0.5) //= sound
    val stacked = none.repartition(4).selectExpr("stack(2, k, k)") //= sound
    none.repartition(4).count() //= sound-tasks
    none.repartition(4).agg(max("k")).collect() //= sound-tasks
    none.repartition(4).coalesce(2).collect() //= sound-tasks
    none.repartition(4).coalesce(2).write.parquet("out/coalesced") //= sound-tasks
    none.repartition(4).selectExpr("k + 1 AS n").write.parquet("out/selected") //= sound-tasks
    none.repartition(4).sortWithinPartitions("k").write.parquet("out/sorted") //= sound-tasks
    none.repartition(4).withColumn("v", lit(1)).write.partitionBy("k").parquet("out/parted") //= sound-tasks
    none.hint("rebalance").write.parquet("out/rebalanced") //= sound-tasks
    none.repartition(4).foreach((_: Row) => ()) //= sound-tasks
    val withNull = spark.range(0, 4, 1, 1).selectExpr("nullif(id, 2) AS n")
    withNull.createTempView("nulls")
    some.where("k NOT IN (SELECT n FROM nulls)").agg(countDistinct("k"), count("*")).collect() //= sound-tasks
    val keptJoin = broadcast(some).join(none.toDF("n").limit(5), $"k" < $"n", "full").crossJoin(some.toDF("z").hint("shuffle_replicate_nl")) //= sound
    val cachedLimit = spark.range(0, 900, 1, 3).repartition($"id").limit(500).cache()
    cachedLimit.select($"id" + 1).collect() //= sound-tasks
    broadcast(spark.range(0, 9, 1, 2).where("id > 1").selectExpr("explode(array(id, id)) AS n")).join(spark.range(0), $"n" === $"id", "right").agg(countDistinct("n"), count("*")).collect() //= sound-tasks
    def surelyNone = spark.range(0, 100, 1, 3).where("id > 500")
    surelyNone.repartition(4, $"id").sort("id").limit(3).agg(max("id")).collect() //= sound-tasks
    def noRows = spark.sparkContext.parallelize(0 until 0, 2).toDF("y")
    val leftAsRoot = some.join(broadcast(some.groupBy(($"k" + 100).as("j")).count()), $"k" === $"j").repartition(2, $"count").join(noRows, $"count" === $"y", "left") //= bounded
    none.limit(9).isEmpty //= sound-tasks
    spark.stop()
  }
}
