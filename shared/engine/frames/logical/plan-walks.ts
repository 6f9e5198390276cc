import { formatAmount } from "../../format";
import { type Cell, identityOf } from "../values/cells";
import { hashOf } from "../values/identities";
import { memoised, memoisedBriefly } from "../values/memoised";
import type { Application, Attribute, Expression, Named, Subquery } from "./expression";
import { hasRole, hasSubquery, keyWith, partsOf, replacing, withArgs } from "./expression-walks";
import { isCopyProject, plan, type Plan } from "./plan";

export function childrenOf(node: Plan): readonly Plan[] {
  if ("child" in node) return [node.child];
  if ("left" in node) return [node.left, node.right];
  return "children" in node ? node.children : [];
}

/** The same node where nothing changes. */
export function mapChildren(node: Plan, rewrite: (child: Plan) => Plan): Plan {
  if ("child" in node) {
    const child = rewrite(node.child);
    return child === node.child ? node : plan({ ...node, child });
  }
  if ("left" in node) {
    const [left, right] = [rewrite(node.left), rewrite(node.right)];
    return left === node.left && right === node.right ? node : plan({ ...node, left, right });
  }
  if (!("children" in node)) return node;
  const [first = node, ...others] = mapAll(node.children, rewrite);
  return first === node.children[0] && others.every((each, index) => each === node.children[index + 1])
    ? node
    : plan({ ...node, children: [first, ...others] });
}

export function expressionsOf(node: Plan): readonly Expression[] {
  switch (node.kind) {
    case "project":
      return valuesOf(node.columns);
    case "filter":
    case "join":
      return [node.condition];
    case "aggregate":
      return [...node.keys, ...valuesOf(node.columns)];
    case "window":
      return [...valuesOf(node.columns), ...node.partitionBy, ...node.orderBy];
    case "generate":
      return node.generator.args;
    case "expand":
      return node.lists.flat();
    case "sort":
      return node.order;
    case "repartition":
      return node.keys;
    case "objects":
      return node.groupedBy ?? node.reads ?? [];
    case "domain":
      return node.condition ? [node.condition] : [];
    default:
      return [];
  }
}

function valuesOf(columns: readonly Named[]): Expression[] {
  return columns.map(({ value }) => value);
}

/** The same node where nothing changes. */
export function mapExpressions(node: Plan, rewrite: (expression: Expression) => Expression): Plan {
  const all = (expressions: readonly Expression[]): readonly Expression[] => mapAll(expressions, rewrite);
  const columns = (each: readonly Named[]): readonly Named[] =>
    mapAll(each, (column) => {
      const value = rewrite(column.value);
      return value === column.value ? column : { ...column, value };
    });
  switch (node.kind) {
    case "project":
      return changed(node, { columns: columns(node.columns) });
    case "filter":
    case "join":
      return changed(node, { condition: rewrite(node.condition) });
    case "aggregate":
      return changed(node, { keys: all(node.keys), columns: columns(node.columns) });
    case "window":
      return changed(node, {
        columns: columns(node.columns),
        partitionBy: all(node.partitionBy),
        orderBy: all(node.orderBy),
      });
    case "generate": {
      const generator = withArgs(node.generator, all(node.generator.args));
      return generator.kind === "application" ? changed(node, { generator }) : node;
    }
    case "expand":
      return changed(node, { lists: mapAll(node.lists, all) });
    case "sort":
      return changed(node, { order: all(node.order) });
    case "repartition":
      return changed(node, { keys: all(node.keys) });
    case "domain":
      return node.condition ? changed(node, { condition: rewrite(node.condition) }) : node;
    case "objects":
      if (node.reads) return changed(node, { reads: all(node.reads) });
      return node.groupedBy ? changed(node, { groupedBy: all(node.groupedBy) }) : node;
    default:
      return node;
  }
}

function changed<Own extends Plan>(own: Own, change: Partial<Own>): Plan {
  for (const key in change) if (own[key] !== change[key]) return { ...own, ...change };
  return own;
}

/** Every node of a plan, each once, parents first. */
export function nodesOf(root: Plan): Plan[] {
  const nodes = new Set([root]);
  for (const node of nodes) for (const child of childrenOf(node)) nodes.add(child);
  return [...nodes];
}

/** Rewrites the plans of a step's own subqueries. */
export function mapSubqueries(node: Plan, rewrite: (inner: Plan) => Plan): Plan {
  return replaceSubqueries(node, (subquery) => {
    const inner = rewrite(subquery.plan);
    return inner === subquery.plan ? subquery : { ...subquery, plan: inner };
  });
}

export function replaceSubqueries(node: Plan, replace: (subquery: Subquery) => Subquery): Plan {
  if (!expressionsOf(node).some(hasSubquery)) return node;
  const inside: (part: Expression) => Expression = replacing((part) =>
    part.kind === "subquery" ? withArgs(replace(part), part.args.map(inside)) : undefined,
  );
  return mapExpressions(node, inside);
}

export function subqueriesOf(node: Plan): Subquery[] {
  return partsOf(expressionsOf(node).filter(hasSubquery), (part) => part.kind === "subquery");
}

