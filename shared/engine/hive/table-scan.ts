import { HADOOP_KEYS, overlayHadoop } from "../cluster/hadoop-settings";
import { BOOLEAN, readOptional, readSetting } from "../cluster/read-setting";
import type { Settings } from "../cluster/settings";
import { anyOf, exact, largest, likelyOf, sum, withLikely, type Count } from "../count";
import { amount, type Amount } from "../data/amount";
import type { DataSource } from "../data/contents";
import { schemaOfFiles } from "../data/file-schema";
import { hiveSyntaxOf } from "../data/hive-text";
import type { Schema } from "../data/types";
import { paragraph, shortTable, type Block } from "../explanation";
import { escapeGlob } from "../files/glob-pattern";
import { listInput } from "../files/input-files";
import { explainSplits } from "../files/split-working";
import { planSplits, type Splits } from "../files/splits";
import { formatAmount, formatBytes, formatCount, formatNumber, plural } from "../format";
import { behaves, type SqlConf } from "../frames/conf/settings";
import { dataFilesOf, pathsOf } from "../frames/scans/data-files";
import { shortFormat, splittingOf } from "../frames/scans/file-formats";
import { fileRelation, indexOf, optionsOf } from "../frames/scans/file-relation";
import { scanFiles } from "../frames/scans/file-scan";
import { UNDECIDED, type Pruned } from "../frames/scans/pruning";
import {
  ANY_SIZE,
  prunedBy,
  unknownScan,
  type Relation,
  type Scan,
  type ScanRequest,
  readsFields,
} from "../frames/scans/relation";
import { contentsOfFolders, type ScanFolder } from "../frames/scans/scan-contents";
import { SPLIT_FORMATS, tableFolders, type Table } from "../frames/scans/table";
import { closingOver } from "../frames/values/fingerprints";
import { dropsEmptySplits, subfoldersOf } from "../rdd/file-reads";
import { attempt, giveUp, need, type Maybe } from "../reason";
import { combinedMappers, hiveVersionOf, plainMappers, type HiveJob } from "./mappers";

/** A table of the catalog as Spark reads it. `hadoop` gives the context's Hadoop configuration as it is then. */
export function tableRelation(table: Table, conf: SqlConf, hadoop: Settings): Relation {
  const { environment } = conf.context;
  const { name, storage, partitionColumns, dataColumns } = table;
  // Whether a table is converted is settled when the query is analysed.
  const provider = attempt(() => providerOf(table, conf));
  const settings = sqlHadoopSettings(hadoop, conf);
  const folders = tableFolders(table, settings, environment);
  const identity = `table ${name} ${table.location} ${table.addedPartitions.length} ${table.isRepaired}`;
  const buckets = storage.kind === "source" ? table.buckets : undefined;
  const format = provider.kind === "known" ? shortFormat(provider.value ?? "hive") : "hive";
  const source = { format, options: readOptionsOf(table, format) };
  const scan: Relation["scan"] = closingOver({ table, provider, source, folders, hadoop }, (request) => {
    const planned = attempt(() =>
      scanTable(
        table,
        need(provider) === undefined ? undefined : source,
        need(folders),
        sqlHadoopSettings(hadoop, request),
        request,
      ),
    );
    return planned.kind === "known" ? planned.value : unknownScan(planned.reason);
  });
  const plain =
    storage.kind === "source" && partitionColumns.length === 0
      ? attempt(() => unpartitioned(table, need(folders), source, settings, conf))
      : undefined;
  if (plain?.kind === "known") return { ...plain.value, identity, buckets };
  const inferred = (): Schema =>
    folders.kind === "unknown"
      ? { fields: [], open: folders.reason }
      : schemaOfFiles(
          folders.value.flatMap(({ path, files }) =>
            pathsOf(dataFilesOf(path, files, environment.sparkVersion.value)),
          ),
          source,
          environment,
        );
  return {
    name,
    identity,
    schema: dataColumns ? { fields: dataColumns } : inferred(),
    partitionColumns,
    buckets,
    readsFields: readsFields(source),
    scan: plain ? () => unknownScan(plain.reason) : scan,
  };
}

