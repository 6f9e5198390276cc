import { castCell } from "../casts";
import type { Filled } from "../cells";
import { unlessAnsi, type Circumstances } from "../circumstances";
import { TYPES } from "../data-types";
import {
  dateOf,
  DAY_MICROSECONDS,
  daysAt,
  formatTime,
  MICROSECONDS_IN,
  MONTHS_IN,
  parseTimeAs,
} from "../times";
import { typeOfArgument, type Call, type Implementation, type Implementations } from "./implementation";
import { has } from "../../../versions";

const { string, int, long, date, timestamp } = TYPES;
const WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const USUAL_PATTERN = "yyyy-MM-dd HH:mm:ss";

function ofDate(part: (day: Date, days: number) => number): Implementation {
  return { takes: [date], run: ([days]) => part(dateOf(Number(days)), Number(days)) };
}

function ofClock(unit: number, units: number): Implementation {
  return { takes: [timestamp], run: ([time]) => ((Math.floor(Number(time) / unit) % units) + units) % units };
}

function weekday(day: Date): number {
  return (day.getUTCDay() + 6) % 7;
}

function dayOfYear(day: Date, days: number): number {
  return days - daysAt(day.getUTCFullYear(), 1, 0);
}

function lastDay(day: Date, months = 0): number {
  return daysAt(day.getUTCFullYear(), day.getUTCMonth() + 2 + months, 0);
}

function startOf(unit: string, days: number): number | undefined {
  const day = dateOf(days);
  const [year, month] = [day.getUTCFullYear(), day.getUTCMonth()];
  if (/^(year|yyyy|yy)$/i.test(unit)) return daysAt(year, 1, 1);
  if (/^(month|mon|mm)$/i.test(unit)) return daysAt(year, month + 1, 1);
  if (/^quarter$/i.test(unit)) return daysAt(year, month - (month % 3) + 1, 1);
  return /^week$/i.test(unit) ? days - weekday(day) : undefined;
}

const CLOCK_UNITS = new Map([
  ["day", DAY_MICROSECONDS],
  ["dd", DAY_MICROSECONDS],
  ["hour", 3600e6],
  ["minute", 60e6],
  ["second", 1e6],
]);

/** The first argument as a time: text by its pattern, and a date or a timestamp as it is. */
function timeOf(
  [value = "", pattern = USUAL_PATTERN]: readonly Filled[],
  call: Call,
  around?: Circumstances,
): number | null | undefined {
  const type = typeOfArgument(call);
  const time =
    type.kind === "date" || type.kind === "timestamp"
      ? castCell(value, type, timestamp)
      : parseTimeAs(String(castCell(value, type, string)), String(pattern));
  return time === null && around ? unlessAnsi(null, around) : (time as number | null | undefined);
}

function monthsLater(days: number, months: number, around?: Circumstances): number | undefined {
  const day = dateOf(days);
  const end = lastDay(day, months);
  const same = Math.min(end, lastDay(day, months - 1) + day.getUTCDate());
  if (same === end || days !== lastDay(day)) return same;
  return around && (has(around.sparkVersion, "datesFollowJavaTime") ? same : end);
}

/** Months and days move the clock, and shorter units the instant. */
function later(time: number, count: number, unit: string, around?: Circumstances): number | undefined {
  const [months, length] = [MONTHS_IN.get(unit), MICROSECONDS_IN.get(unit)];
  if (months) {
    const days = Math.floor(time / DAY_MICROSECONDS);
    const moved = monthsLater(days, count * months, around);
    return moved === undefined ? undefined : time + (moved - days) * DAY_MICROSECONDS;
  }
  if (!length || length >= DAY_MICROSECONDS) return length && time + count * length;
  const days = Math.trunc((count * length) / DAY_MICROSECONDS) * DAY_MICROSECONDS;
  const [start, moved] = [time, time + days].map((clock) => around?.zone?.instantOf(clock));
  // Where the clocks change on the way, it counts whether Spark takes the whole days apart.
  if (start === undefined || moved !== start + days) return undefined;
  return around?.zone?.clockAt(start + count * length);
}

function monthsBetween(end: number, start: number): number {
  const [last, first] = [end, start].map((time) => {
    const days = Math.floor(time / DAY_MICROSECONDS);
    const day = dateOf(days);
    const seconds = day.getUTCDate() * 86_400 + Math.floor((time - days * DAY_MICROSECONDS) / 1e6);
    return {
      day,
      seconds,
      month: day.getUTCFullYear() * 12 + day.getUTCMonth(),
      isLast: days === lastDay(day),
    };
  });
  if (!last || !first) return NaN;
  const months = last.month - first.month;
  if (last.day.getUTCDate() === first.day.getUTCDate() || (last.isLast && first.isLast)) return months;
  return Math.round((months + (last.seconds - first.seconds) / (31 * 86_400)) * 1e8) / 1e8;
}

