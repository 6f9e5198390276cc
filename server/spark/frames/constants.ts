import { numberConstant } from "../../../shared/engine/frames/analyser/numbers";
import { constant, type Literal, unknownConstant } from "../../../shared/engine/frames/logical/expression";
import { castDatum } from "../../../shared/engine/frames/values/casts";
import { decimalType, TYPES } from "../../../shared/engine/frames/values/data-types";
import { hashOf, newId } from "../../../shared/engine/frames/values/identities";
import { memoisedBriefly } from "../../../shared/engine/frames/values/memoised";
import { parseDecimal, precisionOf } from "../../../shared/engine/jvm/decimal";
import type { Reason } from "../../../shared/engine/reason";
import { isBoxed, maybe } from "../../machine/expecting";
import type { Runtime } from "../../machine/runtime";
import { hasKind, isUnknown, type Value } from "../../machine/value";
import { dialectOf } from "../state";
import { SqlAtom } from "./row-objects";

export const NOT_MODELLED: Reason = {
  text: "A value in this column expression is not modelled",
  label: "not known",
};

const BOXED_TYPES = {
  double: TYPES.double,
  float: TYPES.float,
  short: TYPES.short,
  byte: TYPES.byte,
  char: TYPES.unknown,
};

/** The constant that Spark makes of a value. */
export function literalOf(value: Value, runtime: Runtime): Literal {
  if (value === null) return constant(null, TYPES.null);
  if (typeof value === "bigint") return numberConstant(String(value), TYPES.long, NOT_MODELLED);
  if (typeof value !== "object")
    return constant(
      value,
      typeof value === "number" ? TYPES.int : typeof value === "string" ? TYPES.string : TYPES.boolean,
    );
  if (isUnknown(value))
    return unknownConstant(
      value.fragments ? TYPES.string : TYPES.unknown,
      value.reason,
      identityOf(value, runtime),
    );
  if (isBoxed(value) && value.kind !== "char") return constant(value.value, BOXED_TYPES[value.kind]);
  if (value instanceof SqlAtom && typeof value.cell === "number") return constant(value.cell, value.type);
  const isDate =
    hasKind(value, "native") &&
    (value.types[0] === "datetime.date" ||
      value.types.some((type) => type === "java.sql.Date" || type === "java.time.LocalDate"));
  const text = plainText(value, runtime);
  const decimal =
    hasKind(value, "native") && /decimal/i.test(value.types[0] ?? "") && parseDecimal(text ?? "");
  if (decimal && decimal.scale >= 0)
    return numberConstant(
      text ?? "",
      decimalType(Math.max(precisionOf(decimal), decimal.scale), decimal.scale),
      NOT_MODELLED,
    );
  const days = isDate && text !== undefined ? castDatum(text, TYPES.string, TYPES.date) : undefined;
  const id = text === undefined ? identityOf(value, runtime) : hashOf([text]);
  return days === undefined
    ? unknownConstant(isDate ? TYPES.date : TYPES.unknown, NOT_MODELLED, id)
    : constant(days, TYPES.date);
}

/** What tells a time, a decimal or a list of plain values from every other. */
function plainText(value: Value, runtime: Runtime): string | undefined {
  const dialect = dialectOf(runtime);
  const text = maybe(() => {
    if (hasKind(value, "native") && /date|time|instant|decimal/i.test(value.types[0] ?? ""))
      return runtime.show(value);
    const items = dialect.isSequence(value) || dialect.isArray(value) ? dialect.itemsOf(value) : undefined;
    return items?.every((item) => typeof item !== "object")
      ? JSON.stringify(items.map((item) => [typeof item, String(item)]))
      : undefined;
  });
  return text.kind === "known" ? text.value : undefined;
}

/** Two uses of one value are the same constant, though we do not know it. */
export function identityOf(value: object, runtime: Runtime): number {
  return runtime.own(identities)(value);
}

const identities = (): ((value: object) => number) => memoisedBriefly(newId);
