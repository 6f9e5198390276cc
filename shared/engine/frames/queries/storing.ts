import { type Settings, withSetting } from "../../cluster/settings";
import { exact, likeliest, sum, withLikely, type Count } from "../../count";
import { amount, type Amount, calculate, exactly, times, total } from "../../data/amount";
import { known, type Reason } from "../../reason";
import { ADAPTS, mayBeCoordinated } from "../adaptive/coalescing";
import { behaves, SQL_KEYS, type SqlConf, type SqlKey, valueOf } from "../conf/settings";
import { opaque } from "../logical/expression-walks";
import { type Partitioning, UNKNOWN_PARTITIONING } from "../logical/partitioning";
import { isNoopProject, leaf, type Plan, type PlanOf, type StoredStep } from "../logical/plan";
import { canonicalOf, nodesOf } from "../logical/plan-walks";
import { isAdaptivePlan } from "../physical/adaptivity";
import { MAY_BE_FILLED } from "../physical/leaves";
import { VAGUE } from "../physical/outcomes";
import { eitherCount, mayBeReadAsFiles } from "../physical/read";
import { ANY_SIZE } from "../scans/relation";
import { hull, sizeInBytes } from "../statistics/catalyst-size";
import { columnOf } from "../statistics/column-estimates";
import { defaultSize, isFixedWidth } from "../values/data-types";
import { newId } from "../values/identities";
import { memoised } from "../values/memoised";
import { type CachedPlan, packingOf } from "./cached-data";
import { collectedFrom, fetchedRoot, stagesOf } from "./fetching";
import { type FrameSetting, planQuery, type Query } from "./query";

/** `CacheManager.cacheQuery`. A plan that is cached already stays as it was planned then. */
export function withCached(setting: FrameSetting, analysed: Plan, doubt?: Reason): readonly CachedPlan[] {
  const { cached } = setting;
  const earlier = cached.find((each) => canonicalOf(each.plan) === canonicalOf(analysed));
  if (earlier)
    return earlier.doubt && !doubt
      ? cached.map((each) => (each === earlier ? { ...each, doubt: undefined } : each))
      : cached;
  const isBare =
    isNoopProject(analysed) && !analysed.withClause && behaves(setting, "cachesSeeThroughSelects");
  return [
    ...(isBare ? withCached(setting, analysed.child, BARE_SELECT) : cached),
    { ...cacheEntry(analysed, setting), doubt },
  ];
}

export function cacheEntry(analysed: Plan, setting: FrameSetting): CachedPlan {
  const readsFiles = nodesOf(analysed).some(({ kind }) => kind === "relation");
  return {
    plan: analysed,
    settings: setting.settings,
    filling: { kind: "due", packing: readsFiles ? packingOf(setting) : undefined },
    stored: storedPlan(
      "cache",
      analysed,
      cacheSettings(setting).map((settings) => ({ ...setting, settings })),
    ),
  };
}

const BARE_SELECT: Reason = {
  text: "A select of all columns is cached, which late releases take for its input",
  label: "may be cached",
};

/** The settings under which a cached plan is made: two where it is not known whether its partitions may change. */
function cacheSettings(conf: SqlConf): Settings[] {
  if (!behaves(conf, "adaptiveExecution")) return [conf.settings];
  const mayChange =
    behaves(conf, "adaptiveByDefault") &&
    valueOf(conf, {
      ...SQL_KEYS.cachesAdapt,
      fallback: behaves(conf, "cachedPlansAdapt") && !behaves(conf, "cachedPlansAlwaysAdapt"),
    });
  const off = (...keys: SqlKey<boolean>[]): Settings =>
    keys.reduce(
      (settings, { name }) =>
        withSetting(settings, name, { value: known("false"), source: { kind: "default" } }),
      conf.settings,
    );
  const { autoBucketedScan, adaptive, lastStageAdapts } = SQL_KEYS;
  const keepingCount = (): Settings => off(autoBucketedScan, lastStageAdapts);
  return (mayChange === undefined ? [false, true] : [mayChange]).map((changes) => {
    if (behaves(conf, "cachedPlansAlwaysAdapt")) return changes ? off(autoBucketedScan) : keepingCount();
    if (!changes) return off(autoBucketedScan, adaptive);
    return behaves(conf, "cachedPlansKeepTheirCount")
      ? keepingCount()
      : behaves(conf, "cachedPlansAdapt")
        ? off(autoBucketedScan)
        : conf.settings;
  });
}

