import { MASTER } from "../../../../shared/engine/cluster/context";
import { NO_SETTINGS, withSetting, type Settings } from "../../../../shared/engine/cluster/settings";
import { known, unknown, type Reason } from "../../../../shared/engine/reason";
import { has } from "../../../../shared/engine/versions";
import { variableOf } from "../../../machine/environment";
import type { NativeObject } from "../../../machine/native";
import type { Runtime } from "../../../machine/runtime";
import { unsupported } from "../../../machine/signals";
import { hasKind, unknownValue, type Value } from "../../../machine/value";
import { launchSettings } from "../../../spark/conf";
import { ContextValue, someContext } from "../../../spark/context";
import {
  BuilderValue,
  createSession,
  getOrCreateSession,
  openSession,
  SessionValue,
  someSession,
  UNSEEN_SESSION,
  WITH_HIVE,
} from "../../../spark/frames/session";
import type { SettingsValue } from "../../../spark/settings-value";
import { stateOf } from "../../../spark/state";
import {
  NativeClass,
  NOT_IMPLEMENTED,
  pythonObject,
  table,
  type Call,
  type Member,
  type Members,
} from "../library/object";
import { setEach, versionOf } from "./context";
import { registerFunction } from "./functions";
import { forward, given, jvm, knownAtRunTime, settingOf } from "./jvm";
import { createDataFrame, REMOTE } from "./local-data";
import { runQuery } from "./sql";
import { adoptSubmitArguments } from "./submit-arguments";

const OVER_CONNECT: Reason = {
  text: "The session is one of Spark Connect, so its cluster is the server's",
  label: "set the cluster",
  remedy: "State the server's master and cores in a profile",
  cause: { kind: "cluster-size" },
};

/** A server's context is running already, so that only the session's own settings count. */
function withRemote(own: Settings, { runtime }: Call): Settings {
  const launched = launchSettings(runtime);
  const variable = variableOf(runtime, "SPARK_REMOTE");
  const stated =
    typeof variable === "string"
      ? ({ value: known(variable), source: { kind: "default" } } as const)
      : undefined;
  const remote = own.entries.get(REMOTE) ?? launched.entries.get(REMOTE) ?? stated;
  if (!remote) return own;
  if (remote.value.kind === "known" && remote.value.value.startsWith("local"))
    return withSetting(own, MASTER, remote);
  const entries = new Map([...own.entries].filter(([key]) => key.startsWith("spark.sql."))).set(
    REMOTE,
    remote,
  );
  if (!launched.entries.has(MASTER))
    entries.set(MASTER, { value: unknown(OVER_CONNECT), source: remote.source });
  return { ...own, entries };
}

export const BUILDER_MEMBERS = table<BuilderValue>({
  "master|appName(master|name)": forward(),
  "enableHiveSupport()": forward(),
  "remote(url?, **)": (self, [url = "sc://"], call) => self.set(REMOTE, url, call),
  "serverless|profile|clusterId|host|token|sdkConfig(args*)": (self) => self,
  "config(key?, value?, conf?, map?)": (self, [key, value = null, conf = null, map = null], call) => {
    if (conf !== null) return jvm(self, "config", [conf], call);
    return map !== null ? setEach(self, map, call) : self.set(key, settingOf(value), call);
  },
  "getOrCreate|create()": ({ settings }, _, call) =>
    (call.name === "create" ? createSession : getOrCreateSession)(
      adoptSubmitArguments(withRemote(settings, call), call),
      call,
    ),
});

const NOT_SET: Reason = {
  text: "This setting is not set in the code or the launch settings, and Spark may have set it",
  label: "not set",
};

export const RUNTIME_CONF_MEMBERS = table<SettingsValue>({
  "set(key, value)": (self, [key, value], call) => jvm(self, "set", [key, settingOf(value)], call),
  // With None for a default, Spark's own is not given either.
  "get(key, default?)": (self, [key, otherwise], call) =>
    jvm(self, "get", [key, otherwise === null ? unknownValue(NOT_SET) : otherwise], call),
  "unset(key)": forward(),
  "isModifiable(key)": knownAtRunTime,
  getAll: knownAtRunTime,
});

