# Steps that are made twice. A query that finds its cache keeps 7 partitions, and another is coalesced to 1.
from pyspark.sql import SparkSession, functions as F
from pyspark.sql.types import IntegerType, StructField, StructType

spark = SparkSession.builder.master("local[4]").config("spark.sql.shuffle.partitions", "7").getOrCreate()
sc = spark.sparkContext


def rows(n):
    return spark.range(0, n, 1, 3).select("id", (F.col("id") % 3).cast("string").alias("k"))


def summed(frame):
    return frame.groupBy("k").agg(F.sum("id").alias("n"))


def after_caching(make):
    summed(make()).cache().count()
    return summed(make())


def shifted(n):
    return n + 1


text = F.concat(F.lit('{"a":'), F.col("id"), F.lit("}"))
pairs = sc.parallelize([(1, "a"), (2, "b")], 3)

by_def = after_caching(lambda: rows(90).withColumn("id", F.udf(shifted, "long")("id")))  #= bounded
by_lambda = after_caching(lambda: rows(91).withColumn("id", F.udf(lambda n: n + 1, "long")("id")))  #= bounded
by_schema = after_caching(lambda: rows(92).withColumn("id", F.from_json(text, StructType([StructField("a", IntegerType())]))["a"]))  #= bounded
by_options = after_caching(lambda: rows(93).withColumn("id", F.from_json(text, "a INT", {"mode": "FAILFAST"})["a"]))  #= bounded
replaced = after_caching(lambda: rows(94).replace({"1": "2"}, subset="k"))  #= bounded
filled = after_caching(lambda: rows(95).fillna({"k": "x"}))  #= bounded
sampled = after_caching(lambda: rows(96).sample(0.9))  #= near
of_rdd = after_caching(lambda: pairs.toDF(["id", "k"]))  #= near
of_list = after_caching(lambda: spark.createDataFrame([(1, "a"), (2, "b")], "id long, k string"))  #= near
by_arguments = after_caching(lambda: spark.sql("SELECT * FROM {t} WHERE id > :n", {"n": 3}, t=rows(97)))  #= bounded
by_higher_order = after_caching(lambda: rows(98).withColumn("id", F.transform(F.array("id"), lambda n: n + 1)[0]))  #= bounded
summed(rows(99).withColumn("id", F.udf(lambda n: n + 1, "long")("id"))).union(summed(rows(99).withColumn("id", F.udf(lambda n: n + 1, "long")("id")))).collect()  #= sound-tasks
