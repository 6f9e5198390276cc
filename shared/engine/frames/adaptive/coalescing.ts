import type { Reading } from "../../cluster/read-setting";
import { bounds, exact, largest, likelyOf, range, withLikely, type Count } from "../../count";
import { total, type Amount } from "../../data/amount";
import { attempt, need, type Reason } from "../../reason";
import {
  behaves,
  needSql,
  parallelismFrom,
  readSql,
  readStated,
  SQL_KEYS,
  valueOf,
  type NamedCount,
  type SqlConf,
} from "../conf/settings";
import { amountOf, countFrom, type Exchange, whyUnmeasured } from "../exchanges/exchange";
import { partitionsFilled, partitionsWritten } from "../exchanges/widths";
import { bounded, expectedDistinct } from "../statistics/estimate";
import { hashOf, lastingId } from "../values/identities";
import { memoised } from "../values/memoised";
import { skewOf } from "./skew";

/** The shuffles that one part of a stage reads, partition by partition. */
export interface ShuffleGroup {
  readonly exchanges: readonly Exchange[];
  /** For the two sides of a join, whether a skewed partition of each may be split. */
  readonly splits?: readonly boolean[];
  /** Each task reads what one mapper wrote, since the shuffle turned out not to be needed. */
  readonly isLocal?: boolean;
}

/** What adaptive execution makes of a group of shuffles. */
export interface Adapted {
  readonly count: Count;
  /** Whether it drops the partitions without rows. */
  readonly isCoalesced: boolean;
  readonly working?: Working;
}

/** All that the hover shows. The sizes are the likely ones. */
export interface Working {
  readonly settings: CoalescingSettings;
  readonly bytes: Amount;
  /** The fewest partitions that this group aims at. */
  readonly parallelism: number;
  readonly target: number;
  /** The partitions that skewed ones add by being split. */
  readonly splits: number;
}

export interface CoalescingSettings {
  readonly advisory: Reading<number>;
  readonly minimum: Reading<number>;
  readonly parallelism: NamedCount;
}

export const ADAPTS: Reason = {
  text: "Adaptive execution merges a shuffle's partitions by their sizes, which only the run shows exactly",
  label: "adaptive",
};

/** Past this width the partitions are taken to be alike, and are not gone through one by one. */
const MOST_SIMULATED = 20_000;

const idOf = memoised<Exchange, number>(lastingId);
const adaptations = memoised<Exchange, Map<number, Adapted>>(() => new Map());

/** `OptimizeSkewedJoin`, `OptimizeSkewInRebalancePartitions`, `CoalesceShufflePartitions` and `OptimizeShuffleWithLocalRead`. `share` is its part of the stage's bytes. */
export function adapt(group: ShuffleGroup, share: number, conf: SqlConf): Adapted {
  const known = adaptations(group.exchanges[0] as Exchange);
  const name = hashOf([share, group.isLocal, group.splits?.join(), ...group.exchanges.map(idOf)]);
  const adapted = known.get(name) ?? adaptAnew(group, share, conf);
  known.set(name, adapted);
  return adapted;
}

function adaptAnew(group: ShuffleGroup, share: number, conf: SqlConf): Adapted {
  const { exchanges } = group;
  const width = largest(exchanges.map(partitionsWritten));
  const mayCoalesce = exchanges.every(({ by, origin }) => by !== "single" && origin !== "number");
  if (!mayCoalesce || width.kind === "unknown") return { count: width, isCoalesced: false };
  const read = attempt(() => ({
    isOn: needSql(conf, SQL_KEYS.adaptiveCoalescing),
    settings: settingsOf(conf, exchanges[0]?.advisoryBytes),
    skew: skewOf(group, bounds(width).max, conf),
  }));
  if (read.kind === "unknown")
    return {
      count:
        group.splits || exchanges[0]?.origin === "rebalance"
          ? read
          : range(1, bounds(width).max, read.reason),
      isCoalesced: false,
    };
  const { isOn, settings, skew } = read.value;
  const payloads = exchanges.map((exchange) => exchange.payload());
  const bytes = total(payloads.map((payload) => payload.bytes));
  const parallelism = Math.max(
    1,
    Math.round(likelyOf(settings.parallelism.count) * share) || (Number.isNaN(share) ? NaN : 1),
  );
  const hasMinimum = behaves(conf, "minimumPartitionSize");
  const minimum = hasMinimum ? settings.minimum.value : 0;
  const target = Math.max(
    minimum,
    Math.min(settings.advisory.value, Math.ceil(bytes.likely / parallelism)),
    16,
  );

  // Every partition that is left has rows, and all have the minimum size unless there is only one.
  const filled = exchanges.reduce((count, exchange) => count + partitionsFilled(exchange).max, 0);
  // Early releases leave a shuffle as it is if no task has written it.
  const mayStay = !hasMinimum && exchanges.every(({ mappers }) => bounds(mappers).min === 0);
  const merged =
    !isOn || mayStay
      ? Infinity
      : hasMinimum
        ? Math.max(1, Math.min(filled, Math.floor(bytes.max / minimum)))
        : 2 * filled + 1;
  const most = Math.min(bounds(width).max, merged + 2 * skew.most) + skew.most;
  const sizes = exchanges.map((exchange) => likelySizes(exchange, Math.min(MOST_SIMULATED, likelyOf(width))));
  const { added, kept } = skew.split(sizes);
  const coalesced = !isOn
    ? likelyOf(width)
    : likelyOf(width) > MOST_SIMULATED
      ? Math.min(likelyOf(width), bytes.likely / target)
      : Math.max(1, coalescedCount(kept.sizes, target, minimum) + kept.skewed);
  // A rebalance without keys that is not coalesced may be read by mapper, which leaves more than half.
  const mayBeLocal = exchanges.some(({ origin, keys }) => origin === "rebalance" && keys.length === 0);
  const count = bounded(
    isOn ? 1 : Math.ceil(bounds(width).min / (mayBeLocal ? 2 : 1)),
    most,
    Number.isNaN(bytes.likely + target) ? NaN : coalesced + added,
  );
  const isLocal = group.isLocal && valueOf(conf, SQL_KEYS.localShuffleReader) !== false;
  const all = isLocal ? readLocally(count, amountOf(exchanges[0]?.mappers ?? width), conf) : count;
  const isBlank = all.max === Infinity && !Number.isFinite(all.likely);
  return {
    count: countFrom(all, (isBlank && exchanges.flatMap(whyUnmeasured)[0]) || ADAPTS),
    isCoalesced: isOn && hasMinimum && !isLocal,
    working: isOn ? { settings, bytes, parallelism, target, splits: added } : undefined,
  };
}

