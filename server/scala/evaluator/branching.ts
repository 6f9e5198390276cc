import type { Reason } from "../../../shared/reason";
import type { Cell } from "../runtime/heap";
import { Exit, Signal, Thrown } from "../runtime/signals";
import { UNIT, unknownValue, type Value } from "../runtime/value";
import type { Evaluator } from "./evaluator";
import { Outcomes } from "./outcomes";
import type { Frame } from "./scope";

const MOST_ROUNDS = 12;

export class Returned extends Signal {
  readonly kind = "returned";
  constructor(
    readonly frame: Frame,
    readonly value: Value,
  ) {
    super();
  }
}

export function either(evaluator: Evaluator, reason: Reason, alternatives: readonly (() => Value)[]): Value {
  const { heap } = evaluator;
  const start = heap.snapshot();
  const outcomes = new Outcomes(evaluator);
  let departure: unknown;
  evaluator.uncertainty++;
  try {
    for (const alternative of alternatives) {
      heap.restore(start);
      try {
        outcomes.add(alternative(), reason);
      } catch (signal) {
        noteDeparture(evaluator, signal, reason);
        if (!(departure instanceof Returned)) departure = signal;
      }
    }
    const value = outcomes.settle();
    if (value === undefined) throw departure;
    return value;
  } finally {
    evaluator.uncertainty--;
    outcomes.discard();
    heap.release(start);
  }
}

/** Runs the body until the heap stands for any number of runs. Gives the cells that it changes. */
export function repeatedly(evaluator: Evaluator, reason: Reason, body: () => void): Set<Cell<unknown>> {
  const { heap } = evaluator;
  const changed = new Set<Cell<unknown>>();
  evaluator.uncertainty++;
  try {
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const widened = runOneRound(evaluator, reason, body);
      if (widened.length === 0) break;
      for (const cell of widened) {
        // What grows twice would grow for ever.
        if (changed.has(cell)) heap.forget(cell, reason);
        changed.add(cell);
      }
    }
    return changed;
  } finally {
    evaluator.uncertainty--;
  }
}

function runOneRound(evaluator: Evaluator, reason: Reason, body: () => void): Cell<unknown>[] {
  const { heap } = evaluator;
  const start = heap.snapshot();
  try {
    try {
      body();
    } catch (signal) {
      noteDeparture(evaluator, signal, reason);
    }
    return heap.join(start, { reason, repeats: true });
  } finally {
    heap.release(start);
  }
}

export function attempt(
  evaluator: Evaluator,
  body: () => Value,
  recover: (exception: Value) => Value,
): Value {
  const outer = evaluator.possibleThrows;
  const throws = (evaluator.possibleThrows = new Outcomes(evaluator));
  let finish: () => Value;
  try {
    const value = body();
    finish = () => value;
  } catch (signal) {
    finish = () => {
      if (signal instanceof Thrown) return recoverFrom(signal, recover);
      throw signal;
    };
  }
  evaluator.possibleThrows = outer;
  const { reason } = throws;
  if (!reason) return finish();
  try {
    return either(evaluator, reason, [finish, () => recover(throws.settle() ?? unknownValue(reason))]);
  } finally {
    throws.discard();
  }
}

/** An exception that passes a handler keeps the place where it was first thrown. */
function recoverFrom(thrown: Thrown, recover: (exception: Value) => Value): Value {
  try {
    return recover(thrown.exception);
  } catch (signal) {
    throw signal instanceof Thrown && signal.exception === thrown.exception ? thrown : signal;
  }
}

/** Runs a def's body, joining the returns that it may have taken on the way. */
export function inFrame(frame: Frame, body: () => Value): Value {
  let value: Value | undefined = UNIT;
  try {
    value = body();
  } catch (signal) {
    if (signal instanceof Returned && signal.frame === frame) value = signal.value;
    else if (frame.earlyReturns && (signal instanceof Thrown || signal instanceof Exit)) value = undefined;
    else {
      frame.earlyReturns?.discard();
      throw signal;
    }
  }
  const returns = frame.earlyReturns;
  if (value !== undefined && returns?.reason) returns.add(value, returns.reason);
  const joined = returns?.settle();
  return joined === undefined ? (value as Value) : joined;
}

/** One side of a branch left early: the other goes on, and whoever it left for is told. */
function noteDeparture(evaluator: Evaluator, signal: unknown, reason: Reason): void {
  if (signal instanceof Returned) {
    (signal.frame.earlyReturns ??= new Outcomes(evaluator)).add(signal.value, reason);
  } else if (signal instanceof Thrown) {
    evaluator.mightThrow(reason, signal.exception);
  } else if (!(signal instanceof Exit)) {
    throw signal;
  }
}
