import type { Origin } from "../../shared/engine/reason";
import { lineFinder } from "./lines";
import type { Span } from "./span";
import type { TextFile } from "./text-file";

/** A parsed file, as everything outside its language sees it. */
export interface SourceFile extends TextFile {
  /** Line and block comments, in order, with their markers. */
  readonly comments: readonly Span[];
  /** What starts a line comment. */
  readonly commentMarker: string;
  /** The 1-based line of an offset in the whole text. */
  lineAt(offset: number): number;
  /** An offset as the user knows it: in a notebook, the line counts within the cell. */
  originAt(offset: number): Origin;
}

export function sourceFile(
  { path, text, cells, kernel, script, code, origins }: TextFile,
  commentMarker: string,
  comments: readonly Span[],
): SourceFile {
  const lineAt = lineFinder(text);
  function originAt(offset: number): Origin {
    const cell = cells?.findLast(({ start }) => start <= offset);
    if (!cell) return origins?.at(lineAt(offset)) ?? { path, line: lineAt(offset) };
    return { path, cell: cell.number, line: lineAt(offset) - lineAt(cell.start) + 1 };
  }
  return { path, text, cells, kernel, script, code, origins, comments, commentMarker, lineAt, originAt };
}
