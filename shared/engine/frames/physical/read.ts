import {
  anyOf,
  bounds,
  combine,
  largest,
  likeliest,
  likelyOf,
  sameCount,
  smaller,
  sum,
  withLikely,
  type Count,
} from "../../count";
import { amount, calculate, times, total, type Amount } from "../../data/amount";
import { formatAmount } from "../../format";
import { lazy } from "../../lazy";
import { attempt, type Reason } from "../../reason";
import {
  adapt,
  ADAPTS,
  coordinated,
  mayBeCoordinated,
  type Adapted,
  type ShuffleGroup,
} from "../adaptive/coalescing";
import { skewOf } from "../adaptive/skew";
import { behaves, SQL_KEYS, type SqlConf, valueOf } from "../conf/settings";
import { amountOf, countFrom } from "../exchanges/exchange";
import { partitionsFilled, partitionsWritten } from "../exchanges/widths";
import type { Scan } from "../scans/relation";
import { hull } from "../statistics/catalyst-size";
import { bounded } from "../statistics/estimate";
import { hashOf } from "../values/identities";
import { memoised, memoisedBriefly } from "../values/memoised";

/** Where the partitions of a stage come from. */
export type Read =
  | FixedRead
  | ({ readonly kind: "shuffle" } & ShuffleGroup)
  /** A bucketed table, which is read by bucket if a step relies on that, and else like other files. */
  | {
      readonly kind: "buckets";
      readonly buckets: FixedRead;
      readonly files: FixedRead;
      readonly isPlain: boolean;
    }
  /** A union, or a cartesian product. */
  | { readonly kind: "sum" | "product"; readonly parts: readonly Read[] }
  | { readonly kind: "coalesce"; readonly most: Count; readonly part: Read }
  | ({ readonly kind: "either"; readonly parts: readonly Read[] } & Uncertainty);

export interface FixedRead {
  readonly kind: "fixed";
  readonly count: Count;
  /** Completes "3 partitions: …". */
  readonly why: string;
  readonly scan?: NamedScan;
  /** The stage is a local table and no more, which the driver fetches without a job. */
  readonly isOnDriver?: boolean;
  /** How many of the partitions hold rows, where that is known. */
  filled?(): Amount;
}

export interface NamedScan {
  readonly name: string;
  readonly scan: Scan;
  /** The partitions that hold rows. */
  readonly filled: () => Amount;
}

/** Why there are several alternatives, and whether the first is the likely one. */
export interface Uncertainty {
  readonly reason: Reason;
  readonly hasFavourite: boolean;
}

export function fixedRead(count: Count, why: string): FixedRead {
  return { kind: "fixed", count, why };
}

export function partsOfRead(read: Read): readonly Read[] {
  return "parts" in read ? read.parts : read.kind === "coalesce" ? [read.part] : [];
}

/** The same read where nothing changes. */
export function mapRead(read: Read, rewrite: (leaf: Read) => Read): Read {
  if (read.kind !== "coalesce" && !("parts" in read)) return rewrite(read);
  const before = partsOfRead(read);
  const parts = before.map((part) => mapRead(part, rewrite));
  if (parts.every((part, index) => part === before[index])) return read;
  return read.kind === "coalesce" ? { ...read, part: parts[0] as Read } : { ...read, parts };
}

/** What a step reads that is more than a projection or a filter. */
export function underWork(root: Read): Read {
  return mapRead(root, (read) => {
    if (read.kind === "buckets") return { ...read, isPlain: false };
    return read.kind === "fixed" && read.isOnDriver ? { ...read, isOnDriver: undefined } : read;
  });
}

export const leavesOf: (read: Read) => readonly Read[] = memoised((read) =>
  partsOfRead(read).length === 0 ? [read] : partsOfRead(read).flatMap(leavesOf),
);

/** Equal for reads that give the same partitions. */
export const signatureOfRead: (read: Read) => number = memoised((read) => {
  const own =
    read.kind === "shuffle"
      ? [...read.exchanges.map(({ key }) => key), read.splits?.join(), read.isLocal]
      : read.kind === "fixed" || read.kind === "coalesce"
        ? [
            formatAmount(read.kind === "fixed" ? read.count : read.most),
            read.kind === "fixed" && read.isOnDriver,
          ]
        : read.kind === "buckets"
          ? [signatureOfRead(read.buckets), signatureOfRead(read.files)]
          : [];
  return hashOf([read.kind, ...own, ...partsOfRead(read).map(signatureOfRead)]);
});

