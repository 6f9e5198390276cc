// Doubt inside doubt runs code ever more often. Past a budget it is left out, and may have changed anything.
import type { Reason } from "../../../../shared/engine/reason";
import { exposeOnce, loseTrack } from "../../../machine/escaping";
import { type Value } from "../../../machine/value";
import type { Evaluator } from "./evaluator";
import { type Member, type Scope, asThunk } from "./scope";

/** Whether a closure is left out. One of another file has no hints to give. */
export function isPassedOver({ outside, uncertainty, file }: Evaluator, scope: Scope): boolean {
  return outside.hasLostTrack && uncertainty > 0 && scope.file !== file;
}

/** Stands for any code that runs in a scope, and gives the reason why its result is not known. */
export function passOver(evaluator: Evaluator, scope: Scope, args: readonly Value[] = []): Reason {
  const reason = loseTrack(evaluator);
  for (const value of args) evaluator.escape(value, reason);
  for (let at: Scope | undefined = scope; at; at = at.parent) {
    if (at.owner) evaluator.escape(at.owner.instance, reason);
    else for (const member of at.members) expose(evaluator, member, reason);
  }
  evaluator.mightThrow(reason);
  return reason;
}

function expose(evaluator: Evaluator, member: Member, reason: Reason): void {
  if (typeof member !== "object" || member === null) return;
  switch (member.kind) {
    case "variable":
      return void exposeOnce(evaluator, member, () => evaluator.heap.forget(member.cell, reason));
    case "deferred":
      // Only a by-name parameter is code from outside the scope.
      if (member.object || member.definition) return;
      return void exposeOnce(evaluator, member, () => evaluator.escape(asThunk(member), reason));
    case "native":
      return void exposeOnce(evaluator, member, () => evaluator.escape(member, reason));
    case "overloads":
    case "native-member":
    case "either":
    case "path":
      return;
    default:
      evaluator.escape(member, reason);
  }
}
