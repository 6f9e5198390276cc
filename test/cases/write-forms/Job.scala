import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// Writes whose files follow from a mode, an option or an odd value.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    import spark.implicits._
    import spark.sql
    def rows(slices: Int) = spark.range(0, 120, 1, slices).selectExpr("id AS k", "id % 3 AS v", "string(id % 2) AS s")

    rows(3).write.parquet("out/first") //= files out/first
    rows(5).write.mode("ignore").parquet("out/first") //= near-tasks
    val ignored = spark.read.parquet("out/first") //= near
    rows(2).write.mode("ignore").parquet("out/second") //= sound-tasks
    val heeded = spark.read.parquet("out/second") //= sound
    rows(4).write.format("noop").mode("overwrite").save() //= sound-tasks
    rows(4).where("k < 0").write.partitionBy("v").parquet("out/none") //= near-files out/none
    rows(4).where("k > 100").write.csv("out/last") //= near-files out/last
    rows(4).where("k > 100").write.option("header", true).csv("out/headed") //= near-files out/headed
    rows(4).where("k > 100").write.json("out/json") //= near-files out/json
    rows(4).where("k > 100").write.orc("out/orc") //= near-files out/orc
    rows(4).limit(0).write.parquet("out/zero") //= near-files out/zero
    rows(2).withColumn("e", when($"v" === 0, "").when($"v" === 1, lit(null)).otherwise("x")).write.partitionBy("e").parquet("out/blank") //= near-files out/blank
    rows(2).withColumn("e", when($"v" === 0, "").when($"v" === 1, lit(null)).otherwise("x")).repartition(5, $"e").write.partitionBy("e").parquet("out/blanks") //= near-files out/blanks
    rows(2).withColumn("c", lit(1)).write.partitionBy("c", "s").parquet("out/constant") //= near-files out/constant
    rows(2).write.partitionBy("V").parquet("out/cased") //= near-files out/cased
    rows(2).write.partitionBy("s").partitionBy("v").parquet("out/twice") //= near-files out/twice
    rows(2).write.option("MAXRECORDSPERFILE", 25).parquet("out/capped") //= near-files out/capped
    rows(2).write.option("maxRecordsPerFile", -1).parquet("out/uncapped") //= near-files out/uncapped
    rows(2).write.option("maxRecordsPerFile", 7).partitionBy("v").parquet("out/both") //= near-files out/both
    spark.conf.set("spark.sql.files.maxRecordsPerFile", 10)
    rows(2).write.option("maxRecordsPerFile", 0).parquet("out/lifted") //= near-files out/lifted
    rows(2).write.bucketBy(4, "k").saveAsTable("cappedBuckets") //= near-files spark-warehouse/cappedbuckets
    spark.conf.unset("spark.sql.files.maxRecordsPerFile")
    sql("CREATE TABLE own (k LONG, v LONG, s STRING) USING parquet OPTIONS (maxRecordsPerFile 20)")
    rows(2).write.insertInto("own") //= near-files spark-warehouse/own
    val ownRead = spark.table("own") //= sound
    sql("CREATE TABLE props (k LONG, v LONG, s STRING) USING parquet TBLPROPERTIES (maxRecordsPerFile = 20)")
    rows(2).write.insertInto("props") //= near-files spark-warehouse/props
    rows(2).write.mode("overwrite").option("maxRecordsPerFile", 20).insertInto("props") //= near-files spark-warehouse/props
    rows(2).write.option("maxRecordsPerFile", 20).saveAsTable("saved") //= near-files spark-warehouse/saved
    rows(2).write.mode("overwrite").insertInto("saved") //= near-files spark-warehouse/saved
    sql("TRUNCATE TABLE saved")
    rows(2).write.mode("append").saveAsTable("saved") //= near-files spark-warehouse/saved
    sql("CREATE TABLE selected USING parquet OPTIONS (maxRecordsPerFile 20) AS SELECT * FROM range(0, 120, 1, 2)") //= near-files spark-warehouse/selected
    sql("INSERT OVERWRITE DIRECTORY 'out/dir' USING parquet OPTIONS (maxRecordsPerFile 20) SELECT * FROM range(0, 120, 1, 2)") //= near-files out/dir
    rows(2).write.bucketBy(3, "k").sortBy("s").partitionBy("v").saveAsTable("layered") //= near-files spark-warehouse/layered
    rows(2).repartition(6, $"k").write.bucketBy(3, "k").saveAsTable("multiple") //= near-files spark-warehouse/multiple
    rows(2).repartition(3, $"k").write.bucketBy(6, "k").saveAsTable("divisor") //= near-files spark-warehouse/divisor
    rows(2).repartition(3, $"k".cast("int")).write.bucketBy(3, "k").saveAsTable("recast") //= near-files spark-warehouse/recast
    rows(2).repartition(3, $"k", $"s").write.bucketBy(3, "s", "k").saveAsTable("swapped") //= near-files spark-warehouse/swapped
    sql("CREATE TABLE narrow (k INT, v LONG, s STRING) USING parquet CLUSTERED BY (k) INTO 3 BUCKETS")
    rows(2).repartition(3, $"k").write.insertInto("narrow") //= near-files spark-warehouse/narrow
    sql("CREATE TABLE parted (k LONG, s STRING, v LONG) USING parquet PARTITIONED BY (v)")
    rows(2).select("k", "s", "v").write.insertInto("parted") //= near-files spark-warehouse/parted
    sql("TRUNCATE TABLE parted")
    rows(2).write.mode("append").partitionBy("v").saveAsTable("parted") //= near-files spark-warehouse/parted

    rows(2).write.partitionBy("v").parquet("out/dynamic")
    rows(1).where("v = 0").write.mode("overwrite").option("partitionOverwriteMode", "dynamic").partitionBy("v").parquet("out/dynamic") //= near-files out/dynamic/v=0
    val partly = spark.read.parquet("out/dynamic") //= sound
    rows(1).where("v = 0").write.mode("overwrite").partitionBy("v").parquet("out/dynamic")
    val wholly = spark.read.parquet("out/dynamic") //= sound
    rows(3).drop("v").write.parquet("out/dynamic/v=9")
    val withChild = spark.read.parquet("out/dynamic") //= sound
    val byGlob = spark.read.parquet("out/dyn*/v=*") //= sound
    rows(2).write.option("compression", "gzip").csv("out/zipped")
    val zipped = spark.read.csv("out/zipped") //= sound
    val asText = spark.sparkContext.textFile("out/zipped", 9) //= sound

    // writeTo takes the plan from before its analysis, and looks up its names and files again.
    rows(3).createOrReplaceTempView("moving")
    val (byName, byQuery) = (spark.table("moving"), sql("SELECT k FROM moving"))
    rows(5).createOrReplaceTempView("moving")
    byName.writeTo("ofName").using("parquet").create() //= tasks
    byQuery.toDF().writeTo("ofQuery").using("parquet").create() //= tasks
    byName.select("k").writeTo("ofStep").using("parquet").create() //= tasks
    val inferred = spark.read.parquet("out/first")
    inferred.writeTo("ofRead").using("parquet").create() //= sound-tasks

    spark.conf.set("spark.sql.maxConcurrentOutputFileWriters", 2)
    rows(2).write.partitionBy("v").parquet("out/concurrent") //= near-files out/concurrent
    rows(2).writeTo("viaTwo").using("parquet").partitionedBy($"v").create() //= near-files spark-warehouse/viatwo
    spark.stop()
  }
}
