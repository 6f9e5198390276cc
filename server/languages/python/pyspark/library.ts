import type { Reason } from "../../../../shared/engine/reason";
import { methods, type Declarations, type Method, type NativeObject } from "../../../machine/native";
import type { Value } from "../../../machine/value";
import type { SparkApi } from "../../../spark/api";
import { DELTA_MODULES } from "../../../spark/frames/delta-table";
import { OptionsValue } from "../../../spark/frames/options";
import { JVM_API, sparkLibrary } from "../../../spark/library";
import { scriptSession } from "../../../spark/notebooks/session";
import { TASK_MODULES } from "../../../spark/task-context";
import { ExceptionClass } from "../library/exceptions";
import {
  libraryModules,
  NativeClass,
  table,
  type Call,
  type Hint,
  type LibraryModule,
  type Members,
  type PythonLibrary,
  type Table,
} from "../library/object";
import { COLUMN_MEMBERS, WINDOW_CLASS, WINDOW_MEMBERS } from "./columns";
import { CONF_CLASS, CONF_MEMBERS, CONTEXT_CLASS, CONTEXT_MEMBERS, SOURCES } from "./context";
import { OPTION_MEMBERS, READER_MEMBERS, WRITER_MEMBERS } from "./files";
import { FRAME_MEMBERS, FRAME_TRANSFORMATIONS, GROUPED_MEMBERS } from "./frames";
import { FUNCTIONS_MODULE, UDF_MEMBERS } from "./functions";
import { GLUE_MODULES } from "./glue";
import { given, run } from "./jvm";
import { transformed } from "./ml";
import { likelyRowsOf } from "./pandas";
import { PORTABLE_HASH } from "./placement";
import { ACTIONS } from "./rdd-actions";
import { TRANSFORMATIONS } from "./rdd-transformations";
import { ROW_CLASS } from "./rows";
import {
  BUILDER_MEMBERS,
  CATALOG_MEMBERS,
  DATABRICKS_SESSION_CLASS,
  HIVE_CONTEXT_CLASS,
  RUNTIME_CONF_MEMBERS,
  SESSION_CLASS,
  SESSION_MEMBERS,
  SQL_CONTEXT_CLASS,
} from "./session";
import { FIELD_MEMBERS, TYPE_CLASSES, TYPE_MEMBERS } from "./types";

const [SPARK, SQL] = ["org.apache.spark", "org.apache.spark.sql"];

let api: SparkApi | undefined;

/** The shared values ask it which of their methods give a dataset, so it has Python's names beside the JVM's. */
export function pysparkApi(): SparkApi {
  const beside = (shared: SparkApi["session"], own: Members<never>): SparkApi["session"] =>
    new Map([...methods(own as Declarations<never>), ...shared]);
  return (api ??= {
    ...JVM_API,
    rddSources: beside(JVM_API.rddSources, SOURCES),
    rddTransformations: beside(JVM_API.rddTransformations, TRANSFORMATIONS),
    frameTransformations: beside(JVM_API.frameTransformations, FRAME_TRANSFORMATIONS),
  });
}

/** By the JVM's class. PySpark gives these objects no members but their own. */
const WRAPPED = new Map<string, Table>([
  [`${SPARK}.SparkContext`, CONTEXT_MEMBERS],
  [`${SPARK}.SparkConf`, CONF_MEMBERS],
  [`${SPARK}.rdd.RDD`, table({ ...TRANSFORMATIONS, ...ACTIONS })],
  [`${SQL}.SparkSession`, SESSION_MEMBERS],
  [`${SQL}.SparkSession.Builder`, BUILDER_MEMBERS],
  [`${SQL}.RuntimeConfig`, RUNTIME_CONF_MEMBERS],
  [`${SQL}.Dataset`, FRAME_MEMBERS],
  [`${SQL}.RelationalGroupedDataset`, GROUPED_MEMBERS],
  [`${SQL}.Column`, COLUMN_MEMBERS],
  [`${SQL}.DataFrameReader`, READER_MEMBERS],
  [`${SQL}.DataFrameWriter`, WRITER_MEMBERS],
  [`${SQL}.expressions.WindowSpec`, WINDOW_MEMBERS],
  [`${SQL}.expressions.UserDefinedFunction`, UDF_MEMBERS],
  [`${SQL}.types.StructField`, FIELD_MEMBERS],
]);

