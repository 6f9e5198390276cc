import { plural } from "../../format";
import { giveUp, type Maybe, type Reason } from "../../reason";
import {
  constant,
  named,
  newAttribute,
  openReason,
  passed,
  restAttribute,
  TRUE,
  unknownConstant,
  type Attribute,
  type Expression,
  type Named,
} from "../logical/expression";
import {
  aggregateOf,
  hasAnyAggregate,
  hasUnseen,
  includesExpression,
  inlining,
  opaque,
  unseen,
} from "../logical/expression-walks";
import { dropping, isOpenColumn, isRest, lacking, mayHold } from "../logical/open-columns";
import { isNoopProject, type Plan, plan, project } from "../logical/plan";
import { isNumber, TYPES } from "../values/data-types";
import { nameOf } from "./applications";
import { castInto, commonType } from "./coercion";
import { aliased, resolved, type Column } from "./column";
import { findName, isNamed, resolve, resolveAll } from "./resolve";
import { throughObjects } from "./rows";
import { scopeOf, select, type Surroundings } from "./select";

// The steps that add, rename and drop columns.

/** Each replaces the column of its name, or is added at the end. */
export function withColumns(
  input: Plan,
  columns: readonly (readonly [string, Column])[],
  around: Surroundings,
): Plan {
  const replacement = ({ name }: Attribute): (typeof columns)[number] | undefined =>
    columns.find(([own]) => isNamed(name, own, around.conf));
  const present = input.output.map((attribute) => replacement(attribute) ?? attribute);
  const list = [...present, ...columns.filter((column) => !present.includes(column))];
  const names = columns.map(([name]) => name);
  return select(
    input,
    list.map((each) => ("kind" in each ? resolved(lacking(each, names)) : aliased(each[1], each[0]))),
    around,
  );
}

export function renameColumn(input: Plan, from: string, to: string, around: Surroundings): Plan {
  const isOld = ({ name }: Attribute): boolean => isNamed(name, from, around.conf);
  if (input.output.some(isOld))
    return project(
      input,
      input.output.map((each) => (isOld(each) ? named(to, each) : passed(each))),
    );
  const isTaken = (each: Attribute): boolean =>
    isRest(each)
      ? each.rest.seen.has(to.toLowerCase()) && mayHold(each, to)
      : isNamed(each.name, to, around.conf);
  const hidden =
    from.toLowerCase() !== to.toLowerCase() && input.output.some(isTaken)
      ? undefined
      : findName([from], { ...scopeOf(input, around), mayBeAbsent: true });
  const others = input.output.map((each) => passed(lacking(each, [from, to])));
  return hidden ? project(input, [...others, named(to, hidden)]) : input;
}

/** `toDF`, and the column list of an alias. */
export function nameColumns(input: Plan, names: readonly string[]): Plan {
  const open = openReason(input.output);
  if (!open && names.length !== input.output.length)
    giveUp({
      text: `${plural(names.length, "name")} are given for ${plural(input.output.length, "column")}`,
      label: "wrong number of names",
    });
  return project(
    input,
    names.map((name, index) =>
      named(name, open ? { ...unseen(input.output, open), name: "names" } : (input.output[index] ?? TRUE)),
    ),
  );
}

export function dropColumns(input: Plan, columns: readonly Column[], around: Surroundings): Plan {
  const scope = { ...scopeOf(input, around), mayBeAbsent: true };
  // A bare name drops every column that has it, and anything else the one that it means.
  const names = columns.flatMap((each) => (each.kind === "name" && each.path.length === 1 ? each.path : []));
  const meant = columns.flatMap((each) =>
    each.kind === "resolved"
      ? resolve(each, scope)
      : (each.kind === "name" && each.path.length > 1 && findName(each.path, scope)) || [],
  );
  const namesIn = ({ id }: Attribute): string[] =>
    meant.flatMap((each) => (isOpenColumn(each) && each.args[0].id === id ? each.detail : []));
  const kept = input.output
    .filter((each) => each.rest || !names.some((name) => isNamed(each.name, name, around.conf)))
    .filter((each) => !includesExpression(meant, each))
    .map((each) => passed(each.rest ? dropping(each, [...names, ...namesIn(each)]) : each));
  const reason = columns.find((column) => column.kind === "unknown")?.reason;
  if (!reason) {
    const narrowed = project(input, kept);
    return isNoopProject(narrowed) ? input : narrowed;
  }
  const others = openReason(input.output)
    ? []
    : [{ attribute: restAttribute(reason), value: unknownConstant(TYPES.unknown, reason) }];
  return plan({ kind: "unseen", effect: "drops", reason, child: project(input, [...kept, ...others]) });
}

