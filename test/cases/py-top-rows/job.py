# A Python UDF between a limit and its sort makes Spark sort all rows.
from pyspark.sql import SparkSession, Window, functions as F

spark = SparkSession.builder.master("local[4]").config("spark.sql.shuffle.partitions", "7").config("spark.sql.adaptive.enabled", "false").getOrCreate()
plus = F.udf(lambda n: n + 1, "long")
rows = spark.range(0, 300, 1, 3).selectExpr("id * 7 % 300 AS k", "id % 4 AS g")

rows.withColumn("u", plus("k")).orderBy("k").show(2)  #= tasks
rows.orderBy(plus("k")).select("g").limit(3).collect()  #= tasks
rows.orderBy("k").withColumn("u", plus("k")).show(2)  #= near-tasks
rows.orderBy("k").limit(2).select(plus("k")).collect()  #= near-tasks
rows.orderBy(plus("k")).show(2)  #= near-tasks
rows.orderBy(plus("k")).limit(3).selectExpr("g + 1 AS h").collect()  #= near-tasks
rows.orderBy("k").offset(2).limit(3).show(2)  #= sound-tasks
ranked = rows.withColumn("r", F.row_number().over(Window.orderBy("k")))
ranked.withColumn("u", plus("k")).limit(2).write.parquet("out")  #= tasks
