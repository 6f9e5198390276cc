import type { DataType } from "../../../shared/engine/data/types";
import { CAST_FUNCTIONS, rewrittenFunctionNames } from "../../../shared/engine/frames/analyser/applications";
import {
  applied,
  dateColumn,
  type Column,
  type OwnFunction,
  resolved,
} from "../../../shared/engine/frames/analyser/column";
import { scalarCall } from "../../../shared/engine/frames/analyser/sql-functions";
import { behaves } from "../../../shared/engine/frames/conf/settings";
import { unknownConstant } from "../../../shared/engine/frames/logical/expression";
import { functionInfo, functionNames } from "../../../shared/engine/frames/logical/functions";
import { plan } from "../../../shared/engine/frames/logical/plan";
import { typeName, TYPES, hasUnknownPart } from "../../../shared/engine/frames/values/data-types";
import { hashOf, newId } from "../../../shared/engine/frames/values/identities";
import type { Reason } from "../../../shared/engine/reason";
import { assumptionsOf } from "../../machine/assumptions";
import { asString } from "../../machine/expecting";
import { methods, NativeModule, NativeObject, type Method } from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { isUnknown, type Value } from "../../machine/value";
import { ownFunctionNamed } from "../sql/functions";
import { partsOfName } from "../sql/names";
import { withParsedType } from "../sql/syntax/parsers";
import { stateOf } from "../state";
import { runInTasks } from "../tasks";
import { columnsOf, ColumnValue, namedColumn, operandOf } from "./column";
import { codeIdOf, NOT_MODELLED, likenessOf } from "./constants";
import { unwrapped } from "./encoding";
import { FrameValue } from "./frame-value";
import { ownCodeOf } from "./own-code";
import { TRANSFORM_FUNCTIONS } from "./partition-transforms";
import { SessionValue } from "./session";
import { activeInputs, parsedColumn } from "./sql-text";
import { typeOfValue, TypeValue } from "./types";

/** Those that take columns by their names. In the others a String is a constant. */
const BY_NAME = new Set(
  `approx_count_distinct avg collect_list collect_set corr count covar_pop covar_samp first grouping grouping_id kurtosis last max mean min skewness stddev
  stddev_pop stddev_samp sum var_pop var_samp variance array struct ceil floor exp expm1 log log10 log1p log2 sqrt cbrt pow sin cos tan asin acos atan atan2 asinh acosh atanh sinh
  cosh tanh hypot signum rint degrees radians bin greatest least asc desc asc_nulls_first asc_nulls_last desc_nulls_first desc_nulls_last`.split(
    /\s+/,
  ),
);

/** Those that take only their first argument by its name. */
const FIRST_BY_NAME = new Set(["lag", "lead"]);

/** All others take a column first. */
const FIRST_IS_CONSTANT = new Set(["rand", "randn", "concat_ws", "format_string", "ntile", "locate"]);

/** By the names that they have in SQL. */
const RENAMED: Readonly<Record<string, string>> = {
  countDistinct: "count",
  count_distinct: "count",
  sumDistinct: "sum",
  sum_distinct: "sum",
  approxCountDistinct: "approx_count_distinct",
  negate: "negative",
  monotonicallyIncreasingId: "monotonically_increasing_id",
  shiftLeft: "shiftleft",
  shiftRight: "shiftright",
  bitwise_not: "~",
  bitwiseNOT: "~",
  toDegrees: "degrees",
  toRadians: "radians",
};

/** Operators and our own names, which `functions` does not have. */
const ONLY_IN_PLANS = new Set([
  "and",
  "or",
  "in",
  "case",
  "div",
  "item",
  "lambda",
  "withfield",
  "dropfields",
  "atleastnnonnulls",
  "if",
  "mod",
  "between",
  ...CAST_FUNCTIONS,
]);

function functionCall(_: unknown, args: readonly Value[], call: Invocation): Value {
  const name = Object.hasOwn(RENAMED, call.name) ? (RENAMED[call.name] ?? "") : call.name;
  const isNamed = (each: Value, index: number): boolean =>
    (typeof each === "string" || isUnknown(each)) &&
    (BY_NAME.has(name) || (index === 0 && FIRST_BY_NAME.has(name)));
  const columns = args.map((each, index) =>
    isNamed(each, index)
      ? namedColumn(each)
      : each instanceof TypeValue && !hasUnknownPart(each.type)
        ? resolved(unknownConstant(TYPES.unknown, NOT_MODELLED, hashOf([typeName(each.type)])))
        : operandOf(each, call, index === 0 && !FIRST_IS_CONSTANT.has(name) ? "column" : "any"),
  );
  const distinct = /^(count|sum)_?distinct$/i.test(call.name);
  const stated = args[1] instanceof TypeValue ? args[1].type : undefined;
  const own = inPlaceOf(name, call);
  return new ColumnValue(withParsedType({ kind: "function", name, args: columns, distinct, own }, stated));
}

