import { exact } from "../../../shared/engine/count";
import { behaves } from "../../../shared/engine/frames/conf/settings";
import { passed } from "../../../shared/engine/frames/logical/expression";
import { project, relationPlan } from "../../../shared/engine/frames/logical/plan";
import { jdbcRelation } from "../../../shared/engine/frames/scans/jdbc";
import { attempt, known, need, type Maybe, type Reason } from "../../../shared/engine/reason";
import { maybe } from "../../machine/expecting";
import { methods } from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { unknownValue, type Value } from "../../machine/value";
import { RddValue } from "../rdd/rdd-value";
import { dialectOf } from "../state";
import { frameOf, FrameValue } from "./frame-value";
import { takeProperties } from "./jdbc-properties";
import { FORMAT, OPTION_METHODS } from "./options";
import { parsedText } from "./parsed-text";
import type { ReaderValue } from "./reader";
import { tableFrame } from "./sql";
import { schemaOfValue } from "./types";

const READER_CHANGED: Reason = {
  text: "Spark 4 reads the files again for this write, under options that their reader no longer has",
  label: "not modelled",
};

function read(self: ReaderValue, format: Maybe<string>, args: readonly Value[], call: Invocation): Value {
  const [first] = args;
  if (first instanceof FrameValue || first instanceof RddValue) return parsedText(self, first, call);
  const files = self.planOf(format, args, call);
  // `textFile` leaves out the columns that folders give.
  const rows =
    call.name === "textFile" && files.output.length > 1
      ? project(files, files.output.slice(0, 1).map(passed))
      : files;
  const frame = frameOf(self.session, rows, [], call);
  if (call.name === "textFile" || !behaves(self.session.setting, "readersResolveInThePlan")) return frame;
  const { settings, schema } = self;
  return frame.remadeBy(() =>
    self.settings === settings && self.schema === schema
      ? read(self, format, args, call)
      : unknownValue(READER_CHANGED),
  );
}

const PARTITIONING = ["partitionColumn", "lowerBound", "upperBound", "numPartitions"];

function readJdbc(self: ReaderValue, [, table = null, ...rest]: readonly Value[], call: Invocation): Value {
  self.set("dbtable", table, call);
  if (rest.length > 2) PARTITIONING.forEach((key, index) => self.set(key, rest[index] ?? null, call));
  const predicates =
    rest.length === 2 ? maybe(() => dialectOf(call.runtime).itemsOf(rest[0] ?? null).length) : undefined;
  if (!predicates) takeProperties(self, rest.at(-1) ?? null, PARTITIONING, call, rest.length > 2);
  const relation = jdbcRelation(
    self.option,
    predicates?.kind === "known" ? exact(predicates.value) : predicates,
  );
  return frameOf(self.session, relationPlan(relation), [], call);
}

export const READER_METHODS = methods<ReaderValue>({
  ...OPTION_METHODS,
  "schema(schema)": (self, [schema], call) => self.withSchema(schemaOfValue(schema, call), call.runtime),
  "load(paths*)": (self, paths, call) =>
    read(
      self,
      attempt(() => need(self.option(FORMAT)) ?? self.session.defaultFormat),
      paths,
      call,
    ),
  "text|textFile|csv|json|parquet|orc|xml(paths*)": (self, paths, call) =>
    read(self, known(call.name === "textFile" ? "text" : call.name), paths, call),
  "table(tableName)": ({ session, fixed, knownOptions }, [name], call) =>
    fixed ? frameOf(session, fixed, [], call) : tableFrame(session, name, call, knownOptions),
  "jdbc(args*)": readJdbc,
});
