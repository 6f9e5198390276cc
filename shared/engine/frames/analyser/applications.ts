import type { DataType } from "../../data/types";
import { giveUp, type Reason } from "../../reason";
import { behaves, isAnsi, type SqlConf } from "../conf/settings";
import { COMPARISONS } from "../logical/comparisons";
import { secondsOf } from "../logical/durations";
import { constant, FALSE, passed, unknownConstant, type Expression, type Named } from "../logical/expression";
import { keyOf, opaque } from "../logical/expression-walks";
import {
  FILTER_CLAUSE,
  functionInfo,
  type FunctionInfo,
  isCaseResult,
  isNullable,
  resultType,
  NO_ELSE,
} from "../logical/functions";
import { implementationOf } from "../logical/implementations";
import { atomicType, isIntegral, TIMESTAMP_NTZ, typeName, TYPES } from "../values/data-types";
import { newId } from "../values/identities";
import { arithmeticType, castInto, commonType, comparisonType } from "./coercion";
import { structOf, withField } from "../logical/structs";
import { withoutDefaults } from "./default-arguments";
import { shifted } from "./intervals";

export const ARITHMETIC = new Set(["+", "-", "*", "/", "%", "div", "pmod"]);

type Rewrite = (
  args: readonly Expression[],
  apply: (name: string, ...args: Expression[]) => Expression,
  conf: SqlConf,
) => Expression | undefined;

const NULL = constant(null, TYPES.null);

/** SQL has a function of each of these types' names, which casts to it. */
export const CAST_FUNCTIONS = [
  "string",
  "int",
  "bigint",
  "smallint",
  "tinyint",
  "double",
  "float",
  "boolean",
  "date",
  "timestamp",
  "binary",
];

/** Catalyst's `RuntimeReplaceable`s, and functions that are a cast by another name. */
const REWRITES: Readonly<Record<string, Rewrite>> = {
  "!=": (args, apply) => apply("not", apply("=", ...args)),
  // Catalyst holds an `If` apart from a `CaseWhen` of one branch.
  if: (args, apply) => ({ ...apply("case", ...args), detail: "if" }),
  [FILTER_CLAUSE]: (args, apply) => ({ ...apply("case", ...args), detail: FILTER_CLAUSE }),
  nvl: (args, apply) => apply("coalesce", ...args),
  ifnull: (args, apply) => apply("coalesce", ...args),
  nvl2: ([value = NULL, ...results], apply) => apply("if", apply("isnotnull", value), ...results),
  nullif: ([value = NULL, other = NULL], apply) => apply("if", apply("=", value, other), NULL, value),
  nullifzero: ([value = NULL], apply) => apply("nullif", value, constant(0, TYPES.int)),
  zeroifnull: ([value = NULL], apply) => apply("coalesce", value, constant(0, TYPES.int)),
  decode: ([value = NULL, ...rest], apply) =>
    rest.length < 2
      ? undefined
      : apply(
          "case",
          ...rest.map((arg, index) => (isCaseResult(rest, index) ? arg : apply("<=>", value, arg))),
        ),
  in([value = NULL, ...list], apply, conf) {
    if (list.length > 0) return undefined;
    return isNullInEmptyListFalse(conf) ? FALSE : apply("if", apply("isnotnull", value), FALSE, NULL);
  },
  "+": ([left = NULL, right = NULL], apply, conf) =>
    shifted(left, right, 1, apply, conf) ?? shifted(right, left, 1, apply, conf),
  "-": ([left = NULL, right = NULL], apply, conf) => shifted(left, right, -1, apply, conf),
  mod: (args, apply) => apply("%", ...args),
  equal_null: (args, apply) => apply("<=>", ...args),
  between: ([value = NULL, low = NULL, high = NULL], apply) =>
    apply("and", apply(">=", value, low), apply("<=", value, high)),
  "sql between": (args, apply) => ({ ...apply("between", ...args), isBetween: true }),
  to_date: castWithoutFormat(TYPES.date),
  to_timestamp: castWithoutFormat(TYPES.timestamp),
  to_timestamp_ltz: castWithoutFormat(TYPES.timestamp),
  to_timestamp_ntz: castWithoutFormat(TIMESTAMP_NTZ),
  date_part: extracted,
  datepart: extracted,
  extract: extracted,
  typeof: ([value = NULL]) =>
    value.type.kind === "unknown"
      ? unknownConstant(TYPES.string)
      : constant(typeName(value.type), TYPES.string),
  withfield: ([owner = NULL, path, value]) => withField(owner, pathOf(path), value),
  dropfields: ([owner, ...paths]) =>
    paths.reduce((rest, path) => rest && withField(rest, pathOf(path)), owner),
  asc: ([value]) => value,
  asc_nulls_first: ([value]) => value,
  desc_nulls_last: (args, apply) => apply("desc", ...args),
  struct: (args) => structOf(args.map((value, index) => [nameOf(value) || `col${index + 1}`, value])),
  named_struct: (args) =>
    structOf(
      args.flatMap((name, index) =>
        index % 2 === 0
          ? [[name.kind === "literal" ? String(name.value) : "", args[index + 1] ?? NULL] as const]
          : [],
      ),
    ),
  window: (args) => opaque("window", args),
  // A gap that is not positive leaves no rows.
  session_window: (args) =>
    secondsOf(args[1] ?? NULL) > 0 ? opaque("session_window", args) : giveUp(GAP_NOT_KNOWN),
  ...Object.fromEntries(
    ["desc", "asc_nulls_last", "desc_nulls_first"].map((name): [string, Rewrite] => [
      name,
      (args) => opaque(name, args, args[0]?.type),
    ]),
  ),
  ...Object.fromEntries(
    CAST_FUNCTIONS.map((name): [string, Rewrite] => [
      name,
      ([value = NULL]) => explicitCast(value, atomicType(name)),
    ]),
  ),
};

