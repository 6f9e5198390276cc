import { asWithQuery } from "../../../../shared/engine/frames/logical/with-clauses";
import { STAR, type Column } from "../../../../shared/engine/frames/analyser/column";
import { dropColumns, nameColumns, withColumns } from "../../../../shared/engine/frames/analyser/columns";
import { atPosition } from "../../../../shared/engine/frames/analyser/ordinals";
import { dropDuplicates, where } from "../../../../shared/engine/frames/analyser/rows";
import { select, type Surroundings } from "../../../../shared/engine/frames/analyser/select";
import { setOperation, unionOf } from "../../../../shared/engine/frames/analyser/set-operations";
import { withDoubtedHint } from "../../../../shared/engine/frames/analyser/hints";
import { behaves, shuffleWidth } from "../../../../shared/engine/frames/conf/settings";
import { plan, underAliases, type Plan } from "../../../../shared/engine/frames/logical/plan";
import { nodesOf } from "../../../../shared/engine/frames/logical/plan-walks";
import { isDeterministic } from "../../../../shared/engine/frames/optimiser/rule";
import { attempt, giveUp, need, type Reason } from "../../../../shared/engine/reason";
import { expression, namedExpression } from "./expressions";
import { type Grammar, notPlanned, type SqlInputs, type SqlQuery } from "./grammar";
import { spellIdentifiers } from "./identifiers";
import { fromClause, joinAt, leadingFrom, sampled } from "./relations";
import { pivoting } from "./reshaping";
import { organised, selectBlock } from "./selects";
import type { Cursor } from "./tokens";

export function grammarOf(cursor: Cursor, inputs: SqlInputs): Grammar {
  const grammar = { ...inputs, cursor, query };
  spellIdentifiers(grammar);
  return grammar;
}

export function query(outer: Grammar): SqlQuery {
  const grammar = withCommonTables(outer);
  let result = organised(setOperations(grammar), grammar);
  while (grammar.cursor.take("|>")) result = piped(result, grammar);
  return grammar === outer ? result : (around) => asWithQuery(result(around), around.conf);
}

const RECURSIVE: Reason = {
  text: "A recursive query runs a job for each round, and the data decides how many there are",
  label: "a recursive query",
  remedy: "Repartition its result, or use Run on Spark",
};

/** Reads a WITH clause, if there is one, and gives the grammar that knows its tables. */
export function withCommonTables(outer: Grammar): Grammar {
  const { cursor } = outer;
  if (!cursor.take("with")) return outer;
  const isRecursive = cursor.peek(1).key !== "as" && cursor.take("recursive");
  let grammar = outer;
  cursor.list(() => {
    const before = grammar;
    const name = cursor.name().toLowerCase();
    const columns = cursor.sees("(") && !cursor.seesQuery() ? cursor.tuple(() => cursor.name()) : [];
    if (cursor.take("max recursion level")) cursor.next();
    cursor.take("as");
    const isNamed = (path: readonly string[]): boolean => path.join(".").toLowerCase() === name;
    const itself: Grammar["table"] = (path, around) =>
      isNamed(path) ? giveUp(RECURSIVE) : before.table(path, around);
    const written = cursor.inParentheses(() => query(isRecursive ? { ...before, table: itself } : before));
    const body: SqlQuery = (around) => {
      const own = attempt(() => written(around));
      return own.kind === "unknown" && own.reason === RECURSIVE ? notPlanned(RECURSIVE)(around) : need(own);
    };
    const isShared = cursor.mentionsAhead(name) > 1;
    let analysedOnce: Plan | undefined;
    let isShuffled = false;
    const planned = (around: Surroundings): Plan => {
      const named = columns.length > 0 ? nameColumns(body(around), columns) : body(around);
      const marked =
        named.kind === "limit" || named.kind === "offset" ? { ...named, endsCommonTable: true } : named;
      const child = behaves(around.conf, "commonTablesStandApart") ? withDoubtedHint(marked) : named;
      // `ReplaceCTERefWithRepartition`: rows that are random are shuffled once, so that every use sees the same.
      // A command may have its tables inlined before that.
      isShuffled =
        isShared &&
        (outer.writes?.count ?? 0) <= Number(behaves(around.conf, "commandsKeepCommonTables")) &&
        behaves(around.conf, "randomTablesAreShuffled") &&
        child.kind !== "repartition" &&
        !nodesOf(child).every(isDeterministic);
      const partitions = behaves(around.conf, "randomTablesAdapt")
        ? undefined
        : shuffleWidth(around.conf).count;
      return isShuffled
        ? plan({ kind: "repartition", by: "hash", keys: [], partitions, child, isShared: true })
        : child;
    };
    // A later use reads the shuffle under new names, so the next exchange above it is not the first use's.
    const use = (around: Surroundings): Plan =>
      analysedOnce && isShuffled ? underAliases(analysedOnce) : (analysedOnce ??= planned(around));
    grammar = {
      ...before,
      table: (path, around) => (isNamed(path) ? use(around) : before.table(path, around)),
    };
  });
  return grammar;
}

