import { EventEmitter, once } from "node:events";
import {
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Reason } from "../../shared/engine/reason";
import { mentionsSpark } from "../../shared/protocol/mentions-spark";
import type { InitializationOptions } from "../../shared/protocol/messages";
import type { Language } from "../analysis/language";
import { languageOfEditor, languageOfFile, type Languages } from "../languages/registry";
import { guarded } from "../machine/faults";
import type { TextFile } from "../source/text-file";
import type { WorkspaceOptions } from "../workspace/configuration/options";
import { isSparkProject } from "../workspace/spark-project";
import { toViewPath } from "../workspace/storage/paths";
import { restoreWorkspace, Workspace, type Prediction } from "../workspace/workspace";
import type { DocumentView } from "./feature";
import type { Inbox } from "./inbox";
import { wholePane, type Pane } from "./notebook";
import type { Settings } from "./settings";
import { Turns } from "./turns";
import { pathOfDocument } from "./uris";

export interface Client extends InitializationOptions {
  readonly capabilities: ClientCapabilities;
}

interface Events {
  /** What these open documents show may have changed, although their text has not. */
  stale: [uris: readonly string[]];
  edited: [uri: string];
  closed: [uri: string];
  /** A document's diagnostics are published, and these are the problems of its configuration. */
  diagnosed: [uri: string, problems: readonly Reason[]];
  /** After `stale`, `edited` and `closed`. */
  change: [];
}

interface OpenDocument {
  readonly document: TextDocument;
  readonly path: string;
  readonly panes: readonly Pane[];
  readonly hasSpark?: boolean;
}

/** One connection's documents, settings and workspace. */
export class Session {
  readonly events = new EventEmitter<Events>().setMaxListeners(0);
  readonly workspace: Workspace;
  private readonly open = new Map<string, OpenDocument>();
  private readonly turns: Turns;

  constructor(
    readonly connection: Connection,
    readonly client: Client,
    public settings: Settings,
    roots: readonly string[],
    languages: Languages,
    inbox: Inbox,
  ) {
    this.turns = new Turns({
      unread: () => inbox.unread().map((each) => ({ ...each, uri: this.paneOf(each.uri).whole })),
      isAnalysed: (uri) => this.workspace.isPredicted(this.pathOf(uri)),
      analyse: (uri) => this.view(uri),
    });
    const options = { roots, trusted: client.trusted ?? true, settings, flags: {} };
    this.workspace = new Workspace(options, languages, (paths) => {
      const stale = [...this.open].filter(([, { path }]) => paths.includes(path));
      this.refresh(stale.map(([uri]) => uri));
    });
  }

  /** Changes some of the workspace's options, which refreshes every document. */
  configure(change: Partial<WorkspaceOptions>): void {
    this.workspace.configure({ ...this.workspace.options, ...change });
  }

  /** Has the hints, lenses and diagnostics of documents worked out again; by default of all. */
  refresh(uris: readonly string[] = [...this.open.keys()]): void {
    this.events.emit("stale", uris);
    this.events.emit("change");
  }

  /** The `FileView` path of a document, whether or not it is open. */
  pathOf(uri: string, language?: Language): string {
    const folder = this.workspace.options.roots[0] ?? toViewPath(".");
    return this.opened(uri)?.path ?? pathOfDocument(uri, folder, language);
  }

  /** For a command that acts on what it reads: the disk as it is this moment, with nothing left to load. */
  freshWorkspace(): Workspace {
    return restoreWorkspace(this.workspace.state(), this.workspace.languages);
  }

  /** The part of a document that the editor knows by this URI. */
  paneOf(uri: string): Pane {
    return this.opened(uri)?.panes.find((pane) => pane.uri === uri) ?? wholePane(uri);
  }

  panesOf(uri: string): readonly Pane[] {
    return this.opened(uri)?.panes ?? [];
  }

