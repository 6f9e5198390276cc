import { LOADING } from "../../../../shared/engine/files/file-view";
import { baseName, childPath, isWithin, parentOf } from "../../../../shared/engine/files/path";
import { ensured } from "../../../../shared/engine/maps";
import { lookedUp, maybe, orUnknown, settle } from "../../../machine/expecting";
import { NotKnown } from "../../../machine/signals";
import { isUnknown, type Value } from "../../../machine/value";
import { itemsOf } from "../library/iteration";
import { LibraryModule } from "../library/object";
import type { Import, ImportFrom, PythonFile } from "../syntax/ast";
import { attributeOf } from "./attributes";
import type { Evaluator, EvaluatorOptions } from "./evaluator";
import { Frame } from "./frame";
import { ModuleValue } from "./module-value";
import { bindName } from "./names";
import { isData } from "./namespace";
import { outsider } from "./outside";
import type { Site } from "./site";
import { runBlock } from "./statements";

const INIT = "__init__.py";

/** How many calls down from a module's own statements a failure still costs only its statement. */
export const TOLERATED_CALLS = 2;

/** Finds modules, and runs each once. */
export class Modules {
  readonly main: ModuleValue;
  /** The folder of the script that is run, where Python looks first. */
  private home: string;
  /** By the path of their file, or of their folder. */
  private readonly loaded = new Map<string, ModuleValue>();
  private readonly places = new Map<string, readonly Place[]>();
  private readonly ofLibraries = new Map<string, LibraryModule[]>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly options: EvaluatorOptions,
  ) {
    this.home = parentOf(options.file.path);
    this.main = evaluator.heap.backdated(
      -1,
      () => new ModuleValue("__main__", undefined, undefined, evaluator),
    );
    for (const module of options.libraries.flatMap(({ modules }) => modules))
      this.ofLibraries.set(module.qualifiedName, [...this.library(module.qualifiedName), module]);
  }

  /** Several libraries may add to one module. */
  library(name: string): readonly LibraryModule[] {
    return this.ofLibraries.get(name) ?? [];
  }

  startScript(file: PythonFile): void {
    this.home = parentOf(file.path);
    this.main.file = file;
    this.main.globals.set("__file__", file.path);
  }

  frameOf(module: ModuleValue, file: PythonFile): Frame {
    const frame = new Frame("module", file, module);
    frame.variables = module.globals;
    frame.tolerance = this.evaluator.isTolerant ? TOLERATED_CALLS : -1;
    return frame;
  }

  absolute(name: string, site: Site): Value {
    const [top = "", ...rest] = name.split(".");
    const first = this.library(top)[0] ?? orUnknown(() => this.inWorkspace(top, site)) ?? outsider(top, site);
    return this.below(first, rest, site);
  }

  /** `level` counts the leading dots of a relative import. */
  relative(level: number, name: string, site: Site): Value {
    let folder = site.frame.file.path;
    for (let up = 0; up < level; up++) folder = parentOf(folder);
    const first =
      orUnknown(() => this.at(parentOf(folder), baseName(folder), baseName(folder), true)) ??
      outsider(name, site);
    return this.below(first, name.split(".").filter(Boolean), site);
  }

  private below(first: Value, names: readonly string[], site: Site): Value {
    return names.reduce((parent, name) => {
      const child = parent instanceof ModuleValue ? this.child(parent, name) : undefined;
      return child ?? attributeOf(parent, site.calling(name));
    }, first);
  }

  child({ folder, name: prefix }: ModuleValue, name: string): Value | undefined {
    return folder === undefined ? undefined : orUnknown(() => this.at(folder, name, `${prefix}.${name}`));
  }

  /** The module of a file, as an import would give it. */
  ofFile(file: PythonFile): ModuleValue {
    const isPackage = baseName(file.path) === INIT;
    const name = baseName(isPackage ? parentOf(file.path) : file.path).replace(/\.py$/, "");
    return this.load(name, file, isPackage ? parentOf(file.path) : undefined);
  }

  /** Throws `NotKnown` while that is open. */
  fileAt(path: string): PythonFile | undefined {
    const { file, sources } = this.options;
    return path === file.path ? file : lookedUp(sources.at(path));
  }

  private at(root: string, name: string, qualified: string, isFolder = false): ModuleValue | undefined {
    const folder = childPath(root, name);
    const init = this.fileAt(childPath(folder, INIT));
    const plain = init || isFolder ? undefined : this.fileAt(`${folder}.py`);
    if (plain) return this.load(qualified, plain, undefined);
    const exists =
      init || isFolder || lookedUp(this.evaluator.platform.files.status(folder))?.kind === "folder";
    return exists ? this.load(qualified, init, folder) : undefined;
  }

  /** How the job's path is set up is not written down, so the nearest folder that has the name is taken. */
  private inWorkspace(name: string, site: Site): ModuleValue | undefined {
    const importer = site.frame.file.path;
    const places = ensured(this.places, name, () => this.placesOf(name)).filter(
      ({ path, root }) => path !== importer || parentOf(path) !== root,
    );
    const distance = ({ root, isRegular }: Place): number =>
      Number(!isRegular) * 1e6 -
      root.replace(/\/src$/, "").length +
      Number(root.endsWith("/src") && !isWithin(this.home, root)) / 2;
    const [near] = places
      .filter(({ root }) => isWithin(this.home, root.replace(/\/src$/, "")))
      .sort((one, other) => distance(one) - distance(other));
    const root = near?.root ?? this.farRoot(name, places, importer);
    return root === undefined ? undefined : this.at(root, name, name);
  }

  /** Of the files that merely lie under one folder of that name, one tells all. */
  private placesOf(name: string): Place[] {
    const { file, sources } = this.options;
    const found = sources.declaring(name);
    if (found === "loading") throw new NotKnown(LOADING);
    const roots = new Set<string>();
    return [file, ...found]
      .flatMap((each) => placesIn(each, name))
      .filter(({ root, isRegular }) => isRegular || roots.size < roots.add(root).size);
  }

  private farRoot(name: string, places: readonly Place[], importer: string): string | undefined {
    const loose = places.filter(({ root, isRegular }) => isRegular && !this.fileAt(childPath(root, INIT)));
    const chosen = this.options.sources.choose(name, loose, importer);
    return chosen && settle(chosen).root;
  }

  private load(name: string, file: PythonFile | undefined, folder: string | undefined): ModuleValue {
    const { evaluator, loaded } = this;
    const key = file?.path ?? folder ?? name;
    return (
      loaded.get(key) ??
      evaluator.heap.backdated(-1, () => {
        const module = new ModuleValue(name, file, folder, evaluator);
        loaded.set(key, module);
        if (file) runBlock(evaluator, file.body, this.frameOf(module, file));
        return module;
      })
    );
  }
}

