import { likelyOf, withLikely } from "../../../shared/engine/count";
import { amount } from "../../../shared/engine/data/amount";
import { replacing, withArgs } from "../../../shared/engine/frames/logical/expression-walks";
import type { Expression } from "../../../shared/engine/frames/logical/expression";
import type { Plan } from "../../../shared/engine/frames/logical/plan";
import { canonicalOf, mapChildren, mapExpressions } from "../../../shared/engine/frames/logical/plan-walks";
import type { CachedPlan } from "../../../shared/engine/frames/queries/query";
import { unknownScan, type Relation } from "../../../shared/engine/frames/scans/relation";
import { newId } from "../../../shared/engine/frames/values/identities";
import { memoisedBriefly } from "../../../shared/engine/frames/values/memoised";
import { append } from "../../../shared/engine/maps";
import { unknown, type Reason } from "../../../shared/engine/reason";

/** A DataFrame on a table sees later writes to it. It only widens, so a branch that is undone may leave its mark. */
export class TableReads {
  /** Grows when a read is overtaken. */
  version = 0;
  private readonly reads = new Map<string, Relation[]>();
  private readonly overtaken = new Map<Relation, Relation>();
  private readonly pending: (readonly [key: string, reason: Reason])[] = [];

  noteRead(key: string, relation: Relation): void {
    append(this.reads, key, relation);
  }

  /** It counts from `finishWrites` on, since the write's own query still reads the old rows. */
  noteWrite(key: string, reason: Reason): void {
    this.pending.push([key, reason]);
  }

  finishWrites(): void {
    for (const [key, reason] of this.pending.splice(0)) {
      for (const relation of this.reads.get(key) ?? [])
        this.overtaken.set(relation, widened(relation, reason));
      if (this.reads.delete(key)) this.version++;
    }
  }

  /** The plan as it reads now. A part that is cached is refreshed with its cache. */
  current(root: Plan, cached: readonly CachedPlan[]): Plan {
    if (this.overtaken.size === 0) return root;
    const inside: (part: Expression) => Expression = replacing((part) =>
      part.kind === "subquery" && visit(part.plan) !== part.plan
        ? withArgs({ ...part, plan: visit(part.plan) }, part.args.map(inside))
        : undefined,
    );
    const visit: (node: Plan) => Plan = memoisedBriefly((node) => {
      if (cached.some(({ plan }) => canonicalOf(plan) === canonicalOf(node))) return node;
      if (node.kind !== "relation") return mapExpressions(mapChildren(node, visit), inside);
      const relation = this.overtaken.get(node.relation);
      return relation ? { ...node, relation } : node;
    });
    return visit(root);
  }
}

function widened(relation: Relation, reason: Reason): Relation {
  return {
    ...relation,
    identity: `overtaken ${newId()}`,
    scan(request) {
      const { partitions, sizeInBytes } = relation.scan(request);
      return {
        ...unknownScan(reason),
        partitions: withLikely(unknown(reason), likelyOf(partitions) || NaN),
        sizeInBytes: amount(0, Infinity, sizeInBytes.likely || NaN),
      };
    },
  };
}
