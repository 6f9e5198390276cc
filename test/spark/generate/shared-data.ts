/** SQL for a number from 0 up to a bound, which only the row's id and the salt decide. */
export function randomBelow(bound, salt, id = "id") {
  return `pmod(hash(${id}, '${salt}'), ${bound})`;
}

/** A job that writes tables into a folder, in a form that every release from Spark 2.4 on reads. */
export function writingJob(folder, tables) {
  const writes = tables.map(({ name, format, rows, files, partitionBy, compression, columns }) => {
    const calls = [
      `range(0, ${rows}, 1, ${files})`,
      `selectExpr(${columns.map((column) => JSON.stringify(`${column.sql} AS ${column.name}`)).join(", ")})`,
      "write",
      partitionBy &&
        `partitionBy(${[partitionBy]
          .flat()
          .map((column) => `"${column}"`)
          .join(", ")})`,
      format === "csv" && 'option("header", true)',
      format === "orc" && 'option("compression", "snappy")',
      compression && `option("compression", "${compression}")`,
      `${format}("${folder}/${name}")`,
    ];
    return `    spark.${calls.filter(Boolean).join(".")}\n`;
  });
  return `object Job {
  def main(args: Array[String]): Unit = {
    val spark = org.apache.spark.sql.SparkSession.builder().master("local[2]").getOrCreate()
${writes.join("")}    spark.stop()
  }
}
`;
}
