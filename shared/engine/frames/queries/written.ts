import type { Settings } from "../../cluster/settings";
import { bounds, type Count, exact, likelyOf } from "../../count";
import { amount, exactly } from "../../data/amount";
import type { ColumnFacts, DataSource } from "../../data/contents";
import type { Field, Row, Schema } from "../../data/types";
import type { Dataset } from "../../dataset";
import { paragraph } from "../../explanation";
import type { FileEntry } from "../../files/file-view";
import type { TableFormat } from "../../files/table-log";
import { formatBytes, formatCount } from "../../format";
import { describeOrigin, type Origin, type Reason } from "../../reason";
import { weightOf } from "../../weight";
import { nameOf } from "../analyser/applications";
import { behaves, SQL_KEYS, valueOf } from "../conf/settings";
import { countFrom } from "../exchanges/exchange";
import { type Attribute, type Expression, newAttribute, openReason } from "../logical/expression";
import { includesExpression } from "../logical/expression-walks";
import { type FileLayout, scanFiles } from "../scans/file-scan";
import {
  ANY_SIZE,
  prunedBy,
  readsFields,
  type Relation,
  type Scan,
  type ScanRequest,
} from "../scans/relation";
import type { ScanContents, ScanFolder } from "../scans/scan-contents";
import { columnOf } from "../statistics/column-estimates";
import { assumedColumn, bounded, type Rows } from "../statistics/estimate";
import { folderValues } from "../statistics/guesses";
import { rowKeys } from "../statistics/sample";
import { castDatum } from "../values/casts";
import { isIntegral, isSameType, TYPES } from "../values/data-types";
import { newId } from "../values/identities";
import { mostBytesOf, type Output } from "./output-files";

/** Files that the job itself has written, and that are therefore not on disk yet. */
export interface Written {
  /** Two reads of the same write are equal plans. */
  readonly id: number;
  readonly format: string;
  readonly files: Count;
  /** The likely size of one file, and the most that all hold together. */
  readonly fileBytes: number;
  readonly mostBytes: number;
  /** Absent for the text of an RDD. */
  readonly output?: Output;
  /** Whether files of earlier runs may lie beside them, or in their place. */
  readonly isAdded: boolean;
  /** Present where they are those of a table with a log, beside which dead files may lie. */
  readonly table?: TableFormat;
  readonly origin: Origin;
}

export function writtenBy(output: Output, format: string, isAdded: boolean, origin: Origin): Written {
  const { rows, files, fileBytes } = output;
  return {
    id: newId(),
    format,
    files,
    fileBytes,
    mostBytes: mostBytesOf(rows, bounds(files).max),
    output,
    isAdded,
    origin,
  };
}

/** What a folder holds once the job has emptied it. */
export function nothingWritten(origin: Origin): Written {
  return { id: newId(), format: "", files: exact(0), fileBytes: 0, mostBytes: 0, isAdded: false, origin };
}

export function writtenReason({ origin, isAdded }: Pick<Written, "origin" | "isAdded">): Reason {
  const text = isAdded
    ? "The job adds to this input, and the estimate counts only what it adds"
    : "The job itself writes this input, so the sizes of its files are estimated";
  return { text, label: "written by the job", origin, remedy: "Declare the input's size in a comment" };
}

/** More files than this are not made up one by one. */
const MOST_LIKELY_FILES = 50_000;

/** The listing that a write likely leaves in one folder. */
export function likelyFiles(count: number, size: number): FileEntry[] {
  return Array.from({ length: Math.min(MOST_LIKELY_FILES, Math.max(1, Math.round(count))) }, (_, index) => ({
    kind: "file",
    name: `part-${index}`,
    size: Math.max(1, Math.round(size)),
  }));
}

