import type { Lookup } from "../../shared/engine/files/file-view";
import { isWithin, parentOf } from "../../shared/engine/files/path";
import { PlanMemory } from "../../shared/engine/plan-memory";
import type { FileAnalysis } from "../analysis/file-analysis";
import { languageOfEditor, languageOfFile, type Languages } from "../languages/registry";
import { LineOrigins } from "../source/line-origins";
import { isNotebook, withText } from "../source/notebooks/jupyter";
import type { SourceFile } from "../source/source-file";
import type { TextFile } from "../source/text-file";
import { vet, type Vetted } from "./caveats";
import type { LayerContext } from "./configuration/layer";
import type { WorkspaceOptions, WorkspaceState } from "./configuration/options";
import { Dependencies } from "./dependencies";
import { assembleInputs, layerContext, type FileInputs } from "./inputs";
import { noteSecretsIn, notingSecrets } from "./known-secrets";
import { ParseCache } from "./parse-cache";
import { savedSource } from "./saved-source";
import type { IndexScope } from "./source-index";
import { unavailable } from "./storage/refusals";
import { blockingSnapshot, LiveSnapshot, type Snapshot } from "./storage/snapshot";
import { Store } from "./storage/store";
import { openText } from "./storage/text-files";

export interface Prediction {
  readonly analysis: FileAnalysis;
  readonly inputs: FileInputs;
}

/** What has been asked about an open document since anything that it rests on, but its own text, last changed. */
interface Inquiry {
  readonly scope: IndexScope;
  readonly memory: PlanMemory;
  /** How many questions its first prediction asked. */
  firstQuestions?: number;
  prediction?: Lookup<Prediction>;
}

/** Typing a path asks about each of its beginnings, and all that was asked is watched. */
const MOST_LATER_QUESTIONS = 200;

/** Rebuilds a workspace from `state()`, as in a worker thread. It reads the disk as it goes. */
export function restoreWorkspace(state: WorkspaceState, languages: Languages): Workspace {
  const workspace = new Workspace(state.options, languages);
  for (const document of state.documents) workspace.setDocument(document);
  return workspace;
}

/** The one door from the editor and the command line to files, configuration and analysis. */
export class Workspace {
  private readonly documents = new Map<string, Lookup<TextFile>>();
  private readonly inquiries = new Map<string, Inquiry>();
  private readonly trees = new ParseCache();
  private snapshot: Snapshot;
  private store: Store;

  /**
   * With `onStale` the workspace is live: it loads in the background, follows the disk, and names the
   * open documents whose predictions no longer hold. Without, it loads at once and never looks again.
   */
  constructor(
    public options: WorkspaceOptions,
    readonly languages: Languages,
    private readonly onStale?: (paths: readonly string[]) => void,
  ) {
    [this.snapshot, this.store] = this.openStore();
  }

  configure(options: WorkspaceOptions): void {
    const previous = this.options;
    this.options = options;
    if (options.trusted !== previous.trusted || options.roots !== previous.roots) {
      this.snapshot.dispose();
      [this.snapshot, this.store] = this.openStore();
    }
    this.inquiries.clear();
    this.onStale?.([...this.documents.keys()]);
  }

  /** Opens or changes a document, whose text then stands in for the saved file. */
  setDocument(document: TextFile): void {
    const before = this.documents.get(document.path);
    const { origins = new LineOrigins(document.path), text = document.text } =
      before?.kind === "found" ? before.value : {};
    origins.follow(text, document.text);
    this.documents.set(document.path, openText({ ...document, origins }));
    this.store.documentsChanged();
    this.carryOver(document.path);
    this.review();
  }

  closeDocument(path: string): void {
    this.documents.delete(path);
    this.store.documentsChanged();
    this.inquiries.delete(path);
    this.review();
  }

  /** The prediction for a file. That of an open document is kept until something that it rests on changes. */
  predict(path: string): Lookup<Prediction> {
    const inquiry = this.inquiryInto(path);
    const memory = this.documents.has(path) ? inquiry.memory : undefined;
    inquiry.prediction ??= this.predictIn(inquiry.scope, this.options, memory);
    inquiry.firstQuestions ??= inquiry.scope.dependencies.size;
    return inquiry.prediction;
  }

  /** Whether `predict` has its answer at hand. */
  isPredicted(path: string): boolean {
    return this.inquiries.get(path)?.prediction !== undefined;
  }

  /** Whether something that was asked for on behalf of an open document has yet to arrive. */
  isLoading(path: string): boolean {
    return (this.inquiries.get(path)?.scope.dependencies.waits ?? 0) > 0;
  }

  /** A what-if, which is not kept: the file with other text, as after a fix, or under other options. */
  predictWith(path: string, change: { text?: string; options?: WorkspaceOptions }): Lookup<Prediction> {
    const { scope, memory } = this.inquiryInto(path);
    return this.predictIn(
      scope,
      change.options ?? this.options,
      change.options ? undefined : memory,
      change.text,
    );
  }

