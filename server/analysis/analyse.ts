import type { Reason } from "../../shared/reason";
import { reasonOfFailure } from "../scala/evaluator/blocks";
import { Budget, EVALUATION_LIMITS } from "../scala/evaluator/budget";
import { entryPointsOf, type RunnableEntry } from "../scala/evaluator/entry-points";
import type { Evaluator } from "../scala/evaluator/evaluator";
import { runUncalled } from "../scala/evaluator/uncalled";
import { Signal } from "../scala/runtime/signals";
import type { SourceFile, Statement } from "../scala/syntax/ast";
import { stateOf } from "../spark/state";
import type { AnalysisInputs, FileAnalysis } from "./file-analysis";
import { Observations } from "./observations";
import { startRun } from "./run";

/** A file without a main is run from those of the files that name it, if they are no more than this. */
const MOST_CALLERS = 8;

/** Predicts a file: a function of its text, the configuration and a snapshot of storage. */
export function analyse(file: SourceFile, inputs: AnalysisInputs): FileAnalysis {
  const retracted = new Map<object, Reason>();
  const first = analyseOnce(file, inputs, retracted);
  return retracted.size > 0 ? analyseOnce(file, inputs, retracted) : first;
}

function analyseOnce(file: SourceFile, inputs: AnalysisInputs, retracted: Map<object, Reason>): FileAnalysis {
  const observations = new Observations(file);
  const budget = new Budget(EVALUATION_LIMITS.stepsPerFile, EVALUATION_LIMITS.stepsPerStatement);
  const freshRun = (): Evaluator => startRun({ file, inputs, observations, budget, retracted });
  let evaluator = freshRun();
  let isUsed = false;

  function survive(run: () => void): void {
    try {
      if (!budget.exhausted) run();
    } catch (signal) {
      if (!(signal instanceof Signal) || signal.kind === "limit")
        observations.failed(reasonOfFailure(evaluator, signal));
    }
  }

  function runEntries(source: SourceFile): RunnableEntry[] {
    const entries = entryPointsOf(evaluator, source);
    for (const index of entries.keys()) {
      if (isUsed) evaluator = freshRun();
      isUsed = true;
      survive(() => entryPointsOf(evaluator, source)[index]?.run("tolerant"));
    }
    return entries;
  }

  let entryPoints: RunnableEntry[] = [];
  survive(() => (entryPoints = runEntries(file)));
  if (entryPoints.length === 0)
    for (const caller of callersOf(file, inputs)) survive(() => runEntries(caller));
  survive(() => runTheRest(evaluator, file, observations, survive));
  if (budget.exhausted) observations.dropRepeated();
  noteRefusal(file, observations);
  return {
    file,
    ...observations.lists(),
    entryPoints: entryPoints.map(({ name, nameSpan, mainClass }) => ({ name, nameSpan, mainClass })),
  };
}

function runTheRest(
  evaluator: Evaluator,
  file: SourceFile,
  observations: Observations,
  survive: (run: () => void) => void,
): void {
  const { heap } = evaluator;
  const { context, session } = stateOf(evaluator);
  for (const live of [context, session]) heap.write(live, null);
  runUncalled(evaluator, file, {
    entered: observations.reached,
    local: observations.localDefs,
    isolate(run, isMuted = false) {
      const before = heap.snapshot();
      observations.isMuted = isMuted;
      survive(run);
      observations.isMuted = false;
      heap.restore(before);
      heap.release(before);
    },
  });
}

function callersOf(file: SourceFile, { sources }: AnalysisInputs): SourceFile[] {
  if (!/spark|\bRDD\b/i.test(file.text)) return [];
  const callers = topLevelNames(file.body).flatMap((name) => {
    const found = sources.mentioning(name, MOST_CALLERS);
    return typeof found === "string" ? [] : found;
  });
  return [...new Set(callers)].slice(0, MOST_CALLERS);
}

function topLevelNames(statements: readonly Statement[]): string[] {
  return statements.flatMap((each) =>
    each.kind === "package"
      ? topLevelNames(each.body)
      : each.kind === "class" || each.kind === "def"
        ? [each.name]
        : [],
  );
}

function noteRefusal({ body: [only], text, path }: SourceFile, observations: Observations): void {
  if (only?.kind !== "not-understood" || only.start > 0 || only.end < text.length || only.mentions.length > 0)
    return;
  observations.failed({
    text: `The file is not read: it is ${only.what}`,
    label: "not read",
    origin: { path, line: 1 },
  });
}
