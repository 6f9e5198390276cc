import org.apache.spark.sql._

// A cached query keeps 7 partitions, and one that misses its cache is coalesced to 1.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "true").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    import spark.sql
    def text(keys: Int) = s"WITH c AS (SELECT id % $keys AS k, count(*) AS n FROM range(99) GROUP BY 1) SELECT * FROM c"

    val frame = sql(text(3)).cache()
    frame.count()
    frame.createOrReplaceTempView("framed")
    val again = frame.select("n") //= count
    val byName = sql("SELECT n FROM framed") //= count
    val underClause = sql("WITH e AS (SELECT * FROM framed) SELECT n FROM e") //= near
    val readAnew = sql(text(3)) //= near

    sql(s"CREATE TEMP VIEW written AS ${text(4)}")
    sql("CACHE TABLE written")
    val ofView = sql("SELECT n FROM written") //= near

    sql(s"CACHE TABLE made AS ${text(5)}")
    val ofTable = sql("SELECT n FROM made") //= near
    val twice = sql("SELECT n FROM made UNION ALL SELECT n FROM made") //= bounded
  }
}
