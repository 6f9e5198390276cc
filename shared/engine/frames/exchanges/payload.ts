import { BOOLEAN, readSetting } from "../../cluster/read-setting";
import { amount, exactly, times, type Amount } from "../../data/amount";
import type { DataType } from "../../data/types";
import { type SqlConf } from "../conf/settings";
import { type Application, type Expression, sortKey } from "../logical/expression";
import { isSameExpression } from "../logical/expression-walks";
import { columnOf, distinctByRuns, distinctOf } from "../statistics/column-estimates";
import { assumedColumn, bounded, expectedDistinct, likelyKeys, type Rows } from "../statistics/estimate";
import { valuesPerStretch } from "../statistics/glimpses";
import {
  BLOCK_HEADER_BYTES,
  compressedRowBytes,
  LENGTH_BYTES,
  rowBytes,
  type Shuffled,
} from "../statistics/row-bytes";
import { noise, tally } from "../statistics/sample";
import { TYPES } from "../values/data-types";
import { hashPartition } from "../values/hashing";

/** What a shuffle writes. */
export interface Payload {
  readonly rows: Amount;
  /** Of one UnsafeRow. */
  readonly width: Amount;
  /** Compressed, and rounded up as `MapStatus` does. */
  readonly bytes: Amount;
  readonly keys: Amount;
  /** Keys that hold a large share of the rows. */
  readonly hotKeys: readonly { readonly partition: number; readonly share: number }[];
}

/** What each task makes of its rows before it sends them. */
export interface Combining {
  /** It sends at most `rowsPerKey` rows for each combination of these. */
  readonly keys: readonly Expression[];
  readonly rowsPerKey: number;
  /** Where it sends the keys and a buffer for each function, instead of its rows. */
  readonly aggregates?: readonly Application[];
}

/** What decides the size of a shuffle, besides its rows. */
export interface Sending {
  readonly by: "hash" | "range" | "single";
  readonly keys: readonly Expression[];
  readonly combining?: Combining;
  readonly tasks: Amount;
  readonly partitions: Amount;
}

/** `MapStatus` keeps each block's size as a power of 1.1, rounded up. */
const ROUNDING = amount(1, 1.1, 1.05);

/** More than the headers that any codec adds to data that it cannot compress. */
const WORST_GROWTH = 1.02;

export function payloadOf(
  input: Rows,
  { by, keys, combining, tasks, partitions }: Sending,
  conf: SqlConf,
): Payload {
  const rows = combining ? combinedRows(input, tasks, combining) : input.rows;
  const [onlyKey] = by !== "single" && keys.length === 1 ? keys.map(sortKey) : [];
  // The copies of a row stay side by side where they share their keys.
  const together = combining
    ? 1
    : Math.min(
        ...keys.map((key) => columnOf(sortKey(key), input).repeats ?? 1),
        by === "single" || keys.length > 0 ? Infinity : 1,
      );
  const columnFor = (value: Expression): Shuffled => {
    const own = shuffledOf(value, input);
    return {
      ...(onlyKey && isSameExpression(value, onlyKey) ? inOneOf(partitions.likely, own) : own),
      repeats: Math.min(together, own.column.repeats ?? 1),
    };
  };
  const columns = combining?.aggregates
    ? [
        ...combining.keys.map(columnFor),
        ...combining.aggregates.flatMap((call) => bufferOf(call, input, rows)),
      ]
    : input.output.map(columnFor);
  const rowWidth = rowBytes(columns);
  const distinct =
    by === "single" ? exactly(1) : keys.length === 0 ? rows : distinctOf(keys.map(sortKey), input);
  const blocks = Math.max(
    1,
    expectedDistinct(
      rows.likely,
      Math.max(
        1,
        tasks.likely *
          (by === "range"
            ? Math.min(distinct.likely, partitions.likely)
            : expectedDistinct(distinct.likely, partitions.likely)),
      ),
    ),
  );
  const compresses = readSetting(conf.settings, { name: "spark.shuffle.compress", type: BOOLEAN }, true);
  const isCompressed = compresses.kind === "unknown" || compresses.value.value;
  const each = (): number =>
    isCompressed
      ? compressedRowBytes(columns, rows.likely / blocks) + (2 * BLOCK_HEADER_BYTES * blocks) / rows.likely
      : rowWidth.likely + LENGTH_BYTES;
  const most =
    times(rows.max, rowWidth.max + LENGTH_BYTES) * WORST_GROWTH +
    2 * BLOCK_HEADER_BYTES * Math.min(rows.max, times(tasks.max, partitions.max));
  const bytes = amount(
    0,
    most * ROUNDING.max,
    rows.likely > 0 && blocks > 0 ? rows.likely * each() * ROUNDING.likely : rows.likely * blocks,
  );
  return {
    rows,
    width: rowWidth,
    bytes,
    keys: distinct,
    hotKeys:
      combining || by === "single" || keys.length === 0
        ? []
        : hotKeysOf(keys.map(sortKey), input, partitions.likely),
  };
}

