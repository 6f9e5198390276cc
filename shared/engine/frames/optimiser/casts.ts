import { coerce } from "../analyser/applications";
import { widensTo } from "../analyser/coercion";
import { behaves, type SqlConf } from "../conf/settings";
import { COMPARISONS, MIRRORED } from "../logical/comparisons";
import { cellEvaluator, evaluateAlone } from "../logical/evaluate";
import { type Application, argsOf, constant, type Expression, FALSE, isApplied } from "../logical/expression";
import { containing, predicate, withArg, withArgs } from "../logical/expression-walks";
import type { DataType } from "../../data/types";
import { INTEGRAL_BITS, isIntegral, isNumber, TYPES } from "../values/data-types";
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
  if (from.kind === "float") return to.kind === "double" ? [Math.fround(number), -Infinity, NaN] : undefined;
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
  const nearest = Number.isNaN(number) ? most : Math.max(least, Math.min(most, Math.round(number)));
  // Past 2^53 a double does not tell which long is nearest.
  return Number.isSafeInteger(nearest) || Math.abs(number) > 2 ** bits ? [nearest, least, most] : undefined;
}

function nearestNumber(literal: Expression): number | undefined {
  const [cell] = cellEvaluator(1, () => undefined)(literal);
  if (typeof cell !== "bigint") return typeof cell === "number" ? cell : undefined;
  return Number(cell) / 10 ** (literal.type.kind === "decimal" ? literal.type.scale : 0);
}

/** `UnwrapCastInBinaryComparison`: constants are narrowed to the column's type, and one that does not fit matches nothing. */
export function unwrapCast(call: Application, conf: SqlConf): Expression | undefined {
  if (!COMPARISONS.has(call.name) && call.name !== "in") return undefined;
  const [cast, other] = call.args.filter(({ kind }) => kind !== "literal");
  const isTested = !other && (call.name !== "in" || cast === call.args[0]);
  const [inner] = isTested && isApplied(cast, "cast") && isNumber(cast.type) ? cast.args : [];
  if (!cast || !inner || oneWideningCast(cast, conf)) return undefined;
  const constants = call.args.filter((arg) => arg !== cast);
  const around = constants
    .map(nearestNumber)
    .map((number) => (number === undefined ? undefined : valuesAround(number, inner.type, cast.type, conf)));
  if (around.includes(undefined)) return undefined;
  const verdicts = around.flatMap((values = []) =>
    values.map((number) => evaluateAlone(withArg(call, cast, constant(number, cast.type)))),
  );
  if (verdicts.every((verdict) => verdict === false)) return neverHolding(call, inner);
  // `trueIfNotNull`.
  if (call.name !== "in" && verdicts.every((verdict) => verdict === true))
    return predicate("or", predicate("isnotnull", inner), constant(null, TYPES.boolean));
  const fitting = constants.flatMap((given, index) => {
    const nearest = around[index]?.[0] ?? NaN;
    const fits = evaluateAlone(predicate("=", constant(nearest, cast.type), given)) === true;
    return fits ? constant(inner.type.kind === "boolean" ? nearest === 1 : nearest, inner.type) : [];
  });
  return call.name === "in"
    ? { ...call, args: [inner, ...fitting] }
    : fitting[0] &&
        withArgs(
          call,
          call.args.map((arg) => (arg === cast ? inner : (fitting[0] as Expression))),
        );
}

/** `DecimalPrecision`: every whole number lies on the same side of a decimal that no long holds. */
export function pastEveryLong(call: Application): Expression | undefined {
  const cast = /^[<>]=?$/.test(call.name) && call.args.find((arg) => isApplied(arg, "cast"));
  if (!cast || cast.type.kind !== "decimal" || !argsOf(cast).every(({ type }) => isIntegral(type)))
    return undefined;
  const isPast = call.args.some((arg) => Math.abs(nearestNumber(arg) ?? 0) > 2 ** 63);
  return isPast ? withArg(call, cast, constant(0, cast.type)) : undefined;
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

/** `falseIfNotNull`. */
function neverHolding({ name }: Application, operand: Expression): Expression {
  return name === "<=>"
    ? FALSE
    : predicate("and", predicate("isnull", operand), constant(null, TYPES.boolean));
}
