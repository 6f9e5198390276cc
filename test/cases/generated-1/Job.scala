import org.apache.hadoop.io.{LongWritable, Text}
import org.apache.spark.HashPartitioner
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions.{broadcast, max, sum}
import org.apache.spark.sql.types.StructType

object Job {
  def part0(): Unit = {
    val spark = SparkSession.builder().master("local[5, 2]").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    val c0 = sc.range(11, 30, 2, 12) //= records
    val c1 = sc.parallelize(List[Int](8,1,1,9,2,5,9,2,7), 11) //= records
    val c2 = sc.parallelize((4) to (23) by (1), 8) //= records
    val c3 = sc.parallelize((-17) until (-12) by (2), 11) //= records
    val c4 = sc.parallelize(List[Int](4,0,6,9,1,7,3,2,5,3,7,6,3,3,5,9,8), 5) //= records
    val c5 = sc.makeRDD((9L) to (-14L) by (-1L), 3) //= records
    val c6 = sc.parallelize(List[Int](6,6,1,8,5,7,9,3,2,6,9,2,8,9,7,8,1,1,2,7,2,4,9,3,3,1), 3) //= records
    val c7 = sc.parallelize((20) until (20) by (3), 8) //= records
    val c8 = sc.makeRDD((-10L) to (-37L) by (-4L), 9) //= records
    val c9 = sc.parallelize((-13) until (-7) by (2), 4) //= records
    val c10 = sc.makeRDD((5L) to (9L) by (3L), 1) //= records
    val c11 = sc.parallelize((20) until (21) by (2), 4) //= records
    spark.stop()
  }

  def part1(): Unit = {
    val spark = SparkSession.builder().master("local[5, 2]").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    val t12 = sc.textFile("lines/t12.txt", 8) //= records
    val t13 = sc.textFile("lines/t13.txt", 8) //= records
    val t14 = sc.textFile("lines/t14.txt", 10) //= records
    val t15 = sc.textFile("lines/t15.txt", 3) //= records
    val t16 = sc.textFile("lines/t16.txt", 3) //= records
    val t17 = sc.textFile("lines/t17.txt", 0) //= records
    val t18 = sc.textFile("lines/t18.txt", 1) //= records
    val t19 = sc.textFile("lines/t19.txt", 6) //= records
    val t20 = sc.textFile("lines/t20.txt", 3) //= records
    val t21 = sc.textFile("lines/t21.txt", 13) //= records
    spark.stop()
  }

  def part2(): Unit = {
    val spark = SparkSession.builder().master("local").config("spark.hadoopRDD.ignoreEmptySplits", "false").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    sc.hadoopConfiguration.set("mapreduce.input.fileinputformat.split.maxsize", "54525952")
    val f23 = sc.textFile("files/d22/p0") //= count
    val f24 = sc.textFile("files/d22/*", 7) //= count
    val f25 = sc.objectFile[String]("files/d22/*") //= count
    val f26 = sc.wholeTextFiles("files/d22/p[01]/f0*") //= count
    val f28 = sc.textFile("files/d27/*", 1) //= count
    val f29 = sc.textFile("files/d27/p0") //= count
    val f30 = sc.binaryRecords("files/d27/p0", 777) //= count
    val f31 = sc.wholeTextFiles("files/d27/p?", 25) //= count
    val f33 = sc.textFile("files/d32/p[01]/f0*", 5) //= count
    val f34 = sc.textFile("files/d32/p0,files/d32/p1", 3) //= count
    val f35 = sc.binaryRecords("files/d32/*", 1000) //= count
    val f36 = sc.binaryFiles("files/d32/p[01]/f0*", 21) //= count
    val f38 = sc.textFile("files/d37/p0,files/d37/p1", 59) //= count
    val f39 = sc.textFile("files/d37/p?", 6) //= count
    val f40 = sc.newAPIHadoopFile[LongWritable, Text, org.apache.hadoop.mapreduce.lib.input.TextInputFormat]("files/d37/p0,files/d37/p1") //= count
    val f41 = sc.wholeTextFiles("files/d37/{p0,p1}/f*", 8) //= count
    val f43 = sc.textFile("files/d42/*", 9) //= count
    val f44 = sc.textFile("files/d42/p0", 1) //= count
    val f45 = sc.objectFile[String]("files/d42/{p0,p1}/f*", 7) //= count
    val f46 = sc.binaryFiles("files/d42/*", 3) //= count
    val f48 = sc.textFile("files/d47/p[01]/f0*", 52) //= count
    val f49 = sc.textFile("files/d47/{p0,p1}/f*", 37) //= count
    val f50 = sc.objectFile[String]("files/d47/{p0,p1}/f*", 4) //= count
    val f51 = sc.wholeTextFiles("files/d47/p?", 32) //= count
    val f53 = sc.textFile("files/d52/p?", 13) //= count
    val f54 = sc.textFile("files/d52/*", 38) //= count
    val f55 = sc.objectFile[String]("files/d52/{p0,p1}/f*", 7) //= count
    val f56 = sc.binaryFiles("files/d52/p0,files/d52/p1", 30) //= count
    val f58 = sc.textFile("files/d57/{p0,p1}/f*", 7) //= count
    val f59 = sc.textFile("files/d57/p[01]/f0*", 3) //= count
    val f60 = sc.newAPIHadoopFile[LongWritable, Text, org.apache.hadoop.mapreduce.lib.input.TextInputFormat]("files/d57/*") //= count
    val f61 = sc.binaryFiles("files/d57/*", 2) //= count
    val f63 = sc.textFile("files/d62/p[01]/f0*") //= count
    val f64 = sc.textFile("files/d62/p0,files/d62/p1", 4) //= count
    val f65 = sc.newAPIHadoopFile[LongWritable, Text, org.apache.hadoop.mapreduce.lib.input.TextInputFormat]("files/d62/p0") //= count
    val f66 = sc.wholeTextFiles("files/d62/p0", 51) //= count
    spark.stop()
  }

