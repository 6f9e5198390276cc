import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { JVM_OPENS } from "../../server/real-spark/installation";
import { CORES } from "../support/jobs";

const WITNESS = path.resolve("test/spark/Witness.scala");

/** The jars of a release, from Maven Central, kept under .cache. Without a version, those of SPARK_HOME. */
export function sparkJars(version) {
  if (!version) return path.join(process.env.SPARK_HOME, "jars");
  const home = path.resolve(`.cache/spark-${version}`);
  if (!fs.existsSync(path.join(home, "jars"))) {
    fs.mkdirSync(home, { recursive: true });
    fs.writeFileSync(path.join(home, "pom.xml"), pomOf(version));
    execFileSync("mvn", ["-B", "-q", "dependency:copy-dependencies", "-DoutputDirectory=fetched"], {
      cwd: home,
      stdio: "inherit",
    });
    fs.renameSync(path.join(home, "fetched"), path.join(home, "jars"));
  }
  return path.join(home, "jars");
}

function pomOf(version) {
  const [scala, patch] = { 2: ["2.11", 12], 3: ["2.12", 18], 4: ["2.13", 17] }[version[0]];
  const dependency = (group, artifact, release) =>
    `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${release}</version></dependency>`;
  const dependencies = [
    ...["compiler", "library", "reflect"].map((part) =>
      dependency("org.scala-lang", `scala-${part}`, `${scala}.${patch}`),
    ),
    // The Hadoop that the download of Spark 2 bundles.
    version[0] === "2" ? dependency("org.apache.hadoop", "hadoop-client", "2.7.3") : "",
    // Maven would take Avro's older one, with which Spark cannot read JSON.
    version.startsWith("3.5") ? dependency("com.fasterxml.jackson.core", "jackson-core", "2.15.2") : "",
    ...["core", "sql", "hive"].map((part) =>
      dependency("org.apache.spark", `spark-${part}_${scala}`, version),
    ),
  ];
  return `<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>spark</artifactId><version>1</version>
<dependencies>${dependencies.join("")}</dependencies></project>`;
}

export function versionOf(jars) {
  return fs
    .readdirSync(jars)
    .map((name) => /^spark-core_[\d.]+-(.+)\.jar$/.exec(name)?.[1])
    .find(Boolean);
}

/** Compiles and runs the Job.scala of a scratch folder, and gives Spark's answer for each marked line. */
export async function askSpark(jars, folder) {
  const home = (versionOf(jars) < "3" && process.env.JAVA8_HOME) || process.env.JAVA_HOME;
  const properties = {
    "file.encoding": "UTF-8",
    "spark.ui.enabled": false,
    "spark.driver.host": "127.0.0.1",
    "spark.extraListeners": "witness.Tasks",
  };
  const flags = [
    ...JVM_OPENS,
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    `-XX:ActiveProcessorCount=${CORES}`,
    "-Xss16m",
    ...Object.entries(properties).map(([key, value]) => `-D${key}=${value}`),
  ];
  const options = {
    cwd: folder,
    env: { ...process.env, LC_ALL: "C.UTF-8", SPARK_LOCAL_IP: "127.0.0.1" },
    maxBuffer: 2 ** 30,
  };
  const classPath = ["classes", path.join(jars, "*")].join(path.delimiter);
  const java = (...args) =>
    promisify(execFile)(
      home ? path.join(home, "bin/java") : "java",
      [...flags, "-cp", classPath, ...args],
      options,
    );

  const job = path.join(folder, "Job.scala");
  fs.writeFileSync(job, fs.readFileSync(job, "utf8").split("\n").map(witnessed).join("\n"));
  fs.mkdirSync(path.join(folder, "classes"));
  const sources = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".scala"));
  await java("scala.tools.nsc.Main", "-usejavacp", "-nowarn", "-d", "classes", WITNESS, ...sources);
  if (fs.existsSync(path.join(folder, "schema.hql"))) {
    // Spark declares a managed table only where its folder is empty.
    const warehouse = path.join(folder, "spark-warehouse");
    fs.renameSync(warehouse, `${warehouse}-files`);
    await java("witness.Witness", "schema.hql");
    fs.rmSync(warehouse, { recursive: true, force: true });
    fs.renameSync(`${warehouse}-files`, warehouse);
  }
  const main = /^package (\S+)/m.exec(fs.readFileSync(job, "utf8"))?.[1];
  const { stdout } = await java(main ? `${main}.Job` : "Job");
  return stdout.split("\n").flatMap((line) => (line.startsWith("=>") ? JSON.parse(line.slice(2)) : []));
}

/** A line that ends in `//= mark`, or `//= mark name`, tells the witness of its val or its action. */
function witnessed(line, index) {
  const [code, comment] = line.split(" //= ");
  if (comment === undefined) return line;
  const [mark, name = /va[lr] ([^\s:]+)/.exec(code)?.[1]] = comment.trim().split(" ");
  return mark === "tasks"
    ? `witness.Witness.count(${index + 1}) { ${code} }`
    : `${code}; witness.Witness.look("${name}", "${mark}", ${name})`;
}
