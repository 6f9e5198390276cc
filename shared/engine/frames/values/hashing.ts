import type { DataType } from "../../data/types";
import { finalize, mix, murmur3 } from "../../jvm/murmur3";
import { has } from "../../versions";
import { typeOfPart, type Cell, type Cells } from "./cells";
import type { Circumstances } from "./circumstances";
import { isIntegral, TYPES } from "./data-types";
import { unscaledOf } from "./decimals";

const SEED = 42;
const MOST_DIGITS_IN_A_LONG = 18;

/** The partition that `HashPartitioning` gives a row with these keys. Undefined where a key's hash is not worked out. */
export function hashPartition(
  keys: Cells,
  types: readonly DataType[],
  partitions: number,
  around?: Circumstances,
): number | undefined {
  const hash = hashCells(keys, (index) => types[index] ?? TYPES.unknown, around);
  return hash === undefined ? undefined : ((hash % partitions) + partitions) % partitions;
}

/** `Murmur3Hash`: each value's hash is the seed of the next. */
export function hashCells(
  cells: Cells,
  typeAt: (index: number) => DataType,
  around?: Circumstances,
  seed = SEED,
): number | undefined {
  let hash: number | undefined = seed;
  for (let index = 0; index < cells.length && hash !== undefined; index++) {
    const cell = cells[index];
    hash = cell === undefined ? undefined : hashCell(cell, typeAt(index), hash, around);
  }
  return hash;
}

const encoder = new TextEncoder();
const bits = new DataView(new ArrayBuffer(8));

const shortText = new Uint8Array(768);

/** Most keys are short, and a new buffer for each costs more than its hash. */
function bytesOf(text: string): Uint8Array {
  return 3 * text.length > shortText.length
    ? encoder.encode(text)
    : shortText.subarray(0, encoder.encodeInto(text, shortText).written);
}

function hashCell(cell: Cell, type: DataType, seed: number, around?: Circumstances): number | undefined {
  if (cell === null) return seed;
  if (typeof cell === "string") return hashBytes(bytesOf(cell), seed);
  if (cell instanceof Uint8Array) return hashBytes(cell, seed);
  if (typeof cell === "object") return hashCells(cell, (index) => typeOfPart(type, index), around, seed);
  switch (type.kind) {
    case "long":
      return hashLong(typeof cell === "bigint" ? cell : Number(cell), seed);
    case "timestamp": {
      const instant = type.isLocal ? Number(cell) : around?.zone?.instantOf(Number(cell));
      return instant === undefined ? undefined : hashLong(instant, seed);
    }
    case "decimal": {
      const unscaled = unscaledOf(cell, type);
      return type.precision > MOST_DIGITS_IN_A_LONG
        ? hashBytes(twosComplement(unscaled), seed)
        : hashLong(unscaled, seed);
    }
    case "float":
    case "double":
      return hashFraction(Number(cell), type, seed, around);
    default:
      return isIntegral(type) || type.kind === "date" || type.kind === "boolean"
        ? murmur3([Number(cell)], seed)
        : undefined;
  }
}

function hashFraction(
  value: number,
  type: DataType,
  seed: number,
  around?: Circumstances,
): number | undefined {
  if (Object.is(value, -0)) {
    if (!around) return undefined;
    if (has(around.sparkVersion, "zerosHashAlike")) return hashFraction(0, type, seed);
  }
  // Java has one NaN, whatever bits it came with.
  if (Number.isNaN(value)) return murmur3(type.kind === "float" ? [0x7fc00000] : [0, 0x7ff80000], seed);
  if (type.kind === "float") bits.setFloat32(0, value);
  else bits.setFloat64(0, value);
  return murmur3(type.kind === "float" ? [bits.getInt32(0)] : [bits.getInt32(4), bits.getInt32(0)], seed);
}

function hashLong(value: number | bigint, seed: number): number {
  if (typeof value === "number") return murmur3([value | 0, Math.floor(value / 2 ** 32)], seed);
  return murmur3([Number(BigInt.asIntN(32, value)), Number(value >> 32n)], seed);
}

/** `BigInteger.toByteArray`. */
function twosComplement(value: bigint): Uint8Array {
  let length = 1;
  while (BigInt.asIntN(8 * length, value) !== value) length++;
  return Uint8Array.from({ length }, (_, index) =>
    Number((value >> BigInt(8 * (length - 1 - index))) & 255n),
  );
}

/** Unlike MurmurHash3 proper, Spark mixes in each byte of the tail as a word. */
function hashBytes(bytes: Uint8Array, seed: number): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const whole = bytes.length - (bytes.length % 4);
  let hash = seed;
  for (let offset = 0; offset < whole; offset += 4) hash = mix(hash, view.getInt32(offset, true));
  for (let offset = whole; offset < bytes.length; offset++) hash = mix(hash, view.getInt8(offset));
  return finalize(hash, bytes.length);
}
