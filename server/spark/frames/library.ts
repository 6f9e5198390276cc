import { NO_SETTINGS } from "../../../shared/engine/cluster/settings";
import { unknownPlan } from "../../../shared/engine/frames/logical/plan";
import type { Reason } from "../../../shared/engine/reason";
import { modules } from "../../machine/native";
import type { Invocation, TypeName } from "../../machine/runtime";
import { isUnknown, type Value } from "../../machine/value";
import { ContextValue, someContext } from "../context";
import { stateOf } from "../state";
import { ColumnValue, namedColumn, WindowValue } from "./column";
import { DELTA_MODULES } from "./delta-table";
import { ENCODER_MODULES } from "./encoders";
import { frameOf } from "./frame-value";
import { FUNCTIONS } from "./functions";
import { ROW_MODULES } from "./row-objects";
import {
  BuilderValue,
  getOrCreateSession,
  openSession,
  SessionValue,
  someSession,
  UNSEEN_SESSION,
  WITH_HIVE,
} from "./session";
import { IMPLICITS } from "./session-methods";
import { TYPE_MODULES } from "./types";

const SQL = "org.apache.spark.sql";
function sessionOn(context: Value, call: Invocation, own = NO_SETTINGS): Value {
  if (context instanceof SessionValue) return context;
  return openSession(
    context instanceof ContextValue
      ? context
      : someContext(isUnknown(context) ? context.reason : UNSEEN_SESSION, call.runtime),
    own,
    call,
  );
}

/** spark-shell has made its session before the first line, so no line gets a hint for it. */
function shellSession(call: Invocation): SessionValue {
  const { session } = stateOf(call.runtime);
  if (session.content instanceof SessionValue) return session.content;
  const quiet: Invocation = Object.create(call, {
    site: { value: { ...call.site, file: { ...call.site.file } } },
  });
  return call.runtime.heap.backdated(-1, () => getOrCreateSession(WITH_HIVE, quiet));
}

export const FRAME_MODULES: [string, Value][] = [
  [FUNCTIONS.qualifiedName, FUNCTIONS],
  [IMPLICITS.qualifiedName, IMPLICITS],
  [`${SQL}.expressions.Window`, new WindowValue()],
  ...TYPE_MODULES,
  ...DELTA_MODULES,
  ...ROW_MODULES,
  ...ENCODER_MODULES,
  ...modules({
    [`${SQL}.SparkSession`]: {
      builder: (_, __, { runtime }) => new BuilderValue(NO_SETTINGS, runtime),
      active: (_, __, { runtime }) => someSession(UNSEEN_SESSION, runtime),
    },
    [`${SQL}.SQLContext`]: {
      "new|getOrCreate(sparkContext)": (_, [context], call) => sessionOn(context, call),
    },
    [`${SQL}.hive.HiveContext`]: {
      "new(sparkContext)": (_, [context], call) => sessionOn(context, call, WITH_HIVE),
    },
    [`${SQL}.SaveMode`]: { "Append|Overwrite|ErrorIfExists|Ignore": (_, __, { name }) => name },
    "org.apache.spark.storage.StorageLevel": { NONE: (_, __, { name }) => name },
    [`${SQL}.Column`]: { "new(name)": (_, [name]) => new ColumnValue(namedColumn(name)) },
    "org.apache.spark.repl.Shell": {
      "spark|sqlContext": (_, __, call) => shellSession(call),
      sc: (_, __, call) => shellSession(call).owner,
      "sql(sqlText)": (_, args, call) => call.runtime.invoke(shellSession(call), "sql", args),
    },
  }),
];

export const FRAME_TYPES = [`${SQL}.DataFrame`, `${SQL}.Dataset`];

export function unknownOfFrameType(
  { qualified }: TypeName,
  reason: Reason,
  call: Invocation,
): Value | undefined {
  if (FRAME_TYPES.includes(qualified))
    return frameOf(someSession(reason, call.runtime), unknownPlan(reason), [], call);
  if (qualified === `${SQL}.Column`) return new ColumnValue({ kind: "unknown", of: "anything", reason });
  return [`${SQL}.SparkSession`, `${SQL}.SQLContext`, `${SQL}.hive.HiveContext`].includes(qualified)
    ? someSession(reason, call.runtime)
    : undefined;
}
