import type { Settings } from "../../cluster/settings";
import { likelyOf } from "../../count";
import { amount, type Amount, exactly, times, total } from "../../data/amount";
import { behaves, type SqlConf } from "../conf/settings";
import { TRUE, type Expression } from "../logical/expression";
import { conjunctsOf, isRandom, readsOnly, referencesOf } from "../logical/expression-walks";
import { partitionAttributesOf, type Plan, type PlanOf } from "../logical/plan";
import { canonicalOf, childrenOf, expressionsOf } from "../logical/plan-walks";
import { ANY_SIZE, type Scan } from "../scans/relation";
import { memoisedUnder } from "../values/memoised";
import { estimateAggregate } from "./aggregate-estimates";
import { hull } from "./catalyst-size";
import { columnOf, distinctOf } from "./column-estimates";
import {
  assumedColumn,
  bounded,
  estimateFrom,
  rowsOf,
  type ColumnEstimate,
  type Estimate,
  type Rows,
} from "./estimate";
import { estimateGenerate } from "./generator-estimates";
import { hasTrial } from "./glimpses";
import { estimateJoin } from "./join-estimates";
import { estimateKnownRows } from "./known-rows";
import { assumedEstimate, estimateLocal, estimateRange, estimateScan } from "./leaf-estimates";
import { estimateLimit, thinned } from "./limit-estimates";
import { estimateObjects, estimateRemade } from "./object-estimates";
import { joinedEndToEnd, sampleOf } from "./sample";
import { scanOf } from "./scan-request";
import { estimateWithSubqueries, withLikelySubqueries } from "./subquery-values";
import { estimateWindow } from "./window-estimates";

const byResult = memoisedUnder<Settings, Map<number, Estimate>>(() => new Map());

/** What we know of the rows of an optimised plan. Plans with the same result share the work. */
export const estimateOf: (node: Plan, conf: SqlConf) => Rows = memoisedUnder((node, conf) => {
  const known = byResult(conf.settings, conf);
  const estimate = known.get(canonicalOf(node)) ?? notingTrials(node, estimateStep(node, conf));
  known.set(canonicalOf(node), estimate);
  return rowsOf(estimate, node.output);
});

const TRIED = "the job's own functions, tried on some sampled rows";

function notingTrials(node: Plan, estimate: Estimate): Estimate {
  const isTried = (node.kind === "objects" && node.trial) || expressionsOf(node).some(hasTrial);
  return isTried ? { ...estimate, basis: [...new Set([...estimate.basis, TRIED])] } : estimate;
}

/** A relation with the filter right above it, which Spark plans as one scan. */
export interface Scanned {
  readonly relation: PlanOf<"relation">;
  readonly scan: Scan;
  /** The conditions that are left for the rows, once folders are pruned. */
  readonly conjuncts: readonly Expression[];
}

export function scannedBy(node: Plan, conf: SqlConf): Scanned | undefined {
  const relation = node.kind === "filter" ? node.child : node;
  if (relation.kind !== "relation") return undefined;
  const conjuncts = node.kind === "filter" ? conjunctsOf(node.condition) : [];
  if (conjuncts.some(isRandom) && !behaves(conf, "randomFiltersPrune")) return undefined;
  const scan = scanOf(relation, conjuncts, conf, {
    keyValues({ source, by }) {
      const input = estimateOf(source, conf);
      const values = input.valuesOf(by);
      return {
        certain: new Set(values.filter((_, row) => input.sample.certain[row])),
        possible: input.sample.isWhole && !values.includes(undefined) ? new Set(values) : undefined,
        likely: distinctOf([by], input).likely,
      };
    },
    likely: (conditions) => withLikelySubqueries(conditions, (inner) => estimateOf(inner, conf)),
  });
  const prunes = (each: Expression): boolean =>
    !isRandom(each) && referencesOf(each).size > 0 && readsOnly(each, partitionAttributesOf(relation));
  return { relation, scan, conjuncts: conjuncts.filter((each) => !prunes(each)) };
}

