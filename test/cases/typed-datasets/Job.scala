import org.apache.spark.sql._
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

case class Key(k: Int)
case class Pair(k: Int, v: Int)
case class Wide(a: String, b: String, k: Int, f: Option[Long], g: Seq[String], h: BigDecimal, t: java.sql.Timestamp, n: Key)

// A Dataset's objects take only the columns that their class has fields for, and Spark computes no others.
object Job {
  val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
  import spark.implicits._

  def rows = spark.read.schema(Encoders.product[Pair].schema).csv("data/a")
  def ranked = rows.withColumn("r", row_number().over(Window.partitionBy("v").orderBy("k")))
  def typed[T: Encoder](frame: DataFrame): Dataset[T] = frame.as[T]
  def wide(k: Int) = Wide("", "", k, None, Nil, 1, null, Key(1))

  def main(args: Array[String]): Unit = {
    val objects = ranked.as[Key] //= records
    val mapped = ranked.as[Key].map(_.k) //= records
    val kept = ranked.as[Key].filter(_.k > 40) //= records
    val keptWithRank = ranked.as[Key].filter(_.k > 0).select("r") //= count
    val flattened = ranked.as[Key].flatMap(key => Seq(key.k)) //= count
    val asRdd = ranked.as[Key].rdd //= count
    val asRows = ranked.as[Key].toDF().rdd //= count
    val asJson = ranked.as[Key].toJSON //= count
    val byPosition = ranked.as[(Int, Int, Int)].map(_._1) //= count
    val byEncoder = ranked.as(Encoders.product[Key]).as("x").map(_.k) //= count
    val united = ranked.as[Key].union(ranked.as[Key]).map(_.k) //= count
    val widened = ranked.as[Key].withColumn("z", lit(1)).withColumn("y", lit(2)) //= count
    val unjoined = rows.join(rows.groupBy("k").agg(max("v").as("w")), Seq("k"), "left").as[Pair].map(_.k) //= count
    val ofAnyClass = typed[Key](ranked).map(_.k) //= bounded
    val keptOfAnyClass = typed[Key](ranked).filter(_.k > 0) //= bounded
    ranked.as[Key].collect() //= tasks
    ranked.as[Key].foreach(_ => ()) //= tasks
    ranked.as[Key].reduce((first, _) => first) //= tasks
    ranked.as[Key].filter(_.k > 0).count() //= tasks
    ranked.as[Key].groupByKey(_.k).count().collect() //= tasks
    ranked.as[Key].groupByKey(_.k).reduceGroups((first, _) => first).collect() //= tasks
    ranked.as[Key].groupByKey(_.k).mapGroups((k, _) => k).collect() //= tasks
    ranked.as[Key].groupByKey(_.k).mapValues(_.k).mapGroups((k, _) => k).collect() //= tasks

    val byEmpty = rows.repartition(spark.emptyDataset[Wide].columns.length) //= count
    val byMapped = rows.repartition(rows.as[Key].map(key => wide(key.k)).schema("h").dataType.simpleString.length) //= count
    val byFlattened = rows.repartition(rows.as[Key].flatMap(key => Some((key.k, 1, "a"))).columns.length) //= count
    val swapped = rows.as[Pair].map(pair => Pair(pair.v, pair.k)).repartition(9, $"k").join(rows.repartition(9, $"k"), "k") //= count

    // The size of a function's results is taken to be that of its input, once that is pruned.
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "900")
    val large = spark.range(0, 100000, 1, 2).selectExpr("id AS k")
    val fromBoth = rows.as[Pair].map(pair => Key(pair.k)).join(large, "k") //= count
    val fromOne = rows.as[Key].map(key => wide(key.k)).join(large, "k") //= count
    spark.stop()
  }
}
