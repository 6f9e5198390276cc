import org.apache.spark.sql._

// Actions on a few local rows, which the driver often answers without a job.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").getOrCreate()
    import spark.implicits._
    val one = Seq((1L, 2, "a")).toDF("k", "v", "c")
    val two = Seq((1L, 2, "a"), (2L, 3, "b")).toDF("k", "v", "c")

    one.show() //= tasks
    one.filter($"k" > 0).show() //= tasks
    one.orderBy("k").show() //= tasks
    one.distinct().show() //= tasks
    two.filter($"k" > 1).orderBy("k").show() //= tasks

    two.offset(1).collect() //= tasks
    two.offset(1).head() //= tasks
    two.offset(1).isEmpty //= sound-tasks

    one.groupBy("c").pivot("v").count().collect() //= near-tasks
    one.groupBy("c").pivot($"v" + 1).count().collect() //= near-tasks
    one.stat.crosstab("c", "v").collect() //= near-tasks

    // A pivot of no rows groups only once.
    spark.conf.set("spark.sql.adaptive.enabled", "false")
    spark.conf.set("spark.sql.shuffle.partitions", "7")
    spark.range(0, 90, 1, 3).filter($"id" % 5 === 6).groupBy($"id" % 2).pivot($"id" % 3).count().collect() //= sound-tasks

    two.limit(0).write.format("noop").mode("append").save() //= sound-tasks
  }
}
