import org.apache.spark.sql._
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._

// Rules that came with one release or another.
object Job {
  def main(args: Array[String]): Unit = {
    val spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").config("spark.sql.autoBroadcastJoinThreshold", "-1").config("spark.sql.ansi.enabled", "false").config("spark.sql.crossJoin.enabled", "true").getOrCreate()
    import spark.implicits._
    import spark.sql
    val big = spark.read.schema("k LONG, v LONG").csv("data/a")
    val other = spark.read.schema("j LONG, w LONG").csv("data/b")
    big.createOrReplaceTempView("big"); other.createOrReplaceTempView("other")
    val byK = big.repartition(3, $"k")
    val byKey = Window.partitionBy("k").orderBy("v")

    // Conditions that the optimiser settles.
    val opposites = big.filter($"k" > 1).filter($"k" <= 1) //= sound
    val oppositesApart = big.filter($"k" > 1 && $"v" > 1 && $"k" <= 1) //= sound
    val equalityAndOpposite = big.filter($"v" === 3 && $"k" === 1 && $"k" =!= 1) //= sound
    val inDisjuncts = big.filter(($"k" === 1 && $"k" + 1 === 5) || ($"v" === 1 && $"v" + 1 === 5)) //= sound
    val noBranch = big.filter(when($"k" > 1, 1).otherwise(2) + 1 === 5L) //= sound
    val nestedBranch = big.filter(when($"k" > 1, when($"v" > 1, 1).when(lit(false), 4).otherwise(2)).otherwise(3) === 4) //= sound
    val branchAsKey = sql("SELECT * FROM big JOIN other ON if(k <=> j, true, false)") //= sound
    val equalToTrue = sql("SELECT * FROM big JOIN other ON (k = j) = true") //= sound
    val nullCount = sql("SELECT v FROM big GROUP BY v HAVING count(null) > 0") //= sound
    val oneRowSubquery = sql("SELECT * FROM big WHERE 2 = (SELECT 1)") //= sound
    val constantKey = big.join(other, $"k" <=> lit(1L), "left") //= sound
    val falseOverWindow = big.withColumn("r", rank().over(byKey)).where("r <= 2").where("false") //= sound

    // Constants that a column's type cannot hold.
    val fraction = big.filter($"k" === 1.5) //= sound
    val decimal = big.filter($"k" === BigDecimal("1.5")) //= sound
    val tooLarge = big.filter($"k".cast("int").isin(3000000000L, 4000000000L)) //= sound
    val aboveMost = big.filter($"k".cast("short") > 32767) //= sound
    val truth = big.filter(($"k" > 1).cast("int") === 2) //= sound
    val twoCasts = big.filter($"k".cast("float") === 1.1) //= sound
    val boxed = spark.sparkContext.parallelize(Seq[(Int, Integer)]((1, 2), (3, 4)), 2).toDF("a", "b").filter($"b".isNull) //= sound

    // Which aliases keep a partitioning.
    val computedKey = big.repartition(3, $"k" + 1).groupBy($"k" + 1).count() //= sound
    val computedAlias = big.repartition(3, $"k" + 1).select(($"k" + 1).as("x")).groupBy("x").count() //= sound
    val firstAlias = byK.select($"k".as("x"), $"k".as("y")).groupBy("x").agg(max("y")) //= sound
    val mixedAliases = big.repartition(3, $"k", $"v").withColumn("x", $"k").withColumn("y", $"v").groupBy("x", "v").agg(max("k"), max("y")) //= sound
    val rangeAlias = spark.range(0, 100, 1, 3).withColumn("x", $"id").groupBy("x").agg(max("id")) //= sound
    val shortCoalesce = big.repartition(3, coalesce($"k", lit(1L), $"v")).groupBy(coalesce($"k", lit(1L))).count() //= sound
    val oneWay = big.repartition(1).groupBy("k").count() //= sound
    val byConstant = big.repartition(lit(1)) //= sound

    // Aggregates, windows, joins and unions.
    sql("SELECT k, collect_set(DISTINCT v) FROM big GROUP BY k").collect() //= sound-tasks
    big.withColumn("a", sum("v").over(Window.partitionBy("k", "v"))).drop("v").withColumn("b", count("k").over(Window.partitionBy("k"))).collect() //= sound-tasks
    val rankBesideSum = big.withColumn("r", rank().over(byKey)).withColumn("s", sum("v").over(byKey)).filter($"r" < 1) //= sound
    val emptyWindow = big.limit(0).withColumn("r", rank().over(byKey)) //= sound
    val emptyRollup = big.filter(lit(false)).rollup("k").count() //= sound
    val emptySide = byK.join(other.limit(0), $"k" === $"j", "left").filter($"w" > 1) //= sound
    val emptyAlready = big.join(spark.range(0).limit(0), $"k" === $"id") //= sound
    val totals = big.agg(max("k").as("m"), countDistinct("v").as("n"))
    val oneRowTwice = totals.join(totals.select($"n", $"m".as("o")), Seq("n"), "full") //= sound
    def refusedBySpark2(): Unit = {
      val notInOr = sql("SELECT * FROM big WHERE v > 3 OR k NOT IN (SELECT j FROM other)") //= sound
      sql("SELECT k, first(DISTINCT v) FROM big GROUP BY k").collect() //= sound-tasks
    }
    refusedBySpark2() //= attempt
    val semiOverSums = byK.withColumn("a", $"v" + 1).withColumn("b", $"a" * $"a").join(other, $"k" === $"j", "left_semi") //= sound
    val antiWithoutKeys = big.join(Seq(1, 2).toDF("x"), Nil, "left_anti") //= sound
    big.distinct().join(broadcast(other), $"k" < $"j", "left_anti").collect() //= sound-tasks
    big.join(other.select("j").distinct(), $"k" === $"j", "left").select("k").collect() //= sound-tasks
    big.join(other, $"k" === $"j", "left").select($"k" + 1).distinct().collect() //= sound-tasks
    big.join(other, $"k" === $"j", "left").groupBy("k").agg(max("v")).collect() //= sound-tasks
    big.join(other, $"k" === $"j", "left").groupBy("k").agg(countDistinct("v")).collect() //= sound-tasks
    big.union(other).distinct().select("v", "k").union(other).distinct().collect() //= sound-tasks
    big.union(big.filter($"k" > 1)).distinct().select("k", "v").union(other).distinct().collect() //= sound-tasks
    sql("SELECT k, (SELECT max(c) FROM (SELECT count(*) c FROM other) WHERE c = k) FROM big").collect() //= sound-tasks

    // Sorts and limits.
    big.sort("k").limit(3).show() //= sound-tasks
    big.select($"k".cast("string")).sort("k").limit(3).show() //= sound-tasks
    big.sort("k").withColumn("a", $"k" + 1).withColumn("b", $"a" * 2).show() //= sound-tasks
    big.sort("k").withColumn("a", rand()).show() //= sound-tasks
    big.sort("k").selectExpr("nullif(k + 1, 2)").show() //= sound-tasks
    big.limit(1).sort("k").collect() //= sound-tasks
    big.sort("k").sortWithinPartitions("v").collect() //= sound-tasks
    big.sort("k").repartition(3, $"v").collect() //= sound-tasks

    spark.conf.set("spark.sql.autoBroadcastJoinThreshold", "10485760")
    val unfitHint = byK.join(other.hint("shuffle_hash"), $"k" === $"j", "right") //= sound

    spark.conf.set("spark.sql.adaptive.enabled", "true")
    val afterNumber = big.repartition(5).groupBy("k").count() //= sound
    val byColumn = big.filter($"v" < -1).repartition($"k") //= sound
    val replacedNumber = byK.hint("merge").join(other, $"k" === $"j") //= sound
    sql("WITH c AS (SELECT k, rand() r FROM big) SELECT * FROM c a JOIN c b ON a.k = b.k").collect() //= sound-tasks
    val sorted = sql("SELECT * FROM big WHERE k > 0 ORDER BY k")
    val reusedRanges = sorted.union(sorted) //= sound
    val single = Seq((0, "a")).toDF("n", "code").localCheckpoint().cache()
    single.count()
    val cachedRow = single.select("code").except(single.select($"code".as("code"))) //= sound
    spark.stop()
  }
}
