import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// What an earlier job, write or command leaves behind for a later one.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
    import spark.implicits._
    import spark.sql
    val big = spark.read.schema("k LONG, v LONG").csv("data/a")
    val days = spark.read.schema("a STRING, b STRING").csv("data/p")
    big.createOrReplaceTempView("big")

    // These run a DataFrame's own plan, whose shuffle stays.
    val checkpointed = big.groupBy("k").count(); checkpointed.localCheckpoint()
    checkpointed.collect() //= sound-tasks
    val iterated = big.groupBy("k").count(); iterated.toLocalIterator().hasNext
    iterated.collect() //= sound-tasks
    val collected = big.groupBy("k").count(); collected.collect()
    collected.toDF().collect() //= sound-tasks

    // A write fills the caches of its folder anew.
    big.coalesce(1).write.parquet("appended")
    val before = spark.read.parquet("appended").cache(); before.count()
    big.write.mode("append").parquet("appended")
    val after = before.select("k") //= sound
    big.write.saveAsTable("saved")
    val counts = spark.table("saved").groupBy("k").count().cache(); counts.count()
    sql("INSERT INTO saved VALUES (1, 2)")
    counts.count() //= sound-tasks

    val same = (text: String) => text
    days.withColumn("t", udf(same).apply($"a")).cache()
    val sameFunction = days.withColumn("t", udf(same).apply($"a")).filter($"dt" === "2024-01-01") //= count
    days.cache().createOrReplaceTempView("days"); sql("DROP VIEW days")
    val dropped = days.filter($"dt" === "2024-01-01") //= bounded

    big.write.bucketBy(4, "k").saveAsTable("bucketed")
    sql("CREATE TABLE alike LIKE bucketed"); sql("INSERT INTO alike SELECT * FROM big")
    val likeBuckets = spark.table("alike").groupBy("k").count() //= sound

    val blanks = big.withColumn("p", when($"k" === 1, "").when($"k" === 2, null).otherwise("x")).coalesce(1)
    blanks.write.partitionBy("p").parquet("blanks") //= near-files blanks
    spark.stop()
  }
}
