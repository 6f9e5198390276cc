import type { Machine } from "../../machine/machine";
import type { Invocation, Runtime } from "../../machine/runtime";
import { callFrom } from "../../machine/statement-call";
import { concatenate } from "../../machine/text";
import { unknownValue, type FunctionValue, type Value } from "../../machine/value";
import type { CallSite } from "../../source/call-site";
import type { SourceFile } from "../../source/source-file";
import type { Span } from "../../source/span";
import { FRAME_ACTIONS } from "../frames/frame-actions";
import { FrameValue } from "../frames/frame-value";
import type { SessionValue } from "../frames/session";
import { runSql } from "../frames/sql";
import { statementsIn } from "../sql/script";
import { scriptSession } from "./session";
import { createWidget, removeWidget, unsetWidget, widgetValue } from "./widgets";

/** A statement's first word stands for the name of a call. */
export interface SqlStatement extends CallSite {
  /** With its comments blanked. */
  readonly text: string;
}

const remembered = new WeakMap<Span, readonly SqlStatement[]>();

/** The statements of a script or a cell. The same step gives the same objects. */
export function sqlStatementsOf(
  file: SourceFile,
  step: Span & { readonly text: string },
): readonly SqlStatement[] {
  const statements =
    remembered.get(step) ??
    statementsIn(step.text).map(({ text, offset }) => {
      const start = step.start + offset;
      const op = /^\w*/.exec(text)?.[0] ?? "";
      const [span, nameSpan] = [text, op].map(({ length }) => ({ start, end: start + length })) as [
        Span,
        Span,
      ];
      return { file, op, span, nameSpan, text };
    });
  remembered.set(step, statements);
  return statements;
}

const WIDGET = /^(?:create\s+widget\s+\w+\s+(\w+)\s+default\s+(["'])(.*?)\2|remove\s+widget\s+(\w+))/is;
const VIEW =
  /^(?:create\s+(?:or\s+replace\s+)?(global\s+)?(?:temp(?:orary)?\s+)?view\s+(?:if\s+not\s+exists\s+)?|cache\s+(?:lazy\s+)?table\s+)([`\w.]+)(?=\s|\(|$)/i;

/** Runs a statement as `spark.sql` would, and tells the observer of the rows that it gives or names. */
export function runSqlStatement(statement: SqlStatement, machine: Machine): void {
  const { text, file } = statement;
  const [widget, created, , defaultValue = "", removed] = WIDGET.exec(text) ?? [];
  if (widget) return created ? createWidget(machine, created, defaultValue) : removeWidget(machine, removed);

  const call = callFrom(machine, statement, "sql");
  const session = scriptSession(call);
  const result = runSql(session, withWidgets(text, session, machine), call, parameters(machine));
  const [, global, view] = VIEW.exec(text) ?? [];
  const rows = view ? runSql(session, `SELECT * FROM ${global ? "global_temp." : ""}${view}`, call) : result;
  if (!view) machine.own(lastQuery).rows = undefined;
  if (!(rows instanceof FrameValue) || !rows.isObserved) return;

  machine.observer.called(statement, rows);
  if (view) {
    const name = view.replaceAll("`", "");
    return machine.observer.bound({ name, lastCall: statement, expression: statement }, rows);
  }
  machine.own(lastQuery).rows = rows;
  if (file.script?.collects) runAction(rows, "collect", [], call);
}

/** Databricks's `_sqldf`. */
export const lastQuery = (): { rows?: FrameValue } => ({});

/** Runs an action as Spark's own table has it, whatever the language calls it. */
export function runAction(frame: FrameValue, name: string, args: readonly Value[], call: Invocation): void {
  const method = FRAME_ACTIONS.get(name);
  method?.run(frame, args, Object.create(call, { name: { value: name } }));
}

/** Fills in `${name}`, `$name` and `getArgument("name")`. A setting of that name comes first. */
function withWidgets(text: string, session: SessionValue, runtime: Runtime): Value {
  const pieces = text
    .split(/(\$\{\w+\}|\$\w+|\bgetArgument\(\s*["']\w+["']\s*\))/)
    .flatMap((piece, index) => {
      const name = index % 2 === 1 ? /(\w+)\W*$/.exec(piece)?.[1] : undefined;
      const value = name && !session.conf.settings.entries.has(name) ? widgetValue(runtime, name) : undefined;
      if (value === undefined) return piece;
      return piece.startsWith("$") ? [value] : ["'", typeof value === "string" ? escaped(value) : value, "'"];
    });
  return concatenate(pieces, runtime);
}

function escaped(text: string): string {
  return text.replace(/['\\]/g, "\\$&");
}

/** The values of parameter markers such as `:day`. */
function parameters(runtime: Runtime): FunctionValue {
  return {
    kind: "function",
    call: ([name]) => widgetValue(runtime, String(name)) ?? unknownValue(unsetWidget(String(name))),
  };
}
