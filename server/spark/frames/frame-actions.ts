import { exact } from "../../../shared/engine/count";
import type { Amount } from "../../../shared/engine/data/amount";
import type { FrameActionKind } from "../../../shared/engine/frames/queries/fetching";
import { openReason, type Attribute } from "../../../shared/engine/frames/logical/expression";
import { SHOWN_ROWS } from "../../../shared/engine/frames/queries/showing";
import { ANY_SIZE } from "../../../shared/engine/frames/scans/relation";
import { known, type Reason } from "../../../shared/engine/reason";
import { orUnknown } from "../../machine/expecting";
import { methods, type Declarations } from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { tuple, UNIT, unknownValue, type Unknown, type Value } from "../../machine/value";
import { numberOf, textOf } from "../arguments";
import type { Dialect } from "../dialect";
import { viewOf } from "../sql/catalog";
import { replaceEntry } from "../sql/definitions";
import { keyOfView } from "../sql/names";
import { dialectOf, stateOf } from "../state";
import { subqueryColumn } from "./column";
import type { FrameValue } from "./frame-value";
import { reportAction } from "./running";
import { sqlSessionOf } from "./sql-session";
import { TableWriterValue } from "./table-writer";
import { TypeValue, valueOfType } from "./types";
import { WriterValue } from "./writer";

export function resultOf(call: Invocation): Unknown {
  return unknownValue({
    text: `The result of ${call.name} is known only when the job runs on Spark`,
    label: `depends on ${call.name}`,
    origin: call.origin(),
    isData: call.name !== "count" && call.name !== "isEmpty",
  });
}

/** Reports an action, and gives its result where a local run has it. */
function run(
  frame: FrameValue,
  kind: FrameActionKind,
  args: readonly (Value | undefined)[],
  call: Invocation,
): Value | undefined {
  const action = reportAction(frame, kind, call);
  return stateOf(call.runtime).host.runner?.frames.resultOf(action, args, call);
}

/** The rows of a DataFrame, where its footers or its code settle them. */
function rowsIn({ dataset: { query } }: FrameValue): Amount {
  return query.widen(exact(0)).kind === "exact" ? query.rows().rows : ANY_SIZE;
}

/** The names and types of its columns, where all are known. */
function withSchema(
  give: (fields: readonly Attribute[], dialect: Dialect, call: Invocation) => Value,
): Declarations<FrameValue>[string] {
  return ({ plan: { output } }, _, call) => {
    const open = openReason(output) ?? (output.some(({ name }) => name === "") ? UNNAMED_COLUMN : undefined);
    const dialect = dialectOf(call.runtime);
    if (!open) return give(output, dialect, call);
    return call.name === "schema" ? unknownValue(open) : dialect.openArray(open);
  };
}

const UNNAMED_COLUMN: Reason = {
  text: "The name that Spark gives a computed column is not worked out",
  label: "columns not known",
  remedy: "Give the column an alias",
};

/** The methods of Dataset that run jobs, or give something other than a Dataset. */
export const FRAME_ACTIONS = methods<FrameValue>({
  count: (self, _, call) => {
    const real = run(self, { kind: "count" }, [], call);
    const { min, max } = rowsIn(self);
    return real ?? (min === max ? BigInt(min) : resultOf(call));
  },
  "collect|collectAsList": (self, _, call) => run(self, { kind: "collect" }, [], call) ?? resultOf(call),
  toLocalIterator: (self, _, call) => run(self, { kind: "iterate" }, [], call) ?? resultOf(call),
  "foreach|foreachPartition|reduce(f)": (self, args, call) =>
    run(self, { kind: "foreach" }, args, call) ?? resultOf(call),
  "show(numRows|n|truncate?, truncate?, vertical?)": (self, [first, ...rest], call) => {
    const args = typeof first === "boolean" ? [undefined, first] : [first, ...rest];
    const asked = numberOf(args[0] ?? SHOWN_ROWS);
    const rows = asked.kind === "known" ? known(asked.value + 1) : asked;
    run(self, { kind: "take", rows, isShown: true }, [args[0] ?? SHOWN_ROWS, args[1], args[2]], call);
    return UNIT;
  },
  "head|first|take|takeAsList|tail|isEmpty(n?)": (self, args, call) => {
    const kind = call.name === "tail" ? call.name : "take";
    const real = run(
      self,
      { kind, rows: numberOf(args[0] ?? 1), isEmptyCheck: call.name === "isEmpty" },
      args,
      call,
    );
    const { min, max } = call.name === "isEmpty" ? rowsIn(self) : ANY_SIZE;
    return real !== undefined ? real : min > 0 || max === 0 ? max === 0 : resultOf(call);
  },
  write: (self, _, { runtime }) => new WriterValue(self, runtime),
  "writeTo(table)": (self, [name], call) => new TableWriterValue(self, name, call),
  columns: withSchema((fields, dialect) => dialect.arrayOf(fields.map(({ name }) => name))),
  schema: withSchema((fields) => new TypeValue({ kind: "struct", fields })),
  dtypes: withSchema((fields, dialect, { runtime }) =>
    dialect.arrayOf(
      fields.map(({ name, type }) =>
        tuple(
          name,
          orUnknown(() => runtime.show(valueOfType(type))),
        ),
      ),
    ),
  ),
  "exists|scalar()": ({ plan }, _, { name }) => subqueryColumn(name === "exists" ? "exists" : "scalar", plan),
  "printSchema(level?)": () => UNIT,
  "explain(mode?)": ({ execution, session }) => ((execution.query.firstSetting ??= session.setting), UNIT),
  "sparkSession|sqlContext": ({ session }) => session,
  "createOrReplaceTempView|createTempView|registerTempTable|createGlobalTempView|createOrReplaceGlobalTempView(viewName)":
    (self, [name], call) => {
      const view = textOf(name);
      if (view.kind === "unknown") call.runtime.heap.forget(self.session.catalog, view.reason);
      else
        replaceEntry(
          sqlSessionOf(self.session, call),
          keyOfView(view.value.replaceAll("`", ""), call.name.includes("Global"), self.around),
          viewOf(self.plan),
        );
      return UNIT;
    },
});
