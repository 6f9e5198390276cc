import type { Count } from "../../count";
import type { Schema } from "../../data/types";
import { behaves, shuffleWidth } from "../conf/settings";
import { attributesOfObjects, isApplied, passed, TRUE, type Expression } from "../logical/expression";
import { aggregateOf, conjunction, includesExpression, replacing } from "../logical/expression-walks";
import { plan, type Plan, type PlanOf } from "../logical/plan";
import { TYPES } from "../values/data-types";
import { newId } from "../values/identities";
import { memoised } from "../values/memoised";
import { castInto } from "./coercion";
import type { Column } from "./column";
import { shadowedKeys, withReferences } from "./missing-references";
import { atPosition } from "./ordinals";
import { resolveAll } from "./resolve";
import { scopeOf, type Surroundings } from "./select";

// The steps that choose, order or spread rows, and leave the columns as they are.

export function where(input: Plan, condition: Column, around: Surroundings): Plan {
  return withReferences(input, [condition], around, (child, conjuncts) =>
    plan({ kind: "filter", child, condition: conjunction(conjuncts) }),
  );
}

/** HAVING, in which a grouping key wins over a column of the select list that has taken its name. */
export function whereGrouped(input: Plan, condition: Column, around: Surroundings): Plan {
  const build = (child: Plan, conjuncts: Expression[]): Plan =>
    plan({ kind: "filter", child, condition: castInto(conjunction(conjuncts), TYPES.boolean) });
  return withReferences(input, [condition], around, build, shadowedKeys(input));
}

export function orderBy(
  input: Plan,
  columns: readonly Column[],
  isGlobal: boolean,
  around: Surroundings,
): Plan {
  const items = columns.map((each) => atPosition(each, input.output));
  return withReferences(input, items, around, (child, order) =>
    plan({ kind: "sort", child, order, isGlobal }),
  );
}

export function repartitioned(
  input: Plan,
  by: PlanOf<"repartition">["by"],
  partitions: Count | undefined,
  columns: readonly Column[],
  around: Surroundings,
): Plan {
  const { conf } = around;
  const setWidth =
    partitions || behaves(conf, "repartitionsTakeTheirWidthLate") ? undefined : shuffleWidth(conf);
  return withReferences(input, columns, around, (child, keys) =>
    plan({ kind: "repartition", child, by, keys: keys.map(withOwnWindows), partitions, setWidth }),
  );
}

/** `TimeWindowing` gives each step a column of its own for a window. */
const withOwnWindows = replacing(
  (part) => (isApplied(part, "window") ? { ...part, detail: String(newId()) } : undefined),
  memoised,
);

/** Without columns, by all of them. */
export function dropDuplicates(
  input: Plan,
  columns: readonly Column[] | undefined,
  around: Surroundings,
): Plan {
  const keys = columns ? resolveAll(columns, scopeOf(input, around)) : input.output;
  const kept = input.output.map((attribute) =>
    includesExpression(keys, attribute)
      ? passed(attribute)
      : { attribute, value: aggregateOf("first", attribute) },
  );
  return plan({
    kind: "aggregate",
    child: input,
    keys: keys.length > 0 ? keys : [TRUE],
    columns: kept,
    dropsDuplicates: true,
  });
}

/** The user's own function, on objects. */
export function throughObjects(
  input: Plan,
  effect: PlanOf<"objects">["effect"],
  schema: Schema,
  groupedBy?: readonly Expression[],
): Plan {
  return plan({
    kind: "objects",
    child: input,
    effect,
    id: newId(),
    attributes: attributesOfObjects(schema),
    groupedBy,
  });
}
