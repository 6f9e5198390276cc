import type { SourceFile } from "../scala/syntax/ast";
import type { ScalaParser } from "../scala/syntax/parser";
import type { TextFile } from "../spark/host";

/** A syntax tree takes some twenty times the memory of its text. */
const MOST_CACHED_TEXT = 2_000_000;

/** Syntax trees by path. An open document is parsed incrementally, and only when it is asked for. */
export class ParseCache {
  private readonly documents = new Map<string, ReturnType<ScalaParser["open"]> | undefined>();
  /** Least recently used first. */
  private readonly recent = new Map<string, SourceFile>();
  private cachedText = 0;

  constructor(private readonly parser: ScalaParser) {}

  parse({ path, text }: TextFile): SourceFile {
    const known = this.recent.get(path);
    const file = known?.text === text ? known : this.parseAfresh(path, text);
    this.forget(path);
    this.recent.set(path, file);
    this.cachedText += text.length;
    for (const oldest of this.recent.keys()) {
      if (this.cachedText <= MOST_CACHED_TEXT || oldest === path) break;
      this.forget(oldest);
    }
    return file;
  }

  open(path: string): void {
    if (!this.documents.has(path)) this.documents.set(path, undefined);
  }

  close(path: string): void {
    this.documents.get(path)?.close();
    this.documents.delete(path);
  }

  private parseAfresh(path: string, text: string): SourceFile {
    if (!this.documents.has(path)) return this.parser.parse(path, text);
    const document = this.documents.get(path);
    if (document) return document.update(text);
    const opened = this.parser.open(path, text);
    this.documents.set(path, opened);
    return opened.file;
  }

  private forget(path: string): void {
    this.cachedText -= this.recent.get(path)?.text.length ?? 0;
    this.recent.delete(path);
  }
}
