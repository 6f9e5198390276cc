import { append, BoundedMap, ensured } from "../../shared/engine/maps";
import type { ModuleFiles } from "../analysis/language";
import type { TextFile } from "../source/text-file";
import type { Store } from "./storage/store";

const namesByFile = new WeakMap<TextFile, ReadonlySet<string>>();
const filesByName = new WeakMap<readonly TextFile[], ReadonlyMap<string, readonly TextFile[]>>();
const mentionsByName = new WeakMap<readonly TextFile[], Map<string, readonly TextFile[]>>();
const MOST_REMEMBERED_MENTIONS = 1000;

/** The files under a root that may declare a top-level name. */
export function filesDeclaring(
  name: string,
  modules: ModuleFiles,
  store: Store,
  root: string,
): TextFile[] | "loading" {
  return store.chosen(modules.names, root, (files) => indexOf(files, modules).get(name) ?? []);
}

/** The files under a root whose text holds a name. */
export function filesMentioning(
  name: string,
  modules: ModuleFiles,
  store: Store,
  root: string,
): TextFile[] | "loading" {
  return store.chosen(modules.names, root, (files) => {
    const remembered = ensured(mentionsByName, files, () => new BoundedMap(MOST_REMEMBERED_MENTIONS));
    return ensured(remembered, name, () => files.filter(({ text }) => text.includes(name)));
  });
}

function indexOf(files: readonly TextFile[], modules: ModuleFiles): ReadonlyMap<string, readonly TextFile[]> {
  return ensured(filesByName, files, () => {
    const index = new Map<string, TextFile[]>();
    for (const file of files) {
      const names = ensured(namesByFile, file, () => new Set(modules.declaredNames(file.text, file.path)));
      for (const name of names) append(index, name, file);
    }
    return index;
  });
}
