import type { Command } from "commander";
import { formatReport } from "../../../shared/protocol/simulation/report";
import { launchSimulation } from "../../local-run/launch";
import { printable } from "../../presentation/plain-text";
import type { Choices } from "../../workspace/configuration/options";
import { relativePath, toViewPath } from "../../workspace/storage/paths";
import { openWorkspace, optionsOf, withJobOptions } from "../job-options";
import { requireJobFile } from "../predict-file";
import { requireProfile } from "../profile-options";
import { print, printJson, showProgress, UsageError } from "../terminal";

interface SimulateOptions extends Choices {
  readonly json?: true;
  readonly entryPoint?: string;
}

export function registerSimulate(program: Command): void {
  const command = program
    .command("simulate")
    .description("run a job without a JVM, and print the records of each partition")
    .argument("<file>", "a Scala or Python job, a notebook or a SQL script")
    .option("--json", "print every dataset with its records as JSON")
    .option("--entry-point <name>", "the object to run (default: each in turn)");
  withJobOptions(command).action(simulate);
}

async function simulate(file: string, { json, entryPoint, ...flags }: SimulateOptions): Promise<void> {
  const path = toViewPath(file);
  requireJobFile(path, file);
  // Loading the languages sets a flag of V8, after which a new thread can use no cache of compiled code.
  if (flags.profile !== undefined) requireProfile(await openWorkspace(flags), path);
  const reportAs = json && relativePath(toViewPath("."), path);
  const outcome = await launchSimulation(
    { state: { options: optionsOf(flags), documents: [] }, path, entryPoint, reportAs },
    showProgress,
  );
  if (outcome.kind === "failed") throw new UsageError(outcome.why);
  if (json) printJson({ files: [outcome.report] });
  else print(formatReport(outcome.simulation).trimEnd().split("\n").map(printable).join("\n"));
}