export const SESSION_MEMBERS = table<SessionValue>({
  "sparkContext|_sc": forward("sparkContext"),
  "conf|catalog|tvf|read|readStream|sparkSession": forward(),
  "stop|newSession()": forward(),
  "__enter__()": (self) => self,
  "__exit__(args*)": (self, _, call) => jvm(self, "stop", [], call),
  builder: (_, __, { runtime }) => new BuilderValue(NO_SETTINGS, runtime),
  "getActiveSession()": (self) => self,
  version: ({ owner }, _, call) => versionOf(owner.context.environment.sparkVersion.value, call),
  "_jvm|_jsc": ({ owner }, _, { runtime, name }) => runtime.attribute(owner, name),
  "table(tableName)": forward(),
  "range(start, end?, step?, numPartitions?)": forward(),
  "createDataFrame(data, schema?, samplingRatio?, verifySchema?)": (self, [data, ...options], call) =>
    createDataFrame(self, data, options, call),
  "sql(sqlQuery, args?, **)": (self, [text, args], call) => runQuery(self, text, given(args), call),
  udf: (self) =>
    pythonObject("pyspark.sql.udf.UDFRegistration", {
      "register(name, f, returnType?)": (_, args, call) => registerFunction(self, args, call),
      "registerJavaFunction|registerJavaUDAF(args*, **)": () => null,
    }),
  // Those of an SQLContext.
  "setConf(key, value)": ({ conf }, [key, value], call) => jvm(conf, "set", [key, settingOf(value)], call),
  "getConf(key, defaultValue?)": ({ conf }, args, call) => jvm(conf, "get", args, call),
  "cacheTable|uncacheTable(tableName)": forward(),
  "registerDataFrameAsTable(df, tableName)": (_, [frame, name], call) =>
    jvm(frame, "createOrReplaceTempView", [name], call),
  "registerFunction(name, f, returnType?)": registerFunction,
});

/** Questions about the catalog, which change nothing. */
export const CATALOG_MEMBERS = table<NativeObject>({
  "tableExists|databaseExists|functionExists|isCached|listTables|listColumns|listDatabases|listFunctions|listCatalogs|getTable|getDatabase|currentCatalog(args*, **)":
    knownAtRunTime,
});

function sessionOn(own: Settings): Member<unknown> {
  return (_, [context, session], call) => {
    if (context instanceof SessionValue || session instanceof SessionValue)
      return context instanceof SessionValue ? context : session;
    const reason = hasKind(context, "unknown") ? context.reason : UNSEEN_SESSION;
    return openSession(
      context instanceof ContextValue ? context : someContext(reason, call.runtime),
      own,
      call,
    );
  };
}

/** The session that is active. In a function that nothing calls, the caller is taken to have made one. */
function activeSession({ runtime }: Call): Value {
  const { content } = stateOf(runtime).session;
  if (content === null && !runtime.isCallerUnseen) return null;
  return someSession(
    hasKind(content, "unknown")
      ? content.reason
      : { ...UNSEEN_SESSION, cause: { kind: "parameter", name: "spark" } },
    runtime,
  );
}

const SQL = "org.apache.spark.sql";

/** An older PySpark has one builder, which keeps the settings of every session that it has made. */
function sharedBuilder(runtime: Runtime): BuilderValue {
  return runtime.heap.backdated(-1, () => new BuilderValue(NO_SETTINGS, runtime));
}

/** One value stands for a session and for an SQLContext around it. */
const sqlContexts = (): { exist: boolean } => ({ exist: false });

function sqlContextOn(own: Settings): Member<unknown> {
  return (self, args, call) => {
    call.runtime.own(sqlContexts).exist = true;
    return sessionOn(own)(self, args, call);
  };
}

const INSTANCE_CHECK: Members<NativeClass> = {
  "__instancecheck__(instance)": ({ qualifiedName }, [value], { runtime }) => {
    const isSure = qualifiedName.endsWith(".SparkSession") && !runtime.own(sqlContexts).exist;
    return value instanceof SessionValue && !isSure
      ? unknownValue(unsupported("Telling a session from an SQLContext").reason)
      : NOT_IMPLEMENTED;
  },
};

function sessionClass(start: Settings): Members<NativeClass> {
  return {
    ...INSTANCE_CHECK,
    "__call__(sparkContext)": sessionOn(NO_SETTINGS),
    builder: (_, __, { runtime }) =>
      start === NO_SETTINGS &&
      !has(stateOf(runtime).host.environment.sparkVersion.value, "pythonBuildersAreFresh")
        ? runtime.own(sharedBuilder)
        : new BuilderValue(start, runtime),
    "_instantiatedSession|_activeSession": knownAtRunTime,
    "Builder()": (_, __, { runtime }) => new BuilderValue(start, runtime),
    "getActiveSession|active()": (_, __, call) => activeSession(call),
  };
}

const CONNECTED = withSetting(NO_SETTINGS, REMOTE, { value: known("sc://"), source: { kind: "default" } });

export const SESSION_CLASS = new NativeClass(`${SQL}.SparkSession`, sessionClass(NO_SETTINGS));
export const DATABRICKS_SESSION_CLASS = new NativeClass(`${SQL}.SparkSession`, sessionClass(CONNECTED));
export const SQL_CONTEXT_CLASS = new NativeClass(`${SQL}.SQLContext`, {
  ...INSTANCE_CHECK,
  "__call__|getOrCreate(sparkContext|sc, sparkSession?)": sqlContextOn(NO_SETTINGS),
});
export const HIVE_CONTEXT_CLASS = new NativeClass(`${SQL}.hive.HiveContext`, {
  ...INSTANCE_CHECK,
  "__call__(sparkContext, sparkSession?)": sqlContextOn(WITH_HIVE),
});