  /** A file's syntax tree and inputs, for whoever evaluates it in another way. */
  prepare(path: string): Lookup<{ file: SourceFile; inputs: FileInputs; dependencies: Dependencies }> {
    const { scope } = this.inquiryInto(path);
    const text = this.jobIn(scope);
    if (text.kind !== "found") return text;
    return {
      kind: "found",
      value: {
        file: scope.parse(text.value),
        inputs: this.inputsOf(scope, this.options, text.value).inputs,
        dependencies: scope.dependencies,
      },
    };
  }

  /** The files and options around a path. A change in what is read through it makes the document stale. */
  contextOf(path: string): LayerContext {
    return layerContext(this.inquiryInto(path).scope, this.options);
  }

  state(): WorkspaceState {
    const documents = [...this.documents.values()].flatMap((each) =>
      each.kind === "found" ? [{ ...each.value, origins: undefined }] : [],
    );
    return { options: this.options, documents };
  }

  dispose(): void {
    this.snapshot.dispose();
  }

  private predictIn(
    scope: IndexScope,
    options: WorkspaceOptions,
    memory?: PlanMemory,
    otherText?: string,
  ): Lookup<Prediction> {
    const { dependencies } = scope;
    const source = this.jobIn(scope);
    if (source.kind !== "found") return source;
    const waitsBefore = dependencies.waits;
    const { inputs, withCaveats } = this.inputsOf(scope, options, source.value);
    // Under half-loaded configuration every count could be wrong.
    if (dependencies.waits > waitsBefore) return { kind: "loading" };
    const file = scope.parse(otherText === undefined ? source.value : withText(source.value, otherText));
    const analysis = withCaveats(
      scope.language.analyse(file, { ...inputs, environment: { ...inputs.environment, memory } }),
    );
    return { kind: "found", value: { analysis, inputs } };
  }

  private jobIn({ path, source }: IndexScope): Lookup<TextFile> {
    const found = source(path);
    const language = found.kind === "found" ? found.value.kernel?.language : undefined;
    if (language === undefined || languageOfEditor(this.languages, language)) return found;
    const text = `${path} is a notebook in ${language}, a language that is not read`;
    return unavailable({ text, label: "not read" });
  }

  private inputsOf(scope: IndexScope, options: WorkspaceOptions, source: TextFile): Vetted {
    noteSecretsIn(source);
    return vet(notingSecrets(assembleInputs(scope, options), scope.path));
  }

  private inquiryInto(path: string): Inquiry {
    const inquiry = this.inquiries.get(path) ?? { scope: this.scopeOf(path), memory: new PlanMemory() };
    if (this.documents.has(path)) this.inquiries.set(path, inquiry);
    return inquiry;
  }

  private scopeOf(path: string): IndexScope {
    const roots = this.options.roots.filter((root) => isWithin(path, root));
    const { store, languages } = this;
    const dependencies = new Dependencies();
    const source = (file: string): Lookup<TextFile> =>
      dependencies.ask(`source ${file}`, () => this.documents.get(file) ?? savedSource(file, store));
    const own = isNotebook(path) ? source(path) : undefined;
    const stated = own?.kind === "found" && languageOfEditor(languages, own.value.kernel?.language ?? "");
    const language = stated || (languageOfFile(languages, path) ?? languages[0]);
    return {
      path,
      language,
      root: roots.sort((first, second) => second.length - first.length)[0] ?? parentOf(path),
      store,
      dependencies,
      source,
      parse: (file) => this.trees.parse(file, language),
    };
  }

  private openStore(): [Snapshot, Store] {
    const snapshot = this.onStale ? new LiveSnapshot(() => this.review()) : blockingSnapshot();
    const { trusted, roots } = this.options;
    return [snapshot, new Store(snapshot, this.documents, trusted ? undefined : roots)];
  }

  /** After an edit, what the document has planned holds on, and with it the questions that it asked of storage. */
  private carryOver(path: string): void {
    const inquiry = this.inquiries.get(path);
    if (!inquiry) return;
    const { dependencies } = inquiry.scope;
    const isCrowded = dependencies.size > (inquiry.firstQuestions ?? Infinity) + MOST_LATER_QUESTIONS;
    // A notebook's language is settled with its scope.
    const isSameLanguage = this.scopeOf(path).language === inquiry.scope.language;
    if (isCrowded || dependencies.waits > 0 || !isSameLanguage) return void this.inquiries.delete(path);
    dependencies.dropChanged();
    inquiry.memory.noteEdit();
    inquiry.prediction = undefined;
  }

  private review(): void {
    const stale = [...this.inquiries].filter(([, { scope }]) => !scope.dependencies.areUnchanged());
    for (const [path] of stale) this.inquiries.delete(path);
    if (stale.length > 0) this.onStale?.(stale.map(([path]) => path));
  }
}
