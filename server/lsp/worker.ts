import { parentPort, type MessagePort } from "node:worker_threads";
import {
  createConnection,
  PortMessageReader,
  PortMessageWriter,
  ProposedFeatures,
} from "vscode-languageserver/node";
import { reportFault } from "../machine/faults";
import { Inbox } from "./inbox";
import { serve } from "./server";

const port = parentPort as MessagePort;
const inbox = new Inbox(port);
const [reader, writer] = [new PortMessageReader(port), new PortMessageWriter(port)];

// Timers and watchers start work that no request waits for, so nothing else would catch its faults.
process.on("uncaughtException", reportFault);
serve(createConnection(ProposedFeatures.all, reader, writer, { messageStrategy: inbox }), inbox);
