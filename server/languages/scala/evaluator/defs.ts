import type { Reason } from "../../../../shared/engine/reason";
import { inActivation, repeatedly } from "../../../machine/branching";
import { isBlamed } from "../../../machine/budget";
import { blank } from "../../../machine/joining";
import { hasKind, isUnknown, unknownValue, type Unknown, type Value } from "../../../machine/value";
import type { DefDefinition } from "../syntax/ast";
import { asDefined } from "./assuming";
import { conform, withInheritedType } from "./conforming";
import type { Evaluator } from "./evaluator";
import { evaluate } from "./expressions";
import { passOver } from "./passing-over";
import { reasonAt } from "./reasons";
import { isMember, Scope, type Callable, type Member, asThunk } from "./scope";
import { unknownOfType } from "./types";

export function callableOf(evaluator: Evaluator, definition: DefDefinition, scope: Scope): Callable {
  const { name, extended } = definition;
  const lists = extended
    ? [{ parameters: [extended], implicit: false }, ...definition.lists]
    : definition.lists;
  return { name, lists, scope, definition, run: (parameters) => runDef(evaluator, definition, parameters) };
}

function runDef(evaluator: Evaluator, definition: DefDefinition, parameters: Scope): Value {
  const abandoned = evaluator.abandoned.get(definition);
  if (abandoned) {
    // The run that stands for this one was given other code.
    for (const value of argumentsIn(parameters))
      if (hasKind(value, "function")) evaluator.escape(value, abandoned);
    return unknownOfType(evaluator, definition.type, abandoned, parameters);
  }
  const summary = evaluator.summaries.get(definition);
  if (summary && isUnknown(parameters.members[0] as Value) && parameters.members.every(isPlain)) {
    // Each run would hand out new closures, which unknown code then runs in turn.
    for (const cell of summary.changed) evaluator.heap.forget(cell, summary.reason);
    evaluator.mightThrow(summary.reason);
    return conform(evaluator, unknownValue(summary.reason), definition.type, parameters);
  }
  const enteredAt = evaluator.running.get(definition);
  const isBlind =
    parameters.members.length > 0 && parameters.members.every((each) => isMember(each, "unknown"));
  if (enteredAt !== undefined && (enteredAt < evaluator.uncertainty || isBlind)) {
    const text = `How deep ${definition.name} calls itself is decided when the job runs`;
    // An argument of the program that is missing is the likely cause, and one that the user can mend.
    const missing = parameters.members.find(
      (member): member is Unknown => isMember(member, "unknown") && member.reason.cause?.kind === "argument",
    );
    const reason = missing
      ? { ...missing.reason }
      : reasonAt(parameters, definition.nameSpan, text, "recursion");
    return runBlindly(evaluator, definition, parameters, reason);
  }
  const since = evaluator.budget.spent;
  if (evaluator.isTooCostly(definition, parameters.file === evaluator.file ? undefined : 0))
    return unknownOfType(evaluator, definition.type, passOver(evaluator, parameters), parameters);
  evaluator.running.set(definition, evaluator.uncertainty);
  try {
    return runBody(evaluator, definition, parameters);
  } catch (signal) {
    const isEntry = evaluator.depth < evaluator.entryDepth;
    if (enteredAt !== undefined || isEntry || !isBlamed(evaluator.budget, signal, since)) throw signal;
    return runBlindly(evaluator, definition, parameters, signal.reason);
  } finally {
    evaluator.noteCost(definition, since);
    if (enteredAt === undefined) evaluator.running.delete(definition);
    else evaluator.running.set(definition, enteredAt);
  }
}

/** With each by-name argument as a function. */
function argumentsIn({ members }: Scope): Value[] {
  return members.map((member) => (isMember(member, "deferred") ? asThunk(member) : (member as Value)));
}

/** Nothing can be changed or run through it. */
function isPlain(member: Member): boolean {
  return typeof member !== "object" || member === null || (isMember(member, "unknown") && !member.options);
}

function isStatic({ parent }: Scope): boolean {
  return parent?.owner?.instance.form === "singleton";
}

function runBody(evaluator: Evaluator, definition: DefDefinition, parameters: Scope): Value {
  const { body, type, name } = definition;
  if (!body) {
    const reason = reasonAt(parameters, definition.nameSpan, `${name} is abstract`, `${name} is abstract`);
    for (const value of argumentsIn(parameters)) evaluator.escape(value, reason);
    return unknownOfType(evaluator, type, reason, parameters);
  }
  evaluator.coverage.entered.add(definition);
  evaluator.enter();
  try {
    const activation = (parameters.activation = {});
    const value = inActivation(activation, () => evaluate(evaluator, body, parameters));
    const typed =
      type || !parameters.parent
        ? conform(evaluator, value, type, parameters)
        : withInheritedType(evaluator, value, name, parameters.parent);
    return parameters.names.length === 0 ? asDefined(evaluator, name, typed, definition, parameters) : typed;
  } finally {
    evaluator.depth--;
  }
}

/** Stands for any number of further calls, whatever their arguments. */
function runBlindly(
  evaluator: Evaluator,
  definition: DefDefinition,
  parameters: Scope,
  reason: Reason,
): Value {
  const blanked = parameters.members.map((member): Member => {
    if (isMember(member, "deferred") || isMember(member, "function")) return member;
    return blank(evaluator, member as Value, reason);
  });
  const scope = new Scope(parameters.file, parameters.parent, parameters.names, blanked);
  scope.implicits = parameters.implicits;
  evaluator.abandoned.set(definition, reason);
  const before = evaluator.heap.tally();
  try {
    const changed = evaluator.silently(() =>
      repeatedly(evaluator, reason, () => runBody(evaluator, definition, scope)),
    );
    // A variable that was given what it held already may hold something else by the next call.
    for (const cell of evaluator.heap.assignedSince(before)) changed.add(cell);
    // A method of another instance would change other cells.
    if (isStatic(parameters)) evaluator.summaries.set(definition, { reason, changed });
  } finally {
    evaluator.heap.release(before);
    evaluator.abandoned.delete(definition);
  }
  return conform(evaluator, unknownValue(reason), definition.type, parameters);
}
