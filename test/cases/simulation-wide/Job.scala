import org.apache.hadoop.io.{LongWritable, Text}
import org.apache.hadoop.mapred.TextInputFormat
import org.apache.spark.{HashPartitioner, Partitioner, RangePartitioner, SparkConf, SparkContext, TaskContext}
import org.apache.spark.rdd.RDD
import scala.collection.mutable
import scala.collection.mutable.ArrayBuffer
import scala.util.{Failure, Success, Try}

case class Person(id: Int, name: String, age: Option[Int], city: String)
case class Hit(ip: String, day: String, path: String, status: Int, bytes: Long)
case class Version(major: Int, minor: Int) extends Ordered[Version] {
  def compare(that: Version): Int = if (major != that.major) major - that.major else minor - that.minor
}
sealed trait Colour
case object Red extends Colour
case object Green extends Colour

class ByFirstField(val numPartitions: Int) extends Partitioner {
  def getPartition(key: Any): Int = key match {
    case (first: String, _) => math.abs(first.hashCode) % numPartitions
    case _ => 0
  }
}

object Job {
  val LogLine = """(\S+) - \[(\d+)/\w+/[\d:]+\] "\w+ (\S+)" (\d{3}) (\d+)""".r

  def parseHit(line: String): Option[Hit] = line match {
    case LogLine(ip, day, path, status, bytes) => Some(Hit(ip, day, path, status.toInt, bytes.toLong))
    case _ => None
  }

  def isPrime(n: Int): Boolean = n > 1 && (2 to math.sqrt(n).toInt).forall(n % _ != 0)

