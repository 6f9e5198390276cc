import org.apache.spark.sql._

// Nothing is known of the files, but no scan of them spares a shuffle.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    val orders = spark.read.parquet("shop/orders")
    val grouped = orders.groupBy("status").count() //= count
    val both = grouped.union(orders.select("status", "order_id").distinct()) //= count
    val sorted = orders.orderBy("status") //= bounded
    val joined = orders.join(spark.read.parquet("shop/customers"), "customer_id") //= sound
    orders.coalesce(1).write.parquet("out/later") //= sound-tasks
    spark.read.parquet("shop/customers").coalesce(1).write.parquet("out/at-once") //= sound-tasks
    spark.conf.set("spark.sql.adaptive.enabled", "true")
    val merged = orders.groupBy("customer_id").count() //= bounded
    spark.stop()
  }
}