const OPTIONS = table(OPTION_MEMBERS);
const NO_PARAMETERS = { lists: [{ parameters: [], implicit: false }] };

function memberOf(receiver: NativeObject, name: string): Method<never> | undefined {
  const [type] = receiver.types;
  const wrapped = WRAPPED.get(type ?? "");
  if (wrapped) return wrapped.get(name);
  if (receiver.types.includes(`${SQL}.types.DataType`)) return TYPE_MEMBERS.get(name);
  const own =
    receiver instanceof OptionsValue
      ? OPTIONS.get(name)
      : type === `${SQL}.catalog.Catalog`
        ? CATALOG_MEMBERS.get(name)
        : undefined;
  // Any other object has the JVM's methods, as through Py4J. Only those without a class have properties.
  const method = receiver.method?.(name);
  if (!method) return own;
  const signature =
    method.signature.lists.length > 0 || type === undefined ? method.signature : NO_PARAMETERS;
  return (
    (receiver instanceof OptionsValue && own) || {
      signature,
      run: (self, args, call) => run(method, self, Array.from(args, given), call as Call),
    }
  );
}

function exporting(classes: Iterable<readonly [string, Value]>): Members<LibraryModule> {
  return Object.fromEntries(Array.from(classes, ([name, value]) => [name, () => value]));
}

const CORE = exporting([
  ["SparkContext", CONTEXT_CLASS],
  ["SparkConf", CONF_CLASS],
  ["RDD", new NativeClass(`${SPARK}.rdd.RDD`)],
  ["TaskContext", TASK_MODULES[0]?.[1] ?? null],
  ["SQLContext", SQL_CONTEXT_CLASS],
  ["HiveContext", HIVE_CONTEXT_CLASS],
  ["Row", ROW_CLASS],
]);

const FRAMES = exporting([
  ["SparkSession", SESSION_CLASS],
  ["SQLContext", SQL_CONTEXT_CLASS],
  ["HiveContext", HIVE_CONTEXT_CLASS],
  ["DataFrame", new NativeClass(`${SQL}.DataFrame`)],
  ["Column", new NativeClass(`${SQL}.Column`)],
  ["Window", WINDOW_CLASS],
  ["Row", ROW_CLASS],
]);

const SPARK_ERRORS = exporting(
  ["AnalysisException", "ParseException", "IllegalArgumentException", "PySparkException"].map((name) => [
    name,
    new ExceptionClass(`pyspark.errors.${name}`, "Exception"),
  ]),
);

const MODULES = libraryModules({
  "pyspark|pyspark.context|pyspark.conf|pyspark.taskcontext": CORE,
  "pyspark.rdd": { ...CORE, portable_hash: () => PORTABLE_HASH },
  "pyspark.sql": { ...FRAMES, functions: () => FUNCTIONS_MODULE },
  "pyspark.sql.session|pyspark.sql.context|pyspark.sql.dataframe|pyspark.sql.column|pyspark.sql.window":
    FRAMES,
  "pyspark.sql.connect.session": FRAMES,
  "pyspark.sql.types": exporting([...TYPE_CLASSES, ["Row", ROW_CLASS]]),
  "pyspark.errors|pyspark.sql.utils": SPARK_ERRORS,
  "pyspark.shell": { "spark|sc|sqlContext": (_, __, call) => predefined(call.name, call) ?? null },
  "databricks.connect": { DatabricksSession: () => DATABRICKS_SESSION_CLASS },
  "delta|delta.tables|delta.pip_utils": {
    DeltaTable: () => DELTA_MODULES[0]?.[1] ?? null,
    "configure_spark_with_delta_pip(spark_session_builder, extra_packages?)": (_, [builder]) => builder,
  },
});

