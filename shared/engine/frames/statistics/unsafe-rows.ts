// The bytes in which Spark holds values: `UnsafeRow`, `UnsafeArrayData` and `UnsafeMapData`.
import type { DataType } from "../../data/types";
import { type Cell, partsOfCell, typeOfPart } from "../values/cells";
import { defaultSize, isFixedWidth } from "../values/data-types";

const WORD = 8;
const encoder = new TextEncoder();
const slot = new DataView(new ArrayBuffer(WORD));

/** A bit for each null, a word for each value, then the longer values. */
export function unsafeRow(cells: readonly Cell[], typeAt: (index: number) => DataType): number[] {
  return packed([], cells, typeAt, WORD);
}

/** What a value takes beyond its slot, before padding. */
export function tailOf(cell: Cell, type: DataType): ArrayLike<number> & Iterable<number> {
  if (typeof cell === "string") return encoder.encode(cell);
  if (cell instanceof Uint8Array) return cell;
  if (typeof cell !== "object" || cell === null) return [];
  if (type.kind === "array") return unsafeArray(cell, type.element);
  if (type.kind !== "map") return unsafeRow(cell, (index) => typeOfPart(type, index));
  const [keys = [], values = []] = [type.key, type.value].map((own, side) =>
    unsafeArray(
      cell.map((pair) => partsOfCell(pair)[side] ?? null),
      own,
    ),
  );
  return [...wordOf(keys.length, 0), ...keys, ...values];
}

function unsafeArray(items: readonly Cell[], type: DataType): number[] {
  const width = isFixedWidth(type) ? Math.min(WORD, defaultSize(type)) : WORD;
  return packed([...wordOf(items.length, 0)], items, () => type, width);
}

function packed(
  head: number[],
  cells: readonly Cell[],
  typeAt: (index: number) => DataType,
  width: number,
): number[] {
  const nulls = new Array<number>(WORD * Math.ceil(cells.length / 64)).fill(0);
  const start = head.length + nulls.length + WORD * Math.ceil((width * cells.length) / WORD);
  const [slots, tail]: [number[], number[]] = [[], []];
  cells.forEach((cell, index) => {
    if (cell === null) nulls[index >> 3] = (nulls[index >> 3] ?? 0) | (1 << (index & 7));
    const own = tailOf(cell, typeAt(index));
    const word = own.length > 0 ? wordOf(own.length, start + tail.length) : numberWord(cell, typeAt(index));
    slots.push(...word.subarray(0, width));
    for (const byte of own) tail.push(byte);
    pad(tail);
  });
  return head.concat(nulls, pad(slots), tail);
}

function pad(bytes: number[]): number[] {
  while (bytes.length % WORD > 0) bytes.push(0);
  return bytes;
}

function wordOf(low: number, high: number): Uint8Array {
  slot.setInt32(0, low, true);
  slot.setInt32(4, high, true);
  return new Uint8Array(slot.buffer);
}

function numberWord(cell: Cell, type: DataType): Uint8Array {
  const word = wordOf(0, 0);
  const number = Number(cell) * 10 ** (type.kind === "decimal" ? type.scale : 0);
  if (typeof cell === "bigint") slot.setBigInt64(0, cell, true);
  else if (type.kind === "double") slot.setFloat64(0, number, true);
  else if (type.kind === "float") slot.setFloat32(0, number, true);
  else if (defaultSize(type) <= 4) slot.setInt32(0, number, true);
  else if (Number.isFinite(number)) slot.setBigInt64(0, BigInt(Math.round(number)), true);
  return word;
}
