import org.apache.spark.{SparkConf, SparkContext}

object WordCount {
  def main(args: Array[String]): Unit = {
    val sc = new SparkContext(new SparkConf().setAppName("words").setMaster("local[4]"))

    val lines = sc.textFile("data/harbour.txt", 5)
    val counts = lines
      .flatMap(_.toLowerCase.split("\\W+"))
      .map(word => (word, 1))
      .reduceByKey(_ + _, 3)

    counts.top(3)(Ordering.by(_._2)).foreach(println)
    sc.stop()
  }
}
