import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// Whether any rows are left decides these counts, so each estimate has to fall on the right side of that.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.shuffle.partitions", "16").getOrCreate()
    import spark.implicits._
    val orders = spark.read.parquet("shop/orders")
    val customers = spark.read.parquet("shop/customers")

    val fewCustomers = orders.join(spark.range(7, 9), $"customer_id" === $"id", "left_semi").groupBy("status").count() //= near
    val otherWords = customers.select("country").except(orders.select("status")) //= near
    val noWordInCommon = customers.select("country").intersect(orders.select("status")) //= near
    val allKnown = orders.join(orders.select("status").distinct(), Seq("status"), "left_anti").groupBy("product_id").count() //= near
    val hugeGroups = orders.groupBy("customer_id").count().where("count > 2000").sort("count") //= near
    val largeGroups = orders.groupBy("customer_id").count().where("count > 10").sort("count") //= near
    val pastTheFooters = orders.where($"amount" > 1e9).groupBy("order_id").count() //= near
    val withoutKey = orders.where($"order_id".isNull).groupBy("status").count() //= near

    // Only the last stage of a cached plan keeps its partitions.
    val cached = customers.join(broadcast(orders.groupBy("customer_id").count()), "customer_id").cache()
    cached.count() //= near-tasks

    // Each file of the log has five days of its own.
    val log = spark.read.schema("at TIMESTAMP, n LONG").csv("log")
    log.withColumn("day", to_date($"at")).write.partitionBy("day").parquet("out/days") //= near-files out/days
    spark.range(0, 100000, 1, 4).withColumn("b", floor($"id" / 5000)).write.partitionBy("b").parquet("out/ids") //= near-files out/ids
    orders.repartition(30, $"status", $"order_id" % 2).write.partitionBy("status").parquet("out/salted") //= near-files out/salted
    val days = spark.read.schema("k LONG, v LONG").csv("data/p")
    days.union(days).write.partitionBy("dt").parquet("out/twice") //= near-files out/twice

    spark.conf.set("spark.sql.shuffle.partitions", "64")
    spark.conf.set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "2k")
    spark.conf.set("spark.sql.adaptive.coalescePartitions.minPartitionSize", "1")
    spark.conf.set("spark.sql.adaptive.coalescePartitions.parallelismFirst", "false")
    val posts = spark.read.json("posts")
    val laterDays = log.where($"at" >= "2025-03-03").repartition($"n") //= near
    val mostPosts = posts.where($"by.land" === "US").repartition($"n") //= near
    val words = posts.select(explode(split($"text", " ")).as("word")).groupBy("word").count() //= near
    spark.stop()
  }
}
