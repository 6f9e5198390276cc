import { mayBeAdaptive, type SqlConf } from "../../../shared/engine/frames/conf/settings";
import { conjunctsOf } from "../../../shared/engine/frames/logical/expression-walks";
import type { Plan, PlanOf } from "../../../shared/engine/frames/logical/plan";
import { canonicalOf, childrenOf, subqueriesOf } from "../../../shared/engine/frames/logical/plan-walks";
import { plannerFor } from "../../../shared/engine/frames/physical/planner";
import { shapeOf } from "../../../shared/engine/frames/physical/steps";
import type { Scan } from "../../../shared/engine/frames/scans/relation";
import { scannedBy } from "../../../shared/engine/frames/statistics/estimates";
import { scanOf } from "../../../shared/engine/frames/statistics/scan-request";
import { hashOf, newId } from "../../../shared/engine/frames/values/identities";
import { memoised } from "../../../shared/engine/frames/values/memoised";
import { lazy } from "../../../shared/engine/lazy";
import { BoundedMap, ensured } from "../../../shared/engine/maps";
import type { Openness } from "../../../shared/protocol/simulation/result";
import { NotKnown } from "../../machine/signals";
import { runAggregate } from "./aggregates";
import { circumstancesOf } from "./circumstances";
import { MAY_NOT_SHUFFLE, shuffled } from "./exchanges";
import { runJoin } from "./joins";
import { lacking } from "./lacks";
import { runLocal, runRange, runRdd, runStored } from "./leaves";
import { filtered, projected, runCoalesce, runExpand, runGenerate, runSample, runUnion } from "./narrow";
import { runLimit, runSort } from "./ordering";
import type { FrameHost, Run } from "./run";
import { scanTable } from "./scans";
import { firstStage, withDoubt, type Table } from "./table";
import { runObjects } from "./typed-steps";
import { runWindow } from "./windows";

/** Tables are kept for later queries, until there are this many. */
const MOST_KEPT_TABLES = 100;

const PRUNED: Openness = {
  aspect: "placement",
  why: "Spark may skip folders that are read here, by the join's other side",
};

/** The scans that have been read, which no function of the job's can change. */
export type ScanCache = WeakMap<Scan, Table>;

/** Runs optimised plans under a session's settings. */
export function runUnder(
  conf: SqlConf,
  host: FrameHost,
  scans: ScanCache,
  isAdaptive = mayBeAdaptive(conf),
): Run {
  const tables = new BoundedMap<number, Table>(MOST_KEPT_TABLES);
  const run: Run = {
    ...host,
    conf,
    isAdaptive,
    around: circumstancesOf(conf),
    planner: plannerFor(conf, false),
    unadapted: lazy(() => (isAdaptive ? runUnder(conf, host, scans, false) : run)),
    tableOf: (node) => ensured(tables, identityOf(node), () => runStep(node, run, scans)),
  };
  return run;
}

const serialOf = memoised<object, number>(newId);

/** Equal for plans with the same rows. The planner's own key does not see all the values of a local table. */
const identityOf: (node: Plan) => number = memoised((node) =>
  hashOf([
    canonicalOf(node),
    node.kind === "local" && serialOf(node.exact ?? node),
    ...[...childrenOf(node), ...subqueriesOf(node).map(({ plan }) => plan)].map(identityOf),
  ]),
);

function runStep(node: Plan, run: Run, scans: ScanCache): Table {
  const scanned = scannedBy(node, run.conf);
  if (scanned) {
    const { relation } = scanned;
    const conjuncts = node.kind === "filter" ? conjunctsOf(node.condition) : [];
    const isSettled = scanned.scan.partitions.kind === "exact" || !relation.dynamic?.length;
    const scan = isSettled ? scanned.scan : scanOf({ ...relation, dynamic: [] }, conjuncts, run.conf);
    const table = scans.get(scan) ?? scanTable(relation, scan, run);
    if (!table.partial) scans.set(scan, table);
    const read = withDoubt(table, isSettled ? undefined : PRUNED);
    return node.kind === "filter" ? filtered(node, read, run) : read;
  }
  switch (node.kind) {
    case "local":
      return runLocal(node, run);
    case "one-row":
      return {
        sizes: [1],
        stage: firstStage("one row", [1]),
        column: () => ({ type: { kind: "null" }, cells: [null] }),
      };
    case "range":
      return runRange(node, run);
    case "rdd":
      return runRdd(node, run);
    case "stored":
      return runStored(node, run);
    case "project":
      return projected(node, run.tableOf(node.child), run);
    case "filter":
      return filtered(node, run.tableOf(node.child), run);
    case "generate":
      return runGenerate(node, run);
    case "expand":
      return runExpand(node, run);
    case "sample":
      return runSample(node, run);
    case "aggregate":
      return runAggregate(node, run);
    case "window":
      return runWindow(node, run);
    case "sort":
      return runSort(node, run);
    case "limit":
    case "offset":
      return runLimit(node, run);
    case "coalesce":
      return runCoalesce(node, run);
    case "repartition":
      return runRepartition(node, run);
    case "objects":
      return runObjects(node, run);
    case "join":
      return runJoin(node, run);
    case "union":
      return runUnion(node, run);
    // The limit that it was pushed down from takes the rows.
    case "local-limit":
    case "write":
      return run.tableOf(node.child);
    case "unseen":
      return withDoubt(run.tableOf(node.child), { aspect: "content", why: node.reason.text });
    default:
      throw new NotKnown(
        "reason" in node && node.reason ? node.reason : lacking(`A step of the kind ${node.kind}`),
      );
  }
}

/** Spark drops a repartition whose rows are spread so already, but adaptive execution may keep it. */
function runRepartition(node: PlanOf<"repartition">, run: Run): Table {
  const input = run.tableOf(node.child);
  const shape = shapeOf(node, run.conf);
  const kept = run.planner.plan(node).all.map(({ repartition }) => repartition === node);
  const isNeeded = kept[0] || (run.isAdaptive && shape.origin === "number");
  const table = isNeeded ? shuffled(node.child, input, shape, run) : input;
  const mayBeDropped = run.isAdaptive && !kept[0] && isNeeded && !node.isRoot;
  return withDoubt(table, mayBeDropped ? MAY_NOT_SHUFFLE : undefined);
}
