import type { Count } from "../../../shared/engine/count";
import type { Dataset } from "../../../shared/engine/dataset";
import { nodesOf } from "../../../shared/engine/frames/logical/plan-walks";
import { keyOfReason, type Origin, type Reason } from "../../../shared/engine/reason";
import type { FileAnalysis } from "../../analysis/file-analysis";
import { sameAs } from "../../presentation/same-as";
import type { CallSite } from "../../source/call-site";
import { hasNumber } from "./coverage";

/** A call that lacks something. */
export interface Gap {
  readonly site: CallSite;
  /** A query is a statement of a Hive script, in which nothing can be assumed. */
  readonly about: "dataset" | "action" | "query";
  readonly reasons: readonly Reason[];
  /** False where it has a range, which the missing input would narrow. */
  readonly isUnknown: boolean;
}

/** What a user can supply. Other ranges come from the data, which only a run shows. */
const SUPPLIED = [
  "argument",
  "environment",
  "property",
  "value",
  "cluster-size",
  "remote-input",
  "unknown-table",
];

export function gapsOf({ datasets, actions, queries }: FileAnalysis): Gap[] {
  return [
    ...datasets
      .filter((observed) => sameAs(observed) === undefined)
      .flatMap(({ site, results }) =>
        gapAt(
          site,
          "dataset",
          results.map((each) => [each.partitions, each]),
        ),
      ),
    ...actions.flatMap(({ site, results }) =>
      gapAt(
        site,
        "action",
        results.map((each) => [each.tasks, each.dataset]),
      ),
    ),
    ...queries.flatMap(({ site, results }) =>
      gapAt(
        site,
        "query",
        results.map((each) => [each.tasks]),
      ),
    ),
  ];
}

const MOST_RESULTS = 50;

function gapAt(site: CallSite, about: Gap["about"], results: readonly [Count, Dataset?][]): Gap[] {
  const reasons = results.slice(0, MOST_RESULTS).flatMap(([count, dataset]) => reasonsOf(count, dataset));
  const isUnknown = results.some(([count]) => !hasNumber(count));
  return reasons.length > 0 ? [{ site, about, reasons, isUnknown }] : [];
}

/** A count names one reason, but a query needs each of its inputs. */
export function reasonsOf(count: Count, dataset?: Dataset): Reason[] {
  if (count.kind === "exact") return [];
  const ofInputs = dataset?.kind === "frame" ? inputReasons(dataset) : [];
  const isOpen = !hasNumber(count);
  const supplied = [...new Set([count.reason, ...ofInputs])].filter(
    ({ cause }) => SUPPLIED.includes(cause?.kind ?? "") || (isOpen && cause?.kind === "parameter"),
  );
  // A reason without a cause, such as adaptive execution, leaves a count open only where an input is.
  const follows = supplied.includes(count.reason) || (supplied.length > 0 && !count.reason.cause);
  return isOpen && !follows ? [count.reason, ...supplied] : supplied;
}

/** A variable whose partitions the user can state, where nothing else would settle them. */
export interface Holder {
  readonly name: string;
  readonly origin: Origin;
}

/** For each reason, by its key, the first variable that it leaves without a number. */
export function holdersOf({ datasets }: FileAnalysis): ReadonlyMap<string, Holder> {
  const holders = new Map<string, Holder>();
  for (const { name, site, results } of datasets.toReversed()) {
    for (const { partitions } of results) {
      if (name === undefined || partitions.kind !== "unknown") continue;
      const { cause, remedy } = partitions.reason;
      if (remedy === undefined && [undefined, "unsupported", "limit"].includes(cause?.kind))
        holders.set(keyOfReason(partitions.reason), { name, origin: site.file.originAt(site.span.start) });
    }
  }
  return holders;
}

function inputReasons({ plan, query }: Dataset & { kind: "frame" }): Reason[] {
  return [
    ...nodesOf(plan).flatMap((node) => (node.kind === "unknown" ? node.reason : [])),
    ...query.scans.flatMap(({ scan: { partitions } }) =>
      partitions.kind === "exact" ? [] : partitions.reason,
    ),
  ];
}
