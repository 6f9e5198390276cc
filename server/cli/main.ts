import { isMainThread } from "node:worker_threads";
import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { onFault, reportFault } from "../machine/faults";
import { COMMANDS } from "./commands";
import { helpWithDigests } from "./predict-paths";
import { complain, EXIT, UsageError } from "./terminal";

const EXIT_HELP = `
Exit status:
  0  done
  1  findings, growth past the limit, or mismatches with a real run
  2  a wrong call, or input that cannot be read
  3  a bug in Partition Lens, so that results are missing
130  run was interrupted`;

async function main(): Promise<void> {
  const program = new Command("partition-lens")
    .description("See how a Spark job will be partitioned, without running it.")
    .version(version)
    .addHelpText("after", EXIT_HELP)
    .configureOutput({ outputError: (message) => complain(oneLine(message)) })
    .exitOverride();
  for (const register of COMMANDS) register(program);
  await program.parseAsync();
}

function oneLine(message: string): string {
  return message
    .replace(/^error: /, "")
    .trim()
    .replaceAll("\n", " ");
}

function fail(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.wrongCall;
    return;
  }
  if (error instanceof UsageError) complain(error.message);
  else reportFault(error);
  process.exitCode = error instanceof UsageError ? EXIT.wrongCall : EXIT.fault;
}

// A reader such as `head` may close the pipe before all is written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") fail(new UsageError(`cannot write the output (${error.code})`));
  process.exit();
});

if (isMainThread) {
  onFault((details) => details.split("\n").forEach((line) => complain(`internal error: ${line}`)));
  main().catch(fail);
} else void helpWithDigests();
