import type { Step } from "./result";

/**
 * Groups the indices of steps into stages. A source or a shuffle starts one, and a narrow step joins
 * the latest stage among those of its inputs, so that no step comes before an input.
 */
export function stagesOf(steps: readonly Step[]): number[][] {
  const stages: number[][] = [];
  const stageOfStep: number[] = [];
  steps.forEach((step, index) => {
    const startsStage = step.inputs.length === 0 || step.inputs.some((input) => input.shuffled);
    const stage = startsStage
      ? stages.length
      : Math.max(...step.inputs.map((input) => stageOfStep[input.step] ?? 0));
    stageOfStep[index] = stage;
    (stages[stage] ??= []).push(index);
  });
  const first = firstRelatives(steps);
  return stages.sort(([one = 0], [other = 0]) => (first[one] ?? 0) - (first[other] ?? 0));
}

/** For each step, the first one that it is connected with, so that no unrelated stage stands above a shuffle. */
function firstRelatives(steps: readonly Step[]): number[] {
  const earlier = steps.map((_, index) => index);
  const firstOf = (index: number): number =>
    earlier[index] === index ? index : (earlier[index] = firstOf(earlier[index] ?? 0));
  steps.forEach(({ inputs }, index) => {
    const firsts = [index, ...inputs.map(({ step }) => step)].map(firstOf);
    for (const each of firsts) earlier[each] = Math.min(...firsts);
  });
  return earlier.map((_, index) => firstOf(index));
}
