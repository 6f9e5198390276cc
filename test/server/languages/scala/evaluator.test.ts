import assert from "node:assert/strict";
import { checkCounts, checkHints, predict } from "../../../support/jobs";

const IMPORTS = "import org.apache.spark._\nimport org.apache.spark.rdd.RDD\n";
const asFile = { name: "Job.scala" };

describe("Scala as people write it", () => {
  it("takes sc and spark from a suite's base trait, with unknown settings", () =>
    checkCounts(
      `import com.holdenkarau.spark.testing._
      class Words extends AnyFunSuite with DataFrameSuiteBase {
        test("counts") {
          val a = sc.parallelize(1 to 9, 3) // 3
          val b = sc.parallelize(1 to 9) // ?
          val c = spark.range(0, 9, 1, 4) // 4
        }
      }`,
      { name: "Words.scala" },
    ));

  it("follows values through patterns, options, collections and strings", () =>
    checkCounts(`val (low, high) = (2, 9)
      val Array(first, _*) = "4,5".split(",")
      val sizes = Map("a" -> 3).withDefaultValue(1)
      lazy val late = early + 1
      def early = 6
      val a = sc.makeRDD(1 to 99, high - low) // 7
      val b = sc.makeRDD(1 to 99, first.toInt) // 4
      val c = sc.makeRDD(1 to 99, sizes("a") + sizes("b") + sizes.get("c").getOrElse(10)) // 14
      val d = sc.makeRDD(1 to 99, late) // 7
      val e = sc.makeRDD(1 to 99, (1 to 4).foldLeft(1)(_ * _)) // 24
      val tupled = sc.makeRDD(1 to 99, (1 to 4).foldLeft(0, 1) { case ((a, b), n) => (b, a + n) }._2) // 7
      val f = sc.makeRDD(1 to 99, try "x".toInt catch { case _: NumberFormatException => 5 }) // 5
      val g = sc.makeRDD(1 to 99, f"\${2}%02d".length) // 2
      val h = Seq(a, b).reduce(_ union _) // 11
      val i = sc.makeRDD(numSlices = a.partitions.length + b.getNumPartitions, seq = 1 to 9) // 11`));

  it("builds paths with File, Paths, dates and resources", () =>
    checkCounts(
      `import java.io.File
      import java.nio.file.Paths
      import java.time.LocalDate
      val days = (0 to 1).map(LocalDate.parse("2024-02-29").plusDays(_))
      val a = sc.textFile(new File("logs", "2024-02-29").getAbsolutePath, 1) // 1
      val b = sc.textFile(Paths.get("logs").resolve("2024-03-01").toUri.toString, 1) // 1
      val c = sc.textFile(days.map("logs/" + _).mkString(","), 1) // 2
      val d = sc.textFile(new File("logs").listFiles.map(_.getPath).mkString(","), 1) // 2
      object Here { val path = getClass.getResource("/in.txt").getPath }
      val e = sc.textFile(Here.path, 5) // 5
      val f = sc.textFile(getClass.getResource("/in.txt").getPath, 4) // 4`,
      { files: { "logs/2024-02-29/a": 10, "logs/2024-03-01/a": 10, "src/main/resources/in.txt": 100 } },
    ));

  it("joins both sides of an unknown branch, and recovers", () =>
    checkCounts(`val flag = args(0).toBoolean
      val a = sc.makeRDD(1 to 9, if (flag) 2 else 8) // 2–8
      val b = sc.makeRDD(1 to 9, if (flag) 3 else 3) // 3
      val c = if (flag) b else b.repartition(5) // 3–5
      def early(): Int = { if (flag) return 1; 4 }
      val d = sc.makeRDD(1 to 9, early()) // 1–4
      var n = 2
      try { Library.call(); n = 3 } catch { case _: Exception => }
      val e = sc.makeRDD(1 to 9, n) // 2–3
      var grown = b
      for (_ <- 1 to args(1).toInt) grown = grown.union(b)
      val f = grown.map(_ + 1) // ?
      val g = f.repartition(3) // 3
      var same = b
      while (Library.more()) same = same.map(_ + 1)
      val h = same.filter(_ > 0) // 3`));

  it("forgets what code that is not understood might change", () =>
    checkCounts(`var n = 2
      Library.retry { n += 1 }
      val a = sc.makeRDD(1 to 9, n) // ?
      val sizes = scala.collection.mutable.ArrayBuffer(4)
      Library.fill(sizes)
      val b = sc.makeRDD(1 to 9, sizes.last) // ?
      var kept = 5
      Library.log(kept)
      val c = sc.makeRDD(1 to 9, kept) // 5
      val conf = new org.apache.spark.SparkConf().setMaster("local[3]")
      Library.tune(conf)
      val d = new org.apache.spark.SparkContext(conf).makeRDD(1 to 9) // ?`));

  it("gives each call of a helper its count, and the helper those that reach it", () =>
    checkHints(`def load(n: Int) = sc.makeRDD(1 to 16, n)«2 or 8 partitions»
      val a = load(2)«2 slices · 8|8»
      val b = load(8)«8 slices · 2|2|2|2|2|2|2|2»`));

  it("annotates what nothing calls, with unknown parameters", () =>
    checkHints(
      `${IMPORTS}class Suite extends org.scalatest.FunSuite {
        def widen(rdd: RDD[Int]) = rdd.map(_ + 1)«same as rdd».repartition(3)«shuffle → 3 partitions»
        def load(sc: SparkContext, n: Int) = sc.makeRDD(1 to 4, n)«? slices · assume n»
        test("counts") {
          val sc = new SparkContext("local[2]", "test")«parallelism 2 · local[2]»
          sc.makeRDD(1 to 4)«2 slices · 2|2».count()«2 tasks»
        }
      }`,
      asFile,
    ));

  it("tells overloads apart by their brackets", () =>
    checkCounts(`object Table {
        def slices: Int = slices()
        def slices(extra: Int = 1): Int = 3 + extra
      }
      val a = sc.makeRDD(1 to 99, Table.slices) // 4
      val b = sc.makeRDD(1 to 99, Table.slices(2)) // 5`));

  it("tells a lazy val from a method of its name, in either order", () =>
    checkCounts(`object Table {
        def slices(extra: Int): Int = 3 + extra
        lazy val slices: Int = slices(1)
        lazy val parts: Int = parts(2)
        def parts(times: Int): Int = 3 * times
      }
      val a = sc.makeRDD(1 to 99, Table.slices) // 4
      val b = sc.makeRDD(1 to 99, Table.slices(2)) // 5
      val c = sc.makeRDD(1 to 99, Table.parts) // 6
      val d = sc.makeRDD(1 to 99, Table.parts(3)) // 9`));

  it("knows Spark's calls by their receiver, never by their name", () =>
    checkHints(
      `import org.apache.flink.api.scala._
      object Job extends App {
        val env = ExecutionEnvironment.getExecutionEnvironment
        env.readTextFile("a").map(_.length).groupBy(0).count()
        class Mine { def textFile(path: String) = List(path); def parallelize(n: Int) = n }
        val sc = new Mine
        sc.textFile("a").map(_.length).union(List(sc.parallelize(2)))
      }`,
      asFile,
    ));

  it("follows classes, traits, implicits and renamed imports across files", () =>
    checkCounts(
      `package jobs
      import org.apache.spark.{SparkContext => Spark}
      import lib.Syntax._
      import lib.{Base, Settings}
      object Job extends Base {
        override val slices = 5
        def run(implicit sc: Spark) {
          val a = numbers // 5
          val b = a.halved // 2
          val c = sc.makeRDD(1 to 9, Settings().copy(factor = 3).total) // 12
          val d = sc.makeRDD(1 to 9, Width) // 7
          val e = sc.makeRDD(1 to 9) // 3
        }
      }`,
      {
        ...asFile,
        files: {
          "package.scala": "package object jobs { val Width = 7 }",
          "lib/Lib.scala": `package lib\n${IMPORTS}
            case class Settings(base: Int = 4, factor: Int = 1) { def total = base * factor }
            object Syntax { implicit class Halving(rdd: RDD[Int]) { def halved = rdd.coalesce(rdd.getNumPartitions / 2) } }
            abstract class Base {
              def slices: Int = 1
              def numbers(implicit sc: SparkContext) = sc.makeRDD(1 to 9, slices)
              def run(implicit sc: SparkContext): Unit
              def main(args: Array[String]): Unit = run(new SparkContext("local[3]", "job"))
            }`,
        },
      },
    ));

  it("reads Scala 3", () =>
    checkCounts(
      `import org.apache.spark.*
import org.apache.spark.rdd.RDD
enum Size(val slices: Int):
  case Small extends Size(2)
  case Large extends Size(9)
extension (rdd: RDD[Int]) def doubled = rdd ++ rdd
def load(size: Size)(using sc: SparkContext) = sc.makeRDD(1 to 9, size.slices)
@main def job(): Unit =
  given sc: SparkContext = SparkContext("local[4]", "job")
  val a = load(Size.Large) // 9
  val n = if a.getNumPartitions > 3 then 5 else 1
  val b = a.coalesce(n).doubled // 10
`,
      asFile,
    ));

  it("reads a pasted shell session, where names are defined again", () =>
    checkCounts(
      `scala> val a = sc.makeRDD(1 to 9, 2) // 2\nscala> val n = 3\nscala> val n = 4\nscala> val b = a.repartition(n) // 4`,
      asFile,
    ));

  it("keeps the hints around half-typed code", () =>
    checkCounts(`val a = sc.makeRDD(1 to 9, 2) // 2
      val broken = sc.makeRDD(1 to 9,
      val b = a.repartition(5) // 5
      a.map(x => x.
      val c = b.coalesce(3) // 3`));

  it("places hints right after a BOM, CRLF, Chinese and emoji", () =>
    checkHints(
      '\ufeff// 分区 🙂\r\nval 数 = /* 🙂 */ sc.makeRDD(List("🙂", "分"), 2)«2 slices · 1|1»; 数.count()«2 tasks»\r\n',
    ));

  it("takes values from .properties and Typesafe Config files", () =>
    checkCounts(
      `val properties = new java.util.Properties()
      object Here { def open = getClass.getResourceAsStream("/job.properties") }
      properties.load(Here.open)
      val a = sc.makeRDD(1 to 9, properties.getProperty("slices").toInt) // 4
      val b = sc.makeRDD(1 to 9, com.typesafe.config.ConfigFactory.load().getInt("job.slices")) // 5`,
      {
        files: {
          "src/main/resources/job.properties": "slices = 4\r\n",
          "src/main/resources/application.conf": "base = 5\njob { slices = ${base} }",
        },
      },
    ));

  it("finds entry points", async () => {
    const { analysis } = await predict(
      "package p\nobject A extends App\nobject B { def main(args: Array[String]) {} }\nobject C",
      asFile,
    );
    assert.deepEqual(
      analysis.entryPoints.map(({ mainClass }) => mainClass),
      ["p.A", "p.B"],
    );
  });
});