/** The count that holds each alternative. */
export function eitherCount(counts: readonly Count[], { reason, hasFavourite }: Uncertainty): Count {
  const [first] = counts;
  const all = hasFavourite
    ? likeliest(counts, reason)
    : withLikely(anyOf(counts, reason), sharedEstimate(counts));
  // A run-time shortcut seldom says more than what the likely alternative is itself in doubt about.
  return hasFavourite && all.kind === "range" && first?.kind === "range"
    ? { ...all, reason: first.reason }
    : all;
}

/** An estimate that is within a factor of two of each alternative's, an empty result apart. */
function sharedEstimate(counts: readonly Count[]): number {
  const estimates = counts.map(likelyOf);
  const most = Math.max(...estimates);
  const isOpen =
    counts.some(({ kind }) => kind !== "exact") || estimates.every((each) => each === 0 || each === most);
  return isOpen && estimates.every((each) => each === 0 || 2 * each >= most) ? most : NaN;
}

/** A read once its stage is complete. */
export interface Settled {
  readonly count: Count;
  /** What the likely alternative reads, where that is one thing. */
  readonly read: Read;
  readonly adapted?: Adapted;
  filled(): Amount;
}

/** Whether a later step might have relied on the buckets, had no exchange come between. */
export type Beyond = "nothing" | "a shuffle that a step needs" | "another exchange";

const BUCKETS_MAY_STAY: Reason = {
  text: "Whether the table is read by bucket depends on the steps after the next exchange",
  label: "perhaps by bucket",
};

interface Execution {
  readonly conf: SqlConf;
  readonly isAdaptive: boolean;
}

/** Each way in which a later step may run asks about the same reads again. */
const settlements = memoised<Execution, (read: Read) => Partial<Record<Beyond, Settled>>>(() =>
  memoisedBriefly(() => ({})),
);

export function settle(root: Read, beyond: Beyond, execution: Execution): Settled {
  return (settlements(execution)(root)[beyond] ??= settleAnew(root, beyond, execution));
}

/** What a job reads that a step runs by itself, inside a stage that may or may not be the last. */
export function inAnyStage(read: Read, execution: Execution): Read {
  if (!execution.isAdaptive || valueOf(execution.conf, SQL_KEYS.lastStageAdapts) === true) return read;
  const parts = (["nothing", "another exchange"] as const).map((beyond) =>
    fixedRead(settle(read, beyond, execution).count, ""),
  );
  return { kind: "either", parts, reason: ADAPTS, hasFavourite: true };
}

/** Whether a stage reads several inputs side by side, whose shuffles are then coalesced with regard to each other. */
const isMixed: (read: Read) => boolean = memoised(
  (read) => read.kind === "sum" || read.kind === "product" || partsOfRead(read).some(isMixed),
);

/** The keys of the range shuffles that a stage reads, once for each use. */
const rangesIn: (read: Read) => readonly number[] = memoised((read) => {
  if (read.kind === "shuffle") return read.exchanges.flatMap(({ by, key }) => (by === "range" ? key : []));
  const parts = partsOfRead(read).map(rangesIn);
  return read.kind === "either"
    ? parts.reduce((most, own) => (own.length > most.length ? own : most))
    : parts.flat();
});

/** A reused range shuffle may no longer pass for sorted, and then nothing in its stage is coalesced. */
function reusesRanges(root: Read): boolean {
  return new Set(rangesIn(root)).size < rangesIn(root).length;
}

