import type { Frame } from "../../../shared/engine/frames/frame";
import { datumOf } from "../../../shared/engine/frames/values/cells";
import { checkpointJobs } from "../../../shared/engine/rdd/checkpoints";
import { draftOf, planJob, type History } from "../../../shared/engine/rdd/jobs";
import { weightOf } from "../../../shared/engine/weight";
import { bounds, exact, likeliest, sum, type Count } from "../../../shared/engine/count";
import { exactly } from "../../../shared/engine/data/amount";
import type { Schema } from "../../../shared/engine/data/types";
import {
  attributesOfObjects,
  newAttribute,
  type Literal,
} from "../../../shared/engine/frames/logical/expression";
import {
  leaf,
  MOST_LOCAL_ROWS,
  unknownPlan,
  withOutput,
  type Plan,
} from "../../../shared/engine/frames/logical/plan";
import { ANY_SIZE } from "../../../shared/engine/frames/scans/relation";
import { bounded } from "../../../shared/engine/frames/statistics/estimate";
import type { KnownRows } from "../../../shared/engine/frames/statistics/known-rows";
import { isFixedWidth, isSameType, TYPES } from "../../../shared/engine/frames/values/data-types";
import { newId } from "../../../shared/engine/frames/values/identities";
import type { Rdd } from "../../../shared/engine/rdd/rdd";
import { type Reason } from "../../../shared/engine/reason";
import { asString, isBoxed, maybe } from "../../machine/expecting";
import type { IndexedView } from "../../machine/iterables";
import type { Invocation, Runtime } from "../../machine/runtime";
import { hasKind, isUnknown, type Value } from "../../machine/value";
import { firstRecordsOf } from "../rdd/first-records";
import { RddValue } from "../rdd/rdd-value";
import { dialectOf, stateOf } from "../state";
import { identityOf, literalOf } from "./constants";
import { encode, unwrapped } from "./encoding";
import { frameOf, type FrameValue } from "./frame-value";
import { realDataPlan } from "./real-data";
import type { SessionValue } from "./session";

/** A line of text is taken to have this many bytes. */
export const ASSUMED_LINE_BYTES = 100;

const FIELDS_NOT_KNOWN: Reason = {
  text: "The columns of these objects are not worked out",
  label: "columns not known",
};

/** `toDF` and `createDataFrame`, with the names or the schema that the call gives. */
export function frameOfData(
  session: SessionValue,
  data: Value,
  names: readonly Value[],
  call: Invocation,
  schema?: Schema,
  held?: KnownRows,
): FrameValue {
  const listed = maybe(() => names.map(asString));
  const given = listed.kind === "known" && listed.value.length > 0 ? listed.value : undefined;
  const fallback =
    schema ??
    (given
      ? { fields: given.map((name) => ({ name, type: TYPES.unknown })) }
      : { fields: [], open: FIELDS_NOT_KNOWN });
  const overRdd = data instanceof RddValue ? (own: Schema) => rddPlan(data.dataset, own, call) : undefined;
  const real = listed.kind === "known" && realDataPlan(data, { names: given, schema }, call, overRdd);
  if (real) return frameOf(session, real, data instanceof RddValue ? [data.dataset] : [], call);
  if (data instanceof RddValue) {
    const seen = schema ? undefined : readRecords(data, given, call);
    const own = rddPlan(data.dataset, seen?.schema ?? fallback, call, seen?.held ?? held);
    const rows =
      schema || dialectOf(call.runtime).rows ? own : overObjects(own, identityOf(data.dataset, call.runtime));
    return frameOf(session, given && !schema ? aliased(rows) : rows, [data.dataset], call);
  }
  // What is not known may be an RDD as well as a Seq.
  if (isUnknown(data)) return frameOf(session, unknownPlan(data.reason), [], call);
  const view = maybe(() => dialectOf(call.runtime).indexedView(data));
  if (view.kind === "unknown")
    return frameOf(
      session,
      leaf({ kind: "local", rowCount: ANY_SIZE, reason: view.reason }, attributesOfObjects(fallback)),
      [],
      call,
    );
  const own = schema || listed.kind === "unknown" ? undefined : localPlan(view.value, given, call.runtime);
  return frameOf(
    session,
    own ?? leaf({ kind: "local", rowCount: exactly(view.value.length) }, attributesOfObjects(fallback)),
    [],
    call,
  );
}

/** The JVM's objects are scanned from the RDD itself, so two DataFrames over it are equal, unless a collection's encoder differs. */
function overObjects(scan: Plan, id: number): Plan {
  if (scan.kind !== "rdd") return scan;
  const isFlat = scan.output.every(({ type }) => isFixedWidth(type) || type.kind === "string");
  return isFlat ? { ...scan, id } : { ...scan, code: id };
}

function rddPlan(rdd: Rdd, schema: Schema, { runtime }: Invocation, held?: KnownRows): Plan {
  const { min, max } = rdd.totalRecords;
  const { bytes, elements } = weightOf(rdd);
  const length = rdd.source?.kind === "collection" ? rdd.source.length : undefined;
  const likely = length?.kind === "unknown" ? length.reason.likelyLength : undefined;
  const rowCount = bounded(min, max, (likely ?? elements + bytes / ASSUMED_LINE_BYTES) || NaN);
  const madeOf = frameBehind(rdd)?.query.plan;
  return leaf(
    { ...rddStep(rdd, runtime), rowCount, ...(held && { held }), madeOf },
    attributesOfObjects(schema),
  );
}

