import { analysed } from "../../../shared/engine/frames/analyser/resolve";
import { unknownPlan, type Plan } from "../../../shared/engine/frames/logical/plan";
import { known, unknown, type Reason } from "../../../shared/engine/reason";
import { alter } from "./altering";
import { noteInserted, noteUnread, noteWrittenSomewhere } from "./changes";
import { createTable, createView, doubtCaches } from "./definitions";
import { drop, dropDatabase } from "./dropping";
import { withFunction } from "./functions";
import { keyOfName, planOfTable } from "./lookup";
import { isLasting, namespaceOf, qualify, withNamespace } from "./names";
import { writeOf, type SqlWrite } from "./inserts";
import { afterComments, settingIn } from "./script";
import { noteScript, parametersOf } from "./scripting";
import { putEntry, type SqlSession } from "./session";
import { unsupportedSql, type SqlInputs, type SqlQuery } from "./syntax/grammar";
import { parseSql } from "./syntax/parse";
import { grammarOf } from "./syntax/queries";
import type { Immediate } from "./syntax/scripts";
import { statement, type Statement } from "./syntax/statements";
import { GAP } from "./syntax/tokens";
import { outcomeOfCommand, type TableCommandOutcome } from "./table-commands";
import { forgetVariables, setVariables, valueOfData } from "./variables";

/** What is left to the caller once a statement has changed the session. */
export type SqlOutcome =
  | { readonly kind: "query"; readonly plan: Plan }
  | { readonly kind: "write"; readonly writes: readonly SqlWrite[] }
  | { readonly kind: "cache"; readonly plan: Plan; readonly isLazy: boolean }
  | TableCommandOutcome
  | { readonly kind: "clear-cache" | "refresh" | "command" };

const COMMAND: SqlOutcome = { kind: "command" };

/** Unlike a bare gap, it changes no setting. */
const ANY_DECLARATION = `CREATE TABLE ${GAP}`;

/** Runs one statement. `isInFile` says that its text has lines of its own. */
export function execute(text: string, inputs: SqlInputs, session: SqlSession, isInFile = false): SqlOutcome {
  const { gap } = inputs;
  const setting = settingIn(text);
  if (setting) {
    session.set(
      setting.key,
      setting.value === undefined
        ? undefined
        : setting.value.includes(GAP)
          ? unknown(gap)
          : known(setting.value),
    );
    return COMMAND;
  }
  // The arguments of these are not SQL.
  if (/^\s*(add|list|dfs|set(?!\s+(catalog|var|variable)\s))\s/i.test(text)) return COMMAND;
  if (/\bdefault\s+collation\s+(?!\s|utf8_binary\b)/i.test(text)) {
    const isOfOne = /^\s*(create|alter)\s+(\w+\s+){0,4}?(table|view|function)\s/i.test(text);
    return failed(isOfOne ? text : ANY_DECLARATION, unsupportedSql("DEFAULT COLLATION"), session);
  }
  const parsed = parseSql(text, (cursor) => statement(grammarOf(cursor, inputs)), session.origin, isInFile);
  if (parsed.kind === "unknown") {
    const runsOthers = /^(begin|execute)\b/i.test(afterComments(text));
    return failed(runsOthers ? GAP : text, text.includes(GAP) ? gap : parsed.reason, session);
  }
  if (parsed.value.kind === "immediate") return runImmediate(parsed.value, inputs, session);
  if (parsed.value.kind === "uncache" || parsed.value.kind === "drop")
    doubtCaches(parsed.value.name, "uncache", gap, session);
  if (parsed.value.kind === "cache" && !parsed.value.query)
    doubtCaches(parsed.value.name, "cache", gap, session);
  if (!("name" in parsed.value && parsed.value.name.join().includes(GAP)) || parsed.value.kind === "analyze")
    return run(parsed.value, gap, session);
  if (["alter", "merge", "optimize"].includes(parsed.value.kind)) session.noteChanged?.(GAP);
  return failed(ANY_DECLARATION, gap, session);
}

