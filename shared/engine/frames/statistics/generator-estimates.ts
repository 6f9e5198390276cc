import { amount, type Amount, calculate, exactly, times } from "../../data/amount";
import { ELEMENTS, elementsInWidth } from "../../data/assumptions";
import { spreadPositions } from "../../data/rank";
import { sum } from "../../data/sum";
import type { DataType } from "../../data/types";
import { lazy } from "../../lazy";
import type { Vector } from "../logical/evaluate";
import {
  type Application,
  argsOf,
  constant,
  type Expression,
  isApplied,
  TRUE,
  unknownConstant,
} from "../logical/expression";
import { opaque } from "../logical/expression-walks";
import type { PlanOf } from "../logical/plan";
import { type Cells, datumOf, partsOfCell } from "../values/cells";
import { TYPES } from "../values/data-types";
import { columnOf, scaledIfSkewed } from "./column-estimates";
import {
  assumedColumn,
  bounded,
  estimateFrom,
  keyOfCell,
  type ColumnEstimate,
  type Estimate,
  type Rows,
} from "./estimate";
import { MOST_SAMPLED_ROWS, noise, picked, type Sample, sampleOf, tally } from "./sample";
import { tailOf } from "./unsafe-rows";

/** The rows of `explode` and its like. */
export function estimateGenerate({ generator, generated }: PlanOf<"generate">, input: Rows): Estimate {
  const [given] = generator.args;
  const source = (given?.kind === "literal" && given.folded) || given || TRUE;
  const elements = statedRows(generator, source);
  const each =
    elements === undefined
      ? amount(
          generator.name.endsWith("_outer") ? 1 : 0,
          Infinity,
          generator.name === "replicaterows" ? 1 : likelyElements(source, input),
        )
      : exactly(elements);
  const rows = calculate([input.rows, each], times);
  const sourcesOf = (index: number): readonly Expression[] | undefined =>
    listedSources(generator, source, index, generated.length);
  const taken = generated.map((_, index) => lazy(() => inTurn(sourcesOf(index) ?? [], input)));
  const sample =
    (!sourcesOf(generated.length - 1) && exploded(generator, source, input)) ||
    sampleOf(
      each.min > 0 ? input.sample.certain : input.sample.certain.map(() => false),
      false,
      (index) => taken[index - input.output.length]?.() ?? input.sample.column(index),
      (index) => taken[index - input.output.length]?.() ?? input.sample.likely(index),
    );
  const column = (index: number): ColumnEstimate => {
    if (index >= input.output.length) {
      const at = index - input.output.length;
      const listed = sourcesOf(at)?.map((each) => columnOf(each, input));
      const assumed = assumedColumn(generated[at] ?? TRUE, rows);
      const own = listed
        ? likeAnyOf(listed, assumed)
        : withValues(assumed, sample.likely(index), (generated[at] ?? TRUE).type, rows);
      const isConstant = generator.args.every((arg) => columnOf(arg, input).distinct.max <= 1);
      return elements !== undefined && isConstant
        ? { ...own, distinct: bounded(0, Math.min(elements, rows.max), Math.min(elements, rows.likely)) }
        : own;
    }
    const own = input.column(index);
    return {
      ...own,
      isUnique: false,
      repeats: (own.repeats ?? 1) * Math.max(1, each.likely),
      distinct: bounded(each.min > 0 ? own.distinct.min : 0, own.distinct.max, own.distinct.likely),
    };
  };
  return estimateFrom(rows, sample, column, input.basis);
}

/** The rows that one row gives, where the query itself says so. */
function statedRows({ name }: Application, source: Expression): number | undefined {
  if (name === "json_tuple") return 1;
  if (name === "stack") return numberIn(source);
  if (!/^((pos)?explode|inline)(_outer)?$/.test(name)) return undefined;
  if (isApplied(source, "array")) return source.args.length || undefined;
  if (!isApplied(source, "sequence") || source.args.length !== 2) return undefined;
  const [first, last] = source.args.map(numberIn);
  return first === undefined || last === undefined ? undefined : Math.abs(last - first) + 1;
}

function numberIn(value: Expression): number | undefined {
  const isNumber = value.kind === "literal" && value.type.kind !== "timestamp";
  return isNumber && typeof value.value === "number" ? value.value : undefined;
}

const KEEPS_LENGTH =
  /^(sort_array|array_sort|reverse|shuffle|transform|arrays_zip|map_(keys|values|entries))$/;

function likelyElements(source: Expression, input: Rows): number {
  if (isApplied(source, "map")) return source.args.length / 2;
  if (source.kind === "application" && KEEPS_LENGTH.test(source.name))
    return likelyElements(source.args[0] ?? TRUE, input);
  const stored =
    source.kind === "attribute" ? elementsInWidth(source.type, columnOf(source, input).bytes.likely) : NaN;
  return sampledLength(source, input) ?? (stored > 0 ? Math.max(1, stored) : ELEMENTS);
}

