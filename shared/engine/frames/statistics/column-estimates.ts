import type { Bounds } from "../../count";
import { amount, calculate, exactly, times, total, type Amount } from "../../data/amount";
import type { Glimpse } from "../../data/contents";
import { spreadOver } from "../../data/rank";
import { sum } from "../../data/sum";
import type { Datum, Scalar } from "../../data/types";
import { isDiscrete, withoutWidening } from "../logical/comparisons";
import type { Vector } from "../logical/evaluate";
import { argsOf, isColumn, type Application, type Expression } from "../logical/expression";
import { hasRole, isRandom, referencesOf, uniqueExpressions } from "../logical/expression-walks";
import { functionInfo, isCaseResult, passesNulls } from "../logical/functions";
import { fitNumber } from "../values/casts";
import { isFixedWidth, isIntegral, isNumber } from "../values/data-types";
import { memoised, memoisedBriefly } from "../values/memoised";
import {
  assumedColumn,
  bounded,
  type ColumnEstimate,
  expectedDistinct,
  FEWEST_MATCHES,
  likelyKeys,
  type Rows,
  within,
} from "./estimate";
import { glimpseOver } from "./glimpses";
import { rowKeys, scaledDistinct, tally } from "./sample";
import { tailOf } from "./unsafe-rows";

/** The values that these functions can have at most, null apart. */
const FEW_VALUES: Readonly<Record<string, number>> = {
  quarter: 4,
  month: 12,
  day: 31,
  dayofmonth: 31,
  dayofweek: 7,
  weekday: 7,
  dayofyear: 366,
  weekofyear: 53,
  hour: 24,
  minute: 60,
  second: 60,
  sign: 4,
  signum: 4,
};

/** Where the sample cannot tell, times are taken to cover this many years or days. */
const USUAL_VALUES: Readonly<Record<string, number>> = {
  year: 3,
  day: 31,
  trunc: 36,
  date_trunc: 365,
  date_format: 365,
  window: 365,
};

/** Functions whose result is no longer than their arguments together. */
const NO_LONGER =
  /^(substring|substr|substring_index|left|right|[lrb]?trim|concat|reverse|regexp_extract|split_part|coalesce|case|greatest|least|field|item|element_at|either|min|max|first|last|\w+_value|lag|lead|m(in|ax)_by|desc|\w+_nulls_\w+|normalise)$/;

const FIXED_LENGTHS: Readonly<Record<string, number>> = { md5: 32, sha: 40, sha1: 40, uuid: 36 };

const estimators = memoised((input: Rows) =>
  memoisedBriefly((expression: Expression) =>
    withTrial(expression, estimateColumn(expression, input), input),
  ),
);

/** The column that an expression gives over some rows. */
export function columnOf(expression: Expression, input: Rows): ColumnEstimate {
  return estimators(input)(expression);
}

function estimateColumn(expression: Expression, input: Rows): ColumnEstimate {
  const assumed = assumedColumn(expression, input.rows);
  if (expression.kind === "attribute") {
    const index = input.output.findIndex(({ id }) => id === expression.id);
    return index < 0 || expression.rest?.only ? assumed : input.column(index);
  }
  if (expression.kind === "subquery" && referencesOf(expression).size === 0)
    return { ...assumed, distinct: amount(0, assumed.distinct.max, 1) };
  if (expression.kind === "subquery" || isColumn(expression) || hasRole(expression, "unseen")) return assumed;
  if (expression.kind === "literal") {
    const { value } = expression;
    const bytes = value === undefined ? assumed.bytes : exactly(bytesOf(value));
    return {
      distinct: amount(0, 1, 1),
      bytes,
      mayBeNull: value === null,
      isPerFolder: true,
      range: typeof value === "number" ? { min: value, max: value } : undefined,
    };
  }
  if (withoutWidening(expression) !== expression) return columnOf(withoutWidening(expression), input);
  const args = expression.args.map((arg) => columnOf(arg, input));
  const range = rangeOf(expression, args);
  const isStrict =
    functionInfo(expression.name)?.nulls === "strict" || (range !== undefined && passesNulls(expression));
  // Where we found no type, Spark may cast an argument, as it does a text that an interval is added to.
  const mayBeNull =
    expression.type.kind === "unknown" ||
    (expression.nullable && (!isStrict || args.some((arg) => arg.mayBeNull)));
  const few = Math.min(
    mayCountDays(expression) ? Infinity : (FEW_VALUES[expression.name] ?? Infinity),
    range && isDiscrete(expression.type) ? range.max - range.min + 1 : Infinity,
  );
  const derived = derivedDistinct(expression, args, input);
  const isCoarse = expression.type.kind === "date" && expression.args[0]?.type.kind !== "date";
  const usual =
    USUAL_VALUES[expression.name] ??
    (isCoarse || expression.type.kind === "boolean" ? assumed.distinct.likely : Infinity);
  const guess = bounded(
    0,
    Math.min(derived.max, few + Number(mayBeNull), assumed.distinct.max),
    Math.min(derived.likely, few, usual),
  );
  const glimpse = (): Glimpse | undefined => glimpseOver(expression, input);
  const distinct = sampledDistinct([expression], input, guess, derived.likely);
  const glimpsed = isSampleBlind(expression, input) ? glimpse()?.values : undefined;
  return {
    distinct: glimpsed
      ? bounded(
          distinct.min,
          distinct.max,
          Math.min(derived.likely, scaledDistinct(tally(glimpsed), input.rows.likely)),
        )
      : distinct,
    glimpse,
    bytes: assumed.bytes.max === Infinity ? lengthOf(expression, args, input, assumed.bytes) : assumed.bytes,
    range,
    mayBeNull,
    isUnique:
      expression.name === "monotonically_increasing_id" ||
      (range !== undefined &&
        isIntegral(expression.type) &&
        /^[+-]$/.test(expression.name) &&
        !mayBeNull &&
        args.some(({ isUnique }) => isUnique) &&
        args.some(({ distinct }) => distinct.max === 1)),
    repeats:
      isRandom(expression) || expression.role !== "scalar" || referencesOf(expression).size !== 1
        ? undefined
        : columnOf([...referencesOf(expression).values()][0] as Expression, input).repeats,
    isPerFolder: expression.role === "scalar" && args.every(({ isPerFolder }) => isPerFolder),
  };
}

