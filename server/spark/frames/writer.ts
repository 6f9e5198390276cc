import { known, type Reason } from "../../../shared/engine/reason";
import { methods, type Method } from "../../machine/native";
import type { Invocation, Runtime } from "../../machine/runtime";
import { concatenate } from "../../machine/text";
import { unknownValue, type Value } from "../../machine/value";
import { textOf } from "../arguments";
import type { FrameValue } from "./frame-value";
import { takeProperties } from "./jdbc-properties";
import { OPTION_METHODS, WriteOptionsValue } from "./options";
import { insertIntoTable, saveAsTable } from "./saved-tables";
import { save } from "./saving";
import { BUCKET_COLUMNS, BUCKETS, formatOf, MODE, PARTITION_BY } from "./writer-options";

export class WriterValue extends WriteOptionsValue {
  readonly types = ["org.apache.spark.sql.DataFrameWriter"];

  constructor(
    readonly frame: FrameValue,
    runtime: Runtime,
  ) {
    super(runtime);
  }

  override method(name: string): Method<never> | undefined {
    return WRITER_METHODS.get(name);
  }

  override fallback(reason: Reason, call: Invocation): Value {
    if (call.name === "partitionBy" || call.name === "bucketBy")
      this.set(call.name === "bucketBy" ? BUCKETS : PARTITION_BY, unknownValue(reason), call);
    return this;
  }
}

function setNames(self: WriterValue, key: string, names: readonly Value[], call: Invocation): Value {
  return self.set(
    key,
    concatenate(
      names.flatMap((name) => [name, "\n"]),
      call.runtime,
    ),
    call,
  );
}

export const WRITER_METHODS = methods<WriterValue>({
  ...OPTION_METHODS,
  "mode(saveMode)": (self, [mode], call) => self.set(MODE, mode, call),
  "sortBy(colNames*)": (self) => self,
  "partitionBy(colNames*)": (self, names, call) => setNames(self, PARTITION_BY, names, call),
  "bucketBy(numBuckets, colNames*)": (self, [count, ...names], call) =>
    setNames(self.set(BUCKETS, count, call), BUCKET_COLUMNS, names, call),
  "save(path?)": (self, [path], call) =>
    save(self, formatOf(self), path === undefined ? self.option("path") : textOf(path), call),
  "text|csv|json|parquet|orc|xml(path)": (self, [path], call) =>
    save(self, known(call.name), textOf(path), call),
  "jdbc(url, table, connectionProperties?)": (self, [, , properties], call) => {
    if (properties !== undefined) takeProperties(self, properties, ["numPartitions"], call);
    return save(self, known("jdbc"), known(undefined), call);
  },
  "saveAsTable(name|tableName)": (self, [written], call) => saveAsTable(self, written, call),
  "insertInto(tableName, overwrite?)": (self, [written], call) => insertIntoTable(self, written, call),
});
