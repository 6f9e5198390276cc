import type { Reason } from "../../reason";
import { isApplied, type Expression } from "../logical/expression";
import { keyOf, opaque, readsAny, replacing, withArgs } from "../logical/expression-walks";
import { areOfMixedTypes } from "../logical/join-keys";
import type { Plan } from "../logical/plan";
import { childrenOf } from "../logical/plan-walks";
import { memoised } from "../values/memoised";
import { up } from "./rule";

const MAY_BE_CAST: Reason = {
  text: "The type of a join key is not known. If the two differ, Spark casts one, and forgets how its side is grouped",
  label: "types not known",
};

/** Where only one key of a pair has a known type, either may be cast to the other's. */
export const DoubtKeyTypes = up((node, optimiser) => {
  if (node.kind !== "join") return node;
  const matters = (key: Expression): boolean =>
    childrenOf(node).some((side) => readsAny(key, side.output) && hasLayout(side));
  const condition = replacing((part) => {
    if (!isApplied(part, "=") && !isApplied(part, "<=>")) return undefined;
    const keys =
      areOfMixedTypes(part.args) && part.args.every(({ kind }) => kind === "attribute")
        ? part.args.filter(matters)
        : [];
    const cast = keys.length > 0 && keys[optimiser.decide(keyOf(part), MAY_BE_CAST, keys.length + 1) - 1];
    return cast
      ? withArgs(
          part,
          part.args.map((key) => (key === cast ? opaque("widened", [key]) : key)),
        )
      : part;
  })(node.condition);
  return condition === node.condition ? node : { ...node, condition };
});

const LAYS_OUT = new Set(["aggregate", "window", "repartition", "join", "stored"]);

/** Whether Catalyst may know of a plan that it is spread by some columns, or unique by them. */
const hasLayout: (node: Plan) => boolean = memoised(
  (node) =>
    LAYS_OUT.has(node.kind) ||
    (node.kind === "relation"
      ? !!node.relation.buckets
      : node.kind !== "union" && childrenOf(node).some(hasLayout)),
);
