import org.apache.spark.sql.SparkSession

object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder().enableHiveSupport().getOrCreate()
    val sc = spark.sparkContext

    val numbers = sc.parallelize(1 to 100) //= count
    val threeBlocks = sc.textFile("hdfs:///data/big/300m.txt") //= count
    val withinSlop = sc.textFile("hdfs:///data/big/within-slop.txt", 1) //= count
    val pastSlop = sc.textFile("hdfs:///data/big/past-slop.txt", 1) //= count
    val oneBlock = sc.textFile("hdfs:///data/big/128m.txt", 1) //= count
    val folder = sc.textFile("hdfs:///data/big") //= count
    val manySplits = sc.textFile("hdfs:///data/big", 50) //= count
    val globbed = sc.textFile("hdfs:///data/logs/2024-01-*") //= count
    val alternatives = sc.textFile("hdfs:///data/logs/2024-01-{01,03}/*.log", 12) //= count
    val commaList = sc.textFile("hdfs:///data/logs/2024-01-02,hdfs:///data/zipped") //= count
    val noScheme = sc.textFile("/data/logs/2024-01-01") //= count
    val spaces = sc.textFile("hdfs:///data/with space/*", 5) //= count
    val emptyFolder = sc.textFile("hdfs:///data/empty") //= count
    val smallBlocks = sc.textFile("hdfs:///data/small-blocks") //= count
    val whole = sc.wholeTextFiles("hdfs:///data/logs/2024-01-01", 1) //= count

    val scanned = spark.read.text("hdfs:///data/big") //= count
    val scannedGlob = spark.read.text("hdfs:///data/logs/*") //= count
    val discovered = spark.read.text("hdfs:///warehouse/events") //= count
    val pruned = spark.read.text("hdfs:///warehouse/events").where("dt = '2024-01-02'") //= count

    spark.sql("CREATE EXTERNAL TABLE events (line STRING) PARTITIONED BY (dt STRING) STORED AS TEXTFILE LOCATION 'hdfs:///warehouse/events'")
    spark.sql("MSCK REPAIR TABLE events")
    val table = spark.table("events") //= count
    val oneDay = spark.sql("SELECT * FROM events WHERE dt = '2024-01-01'") //= count
    val laterDays = spark.sql("SELECT * FROM events WHERE dt > '2024-01-01'") //= count

    println(globbed.count())
  }
}
