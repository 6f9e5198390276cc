import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// What a view keeps of the moment at which it was made, and what it finds anew.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
    import spark.sql
    val here = new java.io.File("data").getAbsolutePath
    def slices(count: Int) = spark.range(0, 90, 1, count).toDF("k")
    sql(s"CREATE TABLE days (k LONG, v LONG, dt STRING) USING csv PARTITIONED BY (dt) LOCATION '$here/p'")
    sql("MSCK REPAIR TABLE days")

    sql("SET hivevar:parts=9")
    val byVariable = sql("SELECT /*+ REPARTITION(${hivevar:parts}) */ * FROM range(${parts})") //= count

    slices(2).createTempView("base")
    sql("CREATE TEMPORARY VIEW ofText AS SELECT * FROM base")
    sql("SELECT * FROM base").createTempView("ofFrame")
    val early = sql("SELECT * FROM base")
    slices(5).createOrReplaceTempView("base")
    val ofText = spark.table("ofText") //= count
    val ofFrame = spark.table("ofFrame") //= count
    val ofEarly = early.where("k > 0") //= count

    sql("CREATE VIEW grouped AS SELECT k FROM days GROUP BY k")
    sql("CREATE VIEW ranged AS SELECT * FROM range(0, 90)")
    sql("CREATE VIEW hinted AS SELECT /*+ REPARTITION(2) */ * FROM days")
    sql("SET spark.sql.shuffle.partitions = 3")
    sql("SET spark.sql.leafNodeDefaultParallelism = 2")
    val grouped = spark.table("grouped") //= count
    val ranged = spark.table("ranged") //= sound
    val hinted = spark.table("hinted") //= sound
    sql("RESET")
    spark.conf.set("spark.sql.adaptive.enabled", "false")

    sql("SET day = 2024-01-02")
    sql("CREATE VIEW substituted AS SELECT * FROM days WHERE dt <= '${day}'")
    sql("CREATE TEMPORARY VIEW passing AS SELECT * FROM days WHERE dt <= '${day}'")
    sql("SET day = 2024-01-03")
    val substituted = spark.table("substituted") //= sound
    val passing = spark.table("passing") //= sound
    val inFilter = spark.table("days").where("dt <= '${day}'") //= sound
    val quoted = { sql("SET other = '2024-01-01'"); sql("SELECT * FROM days WHERE dt = ${other}") } //= sound
    val chained = { sql("SET alias = ${day}"); sql("SET day = 2024-01-01"); sql("SELECT * FROM days WHERE dt <= '${alias}'") } //= sound
    val ofHive = { sql("SET hivevar:last = 2024-01-02"); sql("SELECT * FROM days WHERE dt <= '${hivevar:last}'") } //= sound
    val bare = sql("SELECT * FROM days WHERE dt <= '${last}'") //= sound
    val unset = sql("SELECT * FROM days WHERE dt > '${missing}'") //= sound
    spark.conf.set("spark.sql.variable.substitute", "false")
    val literal = sql("SELECT * FROM days WHERE dt = '${day}'") //= sound
    spark.conf.unset("spark.sql.variable.substitute")

    slices(6).createGlobalTempView("base")
    val global = spark.newSession().table("global_temp.base") //= count
    val sibling = spark.newSession()
    slices(3).createOrReplaceGlobalTempView("base")
    val globalReplaced = sibling.table("global_temp.base") //= sound
    sibling.sql("ALTER TABLE days DROP PARTITION (dt = '2024-01-01')")
    sql("REFRESH TABLE days")
    val alteredThere = spark.table("days") //= sound
    sibling.sql("CREATE OR REPLACE VIEW ranged AS SELECT * FROM range(0, 90, 1, 9)")
    val replacedThere = spark.table("ranged") //= sound

    slices(2).createTempView("CASED")
    slices(3).createOrReplaceTempView("cased")
    val sameName = spark.table("Cased") //= count
    val shadowedByCte = sql("WITH cased AS (SELECT * FROM range(0, 9, 1, 4)) SELECT * FROM cased") //= count
    sql("CREATE TEMPORARY VIEW reader AS SELECT * FROM cased")
    val notInView = sql("WITH cased AS (SELECT * FROM range(0, 9, 1, 4)) SELECT * FROM reader") //= count
    spark.conf.set("spark.sql.caseSensitive", "true")
    slices(5).createOrReplaceTempView("CASED")
    val otherName = spark.table("cased") //= sound
    spark.stop()
  }
}
