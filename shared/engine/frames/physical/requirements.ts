import { bounds, exact } from "../../count";
import type { DataType } from "../../data/types";
import { lazy } from "../../lazy";
import { ARITHMETIC } from "../analyser/applications";
import { behaves, shuffleWidth, SQL_KEYS, valueOf, type NamedCount, type SqlConf } from "../conf/settings";
import { describeKeys, exchangeOf, type ExchangeShape } from "../exchanges/exchange";
import type { Combining } from "../exchanges/payload";
import { namesOfSending } from "../exchanges/reuse";
import { samplingTasks } from "../exchanges/widths";
import { argsOf, type Expression, isApplied, isColumn, isBare, sortKey } from "../logical/expression";
import {
  areSameExpressions,
  columnsIn,
  conjunctsOf,
  containing,
  hasUnseen,
  isSameExpression,
  opaque,
  referencesOf,
  replacing,
} from "../logical/expression-walks";
import { isAmong, mayChangeNothing, type Partitioning, UNKNOWN_PARTITIONING } from "../logical/partitioning";
import type { Plan } from "../logical/plan";
import { childrenOf, expressionsOf, mayDifferFromItself, nodesOf } from "../logical/plan-walks";
import { estimateOf } from "../statistics/estimates";
import { isFloating } from "../values/data-types";
import { hashOf } from "../values/identities";
import { memoised, memoisedBriefly, memoisedUnder } from "../values/memoised";
import { merged, orEmpty, outcomesOf, sourceOf, type Outcome, type Outcomes, type Planner } from "./outcomes";
import { withStage } from "./stages";
import { mapRead, settle, type Read, type Uncertainty } from "./read";

// `EnsureRequirements`, for the steps with one input.

/** Whether rows with equal keys are together already. Undefined where that is not known. */
export function isClustered(partitioning: Partitioning, keys: readonly Expression[]): boolean | undefined {
  if (partitioning.kind !== "hash" && partitioning.kind !== "range")
    return partitioning.kind === "vague" ? undefined : partitioning.kind === "single";
  const keySets =
    partitioning.kind === "hash" ? partitioning.keySets : partitioning.keySets.map((own) => own.map(sortKey));
  // Each step gives a constant key a name of its own.
  const isVariable = (key: Expression): boolean => key.kind !== "literal";
  if (keySets.some((own) => own.every((key) => isVariable(key) && isAmong(key, keys)))) return true;
  const mayBeAmong = (key: Expression): boolean =>
    isAmong(withoutDoubt(key), keys) || keys.some((each) => mayBeSame(withoutDoubt(each), withoutDoubt(key)));
  if (keySets.some((own) => own.every(mayBeAmong))) return undefined;
  const isOpen = (each: Expression): boolean => hasUnseen(each) || isApplied(each, "either");
  return keySets.length > 0 && [...keys, ...keySets.flat()].some(isOpen) ? undefined : false;
}

/** Constants, types or rewrites that are not known may make one key of two that are computed from the same columns. */
function mayBeSame(first: Expression, second: Expression): boolean {
  if (isColumn(first) || isColumn(second)) return isSameExpression(first, second);
  return (
    isSameExpression(first, second) ||
    ([first, second].some(isPartlyKnown) && areSameExpressions(columnsIn([first]), columnsIn([second])))
  );
}

/** Spark rewrites these in more ways than we do. */
const HAS_OTHER_FORMS = /^(i?like|in|btrim)$/;

const isPartlyKnown = containing((part) =>
  part.kind === "literal"
    ? part.value === undefined
    : part.kind === "application" &&
      (HAS_OTHER_FORMS.test(part.name) || (ARITHMETIC.has(part.name) && part.type.kind === "unknown")) &&
      referencesOf(part).size > 0,
);

/** A key as it is if what is not known of it turns out not to matter. */
export const withoutDoubt = replacing(
  (part) => (isApplied(part, "perhaps") || mayChangeNothing(part) ? argsOf(part)[0] : undefined),
  memoised,
);

/** `NormalizeFloatingNumbers`: a floating key is wrapped, so it no longer matches the column that it is made of. */
export function normalised(keys: readonly Expression[], conf: SqlConf, ifUnknown = false): Expression[] {
  return keys.map((key) =>
    (key.type.kind === "unknown" ? ifUnknown && key.kind !== "literal" : holdsFloats(key.type)) &&
    behaves(conf, "floatingKeysAreNormalised")
      ? opaque("normalise", [key], key.type)
      : key,
  );
}

function holdsFloats(type: DataType): boolean {
  if (type.kind === "array") return holdsFloats(type.element);
  return type.kind === "struct" ? type.fields.some((field) => holdsFloats(field.type)) : isFloating(type);
}

