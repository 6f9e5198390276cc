import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

// Plans that change because Spark can tell that an input has few rows or none.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    import spark.implicits._
    val rows = spark.range(0, 100, 1, 3).selectExpr("id % 5 AS k", "id AS v")

    // A union whose other side turns out empty has one row, which needs no DISTINCT.
    val noGroups = rows.filter($"v" * 2 < -1).groupBy("k").count().select("k")
    rows.agg(max("v")).union(noGroups).distinct().collect() //= sound-tasks

    // The first row numbers without keys are a limit, and so a side small enough to broadcast.
    spark.conf.set("spark.sql.adaptive.enabled", false)
    val many = spark.range(0, 3000000, 1, 3).toDF("n")
    val first = many.withColumn("place", row_number().over(Window.orderBy("n"))).where("place <= 2")
    val besideFirst = spark.range(0, 4000000, 1, 5).join(first, $"id" === $"n") //= count
    val ranked = many.withColumn("place", rank().over(Window.orderBy("n"))).where("place <= 2")
    val besideRanked = spark.range(0, 4000000, 1, 5).join(ranked, $"id" === $"n") //= count

    // A filter picks a bucket of a table of text, which may have no file.
    rows.filter($"k" === 1).write.bucketBy(8, "k").format("json").saveAsTable("few_rows")
    val otherBucket = spark.table("few_rows").filter($"k" === 2) //= sound
    spark.stop()
  }
}