  def part3(): Unit = {
    val spark = SparkSession.builder().master("local[2]").config("spark.default.parallelism", "1").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    sc.hadoopConfiguration.setLong("mapreduce.input.fileinputformat.split.minsize", 89128960L)
    val f68 = sc.textFile("files/d67/p?", 1) //= count
    val f69 = sc.textFile("files/d67/p?") //= count
    val f70 = sc.objectFile[String]("files/d67/{p0,p1}/f*") //= count
    val f71 = sc.binaryFiles("files/d67/p[01]/f0*", 46) //= count
    val f73 = sc.textFile("files/d72/p0,files/d72/p1", 59) //= count
    val f74 = sc.textFile("files/d72/p?", 2) //= count
    val f75 = sc.objectFile[String]("files/d72/p0", 3) //= count
    val f76 = sc.wholeTextFiles("files/d72/p?", 4) //= count
    val f78 = sc.textFile("files/d77/*", 3) //= count
    val f79 = sc.textFile("files/d77/p[01]/f0*", 6) //= count
    val f80 = sc.binaryRecords("files/d77/p0", 777) //= count
    val f81 = sc.binaryFiles("files/d77/p0,files/d77/p1", 22) //= count
    val f83 = sc.textFile("files/d82/*") //= count
    val f84 = sc.textFile("files/d82/p0") //= count
    val f85 = sc.newAPIHadoopFile[LongWritable, Text, org.apache.hadoop.mapreduce.lib.input.TextInputFormat]("files/d82/p0") //= count
    val f86 = sc.binaryFiles("files/d82/p?", 32) //= count
    val f88 = sc.textFile("files/d87/p?", 4) //= count
    val f89 = sc.textFile("files/d87/*", 49) //= count
    val f90 = sc.binaryRecords("files/d87/{p0,p1}/f*", 4096) //= count
    val f91 = sc.binaryFiles("files/d87/p0,files/d87/p1", 6) //= count
    val f93 = sc.textFile("files/d92/p[01]/f0*") //= count
    val f94 = sc.textFile("files/d92/*", 7) //= count
    val f95 = sc.binaryRecords("files/d92/{p0,p1}/f*", 4096) //= count
    val f96 = sc.binaryFiles("files/d92/{p0,p1}/f*") //= count
    val f98 = sc.textFile("files/d97/p[01]/f0*", 38) //= count
    val f99 = sc.textFile("files/d97/p?") //= count
    val f100 = sc.binaryRecords("files/d97/p0,files/d97/p1", 1000) //= count
    val f101 = sc.wholeTextFiles("files/d97/p?") //= count
    val f103 = sc.textFile("files/d102/p[01]/f0*") //= count
    val f104 = sc.textFile("files/d102/{p0,p1}/f*", 60) //= count
    val f105 = sc.objectFile[String]("files/d102/p0", 48) //= count
    val f106 = sc.wholeTextFiles("files/d102/p[01]/f0*", 43) //= count
    val f108 = sc.textFile("files/d107/p0", 26) //= count
    val f109 = sc.textFile("files/d107/p[01]/f0*", 13) //= count
    val f110 = sc.objectFile[String]("files/d107/*", 2) //= count
    val f111 = sc.wholeTextFiles("files/d107/*") //= count
    spark.stop()
  }

