import { statSync } from "node:fs";
import type { Reason } from "../../shared/reason";
import type { HiveScript } from "../analysis/hive-script";
import { directivesOf, problemOf } from "../directives/directive";
import { HIVE_FILE, JOB_FILE } from "../workspace/languages";
import { relativePath, toViewPath } from "../workspace/paths";
import { describeAbsence } from "../workspace/refusals";
import { finish } from "../workspace/snapshot";
import { findFiles } from "../workspace/source-tree";
import type { Prediction, Workspace } from "../workspace/workspace";
import { requireProfile } from "./profile-options";
import { clearProgress, complain, EXIT, showProgress, UsageError } from "./terminal";

export interface PredictedFile extends Prediction {
  /** Relative to the current folder, with forward slashes. */
  readonly shownPath: string;
  /** For a .hql file, whose analysis as Scala is empty. */
  readonly script?: HiveScript;
}

export function predictFile(workspace: Workspace, file: string): PredictedFile {
  const path = toViewPath(file);
  const shownPath = relativePath(toViewPath("."), path);
  requireProfile(workspace, path);
  const isHive = HIVE_FILE.test(path);
  const prediction = isHive ? workspace.predictWith(path, { text: "" }) : workspace.predict(path);
  if (prediction.kind !== "found") throw new UnreadableFile(describeAbsence(prediction, shownPath));
  for (const problem of problemsOf(prediction.value)) {
    const place = problem.origin
      ? `${relativePath(toViewPath("."), problem.origin.path)}:${problem.origin.line}`
      : shownPath;
    complainOnce(`${place}: ${problem.text}`);
  }
  return { ...prediction.value, shownPath, script: isHive ? workspace.predictHiveScript(path) : undefined };
}

class UnreadableFile extends UsageError {}

function problemsOf({ inputs, analysis: { file, problems } }: Prediction): Reason[] {
  const ofDirectives = directivesOf(file).flatMap((directive) => {
    const text = problemOf(directive);
    return text ? { text, label: "directive", origin: { path: file.path, line: directive.line } } : [];
  });
  return [...inputs.problems, ...ofDirectives, ...problems];
}

const complaints = new Set<string>();

/** Every file of a folder shares its configuration, and so that one's problems. */
function complainOnce(message: string): void {
  if (complaints.size < complaints.add(message).size) complain(message);
}

/**
 * Predicts the files that the arguments name, and those in the folders that they name. A file that
 * cannot be read gets a line on standard error and sets the exit status, and the others go on.
 */
export function* predictPaths(workspace: Workspace, paths: readonly string[]): Generator<PredictedFile> {
  const files = [...new Set(paths.flatMap(jobFilesAt))];
  for (const [index, path] of files.entries()) {
    showProgress(`${index + 1}/${files.length} ${relativePath(toViewPath("."), path)}`);
    try {
      yield predictFile(workspace, path);
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      complain(error.message);
      process.exitCode = EXIT.wrongCall;
    }
  }
  clearProgress();
}

function jobFilesAt(argument: string): string[] {
  const path = toViewPath(argument);
  if (!isFolder(path)) return [path];
  const files = finish(findFiles(path, JOB_FILE, () => undefined));
  if (files.length === 0) throw new UsageError(`${argument} holds no .scala, .sc or .hql file`);
  return files;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file names the cause.
    return false;
  }
}
