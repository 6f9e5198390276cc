import org.apache.spark.sql._
import org.apache.spark.sql.functions._

case class Event(id: Long, user: Long, country: String, amount: Int, words: String)
case class Spend(user: Long, amount: Int)
case class Word(id: Long, word: String)

// The job's own functions decide how many rows and keys reach these shuffles.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "64k").config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "64k").getOrCreate()
    import spark.implicits._
    val rows = spark.range(0, 400000, 1, 4).selectExpr("id", "id * 7919 % 20011 AS user", "concat('c', id % 13) AS country", "int(id * 31 % 1000) AS amount", "concat('a', id % 97, ' b', id % 89, ' c', id % 83, ' d', id % 79, ' e', id % 73, ' f', id % 71) AS words")
    val events = rows.as[Event]

    val byUser = events.groupByKey(_.user).count() //= near
    val byCountry = events.groupByKey(_.country).count() //= near
    val byPair = events.groupByKey(e => (e.country, e.amount)).count() //= near
    val byComputed = events.groupByKey(_.user % 50).count() //= near
    val byText = events.groupByKey(e => s"${e.user}-${e.country}").count() //= near
    val perGroup = events.groupByKey(_.country).mapGroups((country, all) => (country, all.size)).repartition($"_1") //= near
    val fewKept = events.filter(_.amount < 30).repartition($"id") //= near
    val mostKept = events.filter(_.amount >= 30).repartition($"id") //= near
    val narrowed = events.map(e => Spend(e.user, e.amount)).groupBy("user").count() //= near
    val thenKeyed = events.map(e => Spend(e.user % 7, e.amount)).groupByKey(_.user).count() //= near
    val flattened = events.flatMap(e => e.words.split(" ").map(Word(e.id, _))).repartition($"id") //= near
    val wordCounts = events.flatMap(e => e.words.split(" ").map(Word(e.id, _))).groupBy("word").count() //= near
    val seldom = events.flatMap(e => if (e.amount % 20 == 0) Some(Spend(e.user, e.amount)) else None).repartition($"user") //= near

    val band = udf((amount: Int) => if (amount < 50) "low" else "high")
    val byUdf = rows.groupBy(band($"amount"), $"country").count() //= near
    val keptByUdf = rows.withColumn("band", band($"amount")).where($"band" === "low").repartition($"id") //= near
    spark.udf.register("shard", (user: Long) => user % 16)
    rows.createTempView("events")
    val inSql = spark.sql("SELECT shard(user), count(*) FROM events GROUP BY shard(user)") //= near
    spark.stop()
  }
}
