import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Command } from "commander";
import { formatBytes } from "../../../shared/engine/format";
import { RUN_CANCELLED } from "../../../shared/protocol/messages";
import { printable } from "../../presentation/plain-text";
import { collectInRounds } from "../../real-spark/collect/rounds";
import { collectorScript } from "../../real-spark/collect/script";
import { wantsOf } from "../../real-spark/collect/wants";
import { findInstallation } from "../../real-spark/installation";
import { environmentsOf } from "../../workspace/configuration/build/python-packages";
import { findProfile, type ActiveProfile } from "../../workspace/configuration/profiles/find-profile";
import { profileTools } from "../../workspace/configuration/profiles/lazy";
import { relativePath, toViewPath } from "../../workspace/storage/paths";
import { systemCodeOf } from "../../workspace/storage/refusals";
import { predictFile } from "../predict-file";
import {
  cancellably,
  openAsEditor,
  variablesUnder,
  withSparkOptions,
  type SparkOptions,
} from "../spark-options";
import { complain, print, shown, UsageError } from "../terminal";

interface CollectOptions extends SparkOptions {
  readonly output?: string;
  readonly script?: string | true;
  readonly columnStatistics?: boolean;
}

export function registerCollect(program: Command): void {
  const command = program
    .command("collect")
    .description(
      "ask your own Spark about the files and tables that a job reads, and keep that as a snapshot",
    )
    .argument("<file>", "the job, which is not run")
    .option(
      "--output <file>",
      "the snapshot (default: JOB.PROFILE.snapshot.jsonl beside partition-lens.json)",
    )
    .option(
      "--script [file]",
      "only write a script for a spark-shell elsewhere (default: collect-JOB.scala.txt)",
    )
    .option("--column-statistics", "also keep the least and greatest value of each column in each file");
  withSparkOptions(command).action(collect);
}

async function collect(job: string, options: CollectOptions): Promise<void> {
  const {
    sparkHome,
    output,
    script,
    columnStatistics: hasColumnStatistics = false,
    editorOptions,
    ...flags
  } = options;
  const workspace = await openAsEditor(flags, editorOptions);
  const { analysis, inputs, shownPath } = predictFile(workspace, job);
  const { file } = analysis;
  const context = workspace.contextOf(file.path);
  const profile = findProfile(context);
  const wants = wantsOf(file, inputs, inputs.environment.files);
  if (wants.all.length === 0)
    throw new UsageError(
      `${shownPath} reads no table and no remote path that is known. Where a path comes from an argument, give that first`,
    );
  const { name: stem } = path.parse(file.path);
  const target = toViewPath(
    output ??
      path.join(
        profile.folder,
        `${stem}.${(profile.name ?? "default").replace(/[^\w.-]/g, "_")}.snapshot.jsonl`,
      ),
  );

  if (script) {
    const written = script === true ? `collect-${stem}.scala.txt` : script;
    const request = {
      wants: wants.all,
      settings: wants.settings,
      hasColumnStatistics,
      output: path.basename(target),
    };
    writing(written, () => writeFileSync(written, collectorScript(request, path.basename(written))));
    const entry = JSON.stringify(relativePath(profile.folder, target));
    return print(
      printable(
        `Wrote ${written}. Its second line is the command to run where Spark is. Bring back the ${request.output} that it writes, and list ${entry} under "snapshots" in the profile.`,
      ),
    );
  }

  const installation = findInstallation(sparkHome, process.env, environmentsOf(context));
  if (typeof installation === "string")
    throw new UsageError(`${installation} Where Spark is on another machine, use --script.`);
  if (!existsSync(path.dirname(target)))
    throw new UsageError(`The folder of ${shown(target)} does not exist`);
  const scratch = mkdtempSync(path.join(tmpdir(), "partition-lens-"));
  try {
    let hasNamedFailures = false;
    function say(line: string): void {
      hasNamedFailures ||= line.startsWith("failed: ");
      if (!/^(wrote|nothing was written)/.test(line)) complain(line);
    }
    complain(`starting the Spark in ${installation.home}`);
    const collection = {
      file,
      inputs,
      hasColumnStatistics,
      scratch,
      installation,
      say,
      env: variablesUnder(profile),
    };
    const result = await cancellably((signal) => collectInRounds({ ...collection, signal }, wants));
    const kept = existsSync(target) ? `, and ${shown(target)} is as it was` : "";
    if (result.kind === "collected") return keep(result.path, target, profile);
    if (result.kind === "failed") {
      if (!hasNamedFailures) result.lines.forEach(complain);
      throw new UsageError(`nothing was collected${kept}`);
    }
    complain(`cancelled${kept}`);
    process.exitCode = RUN_CANCELLED;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Puts the snapshot in its place in one step, and names it in the profile. */
function keep(collected: string, target: string, profile: ActiveProfile): void {
  writing(target, () => {
    copyFileSync(collected, `${target}.partial`);
    renameSync(`${target}.partial`, target);
  });
  print(printable(`Wrote ${shown(target)} (${formatBytes(statSync(target).size)})`));
  const named = profile.settings.snapshots ?? [];
  if (named.some((each) => toViewPath(profile.folder, each) === target)) return;
  const [name, value] = [profile.name ?? "default", [...named, relativePath(profile.folder, target)]];
  const text = existsSync(profile.path) ? readFileSync(profile.path, "utf8") : undefined;
  const edited = profileTools().editProfile(text, name, [{ keys: ["snapshots"], value }]);
  if (edited === undefined)
    throw new UsageError(
      `${shown(profile.path)} cannot be edited, so list the snapshot under "snapshots" yourself`,
    );
  writing(profile.path, () => writeFileSync(profile.path, edited));
  print(printable(`The profile ${name} in ${shown(profile.path)} now names it`));
}

function writing(file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new UsageError(`${shown(toViewPath(file))} cannot be written (${systemCodeOf(error)})`);
  }
}
