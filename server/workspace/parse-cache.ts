import type { Language } from "../analysis/language";
import { withScript } from "../source/notebooks/script";
import type { SourceFile } from "../source/source-file";
import type { TextFile } from "../source/text-file";

/** A syntax tree takes some twenty times the memory of its text. */
const MOST_CACHED_TEXT = 2_000_000;

/** Syntax trees by path. */
export class ParseCache {
  /** Least recently used first. */
  private readonly recent = new Map<string, SourceFile>();
  /** A script that another runs is parsed by that one's language. */
  private readonly parsers = new WeakMap<SourceFile, Language>();
  private cachedText = 0;

  parse(written: TextFile, language: Language): SourceFile {
    const { path, text, cells, origins } = written;
    const known = this.recent.get(path);
    const isSame =
      known?.text === text &&
      known.cells === cells &&
      known.origins === origins &&
      this.parsers.get(known) === language;
    const file = isSame ? known : language.parse(withScript(written));
    this.parsers.set(file, language);
    this.forget(path);
    this.recent.set(path, file);
    this.cachedText += text.length;
    for (const oldest of this.recent.keys()) {
      if (this.cachedText <= MOST_CACHED_TEXT || oldest === path) break;
      this.forget(oldest);
    }
    return file;
  }

  private forget(path: string): void {
    this.cachedText -= this.recent.get(path)?.text.length ?? 0;
    this.recent.delete(path);
  }
}