function shuffledOf(value: Expression, input: Rows): Shuffled {
  const [column, sampled] = [columnOf(value, input), input.likelyValuesOf(value)];
  const values = sampled.includes(undefined) ? (column.glimpse?.()?.values ?? sampled) : sampled;
  return { type: value.type, column, values };
}

/** Each partition gets only its own part of the keys, which repeat more often there. */
function inOneOf(partitions: number, key: Shuffled): Shuffled {
  const { type, column } = key;
  const likely = Math.ceil(column.distinct.likely / partitions);
  return !(likely < MOST_REPEATING_KEYS)
    ? key
    : { type, column: { ...column, distinct: { ...column.distinct, likely } } };
}

/** More keys than this hardly repeat within what LZ4 looks back on. */
const MOST_REPEATING_KEYS = 200;

function combinedRows(input: Rows, tasks: Amount, { keys, rowsPerKey }: Combining): Amount {
  const groups = keys.length === 0 ? exactly(1) : distinctOf(keys, input);
  // A task reads only some of the folders, and so meets only some of their values.
  const isPerFolder = keys.length > 0 && keys.every((key) => columnOf(key, input).isPerFolder);
  // Or, where the files are in the order of a key, only a stretch of that one's.
  const met = keys.map(
    (key) => (valuesPerStretch(key, input, tasks.likely) ?? NaN) / columnOf(key, input).distinct.likely || 1,
  );
  const likely =
    groups.min >= input.rows.max
      ? input.rows.likely
      : isPerFolder
        ? groups.likely + tasks.likely
        : tasks.likely *
          expectedDistinct(
            input.rows.likely / tasks.likely,
            groups.likely * Math.min(1, ...met) * rowsPerKey,
          );
  const most = times(tasks.max, groups.max * rowsPerKey);
  return keys.length === 0 && rowsPerKey === 1
    ? tasks
    : bounded(
        groups.min,
        Math.min(input.rows.max, most),
        Math.min(likely, Math.max(groups.likely, distinctByRuns(keys, input)) * rowsPerKey),
      );
}

/** The numbers that each function carries from one step of an aggregate to the next, where that is not one. */
const BUFFER_SLOTS: readonly [RegExp, number][] = [
  [
    /^(count|count_if|sum|try_sum|min|max|first|last|\w+_value|bit_\w+|bool_\w+|every|any|some|product|copies|of-\w+)$/,
    1,
  ],
  [/^(avg|mean|try_avg|m(in|ax)_by)$/, 2],
  [/^(std\w*|var\w+)$/, 3],
  [/^(skewness|kurtosis|corr|covar_\w+|regr_\w+)$/, 7],
];

const SKETCH_WORDS = 52;

