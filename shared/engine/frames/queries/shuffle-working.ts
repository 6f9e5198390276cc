import type { Amount } from "../../data/amount";
import { paragraph, reasonBlocks, type Block } from "../../explanation";
import { formatAmount, formatBytes, formatCount, formatNumber, plural } from "../../format";
import { unknown } from "../../reason";
import type { ShuffleGroup } from "../adaptive/coalescing";
import { describeName } from "../conf/settings";
import { describeKeys, whyUnmeasured } from "../exchanges/exchange";
import { partitionsWritten } from "../exchanges/widths";
import type { Settled } from "../physical/read";

/** How a group of shuffles comes to its partitions, with this job's numbers. */
export function shuffleBlocks({ exchanges, isLocal }: ShuffleGroup, { count, adapted }: Settled): Block[] {
  const working = adapted?.working;
  const [first] = exchanges;
  if (!working || !first) return [];
  const { settings, bytes, parallelism, target, splits } = working;
  const [advisory, minimum] = [settings.advisory, settings.minimum].map(({ value }) => formatBytes(value));
  const start = `${formatAmount(partitionsWritten(first))} at the start, from ${describeName(first.width)}`;
  if (Number.isNaN(bytes.likely)) {
    // An unknown count has that reason for its own.
    const [reason] = count.kind === "unknown" ? [] : exchanges.flatMap(whyUnmeasured);
    return [
      paragraph(`There are ${start}. How much is shuffled is not known, so there is no estimate.`),
      ...(reason ? reasonBlocks(unknown(reason)) : []),
    ];
  }
  const isSure = count.kind === "exact" && bytes.max < 2 * settings.minimum.value;
  const lines = [
    ...exchanges.slice(0, MOST_EXPLAINED_SHUFFLES).map((exchange) => {
      const { rows, width, bytes: own } = exchange.payload();
      return `shuffle ${describeKeys(exchange)}: ${approximately(rows, "row")} × ${formatBytes(Math.round(width.likely))} = ${formatBytes(rows.likely * width.likely)} → ≈ ${formatBytes(own.likely)} compressed`;
    }),
    `target size = max(${minimum}, min(${advisory}, ${formatBytes(bytes.likely)} / ${describeName(settings.parallelism)} ${formatNumber(parallelism || 0)})) = ${formatBytes(target || 0)}`,
    ...(splits > 0 ? [`skewed partitions are split into ≈ ${formatNumber(splits)} more`] : []),
    `partitions  = ${start} → ${formatCount(count, "partition")}${isLocal ? ", read by mapper" : ""}`,
  ];
  const basis = [...new Set(exchanges.flatMap((exchange) => exchange.input().basis))];
  return [
    { kind: "working", lines },
    ...(isSure
      ? [
          paragraph(
            `At most ${formatBytes(bytes.max)} can be shuffled, too little for two partitions of ${minimum}.`,
          ),
        ]
      : []),
    ...(basis.length > 0 && !isSure
      ? [paragraph(`Estimated from ${basis.slice(0, MOST_EXPLAINED_SHUFFLES).join("; ")}.`)]
      : []),
  ];
}

const MOST_EXPLAINED_SHUFFLES = 4;

/** "160,000" where it is sure, and else "≈ 160,000", to two digits. */
export function approximately({ min, max, likely }: Amount, noun: string): string {
  return min === max ? plural(min, noun) : `≈ ${plural(Math.round(Number(likely.toPrecision(2))), noun)}`;
}
