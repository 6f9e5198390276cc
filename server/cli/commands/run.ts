import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Command } from "commander";
import { RUN_CANCELLED } from "../../../shared/protocol/messages";
import type { LaunchStep } from "../../analysis/language";
import { printable } from "../../presentation/plain-text";
import { findInstallation } from "../../real-spark/installation";
import { stepsOf } from "../../real-spark/launch-plan";
import { environmentsOf } from "../../workspace/configuration/build/python-packages";
import { findProfile } from "../../workspace/configuration/profiles/find-profile";
import { toViewPath } from "../../workspace/storage/paths";
import { predictFile } from "../predict-file";
import {
  cancellably,
  openAsEditor,
  variablesUnder,
  withSparkOptions,
  type SparkOptions,
} from "../spark-options";
import { complain, print, UsageError } from "../terminal";
import { printComparison } from "./compare";

interface RunOptions extends SparkOptions {
  readonly entryPoint?: string;
  readonly eventLogDir?: string;
}

export function registerRun(program: Command): void {
  const command = program
    .command("run")
    .description(
      "really run a job on your own Spark, its writes included, and compare it with the prediction",
    )
    .argument("<file>", "a Python script, or a Scala file with a main method or an App")
    .option("--entry-point <name>", "the object to run (default: the first)")
    .option("--event-log-dir <folder>", "where to keep the run's event log (default: it is deleted)");
  withSparkOptions(command).action(run);
}

async function run(
  file: string,
  { sparkHome, entryPoint, eventLogDir, editorOptions, ...flags }: RunOptions,
): Promise<void> {
  const workspace = await openAsEditor(flags, editorOptions);
  const predicted = predictFile(workspace, file);
  const { analysis, inputs } = predicted;
  const context = workspace.contextOf(analysis.file.path);
  const launcher = inputs.language.launch;
  if (!launcher || analysis.file.script)
    throw new UsageError(`${file} is a notebook or a SQL script, which spark-submit does not take`);
  const isScript = launcher.runsScripts ?? false;
  const installation = findInstallation(sparkHome, process.env, isScript ? environmentsOf(context) : []);
  if (typeof installation === "string") throw new UsageError(installation);
  const active = findProfile(context);
  const { settings: profile, folder } = active;
  const entry = analysis.entryPoints.find(({ name }) => name === (entryPoint ?? name));
  const mainClass = isScript ? undefined : (profile.mainClass ?? entry?.mainClass);
  if (!mainClass && !isScript)
    throw new UsageError(`${file} has no object ${entryPoint ?? "with a main method"} to run`);

  const scratch = mkdtempSync(path.join(tmpdir(), "partition-lens-"));
  const eventLogs = path.resolve(eventLogDir ?? path.join(scratch, "events"));
  const env = { ...variablesUnder(active), SPARK_HOME: installation.home };
  try {
    mkdirSync(eventLogs, { recursive: true });
    const jar = profile.jar && !isScript ? toViewPath(folder, profile.jar) : undefined;
    for (const step of stepsOf({
      installation,
      launcher,
      file: analysis.file,
      inputs,
      profile,
      jar,
      mainClass,
      root: context.root,
      scratch,
      eventLogs,
    })) {
      if (
        (await cancellably((signal) => runStep(step, inputs.environment.workingDirectory, env, signal))) ===
        "cancelled"
      ) {
        complain("the run was cancelled");
        process.exitCode = RUN_CANCELLED;
        return;
      }
    }
    await printComparison(predicted, workspace, eventLogs, false);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

async function runStep(
  { title, program, args, env: own }: LaunchStep,
  cwd: string,
  env: NodeJS.ProcessEnv,
  cancellation: AbortSignal,
): Promise<"done" | "cancelled"> {
  print(printable(title));
  const child = spawn(program, args, { cwd, env: { ...env, ...own }, stdio: "inherit" });
  cancellation.addEventListener("abort", () => child.kill());
  const [status, signal] = await once(child, "exit").catch((error: Error) => [error.message]);
  // Ctrl+C reaches the child as well, which may end before this process hears of it.
  if (cancellation.aborted || status === RUN_CANCELLED || signal === "SIGINT") return "cancelled";
  if (status !== 0) throw new UsageError(`${title} failed (${status ?? signal})`);
  return "done";
}