/** A UDF's result, which for a key may be a tuple of its arguments. */
function withTrial(call: Expression, column: ColumnEstimate, input: Rows): ColumnEstimate {
  const fields = (call.kind === "application" && call.trial?.fields) || [];
  const [first] = fields;
  if (!first) return column;
  const sources = fields.flatMap(({ source }) => argsOf(call)[source ?? -1] ?? []);
  if (fields.length === 1)
    return likeTried(
      column,
      first.values,
      input.rows,
      sources[0] && columnOf(sources[0], input),
      column.distinct.likely,
    );
  const values = rowKeys(
    fields.map((each) => each.values),
    first.values.length,
  );
  const likely =
    sources.length === fields.length
      ? distinctOf(sources, input).likely
      : triedDistinct(values, input.rows, column.distinct.likely);
  return { ...column, distinct: bounded(column.distinct.min, column.distinct.max, likely) };
}

/** A column within its own bounds, with the likely values of the one that it repeats, or else of its trial. */
export function likeTried(
  own: ColumnEstimate,
  values: Vector,
  rows: Amount,
  source: ColumnEstimate | undefined,
  most = Infinity,
): ColumnEstimate {
  const known = values.filter((value) => value !== undefined);
  if (!source && known.length <= values.length / 2) return own;
  const distinct = source?.distinct.likely ?? triedDistinct(known, rows, most);
  return {
    ...own,
    distinct: bounded(own.distinct.min, own.distinct.max, distinct),
    bytes: bounded(own.bytes.min, own.bytes.max, source?.bytes.likely ?? sum(known, bytesOf) / known.length),
    pool: source?.pool,
    glimpse: () => source?.glimpse?.() ?? { values: known, isOrdered: false },
  };
}

/** A few repeats among so few rows say little, where the arguments give a number. */
function triedDistinct(values: Vector, rows: Amount, most: number): number {
  const counts = tally(values);
  const seen = sum(counts.values(), (count) => count);
  return seen - counts.size < FEWEST_MATCHES && most < Infinity
    ? most
    : Math.min(most, scaledIfSkewed(counts, seen, rows.likely));
}

/** `EXTRACT(DAY FROM …)` of an interval, such as the difference of two times, is any number. */
function mayCountDays({ name, args: [operand] }: Application): boolean {
  return name === "day" && operand?.type.kind === "unknown";
}

/** The values that a call can have, by those of its arguments. */
function derivedDistinct(call: Application, args: readonly ColumnEstimate[], { rows }: Rows): Amount {
  const counts = args.map(({ distinct }) => distinct);
  if (isRandom(call) || call.role !== "scalar") return amount(0, Infinity, rows.likely);
  if (call.name === "case") return total(counts.filter((_, index) => isCaseResult(counts, index)));
  const combined = calculate(counts, (...each) => each.reduce(times, 1));
  // Jobs draw ids and salts in functions of their own without marking them as nondeterministic.
  return call.name === "udf"
    ? amount(0, Infinity, referencesOf(call).size > 0 ? combined.likely : rows.likely)
    : combined;
}

