import org.apache.spark.sql._

// A query that is part of a command, or of a sink, is not always planned as it is alone.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    import spark.implicits._
    import spark.sql
    val rows = spark.range(0, 90, 1, 3).select($"id".as("k"), ($"id" * 7 % 90).as("v"))
    rows.createOrReplaceTempView("source")
    sql("CREATE TABLE plain (k bigint, v bigint) USING parquet")
    sql("CREATE TABLE parted (k bigint, c string) USING parquet PARTITIONED BY (c)")

    // Before 4.0 a random common table is not shuffled for its two uses.
    sql("INSERT INTO plain WITH w AS (SELECT k, CAST(rand(1) * 9 AS bigint) AS v FROM source) SELECT * FROM w UNION ALL SELECT * FROM w") //= sound-tasks
    sql("INSERT INTO plain SELECT k, v FROM source ORDER BY v LIMIT 9 OFFSET 2") //= tasks

    sql("FROM (SELECT * FROM source LIMIT 9) t INSERT INTO parted PARTITION (c = 'y') SELECT k INSERT INTO parted PARTITION (c = 'z') SELECT v")
    val both = spark.table("parted") //= sound

    rows.selectExpr("k", "v % 2 AS odd").write.partitionBy("odd").saveAsTable("first")
    val held = spark.table("first")
    sql("ALTER TABLE first RENAME TO second")
    sql("CREATE TABLE first LIKE second")
    val renamed = held.select("k") //= sound

    rows.orderBy("v").write.format("console").save() //= tasks

    // From 4.0 a product with 0 is 0, and takes its distinct count along.
    sql("SELECT max(k) - count(DISTINCT v) * 0 FROM source").collect() //= tasks
    sql("SELECT count(DISTINCT get(array(k), 0)), count(DISTINCT try_add(k, 0)) FROM source").collect() //= sound-tasks
    val neverNull = sql("SELECT * FROM source WHERE element_at(array(k, v), 1) IS NULL") //= bounded
    val noRows = rows.select("k").as[Long].filter("false")
    val byKey = noRows.groupByKey(_ % 3).count().toDF //= count
    val keys = noRows.groupByKey(_ % 3).keys //= count
    val ordered = noRows.groupByKey(_ % 3).count().orderBy("key") //= bounded
    val observed = Seq(1).toDF("k").observe("all", functions.count("k")).distinct() //= bounded
    sql("SELECT * FROM (SELECT * FROM source UNION ALL SELECT 1L, 2L) WHERE (k, v) IN ((3L, 21L))").collect() //= sound-tasks

    val listed = Seq(1, 2, 3, 4, 5, 6).toDF("id")
    listed.rdd.getNumPartitions
    spark.conf.set("spark.sql.leafNodeDefaultParallelism", "3")
    listed.foreach(_ => ()) //= near-tasks
  }
}
