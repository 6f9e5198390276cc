import org.apache.spark.{HashPartitioner, SparkConf, SparkContext}
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.types.StructType

// Each line gives another answer on one side of a row of shared/versions.ts than on the other.
object Job {
  def context(settings: (String, String)*): SparkContext =
    new SparkContext(new SparkConf().setMaster("local[2]").setAppName("case").setAll(settings))

  def inputs(): Unit = {
    val sc = context()
    val withEmpty = sc.textFile("mixed", 1) //= count
    val blobs = sc.binaryFiles("blobs", 4) //= count
    val zstd = sc.textFile("big/40mb.zst") //= count
    val sequence = sc.objectFile[Int]("seq", 10) //= count
    sc.hadoopConfiguration.set("fs.local.block.size", "4194304")
    val lateBlockSize = sc.textFile("big/40mb.txt") //= bounded
    sc.stop()
  }

  def inputSettings(): Unit = {
    val sc = context("spark.hadoopRDD.ignoreEmptySplits" -> "true", "spark.rdd.limit.initialNumPartitions" -> "3")
    val withoutEmpty = sc.textFile("mixed", 1) //= count
    val many = sc.makeRDD(1 to 100, 10)
    many.first() //= tasks
    sc.stop()
  }

  def transformations(): Unit = {
    val sc = context()
    val many = sc.makeRDD(1 to 100, 50)
    many.take(5) //= tasks
    many.take(3) //= tasks
    many.take(23) //= tasks
    val few = sc.makeRDD(Seq(3 -> 1, 1 -> 1, 2 -> 1), 2)
    val sorted = few.sortByKey(true, 8) //= sorted
    val hashed = few.partitionBy(new HashPartitioner(2))
    val joined = hashed.join(many.map(x => (x, x))) //= keyed
    val united = sc.union(hashed, sc.emptyRDD[(Int, Int)]) //= keyed
    val unique = hashed.distinct() //= keyed
    val within = few.partitionBy(new HashPartitioner(3)).repartitionAndSortWithinPartitions(new HashPartitioner(3))
    within.count() //= tasks
    val spread = sc.makeRDD(1 to 12, 6).repartition(5) //= bag
    val sampled = sc.makeRDD(1 to 30, 2).sample(false, 0.5, 7) //= records
    sc.stop()
  }

  def tie(): Unit = {
    val sc = context("spark.default.parallelism" -> "2")
    val ranged = sc.makeRDD(1 to 9, 2).map(x => (x, x)).partitionBy(new Halves)
    val tied = ranged.join(sc.makeRDD(1 to 100, 50).map(x => (x, x))) //= keyed
    sc.stop()
  }

  def frames(): Unit = {
    val spark = SparkSession.builder().master("local[4]").appName("case").getOrCreate()
    import spark.implicits._
    val shape = new StructType().add("a", "string")
    val multiLine = spark.read.schema(shape).option("multiLine", "true").json("big/300mb.json") //= count
    val wholeText = spark.read.option("wholetext", "true").text("big/40mb.txt") //= count
    val copying = spark.read.text("copying") //= count
    val recursive = spark.read.option("recursiveFileLookup", "true").text("nested") //= count
    val globbed = spark.read.option("pathGlobFilter", "*.csv").text("nested") //= count
    val noRows = Seq.empty[Int].toDF("id") //= count
    val noRange = spark.range(0, 0, 1, 3) //= count
    val filtered = (1 to 10).toDF("id").filter($"id" > 8) //= count
    filtered.collect() //= tasks
    val grouped = (1 to 10).toDF("id").groupBy("id").count() //= bounded
    spark.conf.set("spark.sql.adaptive.enabled", "false")
    val byId = spark.range(0, 100, 1, 3).groupBy("id").count() //= bounded
    val limited = spark.range(0, 10, 1, 3).limit(50) //= bounded
    val limitedLocal = (1 to 10).toDF("id").limit(3) //= bounded
    val oneRow = spark.range(0, 1, 1, 3).toDF("id").selectExpr("id + 1 as v").distinct() //= bounded
    val byKey = spark.range(100).repartition(3, $"id")
    val paired = byKey.union(spark.range(500).repartition(3, $"id")) //= bounded
    val reused = byKey.union(byKey) //= bounded
    val dealt = spark.range(100).repartition(3)
    val reusedDealt = dealt.union(dealt) //= bounded
    spark.conf.set("spark.sql.files.openCostInBytes", "1")
    spark.conf.set("spark.sql.files.minPartitionNum", "8")
    val atLeast = spark.read.text("big/40mb.txt") //= count
    spark.conf.set("spark.sql.files.maxPartitionNum", "2")
    val atMost = spark.read.text("big/40mb.txt") //= count
    spark.conf.unset("spark.sql.files.maxPartitionNum")
    spark.conf.set("spark.sql.files.openCostInBytes", "41943040")
    spark.conf.set("spark.sql.files.minPartitionNum", "1")
    val emptyCounts = spark.read.text("mixed/empty.txt", "big/300mb.json", "big/40mb.txt") //= count
    spark.conf.set("spark.sql.leafNodeDefaultParallelism", "3")
    val leaf = spark.range(100) //= count
    spark.stop()
  }

  def main(args: Array[String]): Unit = {
    inputs()
    inputSettings()
    transformations()
    tie()
    frames()
  }
}

class Halves extends org.apache.spark.Partitioner {
  def numPartitions: Int = 2
  def getPartition(key: Any): Int = if (key.hashCode < 50) 0 else 1
}