/** INTERSECT binds more tightly than UNION and EXCEPT. */
function setOperations(grammar: Grammar, verbs = ["union", "except", "minus"]): SqlQuery {
  const operand = (): SqlQuery =>
    verbs.includes("intersect") ? queryPrimary(grammar) : setOperations(grammar, ["intersect"]);
  const first = operand();
  const steps: SetStep[] = [];
  for (let verb = grammar.cursor.take(...verbs); verb; verb = grammar.cursor.take(...verbs))
    steps.push(setStep(verb, grammar, operand));
  return (around) => steps.reduce((left, step) => step(left, around), first(around));
}

type SetStep = (left: Plan, around: Surroundings) => Plan;

function setStep(verb: string, { cursor }: Grammar, operand: () => SqlQuery): SetStep {
  const keepsDuplicates = cursor.take("all", "distinct") === "all";
  const right = operand();
  return (left, around) => {
    if (verb !== "union")
      return setOperation(
        verb === "intersect" ? verb : "except",
        left,
        right(around),
        keepsDuplicates,
        around.conf,
      );
    const union = unionOf(left, right(around), around.conf);
    return keepsDuplicates ? union : dropDuplicates(union, undefined, around);
  };
}

function queryPrimary(grammar: Grammar): SqlQuery {
  const { cursor } = grammar;
  if (cursor.sees("(")) return cursor.inParentheses(() => query(grammar));
  if (cursor.sees("values") || cursor.take("table")) return fromClause(grammar, []);
  if (!cursor.take("from")) return selectBlock(grammar);
  // Hive's `FROM t SELECT …`. Spark unites the results of several.
  const from = leadingFrom(grammar);
  const selects: SqlQuery[] = [];
  while (cursor.sees("select", "map", "reduce")) selects.push(organised(selectBlock(grammar, from), grammar));
  return selects.length === 0
    ? from([])
    : (around) =>
        selects.map((each) => each(around)).reduce((left, right) => unionOf(left, right, around.conf));
}

/** One operator of Spark 4's pipe syntax. */
function piped(source: SqlQuery, grammar: Grammar): SqlQuery {
  const { cursor } = grammar;
  const then =
    (step: SetStep): SqlQuery =>
    (around) =>
      step(source(around), around);
  const columns = (): Column[] => cursor.list(() => namedExpression(grammar));
  if (cursor.sees("select")) return selectBlock(grammar, () => source);
  const verb = cursor.take(
    "extend",
    "set",
    "drop",
    "as",
    "where",
    "aggregate",
    "union",
    "intersect",
    "except",
    "minus",
  );
  switch (verb) {
    case "extend": {
      const added = columns();
      return then((child, around) => select(child, [STAR, ...added], around));
    }
    case "set": {
      const changes = cursor.list(() => [cursor.name(), (cursor.expect("="), expression(grammar))] as const);
      return then((child, around) =>
        changes.reduce((before, change) => withColumns(before, [change], around), child),
      );
    }
    case "drop": {
      const dropped = columns();
      return then((child, around) => dropColumns(child, dropped, around));
    }
    case "as": {
      const name = cursor.name();
      return then((child) => plan({ kind: "alias", name, child }));
    }
    case "where": {
      const condition = expression({ ...grammar, isFilter: true });
      return then((child, around) => where(child, condition, around));
    }
    case "aggregate": {
      const results = cursor.sees("group by") ? [] : columns();
      const keys = cursor.take("group by") ? columns() : [];
      return then((child, around) => {
        const own = keys.map((key) => atPosition(key, child.output));
        return select(child, [...own, ...results], around, { keys: own });
      });
    }
    case undefined: {
      const { position } = cursor;
      const next =
        joinAt(source, grammar, []) ??
        pivoting(source, grammar) ??
        organised(sampled(source, grammar), grammar);
      return cursor.position > position ? next : cursor.fail();
    }
    default:
      return then(setStep(verb, grammar, () => queryPrimary(grammar)));
  }
}
