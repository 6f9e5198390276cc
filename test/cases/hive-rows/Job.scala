import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.functions._

// The rows of Hive tables, which decide what adaptive execution and a write make of them.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder().master("local[4]").enableHiveSupport().getOrCreate()
    import spark.implicits._
    import spark.table
    spark.sql("MSCK REPAIR TABLE days")
    val grouped = table("plain").groupBy("code").count() //= count
    val unmatched = table("plain").where("code = 'XX'").groupBy("id").count() //= near
    val joined = table("plain").join(table("days").hint("merge"), "code") //= sound
    table("plain").write.partitionBy("code").parquet("out/plain") //= files out/plain
    table("zipped").write.partitionBy("code").parquet("out/zipped") //= files out/zipped
    table("days").repartition($"code").write.partitionBy("code").parquet("out/days") //= files out/days
    table("headed").write.partitionBy("code").parquet("out/headed") //= near-files out/headed
    table("quoted").write.partitionBy("code").parquet("out/quoted") //= near-files out/quoted
    val converted = table("columnar").groupBy("k").count() //= count

    // Cells that Hive reads otherwise than a CSV reader. Each value that it finds is one file.
    table("odd").select(lit(0), concat(lit("v"), $"i".cast("string")) as "p").write.partitionBy("p").parquet("out/i") //= near-files out/i
    table("odd").select($"i".isNull.cast("int") as "n").agg(sum("n") as "n").select(explode(sequence(lit(0L), $"n")) as "p", lit(0)).write.partitionBy("p").parquet("out/i-null") //= near-files out/i-null
    table("odd").select(lit(0), concat(lit("v"), $"d".cast("string")) as "p").write.partitionBy("p").parquet("out/d") //= near-files out/d
    table("odd").select($"d".isNull.cast("int") as "n").agg(sum("n") as "n").select(explode(sequence(lit(0L), $"n")) as "p", lit(0)).write.partitionBy("p").parquet("out/d-null") //= near-files out/d-null
    table("odd").select(lit(0), concat(lit("v"), $"b".cast("string")) as "p").write.partitionBy("p").parquet("out/b") //= near-files out/b
    table("odd").select($"b".isNull.cast("int") as "n").agg(sum("n") as "n").select(explode(sequence(lit(0L), $"n")) as "p", lit(0)).write.partitionBy("p").parquet("out/b-null") //= near-files out/b-null
    table("odd").select(lit(0), concat(lit("v"), $"day".cast("string")) as "p").write.partitionBy("p").parquet("out/day") //= near-files out/day
    table("odd").select($"day".isNull.cast("int") as "n").agg(sum("n") as "n").select(explode(sequence(lit(0L), $"n")) as "p", lit(0)).write.partitionBy("p").parquet("out/day-null") //= near-files out/day-null
    table("odd").select(lit(0), concat(lit("v"), $"m".cast("string")) as "p").write.partitionBy("p").parquet("out/m") //= near-files out/m
    table("odd").select($"m".isNull.cast("int") as "n").agg(sum("n") as "n").select(explode(sequence(lit(0L), $"n")) as "p", lit(0)).write.partitionBy("p").parquet("out/m-null") //= near-files out/m-null
    table("odd").select(lit(0), concat(lit("v"), $"s".cast("string")) as "p").write.partitionBy("p").parquet("out/s") //= near-files out/s
    table("odd").select($"s".isNull.cast("int") as "n").agg(sum("n") as "n").select(explode(sequence(lit(0L), $"n")) as "p", lit(0)).write.partitionBy("p").parquet("out/s-null") //= near-files out/s-null
    table("odd").select(lit(0), concat(lit("v"), $"c".cast("string")) as "p").write.partitionBy("p").parquet("out/c") //= near-files out/c
    table("odd").select($"c".isNull.cast("int") as "n").agg(sum("n") as "n").select(explode(sequence(lit(0L), $"n")) as "p", lit(0)).write.partitionBy("p").parquet("out/c-null") //= near-files out/c-null
    val rounded = table("odd").where("m = 1.01").groupBy("s").count() //= sound
    val empty = table("odd").where("s = ''").groupBy("s").count() //= sound
    val withQuotes = table("odd").where("s = 'b'").groupBy("s").count() //= sound
    val cut = table("odd").where("i = 4").groupBy("s").count() //= sound
    val spaced = table("odd").where("i = 3").groupBy("s").count() //= sound
    val padded = table("odd").where("c = 'ab'").groupBy("s").count() //= sound
    val rolledOver = table("odd").where("day = '2024-03-01'").groupBy("s").count() //= sound
  }
}
