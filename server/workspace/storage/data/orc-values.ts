import { decimalValue, exactNumber, FIRST_SURE_DAY } from "../../../../shared/engine/data/exact-values";
import type { Stored } from "../../../../shared/engine/files/file-data";
import { Unreadable } from "./file-bytes";
import type { OrcNode, StreamKind, StripeLayout } from "./orc-file";
import { bitsIn, bytesIn, fromZigzag, integersIn, type Cursor } from "./orc-runs";

/** A nested one has the form that JSON would give it. */
export type OrcValue = Stored | null | readonly OrcValue[] | { readonly [key: string]: OrcValue };

/** One column of one stripe. */
export interface ColumnSource {
  readonly layout: StripeLayout;
  open(node: OrcNode, kind: StreamKind): Cursor;
  /** Is told of each part of a value before it is read, with the bytes of a text. It throws if that is too much. */
  measure(node: OrcNode, bytes?: number): void;
  /** Is told of each text in a dictionary. */
  allow(text: string, bytes: number): void;
}

/** Spark pads or trims a CHAR as its release has it, and reads neither unions nor instants. */
export function isDecodable({ kind, children }: OrcNode): boolean {
  return kind !== "char" && kind !== "unknown" && children.every(isDecodable);
}

/** Gives the values of a node in turn, as Spark reads them, or as a string where no number is sure to match. */
export function valuesOf(node: OrcNode, source: ColumnSource): () => OrcValue {
  const isPresent = source.layout.streamOf(node, "present") && bitsIn(source.open(node, "present"));
  const next = node.children.length > 0 ? nestedValuesOf(node, source) : flatValuesOf(node, source);
  return () => {
    source.measure(node);
    return isPresent?.() === false ? null : next();
  };
}

function integersOf(node: OrcNode, kind: StreamKind, source: ColumnSource, isSigned = false): () => bigint {
  return integersIn(source.open(node, kind), source.layout.encodingOf(node).runs, isSigned);
}

function nestedValuesOf(node: OrcNode, source: ColumnSource): () => OrcValue {
  const readers = node.children.map((child) => valuesOf(child, source));
  if (node.kind === "struct")
    return () => Object.fromEntries(node.children.map(({ name }, at) => [name, readers[at]?.() ?? null]));
  const nextLength = integersOf(node, "length", source);
  return () => {
    const entries: OrcValue[][] = [];
    for (let left = Number(nextLength()); left > 0; left--) entries.push(readers.map((next) => next()));
    return node.kind === "array"
      ? entries.map(([only = null]) => only)
      : Object.fromEntries(
          entries.map(([key, value = null]) => [JSON.stringify(key).replace(/^"|"$/g, ""), value]),
        );
  };
}

const SECONDS_TO_2015 = 1_420_070_400n;

function flatValuesOf(node: OrcNode, source: ColumnSource): () => Stored {
  const data = source.open(node, "data");
  const nextInteger = integersIn(data, source.layout.encodingOf(node).runs, true);
  switch (node.kind) {
    case "boolean":
      return bitsIn(data);
    case "byte": {
      const next = bytesIn(data);
      return () => (next() << 24) >> 24;
    }
    case "float":
      return () => data.bytes(4).readFloatLE();
    case "double":
      return () => data.bytes(8).readDoubleLE();
    case "date":
      return () => exactNumber(nextInteger(), FIRST_SURE_DAY);
    case "decimal": {
      const nextScale = integersOf(node, "secondary", source, true);
      return () => decimalValue(fromZigzag(data.varint()), Number(nextScale()));
    }
    case "timestamp": {
      // The zones of writer and reader may shift it.
      const nextNanos = integersOf(node, "secondary", source);
      return () => String((nextInteger() + SECONDS_TO_2015) * 1_000_000n + nanosOf(nextNanos()) / 1000n);
    }
    case "string":
    case "varchar":
    case "binary":
      return textsOf(node, data, source);
    case "struct":
      return () => "{}";
    default:
      return () => exactNumber(nextInteger(), node.type === node.kind ? -Infinity : Infinity);
  }
}

/** The last three bits count the zeros that were left out. */
function nanosOf(stored: bigint): bigint {
  const zeros = stored & 7n;
  return (stored >> 3n) * (zeros === 0n ? 1n : 10n ** (zeros + 1n));
}

function textsOf(node: OrcNode, data: Cursor, source: ColumnSource): () => string {
  const { dictionarySize, runs } = source.layout.encodingOf(node);
  const nextLength = integersOf(node, "length", source);
  const encoding = node.kind === "binary" ? "latin1" : "utf8";
  function nextText(cursor: Cursor): { text: string; bytes: number } {
    const bytes = Math.max(0, Number(nextLength()));
    source.measure(node, bytes);
    return { text: cursor.bytes(bytes).toString(encoding), bytes };
  }
  if (dictionarySize === undefined) return () => nextText(data).text;

  const texts = source.open(node, "dictionary");
  const dictionary: ReturnType<typeof nextText>[] = [];
  while (dictionary.length < dictionarySize) {
    source.measure(node);
    const entry = nextText(texts);
    source.allow(entry.text, entry.bytes);
    dictionary.push(entry);
  }
  const nextIndex = integersIn(data, runs);
  return () => {
    const entry = dictionary[Number(nextIndex())];
    if (!entry) throw new Unreadable("a dictionary of it lacks values");
    source.measure(node, entry.bytes);
    return entry.text;
  };
}
