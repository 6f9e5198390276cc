import { statSync } from "node:fs";
import { JOB_FILE } from "../workspace/languages";
import { relativePath, toViewPath } from "../workspace/paths";
import { describeAbsence } from "../workspace/refusals";
import { finish } from "../workspace/snapshot";
import { findFiles } from "../workspace/source-tree";
import type { Prediction, Workspace } from "../workspace/workspace";
import { clearProgress, complain, EXIT, showProgress, UsageError } from "./terminal";

export interface PredictedFile extends Prediction {
  /** Relative to the current folder, with forward slashes. */
  readonly shownPath: string;
}

/**
 * Predicts the files that the arguments name, and those in the folders that they name. A file that
 * cannot be read gets a line on standard error and sets the exit status, and the others go on.
 */
export function* predictPaths(workspace: Workspace, paths: readonly string[]): Generator<PredictedFile> {
  const files = [...new Set(paths.flatMap(jobFilesAt))];
  for (const [index, path] of files.entries()) {
    const shownPath = relativePath(toViewPath("."), path);
    showProgress(`${index + 1}/${files.length} ${shownPath}`);
    const prediction = workspace.predict(path);
    if (prediction.kind === "found") {
      yield { ...prediction.value, shownPath };
    } else {
      complain(describeAbsence(prediction, shownPath));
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