function estimateStep(node: Plan, conf: SqlConf): Estimate {
  const filtered = (rows: Rows, conjuncts: readonly Expression[]): Estimate =>
    estimateWithSubqueries(rows, conjuncts, (inner) => estimateOf(inner, conf));
  const scanned = scannedBy(node, conf);
  if (scanned)
    return filtered(rowsOf(estimateScan(scanned.relation, scanned.scan), node.output), scanned.conjuncts);
  const inputs = childrenOf(node).map((child) => estimateOf(child, conf));
  const input = inputs[0] as Rows;
  switch (node.kind) {
    case "local":
      return estimateLocal(node);
    case "one-row":
      return estimateFrom(
        exactly(1),
        sampleOf([true], true, () => [undefined]),
        () => assumedColumn(TRUE, exactly(1)),
        [],
      );
    case "range":
      return estimateRange(node);
    case "rdd":
      if (node.held) return estimateKnownRows(node, node.held);
      return node.madeOf
        ? estimateRemade(node, estimateOf(node.madeOf, conf))
        : assumedEstimate(node, node.rowCount);
    case "stored":
      return estimateOf(node.source, conf);
    case "filter":
      return filtered(input, conjunctsOf(node.condition));
    case "project":
      return projected(
        input,
        node.columns.map(({ value }) => value),
      );
    case "window":
      return estimateWindow(node, input);
    case "aggregate":
      return estimateAggregate(node, input);
    case "join":
      return estimateJoin(node, input, inputs[1] as Rows);
    case "union":
      return united(inputs);
    case "expand":
      return united(node.lists.map((list) => projected(input, list)));
    case "repartition":
      return { ...input, column: (index) => ({ ...input.column(index), repeats: undefined }) };
    case "choice":
      return assumedEstimate(node, hull(inputs.map(({ rows }) => rows)), input.basis);
    case "generate":
      return estimateGenerate(node, input);
    case "limit":
    case "offset":
      return estimateLimit(node, input, (below) => estimateOf(below, conf));
    case "local-limit": {
      const { min, max, likely } = input.rows;
      const partitions = likelyOf(conf.context.defaultParallelism);
      return max <= node.rows
        ? input
        : thinned(input, amount(Math.min(min, node.rows), max, Math.min(likely, node.rows * partitions)));
    }
    case "sample":
      return thinned(
        input,
        bounded(
          0,
          node.replaces ? times(input.rows.max, Infinity) : input.rows.max,
          input.rows.likely * node.fraction,
        ),
        node.replaces,
      );
    case "objects":
      return node.effect === "filter"
        ? thinned(input, bounded(0, input.rows.max, input.rows.likely * (node.trial?.rowsPerInput ?? 1 / 2)))
        : estimateObjects(node, input);
    case "unseen":
      return node.effect === "drops"
        ? input
        : assumedEstimate(node, amount(0, Infinity, input.rows.likely), input.basis);
    default:
      return "child" in node ? input : assumedEstimate(node, ANY_SIZE);
  }
}

function projected(input: Rows, values: readonly Expression[]): Estimate {
  const valueAt = (index: number): Expression => values[index] ?? TRUE;
  const sample = sampleOf(
    input.sample.certain,
    input.sample.isWhole,
    (index) => input.valuesOf(valueAt(index)),
    (index) => input.likelyValuesOf(valueAt(index)),
  );
  return estimateFrom(input.rows, sample, (index) => columnOf(valueAt(index), input), input.basis);
}

function united(inputs: readonly Estimate[]): Estimate {
  const rows = total(inputs.map((input) => input.rows));
  const column = (index: number): ColumnEstimate => {
    const columns = inputs.map((input) => input.column(index));
    const all = total(columns.map(({ distinct }) => distinct));
    const most = (end: keyof Amount): number => Math.max(...columns.map(({ distinct }) => distinct[end]));
    const ranges = columns.flatMap(({ range }) => range ?? []);
    const range =
      ranges.length === columns.length
        ? { min: Math.min(...ranges.map(({ min }) => min)), max: Math.max(...ranges.map(({ max }) => max)) }
        : undefined;
    const bytes = hull(columns.map((each) => each.bytes));
    const weighted =
      columns.reduce((sum, each, at) => sum + each.bytes.likely * (inputs[at]?.rows.likely ?? 0), 0) /
      rows.likely;
    // Constants tell the inputs apart, while other columns tend to share their values.
    const likely = most("max") <= 1 ? all.likely : Math.sqrt(most("likely") * all.likely);
    return {
      distinct: bounded(most("min"), all.max, likely),
      bytes: amount(bytes.min, bytes.max, weighted || bytes.likely),
      range,
      mayBeNull: columns.some(({ mayBeNull }) => mayBeNull),
      isPerFolder: columns.every(({ isPerFolder }) => isPerFolder),
      isPerInput: columns.every(({ distinct, isPerInput }) => distinct.max <= 1 || isPerInput),
      glimpse: columns.every(({ glimpse }) => glimpse === columns[0]?.glimpse)
        ? columns[0]?.glimpse
        : undefined,
    };
  };
  return estimateFrom(
    rows,
    joinedEndToEnd(inputs.map(({ sample }) => sample)),
    column,
    inputs.flatMap(({ basis }) => basis),
  );
}
