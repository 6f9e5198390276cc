import org.apache.spark.{HashPartitioner, SparkContext}
import scala.collection.mutable
import scala.util.{Failure, Success, Try}
import scala.util.control.Breaks._

sealed trait Shape { def area: Double }
case class Square(side: Double) extends Shape { def area = side * side }
case class Circle(radius: Int = 1) extends Shape { override def area: Double = math.Pi * radius * radius }
case object Point extends Shape { val area = 0.0 }

class Counter(start: Int) extends Serializable {
  private var count = start
  def this() = this(10)
  def next(): Int = { count += 1; count }
  override def toString = s"Counter($count)"
}

case class Version(major: Int, minor: Int) extends Ordered[Version] {
  def compare(that: Version): Int = if (major != that.major) major - that.major else minor - that.minor
}

abstract class Animal(val name: String) { def sound: String; def speak = s"$name says $sound" }
trait Loud extends Animal { override def speak = super.speak.toUpperCase }
class Dog(name: String) extends Animal(name + "!") { def sound = "woof" }

object Day extends Enumeration { val Mon, Tue = Value; val Wed = Value("midweek") }
object Even { def unapply(n: Int): Option[Int] = if (n % 2 == 0) Some(n / 2) else None }
class Missing(what: String) extends RuntimeException(s"no $what")

object Job {
  implicit class Doubling(n: Int) { def twice: Int = n * 2 }
  def scaled(n: Int)(implicit factor: Int): Int = n * factor
  def total(first: Int, rest: Int*): Int = first + rest.sum
  def kind(n: Int) = "int"
  def kind(s: String) = "string"
  def kind(d: Double) = "double"
  def fib(n: Int): Long = if (n < 2) n else fib(n - 1) + fib(n - 2)
  def firstOver(limit: Int, xs: Seq[Int]): Int = { for (x <- xs) if (x > limit) return x; -1 }
  def twiceOf(body: => Int): Int = body + body
  val Entry = """(\w+)=(\d+)""".r

