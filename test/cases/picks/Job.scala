import org.apache.spark.sql._
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

// What lets a filter on the folders' column reach the scan. Before Spark 3.3, `first` and its like do not.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    import spark.implicits._
    val orders = spark.read.parquet("shop/orders")
    val customers = spark.read.parquet("shop/customers")
    val inFebruary = $"month" === "2025-02"
    val february = customers.filter($"customer_id" < 5).select(concat(lit("2025-02"), substring($"country", 9, 0)).as("wanted"), $"customer_id".cast("double").as("paid"))

    orders.dropDuplicates("order_id", "month").filter(inFebruary).collect() //= tasks
    orders.dropDuplicates("order_id", "month").filter(inFebruary).count() //= tasks
    orders.groupBy("month").agg(collect_set("status")).filter(inFebruary).collect() //= tasks
    orders.groupBy("month").agg(max("status")).filter(inFebruary).collect() //= tasks
    orders.groupBy("month").agg(first("status")).join(february, $"month" === $"wanted", "left_semi").collect() //= sound-tasks
    orders.join(february, $"month" <=> $"wanted" && $"amount" === $"paid").collect() //= sound-tasks
    orders.withColumn("n", rank().over(Window.partitionBy("status").orderBy("amount"))).where("n <= 2").where("CAST(NULL AS boolean)").count() //= sound-tasks

    // Spark 2 pushes a filter through joins and through other steps in separate rules, and knows a range to be sorted.
    customers.join(customers.select("customer_id"), Seq("customer_id"), "left_semi").select("customer_id").join(spark.range(9).hint("merge"), $"customer_id" === $"id", "left").createOrReplaceTempView("known")
    orders.select($"customer_id".as("buyer")).createOrReplaceTempView("buyers")
    spark.sql("SELECT * FROM known WHERE (SELECT count(*) FROM buyers WHERE buyer = customer_id) > 2").count() //= sound-tasks
    spark.range(0, 0, 1, 9).orderBy("id").repartition(5).filter($"id" === 0).count() //= sound-tasks
    spark.stop()
  }
}