/** What a read finds where the job has written. `schema` is that of the read, where it states one. */
export function writtenRelation(
  name: string,
  written: Written,
  source: DataSource,
  stated: Schema | undefined,
  hadoop: Settings,
): Relation {
  const { output, files, fileBytes, isAdded } = written;
  const reason = writtenReason(written);
  const rows = output?.rows;
  const keys = output?.partitionColumns ?? [];
  const data = rows?.output.filter((each) => !includesExpression(keys, each)) ?? [];
  const keepsSchema =
    rows !== undefined &&
    source.format === written.format &&
    ["parquet", "orc", "avro"].includes(source.format);
  const schema =
    stated ??
    (keepsSchema
      ? { fields: data.filter(({ rest }) => !rest), open: openReason(data) }
      : source.format === "text"
        ? TEXT_SCHEMA
        : { fields: [], open: reason });
  // Spark infers the type of a partition column anew, from the names of its folders.
  const partitionColumns = keys.map((key) => ({
    name: nameOf(key),
    type: fitsInt(key, rows) ? TYPES.int : key.type.kind === "date" ? key.type : TYPES.unknown,
  }));
  const folderCount =
    rows && keys.length > 0
      ? Math.min(MOST_LIKELY_FILES, Math.max(1, Math.round(folderValues(keys, rows).likely)))
      : 1;
  const listing = likelyFiles(likelyOf(files) / folderCount || 1, fileBytes || 1);
  const vectors = keys.map((key) =>
    (rows?.valuesOf(key) ?? []).map((value) => castDatum(value, key.type, TYPES.string)),
  );
  const sampled = [...new Set(rowKeys(vectors, rows?.sample.size ?? 0))]
    .map((key) => rowKeys(vectors, rows?.sample.size ?? 0).indexOf(key))
    .slice(0, keys.length > 0 ? 200 : 0);
  const folders = Array.from({ length: folderCount || 1 }, (_, index): ScanFolder => ({
    path: `/${name}/${index}`,
    files: listing,
    values: vectors.map((vector) => String(vector[sampled[index] ?? -1] ?? `value ${index}`)),
  }));
  const layout: FileLayout = {
    folders,
    partitionColumns: partitionColumns.map((field) => ({ ...field, type: TYPES.string })),
    splitting: "always",
    source,
    hadoop,
  };

  function scan(request: ScanRequest): Scan {
    const pruned = prunedBy(request, folders);
    const kept = [...pruned.kept, ...pruned.likely];
    // A folder whose value was not sampled may be the one that is asked for.
    const read = kept.length > 0 || sampled.length >= folderCount ? kept : folders.slice(0, 1);
    const planned = scanFiles(
      { ...layout, folders: read },
      { ...request, prune: undefined, buckets: undefined },
    );
    const smallest = Math.min(
      valueOf(request, SQL_KEYS.maxPartitionBytes) ?? 1,
      Math.max(1, valueOf(request, SQL_KEYS.openCost) ?? 1),
    );
    const isWhole = !request.prune && !request.buckets;
    const sure =
      isWhole &&
      !isAdded &&
      rows &&
      source.format === written.format &&
      (keepsSchema || source.format === "json")
        ? rows.rows.min
        : 0;
    // A CSV row of one null leaves no line.
    const mayBeBlank =
      written.format === "csv" &&
      rows &&
      data.length === 1 &&
      data.every((each) => columnOf(each, rows).mayBeNull);
    const hasBytes =
      isWhole &&
      rows !== undefined &&
      ((rows.rows.min > 0 && !mayBeBlank) || (keepsSchema && bounds(files).min > 0));
    const most = isAdded ? Infinity : bounds(files).max + Math.floor(written.mostBytes / smallest);
    // Without rows there is no folder for a value, and a file of text likely has no bytes.
    const isEmpty =
      rows !== undefined &&
      rows.rows.likely < 1 / 2 &&
      (likelyOf(files) === 0 ||
        (["json", "csv", "text"].includes(written.format) && behaves(request, "scansDropEmptyFiles")));
    const bucketShare =
      request.buckets?.kind === "known" && output?.buckets
        ? request.buckets.value.size / output.buckets
        : Infinity;
    const likely = isEmpty
      ? 0
      : Number.isNaN(likelyOf(files) + fileBytes)
        ? NaN
        : Math.min(likelyOf(planned.partitions), Math.ceil(Math.max(1, likelyOf(files)) * bucketShare));
    const share = read.length / folders.length;
    const held =
      rows && amount(sure, keepsSchema && !isAdded ? rows.rows.max : Infinity, rows.rows.likely * share);
    const contents = (fields: readonly Field[]): ScanContents => {
      const sources = fields.map((field) =>
        keepsSchema && !isAdded
          ? data.find((each) => each.name === field.name && isSameType(each.type, field.type))
          : undefined,
      );
      const sample = rows && keepsSchema && !isAdded && isWhole ? certainRows(rows, sources) : [];
      return {
        parts: [
          { values: [], presence: "sure", files: [{ path: name, size: 0, rows: held ?? ANY_SIZE, sample }] },
        ],
        columns: fields.map((field, index) => factsOf(field, sources[index], rows, isWhole)),
        basis: `what ${describeOrigin(written.origin)} writes`,
        isLoading: false,
      };
    };
    return {
      partitions:
        planned.partitions.kind === "unknown"
          ? planned.partitions
          : countFrom(bounded(Number(hasBytes), most, likely), reason),
      sizeInBytes: amount(0, isAdded ? Infinity : written.mostBytes, likelyOf(files) * fileBytes),
      contents: keys.length === 0 ? contents : undefined,
      likelyRows: held?.likely,
      detail: "written by the job",
      blocks: () =>
        Number.isNaN(likely)
          ? []
          : [
              paragraph(
                `The write on ${describeOrigin(written.origin)} leaves ${formatCount(files, "file")} of ≈ ${formatBytes(fileBytes)}.`,
              ),
            ],
    };
  }
  return {
    name,
    identity: `written ${written.id} ${JSON.stringify([name, stated?.fields, [...(source.options ?? [newId()])]])}`,
    schema,
    partitionColumns,
    readsFields: readsFields(source),
    scan,
  };
}