  def part4(): Unit = {
    val spark = SparkSession.builder().master("local[2]").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    val r112 = sc.parallelize(1 to 24, 2).map(x => (x % 1, x)) //= bag
    val r113 = sc.parallelize(1 to 3, 3).map(x => (x % 7, x)) //= bag
    val r114 = sc.parallelize(1 to 15, 5).map(x => (x % 4, x)) //= bag
    val r115 = r113.reduceByKey(new HashPartitioner(1), _ max _) //= bag
    val r116 = r112.subtract(r113) //= bag
    val r117 = r115.mapPartitions(_.map(p => (p._1, -p._2)), false) //= bag
    val r118 = r115.flatMapValues(v => List.fill(v.abs % 3)(v)) //= bag
    val r119 = r118.reduceByKey(_ + _) //= bag
    val r120 = r116.sortByKey(true) //= bag
    val r121 = r120.map { case (k, v) => (k * 3 % 11 - 3, v + 1) } //= bag
    val r122 = r117.flatMapValues(v => List.fill(v.abs % 3)(v)) //= bag
    val r123 = r120.sample(false, 0.8, 1) //= bag
    val r124 = r123.zipWithIndex().map { case ((k, _), i) => (k, 1) } //= bag
    val r125 = r123.union(r120) //= bag
    spark.stop()
  }

  def part5(): Unit = {
    val spark = SparkSession.builder().master("local[2]").config("spark.default.parallelism", "3").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    val r126 = sc.parallelize(1 to 39, 35).map(x => (x % 9, x)) //= bag
    val r127 = sc.parallelize(1 to 6, 2).map(x => (x % 1, x)) //= bag
    val r128 = r126.flatMapValues(v => List.fill(v.abs % 3)(v)) //= bag
    val r129 = r128.cogroup(r126).mapValues(p => p._1.sum - p._2.size) //= bag
    val r130 = r126.aggregateByKey(List.empty[Int], 4)(_ :+ _, _ ++ _).mapValues(_.sum) //= bag
    val r131 = r126.mapValues(v => v * v % 13) //= bag
    val r132 = r128.reduceByKey(new HashPartitioner(31), _ max _) //= bag
    val r133 = r132.mapPartitions(_.map(p => (p._1, -p._2)), true) //= bag
    val r134 = r131.flatMapValues(v => List.fill(v.abs % 3)(v)) //= bag
    val r135 = r134.cogroup(r131, 3).mapValues(p => p._1.sum - p._2.size) //= bag
    val r136 = r135.reduceByKey(_ + _).leftOuterJoin(r134).mapValues(_.hashCode % 97) //= bag
    val r137 = r135.partitionBy(new HashPartitioner(3)) //= bag
    val r138 = r133.reduceByKey(_ + _) //= bag
    val r139 = sc.parallelize(1 to 8, 4).map(x => (x % 8, x)) //= bag
    spark.stop()
  }