function settleAnew(root: Read, beyond: Beyond, execution: Execution): Settled {
  const { conf } = execution;
  const isAdaptive =
    execution.isAdaptive && (beyond !== "nothing" || valueOf(conf, SQL_KEYS.lastStageAdapts));
  const bytesOf = (read: Read): number =>
    read.kind === "shuffle"
      ? read.exchanges.reduce((sum, exchange) => sum + exchange.payload().bytes.likely, 0)
      : (read.kind === "either" ? read.parts.slice(0, 1) : partsOfRead(read)).reduce(
          (sum, part) => sum + bytesOf(part),
          0,
        );
  const allBytes = lazy(() => bytesOf(root));

  function visit(read: Read): Settled {
    const parts = partsOfRead(read).map((part) =>
      isMixed(root) ? visit(part) : settle(part, beyond, execution),
    );
    const counts = parts.map(({ count }) => count);
    const unsure = (count: Count): Amount => amount(0, bounds(count).max, likelyOf(count));
    switch (read.kind) {
      case "fixed":
        return { count: read.count, read, filled: () => read.filled?.() ?? unsure(read.count) };
      case "buckets": {
        const isUnused = beyond === "nothing" || (read.isPlain && beyond !== "another exchange");
        const choices = isUnused
          ? [read.files]
          : beyond === "another exchange"
            ? [read.files, read.buckets]
            : [read.buckets];
        return visit({ kind: "either", parts: choices, reason: BUCKETS_MAY_STAY, hasFavourite: true });
      }
      case "shuffle": {
        const width = largest(read.exchanges.map(partitionsWritten));
        const adapted =
          isAdaptive !== false
            ? adapt(read, isMixed(root) ? bytesOf(read) / allBytes() || 1 : 1, conf)
            : undefined;
        // Skewed joins are split even in a last stage that is otherwise left as it is.
        const whole = execution.isAdaptive && !adapted && read.splits ? orSplit(width, read, conf) : width;
        const own = adapted?.count ?? (mayBeCoordinated(conf) ? coordinated(read, width) : whole);
        // Older releases coalesce all the shuffles of a stage together, or none of them.
        const mayStay =
          isAdaptive &&
          (read.exchanges.some(({ isRepeatedSort }) => isRepeatedSort) ||
            (isMixed(root) && (!behaves(conf, "stagesCoalesceApart") || reusesRanges(root))));
        const count =
          mayStay || isAdaptive === undefined
            ? eitherCount([own, width], { reason: ADAPTS, hasFavourite: true })
            : own;
        const filled = (): Amount => {
          const written = hull(read.exchanges.map(partitionsFilled));
          if (adapted?.isCoalesced && count === own) return written.min > 0 ? amountOf(count) : unsure(count);
          return sameCount(count, width) && count.kind === "exact"
            ? written
            : bounded(Math.min(1, written.min), bounds(count).max, Math.min(written.likely, likelyOf(count)));
        };
        return { count, read, adapted, filled };
      }
      case "sum":
        return { count: sum(counts), read, filled: () => total(parts.map((part) => part.filled())) };
      case "product":
        return {
          count: combine(counts, (values) => values.reduce(times)),
          read,
          filled: () =>
            calculate(
              parts.map((part) => part.filled()),
              times,
            ),
        };
      case "coalesce": {
        const [part] = parts as [Settled];
        const count = smaller(part.count, read.most);
        const filled = (): Amount =>
          bounded(
            part.filled().min >= bounds(part.count).max ? bounds(count).min : Math.min(1, part.filled().min),
            bounds(count).max,
            Math.min(part.filled().likely, likelyOf(count)),
          );
        return { count, read, filled };
      }
      case "either":
        return {
          ...(parts[0] as Settled),
          count: eitherCount(counts, read),
          filled: () => hull(parts.map((part) => part.filled())),
        };
    }
  }
  return visit(root);
}

const MAY_BE_SKEWED: Reason = {
  text: "Adaptive execution splits the partitions of a join that turn out to be skewed",
  label: "adaptive",
};

function orSplit(width: Count, group: ShuffleGroup, conf: SqlConf): Count {
  const { min, max } = bounds(width);
  const added = mostSplitOff(group, conf);
  return added > 0 ? countFrom(amount(min, max + added, likelyOf(width)), MAY_BE_SKEWED) : width;
}

/** The most partitions that splitting the skewed ones adds. */
export function mostSplitOff(group: ShuffleGroup, conf: SqlConf): number {
  const width = largest(group.exchanges.map(partitionsWritten));
  const skew = attempt(() => skewOf(group, bounds(width).max, conf));
  return skew.kind === "known" ? skew.value.most : Infinity;
}

/** Whether it is of a bucketed table on whose buckets no step relies so far. */
export function mayBeReadAsFiles(read: Read): boolean {
  return leavesOf(read).some(({ kind }) => kind === "buckets");
}
