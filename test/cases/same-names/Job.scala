import org.apache.spark.sql._

// Aliases that repeat a name, and columns that two parts of a query share.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
    import spark.implicits._
    val rows = spark.read.schema("k int, v int").csv("data/a")
    val other = spark.read.schema("k int, w int").csv("data/b")
    val spread = rows.repartition(11, $"k")
    spread.createTempView("spread"); other.createTempView("other")

    val recast = spread.withColumn("k", $"k".cast("int")).groupBy("k").count() //= count
    val named = spread.toDF("k", "x").groupBy("k").count() //= count
    val thereAndBack = spread.withColumnRenamed("k", "j").withColumnRenamed("j", "k").groupBy("k").count() //= count
    val counted = spread.groupBy("k").count().toDF("k", "n").groupBy("k").count() //= count
    val ids = spark.range(100).toDF("id").groupBy("id").count() //= count
    val besideOther = spread.toDF("k", "x").join(other, "k") //= count
    val beforeItself = spread.toDF("k", "x").join(rows, "k") //= near
    val afterItself = rows.join(spread.toDF("k", "x"), "k") //= near
    val inSubquery = spark.sql("SELECT * FROM other WHERE k IN (SELECT k AS k FROM spread)") //= near

    // A filter stays above a projection where its subquery gives one of the columns below.
    spark.range(0, 200, 1, 2).selectExpr("int(id % 20) AS a", "int(id % 23) AS b", "id AS c").createTempView("computed")
    val renamed = "(SELECT a AS x, c FROM (SELECT /*+ REPARTITION(3) */ * FROM computed) t) u"
    val sharedColumn = spark.sql(s"SELECT * FROM $renamed WHERE x IN (SELECT a FROM computed WHERE b < 3)") //= bounded
    val sameName = spark.sql("SELECT * FROM (SELECT a, c FROM (SELECT /*+ REPARTITION(3) */ * FROM computed) t) u WHERE a IN (SELECT a FROM computed WHERE b < 3)") //= bounded
    val otherColumn = spark.sql(s"SELECT * FROM $renamed WHERE x IN (SELECT a + 1 FROM computed)") //= count
    def others(view: String, key: String) = s"(SELECT /*+ BROADCAST(r) */ r.* FROM (SELECT /*+ REPARTITION(5) */ * FROM $view) l JOIN other r ON l.$key = r.k) j"
    rows.createTempView("plain")
    val pastSharedScan = spark.sql(s"SELECT * FROM ${others("plain", "k")} LEFT SEMI JOIN plain p ON j.w = p.k") //= count
    val pastSharedAlias = spark.sql(s"SELECT * FROM ${others("computed", "a")} LEFT SEMI JOIN computed p ON j.w = p.a") //= count
    val pastAggregate = rows.repartition(5, $"k").groupBy("k").count().join(rows.where("v < 3"), Seq("k"), "left_anti") //= count

    // Before Spark 3.2 a subquery gives aliases to the columns that it shares with the rows that it tests.
    val inItself = spark.sql("SELECT * FROM spread WHERE k IN (SELECT k FROM spread WHERE v < 3)") //= near
    val inItsSource = spark.sql("SELECT * FROM plain WHERE k IN (SELECT k FROM spread)") //= near
    val byOtherColumn = spark.sql("SELECT * FROM (SELECT v FROM plain) p WHERE v IN (SELECT k FROM spread)") //= near
    val notInItself = spark.sql("SELECT * FROM spread a WHERE NOT EXISTS (SELECT 1 FROM spread b WHERE b.k = a.k AND b.v < 3)") //= near
    def tested(first: String, second: String) = spark.sql(s"SELECT * FROM (SELECT * FROM $first UNION ALL SELECT * FROM $second) u WHERE k IN (SELECT k FROM plain WHERE v < 3)")
    tested("other", "plain").collect() //= near-tasks
    tested("plain", "other").collect() //= near-tasks
    spark.sql("SELECT * FROM (SELECT * FROM other UNION ALL SELECT * FROM plain) u WHERE w IN (SELECT /*+ BROADCAST(o) */ p.v FROM plain p JOIN other o ON p.k = o.k)").collect() //= near-tasks
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "10485760")
    spark.sql("SELECT * FROM (SELECT * FROM other UNION ALL SELECT * FROM plain) u WHERE w IN (SELECT p.v FROM plain p JOIN other o ON p.k = o.k)").collect() //= near-tasks
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "-1")

    // Two sides in one partition each are joined there, but the result is shuffled for the next join.
    def single(name: String) = spark.range(0, 20, 1, 1).toDF(name)
    val twoInner = single("x").join(single("y"), $"x" === $"y").join(single("z"), $"x" === $"z") //= count
    val leftThenInner = single("x").join(single("y"), $"x" === $"y", "left").join(single("z"), $"x" === $"z") //= count
    spark.stop()
  }
}
