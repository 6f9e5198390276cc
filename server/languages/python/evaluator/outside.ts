import { memoised } from "../../../../shared/engine/frames/values/memoised";
import { ensured } from "../../../../shared/engine/maps";
import type { Reason } from "../../../../shared/engine/reason";
import { escapeGlobals, exposeOnce, giveUpCall } from "../../../machine/escaping";
import { callOutside } from "../../../machine/outside-call";
import { hasKind, isUnknown, unknownValue, type Unknown, type Value } from "../../../machine/value";
import { noteIndexing } from "../library/dict";
import { expose } from "../library/iteration";
import type { PythonLibrary } from "../library/object";
import { STRING_MEMBERS } from "../library/strings";
import type { Actuals } from "./arguments";
import { notePatch } from "./patches";
import type { Site } from "./site";
import { UserClass } from "./user-class";
import { UserInstance } from "./user-instance";

// What neither the workspace nor a library of ours defines.

/** Such a name, as opposed to what calling it gives. */
export interface Outsider extends Unknown {
  readonly path: string;
}

export function isOutsider(value: Value | undefined): value is Outsider {
  return isUnknown(value) && "path" in value;
}

/** Each has a reason of its own, which costs as much as several plain calls. */
const OUTSIDER_STEPS = 10;

export function outsider(path: string, site: Site, likelyLength?: number): Outsider {
  const { runtime } = site;
  const text = `${path} is defined neither in the workspace nor in a library that we model`;
  const own = site.reason(text, `${path.replace(/.*\./, "")} is unknown`);
  const reason = likelyLength ? { ...own, likelyLength } : own;
  runtime.spend(OUTSIDER_STEPS);
  if (matches("inert", path, site)) runtime.inert.add(reason);
  else runtime.outside.partyOf(reason).kind = matches("harmless", path, site) ? "harmless" : "library";
  return { kind: "unknown", reason, path };
}

function matches(
  trait: "inert" | "harmless" | "reachingGlobals" | "harmlessMembers",
  name: string,
  site: Site,
): boolean {
  return site.runtime.libraries.some((library: PythonLibrary) => library[trait]?.test(name));
}

/** How the names of methods start that change neither their receiver nor any file. */
const READING =
  /^_*(get(?!_?[oO]r_?[cC]reate)|(is|has|as|from)[_A-Z]|read|load|parse|list|exists|contains|log|print|assert|fetch|find|describe)/;
const READING_NAMES =
  /^(keys|values|items|copy|close|decode|encode|tolist|to_(list|dict|numpy)|strftime|isoformat|date)$/;
const LOGGING = /^(debug|info|warn|warning|error|exception|critical|fatal|log|assert[A-Z]\w*)$/;

export function onlyReads(name: string): boolean {
  if (READING.test(name) || READING_NAMES.test(name) || LOGGING.test(name)) return true;
  return name !== "replace" && STRING_MEMBERS.get(name) !== undefined;
}

export function valuesOf({ args, keywords, spread }: Actuals): Value[] {
  return [...args, ...keywords.values(), ...(spread ? [spread.value] : [])];
}

/** Calls a name that nothing defines. Each call is a party of its own, since it gives an object of its own. */
export function callOutsider({ path }: Outsider, given: readonly Value[], site: Site): Value {
  const [likelyLength] = site.runtime.libraries.flatMap(
    (each) => each.likelyLengthOf?.(path, given, site) ?? [],
  );
  const { reason } = outsider(path, site, likelyLength);
  if (site.runtime.outside.partyOf(reason).kind === "library" && matches("reachingGlobals", path, site))
    escapeGlobals(site.runtime, reason);
  return callUnknown(reason, given, site.calling(path.replace(/.*\./, "")));
}

/** Calls something that we cannot see into. */
export function callUnknown(reason: Reason, given: readonly Value[], site: Site): Value {
  const { runtime, name } = site;
  if (LOGGING.test(name)) return unknownValue(reason);
  notePatch(given, reason, site);
  if (name === "__getitem__") noteIndexing(reason, runtime);
  if (!runtime.inert.has(reason)) {
    useClasses(reason, site);
    const result = callOutside(runtime, {
      reason,
      name,
      given,
      onlyReads: onlyReads(name),
      origin: () => site.origin(),
    });
    return (
      runtime.libraries.reduce<Value | undefined>(
        (own, each) => own ?? each.resultOf?.(reason, given, site),
        undefined,
      ) ?? result
    );
  }
  expose(
    given.filter((each) => hasKind(each, "function")),
    reason,
    runtime,
  );
  runtime.mightThrow();
  return unknownValue(reason);
}

const methodKeys = memoised<UserClass, (name: string) => object>(() => {
  const keys = new Map<string, object>();
  return (name) => ensured(keys, name, () => ({}));
});

/** An unknown value may be a class that its party holds, or an instance of one. */
function useClasses(reason: Reason, { runtime, name }: Site): void {
  const party = runtime.outside.partyOf(reason);
  if (!party.holdsAnything) return;
  for (const held of [...party.held]) {
    if (!(held instanceof UserClass) || held.constants) continue;
    const method = held.find(name) === undefined ? "__init__" : name;
    const use = (): void => {
      const instance = new UserInstance(held, runtime);
      instance.namespace.open(reason);
      instance.escapeMember(method, reason);
    };
    if (runtime.outside.hasLostTrack) exposeOnce(runtime, methodKeys(held)(method), use);
    else use();
  }
}

/** A member that a known value has, and that we do not model. */
export function unmodelledMember(receiver: Value, type: string, site: Site): Unknown {
  const { runtime, name } = site;
  const reason = site.reason(`${name} of a ${type} is not supported`, `${name} not supported`);
  const party = runtime.outside.partyOf(reason);
  if (!hasKind(receiver, "native") || !receiver.listsEveryMutator) {
    if (hasKind(receiver, "native") && receiver.isObserved) giveUpCall(runtime, [receiver], reason);
    else runtime.outside.hold(receiver, reason);
  } else if (!matches("harmlessMembers", name, site)) {
    // The member changes nothing, yet what it gives may lead back to the object.
    Object.assign(party, { kind: "library", entrance: name });
    runtime.outside.hold(receiver, reason);
  }
  return unknownValue(reason);
}
