import assert from "node:assert/strict";
import { annotate } from "../../../server/presentation/hints";
import { likelyOf } from "../../../shared/engine/count";
import { GROWING_JOBS } from "../../support/growing-jobs";
import { checkCounts, hover, predict } from "../../support/jobs";

const AFTER = "\nval after = sc.makeRDD(1 to 9, 3) // 3";

describe("hostile code ends in an unknown that names the limit", () => {
  const programs = {
    "an endless loop": ["var n = 1; while (true) n += 1", /steps/],
    "endless recursion": ["def f(x: Int): Int = f(x + 1) + 1; val n = f(0)", /nest deeper/],
    "branching recursion": [
      "def f(x: Int): Int = if (x < 2) 1 else f(x - 1) + f(x - 2); val n = f(90)",
      /steps/,
    ],
    "a huge array": ["val n = Array.fill(2000000000)(0).length", /steps/],
    "a huge string": ['val n = ("x" * 2000000000).length', /steps/],
    "a doubling string": ['var s = "x"; for (_ <- 1 to 99) s += s; val n = s.length', /steps|limit/],
    "an endless stream": ["val n = Stream.from(1).filter(_ < 0).head", /steps/],
    "a catastrophic regular expression": [
      'val n = if (("a" * 50 + "!").matches("(a+)+b")) 1 else 99999',
      /regular expression/,
    ],
  };
  for (const [what, [code, limit]] of Object.entries(programs)) {
    it(what, async () => {
      const source = `${code}\nval a = sc.parallelize(1 to 9, n)${AFTER}`;
      await checkCounts(source);
      assert.match(await hover(source, "parallelize"), limit);
    });
  }

  it("Int.MaxValue slices", async () => {
    const source =
      "val a = sc.makeRDD(1 to 9, Int.MaxValue) // 2,147,483,647\na.sortBy(identity).take(1)\na.coalesce(9).treeReduce(_ + _)";
    await checkCounts(source);
    assert.equal(annotate((await predict(source)).analysis).map((each) => each.explain()).length, 6);
  });

  it("a lineage that doubles", () =>
    checkCounts(
      `var a = spark.range(1)\nfor (_ <- 1 to 40) a = a.union(a).distinct()\nval b = a.toDF() // ?${AFTER}`,
    ));

  it("20,000 nested brackets", async () => {
    const { analysis } = await predict(`val n = ${"(".repeat(20000)}1${")".repeat(20000)}`);
    assert.match(analysis.problems[0].text, /nested deeper than the limit of 100/);
  });

  it("classes that extend themselves", () =>
    checkCounts(`class A extends B; class B extends A; new A\nobject C { val c: Int = C.c }; C.c${AFTER}`));
});

describe("ordinary code that grows a plan meets no limit", () => {
  for (const { what, size, partitions, source } of GROWING_JOBS) {
    it(`${size} ${what}`, async () => {
      const { analysis } = await predict(source(size));
      const { results } = analysis.datasets.findLast(({ name }) => name === "last");
      assert.equal(likelyOf(results.at(-1).partitions), partitions);
      assert.deepEqual(analysis.problems, []);
    }).timeout(120_000);
  }

  it("a service's loop", async () => {
    const source = `while (true) { spark.range(5).count(); Thread.sleep(1000) }${AFTER}`;
    const { analysis } = await predict(source);
    assert.ok(analysis.actions[0].results.length < 50);
    assert.deepEqual(analysis.problems, []);
  });
});

