import type { Reason } from "../../reason";
import { mayWiden } from "../analyser/set-operations";
import { behaves } from "../conf/settings";
import {
  type Attribute,
  type Expression,
  isApplied,
  isColumn,
  type Named,
  passed,
} from "../logical/expression";
import {
  conjunction,
  includesExpression,
  keyOf,
  opaque,
  predicate,
  readsAny,
  replacing,
  withArgs,
} from "../logical/expression-walks";
import { areOfMixedTypes, joinKeysOf } from "../logical/join-keys";
import { plan, type Plan, project } from "../logical/plan";
import { canonicalOf, childrenOf, mapChildren, mapExpressions, nodesOf } from "../logical/plan-walks";
import { isFloating } from "../values/data-types";
import { hashOf } from "../values/identities";
import { memoised, memoisedBriefly } from "../values/memoised";
import { isConstrained } from "./constraints";
import { atRoot, type Optimiser, up } from "./rule";

const MAY_BE_CAST: Reason = {
  text: "The type of a join key is not known. If the two differ, Spark casts one, and forgets how its side is grouped",
  label: "types not known",
};

export const DoubtKeyTypes = up(["join"], (node, optimiser) =>
  perhapsCast(node, MAY_BE_CAST, optimiser, (_, side) => hasLayout(side)),
);

const MAY_NOT_CROSS: Reason = {
  text: "The type of a join key is not known. If Spark has to cast it, a filter on it does not reach the other side",
  label: "types not known",
};

export const DoubtFilteredKeyTypes = up(["join"], (node, optimiser) =>
  perhapsCast(node, MAY_NOT_CROSS, optimiser, (key, side) => isConstrained(key, side, optimiser)),
);

/** Where only one key of a pair has a known type, either may be cast to the other's. */
function perhapsCast(
  node: Plan,
  reason: Reason,
  optimiser: Optimiser,
  mattersIn: (key: Expression, side: Plan) => boolean,
): Plan {
  if (node.kind !== "join") return node;
  const matters = (key: Expression): boolean =>
    childrenOf(node).some((side) => readsAny(key, side.output) && mattersIn(key, side));
  const condition = replacing((part) => {
    if (!isApplied(part, "=") && !isApplied(part, "<=>")) return undefined;
    const keys = areOfMixedTypes(part.args) && part.args.every(isColumn) ? part.args.filter(matters) : [];
    const question = hashOf([keyOf(part), reason.text]);
    const cast = keys.length > 0 && keys[optimiser.decide(question, reason, keys.length + 1) - 1];
    return cast
      ? withArgs(
          part,
          part.args.map((key) => (key === cast ? opaque("widened", [key]) : key)),
        )
      : part;
  })(node.condition);
  return condition === node.condition ? node : { ...node, condition };
}

/** The left side of INTERSECT or EXCEPT, where a column may be cast if one of a pair is a number and the other's type is not known. */
export function perhapsWidened(left: Plan, right: Plan, optimiser: Optimiser): Plan {
  const open = left.output.filter((each, index) => {
    const other = right.output[index];
    return other && (mayWiden(each, other) || mayWiden(other, each));
  });
  if (open.length === 0 || !hasLayout(left) || optimiser.decide(canonicalOf(left), MAY_BE_CAST) === 0)
    return left;
  // Later questions name the column, so its id has to be the same in every run.
  const widened = (each: Attribute): Named => ({
    attribute: { ...each, id: hashOf([each.id, "widened"]) },
    value: opaque("widened", [each]),
  });
  return project(
    left,
    left.output.map((each) => (open.includes(each) ? widened(each) : passed(each))),
  );
}

const MAY_ALL_BE_CAST: Reason = {
  text: "The types of the join keys are not known. Where two differ or are floating, Spark shuffles rows that are grouped by them already",
  label: "types not known",
  remedy: "Give the schema, with .schema(…) or a table's DDL",
};

/** Keys of which neither type is known are tried as all alike and as all cast, which bound what lies between. */
export const DoubtOpenKeyTypes = atRoot(["join"], (root, optimiser) => {
  const cast = withOpenKeysCast(root);
  const matters = cast !== root && nodesOf(root).filter(laysOut).length > 1;
  return matters && optimiser.decide(0, MAY_ALL_BE_CAST) === 1 ? cast : root;
});

const withOpenKeysCast: (node: Plan) => Plan = memoised((written) => {
  const node = mapChildren(written, withOpenKeysCast);
  if (node.kind !== "join") return node;
  const { left, right } = joinKeysOf(node);
  const open = left.flatMap((key, index) => {
    const pair = [key, right[index] ?? key];
    return pair.every((each) => isColumn(each) && each.type.kind === "unknown") ? pair : [];
  });
  return mapExpressions(
    node,
    replacing((part) => (includesExpression(open, part) ? opaque("widened", [part]) : undefined)),
  );
});

function laysOut(node: Plan): boolean {
  if (node.kind === "sort") return node.isGlobal;
  return LAYS_OUT.has(node.kind) || (node.kind === "relation" && !!node.relation.buckets);
}

const LAYS_OUT = new Set(["aggregate", "window", "repartition", "join", "stored", "range"]);

/** Whether Catalyst may know of a plan that it is spread by some columns, or unique by them. */
export const hasLayout: (node: Plan) => boolean = memoised(
  (node) => laysOut(node) || (node.kind !== "union" && childrenOf(node).some(hasLayout)),
);

const NULL_TEST: Reason = {
  text: "Spark takes a null-safe key of floating numbers apart, and may then filter the nulls out of one side",
  label: "may filter nulls",
};

/**
 * `NormalizeFloatingNumbers` leaves `isnull(a) = isnull(b)` in a subquery, which the rules then go through again.
 * That reads one side alone where the other has no nulls.
 */
export function withFloatingKeysApart(subquery: Plan, optimiser: Optimiser): Plan {
  if (!behaves(optimiser, "floatingKeysAreNormalised")) return subquery;
  const rewrite: (step: Plan) => Plan = memoisedBriefly((step) => {
    const node = mapChildren(step, rewrite);
    if (node.kind !== "join" || node.type === "full") return node;
    const { left, right, nullSafe } = joinKeysOf(node);
    const tests = left.flatMap((key, index) => {
      const nullable = [key, right[index] ?? key].filter((each) => each.nullable);
      return nullSafe[index] && isFloating(key.type) && nullable.length === 1
        ? predicate("isnotnull", ...nullable)
        : [];
    });
    return tests.length > 0 && optimiser.decide(hashOf([NULL_TEST.label, canonicalOf(node)]), NULL_TEST) === 1
      ? plan({ ...node, condition: conjunction([node.condition, ...tests]) })
      : node;
  });
  return rewrite(subquery);
}
