import org.apache.spark.sql._

// An alias that repeats its column's name. Spark 2 keeps the rows' spread only where it drops that alias.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
    import spark.implicits._
    val rows = spark.read.schema("k int, v int").csv("data/a")
    val other = spark.read.schema("k int, w int").csv("data/b")
    val spread = rows.repartition(11, $"k")
    spread.createTempView("spread"); other.createTempView("other")

    val recast = spread.withColumn("k", $"k".cast("int")).groupBy("k").count() //= count
    val named = spread.toDF("k", "x").groupBy("k").count() //= count
    val thereAndBack = spread.withColumnRenamed("k", "j").withColumnRenamed("j", "k").groupBy("k").count() //= count
    val counted = spread.groupBy("k").count().toDF("k", "n").groupBy("k").count() //= count
    val ids = spark.range(100).toDF("id").groupBy("id").count() //= count
    val besideOther = spread.toDF("k", "x").join(other, "k") //= count
    val beforeItself = spread.toDF("k", "x").join(rows, "k") //= near
    val afterItself = rows.join(spread.toDF("k", "x"), "k") //= near
    val inSubquery = spark.sql("SELECT * FROM other WHERE k IN (SELECT k AS k FROM spread)") //= near
    spark.stop()
  }
}
