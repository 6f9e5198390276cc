import { NO_SETTINGS } from "../../../shared/cluster/settings";
import type { Reason } from "../../../shared/reason";
import { concatenate, itemsOf } from "../../scala/library";
import { methods, modules, NativeModule, type Method } from "../../scala/runtime/native";
import type { Invocation, TypeName } from "../../scala/runtime/runtime";
import { hasKind, isUnknown, type Value } from "../../scala/runtime/value";
import { ContextValue, someContext } from "../context";
import { RddValue } from "../rdd/rdd-value";
import { stateOf } from "../state";
import { ColumnValue, columnsOf, namedColumn, WindowValue } from "./column";
import { frameOf } from "./frame-value";
import { FUNCTIONS } from "./functions";
import { frameOfData } from "./local-data";
import {
  BuilderValue,
  getOrCreateSession,
  openSession,
  SessionValue,
  someSession,
  WITH_HIVE,
} from "./session";

const SQL = "org.apache.spark.sql";
const UNSEEN: Reason = { text: "The SparkSession is made out of sight", label: "unknown session" };

/** What `import spark.implicits._` brings is in `frameExtension`. */
export const IMPLICITS = new NativeModule(`${SQL}.SQLImplicits`, methods({}));

function sessionOn(context: Value, call: Invocation, own = NO_SETTINGS): Value {
  if (context instanceof SessionValue) return context;
  return openSession(
    context instanceof ContextValue
      ? context
      : someContext(isUnknown(context) ? context.reason : UNSEEN, call.runtime),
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
  ...modules({
    [`${SQL}.SparkSession`]: {
      builder: (_, __, { runtime }) => new BuilderValue(NO_SETTINGS, runtime),
      active: (_, __, { runtime }) => someSession(UNSEEN, runtime),
    },
    [`${SQL}.SQLContext`]: {
      "new|getOrCreate(sparkContext)": (_, [context], call) => sessionOn(context, call),
    },
    [`${SQL}.hive.HiveContext`]: {
      "new(sparkContext)": (_, [context], call) => sessionOn(context, call, WITH_HIVE),
    },
    [`${SQL}.Column`]: { "new(name)": (_, [name]) => new ColumnValue(namedColumn(name)) },
    "org.apache.spark.repl.Shell": {
      "spark|sqlContext": (_, __, call) => shellSession(call),
      sc: (_, __, call) => shellSession(call).owner,
      "sql(sqlText)": (_, args, call) => call.runtime.invoke(shellSession(call), "sql", args),
    },
  }),
];

export const FRAME_TYPES = [`${SQL}.DataFrame`, `${SQL}.Dataset`];

const CONVERSIONS = methods<Value>({
  "toDF|toDS(colNames*)": (data, names, call) => {
    const active = stateOf(call.runtime).session.content;
    const session =
      data instanceof RddValue && !(active instanceof SessionValue)
        ? new SessionValue(data.owner, NO_SETTINGS, call.runtime)
        : someSession(UNSEEN, call.runtime);
    return frameOfData(session, data, names, call);
  },
});

const INTERPOLATOR = methods<Value>({
  "$(args*)": (context, args, { runtime }) => {
    const parts = itemsOf(runtime.invoke(context, "parts"), runtime);
    return new ColumnValue(
      namedColumn(
        concatenate(
          parts.flatMap((part, index) => (index === 0 ? [part] : [args[index - 1] ?? "", part])),
          runtime,
        ),
      ),
    );
  },
});

export function frameExtension(receiver: Value, name: string): Method<never> | undefined {
  if (!hasKind(receiver, "native")) return undefined;
  const [type] = receiver.types;
  if (type === "scala.StringContext") return INTERPOLATOR.get(name);
  if (type === "scala.Symbol") return symbolMethod(name);
  return receiver instanceof RddValue || receiver.types.includes("scala.collection.Seq")
    ? CONVERSIONS.get(name)
    : undefined;
}

/** `'id === 1`. */
function symbolMethod(name: string): Method<Value> | undefined {
  const method = new ColumnValue({ kind: "star" }).method(name);
  return (
    method && {
      ...method,
      run: (symbol, args, call) =>
        method.run(new ColumnValue(columnsOf([symbol], call)[0] ?? { kind: "star" }) as never, args, call),
    }
  );
}

export function unknownOfFrameType(
  { qualified }: TypeName,
  reason: Reason,
  call: Invocation,
): Value | undefined {
  if (FRAME_TYPES.includes(qualified))
    return frameOf(someSession(reason, call.runtime), { kind: "unknown", reason }, [], call);
  if (qualified === `${SQL}.Column`) return new ColumnValue({ kind: "unknown", of: "anything", reason });
  return [`${SQL}.SparkSession`, `${SQL}.SQLContext`, `${SQL}.hive.HiveContext`].includes(qualified)
    ? someSession(reason, call.runtime)
    : undefined;
}
