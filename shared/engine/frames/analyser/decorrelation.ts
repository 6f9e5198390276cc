// `DecorrelateInnerQuery`: what a subquery asks of its outer row becomes the condition of a join.
import { giveUp, type Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import { booleanPass } from "../logical/booleans";
import { domainCondition } from "../logical/domains";
import { evaluateAlone } from "../logical/evaluate";
import {
  constant,
  isApplied,
  isColumn,
  named,
  newAttribute,
  passed,
  sortKey,
  TRUE,
  type Application,
  type Attribute,
  type Expression,
  type Named,
} from "../logical/expression";
import {
  aggregateOf,
  columnsIn,
  conjunction,
  conjunctsOf,
  hasRole,
  includesExpression,
  keyOf,
  opaque,
  partsOf,
  predicate,
  readsAny,
  readsOnly,
  referencesIn,
  referencesOf,
  replacing,
  uniqueExpressions,
} from "../logical/expression-walks";
import { filter, plan, project, type Plan, type PlanOf } from "../logical/plan";
import { childrenOf, expressionsOf, mapChildren, mapExpressions, nodesOf } from "../logical/plan-walks";
import { isIntegral, isNumber, TYPES } from "../values/data-types";
import { memoised } from "../values/memoised";
import { withNullabilityIn } from "./nullability";

export interface Decorrelated {
  readonly plan: Plan;
  /** Over its output and the outer row. */
  readonly conditions: readonly Expression[];
}

/** With `keepsEmptyGroups`, an aggregate without keys still gives its row where nothing matches the outer one. */
export function decorrelate(written: Plan, keepsEmptyGroups: boolean, conf: SqlConf): Decorrelated {
  const inner = (behaves(conf, "negationsAreSimplifiedWhole") ? simplifiedWhole : simplifiedOnce)(written);
  return new Decorrelation(outerPartsWithin(inner), keepsEmptyGroups).visit(inner, [], "rows");
}

function rewritingConditions(rewrite: (condition: Expression) => Expression): (node: Plan) => Plan {
  const visit: (node: Plan) => Plan = memoised((written) => {
    if (!isCorrelated(written)) return written;
    const node = mapChildren(written, visit);
    return node.kind === "filter" || node.kind === "join" ? mapExpressions(node, rewrite) : node;
  });
  return visit;
}

const simplifiedOnce = rewritingConditions(booleanPass(false));
const simplifiedWhole = rewritingConditions(booleanPass(true));

export const isCorrelated: (node: Plan) => boolean = memoised(
  (node) => outerPartsOf(node).length > 0 || childrenOf(node).some(isCorrelated),
);

export const NOT_MODELLED: Reason = {
  text: "The subquery uses its outer row in a way that is not modelled",
  label: "correlated subquery",
  cause: { kind: "unsupported" },
};

/** A shared step is rewritten once for each use. */
const MOST_VISITS = 2000;

/** What the steps above a place do with its rows, which limits the conditions that can follow them. */
type Above = "rows" | "groups" | "set operation";

interface Visited extends Decorrelated {
  /** By its key, the column that stands for a part of the outer row. */
  readonly standIns: ReadonlyMap<number, Expression>;
}

class Decorrelation {
  private visits = 0;

  constructor(
    private readonly outer: readonly Expression[],
    private readonly keepsEmptyGroups: boolean,
  ) {}

  /** The steps above need a stand-in for each of `wanted`. */
  visit(node: Plan, wanted: readonly Expression[], above: Above): Visited {
    if (++this.visits > MOST_VISITS) giveUp(NOT_MODELLED);
    if (!isCorrelated(node))
      return wanted.length === 0
        ? { plan: node, conditions: [], standIns: new Map() }
        : this.crossed(node, wanted);
    const visited = this.visitStep(node, wanted, above);
    return visited.plan.kind !== "domain" && outerPartsOf(visited.plan).length > 0
      ? giveUp(NOT_MODELLED)
      : visited;
  }

  private visitStep(node: Plan, wanted: readonly Expression[], above: Above): Visited {
    const over = (child: Plan, own: Above): Visited =>
      this.visit(child, uniqueExpressions([...wanted, ...outerPartsOf(node)]), own);
    const grouped = above === "rows" ? "groups" : above;
    switch (node.kind) {
      case "filter":
        return this.visitFilter(node, wanted, above);
      case "project":
        return carrying(node, over(node.child, above));
      case "window":
        return carrying(node, over(node.child, grouped));
      case "aggregate": {
        const visited = node.sets ? giveUp(NOT_MODELLED) : carrying(node, over(node.child, grouped));
        return node.keys.length === 0 && this.keepsEmptyGroups
          ? this.withEmptyGroups(node, visited)
          : visited;
      }
      case "generate":
        return carrying(node, over(node.child, above === "rows" ? above : "groups"));
      case "limit":
      case "offset":
        return this.visitLimit(node, wanted, grouped);
      case "join":
        return this.visitJoin(node, wanted, above);
      case "union":
      case "intersect":
      case "except":
        return this.visitSetOperation(node, uniqueExpressions([...wanted, ...outerPartsWithin(node)]));
      case "alias":
      case "hint":
      case "sort":
      case "sample":
      case "repartition":
      case "coalesce":
        return carrying(node, over(node.child, above));
      default:
        return giveUp(NOT_MODELLED);
    }
  }

  /** Each row beside each of the outer rows' different values, or with a `condition` each of those beside its matches. */
  private crossed(child: Plan, parts: readonly Expression[], condition?: Expression): Visited {
    const wanted = this.outer.filter((part) => includesExpression(parts, part));
    const attributes = wanted.map(({ type, nullable }) => newAttribute("", type, nullable));
    const slots = wanted.map((part) => this.outer.indexOf(part));
    const standIns = new Map(wanted.map((part, index) => [keyOf(part), attributes[index] as Attribute]));
    return {
      plan: plan({
        kind: "domain",
        child,
        attributes,
        slots,
        condition: condition && inside(standIns)(condition),
      }),
      conditions: wanted.map((part, index) =>
        domainCondition(attributes[index] as Attribute, part, slots[index] ?? 0),
      ),
      standIns,
    };
  }

  private visitFilter(node: PlanOf<"filter">, wanted: readonly Expression[], above: Above): Visited {
    const { local, lifted, kept, equals } = sorted(node.condition, node.child.output, above);
    const below = this.visit(node.child, stillWanted([...wanted, ...this.outerIn(kept)], equals), above);
    const standIns = new Map([...below.standIns, ...equals]);
    return {
      plan: filter(below.plan, [...kept.map(inside(standIns)), ...local]),
      conditions: [...below.conditions, ...lifted],
      standIns,
    };
  }

  private visitJoin(node: PlanOf<"join">, wanted: readonly Expression[], above: Above): Visited {
    const { type } = node;
    const inputs = [...node.left.output, ...node.right.output];
    const isStrict = type !== "inner" || above === "set operation";
    const { local, lifted, kept, equals } = sorted(
      node.condition,
      inputs,
      isStrict ? "set operation" : "groups",
    );
    const needed = stillWanted([...wanted, ...outerPartsOf(node)], equals);
    const intoRight = type === "right" || type === "full" || isCorrelated(node.right);
    const intoLeft =
      !["inner", "cross", "right"].includes(type) ||
      isCorrelated(node.left) ||
      (!intoRight && needed.length > 0);
    const left = this.visit(node.left, intoLeft ? needed : [], above);
    const right = this.visit(node.right, intoRight ? needed : [], above);
    const isLost =
      (isCorrelated(node.right) && !["inner", "cross", "right"].includes(type)) ||
      (isCorrelated(node.left) && (type === "right" || type === "full"));
    if (isLost) giveUp(NOT_MODELLED);
    const standIns = new Map([...left.standIns, ...right.standIns, ...equals]);
    const paired = [...left.standIns].flatMap(([key, own]) => {
      const other = right.standIns.get(key);
      return other ? predicate("<=>", own, other) : [];
    });
    const condition = conjunction([...[...lifted, ...kept].map(inside(standIns)), ...local, ...paired]);
    return {
      plan: plan({ ...node, left: left.plan, right: right.plan, condition }),
      conditions: [...left.conditions, ...right.conditions, ...lifted],
      standIns,
    };
  }

  /** Each input gets the same further columns, and the first one's speak for all. */
  private visitSetOperation(node: Plan, wanted: readonly Expression[]): Visited {
    const inputs: Visited[] = [];
    const combined = mapChildren(node, (child) => {
      const visited = this.visit(child, wanted, "set operation");
      const added = wanted.map(inside(visited.standIns)).filter((each) => each.kind === "attribute");
      inputs.push(visited);
      return project(visited.plan, [...child.output, ...added].map(passed));
    });
    const [first] = inputs as [Visited];
    const isWhole = first.conditions.every((each) =>
      readsOnly(each, [...combined.output, ...referencesIn(wanted).values()]),
    );
    return isWhole ? { ...first, plan: combined } : giveUp(NOT_MODELLED);
  }

  /** The first rows for each outer row are those of low row numbers. */
  private visitLimit(
    node: Plan & { kind: "limit" | "offset" },
    wanted: readonly Expression[],
    above: Above,
  ): Visited {
    const skip = node.kind === "offset" ? node : node.child.kind === "offset" ? node.child : undefined;
    const ordered = (skip ?? node).child;
    const [input, order] = ordered.kind === "sort" ? [ordered.child, ordered.order] : [ordered, []];
    // Under an offset alone Spark leaves the sort as well.
    const below = this.visit(node.kind === "offset" ? ordered : input, wanted, above);
    const partitionBy = outerPartsWithin(input).flatMap((part) => below.standIns.get(keyOf(part)) ?? []);
    if (partitionBy.length === 0) giveUp(NOT_MODELLED);
    const count = ({ rows }: typeof node): number =>
      rows.kind === "known" ? rows.value : giveUp(rows.reason);
    const skipped = skip ? count(skip) : 0;
    const number = named("", {
      ...aggregateOf("row_number", TRUE, TYPES.int),
      args: [],
      role: "window",
      nullable: false,
    });
    const orderBy = order.filter((each) => sortKey(each).kind !== "literal").map(inside(below.standIns));
    const numbered = plan({ kind: "window", child: below.plan, columns: [number], partitionBy, orderBy });
    const bound = (name: string, rows: number): Expression =>
      predicate(name, number.attribute, constant(rows, TYPES.int));
    const kept = filter(numbered, [
      ...(skipped > 0 ? [bound(">", skipped)] : []),
      ...(node.kind === "limit" ? [bound("<=", skipped + count(node))] : []),
    ]);
    return { ...below, plan: project(kept, below.plan.output.map(passed)) };
  }

  /** The outer values are joined with the groups, so that one without a group still counts 0. */
  private withEmptyGroups({ columns }: PlanOf<"aggregate">, { plan: groups, conditions }: Visited): Visited {
    if (groups.kind !== "aggregate" || groups.keys.length === 0) return giveUp(NOT_MODELLED);
    const found = named("", TRUE);
    const isMissing = predicate("isnull", { ...found.attribute, nullable: true });
    const results = columns.map(({ attribute, value }): [inner: Named, outer: Named] => {
      const own = groups.columns.find((each) => each.attribute.id === attribute.id) as Named;
      const empty = overNoRows(value);
      if (evaluateAlone(empty, null) === null) return [own, passed({ ...attribute, nullable: true })];
      const inner = named("", own.value);
      const branches = [isMissing, empty, { ...inner.attribute, nullable: true }];
      return [inner, { attribute, value: opaque("case", branches, value.type, "if") }];
    });
    const all = [...results.map(([inner]) => inner), ...groups.columns.slice(columns.length), found];
    const joined = this.crossed(
      plan({ ...groups, columns: all }),
      this.outerIn(conditions),
      conjunction(conditions),
    );
    const domain = [...joined.standIns.values()].filter((each) => each.kind === "attribute");
    return {
      ...joined,
      plan: project(joined.plan, [...results.map(([, outer]) => outer), ...domain.map(passed)]),
    };
  }

  private outerIn(expressions: readonly Expression[]): Expression[] {
    return partsOf(expressions, (part): part is Expression => includesExpression(this.outer, part));
  }
}

/** A step over its rewritten input, which hands on the columns that the conditions need and groups by them. */
function carrying(node: Plan, below: Visited): Visited {
  const step = mapExpressions(
    mapChildren(node, () => below.plan),
    (each) => withNullabilityIn(inside(below.standIns)(each), { attributes: below.plan.output }),
  );
  const needed = [...referencesIn(below.conditions).values()].filter((each) =>
    readsAny(each, below.plan.output),
  );
  const missing = needed.filter((each) => !readsAny(each, step.output)).map(passed);
  // Of an open schema, only the columns that are named.
  const matched = columnsIn(below.conditions).filter((each) => readsAny(each, needed));
  switch (step.kind) {
    case "project":
      return { ...below, plan: project(step.child, [...step.columns, ...missing]) };
    case "aggregate": {
      const keys = uniqueExpressions([...step.keys, ...matched]);
      return { ...below, plan: plan({ ...step, keys, columns: [...step.columns, ...missing] }) };
    }
    case "window":
      return { ...below, plan: { ...step, partitionBy: [...step.partitionBy, ...matched], isKept: true } };
    default:
      return { ...below, plan: step };
  }
}

function inside(standIns: Visited["standIns"]): (expression: Expression) => Expression {
  return replacing((part) => standIns.get(keyOf(part)));
}

function stillWanted(parts: readonly Expression[], equals: Visited["standIns"]): Expression[] {
  return uniqueExpressions(parts).filter((part) => !equals.has(keyOf(part)));
}

const overNoRows = replacing(
  (part) => (hasRole(part, "aggregate") ? constant(part.nullable ? null : 0, part.type) : undefined),
  memoised,
);

/** A condition's conjuncts: those without the outer row, those that go up to the join, and those that need a stand-in. */
function sorted(
  condition: Expression,
  inputs: readonly Attribute[],
  above: Above,
): Record<"local" | "lifted" | "kept", Expression[]> & { equals: Visited["standIns"] } {
  const conjuncts = conjunctsOf(condition);
  const correlated = conjuncts.filter((each) => !readsOnly(each, inputs));
  const lifted =
    above === "set operation"
      ? []
      : correlated.filter((each) => above === "rows" || picksOneGroup(each, inputs));
  const equals = lifted.flatMap((each) => {
    const operands = operandsOfEquality(each);
    const inner = operands.find((operand) => isColumn(operand) && readsOnly(operand, inputs));
    const outer = operands.find((operand) => isOuterPart(operand, inputs));
    return inner && outer ? [[keyOf(outer), inner] as const] : [];
  });
  return {
    local: conjuncts.filter((each) => !correlated.includes(each)),
    lifted,
    kept: correlated.filter((each) => !lifted.includes(each)),
    equals: new Map(equals),
  };
}

function operandsOfEquality(condition: Expression): readonly Expression[] {
  return isApplied(condition, "=") || isApplied(condition, "<=>") ? condition.args : [condition];
}

/** Whether a condition on the outer row holds for one value of an inner column, so that it can follow an aggregate by that column. */
function picksOneGroup(condition: Expression, inputs: readonly Attribute[]): boolean {
  const operands = operandsOfEquality(condition);
  const inner = operands.filter((each) => readsAny(each, inputs));
  const isPlain = (each: Expression): boolean =>
    isColumn(each) || (isApplied(each, "cast") && isWidening(each));
  return inner.length === 0 || (inner.length < operands.length && inner.every(isPlain));
}

function isWidening({ args: [from], type }: Application): boolean {
  return (
    from !== undefined &&
    isColumn(from) &&
    isIntegral(from.type) &&
    (isNumber(type) || type.kind === "string")
  );
}

/** A column of the outer row, or an aggregate function that the outer query works out. */
function isOuterPart(part: Expression, inputs: readonly Attribute[]): boolean {
  return (
    (isColumn(part) || hasRole(part, "aggregate")) && referencesOf(part).size > 0 && !readsAny(part, inputs)
  );
}

const outerPartsOf = memoised((node: Plan): Expression[] => {
  const inputs = childrenOf(node).flatMap(({ output }) => output);
  const open = expressionsOf(node).filter((each) => !readsOnly(each, inputs));
  // The conditions of a subquery inside also read that one's own columns.
  const read = [...referencesIn(open).values()];
  return partsOf(open, (part): part is Expression => isOuterPart(part, inputs) && readsOnly(part, read));
});

function outerPartsWithin(root: Plan): Expression[] {
  return uniqueExpressions(nodesOf(root).flatMap(outerPartsOf));
}
