import org.apache.spark.sql._
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

// Subqueries, positions and first rows, where the order of Catalyst's rules shows.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.ansi.enabled", "false").getOrCreate()
    import spark.implicits._
    import spark.sql
    val big = spark.read.schema("k LONG, v LONG").csv("data/a")
    val other = spark.read.schema("j LONG, w LONG").csv("data/b")
    val days = spark.read.schema("a STRING, b STRING").csv("data/p")
    big.createOrReplaceTempView("big"); other.createOrReplaceTempView("other"); days.createOrReplaceTempView("days")
    val byK = big.repartition(3, $"k")

    // A condition on a subquery alone keeps every folder or none.
    val never = sql("SELECT * FROM days WHERE (SELECT count(*) FROM big) < 0") //= near
    val always = sql("SELECT * FROM days WHERE (SELECT count(*) FROM big) > 0") //= near
    val noRows = sql("SELECT * FROM days WHERE EXISTS (SELECT 1 FROM big WHERE v < -5)") //= bounded
    val someRows = sql("SELECT * FROM days WHERE NOT EXISTS (SELECT 1 FROM big)") //= near

    val underRepartition = sql("SELECT * FROM (SELECT * FROM (SELECT /*+ REPARTITION(5) */ * FROM big) WHERE (SELECT count(*) FROM other WHERE j = k) > 0) WHERE k IN (1, 2)") //= sound
    val unused = sql("WITH c AS (SELECT *, (SELECT count(w) FROM other WHERE j = k) n FROM big) SELECT * FROM c").withColumn("e", explode(array(lit(1)))).select("k", "e").union(other) //= sound
    val namedTwice = spark.read.option("basePath", "data/p").text("data/p/dt=2024-01-01", "data/p/dt=2024-01-01") //= count
    val byPosition = byK.orderBy(lit(2)) //= sound
    big.coalesce(1).sort("k").limit(2).groupBy("v").count().collect() //= tasks
    val sortedTwice = big.orderBy("k").sortWithinPartitions("k") //= sound
    sql("SELECT DISTINCT (SELECT count(*) FROM other) FROM (SELECT DISTINCT k FROM big)").count() //= sound-tasks
    val noCodes = Seq.empty[(Long, String)].toDF("k", "code").dropDuplicates("k")
    val lateEmpty = big.join(noCodes, Seq("k"), "full").withColumn("n", count("v").over(Window.orderBy("v"))).where("code < 'FR'") //= sound

    // Which exchanges are reused.
    val firsts = big.groupBy("k", "v").count().dropDuplicates("count", "k")
    firsts.join(firsts.select($"k", $"v".as("v2"), $"count".as("count2")), "k").collect() //= sound-tasks
    val few = spark.range(0, 100, 1, 6).coalesce(9)
    few.join(few, Seq("id"), "full").collect() //= sound-tasks
    sql("SELECT * FROM big FULL JOIN (SELECT k, v AS w FROM big) t USING (k)").count() //= sound-tasks
    days.as("x").join(days.as("y"), Seq("dt", "a"), "full").collect() //= sound-tasks
    sql("SELECT * FROM VALUES (0, 5), (1, 6), (2, 7) AS t(n, k)").repartitionByRange($"k").createOrReplaceTempView("ranged")
    sql("SELECT * FROM (SELECT * FROM ranged JOIN (SELECT k AS r FROM ranged) a ON k = r) b JOIN (SELECT n AS m, k FROM ranged) c USING (k)").count() //= near-tasks
    val counts = byK.groupBy("k").count()
    big.join(broadcast(counts), "k").union(other.join(broadcast(counts), $"j" === $"k").drop("k")).collect() //= sound-tasks

    // A key whose type only the compiler knows, and a NOT IN that compares a constant.
    spark.sparkContext.parallelize(0 until 0, 2).map(x => (x, x % 4)).toDF("x", "y").createOrReplaceTempView("untyped")
    sql("SELECT * FROM big WHERE (SELECT count(*) FROM untyped WHERE x = k) > 0").count() //= sound-tasks
    sql("SELECT * FROM big WHERE 5 NOT IN (SELECT j FROM other)").count() //= sound-tasks
    sql("SELECT * FROM (SELECT k FROM big UNION ALL SELECT 5L FROM other) t WHERE k NOT IN (SELECT j FROM other)").count() //= sound-tasks
    spark.range(0, 20, 1, 2).selectExpr("id DIV 2 AS k", "id AS v").dropDuplicates("k").createOrReplaceTempView("firsts")
    sql("SELECT * FROM firsts WHERE v NOT IN (SELECT id FROM range(0, 5, 1, 3))").collect() //= sound-tasks
    sql("SELECT * FROM range(0, 5, 1, 3) WHERE id NOT IN (SELECT v AS w FROM firsts)").collect() //= sound-tasks
    def untyped = spark.sparkContext.parallelize(0 until 0, 3).map(n => (n, n % 4)).toDF("x", "y").select("y").distinct()
    untyped.intersect(broadcast(spark.range(0, 5, 1, 3).toDF("y"))).collect() //= sound-tasks
    big.select("k").except(broadcast(other.select("j"))).collect() //= tasks

    spark.conf.set("spark.sql.adaptive.enabled", "true")
    val distinctOfNone = spark.range(0, 0, 1, 5).repartitionByRange(2, $"id").distinct() //= sound
    spark.stop()
  }
}
