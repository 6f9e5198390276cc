import { bounds, likelyOf } from "../../count";
import { formatNumber, plural } from "../../format";
import type { FrameAction } from "../../frames/actions";
import { mayBeAdaptive, SQL_KEYS, valueOf } from "../../frames/conf/settings";
import { describeKeys, type Exchange } from "../../frames/exchanges/exchange";
import { sortKey } from "../../frames/logical/expression";
import { includesExpression } from "../../frames/logical/expression-walks";
import type { Plan } from "../../frames/logical/plan";
import { nodesOf } from "../../frames/logical/plan-walks";
import { folderValues, isGuessed } from "../../frames/statistics/guesses";
import { RULES, type Advice } from "../rules";
import { toyLimit } from "../toys";
import { restsOnGuesses } from "./certainty";
import { culpritOf } from "./culprit";
import { aboutBytes, rounded, TARGET_BYTES } from "../wording";

/** What the rules find in the shuffles that an action likely runs. */
export function adviseOnShuffles(action: FrameAction): Advice[] {
  const exchanges = action.stages.flatMap(({ exchange, tasks }) =>
    exchange && likelyOf(tasks) > 0 ? exchange : [],
  );
  const bySetting = exchanges
    .filter(({ by, origin, width }) => by !== "single" && origin !== "number" && width.count.kind === "exact")
    .sort((first, second) => bytesOf(second) - bytesOf(first));
  return [
    ...bySetting.flatMap((each) => tooLarge(each, action)),
    // One setting serves them all, so the largest decides.
    ...(bySetting[0] && bySetting.every((each) => bytesOf(each) >= 0) ? tooSmall(bySetting[0], action) : []),
    ...exchanges
      .filter(({ width }) => bounds(width.count).max === 1)
      .flatMap((each) => intoOne(each, action)),
  ];
}

function bytesOf(exchange: Exchange): number {
  return exchange.payload().bytes.likely;
}

function widthKey({ width }: Exchange): string {
  const initial = SQL_KEYS.initialPartitionNum.name;
  return width.name === initial ? initial : SQL_KEYS.shufflePartitions.name;
}

function tooLarge(exchange: Exchange, { query: { conf }, output }: FrameAction): Advice[] {
  const [bytes, width] = [bytesOf(exchange), likelyOf(exchange.width.count)];
  const wanted = rounded(bytes / TARGET_BYTES);
  // More partitions do not help few keys, and adaptive execution splits those of a rebalance.
  const isByFolder =
    exchange.keys.length > 0 &&
    exchange.keys.every((key) => includesExpression(output?.partitionColumns ?? [], key));
  const keys = isByFolder ? folderValues(exchange.keys, exchange.input()) : exchange.payload().keys;
  const canSpread = keys.likely >= wanted;
  const isSplit = exchange.origin === "rebalance" && mayBeAdaptive(conf);
  if (!(bytes / width > RULES["shuffle-partitions-too-large"].threshold.bytes) || !canSpread || isSplit)
    return [];
  // People join and rank by keys of many values, but group and repartition by any.
  const mayBeFew = exchange.combining !== undefined || exchange.origin === "columns";
  const hasGuessedKeys = mayBeFew && exchange.keys.some((key) => isGuessed(sortKey(key), exchange.input()));
  const isGuess = hasGuessedKeys || restsOnGuesses(exchange.child, conf);
  const key = widthKey(exchange);
  return [
    {
      rule: "shuffle-partitions-too-large",
      message:
        `${hasGuessedKeys ? "If its keys are many, the" : "The"} shuffle ${describeKeys(exchange)} ${isGuess && !hasGuessedKeys ? "may put" : "puts"} ${aboutBytes(bytes / width)} ` +
        `into each of ${plural(width, "partition")}. With ${key} at ${formatNumber(wanted)} each gets ${aboutBytes(bytes / wanted)}`,
      atMost: isGuess ? "info" : undefined,
      cure: { kind: "set", key, value: String(wanted) },
    },
  ];
}

function tooSmall(exchange: Exchange, { query: { conf }, dataset }: FrameAction): Advice[] {
  const { threshold } = RULES["shuffle-partitions-too-small"];
  const [bytes, width] = [bytesOf(exchange), likelyOf(exchange.width.count)];
  const isMerged = mayBeAdaptive(conf) && valueOf(conf, SQL_KEYS.adaptiveCoalescing) !== false;
  const wanted = Math.max(likelyOf(conf.context.slots) || 1, rounded(bytes / TARGET_BYTES));
  if (isMerged || width < Math.max(threshold.partitions, 4 * wanted) || !(bytes / width < threshold.bytes))
    return [];
  const key = widthKey(exchange);
  return [
    {
      rule: "shuffle-partitions-too-small",
      message: `The largest shuffle spreads ${aboutBytes(bytes)} over ${plural(width, "task")}, which nothing merges. With ${key} at ${formatNumber(wanted)} each gets ${aboutBytes(bytes / wanted)}`,
      atMost: toyLimit(dataset),
      cure: { kind: "set", key, value: String(wanted) },
    },
  ];
}

function isWholeWindow(node: Plan): boolean {
  return node.kind === "window" && node.partitionBy.every(({ kind }) => kind === "literal");
}

function isRepartitionToOne(node: Plan): boolean {
  return node.kind === "repartition" && node.partitions !== undefined && bounds(node.partitions).max === 1;
}

function intoOne(exchange: Exchange, { dataset, query }: FrameAction): Advice[] {
  const isAsked = exchange.origin === "number";
  const rule = isAsked ? "repartition-to-one" : "window-without-partition";
  const bytes = bytesOf(exchange);
  const isOfWindow = !exchange.combining && nodesOf(query.plan).some(isWholeWindow);
  if (!(bytes > RULES[rule].threshold.bytes) || !(isAsked || isOfWindow)) return [];
  const isGuess = restsOnGuesses(exchange.child, query.conf);
  return [
    {
      rule,
      message: `${isAsked ? "repartition(1)" : "A window without partitionBy"} ${isGuess ? "may send" : "sends"} ${aboutBytes(bytes)} through one task`,
      atMost: isGuess ? "info" : undefined,
      at: culpritOf(dataset, isAsked ? isRepartitionToOne : isWholeWindow),
      cure: isAsked ? { kind: "partitions", partitions: rounded(bytes / TARGET_BYTES) } : undefined,
    },
  ];
}
