import org.apache.spark.{SparkConf, SparkContext}

object SkewedJoin {
  def main(args: Array[String]): Unit = {
    val sc = new SparkContext(new SparkConf().setAppName("skew").setMaster("local[4]"))

    // Two orders in three come from customer 0.
    val orders = sc.makeRDD(1 to 6000, 8).map(id => (if (id % 3 > 0) 0 else id % 200, id))
    val customers = sc.makeRDD(0 until 200, 2).map(id => (id, s"customer $id"))

    val joined = orders.join(customers, 8)
    println(joined.count())
    sc.stop()
  }
}
