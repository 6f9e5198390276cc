import type { Setting, Settings } from "../../cluster/settings";
import { ensured } from "../../maps";
import type { Reason } from "../../reason";
import { SQL_KEYS, type SqlConf } from "./settings";

/** After "spark.sql.". These change names, time zones, encodings, logging or other engines' work, and no plan. */
const HARMLESS = `session. warehouse.dir catalogImplementation catalog. defaultCatalog
  sources.commitProtocolClass sources.outputCommitterClass parquet. orc. avro. csv. json. streaming.
  execution.arrow. execution.pandas. execution.pyspark. execution.pythonUDF. pyspark. repl. debug. ui. redaction. codegen. hive. thriftServer.
  broadcastTimeout crossJoin.enabled storeAssignmentPolicy datetime. mapKeyDedupPolicy parser.quotedRegexColumnNames globalTempDatabase
  legacy.timeParserPolicy legacy.parquet. legacy.avro. legacy.allowUntypedScalaUDF legacy.sizeOfNull
  legacy.allowCreatingManagedTableUsingNonemptyLocation legacy.allowNonEmptyLocationInCTAS legacy.allowNegativeScaleOfDecimal
  inMemoryColumnarStorage. files.ignoreCorruptFiles files.ignoreMissingFiles pivotMaxValues maxPlanStringLength maxMetadataStringLength
  analyzer. tungsten.enabled windowExec. sortMergeJoinExec. objectHashAggregate. queryExecutionListeners
  adaptive.logLevel adaptive.fetchShuffleBlocksInBatch planChangeLog. autoBroadcastJoinTimeout execution.sortBeforeRepartition
  iceberg.distribution-mode iceberg.advisory-partition-size iceberg.vectorization. iceberg.check-nullability iceberg.check-ordering
  iceberg.compression-codec iceberg.locality. iceberg.merge-schema
  scripting.enabled statistics.histogram. artifact. timestampType join.preferSortMergeJoin`.split(/\s+/);

/** These change only how a join is planned. */
const OF_JOINS =
  `cbo. join. bucketing.coalesceBucketsInJoin. optimizer.runtime.bloomFilter. optimizer.runtimeFilter.
  optimizer.dynamicPartitionPruning. adaptive.skewJoin. adaptive.maxShuffledHashJoinLocalMapThreshold
  adaptive.nonEmptyPartitionRatioForBroadcastJoin shuffledHashJoinFactor`.split(/\s+/);

/** Extensions that plan only their own tables. */
const HARMLESS_EXTENSIONS = /^(io\.delta\.|org\.apache\.iceberg\.|org\.apache\.spark\.sql\.hudi\.)/;

/** Settings that are not modelled, with the value under which they change nothing. */
const NEUTRAL_VALUES: Readonly<Record<string, string>> = {
  "cbo.enabled": "false",
  "cbo.joinReorder.enabled": "false",
  "adaptive.forceApply": "false",
  "adaptive.forceOptimizeSkewedJoin": "false",
  "hive.manageFilesourcePartitions": "true",
};

const PREFIX = "spark.sql.";
const MODELLED = new Set(Object.values(SQL_KEYS).map(({ name }) => name));
const remembered = new WeakMap<Settings, [string, Setting][]>();

function unmodelledIn(settings: Settings): [string, Setting][] {
  return ensured(remembered, settings, () =>
    [...settings.entries].filter((entry) => mayChangePlans(...entry)),
  );
}

/** Why a plan may be other than we work out: a `spark.sql.*` setting that is neither modelled nor known to be harmless to it. */
export function unmodelledSetting({ settings }: SqlConf, mayJoin: () => boolean): Reason | undefined {
  const found = unmodelledIn(settings).find(
    ([key]) => !isListed(OF_JOINS, key.slice(PREFIX.length)) || mayJoin(),
  );
  return found && reasonFor(...found);
}

function isListed(list: readonly string[], name: string): boolean {
  return list.some((each) => (each.endsWith(".") ? name.startsWith(each) : name === each));
}

function mayChangePlans(key: string, { value }: Setting): boolean {
  if (!key.startsWith(PREFIX) || MODELLED.has(key)) return false;
  const name = key.slice(PREFIX.length);
  const text = value.kind === "known" ? value.value.trim() : undefined;
  if (name === "extensions") return !text?.split(",").every((each) => HARMLESS_EXTENSIONS.test(each.trim()));
  if (Object.hasOwn(NEUTRAL_VALUES, name)) return text?.toLowerCase() !== NEUTRAL_VALUES[name];
  return !isListed(HARMLESS, name);
}

function reasonFor(key: string, { source }: Setting): Reason {
  return {
    text: `What ${key} does to a plan is not modelled, so the estimate leaves it out`,
    label: `${key.slice(PREFIX.length)} is set`,
    origin: source.kind === "code" ? source.origin : undefined,
    remedy: "Check its spelling, or compare with the event log of a run",
  };
}
