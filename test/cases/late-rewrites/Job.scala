import org.apache.spark.sql._

// Aggregates without keys over one input, which late releases work out in one subquery, and other defaults that releases change.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[3]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
    import spark.sql
    spark.range(0, 90, 1, 2).createOrReplaceTempView("one")
    spark.range(0, 50, 1, 2).createOrReplaceTempView("other")
    val apart = sql("SELECT 'a' k, count(1) v FROM one UNION ALL SELECT 'b', count(1) FROM other") //= count
    val united = sql("SELECT 'a' k, count(1) v FROM one UNION ALL SELECT 'b', count(1) FROM one") //= near
    united.write.parquet("united") //= near-files united
    val joined = sql("SELECT * FROM (SELECT count(1) c FROM one) JOIN (SELECT max(id) m FROM one) ON c = m") //= near
    val crossed = sql("SELECT * FROM (SELECT count(1) c FROM one), (SELECT max(id) m FROM one)") //= near
    val grouped = sql("SELECT c, count(*) FROM (SELECT count(1) c FROM one) WHERE c > (SELECT min(id) FROM one) GROUP BY c") //= near
    val hinted = sql("FROM one a JOIN other b ON a.id = b.id SELECT /*+ MAPJOIN(b) */ a.id") //= count
    spark.table("one").offset(80).show() //= near-tasks
    spark.table("one").offset(80).selectExpr("id + 1").limit(30).collect() //= near-tasks
    spark.table("one").offset(80).selectExpr("id + 1").collect() //= near-tasks
    sql("SET spark.sql.legacy.createHiveTableByDefault=false")
    sql("CREATE TABLE plain (id BIGINT)")
    sql("INSERT INTO plain SELECT * FROM one") //= tasks
    val byDefault = spark.table("plain") //= near
    val fractions = spark.range(0, 9, 1, 2).selectExpr("id / 2 AS half").distinct()
    val wholes = spark.range(0, 9, 1, 2).distinct()
    sql("SET spark.sql.autoBroadcastJoinThreshold=400")
    val byWholeKeys = spark.range(0, 9000, 1, 5).join(wholes.join(wholes, Seq("id"), "full"), "id") //= count
    val byFloatingKeys = spark.range(0, 9000, 1, 5).toDF("half").join(fractions.join(fractions, "half"), "half") //= count
    spark.stop()
  }
}
