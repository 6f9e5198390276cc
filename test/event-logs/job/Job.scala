import org.apache.spark.sql.SparkSession

object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder().appName("logged").getOrCreate()
    val sc = spark.sparkContext
    val lines = sc.textFile("digits.txt", 3)
    val counts = lines
      .map(line => (line.length, 1))
      .reduceByKey(_ + _, 2)
    counts.collect()
    counts.count()
    val numbers = sc.makeRDD(1 to 100)
    numbers.sortBy(n => -n, true, 5).collect()
    val grouped = spark.range(0, 100, 1, 4).selectExpr("id % 3 as k").repartition(2).groupBy("k").count()
    grouped.collect()
    spark.stop()
  }
}
