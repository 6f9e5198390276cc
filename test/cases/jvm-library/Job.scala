import java.text.{DecimalFormat, SimpleDateFormat}
import java.time.{Duration, LocalDate, LocalDateTime, YearMonth}
import java.time.format.DateTimeFormatter
import java.time.temporal.ChronoUnit
import java.util.concurrent.atomic.{AtomicInteger, AtomicLong}
import org.apache.hadoop.fs.{FileSystem, Path}
import org.apache.spark.{HashPartitioner, Partitioner, SparkContext}
import org.apache.spark.rdd.{RDD, ShuffledRDD, UnionRDD}
import org.apache.spark.util.StatCounter
import scala.collection.mutable
import scala.util.Try

object Level extends Enumeration { val Low, High = Value }

class Gauge extends Serializable {
  private var held = 0
  def level: Int = held
  def level_=(to: Int): Unit = held = to * 2
}

object Job {
  def main(args: Array[String]): Unit = {
    val sc = new SparkContext("local[2]", "case")
    def inTask(values: Int => Seq[Any]) = sc.parallelize(Seq(7), 1).flatMap(n => values(n).map("" + _))

    val dates = inTask { n =>
      val day = LocalDate.of(2024, 1, 31)
      val time = LocalDateTime.parse("2024-03-01 08:05:09", DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss"))
      Seq(day.plusMonths(1), day.minusDays(n), day.getDayOfWeek, day.getDayOfWeek.getValue, day.hashCode, day.format(DateTimeFormatter.BASIC_ISO_DATE), ChronoUnit.DAYS.between(day, time.toLocalDate), time.getHour, time.plusMinutes(n * 100), time.withSecond(0), Duration.between(day.atStartOfDay, time).toHours, YearMonth.from(day).plusMonths(1).lengthOfMonth, Try(LocalDate.parse("soon")).isFailure, day.isBefore(day.plusDays(1)))
    } //= records dates
    val oldDates = inTask { n =>
      val log = new SimpleDateFormat("dd/MMM/yyyy:HH:mm:ss", java.util.Locale.ENGLISH)
      val hit = log.parse("17/May/2015:10:05:03")
      Seq(new SimpleDateFormat("yyyy-MM-dd HH").format(hit), hit.before(log.parse("18/May/2015:00:00:00")), Try(log.parse("never")).isFailure)
    } //= records oldDates
    val texts = inTask { n =>
      val tokens = new java.util.StringTokenizer("a b,c  d", " ,")
      Seq(tokens.countTokens, tokens.nextToken, tokens.countTokens, tokens.hasMoreTokens, new DecimalFormat("#.##").format(n / 30.0), new DecimalFormat("#.00").format(0.125), new DecimalFormat("#,##0.0").format(n * 123456.25), new DecimalFormat("0.0%").format(0.256), java.net.URLEncoder.encode("a b&é*~", "UTF-8"), java.net.URLDecoder.decode("a+b%26%C3%A9", "UTF-8"))
    } //= records texts
    val holders = inTask { n =>
      val (small, large, gauge) = (new AtomicInteger(n), new AtomicLong(), new Gauge)
      gauge.level = 1
      gauge.level += n
      Seq(small.incrementAndGet(), small.getAndAdd(2), small.get, large.addAndGet(n), gauge.level, Level.Low < Level.High)
    } //= records holders
    val queues = inTask { n =>
      val queue = mutable.PriorityQueue.empty[Int](Ordering[Int].reverse)
      for (x <- Seq(5, n, 1, 9, 3, 8)) { queue.enqueue(x); if (queue.size > 4) queue.dequeue() }
      Seq(queue.toList, queue.head, queue.dequeueAll.toList, (List(1, 2), List(n, 4)).zipped.map(_ * _), Function.chain(Seq((x: Int) => x + 1, (x: Int) => x * 2))(n))
    } //= records queues
    val widened = inTask { n =>
      val (sum, count) = (n * 1.5, 0)
      val mean = if (count == 0) 0 else sum / count
      val matched = n match { case 7 => 1; case _ => n.toDouble }
      val none = List.empty[String].map(_.toDouble).sum
      Seq(mean, matched, none)
    } //= records widened
    val stats = sc.parallelize(Seq(1 -> 2.5, 2 -> 4.0, 1 -> 3.25, 1 -> 9.0), 2).aggregateByKey(new StatCounter())(_ merge _, _ merge _).mapValues(s => (s.count, s.mean, s.stdev, s.toString)) //= bag
    val declared: RDD[Double] = sc.parallelize(Seq(1, 2), 2) //= records

    val fs = FileSystem.get(sc.hadoopConfiguration)
    val bytes = fs.getContentSummary(new Path("data")).getLength
    val bySize = sc.makeRDD(1 to 100, (bytes / 5).toInt) //= count
    val files = fs.listStatus(new Path("data")).filter(_.isFile).map(_.getPath.toString)
    val listed = sc.textFile(files.mkString(","), 1) //= count
    val globbed = sc.makeRDD(1 to 100, fs.globStatus(new Path("data/*.txt")).map(_.getLen).sum.toInt) //= count
    val present = Seq("data/a.txt", "data/z.txt").filter(name => new Path(name).getFileSystem(sc.hadoopConfiguration).exists(new Path(name)))
    val existing = sc.textFile(present.mkString(","), 3) //= records

    val passed = inTask { n => val b = mutable.ListBuffer[Int](); val s = mutable.Stack[Int](); List(1, n).foreach(b += _); List(2).foreach(s.push); s.push(3, 4); Seq(b, s.toList) } //= records
    val added = inTask { n => val l = new java.util.ArrayList[Int](); List(1, n).foreach(l.add); l.add(1, 5); Seq(l.add(9), l) } //= records
    val numbers = sc.makeRDD(1 to 60, 3)
    val doubled = numbers.sample(true, 2, 3L) //= records
    val gapped = numbers.sample(true, 0.35, -8L) //= records
    val taken = sc.makeRDD(numbers.takeSample(false, 4, 9L), 1) //= records
    val retaken = sc.makeRDD(numbers.takeSample(true, 3, 1L) ++ numbers.takeSample(true, 70, 2L), 1) //= records
    val shuffledAll = sc.makeRDD(numbers.takeSample(false, 80, 5L), 1) //= records

    val pairs = sc.makeRDD(1 to 9, 3).map(x => (x, x))
    val shuffled = new ShuffledRDD[Int, Int, Int](pairs, new HashPartitioner(4)) //= keyed
    val plain = new UnionRDD(sc, Seq[RDD[(Int, Int)]](shuffled, shuffled)) //= keyed
    val chosen = pairs.partitionBy(Partitioner.defaultPartitioner(pairs, shuffled)) //= keyed
    sc.stop()
  }
}
