import { giveUp, type Reason } from "../../reason";
import { isApplied, type Expression } from "../logical/expression";
import {
  conjunctsOf,
  containing,
  hasRole,
  hasUnseen,
  partsOf,
  referencesOf,
  replacing,
  unseen,
  withArgs,
} from "../logical/expression-walks";
import { project, type Plan } from "../logical/plan";
import { canonicalOf, childrenOf, expressionsOf, mapChildren, mapExpressions } from "../logical/plan-walks";
import { memoised, memoisedBriefly } from "../values/memoised";
import { down, up } from "./rule";

/** Columns that we cannot see may use all of their input or none, and a step whose result is unused is dropped. */
export const DoubtUnseenColumns = up(["window", "join"], (node, optimiser) => {
  const mayDrop = node.kind === "unseen" ? node.effect === "drops" : /^(project|objects)$/.test(node.kind);
  if (!mayDrop) return node;
  const reason =
    node.kind === "unseen"
      ? node.reason
      : partsOf(expressionsOf(node).filter(hasUnseen), (part) => hasRole(part, "unseen"))[0]?.reason;
  if (!reason || !hasDroppableStep(node) || optimiser.decide(canonicalOf(node), reason) === 0) return node;
  const blind = node.output.map((attribute) => ({ attribute, value: unseen([], reason) }));
  return node.kind === "unseen"
    ? project(node.child, blind)
    : mapExpressions(
        node,
        replacing((part) => (hasRole(part, "unseen") ? withArgs(part, []) : undefined)),
      );
});

const hasDroppableStep: (node: Plan) => boolean = memoised(
  (node) =>
    node.kind === "window" ||
    (node.kind === "join" && (node.type === "left" || node.type === "right")) ||
    childrenOf(node).some(hasDroppableStep),
);

const readsFileMetadata = containing((part) => isApplied(part, "_metadata"));

const BY_METADATA: Reason = {
  text: "A filter on _metadata leaves files out of the scan, which is not modelled",
  label: "filtered by _metadata",
  cause: { kind: "unsupported" },
};

/** A filter that stops at what we cannot see may in truth reach the scans below it. */
export const DoubtUnseenFilters = down(["filter"], (node) => {
  if (node.kind !== "filter") return node;
  if (readsFileMetadata(node.condition)) giveUp(BY_METADATA);
  const isBlocked = node.child.kind === "unseen" && node.child.effect === "selects";
  const doubtful = conjunctsOf(node.condition).filter((each) => isBlocked || hasUnseen(each));
  if (doubtful.length === 0) return node;
  const guesses = doubtful.map(guessColumns);
  const mark: (below: Plan) => Plan = memoisedBriefly((below) =>
    below.kind === "relation" && (below.relation.partitionColumns.length > 0 || below.relation.log)
      ? { ...below, perhaps: [...(below.perhaps ?? []), ...guesses] }
      : mapChildren(below, mark),
  );
  return mapChildren(node, mark);
});

/** A column that comes out of unseen code is probably the one of its name that went in. */
const guessColumns = replacing(function guess(part): Expression | undefined {
  const [owner] = isApplied(part, "field") ? part.args : [];
  if (!owner || !hasRole(owner, "unseen") || part.kind !== "application") return undefined;
  return [...referencesOf(owner).values()].find(({ name }) => name.toLowerCase() === part.detail);
}, memoised);
