// ORC's run-length encodings. Each decoder gives the next value of a stream.
import { Unreadable } from "./file-bytes";

/** The bytes of a stream, whose blocks are read as they are reached. */
export class Cursor {
  private block: Uint8Array = new Uint8Array(0);
  private at = 0;

  constructor(private readonly nextBlock: () => Uint8Array | undefined) {}

  byte(): number {
    this.reachBytes();
    return this.block[this.at++] as number;
  }

  bytes(length: number): Buffer {
    const parts: Buffer[] = [];
    for (let left = length; left > 0;) {
      this.reachBytes();
      const taken = Math.min(left, this.block.length - this.at);
      parts.push(Buffer.from(this.block.buffer, this.block.byteOffset + this.at, taken));
      [this.at, left] = [this.at + taken, left - taken];
    }
    return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  }

  varint(): bigint {
    let value = 0n;
    for (let shift = 0n; shift < LONGEST_VARINT_BITS; shift += 7n) {
      const byte = this.byte();
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw new Unreadable("a number in it has no end");
  }

  /** Big-endian numbers of so many bits each. The rest of the last byte is padding. */
  packed(count: number, width: number): bigint[] {
    const values: bigint[] = [];
    let [held, bits] = [0n, 0];
    while (values.length < count) {
      for (; bits < width; bits += 8) held = (held << 8n) | BigInt(this.byte());
      bits -= width;
      values.push(bits === 0 ? held : held >> BigInt(bits));
      held = BigInt.asUintN(bits, held);
    }
    return values;
  }

  private reachBytes(): void {
    while (this.at >= this.block.length) {
      const block = this.nextBlock();
      if (!block) throw new Unreadable("a stream of it lacks values");
      [this.block, this.at] = [block, 0];
    }
  }
}

/** That of a decimal with 38 digits. */
const LONGEST_VARINT_BITS = 133n;

export function fromZigzag(value: bigint): bigint {
  return (value >> 1n) ^ -(value & 1n);
}

function oneByOne<T>(nextRun: () => ArrayLike<T>): () => T {
  let run: ArrayLike<T> = [];
  let at = 0;
  return () => {
    if (at === run.length) [run, at] = [nextRun(), 0];
    return run[at++] as T;
  };
}

const SHORTEST_RUN = 3;

export function bytesIn(cursor: Cursor): () => number {
  return oneByOne(() => {
    const head = cursor.byte();
    return head < 0x80 ? Buffer.alloc(head + SHORTEST_RUN, cursor.byte()) : cursor.bytes(0x100 - head);
  });
}

export function bitsIn(cursor: Cursor): () => boolean {
  const nextByte = bytesIn(cursor);
  let [byte, mask] = [0, 0];
  return () => {
    if ((mask >>= 1) === 0) [byte, mask] = [nextByte(), 0x80];
    return (byte & mask) !== 0;
  };
}

type Signing = (stored: bigint) => bigint;

export function integersIn(cursor: Cursor, version: 1 | 2, isSigned = false): () => bigint {
  const signed: Signing = isSigned ? fromZigzag : (stored) => stored;
  return oneByOne(() => (version === 1 ? firstVersionRun : secondVersionRun)(cursor, signed));
}

function progression(count: number, first: bigint, stepAt: (index: number) => bigint): bigint[] {
  const values = [first];
  for (let [at, value] = [0, first]; values.length < count; at++)
    values.push((value = BigInt.asIntN(64, value + stepAt(at))));
  return values;
}

function firstVersionRun(cursor: Cursor, signed: Signing): bigint[] {
  const head = cursor.byte();
  if (head >= 0x80) return Array.from({ length: 0x100 - head }, () => signed(cursor.varint()));
  const step = BigInt.asIntN(8, BigInt(cursor.byte()));
  return progression(head + SHORTEST_RUN, signed(cursor.varint()), () => step);
}

const [SHORT_REPEAT, DIRECT, PATCHED_BASE] = [0, 1, 2];
/** In bits, by their code. */
const WIDTHS = [...Array.from({ length: 24 }, (_, code) => code + 1), 26, 28, 30, 32, 40, 48, 56, 64];

function secondVersionRun(cursor: Cursor, signed: Signing): bigint[] {
  const head = cursor.byte();
  const form = head >> 6;
  if (form === SHORT_REPEAT) {
    const [value = 0n] = cursor.packed(1, 8 * ((head >> 3) + 1));
    return new Array<bigint>((head & 7) + SHORTEST_RUN).fill(signed(value));
  }
  const code = (head >> 1) & 31;
  const [width, count] = [WIDTHS[code] as number, ((head & 1) << 8) + cursor.byte() + 1];
  if (form === DIRECT) return cursor.packed(count, width).map(signed);
  if (form === PATCHED_BASE) return patchedRun(cursor, count, width);
  const [first, step] = [signed(cursor.varint()), fromZigzag(cursor.varint())];
  const sizes = code === 0 ? [] : cursor.packed(count - 2, width);
  return progression(count, first, (at) => {
    const size = sizes[at - 1];
    return size === undefined ? step : step < 0n ? -size : size;
  });
}

/** Distances from a base, with the high bits of the few large ones listed after them. */
function patchedRun(cursor: Cursor, count: number, width: number): bigint[] {
  const [sizes, patching] = [cursor.byte(), cursor.byte()];
  const [baseBits, patchBits] = [8 * ((sizes >> 5) + 1), WIDTHS[sizes & 31] as number];
  const [storedBase = 0n] = cursor.packed(1, baseBits);
  const magnitude = BigInt.asUintN(baseBits - 1, storedBase);
  const base = magnitude === storedBase ? magnitude : -magnitude;
  const values = cursor.packed(count, width);
  const entryBits = WIDTHS.find((each) => each > patchBits + (patching >> 5)) ?? 64;
  let at = 0;
  for (const entry of cursor.packed(patching & 31, entryBits)) {
    const value = values[(at += Number(entry >> BigInt(patchBits)))];
    if (value === undefined) throw new Unreadable("a run of its numbers is damaged");
    values[at] = value | (BigInt.asUintN(patchBits, entry) << BigInt(width));
  }
  return values.map((value) => BigInt.asIntN(64, base + value));
}
