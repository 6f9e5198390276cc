import org.apache.spark.sql._
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

// The files are known by a listing alone, so only the folders' column has a name and a type.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.ansi.enabled", "false").getOrCreate()
    import spark.implicits._
    import spark.sql
    val orders = spark.read.parquet("shop/orders")
    val customers = spark.read.parquet("shop/customers")
    orders.createOrReplaceTempView("orders"); customers.createOrReplaceTempView("customers")
    val byCustomer = orders.repartition(3, $"customer_id")
    val sameCustomer = orders("customer_id") === customers("customer_id")

    // A column of an earlier DataFrame is still that column.
    val afterSelect = orders.select("customer_id", "amount").join(customers.select("customer_id"), sameCustomer) //= count
    val afterGrouping = orders.groupBy("customer_id").count().join(customers, sameCustomer) //= count
    val afterFilling = orders.na.fill("none").join(customers, sameCustomer) //= sound
    val withItself = orders.select("order_id").join(orders, orders("order_id") === orders("order_id")) //= count
    val groupedAgain = byCustomer.select("customer_id", "amount").groupBy(orders("customer_id")).count() //= count

    // One that is dropped, renamed or replaced is gone.
    val dropped = byCustomer.drop("customer_id").distinct() //= count
    val replaced = byCustomer.withColumn("customer_id", $"product_id").distinct() //= count
    val kept = byCustomer.drop("status").distinct() //= count
    val ofTheOtherSide = byCustomer.drop("customer_id").join(customers, $"order_id" === $"customer_id") //= count
    orders.withColumnRenamed("customer_id", "buyer").join(customers, $"buyer" === $"customer_id").count() //= tasks
    orders.join(customers, sameCustomer, "left").drop(orders("customer_id")).groupBy("customer_id").count().collect() //= tasks
    orders.dropDuplicates("order_id").drop("order_id").distinct().collect() //= tasks
    orders.distinct().drop("status").intersect(orders.drop("status").limit(5)).count() //= near-tasks
    val renamedNothing = byCustomer.withColumnRenamed("client_id", "customer_id").groupBy("customer_id").count() //= count
    val shadowed = sql("SELECT 'a' AS status, count(*) FROM orders WHERE status > '' GROUP BY status HAVING status = 'b'") //= count

    // Rows stay spread by it, and filters reason about it.
    orders.withColumn("n", rank().over(Window.partitionBy("customer_id").orderBy("amount"))).groupBy("customer_id").agg(max("n")).collect() //= tasks
    val contradiction = orders.filter($"status" === "new" && upper($"status") === "OLD") //= bounded
    val throughEquality = orders.filter($"order_id" === $"product_id" && $"order_id" === 1 && $"product_id" === 2) //= bounded
    val unequalToItself = orders.filter($"amount" =!= $"amount") //= count
    val neverNull = orders.select("order_id").intersect(spark.range(9).toDF("order_id")).filter($"order_id".isNull) //= count
    orders.select("status").except(orders.filter($"status" === "new").select("status")).count() //= tasks

    // Unions by name.
    val constantSide = orders.unionByName(orders.withColumn("status", lit("a"))).filter($"status" === "b") //= count
    val paddedRight = orders.unionByName(customers, true).filter($"month" === "2025-02") //= bounded
    val paddedLeft = customers.unionByName(orders, true).filter($"month" === "2025-02") //= bounded
    val paddedRest = orders.unionByName(customers, true).filter($"country".isNotNull) //= bounded
    val typedLate = orders.select("status").union(customers.groupBy().count().select(lit(7).as("status"))).filter($"status" === "8") //= count

    // Types and widths decide these.
    val constantsMerged = orders.repartition(3, $"order_id" + 1 + 1).groupBy($"order_id" + 2).count() //= bounded
    orders.groupBy("amount").count().join(customers, $"amount" === $"customer_id").count() //= sound-tasks
    orders.sort("order_id").groupBy("status").agg(sum("amount")).collect() //= sound-tasks
    sql("SELECT a.amount, b.status FROM orders a JOIN orders b ON a.order_id = b.order_id").collect() //= sound-tasks
    sql("SELECT a.amount, b.amount FROM orders a JOIN orders b ON a.order_id = b.order_id").collect() //= tasks
    sql("SELECT * FROM (SELECT order_id FROM orders) a WHERE NOT EXISTS (SELECT 1 FROM (SELECT order_id FROM orders) b WHERE a.order_id = b.order_id)").count() //= sound-tasks
    sql("SELECT * FROM range(0, 9, 1, 2) WHERE (SELECT count(*) FROM orders WHERE order_id = id) > 0").count() //= sound-tasks
    sql("SELECT * FROM (SELECT order_id FROM orders) a WHERE order_id = (SELECT max(amount) FROM orders WHERE order_id < 9)").count() //= sound-tasks
    sql("SELECT DISTINCT country FROM (SELECT /*+ REPARTITION(1) */ * FROM customers) c LEFT JOIN orders USING (customer_id)").count() //= sound-tasks
    spark.range(0, 9, 1, 3).toDF().except(orders.select("amount")).count() //= sound-tasks
    Seq("paid").toDF("wanted").join(orders, $"wanted" === $"status").repartition($"status").collect() //= sound-tasks
    def few = orders.limit(9)
    val aliased = few.select($"status", $"amount").union(few.select($"status".as("status"), $"amount".as("amount"))).distinct() //= sound
    sql("WITH c AS (SELECT * FROM orders WHERE amount NOT IN (SELECT customer_id FROM customers)) SELECT * FROM c JOIN (SELECT order_id, amount AS other FROM c) USING (order_id)").count() //= sound-tasks
    val (left, right) = (spark.read.parquet("shop/orders"), spark.read.parquet("shop/customers"))
    left.join(right, Seq("customer_id")).limit(20).write.partitionBy("country").bucketBy(2, "amount").saveAsTable("joined")
    val byBucket = spark.table("joined").groupBy("amount").agg(max("amount")) //= sound
    Seq(0).toDF("n").join(orders, $"n" === $"order_id" && $"order_id" === 9).collect() //= sound-tasks
    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "600000")
    val prunedSide = customers.join(orders, sameCustomer, "left").select(customers("country")) //= bounded
    val droppedAbove = customers.join(orders, Seq("customer_id"), "left").drop("status", "amount", "note") //= bounded
    spark.stop()
  }
}
