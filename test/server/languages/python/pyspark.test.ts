import assert from "node:assert/strict";
import { hashOf } from "../../../../server/languages/python/library/hashing";
import { Twister } from "../../../../server/languages/python/stdlib/twister";
import { checkHints, hover } from "../../../support/jobs";
import { checkPython, printed, WITH_CONTEXT, WITH_SESSION } from "../../../support/python";

const PY = { name: "job.py" };
const profile = (settings) => ({ "partition-lens.json": JSON.stringify({ profiles: { job: settings } }) });

describe("PySpark's RDDs", () => {
  it("show a list's batches, and explain them", async () => {
    await checkHints(
      `import pyspark\na = sc.parallelize(list(range(10)), 4)«4 slices · 2|2|2|4»\nb = sc.parallelize(range(10), 4)«4 slices · 2|3|2|3»`,
      PY,
    );
    assert.match(
      await hover("sc.parallelize([0] * 10, 4) # spark", "parallelize", PY),
      /min\(10 \/\/ 4, 1,024\)\) = 2[^]*batches of 2 elements/,
    );
  });

  it("explain that a join adds its inputs up", async () => {
    const text = await hover(`${WITH_CONTEXT}sc.parallelize([], 4).join(sc.parallelize([], 3))`, "join", PY);
    assert.match(
      text,
      /7 partitions: as many as the inputs have together \(4 \+ 3\)[^]*union followed by a groupByKey[^]*portable_hash/,
    );
  });

  it("take a minimum of 0 partitions for the default", () =>
    checkPython(
      `${WITH_CONTEXT}a = sc.textFile("in", 0) # 2\nb = sc.pickleFile("in", 0) # 2\nc = sc.sequenceFile("in", minSplits=0) # 2`,
      {
        files: { "in/part-00000": "x".repeat(1_000_000) },
      },
    ));

  it("keep a sort's count unless the RDD may be empty", () =>
    checkPython(
      `${WITH_CONTEXT}p = sc.parallelize([(1, 1)], 2)\na = p.sortByKey(numPartitions=9) # 9\nb = p.filter(bool).sortByKey(numPartitions=9) # 2–9\nc = p.filter(bool).sortByKey() # 2`,
    ));

  it("broadcast a value as it is at the time", () =>
    checkPython(
      `${WITH_CONTEXT}xs = [1]\nsent = sc.broadcast(xs)\nxs.append(2)\na = sc.parallelize([], len(sent.value)) # 1`,
    ));

  it("are read in full for a schema with a samplingRatio", async () =>
    assert.match(
      await hover(
        `${WITH_SESSION}spark.sparkContext.parallelize([(1,)] * 50, 5).toDF(["a"], 0.5)`,
        "toDF",
        PY,
      ),
      /^6 tasks, 2 stages/,
    ));

  it("hash as CPython 3.11 does with PYTHONHASHSEED=0", () => {
    const keys = ["a", "partition", "分区", -1, 2n ** 61n, { kind: "double", value: 2.5 }];
    assert.deepEqual(keys.map(hashOf), [
      4644417185603328019n,
      -5575594292599207283n,
      2048528375699411215n,
      -2n,
      1n,
      1152921504606846978n,
    ]);
  });

  it("sample with Python's generator", () => {
    const generator = new Twister(2n ** 40n + 7n);
    assert.deepEqual(
      [generator.random(), generator.below(1000), generator.below(2)],
      [0.6137037779936511, 834, 1],
    );
  });

  it("give a local run Python's own results", async () =>
    assert.deepEqual(
      await printed(`${WITH_CONTEXT}words = sc.parallelize("b a b".split(), 2)
seen, table = sc.accumulator(0), sc.broadcast({"a": 1, "b": 10})
words.foreach(lambda w: seen.add(1))
print(seen.value, words.map(table.value.get).sum(), dict(words.countByValue()), words.keyBy(len).collectAsMap(), words.top(1), words.max(key=lambda w: -ord(w)))`),
      ["3 21 {'b': 2, 'a': 1} {1: 'b'} ['b'] a"],
    ));
});