/** Whether the first rows of files say less of an expression than the glimpse of its column does. */
export function isSampleBlind(expression: Expression, input: Rows): boolean {
  if (input.likelyValuesOf(expression).includes(undefined)) return true;
  return !input.sample.isWhole && referencesOf(expression).size === 1 && followsFiles(expression, input);
}

/** Whether it reads a column in whose order the files are, so that their first rows are no fair sample of it. */
export function followsFiles(expression: Expression, input: Rows): boolean {
  return [...referencesOf(expression).values()].some((column) => glimpseOver(column, input)?.isOrdered);
}

const encoder = new TextEncoder();

export function bytesOf(value: Scalar): number {
  return typeof value === "string" ? encoder.encode(value).length : 0;
}

const MEASURED_VALUES = 200;

const EMPTY_WIDTHS: Readonly<Record<string, number>> = { struct: 8, array: 16, map: 40 };

function lengthOf(call: Application, args: readonly ColumnEstimate[], input: Rows, assumed: Amount): Amount {
  const given = total(args.map(({ bytes }) => bytes));
  const isOfNumbers = call.name === "cast" && call.args.every(({ type }) => isFixedWidth(type));
  const growth = NO_LONGER.test(call.name)
    ? 1
    : /^([lu]case|lower|upper|initcap|cast)$/.test(call.name) && call.args[0]?.type.kind === "string"
      ? 3
      : Infinity;
  const empty = EMPTY_WIDTHS[call.name];
  // Each part has a slot, and may be padded by as much again.
  const nested =
    empty === undefined
      ? undefined
      : amount(0, empty + 8 + 16 * args.length + given.max, empty + 8 * args.length + given.likely);
  const max =
    FIXED_LENGTHS[call.name] ??
    nested?.max ??
    (isOfNumbers ? 40 : growth === Infinity ? Infinity : given.max * growth);
  const guess =
    FIXED_LENGTHS[call.name] ??
    nested?.likely ??
    (call.name === "sha2"
      ? 64
      : isOfNumbers
        ? 8
        : call.name === "field"
          ? Math.min(given.likely, assumed.likely)
          : given.likely || assumed.likely);
  const sampled = spreadOver(input.likelyValuesOf(call), MEASURED_VALUES);
  // Nulls are known even where the function is not worked out, so they say nothing of the other values.
  const known = sampled.filter((value) => value !== undefined && value !== null);
  const filled = 1 - (sum(sampled, (value) => Number(value === null)) / sampled.length || 0);
  if (known.length > 0)
    return amount(0, max, (filled * sum(known, (cell) => tailOf(cell, call.type).length)) / known.length);
  // The width of an argument counts its nulls already.
  return amount(0, max, guess === given.likely && passesNulls(call) ? guess : filled * guess);
}

function rangeOf(
  { name, type, args: [first] }: Application,
  [left, right]: readonly ColumnEstimate[],
): Bounds | undefined {
  const [own, other] = [left?.range, right?.range];
  const divisor = other && other.min === other.max && other.min > 0 ? other.min : undefined;
  const between = (...ends: number[]): Bounds | undefined =>
    ends.every((end) => fitNumber(end, type) !== undefined)
      ? { min: Math.min(...ends), max: Math.max(...ends) }
      : undefined;
  if (name === "rand") return { min: 0, max: 1 };
  if ((name === "%" || name === "pmod") && divisor && isIntegral(type))
    return { min: name === "pmod" || (own && own.min >= 0) ? 0 : 1 - divisor, max: divisor - 1 };
  if (!own || !first || !isNumber(first.type) || type.kind === "decimal") return undefined;
  if (name === "cast")
    return isIntegral(type)
      ? between(Math.trunc(own.min), Math.trunc(own.max))
      : type.kind === "double"
        ? own
        : undefined;
  if ((name === "floor" || name === "ceil") && !right)
    return between(Math[name](own.min), Math[name](own.max));
  if ((name === "/" || name === "div") && divisor)
    return between(
      ...[own.min, own.max].map((end) => (name === "div" ? Math.trunc(end / divisor) : end / divisor)),
    );
  if (!other || type.kind === "float") return undefined;
  if (name === "*")
    return between(own.min * other.min, own.min * other.max, own.max * other.min, own.max * other.max);
  return name === "+"
    ? between(own.min + other.min, own.max + other.max)
    : name === "-"
      ? between(own.min - other.max, own.max - other.min)
      : undefined;
}

