import { rankOf } from "../../../../shared/engine/data/rank";
import type { Excerpt } from "../../../../shared/engine/files/file-data";
import { formatNumber } from "../../../../shared/engine/format";
import { ColumnTally, keptOfEach } from "./column-tally";
import { Unreadable } from "./file-bytes";

const MOST_COLUMNS = 2000;

/** Collects the rows of a text file, whose columns show only as they are met. */
export class TextTable {
  rows = 0;
  private readonly columns: ColumnTally[] = [];
  private kept: { rank: number; cells: readonly (string | null)[]; isIrregular: boolean }[] = [];
  private rate = 1;
  private irregular: Excerpt["irregular"];

  constructor(
    private readonly keep: number,
    private readonly salt = 0,
  ) {}

  /** The column at `index`, which is at most the next one. */
  column(index: number, name = ""): ColumnTally {
    const known = this.columns[index];
    if (known) return known;
    if (index >= MOST_COLUMNS)
      throw new Unreadable(`it has more than ${formatNumber(MOST_COLUMNS)} columns`, true);
    const column = new ColumnTally(name, this.keep);
    const keep = keptOfEach(this.keep, this.columns.push(column));
    for (const each of this.columns) each.keep = keep;
    return column;
  }

  /** Ends a row whose values have been tallied. After its cells come nulls, or in an irregular row anything. */
  endRow(cells: readonly (string | null)[], isIrregular = false): void {
    if (isIrregular) {
      const { rows = 0, from = Infinity } = this.irregular ?? {};
      this.irregular = { rows: rows + 1, from: Math.min(from, cells.length) };
    }
    const rank = rankOf(this.rows++ + this.salt);
    if (rank >= this.rate) return;
    if (this.kept.push({ rank, cells, isIrregular }) <= (this.columns[0]?.keep ?? this.keep)) return;
    this.rate /= 2;
    this.kept = this.kept.filter((row) => row.rank < this.rate);
  }

  skipAhead(): void {
    for (const column of this.columns) column.skipAhead();
  }

  finish(fileSize: number, share: number): Excerpt {
    const { rows, kept, irregular } = this;
    const columns = this.columns.map((column, index) => {
      const sample = kept.map((row) => (row.isIrregular ? row.cells[index] : (row.cells[index] ?? null)));
      return column.finish({ rows, sample, isClosed: share === 1 && index < (irregular?.from ?? Infinity) });
    });
    return { fileSize, rows, share, sampled: kept.length, columns, irregular };
  }
}

/** Turns the records of one format into rows. */
export interface RecordReader {
  /** False where it is not sure how many rows Spark makes of the text from here on. */
  take(text: string): boolean;
  /** Whether the text so far ends inside a record. */
  isUnfinished?(): boolean;
  notes?(): Pick<Excerpt, "firstRecord" | "oddities">;
}
