import { describeWaves } from "../cluster/context";
import { bounds, type Bounds, type Count } from "../count";
import type { Dataset, DatasetBase } from "../dataset";
import { reasonBlocks, type Block } from "../explanation";
import type { CombineRequest } from "../files/combine";
import type { Splits } from "../files/splits";
import { formatCount } from "../format";
import type { Call, Context } from "../plan";
import { known, unknown, type Maybe, type Reason } from "../reason";
import type { Partitioner } from "./partitioner";

export interface Rdd extends DatasetBase {
  readonly kind: "rdd";
  readonly partitioner: Maybe<Partitioner | null>;
  readonly edges: readonly Edge[];
  /** What places the records of its shuffles, even where the result does not keep it. */
  readonly placedBy?: Maybe<Partitioner>;
  /** Tasks that run before it and that no edge shows: a query's stages, or those of an unknown RDD. */
  readonly upstream?: Count;
  /** The RDDs that its query may read. */
  readonly queried?: readonly Rdd[];
  /** It is one of its parents, and which is decided when the job runs. */
  readonly isChoice?: boolean;
  /** How many records a partition may hold. */
  records(partition: number): Bounds;
  readonly totalRecords: Bounds;
  readonly source?: RddSource;
  /** The number that a coalesce without a shuffle asks for. */
  readonly coalescedTo?: number;
  /** The nearest step of its stage that dropped a partitioner. */
  readonly lostPartitioner?: PartitionerLoss;
}

export interface Edge {
  readonly parent: Rdd;
  readonly shuffled: Maybe<boolean>;
}

export interface PartitionerLoss {
  readonly by: Call;
  readonly partitioner: Partitioner;
  /** Later calls that shuffle only because of it. */
  readonly reshuffles: Call[];
}

export type RddSource =
  | { readonly kind: "collection"; readonly length: Maybe<number> }
  | {
      readonly kind: "splits";
      readonly splits: Splits;
      readonly withMinPartitions: (wanted: number) => Count;
    }
  | { readonly kind: "combined"; readonly request: CombineRequest };

/** What a call decides about its result. The rest follows from that. */
export interface RddParts extends Partial<
  Pick<
    Rdd,
    | "partitioner"
    | "edges"
    | "coalescedTo"
    | "placedBy"
    | "upstream"
    | "queried"
    | "isChoice"
    | "records"
    | "totalRecords"
    | "source"
    | "lostPartitioner"
    | "parents"
  >
> {
  readonly partitions: Count;
  readonly noun?: string;
  /** Follows the count in the hint. */
  readonly detail?: () => string | undefined;
  /** Follows the count in the hover's headline. */
  readonly why?: () => string;
  readonly blocks?: () => readonly Block[];
  readonly assumptions?: () => readonly string[];
}

export const ANY_NUMBER: Bounds = { min: 0, max: Infinity };
export const NO_PARTITIONER = known(null);

export function createRdd({ op, origin }: Call, context: Context, parts: RddParts): Rdd {
  const { partitions, edges = [], noun = "partition", totalRecords = ANY_NUMBER } = parts;
  const shuffles = edges.some(({ shuffled }) => shuffled.kind === "known" && shuffled.value);
  const count = (): string => formatCount(partitions, noun);
  const isSingle = partitions.kind === "exact" && partitions.value === 1;
  return {
    kind: "rdd",
    op,
    origin,
    context,
    partitions,
    edges,
    totalRecords,
    role: edges.length === 0 ? "source" : shuffles ? "shuffle" : "narrow",
    parents: parts.parents ?? edges.map(({ parent }) => parent),
    partitioner: parts.partitioner ?? NO_PARTITIONER,
    records: parts.records ?? (() => (isSingle ? totalRecords : { min: 0, max: totalRecords.max })),
    coalescedTo: parts.coalescedTo,
    placedBy: parts.placedBy,
    upstream: parts.upstream,
    queried: parts.queried,
    isChoice: parts.isChoice,
    source: parts.source,
    lostPartitioner: parts.lostPartitioner,
    label() {
      const detail = partitions.kind === "exact" ? parts.detail?.() : partitions.reason.label;
      return `${shuffles ? "shuffle → " : ""}${count()}${detail ? ` · ${detail}` : ""}`;
    },
    explain: () => ({
      headline: count() + (partitions.kind === "unknown" ? "" : (parts.why?.() ?? "")),
      blocks: [...reasonBlocks(partitions), ...(parts.blocks?.() ?? [])],
      footer: [
        ...describeWaves(partitions, context),
        ...(parts.assumptions?.() ?? []),
        ...context.assumptions,
      ],
    }),
  };
}

/** An RDD of which nothing is known, not even what has to run before it. */
export function unknownRdd(
  call: Call,
  context: Context,
  reason: Reason,
  parents: readonly Dataset[] = [],
): Rdd {
  const open = unknown(reason);
  return createRdd(call, context, { partitions: open, partitioner: open, upstream: open, parents });
}

export function narrowEdge(parent: Rdd): Edge {
  return { parent, shuffled: known(false) };
}

export function fewestPartitions({ partitions }: Dataset): number {
  return bounds(partitions).min;
}

/** "the parent's 3 partitions". */
export function parentsCount(parent: Dataset): string {
  return `the parent's ${formatCount(parent.partitions, "partition")}`;
}

/** What a dataset reads, if it is an RDD that starts a lineage. */
export function sourceOfRdd(dataset: Dataset): RddSource | undefined {
  return dataset.kind === "rdd" ? dataset.source : undefined;
}
