import type { Field } from "../../data/types";
import { giveUp, type Reason } from "../../reason";
import {
  attributesOf,
  isApplied,
  isColumn,
  named,
  newAttribute,
  passed,
  restAttribute,
  type Application,
  type Attribute,
  type Expression,
  type Named,
} from "../logical/expression";
import {
  aggregatesIn,
  hasAnyAggregate,
  hasRole,
  hasSubquery,
  hasUnseen,
  hasWindow,
  includesExpression,
  isRandom,
  partsOf,
  readsAny,
  readsOnly,
} from "../logical/expression-walks";
import { isRest } from "../logical/open-columns";
import { plan, project, type Plan, type PlanOf } from "../logical/plan";
import { canonicalOf } from "../logical/plan-walks";
import { mayBeRequired, withDoubtOfNulls } from "../logical/required-values";
import { isSameType, TYPES } from "../values/data-types";
import { isTimeWindow, nameOf, selected } from "./applications";
import type { Column, Scope } from "./column";
import { revealing, withHiddenKeys } from "./hidden-keys";
import { expandStar, isOuter, resolve, resolveAll } from "./resolve";
import { withWindows } from "./windows";

/** What a select list groups by. Without keys it gives one row. */
export interface Grouping {
  readonly keys: readonly Column[];
  readonly sets?: readonly (readonly number[])[];
  /** GROUP BY ALL: the columns without an aggregate function. */
  readonly isByAll?: boolean;
}

/** Where a step is analysed: the session, and for a subquery the query around it. */
export type Surroundings = Pick<Scope, "conf" | "next">;

export function scopeOf({ output }: Plan, { conf, next }: Surroundings): Scope {
  return { conf, attributes: output, next };
}

/** A select list, with the steps that its generators, aggregate functions and windows need. */
export function select(
  input: Plan,
  list: readonly Column[],
  around: Surroundings,
  grouping?: Grouping,
): Plan {
  const scope = withHiddenKeys(scopeOf(input, around), [input]);
  // The select list may name a time window that only GROUP BY has.
  const windows = (grouping?.keys ?? []).flatMap((key) =>
    key.kind === "function" && isTimeWindow(key) ? named(key.name, resolve(key, scope)) : [],
  );
  const [columns, generators]: [Named[], Generator[]] = [[], []];
  const drawn = new Map<Column, Expression>();
  for (const column of list) {
    const values =
      column.kind === "star"
        ? expandStar(column, scope)
        : [resolve(column, { ...scope, aliases: windows.length > 0 ? [...windows, ...columns] : columns })];
    for (const value of values) {
      if (isRandom(value)) drawn.set(column, value);
      const names = column.kind === "alias" ? column.names : [];
      const isForeign = isColumn(value) && !readsOnly(value, input.output) && isOuter(value, around.next);
      if (!hasRole(value, "generator"))
        columns.push(
          withDoubtOfNulls(namedColumn(value, names[0] ?? (isForeign ? nameOf(value) : undefined), column)),
        );
      else {
        const generated = generatedBy(value, names).map((each) => withNullability(each, value));
        generators.push({ kind: "generate", generator: value, generated });
        columns.push(...generated.map(passed));
      }
    }
  }
  const keys =
    grouping && keysOf(grouping, columns, drawn, scope).map((key) => asListed(key, columns, input));
  const lists = generators.map(({ generator }) => generator);
  const all = [...columns.map(({ value }) => value), ...lists];
  const child = revealing(input, [...all, ...(keys ?? [])]);
  const comesLast = generators.length > 0 && (keys || aggregatesIn(all).length > 0 || lists.some(hasWindow));
  return comesLast
    ? generatedLast(child, columns, generators, keys, grouping?.sets)
    : computed(generators.reduce(withGenerator, child), columns, keys, grouping?.sets);
}

type Generator = Pick<PlanOf<"generate">, "kind" | "generator" | "generated">;

function withGenerator(child: Plan, step: Generator): Plan {
  return plan({ ...step, child });
}

