// A join with USING shows each key once. The steps after it may still name either side's, through its table.
import { passed, type Attribute, type Expression } from "../logical/expression";
import { readsAny, referencesIn } from "../logical/expression-walks";
import { isLeftOnly } from "../logical/join-keys";
import { plan, type Plan } from "../logical/plan";
import { childrenOf, mapChildren } from "../logical/plan-walks";
import { memoised } from "../values/memoised";
import type { Scope } from "./column";

const hiddenIn: (node: Plan) => readonly Attribute[] = memoised((node) => {
  if (node.kind === "filter") return hiddenIn(node.child);
  if (node.kind === "join") return (isLeftOnly(node.type) ? [node.left] : childrenOf(node)).flatMap(hiddenIn);
  if (node.kind !== "project" || !node.hides) return [];
  return [...node.child.output.filter((each) => !readsAny(each, node.output)), ...hiddenIn(node.child)];
});

/** A scope over some plans' columns, in which their hidden ones come next. */
export function withHiddenKeys(scope: Scope, inputs: readonly Plan[]): Scope {
  const attributes = inputs.flatMap(hiddenIn);
  return attributes.length > 0
    ? { ...scope, next: { conf: scope.conf, attributes, next: scope.next } }
    : scope;
}

/** The plan, which also hands on the hidden keys that are asked for. */
export function revealing(node: Plan, wanted: readonly Expression[]): Plan {
  if (hiddenIn(node).length === 0) return node;
  const missing = [...referencesIn(wanted).values()].filter((each) => readsAny(each, hiddenIn(node)));
  if (missing.length === 0) return node;
  const below = mapChildren(node, (child) => revealing(child, missing));
  return below.kind === "project"
    ? plan({ ...below, columns: [...below.columns, ...missing.map(passed)] })
    : below;
}

/** A step over `revealing` inputs, with the columns that it would have had. */
export function hiding(child: Plan, shown: readonly Attribute[]): Plan {
  return plan({ kind: "project", child, columns: shown.map(passed), hides: true });
}

export function hasHiddenKeys(node: Plan): boolean {
  return hiddenIn(node).length > 0;
}
