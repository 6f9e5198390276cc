import { attachment } from "../attachments";
import { describeWaves } from "../cluster/context";
import { likelyOf, sameCount, type Count } from "../count";
import type { Dataset, DatasetBase } from "../dataset";
import { paragraph, reasonBlocks, type Block, type Explained, type Explanation } from "../explanation";
import { formatAmount, formatBytes, formatCount, formatNumber } from "../format";
import { lazy } from "../lazy";
import type { Call } from "../plan";
import { known } from "../reason";
import type { ShuffleGroup } from "./adaptive/coalescing";
import { asObjects, type ObjectFields } from "./analyser/objects";
import { describeName } from "./conf/settings";
import { describeKeys } from "./exchanges/exchange";
import { hasSubquery, hasUnseen } from "./logical/expression-walks";
import type { Plan, PlanOf } from "./logical/plan";
import { nodesOf } from "./logical/plan-walks";
import { isVariable } from "./optimiser/rule";
import { hasTimeWindow } from "./optimiser/time-windows";
import { partsOfRead, type NamedScan, type Read, type Settled } from "./physical/read";
import { planQuery, type FrameSetting, type Query } from "./queries/query";
import { shuffleBlocks } from "./queries/shuffle-working";
import { sizeInBytes } from "./statistics/catalyst-size";

/** A DataFrame or a Dataset, planned under the settings at its line. */
export interface Frame extends DatasetBase {
  readonly kind: "frame";
  /** As analysed. */
  readonly plan: Plan;
  /** For a Dataset whose objects may leave columns out. */
  readonly fields?: ObjectFields;
  /** What Spark computes of the plan to give those objects. */
  readonly objects: Plan;
  /** That of its RDD, and so of its objects. */
  readonly query: Query;
}

const MOST_EXPLAINED_SCANS = 4;

/** It is planned when it is first asked about, which most of those in other files never are. `given` is a query that Spark has planned already. */
export function createFrame(
  { op, origin, fields }: Call & Pick<Frame, "fields">,
  plan: Plan,
  parents: readonly Dataset[],
  setting: FrameSetting,
  given?: Query,
): Frame {
  const objects = asObjects(plan, fields, setting);
  const query = lazy(() => given ?? planQuery(objects, setting));
  const frames = parents.filter((parent) => parent.kind === "frame");
  const [before] = frames.map((parent) => histories.get(parent));
  const deeper = Number(plan.kind !== "union" || frames[0]?.plan.kind !== "union");
  const steps =
    (Math.max(0, ...frames.map((parent) => histories.get(parent)?.steps ?? 0)) + deeper) %
    MOST_UNPLANNED_STEPS;
  const earlier =
    !given &&
    objects === plan &&
    frames[0]?.objects === frames[0]?.plan &&
    before?.setting?.settings === setting.settings &&
    before.setting.cached.length === setting.cached.length
      ? before
      : undefined;
  const anchor = earlier && staysHopeless(plan, frames[0]?.plan) ? earlier.anchor : undefined;
  const like =
    earlier && setting.cached.length === 0 && onlyAddsColumns(plan, frames[0]?.plan)
      ? earlier.like
      : lazy(() => anchor?.() ?? query());
  const view = lazy(() => viewOf(plan, parents, setting, like()));
  const frame: Frame = {
    kind: "frame",
    op,
    origin,
    context: setting.context,
    plan,
    fields,
    objects,
    parents,
    partitioner: known(null),
    get query() {
      return query();
    },
    get partitions() {
      return like().partitions;
    },
    get role() {
      return parents.length === 0 ? "source" : view().shuffles ? "shuffle" : "narrow";
    },
    label: () => view().label(),
    explain: () => view().explain(),
  };
  histories.set(frame, {
    setting: given ? undefined : setting,
    steps,
    like,
    anchor: anchor ?? lazy(() => ifHopeless(plan, query)),
  });
  if (steps === 0 && deeper) query();
  return frame;
}

/** Planning a long chain now and then keeps the optimiser's recursion shallow, since it remembers its rewrites. */
const MOST_UNPLANNED_STEPS = 100;

