import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection, MessageType } from "vscode-languageserver/node";
import { reportFault } from "../../server/machine/faults";

const WHOLE = { start: { line: 0, character: 0 }, end: { line: 1e6, character: 0 } };

/** Starts the built server on stdio, as an editor would. By default the client offers nothing. */
export async function startServer(folder, { capabilities = {}, options = undefined, nodeFlags = [] } = {}) {
  const child = spawn(process.execPath, [...nodeFlags, path.resolve("dist/server.js"), "--stdio"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const heard = new EventEmitter();
  const hear = (method, params) => (heard.emit(method, params), null);
  heard.on("window/logMessage", ({ type, message }) => type === MessageType.Error && reportFault(message));
  connection.onNotification(hear);
  connection.onRequest(hear);
  connection.listen();
  const uriOf = (name) => pathToFileURL(path.join(folder, name)).href;
  await connection.sendRequest("initialize", {
    processId: null,
    rootUri: uriOf(""),
    capabilities,
    initializationOptions: options,
  });
  await connection.sendNotification("initialized", {});

  let version = 0;
  const ask = (method, name, params = {}, ...token) =>
    connection.sendRequest(
      `textDocument/${method}`,
      { textDocument: { uri: uriOf(name) }, ...params },
      ...token,
    );
  return {
    child,
    connection,
    uriOf,
    ask,
    /** The parameters of the server's next notification or request of that name. */
    next: async (method) => (await once(heard, method))[0],
    open: (name, text) =>
      connection.sendNotification("textDocument/didOpen", {
        textDocument: { uri: uriOf(name), languageId: "scala", version: ++version, text },
      }),
    close: (name) =>
      connection.sendNotification("textDocument/didClose", { textDocument: { uri: uriOf(name) } }),
    /** Without a range, the text replaces the whole document. */
    change: (name, text, range = undefined) =>
      connection.sendNotification("textDocument/didChange", {
        textDocument: { uri: uriOf(name), version: ++version },
        contentChanges: [{ text, range }],
      }),
    hints: async (name, range = WHOLE) => (await ask("inlayHint", name, { range })).map(({ label }) => label),
    async stop() {
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      await once(child, "exit");
      connection.dispose();
    },
  };
}
