import type { Settings } from "../../cluster/settings";
import type { Field } from "../../data/types";
import type { Environment } from "../../environment";
import type { FileEntry } from "../../files/file-view";
import { escapeGlob } from "../../files/glob-pattern";
import { childPath, resolvePath } from "../../files/path";
import type { SplitRequest } from "../../files/splits";
import { isTableFormat, type PartitionField, type TableFormat } from "../../files/table-log";
import { walk, type Walk } from "../../files/walk";
import { giveUp, known, type Maybe, need } from "../../reason";
import { TYPES } from "../values/data-types";
import { isHiddenFromSql } from "./data-files";
import { refuseStreamOutput } from "./file-index";
import { shortFormat } from "./file-formats";
import { unescapeName } from "./partition-discovery";
import type { ScanFolder } from "./scan-contents";

export interface Table {
  /** "db.name", in lower case. */
  readonly name: string;
  /** Undefined where only the files tell. */
  readonly dataColumns: readonly Field[] | undefined;
  readonly partitionColumns: readonly Field[];
  /** All of them, in the order in which DDL lists them. */
  readonly columns?: readonly Field[];
  /** A Hive table has the simple name of its InputFormat, and a Spark table the name after USING. */
  readonly storage:
    | { readonly kind: "hive"; readonly inputFormat: string; readonly hasUnknownSerde?: boolean }
    | { readonly kind: "source"; readonly provider: string };
  /** Iceberg's PARTITIONED BY, which may transform its columns. */
  readonly partitioning?: readonly PartitionField[];
  /** What the job's own ALTER TABLE has set, which a table's log does not show yet. */
  readonly changedProperties?: ReadonlyMap<string, string>;
  /** Catalyst's size of all of it, where that has been collected. */
  readonly sizeInBytes?: number;
  /** As written, or inside the warehouse. */
  readonly location: string;
  /** Those of ALTER TABLE ADD PARTITION. */
  readonly addedPartitions: readonly AddedPartition[];
  /** Those of ALTER TABLE DROP PARTITION: for each partition column a value, or undefined for any. */
  readonly droppedPartitions?: readonly (readonly (string | undefined)[])[];
  /** Whether the key=value folders under its location count as partitions too. */
  readonly isRepaired: boolean;
  /** The job has just made it, so whatever lies in its folder now is gone by then. */
  readonly isEmpty?: boolean;
  readonly buckets?: { readonly count: number; readonly columns: readonly string[] };
  /** TBLPROPERTIES and OPTIONS, by keys in lower case. */
  readonly properties: ReadonlyMap<string, string>;
  /** OPTIONS alone, which its reads and writes take for their own. */
  readonly options?: ReadonlyMap<string, string>;
  /** Where it is known from, for the hover's footer. */
  readonly provenance: string;
}

export interface AddedPartition {
  readonly values: readonly string[];
  readonly location?: string;
}

/** The InputFormat behind each word of STORED AS. */
export const STORED_AS: Readonly<Record<string, string>> = {
  textfile: "TextInputFormat",
  jsonfile: "TextInputFormat",
  sequencefile: "SequenceFileInputFormat",
  rcfile: "RCFileInputFormat",
  orc: "OrcInputFormat",
  parquet: "MapredParquetInputFormat",
  avro: "AvroContainerInputFormat",
};

/** How the InputFormats that follow `FileInputFormat.getSplits` cut their files. */
export const SPLIT_FORMATS: Readonly<Record<string, SplitRequest["format"] | undefined>> = {
  TextInputFormat: "text",
  SequenceFileInputFormat: "sequence",
  RCFileInputFormat: "rcfile",
  MapredParquetInputFormat: "fixed",
  AvroContainerInputFormat: "fixed",
};

/** Undefined for a table without a log. */
export function tableFormatOf({ storage }: Pick<Table, "storage">): TableFormat | undefined {
  const format = storage.kind === "source" ? shortFormat(storage.provider) : "";
  return isTableFormat(format) ? format : undefined;
}

export const NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

/** One folder for each partition of a table, or its own folder if it has none. */
export function tableFolders(table: Table, hadoop: Settings, environment: Environment): Maybe<ScanFolder[]> {
  if (table.isEmpty) return known([]);
  return walk(environment.files, (storage) => {
    const resolve = (written: string): string =>
      need(resolvePath(written, environment.workingDirectory, hadoop));
    const root = resolve(table.location);
    const elsewhere = table.addedPartitions.flatMap(({ location }) =>
      location?.includes(":/") && !location.startsWith(`${table.location}/`) ? resolve(location) : [],
    );
    environment.files.expect?.([root, ...elsewhere].map(escapeGlob), hadoop);
    const listed = (path: string): readonly FileEntry[] => storage.list(path) ?? missing(table, path);
    if (table.partitionColumns.length === 0) return [{ path: root, values: [], files: listed(root) }];

    const added = table.addedPartitions.map(({ values, location }) => {
      const inside = values
        .map((value, index) => `${table.partitionColumns[index]?.name}=${value}`)
        .join("/");
      const path =
        location === undefined
          ? childPath(root, inside)
          : resolve(isRelative(location) ? childPath(root, location) : location);
      // ADD PARTITION makes the folder where there is none.
      return {
        path,
        values: values.map((value) => (value === NULL_PARTITION ? null : value)),
        files: storage.list(path) ?? [],
      };
    });
    if (table.isRepaired && added.length === 0) listed(root);
    if (table.storage.kind === "source" && table.isRepaired)
      refuseStreamOutput(root, storage.list(root) ?? []);
    const found = table.isRepaired ? discover(storage, root, table.partitionColumns, []) : [];
    const taken = new Set(added.map(({ values }) => values.join("/")));
    const isDropped = ({ values }: ScanFolder): boolean =>
      table.droppedPartitions?.some((spec) => matchesSpec(values, spec)) ?? false;
    return [...added, ...found.filter((folder) => !taken.has(folder.values.join("/")) && !isDropped(folder))];
  });
}