/** How many combinations of these values the rows have. */
export function distinctOf(listed: readonly Expression[], input: Rows): Amount {
  const keys = listed.length > 1 ? uniqueExpressions(listed) : listed;
  const columns = keys.map((key) => columnOf(key, input));
  if (columns.some(({ isUnique }) => isUnique)) return input.rows;
  const counts = columns.map(({ distinct }) => distinct);
  const all = calculate(counts, (...values) => values.reduce(times, 1));
  const most = (end: "min" | "likely"): number => Math.max(0, ...counts.map((count) => count[end]));
  const likely = Math.max(
    most("likely"),
    Number.isNaN(input.rows.likely) ? all.likely : expectedDistinct(input.rows.likely, all.likely),
  );
  const guess = bounded(most("min"), all.max, keys.length === 1 ? all.likely : likely);
  // Samples are the first rows of files, so the footers know a single column better.
  const cap = keys.length > 1 ? Math.min(guess.likely, distinctByRuns(keys, input)) : guess.likely;
  return sampledDistinct(keys, input, guess, cap, keys.length === 1 ? guess.likely : most("likely"));
}

/** How many combinations the rows have if each run of one key's values has its own. */
export function distinctByRuns(keys: readonly Expression[], input: Rows): number {
  const columns = keys.map((key) => columnOf(key, input));
  const counts = columns.map(({ repeats = 1 }, at) => {
    const inRun = columns.reduce(
      (product, other, index) => (index === at ? product : product * other.distinct.likely),
      1,
    );
    return (input.rows.likely / repeats) * expectedDistinct(repeats, inRun) || Infinity;
  });
  const changes = input.rows.likely * sum(columns, ({ repeats = 1 }) => 1 / repeats);
  return Math.min(changes || Infinity, ...counts);
}

/** Brings a guess into line with the sample, whose own estimate counts from `least` up to `most`. */
function sampledDistinct(
  keys: readonly Expression[],
  input: Rows,
  guess: Amount,
  most: number,
  least = 0,
): Amount {
  const { sample, rows } = input;
  const values = rowKeys(keys.map(input.valuesOf), sample.size);
  const counts = tally(values);
  const open = values.filter((value) => value === undefined).length;
  const witnessed = new Set(values.filter((value, row) => value !== undefined && sample.certain[row])).size;
  const likelyCounts = open > 0 ? tally(likelyKeys(keys, input)) : counts;
  const seen = sum(likelyCounts.values(), (count) => count);
  const scaled =
    keys.length > 1
      ? scaledCombinations(keys, likelyCounts, input)
      : scaledIfSkewed(likelyCounts, seen, rows.likely);
  const likely =
    seen > sample.size / 2 && scaled > 0 ? Math.max(least, Math.min(scaled, most)) || scaled : guess.likely;
  return within(
    bounded(
      Math.max(guess.min, witnessed),
      Math.min(guess.max, sample.isWhole ? counts.size + open : Infinity),
      likely,
    ),
    rows,
  );
}

/** `scaledDistinct` for several keys, of which the sample may miss whole folders, or have a few frequent values and many rare ones. */
function scaledCombinations(
  keys: readonly Expression[],
  counts: ReadonlyMap<Datum, number>,
  input: Rows,
): number {
  const own = keys.map((key) => ({ key, seen: tally(likelyKeys([key], input)) }));
  const unseen = Math.max(
    1,
    ...own.map(({ key, seen }) => {
      const { isPerFolder, distinct } = columnOf(key, input);
      const isMissed = isPerFolder || followsFiles(key, input);
      return isMissed && seen.size > 0 ? distinct.likely / seen.size : 1;
    }),
  );
  const rows = input.rows.likely / unseen;
  if (own.some(({ seen }) => seen.size >= counts.size)) return unseen * scaledDistinct(counts, rows);
  return (
    unseen *
    scaledIfSkewed(
      counts,
      input.sample.size,
      rows,
      own.map(({ seen }) => seen),
    )
  );
}

/** `scaledDistinct`, for values of which a few may be frequent and many rare, as words are, or whose parts may be so. */
export function scaledIfSkewed(
  counts: ReadonlyMap<Datum, number>,
  size: number,
  rows: number,
  parts: readonly ReadonlyMap<Datum, number>[] = [],
): number {
  const isEven = (own: ReadonlyMap<Datum, number>): boolean =>
    Math.max(...own.values()) <= FEWEST_MATCHES * (2 + size / scaledDistinct(own, rows));
  const even = scaledDistinct(counts, rows);
  if ([counts, ...parts].every(isEven)) return even;
  // The jackknife is then too low, and that new values go on turning up as they do in the sample is too high.
  const once = sum(counts.values(), (count) => Number(count === 1));
  return Math.sqrt(even * Math.max(even, counts.size * (rows / size) ** (once / counts.size)));
}