/** Any columns at all, each computed from its own row. */
export function reshaped(input: Plan, reason: Reason): Plan {
  return project(input, [
    { attribute: restAttribute(reason), value: { ...unseen(input.output, reason), name: "names" } },
  ]);
}

/** One row for each of the value columns. Without any, they are all but the ids. */
export function unpivot(
  input: Plan,
  ids: readonly Column[],
  values: readonly Column[],
  names: readonly [string, string],
  around: Surroundings,
): Plan {
  const scope = scopeOf(input, around);
  const kept = resolveAll(ids, scope);
  const melted =
    values.length > 0
      ? resolveAll(values, scope)
      : input.output.filter((each) => !includesExpression(kept, each));
  const type = commonType(
    melted.map((value) => value.type),
    around.conf,
  );
  const lists = melted.map((value) => [
    ...kept,
    constant(nameOf(value), TYPES.string),
    castInto(value, type),
  ]);
  const idColumns = kept.map((value) =>
    value.kind === "attribute" ? value : named(nameOf(value), value).attribute,
  );
  const attributes = [
    ...idColumns,
    newAttribute(names[0], TYPES.string, false),
    newAttribute(names[1], type),
  ];
  const isOpen = melted.some((value) => hasUnseen(value) || (value.kind === "attribute" && value.rest));
  return isOpen
    ? throughObjects(input, "any", { fields: attributes })
    : plan({ kind: "expand", child: input, lists, attributes });
}

const NO_VALUES: Reason = {
  text: "A pivot of no rows has no columns to work out, and then groups only once",
  label: "may have no rows",
  remedy: "List the values in the call",
};

/** `ResolvePivot`. Where the aggregates are numbers, the rows are first grouped with the pivot column. */
export function pivot(
  input: Plan,
  keys: readonly Column[],
  column: Column,
  aggregates: readonly Column[],
  names: Maybe<readonly string[]>,
  around: Surroundings,
  mayHaveNoValues = false,
): Plan {
  const inner = select(input, [...keys, aliased(column, ""), ...aggregates], around, {
    keys: [...keys, column],
  });
  const [groups, results] = [
    inner.output.slice(0, -aggregates.length - 1),
    inner.output.slice(-aggregates.length),
  ];
  const isTwoStep = results.every(
    ({ type }) => isNumber(type) || type.kind === "boolean" || type.kind === "unknown",
  );
  const source = isTwoStep || inner.kind !== "aggregate" ? inner : inner.child;
  const valueOf = (attribute: Attribute): Expression =>
    source !== inner && inner.kind === "aggregate" ? inlining(inner.columns)(attribute) : attribute;
  // Each result has a slot for each value, and the pivot column itself is not sent.
  const slotsOf = (attribute: Attribute): string | undefined =>
    names.kind === "unknown" ? undefined : String(results.includes(attribute) ? names.value.length : 0);
  const all = opaque(
    "struct",
    inner.output
      .slice(groups.length)
      .map((each) =>
        hasAnyAggregate(valueOf(each))
          ? valueOf(each)
          : { ...aggregateOf("pivotfirst", valueOf(each)), detail: slotsOf(each) },
      ),
  );
  const pivoted =
    names.kind === "unknown"
      ? [{ attribute: restAttribute(names.reason), value: all }]
      : names.value.flatMap((name) =>
          results.map((result) =>
            named(results.length === 1 ? name : result.name && `${name}_${result.name}`, {
              ...opaque("item", [all], result.type, name),
              nullable: isTwoStep || result.nullable,
            }),
          ),
        );
  const grouped = (more: readonly Named[]): Plan =>
    plan({
      kind: "aggregate",
      child: source,
      keys: groups.map(valueOf),
      columns: [...groups.map((attribute) => ({ attribute, value: valueOf(attribute) })), ...more],
    });
  if (!mayHaveNoValues || !isTwoStep) return grouped(pivoted);
  const none = pivoted.map(({ attribute }) => ({ attribute, value: constant(null, attribute.type) }));
  return plan({
    kind: "choice",
    children: [grouped(pivoted), grouped(none)],
    reason: NO_VALUES,
    hasFavourite: true,
  });
}