/** A UDF that is registered under the name of one of Spark's functions. */
function inPlaceOf(name: string, { runtime }: Invocation): OwnFunction | undefined {
  const session = stateOf(runtime).session.content;
  if (!(session instanceof SessionValue) || !behaves(session.setting, "columnsFindFunctionsByName"))
    return undefined;
  return ownFunctionNamed(name, { catalog: session.catalog.content, conf: session.setting });
}

/** A UDF, or an aggregator that `udaf` has wrapped. */
export class OwnFunctionValue extends NativeObject {
  readonly types = ["org.apache.spark.sql.expressions.UserDefinedFunction"];

  constructor(readonly own: OwnFunction) {
    super();
  }

  override method(name: string): Method<never> | undefined {
    return OWN_FUNCTION_METHODS.get(name);
  }

  override fallback(reason: Reason): Value {
    return new ColumnValue({
      kind: "function",
      name: "udf",
      args: [{ kind: "unknown", of: "names", reason }],
      own: this.own,
    });
  }
}

export function ownFunction(
  role: OwnFunction["role"],
  type = TYPES.unknown,
  isInWorker = false,
): OwnFunctionValue {
  return new OwnFunctionValue({ id: newId(), role, type, isInWorker });
}

/** A scalar UDF, which a local run can call. */
export function udfOf(
  f: Value,
  type: DataType,
  call: Invocation,
  isInWorker = false,
  name = "",
): OwnFunctionValue {
  const { runtime } = call;
  const { values } = ownCodeOf(runtime);
  // Two UDFs of one function and name are equal, and so match a cache.
  const id = hashOf([codeIdOf(f, runtime), typeName(type), name]);
  const udf = new OwnFunctionValue({
    id,
    code: hashOf([likenessOf(f, call), typeName(type), name]),
    role: "scalar",
    type,
    isInWorker,
  });
  values.set(udf.own.id, f);
  return udf;
}

const OWN_FUNCTION_METHODS = methods<OwnFunctionValue>({
  "apply(exprs*)": ({ own }, args, call) =>
    new ColumnValue({ kind: "function", name: "udf", args: columnsOf(args, call), own }),
  asNondeterministic: ({ own }) =>
    new OwnFunctionValue({ ...own, role: own.role === "scalar" ? "random" : own.role }),
  "asNonNullable|withName(name?)": (self) => self,
});

class Functions extends NativeModule {
  /** Arguments that are not known leave the function what it is. */
  override fallback(reason: Reason, { name }: Invocation): Value {
    const isPlain = functionInfo(name)?.role === "scalar" || name === "struct";
    const some: Column = { kind: "unknown", of: "names", reason };
    return new ColumnValue(isPlain ? applied("lambda", some) : { ...some, of: "anything" });
  }
}

const NAMES = [...functionNames(), ...rewrittenFunctionNames(), ...Object.keys(RENAMED)].filter(
  (name) => /^\w+$/.test(name) && !ONLY_IN_PLANS.has(name),
);

export const FUNCTIONS = new Functions(
  "org.apache.spark.sql.functions",
  methods({
    [`${NAMES.join("|")}(args*)`]: functionCall,
    ...TRANSFORM_FUNCTIONS,
    "col|column(colName)": (_, [name]) => new ColumnValue(namedColumn(name)),
    "lit|typedLit|typedlit(literal)": (_, [value], call) =>
      new ColumnValue(operandOf(unwrapped(value, call.runtime), call, "constant")),
    "current_date|curdate": (_, __, { runtime }) =>
      new ColumnValue(dateColumn(assumptionsOf(runtime).today())),
    "expr(expr)": (_, [text], call) => new ColumnValue(parsedColumn(text, call)),
    "when(condition, value)": (_, [condition, value], call) =>
      new ColumnValue(applied("case", operandOf(condition, call, "column"), operandOf(value, call))),
    "callUDF|call_udf|call_function(name, cols*)": (_, [written, ...args], call) => {
      const [name, inputs] = [asString(written).toLowerCase(), activeInputs(call)];
      const [defined, columns] = [inputs.sqlFunction?.(partsOfName(name)), columnsOf(args, call)];
      if (defined)
        return new ColumnValue(
          scalarCall(
            defined,
            columns.map((each) => (each.kind === "alias" ? each.child : each)),
          ),
        );
      return new ColumnValue({ kind: "function", name, args: columns, own: inputs.ownFunction?.(name) });
    },
    "udf(f, dataType?)": (_, [f, type], call) => (
      runInTasks(f, call.runtime),
      udfOf(f, typeOfValue(type, call), call)
    ),
    "udaf(agg, encoder?)": () => ownFunction("aggregate"),
    "broadcast(df)": (_, [frame], call) =>
      frame instanceof FrameValue
        ? frame.derive(() => plan({ kind: "hint", hint: "broadcast", child: frame.plan }), call)
        : frame,
  }),
);
