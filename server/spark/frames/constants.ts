import { numberConstant } from "../../../shared/engine/frames/analyser/numbers";
import { constant, type Literal, unknownConstant } from "../../../shared/engine/frames/logical/expression";
import { castDatum } from "../../../shared/engine/frames/values/casts";
import { decimalType, TYPES } from "../../../shared/engine/frames/values/data-types";
import { hashOf, newId } from "../../../shared/engine/frames/values/identities";
import { memoisedBriefly } from "../../../shared/engine/frames/values/memoised";
import { parseDecimal, precisionOf } from "../../../shared/engine/jvm/decimal";
import { ensured } from "../../../shared/engine/maps";
import type { Reason } from "../../../shared/engine/reason";
import type { TypedFunction } from "../../machine/declared-types";
import { isBoxed, maybe } from "../../machine/expecting";
import type { Invocation, Runtime } from "../../machine/runtime";
import { NotKnown } from "../../machine/signals";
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

const MOST_NESTED_VALUES = 3;

/** What tells a time, a decimal or a collection of such values from every other. */
function plainText(value: Value, runtime: Runtime): string | undefined {
  const dialect = dialectOf(runtime);
  function textOf(part: Value, depth = 0): string {
    const inside = (items: readonly Value[]): string =>
      JSON.stringify(items.map((item) => textOf(item, depth + 1)));
    if (typeof part !== "object" || part === null) return `${typeof part} ${String(part)}`;
    if (isBoxed(part)) return `${part.kind} ${String(part.value)}`;
    if (part.kind === "tuple") return `tuple ${inside(part.items)}`;
    const types = part.kind === "native" ? part.types : [];
    if (/date|time|instant|decimal|^dict$/i.test(types[0] ?? "")) return runtime.show(part);
    const isMap = types.includes("scala.collection.Map");
    if (!isMap && !dialect.isSequence(part) && !dialect.isArray(part)) throw new NotKnown(NOT_MODELLED);
    // A list may hold itself.
    if (depth > MOST_NESTED_VALUES) throw new NotKnown(NOT_MODELLED);
    return (isMap ? "map " : "") + inside(dialect.itemsOf(part));
  }
  const text = maybe(() => textOf(value));
  return text.kind === "known" ? text.value : undefined;
}

/** Equal for two functions that are one object when the job runs. */
export function codeIdOf(f: Value, runtime: Runtime): number {
  const code = (hasKind(f, "function") && (f as TypedFunction).sharedCode?.()) || f;
  return typeof code === "object" && code !== null ? identityOf(code, runtime) : newId();
}

/** Equal for two that may be. A lambda that captures nothing is made once, however often its call is reached. */
export function likenessOf(f: Value, { runtime, site }: Invocation): number {
  return ensured(runtime.own(likenesses), codeIdOf(f, runtime), () => identityOf(site, runtime));
}

const likenesses = (): Map<number, number> => new Map();

/** Two uses of one value are the same constant, though we do not know it. */
export function identityOf(value: object, runtime: Runtime): number {
  return runtime.own(identities)(value);
}

const identities = (): ((value: object) => number) => memoisedBriefly(newId);
