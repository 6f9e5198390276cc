// The columns of an open schema: fields of the one attribute that stands for all of them.
import type { Application, Attribute, Expression, Rest } from "./expression";

export type RestAttribute = Attribute & { readonly rest: Rest };

export type OpenColumn = Application & { readonly args: readonly [RestAttribute]; readonly detail: string };

export function isRest(expression: Expression | undefined): expression is RestAttribute {
  return expression?.kind === "attribute" && expression.rest !== undefined;
}

export function isOpenColumn(expression: Expression): expression is OpenColumn {
  return expression.kind === "application" && expression.name === "field" && isRest(expression.args[0]);
}

/** Whether a column of this name may be among them. */
export function mayHold({ rest }: RestAttribute, name: string): boolean {
  return !rest.lacks.includes(name.toLowerCase());
}

/** The same columns, but for those that a step has renamed or may have replaced. */
export function lacking(attribute: Attribute, names: readonly string[]): Attribute {
  if (!isRest(attribute)) return attribute;
  const lost = names.filter((name) => mayHold(attribute, name)).map((name) => name.toLowerCase());
  return lost.length === 0 ? attribute : changed(attribute, { lacks: [...attribute.rest.lacks, ...lost] });
}

export function dropping(attribute: Attribute, names: readonly string[]): Attribute {
  const left = lacking(attribute, names);
  if (!isRest(attribute) || !isRest(left) || left === attribute) return attribute;
  return changed(left, { dropped: [...left.rest.dropped, ...lostNames(left, attribute)] });
}

/** The names that `own` lacks and `given` does not. */
export function lostNames(own: RestAttribute, given: RestAttribute): string[] {
  return own.rest.lacks.filter((name) => mayHold(given, name));
}

/** The same columns, pruned to those that a use of them needs. */
export function prunedTo(attribute: Attribute, use: Pick<Rest, "only" | "dropped"> | undefined): Attribute {
  if (!isRest(attribute) || !use) return attribute;
  const { only } = attribute.rest;
  if (!use.only) return only ? attribute : dropping(attribute, use.dropped);
  return only && only.length <= use.only.length ? attribute : changed(attribute, { only: use.only });
}

/** What two uses of one attribute need of it together. */
export function neededByBoth(first: Attribute | undefined, second: Attribute): Attribute {
  if (!isRest(first) || !isRest(second)) return second;
  const [wider, other] = first.rest.only ? [second, first] : [first, second];
  const { only, dropped } = wider.rest;
  const isNeeded = (name: string): boolean =>
    other.rest.only?.includes(name) ?? !other.rest.dropped.includes(name);
  if (!only)
    return dropped.some(isNeeded)
      ? changed(wider, { dropped: dropped.filter((name) => !isNeeded(name)) })
      : wider;
  const added = (other.rest.only ?? []).filter((name) => !only.includes(name));
  return added.length === 0 ? wider : changed(wider, { only: [...only, ...added].sort() });
}

function changed(attribute: RestAttribute, change: Partial<Rest>): RestAttribute {
  return { ...attribute, rest: { ...attribute.rest, ...change } };
}

/** Whether a step that hands an attribute on as `own` leaves out some of the columns that it was given. */
export function isNarrower({ rest: own }: Attribute, { rest: given }: Attribute): boolean {
  if (!own || !given) return false;
  return own.only
    ? own.only.length < (given.only?.length ?? Infinity)
    : !given.only && own.lacks.some((name) => !given.lacks.includes(name));
}