  def main(args: Array[String]): Unit = {
    val sc = new SparkContext(new SparkConf().setMaster("local[1]").setAppName("case"))
    def shown(results: Any*): RDD[String] = sc.makeRDD(results.map(_.toString), 1)

    // Closures
    val lines = sc.textFile("data/story.txt", 3) //= records
    val words = lines.flatMap(_.toLowerCase.split("\\W+")).filter(_.nonEmpty) //= records
    val counts = words.map(word => word -> 1).reduceByKey(_ + _) //= records
    val bigrams = lines.flatMap(_.split(" ").sliding(2).map(_.mkString("_"))) //= records
    val digits = lines.flatMap(line => "\\d+".r.findAllIn(line).map(_.toInt)) //= records
    val letters = words.flatMap(_.toCharArray).map((_, 1L)).reduceByKey(_ + _, 4) //= records
    val anagrams = words.distinct().groupBy(_.sorted.take(2)).filter(_._2.size > 2) //= records
    val hits = sc.textFile("data/access.log", 2).flatMap(parseHit) //= records
    val errors = hits.collect { case Hit(ip, _, path, status, _) if status >= 400 => s"$ip$path" } //= records
    val csv = sc.textFile("data/people.csv", 2)
    val header = csv.first()
    val widths = csv.map(line => (line.split(",").length, line.split(",", -1).length)) //= records
    val people = csv.filter(_ != header).map(_.split(",")).map(f => Person(f(0).toInt, f(1), Try(f(2).toInt).toOption, f(3))) //= records
    val tried = csv.map(line => Try(line.split(",")(2).toInt) match { case Success(n) => n; case Failure(_) => -1 }) //= records
    val headless = csv.mapPartitionsWithIndex((index, rows) => if (index == 0) rows.drop(1) else rows) //= records
    val formatted = people.map(p => f"${p.name}%-6s${p.age.getOrElse(0) / 3.0}%6.2f") //= records
    val numbers = sc.parallelize(1 to 40, 4)
    val primes = numbers.filter(isPrime) //= records
    val comprehension = for (n <- numbers; d <- 1 to 2 if n % 13 == 0) yield (n, d) //= records
    val batched = numbers.mapPartitions(_.grouped(4).map(_.sum)) //= records
    val running = numbers.mapPartitions { it => var total = 0L; it.map { n => total += n; total } } //= records
    val tallies = words.mapPartitions { it =>
      val seen = mutable.Map[Int, Int]().withDefaultValue(0)
      for (word <- it) seen(word.length) += 1
      seen.toList.sorted.iterator
    } //= records tallies
    val taskIds = numbers.filter(_ % 10 == 0).map(n => (TaskContext.getPartitionId(), n)) //= records
    val arithmetic = sc.makeRDD(Seq(-7, 0, 7), 2).map(n => (n / 2, n % 3, n / 2.0, 1.0 / n, n.toFloat / 3, ('a' + n).toChar, n >>> 28)) //= records
    val stopWords = sc.broadcast(Set("the", "and", "a", "it", "was"))
    val rare = words.filter(word => !stopWords.value.contains(word) && word.length > 5) //= records

    // Keys
    val four = new HashPartitioner(4)
    val byBoolean = numbers.map(n => (n > 30, n)).reduceByKey(four, _ max _) //= records
    val byOption = people.map(p => (p.age, p.name)).groupByKey(four) //= records
    val byList = numbers.map(n => (List(n % 2, n % 3), 1)).reduceByKey(four, _ + _) //= records
    val bySet = numbers.map(n => (Set(n % 2, n % 3), 1)).reduceByKey(four, _ + _) //= records
    val byObject = numbers.map(n => (if (n % 3 == 0) Red else Green: Colour, 1)).reduceByKey(four, _ + _) //= records
    val byNull = people.map(p => (if (p.age.isEmpty) null else p.city, p.id)).groupByKey(four) //= records
    val byFloat = numbers.map(n => ((n % 5) / 2f, 1)).reduceByKey(four, _ + _) //= records
    val byBigInt = numbers.map(n => (BigInt(n % 4).pow(40), 1)).reduceByKey(four, _ + _) //= count
    val byNested = hits.map(h => (((h.ip, h.status), h.bytes, h.bytes / 2.0), 1)).partitionBy(four) //= records
    val byPerson = people.map((_, 1)).reduceByKey(four, _ + _) //= records
    val manyKeys = sc.parallelize(1 to 300, 2).map(n => (n * 7 % 130, 1)).reduceByKey(_ + _, 2) //= records

    // By key
    val traffic = hits.map(h => (h.ip, h.bytes))
    val folded = traffic.foldByKey(100L, 2)(_ + _) //= records
    val buffers = traffic.aggregateByKey(ArrayBuffer[Long](), 2)(_ += _, _ ++= _) //= records
    val combined = traffic.combineByKey((b: Long) => (b, 1), (a: (Long, Int), b: Long) => (a._1 + b, a._2 + 1), (a: (Long, Int), b: (Long, Int)) => (a._1 + b._1, a._2 + b._2), 3) //= records
    val concatenated = words.map(w => (w.length, w.take(1))).reduceByKey(_ + _, 2) //= records
    val grouped = traffic.groupByKey(2) //= records
    val regrouped = grouped.flatMapValues(_.map(_ + 1)).reduceByKey(_ + _) //= records
    val onlyKeys = grouped.keys //= records
    val onlyValues = grouped.values.map(_.toList.sortWith(_ > _).take(2)) //= records
    val unique = words.map(_.length).distinct(3) //= records
    val uniqueInPlace = traffic.partitionBy(four).distinct() //= records

    // Two inputs
    val left = sc.makeRDD(Seq(1 -> "a", 2 -> "b", 2 -> "c", 3 -> "d", 9 -> "e"), 2)
    val right = sc.makeRDD(Seq(2 -> 2.5, 2 -> 0.1, 3 -> 1e-4, 4 -> 1e10), 3)
    val inner = left.join(right) //= records
    val leftOuter = left.leftOuterJoin(right, 2) //= records
    val rightOuter = left.partitionBy(four).rightOuterJoin(right) //= records
    val fullOuter = left.fullOuterJoin(right, 2) //= records
    val cogrouped = left.cogroup(right) //= records
    val threeWays = left.groupWith(right, left) //= records
    val withoutKeys = left.subtractByKey(right) //= bag
    val without = words.subtract(sc.makeRDD(Seq("the", "fog", "was"), 2), 2) //= bag
    val withoutPlaced = left.partitionBy(four).subtract(left.filter(_._1 == 3)) //= bag
    val withoutPlacedAlike = left.partitionBy(four).subtract(left.filter(_._1 == 3), 4) //= bag
    val withoutPlacedAnew = left.partitionBy(four).subtract(left.filter(_._1 == 3), 3) //= bag
    val withoutSorted = left.sortByKey().subtract(left.filter(_._1 == 3)).mapPartitions(_.toList.sorted.iterator) //= sorted
    val common = numbers.intersection(sc.makeRDD(30 to 50 by 3, 2)) //= records
    val appended = left ++ left.filter(_._1 > 2) //= records
    val aligned = left.partitionBy(four).union(left.mapValues(_ * 2).partitionBy(four)) //= records
    val several = sc.union(Seq(primes, sc.emptyRDD[Int], batched)) //= records
    val product = left.keys.cartesian(right.values) //= records
    val zipped = numbers.zip(numbers.map(_ * -1)) //= records
    val zippedParts = numbers.zipPartitions(primes)((all, some) => Iterator(all.size -> some.size)) //= records
    val indexed = primes.zipWithIndex() //= records
    val ids = primes.zipWithUniqueId() //= records

    // Moving and sorting
    val fewer = sc.parallelize(1 to 14, 7).coalesce(3) //= records
    val more = primes.coalesce(5, shuffle = true) //= records
    val dealt = numbers.repartition(8) //= records
    val dealtCounts = counts.repartition(2) //= records
    val ranked = counts.sortBy(_._2, ascending = false) //= sorted
    val alphabetical = counts.sortByKey() //= sorted
    val middle = alphabetical.filterByRange("f", "h") //= sorted
    val versions = sc.makeRDD(Seq(Version(2, 1), Version(1, 9), Version(2, 0), Version(1, 10)), 2).map((_, ())).sortByKey() //= sorted
    val byLength = words.distinct().sortBy(w => (w.length, w), numPartitions = 2)(Ordering[(Int, String)].reverse, implicitly) //= sorted
    val ranged = left.partitionBy(new RangePartitioner(3, left)) //= sorted
    val secondary = hits.map(h => ((h.ip, -h.bytes), h.path)).repartitionAndSortWithinPartitions(new ByFirstField(2)) //= records

    // Sampling
    val sparse = numbers.sample(false, 0.2, 42) //= records
    val dense = numbers.sample(withReplacement = false, fraction = 0.7, seed = -7L) //= records
    val repeated = numbers.sample(true, 0.3, 1) //= count
    val oversampled = primes.sample(true, 2.0, 1) //= count
    val stratified = numbers.keyBy(_ % 2).sampleByKey(false, Map(0 -> 0.2, 1 -> 0.6), 5) //= records
    val splits = numbers.randomSplit(Array(3.0, 1.0), 11)
    val training = splits(0).map(identity) //= records
    val held = splits(1).map(identity) //= records

    // Actions
    val simple = shown(words.count(), numbers.reduce(_ - _), numbers.fold(1)(_ + _), numbers.aggregate("|")(_ + _ % 10, _ + _), numbers.isEmpty()) //= records
    val trees = shown(numbers.treeReduce(_ + _), numbers.treeAggregate(0)(_ + _, _ + _)) //= records
    val picked = shown(primes.take(5).toList, words.top(3).toList, words.takeOrdered(3).toList, words.max(), numbers.min(), counts.top(1)(Ordering.by(_._2)).toList) //= records
    val maps = shown(traffic.countByKey().toList.sorted, digits.countByValue(), left.collectAsMap().toList.sorted, left.lookup(2).toList, traffic.reduceByKeyLocally(_ + _).toList.sorted) //= records
    val statistics = shown(numbers.sum(), numbers.mean(), primes.variance(), primes.sampleStdev(), primes.stats(), numbers.histogram(3)._2.toList) //= records
    val local = shown(primes.toLocalIterator.toList, counts.collect().take(4).toList) //= records

    // What tasks share with the driver
    var copied = 0
    numbers.foreach(copied += _)
    val seen = sc.longAccumulator("seen")
    val counted = numbers.map { n => seen.add(1); n }
    counted.count()
    counted.take(3)
    val beforeCache = seen.value
    counted.cache()
    counted.first()
    counted.count()
    counted.count()
    val mapSide = sc.longAccumulator
    val once = numbers.map { n => mapSide.add(n); (n % 2, n) }.reduceByKey(_ + _)
    once.count()
    once.collect()
    val sampled = sc.longAccumulator
    numbers.map { n => sampled.add(1); n }.sortBy(-_).collect()
    val shared = shown(copied, beforeCache, seen.value, mapSide.value, sampled.value) //= records
    var factor = 2
    val early = primes.map(_ * factor) //= records
    factor = 3
    val late = early.map(_ + 0) //= records
    var perTask = 0
    val restarted = primes.map { n => perTask += 1; perTask } //= records

    // Files
    val offsets = sc.hadoopFile[LongWritable, Text, TextInputFormat]("data/access.log", 2).map { case (at, line) => (at.get, line.toString.take(8)) } //= records
    val whole = sc.wholeTextFiles("data/people.csv").map { case (path, text) => (path.split("/").last, text.length) } //= records
    counts.map { case (word, n) => s"$word\t$n" }.saveAsTextFile("out/counts")
    sc.hadoopConfiguration.set("textinputformat.record.delimiter", "||")
    val delimited = sc.textFile("data/blocks.txt", 4) //= records
    sc.stop()
  }
}
