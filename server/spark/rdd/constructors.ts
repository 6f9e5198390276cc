import { mapPartitions, union } from "../../../shared/rdd/narrow";
import { defaultTarget } from "../../../shared/rdd/partitioner";
import { shuffleTo } from "../../../shared/rdd/shuffles";
import { itemsOf } from "../../scala/library";
import { modules } from "../../scala/runtime/native";
import { unsupported } from "../../scala/runtime/signals";
import { flagOf, settle } from "../arguments";
import { someRdd } from "../context";
import { callOf } from "../state";
import { partitionerValue, targetOf } from "./partitioners";
import { RddValue } from "./rdd-value";

/** Spark's own RDD classes, where a job makes them itself. */
export const RDD_MODULES = modules({
  "org.apache.spark.rdd.MapPartitionsRDD": {
    "new(prev, f, preservesPartitioning?, isFromBarrier?, isOrderSensitive?)": (
      _,
      [previous, f, preserves],
      call,
    ) => {
      const parent = someRdd(previous, call);
      return parent.derive(mapPartitions(callOf(call), parent.dataset, "any", flagOf(preserves)), call, [f]);
    },
  },
  "org.apache.spark.rdd.ShuffledRDD": {
    "new(prev, part)": (_, [previous, partitioner], call) => {
      const parent = someRdd(previous, call);
      const rules = { skipsWhenPartitioned: false, keepsPartitioner: true, effect: "any" } as const;
      const rdd = shuffleTo(callOf(call), [parent.dataset], targetOf(partitioner, call), rules);
      return new RddValue(rdd, parent.owner, call.runtime, {
        op: "partitionBy",
        inputs: [parent],
        args: [],
        call,
      });
    },
  },
  "org.apache.spark.rdd.UnionRDD": {
    "new(sc, rdds)": (_, [, rdds], call) => {
      const [first, ...others] = itemsOf(rdds, call.runtime).map((each) => someRdd(each, call));
      if (!first) throw unsupported("A UnionRDD of nothing");
      const rdd = union(callOf(call), [first.dataset, ...others.map(({ dataset }) => dataset)], "plain");
      return new RddValue(rdd, first.owner, call.runtime, {
        op: "union",
        inputs: [first, ...others],
        args: [],
        call,
      });
    },
  },
  "org.apache.spark.rdd.PairRDDFunctions|org.apache.spark.rdd.OrderedRDDFunctions": {
    "new(self)": (_, [rdd]) => rdd,
  },
  "org.apache.spark.Partitioner": {
    "defaultPartitioner(rdd, others*)": (_, [first, ...others], call) => {
      const rest = others.map((each) => someRdd(each, call).dataset);
      return partitionerValue(settle(defaultTarget([someRdd(first, call).dataset, ...rest]).partitioner));
    },
  },
});
