import org.apache.spark.sql._

// The number of shuffle partitions changes between the making of a DataFrame and its use.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "5").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
    import spark.implicits._
    val rows = spark.read.schema("k int, v int").csv("data/a")
    rows.createTempView("plain")
    val spread = rows.repartition($"k")
    val computed = rows.selectExpr("k", "v + 1 + 1 AS w").where("w > 0").repartition($"k")
    val ids = spark.range(0, 1000, 1, 2).repartition($"id")
    val ranges = spark.range(0, 1000, 1, 2).repartitionByRange($"id")
    val distributed = spark.sql("SELECT * FROM plain DISTRIBUTE BY k")
    val grouped = rows.groupBy("k").count()
    spread.createTempView("spread")
    spark.sql("CREATE TEMPORARY VIEW written AS SELECT * FROM plain DISTRIBUTE BY k")
    spark.conf.set("spark.sql.shuffle.partitions", "9")

    val asItWas = spread.toDF() //= bounded
    val ofIds = ids.toDF() //= bounded
    val ofComputed = computed.toDF() //= bounded
    val ofRanges = ranges.toDF() //= bounded
    val ofSql = distributed.toDF() //= bounded
    val filtered = spread.where("v > 0") //= bounded
    val widened = spread.withColumn("w", $"v" + 1) //= bounded
    val narrowed = spread.select("k") //= bounded
    val counted = spread.groupBy("k").count() //= bounded
    val joined = spread.join(spread.toDF("k", "w"), "k") //= bounded
    val byView = spark.table("spread") //= bounded
    val bySqlView = spark.table("written") //= bounded
    val ofGroups = grouped.toDF() //= count
    val afterwards = rows.repartition($"k") //= count
    spread.collect() //= sound-tasks
    spread.write.parquet("out/spread") //= sound-tasks
    spark.stop()
  }
}
