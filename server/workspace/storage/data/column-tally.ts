import { rankOf } from "../../../../shared/engine/data/rank";
import type { DecodedColumn, Look, Stored } from "../../../../shared/engine/files/file-data";

/** A table with more columns keeps less of each. */
const COLUMNS_KEPT_IN_FULL = 50;

export function keptOfEach(keep: number, columns: number): number {
  return Math.ceil(keep * Math.min(1, COLUMNS_KEPT_IN_FULL / columns));
}

export interface GrowingShape {
  readonly looks: Set<Look>;
  digits: number;
  readonly fields: Map<string, GrowingShape>;
  element?: GrowingShape;
}

export function emptyShape(): GrowingShape {
  return { looks: new Set(), digits: 0, fields: new Map() };
}

interface Entry {
  readonly rank: number;
  rows: number;
  runs: number;
}

/** Counts a column's values in bounded memory: past `keep` of them, it follows an ever smaller share. */
export class ColumnTally {
  readonly shape = emptyShape();
  private readonly entries = new Map<Stored, Entry>();
  private readonly widths = { total: 0, min: Infinity, max: 0 };
  private readonly numbers = { min: Infinity, max: -Infinity };
  private rate = 1;
  private values = 0;
  private changes = 0;
  private last?: Stored;

  constructor(
    readonly name: string,
    public keep: number,
  ) {}

  /** Whether the value is sure to have been met before. */
  add(value: Stored, width: number, widest = width): boolean {
    const known = this.entries.get(value);
    const entry = known ?? this.meet(value, width, widest);
    if (entry) entry.rows++;
    if (value !== this.last) {
      if (entry) entry.runs++;
      if (this.last !== undefined) this.changes++;
      this.last = value;
    }
    this.values++;
    this.widths.total += width;
    return known !== undefined;
  }

  /** The next value is not the neighbour of the last. */
  skipAhead(): void {
    this.last = undefined;
  }

  /** A value that a dictionary names. */
  allow(value: Stored, width: number): void {
    if (!this.entries.has(value)) this.meet(value, width, width);
  }

  finish(seen: Pick<DecodedColumn, "rows" | "sample" | "isClosed">): DecodedColumn {
    const { name, values, changes, entries: tally, rate, widths, numbers, shape } = this;
    return { ...seen, name, values, changes, tally, rate, widths, numbers, shape };
  }

  private meet(value: Stored, width: number, widest: number): Entry | undefined {
    const { widths, numbers } = this;
    widths.min = Math.min(widths.min, width);
    widths.max = Math.max(widths.max, widest);
    if (!Number.isNaN(numbers.min)) {
      numbers.min = Math.min(numbers.min, Number(value));
      numbers.max = Math.max(numbers.max, Number(value));
    }
    const rank = rankOf(value);
    while (rank < this.rate && this.entries.size >= this.keep) this.thin();
    if (rank >= this.rate) return undefined;
    const entry = { rank, rows: 0, runs: 0 };
    this.entries.set(value, entry);
    return entry;
  }

  private thin(): void {
    this.rate /= 2;
    for (const [value, { rank }] of this.entries) if (rank >= this.rate) this.entries.delete(value);
  }
}