function sampledLength(list: Expression, input: Rows): number | undefined {
  const lengths = input.likelyValuesOf(opaque("size", [list], TYPES.int));
  return isNearlyAll(lengths)
    ? sum(lengths, (each) => Math.max(0, Number(each ?? 0))) / lengths.length
    : undefined;
}

/** The values that a sample lacks are the long ones. */
function isNearlyAll(cells: Cells): boolean {
  return cells.filter((cell) => cell === undefined).length < cells.length / 20;
}

/** The expressions whose values one of the generated columns takes in turn, where the query lists them. */
function listedSources(
  { name, args }: Application,
  source: Expression,
  column: number,
  columns: number,
): readonly Expression[] | undefined {
  if (name === "json_tuple") return [jsonField(source, args[column + 1] ?? TRUE)];
  if (name === "stack") return args.slice(1).filter((_, index) => index % columns === column);
  if (!isApplied(source, "array") && !isApplied(source, "map")) return undefined;
  if (name.startsWith("inline"))
    return source.args.every((each) => isApplied(each, "struct"))
      ? source.args.flatMap((each) => argsOf(each)[column] ?? [])
      : undefined;
  const [first, parts] = [name.startsWith("pos") ? 1 : 0, source.name === "map" ? 2 : 1];
  return column < first ? undefined : source.args.filter((_, index) => index % parts === column - first);
}

function jsonField(text: Expression, name: Expression): Expression {
  const path =
    name.kind === "literal" && typeof name.value === "string" && /^\w+$/.test(name.value)
      ? constant(`$.${name.value}`, TYPES.string)
      : unknownConstant(TYPES.string);
  return opaque("get_json_object", [text, path], TYPES.string);
}

function likeAnyOf(sources: readonly ColumnEstimate[], assumed: ColumnEstimate): ColumnEstimate {
  const { distinct, bytes } = assumed;
  return {
    ...assumed,
    distinct: bounded(
      distinct.min,
      distinct.max,
      sum(sources, (each) => each.distinct.likely),
    ),
    bytes: bounded(bytes.min, bytes.max, sum(sources, (each) => each.bytes.likely) / sources.length),
  };
}

/** The sampled rows with each of their likely elements, all in doubt. */
function exploded({ name }: Application, source: Expression, input: Rows): Sample | undefined {
  if (
    !/^((pos)?explode|inline)/.test(name) ||
    source.type.kind === "unknown" ||
    !isNearlyAll(input.likelyValuesOf(source))
  )
    return undefined;
  const lists = input.likelyValuesOf(source).map(partsOfCell);
  const step = Math.max(1, sum(lists, ({ length }) => length) / (MOST_SAMPLED_ROWS / 2));
  const hasParts = name.startsWith("inline") || source.type.kind === "map";
  const elements = lists.flatMap((list, row) => {
    const positions = spreadPositions(
      list.length,
      Math.floor(list.length / step + noise(row)),
      noise(row, 1),
    );
    return positions.map((position) => {
      const cell = list[position] ?? null;
      return {
        row,
        cells: [...(name.startsWith("pos") ? [position] : []), ...(hasParts ? partsOfCell(cell) : [cell])],
      };
    });
  });
  const sources = picked(
    input.sample,
    elements.map(({ row }) => row),
    () => false,
    false,
  );
  const likely = (index: number): Cells =>
    index < input.output.length
      ? sources.likely(index)
      : elements.map(({ cells }) => cells[index - input.output.length] ?? null);
  return sampleOf(sources.certain, false, (index) => likely(index).map(datumOf), likely);
}

/** For each sampled row, the value of one of these. */
function inTurn(sources: readonly Expression[], input: Rows): Vector {
  const candidates = sources.map(input.valuesOf);
  return input.sample.certain.map((_, row) => {
    const present = candidates.flatMap((values) => values[row] ?? []);
    return present[row % present.length];
  });
}

function withValues(assumed: ColumnEstimate, sampled: Cells, type: DataType, rows: Amount): ColumnEstimate {
  const values = sampled.filter((value) => value !== undefined);
  if (values.length <= sampled.length / 2) return assumed;
  const { distinct, bytes } = assumed;
  return {
    ...assumed,
    distinct: bounded(
      distinct.min,
      distinct.max,
      scaledIfSkewed(tally(values.map(keyOfCell)), values.length, rows.likely),
    ),
    bytes: bounded(bytes.min, bytes.max, sum(values, (cell) => tailOf(cell, type).length) / values.length),
  };
}
