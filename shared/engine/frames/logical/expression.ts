import type { Trial } from "../../data/contents";
import type { DataType, Datum, Scalar, Schema } from "../../data/types";
import type { Reason } from "../../reason";
import { TYPES } from "../values/data-types";
import { newId } from "../values/identities";
import { isOpenColumn } from "./open-columns";
import type { JoinHint, Plan } from "./plan";

/** An expression whose columns and types are settled. Equal parts may be shared, so every walk is memoised. */
export type Expression = Attribute | Literal | Application | Subquery;

interface Typed {
  readonly type: DataType;
  readonly nullable: boolean;
}

/** A column, known by its id whatever it is called. */
export interface Attribute extends Typed {
  readonly kind: "attribute";
  readonly id: number;
  readonly name: string;
  /** The table or alias that it may be named through, in lower case. */
  readonly qualifier?: string;
  /** Present where it stands for all the columns of an open schema that are not known. */
  readonly rest?: Rest;
  /** It is taken for nullable, but Spark may know that it is not. */
  readonly mayBeRequired?: boolean;
  /** Its id keeps it apart from another use of the same column, where Spark has no alias. False where Spark surely has one. */
  readonly isCopy?: boolean;
}

export interface Rest {
  readonly reason: Reason;
  /** Names, in lower case, that the job has shown to be among them. */
  readonly seen: Set<string>;
  /** The schema names what was seen of the data, and is open only for what was not. */
  readonly isLikelyEmpty: boolean;
  /** Those that a step has dropped, renamed or replaced. */
  readonly lacks: readonly string[];
  /** Those of them that it has dropped, which earlier steps need not read. */
  readonly dropped: readonly string[];
  /** Once it is pruned: those that are left, sorted. */
  readonly only?: readonly string[];
}

export interface Literal extends Typed {
  readonly kind: "literal";
  /** Undefined for a constant that we do not know. */
  readonly value: Datum;
  readonly reason?: Reason;
  /** Tells constants that are not known apart. */
  readonly id?: number;
  /** The text of an interval. */
  readonly written?: string;
  /** What a constant without a `value` was folded from. It may be an array, or one that a local run can work out. */
  readonly folded?: Expression;
}

/** A function or an operator, under its name in SQL. */
export interface Application extends Typed {
  readonly kind: "application";
  readonly name: string;
  readonly args: readonly Expression[];
  readonly role: Role;
  /** A field's name, an aggregate's "distinct", or what tells one function of the user's from another. */
  readonly detail?: string;
  /** For an "and" that SQL's BETWEEN stands for, which Spark 4 keeps as it is written until it optimises. */
  readonly isBetween?: boolean;
  /** For these three, see `OwnFunction`. */
  readonly isInWorker?: boolean;
  readonly isAppended?: boolean;
  readonly code?: number;
  /** For a UDF. Two calls that differ only in it are equal. */
  readonly trial?: Trial;
  /** For the role "unseen", and for an `either` that is no choice of sides. */
  readonly reason?: Reason;
}

/** "random" is any scalar that is not deterministic. "unseen" is code that we cannot see, over any of its arguments. */
export type Role = "scalar" | "random" | "aggregate" | "window" | "generator" | "unseen";

export interface Subquery extends Typed {
  readonly kind: "subquery";
  /** Its plan draws random values, and the optimiser knows. */
  readonly isRandom?: boolean;
  readonly form: "scalar" | "exists" | "in";
  readonly plan: Plan;
  /** What its plan asks of the join that it may become. */
  readonly hint?: JoinHint;
  /** Where no row matches even a count is null, as after GROUP BY. */
  readonly isNullWithoutMatch?: boolean;
  /** Its join has to check that an outer row finds one value at most. */
  readonly mayMatchTwice?: boolean;
  /** Its columns as Spark has them, where they may keep the ids of a view that the outer query reads too. */
  readonly unrenewed?: readonly Attribute[];
  /** The correlated conditions, over its plan's output and the outer row; then the values before IN. */
  readonly args: readonly [condition: Expression, ...values: Expression[]];
}

/** One column of a step's output. */
export interface Named {
  readonly attribute: Attribute;
  readonly value: Expression;
}

export function newAttribute(name: string, type: DataType, nullable = true): Attribute {
  return { kind: "attribute", id: newId(), name, type, nullable };
}

export function copyOf(attribute: Attribute): Attribute {
  return { ...attribute, id: newId(), isCopy: true };
}

export function restAttribute(reason: Reason, isLikelyEmpty = false): Attribute {
  return {
    ...newAttribute("", TYPES.unknown),
    rest: { reason, isLikelyEmpty, seen: new Set(), lacks: [], dropped: [] },
  };
}

export function attributesOf({ fields, open }: Schema): Attribute[] {
  return [
    ...fields.map(({ name, type, nullable }) => newAttribute(name, type, nullable)),
    ...(open ? [restAttribute(open, fields.length > 0)] : []),
  ];
}

export function named(name: string, value: Expression): Named {
  const attribute = newAttribute(name, value.type, value.nullable);
  const isOpen = value.kind === "attribute" && value.mayBeRequired;
  return { attribute: isOpen ? { ...attribute, mayBeRequired: true } : attribute, value };
}

export function passed(attribute: Attribute): Named {
  return { attribute, value: attribute };
}

export function isPassed({ attribute, value }: Named): boolean {
  return value.kind === "attribute" && value.id === attribute.id;
}

/** To Spark it is the input's own column, though we may have given it a new id. */
export function isBare(column: Named): boolean {
  return isPassed(column) || column.attribute.isCopy === true;
}

/** An alias that gives a column the name that it has. */
export function isRedundantAlias(column: Named): boolean {
  return (
    column.value.kind === "attribute" && column.value.name === column.attribute.name && !isPassed(column)
  );
}

export function constant(value: Scalar, type: DataType): Literal {
  return { kind: "literal", value, type, nullable: value === null };
}

export function unknownConstant(type: DataType, reason?: Reason, id = newId()): Literal {
  return { kind: "literal", value: undefined, type, nullable: reason?.isData === true, reason, id };
}

export const TRUE = constant(true, TYPES.boolean);
export const FALSE = constant(false, TYPES.boolean);

export function isConstant(expression: Expression, value: Scalar): boolean {
  return expression.kind === "literal" && expression.value === value;
}

export function isApplied<Name extends string>(
  expression: Expression | undefined,
  name: Name,
): expression is Application & { name: Name } {
  return expression?.kind === "application" && expression.name === name;
}

export function argsOf(expression: Expression): readonly Expression[] {
  return "args" in expression ? expression.args : [];
}

/** What the name of a sort order wraps. An ascending one with its nulls first is left bare. */
export function sortKey(order: Expression): Expression {
  return (
    (order.kind === "application" &&
      /^(asc|desc)/.test(order.name) &&
      order.name !== "ascii" &&
      order.args[0]) ||
    order
  );
}

/** An attribute, or a column among those of an open schema. */
export function isColumn(expression: Expression): boolean {
  return expression.kind === "attribute" || isOpenColumn(expression);
}

/** The columns of the user's objects, among which a primitive cannot be null. */
export function attributesOfObjects(schema: Schema): Attribute[] {
  return attributesOf(schema).map((each, index) => ({
    ...each,
    mayBeRequired: each.type.kind === "unknown" || schema.fields[index]?.mayBeRequired,
  }));
}

/** Why there may be more columns than these. */
export function openReason(attributes: readonly Attribute[]): Reason | undefined {
  return attributes.find(({ rest }) => rest)?.rest?.reason;
}
