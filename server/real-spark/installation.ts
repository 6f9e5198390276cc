import { existsSync, readdirSync, realpathSync } from "node:fs";
import path from "node:path";
import { unlessRefused } from "../workspace/storage/refusals";

const OPENED = [
  "java.lang",
  "java.lang.invoke",
  "java.io",
  "java.net",
  "java.nio",
  "java.util",
  "java.util.concurrent",
  "sun.nio.ch",
  "sun.util.calendar",
];

/** What Spark needs of Java 17 and later, and what Java 8 skips. */
export const JVM_OPENS = [
  "-XX:+IgnoreUnrecognizedVMOptions",
  ...OPENED.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
];

export interface Installation {
  readonly home: string;
  readonly java: string;
  /** That of the project's virtual environment, if it has one. */
  readonly python?: string;
}

/** The user's Spark and Java, or a sentence that says what to install. `environments` are virtual ones, nearest first. */
export function findInstallation(
  stated: string | undefined,
  env: NodeJS.ProcessEnv,
  environments: readonly string[] = [],
): Installation | string {
  const submit = onPath(["spark-submit", "spark-submit.cmd"], env);
  const prefix = submit && path.dirname(path.dirname(realpathSync(submit)));
  const packaged = [...environments, prefix ?? []].flat().map(pysparkIn).find(Boolean);
  const home = stated || env.SPARK_HOME || packaged || prefix;
  const python = environments
    .flatMap((each) => [path.join(each, "bin", "python"), path.join(each, "Scripts", "python.exe")])
    .find(existsSync);
  if (!home) {
    return "No Spark was found. Install it from spark.apache.org/downloads, then set partitionLens.sparkHome or SPARK_HOME, or put spark-submit on the PATH.";
  }
  if (!existsSync(path.join(home, "jars")))
    return `${home} is no Spark installation: it has no jars folder. Correct partitionLens.sparkHome or SPARK_HOME.`;
  const java = onPath(["java", "java.exe"], {
    PATH: env.JAVA_HOME ? path.join(env.JAVA_HOME, "bin") : env.PATH,
  });
  return java
    ? { home, java, python }
    : "No Java was found. Install a JDK (17 for Spark 3.3 and later, else 8), then set JAVA_HOME or put java on the PATH.";
}

/** pip installs all of Spark inside its package. */
function pysparkIn(prefix: string): string | undefined {
  const pythons = unlessRefused(() => readdirSync(path.join(prefix, "lib"))) ?? [];
  return ["Lib", ...pythons.map((python) => path.join("lib", python))]
    .map((library) => path.join(prefix, library, "site-packages", "pyspark"))
    .find((home) => existsSync(path.join(home, "jars")));
}

function onPath(names: readonly string[], { PATH = "" }: NodeJS.ProcessEnv): string | undefined {
  const candidates = PATH.split(path.delimiter).flatMap((folder) =>
    names.map((name) => path.join(folder, name)),
  );
  return candidates.find((file) => path.isAbsolute(file) && existsSync(file));
}
