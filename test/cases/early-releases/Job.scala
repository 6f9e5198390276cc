import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// What later releases run once. Before 3.2 the names of an exchange's columns count, and in Spark 2 threads race to make it.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "5").getOrCreate()
    import spark.implicits._
    def rows = spark.range(0, 90, 1, 3)
    def keys(name: String) = rows.select(($"id" % 7).as(name))
    def byComputedKey = rows.groupBy(($"id" % 7).as("k")).agg(sum("id").as("total"))
    def totals(name: String) = keys("k").groupBy("k").agg(count("*").as(name))
    def matched(name: String) = rows.join(broadcast(totals(name)), col(name) === $"id")

    keys("a").distinct().union(keys("a").distinct()).collect() //= sound-tasks
    keys("a").distinct().union(keys("b").distinct()).collect() //= sound-tasks
    keys("a").sort("a").union(keys("b").sort("b")).collect() //= sound-tasks
    totals("a").repartition(2).union(totals("b").repartition(2)).collect() //= sound-tasks
    byComputedKey.join(broadcast(byComputedKey.toDF("j", "other")), $"total" < $"other", "left").collect() //= sound-tasks
    matched("a").union(matched("b")).collect() //= sound-tasks
    matched("c").union(matched("d")).union(matched("e")).collect() //= sound-tasks
    def mapped = rows.select(typedLit(Map(1L -> 2)).apply($"id").as("k")).distinct()
    mapped.union(mapped).collect() //= sound-tasks
    def noKeys = rows.where("false").groupByKey(_ % 3)
    noKeys.cogroup(rows.where("false").groupByKey(_ % 2))((key, _, _) => Iterator(key)).collect() //= sound-tasks
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1")
    val wide = rows.selectExpr("id", "id % 2 AS a", "id % 3 AS b").join(broadcast(totals("n")), $"id" === $"n", "left_semi")
    wide.select($"id", $"a").intersect(wide.select($"id".as("id"), $"a".as("a"))).collect() //= sound-tasks

    // Early releases drop a DISTINCT only in a query's last step, and tell its sets apart as they are written.
    rows.groupBy($"id" % 3).agg(expr("max(DISTINCT id)"), expr("min(DISTINCT id % 5)")).count() //= sound-tasks
    rows.groupBy($"id" % 3).agg(countDistinct($"id" + 1), countDistinct(lit(1) + $"id")).count() //= sound-tasks
    val unequal = spark.sparkContext.parallelize(1 to 9, 3).map(n => (n, n)).toDF("x", "y").where("NOT (y = y)") //= sound
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "10000000")
    val fixed = totals("n").select(lit(-1L).as("id"))
    val constantOfGroups = Seq(1L, 2L).toDF("id").intersect(fixed) //= sound
    spark.stop()
  }
}
