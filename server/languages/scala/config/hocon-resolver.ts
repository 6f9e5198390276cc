import { append } from "../../../../shared/engine/maps";
import { NotKnown } from "../../../machine/signals";
import { type HoconNode, type HoconValue, stack, type Substitution } from "./hocon-tree";

export interface Surroundings {
  /** An environment variable. Throws `NotKnown` where the launch does not tell. */
  variable(name: string, required: boolean): string | undefined;
  spend(steps: number): void;
}

interface Scope extends Surroundings {
  readonly root?: HoconNode;
  readonly depth: number;
}

const MOST_DEPTH = 200;

/** The value at a path, resolved at its top level. Undefined where there is none. Throws `NotKnown`. */
export function valueAt(
  node: HoconNode,
  path: readonly string[],
  surroundings: Surroundings,
): HoconValue | undefined {
  return select(node, path, { ...surroundings, depth: 0 });
}

/** The text that stands for a value, or undefined for `null`, a list or an object. */
export function textOf(value: HoconValue): string | undefined {
  return value.kind === "text" && !isNull(value) ? value.text : undefined;
}

export function isNull(value: HoconValue): boolean {
  return value.kind === "text" && !value.quoted && value.text === "null";
}

function select(node: HoconNode, path: readonly string[], scope: Scope): HoconValue | undefined {
  let value = evaluate(node, scope);
  for (const key of path) {
    const field = value?.kind === "object" ? value.fields.get(key) : undefined;
    value = field && evaluate(field, scope);
  }
  return value;
}

/** `below` holds the definitions of the same key that this one overrides. */
function evaluate(node: HoconNode, outer: Scope, below?: () => HoconNode): HoconValue | undefined {
  outer.spend(1);
  if (outer.depth > MOST_DEPTH)
    throw unresolvable("The configuration's substitutions lead round in a circle");
  const scope = { ...outer, depth: outer.depth + 1 };
  switch (node.kind) {
    case "text":
    case "list":
    case "object":
      return node;
    case "unknown":
      throw new NotKnown(node.reason);
    case "resolved":
      return keepResolved(evaluate(node.node, { ...scope, root: node.root }), node.root);
    case "stack":
      return merge(node.layers, scope);
    case "concatenation":
      return concatenate(node.parts.flatMap((part) => evaluate(part, scope, below) ?? []));
    case "substitution":
      return substitute(node, scope, below);
  }
}

function keepResolved(value: HoconValue | undefined, root: HoconNode): HoconValue | undefined {
  const resolved = (node: HoconNode): HoconNode => ({ kind: "resolved", node, root });
  if (value?.kind === "list") return { kind: "list", items: value.items.map(resolved) };
  if (value?.kind !== "object") return value;
  return { kind: "object", fields: new Map([...value.fields].map(([key, field]) => [key, resolved(field)])) };
}

/** Objects merge, down to the first definition that is no object. Anything else hides what is below it. */
function merge(layers: readonly HoconNode[], scope: Scope): HoconValue | undefined {
  const objects: HoconValue[] = [];
  for (const [index, layer] of layers.entries()) {
    const value = evaluate(layer, scope, () => stack(layers.slice(index + 1)));
    if (value === undefined) continue;
    if (value.kind !== "object") return objects.length > 0 ? mergeObjects(objects) : value;
    objects.push(value);
  }
  return objects.length > 0 ? mergeObjects(objects) : undefined;
}

function mergeObjects(strongestFirst: readonly HoconValue[]): HoconValue {
  const definitions = new Map<string, HoconNode[]>();
  for (const value of strongestFirst) {
    for (const [key, field] of value.kind === "object" ? value.fields : []) {
      append(definitions, key, field);
    }
  }
  return { kind: "object", fields: new Map([...definitions].map(([key, layers]) => [key, stack(layers)])) };
}

function concatenate(parts: readonly HoconValue[]): HoconValue | undefined {
  if (parts.length <= 1) return parts[0];
  const texts = parts.flatMap((part) => (part.kind === "text" ? [part.text] : []));
  if (texts.length === parts.length) return { kind: "text", text: texts.join(""), quoted: true };
  const solid = parts.filter((part) => part.kind !== "text" || part.quoted || part.text.trim() !== "");
  if (solid.every((part) => part.kind === "object")) return mergeObjects(solid.toReversed());
  if (solid.every((part) => part.kind === "list"))
    return { kind: "list", items: solid.flatMap((list) => list.items) };
  throw unresolvable("The configuration joins a list or an object to a value of another kind");
}

function substitute(node: Substitution, scope: Scope, below?: () => HoconNode): HoconValue | undefined {
  const name = node.path.join(".");
  if (!scope.root) throw unresolvable(`\${${name}} is read before resolve() is called`);
  const value = node.earlier
    ? below && select(below(), node.earlier, scope)
    : lookUp(node, scope.root, scope);
  if (value?.kind === "text") scope.spend(value.text.length >> 6);
  if (value?.kind === "list") scope.spend(value.items.length);
  if (value) return value;
  // `key += value` has no earlier value the first time, and that is no reason to doubt the environment.
  const text = node.earlier && node.optional ? undefined : scope.variable(name, !node.optional);
  return text === undefined ? undefined : { kind: "text", text, quoted: true };
}

function lookUp({ base, path }: Substitution, root: HoconNode, scope: Scope): HoconValue | undefined {
  return (base.length > 0 ? select(root, [...base, ...path], scope) : undefined) ?? select(root, path, scope);
}

export function unresolvable(text: string): NotKnown {
  return new NotKnown({ text, label: "not in the configuration" });
}
