// Compares the product with real Spark. docs/accuracy.md describes the options.
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { describeVerdict, judge, readJson, unpack } from "../support/cases";
import { writeFiles } from "../support/jobs";
import { generateCase } from "./generate/job";
import { askSpark, sparkJars, versionOf } from "./real-spark";

const VERDICTS = ["exact", "range", "unknown", "wrong"];

const { values: options, positionals: caseFolders } = parseArgs({
  allowPositionals: true,
  options: {
    spark: { type: "string", default: process.env.SPARK_HOME ? "" : "3.5.5" },
    seed: { type: "string", default: "1" },
    jobs: { type: "string", default: "5" },
    verbose: { type: "boolean" },
  },
});

/** Asks Spark unless the case holds its answers already, and keeps them there. */
async function answersFor(caseFolder, jars, mayReuse) {
  const [version, file] = [versionOf(jars), path.join(caseFolder, "truth.json")];
  const answers = (mayReuse && readJson(file)[version]) || (await askSpark(jars, unpack(caseFolder)));
  const blocks = Object.entries({ ...readJson(file), [version]: answers }).sort();
  const text = blocks.map(
    ([key, all]) => `"${key}": [\n${all.map((each) => JSON.stringify(each)).join(",\n")}\n]`,
  );
  fs.writeFileSync(file, `{\n${text.join(",\n")}\n}\n`);
  return answers;
}

/** Generated cases are kept under .cache by their content, so that a second run only judges them. */
function generated(seed) {
  const files = generateCase(seed);
  const folder = path.resolve(`.cache/generated/${seed}`);
  const job = path.join(folder, "Job.scala");
  if (fs.existsSync(job) && fs.readFileSync(job, "utf8") !== files["Job.scala"])
    fs.rmSync(folder, { recursive: true });
  writeFiles(folder, files);
  return folder;
}

async function main() {
  const seeds = Array.from({ length: Number(options.jobs) }, (_, index) => Number(options.seed) + index);
  const folders = caseFolders.length > 0 ? caseFolders : seeds.map(generated);
  const rows = [];
  for (const jars of options.spark.split(",").map(sparkJars)) {
    const verdicts = [];
    for (const folder of folders) {
      const own = await judge(
        unpack(folder),
        versionOf(jars),
        await answersFor(folder, jars, caseFolders.length === 0),
      );
      const shown = own.filter(
        ({ verdict }) => verdict === "wrong" || (options.verbose && verdict !== "exact"),
      );
      for (const each of shown)
        console.log(`${versionOf(jars)} ${path.relative(".", folder)}: ${describeVerdict(each)}`);
      verdicts.push(...own);
    }
    const counts = VERDICTS.map((kind) => verdicts.filter(({ verdict }) => verdict === kind).length);
    rows.push(`| ${[versionOf(jars), verdicts.length, ...counts].join(" | ")} |`);
    if (counts.at(-1) > 0) process.exitCode = 1;
  }
  console.log([`| Spark | Comparisons | ${VERDICTS.join(" | ")} |`, ...rows].join("\n"));
}

main().catch((error) => {
  console.error(
    String(error.stderr ?? error.stack)
      .split("\n")
      .filter((line) => !/ (INFO|WARN) |^\s+at /.test(line))
      .slice(-30)
      .join("\n"),
  );
  process.exitCode = 2;
});
