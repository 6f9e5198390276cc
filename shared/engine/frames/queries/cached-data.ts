import { attachment } from "../../attachments";
import type { Settings } from "../../cluster/settings";
import { likelyOf, withLikely } from "../../count";
import { amount } from "../../data/amount";
import { type Reason, unknown } from "../../reason";
import { behaves, SQL_KEYS, type SqlConf } from "../conf/settings";
import { leaf, type Plan, plan, type PlanOf } from "../logical/plan";
import { canonicalOf, mapChildren, mapSubqueries, nodesOf } from "../logical/plan-walks";
import { haveSameClauses, withClausesIn } from "../logical/with-clauses";
import { hintOn } from "../optimiser/finish-analysis";
import { VAGUE } from "../physical/outcomes";
import { type Relation, withoutBounds } from "../scans/relation";
import { newId } from "../values/identities";
import { memoisedBriefly, memoisedUnder } from "../values/memoised";
import { areSpeltAlike, mayBeSamePlan, OTHER_SPELLING } from "./spellings";

/** A plan in the session's `CacheManager`. */
export interface CachedPlan {
  /** As analysed. */
  readonly plan: Plan;
  readonly stored: PlanOf<"stored">;
  /** Under which it was last planned. */
  readonly settings: Settings;
  readonly filling: Filling;
  /** Why it may not be cached after all. */
  readonly doubt?: Reason;
  /** The job has written to one of its inputs since. */
  readonly isRefreshed?: boolean;
}

/** How much of a cache actions have surely read. One that reads files has the `packingOf` the session that planned it. */
type Filling = { readonly kind: "due"; readonly packing?: string } | { readonly kind: "begun" | "whole" };

/** Whether the same plans are cached, however far they are filled. */
export function areSameCaches(first: readonly CachedPlan[], second: readonly CachedPlan[]): boolean {
  return first.length === second.length && first.every(({ plan: own }, index) => own === second[index]?.plan);
}

export const REFRESHED: Reason = {
  text: "The job has written to an input of this cache, which Spark then fills anew",
  label: "cached anew",
};

const REPACKED: Reason = {
  text: "A cache is filled under the spark.sql.files settings of its first use, which have changed since it was asked for",
  label: "cached under other settings",
  remedy: "Change those settings before the call of cache, or after the first action on it",
};

/** The settings by which files are packed into partitions, which a scan reads only when it runs. */
export function packingOf(conf: SqlConf): string {
  const { maxPartitionBytes, openCost, minPartitionNum, maxPartitionNum, leafParallelism } = SQL_KEYS;
  const keys = [maxPartitionBytes, openCost, minPartitionNum, maxPartitionNum, leafParallelism];
  return JSON.stringify(keys.map(({ name }) => conf.settings.entries.get(name)?.value ?? null));
}

/** A cache of which only the estimates hold. */
export function filledAnew(entry: CachedPlan, reason: Reason): CachedPlan {
  const { stored } = entry;
  return {
    ...entry,
    stored: {
      ...stored,
      id: newId(),
      source: leaf({ kind: "unknown", reason }, stored.source.output),
      partitions: withLikely(unknown(reason), likelyOf(stored.partitions) || NaN),
      partitioning: VAGUE,
      sizeInBytes: amount(0, Infinity, stored.sizeInBytes.likely),
      before: withLikely(unknown(reason), likelyOf(stored.before)),
    },
  };
}

/** `CacheManager.useCachedData`. */
export function withCachedData(root: Plan, cached: readonly CachedPlan[], conf: SqlConf): Plan {
  if (cached.length === 0) return root;
  const current = besideClauses(underSettings(cached, conf), root, conf);
  let substitute = substitutions.get(current);
  if (!substitute) substitutions.set(current, (substitute = substitutionOf(current, conf)));
  return substitute(root);
}

const underSettings = memoisedUnder((cached: readonly CachedPlan[], conf) => {
  const isRepacked = ({ filling }: CachedPlan): boolean =>
    filling.kind === "due" && filling.packing !== undefined && filling.packing !== packingOf(conf);
  return cached.some(isRepacked)
    ? cached.map((each) => (isRepacked(each) ? filledAnew(each, REPACKED) : each))
    : cached;
});

const OTHER_COMMON_TABLES: Reason = {
  text: "The cached plan has a WITH clause. Before Spark 4.1 it is not found again where its text is read anew, as a view's is, and later not beside another such clause",
  label: "cache may be missed",
  remedy: "Write the cached query with subqueries in the place of WITH",
};

/** `NormalizeCTEIds` counts through the whole query, so another clause shifts the numbers of a cached one. */
function besideClauses(cached: readonly CachedPlan[], root: Plan, conf: SqlConf): readonly CachedPlan[] {
  const isShifted = ({ plan: own, doubt }: CachedPlan): boolean => {
    const { length } = withClausesIn(own);
    return !doubt && length > 0 && withClausesIn(root).length > length;
  };
  return behaves(conf, "commonTablesAreRenumbered") && cached.some(isShifted)
    ? cached.map((each) => (isShifted(each) ? { ...each, doubt: OTHER_COMMON_TABLES } : each))
    : cached;
}

const substitutions = attachment<readonly CachedPlan[], (node: Plan) => Plan>();

/** Of `conf` only the release counts. */
function substitutionOf(cached: readonly CachedPlan[], conf: SqlConf): (node: Plan) => Plan {
  const entries = new Map(cached.map((entry) => [canonicalOf(entry.plan), entry]));
  const refreshed = cached.filter(({ isRefreshed }) => isRefreshed).flatMap((each) => nodesOf(each.plan));
  const folders = new Set(
    refreshed.flatMap((node) => (node.kind === "relation" ? (node.relation.roots ?? []) : [])),
  );
  const substitute: (node: Plan) => Plan = memoisedBriefly((node) => {
    const own = (): Plan => mapChildren(mapSubqueries(node, substitute), substitute);
    const entry =
      node.kind === "alias" || node.kind === "hint"
        ? undefined
        : (entries.get(canonicalOf(node)) ?? cached.find((each) => mayBeSamePlan(each.plan, node)));
    // To Spark a new read of such a folder is the old one, so any part of the plan above it may be cached.
    if (!entry && node.kind === "relation" && node.relation.roots?.some((root) => folders.has(root)))
      return { ...node, relation: perhapsCached(node.relation) };
    if (!entry) return own();
    const hint = behaves(conf, "hintsAreNotStatistics") ? hintOn(node, conf) : undefined;
    const stored = { ...entry.stored, output: node.output };
    const read = hint ? plan({ kind: "hint", hint, child: stored }) : stored;
    if (entry.doubt ? entry.doubt === OTHER_COMMON_TABLES : !haveSameClauses(node, entry.plan)) {
      const isLikely = !entry.doubt && behaves(conf, "commonTablesAreRenumbered");
      const children = isLikely ? ([read, own()] as const) : ([own(), read] as const);
      return plan({ kind: "choice", children, reason: OTHER_COMMON_TABLES, hasFavourite: true });
    }
    const reason = entry.doubt ?? (areSpeltAlike(node, entry.plan) ? undefined : OTHER_SPELLING);
    return reason ? plan({ kind: "choice", children: [read, own()], reason, hasFavourite: false }) : read;
  });
  return substitute;
}

function perhapsCached(relation: Relation): Relation {
  const open = withoutBounds({ ...relation, buckets: undefined }, REFRESHED);
  const before = { purpose: "filling the cache", tasks: withLikely(unknown(REFRESHED), 0) };
  return { ...open, scan: (request) => ({ ...open.scan(request), before }) };
}
