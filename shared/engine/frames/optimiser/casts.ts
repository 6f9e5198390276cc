import { coerce } from "../analyser/applications";
import { widensTo } from "../analyser/coercion";
import { behaves, type SqlConf } from "../conf/settings";
import { COMPARISONS } from "../logical/comparisons";
import { evaluateAlone } from "../logical/evaluate";
import { type Application, argsOf, constant, type Expression, FALSE, isApplied } from "../logical/expression";
import { containing, predicate, withArg, withArgs } from "../logical/expression-walks";
import type { DataType } from "../../data/types";
import { INTEGRAL_BITS, isNumber, TYPES } from "../values/data-types";
import { DAY_MICROSECONDS } from "../values/times";

/** The analyser adds no cast beside a value of unknown type, in whose place a rule may have put a known one. */
export function coercedLate(expression: Expression, conf: SqlConf): Expression {
  if (!lacksCast(expression)) return expression;
  const args = argsOf(expression).map((arg) => coercedLate(arg, conf));
  return withArgs(expression, isUncoerced(expression) ? coerce(expression.name, args, conf).args : args);
}

const lacksCast = containing(isUncoerced);

function isUncoerced(part: Expression): part is Application {
  if (part.kind !== "application" || !(COMPARISONS.has(part.name) || part.name === "in")) return false;
  const kinds = new Set(part.args.map(({ type }) => type.kind));
  return kinds.size > 1 && !kinds.has("unknown");
}

/** `SimplifyCasts`. */
export function oneWideningCast(outer: Expression, conf: SqlConf): Expression | undefined {
  const [inner] = isApplied(outer, "cast") && behaves(conf, "wideningCastsAreMerged") ? outer.args : [];
  const [value] = isApplied(inner, "cast") ? inner.args : [];
  if (!inner || !value || !widensTo(value.type, inner.type) || !widensTo(inner.type, outer.type))
    return undefined;
  return withArgs(outer, [value]);
}

/** The bits of the whole numbers that each type holds exactly. */
function exactBits(type: DataType): number {
  if (type.kind === "decimal") return (type.precision - type.scale) * Math.log2(10);
  return INTEGRAL_BITS[type.kind] ?? { float: 24, double: 53 }[type.kind as string] ?? 0;
}

/** The value of a type that lies nearest to a number, then one below and one above it where there are such. */
function valuesAround(number: number, from: DataType, to: DataType, conf: SqlConf): number[] | undefined {
  if (from.kind === "float")
    return to.kind === "double" ? [Math.fround(number), -Infinity, Infinity] : undefined;
  if (from.kind === "decimal")
    return to.kind === "decimal" && to.scale >= from.scale && Math.abs(number) < 2 ** exactBits(from) - 1
      ? [Number(number.toFixed(from.scale)), number - 1, number + 1]
      : undefined;
  const bits = INTEGRAL_BITS[from.kind] ?? Infinity;
  const isUnwrapped =
    from.kind === "boolean"
      ? behaves(conf, "booleanCastsAreUnwrapped")
      : bits <= exactBits(to) || (widensTo(from, to) && !behaves(conf, "lossyCastsStayWrapped"));
  if (!isUnwrapped) return undefined;
  const [least, most] = from.kind === "boolean" ? [0, 1] : [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1];
  return [Math.max(least, Math.min(most, Math.round(number))), least, most];
}

/** `UnwrapCastInBinaryComparison`: constants are narrowed to the column's type, and one that does not fit matches nothing. */
export function unwrapCast(call: Application, conf: SqlConf): Expression | undefined {
  if (!COMPARISONS.has(call.name) && call.name !== "in") return undefined;
  const [cast, other] = call.args.filter(({ kind }) => kind !== "literal");
  const isTested = !other && (call.name !== "in" || cast === call.args[0]);
  const [inner] = isTested && isApplied(cast, "cast") && isNumber(cast.type) ? cast.args : [];
  const numbers = call.args.flatMap((arg) =>
    arg.kind === "literal" && typeof arg.value === "number" ? arg.value : [],
  );
  if (
    !cast ||
    !inner ||
    oneWideningCast(cast, conf) ||
    numbers.length < call.args.length - 1 ||
    numbers.some(Number.isNaN)
  )
    return undefined;
  const around = numbers.map((number) => valuesAround(number, inner.type, cast.type, conf));
  if (around.includes(undefined)) return undefined;
  const verdicts = around.flatMap((values = []) =>
    values.map((number) => evaluateAlone(withArg(call, cast, constant(number, cast.type)))),
  );
  if (verdicts.every((verdict) => verdict === false)) return neverHolding(call, inner);
  // `trueIfNotNull`.
  if (call.name !== "in" && verdicts.every((verdict) => verdict === true))
    return predicate("or", predicate("isnotnull", inner), constant(null, TYPES.boolean));
  const fitting = numbers
    .filter((number, index) => around[index]?.[0] === number)
    .map((number) => constant(inner.type.kind === "boolean" ? number === 1 : number, inner.type));
  return call.name === "in"
    ? { ...call, args: [inner, ...fitting] }
    : fitting[0] &&
        withArgs(
          call,
          call.args.map((arg) => (arg === cast ? inner : (fitting[0] as Expression))),
        );
}

/** Its case of a date that is compared with a time. */
export function unwrapDate(call: Application): Expression | undefined {
  const operands = COMPARISONS.has(call.name) ? call.args : [];
  const [date] = operands.flatMap((arg) =>
    isApplied(arg, "cast") && arg.type.kind === "timestamp" ? arg.args : [],
  );
  const [time] = operands.flatMap((arg) =>
    arg.kind === "literal" && typeof arg.value === "number" ? arg.value : [],
  );
  if (date?.type.kind !== "date" || time === undefined) return undefined;
  const day = constant(Math.floor(time / DAY_MICROSECONDS), TYPES.date);
  const name = operands[0]?.kind === "literal" ? (MIRRORED[call.name] ?? call.name) : call.name;
  if (time % DAY_MICROSECONDS === 0) return predicate(name, date, day);
  if (name === "=" || name === "<=>") return neverHolding(call, date);
  return predicate(name.startsWith("<") ? "<=" : ">", date, day);
}

const MIRRORED: Readonly<Record<string, string>> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

/** `falseIfNotNull`. */
function neverHolding({ name }: Application, operand: Expression): Expression {
  return name === "<=>"
    ? FALSE
    : predicate("and", predicate("isnull", operand), constant(null, TYPES.boolean));
}
