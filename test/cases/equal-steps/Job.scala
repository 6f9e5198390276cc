import org.apache.spark.sql._
import org.apache.spark.sql.functions._
import org.apache.spark.sql.types._

// Steps that are made twice, and that Spark takes for one. A cached query keeps 7 partitions, and another is coalesced to 1.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "true").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    import spark.implicits._
    import spark.sql
    def rows(n: Int) = spark.range(0, n, 1, 3).select($"id", ($"id" % 3).cast("string").as("k"))
    def summed(frame: DataFrame) = frame.groupBy("k").agg(sum("id").as("n"))
    def twice(frame: => DataFrame) = summed(frame).union(summed(frame))
    def afterCaching(frame: => DataFrame) = { summed(frame).cache().count(); summed(frame) }
    val text = concat(lit("{\"a\":"), $"id", lit("}"))

    val byOptions = afterCaching(rows(90).withColumn("id", from_json(text, "a INT", Map("mode" -> "FAILFAST"))("a"))) //= bounded
    val bySchema = afterCaching(rows(91).withColumn("id", from_json(text, new StructType().add("a", IntegerType))("a"))) //= bounded
    val byLambda = afterCaching(rows(92).filter((row: Row) => true)) //= bounded
    val observed = afterCaching(rows(93).observe("all", count(lit(1)))) //= bounded
    val sampled = afterCaching(rows(94).sample(0.9)) //= near

    twice(rows(95).withColumn("id", typedLit(Map("1" -> 1)).apply($"k"))).collect() //= sound-tasks
    twice(rows(96).na.replace("k", Map("1" -> "2"))).collect() //= sound-tasks
    twice(rows(97).as[(Long, String)].map(identity).toDF("id", "k")).collect() //= sound-tasks
    twice(rows(98).sample(0.9)).collect() //= sound-tasks
    def halved = udf((n: Long) => n / 2).apply($"id")
    twice(rows(99).where(halved > 3)).collect() //= sound-tasks
    rows(89).repartition(2, halved).union(rows(89).repartition(2, halved)).collect() //= sound-tasks

    val flat = spark.sparkContext.parallelize(1 to 9, 3).map(n => (n.toLong, "a"))
    val nested = flat.map(pair => (pair._1, Seq(Option(pair._2))))
    val ofOneRdd = afterCaching(flat.toDF("id", "k")) //= count
    val ofLists = afterCaching(nested.toDF("id", "k")) //= bounded
    flat.toDS.union(flat.toDS).distinct().collect() //= sound-tasks

    spark.udf.register("shifted", (n: Long) => n + 1)
    sql("CACHE TABLE totals AS SELECT shifted(count(*)) AS n FROM range(99) GROUP BY id % 3")
    val before = sql("SELECT n FROM totals") //= count
    spark.udf.register("shifted", (n: Long) => n + 2)
    val after = sql("SELECT n FROM totals") //= count
  }
}
