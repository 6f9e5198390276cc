import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Environment } from "../../shared/engine/environment";
import type { Build, Launcher, LaunchStep } from "../analysis/language";
import type { SourceFile } from "../source/source-file";
import type { Profile } from "../workspace/configuration/profiles/schema";
import { MASK } from "../workspace/configuration/profiles/secrets";
import type { FileInputs } from "../workspace/inputs";
import { type Installation } from "./installation";
import { submitCommand } from "./submit";

export interface RunRequest {
  readonly installation: Installation;
  readonly launcher: Launcher;
  readonly file: SourceFile;
  readonly inputs: FileInputs;
  readonly profile: Profile;
  /** The jar that the profile names, as an absolute path. */
  readonly jar?: string;
  /** Absent for a script. */
  readonly mainClass?: string;
  /** The workspace folder. */
  readonly root: string;
  readonly scratch: string;
  readonly eventLogs: string;
}

/** Builds the job, unless it has a jar of its own, and submits it. */
export function stepsOf({
  installation,
  launcher,
  file,
  inputs,
  profile,
  jar,
  mainClass,
  root,
  scratch,
  eventLogs,
}: RunRequest): LaunchStep[] {
  const { home, java, python } = installation;
  const jars = path.join(home, "jars", "*");
  const tools = { java, root, classPath: jars, scratchFile: (name: string) => path.join(scratch, name) };
  const { steps, application, importPath }: Build = jar
    ? { steps: [], application: jar }
    : launcher.build(file, inputs.sources, tools);
  const logging = ["spark.eventLog.enabled=true", `spark.eventLog.dir=${pathToFileURL(eventLogs).href}`];
  const resources = inputs.resourceFolders.filter((folder) => !jar && existsSync(folder));
  const submit = [
    ...(mainClass ? ["--class", mainClass] : []),
    ...[...launchSettings(inputs.environment), ...logging].flatMap((setting) => ["--conf", setting]),
    application,
    ...(profile.args ?? []).map(String),
  ];
  const properties = Object.entries(profile.systemProperties ?? {}).map(
    ([key, value]) => `-D${key}=${value}`,
  );
  const run = submitCommand(installation, {
    args: submit,
    env: process.env,
    // A cluster needs what spark-env.sh sets.
    prefersScript: jar !== undefined,
    jvmOptions: [...properties, ...processors(inputs.environment)],
    resources,
  });
  const env = importPath && {
    PYTHONPATH: [...importPath, process.env.PYTHONPATH ?? []].flat().join(path.delimiter),
    ...(python && !process.env.PYSPARK_PYTHON && { PYSPARK_PYTHON: python }),
  };
  const title = `Running ${mainClass ?? path.basename(application)} on the Spark in ${home}`;
  return [...steps, { title, env, ...run }];
}

/** All that the prediction was made with. The master is always given, so that Spark's own defaults cannot name another. */
function launchSettings({ conf, siteConf }: Environment): string[] {
  const site = [...siteConf.entries].map(([key, setting]) => [`spark.hadoop.${key}`, setting] as const);
  const settings = new Map([["spark.master", "local[*]"]]);
  for (const [key, { value }] of [...site, ...conf.entries]) {
    if (value.kind === "known" && !value.value.includes(MASK)) settings.set(key, value.value);
  }
  return Array.from(settings, ([key, value]) => `${key}=${value}`);
}

/** Makes `local[*]` mean what the user has said that it means. */
function processors({ cores }: Environment): string[] {
  return cores.source.kind === "assumed" ? [] : [`-XX:ActiveProcessorCount=${cores.value}`];
}
