// Code that the job makes twice may be one to Spark, or two. Its id tells the two apart, and its `code` does not.
import { memoised } from "../values/memoised";
import type { Expression } from "./expression";
import { containing, replacing } from "./expression-walks";
import type { Plan } from "./plan";
import { expressionsOf, mapChildren, mapExpressions } from "./plan-walks";

export function withCode(node: Plan, code: number): Plan {
  return node.kind === "objects" ? { ...node, code } : node;
}

const hasCode = containing((part) => part.kind === "application" && part.code !== undefined);

/** The step, made equal to all that differ only where a `code` is alike. */
export function knownByCode(node: Plan): Plan {
  const own = "code" in node && node.code !== undefined ? { ...node, id: node.code } : node;
  if (!expressionsOf(own).some(hasCode)) return own;
  const alike: (part: Expression) => Expression = replacing((part) =>
    part.kind === "application" && part.code !== undefined
      ? { ...part, args: part.args.map(alike), detail: String(part.code) }
      : undefined,
  );
  return mapExpressions(own, alike);
}

/** The same for a whole plan. */
export const byCodes: (node: Plan) => Plan = memoised((node) => knownByCode(mapChildren(node, byCodes)));
