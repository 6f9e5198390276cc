import { fieldsOfStored } from "../../../shared/engine/data/stored-types";
import type { Environment } from "../../../shared/engine/environment";
import type { CollectedTable } from "../../../shared/engine/files/collected-table";
import { LOADING } from "../../../shared/engine/files/file-view";
import type { Table } from "../../../shared/engine/frames/scans/table";
import type { Origin } from "../../../shared/engine/reason";
import { viewQuery, type Entry } from "./catalog";
import type { SqlInputs } from "./syntax/grammar";
import { parseSql } from "./syntax/parse";
import { grammarOf, query } from "./syntax/queries";

/** What a collected snapshot says of a table or a view. It wins over DDL, since it is the catalog's own word. */
export function collectedEntry(
  key: string,
  { files }: Environment,
  inputs: SqlInputs,
  origin: Origin,
): Entry | undefined {
  const lookup = files.table?.(key);
  if (!lookup || lookup.kind === "missing") return undefined;
  if (lookup.kind !== "found")
    return { kind: "unknown", reason: lookup.kind === "loading" ? LOADING : lookup.reason };
  const collected = lookup.value;
  if (collected.kind === "table") return { kind: "table", table: tableOf(key, collected) };
  const { text, namespace, columns } = collected;
  const inNamespace: SqlInputs["table"] = (name, ...rest) =>
    inputs.table(name.length === 1 ? [...namespace, ...name] : name, ...rest);
  const body = parseSql(
    text,
    (cursor) => query(grammarOf(cursor, { ...inputs, table: inNamespace })),
    origin,
  );
  return body.kind === "known" ? { kind: "view", query: viewQuery(body.value, columns) } : body;
}

function tableOf(name: string, collected: CollectedTable & { kind: "table" }): Table {
  const {
    provider,
    inputFormat = "",
    location,
    partitions,
    buckets,
    properties,
    sizeInBytes,
    provenance,
  } = collected;
  const fields = fieldsOfStored(collected.fields);
  const partitionColumns = collected.partitionColumns.flatMap((key) =>
    fields.filter((field) => field.name === key),
  );
  return {
    name,
    dataColumns: fields.filter((field) => !partitionColumns.includes(field)),
    partitionColumns,
    storage:
      provider === "hive"
        ? {
            kind: "hive",
            inputFormat: inputFormat.slice(inputFormat.lastIndexOf(".") + 1),
            hasUnknownSerde: true,
          }
        : { kind: "source", provider },
    location,
    addedPartitions: partitions ?? [],
    isRepaired: partitions === undefined,
    buckets,
    properties,
    options: properties,
    sizeInBytes,
    provenance,
  };
}
