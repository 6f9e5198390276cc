import { bounds, exact, likeliest, likelyOf, mayBeOne, smaller, sum, withLikely } from "../../count";
import { amount, calculate, exactly, total, type Amount } from "../../data/amount";
import { childPath } from "../../files/path";
import { formatAmount, formatCount } from "../../format";
import { lazy } from "../../lazy";
import { unknown, type Reason } from "../../reason";
import { findName } from "../analyser/resolve";
import { behaves, parallelismFrom, readAdaptive, SQL_KEYS, type SqlConf, valueOf } from "../conf/settings";
import { amountOf, countFrom } from "../exchanges/exchange";
import type { Attribute } from "../logical/expression";
import { opaque } from "../logical/expression-walks";
import { renamedPartitioning, UNKNOWN_PARTITIONING, type Partitioning } from "../logical/partitioning";
import type { Plan, PlanOf } from "../logical/plan";
import { canonicalOf, childrenOf, subqueriesOf } from "../logical/plan-walks";
import { piecesOf, type FilePiece } from "../scans/file-pieces";
import { ANY_SIZE, type Scan } from "../scans/relation";
import type { ScanContents } from "../scans/scan-contents";
import { type Scanned, scannedBy } from "../statistics/estimates";
import { contentsOf } from "../statistics/leaf-estimates";
import { bucketsFor } from "../statistics/scan-request";
import { hashOf } from "../values/identities";
import { only, orEmpty, outcomesOf, VAGUE, type Outcome, type Outcomes, type Planner } from "./outcomes";
import { NO_STAGES, withStage, type Stages } from "./stages";
import { fixedRead, type FixedRead, type NamedScan, type Read } from "./read";
import { SPREAD_NOT_KNOWN } from "./requirements";

export function leafOutcome(read: Read, partitioning = UNKNOWN_PARTITIONING, stages = NO_STAGES): Outcomes {
  return only({ read, partitioning, stages });
}

/** `FileSourceScanExec` and its like. `needed` are the columns that the query reads from it. */
export function planScan(scanned: Scanned, needed: readonly Attribute[], { conf }: Planner): Outcomes {
  const { name, buckets } = scanned.relation.relation;
  const scan = namedScan(scanned);
  const files: FixedRead = { ...fixedRead(scanned.scan.partitions, ""), scan, filled: scan.filled };
  const { before } = scanned.scan;
  if (before) return leafOutcome(files, UNKNOWN_PARTITIONING, stageBefore(scanned, before));
  const keys = buckets?.columns.map((column) => findName([column], { conf, attributes: needed }));
  const mayPruneBuckets = bucketsFor(scanned.relation, scanned.conjuncts, conf) !== undefined;
  const [isOn, isAutomatic] = [
    valueOf(conf, SQL_KEYS.bucketing),
    behaves(conf, mayPruneBuckets ? "prunedBucketsAreReadAsFiles" : "autoBucketedScan") &&
      valueOf(conf, SQL_KEYS.autoBucketedScan),
  ];
  if (!buckets || !keys?.every((key) => key !== undefined) || isOn === false) return leafOutcome(files);
  const byBucket = fixedRead(exact(buckets.count), `one for each bucket of ${name}`);
  const partitioning = { kind: "hash", keySets: [keys], width: byBucket.count } as const;
  if (isOn === undefined || isAutomatic === undefined)
    return leafOutcome({ kind: "either", parts: [byBucket, files], ...SPREAD_NOT_KNOWN }, VAGUE);
  return leafOutcome(
    isAutomatic ? { kind: "buckets", buckets: byBucket, files, isPlain: true } : byBucket,
    partitioning,
  );
}

export function stageBefore({ relation }: Scanned, job: NonNullable<Scan["before"]>): Stages {
  return withStage(NO_STAGES, hashOf([job.purpose, canonicalOf(relation)]), {
    ...job,
    source: relation.relation.name,
  });
}

/** Past this, going through the pieces would be slow. */
const MOST_INSPECTED_PIECES = 5000;

