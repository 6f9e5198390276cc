import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.functions._

object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder().master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").getOrCreate()
    import spark.implicits._
    val base = spark.range(0, 1000, 1, 5).select($"id", ($"id" % 3).as("Kind"), ($"id" * 2).as("Twice")) //= count
    val all = base.select(base.columns.map(col): _*) //= bounded
    val tail = base.select(base.columns.head, base.columns.tail: _*) //= bounded
    val upper = base.toDF(base.columns.map(_.toUpperCase): _*) //= count
    val dropped = base.drop(base.columns.filter(_.startsWith("T")): _*) //= count
    val folded = base.columns.foldLeft(base)((df, name) => df.withColumnRenamed(name, name + "_x")) //= bounded
    val cast = base.select(base.schema.fields.map(field => col(field.name).cast("string")): _*) //= bounded
    val described = base.describe("Twice") //= bounded
    val summarised = base.summary("min", "max") //= bounded
    val renamed = base.withColumnsRenamed(Map("Kind" -> "k")) //= count
    val sampled = base.stat.sampleBy("Kind", Map(0L -> 0.5, 1L -> 0.2), 3L) //= count
    val unpivoted = base.unpivot(Array($"id"), Array($"Kind", $"Twice"), "name", "value") //= count
    val matched = base.select(base.colRegex("`T.*`")) //= count
    val other = spark.newSession().range(100) //= count
    val afterFold = folded.repartition(2) //= count
    val recovered = base.describe("Twice").repartition(3) //= count
    val local = Seq((1, 2), (3, 4)).toDF("a", "b")
    val localUpper = local.toDF(local.columns.map(_.toUpperCase): _*) //= count
    val localMelted = local.melt(Array($"a"), "name", "value") //= count
    val localSampled = local.stat.sampleBy("a", Map(1 -> 1.0), 3L) //= bounded
    val hashed = base.repartition(3, $"Kind")
    val regrouped = hashed.drop(hashed.columns.takeRight(1): _*).groupBy("Kind").count() //= bounded
    val totals = base.select(base.columns.map(name => sum(name)): _*) //= bounded
    spark.stop()
  }
}
