import org.apache.spark.sql._

// Which of four folders a filter or a join leaves. Each is one file, and so one partition.
object Job {
  val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
  import spark.sql

  def byLaterFunctions(): Unit = {
    val byUnit = sql("SELECT * FROM days WHERE dt >= dateadd(DAY, -1, DATE '2024-01-04')") //= count
    val byPart = sql("SELECT * FROM days WHERE split_part(dt, '-', -1) = '02'") //= count
  }

  def main(args: Array[String]): Unit = {
    def folders(name: String) = spark.read.schema("k int, v int").csv("data/" + name)
    folders("p").createTempView("days")
    folders("h").createTempView("hours")
    folders("a").createTempView("flat")

    val lastDays = sql("SELECT * FROM days WHERE dt > DATE '2024-01-04' - INTERVAL 3 DAYS") //= count
    val quoted = sql("SELECT * FROM days WHERE dt + INTERVAL '1' DAY = DATE '2024-01-03'") //= count
    val byWeek = sql("SELECT * FROM days WHERE dt <= INTERVAL 1 WEEK + DATE '2023-12-27'") //= count
    val byMonths = sql("SELECT * FROM days WHERE dt < TIMESTAMP '2022-12-03 00:00:00' + INTERVAL 1 YEAR 1 MONTH") //= count
    val byHours = sql("SELECT * FROM days WHERE dt >= DATE '2024-01-03' - INTERVAL 12 HOURS") //= bounded
    val byWeekday = sql("SELECT * FROM days WHERE next_day(dt, 'WED') = DATE '2024-01-03'") //= count
    val byPattern = sql("SELECT * FROM days WHERE dt RLIKE '^\\\\d{4}-.*[1-3]$'") //= count
    val byList = sql("SELECT * FROM hours WHERE array_contains(array(1, 3), hr)") //= count
    val byItem = sql("SELECT * FROM days WHERE dt = split('x 2024-01-02', ' ')[1]") //= count
    val atNoon = sql("SELECT * FROM flat WHERE date_add(DATE '2024-01-01', k) BETWEEN TIMESTAMP '2024-01-02 12:00:00' AND TIMESTAMP '2024-01-02 12:00:00'") //= count
    val neverNull = sql("SELECT * FROM (SELECT greatest(k, 0) AS n FROM flat) WHERE CAST(n AS string) IS NULL") //= count
    val firstOfTwo = sql("SELECT * FROM flat WHERE coalesce(1, k) = 2") //= count
    val lessThanItself = sql("SELECT * FROM flat WHERE k < k") //= count
    val nullOrNothing = sql("SELECT * FROM flat WHERE nullif(k, k) = k") //= bounded
    val pastAnInt = sql("SELECT * FROM flat WHERE k > 9223372036854775806") //= count
    val pastALong = folders("a").where(functions.col("k") > BigDecimal("99999999999999999999")) //= count
    val longFraction = sql("SELECT * FROM hours WHERE hr <= 0.99999999999999999999") //= count
    val lastLong = sql("SELECT * FROM flat WHERE CAST(k AS long) * 2 = 9223372036854775807.0") //= count
    val notANumber = folders("a").where(functions.col("k") === Double.NaN) //= count
    val pastAFloat = sql("SELECT * FROM flat WHERE k > float(1e30)") //= count
    val oneCast = sql("SELECT * FROM flat WHERE k = '5' AND k = 4") //= count
    val lastIds = spark.range(Long.MaxValue - 5, Long.MaxValue).groupBy("id").count() //= bounded
    val nullInFunction = sql("SELECT * FROM days WHERE datediff(CAST(NULL AS date), dt) = 1") //= count
    val atSomeHour = sql("SELECT * FROM flat WHERE date_add(DATE '2024-01-01', k) = DATE '2024-01-03' - INTERVAL 12 HOURS") //= bounded
    sql("SELECT /*+ BROADCAST(a) */ * FROM flat a FULL JOIN days b ON a.k = b.k WHERE CAST(NULL AS date) IS NOT NULL").collect() //= sound-tasks
    byLaterFunctions() //= attempt

    def joined(left: String, right: String, on: String) = sql(s"SELECT /*+ BROADCAST(small) */ * FROM $left JOIN $right ON $on")
    val few = "(SELECT * FROM flat WHERE v < 3) small"
    val pruned = joined("hours", few, "hr = small.k") //= near
    val besideNotEqual = joined("(SELECT * FROM hours WHERE hr <> 10)", few, "hr = small.k") //= near
    val fewHours = "(SELECT hr % 2 + 1 AS h, k FROM hours WHERE v >= 0) small"
    val leftIsPruned = joined("hours", fewHours, "hr = h") //= near
    val onlyLeftIsPruned = joined(fewHours, "(SELECT * FROM hours WHERE v >= 0)", "hr = h") //= count
    val afterFlatInput = joined("(SELECT k AS hr FROM flat UNION ALL SELECT hr FROM hours)", few, "hr = small.k") //= count
    val byLatest = joined("hours", "(SELECT * FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY v) AS r FROM flat WHERE v < 3) WHERE r = 1) small", "hr = small.k") //= near
    val bySubquery = sql("SELECT * FROM hours WHERE hr IN (SELECT /*+ BROADCAST(t) */ k FROM (SELECT k, rank() OVER (PARTITION BY k ORDER BY v) AS r FROM flat WHERE v < 3) t WHERE r = 1)") //= near
    joined("hours", "(SELECT v, k FROM flat WHERE v < 3) small", "hr = small.k").collect() //= near-tasks
    sql("SELECT a.k FROM flat a FULL JOIN flat b ON a.k = b.k AND b.v = b.v").collect() //= tasks
    spark.read.schema("k int, dt string").csv("data/p").createTempView("texts")
    val notFromText = sql("SELECT /*+ BROADCAST(texts) */ * FROM days JOIN texts ON days.dt = texts.dt WHERE nvl(texts.dt > DATE '2024-01-02', false)") //= count
    val byNullKey = sql("SELECT * FROM (SELECT CAST(NULL AS int) AS n FROM days) LEFT JOIN flat ON n = k") //= count
    if (spark.version >= "3") {
      // The filter passes the outer join only once that is dropped, and so reaches the broadcast after its copy is made.
      val pruningJoin = s"(SELECT /*+ BROADCAST(small) */ small.k, small.v FROM hours JOIN $few ON hr = small.k) j"
      val filteredLate = sql(s"SELECT j.* FROM (SELECT k FROM flat WHERE CAST(NULL AS int) = k) e FULL JOIN $pruningJoin ON e.k = j.k WHERE j.v IS NULL") //= near
      val streamFilteredLate = sql(s"SELECT j.* FROM (SELECT k FROM flat WHERE CAST(NULL AS int) = k) e FULL JOIN (SELECT /*+ BROADCAST(small) */ hours.k, hours.v FROM hours JOIN $few ON hr = small.k) j ON e.k = j.k WHERE j.v IS NULL") //= near
    }
    val repeatedEquality = sql("SELECT * FROM (SELECT * FROM hours WHERE v = 1) a WHERE CASE WHEN hr = 1 THEN a.v = 1 END") //= bounded
    val pastSelectList = sql("SELECT * FROM (SELECT v, hr, k + 1 AS j FROM hours WHERE v = 1) a WHERE CASE WHEN hr = 1 THEN v = 1 END") //= bounded
    val inOneCondition = sql("SELECT * FROM hours WHERE v = 1 AND CASE WHEN hr = 1 THEN v = 1 END") //= bounded
    val inTwoSteps = folders("h").where("v = 1").select("hr", "v").where("CASE WHEN hr = 1 THEN v = 1 END") //= bounded
    val underAlias = folders("h").where("v = 1").as("a").where("CASE WHEN hr = 1 THEN v = 1 END") //= bounded
    spark.stop()
  }
}
