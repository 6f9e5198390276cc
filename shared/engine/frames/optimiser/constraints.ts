import { append, ensured } from "../../maps";
import { has } from "../../versions";
import { SQL_KEYS, type SqlConf, valueOf } from "../conf/settings";
import { type Expression, isApplied, isColumn, isPassed, type Named } from "../logical/expression";
import {
  columnsIn,
  conjunction,
  conjunctsOf,
  hasCorrelatedSubquery,
  hasUnseen,
  includesExpression,
  isRandom,
  isSameExpression,
  keyOf,
  predicate,
  readsOnly,
  referencesOf,
  renaming,
  replacing,
  uniqueExpressions,
} from "../logical/expression-walks";
import { isInnerLike } from "../logical/join-keys";
import { isRest } from "../logical/open-columns";
import { filter, plan, type Plan } from "../logical/plan";
import { memoised } from "../values/memoised";
import { isNullIntolerant } from "./null-intolerance";
import { down } from "./rule";

const MOST_CONSTRAINTS = 200;

/** What holds of one side of an equality holds of the other, and a column that a condition needs is not null. */
export const InferFiltersFromConstraints = down(["filter", "join"], (node, optimiser) => {
  if (valueOf(optimiser, SQL_KEYS.inferFilters) === false) return node;
  const inference = inferenceUnder(optimiser);
  const { constraintsOf } = inference;
  if (node.kind === "filter") {
    const known = [...constraintsOf(node.child), ...conjunctsOf(node.condition)];
    const inferred = constraintsOf(node).filter((each) => !includesExpression(known, each));
    return inferred.length > 0 ? filter(node.child, [...inferred, ...conjunctsOf(node.condition)]) : node;
  }
  if (
    node.kind !== "join" ||
    node.type === "full" ||
    node.type === "existence" ||
    node.isNullAware ||
    node.isSingle
  )
    return node;
  const given = [...constraintsOf(node.left), ...constraintsOf(node.right), ...conjunctsOf(node.condition)];
  const all = closure(given, inference);
  const narrowed = (side: Plan): Plan =>
    filter(
      side,
      all.filter((each) => readsOnly(each, side.output) && !includesExpression(constraintsOf(side), each)),
    );
  const left = node.type === "left" || node.type === "anti" ? node.left : narrowed(node.left);
  const right = node.type === "right" ? node.right : narrowed(node.right);
  return left === node.left && right === node.right ? node : plan({ ...node, left, right });
});

/** `inferConstraintsFromLiteralBindings`: a column that equals a constant is replaced by it in the other conditions. */
function withConstants(constraints: readonly Expression[]): Expression[] {
  const isLeftAlone = (each: Expression): boolean =>
    isApplied(each, "isnotnull") || isApplied(each, "<=>") || equatedColumns(each, true) !== undefined;
  const others = constraints.filter((each) => !isLeftAlone(each));
  return constraints.flatMap((equality) => {
    const args = isApplied(equality, "=") ? equality.args : [];
    const [column, constant] = [args.find(isColumn), args.find(({ kind }) => kind === "literal")];
    if (!column || !constant) return [];
    return others.map(replacing((part) => (isSameExpression(part, column) ? constant : undefined)));
  });
}

/** Whether Catalyst infers from a condition that one of a plan's columns is not null. */
export function needsColumnOf(condition: Expression, { output }: Plan, conf: SqlConf): boolean {
  return (
    valueOf(conf, SQL_KEYS.inferFilters) !== false &&
    inferenceUnder(conf)
      .neededColumns(condition)
      .some((column) => readsOnly(column, output))
  );
}

/** Whether Catalyst knows more of a column than that it is not null. */
export function isConstrained(column: Expression, node: Plan, conf: SqlConf): boolean {
  return inferenceUnder(conf)
    .constraintsOf(node)
    .some(
      (each) =>
        !isApplied(each, "isnotnull") && columnsIn([each]).every((own) => isSameExpression(own, column)),
    );
}

interface Inference {
  /** Whether an equality with a cast on one side counts. */
  readonly passesCasts: boolean;
  readonly putsInConstants: boolean;
  /** The conditions that every row of a plan meets. */
  readonly constraintsOf: (node: Plan) => readonly Expression[];
  /** The columns that make a condition fail where they are null. */
  readonly neededColumns: (condition: Expression) => readonly Expression[];
}

const inferences = new Map<string, Inference>();

function inferenceUnder({ context }: SqlConf): Inference {
  const version = context.environment.sparkVersion.value;
  return ensured(inferences, version, () => inferenceOf(version));
}

function inferenceOf(version: string): Inference {
  const strictColumns: Inference["neededColumns"] = memoised((value) => {
    if (isColumn(value)) return isRest(value) ? [] : [value];
    const isStrict = value.kind === "application" && isNullIntolerant(value, version);
    return isStrict ? uniqueExpressions(value.args.flatMap(strictColumns)) : [];
  });
  const inference: Inference = {
    passesCasts: has(version, "constraintsPassCasts"),
    putsInConstants: has(version, "constantsAreInferred"),
    constraintsOf: memoised((node) =>
      closure(givenFor(node, inference), inference).filter((each) => readsOnly(each, node.output)),
    ),
    neededColumns: (condition) =>
      isApplied(condition, "isnotnull") ? condition.args.flatMap(strictColumns) : strictColumns(condition),
  };
  return inference;
}