/** A plan that only one branch caches is read from the cache, or not. */
export function eitherCached(
  first: readonly CachedPlan[],
  second: readonly CachedPlan[],
  reason: Reason,
  repeats: boolean,
): readonly CachedPlan[] {
  const [inFirst, inSecond] = [new Set(first), new Set(second)];
  const isSettled = (each: CachedPlan): boolean =>
    each.doubt !== undefined || (inFirst.has(each) && inSecond.has(each));
  const plans = new Set(first.map(({ plan }) => canonicalOf(plan)));
  const shapes = new Set(
    first.flatMap(({ plan, doubt }) => (repeats && doubt && shapeOverUnknown(plan)) || []),
  );
  const added = second.filter(
    ({ plan }) => !plans.has(canonicalOf(plan)) && !shapes.has(shapeOverUnknown(plan) ?? ""),
  );
  if (first.every(isSettled) && added.length === 0) return first;
  return [...first, ...added].map((each) => (isSettled(each) ? each : { ...each, doubt: reason }));
}

/** Each round of a loop reads a new unknown input, so that the loop would never settle by its plans. */
const shapeOverUnknown = memoised((root: Plan): string | undefined => {
  const kinds = nodesOf(root).map(({ kind }) => kind);
  return kinds.includes("unknown") ? kinds.join() : undefined;
});

/** The caches once an action has read some of them. */
export function withFilled(
  cached: readonly CachedPlan[],
  { query: { plan: optimised }, mayStopEarly }: { query: Query; mayStopEarly: boolean },
): readonly CachedPlan[] {
  const storesIn = (root: Plan): PlanOf<"stored">[] => nodesOf(root).filter((node) => node.kind === "stored");
  const stores = new Set(storesIn(optimised));
  for (const { source } of stores) for (const inner of storesIn(source)) stores.add(inner);
  const read = new Set([...stores].map(({ id }) => id));
  const isPartial =
    mayStopEarly || nodesOf(optimised).some(({ kind }) => kind === "limit" || kind === "local-limit");
  const kind = isPartial ? "begun" : "whole";
  const isNew = ({ stored, filling }: CachedPlan): boolean =>
    read.has(stored.id) && filling.kind !== kind && filling.kind !== "whole";
  return cached.some(isNew)
    ? cached.map((each) =>
        isNew(each)
          ? {
              ...each,
              filling: { kind },
              stored: { ...each.stored, before: withLikely(each.stored.before, 0), isFilled: true },
            }
          : each,
      )
    : cached;
}

const LAYS_OUT = new Set<Plan["kind"]>([
  "range",
  "sort",
  "repartition",
  "aggregate",
  "window",
  "join",
  "unseen",
  "unknown",
]);

/** A cached batch is at most this much larger than its values. */
const BATCH_OVERHEAD = 1.2;

/** The rows of a plan, kept with their partitions. It is planned under one of `settings`, likely the first. */
function storedPlan(
  by: StoredStep["by"],
  analysed: Plan,
  settings: readonly FrameSetting[],
): PlanOf<"stored"> {
  const [setting] = settings as [FrameSetting];
  const queries = settings.map((each) => planQuery(analysed, each));
  const [query] = queries as [Query];
  const doubt = { reason: ADAPTS, hasFavourite: true };
  // `CollectLimitExec` gives one partition, and to adaptive execution its input is the last stage.
  const collected = /^(limit|offset)$/.test(fetchedRoot(query).kind)
    ? stagesOf(query, { kind: "collect" })
    : undefined;
  const partitions = eitherCount(
    [...(collected ? [exact(1)] : []), ...queries.map((each) => each.partitions)],
    doubt,
  );
  const modes = queries.flatMap(({ plans, conf }) =>
    plans.flatMap(
      (plan) => isAdaptivePlan(collectedFrom(fetchedRoot({ plan, conf })), conf) ?? [true, false],
    ),
  );
  const planned = query.isOnlyPlan ? sizeInBytes(query.plan, setting) : ANY_SIZE;
  const filled = (): Amount => {
    const rows = query.rows();
    const width = total(
      rows.output.map((each) =>
        calculate(
          [columnOf(each, rows).bytes],
          (bytes) => bytes + (isFixedWidth(each.type) ? defaultSize(each.type) : 4),
        ),
      ),
    );
    return amount(
      0,
      times(rows.rows.max, width.max + 8 * rows.output.length) * BATCH_OVERHEAD,
      rows.rows.likely * width.likely,
    );
  };
  const step: StoredStep = {
    kind: "stored",
    by,
    id: newId(),
    source: query.isOnlyPlan
      ? query.plan
      : leaf(
          { kind: "rdd", id: newId(), partitions, rowCount: query.rows().rows, before: exact(0) },
          analysed.output,
        ),
    partitions,
    isAdaptive: modes.includes(true),
    keepsConstraints: by === "checkpoint" && behaves(setting, "checkpointsKeepStatistics"),
    mayKeepLayout:
      !query.isOnlyPlan ||
      nodesOf(query.plan).some((node) =>
        node.kind === "stored"
          ? node.mayKeepLayout
          : node.kind === "relation"
            ? query.outcome.partitioning.kind !== "unknown"
            : LAYS_OUT.has(node.kind),
      ),
    partitioning: toldPartitioning(by, queries, modes),
    sizeInBytes:
      by === "cache"
        ? hull([planned, filled()])
        : behaves(setting, "checkpointsKeepStatistics")
          ? planned
          : exactly(Infinity),
    before: likeliest(
      [query.before, exact(0), ...(collected ? [sum([collected.before, collected.last.tasks])] : [])],
      MAY_BE_FILLED,
    ),
    isFilled: false,
  };
  return leaf(step, analysed.output);
}