/** A row group is read by the piece that holds its offset, so a piece may have no rows at all. */
function partitionsWithRows({ packing }: Scan, contents: ScanContents | undefined): Amount | undefined {
  if (!packing || !contents || packing.pieceCount > MOST_INSPECTED_PIECES) return undefined;
  const files = new Map(contents.parts.flatMap((part) => part.files.map((file) => [file.path, file])));
  const rowsIn = ({ folder, file: { name, size }, start, length }: FilePiece): Amount => {
    const file = files.get(childPath(folder, name));
    if (file && length === size) return file.rows;
    if (file?.groups)
      return exactly(
        file.groups.reduce(
          (rows, group) => rows + (group.offset >= start && group.offset < start + length ? group.rows : 0),
          0,
        ),
      );
    return amount(0, Infinity, 1);
  };
  const partitions = Array.from({ length: packing.partitionCount }, (_, index) =>
    total(piecesOf(packing, index).map(rowsIn)),
  );
  // Which of two equal pieces comes first depends on the order of Spark's listing.
  const isMixed = packing.pieceCount > packing.partitionCount && partitions.some(({ min }) => min === 0);
  const filled = total(partitions.map((rows) => calculate([rows], (count) => Math.min(1, count))));
  return isMixed && files.size > 1
    ? amount(Math.min(1, filled.min), packing.partitionCount, filled.likely)
    : filled;
}

/** `LocalTableScanExec`. */
export function planLocal({ rowCount, reason }: PlanOf<"local">, { conf, isAdaptive }: Planner): Outcomes {
  const { count, name } = parallelismFrom(conf, SQL_KEYS.leafParallelism);
  const fewest = behaves(conf, "emptyLocalTableHasNoPartitions") ? 0 : 1;
  const rows = countFrom(
    calculate([rowCount], (value) => Math.max(fewest, value)),
    reason ?? ROWS_NOT_KNOWN,
  );
  const why =
    rowCount.max === 0
      ? "the optimiser finds that there are no rows"
      : `min(${formatCount(rows, "row")}, ${name} ${formatAmount(count)})`;
  const partitions =
    rowCount.max === 0 ? rows : withLikely(smaller(rows, count), Math.min(likelyOf(rows), likelyOf(count)));
  return leafOutcome({
    ...fixedRead(partitions, why),
    isOnDriver: (isAdaptive && behaves(conf, "localRowsAreFoldedAgain")) || undefined,
    filled: () => calculate([rowCount, amountOf(partitions)], Math.min),
  });
}

const ROWS_NOT_KNOWN: Reason = { text: "The number of rows is not known", label: "the rows decide" };

/** `RangeExec`. */
export function planRange({ rowCount, slices, step, output }: PlanOf<"range">, { conf }: Planner): Outcomes {
  const { count, name } = slices ?? parallelismFrom(conf, SQL_KEYS.leafParallelism);
  const order = output.map((id) => (step > 0 ? id : opaque("desc", [id], id.type)));
  const partitioning: Partitioning = !behaves(conf, "rangeIsPartitionedById")
    ? UNKNOWN_PARTITIONING
    : bounds(count).max === 1
      ? { kind: "single" }
      : { kind: "range", keySets: [order], width: count };
  const rows = rowCount.kind === "known" ? exactly(rowCount.value) : ANY_SIZE;
  const full = {
    read: { ...fixedRead(count, name), filled: () => calculate([rows, amountOf(count)], Math.min) },
    partitioning,
    stages: NO_STAGES,
  };
  const single: Outcome = { ...full, read: fixedRead(exact(1), name), partitioning: { kind: "single" } };
  const filled =
    mayBeOne(count) && partitioning.kind === "range"
      ? outcomesOf([full, single], { reason: count.reason, hasFavourite: true })
      : only(full);
  if (rows.min > 0 || !behaves(conf, "emptyRangeHasNoPartitions")) return filled;
  const empty = {
    read: fixedRead(exact(0), "the range is empty"),
    partitioning: UNKNOWN_PARTITIONING,
    stages: NO_STAGES,
  };
  return rowCount.kind === "known"
    ? only(empty)
    : outcomesOf([...filled.all, empty], { reason: rowCount.reason, hasFavourite: true });
}

export function planRdd({ id, partitions, before }: PlanOf<"rdd">): Outcomes {
  return leafOutcome(
    fixedRead(partitions, "as many as the RDD has"),
    UNKNOWN_PARTITIONING,
    withStage(NO_STAGES, hashOf(["rdd", id]), {
      purpose: "the RDD's stages",
      source: "an RDD",
      tasks: before,
    }),
  );
}