  def part6(): Unit = {
    val spark = SparkSession.builder().master("local[3]").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    val r140 = sc.parallelize(1 to 21, 3).map(x => (x % 3, x)) //= keyed
    r140.treeAggregate(0)(_ + _._2, _ + _) //= tasks
    val r141 = sc.parallelize(1 to 30, 35).map(x => (x % 1, x)) //= keyed
    r141.isEmpty() //= tasks
    val r142 = r140.sample(false, 0.3, 56) //= keyed
    r142.lookup(1) //= tasks
    val r143 = r142.repartitionAndSortWithinPartitions(new HashPartitioner(4)) //= keyed
    r143.isEmpty() //= tasks
    val r144 = r140.aggregateByKey(List.empty[Int])(_ :+ _, _ ++ _).mapValues(_.sum) //= keyed
    r144.countByValue() //= tasks
    val r145 = sc.parallelize(1 to 36, 12).map(x => (x % 7, x)) //= keyed
    r145.top(2) //= tasks
    val r146 = sc.parallelize(1 to 17, 5).map(x => (x % 2, x)) //= keyed
    r146.isEmpty() //= tasks
    val r147 = r142.filter(_._2 % 4 != 0) //= keyed
    r147.lookup(1) //= tasks
    val r148 = r143.distinct() //= keyed
    r148.treeAggregate(0)(_ + _._2, _ + _) //= tasks
    val r149 = r148.cogroup(r148).mapValues(p => p._1.sum - p._2.size) //= keyed
    val r150 = r147.foldByKey(0)(_ + _) //= keyed
    r150.saveAsTextFile("out/r150") //= tasks
    val r151 = r149.foldByKey(0)(_ + _) //= keyed
    r151.countByKey() //= tasks
    val r152 = sc.parallelize(1 to 31, 5).map(x => (x % 7, x)) //= keyed
    r152.collect() //= tasks
    val r153 = r150.reduceByKey(new HashPartitioner(31), _ max _) //= keyed
    r153.take(6) //= tasks
    val r154 = r152.mapPartitions(_.map(p => (p._1, -p._2)), false) //= keyed
    r154.take(29) //= tasks
    val r155 = r153.reduceByKey(_ + _) //= keyed
    r155.collect() //= tasks
    val r156 = r154.sortByKey(true) //= keyed
    r156.cache().count() //= tasks
    val r157 = r152.groupByKey(8).mapValues(_.size) //= keyed
    r157.countByValue() //= tasks
    val r158 = r154.mapValues(v => v * v % 13) //= keyed
    val r159 = r156.map { case (k, v) => (k * 2 % 11 - 3, v + 1) } //= keyed
    r159.top(2) //= tasks
    val r160 = r158.flatMapValues(v => List.fill(v.abs % 3)(v)) //= keyed
    r160.saveAsTextFile("out/r160") //= tasks
    val r161 = r157.zipWithIndex().map { case ((k, _), i) => (k, 1) } //= keyed
    val r162 = r159.sortByKey(true, 31) //= keyed
    val r163 = r162.mapValues(v => v * v % 13) //= keyed
    spark.stop()
  }

  def part7(): Unit = {
    val spark = SparkSession.builder().master("local").config("spark.hadoopRDD.ignoreEmptySplits", "false").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    val r164 = sc.parallelize(1 to 24, 5).map(x => (x % 9, x)) //= keyed
    val r165 = sc.parallelize(1 to 32, 1).map(x => (x % 6, x)) //= keyed
    r165.countByKey() //= tasks
    val r166 = sc.parallelize(1 to 28, 4).map(x => (x % 7, x)) //= keyed
    r166.lookup(1) //= tasks
    val r167 = r165.mapPartitions(_.map(p => (p._1, -p._2)), false) //= keyed
    r167.take(2) //= tasks
    val r168 = r164.flatMapValues(v => List.fill(v.abs % 3)(v)) //= keyed
    val r169 = r167.cogroup(r168).mapValues(p => p._1.sum - p._2.size) //= keyed
    val r170 = sc.parallelize(1 to 29, 12).map(x => (x % 6, x)) //= keyed
    r170.take(17) //= tasks
    val r171 = r166.foldByKey(0)(_ + _) //= keyed
    r171.top(2) //= tasks
    val r172 = r171.groupByKey().mapValues(_.size) //= keyed
    r172.countByValue() //= tasks
    val r173 = r168.cogroup(r169).mapValues(p => p._1.sum - p._2.size) //= keyed
    r173.top(2) //= tasks
    val r174 = r170.subtract(r173) //= keyed
    val r175 = sc.parallelize(1 to 13, 3).map(x => (x % 8, x)) //= keyed
    val r176 = sc.parallelize(1 to 23, 3).map(x => (x % 8, x)) //= keyed
    val r177 = r175.groupByKey(1).mapValues(_.size) //= keyed
    r177.count() //= tasks
    val r178 = r173.filter(_._2 % 2 != 0) //= keyed
    r178.take(1) //= tasks
    val r179 = r176.cogroup(r177).mapValues(p => p._1.sum - p._2.size) //= keyed
    r179.count() //= tasks
    val r180 = sc.parallelize(1 to 34, 5).map(x => (x % 7, x)) //= keyed
    val r181 = sc.parallelize(1 to 5, 5).map(x => (x % 1, x)) //= keyed
    val r182 = sc.parallelize(1 to 32, 3).map(x => (x % 3, x)) //= keyed
    val r183 = sc.parallelize(1 to 20, 5).map(x => (x % 1, x)) //= keyed
    r183.count() //= tasks
    val r184 = r179.zipWithIndex().map { case ((k, _), i) => (k, 1) } //= keyed
    val r185 = r182.foldByKey(0)(_ + _) //= keyed
    val r186 = r185.foldByKey(0, 31)(_ + _) //= keyed
    val r187 = sc.parallelize(1 to 22, 3).map(x => (x % 5, x)) //= keyed
    r187.count() //= tasks
    spark.stop()
  }

