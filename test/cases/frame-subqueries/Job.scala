import org.apache.spark.sql._
import org.apache.spark.sql.functions._

// Spark 4's subqueries from DataFrames, and its functions for zero and null.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
    import spark.implicits._
    val big = spark.read.schema("k LONG, v LONG").csv("data/a")
    val other = spark.read.schema("j LONG, w LONG").csv("data/b")

    val above = big.where($"v" > other.select(max("w")).scalar()) //= count
    val among = big.where($"k".isin(other.select("j"))) //= count
    val ifAny = big.where(other.where($"w" > 1).exists()) //= count
    val matched = big.where(other.where($"j" === $"k".outer()).exists()) //= sound
    val neverNull = big.where("zeroifnull(k) IS NULL") //= count
    val alwaysNull = big.where("nullifzero(0) = k") //= count
    spark.stop()
  }
}
