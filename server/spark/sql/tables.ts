import {
  matchesSpec,
  tableFormatOf,
  type AddedPartition,
  type Table,
} from "../../../shared/engine/frames/scans/table";
import type { TableChange } from "./syntax/definitions";
import type { PartitionSpec, TableDefinition } from "./syntax/table-definitions";
import { GAP } from "./syntax/tokens";

/** The table that CREATE TABLE declares. `model` is that of LIKE, and `base` gives what neither says. */
export function tableOf(
  definition: TableDefinition,
  base: Pick<Table, "name" | "location" | "provenance" | "isRepaired" | "storage">,
  model?: Table,
): Table {
  const { columns, storage, location, buckets, properties } = definition;
  const partitionColumns = model?.partitionColumns ?? definition.partitionColumns;
  return {
    ...base,
    dataColumns: model
      ? model.dataColumns
      : columns.length > 0
        ? columns.filter((each) => !partitionColumns.includes(each))
        : undefined,
    partitionColumns,
    columns: model
      ? model.columns
      : columns.length > 0
        ? [...new Set([...columns, ...partitionColumns])]
        : undefined,
    partitioning: model?.partitioning ?? definition.partitioning,
    storage: storage ?? model?.storage ?? base.storage,
    location: location ?? base.location,
    addedPartitions: [],
    properties: new Map([...(model?.properties ?? []), ...properties]),
    options: new Map([...(model?.options ?? []), ...(definition.options ?? [])]),
    buckets: buckets ?? bucketsAmong(definition.partitioning) ?? model?.buckets,
  };
}

/** `PARTITIONED BY (bucket(n, key))` is another spelling of `CLUSTERED BY`. */
function bucketsAmong(fields: TableDefinition["partitioning"] = []): Table["buckets"] {
  const field = fields.find(({ transform }) => transform.startsWith("bucket["));
  return field && { count: Number(field.transform.replace(/\D/g, "")), columns: [field.source.join(".")] };
}

/** The table after ALTER TABLE. Undefined where the change is not modelled, or is not known in full. */
export function changedTable(table: Table, change: TableChange): Table | undefined {
  const valuesOf = (spec: PartitionSpec): (string | undefined)[] =>
    table.partitionColumns.map(({ name }) => spec.get(name.toLowerCase()));
  const partitionOf = (spec: PartitionSpec, location?: string): AddedPartition => ({
    values: valuesOf(spec).map((value) => value ?? ""),
    location,
  });
  const isListed = (values: readonly string[]): boolean =>
    table.addedPartitions.some((each) => matchesSpec(each.values, values));
  if (hasGap(change)) return undefined;
  if (tableFormatOf(table)) return changedLoggedTable(table, change);
  switch (change.kind) {
    case "add": {
      const added = change.partitions.map(({ spec, location }) => partitionOf(spec, location));
      return {
        ...table,
        addedPartitions: [...table.addedPartitions, ...added.filter(({ values }) => !isListed(values))],
      };
    }
    case "drop": {
      const specs = change.specs.map(valuesOf);
      const addedPartitions = table.addedPartitions.filter(
        ({ values }) => !specs.some((spec) => matchesSpec(values, spec)),
      );
      return { ...table, addedPartitions, droppedPartitions: [...(table.droppedPartitions ?? []), ...specs] };
    }
    case "move": {
      if (!change.spec) return { ...table, location: change.location };
      const moved = partitionOf(change.spec, change.location);
      return {
        ...table,
        addedPartitions: [
          ...table.addedPartitions.filter(({ values }) => !matchesSpec(values, moved.values)),
          moved,
        ],
      };
    }
    case "format":
      // Partitions keep the format that they were made with.
      return table.partitionColumns.length > 0 && (table.addedPartitions.length > 0 || table.isRepaired)
        ? undefined
        : { ...table, storage: { kind: "hive", inputFormat: change.inputFormat, hasUnknownSerde: true } };
    case "columns":
      return { ...table, dataColumns: table.dataColumns && [...table.dataColumns, ...change.columns] };
    case "properties":
      return {
        ...table,
        // Partitions keep their separators too.
        storage:
          table.storage.kind === "hive" && change.areOptions && table.partitionColumns.length > 0
            ? { ...table.storage, hasUnknownSerde: true }
            : table.storage,
        properties: new Map([...table.properties, ...change.properties]),
        options: change.areOptions
          ? new Map([...(table.options ?? []), ...change.properties])
          : table.options,
      };
    case "repair":
      return { ...table, isRepaired: true, droppedPartitions: undefined };
    case "harmless":
      return table;
    default:
      return undefined;
  }
}

/** Any other change is a commit, which the log on disk does not have yet. */
function changedLoggedTable(table: Table, change: TableChange): Table | undefined {
  if (change.kind === "harmless" || change.kind === "repair") return table;
  const isPlain = ([key, value]: [string, string]): boolean =>
    !/^delta\.(dataskipping|columnmapping)/.test(key) && !`${key}${value}`.includes(GAP);
  if (change.kind !== "properties" || !change.properties.every(isPlain)) return undefined;
  return { ...table, changedProperties: new Map([...(table.changedProperties ?? []), ...change.properties]) };
}

export function hasGap(change: TableChange): boolean {
  return (
    change.kind !== "properties" &&
    JSON.stringify(change, (_, value: unknown) =>
      value instanceof Map ? [...(value as Map<string, string>)] : value,
    ).includes(GAP)
  );
}
