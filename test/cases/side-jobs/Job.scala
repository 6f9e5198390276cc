import org.apache.spark.sql._

// Jobs that a read, a transformation or a checkpoint runs, and what they leave for later ones.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    import spark.implicits._
    val sc = spark.sparkContext
    sc.setCheckpointDir("checkpoints")
    def numbers() = sc.parallelize(1 to 100, 5)
    def sums() = numbers().map(i => (i % 10, i)).reduceByKey(_ + _, 3)
    def counts() = spark.range(0, 100, 1, 5).groupBy($"id" % 10).count()

    // Each of these runs the shuffle of the RDD below it.
    val pivoted = sums(); pivoted.toDF("k", "v").groupBy("k").pivot("v")
    pivoted.count() //= sound-tasks
    val stored = sums(); stored.toDF("k", "v").localCheckpoint()
    stored.count() //= sound-tasks
    val converted = sums(); converted.toDF("k", "v").rdd.count()
    converted.count() //= sound-tasks
    val sketched = sums(); sketched.toDF("k", "v").stat.bloomFilter("k", 10, 0.1)
    sketched.count() //= sound-tasks
    val crossed = sums(); crossed.toDF("k", "v").stat.crosstab("k", "v")
    crossed.count() //= sound-tasks
    val nested = sums(); nested.toDF("k", "v").createOrReplaceTempView("nested")
    spark.sql("SELECT * FROM range(5) WHERE id < (SELECT max(v) FROM nested)").collect()
    nested.count() //= sound-tasks
    val visited = counts(); val visitedRows = visited.rdd; visited.foreach(_ => ())
    visitedRows.count() //= sound-tasks

    // Text that is parsed from an RDD or a Dataset.
    val documents = numbers().map(i => s"""{"a":$i}""").repartition(3)
    spark.read.json(documents).collect() //= tasks
    documents.count() //= tasks
    val rendered = counts().toJSON
    spark.read.json(rendered).collect() //= near-tasks
    rendered.collect() //= sound-tasks
    spark.read.schema("a INT").json(Seq("{}", "{}").toDS).collect() //= tasks
    val withBlanks = spark.read.csv(Seq("a,b", "", "1,2", " ", "3,4").toDS) //= count
    val withComments = spark.read.option("comment", "#").csv(Seq("#a", "#b", "1,2").toDS) //= count
    spark.read.option("inferSchema", true).csv(numbers().map(i => s"$i,x").toDS).collect() //= near-tasks
    spark.conf.set("spark.sql.adaptive.enabled", "true")
    spark.read.csv(counts().map(_.mkString(","))).collect() //= sound-tasks
    spark.conf.set("spark.sql.adaptive.enabled", "false")

    // A step that changes nothing keeps the DataFrame's plan, as does a checkpoint.
    val kept = counts(); kept.collect()
    kept.drop("absent").collect() //= sound-tasks
    kept.withColumnRenamed("absent", "other").collect() //= sound-tasks
    kept.na.replace("count", Map.empty[Long, Long]).collect() //= sound-tasks
    kept.drop("count").collect() //= tasks
    val keptText = counts().toJSON; keptText.collect()
    spark.conf.set("spark.sql.shuffle.partitions", "13")
    val asFirstPlanned = kept.localCheckpoint() //= bounded
    spark.read.json(keptText).collect() //= sound-tasks

    // A query writes the checkpoint of an RDD below it.
    val early = numbers(); early.checkpoint()
    early.toDF("n").rdd.count() //= sound-tasks
    early.count() //= sound-tasks
    val late = numbers(); val lateFrame = late.toDF("n"); late.checkpoint()
    lateFrame.collect() //= sound-tasks
    val later = numbers(); val laterRows = later.toDF("n").rdd; later.checkpoint()
    laterRows.count() //= sound-tasks

    // A local checkpoint computes what its first job left out.
    numbers().localCheckpoint().first() //= sound-tasks
    numbers().localCheckpoint().count() //= tasks
    numbers().localCheckpoint().repartition(2).first() //= sound-tasks
    val both = numbers().localCheckpoint(); both.checkpoint()
    both.count() //= tasks
    spark.range(0, 100, 1, 9).localCheckpoint(false).coalesce(1).head() //= sound-tasks
    spark.stop()
  }
}
