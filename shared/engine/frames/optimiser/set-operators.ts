import { type Reason } from "../../reason";
import { nameOf } from "../analyser/applications";
import { findName } from "../analyser/resolve";
import { behaves, type SqlConf } from "../conf/settings";
import {
  type Application,
  constant,
  type Expression,
  isColumn,
  isBare,
  isPassed,
  named,
  passed,
  TRUE,
} from "../logical/expression";
import {
  aggregateOf,
  columnsIn,
  conjunction,
  hasSubquery,
  isRandom,
  opaque,
  predicate,
  renaming,
  replacing,
} from "../logical/expression-walks";
import { byCodes } from "../logical/likeness";
import { isOpenColumn } from "../logical/open-columns";
import {
  filter,
  isCopyProject,
  isRenaming,
  plan,
  project,
  type Plan,
  type PlanOf,
  withOutput,
} from "../logical/plan";
import {
  canonicalOf,
  childrenOf,
  expressionsOf,
  mapChildren,
  nodesOf,
  subqueriesOf,
} from "../logical/plan-walks";
import { TYPES } from "../values/data-types";
import { spend } from "../values/effort";
import { hashOf, lastingId } from "../values/identities";
import { perhapsWidened } from "./key-types";
import { down, isDeterministic, up, type Optimiser } from "./rule";

export const CombineUnions = down(["union"], (node, optimiser) =>
  node.kind === "union" ? flattened(node, false, optimiser) : node,
);

export const CombineDistinctUnions = down(["union"], (node, optimiser) =>
  isDistinct(node) && node.child.kind === "union"
    ? mapChildren(node, (child) => flattened(child, true, optimiser))
    : node,
);

/** Under DISTINCT an input that is given twice adds nothing. */
export const RemoveNoopUnion = up(
  ["union"],
  (node, optimiser) => {
    if (node.kind !== "aggregate" || !node.dropsDuplicates || node.child.kind !== "union") return node;
    const union = node.child;
    const { children } = union;
    const firstBy = (keyOf: (input: Plan) => number): Plan[] => {
      const seen = new Set<number>();
      return children.filter((each) => seen.size < seen.add(keyOf(each)).size);
    };
    const [strict, loose] = [
      firstBy((each) => (nodesOf(each).some(mayHideDifference) ? lastingId() : asWritten(each))),
      firstBy((each) => canonicalOf(byCodes(underRenamings(each)))),
    ];
    const isLoose = loose.length < strict.length && optimiser.decide(canonicalOf(node), ONLY_RENAMED) === 1;
    const [first = node, ...others] = isLoose ? loose : strict;
    if (others.length + 1 === children.length) return node;
    return mapChildren(node, () =>
      others.length > 0 ? plan({ ...union, children: [first, ...others] }) : first,
    );
  },
  "repeatedUnionInputsAreDropped",
);

const ONLY_RENAMED: Reason = {
  text: "Two inputs of the union differ only in the names of their columns, or have equal subqueries or functions, so Spark may read just one",
  label: "may drop an input",
};

/** A column of an open schema does not show whether it is bare or has an alias. */
function mayHideDifference(node: Plan): boolean {
  return subqueriesOf(node).length > 0 || (node.kind === "project" && expressionsOf(node).some(isOpenColumn));
}

function underRenamings(node: Plan): Plan {
  return isRenaming(node) ? underRenamings(node.child) : node;
}

/** `canonicalOf` while aliases are still there. Only those of a last step that renames all columns do not count. */
function asWritten(node: Plan, ignoresRenaming = true): number {
  const bare = ignoresRenaming && isRenaming(node) ? node.child : node;
  const aliases = nodesOf(bare).flatMap((each) => (each.kind === "project" ? each.columns.map(isBare) : []));
  return hashOf([canonicalOf(bare), ...aliases]);
}

export const PushProjectionThroughUnion = down(["union"], (node) => {
  if (node.kind !== "project" || node.child.kind !== "union" || !isDeterministic(node)) return node;
  return mapChildren(node.child, (child) => projectedAlike(child, node));
});

/** One input of a union, under the projection that was above them all. */
function projectedAlike(input: Plan, { child, columns }: PlanOf<"project">): Plan {
  const rename = renaming(child.output, input.output);
  return project(
    input,
    columns.map(({ attribute, value }) => ({ attribute, value: rename(value) })),
  );
}