interface History {
  readonly setting?: FrameSetting;
  readonly steps: number;
  /** Its own query, or an earlier one with the same stages. */
  readonly like: () => Query;
  /** The query of the last step that was planned, if it leaves those that follow it unknown. */
  readonly anchor: () => Query | undefined;
}

/** A smaller plan is planned again where a filter may empty it, or a select drop the join that is not known. */
const MOST_RETRIED_NODES = 15;

function ifHopeless(plan: Plan, query: () => Query): Query | undefined {
  const nodes = nodesOf(plan);
  const holds = (kind: Plan["kind"]): boolean => nodes.some((node) => node.kind === kind);
  if (!holds("unknown") || (nodes.length <= MOST_RETRIED_NODES && holds("join"))) return undefined;
  const { partitions } = query();
  return partitions.kind === "unknown" && partitions.likely === undefined ? query() : undefined;
}

function staysHopeless(plan: Plan, parent: Plan | undefined): boolean {
  if (plan === parent) return true;
  const isNarrow =
    plan.kind === "filter"
      ? nodesOf(plan).length > MOST_RETRIED_NODES
      : /^(project|alias|hint|unseen|generate)$/.test(plan.kind);
  return isNarrow && "child" in plan && staysHopeless(plan.child, parent);
}

const histories = attachment<Frame, History>();

/** One more projection that needs every column of the last cannot move a partition. */
function onlyAddsColumns(plan: Plan, parent: Plan | undefined): boolean {
  return (
    plan.kind === "project" &&
    plan.child === parent &&
    parent.kind === "project" &&
    parent.output.every((attribute, index) => plan.columns[index]?.value === attribute) &&
    !plan.columns
      .slice(parent.output.length)
      .some(({ value }) => hasSubquery(value) || hasUnseen(value) || hasTimeWindow(value)) &&
    // The first computed column goes into a DISTINCT below, which the optimiser then no longer drops.
    (computes(parent) || !computes(plan) || !nodesOf(parent).some(({ kind }) => kind === "aggregate"))
  );
}

function computes({ columns }: PlanOf<"project">): boolean {
  return columns.some(({ value }) => value.kind === "application" && isVariable(value));
}

/** What is new at a step, beside its parents. */
function viewOf(
  plan: Plan,
  parents: readonly Dataset[],
  setting: FrameSetting,
  query: Query,
): Explained & { shuffles: boolean } {
  const { context } = setting;
  const { partitions, scans, settled, outcome } = query;
  const { read } = settled;
  const earlier = parents.flatMap((parent) =>
    parent.kind === "frame" ? (histories.get(parent)?.like() ?? parent.query) : [],
  );
  const isInherited = earlier.some(
    (parent) => sameCount(parent.partitions, partitions) && isReadAlike(parent.settled.read, read),
  );
  const shuffles = read.kind === "shuffle" && !isInherited;
  const scan = read.kind === "fixed" && !isInherited && scans.length === 1 ? read.scan : undefined;
  const broadcast =
    earlier.filter((parent) => parent.outcome.broadcast).length < Number(outcome.broadcast !== undefined) ||
    (parents.length > 1 && plan.kind !== "union")
      ? outcome.broadcast
      : undefined;

  function label(): string {
    // Catalyst multiplies the sizes of a join's sides, which says nothing of what is sent.
    const isSized = broadcast && !nodesOf(broadcast).some(({ kind }) => kind === "join");
    const size = isSized ? sizeInBytes(broadcast, query.conf).likely : undefined;
    const note = broadcast
      ? `broadcast${size !== undefined && size < Infinity ? ` ${formatBytes(size)}` : ""}`
      : undefined;
    const bytes = shuffles ? settled.adapted?.working?.bytes.likely : undefined;
    const each =
      bytes && likelyOf(partitions) > 0
        ? `≈ ${formatBytes(Math.round(bytes / likelyOf(partitions)))}${likelyOf(partitions) > 1 ? " each" : ""}`
        : undefined;
    return (
      (shuffles ? "shuffle → " : "") +
      countLabel(partitions, "partition", note ?? each ?? (scan && scanDetail(scan)))
    );
  }
  function explain(): Explanation {
    const why = broadcast
      ? "the other side is broadcast, so this one keeps its partitions"
      : isInherited
        ? "as many as the parent has"
        : scan
          ? scanDetail(scan)
          : whyOf(read, settled);
    const ofScans = scan
      ? scan.scan.blocks()
      : isInherited || (parents.length > 0 && scans.length < 2)
        ? []
        : scanBlocks(scans);
    return {
      headline:
        headlineOf(partitions, "partition") + (why && partitions.kind !== "unknown" ? `: ${why}` : ""),
      blocks: [...(shuffles ? shuffleBlocks(read, settled) : []), ...reasonBlocks(partitions), ...ofScans],
      footer: [
        ...describeWaves(partitions, context),
        ...new Set(scans.flatMap((each) => each.scan.assumptions ?? [])),
        ...context.assumptions,
      ],
    };
  }
  return { shuffles, label, explain };
}

