import type { Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import type { Span } from "../scala/syntax/ast";
import { childOf, toViewPath } from "../workspace/paths";

export function rangeOf(document: TextDocument, span: Span): Range {
  return { start: document.positionAt(span.start), end: document.positionAt(span.end) };
}

/** A 1-based line, without its indentation and line end. */
export function lineRange(document: TextDocument, line: number): Range {
  const start = document.offsetAt({ line: line - 1, character: 0 });
  const text = document
    .getText()
    .slice(start, document.offsetAt({ line, character: 0 }))
    .trimEnd();
  return rangeOf(document, {
    start: start + text.length - text.trimStart().length,
    end: start + text.length,
  });
}

export function isOnDisk(uri: string): boolean {
  return uri.startsWith("file:");
}

export function pathOfUri(uri: string): string {
  return toViewPath(URI.parse(uri).fsPath);
}

export function uriOfPath(path: string): string {
  return URI.file(path).toString();
}

/** A document that is not on disk, such as a new one, is taken to lie in `folder`. */
export function pathOfDocument({ uri, languageId }: TextDocument, folder: string): string {
  if (isOnDisk(uri)) return pathOfUri(uri);
  const name = encodeURIComponent(uri);
  return childOf(folder, languageId === "scala" && !name.endsWith(".scala") ? `${name}.sc` : name);
}