/** One word of some HyperLogLog sketches of so many values. It has ten registers of six bits. */
function sketchWords(word: number, values: number): bigint[] {
  const load = values / (10 * SKETCH_WORDS);
  const register = (chance: number): number =>
    Math.max(0, Math.ceil(Math.log2(load / -Math.log(chance))) || 0);
  return Array.from({ length: 32 }, (_, row) =>
    Array.from({ length: 10 }, (_, at) => register(noise(row, 10 * word + at))).reduce(
      (bits, own) => (bits << 6n) | BigInt(own),
      0n,
    ),
  );
}

function bufferOf(call: Application, input: Rows, rows: Amount): Shuffled[] {
  const given = call.args.map((arg) => columnOf(arg, input));
  const each = Math.max(1, input.rows.likely / rows.likely);
  const number = (type: DataType, values: number): Shuffled => ({
    type,
    column: { ...assumedColumn({ ...call, type }, rows), distinct: amount(0, Infinity, values) },
  });
  const slots =
    call.name === "pivotfirst"
      ? Number(call.detail)
      : BUFFER_SLOTS.find(([names]) => names.test(call.name))?.[1];
  if (call.name === "approx_count_distinct")
    return [
      ...Array.from({ length: SKETCH_WORDS - 1 }, (_, word) => ({
        ...number(TYPES.long, 1),
        values: sketchWords(word, Math.min(each, given[0]?.distinct.likely ?? each)),
      })),
      {
        type: TYPES.long,
        column: { ...number(TYPES.long, 1).column, bytes: amount(0, call.args.length > 1 ? Infinity : 0, 0) },
      },
    ];
  if (slots === undefined || Number.isNaN(slots)) {
    const bytes = amount(
      0,
      Infinity,
      32 +
        Math.min(each, call.name === "collect_set" ? (given[0]?.distinct.likely ?? each) : each) *
          (8 + (given[0]?.bytes.likely ?? 0)),
    );
    const distinct = given[0]?.distinct.likely ?? Infinity;
    const isList =
      call.type.kind === "array" && (call.type.element.kind !== "string" || distinct < rows.likely / 100);
    const lists = amount(0, Infinity, Math.min(rows.likely, distinct ** each));
    return [
      { type: isList ? call.type : TYPES.binary, column: { distinct: lists, bytes, mayBeNull: false } },
    ];
  }
  const keepsValues =
    /^(min|max|first|last|\w+_value|m(in|ax)_by|of-partial)$/.test(call.name) ||
    (call.name === "sum" && each < 2 && call.type.kind !== "decimal");
  const kept = call.args.flatMap((arg, index) =>
    arg.kind === "literal" && index > 0 ? [] : shuffledOf(arg, input),
  );
  const hasFlag =
    /^(first|last|\w+_value)$/.test(call.name) ||
    (call.name === "sum" && ["decimal", "unknown"].includes(call.type.kind));
  const values = call.name.startsWith("count") ? 4 * Math.sqrt(each - 1) + 1 : rows.likely;
  return [
    ...(keepsValues ? kept : Array.from({ length: slots }, () => number(call.type, values))),
    ...(hasFlag ? [number(TYPES.boolean, 1)] : []),
  ];
}

/** A key counts as hot where the sample has it at least this often, and in this share of its rows. */
const HOT = { rows: 10, share: 0.02 };

function hotKeysOf(keys: readonly Expression[], input: Rows, partitions: number): Payload["hotKeys"] {
  const { size } = input.sample;
  const vectors = keys.map(input.valuesOf);
  const values = likelyKeys(keys, input);
  const counts = tally(values);
  // The first rows of sorted files share their keys, though the files do not.
  const share = keys.every((key) => columnOf(key, input).isPerFolder) ? 1 : 1 / 4;
  if (counts.size < share * Math.min(Math.floor(distinctOf(keys, input).likely), size / 20)) return [];
  return [...counts]
    .filter(([, count]) => (input.sample.isWhole || count >= HOT.rows) && count >= HOT.share * size)
    .map(([key, count], index) => ({
      partition:
        hashPartition(
          vectors.map((vector) => vector[values.indexOf(key)]),
          keys.map(({ type }) => type),
          partitions,
        ) ?? Math.floor(noise(index) * partitions),
      share: count / size,
    }));
}
