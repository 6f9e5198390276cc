import type { Reason } from "../../shared/engine/reason";
import { repeatedly } from "./branching";
import { EVALUATION_LIMITS } from "./budget";
import { noteChange } from "./file-changes";
import type { Machine } from "./machine";
import { noteNotFollowed } from "./not-followed";
import { propertyChanges } from "./string-table";
import { hasKind, unknownValue, type FunctionValue, type Instance, type Unknown, type Value } from "./value";

/** Hands a value to code that is not understood, which may run it or change it, now or later. */
export function escape(machine: Machine, value: Value, reason: Reason): void {
  if (typeof value !== "object" || value === null) return;
  if (value.kind === "unknown" && !value.options) return machine.outside.hold(value, reason);
  if (machine.outside.hasLostTrack && (value.kind === "instance" || value.kind === "function"))
    expose(machine, value, reason);
  else handOver(machine, value, reason);
}

/** Stands for a call of the job's own code that is left out, which may change all that has been handed over. */
export function loseTrack(machine: Machine): Reason {
  const reason = machine.own(notFollowed);
  machine.outside.hasLostTrack = true;
  // It may also have been the first to change a file, or what a later session starts from.
  machine.heap.forget(propertyChanges(machine), reason);
  noteChange(machine, { kind: "anywhere", reason });
  machine.escapeEverything(reason);
  return reason;
}

export function notFollowed(): Reason {
  return {
    text: "Too many calls are made under conditions that are not known, so the later ones are not followed",
    label: "past a limit",
    remedy: "Give the job's arguments and inputs in a profile, which settles such conditions",
    cause: { kind: "limit" },
  };
}

function expose(machine: Machine, value: Instance | FunctionValue, reason: Reason): void {
  const { heap, outside } = machine;
  if (exposeOnce(machine, value, () => handOver(machine, value, reason))) return;
  outside.hold(value, reason);
  heap.forgetExposed(reason);
}

/** Goes through something unless that has been done, and tells whether it did. What this writes stays exposed. */
export function exposeOnce({ heap, outside }: Machine, subject: object, visit: () => void): boolean {
  if (outside.exposed.has(subject)) return false;
  outside.exposed.add(subject);
  heap.exposing(visit);
  return true;
}

/** Once track is lost, unknown code may change all that it holds at any later time. */
export function exposeHeld(machine: Machine, reason: Reason): void {
  for (const each of machine.outside.partyOf(reason).unexposed.splice(0)) {
    if ("kind" in each) exposeOnce(machine, each, () => handOver(machine, each, reason));
    else exposeHeld(machine, each);
  }
}

function handOver(machine: Machine, value: Value & object, reason: Reason): void {
  const { heap, outside } = machine;
  const { writes } = heap;
  const handedOver = outside.writes;
  // A value may hold itself.
  if (!machine.escaping.has(value)) goThrough(machine, value, reason);
  // What is inside a value is held by itself, so only the value's own writes count.
  const isChangeable = heap.writes - writes > outside.writes - handedOver;
  outside.writes = handedOver + heap.writes - writes;
  if (value.kind === "instance" || (value.kind === "native" && isChangeable)) outside.hold(value, reason);
  else if (value.kind !== "native") return;
  else if (value.location !== undefined) outside.hold(value, reason, knownPartOf(value.location));
  else if (!outside.isReplaying && !machine.escaping.has(value)) outside.partyOf(reason).release(value);
}

function knownPartOf(location: string | Unknown): string {
  return typeof location === "string" ? location : (location.fragments?.[0] ?? "");
}

/** The result of a call whose effect we cannot tell. */
export function giveUpCall(
  machine: Machine,
  involved: readonly (Value | undefined)[],
  reason: Reason,
): Value {
  noteNotFollowed(machine, reason, involved);
  for (const value of involved) if (value !== undefined) escape(machine, value, reason);
  machine.mightThrow(reason);
  return unknownValue(reason);
}

