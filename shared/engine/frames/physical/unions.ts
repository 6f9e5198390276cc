import type { Reason } from "../../reason";
import { behaves, SQL_KEYS, valueOf } from "../conf/settings";
import { type Expression, isBare, isRedundantAlias, type Named } from "../logical/expression";
import { keyOf } from "../logical/expression-walks";
import { renamedPartitioning, UNKNOWN_PARTITIONING, type Partitioning } from "../logical/partitioning";
import type { Plan, PlanOf } from "../logical/plan";
import { childrenOf } from "../logical/plan-walks";
import { mayEndInRepartition } from "../optimiser/local-relations";
import { hashOf } from "../values/identities";
import { memoised } from "../values/memoised";
import { merged, outcomesOf, VAGUE, type Outcome, type Outcomes, type Planner } from "./outcomes";
import { withoutDoubt } from "./requirements";
import { allStages, mapStages, type Stages } from "./stages";
import { type Read, settle, signatureOfRead, underWork } from "./read";
import { isSameWidth } from "./steps";

const ONE_RDD: Reason = {
  text: "A union of one reused shuffle with itself keeps that shuffle's partitions, unless a step comes between",
  label: "one shuffle twice",
};

/** `UnionExec`. An input that turns out empty is dropped, and one that is left alone keeps its partitioning. */
export function planUnion(node: PlanOf<"union">, planner: Planner): Outcomes {
  const { conf } = planner;
  const inputs = node.children.map((child) => planner.plan(child));
  const asOwn = (outcome: Outcome, index: number): Partitioning =>
    renamedPartitioning(
      outcome.partitioning,
      node.output.map((attribute, at) => ({
        attribute,
        value: node.children[index]?.output[at] ?? attribute,
      })),
    );
  const parts = inputs.map(merged);
  const stages = allStages(...parts.map((part, index) => keepingAliases(node, index, part.stages)));
  const read: Read = {
    kind: "sum",
    parts: parts.map((part) => underWork(part.read)),
  };
  const united: Outcome = {
    read,
    partitioning: UNKNOWN_PARTITIONING,
    stages,
    drops: parts.flatMap(({ drops = [] }) => drops),
  };
  const lasting = inputs.flatMap(({ all }, index) => (all.some(({ isEmpty }) => isEmpty) ? [] : index));
  // A repartition that outlasts the other inputs may become the root, which stays even without rows.
  const asRoot = (child: Plan): readonly Outcome[] =>
    (lasting.length === 0 && mayEndInRepartition(child) && planner.keepingEmpty?.plan(child).all) || [];
  const alone = inputs.flatMap(({ all }, index) =>
    lasting.every((each) => each === index)
      ? all
          .filter(({ partitioning, isEmpty }) => isEmpty || partitioning.kind !== "unknown")
          .concat(asRoot(node.children[index] as Plan))
          .map((outcome) => ({
            ...outcome,
            partitioning: asOwn(outcome, index),
            stages,
            repartition: undefined,
          }))
      : [],
  );
  // Inputs that are one reused shuffle are one RDD with one partitioner, whose union has only its partitions.
  const shuffles = inputs.map(({ all }) => all.find(({ repartition }) => repartition));
  const [shared] = shuffles;
  if (
    shared &&
    shuffles.every((each) => each && signatureOfRead(each.read) === signatureOfRead(shared.read))
  ) {
    const once = {
      ...united,
      read: shared.read,
      partitioning: behaves(conf, "unionKeepsPartitioning") ? VAGUE : UNKNOWN_PARTITIONING,
    };
    const isCoalesced = settle(shared.read, "nothing", planner).adapted?.working !== undefined;
    return outcomesOf(
      [...(isCoalesced ? [united, once] : [once, united]), ...alone],
      { reason: ONE_RDD, hasFavourite: true },
      ...inputs,
    );
  }
  if (!behaves(conf, "unionKeepsPartitioning") || valueOf(conf, SQL_KEYS.unionKeepsPartitioning) === false)
    return outcomesOf([united, ...alone], ...inputs);

  const spreads = inputs.map(({ all }, index) =>
    all.map((outcome) => ({ outcome, spread: asOwn(outcome, index) })),
  );
  const isLike = (first: Partitioning, second: Partitioning): boolean =>
    first.kind === "vague" ||
    second.kind === "vague" ||
    (first.kind === "single" && second.kind === "single") ||
    (first.kind === "hash" &&
      second.kind === "hash" &&
      isSameWidth(first.width, second.width) &&
      first.keySets.some((keys) => second.keySets.some((own) => signatureOf(own) === signatureOf(keys))));
  const zipped = spreads
    .flat()
    .filter(
      ({ spread }) =>
        spreads.every(
          (own, index) => !lasting.includes(index) || own.some((each) => isLike(spread, each.spread)),
        ) && isLike(spread, spread),
    );
  const kept = zipped.map(({ outcome, spread }) => ({
    ...outcome,
    partitioning: spread,
    stages,
    repartition: undefined,
    drops: [node],
  }));
  // Spark compares hash partitionings down to each key's qualifier and nullability, which plans here lack.
  const isSure =
    zipped.length > 0 &&
    zipped.every(({ spread }) => spread.kind === "single") &&
    parts.every(
      ({ read: own, partitioning }) =>
        partitioning.kind !== "vague" &&
        (!planner.isAdaptive || settle(own, "nothing", planner).adapted?.working === undefined),
    );
  const isLikely =
    zipped[0]?.outcome === inputs[0]?.all[0] &&
    spreads.every(
      ([first]) =>
        first && zipped[0] && isLike(zipped[0].spread, first.spread) && first.spread.kind !== "vague",
    );
  return outcomesOf(
    isSure ? kept : isLikely ? [...kept, united, ...alone] : [united, ...kept, ...alone],
    ...inputs,
  );
}

/** An input may keep its redundant aliases, which set its exchanges apart from those of the others. */
function keepingAliases(union: PlanOf<"union">, index: number, stages: Stages): Stages {
  const areHidden = index === 0 && union.hasHiddenAliases;
  if (!areHidden && !hasRedundantAlias(union.children[index] as Plan)) return stages;
  return mapStages(stages, (stage) =>
    areHidden || (stage.sends && hasRedundantAlias(stage.sends)) ? { ...stage, isRepeated: true } : stage,
  );
}

const isWrittenAlias = (column: Named): boolean => isRedundantAlias(column) && !isBare(column);

const hasRedundantAlias: (node: Plan) => boolean = memoised(
  (node) =>
    ("columns" in node && node.columns.some(isWrittenAlias)) || childrenOf(node).some(hasRedundantAlias),
);

function signatureOf(keys: readonly Expression[]): number {
  return hashOf(keys.map(withoutDoubt).map(keyOf));
}
