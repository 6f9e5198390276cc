// Measures each figure of docs/performance.md beside its baseline. Usage: npm run bench -- [NAME|FOLDER...]
import fs from "node:fs";
import os from "node:os";
import { coldPredict, largeListing, packageSize, simulation } from "./commands";
import { busyServer, keystrokes, largeFolder, largeWorkspace, manyDocuments, memory } from "./editor";
import { growth, manyPartitions } from "./growth";
import { repository } from "./repository";
import { tableLogs } from "./table-logs";

const BENCHMARKS = {
  keystrokes,
  largeFolder,
  largeWorkspace,
  manyDocuments,
  busyServer,
  memory,
  growth,
  manyPartitions,
  coldPredict,
  simulation,
  largeListing,
  tableLogs,
  packageSize,
};

// With it, Node reads certificates as it starts, which makes the baseline three times slower.
delete process.env.NODE_EXTRA_CA_CERTS;

async function main(names) {
  console.log(`${os.availableParallelism()} cores of ${os.cpus()[0].model}, Node ${process.version}\n`);
  console.log("| Work | Measured | Baseline | Ratio | Target |\n|---|---|---|---|---|");
  for (const [name, benchmark] of Object.entries(BENCHMARKS)) {
    if (names.length > 0 && !names.includes(name)) continue;
    for (const row of await benchmark()) print(row);
  }
  for (const folder of names.filter((name) => !BENCHMARKS[name] && fs.existsSync(name)))
    (await repository(folder)).forEach(print);
}

function print(row) {
  console.log(`| ${row.join(" | ")} |`);
}

void main(process.argv.slice(2));
