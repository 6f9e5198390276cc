// Compares the product with real Spark. docs/accuracy.md describes the options.
import fs from "node:fs";
import { parseArgs } from "node:util";
import { judge, unpack } from "../support/cases";
import { place, recordCase, recordedAnswers, recordTogether } from "./recording";
import { sparkJars, versionOf } from "./releases";
import { printFindings, printTable } from "./scoreboard";
import { SUITES } from "./suites";

const { values: options, positionals: caseFolders } = parseArgs({
  allowPositionals: true,
  options: {
    spark: { type: "string", default: process.env.SPARK_HOME ? "" : "3.5.5" },
    suite: { type: "string", default: "rdds,scans" },
    seed: { type: "string", default: "1" },
    jobs: { type: "string", default: "5" },
    listed: { type: "boolean" },
    hidden: { type: "boolean" },
    recorded: { type: "boolean" },
    verbose: { type: "boolean" },
  },
});

function chosenSuites(version) {
  const seeds = Array.from({ length: Number(options.jobs) }, (_, index) => Number(options.seed) + index);
  return options.suite.split(",").map((name) => {
    if (!SUITES[name]) throw new Error(`No suite "${name}". There are: ${Object.keys(SUITES).join(", ")}`);
    const { subject, cases, data, record } = SUITES[name];
    const dataSets = data?.();
    const folders = cases(seeds, version).map(([label, files]) => place(`${name}-${label}`, files, dataSets));
    return { subject, folders, dataSets, record };
  });
}

/** Generated cases are run once for each version, and written ones every time. */
async function record(release, version, suites) {
  const dueOf = ({ folders, isWritten }) =>
    folders.filter((folder) => isWritten || !recordedAnswers(folder, version));
  for (const suite of suites.filter((each) => each.record && dueOf(each).length > 0))
    await suite.record(sparkJars(release), dueOf(suite));
  for (const folder of suites.filter(({ dataSets }) => !dataSets).flatMap(dueOf))
    await recordCase(sparkJars(release), folder);
  const sharing = suites.filter((suite) => suite.dataSets && dueOf(suite).length > 0);
  const dataSets = new Set(sharing.flatMap((suite) => suite.dataSets));
  if (sharing.length > 0) await recordTogether(sparkJars(release), sharing.flatMap(dueOf), dataSets);
}

async function judgeSuite(version, { subject, folders, isWritten }) {
  const results = [];
  for (const folder of folders) {
    const answers = recordedAnswers(folder, version);
    if (!answers) continue;
    const whole = isWritten ? unpack(folder) : fs.realpathSync(folder);
    const verdicts = await judge(whole, version, answers, options);
    const result = { version, subject, folder, verdicts, refusals: answers.filter(({ refused }) => refused) };
    printFindings(result, options.verbose);
    results.push(result);
  }
  return results;
}

async function main() {
  const written = { subject: "Cases", folders: caseFolders, isWritten: true };
  const results = [];
  for (const release of options.spark.split(",")) {
    const version = release || versionOf(sparkJars(release));
    const suites = caseFolders.length > 0 ? [written] : chosenSuites(version);
    if (!options.recorded) await record(release, version, suites);
    for (const suite of suites) results.push(...(await judgeSuite(version, suite)));
  }
  if (results.length === 0) throw new Error("No answers are recorded for these options");
  printTable(results);
  if (results.some(({ verdicts }) => verdicts.some(({ verdict }) => verdict === "wrong")))
    process.exitCode = 1;
}

main().catch((error) => {
  console.error(error.stack);
  process.exitCode = 2;
});
