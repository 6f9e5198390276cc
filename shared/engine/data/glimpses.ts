import type { Stored } from "../files/file-data";
import type { FieldInFile } from "./column-facts";
import type { Glimpse } from "./contents";
import { ISO_TIME, JAVA_DOUBLE } from "./looks";
import { rankOf, spreadOver } from "./rank";
import { sum } from "./sum";
import type { DataType, Scalar } from "./types";

const GLIMPSED_VALUES = 2000;

/** Only for a column that a sample of rows misses: one that is in the files' order, or whose values prove nothing. */
export function glimpseOf(type: DataType, parts: readonly FieldInFile[], rows: number): Glimpse | undefined {
  const seen = parts.map((part) =>
    (part.decoded?.sample ?? []).flatMap((value) =>
      value === undefined ? [] : [value === null ? null : (part.datumOf(value) ?? likelyValue(value, type))],
    ),
  );
  const span = orderedSpan(parts, seen, rows);
  if (!span && type.kind !== "timestamp" && type.kind !== "unknown") return undefined;
  const values = spreadOver(seen.flat(), GLIMPSED_VALUES);
  if (!span) return values.length > 0 ? { values, isOrdered: false } : undefined;
  const isAllDecoded = sum(parts, ({ decoded }) => decoded?.rows ?? 0) >= rows;
  const [least, most] = span;
  const isWhole = Number.isInteger(least) && Number.isInteger(most);
  const anywhere = (index: number): number =>
    isWhole ? least + Math.floor(rankOf(index) * (most - least + 1)) : least + rankOf(index) * (most - least);
  const spread = isAllDecoded
    ? values
    : Array.from({ length: GLIMPSED_VALUES }, (_, index) => anywhere(index));
  return { values: spread.toSorted((first, second) => Number(first) - Number(second)), isOrdered: true };
}

/** A text as the type that it looks like, and a time as if the session's zone were UTC. */
function likelyValue(stored: Stored, type: DataType): Scalar {
  if (typeof stored !== "string") return stored;
  if (JAVA_DOUBLE.test(stored)) return Number(stored);
  const text = stored.replace(/^"/, "");
  const time = type.kind === "timestamp" && ISO_TIME.exec(text);
  if (time) return 1000 * Date.parse(text.replace(" ", "T") + (time[4] && !time[8] ? "Z" : ""));
  return /^(true|false)$/.test(stored) ? stored === "true" : text;
}

/** A share of the rows that is smaller than this, and spans no more than twice that share of the values, shows an order. */
const TELLING_SHARE = 0.4;

/** The least and the greatest number, where each file has a stretch of its own between them. */
function orderedSpan(
  parts: readonly FieldInFile[],
  seen: readonly (readonly Scalar[])[],
  rows: number,
): readonly [number, number] | undefined {
  const stretches = parts.flatMap(({ stored, decoded, rows: own }, index) => {
    const read = (seen[index] ?? []).filter((value) => value !== null).map(Number);
    const stated = stored?.range ? [stored.range.min, stored.range.max].map(Number) : [];
    // Of Parquet the first rows are read, and of a text file parts of all of it.
    const [ends, count] =
      read.length > 0 ? [read, stored ? (decoded?.rows ?? 0) : own.likely] : [stated, own.likely];
    return ends.length === 0
      ? []
      : {
          all: [Math.min(...read, ...stated), Math.max(...read, ...stated)],
          width: Math.max(...ends) - Math.min(...ends),
          share: count / rows,
        };
  });
  const ends = stretches.flatMap(({ all }) => all);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const isNarrow = ({ width, share }: (typeof stretches)[number]): boolean =>
    share < TELLING_SHARE && width <= 2 * share * (most - least);
  if (!(most > least && stretches.every(isNarrow))) return undefined;
  // Without the footers' ranges, the true ends lie about half a gap beyond those that were seen.
  const isStated = parts.every(({ stored }) => stored?.range);
  const margin = isStated ? 0 : Math.floor((most - least) / Math.max(1, stretches.length - 1) / 2);
  return [least - margin, most + margin];
}
