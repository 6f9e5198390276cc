import type { DecodedColumn, Stored } from "../files/file-data";
import { sum } from "./sum";

/** With fewer single values than this, the lack of any pair may be chance. */
const FEW_SINGLES = 100;

/** One file's part in an estimate. */
export interface Sighting {
  readonly column: DecodedColumn;
  /** Those of the whole file. */
  readonly rows: number;
}

/** The likely number of different values, nulls aside, among `rows` rows. */
export function likelyDistinct(sightings: readonly Sighting[], rows: number): number | undefined {
  const [first] = sightings;
  if (!first) return undefined;
  const ofAll = estimate(sightings, rows);
  // Files that start alike seem to have shown all their values, though each alone has not.
  const ofOne = sightings.length > 1 ? estimate([first], first.rows) : 0;
  return ofOne > ofAll ? Math.sqrt(ofOne * ofAll) : ofAll;
}

/**
 * Chao's estimator for a finite population: the values met once and twice tell how many were never met.
 * Runs are counted and not rows, so that a sorted column is not taken for one that has shown all its values.
 */
function estimate(sightings: readonly Sighting[], rows: number): number {
  const rate = Math.min(...sightings.map(({ column }) => column.rate));
  const decoded = sum(sightings, ({ column }) => column.rows);
  const share = decoded / Math.max(decoded, rows);
  const runs = mergedRuns(sightings, rate);
  let [met, singles, pairs] = [0, 0, 0];
  for (const count of runs.values()) {
    if (count > 0) met++;
    if (count === 1) singles++;
    if (count === 2) pairs++;
  }
  const evidence = 2 * pairs + (singles < FEW_SINGLES ? 2 : 0) + (singles * share) / (1 - share);
  const unmet = share === 1 || singles === 0 ? 0 : (singles * (singles - 1)) / evidence;
  const named = runs.size / rate;
  // There are no more values than runs.
  const changes = sum(sightings, ({ column }) => column.changes);
  const allRuns =
    changes / share + sightings.length * Math.max(1, rows / sum(sightings, (each) => each.rows));
  return Math.max(named, Math.min((met + unmet) / rate, allRuns, dictionaryCeiling(sightings, named, rows)));
}

function mergedRuns(sightings: readonly Sighting[], rate: number): Map<Stored, number> {
  const merged = new Map<Stored, number>();
  for (const { column } of sightings) {
    column.tally.forEach(
      ({ rank, runs }, value) => rank < rate && merged.set(value, (merged.get(value) ?? 0) + runs),
    );
  }
  return merged;
}

/** Where files name all their values, others add to them only as far as these added to each other. */
function dictionaryCeiling(sightings: readonly Sighting[], named: number, rows: number): number {
  if (!sightings.every(({ column }) => column.isClosed)) return Infinity;
  const apart = sum(sightings, ({ column }) => column.tally.size / column.rate);
  const typical = apart / sightings.length;
  const novelty = apart > typical ? Math.min(1, Math.max(0, (2 * (named - typical)) / (apart - typical))) : 1;
  return named * Math.max(1, rows / sum(sightings, (each) => each.rows)) ** novelty;
}