export const CALENDAR_FUNCTIONS: Implementations = {
  year: ofDate((day) => day.getUTCFullYear()),
  quarter: ofDate((day) => Math.floor(day.getUTCMonth() / 3) + 1),
  month: ofDate((day) => day.getUTCMonth() + 1),
  "day dayofmonth": ofDate((day) => day.getUTCDate()),
  dayofweek: ofDate((day) => day.getUTCDay() + 1),
  weekday: ofDate(weekday),
  dayofyear: ofDate(dayOfYear),
  // A week belongs to the year of its Thursday.
  weekofyear: ofDate((day, days) => {
    const thursday = days - weekday(day) + 3;
    return Math.ceil(dayOfYear(dateOf(thursday), thursday) / 7);
  }),
  last_day: ofDate((day) => lastDay(day)),
  hour: ofClock(3600e6, 24),
  minute: ofClock(60e6, 60),
  second: ofClock(1e6, 60),
  "date_add dateadd": { takes: [date, int], run: ([day, days]) => Number(day) + Number(days) },
  date_sub: { takes: [date, int], run: ([day, days]) => Number(day) - Number(days) },
  "datediff date_diff": { takes: [date], run: ([end, start]) => Number(end) - Number(start) },
  add_months: {
    takes: [date, int],
    run: ([days, months], _, around) => monthsLater(Number(days), Number(months), around),
  },
  timestampadd: {
    takes: [string, long, timestamp],
    run: ([unit, count, time], _, around) =>
      later(Number(time), Number(count), String(unit).toLowerCase(), around),
  },
  next_day: {
    takes: [date, string],
    run([days, name], _, around) {
      const written = String(name).toLowerCase();
      const wanted = WEEKDAYS.findIndex((day) =>
        [2, 3, day.length].some((end) => day.slice(0, end) === written),
      );
      if (wanted < 0) return unlessAnsi(null, around);
      return Number(days) + 1 + ((wanted - weekday(dateOf(Number(days))) + 6) % 7);
    },
  },
  unix_date: { takes: [date], run: ([days]) => days },
  date_from_unix_date: { takes: [int], run: ([days]) => days },
  months_between: {
    takes: [timestamp, timestamp, TYPES.boolean],
    run: ([end, start, rounds = true]) => (rounds ? monthsBetween(Number(end), Number(start)) : undefined),
  },
  trunc: {
    takes: [date, string],
    // Spark 2 knows only years and months here.
    run: ([days, unit], _, around) =>
      /^[ym]/i.test(String(unit)) || (around && has(around.sparkVersion, "datesFollowJavaTime"))
        ? startOf(String(unit), Number(days))
        : undefined,
  },
  date_trunc: {
    takes: [string, timestamp],
    run([unit, time]) {
      const length = CLOCK_UNITS.get(String(unit).toLowerCase());
      if (length) return Math.floor(Number(time) / length) * length;
      const days = startOf(String(unit), Math.floor(Number(time) / DAY_MICROSECONDS));
      return days && days * DAY_MICROSECONDS;
    },
  },
  make_date: {
    takes: [int],
    run([year, month, day], _, around) {
      const days = daysAt(Number(year), Number(month), Number(day));
      const made = dateOf(days);
      return made.getUTCMonth() + 1 === month && made.getUTCDate() === day ? days : unlessAnsi(null, around);
    },
  },
  to_date: {
    run(args, call, around) {
      const time = timeOf(args, call, around);
      return time && Math.floor(time / DAY_MICROSECONDS);
    },
  },
  to_timestamp: { run: timeOf },
  "unix_timestamp to_unix_timestamp": {
    run(args, call, around) {
      const time = args.length > 0 ? timeOf(args, call, around) : undefined;
      return typeof time === "number" ? castCell(time, timestamp, long, around) : time;
    },
  },
  from_unixtime: {
    takes: [long, string],
    run([seconds, pattern = USUAL_PATTERN], _, around) {
      const clock = around?.zone?.clockAt(Number(seconds) * 1e6);
      return clock === undefined ? undefined : formatTime(clock, String(pattern));
    },
  },
  timestamp_seconds: {
    run: ([seconds = 0], call, around) => castCell(seconds, typeOfArgument(call), timestamp, around),
  },
  date_format: {
    takes: [timestamp, string],
    run: ([time, pattern]) => formatTime(Number(time), String(pattern)),
  },
};
