import { statSync } from "node:fs";
import { formatNumber } from "../../shared/engine/format";
import { onFault } from "../machine/faults";
import { maskSecrets } from "../presentation/masking";
import { optimiseLater } from "../workspace/compiler";
import type { Choices } from "../workspace/configuration/options";
import { toViewPath } from "../workspace/storage/paths";
import { unlessRefused } from "../workspace/storage/refusals";
import { finish } from "../workspace/storage/snapshot";
import { findFiles } from "../workspace/storage/source-tree";
import type { Workspace } from "../workspace/workspace";
import * as digests from "./digests";
import { openWorkspace } from "./job-options";
import {
  complainOnce,
  JOB_FILE,
  KINDS_OF_JOB,
  predictFile,
  UnreadableFile,
  type PredictedFile,
} from "./predict-file";
import { clearProgress, complain, EXIT, showProgress, shown, UsageError } from "./terminal";
import { help, sharedOut } from "./threads";

/**
 * Predicts the files that the arguments name, and those in the folders that they name. A file that
 * cannot be read gets a line on standard error and sets the exit status, and the others go on.
 */
export function* predictPaths(workspace: Workspace, paths: readonly string[]): Generator<PredictedFile> {
  optimiseLater();
  const files = jobFilesOf(paths);
  for (const index of files.keys()) yield* told(outcomeAt(index, files, workspace, (file) => file));
  clearProgress();
}

type Digests = typeof digests;

interface Task {
  readonly flags: Choices;
  readonly files: readonly string[];
  readonly digest: keyof Digests;
  readonly options: unknown;
}

/** As `predictPaths`, on several threads, for a command that needs only a digest of each file. */
export async function* digestPaths<Name extends keyof Digests>(
  flags: Choices,
  paths: readonly string[],
  digest: Name,
  options?: Parameters<Digests[Name]>[1],
): AsyncGenerator<ReturnType<Digests[Name]>> {
  const workspace = await openWorkspace(flags);
  optimiseLater();
  const task = { flags, files: jobFilesOf(paths), digest, options };
  for await (const outcome of sharedOut(task, task.files.length, workOf(task, workspace)))
    yield* told(outcome as Outcome<ReturnType<Digests[Name]>>);
  clearProgress();
}

/** A file that meets a fault is left to the first thread, which reports it. */
export function helpWithDigests(): Promise<void> {
  let faults = 0;
  onFault(() => faults++);
  return help(async (task: Task) => {
    const work = workOf(task, await openWorkspace(task.flags));
    return (index) => {
      const [before, outcome] = [faults, work(index)];
      return faults === before ? outcome : undefined;
    };
  });
}

function workOf({ files, digest, options }: Task, workspace: Workspace): (index: number) => Outcome<unknown> {
  return (index) => outcomeAt(index, files, workspace, (file) => digests[digest](file, options as never));
}

interface Outcome<Kept> {
  /** Absent for a file that cannot be read. */
  readonly kept?: Kept;
  readonly complaints: readonly string[];
}

function outcomeAt<Kept>(
  index: number,
  files: readonly string[],
  workspace: Workspace,
  keep: (file: PredictedFile) => Kept,
): Outcome<Kept> {
  const path = files[index] as string;
  const complaints: string[] = [];
  showProgress(`${index + 1}/${files.length} ${shown(path)}`);
  try {
    const file = predictFile(workspace, path, (message) => complaints.push(maskSecrets(message)));
    return { kept: keep(file), complaints };
  } catch (error) {
    if (error instanceof UnreadableFile) return { complaints: [error.message] };
    throw error;
  }
}

function* told<Kept>({ kept, complaints }: Outcome<Kept>): Generator<Kept> {
  complaints.forEach(complainOnce);
  if (kept === undefined) process.exitCode ||= EXIT.wrongCall;
  else yield kept;
}

function jobFilesOf(paths: readonly string[]): string[] {
  return [...new Set(paths.flatMap(jobFilesAt))];
}

function jobFilesAt(argument: string): string[] {
  const path = toViewPath(argument);
  // Where it cannot be looked at, reading it as a file names the cause.
  if (!unlessRefused(() => statSync(path))?.isDirectory()) return [path];
  const onLimit = (entries: number): void =>
    complain(
      `${argument} is searched only up to ${formatNumber(entries)} entries. Name its deeper folders too`,
    );
  const files = finish(findFiles(path, JOB_FILE, () => undefined, onLimit));
  if (files.length === 0) throw new UsageError(`${argument} holds no ${KINDS_OF_JOB} file`);
  return files;
}
