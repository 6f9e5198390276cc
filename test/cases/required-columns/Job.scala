import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// Spark knows that an Int is never null, where no record shows us the type.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    import spark.implicits._
    val pairs = spark.sparkContext.parallelize(0 until 0, 5).map(x => (x, x % 4)).toDF("x", "y")
    val listed = Seq((1, 2), (2, 3)).toDF("x", "y").repartition(5)
    def unmatched(rows: DataFrame) = {
      rows.createOrReplaceTempView("t")
      spark.sql("SELECT * FROM t WHERE y NOT IN (SELECT r FROM (SELECT y AS r FROM t) u)")
    }
    def joined(rows: DataFrame) = rows.as("a").join(rows.as("b"), $"a.y" === $"b.y" || ($"a.y" === $"b.y").isNull)

    val renamed = unmatched(pairs) //= bounded
    val united = unmatched(listed.union(pairs)) //= bounded
    val mapped = unmatched(pairs.as[(Int, Int)].map(identity).toDF("x", "y")) //= bounded
    val unpacked = joined(pairs.select(struct("x", "y").as("s")).select("s.*")) //= bounded
    val unitedJoin = joined(pairs.union(listed)) //= bounded
    val exploded = pairs.select(explode(array($"y")).as("y")).filter($"y".isNull) //= bounded
  }
}
