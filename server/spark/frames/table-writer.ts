import type { PartitionField } from "../../../shared/engine/files/table-log";
import type { Column } from "../../../shared/engine/frames/analyser/column";
import { attempt, giveUp, need, type Reason } from "../../../shared/engine/reason";
import { methods, type Method } from "../../machine/native";
import type { Invocation } from "../../machine/runtime";
import { concatenate } from "../../machine/text";
import { UNIT, unknownValue, type Value } from "../../machine/value";
import { textOf } from "../arguments";
import { partsOfName } from "../sql/names";
import { transformNamed } from "../sql/syntax/table-definitions";
import { columnsOf } from "./column";
import type { FrameValue } from "./frame-value";
import { runNamedWrite, type NamedWrite } from "./named-writes";
import { FORMAT, OPTION_METHODS, WriteOptionsValue } from "./options";
import { sqlSessionOf } from "./sql-session";
import { runWrite } from "./writes";

const PARTITIONING = " partitioning";
const PROPERTY = " property ";

/** What `writeTo` gives. */
export class TableWriterValue extends WriteOptionsValue {
  readonly types = ["org.apache.spark.sql.DataFrameWriterV2", "org.apache.spark.sql.CreateTableWriter"];

  constructor(
    readonly frame: FrameValue,
    readonly table: Value,
    call: Invocation,
  ) {
    super(call.runtime);
  }

  override method(name: string): Method<never> | undefined {
    return METHODS.get(name);
  }

  override fallback(reason: Reason, call: Invocation): Value {
    return call.name === "partitionedBy" ? this.set(PARTITIONING, unknownValue(reason), call) : this;
  }
}

const MODES: Readonly<Record<string, NamedWrite["mode"]>> = {
  create: "create",
  replace: "replace",
  createOrReplace: "replace",
  append: "append",
  overwrite: "change",
  overwritePartitions: "change",
};

function write(self: TableWriterValue, _: unknown, call: Invocation): Value {
  const [frame, { settings }] = [self.frame.analysedAgain(call), self];
  const [name, provider, mode = "change"] = [textOf(self.table), self.option(FORMAT), MODES[call.name]];
  if (name.kind === "unknown" || provider.kind === "unknown") {
    const sql = sqlSessionOf(frame.session, call);
    sql.catalog = {
      ...sql.catalog,
      doubt:
        name.kind === "unknown" ? name.reason : provider.kind === "unknown" ? provider.reason : undefined,
    };
    runWrite(frame, { plan: frame.plan, into: { isNew: false } }, call);
    return UNIT;
  }
  const properties = attempt(() =>
    [...settings.entries]
      .filter(([key]) => key.startsWith(PROPERTY))
      .map(([key, { value }]) => [key.slice(PROPERTY.length), need(value)] as const),
  );
  runNamedWrite(
    frame,
    {
      name: partsOfName(name.value),
      mode,
      provider: mode === "create" || mode === "replace" ? provider.value?.toLowerCase() : undefined,
      partitioning: attempt(() => JSON.parse(need(self.option(PARTITIONING)) ?? "[]") as PartitionField[]),
      properties: new Map(properties.kind === "known" ? properties.value : []),
      options: properties.kind === "known" ? self.knownOptions : properties,
    },
    call,
  );
  return UNIT;
}

const NOT_A_FIELD: Reason = {
  text: "What the table is partitioned by is not understood",
  label: "partitioning not known",
};

/** A column, or a transform of one. Only inside `attempt`. */
function partitionField(column: Column): PartitionField {
  if (column.kind === "name")
    return { source: column.path.map((name) => name.toLowerCase()), transform: "identity" };
  if (column.kind === "resolved" && column.expression.kind === "attribute")
    return { source: [column.expression.name.toLowerCase()], transform: "identity" };
  if (column.kind !== "function") return giveUp(column.kind === "unknown" ? column.reason : NOT_A_FIELD);
  const [source, first] = [column.args.at(-1) ?? giveUp(NOT_A_FIELD), column.args.at(-2)];
  const width =
    first?.kind === "resolved" && first.expression.kind === "literal" ? first.expression.value : undefined;
  if (first && typeof width !== "number") giveUp(NOT_A_FIELD);
  return {
    source: partitionField(source).source,
    transform: transformNamed(column.name, first && String(width)),
  };
}

const METHODS = methods<TableWriterValue>({
  ...OPTION_METHODS,
  "using(provider)": (self, [provider], call) => self.set(FORMAT, provider, call),
  "tableProperty(property, value)": (self, [key, value], call) =>
    self.set(concatenate([PROPERTY, key], call.runtime), value, call),
  "partitionedBy(columns*)": (self, columns, call) => {
    const fields = attempt(() => JSON.stringify(columnsOf(columns, call).map(partitionField)));
    return self.set(PARTITIONING, fields.kind === "known" ? fields.value : unknownValue(fields.reason), call);
  },
  "clusterBy(columns*)": (self) => self,
  "create|replace|createOrReplace|append|overwritePartitions": write,
  "overwrite(condition)": write,
});