/** `ExtractGenerator`: the groups or windows come first, with what the generators take among their columns. */
function generatedLast(
  child: Plan,
  columns: readonly Named[],
  generators: readonly Generator[],
  keys: readonly Expression[] | undefined,
  sets: Grouping["sets"],
): Plan {
  const made = generators.flatMap(({ generated }) => generated);
  if (keys?.some((key) => readsAny(key, made) || hasRole(key, "generator"))) giveUp(GENERATED_KEY);
  const inner = columns.filter(({ value }) => !readsAny(value, made));
  const steps = generators.map((step) => {
    const args = step.generator.args.map((arg) => named("", arg));
    inner.push(...args);
    return { ...step, generator: { ...step.generator, args: args.map(({ attribute }) => attribute) } };
  });
  return project(
    steps.reduce(withGenerator, computed(child, inner, keys, sets)),
    columns.map((each) => (inner.includes(each) ? passed(each.attribute) : each)),
  );
}

const GENERATED_KEY: Reason = {
  text: "Grouping by what a generator of the same select list gives is not modelled",
  label: "not modelled",
  cause: { kind: "unsupported" },
};

/** A subquery or a random value that is written twice is one key and one column. */
function asListed(key: Expression, columns: readonly Named[], input: Plan): Expression {
  const isNumbered = (value: Expression): boolean => hasSubquery(value) || isRandom(value);
  if (!isNumbered(key)) return key;
  const formOf = (value: Expression): number => canonicalOf(project(input, [named("", value)]));
  return columns.find(({ value }) => isNumbered(value) && formOf(value) === formOf(key))?.value ?? key;
}

function computed(
  child: Plan,
  columns: readonly Named[],
  keys: readonly Expression[] | undefined,
  sets: Grouping["sets"],
): Plan {
  const values = columns.map(({ value }) => value);
  const aggregates = aggregatesIn(values);
  const base = (own: readonly Named[]): Plan =>
    keys || aggregates.length > 0 ? aggregate(child, keys ?? [], own, sets) : project(child, own);
  // What a window reads may be the result of another.
  const windowed = (own: readonly Named[]): Plan =>
    own.some(({ value }) => hasWindow(value))
      ? withWindows(own, [...aggregates, ...(keys ?? [])], windowed)
      : base(own);
  const listed = windowed(columns);
  const [doubt] = partsOf(values.filter(hasUnseen), (part) => hasRole(part, "unseen")).filter(
    ({ name }) => name !== "names" && (!keys || name === "anything"),
  );
  return doubt?.reason
    ? plan({ kind: "unseen", effect: "selects", reason: doubt.reason, child: listed })
    : listed;
}

/** A LATERAL VIEW, or a generator in FROM. */
export function generate(
  input: Plan,
  column: Column,
  names: readonly string[],
  qualifier: string | undefined,
  around: Surroundings,
): Plan {
  const value = resolve(column, scopeOf(input, around));
  if (value.kind !== "application")
    return giveUp({ text: "A lateral view needs a generator", label: "not understood" });
  const generated = generatedBy(value, names).map((each) => ({
    ...withNullability(each, value),
    qualifier: qualifier?.toLowerCase(),
  }));
  return plan({ kind: "generate", child: input, generator: { ...value, role: "generator" }, generated });
}

function namedColumn(value: Expression, alias: string | undefined, column: Column): Named {
  if (alias !== undefined) return named(alias, value);
  if (isColumn(value)) return selected(value, column.kind === "name" ? column.path.at(-1) : undefined);
  if (hasRole(value, "unseen") && value.name !== "function" && value.reason)
    return { attribute: restAttribute(value.reason), value };
  if (column.kind === "name") return named(column.path.at(-1) ?? "", value);
  // A cast keeps the name of its column.
  return named(
    nameOf(column.kind === "cast" && isApplied(value, "cast") ? (value.args[0] ?? value) : value),
    value,
  );
}

/** Such a column wins over the keyword of GROUP BY ALL and ORDER BY ALL. */
export function isCalledAll({ name }: Attribute): boolean {
  return name.toLowerCase() === "all";
}

/** A random column that is also a key has been `drawn` already. */
function keysOf(
  { keys, isByAll }: Grouping,
  columns: readonly Named[],
  drawn: ReadonlyMap<Column, Expression>,
  scope: Scope,
): Expression[] {
  if (isByAll)
    return scope.attributes.some(isCalledAll)
      ? scope.attributes.filter(isCalledAll)
      : columns.map(({ value }) => value).filter((value) => !hasAnyAggregate(value));
  return keys.flatMap((key) => drawn.get(key) ?? resolveAll([key], { ...scope, aliases: columns }));
}

