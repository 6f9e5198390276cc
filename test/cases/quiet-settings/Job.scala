import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// Settings of formats, the parser and the clock, which reach a count by a side door.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.ansi.enabled", "false").getOrCreate()
    import spark.implicits._
    import spark.sql
    def days = spark.read.schema("k LONG, v LONG, dt DATE").csv("data/p")
    def names = spark.read.schema("k LONG, v LONG, region STRING").csv("data/r")
    def under[T](key: String, value: String)(body: => T): T = { spark.conf.set("spark.sql." + key, value); body }
    def reset(key: String) = spark.conf.unset("spark.sql." + key)

    under("session.timeZone", "America/Los_Angeles")(())
    val ofSeconds = days.where("dt = to_date(from_unixtime(1704070800))") //= sound
    val ofCast = days.where("dt = cast(cast(1704070800 AS TIMESTAMP) AS DATE)") //= sound
    val ofOffset = days.where("dt = to_date(TIMESTAMP '2024-01-01 01:00:00Z')") //= sound
    val ofText = days.where("dt = cast(cast('2024-01-01T01:00:00+00:00' AS TIMESTAMP) AS DATE)") //= sound
    val toSeconds = days.where("unix_timestamp(dt) > 1704326400") //= sound
    val ofLocal = days.where("dt = to_date(TIMESTAMP '2024-01-01 01:00:00')") //= sound
    val ofJava = days.where($"dt" === to_date(lit(new java.sql.Timestamp(1704070800000L)))) //= sound
    val ofInstant = days.where($"dt" === to_date(lit(java.time.Instant.parse("2024-01-01T01:00:00Z")))) //= sound
    reset("session.timeZone")

    under("parser.escapedStringLiterals", "true")(())
    val unescaped = names.where("region RLIKE '^\\w\\w$'") //= sound
    reset("parser.escapedStringLiterals")
    under("parser.quotedRegexColumnNames", "true")(())
    val byPattern = names.repartition(5, $"k").selectExpr("`(v)?+.+`").groupBy("k").count() //= sound
    reset("parser.quotedRegexColumnNames")
    under("legacy.sizeOfNull", "false")(())
    val sized = days.where("size(cast(NULL AS ARRAY<INT>)) = -1") //= sound
    reset("legacy.sizeOfNull")
    under("legacy.timeParserPolicy", "LEGACY")(())
    val lenient = days.where("dt = to_date('2024-1-2 later', 'yyyy-MM-dd')") //= sound
    reset("legacy.timeParserPolicy")
    under("mapKeyDedupPolicy", "LAST_WIN")(())
    val lastKey = names.where("region = map(1, 'none', 1, 'eu')[1]") //= sound
    reset("mapKeyDedupPolicy")

    under("sources.parallelPartitionDiscovery.threshold", "2")(())
    spark.read.schema("k LONG, v LONG").csv("data/p").collect() //= sound-tasks
    under("sources.parallelPartitionDiscovery.parallelism", "3")(())
    spark.read.schema("k LONG, v LONG").csv("data/h").collect() //= sound-tasks
    reset("sources.parallelPartitionDiscovery.threshold")

    spark.range(0, 90, 1, 3).write.parquet("out/parquet")
    spark.range(0, 90, 1, 3).write.orc("out/orc")
    under("parquet.mergeSchema", "true")(())
    spark.read.parquet("out/parquet").collect() //= sound-tasks
    under("orc.mergeSchema", "true")(())
    spark.read.orc("out/orc").collect() //= sound-tasks

    under("autoBroadcastJoinThreshold", "300")(())
    under("join.preferSortMergeJoin", "false")(())
    val hashed = spark.range(0, 9000, 1, 3).join(spark.range(0, 100, 1, 2), "id") //= count
    under("execution.sortBeforeRepartition", "false")(())
    days.repartition(3).collect() //= tasks
    under("pivotMaxValues", "5")(())
    names.groupBy("k").pivot("region").count().collect() //= sound-tasks
    under("files.ignoreMissingFiles", "true")(())
    val present = spark.read.schema("k LONG").csv("data/a") //= count
    under("cbo.enabled", "true")(())
    val withoutJoin = names.groupBy("k").count() //= count
    val withJoin = names.join(days, "k") //= sound
    val withSubquery = sql("SELECT * FROM range(90) WHERE id IN (SELECT id FROM range(9000))") //= sound
    spark.stop()
  }
}