/** A later step may prune a shuffle's columns or push a filter under it, and it is still the same shuffle. */
function isReadAlike(first: Read, second: Read): boolean {
  if (first.kind === "shuffle" && second.kind === "shuffle") {
    const keys = ({ exchanges }: ShuffleGroup): string =>
      exchanges.map((each) => `${describeKeys(each)} ${each.origin} ${formatAmount(each.mappers)}`).join();
    return keys(first) === keys(second);
  }
  if (first.kind === "fixed" && second.kind === "fixed")
    return (
      first.why === second.why &&
      first.scan?.name === second.scan?.name &&
      first.scan?.scan.detail === second.scan?.scan.detail
    );
  return first.kind === second.kind && partsOfRead(first).length === partsOfRead(second).length;
}

function whyOf(read: Read, { adapted }: Settled): string {
  switch (read.kind) {
    case "fixed":
      return read.why;
    case "shuffle": {
      const [first] = read.exchanges;
      return first
        ? `a shuffle ${describeKeys(first)}, ${adapted?.working ? "coalesced by adaptive execution" : describeName(first.width)}`
        : "";
    }
    case "sum":
      return "the inputs' partitions add up";
    case "product":
      return "a cartesian product has one for each pair of its inputs' partitions";
    default:
      return `at most the ${read.kind === "coalesce" ? formatAmount(read.most) : ""} asked for, without a shuffle`;
  }
}

/** The footers are asked only where files are cut, since only then can a piece be without a row group. */
function scanDetail({ scan, filled }: NamedScan): string | undefined {
  const { packing } = scan;
  const isCut =
    packing?.cutting.kind === "always" &&
    packing.pieceCount > packing.groups.reduce((files, group) => files + group.files.length, 0);
  const empty = isCut ? packing.partitionCount - filled().max : 0;
  return empty > 0 ? `${formatNumber(empty)} empty` : scan.detail;
}

/** "3 partitions · 128 MiB each", "≈ 3 partitions · ≈ 1 MiB each", "up to 200 partitions · adaptive". */
export function countLabel(count: Count, noun: string, detail?: string): string {
  if (count.kind === "exact") return formatCount(count, noun) + (detail ? ` · ${detail}` : "");
  if (count.likely !== undefined)
    return `${formatCount(count, noun)} · ${(count.kind === "range" && detail) || count.reason.label}`;
  const isOpenBelow = count.kind === "range" && count.min <= 1 && count.max > 2;
  return `${isOpenBelow ? `up to ${formatNumber(count.max)}` : formatAmount(count)} ${noun}s · ${count.reason.label}`;
}

/** An estimate with the sure bounds behind it: "≈ 3 partitions (1–11)". */
export function headlineOf(count: Count, noun: string): string {
  return (
    formatCount(count, noun) +
    (count.kind === "range" && count.likely !== undefined ? ` (${formatAmount(count)})` : "")
  );
}

export function scanBlocks(scans: readonly NamedScan[]): Block[] {
  return scans.flatMap((each, index) => [
    paragraph(`Scan of ${each.name}: ${countLabel(each.scan.partitions, "task", scanDetail(each))}`),
    ...(index < MOST_EXPLAINED_SCANS ? each.scan.blocks() : []),
  ]);
}
