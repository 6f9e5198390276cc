import type { Scalar } from "../../data/types";
import { type Expression, isConstant } from "../logical/expression";

/** The functions, how many arguments they need, and the constants that Spark puts for the others. */
const TABLE: readonly (readonly [names: string, needed: number, ...defaults: Scalar[]])[] = [
  ["round bround", 1, 0],
  ["lag lead", 1, 1, null],
  ["first first_value last last_value any_value", 1, false],
  ["sort_array", 1, true],
  ["unix_timestamp to_unix_timestamp from_unixtime", 1, "yyyy-MM-dd HH:mm:ss"],
  ["substring substr", 2, 2 ** 31 - 1],
  ["regexp_extract regexp_extract_all locate position", 2, 1],
  ["split", 2, -1],
  ["lpad rpad", 2, " "],
  ["months_between", 2, true],
  ["regexp_replace", 3, 1],
  ["overlay", 3, -1],
];

const DEFAULTS = new Map(
  TABLE.flatMap(([names, needed, ...defaults]) =>
    names.split(" ").map((name) => [name, { needed, defaults }] as const),
  ),
);

/** A call that spells out a default is the same to Spark as one that leaves it out. */
export function withoutDefaults(name: string, args: readonly Expression[]): readonly Expression[] {
  const { needed = Infinity, defaults = [] } = DEFAULTS.get(name) ?? {};
  const [last, usual] = [args.at(-1), defaults[args.length - needed - 1]];
  return last && usual !== undefined && isConstant(last, usual)
    ? withoutDefaults(name, args.slice(0, -1))
    : args;
}
