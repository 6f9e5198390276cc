import { CodeLensRefreshRequest, InlayHintRefreshRequest } from "vscode-languageserver";
import type { Session } from "./session";

const GATHER_MS = 10;

/** Asks the client to fetch hints and lenses again when something other than their text has changed. */
export function requestRefreshes({ connection, client, events }: Session): void {
  const abilities = client.capabilities.workspace;
  const requests = [
    ...(abilities?.inlayHint?.refreshSupport ? [InlayHintRefreshRequest.method] : []),
    ...(abilities?.codeLens?.refreshSupport ? [CodeLensRefreshRequest.method] : []),
  ];
  let timer: NodeJS.Timeout | undefined;
  events.on("stale", () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      for (const method of requests) connection.sendRequest(method).catch(() => undefined);
    }, GATHER_MS);
  });
}
