import org.apache.spark.sql._

// Tables that the job makes, inserts into and reads back.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.ansi.enabled", "false").getOrCreate()
    import spark.sql
    spark.range(0, 90, 1, 3).selectExpr("id AS k", "id % 3 AS v").createOrReplaceTempView("given")

    sql("CREATE TABLE plain (a INT, b STRING) USING parquet")
    val empty = spark.table("plain") //= count
    sql("SELECT count(*) FROM plain").collect() //= tasks
    sql("SELECT * FROM plain JOIN given ON a = k").collect() //= tasks
    sql("INSERT INTO plain SELECT * FROM given") //= tasks
    val plain = spark.table("plain") //= near
    sql("SELECT b, count(*) FROM plain GROUP BY b").collect() //= near-tasks
    sql("INSERT INTO plain SELECT * FROM given") //= tasks
    val twice = spark.table("plain") //= sound
    sql("INSERT OVERWRITE TABLE plain SELECT count(*), 'all' FROM given") //= tasks
    val replaced = spark.table("plain") //= near
    spark.range(0, 8, 1, 2).selectExpr("id", "id AS other").write.mode("overwrite").insertInto("plain") //= tasks
    val byWriter = spark.table("plain") //= near

    sql("CREATE TABLE daily (a BIGINT, day STRING, hour INT) USING parquet PARTITIONED BY (day, hour)")
    val noDays = spark.table("daily") //= count
    sql("INSERT OVERWRITE TABLE daily PARTITION (day = '01', hour) SELECT * FROM given") //= tasks
    val oneHour = sql("SELECT * FROM daily WHERE day = '01' AND hour = 1") //= near
    val otherDay = sql("SELECT * FROM daily WHERE day = '02'") //= near
    sql("INSERT OVERWRITE TABLE daily PARTITION (day = '02', hour) SELECT * FROM given") //= tasks
    val firstDay = sql("SELECT * FROM daily WHERE day = '01'") //= sound

    sql("CREATE TABLE spread (a BIGINT, hour INT) USING parquet PARTITIONED BY (hour)")
    sql("INSERT INTO spread SELECT * FROM given DISTRIBUTE BY v") //= near-files spark-warehouse/spread

    sql("CREATE TABLE bucketed (a BIGINT, b BIGINT) USING parquet CLUSTERED BY (a) INTO 5 BUCKETS")
    val emptyBuckets = sql("SELECT a, max(b) FROM bucketed GROUP BY a") //= count
    sql("INSERT INTO bucketed SELECT * FROM given") //= tasks
    val byBucket = sql("SELECT a, max(b) FROM bucketed GROUP BY a") //= count

    sql("CREATE TABLE sums (a BIGINT, b BIGINT) USING parquet")
    sql("CREATE TABLE counts (a BIGINT, b BIGINT) USING parquet")
    sql("FROM given INSERT INTO sums SELECT v, sum(k) GROUP BY v INSERT INTO counts SELECT v, count(*) GROUP BY v INSERT OVERWRITE TABLE plain SELECT *") //= near-tasks
    sql("FROM given INSERT INTO sums SELECT v, sum(k) GROUP BY v INSERT INTO counts SELECT v, sum(k) GROUP BY v") //= near-tasks

    sql("CREATE TABLE followed (a BIGINT) USING parquet")
    val early = spark.table("followed")
    sql("INSERT INTO followed SELECT k FROM given")
    early.collect() //= sound-tasks
    spark.table("followed").createOrReplaceTempView("between")
    sql("INSERT INTO followed SELECT * FROM range(0, 9, 1, 1) UNION ALL SELECT * FROM followed") //= near-tasks
    val throughView = sql("SELECT * FROM between") //= sound
    spark.range(0, 90, 1, 2).write.saveAsTable("saved")
    val saved = spark.table("saved")
    spark.range(0, 90, 1, 2).write.mode("append").saveAsTable("saved")
    val afterAppend = saved.select("id") //= sound
    spark.stop()
  }
}
