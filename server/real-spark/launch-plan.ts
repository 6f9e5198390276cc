import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Profile } from "../profiles/schema";
import type { SourceIndex } from "../scala/runtime/source-index";
import type { SourceFile } from "../scala/syntax/ast";
import { namesIn } from "../scala/evaluator/user-class";
import type { FileInputs } from "../workspace/inputs";
import { JVM_OPENS, type Installation } from "./installation";

/** A program with its arguments, which never pass through a shell. */
export interface Step {
  readonly title: string;
  readonly program: string;
  readonly args: readonly string[];
}

export interface RunRequest {
  readonly installation: Installation;
  readonly file: SourceFile;
  readonly inputs: FileInputs;
  readonly profile: Profile;
  /** The jar that the profile names, as an absolute path. */
  readonly jar?: string;
  readonly mainClass: string;
  readonly scratch: string;
  readonly eventLogs: string;
}

/** Compiles the job with the compiler in Spark's jars, unless it has a jar of its own, and submits it. */
export function stepsOf({
  installation,
  file,
  inputs,
  profile,
  jar,
  mainClass,
  scratch,
  eventLogs,
}: RunRequest): Step[] {
  const { home, java } = installation;
  const jars = path.join(home, "jars", "*");
  const built = path.join(scratch, "job.jar");
  const compile = [
    "-Xss8m",
    "-XX:TieredStopAtLevel=1",
    "-cp",
    jars,
    "scala.tools.nsc.Main",
    "-usejavacp",
    "-nowarn",
    "-encoding",
    "UTF-8",
    "-d",
    built,
  ];
  const settings = [...inputs.environment.conf.entries].flatMap(([key, { value }]) =>
    value.kind === "known" ? `${key}=${value.value}` : [],
  );
  const logging = ["spark.eventLog.enabled=true", `spark.eventLog.dir=${pathToFileURL(eventLogs).href}`];
  const resources = inputs.resourceFolders.filter((folder) => !jar && existsSync(folder));
  const submit = [
    ...["--class", mainClass],
    ...[...settings, ...logging].flatMap((setting) => ["--conf", setting]),
    jar ?? built,
    ...(profile.args ?? []).map(String),
  ];
  const properties = Object.entries(profile.systemProperties ?? {}).map(
    ([key, value]) => `-D${key}=${value}`,
  );
  const script = path.join(home, "bin", "spark-submit");
  // A cluster needs what spark-env.sh sets. Windows can start spark-submit.cmd only through a shell.
  const usesScript = jar !== undefined && process.platform !== "win32" && existsSync(script);
  const classPath = [
    ...resources,
    process.env.SPARK_CONF_DIR ?? path.join(home, "conf"),
    jars,
    ...(process.env.HADOOP_CONF_DIR ? [process.env.HADOOP_CONF_DIR] : []),
  ];
  const run = usesScript
    ? { program: script, args: submit }
    : {
        program: java,
        args: [
          ...JVM_OPENS,
          ...properties,
          "-cp",
          classPath.join(path.delimiter),
          "org.apache.spark.deploy.SparkSubmit",
          ...submit,
        ],
      };
  const compiling = {
    title: `Compiling ${path.basename(file.path)}`,
    program: java,
    args: [...compile, ...sourcesOf(file, inputs.sources)],
  };
  return [...(jar ? [] : [compiling]), { title: `Running ${mainClass} on the Spark in ${home}`, ...run }];
}

/** The file, and those of the workspace that define what it names. */
function sourcesOf(file: SourceFile, index: SourceIndex): string[] {
  const files = new Set([file]);
  const defined = (source: SourceFile["body"]): string[] =>
    source.flatMap((each) => (each.kind === "package" ? defined(each.body) : namesIn(each)));
  for (const source of files) {
    const code = source.comments
      .reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), source.text)
      .replace(/"[^"$\n]*"/g, "");
    for (const name of new Set(code.match(/\p{Lu}[\p{L}\p{N}_]*/gu))) {
      const found = [...files].some(({ body }) => defined(body).includes(name)) ? [] : index.declaring(name);
      const nearest =
        found === "loading" ? undefined : found.find(({ body }) => defined(body).includes(name));
      if (nearest) files.add(nearest);
    }
  }
  return [...files].map((each) => each.path);
}
