import type { Origin, Reason } from "../../shared/engine/reason";
import { EVALUATION_LIMITS } from "./budget";
import { escape, exposeHeld, giveUpCall, loseTrack, releaseFunctions, replay } from "./escaping";
import { noteUnknownChange } from "./file-changes";
import type { Machine } from "./machine";
import type { Party } from "./outside";
import { hasKind, isUnknown, type Value } from "./value";

/** A call of something that is not modelled, or on a value that is not known. */
export interface OutsideCall {
  readonly reason: Reason;
  /** The method's name, or for a constructor the class's. */
  readonly name: string;
  /** Whether the name is one of those that are known to change nothing but their arguments. */
  readonly onlyReads: boolean;
  readonly given: readonly Value[];
  origin(): Origin;
}

/** Widens what the call is given, what its party still holds, and the files that any of these name. */
export function callOutside(machine: Machine, call: OutsideCall): Value {
  const { reason, given, onlyReads } = call;
  const party = machine.outside.partyOf(reason);
  if (!onlyReads) noteFilesNamed(machine, given, party, call);
  if (party.holdsAnything && party.entrance !== call.name) reach(machine, party, call);
  if (party.kind === "library") wakeCallbacks(machine);
  const exposed = party.kind === "harmless" ? given.filter((value) => !holdsSettings(value)) : given;
  const result = giveUpCall(machine, exposed, reason);
  releaseFunctions(machine, call.name, given, reason);
  if (given.some((value) => hasKind(value, "function"))) party.ranAt ??= machine.heap.changes;
  return result;
}

/** Runs what libraries were given to call back, at a point where they may have done so. */
export function wakeCallbacks(machine: Machine): void {
  const { heap, outside } = machine;
  if (outside.callbacks.size === 0 || outside.wokenAt === heap.changes || machine.escaping.size > 0) return;
  for (const [callback, reason] of outside.callbacks) replay(machine, callback, reason);
  outside.wokenAt = heap.changes;
}

/** Goes through what the call's party holds, and what the parties of the unknowns among that hold. */
function reach(machine: Machine, first: Party, call: OutsideCall): void {
  const { outside, budget } = machine;
  outside.hasLostTrack ||= budget.isStrained && outside.reachingSteps > EVALUATION_LIMITS.stepsOverHeld;
  if (outside.hasLostTrack) {
    exposeHeld(machine, call.reason);
    return void loseTrack(machine);
  }
  const [since, before] = [budget.spent, outside.reachingSteps];
  const parties = new Set<Party>().add(first);
  for (const party of parties) {
    if (party.isReached) continue;
    machine.spend(1 + (party.linked.size >> 2));
    for (const other of party.linked) parties.add(other);
    party.isReached = true;
    try {
      touch(machine, party, call);
    } finally {
      party.isReached = false;
    }
  }
  const steps = budget.spent - since;
  if (steps > EVALUATION_LIMITS.stepsPerReplay) outside.reachingSteps = before + steps;
}

function touch(machine: Machine, party: Party, call: OutsideCall): void {
  const { heap, outside } = machine;
  const { reason } = party;
  const held = [...party.held];
  const mayRun = party.ranAt !== heap.changes && !outside.isReplaying;
  const mayChange = party.changedAt !== heap.changes && !call.onlyReads;
  machine.spend(held.length >> 2);
  for (const value of held) {
    if (hasKind(value, "instance")) value.escapeMember(call.name, reason);
    if (hasKind(value, "function")) {
      if (mayRun) replay(machine, value, reason);
    } else if (mayChange) {
      escape(machine, value, reason);
      noteFilesNamed(machine, [value], { kind: "data" }, call);
    }
  }
  if (mayRun) party.ranAt = heap.changes;
  if (mayChange) party.changedAt = heap.changes;
}

function holdsSettings(value: Value): boolean {
  return hasKind(value, "native") && value.listsEveryMutator === true;
}

/** Under such a name even a bare word is taken for a path. */
export const ABOUT_FILES =
  /File|Output|Writer|Director|^(save|write|delete|remove|rm|mv|cp|mkdir|copy|move|clean|to_[a-z]|download|urlretrieve|extract)/;

/** A path object always names a file. A text does where a library that may write is given it whole. */
export function noteFilesNamed(
  machine: Machine,
  values: readonly Value[],
  party: Pick<Party, "kind">,
  call: Pick<OutsideCall, "name" | "origin">,
): void {
  for (const value of values) {
    const text = isUnknown(value) ? value.fragments?.[0] : value;
    if (typeof text === "string") {
      if (party.kind === "data") continue;
      const isPath = ABOUT_FILES.test(call.name) || (party.kind === "library" && text.includes("/"));
      if (isPath && /^\S*[^\s./]\S*$/.test(text)) noteUnknownChange(machine, value, call.origin());
    } else if (hasKind(value, "native")) {
      if (value.location !== undefined) noteUnknownChange(machine, value.location, call.origin());
      else noteFilesNamed(machine, value.contents?.() ?? [], party, call);
    } else if (isUnknown(value) && value.options) noteFilesNamed(machine, value.options, party, call);
  }
}
