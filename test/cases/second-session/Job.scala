import org.apache.spark.sql.SparkSession

// Spark 4's `create` makes a session with settings of its own.
object Job {
  def main(args: Array[String]): Unit = {
    def builder(partitions: Int) = SparkSession.builder.master("local[2]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", partitions)
    val first = builder(3).create()
    val second = builder(5).create()
    val ofFirst = first.range(9).groupBy(org.apache.spark.sql.functions.expr("id % 2")).count() //= count
    val ofSecond = second.range(9).groupBy(org.apache.spark.sql.functions.expr("id % 2")).count() //= count
    val ofActive = SparkSession.active.range(9).groupBy(org.apache.spark.sql.functions.expr("id % 2")).count() //= count
    first.stop()
  }
}
