import type { Reason } from "../../../shared/reason";
import { hasKind, unknownValue, type FunctionValue, type Value } from "../runtime/value";
import type { NotUnderstood } from "../syntax/ast";
import { repeatedly } from "./branching";
import type { Evaluator } from "./evaluator";
import { findInScopes } from "./names";
import { reasonAt } from "./reasons";
import { isMember, type Scope } from "./scope";
import { UserInstance } from "./user-class";

/** Hands a value to code that is not understood, which may run it or change it. */
export function escape(evaluator: Evaluator, value: Value, reason: Reason): void {
  if (typeof value !== "object" || value === null || evaluator.escaping.has(value)) return;
  evaluator.escaping.add(value);
  try {
    if (value.kind === "function") escapeFunction(evaluator, value, reason);
    else if (value.kind === "native") value.escape?.(reason, evaluator);
    else if (value.kind === "tuple") for (const item of value.items) escape(evaluator, item, reason);
    else if (value instanceof UserInstance) escapeInstance(evaluator, value, reason);
  } finally {
    evaluator.escaping.delete(value);
  }
}

/** The result of a call whose effect we cannot tell. */
export function giveUpCall(evaluator: Evaluator, involved: readonly (Value | undefined)[], reason: Reason): Value {
  for (const value of involved) if (value !== undefined) escape(evaluator, value, reason);
  evaluator.mightThrow(reason);
  return unknownValue(reason);
}

export function forgetVariables(evaluator: Evaluator, scope: Scope, reason: Reason): void {
  for (const member of scope.members) {
    if (isMember(member, "variable")) evaluator.heap.forget(member.cell, reason);
  }
}

/** Half-typed code may change any variable or mutable object that it names. */
export function skipNotUnderstood(evaluator: Evaluator, node: NotUnderstood, scope: Scope): Value {
  const line = scope.file.lineAt(node.start);
  const text = `Line ${line} is not understood: ${node.what}`;
  const reason = reasonAt(scope, node, text, `line ${line} not understood`);
  const configures = node.mentions.some((name) => name.startsWith("set") || name === "config");
  for (const name of node.mentions) {
    const member = findInScopes(name, scope);
    if (isMember(member, "variable")) evaluator.heap.forget(member.cell, reason);
    const value = isMember(member, "variable") ? member.cell.content : member;
    if (isMember(value, "native") && (configures || !value.listsEveryMutator)) escape(evaluator, value, reason);
  }
  evaluator.mightThrow(reason);
  return unknownValue(reason);
}

function escapeFunction(evaluator: Evaluator, callee: FunctionValue, reason: Reason): void {
  const args = Array.from({ length: callee.arity ?? 1 }, () => unknownValue(reason));
  evaluator.silently(() =>
    repeatedly(evaluator, reason, () => {
      const result = callee.call(args);
      if (hasKind(result, "function")) escape(evaluator, result, reason);
    }),
  );
}

function escapeInstance(evaluator: Evaluator, instance: UserInstance, reason: Reason): void {
  for (const part of instance.parts) {
    if (!part) continue;
    forgetVariables(evaluator, part, reason);
    for (const member of part.members) {
      const held = isMember(member, "native") && !member.listsEveryMutator;
      if (held || isMember(member, "instance")) escape(evaluator, member, reason);
    }
  }
  // Whoever is given a Runnable or a listener calls its methods.
  if (!instance.userClass.isAnonymous) return;
  for (const method of instance.ownMethods()) escape(evaluator, method, reason);
}
