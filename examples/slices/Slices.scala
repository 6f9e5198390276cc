import org.apache.spark.{SparkConf, SparkContext}

object Slices {
  def main(args: Array[String]): Unit = {
    val conf = new SparkConf().setAppName("slices").setMaster("local[4]")
    val sc = new SparkContext(conf)

    val numbers = sc.makeRDD(List(1, 2, 3, 4, 5, 6, 7), 3)
    val few = sc.makeRDD(List("a", "b", "c"), 8)
    val digits = sc.textFile("data/digits.txt", 3)

    val counts = numbers
      .map(n => (n % 2, 1))
      .reduceByKey(_ + _, 2)
    counts.collect().foreach(println)

    println(few.count() + digits.count())
    sc.stop()
  }
}
