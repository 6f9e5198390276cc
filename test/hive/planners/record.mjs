// Asks real Hive how many mappers each query of queries.hql gets, and writes the answers to mappers.json.
// Usage: node record.mjs SPARK_JARS_DIR [EXTRA_JAR...], with JAVA_HOME set to a JDK 8.
// Hive 2.3 also needs org.apache.hive:hive-llap-client, which Spark does not ship.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const [jars, ...extraJars] = process.argv.slice(2).map((argument) => path.resolve(argument));
const hiveJar = fs.readdirSync(jars).find((name) => name.startsWith("hive-exec-"));
const version = hiveJar.match(/\d+\.\d+/)[0];
const work = fs.mkdtempSync(path.join(os.tmpdir(), "hive-planners-"));

function createWarehouse() {
  for (const [name, bytes] of Object.entries(JSON.parse(fs.readFileSync(here("files.json"), "utf8")))) {
    const file = path.join(work, "warehouse", name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, "");
    fs.truncateSync(file, bytes);
  }
}

function jdk(tool, ...args) {
  const program = process.env.JAVA_HOME ? path.join(process.env.JAVA_HOME, "bin", tool) : tool;
  const classPath = [".", path.join(jars, "*"), ...extraJars].join(path.delimiter);
  return execFileSync(program, ["-cp", classPath, ...args], { cwd: work, encoding: "utf8" });
}

function askHive() {
  const settings = {
    "hive.metastore.warehouse.dir": path.join(work, "warehouse"),
    "hive.exec.scratchdir": path.join(work, "scratch"),
    "hive.metastore.schema.verification": false,
    "datanucleus.schema.autoCreateAll": true,
    // Spark ships Hive without Calcite.
    "hive.cbo.enable": false,
  };
  const flags = Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);
  jdk("javac", "-proc:none", "-d", ".", here("PlannerProbe.java"));
  const output = jdk("java", "-XX:TieredStopAtLevel=1", ...flags, "PlannerProbe", here("queries.hql"));
  const script = fs.readFileSync(here("queries.hql"), "utf8").split("\n");
  return [...output.matchAll(/^@@(\d+) (\d+) (\d+)$/gm)].map(([, line, combined, plain]) => ({
    query: script[line - 1],
    combined: Number(combined),
    plain: Number(plain),
  }));
}

createWarehouse();
const recorded = fs.existsSync(here("mappers.json")) ? JSON.parse(fs.readFileSync(here("mappers.json"))) : {};
try {
  recorded[version] = askHive();
} finally {
  fs.rmSync(work, { recursive: true });
}
const blocks = Object.entries(recorded).map(
  ([hive, answers]) => `"${hive}": [\n${answers.map((answer) => JSON.stringify(answer)).join(",\n")}\n]`,
);
fs.writeFileSync(here("mappers.json"), `{\n${blocks.join(",\n")}\n}\n`);
console.log(`Hive ${version}: ${recorded[version].length} answers`);
