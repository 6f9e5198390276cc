import { InvalidArgumentError, Option, type Command } from "commander";
import { isWithin } from "../../../shared/engine/files/path";
import { callsOf, type CountedCall } from "../../advice/diff/calls";
import { compareCalls, type Comparison } from "../../advice/diff/changes";
import { diffJson, diffMarkdown, diffText, isPastLimit, type DiffReport } from "../../advice/diff/report";
import { onFault } from "../../machine/faults";
import { SPARK_VERSION, type Choices } from "../../workspace/configuration/options";
import { toViewPath } from "../../workspace/storage/paths";
import { describeAbsence } from "../../workspace/storage/refusals";
import { Workspace } from "../../workspace/workspace";
import { baseAt, type Base } from "../base-revision";
import { matching, openWorkspace, optionsOf, withJobOptions } from "../job-options";
import { placeOf } from "../predict-file";
import { predictPaths } from "../predict-paths";
import { requireProfile } from "../profile-options";
import { complain, EXIT, print, printJson, shown, UsageError } from "../terminal";

interface Options extends Choices {
  readonly base?: string;
  readonly baseSparkVersion?: string;
  readonly baseProfile?: string;
  readonly format: "text" | "markdown" | "json";
  readonly json?: true;
  readonly failOnGrowth?: number;
}

export function registerDiff(program: Command): void {
  const format = new Option("--format <format>", "how to print the changes");
  const command = program
    .command("diff")
    .description(
      "show how partitions, tasks and files differ from a git revision, a Spark version or a profile",
    )
    .argument("<paths...>", "source files, or folders to search for them")
    .option("--base <revision>", "compare with this git revision; main... is where the branch left main")
    .option(
      "--base-spark-version <version>",
      "compare with this version of Spark",
      matching(SPARK_VERSION, "a version such as 3.5 or 2.4.6"),
    )
    .option("--base-profile <name>", "compare with this profile")
    .addOption(format.choices(["text", "markdown", "json"]).default("text"))
    .option("--json", "the same as --format json")
    .option("--fail-on-growth <factor>", "exit with 1 where a count grows more than this many times", factor);
  withJobOptions(command).action(diff);
}

function factor(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text) || Number(text) < 1)
    throw new InvalidArgumentError("Expected a number of 1 or more.");
  return Number(text);
}

async function diff(paths: string[], options: Options): Promise<void> {
  const {
    base: revision,
    baseSparkVersion,
    baseProfile,
    format,
    json,
    failOnGrowth: limit,
    ...flags
  } = options;
  const sides = [
    revision,
    baseSparkVersion && `Spark ${baseSparkVersion}`,
    baseProfile && `profile ${baseProfile}`,
  ];
  const title = sides.filter((side) => side !== undefined).join(", ");
  if (title === "")
    throw new UsageError("name the other side with --base, --base-spark-version or --base-profile");
  onFault(() => (process.exitCode = EXIT.fault));

  const workspace = await openWorkspace(flags);
  const { sparkVersion, profile } = flags;
  const other = optionsOf({
    ...flags,
    sparkVersion: baseSparkVersion ?? sparkVersion,
    profile: baseProfile ?? profile,
  });
  const base: Base =
    revision === undefined
      ? { workspace: new Workspace(other, workspace.languages), pathOf: (path) => path, deleted: [] }
      : baseAt(revision, other, workspace.languages);

  const comparisons = Array.from(predictPaths(workspace, paths), ({ analysis }) =>
    compareCalls(callsAt(base, base.pathOf(analysis.file.path)), callsOf(analysis)),
  );
  const deleted = base.deleted.filter((path) => paths.some((each) => isWithin(path, toViewPath(each))));
  const all = [...comparisons, ...deleted.map((path) => compareCalls(callsAt(base, path), []))];
  const report: DiffReport = { ...together(all), base: title, limit };
  if (json || format === "json") printJson(diffJson(report));
  else print((format === "markdown" ? diffMarkdown : diffText)(report, placeOf).join("\n"));
  if (report.changes.some((change) => isPastLimit(change, report))) process.exitCode ||= EXIT.findings;
}

function callsAt({ workspace }: Base, path: string | undefined): CountedCall[] {
  if (path === undefined) return [];
  requireProfile(workspace, path);
  const prediction = workspace.predict(path);
  if (prediction.kind === "found") return callsOf(prediction.value.analysis);
  complain(`on the base's side, ${describeAbsence(prediction, shown(path))}`);
  process.exitCode ||= EXIT.wrongCall;
  return [];
}

function together(comparisons: readonly Comparison[]): Comparison {
  const changes = comparisons.flatMap((each) => each.changes);
  return {
    changes: changes.map((change) => ({
      ...change,
      origin: { ...change.origin, path: shown(change.origin.path) },
    })),
    paired: comparisons.reduce((total, { paired }) => total + paired, 0),
    unknown: comparisons.reduce((total, { unknown }) => total + unknown, 0),
  };
}
