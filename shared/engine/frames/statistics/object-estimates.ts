import { amount } from "../../data/amount";
import { TRUE } from "../logical/expression";
import type { PlanOf } from "../logical/plan";
import { isSameType } from "../values/data-types";
import { distinctOf, likeTried } from "./column-estimates";
import {
  assumedColumn,
  bounded,
  type ColumnEstimate,
  type Estimate,
  estimateFrom,
  type Rows,
  thinnedColumn,
} from "./estimate";
import { assumedEstimate } from "./leaf-estimates";
import { sampleOf } from "./sample";

/** The rows that a function of the job's makes of others. */
export function estimateObjects(node: PlanOf<"objects">, input: Rows): Estimate {
  const { effect, groupedBy, trial, output } = node;
  const given = groupedBy ? distinctOf(groupedBy, input) : input.rows;
  const rows =
    effect === "map" && !groupedBy ? given : amount(0, Infinity, given.likely * (trial?.rowsPerInput ?? 1));
  const [first] = trial?.fields ?? [];
  if (!trial || !first) return assumedEstimate(node, rows, input.basis);
  // No row is certain, so none goes into a bound.
  const sample = sampleOf(
    first.values.map(() => false),
    false,
    (index) => trial.fields[index]?.values ?? [],
  );
  return estimateFrom(
    rows,
    sample,
    (index) => {
      const field = trial.fields[index] ?? first;
      const source =
        field.source === undefined ? undefined : thinnedColumn(input.column(field.source), input.rows, rows);
      return likeTried(assumedColumn(output[index] ?? TRUE, rows), field.values, rows, source);
    },
    input.basis,
  );
}

/** A DataFrame over the RDD of another. A column likely has the values of the one whose name and type it has. */
export function estimateRemade({ rowCount, output }: PlanOf<"rdd">, source: Rows): Estimate {
  const rows = bounded(rowCount.min, rowCount.max, source.rows.likely);
  const positions = output.map(({ name, type }) =>
    source.output.findIndex((each) => each.name === name && isSameType(each.type, type)),
  );
  const { certain, likely } = source.sample;
  const unsure = certain.map(() => undefined);
  const sample = sampleOf(
    certain.map(() => false),
    false,
    () => unsure,
    (index) => ((positions[index] ?? -1) < 0 ? unsure : likely(positions[index] as number)),
  );
  const column = (index: number): ColumnEstimate => {
    const [assumed, at] = [assumedColumn(output[index] ?? TRUE, rows), positions[index] ?? -1];
    if (at < 0) return assumed;
    const [{ distinct, bytes }, own] = [assumed, source.column(at)];
    return {
      ...assumed,
      distinct: bounded(distinct.min, distinct.max, own.distinct.likely),
      bytes: bounded(bytes.min, bytes.max, own.bytes.likely),
    };
  };
  return estimateFrom(rows, sample, column, source.basis);
}
