import type { DataType } from "../../data/types";
import type { Reason } from "../../reason";
import type { SqlConf } from "../conf/settings";
import { constant, type Attribute, type Expression, type Named, type Subquery } from "../logical/expression";
import type { Plan } from "../logical/plan";
import type { WindowFrame } from "../logical/window-frame";
import { TYPES } from "../values/data-types";

/** An expression as the DataFrame API or SQL writes it, before its names mean anything. */
export type Column =
  | { readonly kind: "name"; readonly path: readonly string[]; readonly variable?: () => Expression }
  /** A constant, or `df("x")`, which is resolved at once. */
  | { readonly kind: "resolved"; readonly expression: Expression }
  /** `of` is the output of the DataFrame in `df("*")`. */
  | {
      readonly kind: "star";
      readonly path?: readonly string[];
      readonly except?: readonly string[];
      readonly of?: readonly Attribute[];
    }
  | {
      readonly kind: "function";
      readonly name: string;
      readonly args: readonly Column[];
      readonly distinct?: boolean;
      readonly own?: OwnFunction;
    }
  | { readonly kind: "alias"; readonly child: Column; readonly names: readonly string[] }
  | {
      readonly kind: "cast";
      readonly child: Column;
      readonly type: DataType;
      readonly isTry?: boolean;
      /** As in `DATE '2025-03-02'`, which is refused where a cast would give null. */
      readonly isLiteral?: boolean;
    }
  | ({ readonly kind: "over"; readonly child: Column } & WindowSpec)
  | {
      readonly kind: "subquery";
      readonly form: Subquery["form"];
      readonly values: readonly Column[];
      plan(outer: Scope): Plan;
    }
  /** A call of a function that is written in SQL. */
  | { readonly kind: "inlined"; resolve(scope: Scope): Expression }
  /** Columns whose names we do not know, or any expressions at all. */
  | { readonly kind: "unknown"; readonly of: "names" | "anything"; readonly reason: Reason };

export interface WindowSpec {
  readonly partitionBy: readonly Column[];
  readonly orderBy: readonly Column[];
  readonly frame?: WindowFrame;
}

/** A UDF, or an aggregator of the user's. */
export interface OwnFunction {
  readonly id: number;
  readonly role: "scalar" | "random" | "aggregate";
  readonly type: DataType;
  /** It runs in a worker process beside the JVM, as Python's do. */
  readonly isInWorker?: boolean;
  /** Equal for functions that Spark may take for one. */
  readonly code?: number;
  /** It gives the key of `groupByKey`, which Spark adds in a step of its own. */
  readonly isAppended?: boolean;
}

/** What names can mean at one place of a query. */
export interface Scope {
  readonly conf: SqlConf;
  readonly attributes: readonly Attribute[];
  /** Where a name is looked for next: columns that an earlier step dropped, then the query around a subquery. */
  readonly next?: Scope;
  /** It is that of the query around a subquery. */
  readonly isOuter?: boolean;
  /** For the arguments of an aggregate function in HAVING or ORDER BY. */
  readonly aggregated?: Scope;
  /** The aliases of the select list, which GROUP BY and later columns may use. */
  readonly aliases?: readonly Named[];
  /** Those of the table function whose body is analysed. */
  readonly parameters?: readonly Named[];
  /** The step accepts a name that no column has, so it shows nothing about an open schema. */
  readonly mayBeAbsent?: boolean;
}

export function columnNamed(...path: string[]): Column {
  return { kind: "name", path };
}

export function applied(name: string, ...args: Column[]): Column {
  return { kind: "function", name, args };
}

export function resolved(expression: Expression): Column {
  return { kind: "resolved", expression };
}

export function aliased(child: Column, ...names: string[]): Column {
  return { kind: "alias", child, names };
}

/** A parameter of a function that a higher-order function is given, by its position. */
export function lambdaVariable(index: number): Column {
  return applied("lambda", resolved(constant(index, TYPES.int)));
}

/** `current_date`, on the day that is assumed. */
export function dateColumn(today: string): Column {
  return {
    kind: "cast",
    child: resolved(constant(today.slice(0, "2025-03-02".length), TYPES.string)),
    type: TYPES.date,
  };
}

export const STAR: Column = { kind: "star" };
