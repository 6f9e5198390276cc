import { calculate, times } from "../../data/amount";
import { formatBytes } from "../../format";
import type { FrameAction } from "../../frames/actions";
import { SQL_KEYS, valueOf, type SqlConf } from "../../frames/conf/settings";
import { joinKeysOf } from "../../frames/logical/join-keys";
import type { Plan, PlanOf } from "../../frames/logical/plan";
import { nodesOf } from "../../frames/logical/plan-walks";
import {
  asksForShuffle,
  broadcastSides,
  canBuild,
  hintOf,
  otherSide,
  SIDES,
} from "../../frames/statistics/broadcasts";
import { sizeInBytes } from "../../frames/statistics/catalyst-size";
import { columnOf } from "../../frames/statistics/column-estimates";
import { estimateOf } from "../../frames/statistics/estimates";
import { rowBytes } from "../../frames/statistics/row-bytes";
import { RULES, type Advice } from "../rules";
import { restsOnGuesses } from "./certainty";
import { culpritOf } from "./culprit";
import { aboutBytes } from "../wording";

const MIB = 1024 ** 2;

/** What the rules find in the joins that an action runs. */
export function adviseOnJoins(action: FrameAction): Advice[] {
  return nodesOf(action.query.plan).flatMap((node) =>
    node.kind === "join" ? [...justMissed(node, action), ...hugeBroadcast(node, action)] : [],
  );
}

/** What a plan's rows take in memory. */
function bytesOf(node: Plan, conf: SqlConf): number {
  const input = estimateOf(node, conf);
  const width = rowBytes(input.output.map((each) => ({ type: each.type, column: columnOf(each, input) })));
  return calculate([input.rows, width], times).likely;
}

function nameOf(side: Plan): string {
  const [first, ...others] = nodesOf(side).filter((node) => node.kind === "relation");
  return first && others.length === 0 ? first.relation.name : "one side";
}

function justMissed(join: PlanOf<"join">, { query: { conf } }: FrameAction): Advice[] {
  const { timesThreshold, mostBytes, otherBytes } = RULES["broadcast-just-missed"].threshold;
  const threshold = valueOf(conf, SQL_KEYS.broadcastThreshold) ?? -1;
  const isShuffled = joinKeysOf(join).left.length > 0 && broadcastSides(join, conf)[0] === undefined;
  if (!isShuffled || asksForShuffle(join, conf)) return [];
  return SIDES.flatMap((side): Advice[] => {
    const { likely, max } = sizeInBytes(join[side], conf);
    const large = join[otherSide(side)];
    const isNear = likely > threshold && likely <= Math.min(mostBytes, timesThreshold * threshold);
    if (!isNear || !canBuild(join.type, side) || !(bytesOf(large, conf) > otherBytes)) return [];
    // Room to grow, and for our own doubt.
    const wanted = 2 ** Math.ceil(Math.log2((1.25 * Math.min(max, 2 * likely)) / MIB));
    return [
      {
        rule: "broadcast-just-missed",
        message: `Spark sizes ${nameOf(join[side])} at ${aboutBytes(likely)}, just over the broadcast threshold of ${formatBytes(threshold)}, so the join shuffles ${aboutBytes(bytesOf(large, conf))} of rows on its other side`,
        atMost: restsOnGuesses(large, conf) ? "info" : undefined,
        cure: { kind: "set", key: SQL_KEYS.broadcastThreshold.name, value: String(wanted * MIB) },
      },
    ];
  });
}

function hugeBroadcast(join: PlanOf<"join">, { query: { conf }, dataset }: FrameAction): Advice[] {
  const [side] = broadcastSides(join, conf);
  if (!side || hintOf(join, side) !== "broadcast") return [];
  const bytes = bytesOf(join[side], conf);
  if (!(bytes > RULES["broadcast-too-large"].threshold.bytes)) return [];
  const isGuess = restsOnGuesses(join[side], conf);
  const sources = new Set(
    nodesOf(join[side]).flatMap((node) => (node.kind === "relation" ? node.relation : [])),
  );
  const isOnIt = (node: Plan): boolean =>
    node.kind === "hint" &&
    node.hint === "broadcast" &&
    (sources.size === 0 ||
      nodesOf(node).some((each) => each.kind === "relation" && sources.has(each.relation)));
  return [
    {
      rule: "broadcast-too-large",
      message: `The hint ${isGuess ? "may bring" : "brings"} ${aboutBytes(bytes)} of ${nameOf(join[side])} to the driver and to every executor, and Spark fails past 8 GiB`,
      atMost: isGuess ? "info" : undefined,
      at: culpritOf(dataset, isOnIt),
      cure: { kind: "drop-hint" },
    },
  ];
}
