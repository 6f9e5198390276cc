import org.apache.spark.SparkContext
import org.apache.spark.rdd.RDD
import org.apache.spark.scheduler.{SparkListener, SparkListenerApplicationEnd, SparkListenerStageSubmitted}
import org.apache.spark.sql.{Dataset, SparkSession}

/** Writes down what Spark does, as lines of JSON that start with "=>". */
package witness {
  object Witness {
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
        if (mark != "records" && mark != "bag" && mark != "sorted") ""
        else ""","records":""" + list(rdd.map(record => quoted("" + record)).glom().collect().toList.map(part => list(part.toList)))
      println(s"""=>{"name":${quoted(name)},"mark":"$mark","partitions":${rdd.partitions.length},"partitioner":$partitioner$records}""")
    }

    def count(line: Int)(action: => Any): Unit = {
      val context = SparkContext.getOrCreate()
      context.setLocalProperty("witness.line", line.toString)
      try action finally context.setLocalProperty("witness.line", null)
    }

    /** Runs the statements of a DDL file. */
    def main(args: Array[String]): Unit = {
      val spark = SparkSession.builder().master("local").enableHiveSupport().getOrCreate()
      for (statement <- scala.io.Source.fromFile(args(0)).mkString.split(";") if statement.trim.nonEmpty) spark.sql(statement)
      spark.stop()
    }
  }

  class Tasks extends SparkListener {
    private var stages = List.empty[(String, Int)]

    override def onStageSubmitted(event: SparkListenerStageSubmitted): Unit =
      stages ::= event.properties.getProperty("witness.line") -> event.stageInfo.numTasks

    override def onApplicationEnd(event: SparkListenerApplicationEnd): Unit =
      for ((line, own) <- stages.groupBy(_._1) if line != null) println(s"""=>{"line":"$line","tasks":${own.map(_._2).sum}}""")
  }
}
