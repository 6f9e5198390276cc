import type { Dataset } from "./dataset";
import { maxRowsOf } from "./frames/logical/distinct-keys";
import { sourceOfRdd } from "./rdd/rdd";

export interface Weight {
  readonly bytes: number;
  readonly elements: number;
}

/** How much the sources of a dataset hold, as far as that is known. `follows` says how far up to look. */
export function weightOf(dataset: Dataset, follows: (step: Dataset) => boolean = () => true): Weight {
  let [bytes, elements] = [0, 0];
  const lineage = new Set([dataset]);
  for (const step of lineage) {
    if (!follows(step)) continue;
    if (step.kind === "frame") {
      const { scans, plan } = step.query;
      bytes += scans.reduce((total, { scan }) => total + (scan.bytes ?? 0), 0);
      elements += scans.length === 0 && maxRowsOf(plan) < Infinity ? maxRowsOf(plan) : 0;
      continue;
    }
    const source = sourceOfRdd(step);
    if (source?.kind === "collection") elements += source.length.kind === "known" ? source.length.value : 0;
    else if (source) bytes += (source.kind === "splits" ? source.splits : source.request).input.totalBytes;
    for (const parent of step.parents) lineage.add(parent);
  }
  return { bytes, elements };
}
