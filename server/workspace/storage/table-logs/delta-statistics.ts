import * as z from "zod/mini";
import { FIRST_SURE_DAY, FIRST_SURE_MICROS } from "../../../../shared/engine/data/exact-values";
import type { Bound, ColumnStatistics } from "../../../../shared/engine/files/table-log";
import { isCount } from "../data/file-bytes";
import { parseJson, shaped } from "./log-files";
import { DAY_MILLISECONDS } from "../../../../shared/engine/data/looks";

export interface DeltaColumn {
  readonly name: string;
  /** In data files, statistics and partition values. */
  readonly storedName: string;
  /** An array or a map is "nested". */
  readonly type: string | readonly DeltaColumn[];
  readonly generation?: string;
}

const STRUCT = z.object({
  fields: z.array(
    z.object({
      name: z.string(),
      type: z.union([z.string(), z.looseObject({ type: z.string() })]),
      metadata: z.optional(
        z.object({
          "delta.columnMapping.physicalName": z.optional(z.string()),
          "delta.generationExpression": z.optional(z.string()),
        }),
      ),
    }),
  ),
});

export function deltaColumns(schemaString: string, properties: ReadonlyMap<string, string>): DeltaColumn[] {
  const isMapped = (properties.get("delta.columnmapping.mode") ?? "none").toLowerCase() !== "none";
  const columnsOf = (json: unknown): DeltaColumn[] =>
    shaped(STRUCT, json, "its schema").fields.map(({ name, type, metadata }) => ({
      name,
      storedName: (isMapped && metadata?.["delta.columnMapping.physicalName"]) || name,
      type: typeof type === "string" ? type : type.type === "struct" ? columnsOf(type) : "nested",
      generation: metadata?.["delta.generationExpression"],
    }));
  return columnsOf(parseJson(schemaString, "its schema"));
}

interface Gathered extends ColumnStatistics {
  readonly stored: readonly string[];
  readonly boundOf: (json: unknown) => Bound;
  readonly min: (Bound | undefined)[];
  readonly max: (Bound | undefined)[];
  readonly nulls: (number | undefined)[];
}

const INDEXED_BY_DEFAULT = 32;

/** Gathers the files' statistics on those columns that the table now indexes: `StatisticsCollection.statsSchema`. */
export class DeltaStatistics {
  readonly columns: readonly Gathered[];

  constructor(dataColumns: readonly DeltaColumn[], properties: ReadonlyMap<string, string>) {
    const all = leavesOf(dataColumns, [], []);
    const listed = properties
      .get("delta.dataskippingstatscolumns")
      ?.toLowerCase()
      .replaceAll("`", "")
      .split(",");
    const count = Number(properties.get("delta.dataskippingnumindexedcols") ?? INDEXED_BY_DEFAULT);
    this.columns = listed
      ? all.filter(({ path }) => listed.some((name) => `${path.join(".")}.`.startsWith(`${name.trim()}.`)))
      : all.slice(0, count < 0 ? undefined : count);
  }

  /** Notes one file's statistics, and gives its rows. Like Delta, it takes damaged ones for none. */
  take(text: unknown, file: number): unknown {
    const { numRecords, minValues, maxValues, nullCount } = parsed(text);
    for (const { stored, boundOf, min, max, nulls } of this.columns) {
      const [least, most, count] = [at(minValues, stored), at(maxValues, stored), at(nullCount, stored)];
      min[file] = least === undefined ? least : boundOf(least);
      max[file] = most === undefined ? most : boundOf(most);
      nulls[file] = isCount(count) ? count : undefined;
    }
    return numRecords;
  }
}

function leavesOf(columns: readonly DeltaColumn[], above: string[], storedAbove: string[]): Gathered[] {
  return columns.flatMap(({ name, storedName, type }) => {
    const [path, stored] = [
      [...above, name.toLowerCase()],
      [...storedAbove, storedName],
    ];
    if (typeof type !== "string") return leavesOf(type, path, stored);
    return { path, stored, type, boundOf: boundReader(type), min: [], max: [], nulls: [] };
  });
}

function parsed(text: unknown): Readonly<Record<string, unknown>> {
  try {
    return (typeof text === "string" && (JSON.parse(text) as Record<string, unknown> | null)) || {};
  } catch (error) {
    if (error instanceof SyntaxError) return {};
    throw error;
  }
}

function at(json: unknown, path: readonly string[]): unknown {
  let value = json;
  for (const name of path) value = (value as Record<string, unknown> | null | undefined)?.[name];
  return value ?? undefined;
}

function boundReader(type: string): (json: unknown) => Bound {
  const from = (least: number, value: number): number => (value >= least ? value : NaN);
  if (/^(string|(var)?char)/.test(type)) return (json) => (typeof json === "string" ? json : NaN);
  if (type === "date")
    return (json) => from(FIRST_SURE_DAY, Date.parse(`${String(json)}T00:00Z`) / DAY_MILLISECONDS);
  if (type === "timestamp")
    return (json) =>
      /(Z|[+-]\d\d:\d\d)$/.test(String(json))
        ? from(FIRST_SURE_MICROS, Date.parse(String(json)) * 1000)
        : NaN;
  return (json) => (typeof json !== "number" ? NaN : type === "float" ? Math.fround(json) : json);
}
