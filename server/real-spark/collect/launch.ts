import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { type Installation } from "../installation";
import { submitCommand } from "../submit";
import { SAYS } from "./script";

export interface CollectorLaunch {
  readonly installation: Installation;
  readonly script: string;
  readonly settings: ReadonlyMap<string, string>;
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  /** Is given each line that the collector itself prints. */
  say(line: string): void;
}

/** Reading metadata needs no executors, and no port but on loopback. */
const ON_THIS_MACHINE = {
  "spark.master": "local[2]",
  "spark.submit.deployMode": "client",
  "spark.ui.enabled": "false",
  "spark.eventLog.enabled": "false",
  "spark.driver.host": "127.0.0.1",
  "spark.driver.bindAddress": "127.0.0.1",
  "spark.databricks.delta.snapshotPartitions": "4",
};

const KEPT_LINES = 12;

/** Runs the script in the user's spark-shell. It gives the last lines that Spark printed, for when it has failed. */
export async function runCollector({
  installation,
  script,
  settings,
  cwd,
  env,
  signal,
  say,
}: CollectorLaunch): Promise<string[]> {
  const { home } = installation;
  const flags = [...settings, ...Object.entries(ON_THIS_MACHINE)].flatMap(([key, value]) => [
    "--conf",
    `${key}=${value}`,
  ]);
  const shell = [
    "--class",
    "org.apache.spark.repl.Main",
    "--name",
    "partition-lens collect",
    ...flags,
    "spark-shell",
    "-I",
    script,
  ];
  const { program, args } = submitCommand(installation, {
    args: shell,
    env,
    prefersScript: true,
    jvmOptions: [USE_CLASS_PATH],
  });
  const child = spawn(program, args, {
    cwd,
    env: { ...env, SPARK_HOME: home, SPARK_SUBMIT_OPTS: `${env.SPARK_SUBMIT_OPTS ?? ""} ${USE_CLASS_PATH}` },
    stdio: ["ignore", "pipe", "pipe"],
  });
  signal.addEventListener("abort", () => child.kill());
  const last: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      if (line.includes(SAYS)) say(line.slice(line.indexOf(SAYS) + SAYS.length));
      else if (!/^\s+at |^\s*$/.test(line) && last.push(line) > KEPT_LINES) last.shift();
    });
  }
  await once(child, "close").catch((error: Error) => last.push(error.message));
  return last;
}

const USE_CLASS_PATH = "-Dscala.usejavacp=true";