  def part8(): Unit = {
    val spark = SparkSession.builder().master("local[3]").config("spark.hadoopRDD.ignoreEmptySplits", "true").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    val schema = new StructType().add("value", "string")
    spark.conf.set("spark.sql.files.maxPartitionNum", "4")
    val s189 = spark.read.schema(schema).csv("scans/s188/dt=1") //= count
    val s190 = spark.read.schema(schema).csv("scans/s188/dt=2/f*") //= count
    val s191 = spark.read.schema(schema).csv("scans/s188") //= count
    val s192 = spark.read.schema(schema).csv("scans/s188").where("dt IN (3, 2)") //= count
    val s194 = spark.read.schema(schema).option("multiLine", true).json("scans/s193/dt=1") //= count
    val s195 = spark.read.schema(schema).option("multiLine", true).json("scans/s193/dt=2/f*") //= count
    val s196 = spark.read.schema(schema).option("multiLine", true).json("scans/s193") //= count
    val s197 = spark.read.schema(schema).option("multiLine", true).json("scans/s193").where("dt = 2") //= count
    val s199 = spark.read.schema(schema).json("scans/s198/dt=1") //= count
    val s200 = spark.read.schema(schema).json("scans/s198/dt=2/f*") //= count
    val s201 = spark.read.schema(schema).json("scans/s198") //= count
    val s202 = spark.read.schema(schema).json("scans/s198").where("dt = 1") //= count
    val s204 = spark.read.text("scans/s203/dt=1") //= count
    val s205 = spark.read.text("scans/s203/dt=2/f*") //= count
    val s206 = spark.read.text("scans/s203") //= count
    val s207 = spark.read.text("scans/s203").where("dt BETWEEN 2 AND 4") //= count
    val s209 = spark.read.schema(schema).csv("scans/s208/dt=1") //= count
    val s210 = spark.read.schema(schema).csv("scans/s208/dt=2/f*") //= count
    val s211 = spark.read.schema(schema).csv("scans/s208") //= count
    val s212 = spark.read.schema(schema).csv("scans/s208").where("dt = 4") //= count
    val s214 = spark.read.text("scans/s213/dt=1") //= count
    val s215 = spark.read.text("scans/s213/dt=2/f*") //= count
    val s216 = spark.read.text("scans/s213") //= count
    val s217 = spark.read.text("scans/s213").where("dt = 4") //= count
    val s219 = spark.read.schema(schema).option("multiLine", true).json("scans/s218/dt=1") //= count
    val s220 = spark.read.schema(schema).option("multiLine", true).json("scans/s218/dt=2/f*") //= count
    val s221 = spark.read.schema(schema).option("multiLine", true).json("scans/s218") //= count
    val s222 = spark.read.schema(schema).option("multiLine", true).json("scans/s218").where("dt = 3 OR value = 'x'") //= count
    spark.stop()
  }

