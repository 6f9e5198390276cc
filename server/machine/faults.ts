import { Interrupted } from "../../shared/engine/interruption";
import type { Reason } from "../../shared/engine/reason";

type Listener = (details: string) => void;

const listeners = new Set<Listener>();

/** Whoever hosts the code logs its faults. Gives a function that stops listening. */
export function onFault(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The one door for a bug of ours, so that none passes for a limit or for bad input. */
export function reportFault(error: unknown): Reason {
  if (error instanceof Interrupted) throw error;
  const details = error instanceof Error ? (error.stack ?? error.message) : String(error);
  for (const listener of listeners) listener(details);
  return {
    text: `Partition Lens failed here: ${details.split("\n", 1).join("")}`,
    label: "internal error",
    remedy: "Report it, with the details from the log",
    cause: { kind: "internal" },
  };
}

/** Runs a piece of work whose fault costs only its own result. */
export function guarded<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    reportFault(error);
    return undefined;
  }
}
