import type { Dataset } from "../../shared/engine/dataset";
import { paragraph, type Explanation } from "../../shared/engine/explanation";
import { isSameReason } from "../../shared/engine/reason";
import type { ObservedDataset } from "../analysis/file-analysis";

/** The steps that keep their input's partitions, unless an expression of theirs adds a shuffle. */
const NARROW_STEP =
  /^(select(Expr)?|withColumns?(Renamed)?|withMetadata|drop|fill|replace|filter|where|withFilter|as|alias|to|toDF|toDS|map(Values|Partitions(WithIndex)?)?|flatMap(Values)?|keyBy|keys|values|glom|sortWithinPartitions|cache|persist|unpersist|hint|setName|rdd|toJSON|zipWith(Index|UniqueId))$/;

/** The parameter whose partitions a dataset has, where nothing in sight says how many those are. */
export function parameterBehind(dataset: Dataset): string | undefined {
  const { partitions } = dataset;
  if (partitions.kind !== "unknown" || partitions.reason.cause?.kind !== "parameter") return undefined;
  if (dataset.kind === "frame" && !readsOneLeaf(dataset)) return undefined;
  for (let step: Dataset = dataset; step.partitions.kind === "unknown";) {
    const [parent, second] = step.parents;
    if (!isSameReason(step.partitions.reason, partitions.reason) || step.role === "shuffle") break;
    if (!parent) return /^(DataFrame|Dataset|RDD)$/.test(step.op) ? partitions.reason.cause.name : undefined;
    if (second || !NARROW_STEP.test(step.op)) break;
    step = parent;
  }
  return undefined;
}

/** A window or an aggregate in a `select` shuffles, and a step that is not understood may. */
function readsOneLeaf({ query, plan, parents }: Dataset & { kind: "frame" }): boolean {
  return query.settled.read.kind === "fixed" && (plan.kind !== "unknown" || parents.length === 0);
}

/** The same, for every time that a call is reached. */
export function sameAs({ results }: ObservedDataset): string | undefined {
  const [name, other] = new Set(results.map(parameterBehind));
  return results.length > 1 && (other !== undefined || !results.every(parameterBehind)) ? undefined : name;
}

export function explainSameAs(name: string, explanation: Explanation): Explanation {
  const proviso = paragraph(
    `No step since shuffles. Spark plans the whole query, so a filter may still prune the files that ${name} reads, and adaptive execution may merge the partitions of a shuffle before it.`,
  );
  return {
    ...explanation,
    headline: `As many partitions as ${name}`,
    blocks: [proviso, ...explanation.blocks],
  };
}
