// Adaptive execution takes a new plan unless it has more shuffles, so a join may shuffle in the place of a later step.
import { mayBeAdaptive } from "../conf/settings";
import type { Expression } from "../logical/expression";
import { inlining, readsAny } from "../logical/expression-walks";
import { joinKeysOf } from "../logical/join-keys";
import { isAmong } from "../logical/partitioning";
import type { Plan } from "../logical/plan";
import { mapChildren } from "../logical/plan-walks";
import { distinctGroupsOf } from "./aggregates";
import { down } from "./rule";

export const MarkSparedShuffles = down(["join"], (node, optimiser) => {
  const keys = mayBeAdaptive(optimiser) ? requiredKeysOf(node) : [];
  return keys.length === 0 ? node : mapChildren(node, (child) => marked(child, keys));
});

function requiredKeysOf(node: Plan): readonly Expression[] {
  if (node.kind === "aggregate") return [...node.keys, ...(distinctGroupsOf(node)[0] ?? [])];
  if (node.kind === "window") return node.partitionBy;
  return node.kind === "join" ? [...joinKeysOf(node).left, ...joinKeysOf(node).right] : [];
}

function marked(node: Plan, required: readonly Expression[]): Plan {
  const keys = required.filter((key) => readsAny(key, node.output));
  if (keys.length === 0 || !/^(project|filter|generate|sample|join)$/.test(node.kind)) return node;
  const below = node.kind === "project" ? keys.map(inlining(node.columns)) : keys;
  const step = mapChildren(node, (child) => marked(child, below));
  if (step.kind !== "join" || step.sparesShuffle) return step;
  const { left, right } = joinKeysOf(step);
  const serves = [left, right].some((own) => own.length > 0 && own.every((key) => isAmong(key, keys)));
  return serves ? { ...step, sparesShuffle: true } : step;
}
