import type { Binding } from "../../../machine/machine";
import type { CallArguments, CallSite } from "../../../source/call-site";
import { callSiteTable } from "../../../source/call-site-table";
import { spanOf, type Span } from "../../../source/span";
import type { Call, Expression, PythonFile } from "./ast";
import type { Syntax } from "./walk";

/** Any node may call a method: an operator does, and so does a `for` or a `with`. */
export const { callSiteOf, syntaxOf } = callSiteTable("Python", describeCall);

export function bindingOf(file: PythonFile, name: string, expression: Expression): Binding {
  const { start, end, kind } = expression;
  const op = kind === "name" || kind === "attribute" ? expression.name : kind === "call" ? name : kind;
  const nameSpan = { start, end: Math.min(end, start + op.length) };
  return {
    name,
    lastCall: callSiteOf(file, expression),
    expression: { file, op, span: { start, end }, nameSpan },
  };
}

export function writtenName(node: Syntax): { op: string; nameSpan: Span } {
  switch (node.kind) {
    case "name":
      return { op: node.name, nameSpan: node };
    case "attribute":
    case "def":
    case "class":
      return { op: node.name, nameSpan: node.nameSpan };
    case "binary":
      return { op: node.operator, nameSpan: node.nameSpan };
    case "subscript":
      return { op: "[]", nameSpan: { start: node.target.end, end: node.target.end + 1 } };
    case "call":
      return writtenName(node.callee);
    default:
      return { op: node.kind, nameSpan: { start: node.start, end: node.start + 1 } };
  }
}

function describeCall(file: PythonFile, node: Syntax): CallSite {
  const { op, nameSpan } = writtenName(node);
  const callee = node.kind === "call" ? node.callee : node;
  const hasTarget = callee.kind === "attribute" || callee.kind === "subscript";
  return {
    file,
    op,
    span: spanOf(node),
    nameSpan: spanOf(nameSpan),
    receiver: hasTarget ? spanOf(callee.target) : undefined,
    arguments: node.kind === "call" ? describeArguments(node) : undefined,
  };
}

/** Where an argument is spread, the text does not show which parameter gets what. */
function describeArguments({ args, brackets }: Call): CallArguments | undefined {
  if (args.some(({ spread }) => spread)) return undefined;
  const items = args.map(({ name, value, start, end }) => {
    const constant = value.kind === "constant" ? value.value : undefined;
    const literal = typeof constant === "number" || typeof constant === "string" ? constant : undefined;
    return { start, end, name, value: spanOf(value), literal };
  });
  return { isInParentheses: args[0]?.value.start !== brackets.start, items, ...spanOf(brackets) };
}