/** A file that shows that a folder has a module or a package of some name. */
interface Place {
  readonly path: string;
  readonly text: string;
  readonly root: string;
  /** False where the file only lies somewhere under a folder of that name. */
  readonly isRegular: boolean;
}

function placesIn({ path, text }: PythonFile, name: string): Place[] {
  const parts = path.split("/");
  return parts.flatMap((part, index) => {
    if (index === 0 || (part !== name && part !== `${name}.py`)) return [];
    const isRegular = part !== name || parts[index + 1] === INIT;
    return [{ path, text, root: parts.slice(0, index).join("/") || "/", isRegular }];
  });
}

export function runImport({ names }: Import, site: Site): void {
  const { runtime, frame } = site;
  for (const { name, alias } of names) {
    const module = imported(runtime.modules.absolute(name, site), site);
    const [top = name] = name.split(".");
    bindName(frame, alias ?? top, alias || top === name ? module : runtime.modules.absolute(top, site));
  }
}

export function runImportFrom({ level, module: path, names }: ImportFrom, site: Site): void {
  const { runtime, frame } = site;
  const module = imported(
    level > 0 ? runtime.modules.relative(level, path, site) : runtime.modules.absolute(path, site),
    site,
  );
  if (names === "*") return importAll(module, site);
  for (const { name, alias = name } of names) bindName(frame, alias, attributeOf(module, site.calling(name)));
}

/** A library that we do not know may not be installed. */
function imported(module: Value, { runtime }: Site): Value {
  if (isUnknown(module)) runtime.mightThrow();
  return module;
}

function importAll(module: Value, site: Site): void {
  const { globals, starred } = site.frame.module;
  const libraries =
    module instanceof ModuleValue
      ? module.starred
      : module instanceof LibraryModule
        ? site.runtime.modules.library(module.qualifiedName)
        : [];
  for (const [name] of globals.entries)
    if (libraries.some((each) => each.exported(name))) globals.set(name, undefined);
  starred.unshift(...libraries.filter((each) => !starred.includes(each)));
  const doubt = isUnknown(module)
    ? module.reason
    : module instanceof ModuleValue
      ? module.globals.others
      : undefined;
  if (doubt && !site.runtime.inert.has(doubt) && site.runtime.outside.partyOf(doubt).kind !== "harmless") {
    globals.open(doubt);
    // Such an import is how local settings replace the usual ones.
    for (const [name, value] of globals.entries)
      if (/^[A-Z][A-Z\d_]*$/.test(name) && isData(value)) globals.forget(name, doubt);
  }
  if (!(module instanceof ModuleValue)) return;
  const listed = module.globals.get("__all__");
  const stated = listed === undefined ? undefined : maybe(() => itemsOf(listed, site.runtime));
  const names =
    stated?.kind === "known"
      ? stated.value
      : module.globals.entries.map(([name]) => name).filter((name) => !name.startsWith("_"));
  for (const name of names)
    if (typeof name === "string") globals.set(name, attributeOf(module, site.calling(name)));
}