export const TEXT_SCHEMA: Schema = { fields: [{ name: "value", type: TYPES.string }] };

/** The sampled rows that are surely written, with these of their columns. */
function certainRows(rows: Rows, columns: readonly (Attribute | undefined)[]): Row[] {
  const vectors = columns.map((column) => column && rows.valuesOf(column));
  return rows.sample.certain.flatMap((isCertain, row) =>
    isCertain ? [vectors.map((vector) => vector?.[row])] : [],
  );
}

function factsOf(
  field: Field,
  source: Attribute | undefined,
  rows: Rows | undefined,
  isWhole: boolean,
): ColumnFacts {
  const { distinct, bytes, mayBeNull } =
    source && rows
      ? columnOf(source, rows)
      : assumedColumn(newAttribute(field.name, field.type), rows?.rows ?? ANY_SIZE);
  return {
    distinct: isWhole ? distinct : amount(0, distinct.max, distinct.likely),
    bytes,
    nulls: mayBeNull ? amount(0, Infinity, 0) : exactly(0),
  };
}

/** An element of a collection is taken to need this many bytes as a line. */
const ASSUMED_ELEMENT_BYTES = 8;

/** What `saveAsTextFile` leaves: a file for each partition, with about as much as the RDD's sources hold. */
export function writtenText(rdd: Dataset, origin: Origin): Written {
  const { bytes, elements } = weightOf(rdd);
  const fileBytes = (bytes + elements * ASSUMED_ELEMENT_BYTES) / likelyOf(rdd.partitions) || NaN;
  return {
    id: newId(),
    format: "text",
    files: rdd.partitions,
    fileBytes,
    mostBytes: Infinity,
    isAdded: false,
    origin,
  };
}

function fitsInt(key: Expression, rows: Rows | undefined): boolean {
  if (key.type.kind !== "long") return isIntegral(key.type);
  const range = rows && columnOf(key, rows).range;
  return range !== undefined && range.min >= -(2 ** 31) && range.max < 2 ** 31;
}
