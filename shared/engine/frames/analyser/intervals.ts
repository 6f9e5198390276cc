import { behaves, type SqlConf } from "../conf/settings";
import { durationOf } from "../logical/durations";
import { constant, type Expression } from "../logical/expression";
import { TYPES } from "../values/data-types";
import { DAY_MICROSECONDS } from "../values/times";
import { castInto } from "./coercion";

/** `ResolveBinaryArithmetic`: a date or a time that a constant interval is added to, or taken from. */
export function shifted(
  time: Expression,
  interval: Expression,
  sign: 1 | -1,
  apply: (name: string, ...args: Expression[]) => Expression,
  conf: SqlConf,
): Expression | undefined {
  const duration = interval.type.kind === "interval" ? durationOf(interval) : undefined;
  const { type } = time;
  if (!duration || (type.kind !== "date" && (type.kind !== "timestamp" || type.isLocal))) return undefined;
  const { months, microseconds, hasTime } = duration;
  if (months !== 0 && microseconds !== 0) return undefined;
  const [unit, count] =
    months !== 0
      ? ["month", months]
      : hasTime
        ? ["microsecond", microseconds]
        : ["day", microseconds / DAY_MICROSECONDS];
  const signed = sign * count + 0;
  if (type.kind === "date" && !hasTime)
    return apply(unit === "month" ? "add_months" : "date_add", time, constant(signed, TYPES.int));
  const moved = apply("timestampadd", constant(unit, TYPES.string), constant(signed, TYPES.long), time);
  return behaves(conf, "hoursMakeDatesTimestamps") ? moved : castInto(moved, type);
}
