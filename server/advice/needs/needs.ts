import type { Dataset } from "../../../shared/engine/dataset";
import { plural } from "../../../shared/engine/format";
import type { Context } from "../../../shared/engine/plan";
import { describeSource, keyOfReason, type Origin, type Reason } from "../../../shared/engine/reason";
import type { NeedKind } from "../../../shared/protocol/messages";
import { originOfCall } from "../../source/call-site";
import type { Prediction } from "../../workspace/workspace";
import { coverageOf, NO_COVERAGE, totalCoverage, type Coverage } from "./coverage";
import { gapsOf, holdersOf, type Gap, type Holder } from "./gaps";
import { CLUSTER, hiveTable, oneProgram, wantedFor, type Wanted } from "./steps";

/** Something that would settle unknowns, or narrow ranges. */
export interface Need {
  readonly kind: NeedKind;
  readonly title: string;
  readonly why?: string;
  /** Absent where nothing that the user can give would settle it. */
  readonly step?: string;
  /** The options, names, paths or tables. */
  readonly subjects: readonly string[];
  /** How many calls wait for it. */
  readonly datasets: number;
  readonly actions: number;
  /** Where it is first met in each file. */
  readonly places: readonly Origin[];
  /** One for each subject. */
  readonly reasons: readonly Reason[];
}

interface Tally {
  readonly wanted: Wanted;
  readonly reasons: Map<string, Reason>;
  readonly places: Origin[];
  dataset: number;
  action: number;
}

/** Gathers the needs of any number of files, and keeps none of their analyses. */
export class Needs {
  coverage: Coverage = NO_COVERAGE;
  /** The datasets without a number that no step would settle. */
  beyondReach = 0;
  /** "Spark 3.5 (build.sbt)". Modules may differ. */
  readonly versions = new Set<string>();
  private readonly tallies = new Map<string, Tally>();

  add({ analysis, inputs }: Prediction): this {
    const { file, contexts, datasets, queries, entryPoints, callingClasses = [] } = analysis;
    const { value, source } = inputs.environment.sparkVersion;
    if (contexts.length + datasets.length + queries.length > 0)
      this.versions.add(`Spark ${value} (${describeSource(source)})`);
    this.coverage = totalCoverage(this.coverage, coverageOf(analysis));
    const holders = holdersOf(analysis);
    for (const gap of gapsOf(analysis)) this.addGap(gap, entryPoints.length > 0 ? file.path : "", holders);
    const assumed = contexts.find(({ results }) => results.some(isAssumed));
    if (assumed) this.tallyFor(CLUSTER, originOfCall(assumed.site));
    const mixed = datasets.filter(({ results }) => isPartlyKnown(results));
    if (callingClasses.length > 1)
      for (const { site } of mixed) this.tallyFor(oneProgram(callingClasses), originOfCall(site)).dataset++;
    return this;
  }

  /** Those with a step, the most useful first, and then the others. */
  list(): Need[] {
    const weight = ({ step, datasets, actions }: Need): number => (step ? 1e9 : 0) + datasets + actions;
    return [...this.tallies.values()].map(needOf).sort((first, second) => weight(second) - weight(first));
  }

  private addGap(
    { site, about, reasons, isUnknown }: Gap,
    job: string,
    holders: ReadonlyMap<string, Holder>,
  ): void {
    const tallies = new Set<Tally>();
    for (const reason of reasons) {
      const holder = holders.get(keyOfReason(reason));
      const wanted = (about === "query" && hiveTable(reason)) || wantedFor(reason, job, holder);
      const { cause, origin } = reason;
      const own = cause?.kind === "value" ? cause.origin : cause?.kind === "parameter" ? origin : undefined;
      const tally = this.tallyFor(wanted, holder?.origin ?? own ?? originOfCall(site));
      if (!tally.reasons.has(wanted.subject)) tally.reasons.set(wanted.subject, reason);
      tallies.add(tally);
    }
    for (const tally of tallies) tally[about === "dataset" ? about : "action"]++;
    if (about === "dataset" && isUnknown && [...tallies].some(({ wanted }) => !wanted.step))
      this.beyondReach++;
  }

  private tallyFor(wanted: Wanted, place: Origin): Tally {
    const key = `${wanted.kind} ${wanted.key}`;
    const tally: Tally = this.tallies.get(key) ?? {
      wanted,
      reasons: new Map(),
      places: [],
      dataset: 0,
      action: 0,
    };
    this.tallies.set(key, tally);
    if (!tally.places.some(({ path }) => path === place.path)) tally.places.push(place);
    return tally;
  }
}

function isPartlyKnown(results: readonly Dataset[]): boolean {
  return new Set(results.map(({ partitions }) => partitions.kind === "unknown")).size > 1;
}

function isAssumed({ master }: Context): boolean {
  return master.source.kind === "assumed";
}

function needOf({ wanted, reasons, places, dataset, action }: Tally): Need {
  const subjects = [...reasons.keys()].filter((subject) => subject !== "");
  return {
    kind: wanted.kind,
    title: wanted.title(subjects),
    why: wanted.why,
    step: wanted.step?.(subjects),
    subjects,
    datasets: dataset,
    actions: action,
    places,
    reasons: [...reasons.values()],
  };
}

/** "12 datasets, 1 action". */
export function describeReach({ datasets, actions }: Pick<Need, "datasets" | "actions">): string {
  const parts = [
    ...(datasets > 0 ? [plural(datasets, "dataset")] : []),
    ...(actions > 0 ? [plural(actions, "action")] : []),
  ];
  return parts.join(", ") || "local[*] is assumed";
}