describe("costly code under unknown conditions", () => {
  // Each level calls the one below from both sides of a branch, so the last is reached 2 ** 24 times.
  const levels = (bottom) =>
    Array.from({ length: 24 }, (_, level) => {
      const below = `level${level}(flag)`;
      return `def level${level + 1}(flag: String): Unit = if (flag.length > ${level}) ${below} else ${below}`;
    }).join("\n") + `\ndef level0(flag: String): Unit = ${bottom}`;
  const job = (bottom, rest) => ({
    source: `object Job { def main(args: Array[String]): Unit = {
      val sc = new org.apache.spark.SparkContext("local[2]", "job")
      Deep.level24(args(0))
      ${rest}
    } }`,
    options: {
      name: "Job.scala",
      files: { "Deep.scala": `object Deep { var slices = 3\n${levels(bottom)} }` },
    },
  });

  it("is passed over, and the rest of the file keeps its hints", async () => {
    const { source, options } = job("()", "val after = sc.makeRDD(1 to 9, 3) // 3");
    await checkCounts(source, options);
    assert.deepEqual((await predict(source, options)).analysis.problems, []);
  });

  it("may have changed anything", async () => {
    const { source, options } = job("()", "val after = sc.parallelize(1 to 9, Deep.slices)");
    assert.match(await hover(source, "parallelize", options), /later ones are not followed/);
  });

  const BOX = `class Box { var slices = 3; def grow(): Unit = slices += 1 }
    val (box, kept) = (new Box, new Box)`;
  const changes = {
    "what a library got before": "val held = lib.hold(box); LOST; box.slices = 5; held.grow()",
    "what a library gets afterwards": "LOST; val held = lib.hold(box); box.slices = 5; held.grow()",
    "what it is given again": "LOST; lib.hold(box); box.slices = 5; lib.other(box)",
    "what a callback writes": "val held = lib.on(() => box.grow()); LOST; box.slices = 5; held.fire()",
    "a list that a library holds":
      "val list = scala.collection.mutable.ListBuffer(1); val held = lib.hold(list); LOST; held.fill(); box.slices = list.size",
  };
  for (const [what, code] of Object.entries(changes)) {
    it(`leaves open ${what}, and keeps what no other code has seen`, async () => {
      const { source, options } = job("()", "");
      const rest = `${BOX}\n${code.replace("LOST", "Deep.level24(args(0))")}
        val open = sc.parallelize(1 to 9, box.slices) // ?
        val own = sc.parallelize(1 to 9, kept.slices) // 3`;
      await checkCounts(source.replace("Deep.level24(args(0))", rest), options);
    });
  }

  it("may have made the session, with any settings", async () => {
    const builder = "org.apache.spark.sql.SparkSession.builder";
    const { source, options } = job(
      `${builder}.config("spark.sql.shuffle.partitions", "7").getOrCreate()`,
      `sc.stop(); Deep.level24(args(1))
       val spark = ${builder}.master("local[2]").config("spark.sql.adaptive.enabled", "false").getOrCreate()
       val after = spark.range(9).repartition(org.apache.spark.sql.functions.col("id")) // ?`,
    );
    await checkCounts(source, options);
  });

  it("may have changed what a closure of another file has captured", async () => {
    const { source, options } = job(
      "()",
      `val sizes = scala.collection.mutable.Buffer(1, 2)
       val grow = Hooks.growing(sizes)
       val kept = sc.makeRDD(1 to 9, sizes.length) // 2
       if (args(1) == "grow") grow(3)
       val after = sc.makeRDD(1 to 9, sizes.length) // ?`,
    );
    const hooks =
      "object Hooks { def growing(all: scala.collection.mutable.Buffer[Int]) = (n: Int) => all += n }";
    await checkCounts(source, { ...options, files: { ...options.files, "Hooks.scala": hooks } });
  });

  it("settles in a loop that caches what it reads", () =>
    checkCounts(`for (name <- args) spark.table(name).repartition(4).cache().count()${AFTER}`));
});

describe("costly Python under unknown conditions", () => {
  const job = (bottom, rest) => `import sys
from pyspark import SparkContext
sc = SparkContext("local[2]")
slices = [3]
def level0(flag):
    ${bottom}
${Array.from(
  { length: 24 },
  (_, level) => `def level${level + 1}(flag):
    if len(flag) > ${level}: level${level}(flag)
    else: level${level}(flag)`,
).join("\n")}
level24(sys.argv[1])
${rest}`;
  const options = { name: "job.py", files: { "in/a.txt": 10 } };

  it("is passed over, and what it does not name stays known", async () => {
    const source = job("pass", "after = sc.parallelize(range(9), slices[0])");
    assert.deepEqual((await predict(source, options)).analysis.problems, []);
    assert.match(await hover(source, "parallelize", options), /^3 slices/);
  });

  it("may have changed what it names", async () => {
    const source = job("slices[0] = 4", "after = sc.parallelize(range(9), slices[0])");
    assert.match(await hover(source, "parallelize", options), /^\? /);
  });
});

describe("a method that only a library calls", () => {
  it("gives no hint of its own at the top of the file", async () => {
    const { analysis } = await predict(`
      class Source { def rows() = sc.makeRDD(1 to 9, 3) }
      lib.hold(new Source).rows()`);
    assert.deepEqual(
      analysis.datasets.map(({ site }) => site.op),
      ["makeRDD"],
    );
  });
});

describe("a file without Spark's names", () => {
  const main = (body) => `object Job { def main(args: Array[String]): Unit = { ${body} } }`;
  const files = {
    "Source.scala": `object Source {
      lazy val context = new org.apache.spark.SparkContext("local[2]", "job")
      def numbers = context.makeRDD(1 to 9, 3)
    }`,
  };

  it("is left alone, however long it runs", async () => {
    const { analysis } = await predict(main("var n = 0; while (true) n += 1"), { name: "Job.scala" });
    assert.deepEqual(analysis.problems, []);
  });

  it("runs to its end once another file has given it a dataset", () =>
    checkCounts(
      main(
        "val all = Source.numbers\nvar n = 0; while (n < 20000) n += 1\nval few = all.coalesce(n / 10000) // 2\n",
      ),
      { name: "Job.scala", files },
    ));
});