function castWithoutFormat(type: DataType): Rewrite {
  return ([value, format]) => (value && !format ? explicitCast(value, type) : undefined);
}

/** Otherwise it is null, as in any other list. */
export function isNullInEmptyListFalse(conf: SqlConf): boolean {
  return behaves(conf, "emptyListsMatchNoNull") && isAnsi(conf) !== false;
}

const GAP_NOT_KNOWN: Reason = {
  text: "A session window is modelled only with a plain, positive gap",
  label: "not modelled",
  cause: { kind: "unsupported" },
};

const EXTRACTORS = new Map(
  Object.entries({
    year: "year y years yr yrs",
    quarter: "quarter qtr",
    month: "month mon mons months",
    weekofyear: "week w weeks",
    day: "day d days",
    dayofweek: "dayofweek dow",
    dayofyear: "doy",
    hour: "hour h hours hr hrs",
    minute: "minute m min mins minutes",
  }).flatMap(([name, units]) => units.split(" ").map((unit) => [unit, name])),
);

function extracted(...[[unit, value = NULL], apply]: Parameters<Rewrite>): Expression | undefined {
  const name = unit?.kind === "literal" && EXTRACTORS.get(String(unit.value).toLowerCase());
  return name && value.type.kind !== "interval" ? apply(name, value) : undefined;
}

function pathOf(name: Expression | undefined): string[] {
  return name?.kind === "literal" && typeof name.value === "string" ? name.value.split(".") : [];
}

/** The functions that the analyser turns into others. */
export function rewrittenFunctionNames(): string[] {
  return Object.keys(REWRITES);
}

/** One of Spark's functions on arguments cast as it wants them. Undefined for one that we do not know. */
export function applyFunction(
  name: string,
  written: readonly Expression[],
  conf: SqlConf,
  distinct = false,
): Expression | undefined {
  const apply = (other: string, ...args: Expression[]): Expression =>
    applyFunction(other, args, conf) ?? opaque(other, args);
  const rewritten = Object.hasOwn(REWRITES, name) ? REWRITES[name]?.(written, apply, conf) : undefined;
  const info = functionInfo(name);
  if (rewritten || !info) return rewritten;
  const given = distinct ? written.map((each) => asTakenBy(info, each)) : withoutDefaults(name, written);
  const { args, type: coerced = resultType(info, args[0]?.type, args[1]?.type) } = coerce(name, given, conf);
  const type = implementationOf(name)?.gives?.(args) ?? coerced;
  const lacksElse = name === "case" && written.length % 2 === 0 && !behaves(conf, "missingElseIsNull");
  const detail =
    info.role === "random" ? String(newId()) : distinct ? "distinct" : lacksElse ? NO_ELSE : undefined;
  const nullable = mayGiveNull(name, args, type, conf);
  return { kind: "application", name, args, role: info.role, type, nullable, detail };
}

const MAKES_TIME = /^(to_date|to_timestamp\w*|(to_)?unix_timestamp|make_date|make_timestamp)$/;

/** Outside ANSI mode, a time that is not valid and a decimal that overflows are null. */
function mayGiveNull(name: string, args: readonly Expression[], type: DataType, conf: SqlConf): boolean {
  if (MAKES_TIME.test(name) && isAnsi(conf)) return args.some(({ nullable }) => nullable);
  if (/^(size|cardinality|array_size)$/.test(name)) return args.some(({ nullable }) => nullable);
  if (isNullable(name, args)) return true;
  if (name.startsWith("collect_")) return !behaves(conf, "collectedListsAreNeverNull");
  return (
    ARITHMETIC.has(name) &&
    (args.some((arg) => arg.type.kind === "string") || (type.kind === "decimal" && !isAnsi(conf)))
  );
}

