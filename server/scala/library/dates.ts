import { methods, modules, NativeObject, nativeObject, type Method } from "../runtime/native";
import type { Runtime } from "../runtime/runtime";
import { unsupported } from "../runtime/signals";
import type { Value } from "../runtime/value";
import { throwJvm } from "./exceptions";
import { asDouble, asInt, asString, refuse } from "./expecting";
import { show } from "./show";
import { varying } from "./system";

const DAY = 86_400_000;
const ISO = "yyyy-MM-dd";
const FIELD = /'([^']*)'|([a-zA-Z])\2*/g;

/** `java.time.LocalDate`, from which jobs build the paths of their days. */
class DateValue extends NativeObject {
  readonly types = ["java.time.LocalDate"];

  constructor(readonly date: Date) {
    super();
  }

  method(name: string): Method<never> | undefined {
    return METHODS.get(name);
  }

  override show(): string {
    return formatDate(this, ISO);
  }

  override equals(other: Value): boolean {
    return other instanceof DateValue && daysBetween(this, other) === 0;
  }

  override hash(): number {
    const year = this.date.getUTCFullYear();
    return (
      (year & 0xfffff800) ^ ((year << 11) + ((this.date.getUTCMonth() + 1) << 6) + this.date.getUTCDate())
    );
  }
}

function dateOf(year: number, month: number, day: number): DateValue {
  return new DateValue(new Date(Date.UTC(year, month - 1, day)));
}

function partsOf({ date }: DateValue): Record<string, number> {
  return { y: date.getUTCFullYear(), M: date.getUTCMonth() + 1, d: date.getUTCDate() };
}

function checked(field: string): string {
  if (!/^(yyyy|MM?|dd?)$/.test(field)) throw unsupported(`The date field ${field}`);
  return field.charAt(0);
}

function formatDate(date: DateValue, pattern: string): string {
  return pattern.replace(
    FIELD,
    (field, quoted?: string) => quoted ?? String(partsOf(date)[checked(field)]).padStart(field.length, "0"),
  );
}

function parseDate(text: string, pattern: string): DateValue {
  const source = pattern
    .replace(/[^\w']/g, "\\$&")
    .replace(
      FIELD,
      (field, quoted?: string) =>
        quoted ?? `(?<${checked(field)}>\\d{${field.length},${Math.max(2, field.length)}})`,
    );
  const { y, M, d } = new RegExp(`^${source}$`).exec(text)?.groups ?? {};
  const date = dateOf(Number(y), Number(M), Number(d));
  return partsOf(date).d === Number(d) && partsOf(date).M === Number(M)
    ? date
    : throwJvm("java.time.format.DateTimeParseException", `Text '${text}' could not be parsed`);
}

function daysBetween(first: Value, second: Value): number {
  const time = (value: Value): number =>
    value instanceof DateValue ? value.date.getTime() : refuse(value, "a date");
  return (time(second) - time(first)) / DAY;
}

function shifted(self: DateValue, unit: string, amount: number): DateValue {
  const { y = 0, M = 0, d = 0 } = partsOf(self);
  if (unit === "Days" || unit === "Weeks") return dateOf(y, M, d + amount * (unit === "Days" ? 1 : 7));
  const month = M + amount * (unit === "Months" ? 1 : 12);
  return dateOf(y, month, Math.min(d, dateOf(y, month + 1, 0).date.getUTCDate()));
}

function formatter(pattern: string): Value {
  return nativeObject(
    ["java.time.format.DateTimeFormatter"],
    { "format(date)": (self, [date], { runtime }) => runtime.invoke(date, "format", [self]) },
    pattern,
  );
}

function patternOf(value: Value | undefined, runtime: Runtime): string {
  return value === undefined ? ISO : show(value, runtime);
}

const METHODS = methods<DateValue>({
  "plusDays|plusWeeks|plusMonths|plusYears(n)": (self, [n], { name }) =>
    shifted(self, name.slice(4), asDouble(n)),
  "minusDays|minusWeeks|minusMonths|minusYears(n)": (self, [n], { name }) =>
    shifted(self, name.slice(5), -asDouble(n)),
  "getYear|getMonthValue|getDayOfMonth": (self, _, { name }) =>
    partsOf(self)[{ Y: "y", M: "M" }[name.charAt(3)] ?? "d"] ?? 0,
  "withDayOfMonth(day)": (self, [day]) => shifted(self, "Days", asInt(day) - self.date.getUTCDate()),
  toEpochDay: ({ date }) => BigInt(date.getTime() / DAY),
  "isBefore(other)": (self, [other]) => daysBetween(self, other) > 0,
  "isAfter(other)": (self, [other]) => daysBetween(self, other) < 0,
  "compareTo(other)": (self, [other]) => Math.sign(daysBetween(other, self)),
  "format(formatter)": (self, [pattern], { runtime }) => formatDate(self, patternOf(pattern, runtime)),
});

export const DATE_MODULES = modules({
  "java.time.LocalDate": {
    "of(year, month, dayOfMonth)": (_, [year, month, day]) => dateOf(asInt(year), asInt(month), asInt(day)),
    "parse(text, formatter?)": (_, [text, pattern], { runtime }) =>
      parseDate(asString(text), patternOf(pattern, runtime)),
    now: (_, __, call) =>
      varying("Today's date", call, () => new DateValue(new Date(Date.now() - (Date.now() % DAY)))),
  },
  "java.time.format.DateTimeFormatter": {
    "ofPattern(pattern)": (_, [pattern]) => formatter(asString(pattern)),
    "ISO_LOCAL_DATE|ISO_DATE": () => formatter(ISO),
    BASIC_ISO_DATE: () => formatter("yyyyMMdd"),
  },
  "java.time.temporal.ChronoUnit": {
    DAYS: () =>
      nativeObject([], { "between(start, end)": (_, [start, end]) => BigInt(daysBetween(start, end)) }),
  },
});
