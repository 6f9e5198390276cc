import { applied, STAR, type Column } from "../../../../shared/engine/frames/analyser/column";
import { nameColumns } from "../../../../shared/engine/frames/analyser/columns";
import { type Hint, joinHintOf, namesRelation } from "../../../../shared/engine/frames/analyser/hints";
import { joined, joinTypeOf, type JoinCondition } from "../../../../shared/engine/frames/analyser/joins";
import { resolve } from "../../../../shared/engine/frames/analyser/resolve";
import { generate, scopeOf, type Surroundings } from "../../../../shared/engine/frames/analyser/select";
import { tableCall } from "../../../../shared/engine/frames/analyser/sql-functions";
import { lateralJoin } from "../../../../shared/engine/frames/analyser/subqueries";
import { functionInfo } from "../../../../shared/engine/frames/logical/functions";
import { newDraw, unseededDraw } from "../../../../shared/engine/frames/logical/sample-draws";
import { plan, unknownPlan, type JoinType, type Plan } from "../../../../shared/engine/frames/logical/plan";
import { giveUp, need } from "../../../../shared/engine/reason";
import { inlineTable, numberIn, ONE_ROW, rangeOf } from "./constant-rows";
import { expression } from "./expressions";
import { argumentAt } from "./function-calls";
import { forSubquery, type Grammar, notPlanned, type SqlQuery, unsupportedSql } from "./grammar";
import { readOptions } from "./read-options";
import { pivoting, reshaping } from "./reshaping";
import { aliasAt, GAP } from "./tokens";

// The FROM clause.

/** A FROM that comes before its select lists, whose hints are not yet read. */
export type LeadingFrom = (hints: readonly Hint[]) => SqlQuery;

export function leadingFrom(grammar: Grammar): LeadingFrom {
  const current: Hint[] = [];
  const rows = fromClause(grammar, current);
  return (hints) => (around) => {
    current.splice(0, Infinity, ...hints);
    return rows(around);
  };
}

/** `hints` are those of the select list, which may name its relations. */
export function fromClause(grammar: Grammar, hints: readonly Hint[]): SqlQuery {
  const relations = grammar.cursor.list(() => relation(grammar, hints));
  const crossed = relations.reduce((left, right) => joining(left, right, "inner", undefined));
  return reshaping(crossed, grammar);
}

/** A relation that may read the columns of those before it. */
type Lateral = SqlQuery & { readonly isLateral?: boolean };

function joining(left: SqlQuery, right: Lateral, type: JoinType, by: JoinCondition): SqlQuery {
  return (around) => {
    if (!right.isLateral) return joined(left(around), right(around), type, by, around);
    if (by && !("on" in by)) return giveUp(unsupportedSql("A lateral join by names"));
    const outer = left(around);
    const inner = right({ ...around, next: { ...scopeOf(outer, around), isOuter: true } });
    return lateralJoin(
      outer,
      inner,
      type,
      around.conf,
      by && ((both) => resolve(by.on, scopeOf(both, around))),
    );
  };
}

function relation(grammar: Grammar, hints: readonly Hint[]): Lateral {
  let left = relationPrimary(grammar, hints);
  for (;;) {
    const next = joinAt(left, grammar, hints) ?? pivoting(left, grammar);
    if (!next) return left;
    left = next;
  }
}

const JOIN_WORDS = [
  "inner",
  "cross",
  "left outer",
  "left semi",
  "left anti",
  "left",
  "right outer",
  "right",
  "full outer",
  "full",
  "semi",
  "anti",
];

export function joinAt(left: SqlQuery, grammar: Grammar, hints: readonly Hint[]): SqlQuery | undefined {
  const { cursor } = grammar;
  const isNatural = cursor.take("natural");
  const type = cursor.take(...JOIN_WORDS);
  if (!type && !isNatural && !cursor.sees("join", "asof join")) return undefined;
  const isAsOf = cursor.expect("join", "asof join") !== "join";
  const right = relationPrimary(grammar, hints);
  if (isAsOf && cursor.expect("match_condition")) cursor.skip();
  if (cursor.take("approx nearest", "exact nearest")) {
    cursor.skipTo("by");
    cursor.expect("by similarity", "by distance");
    expression(grammar);
    return notPlanned(unsupportedSql("A NEAREST join"));
  }
  const by: JoinCondition = isNatural
    ? { using: "natural" }
    : cursor.take("on")
      ? { on: expression(grammar) }
      : cursor.take("using")
        ? { using: cursor.tuple(() => cursor.name()) }
        : undefined;
  return isAsOf
    ? notPlanned(unsupportedSql("An ASOF join"))
    : joining(left, right, joinTypeOf(type ?? "inner"), by);
}

