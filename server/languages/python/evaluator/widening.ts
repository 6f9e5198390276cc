import { memoised } from "../../../../shared/engine/frames/values/memoised";
import type { Reason } from "../../../../shared/engine/reason";
import { escapeGlobals } from "../../../machine/escaping";
import { noteChange } from "../../../machine/file-changes";
import { ABOUT_FILES } from "../../../machine/outside-call";
import { hasKind, unknownValue, type Value } from "../../../machine/value";
import { symbolsAt } from "../syntax/scopes";
import { namesMentioned, placesChanged, visit, type Syntax } from "../syntax/walk";
import { BoundMethod } from "./calls";
import type { Evaluator } from "./evaluator";
import type { Frame } from "./frame";
import { UserFunction } from "./functions";
import { ModuleValue } from "./module-value";
import { findVariable, namespaceOf } from "./names";
import { isData, type Namespace } from "./namespace";
import { UserClass } from "./user-class";
import { Descriptor, UserInstance } from "./user-instance";

/** The methods through which code changes a session, a context or a conf. */
const CONFIGURING = /^(set|config$|unset$|sql$|stop$|create\w*View$|cache$|persist$)/;

const STARTS_PROGRAM = /^(system|subprocess)$/;

/** As `widenAfter`, for a function's whole body, which may also have written files. */
export function widenAfterCall(
  body: readonly Syntax[],
  frame: Frame,
  reason: Reason,
  evaluator: Evaluator,
): void {
  const names = [...widenAfter(body, frame, reason, evaluator)];
  evaluator.spend(names.length >> 3);
  if (names.some((name) => ABOUT_FILES.test(name) || STARTS_PROGRAM.test(name)))
    noteChange(evaluator, { kind: "anywhere", reason });
}

/** Stands for code that is not run, or not to its end: it may have changed what it names, and so may its callees. Gives those names. */
export function widenAfter(
  code: readonly Syntax[],
  frame: Frame,
  reason: Reason,
  evaluator: Evaluator,
): ReadonlySet<string> {
  forgetAssigned(code, frame, reason);
  const [seen, mentioned, assigned] = [new Set<Value>(), new Set<string>(), new Set<string>()];
  const owners = new Set<Namespace>();
  let configures = false;
  function reach(nodes: readonly Syntax[], from: Frame): void {
    const facts = nodes.map(factsOf);
    const names = new Set(facts.flatMap((each) => each.names));
    configures ||= facts.some((each) => each.configures);
    for (const name of facts.flatMap(({ attributes }) => attributes)) assigned.add(name);
    for (const { kind, names: declared } of facts.flatMap(({ declarations }) => declarations))
      for (const name of declared)
        (kind === "global" ? from.module.globals : namespaceOf(from, name)).forget(name, reason);
    const added = [...names].filter((name) => !mentioned.has(name));
    for (const name of added) mentioned.add(name);
    for (const owner of [...owners]) for (const name of added) touch(owner.get(name));
    for (const name of names) touch(findVariable(from, name));
  }
  function touch(value: Value | undefined): void {
    if (typeof value !== "object" || seen.has(value)) return;
    seen.add(value);
    if (value instanceof UserFunction) reach([value.definition], value.frame);
    if (value instanceof Descriptor || value instanceof BoundMethod) touch(value.callee);
    if (value instanceof BoundMethod) touch(value.self);
    for (const owner of namespacesOf(value)) {
      if (owners.has(owner)) continue;
      owners.add(owner);
      for (const name of [...mentioned, "__init__"]) touch(owner.get(name));
    }
    if (isData(value)) evaluator.escape(value, reason);
  }
  reach(code, frame);
  for (const owner of owners) {
    for (const name of assigned) {
      const old = owner.get(name);
      if (old !== undefined && isData(old)) owner.forget(name, reason);
    }
  }
  for (const value of configures ? seen : [])
    if (hasKind(value, "native") && value.listsEveryMutator) evaluator.escape(value, reason);
  if (configures && mentioned.has("getOrCreate")) escapeGlobals(evaluator, reason);
  return mentioned;
}

/** Where a value's attributes are. */
export function namespacesOf(value: Value): Namespace[] {
  if (value instanceof UserInstance) return [value.namespace, ...namespacesOf(value.userClass)];
  if (value instanceof UserClass) return value.order.map(({ namespace }) => namespace);
  return value instanceof ModuleValue ? [value.globals] : [];
}

/** What code names, which of those it declares to be another scope's, and which attributes it assigns to. */
const factsOf = memoised((code: Syntax) => {
  const names = [...namesMentioned([code])];
  const declarations: (Syntax & { kind: "global" | "nonlocal" })[] = [];
  visit(
    [code],
    (node) => void ((node.kind === "global" || node.kind === "nonlocal") && declarations.push(node)),
  );
  const attributes = placesChanged([code]).flatMap((place) =>
    place.kind === "attribute" ? [place.name] : [],
  );
  return { names, declarations, attributes, configures: names.some((name) => CONFIGURING.test(name)) };
});

export function forgetAssigned(code: readonly Syntax[], frame: Frame, reason: Reason): void {
  for (const name of new Set(code.flatMap((each) => [...symbolsAt(each).assigned]))) {
    const namespace = namespaceOf(frame, name);
    const old = namespace.get(name);
    // What it held before is not changed by being replaced, and may still be reached through the name.
    if (hasKind(old, "native") && old.blank) namespace.forget(name, reason);
    else namespace.set(name, unknownValue(reason));
    if (old !== undefined) frame.module.runtime.outside.hold(old, reason);
  }
}
