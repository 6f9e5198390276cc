import { HADOOP_KEYS } from "../cluster/hadoop-settings";
import { BOOLEAN, readSetting } from "../cluster/read-setting";
import type { Settings } from "../cluster/settings";
import { anyOf, exact, sum, type Count } from "../count";
import type { Environment } from "../environment";
import { blockSizeOf } from "../files/block-size";
import { canSplitFile, findCodec } from "../files/codecs";
import { countCombined } from "../files/combine";
import { escapeGlob } from "../files/glob-pattern";
import { groupOf, inputOf, listInput, type FileGroup, type InputFiles } from "../files/input-files";
import { planSplits } from "../files/splits";
import type { Pruned } from "../frames/scans/pruning";
import type { ScanFolder } from "../frames/scans/scan-contents";
import { SPLIT_FORMATS, type Table } from "../frames/scans/table";
import { attempt, giveUp, need } from "../reason";
import { has } from "../versions";

/** One MapReduce job of Hive's own. */
export interface HiveJob {
  readonly inputs: readonly { readonly table: Table; readonly pruned: Pruned<ScanFolder> }[];
  readonly hadoop: Settings;
  readonly environment: Environment;
}

/** One table's share of a job, with the files of each of its folders. */
interface Listed {
  readonly table: Table;
  readonly folders: readonly InputFiles[];
}

const HIVE_MAX_SPLIT = 256_000_000;

/** The Hive that comes with the Spark release. */
export function hiveVersionOf({ sparkVersion }: Environment): "1.2" | "2.3" {
  return has(sparkVersion.value, "bundlesHive2") ? "2.3" : "1.2";
}

/** `HiveInputFormat.getSplits`. */
export function plainMappers(job: HiveJob): Count {
  return overPrunings(job, (listed) => plain(listed, job));
}

/** `CombineHiveInputFormat.getSplits`. */
export function combinedMappers(job: HiveJob): Count {
  return overPrunings(job, (listed) => {
    if (fallsBack(listed, job)) return plain(listed, job);
    const keepsApart = flag(job, "hive.mapper.cannot.span.multiple.partitions");
    const pools = listed.flatMap(({ table, folders }) =>
      (keepsApart ? folders.map((each) => [each]) : [folders]).map((pool) => ({ table, pool })),
    );
    return sum(
      pools.map(({ table, pool }) =>
        table.properties.get("transactional") === "true" ? giveUp(ACID) : combined(table, merged(pool), job),
      ),
    );
  });
}

const ACID = {
  text: "An ACID table opts out of combining, and ORC plans its splits by the stripes in its files",
  label: "ORC decides",
};

function overPrunings(job: HiveJob, count: (listed: readonly Listed[]) => Count): Count {
  const doubt = job.inputs.find(({ pruned }) => pruned.doubtful.length > 0)?.pruned.reason;
  const result = attempt(() => {
    const [fewest, most] = [false, true].map((withDoubtful) =>
      count(
        job.inputs.map(({ table, pruned }) => ({
          table,
          folders: list([...pruned.kept, ...(withDoubtful ? pruned.doubtful : [])], table, job),
        })),
      ),
    ) as [Count, Count];
    return doubt ? anyOf([fewest, most], doubt) : most;
  });
  return result.kind === "known" ? result.value : result;
}

/** Hive puts an empty file in the place of a folder without files, and of a table without partitions to read. */
function list(folders: readonly ScanFolder[], table: Table, job: HiveJob): InputFiles[] {
  const subfolders = flag(job, HADOOP_KEYS.recursive.name) ? "descend" : "refuse";
  const dummy = (folder: string): InputFiles =>
    inputOf([groupOf(folder, [{ kind: "file", name: "emptyFile", size: 0 }])]);
  if (folders.length === 0) return [dummy(table.location)];
  return folders.map(({ path, files }) => {
    const input = need(listInput(files.length === 0 ? [] : [escapeGlob(path)], subfolders, job.environment));
    return input.fileCount > 0 ? input : dummy(path);
  });
}

function merged(folders: readonly InputFiles[]): InputFiles {
  return inputOf(folders.flatMap(({ groups }): readonly FileGroup[] => groups));
}

function flag({ hadoop }: HiveJob, name: string): boolean {
  return need(readSetting(hadoop, { name, type: BOOLEAN }, false)).value;
}

function inputFormatOf({ storage }: Table): string {
  return storage.kind === "hive"
    ? storage.inputFormat
    : giveUp({ text: "Hive cannot read a table that Spark declared with USING", label: "not a Hive table" });
}

function plain(listed: readonly Listed[], { hadoop, environment }: HiveJob): Count {
  const perFolder = Math.floor(
    need(readSetting(hadoop, HADOOP_KEYS.maps, 2)).value / listed.flatMap(({ folders }) => folders).length,
  );
  const counts = listed.map(({ table, folders }) => {
    const name = inputFormatOf(table);
    const own =
      SPLIT_FORMATS[name] ??
      giveUp({ text: `${name} makes its own splits, which only running it shows`, label: `${name} decides` });
    const skipsLines = ["header", "footer"].some(
      (end) => Number(table.properties.get(`skip.${end}.line.count`)) > 0,
    );
    const api = { kind: "old", minPartitions: exact(folders.length * perFolder) } as const;
    return need(
      planSplits({
        input: merged(folders),
        api,
        format: skipsLines ? "whole" : own,
        dropsEmpty: false,
        hadoop,
        environment,
      }),
    ).count;
  });
  return sum(counts);
}

function fallsBack(listed: readonly Listed[], job: HiveJob): boolean {
  const { environment } = job;
  if (listed.some(({ table }) => inputFormatOf(table) === "SymlinkTextInputFormat")) return true;
  if (hiveVersionOf(environment) !== "1.2" || flag(job, "hive.hadoop.supports.splittable.combineinputformat"))
    return false;
  const isCompressed = ({ files }: FileGroup): boolean =>
    files.some(({ name }) => need(findCodec(name, job.hadoop, environment.sparkVersion.value)));
  return listed.some(
    ({ table, folders }) =>
      inputFormatOf(table) === "TextInputFormat" && merged(folders).groups.some(isCompressed),
  );
}

function combined(table: Table, input: InputFiles, { hadoop, environment }: HiveJob): Count {
  inputFormatOf(table);
  const minSize = need(readSetting(hadoop, HADOOP_KEYS.minSize, 1)).value;
  return countCombined({
    input,
    maxSize: need(readSetting(hadoop, HADOOP_KEYS.maxSize, HIVE_MAX_SPLIT)).value || minSize,
    minSizePerNode: need(readSetting(hadoop, HADOOP_KEYS.minSizePerNode, 1)).value || minSize,
    keepsEmptyFiles: hiveVersionOf(environment) === "1.2",
    canSplit: ({ name }) => need(canSplitFile(name, hadoop, environment.sparkVersion.value)),
    blockSize: (folder) => need(blockSizeOf(folder, hadoop, environment.files)).value,
  });
}