function relationPrimary(grammar: Grammar, hints: readonly Hint[]): Lateral {
  const { cursor } = grammar;
  const isLateral = !cursor.sees("lateral view") && cursor.take("lateral");
  let [source, name]: [SqlQuery, string | undefined] = [() => unknownPlan(grammar.gap), undefined];
  let generator: Column | undefined;
  let table: readonly string[] = [];
  if (cursor.sees("(")) {
    const query = (): SqlQuery =>
      cursor.inParentheses(() => grammar.query(isLateral ? forSubquery(grammar) : grammar));
    const inner = !cursor.seesQuery()
      ? undefined
      : cursor.peek(1).key === "("
        ? cursor.attempt(query)
        : query();
    source = inner ?? cursor.inParentheses(() => relation(grammar, hints));
    name = inner && "__auto_generated_subquery_name";
  } else if (cursor.sees("values") && cursor.seesQuery()) source = inlineTable(grammar);
  else {
    const path = cursor.path();
    name = path.at(-1);
    if (cursor.sees("(")) {
      const args = cursor.tuple(() => {
        if (!cursor.sees("table") && !(cursor.peek(1).key === "=>" && cursor.peek(2).key === "table"))
          return argumentAt(grammar, expression);
        // Only a function of the job's own takes a table, and its result is not known.
        while (!cursor.sees(")")) cursor.skip();
        return STAR;
      });
      cursor.take("with ordinality");
      generator =
        functionInfo(path.join().toLowerCase())?.role === "generator"
          ? applied(path.join().toLowerCase(), ...args)
          : undefined;
      const defined = grammar.sqlFunction?.(path);
      if (defined) source = (around) => tableCall(defined(), args, around);
      else if (path.join().toLowerCase() === "range") source = (around) => rangeOf(args, grammar, around);
      else source = notPlanned(unsupportedSql(`The table function ${path.join(".")}`));
    } else {
      const options = readOptions(grammar);
      table = path;
      source = (around) =>
        path.join().includes(GAP) ? unknownPlan(grammar.gap) : grammar.table(path, around, options?.(around));
    }
  }
  source = sampled(source, grammar);
  const alias = aliasAt(cursor);
  const columns = alias !== undefined && cursor.sees("(") ? cursor.tuple(() => cursor.name()) : [];
  const own = alias ?? name;
  const named: SqlQuery = (around) => {
    const naming = hints.filter(({ args }) =>
      namesRelation(args, alias === undefined ? table : [alias], around.conf),
    );
    const rows = generator ? generate(ONE_ROW, generator, columns, undefined, around) : source(around);
    const child = columns.length > 0 && !generator ? nameColumns(rows, columns) : rows;
    const hint = naming.map((each) => joinHintOf(each.name, around.conf)).find(Boolean);
    const called = own === undefined ? child : plan({ kind: "alias", name: own, child });
    return hint ? plan({ kind: "hint", hint, child: called }) : called;
  };
  return Object.assign(named, { isLateral: Boolean(isLateral) });
}

export function sampled(source: SqlQuery, grammar: Grammar): SqlQuery {
  const { cursor } = grammar;
  if (!cursor.take("tablesample")) return source;
  const step = cursor.inParentheses((): ((child: Plan, around: Surroundings) => Plan) => {
    const isBucket = cursor.take("bucket");
    const size = expression(grammar);
    const unit = isBucket ? cursor.expect("out of") : cursor.expect("percent", "rows");
    const whole = isBucket ? Number(cursor.next().text) : 100;
    return (child, around) => {
      const value = numberIn(size, grammar, around);
      return unit === "rows"
        ? plan({ kind: "limit", child, rows: value })
        : plan({
            kind: "sample",
            child,
            fraction: need(value) / whole,
            replaces: false,
            draw: seed ? newDraw(seed) : unseededDraw(around.conf),
          });
    };
  });
  const seed = cursor.take("repeatable") && cursor.inParentheses(() => cursor.next().text);
  return (around) => step(source(around), around);
}