function settingsOf(conf: SqlConf, tableAdvises?: number): CoalescingSettings {
  const stated = need(readStated(conf, SQL_KEYS.fewestCoalesced));
  const parallelism =
    stated || needSql(conf, SQL_KEYS.parallelismFirst)
      ? parallelismFrom(conf, SQL_KEYS.fewestCoalesced)
      : { count: exact(1), name: "parallelismFirst off:" };
  return {
    advisory: tableAdvises
      ? {
          key: "write.spark.advisory-partition-size-bytes",
          value: tableAdvises,
          source: { kind: "configured", by: "the table" },
        }
      : need(readSql(conf, SQL_KEYS.advisoryBytes)),
    minimum: need(readSql(conf, SQL_KEYS.minPartitionBytes)),
    parallelism,
  };
}

/** Hot keys where their hash puts them, and the other bytes evenly over as many partitions as the other keys fill. */
function likelySizes(exchange: Exchange, width: number): number[] {
  const { bytes, keys, hotKeys } = exchange.payload();
  const hot = hotKeys.reduce((sum, { share }) => sum + share, 0);
  const others = Math.max(1, keys.likely - hotKeys.length);
  const filled = Math.max(
    1,
    Math.round(exchange.by === "range" ? Math.min(others, width) : expectedDistinct(others, width)),
  );
  const sizes = new Array<number>(width || 0).fill(0);
  for (let index = 0; index < filled; index++)
    sizes[Math.floor((index * width) / filled)] = (bytes.likely * (1 - hot)) / filled;
  for (const { partition, share } of hotKeys)
    sizes[partition % width] = (sizes[partition % width] ?? 0) + bytes.likely * share;
  return sizes;
}

/** `ShufflePartitionsUtil.coalescePartitions`: neighbours are merged up to the target, and one under the minimum joins the smaller of its neighbours. */
function coalescedCount(sizes: readonly number[], target: number, minimum: number): number {
  let [count, open, last] = [0, 0, 0];
  for (const size of sizes) {
    if (open + size <= target || open === 0) open += size;
    else if (open >= minimum) [count, last, open] = [count + 1, open, size];
    else if (last > 0 && last < size) [last, open] = [last + open, size];
    else open += size;
  }
  return open === 0 || (open < minimum && last > 0) ? count : count + 1;
}

/** The partitions are shared out among the mappers, so their number falls to a multiple of theirs. */
function readLocally(count: Amount, mappers: Amount, conf: SqlConf): Amount {
  const merges = behaves(conf, "minimumPartitionSize");
  const likely =
    count.likely >= mappers.likely
      ? mappers.likely * Math.floor(count.likely / mappers.likely)
      : merges
        ? count.likely
        : mappers.likely;
  return bounded(
    Math.ceil(count.min / 2),
    merges ? count.max : Math.max(count.max, mappers.max),
    likely || count.likely,
  );
}

export const COORDINATED: Reason = {
  text: "Spark 2's experimental adaptive execution adds shuffles of its own and merges their partitions, which is only estimated",
  label: "adaptive",
};

/** Whether Spark 2's `ExchangeCoordinator` may be at work. */
export function mayBeCoordinated(conf: SqlConf): boolean {
  return !behaves(conf, "adaptiveExecution") && valueOf(conf, SQL_KEYS.adaptive) !== false;
}

/** It merges a hash shuffle's partitions up to the advisory size. */
export function coordinated({ exchanges }: ShuffleGroup, width: Count): Count {
  if (!exchanges.every(({ by, keys }) => by === "hash" && keys.length > 0) || width.kind === "unknown")
    return width;
  const bytes = total(exchanges.map((exchange) => exchange.payload().bytes)).likely;
  return withLikely(
    range(
      Math.min(1, ...exchanges.map(({ mappers }) => bounds(mappers).min)),
      bounds(width).max,
      COORDINATED,
    ),
    Math.ceil(bytes / SQL_KEYS.advisoryBytes.fallback),
  );
}
