import type { TextFile } from "../spark/host";
import type { Store } from "./store";

/**
 * These only choose the files worth parsing, so they may find too much. A def or val counts only
 * where it is not indented, since nearly every file has a `val spark` inside.
 */
const NAME = "`?([\\p{L}\\p{N}_$]+)";
const TYPE_DECLARATION = new RegExp(`\\b(?:class|trait|object|enum)\\s+${NAME}`, "gu");
const TOP_LEVEL_MEMBER = new RegExp(`^(?:[a-z]+ )*(?:def|val|var|given|type) +${NAME}`, "gmu");

const namesByFile = new WeakMap<TextFile, ReadonlySet<string>>();
const filesByName = new WeakMap<readonly TextFile[], ReadonlyMap<string, readonly TextFile[]>>();
const mentionsByName = new WeakMap<readonly TextFile[], Map<string, readonly TextFile[]>>();
const MOST_REMEMBERED_MENTIONS = 1000;

/** The Scala files under a root that may declare a top-level name. */
export function filesDeclaring(name: string, store: Store, root: string): TextFile[] | "loading" {
  const saved = store.saved("scala", root);
  if (saved === "loading") return saved;
  const declaring = indexOf(saved).get(name) ?? [];
  return store.withOpen(declaring, "scala", root, (file) => declaredNames(file).has(name));
}

/** The Scala files under a root whose text holds a name. */
export function filesMentioning(name: string, store: Store, root: string): TextFile[] | "loading" {
  const saved = store.saved("scala", root);
  if (saved === "loading") return saved;
  const mentions = (file: TextFile): boolean => file.text.includes(name);
  const remembered = mentionsByName.get(saved) ?? new Map<string, readonly TextFile[]>();
  const mentioning = remembered.get(name) ?? saved.filter(mentions);
  if (remembered.size >= MOST_REMEMBERED_MENTIONS) remembered.clear();
  mentionsByName.set(saved, remembered.set(name, mentioning));
  return store.withOpen(mentioning, "scala", root, mentions);
}

function indexOf(files: readonly TextFile[]): ReadonlyMap<string, readonly TextFile[]> {
  const known = filesByName.get(files);
  if (known) return known;
  const index = new Map<string, TextFile[]>();
  for (const file of files) {
    for (const name of declaredNames(file)) {
      if (!index.get(name)?.push(file)) index.set(name, [file]);
    }
  }
  filesByName.set(files, index);
  return index;
}

function declaredNames(file: TextFile): ReadonlySet<string> {
  const known = namesByFile.get(file);
  if (known) return known;
  const matches = [...file.text.matchAll(TYPE_DECLARATION), ...file.text.matchAll(TOP_LEVEL_MEMBER)];
  const names = new Set(matches.map((match) => match[1] ?? ""));
  namesByFile.set(file, names);
  return names;
}
