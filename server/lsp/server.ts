import {
  DidChangeConfigurationNotification,
  TextDocuments,
  TextDocumentSyncKind,
  type Connection,
  type InitializeParams,
  type ServerCapabilities,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { version } from "../../package.json";
import { SETTINGS_SECTION, TRUST_GRANTED, type InitializationOptions } from "../../shared/protocol/messages";
import { loadLanguages } from "../languages/registry";
import { onFault } from "../machine/faults";
import { maskSecrets } from "../presentation/masking";
import { publishDiagnostics } from "./diagnostics";
import { FEATURES } from "./features";
import type { Inbox } from "./inbox";
import { followNotebooks } from "./notebook";
import { withPrintableText } from "./printable-text";
import { requestRefreshes } from "./refresh";
import { answerRequests } from "./requests";
import { Session } from "./session";
import { readSettings, type Settings } from "./settings";
import { isOnDisk, pathOfUri } from "./uris";

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental },
  // Prose cells are wanted too, since they count in the numbers of cells.
  notebookDocumentSync: { notebookSelector: [{ notebook: "jupyter-notebook" }] },
  inlayHintProvider: { resolveProvider: true },
  hoverProvider: true,
  codeLensProvider: { resolveProvider: false },
  codeActionProvider: { codeActionKinds: ["quickfix"] },
  completionProvider: {},
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

export function serve(plain: Connection, inbox: Inbox): void {
  const connection = withPrintableText(plain);
  onFault((details) => connection.console.error(`Partition Lens failed: ${maskSecrets(details)}`));
  const languages = loadLanguages();
  const documents = new TextDocuments(TextDocument);
  connection.onInitialize(async (params) => {
    const options: InitializationOptions = params.initializationOptions ?? {};
    const client = { ...options, capabilities: params.capabilities };
    const settings = settingsFrom(options.settings, connection);
    const session = new Session(connection, client, settings, rootsOf(params), await languages, inbox);
    documents.onDidChangeContent(({ document }) => session.edit(document));
    documents.onDidClose(({ document }) => session.close(document.uri));
    start(session);
    return { capabilities: CAPABILITIES, serverInfo: { name: "Partition Lens", version } };
  });
  documents.listen(connection);
  connection.listen();
}

function start(session: Session): void {
  const { connection } = session;
  followNotebooks(session);
  answerRequests(session, FEATURES);
  publishDiagnostics(session, FEATURES);
  requestRefreshes(session);
  for (const feature of FEATURES) feature.start?.(session);
  connection.onNotification(TRUST_GRANTED, () => session.configure({ trusted: true }));
  connection.onDidChangeConfiguration(({ settings }) =>
    updateSettings(session, settings?.[SETTINGS_SECTION]),
  );
  connection.onInitialized(() => followClient(session));
  connection.onShutdown(() => session.workspace.dispose());
}

function followClient(session: Session): void {
  const { connection } = session;
  const abilities = session.client.capabilities.workspace;
  if (abilities?.didChangeConfiguration?.dynamicRegistration) {
    connection.client
      .register(DidChangeConfigurationNotification.type, { section: SETTINGS_SECTION })
      .catch((error) => connection.console.warn(`Changes of settings are not followed: ${String(error)}`));
  }
  if (abilities?.workspaceFolders) {
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      const gone = pathsOf(removed);
      const kept = session.workspace.options.roots.filter((root) => !gone.includes(root));
      session.configure({ roots: [...kept, ...pathsOf(added)] });
    });
  }
  if (session.client.settings === undefined) void updateSettings(session, undefined);
}

async function updateSettings(session: Session, pushed: unknown): Promise<void> {
  const { connection, client } = session;
  const canPull = client.capabilities.workspace?.configuration;
  const pull = (): Promise<unknown> =>
    connection.workspace.getConfiguration(SETTINGS_SECTION).catch(() => null);
  const sent = pushed ?? (canPull ? await pull() : undefined);
  if (!sent) return;
  session.settings = settingsFrom(sent, connection);
  session.configure({ settings: session.settings });
}

function settingsFrom(sent: unknown, connection: Connection): Settings {
  return readSettings(sent, (problem) => connection.console.warn(problem));
}

function rootsOf({ workspaceFolders, rootUri }: InitializeParams): string[] {
  return pathsOf(workspaceFolders ?? (rootUri ? [{ uri: rootUri }] : []));
}

function pathsOf(folders: readonly { uri: string }[]): string[] {
  return folders.filter(({ uri }) => isOnDisk(uri)).map(({ uri }) => pathOfUri(uri));
}
