import { readFileSync } from "node:fs";
import { Option, type Command } from "commander";
import type { Choices, WorkspaceOptions } from "../workspace/configuration/options";
import type { ActiveProfile } from "../workspace/configuration/profiles/find-profile";
import type { Workspace } from "../workspace/workspace";
import { openWorkspace, withJobOptions } from "./job-options";

// What the commands share that start the user's own Spark.

export interface SparkOptions extends Choices {
  readonly sparkHome?: string;
  readonly editorOptions?: string;
}

export function withSparkOptions(command: Command): Command {
  return withJobOptions(
    command
      .option(
        "--spark-home <folder>",
        "Spark's installation (default: SPARK_HOME, else that of spark-submit on the PATH)",
      )
      .addOption(new Option("--editor-options <file>", "the options of the editor that asks").hideHelp()),
  );
}

/** As flags, the editor's settings would override the profile, which for its hints they do not. */
export async function openAsEditor(flags: Choices, editorOptions: string | undefined): Promise<Workspace> {
  const workspace = await openWorkspace(flags);
  if (editorOptions) workspace.configure(JSON.parse(readFileSync(editorOptions, "utf8")) as WorkspaceOptions);
  return workspace;
}

export function variablesUnder({ settings: { env = {} } }: ActiveProfile): NodeJS.ProcessEnv {
  return {
    ...process.env,
    ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name, String(value)])),
  };
}

const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Meanwhile a signal aborts the work, and does not end this process, which would leave Spark running. */
export async function cancellably<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const cancellation = new AbortController();
  const cancel = (): void => cancellation.abort();
  for (const each of INTERRUPTS) process.on(each, cancel);
  try {
    return await work(cancellation.signal);
  } finally {
    for (const each of INTERRUPTS) process.off(each, cancel);
  }
}
