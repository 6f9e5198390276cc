# Jobs that parse text, plans that an RDD shares, and checkpoints that a pipelined step goes past.
import json
from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.enabled", "false").config("spark.sql.shuffle.partitions", "7").getOrCreate()
sc = spark.sparkContext
sc.setCheckpointDir("checkpoints")


def documents():
    return sc.parallelize(range(100), 5).map(lambda i: json.dumps({"a": i}))


spark.read.json(documents().repartition(3)).collect()  #= tasks
spark.read.csv(documents(), header=True, inferSchema=True).collect()  #= near-tasks

counts = spark.range(0, 100, 1, 5).groupBy(F.col("id") % 10).count()
rows = counts.rdd
counts.collect()
rows.count()  #= sound-tasks

explained = spark.range(0, 100, 1, 5).groupBy("id").count()
explained.explain()
spark.conf.set("spark.sql.shuffle.partitions", 3)
as_explained = explained.rdd  #= near
as_explained.count()  #= sound-tasks
explained.replace(1, 2).collect()  #= tasks

late = documents()
lengths = late.map(len)
late.checkpoint()
lengths.count()  #= sound-tasks
late.count()  #= sound-tasks

counted = documents()
counted.count()
counted.checkpoint()
counted.count()  #= sound-tasks

early = documents().cache()
early.checkpoint()
early.map(len).count()  #= tasks
early.count()  #= tasks
spark.stop()
