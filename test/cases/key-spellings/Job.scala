import org.apache.spark.sql._
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

// Two keys or columns that look alike, and whether Spark takes them for the same.
object Job {
  val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
  import spark.implicits._

  def rows = spark.read.schema("k int, v int").csv("data/a")
  def next = udf((k: Int) => k + 1)
  def times(kind: String) = rows.selectExpr("k", s"CAST(timestamp_seconds(v) AS $kind) AS t").repartition(5, $"t")

  def withoutZones(): Unit = {
    times("timestamp_ntz").join(times("timestamp_ntz"), "t").collect() //= tasks
    times("timestamp_ntz").join(times("timestamp"), "t").collect() //= tasks
    val zoned = times("timestamp_ntz").groupBy(to_timestamp($"t")).count() //= count
    val unzoned = times("timestamp_ntz").groupBy(expr("to_timestamp_ntz(t)")).count() //= count
    val stillZoned = times("timestamp").groupBy(expr("to_timestamp_ltz(t)")).count() //= count
    val hashed = times("timestamp_ntz").select("k") //= rows
  }

  def main(args: Array[String]): Unit = {
    rows.repartition(5).select($"k", $"v").repartition(3).collect() //= tasks
    rows.repartition(5).select($"K", $"v").repartition(3).collect() //= tasks
    val byCapital = rows.repartition(rows.select($"K").columns.head.head.toInt) //= count

    val byRemainder = rows.groupBy(($"k" % 3).as("m")).count()
    byRemainder.groupBy("m").agg(sum("count")).collect() //= tasks
    byRemainder.withColumn("r", rank().over(Window.partitionBy("m").orderBy("count"))).collect() //= tasks
    rows.repartition(5, $"k" % 3).withColumn("m", $"k" % 3).groupBy("m").count().collect() //= tasks

    val byOneLambda = rows.repartition(5, next($"k")).groupBy(next($"k")).count() //= count
    val f = (k: Int) => k + 1
    spark.udf.register("f", f)
    val byOtherName = rows.repartition(5, udf(f).apply($"k")).groupBy(expr("f(k)")).count() //= count

    def regrouped(first: String, second: String) = rows.repartition(5, expr(first)).groupBy(expr(second)).count()
    def respread(first: String, second: String) = spark.read.schema("k int, s string").csv("data/a").repartition(5, expr(first)).groupBy(expr(second)).count()
    val otherBrackets = regrouped("k + v + 1", "k + (v + 1)") //= count
    val otherOperator = regrouped("k * v + 1", "k * (v + 1)") //= count
    val constantsApart = regrouped("1 + k + 2 + v", "k + v + 3") //= count
    val otherScale = regrouped("k + 1.0", "k + 1.00") //= count
    val withDefault = respread("lpad(s, 3)", "lpad(s, 3, ' ')") //= count
    val otherPadding = respread("lpad(s, 3)", "lpad(s, 3, '0')") //= count
    val prefix = respread("s LIKE 'a%'", "startswith(s, 'a')") //= sound

    val filled = spark.range(0, 9, 1, 3).selectExpr("if(id > 2, id, null) AS a", "id").where("coalesce(a, id, 7) IS NULL") //= count
    rows.orderBy("v").groupBy("k").agg(size(collect_set("v")).as("n")).where($"n".isNotNull).count() //= tasks
    val mixed = rows.groupBy("k", "v").count().select("k", "v").union(rows.selectExpr("k", "v / 2")).distinct()
    mixed.select($"v").union(mixed.select($"v".as("v"))).distinct().count() //= near-tasks
    val twice = spark.sql("WITH a AS (SELECT /*+ REPARTITION(5) */ * FROM (SELECT id, id AS j FROM range(0, 9, 1, 2) UNION ALL SELECT 1, id FROM range(0, 9, 1, 3))) SELECT id FROM a UNION ALL SELECT id AS id FROM a")
    twice.repartition(3, $"id").count() //= sound-tasks
    withoutZones() //= attempt
    spark.stop()
  }
}
