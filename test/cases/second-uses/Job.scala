import org.apache.spark.sql.SparkSession

// Work that looks the same twice, which Spark does once in some releases and twice in others.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.adaptive.enabled", "false").getOrCreate()
    import spark.implicits._
    val rows = spark.sparkContext.parallelize(0 until 100, 3).map(n => (n % 5, n)).toDF("k", "v")
    rows.createOrReplaceTempView("whole")
    spark.range(0, 20, 1, 2).createOrReplaceTempView("few")

    val either = spark.sql("SELECT k FROM whole WHERE EXISTS (SELECT 1 FROM few WHERE id = v) OR k = 1")
    either.join(either, Seq("k"), "full").count() //= sound-tasks

    val sortedTwice = rows.sortWithinPartitions("v").orderBy("v") //= sound
    rows.sortWithinPartitions("v").limit(50).orderBy("v").limit(1).write.parquet("first") //= sound-tasks

    val cached = rows.cache()
    cached.count()
    cached.join(cached, Seq("k"), "full").count() //= sound-tasks
    spark.stop()
  }
}
