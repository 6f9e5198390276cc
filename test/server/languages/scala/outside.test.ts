import assert from "node:assert/strict";
import fs from "node:fs";
import { checkCounts, hover, predict, runLocally } from "../../../support/jobs";

const files = { "data/in/a": "one\n", "data/in/b": "two\n" };
const WRITE = 'val w = new java.io.PrintWriter("data/in/c"); w.println("three"); w.close()\n';

describe("libraries that are not modelled", () => {
  it("leave the hints of a job that gives them texts and numbers, or logs", () =>
    checkCounts(
      `import com.acme.{Alerts, Metrics}
      object Job extends App with com.acme.Logging {
        val spark = org.apache.spark.sql.SparkSession.builder.master("local[3]").getOrCreate()
        val sc = spark.sparkContext
        var slices = 4
        val path = "data/in"
        logInfo(path)
        logger.info(s"reading $path with \${sc.applicationId}")
        Metrics.counter("data").increment(slices)
        Metrics.time("load") { Alerts.send("https://example.test/", s"started on \${args(0)}") }
        val size = com.acme.Storage.getSize(path)
        slices = 5
        Alerts.flush()
        val a = sc.textFile(path, 1) // 2
        val b = sc.makeRDD(1 to 9) // 3
        val c = sc.makeRDD(1 to 9, slices) // 5
      }`,
      { files, name: "Job.scala" },
    ));

  it("may change the path that they are given, and no other", () =>
    checkCounts(
      `dbutils.fs.rm("data/in/a")
      val a = sc.textFile("data/in", 1) // ?
      val b = sc.textFile("data/in/b", 1) // 1`,
      { files },
    ));

  it("are not taken to call the overload that we know", () =>
    checkCounts('val a = sc.makeRDD(1 to 9, new StringBuilder().append("abc", 0, 1).length) // ?'));

  for (const step of [
    "class Step extends com.acme.Stage { def copy() = step() }; def step(): Step = new Step",
    "abstract class Step { def copy() = step() }; def step(): Step = new Step {}",
    "trait Step; def step(): Step = new Step { def copy() = step(); def next() = step() }",
  ])
    it(`do not run methods without end in ${step}`, async () => {
      const { analysis } = await predict(`${step}\ncom.acme.Pipeline.add(step())\nsc.makeRDD(1 to 9, 2)`);
      assert.deepEqual([analysis.problems, analysis.datasets.length], [[], 1]);
    });

  it("do not take a trait's abstract overload for recursion", async () => {
    const { analysis } = await predict(
      `import org.apache.spark.rdd.RDD
      trait Store {
        def save(rows: RDD[Int], slices: Int): Unit
        def save(rows: RDD[Int]): Unit = save(rows.repartition(3), 2)
      }`,
      { name: "Store.scala" },
    );
    assert.deepEqual([analysis.problems, analysis.datasets.length], [[], 1]);
  });

  it("do not answer for an abstract overload with the one that is written", () =>
    checkCounts(
      `import org.apache.spark.SparkContext
      trait Sized { def slices(name: String): Int }
      trait Store extends Sized {
        def slices(n: Int): Int = 4
        def load() = {
          val sc = new SparkContext("local[2]", "store")
          val a = sc.makeRDD(1 to 9, slices("orders")) // ?
          val b = sc.makeRDD(1 to 9, slices(1)) // 4
        }
      }`,
      { name: "Store.scala" },
    ));

  it("let an abstract method change what it is given", () =>
    checkCounts(
      `import org.apache.spark.{SparkConf, SparkContext}
      trait Job {
        def configure(conf: SparkConf): Unit
        def run() = {
          val conf = new SparkConf().setMaster("local[2]")
          configure(conf)
          val a = new SparkContext(conf).makeRDD(1 to 9) // ?
        }
      }`,
      { name: "Job.scala" },
    ));

  it("may give a class an overload that it does not write", () =>
    checkCounts(`class Scan extends com.acme.Pruned { def size(): Int = size(1, 2); def width(n: Int) = 3 }
      val a = sc.makeRDD(1 to 9, new Scan().size()) // ?
      val b = sc.makeRDD(1 to 9, new Scan().width(1, 2)) // ?
      val c = sc.makeRDD(1 to 9, new Scan().width(1)) // 3`));

  it("keep a member that an implicit class has in private too", () =>
    checkCounts(`implicit class Spread(rows: org.apache.spark.sql.DataFrame) {
        private val encoder = rows.encoder
        def spread = rows.repartition(3)
      }
      val a = spark.range(9).toDF.spread // 3`));

  it("may set a variable that only the sixth instance of an anonymous class holds", async () => {
    const { analysis } = await predict(`def run() = {
        var slices = 2
        def later(work: => Unit) = com.acme.Pool.submit(new Runnable { def run() = work })
        later(later(later(later(later(later { slices = 5 })))))
        sc.makeRDD(1 to 9, slices)
      }
      run()`);
    assert.notEqual(analysis.datasets[0].results[0].partitions.kind, "exact");
  });

  it("leave a constructor only those before it to choose from", async () => {
    const { analysis } = await predict(`class Store(conf: com.acme.Conf) {
        def this(options: Map[String, String]) = this(com.acme.Conf.from(options))
        def rows = sc.makeRDD(1 to 9, 3)
      }
      new Store(Map("a" -> "b")).rows`);
    assert.deepEqual(
      [analysis.problems, analysis.datasets[0].results[0].partitions],
      [[], { kind: "exact", value: 3 }],
    );
  });

  it("run an anonymous class that another of its instances hands over", async () => {
    const { analysis } = await predict(`var slices = 2
      def later(work: => Unit) = com.acme.Pool.submit(new Runnable { def run() = work })
      later(later { slices = 5 })
      sc.makeRDD(1 to 9, slices)`);
    assert.notEqual(analysis.datasets[0].results[0].partitions.kind, "exact");
  });
});

describe("the job's own changes to files", () => {
  it("name the argument that would settle a path", async () => {
    const source = 'new java.io.File(args(1)).delete()\nsc.textFile("data/in")';
    assert.match(
      await hover(source, "textFile", { files }),
      /changes files at a path that is not known.*args\(1\)/,
    );
  });

  it("leave existing inputs alone where an RDD is saved to a new folder", () =>
    checkCounts('sc.makeRDD(1 to 9).saveAsTextFile(args(1))\nval a = sc.textFile("data/in", 1) // 2', {
      files,
    }));

  it("are followed up to a limit", () =>
    checkCounts(
      `for (n <- 1 to 600) new java.io.File(s"out$n").mkdirs()
      val a = sc.textFile("data/in", 1) // ?`,
      { files },
    ));

  it("never reach the disk", async () => {
    const { folder } = await predict(`${WRITE}new java.io.File("data/in/a").delete()`, { files });
    assert.deepEqual(fs.readdirSync(`${folder}/data/in`), ["a", "b"]);
  });

  it("are read by a local run", async () => {
    const run = await runLocally(`${WRITE}sc.textFile("data/in").count()`, { files });
    assert.deepEqual(
      run.console.map(({ text }) => text),
      ["3"],
    );
  });

  it("give a local run no records of the files as they were before the first use", async () => {
    const run = await runLocally(`val in = sc.textFile("data/in")\n${WRITE}println(in.count())`, { files });
    assert.deepEqual(
      run.console.map(({ text }) => text),
      ["?"],
    );
  });
});