/** An outcome whose partitioning a step relies on, so that it is read by bucket and no partition is split. */
export function reliedOn(outcome: Outcome): Outcome {
  const read = mapRead(outcome.read, (each) =>
    each.kind === "buckets"
      ? each.buckets
      : each.kind === "shuffle" && each.splits
        ? { ...each, splits: undefined }
        : each,
  );
  return { ...outcome, read };
}

export const SPREAD_NOT_KNOWN: Uncertainty = {
  reason: {
    text: "Whether the rows are spread as this step needs them, which spares its shuffle, is not known",
    label: "may not shuffle",
  },
  hasFavourite: true,
};

export const ONE_PARTITION: NamedCount = { count: exact(1), name: "all rows are needed together" };

/** Whether two uses of one exchange over this plan may each run it. */
export function mayRunAgain(input: Plan, conf: SqlConf): boolean {
  const mayDifferByName = !behaves(conf, "exchangesAreReusedUnderAliases") && hasAlias(input);
  // A projection that only gives a scan's columns another qualifier stays in the plan.
  const mayDifferByQualifier =
    !behaves(conf, "reorderingProjectsAreDropped") &&
    input.output.some(({ qualifier }) => qualifier) &&
    isScan(input);
  const mayDifferByIds = behaves(conf, "orderedRowsAreAggregatedInPlace") && aggregatesOrderedRows(input);
  // The scan of a cache keeps its conditions as a list, whose order counts. Each stage that fills it has its own id.
  const mayDifferByCache = nodesOf(input).some((node) =>
    behaves(conf, "exchangesAreReusedOverCaches")
      ? (node.kind === "filter" && isCache(node.child) && conjunctsOf(node.condition).length > 1) ||
        (node.kind === "stored" && isCache(node) && !node.isFilled)
      : isCache(node),
  );
  // Under grouping sets, one use may keep a projection that the other has lost.
  const mayDifferByPruning = nodesOf(input).some(({ kind }) => kind === "expand");
  // One use of a sort may be coalesced, and the other not.
  const mayDifferByReads = nodesOf(input).some((node) => node.kind === "sort" && node.isRepeated);
  const mayDifferByMaps =
    !behaves(conf, "mapConstantsAreEqual") && nodesOf(input).flatMap(expressionsOf).some(mayHoldMap);
  return (
    mayDifferByMaps ||
    mayDifferByPruning ||
    mayDifferByReads ||
    mayDifferByName ||
    mayDifferByCache ||
    mayDifferByIds ||
    mayDifferByQualifier ||
    mayDifferFromItself(input) ||
    valueOf(conf, SQL_KEYS.reuseExchanges) !== true
  );
}

const mayHoldMap = containing(({ kind, type }) => kind === "literal" && /^(map|unknown)$/.test(type.kind));

function isCache(node: Plan): boolean {
  return node.kind === "stored" && node.by === "cache";
}

function aggregatesOrderedRows(node: Plan): boolean {
  const kinds = new Set(nodesOf(node).map(({ kind }) => kind));
  return kinds.has("aggregate") && (kinds.has("range") || kinds.has("sort"));
}

function isScan(node: Plan): boolean {
  return node.kind === "project" || node.kind === "filter" ? isScan(node.child) : node.kind === "relation";
}

/** Rows on the driver have taken in the projection that named their columns. */
function hasAlias(node: Plan): boolean {
  return node.kind === "filter"
    ? hasAlias(node.child)
    : node.kind === "local" ||
        (node.kind === "project" &&
          node.columns.some((each) => each.value.kind === "attribute" && !isBare(each)));
}

/** An outcome for each way in which a plan may end in a shuffle. The exchange itself is the same for them all. */
export function shuffling(
  child: Plan,
  input: Outcomes,
  shape: ExchangeShape,
  planner: Planner,
): (outcome: Outcome) => Outcome {
  const beyond =
    shape.origin === "requirement" && shape.by !== "range"
      ? "a shuffle that a step needs"
      : "another exchange";
  const exchange = lazy(() =>
    exchangeOf(child, settle(merged(input).read, beyond, planner).count, shape, planner.conf),
  );
  const { by, keys, width, combining } = shape;
  const names = namesOfSending(combining?.aggregates ? combining.keys : child.output, planner.conf);
  const partitioning: Partitioning =
    by === "single"
      ? { kind: "single" }
      : keys.length === 0
        ? bounds(width.count).max === 1
          ? { kind: "hash", keySets: [], width: width.count }
          : UNKNOWN_PARTITIONING
        : { kind: by, keySets: [keys], width: width.count };
  const read = lazy((): Read => ({ kind: "shuffle", exchanges: [exchange()] }));
  return memoisedBriefly((outcome) => {
    const { key, child, origin } = exchange();
    // Under one use of a repartitioned union, its first input may keep aliases that the other use loses.
    const isRepeated =
      mayRunAgain(child, planner.conf) || (origin !== "requirement" && child.kind === "union");
    const [source, tasks] = [sourceOf(outcome.read), settle(outcome.read, beyond, planner).count];
    const sampled = withStage(outcome.stages, hashOf([key, "sampling"]), {
      purpose: "sampling for ranges",
      source,
      tasks: samplingTasks({ ...exchange(), mappers: tasks }),
      isRepeated,
      sends: child,
      names,
    });
    return {
      read: read(),
      partitioning,
      stages: withStage(sampled, key, {
        purpose: `shuffle ${describeKeys(shape)}`,
        source,
        tasks,
        isRepeated: isRepeated || by === "single",
        exchange: exchange(),
        sends: child,
        names,
      }),
    };
  });
}

