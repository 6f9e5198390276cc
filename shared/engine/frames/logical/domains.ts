// `DomainJoin`: a subquery that needs values of its outer row inside gets all that the outer rows have.
import { constant, isApplied, TRUE, type Attribute, type Expression } from "./expression";
import { conjunctsOf, predicate, readsOnly } from "./expression-walks";
import { plan, type Plan } from "./plan";
import { childrenOf, mapChildren } from "./plan-walks";
import { memoised, memoisedBriefly } from "../values/memoised";

/** Ties a domain's column to its part of the outer row. By `slot` that part is found again, whatever rules make of it. */
export function domainCondition(column: Attribute, outer: Expression, slot: number): Expression {
  return { ...predicate("<=>", column, outer), detail: String(slot) };
}

/** A subquery's plan once it is joined with `outer` on `condition`, where each domain is the different values of that. */
export function withDomainsOf(outer: Plan, inner: Plan, condition: Expression): Plan {
  const ties = conjunctsOf(condition).filter((each) => isApplied(each, "<=>"));
  const valueOf = (slot: number): Expression | undefined =>
    ties.find(({ detail }) => detail === String(slot))?.args.find((arg) => readsOnly(arg, outer.output));
  const fill: (node: Plan) => Plan = memoisedBriefly((written) => {
    const node = hasDomain(written) ? mapChildren(written, fill) : written;
    if (node.kind !== "domain") return node;
    // A tie to a null has become IS NULL.
    const columns = node.attributes.map((attribute, index) => ({
      attribute,
      value: valueOf(node.slots[index] ?? 0) ?? constant(null, attribute.type),
    }));
    const left = plan({ kind: "aggregate", child: outer, keys: columns.map(({ value }) => value), columns });
    if (node.child.kind === "one-row") return left;
    const type = node.condition ? "left" : "inner";
    return plan({ kind: "join", type, left, right: node.child, condition: node.condition ?? TRUE });
  });
  return fill(inner);
}

export const hasDomain: (node: Plan) => boolean = memoised(
  (node) => node.kind === "domain" || childrenOf(node).some(hasDomain),
);