describe("PySpark's sessions", () => {
  it("take the cluster from the profile under Spark Connect", async () => {
    const job = (range, rows) => `from pyspark.sql import SparkSession
spark = SparkSession.builder.remote("sc://server").getOrCreate()
a = spark.range(99) # ${range}
b = spark.createDataFrame([(1,), (2,)], ["n"]) # ${rows}`;
    await checkPython(job("?", "0–2"));
    await checkPython(job(12, 2), { files: profile({ master: "local[12]" }) });
  });

  it("read a Glue job's arguments", async () => {
    const job = (count) => `import sys
from awsglue.context import GlueContext
from awsglue.transforms import *
from awsglue.utils import getResolvedOptions
from pyspark.context import SparkContext
args = getResolvedOptions(sys.argv, ["JOB_NAME", "out_files"])
glue = GlueContext(SparkContext.getOrCreate())
a = glue.spark_session.range(99) # 6
b = a.repartition(int(args["out_files"])) # ${count}
c = ApplyMapping.apply(frame=glue.create_dynamic_frame.from_catalog(database="d"), mappings=[]).toDF() # ?
d = c.repartition(3) # 3`;
    await checkPython(job("?"));
    await checkPython(job(4), { files: profile({ args: ["--JOB_NAME", "j", "--out_files=4"] }) });
  });

  it("share one builder before PySpark 3.4", async () => {
    const job = (count) =>
      `from pyspark.sql import SparkSession\nSparkSession.builder.master("local[2]")\na = SparkSession.builder.getOrCreate().range(9) # ${count}`;
    await checkPython(job(2), { sparkVersion: "3.3" });
    await checkPython(job(6), { sparkVersion: "3.4" });
  });

  it("start the JVM with PYSPARK_SUBMIT_ARGS", () =>
    checkPython(
      `import os\nos.environ["PYSPARK_SUBMIT_ARGS"] = "--master local[2] pyspark-shell"\n${WITH_SESSION}a = spark.range(9) # 2`,
    ));

  for (const [words, count] of [
    ["--master=local[2]", 2],
    ["-c spark.default.parallelism=7", 7],
    ["--properties-file spark.conf", "?"],
  ]) {
    it(`start with ${count} slices after ${words}`, () =>
      checkPython(
        `import os\nos.environ["PYSPARK_SUBMIT_ARGS"] = "${words} pyspark-shell"\n${WITH_SESSION}a = spark.range(9) # ${count}`,
      ));
  }

  it("show the launch's settings for sure only to a conf that is made after the context", () =>
    checkPython(
      `from pyspark import SparkConf, SparkContext
early = SparkConf().setIfMissing("spark.b", "4").setIfMissing("spark.c", "5")
sc = SparkContext()
a = sc.parallelize([], early.get("spark.a", "9")) # ?
b = sc.parallelize([], early.get("spark.b")) # ?
c = sc.parallelize([], early.get("spark.c")) # 5
d = sc.parallelize([], SparkConf().get("spark.a", "9")) # 3
e = sc.parallelize([], SparkConf(False).get("spark.a", "9")) # 9`,
      { files: profile({ conf: { "spark.a": "3", "spark.b": "3" } }) },
    ));

  it("give no default of Spark's in the place of None, and take no options unseen", () =>
    checkPython(`${WITH_SESSION}a = spark.range(9).repartition(int(spark.conf.get("spark.sql.shuffle.partitions", None) or 8)) # ?
spark.conf.set("spark.sql.adaptive.enabled", False)
b = SparkSession(spark.sparkContext, options={"spark.sql.shuffle.partitions": "5"}).range(9).repartition("id") # none`));

  it("widen when unknown code gets their GlueContext", () =>
    checkPython(`${WITH_SESSION}import lib
from awsglue.context import GlueContext
glue = GlueContext(spark.sparkContext)
spark.conf.set("spark.sql.adaptive.enabled", False)
glue.get_logger().info("a")
glue.create_dynamic_frame.from_catalog(database="d")
a = glue.spark_session.range(9).repartition(F.col("id") % 2) # 200
lib.tune(glue)
b = glue.spark_session.range(9).repartition(F.col("id") % 2) # ?`));

  it("let getResolvedOptions raise for a missing option, and give those of every job", () =>
    checkPython(
      `${WITH_SESSION}import sys
from awsglue.utils import getResolvedOptions
try:
  getResolvedOptions(sys.argv, ["wide"])
  n = 8
except Exception:
  n = 2
a = spark.range(9).repartition(n) # 2–8
b = spark.range(9).repartition(len(getResolvedOptions(sys.argv, []).get("TempDir", "a"))) # 4`,
      { files: profile({ args: ["--TempDir", "/tmp"] }) },
    ));

  it("widen when unknown code gets them, but not for a logger or a model", () =>
    checkPython(`${WITH_SESSION}import lib, pyspark.ml
spark.conf.set("spark.sql.adaptive.enabled", False)
spark._jvm.org.apache.log4j.LogManager.getLogger("job").info(spark)
pyspark.ml.Pipeline().fit(spark.range(9))
a = spark.range(9).groupBy(F.col("id") % 2).count() # 200
lib.tune(spark)
b = spark.range(9).groupBy(F.col("id") % 2).count() # ?`));
});

