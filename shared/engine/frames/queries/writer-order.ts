import { findName } from "../analyser/resolve";
import { behaves, type SqlConf } from "../conf/settings";
import type { Expression } from "../logical/expression";
import { isSameExpression, opaque } from "../logical/expression-walks";
import { plan, type Plan } from "../logical/plan";
import type { WriteLayout } from "./output-files";

/**
 * `V1Writes` sorts each partition by folder and bucket, unless it is in that order. That matters only over
 * the job's own sort, of which nothing but the shuffle is then left.
 */
export function sortedForWriter(child: Plan, layout: WriteLayout | undefined, conf: SqlConf): Plan {
  const own = orderOf(child);
  if (!own || !layout || layout.table || layout.partitionBy.kind === "unknown") return child;
  const find = (name: string): Expression | [] => findName([name], { conf, attributes: child.output }) ?? [];
  const bucket =
    layout.buckets?.kind === "known" ? [opaque("bucket", layout.buckets.value.columns.flatMap(find))] : [];
  const order = [...layout.partitionBy.value.flatMap(find), ...bucket];
  const isInOrder = order.every((key, index) => own[index] && isSameExpression(key, own[index]));
  return isInOrder || !behaves(conf, "writersSortInThePlan")
    ? child
    : plan({ kind: "sort", child, order, isGlobal: false });
}

function orderOf(node: Plan): readonly Expression[] | undefined {
  if (node.kind === "sort") return node.isGlobal ? node.order : undefined;
  return node.kind === "project" || node.kind === "filter" || node.kind === "alias"
    ? orderOf(node.child)
    : undefined;
}
