import type { Plan } from "../logical/plan";
import { childrenOf, mapChildren } from "../logical/plan-walks";
import { memoised } from "../values/memoised";

const MOST_KEPT_PARENTS = 16;
/** Shared parts of an expression are compared once for each use. */
const MOST_COMPARED_PARTS = 5000;

const parentsOf = memoised<Plan, Plan[]>(() => []);

/**
 * The first node that was made just like this one. Each DataFrame of a chain has the same filters pushed and
 * the same columns pruned far below it, and only on one object is that work remembered.
 */
export const firstTwinOf: (node: Plan) => Plan = memoised((written) => {
  const node = mapChildren(written, firstTwinOf);
  const [child] = childrenOf(node);
  if (!child) return node;
  const parents = parentsOf(child);
  const twin = parents.findLast((each) => each.kind === node.kind && areTwins(each, node));
  if (!twin && parents.push(node) > MOST_KEPT_PARENTS) parents.shift();
  return twin ?? node;
});

type Fields = Readonly<Record<string, unknown>>;

function areTwins(one: object, other: object): boolean {
  let spare = MOST_COMPARED_PARTS;

  function areAlike(first: unknown, second: unknown): boolean {
    if (first === second) return true;
    if (--spare < 0) return false;
    if (Array.isArray(first) && Array.isArray(second))
      return first.length === second.length && first.every((item, index) => areAlike(item, second[index]));
    // The plans below are first twins already.
    return isRecord(first) && isRecord(second) && !("output" in first) && haveSameFields(first, second);
  }

  function haveSameFields(first: Fields, second: Fields): boolean {
    for (const key in first) if (!areAlike(first[key], second[key])) return false;
    for (const key in second) if (!(key in first) && second[key] !== undefined) return false;
    return true;
  }

  return haveSameFields(one as Fields, other as Fields);
}

function isRecord(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}
