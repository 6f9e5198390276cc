# Tables to and from pandas, through Arrow. Recording this needs pandas and pyarrow.
import pandas as pd
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[4]").config("spark.sql.shuffle.partitions", "7").config("spark.sql.execution.arrow.pyspark.enabled", "true").getOrCreate()
rows = spark.range(0, 300, 1, 3).selectExpr("id * 7 % 300 AS k", "id % 4 AS g")

rows.toPandas()  #= tasks
rows.limit(2).toPandas()  #= near-tasks
rows.orderBy("k").limit(2).toPandas()  #= near-tasks
rows.coalesce(1).limit(2).toPandas()  #= sound-tasks
spark.sql("VALUES (1), (2)").toPandas()  #= near-tasks
rows.filter("false").limit(2).toPandas()  #= sound-tasks

few = spark.createDataFrame(pd.DataFrame({"k": [1, 2], "g": [1, 2]}))  #= near
grouped = few.groupBy("g").count()  #= near

spark.conf.set("spark.sql.execution.arrow.pyspark.enabled", "false")
listed = spark.createDataFrame(pd.DataFrame({"k": [1, 2], "g": [1, 2]}))  #= count
joined = listed.join(listed.toDF("j", "g"), "g")  #= near
