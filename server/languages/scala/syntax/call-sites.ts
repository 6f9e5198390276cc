import type { Binding } from "../../../machine/machine";
import type { CallArguments, CallSite } from "../../../source/call-site";
import { callSiteTable } from "../../../source/call-site-table";
import { spanOf, type Span } from "../../../source/span";
import type {
  ArgumentList,
  Call,
  Expression,
  Identifier,
  Interpolation,
  New,
  ScalaFile,
  Select,
  Statement,
} from "./ast";

/** What can call a method. */
export type CallNode = Call | Select | Identifier | New | Interpolation;

export const { callSiteOf, syntaxOf } = callSiteTable("Scala", describeCall);

export function bindingOf(file: ScalaFile, name: string, expression: Expression): Binding {
  const { start, end, kind } = expression;
  const op = kind === "identifier" || kind === "select" ? expression.name : kind === "call" ? name : kind;
  const nameSpan = { start, end: Math.min(end, start + op.length) };
  const tail = tailOf(expression);
  return {
    name,
    lastCall: isCallNode(tail) ? callSiteOf(file, tail) : undefined,
    expression: { file, op, span: { start, end }, nameSpan },
  };
}

export function writtenName(node: CallNode): { op: string; nameSpan: Span } {
  switch (node.kind) {
    case "identifier":
      return { op: node.name, nameSpan: node };
    case "select":
      return { op: node.name, nameSpan: node.nameSpan };
    case "new":
      return { op: node.parent.type.path.at(-1) ?? "new", nameSpan: node.parent.type };
    case "interpolation":
      return { op: node.prefix, nameSpan: { start: node.start, end: node.start + node.prefix.length } };
    case "call": {
      const { callee } = node;
      const named = callee.kind === "identifier" || callee.kind === "select" || callee.kind === "call";
      return named ? writtenName(callee) : { op: "apply", nameSpan: callee };
    }
  }
}

function describeCall(file: ScalaFile, node: CallNode): CallSite {
  const { op, nameSpan } = writtenName(node);
  const callee = node.kind === "call" ? node.callee : node;
  const [list, ...furtherLists] = node.kind === "call" ? node.lists : [];
  return {
    file,
    op,
    span: spanOf(node),
    nameSpan: spanOf(nameSpan),
    receiver: callee.kind === "select" ? spanOf(callee.target) : undefined,
    arguments: list && furtherLists.length === 0 ? describeArguments(list) : undefined,
  };
}

function describeArguments(list: ArgumentList): CallArguments {
  const items = list.arguments.map(({ name, value, start, end }) => {
    const isPlain = value.kind === "literal" && (value.type === "int" || value.type === "string");
    return { start, end, name, value: spanOf(value), literal: isPlain ? value.value : undefined };
  });
  return { isInParentheses: list.style === "parentheses", items, ...spanOf(list) };
}

function isCallNode(node: Statement): node is CallNode {
  return ["call", "select", "identifier", "new", "interpolation"].includes(node.kind);
}

function tailOf(node: Statement): Statement {
  const inner =
    node.kind === "block" ? node.statements.at(-1) : node.kind === "ascription" ? node.value : undefined;
  return inner ? tailOf(inner) : node;
}