function runImmediate(
  { text: written, into, args }: Immediate,
  inputs: SqlInputs,
  session: SqlSession,
): SqlOutcome {
  const text = inputs.textOf?.(written) ?? unknown(inputs.gap);
  if (text.kind === "unknown") {
    const why = `The text that EXECUTE IMMEDIATE runs is not known. ${text.reason.text}`;
    return failed(GAP, { ...text.reason, text: why, label: "SQL not known" }, session);
  }
  // Spark refuses one inside another.
  if (/^execute\b/i.test(afterComments(text.value)))
    return failed(GAP, unsupportedSql("A nested EXECUTE IMMEDIATE"), session);
  const outcome = execute(text.value, { ...inputs, parameter: parametersOf(args) }, session);
  if (into.length === 0) return outcome;
  forgetVariables(into, valueOfData(into.join(", "), session), session);
  return COMMAND;
}

function failed(text: string, reason: Reason, session: SqlSession): SqlOutcome {
  noteUnread(text, reason, session);
  return { kind: "query", plan: unknownPlan(reason) };
}

function run(parsed: Exclude<Statement, Immediate>, gap: Reason, session: SqlSession): SqlOutcome {
  const planOf = (query: SqlQuery): Plan => analysed(() => query({ conf: session.conf }));
  switch (parsed.kind) {
    case "query":
      return { kind: "query", plan: planOf(parsed.query) };
    case "insert": {
      const writes = parsed.inserts.map((each): SqlWrite => ({
        ...writeOf(each, planOf(each.query), session),
        overwrites: each.overwrites ? (each.partition ? "some" : "all") : undefined,
      }));
      for (const { name = [] } of parsed.inserts) {
        if (name.join().includes(GAP)) noteWrittenSomewhere(name, gap, session);
        else if (name.length > 0) noteInserted(name, session);
      }
      // Each was planned for the table as it stood before them all.
      const isShared = ({ fills }: SqlWrite): boolean =>
        writes.filter((each) => each.fills === fills).length > 1;
      return {
        kind: "write",
        writes: writes.map((each) =>
          isShared(each) ? { ...each, fills: undefined, earlier: undefined } : each,
        ),
      };
    }
    case "create-table": {
      const outcome = createTable(parsed, parsed.query && planOf(parsed.query), gap, session);
      if (outcome.kind !== "write" || !parsed.mayExist) return outcome;
      return {
        ...outcome,
        writes: outcome.writes.map((each) => ({
          ...each,
          mayNotRun: each.into ? !each.into.isNew : each.creates === undefined,
        })),
      };
    }
    case "cache":
      if (parsed.query)
        createView(
          {
            kind: "create-view",
            name: parsed.name,
            scope: "temporary",
            columns: [],
            body: parsed.query,
            mayExist: false,
          },
          session,
        );
      return { kind: "cache", plan: planOfTable(parsed.name, session), isLazy: parsed.isLazy };
    case "clear-cache":
    case "refresh":
      return { kind: parsed.kind };
    case "uncache":
      session.uncache?.(planOfTable(parsed.name, session), isLasting(keyOfName(parsed.name, session)));
      break;
    case "use":
      session.catalog = withNamespace(parsed.name, parsed.isCatalog ?? false, session);
      break;
    case "merge":
    case "optimize":
      return outcomeOfCommand(parsed, session);
    case "database": {
      const key = qualify([...parsed.name, ""], session);
      const isThere = parsed.mayExist && session.catalog.entries.has(key);
      if (!isThere && namespaceOf([...parsed.name, ""], session).catalog === undefined)
        putEntry(session, key, { kind: "database", location: parsed.location });
      break;
    }
    case "drop-database":
      dropDatabase(parsed.name, parsed.cascades, session);
      break;
    case "script":
      return { kind: "query", plan: unknownPlan(noteScript(parsed, session)) };
    case "function":
      session.catalog = withFunction(parsed, session);
      break;
    case "variables":
      setVariables(parsed, session);
      break;
    case "create-view":
      createView(parsed, session);
      break;
    case "drop":
      drop(keyOfName(parsed.name, session), session);
      break;
    case "alter":
      alter(parsed.name, parsed.change, gap, session);
      break;
    case "analyze": {
      const entry = session.catalog.entries.get(keyOfName(parsed.name, session));
      if (entry?.kind === "view" && entry.analysed)
        putEntry(session, keyOfName(parsed.name, session), { ...entry, query: entry.analysed });
      break;
    }
    case "harmless":
  }
  return COMMAND;
}
