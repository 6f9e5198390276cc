import { LOADING } from "../../shared/engine/files/file-view";
import { baseName, parentOf, resolvePath } from "../../shared/engine/files/path";
import { NO_SETTINGS } from "../../shared/engine/cluster/settings";
import type { Reason } from "../../shared/engine/reason";
import { noteCommands } from "../machine/commands";
import { setVariable } from "../machine/environment";
import { isOurFailure, reasonOfFailure } from "../machine/failures";
import { noteChange } from "../machine/file-changes";
import type { Machine } from "../machine/machine";
import { callAt } from "../machine/statement-call";
import type { SourceFile } from "../source/source-file";
import type { SourceIndex } from "../source/source-index";
import type { Step } from "../source/text-file";
import { configureSession, scriptSession } from "../spark/notebooks/session";
import { runSqlStatement, sqlStatementsOf } from "../spark/notebooks/sql-statements";
import { giveWidget } from "../spark/notebooks/widgets";
import type { Program, RunMode, RunnableEntry, Shell } from "./interpreter";

/** The one entry point of a notebook or a SQL script, which runs its steps top to bottom. */
export function scriptEntries(
  file: SourceFile,
  program: Program,
  sources: SourceIndex,
): RunnableEntry[] | undefined {
  const { script } = file;
  const { machine, shell } = program;
  if (!script || !shell) return undefined;
  const start = script.steps.find((step) => file.text.slice(step.start, step.end).trim())?.start ?? 0;
  const run = (mode: RunMode): void => {
    const sitting = { machine, sources, mode, notebook: file, shell: shell(file, mode), open: [] };
    // A vendor's session is there before the first cell, so a builder's master comes too late.
    if (script.vendor === "Databricks") scriptSession(callAt(machine, file, { start, end: start }, "spark"));
    runSteps(sitting, file);
  };
  return [{ name: "script", nameSpan: { start, end: start }, run }];
}

/** One run of a notebook, with all that it runs in turn. */
interface Sitting {
  readonly machine: Machine;
  readonly sources: SourceIndex;
  readonly mode: RunMode;
  readonly notebook: SourceFile;
  readonly shell: Shell;
  /** The paths of the files that are being run, outermost first. */
  readonly open: readonly string[];
}

function runSteps(outer: Sitting, file: SourceFile): void {
  const sitting = { ...outer, open: [...outer.open, file.path] };
  const steps = file.script?.steps ?? [{ kind: "code", start: 0, end: file.text.length }];
  for (const step of steps) runStep(sitting, file, step);
}

function runStep(sitting: Sitting, file: SourceFile, step: Step): void {
  if (step.kind === "code") return sitting.shell(file, step);
  const { machine } = sitting;
  const call = callAt(machine, file, step, step.kind);
  switch (step.kind) {
    case "sql":
      for (const statement of sqlStatementsOf(file, step))
        alone(sitting, () => runSqlStatement(statement, machine));
      return;
    case "run":
      return runOther(sitting, file, step);
    case "shell":
      return noteCommands(step.text, call);
    case "configure":
      return configureSession(step.text, call);
    case "environment": {
      const [, name, value = ""] = /^\s*(\w+)\s*[= ]\s*(\S.*?)\s*$/.exec(step.text) ?? [];
      const reason = { text: "The magic fills in a variable", label: "set by %env", origin: call.origin() };
      if (name) setVariable(machine, name, /[${]/.test(value) ? { kind: "unknown", reason } : value);
      return;
    }
    case "foreign": {
      const text = `What ${step.text} does is not followed, and it may change the session`;
      return skipStep(sitting, file, step, { text, label: `after ${step.text}` });
    }
  }
}

/** While predicting, a statement that fails does not cost the hints of those after it. */
function alone({ machine, mode }: Sitting, run: () => void): void {
  machine.budget.renew();
  try {
    run();
  } catch (signal) {
    if (mode === "strict" || machine.budget.exhausted) throw signal;
    const reason = reasonOfFailure(machine, signal);
    if (isOurFailure(signal)) machine.observer.failed(reason);
    machine.escapeEverything(reason);
  }
}

/** Databricks names a notebook without its extension. */
const EXTENSIONS = ["", ".py", ".scala", ".sql", ".ipynb"];

function runOther(sitting: Sitting, file: SourceFile, step: Step & { readonly text: string }): void {
  const [, quoted, plain, rest = ""] =
    /^\s*(?:-\w+\s+)*(?:["']([^"']+)["']|(\S+))([^]*)/.exec(step.text) ?? [];
  const name = quoted ?? plain ?? "";
  const path = resolvePath(name, parentOf(file.path), NO_SETTINGS);
  const tried = path.kind === "known" ? EXTENSIONS.map((each) => sitting.sources.at(path.value + each)) : [];
  const other = tried.find(({ kind }) => kind !== "missing");
  const lost = (why: string): void =>
    skipStep(sitting, file, step, {
      text: `%run ${name} may change the session, and ${why}`,
      label: `after %run ${baseName(name)}`,
    });

  if (other?.kind === "loading") return skipStep(sitting, file, step, LOADING);
  if (other?.kind === "unavailable") return lost(`cannot be read. ${other.reason.text}`);
  if (other?.kind !== "found") return lost("no such file lies beside this one");
  if (sitting.open.includes(other.value.path)) return lost("runs itself");
  const language = other.value.script?.language ?? (other.value.path.endsWith(".py") ? "python" : "scala");
  const hasCode = other.value.script?.steps.some(({ kind }) => kind === "code") ?? true;
  if (hasCode && language !== sitting.notebook.script?.language) return lost(`is in ${language}`);
  for (const [, widget = "", value = ""] of rest.matchAll(/\$(\w+)\s*=\s*"([^"]*)"/g))
    giveWidget(sitting.machine, widget, value);
  runSteps(sitting, other.value);
}

function skipStep({ machine }: Sitting, file: SourceFile, step: Step, why: Reason): void {
  const call = callAt(machine, file, step, step.kind);
  const reason = why === LOADING ? why : { ...why, origin: call.origin() };
  if (/\bspark\b/i.test(file.text) || file.script?.vendor) scriptSession(call);
  machine.escapeEverything(reason);
  noteChange(machine, { kind: "new-folder", reason });
}