describe("a job with click", () => {
  const job = (count) => `${WITH_SESSION}import click
@click.command()
@click.argument("day")
@click.option("--out-files", "-n", default=3)
@click.option("--wide/--narrow", default=False)
def main(day, out_files, wide):
  a = spark.range(9).repartition(out_files * (len(day) if wide else 1)) # ${count}
if __name__ == "__main__":
  main()`;

  it("has unknown options where the launch is not stated", () => checkPython(job("?")));
  it("takes their defaults", () => checkPython(job(3), { files: profile({ args: ["mon"] }) }));
  it("takes the profile's arguments", () =>
    checkPython(job(15), { files: profile({ args: ["-n", "5", "--wide", "mon"] }) }));
});

describe("PySpark's DataFrames", () => {
  it("keep their partitions through a transformer that only adds columns", () =>
    checkPython(`${WITH_SESSION}from pyspark.ml import feature, recommendation
rows = spark.range(9)
a = feature.StringIndexer(inputCol="id", outputCol="n").fit(rows).transform(rows) # 6
b = recommendation.ALS().fit(rows).transform(rows) # ?
c = feature.SQLTransformer(statement="select 1").transform(rows) # ?`));

  it("follow a query that is known in part through format, % and replace", () =>
    checkPython(`${WITH_SESSION}import lib
query = "select * from range(9) where id > {} and id < %s".format(lib.low) % lib.high
a = spark.sql(query.replace("*", "id").strip()) # 6`));

  it("are recognised in a function that a stream calls", () =>
    checkPython(`${WITH_SESSION}def store(batch, epoch):
  a = batch.withColumn("epoch", F.lit(epoch)).repartition(3) # 3
spark.readStream.format("kafka").load().writeStream.foreachBatch(store).start()`));

  it("refuse a float as a count, except where PySpark converts it", () =>
    checkPython(
      `${WITH_SESSION}a = spark.range(9).repartition(10 / 4) # ?\nb = spark.sparkContext.parallelize([], 10 / 4) # 2`,
    ));

  it("do not take keywords in the order in which they are written", () =>
    checkPython(`${WITH_SESSION}first, last = F.lit("2020-01-01"), F.lit("2020-01-05")
a = spark.range(9).filter(F.datediff(start=first, end=last) > 0) # 6
b = spark.range(9).filter(F.datediff(last, start=first) > 0) # 6`));

  it("do not take an empty subset for all columns", () =>
    checkPython(`${WITH_SESSION}a = spark.range(9).dropDuplicates([]) # ?`));

  it("do not take JDBC properties that are no dict for none", () =>
    checkPython(`${WITH_SESSION}import configparser
config = configparser.ConfigParser()
config["db"] = {"partitionColumn": "id", "lowerBound": 0, "upperBound": 99, "numPartitions": 4}
a = spark.read.jdbc("jdbc:h2:mem:", "t", properties=dict(config["db"])) # 4
b = spark.read.jdbc("jdbc:h2:mem:", "t", properties=config["db"]) # ?`));

  it("have rows whose fields may be named like a tuple's methods", () =>
    checkPython(`${WITH_SESSION}a = spark.range(9).repartition(Row(count=3)["count"]) # 3`));

  it("have schemas that are not compared by identity", () =>
    checkPython(`${WITH_SESSION}from pyspark.sql.types import *
rows = spark.range(9)
own = rows.schema
a = rows.repartition(2 if own == rows.schema else 3) # 2–3
b = rows.repartition(2 if own.fields[0] in rows.schema.fields else 3) # 2–3
c = rows.repartition(1 + len(set(own.fields) - set(rows.schema.fields))) # ?
d = rows.repartition(2 if str(own[0].dataType) == "LongType()" else 3) # 2–3
e = rows.repartition(2 if own[0].dataType == LongType() else 3) # 2`));

  it("have the methods that the job adds to their class", () =>
    checkPython(
      `${WITH_SESSION}DataFrame.halved = lambda self: self.coalesce(3)\na = spark.range(9).halved() # 3`,
    ));

  it("slice a pandas DataFrame as a list, unless Arrow is on", () =>
    checkPython(`${WITH_SESSION}import lib, pandas
a = spark.createDataFrame(pandas.read_csv("a.csv").dropna()) # 6
b = spark.createDataFrame(a.toPandas()) # 6
c = spark.createDataFrame(lib.rows()) # ?
spark.conf.set("spark.sql.execution.arrow.pyspark.enabled", True)
d = spark.createDataFrame(pandas.DataFrame()) # ?`));

  it("estimate the rows of a pandas DataFrame from where they came", async () => {
    const rowsOf = async (table) => {
      const source = `${WITH_SESSION}import pandas\ntable = ${table}\nspark.createDataFrame(table).repartition("a")`;
      const text = await hover(source, "repartition", { ...PY, files: { "a.csv": 5000 } });
      return /≈ (\d+) rows/.exec(text)?.[1];
    };
    assert.equal(await rowsOf('pandas.DataFrame({"a": [1, 2, 3], "b": [4, 5, 6]})'), "3");
    assert.equal(await rowsOf('pandas.DataFrame([(1, 2), (3, 4)], columns=["a", "b"])'), "2");
    assert.equal(await rowsOf('pandas.read_csv("a.csv").dropna()'), "50");
    assert.equal(await rowsOf('spark.range(70).toDF("a").toPandas()'), "70");
    assert.equal(await rowsOf('pandas.read_csv("absent.csv")'), undefined);
  });

  it("shuffle for a grouped pandas function, and not for a scalar one", () =>
    checkPython(`${WITH_SESSION}import pandas as pd
spark.conf.set("spark.sql.adaptive.enabled", False)
rows = spark.createDataFrame([(1, 2.0)], "k long, v double")
@F.pandas_udf("double")
def twice(v: pd.Series) -> pd.Series: return v * 2
@F.pandas_udf("double")
def middle(v: pd.Series) -> float: return v.mean()
a = rows.select(twice("v")) # 6
b = rows.select(middle("v")) # 1
c = rows.groupby("k").applyInPandas(lambda p: p, rows.schema) # 200
d = rows.mapInPandas(lambda parts: parts, "k long") # 6`));
});
