import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// Values that only a run settles. Each answer holds for whichever they turn out to be.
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

    val isLate = System.nanoTime() > 0
    val one = (System.nanoTime() * 0 + 1).toInt
    val none = big.filter("k < -1").select("k").as[Long].collect()

    val eitherSource = (if (!isLate) spark.range(5).toDF("k") else big.select("k")).filter($"k".isNull) //= bounded
    val switchedOff = big.filter(lit(!isLate)) //= bounded
    val emptyList = big.filter($"k".isin(none: _*)) //= bounded
    val emptyCollection = big.filter($"k".isInCollection(none)) //= bounded
    val oneWay = big.repartition(one).groupBy("k").count() //= bounded
    val oneSlice = spark.range(0, 9, 1, one).groupBy($"id" % 2).count() //= bounded

    val blank = System.nanoTime().toString.take(0)
    val sameType = byK.withColumn("k", $"k".cast(blank + "bigint")).groupBy("k").count() //= bounded
    val otherType = byK.withColumn("k", $"k".cast(blank + "int")).groupBy("k").count() //= bounded

    val more = if (isLate) " AND dt = '2024-01-01'" else ""
    val extended = sql(s"SELECT * FROM days WHERE a > '0'$more") //= bounded
    val ending = if (isLate) "LIMIT 5" else "ORDER BY k"
    val ended = sql(s"|SELECT * FROM big $ending".stripMargin) //= bounded

    big.take(blank.length) //= sound-tasks
    big.groupBy("k").count().toLocalIterator().hasNext //= sound-tasks
    spark.stop()
  }
}