/** A script that never makes them is meant for a shell or a notebook. */
function predefined(name: string, call: Call): Value | undefined {
  if (name !== "spark" && name !== "sc" && name !== "sqlContext") return undefined;
  return name === "sc" ? scriptSession(call).owner : scriptSession(call);
}

const BY_NAME: readonly (readonly [RegExp, string])[] = [
  [/^_?(spark|spark_?[sS]ession|sql_?[cC]ontext)$/, `${SQL}.SparkSession`],
  [/^_?spark_?[cC]ontext$/, `${SPARK}.SparkContext`],
];

/** Methods that neither pandas nor Polars has. */
const BY_METHOD: readonly (readonly [RegExp, string])[] = [
  [/^(parallelize|textFile)$/, `${SPARK}.SparkContext`],
  [/^createDataFrame$/, `${SQL}.SparkSession`],
  [
    /^(withColumns?(Renamed)?|selectExpr|unionByName|dropDuplicates|orderBy|createOrReplaceTempView|printSchema|saveAsTable|toPandas)$/,
    `${SQL}.DataFrame`,
  ],
  [
    /^(flatMap|mapPartitions|mapValues|(reduce|group|sort|aggregate)ByKey|saveAsTextFile)$/,
    `${SPARK}.rdd.RDD`,
  ],
];

/** Outside a parameter list `sc` is too weak a sign, since scanpy's and scikit-learn's users have it as well. */
function standIn(
  { type, name = "", isGlobal, methods: used = new Set() }: Hint,
  reason: Reason,
  call: Call,
): Value | undefined {
  const isContext = name === "sc" && (isGlobal || reason.cause?.kind === "parameter");
  const named = isContext ? `${SPARK}.SparkContext` : BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  const qualified =
    type ?? named ?? BY_METHOD.find(([pattern]) => [...used].some((each) => pattern.test(each)))?.[1];
  if (qualified === undefined) return undefined;
  const op = qualified.replace(/.*\./, "");
  const at: Call = Object.create(call, { site: { value: { ...call.site, op } } });
  return sparkLibrary.unknownOfType?.({ qualified, arguments: [] }, reason, at);
}

export const PYSPARK_LIBRARY: PythonLibrary = {
  modules: [...MODULES, FUNCTIONS_MODULE, ...GLUE_MODULES],
  inert:
    /^(py4j\.jvm\.org\.apache\.(log4j|logging)|pyspark\.(StorageLevel|storagelevel|SparkFiles|__version__)|findspark)\b/,
  harmless:
    /^(pyspark\.(ml|mllib|streaming|testing|pandas|sql\.(functions|types|streaming|avro|protobuf))|py4j\.jvm\.org\.apache\.hadoop\.(fs|io)|graphframes|chispa|awsglue)\b/,
  reachingGlobals: /^py4j\.jvm\.org\.apache\.spark\b/,
  harmlessMembers:
    /^(streams|statusTracker|sparkUser|getLocalProperty|addArtifacts?|addTag|interruptAll|client)$/,
  telltale:
    /[sS]park|[gG]lue|DataFrame|RDD|sql_?[cC]|^(sc|rdd|sql|select(Expr)?|where|filter|withColumn\w*|group[bB]y|repartition|coalesce|union\w*|distinct|orderBy|dropDuplicates|map|flatMap|mapPartitions|\w+ByKey|parallelize|textFile|parquet|csv|show|collect|toDF)$|(^|_)dfs?(_|$)/,
  memberOf,
  predefined,
  likelyLengthOf: likelyRowsOf,
  resultOf: transformed,
  standIn,
};
