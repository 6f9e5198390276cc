import type { Settings } from "../../cluster/settings";
import type { DataSource } from "../../data/contents";
import { schemaOfFiles } from "../../data/file-schema";
import type { Field, Schema } from "../../data/types";
import { resolvePath } from "../../files/path";
import { giveUp, known, need, unknown } from "../../reason";
import { behaves, SQL_KEYS, type SqlConf, valueOf } from "../conf/settings";
import { typeName, TYPES } from "../values/data-types";
import { closingOver } from "../values/fingerprints";
import { hashOf, newId } from "../values/identities";
import { dataFilesOf, pathsOf } from "./data-files";
import { indexFiles, type FileIndex } from "./file-index";
import type { Splitting } from "./file-packing";
import { scanFiles, type FileLayout } from "./file-scan";
import type { Options } from "./jdbc";
import { readsFields, type Relation } from "./relation";

/** A read of files by a data source. */
export interface FileSource {
  readonly name: string;
  readonly index: FileIndex;
  readonly source: DataSource;
  /** The one that the job states, with any partition columns. */
  readonly schema?: Schema;
  readonly hadoop: Settings;
}

/** Follows `DataSource.resolveRelation`. */
export function fileRelation(
  { name, index, source, schema: stated, hadoop }: FileSource,
  splitting: Splitting,
  conf: SqlConf,
): Relation {
  const { environment } = conf.context;
  const version = environment.sparkVersion.value;
  const typed = (field: Field): Field => ({
    ...field,
    type:
      stated?.fields.find((each) => each.name.toLowerCase() === field.name.toLowerCase())?.type ??
      (stated?.open ? TYPES.unknown : field.type),
  });
  const partitionColumns = index.partitionColumns.map(typed);
  const listings = index.folders.map(({ path, files }) => dataFilesOf(path, files, version));
  const schema =
    stated ??
    (source.format === "binaryfile" ? BINARY_FILES : undefined) ??
    schemaOfFiles(listings.flatMap(pathsOf), source, { ...environment, conf: conf.settings });
  const layout: FileLayout = { folders: index.folders, partitionColumns, splitting, source, hadoop };
  const options = source.options ? [...source.options].sort().join() : newId();
  const identity = String(
    hashOf([
      source.format,
      // As it is written.
      behaves(conf, "pathsAreOptions") && name,
      options,
      typeName({ kind: "struct", fields: schema.fields }),
      ...listings.map(({ id }) => id),
    ]),
  );
  return {
    name,
    identity,
    readsFields: readsFields(source),
    schema,
    partitionColumns,
    scan: closingOver(layout, (request) => scanFiles(layout, request)),
  };
}

export function optionsOf({ options }: DataSource): Options {
  return (name) =>
    options
      ? known(options.get(name))
      : unknown({ text: "Some options of the read are not known", label: "unknown options" });
}

/** Only inside `attempt`. Lists what some paths hold, as the options of a read ask. */
export function indexOf(
  paths: readonly string[],
  option: Options,
  hadoop: Settings,
  conf: SqlConf,
): FileIndex {
  const { environment } = conf.context;
  const lookup = (name: string): string | undefined =>
    behaves(conf, "fileLookupOptions") ? need(option(name)) : undefined;
  if (lookup("modifiedbefore") ?? lookup("modifiedafter"))
    giveUp({
      text: "Files are chosen by the time of their last change, which listings do not keep",
      label: "not supported",
    });
  const basePath = need(option("basepath"));
  const options = {
    recursive: lookup("recursivefilelookup")?.toLowerCase() === "true",
    nameFilter: lookup("pathglobfilter"),
    basePath:
      basePath && need(resolvePath(basePath, environment.workingDirectory, { entries: hadoop.entries })),
    inferTypes: valueOf(conf, SQL_KEYS.inferPartitionTypes) !== false,
    keepsSpelling: behaves(conf, "foldersKeepTheirSpelling"),
  };
  environment.files.expect?.(paths, hadoop);
  return need(indexFiles(paths, options, environment));
}

const BINARY_FILES: Schema = {
  fields: [
    { name: "path", type: TYPES.string },
    { name: "modificationTime", type: TYPES.timestamp },
    { name: "length", type: TYPES.long },
    { name: "content", type: TYPES.binary },
  ],
};
