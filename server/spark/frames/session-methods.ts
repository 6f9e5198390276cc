import { NO_SETTINGS } from "../../../shared/engine/cluster/settings";
import { applied } from "../../../shared/engine/frames/analyser/column";
import { analysed } from "../../../shared/engine/frames/analyser/resolve";
import { generate } from "../../../shared/engine/frames/analyser/select";
import { behaves, parallelismFrom, SQL_KEYS } from "../../../shared/engine/frames/conf/settings";
import { attributesOf } from "../../../shared/engine/frames/logical/expression";
import { emptyPlan, type Plan, rangePlan, unknownPlan } from "../../../shared/engine/frames/logical/plan";
import type { Reason } from "../../../shared/engine/reason";
import {
  methods,
  NativeModule,
  nativeObject,
  type Arguments,
  type Declarations,
  type NativeObject,
} from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { concatenate } from "../../machine/text";
import { hasKind, UNIT, unknownValue, type Value } from "../../machine/value";
import { countOf, numberOf, textOf } from "../arguments";
import { stopContext } from "../context";
import { doubtCaches, replaceEntry } from "../sql/definitions";
import { keyOfFunction } from "../sql/functions";
import { keyOfView, nameOfKey } from "../sql/names";
import { putEntry } from "../sql/session";
import { ONE_ROW } from "../sql/syntax/constant-rows";
import { GAP } from "../sql/syntax/tokens";
import { runInTasks } from "../tasks";
import { schemaOfClass } from "./class-schemas";
import { columnsOf } from "./column";
import { NOT_MODELLED } from "./constants";
import { frameOf } from "./frame-value";
import { OwnFunctionValue, udfOf } from "./functions";
import { frameOfData } from "./local-data";
import { ReaderValue } from "./reader";
import { SessionValue } from "./session";
import { runSql, tableFrame } from "./sql";
import { sqlSessionOf } from "./sql-session";
import { withGaps } from "./sql-text";
import { schemaOfValue, typeOfValue } from "./types";

/** What `import spark.implicits._` brings is added by the language. */
export const IMPLICITS = new NativeModule(`org.apache.spark.sql.SQLImplicits`, methods({}));

const STREAM: Reason = { text: "Each micro-batch of a stream has partitions of its own", label: "a stream" };

function rangeOf(
  self: SessionValue,
  [first, second, step = 1, slices]: readonly (Value | undefined)[],
  call: Invocation,
): Value {
  const [start, end] = second === undefined ? [0, first] : [first, second];
  const usual = behaves(self.setting, "rangeFixesItsSlices")
    ? parallelismFrom(self.setting, SQL_KEYS.leafParallelism)
    : undefined;
  const asked = slices === undefined ? usual : { count: countOf(slices), name: "asked for" };
  return frameOf(
    self,
    analysed(() => rangePlan(numberOf(start), numberOf(end), numberOf(step), asked)),
    [],
    call,
  );
}

/** `spark.tvf`. */
function tableFunctionsOf(session: SessionValue): Value {
  const rows = (analyse: () => Plan, call: Invocation): Value =>
    frameOf(session, analysed(analyse), [], call);
  const functions = nativeObject(["org.apache.spark.sql.TableValuedFunction"], {
    "range(start|end, end?, step?, numPartitions?)": (_, args, call) => rangeOf(session, args, call),
    "explode|explode_outer|posexplode|posexplode_outer|inline|inline_outer|json_tuple|stack(args*)": (
      _,
      args,
      call,
    ) =>
      rows(
        () =>
          generate(ONE_ROW, applied(call.name, ...columnsOf(args, call)), [], undefined, {
            conf: session.setting,
          }),
        call,
      ),
  });
  return Object.assign(functions, {
    fallback: (reason: Reason, call: Invocation) => rows(() => unknownPlan(reason), call),
  });
}

function catalogOf(session: SessionValue): Value {
  const running =
    (words: string, after = ""): Declarations<NativeObject>[string] =>
    (_, [name = ""], call) => (runSql(session, concatenate([words, name, after], call.runtime), call), UNIT);
  return nativeObject(["org.apache.spark.sql.catalog.Catalog"], {
    "setCurrentDatabase(dbName)": running("USE "),
    "setCurrentCatalog(catalogName)": running("SET CATALOG "),
    currentDatabase: () => {
      const { database, doubt } = session.catalog.content;
      return doubt ? unknownValue(doubt) : database;
    },
    "cacheTable(tableName, level?)": running("CACHE LAZY TABLE "),
    "uncacheTable(tableName)": running("UNCACHE TABLE "),
    clearCache: running("CLEAR CACHE"),
    "recoverPartitions(tableName)": running("MSCK REPAIR TABLE "),
    "refreshTable|refreshByPath(tableName|path)": (_, __, call) => (runSql(session, "REFRESH", call), UNIT),
    "createTable|createExternalTable(tableName, path?, source?, more*)": (_, args, call) =>
      createTable(session, args, call),
    "dropTempView|dropGlobalTempView(viewName)": (_, [name], call) => dropView(session, name, call),
  });
}

