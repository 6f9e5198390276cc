import type { Environment } from "../../environment";
import type { FileEntry } from "../../files/file-view";
import { matchGlob } from "../../files/glob";
import { nameMatcher } from "../../files/glob-pattern";
import { missingInput } from "../../files/input-files";
import { memo } from "../../files/memo";
import { childPath } from "../../files/path";
import { walk, type Walk } from "../../files/walk";
import { append } from "../../maps";
import { giveUp, type Maybe } from "../../reason";
import { dataFilesOf } from "./data-files";
import type { FileLayout } from "./file-scan";
import { discoverPartitions, type Inference } from "./partition-discovery";

export interface LookupOptions extends Inference {
  readonly recursive: boolean;
  readonly nameFilter?: string;
  /** Resolved. */
  readonly basePath?: string;
}

export type FileIndex = Pick<FileLayout, "folders" | "partitionColumns">;

interface Leaf {
  readonly path: string;
  readonly files: readonly FileEntry[];
  /** Named or matched by the read itself, and not found below such a folder. */
  readonly isRoot: boolean;
}

/** Follows `InMemoryFileIndex`. `patterns` are resolved paths, each of which must match something. */
export function indexFiles(
  patterns: readonly string[],
  options: LookupOptions,
  environment: Environment,
): Maybe<FileIndex> {
  return walk(environment.files, (storage) => {
    const leaves = listLeaves(storage, patterns, environment);
    const withData = leaves.filter((leaf) =>
      leaf.files.some((entry) => entry.kind === "file" && !/^[._]/.test(entry.name)),
    );
    const roots = leaves.filter((leaf) => leaf.isRoot);
    const basePaths = new Set(options.basePath ? [options.basePath] : roots.map((leaf) => leaf.path));
    const discovered = options.recursive
      ? undefined
      : discoverPartitions(eachOnce(withData), basePaths, options);
    const folders =
      discovered?.folders ?? (options.recursive ? withData : roots).map((leaf) => ({ ...leaf, values: [] }));
    return {
      folders: folders.map((folder) => ({ ...folder, files: filterNames(folder.files, options.nameFilter) })),
      partitionColumns: discovered?.columns ?? [],
    };
  });
}

/** A partition is read once however often it is named, unlike a plain folder. */
function eachOnce(leaves: readonly Leaf[]): Leaf[] {
  const byPath = new Map<string, Leaf[]>();
  for (const leaf of leaves) append(byPath, leaf.path, leaf);
  return [...byPath.values()].map((same) => {
    const [first] = same as [Leaf];
    if (same.length === 1) return first;
    const byName = new Map(same.flatMap(({ files }) => files.map((file) => [file.name, file])));
    return { ...first, files: [...byName.values()] };
  });
}

function listLeaves(storage: Walk, patterns: readonly string[], environment: Environment): Leaf[] {
  const leaves: Leaf[] = [];

  function descend(path: string, isRoot: boolean): void {
    const files = storage.list(path) ?? [];
    if (isRoot && patterns.length === 1) refuseStreamOutput(path, files);
    leaves.push({ path, files, isRoot });
    const { subfolders } = dataFilesOf(path, files, environment.sparkVersion.value);
    for (const name of subfolders) descend(childPath(path, name), false);
  }

  const unmatched = patterns.filter((pattern) => {
    const matches = matchGlob(storage, pattern, environment.workingDirectory);
    for (const { folder, entries } of matches) {
      if (entries.some((entry) => entry.kind === "file"))
        leaves.push({ path: folder, files: entries, isRoot: true });
      for (const entry of entries) if (entry.kind === "folder") descend(childPath(folder, entry.name), true);
    }
    return matches.length === 0;
  });
  return unmatched[0] === undefined ? leaves : giveUp(missingInput(unmatched[0]));
}

/** Only inside `attempt`. */
export function refuseStreamOutput(folder: string, entries: readonly FileEntry[]): void {
  if (!entries.some((entry) => entry.name === "_spark_metadata")) return;
  giveUp({
    text: `A stream writes ${folder}, and its log in _spark_metadata says which files count`,
    label: "stream's output",
    remedy: "Declare the input's size",
  });
}

const rememberFiltered = memo<readonly FileEntry[], readonly FileEntry[]>();

function filterNames(files: readonly FileEntry[], pattern: string | undefined): readonly FileEntry[] {
  if (pattern === undefined) return files;
  const matches = nameMatcher(pattern);
  return rememberFiltered(files, pattern, () => files.filter((entry) => matches(entry.name)));
}
