// One bundle serves all threads, since they share most of their code. Each sets up only its own part.

/** The loader passes it to the bundle. */
declare const role: keyof typeof ROLES;

const ROLES = {
  cli: () => import("../cli/main"),
  "server-worker": () => import("../lsp/worker"),
  simulation: () => import("../local-run/worker"),
};

void ROLES[role]();
