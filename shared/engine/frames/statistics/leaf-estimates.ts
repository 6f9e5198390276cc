import { amount, exactly, total, type Amount } from "../../data/amount";
import type { Glimpse } from "../../data/contents";
import { GLIMPSED_VALUES } from "../../data/glimpses";
import { spreadPositions } from "../../data/rank";
import { sum } from "../../data/sum";
import type { Field, Scalar } from "../../data/types";
import { lazy } from "../../lazy";
import type { Vector } from "../logical/evaluate";
import { TRUE, type Attribute } from "../logical/expression";
import { partitionAttributesOf, type Plan, type PlanOf } from "../logical/plan";
import { ANY_SIZE, type Scan } from "../scans/relation";
import type { ScanContents, ScanPart } from "../scans/scan-contents";
import { fitNumber } from "../values/casts";
import { datumOf } from "../values/cells";
import { isFixedWidth, TYPES } from "../values/data-types";
import { byIndex, memoised, memoisedBriefly } from "../values/memoised";
import { bytesOf } from "./column-estimates";
import { assumedColumn, bounded, estimateFrom, type ColumnEstimate, type Estimate } from "./estimate";
import { isNegativeZero, MOST_SAMPLED_ROWS, NO_SAMPLE, noise, sampleOf } from "./sample";
import { partitionValues } from "./scan-request";

/** Rows of which only the number and the types are known. */
export function assumedEstimate(
  { output }: Pick<Plan, "output">,
  rows: Amount,
  basis: readonly string[] = [],
): Estimate {
  return estimateFrom(rows, NO_SAMPLE, (index) => assumedColumn(output[index] ?? TRUE, rows), basis);
}

export function estimateLocal(node: Pick<PlanOf<"local">, "rows" | "rowCount" | "output">): Estimate {
  const { rows, rowCount, output } = node;
  if (!rows) return assumedEstimate(node, rowCount);
  const valuesAt = (index: number): Vector => rows.map((row) => datumOf(row[index]));
  const sample = sampleOf(
    rows.map(() => true),
    true,
    valuesAt,
  );
  const column = (index: number): ColumnEstimate => {
    const [values, assumed] = [valuesAt(index), assumedColumn(output[index] ?? TRUE, rowCount)];
    if (values.includes(undefined) || values.some(isNegativeZero)) return assumed;
    const lengths = values.map((value) => bytesOf(value ?? null));
    const bytes =
      assumed.bytes.max < Infinity
        ? assumed.bytes
        : amount(
            0,
            lengths.reduce((most, length) => Math.max(most, length), 0),
            lengths.reduce((sum, length) => sum + length, 0) / rows.length || 0,
          );
    const distinct = new Set(values).size;
    return {
      distinct: exactly(distinct),
      bytes,
      mayBeNull: values.includes(null),
      isUnique: distinct === rows.length,
    };
  };
  return estimateFrom(rowCount, sample, column, []);
}

export function estimateRange(node: PlanOf<"range">): Estimate {
  if (node.rowCount.kind === "unknown") return assumedEstimate(node, ANY_SIZE);
  const {
    start,
    step,
    rowCount: { value: rows },
  } = node;
  const isWhole = rows <= MOST_SAMPLED_ROWS;
  const ids = spreadPositions(rows, isWhole ? rows : MOST_SAMPLED_ROWS / 2).map((row) =>
    fitNumber(start + row * step, TYPES.long),
  );
  const ends = [start, start + (rows - 1) * step];
  const column = {
    distinct: exactly(rows),
    bytes: exactly(0),
    mayBeNull: false,
    isUnique: true,
    range: { min: Math.min(...ends), max: Math.max(...ends) },
    glimpse: () => (ids.includes(undefined) ? undefined : { values: ids as number[], isOrdered: true }),
  };
  return estimateFrom(
    exactly(rows),
    sampleOf(
      ids.map(() => true),
      isWhole,
      () => ids,
    ),
    () => column,
    [],
  );
}

/** What a scan's files hold, asked for in the same way by every step, so that it is read once. */
export function contentsOf(node: PlanOf<"relation">, scan: Scan): ScanContents | undefined {
  return contents(scan)(dataAttributesOf(node));
}

const contents = memoised((scan: Scan) => {
  let held: ScanContents | undefined;
  return (fields: readonly Field[]) =>
    (held ??= scan.contents?.(fields.map(({ name, type }) => ({ name, type }))));
});

function dataAttributesOf(node: PlanOf<"relation">): Attribute[] {
  return node.output
    .slice(0, node.output.length - node.relation.partitionColumns.length)
    .filter(({ rest }) => !rest);
}

