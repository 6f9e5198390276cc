import { rankOf } from "../../../../shared/engine/data/rank";
import { sum } from "../../../../shared/engine/data/sum";
import {
  ILLEGIBLE,
  type DecodedColumn,
  type Excerpt,
  type ExcerptRequest,
  type Stored,
} from "../../../../shared/engine/files/file-data";
import { ensured } from "../../../../shared/engine/maps";
import type { Steps } from "../snapshot";
import { ColumnTally } from "./column-tally";
import {
  excerptOf,
  MOST_BYTES_A_LEVEL,
  MOST_SAMPLED_BYTES,
  VALUES_PER_STEP,
  type Portion,
} from "./columnar-excerpt";
import type { FileBytes } from "./file-bytes";
import {
  blocksOf,
  layoutOf,
  openOrc,
  type OrcFile,
  type OrcNode,
  type Stripe,
  type StripeLayout,
} from "./orc-file";
import { Cursor } from "./orc-runs";
import { isDecodable, valuesOf, type ColumnSource, type OrcValue } from "./orc-values";

/** Decodes the first rows of each column. */
export function* readOrcExcerpt(bytes: FileBytes, mostRows: number, request: ExcerptRequest): Steps<Excerpt> {
  const file = yield* openOrc(bytes);
  const layouts = new Map<Stripe, StripeLayout>();
  const layoutIn = (stripe: Stripe): StripeLayout => ensured(layouts, stripe, () => layoutOf(file, stripe));
  function sizeOf(node: OrcNode): number {
    const layout = file.stripes[0] && layoutIn(file.stripes[0]);
    const own = sum(["data", "dictionary"] as const, (kind) => layout?.streamOf(node, kind)?.length ?? 0);
    return own + sum(node.children, sizeOf);
  }
  const columns = file.columns.map((node) => ({
    size: sizeOf(node),
    decode: (portion: Portion) => decode(node, file, layoutIn, portion),
  }));
  return yield* excerptOf({ size: bytes.size, rows: file.rows, columns }, mostRows, request);
}

class AllowanceSpent extends Error {}

const SLOT_BYTES = 8;
/** A block with few bytes costs as much to read. */
const LEAST_BLOCK_BYTES = 1024;
/** A row or a dictionary is read in one step. */
const MOST_PARTS_AT_ONCE = 200_000;
const HEADER_BYTES: Readonly<Record<string, number>> = { struct: 8, array: 8, map: 32 };

function* decode(
  column: OrcNode,
  file: OrcFile,
  layoutIn: (stripe: Stripe) => StripeLayout,
  { rows: wanted, keep, sampled, allowance }: Portion,
): Steps<DecodedColumn> {
  const tally = new ColumnTally(column.name, keep);
  const isNested = column.children.length > 0;
  const sample: (Stored | null | undefined)[] = [];
  let [rows, closedStripes, unyielded] = [0, 0, 0];
  /** Of the value that is being read: its parts, and its likely bytes in an UnsafeRow. */
  let [parts, width] = [0, 0];

  function spend(bytes: number): void {
    if (bytes > allowance.bytes) throw new AllowanceSpent();
    allowance.bytes -= bytes;
  }

  const sourceIn = (layout: StripeLayout): ColumnSource => ({
    layout,
    open(node, kind) {
      const blocks = blocksOf(file, layout.streamOf(node, kind) ?? { offset: 0, length: 0 });
      return new Cursor(() => {
        const block = blocks.next().value ?? undefined;
        spend(Math.max(LEAST_BLOCK_BYTES, block?.length ?? 0));
        return block;
      });
    },
    measure(node, bytes) {
      if (bytes !== undefined) {
        // A short run may stand for many long texts, which a nested value spells out.
        if (isNested) spend(bytes);
        width += isNested ? Math.ceil(bytes / SLOT_BYTES) * SLOT_BYTES : bytes;
        return;
      }
      if (++parts > MOST_PARTS_AT_ONCE) throw new AllowanceSpent();
      if (!isNested) return;
      spend(SLOT_BYTES);
      width += (node === column ? 0 : SLOT_BYTES) + (HEADER_BYTES[node.kind] ?? 0);
    },
    allow: (text, bytes) => void (isNested || tally.allow(text, bytes)),
  });

  function count(value: OrcValue): Stored | null | undefined {
    if (value === null) return null;
    if (typeof value !== "object") return (tally.add(value, width), value);
    const json = JSON.stringify(value);
    tally.add(`${ILLEGIBLE}${rankOf(json)}`, width, width + parts * MOST_BYTES_A_LEVEL);
    return width > MOST_SAMPLED_BYTES ? undefined : json;
  }

  try {
    for (const stripe of isDecodable(column) ? file.stripes : []) {
      if (rows >= wanted) break;
      spend(stripe.footer.length + LEAST_BLOCK_BYTES);
      const layout = layoutIn(stripe);
      parts = 0;
      const next = valuesOf(column, sourceIn(layout));
      const end = rows + stripe.rows;
      if (layout.encodingOf(column).dictionarySize !== undefined) closedStripes++;
      while (rows < Math.min(end, wanted)) {
        if ((unyielded += parts) >= VALUES_PER_STEP) unyielded = (yield, 0);
        parts = width = 0;
        const value = count(next());
        if (rows++ === sampled[sample.length]) sample.push(value);
      }
      yield;
    }
  } catch (signal) {
    if (!(signal instanceof AllowanceSpent)) throw signal;
  }
  return tally.finish({
    rows,
    sample,
    isClosed: rows === file.rows || closedStripes === file.stripes.length,
  });
}
