import type { Count } from "../../count";
import { append } from "../../maps";
import { memoisedBriefly } from "../values/memoised";
import { argsOf, isApplied, isPassed, type Expression, type Named } from "./expression";
import { includesExpression, keyOf, opaque, readsOnly, withArgs } from "./expression-walks";
import { isOpenColumn, isRest, lostNames, mayHold } from "./open-columns";
import { fieldOf } from "./structs";

/** How a step's rows are spread. "vague" may or may not spare a later step its shuffle. */
export type Partitioning =
  | { readonly kind: "unknown" | "vague" }
  /** An inner join gives a `PartitioningCollection` of both its sides, which a later join does not take for one partition. */
  | { readonly kind: "single"; readonly isCollection?: boolean }
  /** Each set spells the same keys, by another alias or by a join's other side. Those of a range are sort orders. */
  | { readonly kind: "hash"; readonly keySets: KeySets; readonly width: Count }
  | { readonly kind: "range"; readonly keySets: KeySets; readonly width: Count };

type KeySets = readonly (readonly Expression[])[];

export const UNKNOWN_PARTITIONING: Partitioning = { kind: "unknown" };

/** Whether a key is one of these, or among the columns that the rest of an open schema stands for. */
export function isAmong(key: Expression, keys: readonly Expression[]): boolean {
  const owner = isOpenColumn(key) ? key.args[0] : key;
  const rest = isRest(owner) && keys.filter(isRest).find(({ id }) => id === owner.id);
  if (!rest) return includesExpression(keys, key);
  if (isOpenColumn(key)) return mayHold(rest, key.detail) || includesExpression(keys, key);
  // A name that the job has never read is taken for that of a new column.
  const { seen, dropped } = rest.rest;
  return !lostNames(rest, owner).some((name) => seen.has(name) || dropped.includes(name));
}

/** The same spread of rows, once a step has given their columns other names. */
export function renamedPartitioning(
  partitioning: Partitioning,
  columns: readonly Named[],
  keepsEveryAlias = true,
): Partitioning {
  if (partitioning.kind !== "hash" && partitioning.kind !== "range") return partitioning;
  const output = columns.map(({ attribute }) => attribute);
  const aliases = new Map<number, Expression[]>();
  for (const column of columns) if (!isPassed(column)) append(aliases, keyOf(column.value), column.attribute);
  const wrapped = new Map(columns.flatMap(perhapsKeys));
  const spellings: (key: Expression) => Expression[] = memoisedBriefly((key) => {
    const renamed = aliases.get(keyOf(key)) ?? [];
    if (renamed.length > 0 && !keepsEveryAlias) return renamed.slice(-1);
    const own =
      key.kind === "attribute"
        ? readsOnly(key, output)
          ? [key]
          : []
        : combinations(argsOf(key).map(spellings)).map((args) => withArgs(key, args));
    const found = [...own, ...renamed];
    const field = wrapped.get(keyOf(key));
    return found.length === 0 && field ? [field] : found;
  });
  const keySets = partitioning.keySets.flatMap((keys) => combinations(keys.map(spellings)));
  return { ...partitioning, keySets: keySets.slice(0, MOST_KEY_SETS) };
}

/** One of each list, in every way up to a limit. */
export function combinations(
  lists: readonly (readonly Expression[])[],
  most = MOST_KEY_SETS,
): Expression[][] {
  return lists.reduce<Expression[][]>(
    (sets, list) => sets.flatMap((set) => list.map((each) => [...set, each])).slice(0, most),
    [[]],
  );
}

const MOST_KEY_SETS = 100;

/** Where a type is not known, a cast or an `na.fill` may leave its column as it is. */
export function mayChangeNothing(value: Expression): boolean {
  if (isApplied(value, "lambda")) return value.detail === "fill";
  return isApplied(value, "cast") && [value, ...value.args].some(({ type }) => type.kind === "unknown");
}

/** A key may still count under such a step, or in a struct, where `NestedColumnAliasing` takes it back out. */
function perhapsKeys({ attribute, value }: Named): [key: number, field: Expression][] {
  if (mayChangeNothing(value))
    return [[keyOf(argsOf(value)[0] ?? value), opaque("perhaps", [attribute], value.type)]];
  if (!isApplied(value, "struct") || value.type.kind !== "struct") return [];
  return value.type.fields.map(({ name, type }, index) => [
    keyOf(value.args[index] ?? value),
    opaque("perhaps", [fieldOf(attribute, name)], type),
  ]);
}