  def main(args: Array[String]): Unit = {
    val sc = new SparkContext("local[1]", "case")
    def inTask(values: Int => Seq[Any]) = sc.parallelize(Seq(7), 1).flatMap(n => values(n).map("" + _))

    val ints = inTask(n => Seq(n / 2, -n / 2, -n % 3, Int.MaxValue + n, n << 30, -n >>> 28, n & 5 | 8 ^ 1, ~n, n.toByte, (n * 40).toByte, n max 9, n.twice, n.toBinaryString, n.toChar + 1, Math.floorMod(-n, 3))) //= records ints
    val longs = inTask(n => Seq(Long.MaxValue + n, n * 1000000000L, (n * 1e10).toInt, (n * 1e10).toLong, 1L << 40, -1L >>> 60, fib(n * 2), (n.toLong * Int.MaxValue).toInt, BigInt(n).pow(30), BigDecimal("1.10") * n, BigDecimal(10) / 4)) //= records longs
    val doubles = inTask(n => Seq(n / 2.0, n * 1e7, n / 1e4, 0.1 + 0.2, n / 0.0, 1.5f * n, n / 3f, math.sqrt(n), math.round(n / 2.0), math.round(-2.5), (n / 2.0).floor, math.pow(2, n), -0.0, 100.0, { val widened = if (n > 9) 0.5 else 1; widened }, List(1, 2.5), "1e3".toDouble, BigDecimal(2.345).setScale(2, BigDecimal.RoundingMode.HALF_UP))) //= records doubles
    val formats = inTask(n => Seq(f"$n%03d|${n / 3.0}%.2f|$n%-4d|${"a"}%3s|$n%x%%", "%,d %5.1f %b %e".format(n * 100000, 1.25, true, 12345.678), "%2$s %1$s".format("a", "b"), 1.005.formatted("%.2f"), raw"a\nb$n", s"${n}th ${n + 1}")) //= records formats
    val strings = inTask(n => Seq("a,b,,c,,".split(",").toList, "a,b,,".split(",", -1).length, ",a".split(",").toList, "".split(",").length, "a.b".split('.').toList, "a|b".split("|").toList, " a  b".split("\\s+").toList, "a1b22".replaceAll("\\d+", "<$0>"), "hello".capitalize.reverse, "hello".groupBy(identity).size, "hello".map(_.toUpper), "hello".map(_ + 1).toList, "hello".filter(_ != 'l').sorted, "hello".zipWithIndex.last, "ab" * 3, "abc".compareTo("abe"), "Hello".slice(1, 3), "x".padTo(3, '-'), " t ".trim.isEmpty, "hello".distinct, "hello".sliding(4).toList, "hello".count(_ == 'l'), "a-b".replace("-", "$"), "héllo".getBytes("UTF-8").length, 'a' + 1, ('a' + n).toChar, "abc".hashCode, "It's 9!".replaceAll("[^a-zA-Z\\s]", "").toLowerCase, "a b".split("\\W+").mkString("/"), "x;y".split("\\p{Punct}").toList)) //= records strings
    val patterns = inTask(n => Seq("k=12" match { case Entry(k, v) => k + (v.toInt + n); case _ => "no" }, Entry.findAllIn("a=1 b=2").toList, Entry.findFirstMatchIn("x a=1").map(_.group(2)), Entry.replaceAllIn("a=1", m => m.group(1)), List(1, 2, 3) match { case a :: b :: rest => (a, b, rest); case _ => 0 }, Array(1, 2, 3) match { case Array(a, _*) => a }, 8 match { case Even(Even(q)) => q; case _ => -1 }, (n: Any) match { case _: String => "s"; case i: Int if i > 5 => "big"; case _ => "other" }, Seq(1, 2, 3) match { case init :+ last => last + init.size }, (1, "a") match { case p @ (1 | 2, _) => p.swap })) //= records patterns
    val lists = inTask { n =>
      val xs = List(3, 1, 4, 1, 5, 9, 2, 6)
      Seq(xs.sorted.reverse, xs.sortBy(-_).take(2), xs.sortWith(_ > _).head, xs.grouped(3).toList, xs.sliding(3, 2).toList, xs.partition(_ > 3), xs.span(_ < 5), xs.scanLeft(0)(_ + _), xs.foldRight("")(_ + _), xs.zip("abc"), xs.distinct.diff(List(1, 9)), xs.collect { case x if x > 4 => x * n }, xs.maxBy(_ % 5), xs.indexOf(1), xs.lift(20), xs.sum.toDouble / xs.size, xs.toVector.updated(0, n).takeRight(2), 0 +: xs.take(1) :+ 2, List(Some(1), None).flatten, xs.combinations(7).size, List(1, 2, 3).permutations.toList, xs.map(x => (x, -x)).unzip._2, List(List(1, 2), List(3, 4)).transpose, xs.mkString("<", ";", ">"), xs.hashCode, List(1, 2, 3).hashCode, xs.reduceLeft(_ - _), (1 to n).map(_ * 2), (1 until n by 2).toList, List.tabulate(3)(_ * n), Stream.from(n).filter(_ % 2 == 0).take(2).toList, Iterator.iterate(1)(_ * 3).dropWhile(_ < 20).next(), for { a <- 1 to 3; b = a * a; c <- a to 2 if b != c } yield (a, c))
    } //= records lists
    val maps = inTask { n =>
      val words = "the quick brown fox jumps over the lazy dog again and again".split(" ").toList
      val small = Map("b" -> 1, "a" -> 2)
      Seq(small + ("c" -> n), small.map(_.swap), small.getOrElse("z", 0), small.keys.toList, small.values.sum, small.mapValues(_ + 1).toMap, words.toSet, words.map(w => w -> w.length).toMap, words.groupBy(_.length).map { case (k, v) => (k, v.size) }.toList, words.groupBy(_.head).keys.mkString, (1 to 20).toSet.toList, Set(1, 2) & Set(2, 3), Set(3, 1) ++ Set(2), small.hashCode, Set(1, 2).hashCode, scala.collection.immutable.TreeMap(2 -> "b", 1 -> "a").toList, small.withDefaultValue(9)("q"), small.toSeq.sortBy(_._1).toList)
    } //= records maps
    val buffers = inTask { n =>
      val counts = mutable.Map[String, Int]()
      for (w <- "a b c a d e f g h i j k l m n o p b".split(" ")) counts(w) = counts.getOrElse(w, 0) + 1
      counts("a") += n
      val seen = mutable.Set[Int]()
      (1 to 20).foreach(seen += _ * 37)
      val buffer = mutable.ArrayBuffer(1, 2)
      buffer += 3
      buffer ++= List(4, 5)
      buffer -= 2
      val grid = Array.ofDim[Double](2, 2)
      grid(0)(1) = 3
      grid(1)(1) += n
      val text = new StringBuilder
      text.append(n).append(',') ++= "x"
      val queue = mutable.Queue(1, 2)
      queue.enqueue(3)
      var (i, sum) = (0, 0.0)
      breakable { while (true) { i += 1; if (i > n) break(); sum += i } }
      val java = new _root_.java.util.HashMap[String, Int]()
      java.put("one", 1)
      java.put("two", 2)
      Seq(counts.toList, seen.toList, buffer, grid.map(_.toList).toList, text, queue.dequeue(), sum, java, mutable.ListBuffer(1).+=(2).toList, new Array[Long](2).toList)
    } //= records buffers
    val classes = inTask { n =>
      implicit val factor: Int = 3
      val counter = new Counter()
      counter.next()
      Seq(List(Square(2), Circle(), Point).map(_.area), Circle(n).copy(radius = 2), Square(n) == Square(7.0), Circle(n).hashCode, Point, counter, List(Version(2, 1), Version(1, 9)).sorted, Version(1, 1) < Version(1, 2), (new Dog("rex") with Loud).speak, Day.values.toList, Day.withName("Tue").id, scaled(n), total(1), total(1, List(2, 3): _*), kind(n) + kind("") + kind(1.0), firstOver(3, 1 to 9), twiceOf(counter.next()), ((x: Int) => x + 1).andThen(_ * 2)(n), List((1, "b"), (1, "a")).sorted, List(1, 3, 2).sorted(Ordering[Int].reverse), (1, 2.5, 3L, 'c').hashCode, Some(n).hashCode)
    } //= records classes
    val failures = inTask(n => Seq(Try("x".toInt), Try(n / 0).getOrElse(-1), Try(n).map(_ + 1), Try(List().head).isFailure, Try(throw new Missing("key")).recover { case e: Missing => e.getMessage }, try { Array(1)(n) } catch { case _: IndexOutOfBoundsException => "out" } finally {}, Try(None.get) match { case Failure(e) => e.getMessage; case Success(_) => "" }, Option(null).isEmpty, Some(n).filter(_ > 9).fold("none")(_.toString), for (a <- Some(1); b <- Some(n)) yield a + b, (Right(n): Either[String, Int]).fold(_.length, _ + 1), Try(require(n < 0, "negative")).failed.get.getMessage)) //= records failures
    val keys = sc.parallelize(Seq[Any](1.5, 3L << 33, 'x', true, (1, "a"), List(1, 2), Some("k"), None, Circle(3), Point, 2.0f, "ключ", (1.0, 2L)), 2).map((_, 0)).partitionBy(new HashPartitioner(7)) //= records
    sc.stop()
  }
}
