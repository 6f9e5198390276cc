import type {
  Column,
  OwnFunction,
  Scope,
  WindowSpec,
} from "../../../../shared/engine/frames/analyser/column";
import { apartFrom } from "../../../../shared/engine/frames/analyser/renewal";
import type { Surroundings } from "../../../../shared/engine/frames/analyser/select";
import type { SqlFunction } from "../../../../shared/engine/frames/analyser/sql-functions";
import type { Attribute, Literal } from "../../../../shared/engine/frames/logical/expression";
import { isRest } from "../../../../shared/engine/frames/logical/open-columns";
import { unknownPlan, type Plan } from "../../../../shared/engine/frames/logical/plan";
import { giveUp, type Maybe, type Reason } from "../../../../shared/engine/reason";
import type { Cursor } from "./tokens";

/** A query that is parsed. It is analysed once the query around it is, inside `analysed`. */
export type SqlQuery = (around: Surroundings) => Plan;

/** What the text of a statement leaves to its surroundings. */
export interface SqlInputs {
  /** Why a `GAP` in the text is not known. */
  readonly gap: Reason;
  /** `options` stand for VERSION AS OF and the like. */
  table(name: readonly string[], around: Surroundings, options?: ReadonlyMap<string, string>): Plan;
  /** A function that the job has registered, by its name in lower case. */
  ownFunction?(name: string): OwnFunction | undefined;
  /** Where CREATE FUNCTION has given this name a body, how to get the latest one. */
  sqlFunction?(name: readonly string[]): (() => SqlFunction) | undefined;
  /** The value of a variable that DECLARE has made. */
  variable?(name: string): Literal | undefined;
  /** The value of an expression that has to be a constant text. */
  readonly textOf?: (column: Column) => Maybe<string>;
  /** The day that the job is assumed to run on. */
  today?(): string;
  /** The value of `:name`, or of the `?` at this position. */
  parameter?(name: string | number): Column | undefined;
}

/** The state of one parse. Rules that nest hand down a copy with what they add. */
export interface Grammar extends SqlInputs {
  /** How many writes its statement has, once that is read to its end. */
  readonly writes?: { count: number };
  readonly cursor: Cursor;
  /** The rule for a query, which expressions and relations need in turn. */
  query(grammar: Grammar): SqlQuery;
  /** The names of the enclosing lambdas' parameters, in lower case. */
  readonly variables?: readonly string[];
  /** Those of the WINDOW clause, filled in when it is reached. */
  readonly windows?: Map<string, WindowSpec>;
  /** Whether a `GAP` after a comparison is taken for a constant. */
  readonly isFilter?: boolean;
}

/** A view that the outer query reads too must not share its columns with it. */
export function forSubquery(grammar: Grammar): Grammar {
  const table: Grammar["table"] = (path, around, options) => {
    const [own, outer] = [grammar.table(path, around, options), columnsAround(around.next)];
    // A column that is selected from an open schema has its id from that of the rest.
    return apartFrom(outer.length > 0 ? [...outer, ...own.output.filter(isRest)] : [], own);
  };
  return { ...grammar, table, isFilter: false };
}

function columnsAround(scope: Scope | undefined): Attribute[] {
  return scope ? [...scope.attributes, ...columnsAround(scope.next)] : [];
}

export function unsupportedSql(what: string): Reason {
  return { text: `${what} in SQL is not supported`, label: "not supported", cause: { kind: "unsupported" } };
}

/** Rows of which nothing is known. In a subquery they may read the outer row, and then the outer query is planned as a join. */
export function notPlanned(reason: Reason): SqlQuery {
  return ({ next }) => (next ? giveUp(reason) : unknownPlan(reason));
}