export const MAY_BE_FILLED: Reason = {
  text: "A cache is filled by the first job that reads it, and again where it was evicted",
  label: "depends on earlier jobs",
};

/** `InMemoryTableScanExec`, or the RDD of a checkpoint. */
export function planStored(node: PlanOf<"stored">, planner: Planner): Outcomes {
  const { by, id, source, output, partitions, before } = node;
  const partitioning = renamedPartitioning(
    node.partitioning,
    output.map((attribute, index) => ({ attribute, value: source.output[index] ?? attribute })),
  );
  const mayBeStage = by === "cache" && behaves(planner.conf, "cachedPlansAdapt");
  // Under adaptive execution a job of its own fills the cache, before the query goes on.
  const filling =
    mayBeStage && planner.isAdaptive
      ? likeliest(node.isFilled ? [exact(0), partitions] : [partitions, exact(0)], MAY_BE_FILLED)
      : exact(0);
  const stages = withStage(NO_STAGES, hashOf([by, id]), {
    purpose: `filling the ${by}`,
    source: `the ${by === "cache" ? "cached" : "checkpointed"} plan`,
    tasks: sum([before, filling]),
    isRepeated: true,
  });
  const why = `as many as were ${by === "cache" ? "cached" : "checkpointed"}`;
  const spreads = spreadsOf(node, { read: fixedRead(partitions, why), partitioning, stages }, planner.conf);
  // Adaptive execution drops an empty cache only in a query that it runs, which one without exchanges may not be.
  const emptied = mayBeStage ? orEmpty(spreads[0], node, planner) : [];
  return outcomesOf([...emptied, ...spreads], spreads.length > 1 ? SPREAD_NOT_KNOWN : undefined);
}

/** An adaptive plan's partitioning is told once it has run, and not at all if it has split a skewed partition. */
function spreadsOf(node: PlanOf<"stored">, told: Outcome, conf: SqlConf): [Outcome, ...Outcome[]] {
  const { partitioning, read } = told;
  if (!node.isAdaptive || partitioning.kind === "unknown") return [told];
  const untold = { ...told, partitioning: UNKNOWN_PARTITIONING };
  const adaptive = readAdaptive(conf);
  const isPlannedAgain = adaptive.kind === "known" && adaptive.value.value;
  if (!node.isFilled && !isPlannedAgain) return [untold, told];
  return partitioning.kind === "hash" &&
    read.kind === "fixed" &&
    bounds(read.count).max > bounds(partitioning.width).max
    ? [{ ...told, read: { ...read, count: partitioning.width } }, untold]
    : [told];
}

export function planUnknown({ reason, isScan }: PlanOf<"unknown">): Outcomes {
  const read = fixedRead(unknown(reason), "");
  if (isScan) return leafOutcome(read);
  return leafOutcome(
    read,
    VAGUE,
    withStage(NO_STAGES, hashOf([reason.text]), {
      purpose: "stages that are not known",
      source: "?",
      tasks: unknown(reason),
    }),
  );
}

export function planOneRow(): Outcomes {
  return leafOutcome({
    ...fixedRead(exact(1), "a query without a table has one row"),
    filled: () => exactly(1),
  });
}

export function scansIn(root: Plan, conf: SqlConf): NamedScan[] {
  const scans = scanSteps(root, conf).flatMap((node) => scannedBy(node, conf) ?? []);
  return [...new Map(scans.map((each) => [each.scan, each])).values()].map(namedScan);
}

/** The relations that a plan and its subqueries read, each with the filter right above it. */
export function scanSteps(root: Plan, conf: SqlConf): Plan[] {
  const nodes = new Set([root]);
  const steps: Plan[] = [];
  for (const node of nodes) {
    if (scannedBy(node, conf)) steps.push(node);
    else for (const child of childrenOf(node)) nodes.add(child);
    for (const subquery of subqueriesOf(node)) nodes.add(subquery.plan);
  }
  return steps;
}

function namedScan({ relation, scan }: Scanned): NamedScan {
  const filled = lazy(
    () =>
      scan.filled ??
      partitionsWithRows(scan, contentsOf(relation, scan)) ??
      amount(0, bounds(scan.partitions).max, likelyOf(scan.partitions)),
  );
  return { name: relation.relation.name, scan, filled };
}
