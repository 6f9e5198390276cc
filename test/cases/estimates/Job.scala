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
    val withoutKey = orders.where($"order_id".isNull).groupBy("status").count() //= near

    // Only the last stage of a cached plan keeps its partitions.
    val cached = customers.join(broadcast(orders.groupBy("customer_id").count()), "customer_id").cache()
    cached.count() //= near-tasks
    spark.stop()
  }
}
