import type { Count } from "../../../shared/engine/count";
import { known, need } from "../../../shared/engine/reason";
import { methods, nativeObject } from "../../machine/native";
import type { Runtime } from "../../machine/runtime";
import { UNIT, unknownValue, type Value } from "../../machine/value";
import { intOf } from "../arguments";
import { reading } from "../settings-value";
import { dialectOf, stateOf } from "../state";
import { partitionerValue } from "./partitioners";
import type { RddValue } from "./rdd-value";

const MOST_LISTED_PARTITIONS = 2000;

function partition(index: number): Value {
  return nativeObject(["org.apache.spark.Partition"], { index: () => index });
}

function listedPartitions({ dataset }: RddValue, runtime: Runtime): Count {
  stateOf(runtime).lazySources.useLineage(dataset, "surely");
  return dataset.partitions;
}

/** The methods of an RDD that run no job and give no new RDD. */
export const PROPERTIES = methods<RddValue>({
  getNumPartitions: (self, _, { runtime }) => intOf(listedPartitions(self, runtime)),
  partitions: (self, _, { runtime }) => {
    const partitions = listedPartitions(self, runtime);
    return partitions.kind === "exact" && partitions.value <= MOST_LISTED_PARTITIONS
      ? dialectOf(runtime).arrayOf(Array.from({ length: partitions.value }, (__, index) => partition(index)))
      : nativeObject(["scala.Array"], { "length|size": () => intOf(partitions) });
  },
  partitioner: ({ dataset }, _, { runtime }) =>
    reading(() => {
      const partitioner = need(dataset.partitioner);
      return dialectOf(runtime).optionOf(partitioner ? partitionerValue(partitioner) : undefined);
    }),
  "context|sparkContext": ({ owner }) => owner,
  "cache|persist|unpersist(newLevel|blocking?)": (self, _, { runtime, name }) => {
    stateOf(runtime).set(self.dataset, "persisted", known(name !== "unpersist"));
    return self;
  },
  checkpoint: ({ dataset }, _, { runtime }) => (stateOf(runtime).markForCheckpoint(dataset, false), UNIT),
  localCheckpoint: (self, _, { runtime }) => (stateOf(runtime).markForCheckpoint(self.dataset, true), self),
  "setName|withResources(name)": (self) => self,
  "toJavaRDD|rdd": (self) => self,
  "toDebugString|id|name|dependencies|getStorageLevel|isCheckpointed|getCheckpointFile": (_, __, { name }) =>
    unknownValue({
      text: `${name} is known only to a running Spark`,
      label: "not supported",
      cause: { kind: "unsupported" },
    }),
});
