# UDFs decide how many rows and keys reach these shuffles.
from pyspark.sql import SparkSession, functions as F
from pyspark.sql.types import BooleanType, IntegerType, StringType

spark = SparkSession.builder.master("local[4]").config("spark.sql.adaptive.advisoryPartitionSizeInBytes", "32k").config("spark.sql.adaptive.coalescePartitions.minPartitionSize", "32k").getOrCreate()
rows = spark.range(0, 200000, 1, 4).selectExpr("id", "id * 7919 % 20011 AS user", "concat('u', id % 3001, '@host', id % 7, '.org') AS mail", "if(id % 3 = 0, null, int(id % 500)) AS amount")

@F.udf
def domain(mail):
    return mail.split("@")[1]

@F.udf(BooleanType())
def is_large(amount):
    return amount is not None and amount > 450

regions = spark.sparkContext.broadcast({0: "north", 1: "south", 2: "east"})
region = F.udf(lambda user: regions.value.get(user % 4), StringType())
seen = []

def remember(user):
    seen.append(user)
    return len(seen)

counter = F.udf(remember, IntegerType())
fragile = F.udf(lambda amount: str(amount + 1))
padded = F.udf(lambda user: str(user) * 20)

by_domain = rows.groupBy(domain("mail")).count()  #= near
large = rows.where(is_large("amount")).repartition("id")  #= near
small = rows.where(~is_large("amount")).repartition("id")  #= near
by_region = rows.withColumn("region", region("user")).dropDuplicates(["region"])  #= near
with_region = rows.withColumn("region", region("user")).where(F.col("region").isNull()).repartition("id")  #= near
counted = rows.groupBy(counter("user")).count()  #= near
after_state = rows.repartition(len(seen) + 3)  #= count
guarded = rows.where("amount is not null").groupBy(fragile("amount")).count()  #= near
wide = rows.select(padded("user").alias("p"), "id").where("id < 20000").repartition("id")  #= near
rows.withColumn("d", domain("mail")).write.partitionBy("d").parquet("out/domains")  #= near-files out/domains
spark.stop()
