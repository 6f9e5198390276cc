import type {
  CodeAction,
  CodeActionParams,
  CodeLens,
  CompletionItem,
  Diagnostic,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Annotation } from "../presentation/hints";
import type { Prediction } from "../workspace/workspace";
import type { Session } from "./session";

/** An open document, as it is now. */
export interface DocumentView {
  readonly session: Session;
  readonly document: TextDocument;
  /** As a `FileView` path. */
  readonly path: string;
  /** Only for a language that we read, once its configuration has loaded. */
  readonly prediction?: Prediction;
}

/** What one part of the product adds to the server. A part that throws is logged and left out. */
export interface Feature {
  /** Called once, to handle requests of its own on `session.connection`. */
  start?(session: Session): void;
  /** Adds to, or rewrites, the hints and hovers that the features before it gave. */
  annotations?(view: DocumentView, earlier: readonly Annotation[]): readonly Annotation[];
  diagnostics?(view: DocumentView): Diagnostic[];
  codeLenses?(view: DocumentView): CodeLens[];
  codeActions?(view: DocumentView, params: CodeActionParams): CodeAction[] | Promise<CodeAction[]>;
  /** The view has no prediction, since the editor's whole list waits for these. */
  completions?(view: DocumentView, offset: number): CompletionItem[];
}
