import { exact, likeliest, type Count } from "../../../../shared/engine/count";
import { amount } from "../../../../shared/engine/data/amount";
import type { Schema } from "../../../../shared/engine/data/types";
import { behaves } from "../../../../shared/engine/frames/conf/settings";
import {
  MOST_LOCAL_ROWS,
  unknownPlan,
  leaf,
  plan,
  type Plan,
} from "../../../../shared/engine/frames/logical/plan";
import { takeTasks } from "../../../../shared/engine/rdd/actions";
import { planJob } from "../../../../shared/engine/rdd/jobs";
import { takeGrowth } from "../../../../shared/engine/rdd/pyspark";
import { known, type Reason } from "../../../../shared/engine/reason";
import { has } from "../../../../shared/engine/versions";
import { maybe } from "../../../machine/expecting";
import { hasKind, isUnknown, type Value } from "../../../machine/value";
import { frameOf } from "../../../spark/frames/frame-value";
import { frameOfData } from "../../../spark/frames/local-data";
import type { SessionValue } from "../../../spark/frames/session";
import { schemaOfValue, typeOfValue, TypeValue } from "../../../spark/frames/types";
import { runEagerly } from "../../../spark/rdd/actions";
import { RddValue } from "../../../spark/rdd/rdd-value";
import { stateOf } from "../../../spark/state";
import { itemsOf } from "../library/iteration";
import { listFrom, ListValue } from "../library/list";
import type { Call } from "../library/object";
import { textOf } from "../library/strings";
import { parallelize } from "./context";
import { given, isCollection, toJvm } from "./jvm";
import { cellsOf, FROM_ROWS, inferredSchema, knownRows } from "./local-rows";
import { isPandas } from "./pandas";

export const REMOTE = "spark.remote";

const THROUGH_ARROW: Reason = {
  text: "With Arrow, a pandas DataFrame is cut into batches by its rows, which are not known",
  label: "the data decides",
};

/** Local rows become an RDD first, so that they have the default parallelism and no size. Spark Connect sends them as a table. */
export function createDataFrame(
  session: SessionValue,
  written: Value,
  [stated, samplingRatio]: readonly (Value | undefined)[],
  call: Call,
): Value {
  const { runtime } = call;
  const data =
    written instanceof RddValue || written instanceof ListValue || isUnknown(written)
      ? written
      : listFrom([written], runtime);
  const names = isCollection(stated) ? maybe(() => itemsOf(stated, runtime).map(textOf)) : undefined;
  const declared =
    names || given(stated) === undefined ? undefined : declaredSchema(toJvm(stated, call) ?? null, call);
  const rows = rowsOf(data);
  const own = names?.kind === "known" ? names.value : undefined;
  const schema =
    declared ?? (names?.kind === "unknown" ? { fields: [], open: names.reason } : inferredSchema(rows, own));
  const held = rows && !schema.open ? knownRows(rows, schema.fields, own !== undefined) : undefined;
  // A local run has the objects at hand, and infers from those.
  const isInferredLater = runtime.platform.isRunning && !declared && names?.kind !== "unknown";
  const frame = (source: Value): Value =>
    isInferredLater
      ? frameOfData(session, source, own ?? [], call)
      : frameOfData(session, source, [], call, schema, held);

  if (data instanceof RddValue) {
    if (!declared) inferFrom(data, rows?.[0], given(samplingRatio) !== undefined, call);
    return frame(data);
  }
  if (session.conf.settings.entries.has(REMOTE)) return frame(data);
  if (!isUnknown(data)) return frame(parallelize(session.owner, data, undefined, call));
  // What is not known may be an RDD as well as local rows.
  if (!isPandas(data)) return frame(data);
  if (usesArrow(session)) return frameOf(session, arrowPlan(data.reason.likelyLength, session), [], call);
  return frame(parallelize(session.owner, data, undefined, call));
}

/** From Spark 3.4 a small table stays on the driver. Without its bytes that is only an estimate. */
function arrowPlan(likelyRows: number | undefined, { setting }: SessionValue): Plan {
  const open = unknownPlan(THROUGH_ARROW);
  if (likelyRows === undefined || !behaves(setting, "smallArrowTablesStayLocal")) return open;
  const rowCount = amount(0, Infinity, likelyRows);
  const local = leaf({ kind: "local", rowCount, reason: THROUGH_ARROW }, open.output);
  return plan({ kind: "choice", children: [local, open], reason: THROUGH_ARROW, hasFavourite: true });
}

export function usesArrow({ conf: { settings }, owner }: SessionValue): boolean {
  const stated = ["spark.sql.execution.arrow.pyspark.enabled", "spark.sql.execution.arrow.enabled"].flatMap(
    (key) => settings.entries.get(key)?.value ?? [],
  );
  const [value] = stated;
  if (!value)
    return !!settings.others || has(owner.context.environment.sparkVersion.value, "pythonUsesArrow");
  return value.kind === "unknown" || value.value.toLowerCase() !== "false";
}

/** The rows of a list, or of an RDD that is made of one, where they are known and few. */
function rowsOf(data: Value): readonly Value[] | undefined {
  const recipe = data instanceof RddValue ? data.derivation?.recipe : undefined;
  const view =
    recipe?.kind === "collection" && recipe.elements.kind === "known" ? recipe.elements.value : undefined;
  if (view)
    return view.length > MOST_LOCAL_ROWS
      ? undefined
      : Array.from({ length: view.length }, (_, index) => view.at(index));
  return data instanceof ListValue && data.content.kind === "known" && data.items.length <= MOST_LOCAL_ROWS
    ? data.items
    : undefined;
}

/** The schema is taken from the first row, and then from a sample, or from a hundred more where a type is still open. */
function inferFrom(rdd: RddValue, first: Value | undefined, isSampled: boolean, call: Call): void {
  const state = stateOf(call.runtime);
  const { dataset } = rdd;
  const cells = maybe(() => (first === undefined ? undefined : cellsOf(first)));
  const isEnough =
    cells.kind === "known" &&
    cells.value &&
    [...cells.value.values()].every((cell) => typeof cell !== "object" || hasKind(cell, "double"));
  const taking = (rows: number): Count => takeTasks(dataset, known(rows), dataset.records, takeGrowth);
  const jobs = [planJob(dataset, taking(1), state, "reads a row for the schema")];
  if (isSampled) jobs.push(planJob(dataset, dataset.partitions, state, "samples the rows for the schema"));
  else if (!isEnough)
    jobs.push(
      planJob(
        dataset,
        likeliest([exact(0), taking(100)], FROM_ROWS),
        state,
        "reads more rows where the first has a None",
      ),
    );
  runEagerly(rdd, jobs, "infers a schema", call);
}

/** A type that is no struct is that of the one column. */
function declaredSchema(value: Value, call: Call): Schema {
  const type =
    typeof value === "string" && /^\s*\w+\s*([(<].*)?$/s.test(value)
      ? typeOfValue(value, call)
      : value instanceof TypeValue
        ? value.type
        : undefined;
  if (!type) return schemaOfValue(value, call);
  return { fields: type.kind === "struct" ? type.fields : [{ name: "value", type }] };
}
