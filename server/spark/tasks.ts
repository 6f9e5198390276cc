import type { Reason } from "../../shared/engine/reason";
import type { Runtime } from "../machine/runtime";
import { hasKind, UNIT, type Value } from "../machine/value";

const IN_TASKS: Reason = {
  text: "A task changes this, and tasks are not run while predicting",
  label: "changed by a task",
  remedy: "Run the job locally",
};

/**
 * A task works on copies of what its function captures. Files, and in local mode top-level objects,
 * it shares with the driver. Tells whether the function uses any of those.
 */
export function runInTasks(f: Value | undefined, runtime: Runtime): boolean {
  const isCallable = hasKind(f, "instance") && f.defines("apply");
  if (f === undefined || (hasKind(f, "function") ? f.isSelfContained?.() : !isCallable)) return false;
  const { heap } = runtime;
  const [before, { staticUses }] = [heap.snapshot(), heap];
  try {
    runtime.glanceAt(
      hasKind(f, "function") ? f : { kind: "function", call: (args) => runtime.apply(f, args) },
      { ...IN_TASKS },
    );
    // Through a top-level object it may have reached any other of the driver's.
    if (heap.staticUses > staticUses) return true;
    heap.restore(before);
    return false;
  } finally {
    heap.release(before);
  }
}

/** Its results for these arguments, as far as it gets within the steps of a glance. What it changes is undone. */
export function resultsAtAGlance(
  f: Value,
  argumentLists: readonly (readonly Value[])[],
  runtime: Runtime,
  pick = (result: Value): Value => result,
): Value[] {
  return atAGlance(argumentLists, (args) => pick(runtime.apply(f, args)), runtime);
}

/** The same for any work that calls the job's code. */
export function atAGlance<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
  runtime: Runtime,
): Result[] {
  const { heap } = runtime;
  const before = heap.snapshot();
  const results: Result[] = [];
  const call = (): Value => (items.forEach((item, index) => (results[index] = work(item))), UNIT);
  try {
    runtime.glanceAt({ kind: "function", arity: 0, call }, { ...IN_TASKS });
    heap.restore(before);
  } finally {
    heap.release(before);
  }
  return results;
}
