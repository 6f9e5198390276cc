// The steps that hand a Dataset's objects to a function of the job's.
import type { Schema } from "../../../shared/engine/data/types";
import { objectColumns, type ObjectFields } from "../../../shared/engine/frames/analyser/objects";
import { throughObjects } from "../../../shared/engine/frames/analyser/rows";
import type { Expression } from "../../../shared/engine/frames/logical/expression";
import { unseen } from "../../../shared/engine/frames/logical/expression-walks";
import { plan, type Plan } from "../../../shared/engine/frames/logical/plan";
import { known, unknown, type Reason } from "../../../shared/engine/reason";
import type { DeclaredType } from "../../machine/declared-types";
import { maybe } from "../../machine/expecting";
import type { Invocation } from "../../machine/runtime";
import { hasKind, unknownValue, type Value } from "../../machine/value";
import { dialectOf, stateOf } from "../state";
import { resultsAtAGlance } from "../tasks";
import { schemaOfClass, schemaOfObject } from "./class-schemas";
import type { FrameValue } from "./frame-value";

const OBJECTS_NOT_KNOWN: Reason = {
  text: "The columns of the objects that a function gives are not worked out",
  label: "columns not known",
};

export const OPEN_OBJECTS: Schema = { fields: [], open: OBJECTS_NOT_KNOWN };

const CLASS_NOT_KNOWN: Reason = {
  text: "Which columns this Dataset's class has fields for is not known, and Spark computes no others",
  label: "class not known",
};

/** A case class takes its fields by name. Any other type that Spark can encode takes every column. */
export function fieldsOfClass(declared: DeclaredType | undefined): ObjectFields | undefined {
  if (declared?.record) return known(declared.record.fields().map(({ name }) => name));
  return schemaOfClass(declared) ? undefined : unknown(CLASS_NOT_KNOWN);
}

/** It hands on every column, though its function reads only some. */
export function typedFilter({ plan: input, dataset, around }: FrameValue): Plan {
  const step = throughObjects(input, "filter", OPEN_OBJECTS);
  const { fields } = dataset;
  const reads =
    fields?.kind === "unknown"
      ? [unseen(input.output, fields.reason)]
      : objectColumns(input, fields, around.conf);
  return step.kind === "objects" && reads ? plan({ ...step, reads }) : step;
}

/** `map`, `flatMap` and `mapPartitions`, or with keys `mapGroups` and `flatMapGroups`. */
export function typedMap(input: Plan, f: Value, call: Invocation, groupedBy?: readonly Expression[]): Plan {
  const schema = schemaOfClass(call.typeArguments()[0]) ?? schemaOfResults(f, call, groupedBy ? 2 : 1);
  return throughObjects(input, call.name === "map" ? "map" : "any", schema, groupedBy);
}

/** Every result has the class of the one that the function gives for objects that are not known. */
function schemaOfResults(f: Value, { runtime, name }: Invocation, arity: number): Schema {
  if (stateOf(runtime).host.runner || !hasKind(f, "function")) return OPEN_OBJECTS;
  const given = Array.from({ length: arity }, () => unknownValue({ ...OBJECTS_NOT_KNOWN }));
  const [result = null] = resultsAtAGlance(f, [given], runtime, (own) => {
    if (name === "map" || name === "mapGroups") return own;
    const first = maybe(() => dialectOf(runtime).elementsOf(own)[Symbol.iterator]().next().value ?? null);
    return first.kind === "known" ? first.value : null;
  });
  return schemaOfObject(result) ?? OPEN_OBJECTS;
}
