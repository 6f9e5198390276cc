// The server runs in a worker, so that this thread takes messages in while it analyses.
import path from "node:path";
import { parseArgs } from "node:util";
import { SHARE_ENV, Worker } from "node:worker_threads";
import * as rpc from "vscode-languageserver/node";

function transport(): [rpc.MessageReader, rpc.MessageWriter] | undefined {
  const options = { socket: { type: "string" }, pipe: { type: "string" } } as const;
  const { values } = parseArgs({ options, strict: false });
  if (values["node-ipc"]) return [new rpc.IPCMessageReader(process), new rpc.IPCMessageWriter(process)];
  if (values.socket) return rpc.createServerSocketTransport(Number(values.socket));
  if (values.pipe) return rpc.createServerPipeTransport(String(values.pipe));
  if (values.stdio)
    return [new rpc.StreamMessageReader(process.stdin), new rpc.StreamMessageWriter(process.stdout)];
  return undefined;
}

function relay(reader: rpc.MessageReader, writer: rpc.MessageWriter): void {
  // A copy of the environment would tell `Path` from `PATH`, which Windows does not.
  const server = new Worker(path.join(__dirname, "server-worker.js"), { env: SHARE_ENV });
  let written: Promise<unknown> = Promise.resolve();
  reader.listen((message) => server.postMessage(message));
  // The reader hands on its last messages a moment after their stream ends.
  reader.onClose(() =>
    setTimeout(() => server.postMessage({ jsonrpc: "2.0", method: "exit" }), LAST_WORDS_MS),
  );
  server.on("message", (text: string) => (written = writer.write(JSON.parse(text)).catch(() => undefined)));
  server.on("exit", (status) => void written.then(() => process.exit(status)));
}

const LAST_WORDS_MS = 50;

const ends = transport();
if (ends) relay(...ends);
else {
  console.error("This is the language server of Partition Lens. An editor starts it with --stdio.");
  process.exitCode = 2;
}