/** `groupByKey` adds its key in a step of its own, which hides from the aggregate how few rows there are. */
export function appendsKey(node: Plan): boolean {
  return expressionsOf(node).some((each) => each.kind === "application" && each.isAppended);
}

/** Equal for plans that give the same result, whatever their columns are called: Catalyst's `sameResult`. */
export const canonicalOf: (node: Plan) => number = memoised((node) => {
  const children = childrenOf(node);
  if ((node.kind === "alias" || node.kind === "hint" || isCopyProject(node)) && children[0])
    return canonicalOf(children[0]);
  const inputs =
    children.length > 1 ? children.flatMap(({ output }) => output) : (children[0] ?? node).output;
  const positions = new Map<number, number>();
  inputs.forEach(({ id }, index) => positions.set(id, index));
  const positionOf = ({ id }: Attribute): number => positions.get(id) ?? -1;
  const ofPart = (part: Expression): number => (part.kind === "attribute" ? positionOf(part) : ofWhole(part));
  const ofWhole = memoisedBriefly((part: Expression): number =>
    part.kind === "subquery"
      ? hashOf([part.form, canonicalOf(part.plan), ...part.args.map(ofPart)])
      : keyWith(isRepeatable(part) ? { ...part, detail: undefined } : part, ofPart, positionOf),
  );
  const dynamic = node.kind === "relation" ? (node.dynamic ?? []) : [];
  const perhaps = node.kind === "relation" ? (node.perhaps ?? []) : [];
  return hashOf([
    node.kind,
    ...ownParts(node),
    ...[...expressionsOf(node), ...perhaps].map(ofPart),
    ...[...children, ...dynamic.map(({ source }) => source)].map(canonicalOf),
  ]);
});

/** Two calls are equal in two plans unless each draws a seed of its own, though never within one. */
function isRepeatable(part: Expression): part is Application {
  if (!hasRole(part, "random") || part.name === "udf") return false;
  return /^rand/.test(part.name) ? part.args.length > 0 : part.name !== "uuid" && part.name !== "shuffle";
}

/** A checkpoint's layout and an existence join name columns by their ids, so Catalyst takes two uses for different plans. */
export const mayDifferFromItself: (node: Plan) => boolean = memoised((node) =>
  node.kind === "stored"
    ? node.by === "checkpoint" && node.mayKeepLayout
    : (node.kind === "join" && node.type === "existence") || childrenOf(node).some(mayDifferFromItself),
);

/** What tells two nodes of one kind apart, besides their expressions and children. */
function ownParts(node: Plan): (string | number | boolean | undefined)[] {
  switch (node.kind) {
    case "relation":
      return [node.relation.identity];
    case "local":
      return [
        node.rows?.every((row) => !row.includes(undefined))
          ? JSON.stringify([identityOf(node.rows as Cell), node.output.map(({ type }) => type)])
          : node.output[0]?.id,
        node.rowCount.max,
      ];
    case "range":
      return [
        node.start,
        node.step,
        node.rowCount.kind === "known" ? node.rowCount.value : node.output[0]?.id,
        node.slices && formatAmount(node.slices.count),
      ];
    case "rdd":
    case "stored":
    case "objects":
      return [node.id];
    case "unknown":
      return node.output.map(({ id }) => id);
    case "unseen":
      return [node.effect, node.reason.text];
    case "project":
      return node.columns.map(markOf);
    case "aggregate":
      return [
        node.keys.length,
        JSON.stringify(node.sets),
        node.mayBeMerged?.label,
        ...node.columns.map(markOf),
      ];
    case "window":
      return [node.partitionBy.length, node.orderBy.length];
    case "generate":
      return [node.generator.name];
    case "expand":
      return [node.lists.length];
    case "domain":
      return [...node.slots];
    case "sort":
      return [node.isGlobal];
    case "limit":
    case "offset":
      return [node.rows.kind === "known" ? node.rows.value : node.rows.reason.text];
    case "local-limit":
      return [node.rows];
    case "coalesce":
      return [formatAmount(node.partitions)];
    case "repartition": {
      const width = node.partitions ?? node.setWidth?.count;
      return [node.by, width && formatAmount(width)];
    }
    case "sample":
      return [node.fraction, node.replaces, node.draw?.seed ?? node.draw?.id, node.draw?.from];
    case "join":
      return [node.type, node.isNullAware, node.isSingle, ...(node.hints ?? [])];
    case "intersect":
    case "except":
      return [node.keepsDuplicates];
    default:
      return [];
  }
}

/** To Catalyst a renamed column is not the column, whatever the new name is. Of an open schema it counts what is left. */
function markOf({ attribute: { name, rest }, value }: Named): number {
  if (rest) return hashOf(rest.only ?? [false, ...rest.lacks]);
  return Number(value.kind === "attribute" && value.name !== name);
}

/** The same array where nothing changes. */
function mapAll<T>(items: readonly T[], rewrite: (item: T) => T): readonly T[] {
  let mapped: T[] | undefined;
  items.forEach((item, index) => {
    const result = rewrite(item);
    if (result !== item) (mapped ??= [...items])[index] = result;
  });
  return mapped ?? items;
}
