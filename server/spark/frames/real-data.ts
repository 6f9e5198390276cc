import { exactly } from "../../../shared/engine/data/amount";
import type { Field, Schema } from "../../../shared/engine/data/types";
import { nameOf } from "../../../shared/engine/frames/analyser/applications";
import { attributesOf, attributesOfObjects } from "../../../shared/engine/frames/logical/expression";
import { withCode } from "../../../shared/engine/frames/logical/likeness";
import {
  leaf,
  MOST_LOCAL_ROWS,
  plan,
  type Plan,
  type PlanOf,
} from "../../../shared/engine/frames/logical/plan";
import { datumOf } from "../../../shared/engine/frames/values/cells";
import { TYPES } from "../../../shared/engine/frames/values/data-types";
import { maybe } from "../../machine/expecting";
import type { Invocation, Runtime } from "../../machine/runtime";
import type { Value } from "../../machine/value";
import { dialectOf, stateOf } from "../state";
import { mayBePrimitive } from "./class-schemas";
import { likenessOf } from "./constants";
import { encodeRows, type EncodedRows } from "./encoding";
import type { FrameValue } from "./frame-value";
import { classOfObjects, ownCodeOf, withClass, type TypedStep } from "./own-code";
import { rowDialectOf } from "./row-dialect";
import { withTriedFunction } from "./trials";

// In a local run the job's own objects are at hand, and show the columns that a prediction leaves open.

/** Past this, a collection has counts but no rows. */
const MOST_RUN_ROWS = 1_000_000;

/**
 * The plan of a DataFrame over a collection or an RDD. `overRdd` is given for an RDD. Undefined in a
 * prediction, and where the objects cannot be had.
 */
export function realDataPlan(
  data: Value,
  { names, schema }: { readonly names?: readonly string[]; readonly schema?: Schema },
  call: Invocation,
  overRdd?: (schema: Schema) => Plan,
): Plan | undefined {
  const { runtime } = call;
  const { runner } = stateOf(runtime).host;
  if (!runner || schema?.open) return undefined;
  const found = maybe(() => {
    const view = overRdd ? undefined : dialectOf(runtime).indexedView(data);
    if (view && view.length > MOST_RUN_ROWS) return undefined;
    const objects = view
      ? Array.from({ length: view.length }, (_, at) => view.at(at))
      : runner.frames.objectsOf(data);
    return objects && (objects.length > 0 || schema)
      ? encodeRows(objects, runtime, schema?.fields)
      : undefined;
  });
  const encoded = found.kind === "known" ? found.value : undefined;
  if (!encoded || (names && names.length !== encoded.fields.length)) return undefined;
  const fields =
    schema?.fields ??
    fieldsOf(encoded, runtime).map((field, at) => ({ ...field, name: names?.[at] ?? field.name }));
  const own = overRdd ? overRdd({ fields }) : localPlan(encoded, fields);
  if (own.kind === "rdd") ownCodeOf(runtime).values.set(own.id, data);
  return withClass(own, /^(toDS|createDataset)$/.test(call.name) ? encoded.declared : undefined, runtime);
}

/** A step of `throughObjects`, with its function and the columns of the objects that it gives, or in a prediction its trial. */
export function withOwnFunction(plain: Plan, input: FrameValue, f: Value, call: Invocation): Plan {
  const { runtime, name } = call;
  const { runner } = stateOf(runtime).host;
  const { setting } = input.session;
  const step = withCode(plain, likenessOf(f, call));
  if (step.kind !== "objects") return step;
  const kind = name === "where" ? "filter" : (name as TypedStep["kind"]);
  const columns = (step.reads ?? step.child.output).map((each) => ({ name: nameOf(each), type: each.type }));
  const typed = { kind, f, columns, input: classOfObjects(input.dataset, runtime) };
  if (!runner) return withTriedFunction(step, typed, setting, runtime);
  ownCodeOf(runtime).steps.set(step.id, typed);
  const objects = typed.kind === "filter" ? undefined : runner.frames.objectsOf({ step, setting });
  const found = objects?.length ? maybe(() => encodeRows(objects, runtime)) : undefined;
  if (found?.kind !== "known") return step;
  const attributes = attributesOfObjects({ fields: fieldsOf(found.value, runtime) });
  return withClass(plan({ ...step, attributes }), found.value.declared, runtime);
}

/** Where only nulls were met, the static type is not known. A primitive of the JVM's is never null. */
function fieldsOf({ fields }: EncodedRows, runtime: Runtime): Field[] {
  const { isTyped } = rowDialectOf(runtime);
  return fields.map(({ name, type, cells, declared }) => {
    const isPrimitive = mayBePrimitive(type) && !declared;
    return {
      name,
      type: type.kind === "null" ? TYPES.unknown : type,
      nullable: !isTyped || !isPrimitive || cells.includes(null),
    };
  });
}

function localPlan({ fields: columns }: EncodedRows, fields: readonly Field[]): PlanOf<"local"> {
  const rows = (columns[0]?.cells ?? []).map((_, row) => columns.map(({ cells }) => cells[row]));
  const planned = rows.length > MOST_LOCAL_ROWS ? undefined : rows.map((row) => row.map(datumOf));
  return leaf(
    { kind: "local", rowCount: exactly(rows.length), rows: planned, exact: { rows } },
    attributesOf({ fields }),
  );
}
