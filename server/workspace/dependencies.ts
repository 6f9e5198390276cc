import { guarded } from "../machine/faults";

/** The questions that one analysis has asked of the workspace, with their answers. */
export class Dependencies {
  private readonly checks = new Map<string, () => boolean>();
  private readonly found = new Set<string>();
  /** How many answers were "loading". */
  waits = 0;

  /** Asks, and remembers the answer. An unchanged answer is the same object, or a list of the same. */
  ask<T>(key: string, question: () => T): T {
    const answer = question();
    if (!this.checks.has(key)) this.checks.set(key, () => isSameAnswer(answer, question()));
    if (isLoading(answer)) this.waits++;
    return answer;
  }

  /** Notes a file that was found by what it holds, and so is named in no question. */
  noteFound(path: string): void {
    this.found.add(path);
  }

  /** The local files and folders that were asked about, or found. */
  paths(): string[] {
    const paths = [...this.checks.keys()].flatMap(
      (key) => /^[\w -]+? ((?:[A-Za-z]:)?\/.*)$/.exec(key)?.[1] ?? [],
    );
    return [...new Set([...paths, ...this.found])];
  }

  get size(): number {
    return this.checks.size;
  }

  /** Forgets the questions whose answers have changed. */
  dropChanged(): void {
    for (const [key, check] of this.checks) if (!guarded(check)) this.checks.delete(key);
  }

  areUnchanged(): boolean {
    return guarded(() => [...this.checks.values()].every((check) => check())) ?? false;
  }
}

function isSameAnswer(first: unknown, second: unknown): boolean {
  if (!Array.isArray(first) || !Array.isArray(second)) return first === second;
  return first.length === second.length && first.every((item, index) => item === second[index]);
}

function isLoading(answer: unknown): boolean {
  return answer === "loading" || (answer as { kind?: unknown } | undefined)?.kind === "loading";
}
