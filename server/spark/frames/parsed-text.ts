import { exact, likeliest, likelyOf, withLikely, type Count } from "../../../shared/engine/count";
import { amount } from "../../../shared/engine/data/amount";
import { PLANNED_BEFORE } from "../../../shared/engine/frames/actions";
import { applied, columnNamed, resolved, type Column } from "../../../shared/engine/frames/analyser/column";
import { nameColumns } from "../../../shared/engine/frames/analyser/columns";
import { where } from "../../../shared/engine/frames/analyser/rows";
import { attributesOf, constant } from "../../../shared/engine/frames/logical/expression";
import { leaf } from "../../../shared/engine/frames/logical/plan";
import type { FrameStage } from "../../../shared/engine/frames/physical/stages";
import { eagerCheckpoint } from "../../../shared/engine/frames/queries/storing";
import { TEXT_SCHEMA } from "../../../shared/engine/frames/queries/written";
import { TYPES } from "../../../shared/engine/frames/values/data-types";
import { checkpointJobs } from "../../../shared/engine/rdd/checkpoints";
import { planJob } from "../../../shared/engine/rdd/jobs";
import { known, unknown, type Reason } from "../../../shared/engine/reason";
import type { Invocation } from "../../machine/runtime";
import { RddValue } from "../rdd/rdd-value";
import { stateOf } from "../state";
import { frameOf, FrameValue } from "./frame-value";
import { noteSideJob, runAside } from "./running";
import { frameOfData, rddStep } from "./local-data";
import type { ReaderValue } from "./reader";
import { toRdd } from "./to-rdd";

const INFERRED: Reason = {
  text: "The schema is inferred from rows that the job computes",
  label: "columns not known",
};

const MAY_INFER: Reason = {
  text: "Whether a job looks at the text first depends on the schema, the options and the lines",
  label: "infers a schema",
};

/** `DataFrameReader.json`, `csv` and `xml` of an RDD or a Dataset of text. */
export function parsedText(reader: ReaderValue, text: FrameValue | RddValue, call: Invocation): FrameValue {
  const { session, schema = { fields: [], open: INFERRED } } = reader;
  const { dataset: rdd } =
    call.name === "csv" ? csvLines(reader, text, call) : wholeLines(reader, text, call);
  const { dataset } = text;
  // A line may give no row, or several.
  const rowCount = amount(0, Infinity, dataset.kind === "frame" ? dataset.query.rows().rows.likely : NaN);
  const rows = leaf({ ...rddStep(rdd, call.runtime), rowCount }, attributesOf(schema));
  return frameOf(session, rows, [dataset], call);
}

function wholeLines(reader: ReaderValue, text: FrameValue | RddValue, call: Invocation): RddValue {
  const { schema } = reader;
  const stageOf = inference(reader, !schema, call);
  if (schema && !schema.open) return rddOf(text, call);
  if (text instanceof RddValue && !schema) {
    const [state, rdd] = [stateOf(call.runtime), text.dataset];
    const job = planJob(rdd, rdd.partitions, state);
    const all = [job, ...checkpointJobs(rdd, state, job)].flatMap(({ stages }) => stages);
    state.noteReadJobs({ origin: call.origin(), stages: all.map(({ tasks }) => stageOf(tasks)) });
    return text;
  }
  const frame = frameOfText(reader, text, call);
  if (call.name === "xml") runAside(frame, call, { kind: "foreach" }, stageOf);
  const lines = rddOf(text, call);
  if (call.name !== "xml") {
    // As a local checkpoint does, it runs the Dataset's own plan, which is not that of its RDD.
    const { plan, ownSettings } = frame;
    const tasks = (): Count[] => ownSettings.map((each) => eagerCheckpoint(plan, each, true).tasks);
    noteSideJob(() => stageOf(likeliest(tasks(), PLANNED_BEFORE)), call);
    frame.sharePlan();
  }
  return lines;
}

function csvLines(reader: ReaderValue, text: FrameValue | RddValue, call: Invocation): RddValue {
  const { schema } = reader;
  const frame = frameOfText(reader, text, call);
  const lines = frame.derive(
    () => where(nameColumns(frame.plan, ["value"]), isContent(reader), frame.around),
    call,
  );
  const mayBeOn = (name: string): boolean => {
    const option = reader.option(name);
    return option.kind === "unknown" || option.value?.toLowerCase() === "true";
  };
  // Before Spark 3 it is fetched even where nothing needs it.
  runAside(lines, call, { kind: "take", rows: known(1) }, (tasks) => ({
    source: call.name,
    purpose: "first line",
    tasks: schema ? likeliest(mayBeOn("header") ? [tasks, exact(0)] : [exact(0), tasks], MAY_INFER) : tasks,
  }));
  if (schema && !schema.open) return rddOf(lines, call);
  const stageOf = inference(reader, false, call);
  if (mayBeOn("inferschema")) runAside(frame, call, { kind: "foreach" }, stageOf);
  else {
    // It asks for the text's RDD even so, which may run all stages but the last.
    const { dataset } = frame;
    noteSideJob(() => stageOf(dataset.query.before), call);
    frame.planAsRdd();
    frame.sharePlan();
  }
  return rddOf(lines, call);
}

/** `CSVUtils.filterCommentAndEmpty`. */
function isContent(reader: ReaderValue): Column {
  const [line, comment] = [columnNamed("value"), reader.option("comment")];
  const isFilled = applied(">", applied("length", applied("trim", line)), resolved(constant(0, TYPES.int)));
  if (comment.kind === "known" && !comment.value) return isFilled;
  const mark: Column =
    comment.kind === "known"
      ? resolved(constant(comment.value ?? "", TYPES.string))
      : { kind: "unknown", of: "anything", reason: comment.reason };
  return applied("and", isFilled, applied("not", applied("startswith", line, mark)));
}

/** The stage that infers the schema, given the tasks of a job over all the text. */
function inference(reader: ReaderValue, isSure: boolean, call: Invocation): (tasks: Count) => FrameStage {
  const ratio = reader.option("samplingratio");
  const isLikely = !reader.schema;
  return (all) => {
    const own = ratio.kind === "known" && !ratio.value ? all : withLikely(unknown(MAY_INFER), likelyOf(all));
    const tasks = isSure ? own : likeliest(isLikely ? [own, exact(0)] : [exact(0), own], MAY_INFER);
    return { source: call.name, purpose: "schema inference", tasks };
  };
}

function frameOfText({ session }: ReaderValue, text: FrameValue | RddValue, call: Invocation): FrameValue {
  return text instanceof FrameValue ? text : frameOfData(session, text, [], call, TEXT_SCHEMA);
}

function rddOf(text: FrameValue | RddValue, call: Invocation): RddValue {
  return text instanceof FrameValue ? toRdd(text, call) : text;
}
