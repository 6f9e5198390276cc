/** A job of one session. Each query is some lines, and one that Spark refuses costs only itself. */
export function sqlJob(name, settings, setUp, queries) {
  const configs = Object.entries(settings).map(([key, value]) => `.config("spark.sql.${key}", "${value}")`);
  const lines = [
    `val spark = org.apache.spark.sql.SparkSession.builder().master("local[1]")${configs.join("")}.getOrCreate()`,
    ...setUp,
    ...queries.flatMap((query, index) => [
      `def query${index}(): Unit = {`,
      ...query.map((line) => `  ${line}`),
      "}",
      `query${index}() //= attempt`,
    ]),
    "spark.stop()",
  ];
  return `package ${name}

object Job {
  def main(args: Array[String]): Unit = {
${lines.map((line) => `    ${line}\n`).join("")}  }
}
`;
}
