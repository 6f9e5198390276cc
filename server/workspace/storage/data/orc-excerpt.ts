import { sum } from "../../../../shared/engine/data/sum";
import {
  type DecodedColumn,
  type Excerpt,
  type ExcerptRequest,
  type Stored,
} from "../../../../shared/engine/files/file-data";
import { ensured } from "../../../../shared/engine/maps";
import type { Steps } from "../snapshot";
import { ColumnTally } from "./column-tally";
import { excerptOf, VALUES_PER_STEP, type Portion } from "./columnar-excerpt";
import type { FileBytes } from "./file-bytes";
import { layoutOf, openOrc, type OrcFile, type OrcNode, type Stripe, type StripeLayout } from "./orc-file";
import { AllowanceSpent, OrcMeter } from "./orc-meter";
import { isDecodable, valuesOf } from "./orc-values";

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

function* decode(
  column: OrcNode,
  file: OrcFile,
  layoutIn: (stripe: Stripe) => StripeLayout,
  { rows: wanted, keep, sampled, allowance }: Portion,
): Steps<DecodedColumn> {
  const tally = new ColumnTally(column.name, keep);
  const meter = new OrcMeter(column, file, tally, allowance);
  const sample: (Stored | null | undefined)[] = [];
  let [rows, closedStripes, unyielded] = [0, 0, 0];
  try {
    for (const stripe of isDecodable(column) ? file.stripes : []) {
      if (rows >= wanted) break;
      meter.startStripe(stripe);
      const layout = layoutIn(stripe);
      const next = valuesOf(column, meter.sourceIn(layout));
      const end = rows + stripe.rows;
      if (layout.encodingOf(column).dictionarySize !== undefined) closedStripes++;
      while (rows < Math.min(end, wanted)) {
        if ((unyielded += meter.parts) >= VALUES_PER_STEP) unyielded = (yield, 0);
        const value = meter.counted(next);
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
