/** What the analyses of one document leave for those after its next edits. It holds while storage stays as it is. */
export class PlanMemory {
  private readonly entries = new Map<string | number, { readonly value: unknown; usedAt: number }>();
  private edits = 0;

  /** What is kept under a key, which is made now if there is none. */
  recall<T>(key: string | number, make: () => T): T {
    const entry = this.entries.get(key) ?? { value: make(), usedAt: 0 };
    entry.usedAt = this.edits;
    this.entries.set(key, entry);
    return entry.value as T;
  }

  noteEdit(): void {
    this.edits++;
    for (const [key, { usedAt }] of this.entries)
      if (this.edits - usedAt > KEPT_EDITS) this.entries.delete(key);
  }
}

/** Half-typed code may hide what follows it for some keys. */
const KEPT_EDITS = 5;