/** The locations of the partitions that do not lie in the table's own folder. */
export function foldersElsewhere({ addedPartitions, location: root }: Table): string[] {
  return addedPartitions.flatMap(({ location }) =>
    location && !isRelative(location) && !location.startsWith(`${root}/`) ? location : [],
  );
}

/** Of a LOCATION. */
export function isRelative(location: string): boolean {
  return !/^(\/|\w+:)/.test(location);
}

export function matchesSpec(
  values: readonly (string | null)[],
  spec: readonly (string | undefined)[],
): boolean {
  return spec.every((value, index) => value === undefined || value === (values[index] ?? NULL_PARTITION));
}

function discover(
  storage: Walk,
  path: string,
  columns: readonly Field[],
  values: readonly (string | null)[],
): ScanFolder[] {
  const files = storage.list(path) ?? [];
  const next = columns[values.length];
  if (!next) return [{ path, values, files }];
  const prefix = `${next.name.toLowerCase()}=`;
  return files.flatMap(({ kind, name }) => {
    if (kind !== "folder" || !name.toLowerCase().startsWith(prefix)) return [];
    const value = unescapeName(name.slice(prefix.length));
    return discover(storage, childPath(path, name), columns, [
      ...values,
      value === NULL_PARTITION ? null : value,
    ]);
  });
}

function missing({ name }: Table, path: string): never {
  return giveUp({
    text: `The table ${name} has its files in ${path}, which does not exist here`,
    label: "table's files not found",
    remedy: "Set spark.sql.warehouse.dir, give the table a LOCATION, or add a listing",
  });
}

/** A table that only its folder tells of: key=value subfolders are partitions, and names hint at the format. */
export function tableInFolder(
  name: string,
  location: string,
  environment: Environment,
): Maybe<Table | undefined> {
  return walk(environment.files, (storage) => {
    const partitionColumns: Field[] = [];
    let [folder, entries] = [location, storage.list(location)];
    if (!entries) return undefined;
    const provider = loggedProviderIn(storage, location, entries);
    const plain = {
      name,
      location,
      partitionColumns,
      dataColumns: undefined,
      addedPartitions: [],
      isRepaired: true,
      properties: new Map(),
    };
    if (provider)
      return {
        ...plain,
        storage: { kind: "source", provider },
        provenance: `assumed: the table is ${provider}, going by its folder; no DDL declares it`,
      };
    refuseStreamOutput(location, entries);
    for (;;) {
      const visible: readonly FileEntry[] = entries.filter((entry) => !isHiddenFromSql(entry.name));
      const deeper = visible.find((entry) => entry.kind === "folder" && entry.name.includes("="));
      if (!deeper) return { ...plain, ...guessStorage(visible[0]?.name ?? "") };
      partitionColumns.push({ name: deeper.name.slice(0, deeper.name.indexOf("=")), type: TYPES.string });
      folder = childPath(folder, deeper.name);
      entries = storage.list(folder) ?? [];
    }
  });
}

/** The format of a table whose own records say which of its files count. */
function loggedProviderIn(storage: Walk, folder: string, entries: readonly FileEntry[]): string | undefined {
  const has = (wanted: string): boolean =>
    entries.some(({ kind, name }) => kind === "folder" && name === wanted);
  if (has("_delta_log")) return "delta";
  if (has(".hoodie")) return "hudi";
  if (has("snapshot") && has("schema")) return "paimon";
  const metadata = has("metadata") ? storage.list(childPath(folder, "metadata")) : undefined;
  return metadata?.some(({ name }) => name.includes(".metadata.json")) ? "iceberg" : undefined;
}

function guessStorage(fileName: string): Pick<Table, "storage" | "provenance"> {
  const provider = /\.(parquet|orc)$|-c\d{3}\.(csv|json)/.exec(fileName)?.slice(1).find(Boolean);
  const storage = provider
    ? ({ kind: "source", provider } as const)
    : ({ kind: "hive", inputFormat: "TextInputFormat" } as const);
  return {
    storage,
    provenance: `assumed: the table is ${provider ?? "TEXTFILE"}, going by its files' names; no DDL declares it`,
  };
}
