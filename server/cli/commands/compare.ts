import type { Command } from "commander";
import { plural } from "../../../shared/engine/format";
import { tableLines } from "../../presentation/plain-text";
import { countReport } from "../../presentation/report";
import { compareWithRun, describeComparison, eventLogReader } from "../../real-spark/compare";
import type { Choices } from "../../workspace/configuration/options";
import type { Workspace } from "../../workspace/workspace";
import { openWorkspace, withJobOptions } from "../job-options";
import { predictFile, type PredictedFile } from "../predict-file";
import { EXIT, print, printJson, UsageError } from "../terminal";

interface CompareOptions extends Choices {
  readonly eventLog: string;
  readonly json?: true;
}

export function registerCompare(program: Command): void {
  const command = program
    .command("compare")
    .description("set the prediction beside the event log of a real run")
    .argument("<file>", "the job's Scala or Python file")
    .requiredOption(
      "--event-log <path>",
      "a log, the folder of a rolling log, or a folder whose newest log is meant",
    )
    .option("--json", "print the comparisons as JSON");
  withJobOptions(command).action(async (file: string, { eventLog, json, ...flags }: CompareOptions) => {
    const workspace = await openWorkspace(flags);
    await printComparison(predictFile(workspace, file), workspace, eventLog, json ?? false);
  });
}

export async function printComparison(
  { analysis, shownPath }: PredictedFile,
  workspace: Workspace,
  eventLog: string,
  json: boolean,
): Promise<void> {
  const run = await eventLogReader().readEventLog(eventLog);
  if (typeof run === "string") throw new UsageError(`cannot read the event log ${eventLog}: ${run}`);
  const comparisons = compareWithRun(analysis, run, workspace);
  if (comparisons.length === 0)
    throw new UsageError(`the event log has no job with a call site in ${shownPath}`);
  const lineOf = ({ site }: (typeof comparisons)[number]): number => site.file.lineAt(site.nameSpan.start);
  const differing = comparisons.filter(({ verdict }) => verdict === "differs").length;
  if (json) {
    const rows = comparisons.map((each) => ({
      ...each,
      line: lineOf(each),
      op: each.site.op,
      site: undefined,
      predicted: countReport(each.predicted),
    }));
    printJson({
      path: shownPath,
      sparkVersion: run.sparkVersion,
      isFinished: run.isFinished,
      comparisons: rows,
    });
  } else {
    print(
      tableLines(
        comparisons.map((each) => [`${shownPath}:${lineOf(each)}`, each.site.op, describeComparison(each)]),
      ).join("\n"),
    );
    print(
      `${plural(comparisons.length, "call")} compared, ${differing} different${run.isFinished ? "" : "; the log is unfinished"}`,
    );
  }
  if (differing > 0) process.exitCode = EXIT.findings;
}