  def part9(): Unit = {
    val spark = SparkSession.builder().master("local[3]").config("spark.default.parallelism", "9").getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    spark.conf.set("spark.sql.shuffle.partitions", 6)
    spark.conf.set("spark.sql.files.openCostInBytes", "8388608")
    spark.conf.set("spark.sql.files.minPartitionNum", "11")
    spark.conf.set("spark.sql.adaptive.enabled", false)
    val q223 = spark.range(7).withColumn("v", $"id" % 2) //= count
    val q224 = q223.coalesce(3) //= count
    val q225 = q224.filter($"id" > 1) //= count
    q225.collect() //= tasks
    val q226 = spark.range(7).withColumn("v", $"id" % 2) //= count
    val q227 = q226.withColumn("v", $"v" + 1) //= count
    val q228 = q227.coalesce(1) //= count
    q228.count() //= tasks
    val q229 = (1 to 8).map(x => (x.toLong, x % 4L)).toDF("id", "v") //= count
    val q230 = q229.union(spark.range(0).withColumn("v", $"id" % 2)) //= count
    val q231 = q230.repartition(3, $"id") //= count
    q230.collect() //= tasks
    val q232 = sc.parallelize(1 to 20, 3).map(x => (x.toLong, x % 4L)).toDF("id", "v") //= count
    val q233 = q232.join(spark.range(0).withColumn("v", $"id" % 2).toDF("id", "w"), Seq("id"), "left_outer").select("id", "v") //= count
    val q234 = q233.join(spark.range(0, 15, 1, 6).withColumn("v", $"id" % 3).toDF("id", "w"), Seq("id"), "leftsemi").select("id", "v") //= count
    q234.write.json("out/q234") //= tasks
    val q235 = spark.range(6).withColumn("v", $"id" % 2) //= count
    val q236 = q235.agg(max("id").as("id"), sum("v").as("v")) //= count
    val q237 = q236.sample(false, 0.5, 1) //= count
    q237.write.json("out/q237") //= tasks
    val q238 = spark.range(0, 15, 1, 3).withColumn("v", $"id" % 3) //= count
    val q239 = q238.join((1 to 8).map(x => (x.toLong, x % 4L)).toDF("id", "v").toDF("id", "w"), Seq("id"), "left_outer").select("id", "v") //= count
    val q240 = q239.repartition(1, $"id") //= count
    q239.collect() //= tasks
    val q241 = spark.range(0, 1, 1, 1).withColumn("v", $"id" % 3) //= count
    val q242 = q241.orderBy($"v") //= count
    val q243 = q242.repartition(9) //= count
    q243.write.json("out/q243") //= tasks
    spark.stop()
  }

  def part10(): Unit = {
    val spark = SparkSession.builder().master("local").enableHiveSupport().getOrCreate()
    val sc = spark.sparkContext
    import spark.implicits._
    spark.conf.set("spark.sql.hive.caseSensitiveInferenceMode", "NEVER_INFER")
    spark.conf.set("spark.sql.files.maxPartitionNum", "1")
    spark.sql("MSCK REPAIR TABLE h244_days")
    val h245 = spark.table("h244") //= count
    val h246 = spark.table("h244_days") //= count
    val h247 = spark.sql("SELECT value FROM h244_days WHERE dt <> 2 AND value <> 'x'") //= count
    val h248 = spark.sql("WITH t AS (SELECT dt AS d, value FROM h244_days) SELECT value FROM t WHERE t.d >= 3 UNION ALL SELECT value FROM h244") //= count
    val h249 = spark.table("h244_days").filter("dt <> 1 AND value <> 'x'") //= count
    spark.sql("MSCK REPAIR TABLE h250_days")
    val h251 = spark.table("h250") //= count
    val h252 = spark.table("h250_days") //= count
    val h253 = spark.sql("SELECT value FROM h250_days WHERE dt > 2") //= count
    val h254 = spark.sql("WITH t AS (SELECT dt AS d, value FROM h250_days) SELECT value FROM t WHERE t.d >= 2 UNION ALL SELECT value FROM h250") //= count
    val h255 = spark.table("h250_days").filter("dt IN (4, 3)") //= count
    spark.sql("MSCK REPAIR TABLE h256_days")
    val h257 = spark.table("h256") //= count
    val h258 = spark.table("h256_days") //= count
    val h259 = spark.sql("SELECT value FROM h256_days WHERE dt = 2 OR value = 'x'") //= count
    val h260 = spark.sql("WITH t AS (SELECT dt AS d, value FROM h256_days) SELECT value FROM t WHERE t.d >= 2 UNION ALL SELECT value FROM h256") //= count
    val h261 = spark.table("h256_days").filter("NOT dt <= 2") //= count
    spark.stop()
  }

  def main(args: Array[String]): Unit = {
    part0()
    part1()
    part2()
    part3()
    part4()
    part5()
    part6()
    part7()
    part8()
    part9()
    part10()
  }
}
