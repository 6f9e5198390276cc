// The files of a folder are independent, so a long command shares them out among the machine's cores.
import { availableParallelism } from "node:os";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { parentPort, Worker, workerData } from "node:worker_threads";

/** Each thread parses and compiles anew, and takes as much memory as the first. */
const MOST_THREADS = 4;
/** A shorter command would end before a helper is of use. */
const ALONE_MS = 500;
/** So many files are sure to take longer. */
const MANY = 50;

interface Assignment<Task> {
  readonly task: Task;
  readonly count: number;
  /** The first index that no thread has taken. */
  readonly next: Int32Array;
}

/**
 * Gives the results of `work` for the indexes below `count`, in order. Helpers get the `task`, and answer
 * through `help`. Whatever one of them leaves undone, by choice or by dying, is done here.
 */
export async function* sharedOut<Result>(
  task: unknown,
  count: number,
  work: (index: number) => Result,
): AsyncGenerator<Result> {
  const assignment = { task, count, next: new Int32Array(new SharedArrayBuffer(4)) };
  const results = new Map<number, Result | undefined>();
  const helpers = new Set<Worker>();
  let spareThreads = Math.min(MOST_THREADS, availableParallelism()) - 1;
  let wake = (): void => undefined;

  function startHelper(): void {
    const helper = new Worker(path.join(__dirname, "cli.js"), { workerData: assignment });
    helpers.add(helper);
    helper.on("message", ([index, result]: [number, Result?]) => (results.set(index, result), wake()));
    helper.on("error", () => undefined).on("exit", () => (helpers.delete(helper), wake()));
  }

  async function resultAt(index: number): Promise<Result> {
    while (!results.has(index)) {
      const taken = Atomics.add(assignment.next, 0, 1);
      if (taken >= count && helpers.size === 0) break;
      if (taken >= count) await new Promise<void>((resolve) => (wake = resolve));
      else {
        const isLong = count >= MANY || performance.now() - since > ALONE_MS;
        if (taken < count - 1 && isLong && spareThreads-- > 0) startHelper();
        results.set(taken, work(taken));
        if (helpers.size > 0) await setImmediate();
      }
    }
    return results.get(index) ?? work(index);
  }

  const since = performance.now();
  try {
    for (let index = 0; index < count; results.delete(index++)) yield await resultAt(index);
  } finally {
    for (const helper of helpers) void helper.terminate();
  }
}

/** A helper's side. `prepare` gives its `work`, which answers undefined for what it leaves to the first thread. */
export async function help<Task>(
  prepare: (task: Task) => Promise<(index: number) => unknown>,
): Promise<void> {
  const { task, count, next } = workerData as Assignment<Task>;
  const work = await prepare(task);
  for (let index; (index = Atomics.add(next, 0, 1)) < count;) parentPort?.postMessage([index, work(index)]);
}