function dropView(session: SessionValue, name: Value, call: Invocation): Value {
  const [sql, { text, gap }] = [sqlSessionOf(session, call), withGaps(name)];
  const key = keyOfView(text, call.name.includes("Global"), sql);
  doubtCaches(nameOfKey(key), "uncache", gap, sql);
  if (key.includes(GAP)) return unknownValue(gap);
  const entry = sql.catalog.entries.get(key);
  const doubt = entry?.kind === "unknown" ? entry.reason : sql.catalog.doubt;
  replaceEntry(sql, key, undefined);
  return doubt ? unknownValue(doubt) : entry !== undefined;
}

/** The forms with a schema or a map of options declare a table of which nothing is known. */
function createTable(
  session: SessionValue,
  [name, path, source, ...more]: Arguments,
  call: Invocation,
): Value {
  const format = source ?? session.defaultFormat;
  const isPlain = more.length === 0 && typeof path === "string" && typeof format === "string";
  const rest = isPlain ? [" USING ", format, " LOCATION r'", path, "'"] : [" ", unknownValue(NOT_MODELLED)];
  runSql(session, concatenate(["CREATE TABLE ", name, ...rest], call.runtime), call);
  return tableFrame(session, name, call);
}

function register(session: SessionValue, [written, f, type]: Arguments, call: Invocation): Value {
  const name = textOf(written);
  const own =
    f instanceof OwnFunctionValue
      ? f
      : hasKind(f, "function")
        ? udfOf(f, typeOfValue(type, call), call, false, name.kind === "known" ? name.value : "?")
        : undefined;
  runInTasks(f, call.runtime);
  const sql = sqlSessionOf(session, call);
  if (name.kind === "known")
    putEntry(sql, keyOfFunction([name.value], true, sql), own && { kind: "function", own: own.own });
  return (
    own ?? unknownValue({ text: "What kind of function is registered here is not known", label: "a UDF" })
  );
}

export const SESSION_METHODS = methods<SessionValue>({
  sparkContext: ({ owner }) => owner,
  "sqlContext|sparkSession": (self) => self,
  conf: ({ conf }) => conf,
  "setConf(key, value)": ({ conf }, [key, value], call) => (conf.set(key, value, call), UNIT),
  implicits: () => IMPLICITS,
  newSession: (self, _, { runtime }) => new SessionValue(self.owner, NO_SETTINGS, runtime, self),
  "stop|close": (_, __, call) => stopContext(call),
  catalog: catalogOf,
  tvf: tableFunctionsOf,
  "cacheTable|uncacheTable|clearCache|dropTempTable(args*)": (self, args, { runtime, name }) =>
    runtime.invoke(catalogOf(self), name.replace("TempTable", "TempView"), args),
  "registerDataFrameAsTable(df, tableName)": (_, [frame, name], { runtime }) =>
    runtime.invoke(frame, "createOrReplaceTempView", [name]),
  udf: (self) =>
    nativeObject([], {
      "register(name, f|func|udf, returnType?)": (_, args, call) => register(self, args, call),
    }),
  "time(=>f)": (_, [body], { runtime }) => runtime.apply(body, []),
  read: (self, _, { runtime }) => new ReaderValue(self, runtime),
  readStream: (self, _, { runtime }) => {
    self.hasStream = true;
    return new ReaderValue(self, runtime, unknownPlan(STREAM));
  },
  "table(tableName)": (self, [name], call) => tableFrame(self, name, call),
  "sql(sqlText, args?)": (self, [text, args], call) => runSql(self, text, call, args),
  "range(start|end, end?, step?, numPartitions?)": rangeOf,
  "createDataFrame|createDataset(data|rowRDD|rows|rdd, schema?)(implicit encoder)": (
    self,
    [data, schema],
    call,
  ) => frameOfData(self, data, [], call, schema === undefined ? undefined : schemaOfValue(schema, call)),
  "emptyDataFrame|emptyDataset(implicit encoder)": (self, _, call) =>
    frameOf(
      self,
      emptyPlan(
        call.name === "emptyDataFrame"
          ? []
          : attributesOf(schemaOfClass(call.typeArguments()[0]) ?? { fields: [], open: NOT_MODELLED }),
      ),
      [],
      call,
    ),
});
