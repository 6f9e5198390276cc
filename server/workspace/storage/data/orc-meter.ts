import { rankOf } from "../../../../shared/engine/data/rank";
import { ILLEGIBLE, type Stored } from "../../../../shared/engine/files/file-data";
import type { ColumnTally } from "./column-tally";
import { MOST_BYTES_A_LEVEL, MOST_SAMPLED_BYTES, type Portion } from "./columnar-excerpt";
import { blocksOf, type OrcFile, type OrcNode, type Stripe, type StripeLayout } from "./orc-file";
import { Cursor } from "./orc-runs";
import type { ColumnSource, OrcValue } from "./orc-values";

export class AllowanceSpent extends Error {}

const SLOT_BYTES = 8;
/** A block with few bytes costs as much to read. */
const LEAST_BLOCK_BYTES = 1024;
/** A row or a dictionary is read in one step. */
const MOST_PARTS_AT_ONCE = 200_000;
const HEADER_BYTES: Readonly<Record<string, number>> = { struct: 8, array: 8, map: 32 };

/** Measures the values of one column as they are decoded, and charges the work to an allowance. */
export class OrcMeter {
  /** Of the last value or dictionary. */
  parts = 0;
  /** The last value's likely bytes in an UnsafeRow. */
  private width = 0;
  private readonly isNested: boolean;

  constructor(
    private readonly column: OrcNode,
    private readonly file: OrcFile,
    private readonly tally: ColumnTally,
    private readonly allowance: Portion["allowance"],
  ) {
    this.isNested = column.children.length > 0;
  }

  startStripe({ footer }: Stripe): void {
    this.spend(footer.length + LEAST_BLOCK_BYTES);
    this.parts = 0;
  }

  sourceIn(layout: StripeLayout): ColumnSource {
    return {
      layout,
      open: (node, kind) => {
        const blocks = blocksOf(this.file, layout.streamOf(node, kind) ?? { offset: 0, length: 0 });
        return new Cursor(() => {
          const block = blocks.next().value ?? undefined;
          this.spend(Math.max(LEAST_BLOCK_BYTES, block?.length ?? 0));
          return block;
        });
      },
      measure: (node, bytes) => (bytes === undefined ? this.measurePart(node) : this.measureText(bytes)),
      allow: (text, bytes) => void (this.isNested || this.tally.allow(text, bytes)),
    };
  }

  /** Decodes a value and tallies it. Gives it as a sample keeps it. */
  counted(decode: () => OrcValue): Stored | null | undefined {
    this.parts = this.width = 0;
    const value = decode();
    const { tally, parts, width } = this;
    if (value === null) return null;
    if (typeof value !== "object") return (tally.add(value, width), value);
    const json = JSON.stringify(value);
    tally.add(`${ILLEGIBLE}${rankOf(json)}`, width, width + parts * MOST_BYTES_A_LEVEL);
    return width > MOST_SAMPLED_BYTES ? undefined : json;
  }

  private measurePart(node: OrcNode): void {
    if (++this.parts > MOST_PARTS_AT_ONCE) throw new AllowanceSpent();
    if (!this.isNested) return;
    this.spend(SLOT_BYTES);
    this.width += (node === this.column ? 0 : SLOT_BYTES) + (HEADER_BYTES[node.kind] ?? 0);
  }

  private measureText(bytes: number): void {
    // A short run may stand for many long texts, which a nested value spells out.
    if (this.isNested) this.spend(bytes);
    this.width += this.isNested ? Math.ceil(bytes / SLOT_BYTES) * SLOT_BYTES : bytes;
  }

  private spend(bytes: number): void {
    if (bytes > this.allowance.bytes) throw new AllowanceSpent();
    this.allowance.bytes -= bytes;
  }
}
