import org.apache.spark.sql.SparkSession

object DailyVisits {
  def main(args: Array[String]): Unit = {
    val Array(logs, firstDay, output) = args
    val spark = SparkSession.builder.appName("visits").enableHiveSupport().getOrCreate()
    val sc = spark.sparkContext

    val errors = sc.textFile(logs).filter(_.contains(" 500 "))
    val byUrl = errors.map(line => (line.split(" ")(1), 1)).reduceByKey(_ + _, sc.defaultParallelism)
    byUrl.saveAsTextFile(s"$output/errors")

    val visits = spark.sql(s"SELECT url FROM web.visits WHERE dt >= '$firstDay'")
    visits.repartition(8).write.parquet(s"$output/visits")
    spark.stop()
  }
}
