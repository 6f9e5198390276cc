// An analysis runs much code a little, so V8's optimiser takes a core for longer than it saves.
import { setFlagsFromString } from "node:v8";

export function spareInlining(): void {
  setFlagsFromString("--no-turbo-inlining");
}

/** For a command, which ends before most of that work has paid off. */
export function optimiseLater(): void {
  spareInlining();
  // Later releases lack the flag, and have a quicker compiler in between.
  if (parseInt(process.versions.v8) < 12) setFlagsFromString("--interrupt-budget=600000");
}
