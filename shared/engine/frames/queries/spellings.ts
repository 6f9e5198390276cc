// Where `canonicalOf` and Catalyst may disagree on whether two plans are one.
import type { Reason } from "../../reason";
import { type Application, argsOf, type Expression, isPassed } from "../logical/expression";
import { hasSubquery, keyOf, opaque, referencesOf } from "../logical/expression-walks";
import { knownByCode } from "../logical/likeness";
import { isCopyProject, type Plan } from "../logical/plan";
import {
  canonicalOf,
  childrenOf,
  expressionsOf,
  mapChildren,
  mapExpressions,
  nodesOf,
} from "../logical/plan-walks";
import { frameOfDetail } from "../logical/window-frame";
import { haveSameClauses } from "../logical/with-clauses";
import { typeName } from "../values/data-types";
import { hashOf, lastingId } from "../values/identities";
import { memoised } from "../values/memoised";

export const OTHER_SPELLING: Reason = {
  text: "A cached plan is written a little otherwise, and Spark may or may not take it for this one",
  label: "may be cached",
};

/** Whether Catalyst surely takes them for one. */
export function areSpeltAlike(first: Plan, second: Plan): boolean {
  return (
    canonicalOf(first) === canonicalOf(second) &&
    spellingOf(first) === spellingOf(second) &&
    haveSameClauses(first, second)
  );
}

/** What `canonicalOf` passes over: which columns a projection renames, and how a path, a range, a frame or a zero is written. */
const spellingOf: (node: Plan) => number = memoised((node) => {
  const inner = childrenOf(node).map(spellingOf);
  const own =
    node.kind === "project"
      ? node.columns.map(isPassed)
      : node.kind === "relation"
        ? [node.relation.name]
        : [];
  return node.kind === "alias" || node.kind === "hint" || isCopyProject(node)
    ? (inner[0] ?? 0)
    : hashOf([...inner, ...own, ...everyPart(expressionsOf(node)).flatMap(spellingOfPart).sort()]);
});

function spellingOfPart(part: Expression): (string | number)[] {
  if (part.kind === "literal") return Object.is(part.value, -0) ? ["-0"] : [];
  if (part.kind !== "application") return [];
  const frame = frameOfDetail(part.detail);
  if (Number.isNaN(frame?.start) || Number.isNaN(frame?.end)) return [idOf(part)];
  return part.isBetween ? ["between"] : [];
}

const idOf = memoised<Expression, number>(lastingId);

function everyPart(expressions: readonly Expression[]): Expression[] {
  const parts = new Set(expressions);
  for (const part of parts) for (const arg of argsOf(part)) parts.add(arg);
  return [...parts];
}

/** Whether they may differ only in the brackets of a decimal sum, or in that one spells out a default, such as a frame. */
export function mayBeSamePlan(first: Plan, second: Plan): boolean {
  if (first.kind !== second.kind || first.output.length !== second.output.length) return false;
  if (canonicalOf(outlineOf(first)) !== canonicalOf(outlineOf(second))) return false;
  const [fewer, more] = [constantsOf(first), constantsOf(second)].sort((one, other) => one.size - other.size);
  return [...(fewer ?? [])].every((key) => more?.has(key));
}

/** With each expression cut down to the names that it uses, and its columns. */
const outlineOf: (node: Plan) => Plan = memoised((node) =>
  mapExpressions(knownByCode(mapChildren(node, outlineOf)), (value) => {
    if (value.kind !== "application" || hasSubquery(value)) return value;
    const names = everyPart([value]).flatMap((part) => (part.kind === "application" ? nameOf(part) : []));
    // The order of its arguments does not count for "and".
    const columns = [...referencesOf(value).values()];
    return { ...opaque("and", columns, value.type, [...new Set(names)].sort().join()), role: value.role };
  }),
);

function nameOf({ name, detail, type, args }: Application): string {
  if (name === "in") return `in ${args.length}`;
  return `${name} ${frameOfDetail(detail) ? undefined : detail} ${/^(cast|struct)$/.test(name) && typeName(type)}`;
}

function constantsOf(root: Plan): Set<number> {
  return new Set(
    everyPart(nodesOf(root).flatMap(expressionsOf))
      .filter(({ kind }) => kind === "literal")
      .map(keyOf),
  );
}
