import { isRule } from "../../shared/advice/rules";
import type { DeclaredInput } from "../../shared/files/declared-input";
import type { SourceFile, Span } from "../scala/syntax/ast";
import { parseInput } from "./input";

/** A `// partition-lens: …` comment. The span is that of the text after the colon. */
export type Directive = Span & { readonly line: number; readonly ownLine: boolean } & DirectiveContent;

export type DirectiveContent =
  | { readonly kind: "input"; readonly input: Omit<DeclaredInput, "origin"> }
  | { readonly kind: "ignore"; readonly rules: readonly string[] }
  | { readonly kind: "invalid"; readonly message: string };

export const DIRECTIVE_START = /^\/\/+\s*partition-lens\s*[:：]\s*/i;

const parsed = new WeakMap<SourceFile, readonly Directive[]>();

export function directivesOf(file: SourceFile): readonly Directive[] {
  const directives =
    parsed.get(file) ?? file.comments.flatMap((comment) => parseComment(file, comment) ?? []);
  parsed.set(file, directives);
  return directives;
}

/** The directives at the end of a 1-based line, and those on lines of their own right above it. */
export function directivesAt(file: SourceFile, line: number): Directive[] {
  const all = directivesOf(file);
  const found = all.filter((directive) => directive.line === line);
  for (let above = line - 1; ; above--) {
    const directive = all.find((each) => each.line === above && each.ownLine);
    if (!directive) return found;
    found.push(directive);
  }
}

/** Whether `// partition-lens: ignore RULE…` turns a rule off for a 1-based line. */
export function isIgnored(file: SourceFile, line: number, rule: string): boolean {
  return directivesAt(file, line).some((each) => each.kind === "ignore" && each.rules.includes(rule));
}

export function problemOf(directive: Directive): string | undefined {
  if (directive.kind === "invalid") return directive.message;
  const stranger = directive.kind === "ignore" ? directive.rules.find((rule) => !isRule(rule)) : undefined;
  return stranger && `There is no rule "${stranger}"`;
}

function parseComment(file: SourceFile, comment: Span): Directive | undefined {
  const text = file.text.slice(comment.start, comment.end).trimEnd();
  const marker = DIRECTIVE_START.exec(text)?.[0];
  if (marker === undefined) return undefined;
  const before = file.text.slice(file.text.lastIndexOf("\n", comment.start) + 1, comment.start);
  return {
    start: comment.start + marker.length,
    end: comment.start + text.length,
    line: file.lineAt(comment.start),
    ownLine: before.trim() === "",
    ...parseContent(text.slice(marker.length)),
  };
}

function parseContent(text: string): DirectiveContent {
  // A remark may follow, after `--` or another `//`.
  const [verb = "", ...words] = text
    .replace(/\s(--|\/\/).*/, "")
    .trim()
    .split(/\s+/);
  switch (verb.toLowerCase()) {
    case "input":
      return parseInput(words.join(" "));
    case "ignore": {
      const rules = words.flatMap((word) => word.split(",")).filter((rule) => rule !== "");
      return rules.length > 0
        ? { kind: "ignore", rules }
        : { kind: "invalid", message: "Name the rules to ignore" };
    }
    default:
      return { kind: "invalid", message: "Expected `input SIZE in N files` or `ignore RULE`" };
  }
}