/** What later queries learn of how the stored rows are spread. `modes` say whether the plan is adaptive. */
function toldPartitioning(
  by: StoredStep["by"],
  queries: readonly Query[],
  modes: readonly boolean[],
): Partitioning {
  const [query] = queries as [Query];
  const { outcome, settled, isOnlyPlan, conf } = query;
  const { partitioning, read } = outcome;
  // An adaptive plan tells its partitioning only to a cache, and only once it has run.
  const hidden = modes.map(
    (isAdaptive) => isAdaptive && (by === "checkpoint" || !behaves(conf, "cachedPlansAdapt")),
  );
  if (partitioning.kind === "unknown" || !hidden.includes(false) || (read.kind === "buckets" && read.isPlain))
    return UNKNOWN_PARTITIONING;
  const mayBeCoalesced =
    modes.includes(true) && (settled.adapted?.working !== undefined || queries.length > 1);
  if (
    hidden.includes(true) ||
    mayBeCoalesced ||
    !isOnlyPlan ||
    mayBeReadAsFiles(read) ||
    mayBeCoordinated(conf)
  )
    return VAGUE;
  return by === "checkpoint" ? withOneSpelling(partitioning, query) : partitioning;
}

/** A checkpoint keeps only the first of a `PartitioningCollection`. In early releases that may name a column that is gone. */
function withOneSpelling(partitioning: Partitioning, { plan, conf }: Query): Partitioning {
  if (!("keySets" in partitioning)) return partitioning;
  const mayHaveOthers =
    partitioning.keySets.length > 1 ||
    (!behaves(conf, "partitioningKeepsEveryAlias") && nodesOf(plan).some(({ kind }) => kind === "join"));
  if (!mayHaveOthers) return partitioning;
  if (partitioning.kind === "range") return VAGUE;
  const keySets = partitioning.keySets.map((keys) => keys.map((key) => opaque("perhaps", [key], key.type)));
  return { ...partitioning, keySets };
}

/** A job of its own follows the first that reads it. For a local one, that has only the partitions left out. */
export function lazyCheckpoint(analysed: Plan, setting: FrameSetting, isLocal: boolean): Plan {
  const stored = storedPlan("checkpoint", analysed, [setting]);
  const { before, partitions } = stored;
  const again = isLocal ? [exact(0), partitions] : [partitions, exact(0)];
  return { ...stored, before: sum([before, likeliest(again, MAY_BE_FILLED)]) };
}

/** An eager checkpoint, with the jobs that fill it at once. One that is not local computes its rows twice. */
export function eagerCheckpoint(
  analysed: Plan,
  setting: FrameSetting,
  isLocal: boolean,
): { stored: Plan; tasks: Count } {
  const stored = storedPlan("checkpoint", analysed, [setting]);
  const { before, partitions } = stored;
  return {
    stored: { ...stored, before: exact(0) },
    tasks: sum([before, partitions, isLocal ? exact(0) : likeliest([partitions, exact(0)], MAY_BE_FILLED)]),
  };
}
