import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// Correlated subqueries, generators and rarer clauses. A release refuses what it does not have yet.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.ansi.enabled", "false").getOrCreate()
    import spark.implicits._
    import spark.sql
    val big = spark.read.schema("k LONG, v LONG").csv("data/a")
    val other = spark.read.schema("j LONG, w LONG").csv("data/b")
    val days = spark.read.schema("a STRING, b STRING").csv("data/p")
    big.createOrReplaceTempView("big"); other.createOrReplaceTempView("other"); days.createOrReplaceTempView("days")

    // What a subquery needs of its outer row, beyond an equality.
    def aboveQuery(): Unit = {
      sql("SELECT k, (SELECT max(w) FROM other WHERE j < k) FROM big").collect() //= near-tasks
    }
    aboveQuery() //= attempt
    def typedLiteralsQuery(): Unit = {
      sql("SELECT * FROM VALUES (1, DATE '2025-01-01'), (2, DATE '2025-01-02') a(k, d) WHERE (k, d) NOT IN (SELECT * FROM VALUES (1, DATE '2025-01-01'), (3, DATE '2025-01-02') b(j, e))").collect() //= near-tasks
    }
    typedLiteralsQuery() //= attempt
    def noLongerPaddedQuery(): Unit = {
      sql("SELECT * FROM range(9) WHERE id NOT IN (SELECT a.id FROM range(5) a FULL JOIN range(7) b ON a.id = b.id JOIN range(6) c ON a.id + 1 = c.id)").collect() //= near-tasks
    }
    noLongerPaddedQuery() //= attempt
    def countIfQuery(): Unit = {
      sql("SELECT k, (SELECT count_if(w > 0) FROM other WHERE j = k) FROM big").collect() //= near-tasks
    }
    countIfQuery() //= attempt
    def groupedByCastQuery(): Unit = {
      sql("SELECT k, (SELECT count(*) FROM other WHERE j = k AND CAST(w AS DOUBLE) = k + 1 GROUP BY CAST(w AS DOUBLE)) FROM big WHERE k < 0").collect() //= near-tasks
    }
    groupedByCastQuery() //= attempt
    def twiceNamedQuery(): Unit = {
      sql("SELECT k AS c, 2 AS k, 3 AS k FROM big GROUP BY ALL ORDER BY k").collect() //= near-tasks
    }
    twiceNamedQuery() //= attempt
    def distinctCastQuery(): Unit = {
      sql("SELECT count(DISTINCT a), sum(DISTINCT a) FROM days GROUP BY a").collect() //= near-tasks
    }
    distinctCastQuery() //= attempt
    def distinctSpreadQuery(): Unit = {
      sql("SELECT count(DISTINCT k), stddev(DISTINCT k) FROM big GROUP BY k").collect() //= near-tasks
    }
    distinctSpreadQuery() //= attempt
    def unmatchedHiddenQuery(): Unit = {
      sql("SELECT b.k FROM big a LEFT JOIN big b USING (k) WHERE b.k IS NULL").collect() //= near-tasks
    }
    unmatchedHiddenQuery() //= attempt
    def filteredFirstHiddenQuery(): Unit = {
      sql("SELECT b.k FROM big a LEFT JOIN big b USING (k) WHERE a.v > 1").collect() //= near-tasks
    }
    filteredFirstHiddenQuery() //= attempt
    def thirdTableHiddenQuery(): Unit = {
      sql("SELECT * FROM big a LEFT JOIN big b USING (k) JOIN other ON b.k = j").collect() //= near-tasks
    }
    thirdTableHiddenQuery() //= attempt
    def afterThirdHiddenQuery(): Unit = {
      sql("SELECT b.k, count(*) FROM big a FULL JOIN big b USING (k) LEFT JOIN other ON a.v = w WHERE a.k > 0 GROUP BY b.k").collect() //= near-tasks
    }
    afterThirdHiddenQuery() //= attempt
    def inHavingHiddenQuery(): Unit = {
      sql("SELECT sum(a.v) FROM big a JOIN big b USING (k) GROUP BY a.k HAVING max(b.k) > 1").collect() //= near-tasks
    }
    inHavingHiddenQuery() //= attempt
    def outerOnlyQuery(): Unit = {
      sql("SELECT k, (SELECT v WHERE v > 2) FROM big").collect() //= near-tasks
    }
    outerOnlyQuery() //= attempt
    def unitedQuery(): Unit = {
      sql("SELECT k, (SELECT sum(x) FROM (SELECT w x FROM other WHERE j = k UNION ALL SELECT v x FROM big b WHERE b.k > big.k)) FROM big").collect() //= near-tasks
    }
    unitedQuery() //= attempt
    def commonQuery(): Unit = {
      sql("SELECT k, (SELECT count(*) FROM (SELECT w FROM other WHERE j = k INTERSECT SELECT j FROM other WHERE w = v)) FROM big").collect() //= near-tasks
    }
    commonQuery() //= attempt
    def latestQuery(): Unit = {
      sql("SELECT k, (SELECT w FROM other WHERE j = k ORDER BY w DESC LIMIT 1) FROM big").collect() //= near-tasks
    }
    latestQuery() //= attempt
    def anyOneQuery(): Unit = {
      sql("SELECT * FROM big WHERE EXISTS (SELECT 1 FROM other WHERE j = k LIMIT 1)").collect() //= near-tasks
    }
    anyOneQuery() //= attempt
    def countedQuery(): Unit = {
      sql("SELECT * FROM big WHERE EXISTS (SELECT count(*) FROM other WHERE j = k)").collect() //= near-tasks
    }
    countedQuery() //= attempt
    def singleQuery(): Unit = {
      sql("SELECT * FROM big WHERE v = (SELECT w FROM other WHERE j = k + 100)").collect() //= near-tasks
    }
    singleQuery() //= attempt
    def rankedQuery(): Unit = {
      sql("SELECT * FROM big WHERE EXISTS (SELECT rank() OVER (ORDER BY w) FROM other WHERE j = k)").collect() //= near-tasks
    }
    rankedQuery() //= attempt
    def inHavingQuery(): Unit = {
      sql("SELECT k FROM big GROUP BY k HAVING EXISTS (SELECT 1 FROM other WHERE w < min(big.v))").collect() //= near-tasks
    }
    inHavingQuery() //= attempt
    def twiceQuery(): Unit = {
      sql("SELECT * FROM big WHERE k IN (SELECT j FROM other WHERE j = k GROUP BY j)").collect() //= near-tasks
    }
    twiceQuery() //= attempt
    def inOnQuery(): Unit = {
      sql("SELECT * FROM big LEFT JOIN days ON string(k) = a AND EXISTS (SELECT 1 FROM other WHERE j = k)").collect() //= near-tasks
    }
    inOnQuery() //= attempt
    def lateralCountQuery(): Unit = {
      sql("SELECT * FROM big, LATERAL (SELECT count(*) n FROM other WHERE j = k)").collect() //= near-tasks
    }
    lateralCountQuery() //= attempt
    def lateralSelfQuery(): Unit = {
      sql("SELECT * FROM big, LATERAL (SELECT b.v, big.k FROM big b WHERE b.k = big.v)").collect() //= near-tasks
    }
    lateralSelfQuery() //= attempt
    def lateralListQuery(): Unit = {
      sql("SELECT * FROM big JOIN LATERAL explode(array(k, v)) t(x) ON x = k").collect() //= near-tasks
    }
    lateralListQuery() //= attempt

    // Generators.
    def besideQuery(): Unit = {
      sql("SELECT * FROM big JOIN explode(array(1, 2))").collect() //= near-tasks
    }
    besideQuery() //= attempt
    def collectedQuery(): Unit = {
      val collected = sql("SELECT explode(collect_list(v)) FROM big") //= near
    }
    collectedQuery() //= attempt
    def perKeyQuery(): Unit = {
      sql("SELECT k, explode(collect_set(v)) FROM big GROUP BY k").collect() //= near-tasks
    }
    perKeyQuery() //= attempt
    def someEmptyQuery(): Unit = {
      val someEmpty = sql("SELECT explode(xs) FROM VALUES (array(1)), (array()), (null), (array(2, 3)) t(xs)") //= near
    }
    someEmptyQuery() //= attempt

    // Names and clauses.
    def byAllQuery(): Unit = {
      val byAll = sql("SELECT * FROM VALUES (1, 1), (1, 2), (1, 3) ORDER BY ALL DESC") //= near
    }
    byAllQuery() //= attempt
    def shadowedQuery(): Unit = {
      sql("SELECT 1 AS k, 2 AS k FROM big ORDER BY k").collect() //= near-tasks
    }
    shadowedQuery() //= attempt
    def totalQuery(): Unit = {
      val total = sql("SELECT count(*) FROM big GROUP BY GROUPING SETS (())") //= near
    }
    totalQuery() //= attempt
    def truthyQuery(): Unit = {
      val truthy = sql("SELECT k FROM VALUES (1), (2) t(k) GROUP BY k HAVING k") //= near
    }
    truthyQuery() //= attempt
    def byStartQuery(): Unit = {
      val byStart = sql("SELECT window.start, count(*) FROM (SELECT CAST(v AS TIMESTAMP) ts FROM big) GROUP BY window(ts, '2 seconds')") //= near
    }
    byStartQuery() //= attempt
    def oneSessionQuery(): Unit = {
      val oneSession = sql("SELECT count(*) FROM (SELECT CAST(v AS TIMESTAMP) ts FROM big) GROUP BY session_window(ts, '2 seconds')") //= near
    }
    oneSessionQuery() //= attempt
    def sessionsQuery(): Unit = {
      sql("SELECT k, count(*) FROM (SELECT k, CAST(v AS TIMESTAMP) ts FROM big) GROUP BY k, session_window(ts, '2 seconds')").collect() //= near-tasks
    }
    sessionsQuery() //= attempt
    def pipedQuery(): Unit = {
      val piped = sql("SELECT TRANSFORM(k, max(v)) USING 'cat' AS (x, y) FROM big GROUP BY k") //= near
    }
    pipedQuery() //= attempt
    def drawnOnceQuery(): Unit = {
      sql("WITH r AS (SELECT k, v, rand(1) x FROM big) SELECT k FROM r WHERE k > 1 UNION ALL SELECT v FROM r WHERE v > 1").collect() //= near-tasks
    }
    drawnOnceQuery() //= attempt

    def listsQuery(): Unit = {
      val lists = Seq((1, Seq(1, 2)), (2, Seq[Int]()), (3, Seq(3))).toDF("id", "xs").select(explode($"xs")) //= count
    }
    listsQuery() //= attempt
    def noMaximumQuery(): Unit = {
      val most = big.where($"v" < -5).agg(max("v")).first().get(0)
      val noMaximum = big.where($"v" > most) //= bounded
    }
    noMaximumQuery() //= attempt
    def variableQuery(): Unit = {
      sql("DECLARE wanted LONG DEFAULT 1")
      sql("SET VAR wanted = NULL")
      val variable = sql("SELECT * FROM big WHERE k = wanted") //= count
    }
    variableQuery() //= attempt
    def immediateQuery(): Unit = {
      sql("EXECUTE IMMEDIATE 'SET spark.sql.shuffle.partitions=3'")
      val immediate = sql("SELECT DISTINCT k FROM big") //= count
    }
    immediateQuery() //= attempt

    // Adaptive execution works local rows out on the driver once more.
    spark.conf.set("spark.sql.adaptive.enabled", "true")
    def leftAloneQuery(): Unit = {
      sql("SELECT * FROM VALUES (1), (2), (3) t(k) WHERE NOT EXISTS (SELECT 1 FROM other WHERE j > k AND w < -5)").collect() //= near-tasks
    }
    leftAloneQuery() //= attempt
    def foldedLateQuery(): Unit = {
      sql("SELECT * FROM VALUES (1, 1), (2, 2), (3, 3) t(k, v) WHERE v > 2 AND (k, v) NOT IN (SELECT * FROM other)").collect() //= near-tasks
    }
    foldedLateQuery() //= attempt
    spark.stop()
  }
}
