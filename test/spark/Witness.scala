import java.io.File
import java.util.{Timer, TimerTask}
import org.apache.spark.{SPARK_VERSION, SparkContext, SparkEnv}
import org.apache.spark.rdd.RDD
import org.apache.spark.scheduler.{SparkListener, SparkListenerApplicationEnd, SparkListenerEvent, SparkListenerStageSubmitted}
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart
import org.apache.spark.sql.{AnalysisException, Dataset, SparkSession}
import scala.collection.concurrent.TrieMap
import scala.util.control.NonFatal

/** Writes down what Spark does, as lines of JSON that start with "=>". */
package witness {
  object Witness {
    /** The mark of each line whose action has run to its end. */
    val actions = TrieMap.empty[String, String]

    /** When each of them last ran. */
    val spans = TrieMap.empty[String, (Long, Long)]

    /** Runs each of the named objects, with the arguments that follow "--". */
    def main(args: Array[String]): Unit = {
      val (jobs, rest) = args.span(_ != "--")
      for (job <- jobs) {
        Class.forName(job).getMethod("main", classOf[Array[String]]).invoke(null, rest.drop(1))
        if (SparkEnv.get != null) SparkContext.getOrCreate().stop()
        println(s"""=>{"finished":"$job"}""")
      }
    }

    def quoted(text: String): String =
      text.flatMap(c => if (c < ' ' || c > '~' || c == '"' || c == '\\') "\\" + "u%04x".format(c.toInt) else c.toString).mkString("\"", "", "\"")

    def list(items: Seq[String]): String = items.mkString("[", ",", "]")

    def look(name: String, mark: String, dataset: Any): Unit = {
      val rdd: RDD[_] = dataset match {
        case frame: Dataset[_] => frame.rdd
        case plain: RDD[_] => plain
      }
      val partitioner = rdd.partitioner.map(each => quoted(each.getClass.getSimpleName)).getOrElse("null")
      val records =
        if (mark == "rows") ""","rows":""" + list(rdd.mapPartitions(part => Iterator(part.size.toString)).collect().toList)
        else if (mark != "records" && mark != "bag" && mark != "sorted") ""
        else ""","records":""" + list(rdd.map(record => quoted("" + record)).glom().collect().toList.map(part => list(part.toList)))
      println(s"""=>{"name":${quoted(name)},"mark":"$mark","partitions":${rdd.partitions.length},"partitioner":$partitioner$records}""")
    }

    def tasks(line: Int, mark: String)(action: => Any): Unit = {
      val context = SparkContext.getOrCreate()
      context.setLocalProperty("witness.line", line.toString)
      Thread.sleep(2)
      val start = System.currentTimeMillis
      try action finally context.setLocalProperty("witness.line", null)
      spans(line.toString) = (start, System.currentTimeMillis)
      Thread.sleep(2)
      actions(line.toString) = mark
    }

    def files(line: Int, mark: String, folder: String): Unit = {
      def count(file: File): Int =
        if (file.getName.startsWith(".") || file.getName.startsWith("_")) 0
        else if (file.isDirectory) file.listFiles.map(count).sum
        else 1
      println(s"""=>{"line":"$line","mark":"$mark","files":${count(new File(folder))}}""")
    }

    /** Lets the job go on after a query that Spark refuses, or that a random join has made endless. */
    def attempt(line: Int)(query: => Any): Unit = {
      val timer = new Timer(true)
      timer.schedule(new TimerTask { def run(): Unit = SparkContext.getOrCreate().cancelAllJobs() }, 120000, 1000)
      try query
      catch {
        case NonFatal(error) =>
          println(s"""=>{"line":"$line","refused":${quoted(error.toString.take(200))}}""")
          if (SPARK_VERSION < "3" && !error.isInstanceOf[AnalysisException]) awaitQuiet()
      } finally timer.cancel()
    }

    /** The broadcasts of a failed query go on, and Spark 2's tasks are given to lines by their time. */
    private def awaitQuiet(): Unit = {
      Thread.sleep(500)
      if (SparkContext.getOrCreate().statusTracker.getActiveJobIds.nonEmpty) awaitQuiet()
    }
  }

  /** Runs the statements of a DDL file. */
  object Tables {
    def main(args: Array[String]): Unit = {
      val spark = SparkSession.builder().master("local").enableHiveSupport().getOrCreate()
      for (statement <- scala.io.Source.fromFile(args(0)).mkString.split(";") if statement.trim.nonEmpty) spark.sql(statement)
      spark.stop()
    }
  }

  class Tasks extends SparkListener {
    private var stages = List.empty[(String, Long, Int)]
    private var queryStarts = Map.empty[String, Long]

    override def onOtherEvent(event: SparkListenerEvent): Unit = event match {
      case start: SparkListenerSQLExecutionStart => queryStarts += start.executionId.toString -> start.time
      case _ =>
    }

    /** A stage dates from the start of its query, since a broadcast may outlast the write that is skipped. */
    override def onStageSubmitted(event: SparkListenerStageSubmitted): Unit = {
      val time = queryStarts.get(event.properties.getProperty("spark.sql.execution.id")).orElse(event.stageInfo.submissionTime)
      stages ::= (event.properties.getProperty("witness.line"), time.getOrElse(0L), event.stageInfo.numTasks)
    }

    /** In Spark 2 a thread that broadcasts keeps the properties of the line that it first worked for. */
    private def tasksOf(line: String): Int = stages.collect {
      case (_, time, tasks) if SPARK_VERSION < "3" && Witness.spans.get(line).exists(span => span._1 <= time && time <= span._2) => tasks
      case (`line`, _, tasks) if SPARK_VERSION >= "3" => tasks
    }.sum

    override def onApplicationEnd(event: SparkListenerApplicationEnd): Unit = {
      for ((line, mark) <- Witness.actions.toList.sortBy(_._1.toInt))
        println(s"""=>{"line":"$line","mark":"$mark","tasks":${tasksOf(line)}}""")
      Witness.actions.clear()
    }
  }
}
