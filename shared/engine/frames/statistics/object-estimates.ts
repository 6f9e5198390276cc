import { amount } from "../../data/amount";
import { TRUE } from "../logical/expression";
import type { PlanOf } from "../logical/plan";
import { distinctOf, likeTried } from "./column-estimates";
import { assumedColumn, type Estimate, estimateFrom, type Rows, thinnedColumn } from "./estimate";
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
