import { ensured } from "../../../../shared/engine/maps";
import type { Maybe } from "../../../../shared/engine/reason";
import { unknownValue } from "../../../machine/value";
import type { TextFile } from "../../../source/text-file";
import { javaClassesIn, type JavaClass } from "../java/classes";
import { valueOfJavaMember } from "../java/constants";
import { packageIn } from "../module-files";
import type { ScalaFile, Statement } from "../syntax/ast";
import { declare } from "./declarations";
import type { Evaluator, EvaluatorOptions } from "./evaluator";
import { declaredMember, memberOf } from "./members";
import { qualify, simpleName } from "./reasons";
import { firstFound, isMember, Scope, type Member, type Path, type TypeBinding } from "./scope";
import { nestedType } from "./types";

/** Finds what a package holds: in the libraries, in the analysed file, then in the workspace's Scala and Java. */
export class Packages {
  /** Set when a search could not see the whole workspace. */
  sawLoading = false;
  private readonly foreignRoots: readonly string[];
  private readonly scopes = new Map<ScalaFile, Scope[]>();
  private readonly javaClasses = new Map<string, { java: JavaClass; file: TextFile }>();
  /** Names that no file declares, such as `logger`, which a job asks for again and again. */
  private readonly undeclared = new Set<string>();
  private readonly misses = { term: new Misses(), type: new Misses() };
  private readonly predefinedTypes = new Map<string, TypeBinding | undefined>();
  /** For each package and name, what the libraries have there. */
  private readonly libraryTerms = new Map<string, Map<string, Member | undefined>>();
  private readonly predefined = new Map<string, Member | undefined>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly options: EvaluatorOptions,
  ) {
    this.foreignRoots = options.libraries.flatMap(({ packages = [] }) => packages);
  }

  /** The scope of the file, then those of its package clauses. */
  scopesOf(file: ScalaFile): Scope[] {
    let scopes = this.scopes.get(file);
    if (!scopes) {
      this.scopes.set(file, (scopes = []));
      this.declarePackage(file.body, new Scope(file, undefined), "", scopes);
    }
    return scopes;
  }

  /** Gives a longer path for what is not found, since that may be a package. */
  select(path: Path, name: string, from: ScalaFile): Member {
    this.sawLoading = false;
    const found = this.termAt(path, name, from);
    if (found !== undefined) return found;
    const within = path.within?.map((reading) => qualify(reading, name));
    return {
      kind: "path",
      qualified: qualify(path.qualified, name),
      within,
      loading: path.loading || this.sawLoading,
    };
  }

  termAt(path: Path, name: string, from: ScalaFile): Member | undefined {
    const missed = this.misses.term.of(from, name);
    return this.unlessMissed(missed, path, () =>
      firstFound(readingsOf(path), (reading) => this.term(reading, name, from)),
    );
  }

  typeAt(path: Path, name: string, from: ScalaFile): TypeBinding | undefined {
    const missed = this.misses.type.of(from, name);
    return this.unlessMissed(missed, path, () =>
      firstFound(readingsOf(path), (reading) => this.type(reading, name, from)),
    );
  }

  term(packageName: string, name: string, from: ScalaFile): Member | undefined {
    return this.unlessMissed(this.misses.term.of(from, name), packageName, () =>
      this.findTerm(packageName, name, from),
    );
  }

  type(packageName: string, name: string, from: ScalaFile): TypeBinding | undefined {
    return this.unlessMissed(this.misses.type.of(from, name), packageName, () =>
      this.findType(packageName, name, from),
    );
  }

  /** Each name is looked for in every wildcard import around it, nearly always in vain. */
  private unlessMissed<T>(
    missed: Set<string | Path>,
    place: string | Path,
    find: () => T | undefined,
  ): T | undefined {
    if (missed.has(place)) return undefined;
    const sawLoading = this.sawLoading;
    this.sawLoading = false;
    const found = find();
    if (found === undefined && !this.sawLoading) missed.add(place);
    this.sawLoading ||= sawLoading;
    return found;
  }

  private findTerm(packageName: string, name: string, from: ScalaFile): Member | undefined {
    const inLibrary = this.libraryTerm(packageName, name);
    if (inLibrary !== undefined) return inLibrary;
    const owner = this.javaClasses.get(packageName);
    if (owner) return this.javaMember(owner.java, owner.file, name);
    const declared = this.search(
      packageName,
      name,
      from,
      (scope) => scope.own(name),
      (file) => this.unparsedTerm(packageName, name, file),
    );
    if (declared !== undefined) return declared;
    const packageObject = this.packageObject(packageName, from);
    return packageObject && declaredMember(this.evaluator, packageObject, name);
  }

  private findType(packageName: string, name: string, from: ScalaFile): TypeBinding | undefined {
    const declared =
      this.libraryType(packageName, name) ??
      this.search(packageName, name, from, (scope) => scope.types?.get(name));
    if (declared) return declared;
    const packageObject = this.packageObject(packageName, from);
    return packageObject ? nestedType(packageObject, name) : undefined;
  }

  packageObject(packageName: string, from: ScalaFile): Member | undefined {
    if (packageName === "") return undefined;
    return this.search(packageName, simpleName(packageName), from, (scope) => scope.own("package"));
  }

  /** What every file sees without an import. */
  predefinedTerm(name: string): Member | undefined {
    return ensured(this.predefined, name, () => this.inPreamble((prefix) => this.libraryTerm(prefix, name)));
  }

  predefinedType(name: string): TypeBinding | undefined {
    return ensured(this.predefinedTypes, name, () =>
      this.inPreamble((prefix) => this.libraryType(prefix, name)),
    );
  }

  module(qualified: string): Member | undefined {
    return firstFound(this.options.libraries, (library) => library.modules.get(qualified));
  }

  private libraryTerm(prefix: string, name: string): Member | undefined {
    const terms = ensured(this.libraryTerms, prefix, () => new Map());
    return ensured(terms, name, () => this.findLibraryTerm(prefix, name));
  }

  private findLibraryTerm(prefix: string, name: string): Member | undefined {
    const module = this.module(qualify(prefix, name));
    if (module !== undefined) return module;
    const owner = this.module(prefix);
    return isMember(owner, "native") && owner.method?.(name)
      ? memberOf(this.evaluator, owner, name)
      : undefined;
  }

  private libraryType(prefix: string, name: string): TypeBinding | undefined {
    const qualified = qualify(prefix, name);
    const known = this.options.libraries.some(
      ({ types, modules }) => types.has(qualified) || modules.has(qualified),
    );
    return known ? { kind: "library", qualified } : undefined;
  }

  private inPreamble<T>(find: (prefix: string) => T | undefined): T | undefined {
    return firstFound(this.options.libraries, (library) => firstFound(library.preamble, find));
  }

  private search<T>(
    packageName: string,
    declaredName: string,
    from: ScalaFile,
    pick: (scope: Scope) => T | undefined,
    pickUnparsed?: (file: Maybe<TextFile>) => T | undefined,
  ): T | undefined {
    const inFile = (file: ScalaFile): T | undefined =>
      firstFound(this.scopesOf(file), (scope) =>
        scope.packageName === packageName ? pick(scope) : undefined,
      );
    const near = inFile(from);
    if (near !== undefined || this.isForeign(packageName, from)) return near;

    const { file, sources } = this.options;
    if (this.undeclared.has(declaredName)) return inFile(file);
    const everywhere = [sources.declaring(declaredName), sources.unparsed(declaredName)];
    if (everywhere.every((each) => each !== "loading" && each.length === 0))
      this.undeclared.add(declaredName);
    const others = this.loaded(sources.declaring(declaredName)).filter(({ path }) => path !== file.path);
    const parsed = [file, ...others].filter((candidate) => inFile(candidate) !== undefined);
    const unparsed = this.loaded(sources.unparsed(declaredName)).filter((candidate) =>
      mayDefine(candidate, packageName, declaredName),
    );
    const chosen = sources.choose(declaredName, [...parsed, ...unparsed], from.path);
    const source = parsed.find((candidate) => chosen?.kind === "known" && candidate === chosen.value);
    return source ? inFile(source) : chosen && pickUnparsed?.(chosen);
  }

  private loaded<File>(files: readonly File[] | "loading"): readonly File[] {
    if (files !== "loading") return files;
    this.sawLoading = true;
    return [];
  }

  private unparsedTerm(packageName: string, name: string, file: Maybe<TextFile>): Member | undefined {
    if (file.kind === "unknown") return unknownValue(file.reason);
    const java = javaClassesIn(file.value).get(name);
    return java && this.javaPath(qualify(packageName, name), java, file.value);
  }

  /** A Java class is like a package of its static members. */
  private javaPath(qualified: string, java: JavaClass, file: TextFile): Path {
    if (!this.javaClasses.has(qualified)) this.misses.term = new Misses();
    this.javaClasses.set(qualified, { java, file });
    return { kind: "path", qualified };
  }

  private javaMember(java: JavaClass, file: TextFile, name: string): Member | undefined {
    const member = java.members.get(name);
    if (member?.kind === "class") return this.javaPath(member.qualified, member, file);
    return member && valueOfJavaMember(member, name, file);
  }

  /** Nothing of the workspace is looked for in a library's packages, unless the file itself is in them. */
  private isForeign(packageName: string, from: ScalaFile): boolean {
    const root = this.foreignRoots.find((prefix) => isInPackage(packageName, prefix));
    return (
      root !== undefined && !this.scopesOf(from).some((scope) => isInPackage(scope.packageName ?? "", root))
    );
  }

  private declarePackage(body: readonly Statement[], scope: Scope, name: string, scopes: Scope[]): void {
    scope.packageName = name;
    scopes.push(scope);
    declare(this.evaluator, body, scope, "package");
    for (const statement of body) {
      if (statement.kind !== "package") continue;
      this.declarePackage(statement.body, scope.child(), qualify(name, statement.path.join(".")), scopes);
    }
  }
}

/** For each file and name, the packages that lack it. */
class Misses {
  private readonly files = new Map<ScalaFile, Map<string, Set<string | Path>>>();

  of(from: ScalaFile, name: string): Set<string | Path> {
    return ensured(
      ensured(this.files, from, () => new Map()),
      name,
      () => new Set(),
    );
  }
}

function readingsOf(path: Path): readonly string[] {
  return [path.qualified, ...(path.within ?? [])];
}

function isInPackage(packageName: string, root: string): boolean {
  return packageName === root || packageName.startsWith(`${root}.`);
}

function mayDefine(file: TextFile, packageName: string, name: string): boolean {
  return packageIn(file) === packageName && (file.garbled !== undefined || javaClassesIn(file).has(name));
}
