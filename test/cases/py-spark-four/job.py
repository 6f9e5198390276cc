from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.master("local[3]").config("spark.sql.shuffle.partitions", "7").config("spark.sql.adaptive.enabled", "false").config("spark.sql.autoBroadcastJoinThreshold", "-1").getOrCreate()
orders = spark.range(0, 90, 1, 4).select("id", (F.col("id") % 3).alias("shop"), (F.col("id") % 5).alias("day"))
shops = spark.range(0, 3, 1, 2)

above = orders.where(F.col("id") > shops.select(F.max("id")).scalar())  #= count
above.collect()  #= near-tasks
if_any = orders.where(shops.where("id > 1").exists())  #= count
sets = orders.groupingSets([("shop", "day"), ("shop",), ()], "shop", "day").count()  #= count
sets.collect()  #= tasks
exploded = spark.tvf.explode(F.array(F.lit(1), F.lit(2)))  #= count
exploded.groupBy("col").count().collect()  #= tasks
ranged = spark.tvf.range(0, 10, 1, 5)  #= count
spark.tvf.sql_keywords()
listed = orders.groupBy("shop").agg(F.listagg(F.col("id").cast("string"), ", "))  #= count
inserted = orders.select(F.array_insert(F.array(F.lit("a")), 1, "b"))  #= count
after = orders.groupBy("shop").count()  #= count
spark.stop()
