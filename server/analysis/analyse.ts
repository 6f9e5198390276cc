import { Budget, EVALUATION_LIMITS } from "../machine/budget";
import { isOurFailure, reasonOfFailure } from "../machine/failures";
import type { SourceFile } from "../source/source-file";
import { Hindsight } from "../spark/hindsight";
import { stateOf } from "../spark/state";
import { withEarlierIds } from "./dealing";
import type { AnalysisInputs, EntryPoint, FileAnalysis } from "./file-analysis";
import type { Interpreter, Program } from "./interpreter";
import { Observations } from "./observations";
import { startRun } from "./run";

/**
 * Predicts a file by running it: its entry points, or else its callers', and then whatever they left out.
 * A plain file has none of Spark's names, so that only other files could give it a dataset.
 */
export function analyseByRunning(
  file: SourceFile,
  inputs: AnalysisInputs,
  newInterpreter: () => Interpreter,
  isPlain = false,
): FileAnalysis {
  const { stepsPerFile, stepsWithoutSpark } = EVALUATION_LIMITS;
  const analyseWithin = (steps: number): Pass => {
    const hindsight = new Hindsight();
    return hindsight.settle(() => analyseOnce(file, inputs, newInterpreter(), hindsight, steps));
  };
  if (!isPlain) return analyseWithin(stepsPerFile).analysis;
  const { analysis, isCutShort, hasMetSpark } = analyseWithin(stepsWithoutSpark);
  if (!isCutShort) return analysis;
  return hasMetSpark ? analyseWithin(stepsPerFile).analysis : { ...analysis, problems: [] };
}

interface Pass {
  readonly analysis: FileAnalysis;
  readonly isCutShort: boolean;
  readonly hasMetSpark: boolean;
}

function analyseOnce(
  file: SourceFile,
  inputs: AnalysisInputs,
  interpreter: Interpreter,
  hindsight: Hindsight,
  steps: number,
): Pass {
  const budget = new Budget(steps, EVALUATION_LIMITS.stepsPerStatement);
  const observations = new Observations(file, undefined, budget);
  const freshRun = (): Program => startRun(interpreter, { inputs, observations, budget, hindsight });
  let program = freshRun();
  let isUsed = false;
  const callingClasses: string[] = [];

  function survive(run: () => void): void {
    try {
      if (!budget.exhausted) run();
    } catch (signal) {
      if (isOurFailure(signal)) observations.failed(reasonOfFailure(program.machine, signal));
    }
  }

  function runEntries(source: SourceFile): readonly EntryPoint[] {
    const entries = program.entryPoints(source);
    if (source !== file) callingClasses.push(...entries.flatMap(({ mainClass }) => mainClass ?? []));
    for (const index of entries.keys()) {
      if (isUsed) program = freshRun();
      isUsed = true;
      survive(() => program.entryPoints(source)[index]?.run("tolerant"));
    }
    return entries;
  }

  function callers(): readonly SourceFile[] {
    const all = interpreter.callers();
    const isNamed = (caller: SourceFile): boolean =>
      program.entryPoints(caller).some(({ mainClass }) => mainClass === inputs.mainClass);
    const named = inputs.mainClass === undefined ? [] : all.filter(isNamed);
    return named.length > 0 ? named : all;
  }

  let entryPoints: readonly EntryPoint[] = [];
  withEarlierIds(
    inputs.environment.memory,
    () => program.machine.site.site,
    () => {
      survive(() => (entryPoints = runEntries(file)));
      for (const caller of entryPoints.length === 0 ? callers() : [])
        if (!budget.hasWorkedLong) survive(() => runEntries(caller));
      budget.rest();
      survive(() => runTheRest(program, observations, survive));
    },
  );
  if (budget.exhausted) observations.dropRepeated();
  if (interpreter.refusal) observations.failed(interpreter.refusal);
  const analysis = {
    file,
    ...observations.lists(),
    queries: [],
    callingClasses,
    entryPoints: entryPoints.map(({ name, nameSpan, mainClass }) => ({ name, nameSpan, mainClass })),
  };
  return { analysis, isCutShort: budget.exhausted, hasMetSpark: observations.hasMetSpark };
}

function runTheRest(program: Program, observations: Observations, survive: (run: () => void) => void): void {
  const { heap, outside } = program.machine;
  const { context, session } = stateOf(program.machine);
  for (const live of [context, session]) heap.write(live, null);
  program.runUncalled((run, { isMuted = false, isKept = false } = {}) => {
    const before = heap.snapshot();
    observations.isMuted = isMuted;
    outside.hasLostTrack = false;
    outside.reachingSteps = 0;
    survive(isKept ? run : () => outside.forgetting(run));
    observations.isMuted = false;
    heap.restore(before);
    heap.release(before);
  });
}
