import type { FileView, Lookup } from "../../../shared/engine/files/file-view";
import { isWithin, parentOf } from "../../../shared/engine/files/path";
import { ensured } from "../../../shared/engine/maps";
import type { TextFile } from "../../source/text-file";
import { ANYWHERE, insideRoots, type Boundary } from "./boundary";
import { dataFiles, type DataFiles } from "./data/data-files";
import { diskView } from "./disk-view";
import { STILL_LOADING, untrusted } from "./refusals";
import type { Load, Snapshot } from "./snapshot";
import { loadSourceTree, type SourceTree } from "./source-tree";
import { tableLogs, type TableLogs } from "./table-logs/table-logs";
import { readText, type SavedText } from "./text-files";

/** The workspace's files: the snapshot of the disk, with open documents laid over it. */
export class Store {
  readonly files: FileView & DataFiles & TableLogs;
  private readonly admits: Boundary;
  private readonly lists = new Map<string, { tree: SourceTree; files: readonly TextFile[] }>();
  private readonly openLists = new Map<string, readonly TextFile[]>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly documents: ReadonlyMap<string, Lookup<TextFile>>,
    /** Where set, nothing outside these folders is read. */
    confinedTo?: readonly string[],
  ) {
    this.admits = confinedTo ? insideRoots(confinedTo) : ANYWHERE;
    const disk = diskView(snapshot, this.admits);
    this.files = { ...disk, ...dataFiles(snapshot, this.admits), ...tableLogs(snapshot, disk, this.admits) };
  }

  text(path: string): Lookup<TextFile> {
    return (
      this.documents.get(path) ??
      this.load<Lookup<SavedText>>("text", path, function* (previous, watch) {
        watch(parentOf(path));
        yield;
        return readText(path, previous);
      })
    );
  }

  /** Runs a load of one's own on a local file, such as a listing too large for `text`. */
  load<T extends Lookup<unknown>>(kind: string, path: string, load: Load<T>): T | Lookup<never> {
    const admits = this.admits;
    const value = this.snapshot.get<T | Lookup<never>>(`${kind} ${path}`, function* (previous, watch) {
      if (admits(path)) return yield* load(previous as T | undefined, watch);
      return previous?.kind === "unavailable" ? previous : untrusted(path);
    });
    return value ?? STILL_LOADING;
  }

  /** The saved files under a root whose names match. Unchanged, it is the same array. */
  private saved(names: RegExp, root: string): readonly TextFile[] | "loading" {
    if (!this.admits(root)) return [];
    const key = `${names.source} ${root}`;
    const tree = this.snapshot.get(key, loadSourceTree(root, names, this.admits));
    if (!tree) return "loading";
    const known = this.lists.get(key);
    if (known?.tree === tree) return known.files;
    const files = [...tree.values()].flatMap((file) => (file.kind === "found" ? [file.value] : []));
    this.lists.set(key, { tree, files });
    return files;
  }

  /** What `choose` takes of the saved files and of the open documents, which stand in for their saved text. */
  chosen(
    names: RegExp,
    root: string,
    choose: (files: readonly TextFile[]) => readonly TextFile[],
  ): TextFile[] | "loading" {
    const saved = this.saved(names, root);
    if (saved === "loading") return saved;
    return [
      ...choose(saved).filter(({ path }) => !this.documents.has(path)),
      ...choose(this.open(names, root)),
    ];
  }

  documentsChanged(): void {
    this.openLists.clear();
  }

  /** Until a document changes, it is the same array. */
  private open(names: RegExp, root: string): readonly TextFile[] {
    return ensured(this.openLists, `${names.source} ${root}`, () =>
      [...this.documents.values()]
        .flatMap((document) => (document.kind === "found" ? [document.value] : []))
        .filter(({ path }) => names.test(path) && isWithin(path, root)),
    );
  }
}