/** A table's log keeps these lists from one keystroke to the next. */
const summaryOf = memoised((files: ScanPart["files"]) => ({
  rows: total(files.map(({ rows }) => rows)),
  sample: files.flatMap(({ sample }) => sample),
  likely: byIndex((field) =>
    files.flatMap(({ sample, likely }) => likely?.(field) ?? sample.map((row) => row[field])),
  ),
}));

/** The rows in the folders that a scan reads. */
export function estimateScan(node: PlanOf<"relation">, scan: Scan): Estimate {
  const held = contentsOf(node, scan);
  if (!held) return assumedEstimate(node, amount(0, Infinity, scan.likelyRows ?? NaN));
  const { parts } = held;
  const [data, partitionColumns] = [dataAttributesOf(node), partitionAttributesOf(node)];
  const rowsIn = memoisedBriefly(({ presence, files }: ScanPart) => {
    const { min, max, likely } = summaryOf(files).rows;
    return presence === "sure"
      ? amount(min, max, likely)
      : amount(0, max, presence === "likely" ? likely : 0);
  });
  const rows = total(parts.map(rowsIn));
  const sampled = parts.flatMap((part) => summaryOf(part.files).sample.map((row) => ({ part, row })));
  const isWhole = parts.every(({ files }) =>
    files.every(({ sample, rows: { max } }) => sample.length >= max),
  );
  const sample = sampleOf(
    sampled.map(({ part }) => part.presence === "sure"),
    isWhole,
    (index) => {
      const attribute = node.output[index] as Attribute;
      const at = data.indexOf(attribute);
      // A literal's time is in the session's zone, which is not known.
      if (attribute.type.kind === "timestamp" || attribute.rest) return sampled.map(() => undefined);
      return (
        partitionValues(
          sampled.map(({ part }) => part),
          partitionColumns,
          attribute,
        ) ?? sampled.map(({ row }) => row[at])
      );
    },
    (index) => {
      const at = data.indexOf(node.output[index] as Attribute);
      return at < 0
        ? sampled.map(() => undefined)
        : parts.flatMap(({ files }) => summaryOf(files).likely(at));
    },
  );

  function column(index: number): ColumnEstimate {
    const attribute = node.output[index] as Attribute;
    const values = partitionValues(parts, partitionColumns, attribute);
    if (values) {
      const count = (end: keyof Amount): number =>
        new Set(
          parts.flatMap((part, at) =>
            rowsIn(part)[end] > 0
              ? [values[at] ?? (end === "min" ? null : part.values[partitionColumns.indexOf(attribute)])]
              : [],
          ),
        ).size;
      const longest = values.reduce(
        (most: number, value) => Math.max(most, value === undefined ? 255 : bytesOf(value)),
        0,
      );
      return {
        distinct: bounded(count("min"), count("max"), count("likely")),
        bytes: isFixedWidth(attribute.type) ? exactly(0) : amount(0, longest, longest),
        mayBeNull: values.includes(null) || values.includes(undefined),
        isPerFolder: true,
        glimpse: lazy(() =>
          glimpseOfFolders(
            values,
            parts.map((part) => rowsIn(part).likely),
          ),
        ),
      };
    }
    const facts = held?.columns[data.indexOf(attribute)];
    if (!facts) return assumedColumn(attribute, rows);
    const { min, max } = facts.range ?? {};
    const isAll = parts.every(({ presence }) => presence === "sure");
    return {
      distinct: isAll ? facts.distinct : bounded(0, facts.distinct.max, facts.distinct.likely),
      bytes: facts.bytes,
      range:
        typeof min === "number" && typeof max === "number" && attribute.type.kind !== "timestamp"
          ? { min, max }
          : undefined,
      mayBeNull: facts.nulls.max > 0,
      isUnique: facts.distinct.min >= rows.max,
      glimpse: facts.glimpse,
      repeats: facts.repeats,
      pool: { name: `${node.relation.name} ${attribute.name}`, values: facts.distinct.likely },
    };
  }
  return estimateFrom(rows, sample, column, [`${node.relation.name}: ${held.basis}`]);
}

/** Each folder's value, as often as its share of the rows. Tasks take files by size, so the folders come in any order. */
function glimpseOfFolders(values: Vector, rows: readonly number[]): Glimpse | undefined {
  const each = sum(rows, (own) => own) / GLIMPSED_VALUES;
  if (values.includes(undefined) || !(each > 0)) return undefined;
  const glimpsed: Scalar[] = [];
  let passed = 0;
  for (const [at, value] of [...values.entries()].sort(([first], [second]) => noise(first) - noise(second)))
    for (passed += rows[at] ?? 0; (glimpsed.length + 1 / 2) * each < passed;) glimpsed.push(value ?? null);
  return { values: glimpsed, isOrdered: true };
}