  /** A notebook comes as one document, with its cells. */
  edit(document: TextDocument, notebook?: TextFile, panes = [wholePane(document.uri)]): void {
    const language = languageOfEditor(this.workspace.languages, document.languageId);
    const file = notebook ?? { path: this.pathOf(document.uri, language), text: document.getText() };
    this.open.set(document.uri, { document, panes, path: file.path, hasSpark: file.kernel?.hasSpark });
    this.workspace.setDocument(file);
    this.events.emit("edited", document.uri);
    this.events.emit("change");
  }

  close(uri: string): void {
    const closed = this.open.get(uri);
    this.open.delete(uri);
    this.turns.forget(uri);
    if (closed) this.workspace.closeDocument(closed.path);
    this.events.emit("closed", uri);
    this.events.emit("change");
  }

  /** An open document, not analysed. For a cell, that is its notebook. One that has nothing to do with Spark has no view. */
  textView(uri: string): DocumentView | undefined {
    const open = this.opened(uri);
    if (!open || !guarded(() => this.concerns(open))) return undefined;
    return { session: this, document: open.document, path: open.path };
  }

  /**
   * A document as it is now, whether or not all that it needs has loaded. The request fails if it is cancelled
   * or if the text changes meanwhile, so that no answer is about other text than was asked about.
   */
  currentView(uri: string, token?: CancellationToken): Promise<DocumentView | undefined> {
    return this.viewInTurn(uri, this.wanted(uri, token));
  }

  /** Like `currentView`, once all that the document needs has loaded. */
  async settledView(uri: string, token?: CancellationToken): Promise<DocumentView | undefined> {
    const checkWanted = this.wanted(uri, token);
    const cancellation = token?.onCancellationRequested(() => this.events.emit("change"));
    try {
      for (;;) {
        const view = await this.viewInTurn(uri, checkWanted);
        if (!this.workspace.isLoading(this.pathOf(uri))) return view;
        await once(this.events, "change");
      }
    } finally {
      cancellation?.dispose();
    }
  }

  private wanted(uri: string, token: CancellationToken | undefined): () => void {
    const version = this.opened(uri)?.document.version;
    return () => {
      if (token?.isCancellationRequested)
        throw new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled");
      if (this.opened(uri)?.document.version !== version)
        throw new ResponseError(LSPErrorCodes.ContentModified, "The document has changed");
    };
  }

  private async viewInTurn(uri: string, checkWanted: () => void): Promise<DocumentView | undefined> {
    await this.turns.take(this.paneOf(uri).whole, checkWanted);
    return this.view(uri);
  }

  private view(uri: string): DocumentView | undefined {
    const view = this.textView(uri);
    return view && { ...view, prediction: this.predictionOf(view.document, view.path) };
  }

  private opened(uri: string): OpenDocument | undefined {
    return (
      this.open.get(uri) ??
      [...this.open.values()].find(({ panes }) => panes.some((pane) => pane.uri === uri))
    );
  }

  /** Most Python and SQL is not Spark's. */
  private concerns({ document, path, hasSpark }: OpenDocument): boolean {
    const { languages } = this.workspace;
    const language = languageOfFile(languages, path) ?? languageOfEditor(languages, document.languageId);
    const languageId = language?.editor?.languageId;
    const { sqlScripts = "auto" } = this.settings;
    if (languageId === "sql" && sqlScripts !== "auto") return sqlScripts === "on";
    if (language && languageId !== "sql" && languageId !== "python") return true;
    return hasSpark || mentionsSpark(document.getText()) || isSparkProject(this.workspace.contextOf(path));
  }

  private predictionOf(document: TextDocument, path: string): Prediction | undefined {
    const { languages } = this.workspace;
    if (!languageOfEditor(languages, document.languageId) && !languageOfFile(languages, path))
      return undefined;
    const result = guarded(() => this.workspace.predict(path));
    return result?.kind === "found" ? result.value : undefined;
  }
}
