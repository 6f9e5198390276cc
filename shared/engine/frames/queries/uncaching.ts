// What ends a cache, or makes Spark plan it again.
import { likeliest, sameCount } from "../../count";
import { isWithin } from "../../files/path";
import type { Reason } from "../../reason";
import type { Plan, PlanOf } from "../logical/plan";
import { canonicalOf, nodesOf } from "../logical/plan-walks";
import { VAGUE } from "../physical/outcomes";
import { hull } from "../statistics/catalyst-size";
import { fingerprintOf } from "../values/fingerprints";
import { newId } from "../values/identities";
import { type CachedPlan, filledAnew, REFRESHED } from "./cached-data";
import type { FrameSetting } from "./query";
import { areSpeltAlike, mayBeSamePlan, OTHER_SPELLING } from "./spellings";
import { cacheEntry } from "./storing";

const REPLANNED: Reason = {
  text: "Spark plans a cache again after a refresh, or if its input is uncached before it is filled",
  label: "may be cached anew",
};

/** `CacheManager.uncacheQuery`. The plans that are built on it go too with `cascades`, and else stay once whole. */
export function withoutCached(
  setting: FrameSetting,
  analysed: Plan,
  cascades: boolean,
): readonly CachedPlan[] {
  const { cached, settings } = setting;
  const isIt = (node: Plan): boolean => areSpeltAlike(node, analysed);
  const mayBeIt = (node: Plan): boolean =>
    canonicalOf(node) === canonicalOf(analysed) || mayBeSamePlan(node, analysed);
  const isAbove = ({ plan }: CachedPlan): boolean => nodesOf(plan).some(mayBeIt);
  const reaches = (test: typeof isIt, { plan }: CachedPlan): boolean =>
    (cascades ? nodesOf(plan) : [plan]).some(test);
  const kept = cached
    .filter((each) => !reaches(isIt, each))
    .map((each) => (reaches(mayBeIt, each) && !each.doubt ? { ...each, doubt: OTHER_SPELLING } : each));
  const hasEnded = cached.some((each, index) => each !== kept[index]);
  return replanned(
    { ...setting, cached: hasEnded ? kept : cached },
    (each) => !isWhole(each) && (hasEnded || each.settings !== settings) && isAbove(each),
  );
}

function isWhole({ filling }: CachedPlan): boolean {
  return filling.kind === "whole";
}

/** After a refresh of some table or path. */
export function withSomeRefreshed(setting: FrameSetting): readonly CachedPlan[] {
  const cached = setting.cached.map((each): CachedPlan =>
    isWhole(each) ? { ...each, filling: { kind: "begun" } } : each,
  );
  return replanned(
    { ...setting, cached: setting.cached.some(isWhole) ? cached : setting.cached },
    ({ settings, stored }) =>
      settings !== setting.settings || nodesOf(stored.source).some(({ kind }) => kind === "stored"),
  );
}

/** `CacheManager.recacheByPath`. */
export function withRefreshed(cached: readonly CachedPlan[], written: string): readonly CachedPlan[] {
  const readsIt = (node: Plan): boolean =>
    node.kind === "relation" && (node.relation.roots ?? []).some((root) => isWithin(root, written));
  const isStale = ({ plan: own }: CachedPlan): boolean => nodesOf(own).some(readsIt);
  return cached.some(isStale)
    ? cached.map((each) => (isStale(each) ? { ...filledAnew(each, REFRESHED), isRefreshed: true } : each))
    : cached;
}

/** Each such cache may be as it was, since a job out of sight can have filled it. */
function replanned(setting: FrameSetting, isStale: (entry: CachedPlan) => boolean): readonly CachedPlan[] {
  // The plan of one whose input was written still lists the old files.
  const stale = setting.cached.filter((each) => !each.isRefreshed && isStale(each));
  return stale.reduce((cached, entry) => {
    const fresh = cacheEntry(entry.plan, { ...setting, cached: cached.filter((each) => each !== entry) });
    const stored = entry.stored.isFilled
      ? eitherStored(entry.stored, fresh.stored)
      : eitherStored(fresh.stored, entry.stored);
    const merged = {
      ...entry,
      settings: fresh.settings,
      filling: entry.filling.kind === "due" ? entry.filling : fresh.filling,
      stored,
    };
    return cached.map((each) => (each === entry ? merged : each));
  }, setting.cached);
}

function eitherStored(likely: PlanOf<"stored">, other: PlanOf<"stored">): PlanOf<"stored"> {
  const isAlike =
    sameCount(likely.partitions, other.partitions) &&
    fingerprintOf(likely.partitioning) === fingerprintOf(other.partitioning);
  return {
    ...likely,
    id: newId(),
    partitions: isAlike ? likely.partitions : likeliest([likely.partitions, other.partitions], REPLANNED),
    partitioning:
      isAlike || (likely.partitioning.kind === "unknown" && other.partitioning.kind === "unknown")
        ? likely.partitioning
        : VAGUE,
    sizeInBytes: hull([likely.sizeInBytes, other.sizeInBytes]),
    isAdaptive: likely.isAdaptive || other.isAdaptive,
    mayKeepLayout: likely.mayKeepLayout || other.mayKeepLayout,
    before: likeliest([likely.before, other.before], REPLANNED),
  };
}
