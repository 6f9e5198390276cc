import { formatBytes } from "../format";
import { amount, exactly, type Amount } from "./amount";
import { compressionOf } from "./compression";
import type { DataFile } from "./contents";
import { bytesOnDisk } from "./disk-size";
import type { FileData } from "./field-sources";
import type { Reading } from "./reading";
import { sum } from "./sum";
import type { Survey } from "./survey";
import type { Field } from "./types";

/** What is assumed with no schema, for a line of text, and of how far a codec shrinks text. */
const BYTES_A_ROW: Readonly<Record<string, number>> = { csv: 100, json: 250, text: 100 };
const COLUMNAR_BYTES_A_ROW = 50;
const SHRINKING: Readonly<Record<string, number>> = {
  gzip: 4,
  deflate: 4,
  zstd: 4,
  bzip2: 5,
  snappy: 2,
  lz4: 2,
};
const TYPICAL_ROWS = 1_000_000;

/** Gives the rows of each file of one read. */
export interface RowCounter {
  rowsOf(file: DataFile, data: FileData): Amount;
  /** What the estimates rest on where no file was looked into: "assuming 25 B a row of 4 Parquet columns". */
  readonly assumption: string;
}

export function rowCounter(survey: Survey, schema: readonly Field[], reading: Reading): RowCounter {
  const assumed = assumedBytesARow(schema, reading.format);
  const { bytesARow = assumed, overhead } = measuredDensity(survey);
  const shrinking = (file: DataFile): number => (reading.syntax ? textShrinking(file) : 1);

  function rowsOf(file: DataFile, { footer, excerpt }: FileData): Amount {
    if (footer) return exactly(footer.rows);
    if (file.statedRows !== undefined) return exactly(file.statedRows);
    if (excerpt?.share === 1) return exactly(excerpt.rows);
    const largest = file.size + (file.rounding ?? 0);
    if (reading.isWholeText)
      return amount(Number(file.size > (file.rounding ?? 0)), 1, Number(file.size > 0));
    if (largest === 0) return exactly(0);
    const most = mostRows(file, largest, reading);
    if (excerpt?.rows) return amount(excerpt.rows, most, Math.round(excerpt.rows / excerpt.share));
    return amount(0, most, Math.max(1, Math.round(((file.size - overhead) * shrinking(file)) / bytesARow)));
  }

  const columns = schema.length > 0 && reading.format !== "text" ? ` of these ${schema.length} columns` : "";
  const bytes = formatBytes(Math.round(assumed));
  return { rowsOf, assumption: `assuming ${bytes} a row${columns} in ${reading.format}` };
}

export function textShrinking(file: DataFile): number {
  return SHRINKING[compressionOf(file.path) ?? ""] ?? 1;
}

/** A row of plain text takes a line end, and in CSV or JSON a character too. */
function mostRows(file: DataFile, size: number, { syntax }: Reading): number {
  if (!syntax || compressionOf(file.path)) return Infinity;
  return syntax.format === "csv" || syntax.format === "json" ? Math.ceil(size / 2) : size;
}

function assumedBytesARow(schema: readonly Field[], format: string): number {
  if (schema.length === 0 || format === "text") return BYTES_A_ROW[format] ?? COLUMNAR_BYTES_A_ROW;
  return Math.max(1, bytesOnDisk(format, schema, [], TYPICAL_ROWS) / TYPICAL_ROWS);
}

/** For text, in bytes before compression, so that files of one codec can stand for those of another. */
function measuredDensity({ footers, excerpts }: Survey): { bytesARow?: number; overhead: number } {
  const measures =
    footers.size > 0
      ? [...footers].map(([file, { rows, length }]) => ({ rows, bytes: file.size - length }))
      : [...excerpts].map(([file, { rows, share }]) => ({
          rows,
          bytes: file.size * share * textShrinking(file),
        }));
  const rows = sum(measures, (each) => each.rows);
  const overhead = sum(footers.values(), (footer) => footer.length) / Math.max(1, footers.size);
  return { bytesARow: rows > 0 ? sum(measures, (each) => each.bytes) / rows : undefined, overhead };
}