/** DISTINCT over a cast of a column is planned apart from DISTINCT over the column. */
function asTakenBy({ type: result }: FunctionInfo, value: Expression): Expression {
  const isCast =
    result === "double" || ((result === "sum" || result === "average") && value.type.kind === "string");
  return isCast ? castInto(value, TYPES.double) : value;
}

/** Unlike an implicit cast, it gives its type to a value of unknown type too. */
export function explicitCast(value: Expression, type: DataType, isTry = false): Expression {
  const isOpen = value.type.kind === "unknown" || type.kind === "unknown";
  const cast = isOpen ? opaque("cast", [value], type) : castInto(value, type);
  return isTry && cast !== value ? opaque("cast", [value], type, "try") : cast;
}

/** The name that Spark gives a column without an alias. Empty where we cannot tell. */
export function nameOf(value: Expression): string {
  if (value.kind === "attribute") return value.name;
  if (value.kind === "literal")
    return isIntegral(value.type) || value.type.kind === "string" ? String(value.value ?? "") : "";
  if (value.kind === "subquery") return "";
  if (value.name === "field" || value.name === "either") return value.detail ?? "";
  if (isTimeWindow(value)) return value.name;
  const names = value.args.map(nameOf);
  const isPlain =
    ["sum", "avg", "min", "max", "count"].includes(value.name) && !value.detail && !names.includes("");
  return isPlain ? `${value.name}(${names.join(", ")})` : "";
}

export function isTimeWindow({ name }: { readonly name: string }): boolean {
  return name === "window" || name === "session_window";
}

export function coerce(
  name: string,
  args: readonly Expression[],
  conf: SqlConf,
): { args: readonly Expression[]; type?: DataType } {
  const types = args.map(({ type }) => type);
  const [first = TYPES.unknown, second = TYPES.unknown] = types;
  const allInto = (type: DataType): Expression[] => args.map((arg) => castInto(arg, type));
  if (COMPARISONS.has(name)) return { args: allInto(comparisonType(name, first, second, conf)) };
  if (name === "in") return { args: allInto(commonType(types, conf)) };
  if (["coalesce", "greatest", "least", "array"].includes(name))
    return { args: allInto(commonType(types, conf)) };
  if (/^(abs|negative|positive)$/.test(name) && first.kind === "string")
    return { args: allInto(TYPES.double) };
  if (/^try_(add|subtract|multiply|divide)$/.test(name)) {
    // Each of them gives a decimal digits of its own.
    const type = arithmeticType(name === "try_divide" ? "/" : "+", types, conf);
    return { args, type: type.kind === "decimal" ? TYPES.unknown : type };
  }
  if (ARITHMETIC.has(name)) {
    const isShift = (name === "+" || name === "-") && (first.kind === "date" || first.kind === "timestamp");
    if (isShift && isIntegral(second))
      return { args: [args[0] ?? NULL, castInto(args[1] ?? NULL, TYPES.int)], type: first };
    const type = arithmeticType(name, types, conf);
    if (isShift && second.kind === "interval")
      return { args, type: first.kind === "date" ? TYPES.unknown : first };
    return { args: type.kind === "decimal" ? args : allInto(type), type };
  }
  if (name === "case") {
    const all = args.length % 2 === 0 ? [...args, NULL] : args;
    const isValue = (index: number): boolean => isCaseResult(all, index);
    const type = commonType(
      all.filter((_, index) => isValue(index)).map((value) => value.type),
      conf,
    );
    return { args: all.map((arg, index) => (isValue(index) ? castInto(arg, type) : arg)), type };
  }
  if (name === "map" && args.length > 0) {
    const [key, value] = [0, 1].map((part) =>
      commonType(
        types.filter((_, index) => index % 2 === part),
        conf,
      ),
    ) as [DataType, DataType];
    return {
      args: args.map((arg, index) => castInto(arg, index % 2 === 0 ? key : value)),
      type: { kind: "map", key, value },
    };
  }
  if (name === "nanvl")
    return { args: allInto(types.every(({ kind }) => kind === "float") ? first : TYPES.double) };
  if (
    first.kind === "binary" &&
    /^(concat|substr(ing)?|overlay)$/.test(name) &&
    (name !== "concat" || second.kind === "binary")
  )
    return { args, type: first };
  if (name === "reverse" && first.kind !== "array") return { args: allInto(TYPES.string) };
  const takes = name === "concat" && first.kind === "array" ? undefined : implementationOf(name)?.takes;
  return {
    args: takes ? args.map((arg, index) => castInto(arg, takes[index] ?? takes.at(-1) ?? arg.type)) : args,
  };
}

/** A column that is handed on as it is. One of an open schema has the same id wherever it is selected, as in Spark. */
export function selected(value: Expression, name = nameOf(value)): Named {
  if (value.kind === "attribute") return passed(value);
  return {
    attribute: { kind: "attribute", id: keyOf(value), name, type: value.type, nullable: true },
    value,
  };
}
