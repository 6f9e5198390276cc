import { lazy } from "../../lazy";
import { attempt, giveUp, type Reason } from "../../reason";
import { findName } from "../analyser/resolve";
import { behaves, SQL_KEYS, type SqlConf, valueOf } from "../conf/settings";
import { choicesOf, impliedFor, withoutWidening } from "../logical/comparisons";
import { evaluator, type Vector } from "../logical/evaluate";
import {
  type Application,
  type Attribute,
  type Expression,
  isApplied,
  type Literal,
  TRUE,
} from "../logical/expression";
import {
  conjunction,
  hasSubquery,
  isRandom,
  isSameExpression,
  partsOf,
  readsOnly,
  referencesOf,
} from "../logical/expression-walks";
import { type DynamicPruning, filter, partitionAttributesOf, type PlanOf } from "../logical/plan";
import { canonicalOf } from "../logical/plan-walks";
import { type Partitioned, type Pruned, UNDECIDED } from "../scans/pruning";
import type { JoinValues, Relation, Scan, ScanRequest } from "../scans/relation";
import { castDatum } from "../values/casts";
import { TYPES } from "../values/data-types";
import { hashPartition } from "../values/hashing";
import { hashOf } from "../values/identities";
import { memoisedUnder } from "../values/memoised";
import { fileFiltersOf, runtimeFilterOf } from "./file-filters";
import { guessedSelectivity } from "./selectivity";

type RelationPlan = PlanOf<"relation">;

/** What other plans give as the query runs. It comes from the caller, which estimates plans. */
export interface RunTime {
  /** The values that a join's other side has. */
  keyValues(pruning: DynamicPruning): JoinValues;
  /** With the likely values of their subqueries. */
  likely(conditions: readonly Expression[]): Expression[];
}

const scans = memoisedUnder<Relation, Map<number, Scan>>(() => new Map());

/** The scan of a relation under the conditions that reach it. */
export function scanOf(
  node: RelationPlan,
  conjuncts: readonly Expression[],
  conf: SqlConf,
  runTime?: RunTime,
): Scan {
  const columns = partitionAttributesOf(node);
  const splitsConditions = behaves(conf, "disjunctionsArePushedDown");
  // A condition without columns keeps all the folders or none.
  const usable = (each: Expression): boolean =>
    columns.length > 0 &&
    !isRandom(each) &&
    (referencesOf(each).size > 0 || splitsConditions || !hasSubquery(each));
  const sure = conjuncts
    .filter(usable)
    .flatMap(
      (each) =>
        (splitsConditions ? impliedFor(each, columns) : readsOnly(each, columns) ? each : undefined) ?? [],
    );
  const perhaps = (node.perhaps ?? []).filter(usable);
  const dynamic = (node.dynamic ?? []).flatMap((each) =>
    runTime ? { ...each, values: lazy(() => runTime.keyValues(each)) } : [],
  );
  const foresight = sure.some(hasSubquery) ? runTime : undefined;
  const buckets = bucketsFor(node, conjuncts, conf);
  const skipping = node.relation.log ? conjuncts.filter((each) => !isRandom(each)) : [];
  const key = hashOf([
    canonicalOf(filter({ ...node, dynamic }, [...sure, ...skipping])),
    foresight !== undefined,
    buckets && JSON.stringify(buckets.kind === "known" && [...buckets.value]),
  ]);
  const prune = <T extends Partitioned>(partitions: readonly T[]): Pruned<T> => {
    const evaluate = evaluator(partitions.length, (attribute) =>
      partitionValues(partitions, columns, attribute),
    );
    const verdicts = evaluate(conjunction(sure));
    const foreseen = foresight?.likely(sure) ?? sure;
    const guesses = evaluate(
      conjunction([...foreseen, ...perhaps.flatMap((each) => impliedFor(each, columns) ?? [])]),
    );
    const joins = dynamic.map((each) => ({
      ...each,
      keys: evaluate(each.key),
      values: each.values(),
    }));
    const possible = partitions.flatMap((partition, index) => {
      const matches = joins.map(({ keys, values, isCertain }) => {
        const value = keys[index];
        if (value !== undefined && values.certain.has(value)) return true;
        return value !== undefined && values.possible?.has(value) === false
          ? isCertain
            ? false
            : "unlikely"
          : undefined;
      });
      if (verdicts[index] === false || verdicts[index] === null || matches.includes(false)) return [];

      const isSure =
        verdicts[index] === true && perhaps.length === 0 && matches.every((match) => match === true);
      return [
        {
          partition,
          isSure,
          isUnmatched: matches.includes(undefined),
          isUnlikely: guesses[index] === false || guesses[index] === null || matches.includes("unlikely"),
        },
      ];
    });
    const doubtful = possible.filter(({ isSure }) => !isSure);
    const candidates = doubtful.filter(({ isUnlikely }) => !isUnlikely);
    const isOpen = (each: Expression): boolean => evaluate(each).includes(undefined);
    const open = sure.filter(isOpen);
    const shareOf = (each: Expression): number => {
      if (referencesOf(each).size === 0) return 1;
      const choices = choicesOf(each);
      return choices
        ? Math.min(
            1,
            choices.values.length /
              new Set(
                evaluate(choices.operand).map((value, index) => value ?? partitions[index]?.values.join()),
              ).size,
          )
        : guessedSelectivity(each);
    };
    const joinShare = Math.min(
      1,
      ...joins.map(({ keys, values }) => values.likely / new Set(keys).size || 1),
    );
    const share = foreseen
      .filter(isOpen)
      .reduce(
        (product, each) => product * shareOf(each),
        candidates.some(({ isUnmatched }) => isUnmatched) ? joinShare : 1,
      );
    return {
      kept: possible.filter(({ isSure }) => isSure).map(({ partition }) => partition),
      doubtful: doubtful.map(({ partition }) => partition),
      // A job more often reads its newest folders.
      likely: candidates
        .slice(candidates.length - Math.ceil(candidates.length * share))
        .map(({ partition }) => partition),
      reason:
        reasonIn([...open, ...perhaps]) ??
        (open.length === 0 && joins.length > 0 ? PRUNED_BY_JOIN : UNDECIDED),
    };
  };
  const known = scans(node.relation, conf);
  const scan =
    known.get(key) ??
    node.relation.scan({
      context: conf.context,
      settings: conf.settings,
      buckets,
      prune: sure.length + perhaps.length + dynamic.length > 0 ? prune : undefined,
      filters: node.relation.log && {
        conjuncts: fileFiltersOf(skipping, node.perhaps ?? [], conf),
        runtime: dynamic.map((each) => runtimeFilterOf(each.key, each.values())),
      },
    });
  known.set(key, scan);
  return scan;
}

