/** A job of one session. Each query is some lines, and one that Spark refuses costs only itself. */
export function oneSessionJob(name, settings, setUp, queries, { cores = 1, imports = [] } = {}) {
  const configs = Object.entries(settings).map(([key, value]) => `.config("spark.sql.${key}", "${value}")`);
  const session = `${imports.includes("SparkSession") ? "" : "org.apache.spark.sql."}SparkSession`;
  const lines = [
    `val spark = ${session}.builder().master("local[${cores}]")${configs.join("")}.getOrCreate()`,
    ...setUp,
    ...queries.flatMap((query, index) => [
      `def query${index}(): Unit = {`,
      ...query.map((line) => `  ${line}`),
      "}",
      `query${index}() //= attempt`,
    ]),
    "spark.stop()",
  ];
  return [
    `package ${name}\n`,
    imports.map((each) => `import org.apache.spark.sql.${each}\n`).join(""),
    `object Job {\n  def main(args: Array[String]): Unit = {\n${lines.map((line) => `    ${line}\n`).join("")}  }\n}\n`,
  ]
    .filter(Boolean)
    .join("\n");
}
