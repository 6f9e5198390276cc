import type { Reason } from "../../../../shared/engine/reason";
import { noteNotFollowed } from "../../../machine/not-followed";
import { escape } from "../../../machine/escaping";
import { hasKind, tuple, unknownValue, type Value } from "../../../machine/value";
import type { NotUnderstood } from "../syntax/ast";
import { read } from "./calls";
import type { Evaluator } from "./evaluator";
import { findInScopes } from "./names";
import { isCalledBack } from "./outside";
import { passOver } from "./passing-over";
import { reasonAt } from "./reasons";
import { isMember, type Callable, type Member, type Scope } from "./scope";
import { UserInstance } from "./user-instance";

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
  noteNotFollowed(evaluator, reason);
  const configures = node.mentions.some((name) =>
    evaluator.libraries.some(({ mutators }) => mutators?.test(name)),
  );
  for (const name of node.mentions) {
    const member = findInScopes(name, scope);
    if (isMember(member, "variable")) evaluator.heap.forget(member.cell, reason);
    const value = isMember(member, "variable") ? member.cell.content : member;
    if (isMember(value, "native") && (configures || !value.listsEveryMutator))
      escape(evaluator, value, reason);
  }
  evaluator.mightThrow(reason);
  return unknownValue(reason);
}

/** Of one anonymous class, whose instances may each have captured other variables. */
const MOST_NESTED_INSTANCES = 4;

export function escapeInstance(evaluator: Evaluator, instance: UserInstance, reason: Reason): void {
  for (const part of instance.parts) {
    forgetVariables(evaluator, part, reason);
    for (const member of part.members) {
      const held = isMember(member, "native") && !member.listsEveryMutator;
      if (held || isMember(member, "instance")) escape(evaluator, member, reason);
    }
  }
  const { base } = instance;
  if (base && !base.listsEveryMutator) escape(evaluator, base, reason);
  // Whoever is given a Runnable or a listener calls its methods.
  const { userClass } = instance;
  if (!userClass.isAnonymous && !isCalledBack(userClass)) return;
  // A method such as `copy` gives another instance, whose methods would do the same without end.
  const { template } = userClass.definition;
  const around = [...evaluator.escaping].filter(
    (other) =>
      other !== instance && other instanceof UserInstance && other.userClass.definition.template === template,
  );
  const capturesNothing = !userClass.isAnonymous || template.body.length === 0;
  if (around.length > 0 && capturesNothing) return;
  if (around.length >= MOST_NESTED_INSTANCES) return void passOver(evaluator, userClass.scope);
  if (instance.calledBack?.reason === reason && instance.calledBack.at === evaluator.heap.changes) return;
  const names = new Set(instance.parts.flatMap((part) => part.names).filter((name) => name !== "main"));
  const methods = [...names]
    .map((name) => instance.member(name))
    // A method that is running may be another instance's, with other variables.
    .flatMap((member) => (capturesNothing ? idleMethods(evaluator, member) : methodsOf(member)))
    .filter(({ definition }) => !definition?.isPrivate)
    .map((callable) => instance.methodValue(callable));
  if (userClass.isAnonymous) escape(evaluator, tuple(...methods), reason);
  else evaluator.glanceAt(tuple(...methods), reason);
  instance.calledBack = { reason, at: evaluator.heap.changes };
}

function methodsOf(member: Member | undefined): readonly Callable[] {
  return isMember(member, "overloads") ? member.callables : [];
}

function idleMethods({ running }: Evaluator, member: Member | undefined): Callable[] {
  return methodsOf(member).filter(({ definition }) => !definition || !running.has(definition));
}

/** Runs a method with unknown arguments, or hands a field over. */
export function escapeMember(
  evaluator: Evaluator,
  instance: UserInstance,
  name: string,
  reason: Reason,
): void {
  const member = instance.defines(name) ? instance.member(name) : undefined;
  if (isMember(member, "overloads")) {
    for (const callable of idleMethods(evaluator, member))
      escape(evaluator, instance.methodValue(callable), reason);
  } else if (member !== undefined) {
    const value = read(member, evaluator.site);
    if (hasKind(value, "function")) escape(evaluator, value, reason);
    else evaluator.outside.hold(value, reason);
  }
}
