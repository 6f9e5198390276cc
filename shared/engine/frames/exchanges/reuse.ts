// `ReuseExchange`. Where two exchanges may be one they get one key, and their stages count as run once or twice.
import { behaves, type SqlConf } from "../conf/settings";
import {
  type Expression,
  isColumn,
  isPassed,
  type Named,
  newAttribute,
  openReason,
  passed,
} from "../logical/expression";
import { conjunctsOf, inlining, keyOf } from "../logical/expression-walks";
import { knownByCode } from "../logical/likeness";
import {
  filter,
  hasRedundantAliases,
  isNoopProject,
  isRenaming,
  type Plan,
  type PlanOf,
  project,
} from "../logical/plan";
import { canonicalOf, mapChildren, nodesOf } from "../logical/plan-walks";
import { isDoubtfulTest } from "../logical/required-values";
import { TYPES } from "../values/data-types";
import { memoised } from "../values/memoised";

/** Equal where the same rows may be sent by the same keys. */
export function keyOfSending(written: Plan, keys: readonly Expression[], conf: SqlConf): number {
  const child = withoutDoubtfulSteps(written);
  return canonicalOf(
    knownByCode(
      overOpenRows(child, keys) ??
        withKeys(behaves(conf, "reorderingProjectsAreDropped") ? inSourceOrder(child) : child, keys),
    ),
  );
}

/** Early releases compare the schemas too. A key that an aggregate computes is named after its expression, with the ids. */
export function namesOfSending(columns: readonly Expression[], conf: SqlConf): string | undefined {
  return behaves(conf, "exchangesAreReusedUnderAliases")
    ? undefined
    : columns.map((each) => (each.kind === "attribute" ? each.name : keyOf(each))).join();
}

/** `RemoveRedundantProjects` may take a step that only reorders out of a broadcast, and not out of its copy that prunes folders. */
export function mayBeSentAgainToPrune(built: Plan, streamed: Plan): boolean {
  const isReordering =
    built.kind === "project" &&
    built.columns.length === built.child.output.length &&
    built.columns.every(({ value }) => value.kind === "attribute") &&
    !isRenaming(built);
  const prunesBy = (node: Plan): boolean =>
    node.kind === "relation" &&
    (node.dynamic ?? []).some(({ source }) => canonicalOf(source) === canonicalOf(built));
  return isReordering && nodesOf(streamed).some(prunesBy);
}

const UNNAMED = newAttribute("", TYPES.unknown);

/** A plan whose `canonicalOf` is equal where the same rows are sent by the same keys. */
function withKeys(child: Plan, keys: readonly Expression[]): Plan {
  return project(
    child,
    keys.map((value) => ({ attribute: UNNAMED, value })),
  );
}

function isFilteredScan(node: Plan): boolean {
  return (node.kind === "filter" ? node.child : node).kind === "relation";
}

/** `RemoveRedundantProjects` may drop a step that only reorders a scan's columns, so that two exchanges become one. */
function inSourceOrder(node: Plan): Plan {
  const [scan, columns] =
    node.kind === "project" ? [node.child, node.columns] : [node, node.output.map(passed)];
  const isPlain = columns.every(
    ({ attribute, value }) => value.kind === "attribute" && value.name === attribute.name,
  );
  if (!isPlain || !isFilteredScan(scan)) return node;
  const positions = new Map(scan.output.map((attribute, index) => [keyOf(attribute), index]));
  const positionOf = ({ value }: Named): number => positions.get(keyOf(value)) ?? 0;
  const sorted = project(
    scan,
    columns.toSorted((first, second) => positionOf(first) - positionOf(second)).map(asCopy),
  );
  return isNoopProject(sorted) ? scan : sorted;
}

/** Two lists of an open schema's columns may be the same ones, so their exchanges may be one. */
function overOpenRows(node: Plan, keys: readonly Expression[]): Plan | undefined {
  const [rows, columns] = node.kind === "project" ? [node.child, node.columns] : [node, []];
  return openReason(rows.output) && columns.every(({ value }) => isColumn(value))
    ? withKeys(rows, keys.map(inlining(columns)))
    : undefined;
}

const withoutDoubtfulSteps: (node: Plan) => Plan = memoised((written) => {
  const node = mapChildren(written, withoutDoubtfulSteps);
  if (node.kind === "union") return withoutRedundantAliases(node);
  // The two uses may need the same columns of an open schema, though they name others.
  if (node.kind === "project" && node.columns.every(isPassed) && openReason(node.output)) return node.child;
  if (hasRedundantAliases(node)) return project(node.child, node.columns.map(asCopy));
  return knownByCode(node.kind === "filter" ? withoutDoubtfulTests(node) : node);
});

function asCopy({ attribute, value }: Named): Named {
  return { attribute: { ...attribute, isCopy: true }, value };
}

/** Whether `RemoveRedundantAliases` reaches the inputs of a union depends on the order of Spark's rules. */
function withoutRedundantAliases(node: PlanOf<"union">): Plan {
  const bare = mapChildren(node, (input) => (hasRedundantAliases(input) ? input.child : input));
  const copies = node.output.map((attribute, index) => ({
    attribute: { ...attribute, isCopy: true },
    value: { ...(bare.output[index] ?? attribute), name: attribute.name },
  }));
  return copies.every(isPassed) ? bare : project(bare, copies);
}

function withoutDoubtfulTests(node: PlanOf<"filter">): Plan {
  const conjuncts = conjunctsOf(node.condition);
  const sure = conjuncts.filter((each) => !isDoubtfulTest(each));
  return sure.length < conjuncts.length ? filter(node.child, sure) : node;
}
