import { MIB } from "./dice";

const INPUT = "mapreduce.input.fileinputformat";

export function collections(dice) {
  return dice.times(12, () => {
    const [start, length, step] = [dice.int(-20, 20), dice.int(0, 30), dice.pick(1, 2, 3, 7, -1, -4)];
    const slices = dice.chance(0.2) ? "" : `, ${dice.int(1, 12)}`;
    const range = (suffix) =>
      `(${start}${suffix}) ${dice.pick("to", "until")} (${start + length * Math.sign(step)}${suffix}) by (${step}${suffix})`;
    const list = `${dice.pick("List", "Vector", "Array")}[Int](${dice.times(length, () => dice.int(0, 9))})`;
    const call = dice.pick(
      `parallelize(${range("")}${slices})`,
      `makeRDD(${range("L")}${slices})`,
      `parallelize(${list}${slices})`,
      `range(${start}, ${start + length}, ${Math.abs(step)}${slices})`,
    );
    return `val ${dice.name("c")} = sc.${call} //= records`;
  });
}

export function lines(dice) {
  return dice.times(10, () => {
    const name = dice.name("t");
    const ending = dice.pick(["\n"], ["\r\n"], ["\r"], ["\n", "\r\n", "\r"]);
    const line = () =>
      dice.times(dice.int(0, 4), () => dice.pick("a", "bc", "é", "分", " ", "xxxxxxxxx")).join("") +
      dice.pick(...ending);
    dice.texts[`lines/${name}.txt`] =
      (dice.chance(0.15) ? "\ufeff" : "") + dice.times(dice.int(1, 9), line).join("") + dice.pick("", "end");
    return `val ${name} = sc.textFile("lines/${name}.txt", ${dice.int(0, 14)}) //= records`;
  });
}

export function files(dice) {
  const settings = [
    dice.chance(0.3) &&
      `sc.hadoopConfiguration.setLong("${dice.pick(`${INPUT}.split.minsize`, "mapred.min.split.size")}", ${dice.int(1, 90) * MIB}L)`,
    dice.chance(0.4) &&
      `sc.hadoopConfiguration.set("${dice.pick(`${INPUT}.split.maxsize`, "mapred.max.split.size")}", "${dice.int(5, 60) * MIB}")`,
  ];
  const reads = dice.times(9, () => {
    const root = `files/${dice.name("d")}`;
    dice.times(2, (index) => dice.folder(`${root}/p${index}`));
    const path = () =>
      `"${dice.pick(`${root}/p0`, `${root}/*`, `${root}/p[01]/f0*`, `${root}/{p0,p1}/f*`, `${root}/p0,${root}/p1`, `${root}/p?`)}"`;
    const least = () => dice.pick("", `, ${dice.int(1, 8)}`, `, ${dice.int(1, 60)}`);
    const calls = [
      `textFile(${path()}${least()})`,
      `textFile(${path()}${least()})`,
      dice.pick(
        `newAPIHadoopFile[LongWritable, Text, org.apache.hadoop.mapreduce.lib.input.TextInputFormat](${path()})`,
        `objectFile[String](${path()}${least()})`,
        `binaryRecords(${path()}, ${dice.pick(1000, 4096, 777)})`,
      ),
      `${dice.pick("wholeTextFiles", "binaryFiles")}(${path()}${least()})`,
    ];
    return calls.map((call) => `val ${dice.name("f")} = sc.${call} //= count`);
  });
  return [...settings.filter(Boolean), ...reads.flat()];
}

/** Each takes and gives an RDD[(Int, Int)]. */
function step(dice, other) {
  const n = () => dice.pick(1, 2, 3, 3, 4, 5, 8, 31);
  const target = () => dice.pick("", "", `, ${n()}`);
  const merged = ".mapValues(_.hashCode % 97)";
  return dice.pick(
    `.map { case (k, v) => (k * ${dice.int(1, 5)} % 11 - 3, v + 1) }`,
    `.filter(_._2 % ${dice.int(2, 4)} != 0)`,
    ".mapValues(v => v * v % 13)",
    ".flatMapValues(v => List.fill(v.abs % 3)(v))",
    `.mapPartitions(_.map(p => (p._1, -p._2)), ${dice.chance(0.5)})`,
    `.reduceByKey(_ + _${target()})`,
    `.reduceByKey(new HashPartitioner(${n()}), _ max _)`,
    `.foldByKey(0${target()})(_ + _)`,
    `.aggregateByKey(List.empty[Int]${target()})(_ :+ _, _ ++ _).mapValues(_.sum)`,
    `.groupByKey(${dice.pick("", n())}).mapValues(_.size)`,
    `.partitionBy(new HashPartitioner(${n()}))`,
    `.repartitionAndSortWithinPartitions(new HashPartitioner(${n()}))`,
    `.distinct(${dice.pick("", "", n())})`,
    `.coalesce(${n()})`,
    `.repartition(${n()})`,
    `.sortByKey(${dice.chance(0.7)}${target()})`,
    `.union(${other})`,
    `.union(${other})`,
    `.reduceByKey(_ + _).${dice.pick("join", "leftOuterJoin", "rightOuterJoin", "fullOuterJoin")}(${other}${target()})${merged}`,
    `.cogroup(${other}${target()}).mapValues(p => p._1.sum - p._2.size)`,
    `.${dice.pick("subtract", "subtractByKey", "intersection")}(${other}${target()})`,
    `.sample(false, 0.${dice.int(2, 8)}, ${dice.int(1, 99)})`,
    ".zipWithIndex().map { case ((k, _), i) => (k, 1) }",
  );
}

function chain(dice, length, mark, after = () => []) {
  const pool = [];
  return dice
    .times(length, (index) => {
      const name = dice.name("r");
      const source = `sc.parallelize(1 to ${dice.int(0, 40)}, ${dice.pick(1, 2, 3, 4, 5, 12, 35)}).map(x => (x % ${dice.int(1, 9)}, x))`;
      const value =
        index < 2 || dice.chance(0.2) ? source : dice.pick(...pool) + step(dice, dice.pick(...pool));
      pool.push(name);
      if (pool.length > 5) pool.shift();
      return [`val ${name} = ${value} //= ${mark}`, ...after(name)];
    })
    .flat();
}

export function records(dice) {
  return chain(dice, 14, "bag");
}

export function tasks(dice) {
  const action = (name) =>
    dice.pick(
      "count()",
      "collect()",
      `take(${dice.int(1, 30)})`,
      "isEmpty()",
      "countByKey()",
      "countByValue()",
      "lookup(1)",
      "top(2)",
      "cache().count()",
      "treeAggregate(0)(_ + _._2, _ + _)",
      `saveAsTextFile("out/${name}")`,
    );
  return chain(dice, 24, "keyed", (name) => (dice.chance(0.6) ? [`${name}.${action(name)} //= tasks`] : []));
}
