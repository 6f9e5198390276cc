import type { SchemaElement } from "hyparquet";
import {
  decimalValue,
  exactNumber,
  FIRST_SURE_DAY,
  FIRST_SURE_MICROS,
} from "../../../../shared/engine/data/exact-values";
import type { Stored } from "../../../../shared/engine/files/file-data";
import { primitiveType } from "./parquet-schema";

/** A value of one of Parquet's physical types. */
export type Physical = boolean | number | bigint | Uint8Array;

const JULIAN_DAY_OF_1970 = 2_440_588n;
const MICROS_A_DAY = 86_400_000_000n;

/** Gives a column's values as Spark reads them, or as a string where no number is sure to match. */
export function valueReader(element: SchemaElement): (value: Physical) => Stored {
  const type = primitiveType(element);
  const annotation = element.converted_type;
  if (annotation === "DECIMAL") return (value) => decimalValue(integerOf(value), element.scale ?? 0);
  if (annotation === "UINT_64") return (value) => decimalValue(BigInt.asUintN(64, integerOf(value)), 0);
  if (annotation === "UINT_32") return (value) => Number(value) >>> 0;
  if (element.type === "INT96")
    return (value) => exactNumber(int96Micros(integerOf(value)), FIRST_SURE_MICROS);
  if (type === "timestamp") {
    const unit = annotation === "TIMESTAMP_MILLIS" ? 1000n : 1n;
    return (value) => exactNumber(integerOf(value) * unit, FIRST_SURE_MICROS);
  }
  if (type === "date") return (value) => exactNumber(Number(value), FIRST_SURE_DAY);
  const encoding = type === "string" ? "utf8" : "latin1";
  return (value) => {
    if (typeof value === "object") return bufferOf(value).toString(encoding);
    return typeof value === "bigint" ? exactNumber(value, -Infinity) : value;
  };
}

function int96Micros(value: bigint): bigint {
  return ((value >> 64n) - JULIAN_DAY_OF_1970) * MICROS_A_DAY + BigInt.asUintN(64, value) / 1000n;
}

/** Spark's decimals take at most 16 bytes, and any before those repeat the sign. */
function integerOf(value: Physical): bigint {
  if (typeof value !== "object") return BigInt(value);
  const bytes = bufferOf(value).subarray(-16);
  return BigInt.asIntN(bytes.length * 8, BigInt(`0x0${bytes.toString("hex")}`));
}

function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