/** A Spark table without PARTITIONED BY is read like its path. Partitions that it infers with its schema count only once it is repaired. */
function unpartitioned(
  table: Table,
  folders: readonly ScanFolder[],
  source: DataSource,
  hadoop: Settings,
  conf: SqlConf,
): Relation {
  const found = indexOf(
    folders.map(({ path }) => escapeGlob(path)),
    optionsOf(source),
    hadoop,
    conf,
  );
  const schema = table.dataColumns && { fields: table.dataColumns };
  const relation = fileRelation(
    { name: table.name, index: found, source, schema, hadoop },
    need(splittingOf(source.format, optionsOf(source), conf.context.environment.sparkVersion.value)),
    conf,
  );
  const isManaged = !schema && found.partitionColumns.length > 0;
  return {
    ...relation,
    scan(request) {
      const scan = relation.scan(
        isManaged && !table.isRepaired
          ? { ...request, prune: () => ({ kept: [], doubtful: [], likely: [], reason: UNDECIDED }) }
          : request,
      );
      return {
        ...scan,
        table: { table, pruned: prunedBy(request, found.folders) },
        sizeInBytes: isManaged ? inMetastore(scan) : scan.sizeInBytes,
        assumptions: [table.provenance, ...(scan.assumptions ?? [])],
      };
    },
  };
}

/** The metastore's statistics stand in for the files' sizes, and a table may have none. */
function inMetastore({ bytes = NaN }: Scan): Amount {
  return amount(0, Infinity, bytes);
}

/** SQL reads see the session's settings, keys verbatim, over the context's Hadoop configuration. */
export function sqlHadoopSettings(hadoop: Settings, { settings }: SqlConf): Settings {
  return overlayHadoop(hadoop, settings);
}

function providerOf({ storage }: Table, conf: SqlConf): string | undefined {
  if (storage.kind === "source") return storage.provider;
  const converts = (format: string, fallback: boolean): boolean =>
    need(
      readSetting(
        conf.settings,
        { name: `spark.sql.hive.convertMetastore${format}`, type: BOOLEAN },
        fallback,
      ),
    ).value;
  if (storage.inputFormat === "MapredParquetInputFormat")
    return converts("Parquet", true) ? "parquet" : undefined;
  return storage.inputFormat === "OrcInputFormat" && converts("Orc", behaves(conf, "orcTablesAreConverted"))
    ? "orc"
    : undefined;
}

/** A Hive table that is converted hands on its SerDe's properties, and those of its own that name the format. */
function readOptionsOf({ storage, properties, options }: Table, format: string): ReadonlyMap<string, string> {
  if (storage.kind === "source") return options ?? properties;
  // The files of a transactional table hold changes, and not its rows.
  if (format === "hive" || properties.get("transactional")?.toLowerCase() === "true") return properties;
  return new Map([...properties].filter(([name]) => options?.has(name) || name.split(".").includes(format)));
}

function scanTable(
  table: Table,
  source: DataSource | undefined,
  folders: readonly ScanFolder[],
  hadoop: Settings,
  request: ScanRequest,
): Scan {
  const { environment } = request.context;
  const { partitionColumns, storage } = table;
  const pruned = prunedBy(request, folders);
  const provider = source?.format;
  const splitting =
    source && need(splittingOf(source.format, optionsOf(source), environment.sparkVersion.value));
  const planned = attempt(() =>
    splitting && source
      ? scanFiles({ folders, partitionColumns, splitting, source, hadoop }, request)
      : scanAsHadoopRdds(table, pruned, folders.length, hadoop, request),
  );
  // Hive may well read what Spark would refuse.
  const scan = planned.kind === "known" ? planned.value : unknownScan(planned.reason);
  const job: HiveJob = { inputs: [{ table, pruned }], hadoop, environment };
  const provenance = folders[0] && environment.files.provenance?.(folders[0].path);
  const converted = paragraph(
    `Spark reads this table with its own ${provider} reader, which packs files together.`,
  );
  return {
    ...scan,
    table: { table, pruned },
    sizeInBytes: inMetastore(scan),
    assumptions: [
      table.provenance,
      ...(provenance ? [provenance] : []),
      ...(partitionColumns.length > 0 && table.isRepaired ? [EVERY_FOLDER] : []),
    ],
    blocks: () =>
      storage.kind === "hive"
        ? [...comparison(scan.partitions, job), ...(provider ? [converted] : []), ...scan.blocks()]
        : scan.blocks(),
  };
}

const EVERY_FOLDER = "assumed: each key=value folder is a registered partition";

function comparison(tasks: Count, job: HiveJob): Block[] {
  const [combined, plain] = [combinedMappers(job), plainMappers(job)];
  return [
    paragraph(
      `Spark ${formatCount(tasks, "task")} · Hive with CombineHiveInputFormat ${formatCount(combined, "mapper")} · with HiveInputFormat ${formatAmount(plain)}`,
    ),
    paragraph(
      `Spark uses neither of Hive's planners, whatever hive.input.format says. The mappers are those of Hive ${hiveVersionOf(job.environment)} on MapReduce.`,
    ),
  ];
}

