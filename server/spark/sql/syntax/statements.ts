import { unknownPlan } from "../../../../shared/engine/frames/logical/plan";
import { DATABASES, definingStatement, type Definition, fileCommand } from "./definitions";
import { unsupportedSql, type Grammar, type SqlQuery } from "./grammar";
import { type Insertion, insertion } from "./inserts";
import { query, withCommonTables } from "./queries";
import { executeImmediate, type Immediate, scriptParts } from "./scripts";
import { tableCommand, type TableCommand } from "./table-commands";
import { variableStatement, type VariableStatement } from "./variables";

export type Statement =
  | { readonly kind: "query"; readonly query: SqlQuery }
  | Insertion
  | { readonly kind: "use"; readonly name: readonly string[]; readonly isCatalog?: boolean }
  | TableCommand
  | VariableStatement
  | Definition
  | Immediate
  | {
      readonly kind: "script";
      readonly parts: readonly { readonly text: string; readonly statement: Statement }[];
    }
  | { readonly kind: "uncache" | "analyze"; readonly name: readonly string[] }
  | {
      readonly kind: "cache";
      readonly name: readonly string[];
      readonly query?: SqlQuery;
      readonly isLazy: boolean;
    }
  | { readonly kind: "clear-cache" | "refresh" };

const HARMLESS = [
  "show",
  "describe",
  "desc",
  "explain",
  "add",
  "list",
  "comment on",
  "grant",
  "revoke",
  "set",
  "vacuum",
  "generate",
];

export function statement(grammar: Grammar): Statement {
  const writes = { count: 0 };
  const parsed = anyStatement({ ...grammar, writes });
  writes.count = parsed.kind === "insert" ? parsed.inserts.length : Number(parsed.kind === "create-table");
  return parsed;
}

function anyStatement(outer: Grammar): Statement {
  const { cursor } = outer;
  if ((cursor.seesName(2) || cursor.peek(2).kind === "string") && cursor.take("use catalog", "set catalog"))
    return { kind: "use", name: [cursor.next().text], isCatalog: true };
  // Delta answers these with jobs over its log.
  if (
    cursor.peek(2).kind !== "end" &&
    cursor.take("describe history", "describe detail", "desc history", "desc detail")
  )
    return cursor.skipRest({
      kind: "query",
      query: () => unknownPlan(unsupportedSql("A table's history or detail")),
    });
  if (cursor.take("begin")) return { kind: "script", parts: scriptParts(outer, statement) };
  const dynamic = variableStatement(outer) ?? executeImmediate(outer);
  if (dynamic) return dynamic;
  if (cursor.isAtEnd || cursor.take(...HARMLESS)) return cursor.skipRest({ kind: "harmless" });
  if (cursor.take("refresh")) return cursor.skipRest({ kind: "refresh" });
  if (cursor.take("use"))
    return {
      kind: "use",
      name: (cursor.seesName(1) && cursor.take(...DATABASES), cursor.path()),
    };
  const { position } = cursor;
  const grammar = withCommonTables(outer);
  const command = tableCommand(grammar);
  if (command) return cursor.skipRest(command);
  if (cursor.take("clear cache")) return { kind: "clear-cache" };
  if (cursor.take("uncache table"))
    return { kind: "uncache", name: (cursor.take("if exists"), cursor.path()) };
  if (cursor.take("cache")) {
    const [isLazy, name] = [cursor.take("lazy") !== undefined, (cursor.expect("table"), cursor.path())];
    if (cursor.take("options")) cursor.skip();
    return {
      kind: "cache",
      name,
      isLazy,
      query: cursor.take("as") || !cursor.isAtEnd ? query(outer) : undefined,
    };
  }
  if (cursor.take("analyze table")) return cursor.skipRest({ kind: "analyze", name: cursor.path() });
  if (cursor.take("analyze")) return cursor.skipRest({ kind: "harmless" });
  const change = fileCommand(cursor) ?? definingStatement(outer) ?? insertion(grammar);
  if (change) return change;
  cursor.position = position;
  return { kind: "query", query: query(outer) };
}
