import { parentPort, type MessagePort } from "node:worker_threads";
import {
  AbstractMessageWriter,
  createConnection,
  PortMessageReader,
  ProposedFeatures,
  type Message,
} from "vscode-languageserver/node";
import { reportFault } from "../machine/faults";
import { spareInlining } from "../workspace/compiler";
import { Inbox } from "./inbox";
import { serve } from "./server";

/** A clone would refuse a function inside an answer, which JSON leaves out. */
class JsonWriter extends AbstractMessageWriter {
  write(message: Message): Promise<void> {
    return Promise.resolve(port.postMessage(JSON.stringify(message)));
  }

  end(): void {
    port.close();
  }
}

const port = parentPort as MessagePort;
const inbox = new Inbox(port);
const [reader, writer] = [new PortMessageReader(port), new JsonWriter()];

spareInlining();
// Timers and watchers start work that no request waits for, so nothing else would catch its faults.
process.on("uncaughtException", reportFault);
serve(createConnection(ProposedFeatures.all, reader, writer, { messageStrategy: inbox }), inbox);
