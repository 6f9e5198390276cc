/** Unwinds work whose result is not wanted now. Nothing that the work had begun is kept. */
export class Interrupted extends Error {}

/** Asking costs about as much as a few steps. */
const STEPS_BETWEEN_QUESTIONS = 16;

let mustStop: (() => boolean) | undefined;
let stepsLeft = 0;

/** Runs work that ends early once `shouldStop` says so, and tells whether it finished. */
export function interruptibly(shouldStop: () => boolean, work: () => void): boolean {
  let isStopped = false;
  [mustStop, stepsLeft] = [() => (isStopped ||= shouldStop()), 0];
  try {
    work();
    return true;
  } catch (signal) {
    if (signal instanceof Interrupted) return false;
    throw signal;
  } finally {
    mustStop = undefined;
  }
}

/** A point at which long work may end. Without `steps`, the question is put each time. */
export function checkpoint(steps = Infinity): void {
  if (!mustStop || (stepsLeft -= steps) > 0) return;
  if (mustStop()) throw new Interrupted();
  stepsLeft = STEPS_BETWEEN_QUESTIONS;
}
