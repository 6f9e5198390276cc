import { InvalidArgumentError, Option, type Command } from "commander";
import { isRule, SEVERITIES, type RuleLevels, type Severity } from "../../../shared/engine/advice/rules";
import { plural } from "../../../shared/engine/format";
import {
  describeCoverage,
  isComplete,
  NO_COVERAGE,
  totalCoverage,
  type Coverage,
} from "../../advice/needs/coverage";
import { sarifOf, type PlacedFinding } from "../../advice/sarif";
import { onFault } from "../../machine/faults";
import { printable } from "../../presentation/plain-text";
import type { Choices } from "../../workspace/configuration/options";
import { addPair, positiveInteger, withJobOptions } from "../job-options";
import { placeOf } from "../predict-file";
import { digestPaths } from "../predict-paths";
import { EXIT, print, printJson } from "../terminal";

interface Options extends Choices {
  readonly format: "text" | "json" | "sarif";
  readonly json?: true;
  readonly failOn: Severity | "never";
  readonly maxTasks?: number;
  readonly rule?: RuleLevels;
}

export function registerCheck(program: Command): void {
  const command = program
    .command("check")
    .description("report what will fail, does nothing or wastes the cluster")
    .argument("<paths...>", "source files, or folders to search for them")
    .addOption(
      new Option("--format <format>", "how to print the findings")
        .choices(["text", "json", "sarif"])
        .default("text"),
    )
    .option("--json", "the same as --format json")
    .addOption(
      new Option("--fail-on <severity>", "exit with 1 on a finding at or above this")
        .choices([...SEVERITIES, "never"])
        .default("error"),
    )
    .option("--max-tasks <n>", "report an action that runs more tasks than this as an error", positiveInteger)
    .option("--rule <id=level>", `set a rule to ${SEVERITIES.join(", ")} or off; may be repeated`, addLevel);
  withJobOptions(command).action(check);
}

function addLevel(text: string, levels?: Record<string, string>): Record<string, string> {
  const [id = "", level = ""] = text.split("=");
  if (!isRule(id)) throw new InvalidArgumentError(`There is no rule "${id}".`);
  if (![...SEVERITIES, "off"].includes(level))
    throw new InvalidArgumentError(`Expected ${SEVERITIES.join(", ")} or off after "=".`);
  return addPair(text, levels);
}

async function check(
  paths: string[],
  { rule: rules, maxTasks, format, json, failOn, ...flags }: Options,
): Promise<void> {
  // A job that was not judged in full must not pass.
  onFault(() => (process.exitCode = EXIT.fault));
  const findings: PlacedFinding[] = [];
  let coverage = NO_COVERAGE;
  for await (const verdict of digestPaths(flags, paths, "verdictOf", { rules, maxTasks })) {
    findings.push(...verdict.findings);
    coverage = totalCoverage(coverage, verdict.coverage);
  }
  if (json || format === "json") printJson({ findings, coverage });
  else if (format === "sarif") printJson(sarifOf(findings));
  else {
    for (const { column, severity, message, rule, ...place } of findings)
      print(printable(`${placeOf(place)}:${column}: ${severity}: ${message} [${rule}]`));
    const tally = SEVERITIES.toReversed().map(
      (level) => [findings.filter(({ severity }) => severity === level).length, level] as const,
    );
    print(
      tally.flatMap(([count, level]) => (count > 0 ? plural(count, level) : [])).join(", ") || "No findings",
    );
    print(judged(coverage));
  }
  const fails =
    failOn !== "never" &&
    findings.some(({ severity }) => SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(failOn));
  if (fails) process.exitCode ||= EXIT.findings;
}

function judged(coverage: Coverage): string {
  if (coverage.datasets.total + coverage.actions.total === 0) return "No Spark calls were found to judge";
  const advice = isComplete(coverage) ? "" : '; "partition-lens needs" says what would settle the rest';
  return `Judged ${describeCoverage(coverage)}${advice}`;
}
