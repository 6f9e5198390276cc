import { ResponseError, type Diagnostic } from "vscode-languageserver";
import { guarded, reportFault } from "../machine/faults";
import type { Feature } from "./feature";
import { inPane } from "./notebook";
import type { Session } from "./session";

/** Half-typed code should not be underlined at every keystroke. */
const PAUSE_MS = 300;
const SOURCE = "Partition Lens";

/** Publishes the features' diagnostics for each open document, once it and its inputs are at rest. */
export function publishDiagnostics(session: Session, features: readonly Feature[]): void {
  const timers = new Map<string, NodeJS.Timeout>();
  const send = (uri: string, diagnostics: Diagnostic[], version?: number): void => {
    session.connection.sendDiagnostics({ uri, version, diagnostics }).catch(() => undefined);
  };

  /** The panes of each document that have been sent something. */
  const told = new Map<string, readonly string[]>();

  /** Clears what the other panes were sent. */
  function keepOnly(uri: string, panes: readonly string[]): void {
    for (const pane of told.get(uri) ?? []) if (!panes.includes(pane)) send(pane, []);
    if (panes.length > 0) told.set(uri, panes);
    else told.delete(uri);
  }

  function withdraw(uri: string): void {
    keepOnly(uri, []);
    session.events.emit("diagnosed", uri, []);
  }

  async function publish(uri: string): Promise<void> {
    const view = await session.currentView(uri);
    if (!view) return withdraw(uri);
    // What is still loading makes the document stale when it arrives.
    if (session.workspace.isLoading(view.path)) return;
    const diagnostics = features
      .flatMap((feature) => guarded(() => feature.diagnostics?.(view)) ?? [])
      .map((diagnostic) => ({ source: SOURCE, ...diagnostic }));
    const panes = session.panesOf(uri);
    for (const pane of panes)
      send(pane.uri, inPane(pane, diagnostics), pane.uri === uri ? view.document.version : undefined);
    keepOnly(
      uri,
      panes.map((pane) => pane.uri),
    );
    session.events.emit("diagnosed", uri, view.prediction?.inputs.problems ?? []);
  }

  function schedule(uri: string): void {
    clearTimeout(timers.get(uri));
    timers.set(
      uri,
      setTimeout(() => publish(uri).catch(unlessOutdated), PAUSE_MS),
    );
  }

  session.events.on("edited", schedule);
  session.events.on("stale", (uris) => uris.forEach(schedule));
  session.events.on("closed", (uri) => {
    clearTimeout(timers.get(uri));
    timers.delete(uri);
    withdraw(uri);
  });
}

/** The edit that outdates a document has scheduled it again. */
function unlessOutdated(error: unknown): void {
  if (!(error instanceof ResponseError)) reportFault(error);
}
