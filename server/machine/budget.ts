import { formatNumber } from "../../shared/engine/format";
import { checkpoint } from "../../shared/engine/interruption";
import { LimitReached, limitReached } from "./signals";

export const EVALUATION_LIMITS = {
  /** While predicting, a call or loop that takes longer is treated as not understood. */
  stepsPerStatement: 100_000,
  stepsPerFile: 1_000_000,
  /** A file without Spark's names that has not reached Spark by then is left alone. */
  stepsWithoutSpark: 20_000,
  /** Past either of these, costly calls under unknown conditions are no longer followed. */
  easyStepsPerStatement: 10_000,
  easyStepsPerFile: 30_000,
  /** What makes a def of the file itself costly. Those of other files all count as such. */
  stepsPerDoubtedDef: 200,
  /** What the calls of unknown code that holds much may take in all, to go through it. */
  stepsOverHeld: 3000,
  /** For code that is run only to see what it might change, such as a task's function. */
  stepsPerGlance: 3000,
  /** A callback that takes more is not run again each time that a library may call it. */
  stepsPerReplay: 100,
  /** Nor is one that has been run again so often. */
  replays: 20,
  callDepth: 200,
} as const;

/** Counts steps, about one for each call and each element touched. */
export class Budget {
  spent = 0;
  readonly callDepth: number = EVALUATION_LIMITS.callDepth;
  private deadline: number;
  private renewedAt = 0;
  private restedAt = 0;

  constructor(
    private total: number,
    private readonly stretch = Infinity,
  ) {
    this.deadline = Math.min(total, stretch);
  }

  get exhausted(): boolean {
    return this.spent > this.total;
  }

  get hasWorkedLong(): boolean {
    return this.spent - this.restedAt > EVALUATION_LIMITS.easyStepsPerFile;
  }

  /** Never in a local run, which has no stretches. */
  get isStrained(): boolean {
    const isLongStatement = this.spent - this.renewedAt > EVALUATION_LIMITS.easyStepsPerStatement;
    return this.stretch !== Infinity && (isLongStatement || this.hasWorkedLong);
  }

  /** Code that owes nothing to what ran before starts at ease. */
  rest(): void {
    this.restedAt = this.spent;
  }

  spend(steps: number): void {
    checkpoint(steps);
    // One huge request is refused before it is worked on, so it must not use up the file's steps.
    this.spent = Math.min(this.spent + steps, this.deadline + 1);
    if (this.spent <= this.deadline) return;
    const limit = this.exhausted ? this.total : this.stretch;
    const signal = limitReached(`Evaluation stops after ${formatNumber(limit)} steps`);
    throw steps > this.stretch / 2 ? signal : new OutOfSteps(signal.reason);
  }

  /** Runs code with few steps, and tells whether they were enough. */
  suffices(steps: number, run: () => void): boolean {
    const { total, deadline } = this;
    this.total = Math.min(total, this.spent + steps);
    this.deadline = this.total;
    const since = this.spent;
    try {
      run();
      return true;
    } catch (signal) {
      if (signal instanceof LimitReached) return false;
      throw signal;
    } finally {
      [this.total, this.deadline] = [total, Math.min(total, deadline + this.spent - since)];
    }
  }

  /** Runs code whose steps must not change how far the job's own is followed. */
  apart<T>(run: () => T): T {
    const { spent, deadline } = this;
    try {
      return run();
    } finally {
      [this.spent, this.deadline] = [spent, deadline];
    }
  }

  /** Starts a new stretch of steps. */
  renew(): void {
    this.renewedAt = this.spent;
    this.deadline = Math.min(this.total, this.spent + this.stretch);
  }

  /** Whether the call that began at step `since` is to blame, so that giving it up lets the rest go on. */
  blames(signal: LimitReached, since: number): boolean {
    if (this.stretch === Infinity || this.exhausted) return false;
    if (signal instanceof OutOfSteps && this.spent - since < this.stretch / 2) return false;
    this.renew();
    return true;
  }
}

class OutOfSteps extends LimitReached {}

/** Whether the signal is a limit that the work which began at step `since` is to blame for. */
export function isBlamed(budget: Budget, signal: unknown, since: number): signal is LimitReached {
  return signal instanceof LimitReached && budget.blames(signal, since);
}