function aggregate(
  child: Plan,
  keys: readonly Expression[],
  columns: readonly Named[],
  sets: Grouping["sets"],
): Plan {
  // A grouping set leaves its other keys null.
  const readsKey = ({ value }: Named): boolean =>
    partsOf(
      [value],
      (part): part is Expression => hasRole(part, "aggregate") || includesExpression(keys, part),
    ).some((part) => !hasRole(part, "aggregate"));
  const own = sets
    ? columns.map((column) =>
        readsKey(column) ? { ...column, attribute: { ...column.attribute, nullable: true } } : column,
      )
    : columns;
  return plan({ kind: "aggregate", child, keys, columns: own, sets });
}

function generatedBy(generator: Application, names: readonly string[]): Attribute[] {
  const source = generator.args[0]?.type;
  const element: Field[] | undefined =
    source?.kind === "map"
      ? [
          { name: "key", type: source.key },
          { name: "value", type: source.value },
        ]
      : source?.kind === "array"
        ? [{ name: "col", type: source.element }]
        : undefined;
  const position = generator.name.startsWith("pos")
    ? [{ name: "pos", type: TYPES.int, nullable: generator.name.endsWith("_outer") }]
    : [];
  const fields: readonly Field[] | undefined = generator.name.includes("explode")
    ? element && [...position, ...element]
    : (inlinedBy(generator) ?? listedBy(generator));
  if (names.length > 0)
    return names.map((name, index) =>
      newAttribute(name, fields?.[index]?.type ?? TYPES.unknown, fields?.[index]?.nullable),
    );
  return attributesOf(
    fields
      ? { fields }
      : {
          fields: [],
          open: {
            text: `The columns that ${generator.name} gives are not known`,
            label: "columns not known",
          },
        },
  );
}

function inlinedBy({ name, args: [source] }: Application): Field[] | undefined {
  const element =
    name.startsWith("inline") && source?.type.kind === "array" ? source.type.element : undefined;
  return element?.kind === "struct"
    ? element.fields.map((field) => ({ ...field, nullable: true }))
    : undefined;
}

/** The columns of `json_tuple`, and of a `stack` whose rows agree on their types. */
function listedBy({ name, args: [first, ...others] }: Application): Field[] | undefined {
  if (others.some((each) => hasUnseen(each) || isRest(each))) return undefined;
  if (name === "json_tuple") return others.map((_, index) => ({ name: `c${index}`, type: TYPES.string }));
  if (name !== "stack" || first?.kind !== "literal" || !(Number(first.value) >= 1)) return undefined;
  const length = Math.ceil(others.length / Number(first.value));
  return Array.from({ length }, (_, index) => {
    const [type = TYPES.null, ...more] = others
      .flatMap((each, at) => (at % length === index ? each.type : []))
      .filter(({ kind }) => kind !== "null");
    return { name: `col${index}`, type: more.every((each) => isSameType(each, type)) ? type : TYPES.unknown };
  });
}

/** The sets of a ROLLUP or a CUBE over these groups of positions. */
export function groupingSets(form: string, groups: readonly (readonly number[])[]): number[][] {
  if (form === "rollup")
    return [...groups.map((_, index) => groups.slice(0, groups.length - index).flat()), []];
  if (groups.length > MOST_CUBED_KEYS)
    giveUp({
      text: `The cube is past the limit of ${MOST_CUBED_KEYS} keys`,
      label: "past a limit",
      cause: { kind: "limit" },
    });
  return groups.reduceRight<number[][]>(
    (sets, group) => [...sets.map((set) => [...group, ...set]), ...sets],
    [[]],
  );
}

const MOST_CUBED_KEYS = 10;

/** Our types do not say whether an array may hold nulls, but one that is written out shows it. */
function withNullability(generated: Attribute, { name, args: [source] }: Application): Attribute {
  if (name.endsWith("_outer")) return generated;
  if (!isApplied(source, "array")) return { ...generated, mayBeRequired: true };
  const nullable = generated.nullable && source.args.some((each) => each.nullable);
  return { ...generated, nullable, mayBeRequired: nullable && source.args.every(mayBeRequired) };
}
