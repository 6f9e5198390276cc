import org.apache.spark.sql._

// Two ways to write one plan, which Spark may or may not take for the same. A cache hides the folders from a filter.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    def at(path: String) = spark.read.schema("k INT, v INT").csv(path)
    def days = at("data/p")
    def after(cached: DataFrame)(query: => DataFrame) = {
      spark.catalog.clearCache()
      cached.cache()
      query.where("dt = '2024-01-01'")
    }
    val negated = after(days.where("NOT k <= 1"))(days.where("k > 1")) //= count
    val opposite = after(days.where("k <= 1"))(days.where("k > 1")) //= count
    val renamed = after(days.withColumnRenamed("k", "z"))(days.toDF("z", "v", "dt")) //= sound
    val renamedAlike = after(days.withColumnRenamed("k", "z"))(days.withColumnRenamed("k", "y")) //= count
    val between = after(days.where("k BETWEEN 1 AND 9"))(days.where(org.apache.spark.sql.functions.col("k").between(1, 9))) //= sound
    val betweenAlike = after(days.where("k BETWEEN 1 AND 9"))(days.where("k BETWEEN 1 AND 9")) //= count
    def column(text: String) = days.selectExpr("dt", text)
    val otherGenerator = after(column("explode(array(k, v))"))(column("explode_outer(array(k, v))")) //= count
    val otherField = after(column("named_struct('a', k)"))(column("named_struct('b', k)")) //= count
    val otherScale = after(column("k + 1.0"))(column("k + 1.00")) //= count
    val otherZero = after(column("k + 0d"))(column("k + -0d")) //= sound
    val otherBrackets = after(column("k + v + 1"))(column("k + (v + 1)")) //= count
    val otherConstant = after(column("k + v + 1"))(column("k + v + 2")) //= count
    val withDefault = after(column("round(k / 3)"))(column("round(k / 3, 0)")) //= count
    def uncached(cached: DataFrame, ended: DataFrame) = after(cached) { ended.unpersist(); cached }
    val endedOtherwise = uncached(column("k + v + 1"), column("k + (v + 1)")) //= count
    val notEnded = uncached(column("k + 1.0"), column("k + 1.00")) //= count
    def windowed(frame: String) = column(s"sum(k) OVER (PARTITION BY dt ORDER BY CAST(v AS timestamp) $frame)")
    def lastDays(days: Int) = windowed(s"RANGE BETWEEN INTERVAL $days DAY PRECEDING AND CURRENT ROW")
    val usualFrame = windowed("RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW")
    after(windowed(""))(usualFrame).collect() //= sound-tasks
    after(lastDays(1))(lastDays(2)).collect() //= sound-tasks
    val withSlash = after(days)(at("data/p/")) //= sound

    spark.sql(s"CREATE TABLE buckets (k INT, v INT) USING csv CLUSTERED BY (k) INTO 8 BUCKETS LOCATION '${new java.io.File("data/bk").getAbsolutePath}'")
    val buckets = spark.table("buckets")
    val spreadAlready = buckets.repartition(8, buckets("k")) //= count
    spark.conf.set("spark.sql.adaptive.enabled", "false")
    val checkpointed = spark.table("buckets").localCheckpoint().groupBy("k").count() //= count
    spark.stop()
  }
}