/** INTERSECT and EXCEPT become joins, filters or aggregates. */
export const ReplaceSetOperators = down(["intersect", "except"], (node, optimiser) => {
  if (node.kind !== "intersect" && node.kind !== "except") return node;
  const { right, hints } = node;
  if (node.keepsDuplicates) return byCounting(node.left, right, node.hasHiddenAliases);
  const left = perhapsWidened(node.left, right, optimiser);
  const excluded =
    node.kind === "except" && left === node.left ? conditionOver(left, right, optimiser) : undefined;
  if (excluded)
    return distinctOf(
      filter(left, [predicate("not", excluded.nullable ? predicate("<=>", excluded, TRUE) : excluded)]),
    );
  const condition = conjunction(
    left.output.map((each, index) => predicate("<=>", each, right.output[index] ?? each)),
  );
  const type = node.kind === "except" ? "anti" : "semi";
  return withOutput(distinctOf(plan({ kind: "join", type, left, right, condition, hints })), node.output);
});

function isDistinct(node: Plan): node is PlanOf<"aggregate"> {
  return node.kind === "aggregate" && node.dropsDuplicates === true && node.columns.every(isPassed);
}

function distinctOf(child: Plan): Plan {
  return plan({
    kind: "aggregate",
    child,
    keys: child.output,
    columns: child.output.map(passed),
  });
}

function flattened(node: Plan, isUnderDistinct: boolean, optimiser: Optimiser): Plan {
  const passesProjections = isUnderDistinct && behaves(optimiser, "unionsCombineThroughProjections");
  const partsOfUnion = (each: Plan): readonly Plan[] => {
    // A shared input counts once for each use, so the parts can double with each union.
    spend(optimiser.context, 1);
    if (passesProjections && each.kind === "project" && isDeterministic(each)) {
      const parts = partsOfUnion(each.child);
      return parts.length > 1 ? parts.map((part) => projectedAlike(part, each)) : [each];
    }
    const inner = isUnderDistinct && isDistinct(each) ? each.child : each;
    return inner.kind === "union" ? inner.children.flatMap(partsOfUnion) : [each];
  };
  const [first = node, ...others] = partsOfUnion(node);
  return others.length + 1 === childrenOf(node).length
    ? node
    : plan({
        kind: "union",
        children: [first, ...others],
        hasHiddenAliases: hidesAliases(node),
      });
}

function hidesAliases(node: Plan): boolean {
  const [first] = childrenOf(node);
  return (
    (node.kind === "union" && node.hasHiddenAliases === true) || (first !== undefined && hidesAliases(first))
  );
}

/** `ReplaceExceptWithFilter`: the condition by which the right side filters the same rows as the left has. */
function conditionOver(left: Plan, right: Plan, conf: SqlConf): Expression | undefined {
  const [own, other] = [partsOf(left), partsOf(isCopyProject(right) ? right.child : right)];
  const condition = conjunction(other.conditions);
  const names = left.output.map(({ name }) => name);
  const isEligible =
    other.conditions.length > 0 &&
    new Set(names).size === names.length &&
    ![left, right].flatMap(nodesOf).flatMap(expressionsOf).some(hasSubquery) &&
    asWritten(own.unfiltered, false) === asWritten(other.unfiltered, false);
  const scope = { conf, attributes: left.output, mayBeAbsent: true };
  const byName = (column: Expression): Expression | undefined => findName([nameOf(column)], scope);
  return isEligible && columnsIn([condition]).every(byName) && !isRandom(condition)
    ? replacing((part) => (isColumn(part) ? byName(part) : undefined))(condition)
    : undefined;
}

/** The filters under a plan's last projection, and the plan without them. */
function partsOf(node: Plan): { conditions: Expression[]; unfiltered: Plan } {
  const conditions: Expression[] = [];
  let base = node.kind === "project" ? node.child : node;
  for (; base.kind === "filter"; base = base.child) conditions.push(base.condition);
  return {
    conditions,
    unfiltered: project(base, node.kind === "project" ? node.columns : base.output.map(passed)),
  };
}

/** `RewriteExceptAll` and `RewriteIntersectAll`: each distinct row is counted on both sides, and repeated. */
function byCounting(left: Plan, right: Plan, hasHiddenAliases?: boolean): Plan {
  const [first = left, second = right] = [left, right].map((side, index) =>
    project(side, [...side.output.map(passed), named("", constant(1 - 2 * index, TYPES.long))]),
  );
  const union = plan({ kind: "union", children: [first, second], hasHiddenAliases });
  const copies = named("", aggregateOf("copies", union.output.at(-1) ?? TRUE));
  const counted = plan({
    kind: "aggregate",
    child: union,
    keys: left.output,
    columns: [...left.output.map(passed), copies],
  });
  const kept = filter(counted, [predicate(">", copies.attribute, constant(0, TYPES.long))]);
  const generator: Application = { ...opaque("replicaterows", [copies.attribute]), role: "generator" };
  return project(plan({ kind: "generate", child: kept, generator, generated: [] }), left.output.map(passed));
}
