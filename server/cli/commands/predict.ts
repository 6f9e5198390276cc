import { Option, type Command } from "commander";
import type { HintLevel } from "../../presentation/hints";
import type { FileReport } from "../../presentation/report";
import type { Choices } from "../../workspace/configuration/options";
import { withJobOptions } from "../job-options";
import { digestPaths } from "../predict-paths";
import { print, printJson, wantsColour } from "../terminal";

interface PredictOptions extends Choices {
  readonly json?: true;
  readonly explain?: true;
  readonly hints: HintLevel;
}

export function registerPredict(program: Command): void {
  const hints = new Option("--hints <level>", "which calls get a hint in the text");
  const command = program
    .command("predict")
    .description("print jobs annotated with their partitions and tasks")
    .argument("<paths...>", "source files and notebooks, or folders to search for them")
    .option("--json", "print every dataset and action as JSON")
    .option("--explain", "print the working under each hint, as the editor's hover shows it")
    .addOption(hints.choices(["all", "default", "quiet"]).default("default"));
  withJobOptions(command).action(predict);
}

async function predict(paths: string[], { json, explain, hints, ...flags }: PredictOptions): Promise<void> {
  if (json) {
    const files: FileReport[] = [];
    for await (const report of digestPaths(flags, paths, "reportOf")) files.push(report);
    return printJson({ files });
  }
  const style = { hints, explain: explain ?? false, colour: wantsColour() };
  let separator = "";
  for await (const text of digestPaths(flags, paths, "textOf", style)) {
    print(separator + text);
    separator = "\n";
  }
}