/** `HadoopTableReader`: one HadoopRDD for each partition, and their union. */
function scanAsHadoopRdds(
  table: Table,
  pruned: Pruned<ScanFolder>,
  all: number,
  hadoop: Settings,
  request: ScanRequest,
): Scan {
  const { context } = request;
  const format = splitFormatOf(table);
  const minPartitions = minSplitsOf(hadoop, request);
  const subfolders = subfoldersOf({ hadoop, context }, format === "sequence" ? "map-file" : "refuse");
  function splitsIn({ path, files }: ScanFolder): Splits {
    const input = need(
      listInput(files.length === 0 ? [] : [escapeGlob(path)], subfolders, context.environment),
    );
    return need(
      planSplits({
        input,
        api: { kind: "old", minPartitions },
        format,
        dropsEmpty: dropsEmptySplits(context),
        hadoop,
        environment: context.environment,
      }),
    );
  }
  const [kept, doubtful] = [pruned.kept.map(splitsIn), pruned.doubtful.map(splitsIn)];
  const [least, most] = [
    sum(kept.map(({ count }) => count)),
    sum([...kept, ...doubtful].map(({ count }) => count)),
  ];
  const folders = [...pruned.kept, ...pruned.doubtful];
  const splits = [...kept, ...doubtful];
  const row = (index: number): string[] => {
    const { input, count } = splits[index] as Splits;
    return [
      folders[index]?.values.join("/") ?? "",
      formatNumber(input.fileCount),
      formatBytes(input.totalBytes),
      formatAmount(count),
    ];
  };
  const hint = `minPartitions is ${formatAmount(minPartitions)}: 0 on a local master, so that files split by block, and else mapreduce.job.maps or 2.`;
  const isPartitioned = table.partitionColumns.length > 0;
  const fileCount = splits.reduce((total, { input }) => total + input.fileCount, 0);
  const bytes = splits.reduce((total, { input }) => total + input.totalBytes, 0);
  return {
    partitions:
      doubtful.length > 0
        ? withLikely(
            anyOf([least, most], pruned.reason),
            likelyOf(sum([least, ...pruned.likely.map((each) => splitsIn(each).count)])),
          )
        : most,
    sizeInBytes: ANY_SIZE,
    contents: (fields) =>
      contentsOfFolders(
        pruned,
        rowSourceOf(table, folders, bytes, { ...request, settings: hadoop }),
        fields,
        context.environment,
      ),
    bytes,
    splits,
    detail: isPartitioned
      ? `${formatNumber(folders.length)} of ${plural(all, "table partition")}`
      : plural(fileCount, "file"),
    blocks: () => [
      paragraph(
        `${isPartitioned ? "Each table partition is one HadoopRDD, and their splits add up" : "The table is one HadoopRDD"}. ${hint}`,
      ),
      ...(splits.length === 1 && splits[0]
        ? explainSplits(splits[0], false)
        : [shortTable(["partition", "files", "size", "splits"], splits.length, row)]),
    ],
  };
}

/** Rows are read where each is a line, of a file that lies in the folder itself. `bytes` are those that Hadoop lists. */
function rowSourceOf(
  { storage, properties, dataColumns }: Table,
  folders: readonly ScanFolder[],
  bytes: number,
  { settings, context }: SqlConf,
): DataSource {
  const version = context.environment.sparkVersion.value;
  const files = folders.flatMap(({ path, files }) => pathsOf(dataFilesOf(path, files, version)));
  const delimiter = readOptional(settings, HADOOP_KEYS.recordDelimiter);
  const isLines =
    storage.kind === "hive" &&
    storage.inputFormat === "TextInputFormat" &&
    !storage.hasUnknownSerde &&
    delimiter.kind === "known" &&
    !delimiter.value &&
    files.reduce((total, { size }) => total + size, 0) === bytes;
  return isLines && dataColumns && hiveSyntaxOf(properties)
    ? { format: "hive", options: properties, fields: dataColumns }
    : { format: "hive", options: undefined };
}

function splitFormatOf({ storage }: Table): NonNullable<(typeof SPLIT_FORMATS)[string]> {
  const name = storage.kind === "hive" ? storage.inputFormat : storage.provider;
  return (
    SPLIT_FORMATS[name] ??
    giveUp({ text: `${name} makes its own splits, which only running it shows`, label: `${name} decides` })
  );
}

function minSplitsOf(hadoop: Settings, { context }: SqlConf): Count {
  const onCluster = largest([
    exact(need(readSetting(hadoop, HADOOP_KEYS.maps, 2)).value),
    context.defaultMinPartitions,
  ]);
  const isLocal: Maybe<boolean> = context.isLocal;
  return isLocal.kind === "unknown"
    ? anyOf([exact(0), onCluster], isLocal.reason)
    : isLocal.value
      ? exact(0)
      : onCluster;
}
