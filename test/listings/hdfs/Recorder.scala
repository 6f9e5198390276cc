import java.io.{File, PrintStream}
import org.apache.hadoop.conf.Configuration
import org.apache.hadoop.fs.{FileSystem, FsShell, Path}
import org.apache.hadoop.hdfs.MiniDFSCluster
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.{Dataset, SparkSession}
import scala.collection.mutable

/** Fills a single-node HDFS, saves its listings, and runs Job on two executors of two cores. */
object Recorder {
  private val MiB = 1L << 20
  private val counts = mutable.LinkedHashMap[String, Int]()

  private val files = Seq(
    "/data/big/128m.txt" -> 128 * MiB,
    "/data/big/300m.txt" -> (300 * MiB + 17),
    "/data/big/past-slop.txt" -> 147639501L,
    "/data/big/within-slop.txt" -> 147639500L,
    "/data/logs/2024-01-01/a.log" -> 40000L,
    "/data/logs/2024-01-01/b.log" -> 1500L,
    "/data/logs/2024-01-01/_SUCCESS" -> 0L,
    "/data/logs/2024-01-02/a.log" -> 900000L,
    "/data/logs/2024-01-02/.a.log.tmp" -> 700000L,
    "/data/logs/2024-01-02/empty.log" -> 0L,
    "/data/logs/2024-01-03/a.log" -> 12345L,
    "/data/with space/first file.txt" -> 1000L,
    "/data/with space/销售 2024.txt" -> 333L,
    "/data/zipped/a.gz" -> 5 * MiB,
    "/data/zipped/b.bz2" -> 9 * MiB,
    "/warehouse/events/dt=2024-01-01/000000_0" -> 20 * MiB,
    "/warehouse/events/dt=2024-01-02/000000_0" -> 7 * MiB,
    "/warehouse/events/dt=2024-01-02/000001_0" -> 1000L,
    "/warehouse/events/dt=2024-01-02/000002_0" -> 2000L,
    "/warehouse/events/dt=2024-01-03/000000_0" -> 500L,
    "/warehouse/events/dt=2024-01-03/000001_0" -> 500L
  )

  def main(args: Array[String]): Unit = {
    val output = new File(args(0))
    val cluster = new MiniDFSCluster.Builder(new Configuration(), new File("hdfs")).build()
    try {
      val hdfs = cluster.getFileSystem
      for ((path, size) <- files) write(hdfs, path, size, hdfs.getDefaultBlockSize)
      write(hdfs, "/data/small-blocks/a.txt", 10 * MiB + 500000, MiB)
      hdfs.mkdirs(new Path("/data/empty"))
      list(hdfs, new File(output, "recursive.txt"), "-R", "/")
      list(hdfs, new File(output, "human-readable.txt"), "-R", "-h", "hdfs:///")
      list(hdfs, new File(output, "one-level.txt"), "/data", "/data/big")
      runJob(hdfs)
      val answers = counts.map { case (name, count) => s"""  "$name": $count""" }
      save(new File(output, "truth.json"))(_.println(answers.mkString("{\n", ",\n", "\n}")))
    } finally cluster.shutdown()
    sys.exit()
  }

  def note(name: String, value: Any): Unit = counts(name) = value match {
    case rdd: RDD[_]       => rdd.getNumPartitions
    case frame: Dataset[_] => frame.rdd.getNumPartitions
  }

  private def runJob(hdfs: FileSystem): Unit = {
    val spark = SparkSession.builder()
      .master("local-cluster[2,2,1024]")
      .config("spark.hadoop.fs.defaultFS", hdfs.getUri.toString)
      .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
      .enableHiveSupport()
      .getOrCreate()
    while (spark.sparkContext.defaultParallelism < 4) Thread.sleep(200)
    try Job.main(Array()) finally spark.stop()
  }

  private def write(hdfs: FileSystem, path: String, size: Long, blockSize: Long): Unit = {
    val lines = ("x" * 63 + "\n").*(1024).getBytes
    val stream = hdfs.create(new Path(path), true, lines.length, 1.toShort, blockSize)
    for (written <- 0L until size by lines.length) stream.write(lines, 0, (size - written).min(lines.length).toInt)
    stream.close()
  }

  private def list(hdfs: FileSystem, target: File, arguments: String*): Unit = save(target) { stream =>
    val console = System.out
    System.setOut(stream)
    try new FsShell(hdfs.getConf).run(("-ls" +: arguments).toArray) finally System.setOut(console)
  }

  private def save(target: File)(print: PrintStream => Unit): Unit = {
    val stream = new PrintStream(target, "UTF-8")
    try print(stream) finally stream.close()
  }
}
