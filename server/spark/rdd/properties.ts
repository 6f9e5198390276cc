import { known, need } from "../../../shared/reason";
import { arrayOf, optionOf } from "../../scala/library";
import { methods, nativeObject } from "../../scala/runtime/native";
import { unknownValue, UNIT, type Value } from "../../scala/runtime/value";
import { intOf } from "../arguments";
import { reading } from "../settings-value";
import { stateOf } from "../state";
import { partitionerValue } from "./partitioners";
import type { RddValue } from "./rdd-value";

const MOST_LISTED_PARTITIONS = 2000;

function partition(index: number): Value {
  return nativeObject(["org.apache.spark.Partition"], { index: () => index });
}

/** The methods of an RDD that run no job and give no new RDD. */
export const PROPERTIES = methods<RddValue>({
  getNumPartitions: ({ dataset }) => intOf(dataset.partitions),
  partitions: ({ dataset: { partitions } }, _, { runtime }) =>
    partitions.kind === "exact" && partitions.value <= MOST_LISTED_PARTITIONS
      ? arrayOf(
          Array.from({ length: partitions.value }, (__, index) => partition(index)),
          runtime,
        )
      : nativeObject(["scala.Array"], { "length|size": () => intOf(partitions) }),
  partitioner: ({ dataset }) =>
    reading(() => {
      const partitioner = need(dataset.partitioner);
      return optionOf(partitioner ? partitionerValue(partitioner) : undefined);
    }),
  "context|sparkContext": ({ owner }) => owner,
  "cache|persist|localCheckpoint|unpersist(newLevel|blocking?)": (self, _, { runtime, name }) => {
    stateOf(runtime).set(self.dataset, "persisted", known(name !== "unpersist"));
    return self;
  },
  checkpoint: ({ dataset }, _, { runtime }) => (
    stateOf(runtime).set(dataset, "wantsCheckpoint", known(true)),
    UNIT
  ),
  "setName|withResources(name)": (self) => self,
  "toJavaRDD|rdd": (self) => self,
  "toDebugString|id|name|dependencies|getStorageLevel|isCheckpointed|getCheckpointFile": (_, __, { name }) =>
    unknownValue({
      text: `${name} is known only to a running Spark`,
      label: "not supported",
      cause: { kind: "unsupported" },
    }),
});