function givenFor(node: Plan, { constraintsOf, passesCasts }: Inference): readonly Expression[] {
  // In the releases that pass no casts, `dropDuplicates` gives each column its old id.
  if (node.kind === "aggregate" && node.dropsDuplicates && !passesCasts) return constraintsOf(node.child);
  switch (node.kind) {
    case "filter":
      return [...constraintsOf(node.child), ...conjunctsOf(node.condition)];
    case "project":
    case "aggregate":
      return throughAliases(constraintsOf(node.child), node.columns);
    case "join":
      return [
        ...(node.type === "right" || node.type === "full" ? [] : constraintsOf(node.left)),
        ...(isInnerLike(node.type) || node.type === "right" ? constraintsOf(node.right) : []),
        ...(isInnerLike(node.type) || node.type === "semi" ? conjunctsOf(node.condition) : []),
      ];
    case "union":
      return node.children
        .map((child) => constraintsOf(child).map(renaming(child.output, node.output)))
        .reduce(ofEither);
    case "stored":
      return node.keepsConstraints
        ? constraintsOf(node.source).map(renaming(node.source.output, node.output))
        : [];
    case "objects":
      return node.effect === "filter" ? constraintsOf(node.child) : [];
    case "domain":
    case "expand":
    case "unseen":
      return [];
    default:
      return "child" in node ? constraintsOf(node.child) : [];
  }
}

/** `Union.merge`: what both sides meet, and for each column that one side's conditions hold, or the other's. */
function ofEither(first: Expression[], second: Expression[]): Expression[] {
  const common = first.filter((each) => includesExpression(second, each));
  const [left, right] = [first, second].map((own) => {
    const byColumn = new Map<number, Expression[]>();
    for (const each of own) {
      const [column, ...others] = uniqueExpressions(columnsIn([each]));
      if (column && others.length === 0 && !includesExpression(common, each))
        append(byColumn, keyOf(column), each);
    }
    return byColumn;
  });
  const alternatives = [...(left ?? [])].flatMap(([column, own]) => {
    const other = right?.get(column);
    return other ? predicate("or", conjunction(own), conjunction(other)) : [];
  });
  return [...common, ...alternatives];
}

function throughAliases(constraints: readonly Expression[], columns: readonly Named[]): Expression[] {
  const computed = columns.filter((column) => !isPassed(column));
  // A column that keeps its id under an aggregate function says nothing of its former values.
  const valid = constraints.filter(
    (each) => !computed.some(({ attribute }) => referencesOf(each).has(attribute.id)),
  );
  if (computed.length === 0) return valid;
  const aliases = new Map(computed.map(({ attribute, value }) => [keyOf(value), attribute]));
  const constants = computed.flatMap(({ attribute, value }) =>
    value.kind === "literal" && value.value !== undefined ? predicate("<=>", attribute, value) : [],
  );
  // Spark tries every choice of aliases. These are the one with the largest parts, and the one with bare columns.
  return [
    ...valid,
    ...valid.map(replacing((part) => (part.kind === "literal" ? part : aliases.get(keyOf(part))))),
    ...valid.map(replacing((part) => (isColumn(part) ? aliases.get(keyOf(part)) : undefined))),
    ...constants,
  ];
}

function closure(stated: readonly Expression[], inference: Inference): Expression[] {
  const { passesCasts, putsInConstants, neededColumns } = inference;
  const given = putsInConstants ? [...stated, ...withConstants(stated)] : stated;
  const constraints = uniqueExpressions(
    given.filter((each) => !isRandom(each) && !hasCorrelatedSubquery(each) && !hasUnseen(each)),
  ).slice(0, MOST_CONSTRAINTS);
  const substitutable = constraints.filter((each) => !isApplied(each, "isnotnull"));
  const transferred = constraints.flatMap((equality) => {
    const [left, right] = equatedColumns(equality, passesCasts) ?? [];
    if (!left || !right) return [];
    // A column is replaced by the cast that it equals, and never the cast by the column.
    const swapping = (from: Expression, to: Expression): Expression[] =>
      isApplied(from, "cast") || (isApplied(to, "cast") && from.kind === "application")
        ? []
        : substitutable
            .filter((each) => each !== equality)
            .map(replacing((part) => (isSameExpression(part, from) ? to : undefined)));
    return [...swapping(left, right), ...swapping(right, left)];
  });
  const notNull = constraints
    .flatMap(neededColumns)
    .filter(({ nullable }) => nullable)
    .map((each) => predicate("isnotnull", each));
  const isTrivial = (each: Expression): boolean =>
    isApplied(each, "=") && uniqueExpressions(each.args).length === 1;
  return uniqueExpressions([
    ...constraints,
    ...transferred.filter((each) => !isTrivial(each)),
    ...notNull,
  ]).filter((each) => referencesOf(each).size > 0);
}

/** The sides of an equality between two columns. */
function equatedColumns(condition: Expression, passesCasts: boolean): readonly Expression[] | undefined {
  const bare = (side: Expression): Expression =>
    (passesCasts && isApplied(side, "cast") && side.args[0]) || side;
  return isApplied(condition, "=") && condition.args.every((side) => isColumn(bare(side)))
    ? condition.args
    : undefined;
}
