// The sizes by which adaptive execution chooses a join again, once a side has run.
import { calculate, times, type Amount } from "../../data/amount";
import type { Reason } from "../../reason";
import { SQL_KEYS, valueOf, type SqlConf } from "../conf/settings";
import type { Plan } from "../logical/plan";
import { nodesOf } from "../logical/plan-walks";
import { sizeInBytes } from "../statistics/catalyst-size";
import { columnOf } from "../statistics/column-estimates";
import { estimateOf } from "../statistics/estimates";
import { rowBytes } from "../statistics/row-bytes";
import type { Outcome, Planner } from "./outcomes";
import { isReplanned } from "./requirements";

export const RUN_TIME_BROADCAST: Reason = {
  text: "Adaptive execution broadcasts a side of the join once it has run, if it turns out small enough",
  label: "adaptive",
};

export const RUN_TIME_SHUFFLE: Reason = {
  text: "Adaptive execution gives up a broadcast whose side turns out too large, where that adds no shuffle",
  label: "adaptive",
};

export function runTimeThreshold(conf: SqlConf): number {
  const own = valueOf(conf, SQL_KEYS.adaptiveBroadcastThreshold) ?? Infinity;
  return Number.isNaN(own) ? (valueOf(conf, SQL_KEYS.broadcastThreshold) ?? Infinity) : own;
}

export function runTimeSize(side: Plan, conf: SqlConf): Amount {
  const input = estimateOf(side, conf);
  const width = rowBytes(input.output.map((each) => ({ type: each.type, column: columnOf(each, input) })));
  return calculate([input.rows, width], times);
}

export function mayBeSmall(side: Plan, outcome: Outcome, planner: Planner): boolean {
  const { conf } = planner;
  if (isReplanned(outcome, planner)) return runTimeThreshold(conf) >= 0;
  const threshold = valueOf(conf, SQL_KEYS.broadcastThreshold) ?? Infinity;
  return threshold >= 0 && sizeInBytes(side, conf).min <= threshold;
}

export function isSurelySmall(side: Plan, conf: SqlConf): boolean {
  return (
    !nodesOf(side).some(({ kind }) => kind === "join") &&
    runTimeSize(side, conf).max * 100 <= runTimeThreshold(conf)
  );
}