/** A method such as `foreach` of a collection is done with its functions when it returns. */
export function releaseFunctions(
  machine: Machine,
  name: string,
  given: readonly (Value | undefined)[],
  reason: Reason,
): void {
  const party = machine.outside.partyOf(reason);
  if (party.kind !== "data" || !party.holdsAnything || !machine.runsAtOnce(name)) return;
  for (const value of given) if (hasKind(value, "function")) party.release(value);
}

/** Lets the code that holds a function run it once more, now that the job's state has moved on. */
export function replay(machine: Machine, callee: FunctionValue, reason: Reason): void {
  const { heap, outside } = machine;
  const history = outside.historyOf(callee);
  const { trace } = history;
  if (!trace) {
    escape(machine, callee, reason);
    // One that has touched no state never will.
    if (!history.trace && !machine.escaping.has(callee)) outside.partyOf(reason).release(callee);
    return;
  }
  if (trace.steps > EVALUATION_LIMITS.stepsPerReplay || ++trace.replays > EVALUATION_LIMITS.replays) {
    if (trace.written.size === 0) outside.partyOf(reason).release(callee);
    // Running it each time would cost too much, and it is likely to write what it wrote before.
    for (const [cell, content] of trace.written) {
      if (cell.content !== content) heap.forget(cell, reason);
      trace.written.set(cell, cell.content);
    }
    return;
  }
  outside.isReplaying = true;
  try {
    escape(machine, callee, reason);
  } finally {
    outside.isReplaying = false;
  }
}

/** As `escape`, for code that is likely to change nothing. If it is long, it may set any top-level variable. */
export function glanceAt(machine: Machine, code: Value, reason: Reason): void {
  const isSeen = machine.budget.suffices(EVALUATION_LIMITS.stepsPerGlance, () =>
    escape(machine, code, reason),
  );
  if (!isSeen) machine.heap.forgetStatics(reason, "variables");
}

/** Code that may be any of the job's own may have changed each top-level object. */
export function escapeEverything(machine: Machine, reason: Reason): void {
  if (machine.outside.hasLostTrack) machine.heap.forgetExposed(reason);
  else machine.heap.forgetStatics(reason, "all");
  escapeGlobals(machine, reason);
}

export function escapeGlobals(machine: Machine, reason: Reason): void {
  for (const { content } of machine.outside.globals) escape(machine, content, reason);
}

function goThrough(machine: Machine, value: Value & object, reason: Reason): void {
  machine.escaping.add(value);
  try {
    if (value.kind === "function") escapeFunction(machine, value, reason);
    else if (value.kind === "native") value.escape?.(reason, machine);
    else if (value.kind === "tuple") for (const item of value.items) escape(machine, item, reason);
    else if (value.kind === "instance") value.escape(reason);
    else if (value.kind === "unknown") escapeUnknown(machine, value, reason);
  } finally {
    machine.escaping.delete(value);
  }
}

function escapeFunction(machine: Machine, callee: FunctionValue, reason: Reason): void {
  const { heap, outside, budget } = machine;
  const history = outside.historyOf(callee);
  const last = history.lastRun;
  if (last?.reason === reason && last.footprint.isAsLeft()) return;
  const args = new Array<Value>(callee.arity ?? 1).fill(unknownValue(reason));
  const run = (): unknown => repeatedly(machine, reason, () => escape(machine, callee.call(args), reason));
  const [before, since] = [heap.tally(), budget.spent];
  try {
    const footprint = heap.footprintOf(() => machine.silently(run));
    // A replay hands nothing over, so it cannot stand in for a first run.
    if (!outside.isReplaying || last?.reason === reason) history.lastRun = { reason, footprint };
    if (footprint.isEmpty || outside.isReplaying) return;
    const written = heap.writtenSince(before);
    history.trace = { steps: budget.spent - since, written, replays: 0 };
    outside.hold(callee, reason);
    if (written.size > 0 && outside.partyOf(reason).kind === "library") outside.callBack(callee, reason);
  } finally {
    heap.release(before);
  }
}

function escapeUnknown(machine: Machine, value: Unknown, reason: Reason): void {
  for (const option of value.options ?? []) escape(machine, option, reason);
  machine.outside.hold(value, reason);
}