/** The columns by which a join may prune a scan. */
export function prunableAttributesOf(node: RelationPlan): readonly Attribute[] {
  const { joinKeys = [] } = node.relation;
  return [
    ...partitionAttributesOf(node),
    ...node.output.filter(({ name }) => joinKeys.includes(name.toLowerCase())),
  ];
}

const PRUNED_BY_JOIN: Reason = {
  text: "Dynamic partition pruning reads only the folders whose keys the join's other side has",
  label: "pruned by the join",
};

export function partitionValues(
  partitions: readonly Partitioned[],
  columns: readonly Attribute[],
  { id, type }: Attribute,
): Vector | undefined {
  const index = columns.findIndex((each) => each.id === id);
  return index < 0 ? undefined : partitions.map(({ values }) => castDatum(values[index], TYPES.string, type));
}

/** Why a constant in these conditions is not known. */
function reasonIn(conditions: readonly Expression[]): Reason | undefined {
  return partsOf(
    conditions,
    (part): part is Literal | Application => "reason" in part && part.reason !== undefined,
  )[0]?.reason;
}

/** `FileSourceStrategy.genBucketSet`. Undefined where every bucket is read. */
export function bucketsFor(
  { relation: { buckets }, output }: RelationPlan,
  conjuncts: readonly Expression[],
  conf: SqlConf,
): ScanRequest["buckets"] {
  const column =
    buckets?.columns.length === 1 ? findName(buckets.columns, { conf, attributes: output }) : undefined;
  if (!buckets || !column || valueOf(conf, SQL_KEYS.bucketing) === false) return undefined;
  const all = Array.from({ length: buckets.count }, (_, index) => index);
  const allowedBy = (condition: Expression): readonly number[] => {
    if (isApplied(condition, "or")) return [...new Set(condition.args.flatMap(allowedBy))];
    if (isApplied(condition, "and"))
      return condition.args
        .map(allowedBy)
        .reduce((kept, own) => kept.filter((bucket) => own.includes(bucket)));
    const choices = isApplied(condition, "isnull")
      ? { operand: condition.args[0] ?? TRUE, values: [null] }
      : choicesOf(condition);
    if (!choices || !isSameExpression(withoutWidening(choices.operand), column)) return all;
    return choices.values.map(
      (value) =>
        hashPartition([value], [column.type], buckets.count) ??
        giveUp(reasonIn([condition]) ?? UNKNOWN_BUCKET),
    );
  };
  const kept = attempt(() => new Set(allowedBy(conjunction(conjuncts))));
  return kept.kind === "known" && kept.value.size === buckets.count ? undefined : kept;
}

const UNKNOWN_BUCKET: Reason = {
  text: "Which bucket holds the value that the filter asks for is not worked out",
  label: "depends on the filter",
};
