import type { Bound, ColumnStatistics, TableLog } from "../../../files/table-log";
import { isNumber } from "../../values/data-types";
import { leavesOfFilter, UNUSED, type ColumnTest, type FileFilter } from "../file-filter";
import {
  allOf,
  compare,
  holds,
  judgeOf,
  LIKELY,
  ORDERS,
  READ,
  someOf,
  UNLIKELY,
  type Judge,
  type Matcher,
} from "./verdicts";
import { isNested } from "../../../data/types";

/** `DataSkippingReader`: which files the statistics leave under a filter. */
export function deltaJudge(written: FileFilter, log: TableLog): Judge {
  const filter = usable(written, log);
  const leaves = leavesOfFilter(filter);
  const judge = judgeOf(filter, log, (test, values) => matcherOf(test, values, log));
  const lacks = (tests: readonly ColumnTest[]): ((file: number) => boolean) => {
    const checks = tests.map((test) => lacking(test, log));
    return (file) => checks.some((check) => check(file));
  };
  const tests = leaves.filter((leaf) => leaf.kind === "test");
  const [surelyLacks, mayLack] = [
    lacks(tests.filter((test) => !test.mayBeLost)),
    lacks(tests.filter((test) => test.mayBeLost)),
  ];
  const isDoubted = (name = ""): boolean =>
    leaves.some((leaf) => leaf.kind === "doubt" && (leaf.columns?.includes(name) ?? true));
  const others = log.statistics?.filter(({ path }) => isDoubted(path[0])) ?? [];
  const most = mayFilterPartitions(written, log) ? LIKELY : READ;
  // A file that lacks any figure that the filter refers to is read, whatever the others say.
  return (file) => {
    if (surelyLacks(file)) return most;
    const isOpen =
      mayLack(file) || others.some(({ min, max }) => min[file] === undefined || max[file] === undefined);
    return Math.min(most, Math.max(judge(file), isOpen ? UNLIKELY : 0));
  };
}

/** `constructDataFilters`: AND drops a part that it cannot use, and OR is lost with it. */
function usable(filter: FileFilter, log: TableLog): FileFilter {
  if ("parts" in filter) {
    const parts = filter.parts.map((part) => usable(part, log)).filter((part) => part !== UNUSED);
    return parts.length === 0 || (filter.kind === "or" && parts.length < filter.parts.length)
      ? UNUSED
      : { ...filter, parts };
  }
  const isIndexed = (name = ""): boolean =>
    log.statistics?.some(({ path }) => path[0] === name) ??
    !log.partitioning.some(({ source }) => source[0] === name);
  if (filter.kind !== "test")
    return filter.kind === "doubt" && (filter.columns?.some(isIndexed) ?? true) ? filter : UNUSED;
  const { operator, type, column } = filter;
  const isEligible = operator.endsWith("null")
    ? !isNested(type)
    : !operator.startsWith("not ") && (isNumber(type) || ["string", "date", "timestamp"].includes(type.kind));
  if (!isEligible || !isIndexed(column[0])) return UNUSED;
  if (!log.statistics) return { kind: "doubt", columns: [] };
  if (!statisticsOf(filter, log)) return UNUSED;
  return log.lacksBounds && !operator.endsWith("null") ? { kind: "doubt", columns: [] } : filter;
}

/** From a filter on the source of a generated partition column, Delta derives one on that column. */
function mayFilterPartitions(filter: FileFilter, { generated }: TableLog): boolean {
  const words = generated
    .join(" ")
    .toLowerCase()
    .split(/[^\p{L}\d_]+/u);
  return (
    generated.length > 0 &&
    leavesOfFilter(filter).some((leaf) => {
      const names = leaf.kind === "test" ? leaf.column : leaf.kind === "doubt" ? leaf.columns : [];
      return !names || names.some((name) => words.includes(name) || /[^\p{L}\d_]/u.test(name));
    })
  );
}

function statisticsOf({ column }: ColumnTest, log: TableLog): ColumnStatistics | undefined {
  return log.statistics?.find(({ path }) => path.join("\n") === column.join("\n"));
}

/** `verifyStatsForFilter`. A column of nulls alone has no bounds to lack. */
function lacking(test: ColumnTest, log: TableLog): (file: number) => boolean {
  const { min = [], max = [], nulls = [] } = statisticsOf(test, log) ?? {};
  const { operator } = test;
  const needed = operator.endsWith("null")
    ? []
    : operator.startsWith("<")
      ? [min]
      : operator.startsWith(">")
        ? [max]
        : [min, max];
  return (file) => {
    const { rows } = log.files[file] ?? {};
    if (nulls[file] === undefined || (rows === undefined && operator !== "null")) return true;
    return nulls[file] !== rows && needed.some((bounds) => bounds[file] === undefined);
  };
}

/** Statistics cut times to milliseconds. */
const TIME_SLACK = 1000;

function matcherOf(test: ColumnTest, values: readonly Bound[], log: TableLog): Matcher {
  const { min = [], max = [], nulls = [] } = statisticsOf(test, log) ?? {};
  const { operator, type } = test;
  if (operator === "null") return (file) => (nulls[file] ?? 1) > 0;
  if (operator === "not null") return (file) => (nulls[file] ?? 0) < (log.files[file]?.rows ?? Infinity);
  // A list counts only by its ends.
  const sorted = values.toSorted(compare);
  const [least, most] = [sorted[0], sorted.at(-1)];
  if (least === undefined || most === undefined) return () => false;
  const side = (bound: Bound | undefined, sign: keyof typeof ORDERS, value: Bound): boolean | undefined =>
    bound !== undefined && holds(bound, value, ORDERS[sign]);
  const cut = (bound: Bound | undefined): Bound | undefined =>
    operator === "prefix" && typeof bound === "string"
      ? [...bound].slice(0, [...String(least)].length).join("")
      : bound;
  return (file) => {
    const [low, stated] = [cut(min[file]), cut(max[file])];
    const high = type.kind === "timestamp" && stated !== undefined ? Number(stated) + TIME_SLACK : stated;
    if (operator === "<" || operator === "<=") return side(low, operator, least);
    if (operator === ">" || operator === ">=") return side(high, operator, least);
    if (operator === "!=") return someOf([side(low, "<", least), side(high, ">", least)]);
    return allOf(side(low, "<=", most), side(high, ">=", least));
  };
}
