import { statSync } from "node:fs";
import type { Origin, Reason } from "../../shared/engine/reason";
import { EXTENSIONS } from "../languages/registry";
import { NOTEBOOK_EXTENSION } from "../source/notebooks/jupyter";
import { directiveProblems } from "../workspace/configuration/directives/problems";
import { relativePath, toViewPath } from "../workspace/storage/paths";
import { describeAbsence, unlessRefused } from "../workspace/storage/refusals";
import type { Prediction, Workspace } from "../workspace/workspace";
import { requireProfile } from "./profile-options";
import { complain, UsageError } from "./terminal";

export interface PredictedFile extends Prediction {
  /** Relative to the current folder, with forward slashes. */
  readonly shownPath: string;
}

export function predictFile(workspace: Workspace, file: string, say = complainOnce): PredictedFile {
  const path = toViewPath(file);
  const shownPath = relativePath(toViewPath("."), path);
  requireJobFile(path, shownPath);
  requireProfile(workspace, path);
  const prediction = workspace.predict(path);
  if (prediction.kind !== "found") throw new UnreadableFile(describeAbsence(prediction, shownPath));
  for (const problem of problemsOf(prediction.value)) {
    const { origin } = problem;
    const place = origin
      ? placeOf({ ...origin, path: relativePath(toViewPath("."), origin.path) })
      : shownPath;
    say(`${place}: ${problem.text}`);
  }
  return { ...prediction.value, shownPath };
}

/** As compilers print it, with the cell of a notebook before its line. */
export function placeOf({ path, cell, line }: Origin): string {
  return cell === undefined ? `${path}:${line}` : `${path}:cell ${cell}:${line}`;
}

export const JOB_FILE = new RegExp(
  `(${[...EXTENSIONS, NOTEBOOK_EXTENSION].join("|").replaceAll(".", "\\.")})$`,
  "i",
);
export const KINDS_OF_JOB = `${EXTENSIONS.join(", ")} or ${NOTEBOOK_EXTENSION}`;

/** What is not there, or is no file, is left to reading, which names that cause. */
export function requireJobFile(path: string, shownPath: string): void {
  if (!JOB_FILE.test(path) && unlessRefused(() => statSync(path))?.isFile())
    throw new UnreadableFile(`${shownPath} is not a ${KINDS_OF_JOB} file, and no other kind is read`);
}

export class UnreadableFile extends UsageError {}

function problemsOf({ inputs, analysis }: Prediction): Reason[] {
  const ofDirectives = directiveProblems(analysis).map(({ directive, text }) => {
    return { text, label: "directive", origin: analysis.file.originAt(directive.start) };
  });
  return [...inputs.problems, ...ofDirectives, ...analysis.problems];
}

const complaints = new Set<string>();

/** Every file of a folder shares its configuration, and so that one's problems. */
export function complainOnce(message: string): void {
  if (complaints.size < complaints.add(message).size) complain(message);
}
