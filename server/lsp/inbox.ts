import { receiveMessageOnPort, type MessagePort } from "node:worker_threads";
import type { Message, MessageStrategy } from "vscode-languageserver";

/** A message about a document that has arrived and has not been handled. */
export interface Unread {
  readonly uri: string;
  readonly isEdit: boolean;
}

interface AboutDocument extends Message {
  readonly method?: string;
  readonly params?: Partial<Record<"textDocument" | "notebookDocument", { readonly uri?: string }>>;
}

/** Lets work that holds the thread see what is waiting behind it. */
export class Inbox implements MessageStrategy {
  private readonly waiting = new Map<Message, Unread>();

  constructor(private readonly port: MessagePort) {
    port.on("message", (message: AboutDocument) => {
      const { uri } = message.params?.textDocument ?? message.params?.notebookDocument ?? {};
      const isEdit = /\/did(Change|Close)$/.test(message.method ?? "");
      if (uri) this.waiting.set(message, { uri, isEdit });
    });
  }

  handleMessage(message: Message, next: (message: Message) => void): void {
    this.waiting.delete(message);
    next(message);
  }

  unread(): Unread[] {
    const { port } = this;
    // The connection only queues what it hears, so nothing is handled here.
    for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
      port.emit("message", next.message);
    return [...this.waiting.values()];
  }
}
