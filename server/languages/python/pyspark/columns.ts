import type { NativeObject } from "../../../machine/native";
import { isUnknown, type Unknown, type Value } from "../../../machine/value";
import { WindowValue, type ColumnValue } from "../../../spark/frames/column";
import { FUNCTIONS } from "../../../spark/frames/functions";
import { raise } from "../library/exceptions";
import { NativeClass, table, type Member } from "../library/object";
import { unordered } from "../library/set";
import { SliceValue } from "../library/slices";
import { asColumn } from "./functions";
import { forward, isCollection, jvm, looselyFlattened } from "./jvm";

const OPERATORS: Readonly<Record<string, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  truediv: "/",
  mod: "%",
  and: "&&",
  or: "||",
  eq: "===",
  ne: "=!=",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
};

const operator: Member<ColumnValue> = (self, [written], call) => {
  const own = call.name.slice(2, -2);
  const isReflected = !(own in OPERATORS) && own !== "pow";
  const name = isReflected ? own.slice(1) : own;
  // What stands beside a column under & or | is one too.
  const other =
    isUnknown(written) && /^(and|or)$/.test(name)
      ? asColumn(written, call)
      : jvm(FUNCTIONS, "lit", [written], call);
  const [left, right] = isReflected ? [other, self] : [self, other];
  return name === "pow"
    ? jvm(FUNCTIONS, name, [left, right], call)
    : jvm(left, OPERATORS[name] ?? "", [right], call);
};

export const COLUMN_MEMBERS = table<ColumnValue>({
  [`${[...Object.keys(OPERATORS), "pow"].flatMap((name) => (/^(eq|ne|[lg][te])$/.test(name) ? [`__${name}__`] : [`__${name}__`, `__r${name}__`])).join("|")}(other)`]:
    operator,
  "__invert__()": forward("unary_!"),
  "__neg__()": forward("unary_-"),
  "__bool__()": () =>
    raise(
      "ValueError",
      "Cannot convert column into bool: please use '&' for 'and', '|' for 'or', '~' for 'not'",
    ),
  "__getitem__|__getattr__|getItem|getField(key|name)": (self, [key], call) =>
    key instanceof SliceValue
      ? jvm(self, "substr", [key.start, key.stop], call)
      : jvm(self, "getItem", [key], call),
  "alias|name(alias*, **)": (self, names, call) =>
    jvm(self, "as", [names.length === 1 ? names[0] : { kind: "tuple", items: names }], call),
  "cast|astype|try_cast(dataType)": (self, args, call) =>
    jvm(self, call.name.replace("astype", "cast"), args, call),
  "isin(cols*)": (self, values, call) =>
    jvm(
      self,
      "isin",
      values.flatMap((each) =>
        isCollection(each) || mayBeList(each) ? unordered(each, call.runtime) : [each],
      ),
      call,
    ),
  "over(window)": forward(),
  "outer()": forward(),
  "when(condition, value)": (self, [condition, value], call) =>
    jvm(self, "when", [asColumn(condition, call), value], call),
  "otherwise|eqNullSafe|contains|startswith|endswith|like|rlike|ilike|bitwiseAND|bitwiseOR|bitwiseXOR(value|other)":
    (self, args, call) => jvm(self, call.name, args, call),
  "between|substr|withField(lowerBound|startPos|fieldName, upperBound|length|col)": (self, args, call) =>
    jvm(self, call.name, args, call),
  "isNull|isNotNull|isNaN|asc|desc|asc_nulls_first|asc_nulls_last|desc_nulls_first|desc_nulls_last|dropFields(args*)":
    forward(),
});

const windowMember: Member<NativeObject> = (self, args, call) =>
  jvm(
    self instanceof WindowValue ? self : new WindowValue(),
    call.name,
    call.name.endsWith("By") ? looselyFlattened(args, call) : args,
    call,
  );

const WINDOW = {
  "partitionBy|orderBy(cols*)": windowMember,
  "rowsBetween|rangeBetween(start, end)": windowMember,
};

export const WINDOW_MEMBERS = table<NativeObject>(WINDOW);

export const WINDOW_CLASS = new NativeClass("org.apache.spark.sql.expressions.Window", {
  ...WINDOW,
  "__call__()": (self) => self,
  "currentRow|unboundedPreceding|unboundedFollowing": windowMember,
});

function mayBeList(value: Value | undefined): value is Unknown {
  return isUnknown(value) && !value.fragments && !value.bounds;
}
