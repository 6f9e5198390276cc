import { amount, type Amount, calculate, exactly, times } from "../../data/amount";
import { sum } from "../../data/sum";
import { lazy } from "../../lazy";
import type { Vector } from "../logical/evaluate";
import { constant, type Expression, isApplied, TRUE } from "../logical/expression";
import { isRandom, opaque, referencesOf } from "../logical/expression-walks";
import type { PlanOf } from "../logical/plan";
import { defaultSize, isFixedWidth, TYPES } from "../values/data-types";
import { bytesOf, columnOf } from "./column-estimates";
import {
  assumedColumn,
  bounded,
  estimateFrom,
  type ColumnEstimate,
  type Estimate,
  type Rows,
} from "./estimate";
import { sampleOf, scaledDistinct, tally } from "./sample";

/** An array is taken to have so many elements. */
const ASSUMED_ELEMENTS = 3;

/** The rows of `explode` and its like. */
export function estimateGenerate({ generator, generated }: PlanOf<"generate">, input: Rows): Estimate {
  const [given] = generator.args;
  const source = (given?.kind === "literal" && given.folded) || given;
  const listed =
    generator.name.includes("explode") && isApplied(source, "array") && source.args.length > 0
      ? source.args.length
      : undefined;
  const [first, last] =
    isApplied(source, "sequence") && source.args.length === 2
      ? source.args.map((end) =>
          end.kind === "literal" && typeof end.value === "number" && end.type.kind !== "timestamp"
            ? end.value
            : NaN,
        )
      : [];
  const isOnce = generator.name === "json_tuple" || generator.name === "replicaterows";
  const spanned =
    first === undefined || last === undefined || Number.isNaN(last - first)
      ? undefined
      : Math.abs(last - first) + 1;
  const stored =
    source?.kind === "attribute" && source.type.kind === "array"
      ? (columnOf(source, input).bytes.likely - 16) /
        (isFixedWidth(source.type.element) ? defaultSize(source.type.element) : 24)
      : 0;
  const elements = listed ?? spanned;
  const each =
    elements === undefined
      ? amount(
          generator.name.endsWith("_outer") ? 1 : 0,
          Infinity,
          isOnce ? 1 : (sampledLength(source, input) ?? (stored >= 1 ? stored : ASSUMED_ELEMENTS)),
        )
      : exactly(elements);
  const rows = calculate([input.rows, each], times);
  const picked = lazy(() =>
    sampledElements(generator.name === "explode" && generated.length === 1 ? source : undefined, input),
  );
  const sample = sampleOf(
    each.min > 0 ? input.sample.certain : input.sample.certain.map(() => false),
    false,
    (index) => (index < input.output.length ? input.sample.column(index) : picked()),
  );
  const column = (index: number): ColumnEstimate => {
    if (index >= input.output.length) {
      const own = withValues(
        assumedColumn(generated[index - input.output.length] ?? TRUE, rows),
        picked(),
        rows,
      );
      return elements !== undefined && referencesOf(generator).size === 0 && !isRandom(generator)
        ? { ...own, distinct: bounded(0, Math.min(elements, rows.max), Math.min(elements, rows.likely)) }
        : own;
    }
    const own = input.column(index);
    return {
      ...own,
      isUnique: false,
      distinct: bounded(each.min > 0 ? own.distinct.min : 0, own.distinct.max, own.distinct.likely),
    };
  };
  return estimateFrom(rows, sample, column, input.basis);
}

function sampledLength(array: Expression | undefined, input: Rows): number | undefined {
  const lengths = input
    .valuesOf(opaque("size", array ? [array] : [], TYPES.int))
    .filter((each) => typeof each === "number");
  return lengths.length > input.sample.size / 2
    ? sum(lengths, (each) => Math.max(0, each)) / lengths.length
    : undefined;
}

const PICKED_POSITIONS = [1, 2, 3, 5, 8, 13];

/** One element of each sampled row's array. */
function sampledElements(array: Expression | undefined, input: Rows): Vector {
  const type = array?.type.kind === "array" ? array.type.element : undefined;
  const candidates = (array && type ? PICKED_POSITIONS : []).map((position) =>
    input.valuesOf(opaque("element_at", [array ?? TRUE, constant(position, TYPES.int)], type)),
  );
  return input.sample.certain.map((_, row) => {
    const present = candidates.flatMap((values) => values[row] ?? []);
    return present[row % present.length];
  });
}

function withValues(assumed: ColumnEstimate, sampled: Vector, rows: Amount): ColumnEstimate {
  const values = sampled.filter((value) => value !== undefined);
  if (values.length <= sampled.length / 2) return assumed;
  const { distinct, bytes } = assumed;
  return {
    ...assumed,
    distinct: bounded(distinct.min, distinct.max, scaledDistinct(tally(values), rows.likely)),
    bytes: bounded(bytes.min, bytes.max, sum(values, bytesOf) / values.length),
  };
}
