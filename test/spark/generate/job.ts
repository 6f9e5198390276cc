import { Dice } from "./dice";
import { queries, scans, tables } from "./frames";
import { collections, files, lines, records, tasks } from "./rdds";

const HEAD = `import org.apache.hadoop.io.{LongWritable, Text}
import org.apache.spark.HashPartitioner
import org.apache.spark.sql.SparkSession
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions.{broadcast, max, sum}
import org.apache.spark.sql.types.StructType

object Job {`;

const KINDS = [collections, lines, files, files, records, records, tasks, tasks, scans, queries, tables];

/** The files of a case: a job of several parts, each with a session of its own, and its inputs. */
export function generateCase(seed) {
  const dice = new Dice(seed);
  const parts = KINDS.map((kind, index) => {
    const settings = [
      `master("${dice.pick("local", "local[2]", "local[3]", "local[*]", "local[5, 2]")}")`,
      dice.chance(0.3) && `config("spark.default.parallelism", "${dice.pick(1, 3, 4, 9)}")`,
      dice.chance(0.3) && `config("spark.hadoopRDD.ignoreEmptySplits", "${dice.chance(0.5)}")`,
      kind === tables && "enableHiveSupport()",
    ];
    const opening = [
      `val spark = SparkSession.builder().${settings.filter(Boolean).join(".")}.getOrCreate()`,
      "val sc = spark.sparkContext",
      "import spark.implicits._",
    ];
    return [
      `  def part${index}(): Unit = {`,
      ...[...opening, ...kind(dice), "spark.stop()"].map((line) => `    ${line}`),
      "  }",
      "",
    ].join("\n");
  });
  const main = `  def main(args: Array[String]): Unit = {\n${parts.map((_, index) => `    part${index}()\n`).join("")}  }\n}\n`;
  return {
    "Job.scala": [HEAD, ...parts, main].join("\n"),
    "case.json": `${JSON.stringify({ sparse: dice.sparse, texts: dice.texts })}\n`,
    "schema.hql": dice.ddl.map((statement) => `${statement};\n`).join(""),
  };
}