/** Whether adaptive execution drops a step without rows. With "perhaps" it may miss that the step's own shuffle is empty. */
type Vanishes = boolean | "perhaps";

/** The input of a step, shuffled unless `isMet` says that its partitioning will do. */
export function required(
  child: Plan,
  given: Outcomes,
  shape: ExchangeShape,
  isMet: (partitioning: Partitioning) => boolean | undefined,
  planner: Planner,
  vanishes: Vanishes = true,
): Outcomes {
  const input = orKeptAsPlanned(child, given, isMet, planner, vanishes !== false);
  const shuffled = shuffling(child, input, shape, planner);
  const candidates = input.all.flatMap((outcome) => {
    if (outcome.isEmpty && vanishes) return outcome;
    const met = isMet(outcome.partitioning);
    const kept = shape.by === "range" ? outcome : reliedOn(outcome);
    if (met) return kept;
    const exchanged = [
      ...(vanishes === true ? [] : [shuffled(outcome)]),
      ...(vanishes ? orEmpty(shuffled(outcome), child, planner) : []),
    ];
    return met === undefined ? [...exchanged, kept] : exchanged;
  });
  const isOpen = input.all.some(({ partitioning }) => isMet(partitioning) === undefined);
  return outcomesOf(candidates, input, isOpen ? SPREAD_NOT_KNOWN : undefined);
}

export const NOT_REPLANNED: Uncertainty = {
  reason: {
    text: "Adaptive execution keeps the stages without rows where dropping them would add a shuffle",
    label: "adaptive",
  },
  hasFavourite: true,
};

/** `SimpleCostEvaluator`: an empty table has no partitioning, so the stage that it would replace stays if a step relies on that. */
export function orKeptAsPlanned(
  child: Plan,
  input: Outcomes,
  isMet: (partitioning: Partitioning) => boolean | undefined,
  { conf, keepingEmpty }: Planner,
  vanishes: boolean,
): Outcomes {
  const needsShuffle = ({ isEmpty, partitioning }: Outcome): boolean =>
    !(isEmpty && vanishes) && !isMet(partitioning);
  if (!keepingEmpty || !input.all.some(needsShuffle) || !hasEmptyStep(child, conf)) return input;
  const kept = keepingEmpty.plan(child).all.filter(({ partitioning }) => isMet(partitioning));
  return kept.length === 0 ? input : outcomesOf([...kept, ...input.all], NOT_REPLANNED, input);
}

/** Elsewhere the stage as planned is among the outcomes already. */
const hasEmptyStep: (node: Plan, conf: SqlConf) => boolean = memoisedUnder(
  (node, conf) =>
    estimateOf(node, conf).rows.max === 0 || childrenOf(node).some((child) => hasEmptyStep(child, conf)),
);

/** `ClusteredDistribution`, or `AllTuples` where there are no keys. */
export function clustered(
  child: Plan,
  input: Outcomes,
  keys: readonly Expression[],
  planner: Planner,
  combining?: Combining,
  vanishes: Vanishes = true,
): Outcomes {
  if (keys.length > 0) {
    const shape = {
      by: "hash",
      keys,
      width: shuffleWidth(planner.conf),
      origin: "requirement",
      combining,
    } as const;
    return required(
      child,
      input,
      shape,
      (partitioning) => isClustered(partitioning, keys),
      planner,
      vanishes,
    );
  }
  const isOne = (partitioning: Partitioning): boolean | undefined =>
    "width" in partitioning
      ? bounds(partitioning.width).max === 1
      : partitioning.kind === "vague"
        ? undefined
        : partitioning.kind === "single";
  return required(
    child,
    input,
    { by: "single", keys, width: ONE_PARTITION, origin: "requirement", combining },
    isOne,
    planner,
    vanishes,
  );
}

/** Whether some stage runs before the last, after which adaptive execution plans again with what it found. */
export function isReplanned(outcome: Outcome, { isAdaptive }: Planner): boolean {
  return isAdaptive && outcome.stages.depth > 0;
}