/** Puts an RDD under a DataFrame. */
export function rddStep(
  rdd: Rdd,
  runtime: Runtime,
): { kind: "rdd"; id: number; partitions: Count; before: Count } {
  const state = stateOf(runtime);
  state.framedRdds.add(rdd);
  return { kind: "rdd", id: newId(), partitions: rdd.partitions, before: stagesBefore(rdd, state) };
}

const KEEPS_MOST_ROWS =
  /^(rdd|(toJ|j)avaRDD|map(Partitions(WithIndex)?)?|filter|repartition|coalesce|sortBy|zipWith\w+|cache|persist)$/;

function frameBehind(rdd: Rdd): Frame | undefined {
  const [parent, other] = rdd.parents;
  if (!parent || other || !KEEPS_MOST_ROWS.test(rdd.op)) return undefined;
  return parent.kind === "frame" ? parent : frameBehind(parent);
}

function readRecords(
  rdd: RddValue,
  names: readonly string[] | undefined,
  { runtime }: Invocation,
): { schema: Schema; held?: KnownRows } | undefined {
  // Only on the JVM do all records have the type of one.
  if (dialectOf(runtime).rows) return undefined;
  const { records, isWhole, mayBeBoxed } = firstRecordsOf(rdd, runtime);
  const local = localPlan({ length: records.length, at: (index) => records[index] ?? null }, names, runtime);
  if (local?.kind !== "local") return undefined;
  const fields = local.output.map(({ name, type, nullable }) => ({
    name,
    type,
    nullable: nullable || mayBeBoxed === true,
    mayBeRequired: !nullable,
  }));
  return {
    schema: { fields },
    held:
      isWhole && local.rows ? { rows: local.rows.map((row) => row.map(datumOf)), mostBytes: [] } : undefined,
  };
}

/** The names that `toDF` gives are aliases, so two plans that differ only in them share their exchanges. */
function aliased(rows: Plan): Plan {
  const output = rows.output.map((each, index) => ({ ...each, id: newId(), name: `_${index + 1}` }));
  return withOutput({ ...rows, output }, rows.output);
}

const RDD_STAGES: Reason = {
  text: "The stages of the RDD run before the query's, unless an earlier job has left their output",
  label: "the RDD's stages",
};

function stagesBefore(rdd: Rdd, history: History): Count {
  const draft = draftOf(history);
  const shuffles = planJob(rdd, exact(1), draft).stages.filter(({ feeds }) => feeds);
  const tasks = sum([...shuffles, ...checkpointJobs(rdd, draft)].map((each) => each.tasks));
  return bounds(tasks).max === 0 ? tasks : likeliest([tasks, exact(0)], RDD_STAGES);
}

/** Undefined where the first row does not show the columns. */
function localPlan(
  view: IndexedView,
  names: readonly string[] | undefined,
  runtime: Runtime,
): Plan | undefined {
  const first = view.length > 0 ? view.at(0) : null;
  const own = hasKind(first, "tuple")
    ? first.items.map((_, index) => `_${index + 1}`)
    : hasKind(first, "instance")
      ? first.fieldNames
      : ["value"];
  const dialect = dialectOf(runtime);
  const isList = (value: Value): boolean => dialect.isSequence(value) || dialect.isArray(value);
  const cellOf = (value: Value): Literal => literalOf(unwrapped(value, runtime), runtime);
  const cellsOf = (row: Value): readonly Value[] =>
    hasKind(row, "tuple") ? row.items : hasKind(row, "instance") ? row.product() : [row];
  if (
    first === null ||
    (typeof first === "object" &&
      own.length === 1 &&
      !hasKind(first, "instance") &&
      !isBoxed(first) &&
      !isList(first)) ||
    (names && names.length !== own.length)
  )
    return undefined;
  const values = Array.from({ length: Math.min(view.length, MOST_LOCAL_ROWS) }, (_, index) =>
    cellsOf(view.at(index)),
  );
  const rows = values.map((row) => row.map(cellOf));
  const lists = own.map((_, index) => {
    const column = values.map((row) => row[index] ?? null);
    const encoded = column.some(isList) ? maybe(() => encode(column, runtime)) : undefined;
    return encoded?.kind === "known" ? encoded.value : undefined;
  });
  const output = (names ?? own).map((name, index) => {
    if (lists[index]) return newAttribute(name, lists[index].type);
    const types = rows.map((row) => row[index]?.type ?? TYPES.unknown).filter(({ kind }) => kind !== "null");
    const [type = TYPES.unknown] = types;
    const isPrimitive =
      isFixedWidth(type) &&
      type.kind !== "date" &&
      values.every((row) => row[index] !== null && !hasKind(row[index], "native"));
    return newAttribute(
      name,
      types.every((each) => isSameType(each, type)) ? type : TYPES.unknown,
      !isPrimitive,
    );
  });
  return leaf(
    {
      kind: "local",
      rowCount: exactly(view.length),
      rows:
        view.length > MOST_LOCAL_ROWS
          ? undefined
          : rows.map((row, at) =>
              row.map(({ value }, index) => (lists[index] ? lists[index].cells[at] : value)),
            ),
    },
    output,
  );
}
