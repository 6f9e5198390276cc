import type { Count } from "../../../shared/engine/count";
import { formatNumber, plural } from "../../../shared/engine/format";
import type { FileAnalysis } from "../../analysis/file-analysis";
import { sameAs } from "../../presentation/same-as";

/** How much of some jobs has numbers. A range and an estimate count as numbers. */
export interface Coverage {
  readonly datasets: Share;
  readonly actions: Share;
  /** Of the datasets without a number, those that read "same as df". */
  readonly sameAsParameter: number;
}

export interface Share {
  readonly known: number;
  readonly total: number;
}

const NONE: Share = { known: 0, total: 0 };
export const NO_COVERAGE: Coverage = { datasets: NONE, actions: NONE, sameAsParameter: 0 };

export function hasNumber(count: Count): boolean {
  return count.kind !== "unknown" || count.likely !== undefined;
}

export function coverageOf({ datasets, actions, queries }: FileAnalysis): Coverage {
  const shareOf = (counts: readonly (readonly Count[])[]): Share => ({
    known: counts.filter((each) => each.every(hasNumber)).length,
    total: counts.length,
  });
  return {
    datasets: shareOf(datasets.map(({ results }) => results.map(({ partitions }) => partitions))),
    actions: shareOf([...actions, ...queries].map(({ results }) => results.map(({ tasks }) => tasks))),
    sameAsParameter: datasets.filter(sameAs).length,
  };
}

export function totalCoverage(first: Coverage, second: Coverage): Coverage {
  const add = (one: Share, other: Share): Share => ({
    known: one.known + other.known,
    total: one.total + other.total,
  });
  return {
    datasets: add(first.datasets, second.datasets),
    actions: add(first.actions, second.actions),
    sameAsParameter: first.sameAsParameter + second.sameAsParameter,
  };
}

export function isComplete({ datasets, actions }: Coverage): boolean {
  return datasets.known === datasets.total && actions.known === actions.total;
}

/** "12 of 92 datasets and 3 of 20 actions". */
export function describeCoverage({ datasets, actions }: Coverage): string {
  const part = ({ known, total }: Share, noun: string): string =>
    `${formatNumber(known)} of ${plural(total, noun)}`;
  if (actions.total === 0) return part(datasets, "dataset");
  return `${part(datasets, "dataset")} and ${part(actions, "action")}`;
}
