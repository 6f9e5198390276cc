import type { Amount } from "../../data/amount";
import type { Expression } from "../logical/expression";
import { isFixedWidth } from "../values/data-types";
import { columnOf, distinctOf } from "./column-estimates";
import { bounded, type Rows } from "./estimate";
import { tally } from "./sample";

// Where nothing of a column has been seen, what the job does with it says more than its type.

/** Whether no sample, footer or folder tells how many values this has. */
export function isGuessed(key: Expression, input: Rows): boolean {
  const { distinct, range, isPerFolder, isUnique, glimpse } = columnOf(key, input);
  return (
    !range &&
    !isPerFolder &&
    !isUnique &&
    !glimpse?.() &&
    distinct.max >= input.rows.likely &&
    input.likelyValuesOf(key).every((value) => value === undefined)
  );
}

/** The keys of one side of a join. Each row of the larger side is taken to match one of the smaller. */
export function joinedKeys(keys: readonly Expression[], own: Rows, other: Rows): Amount {
  const distinct = distinctOf(keys, own);
  const fewest = Math.min(own.rows.likely, other.rows.likely);
  return fewest > 0 && keys.some((key) => isGuessed(key, own))
    ? bounded(distinct.min, distinct.max, fewest)
    : distinct;
}

/** A column that a write is partitioned by is taken to have no more values than this. */
const ASSUMED_FOLDERS = 30;

/** The folders that `partitionBy` makes. */
export function folderValues(columns: readonly Expression[], input: Rows): Amount {
  const { min: fewest, max, likely } = distinctOf(columns, input);
  const sharing = columns.filter((each) => mayShareFolder(each, input)).length;
  const min = Math.max(Math.ceil(fewest / 2 ** sharing), columns.length === 1 ? fewest - 1 : 0);
  const most = columns.reduce(
    (product, each) =>
      product * (isGuessed(each, input) ? ASSUMED_FOLDERS : columnOf(each, input).distinct.likely),
    1,
  );
  return bounded(min, max, columns.some((each) => isGuessed(each, input)) ? Math.min(likely, most) : likely);
}

/** An empty text shares the folder of null. It may be among the values that the footers count and the sample lacks. */
function mayShareFolder(column: Expression, input: Rows): boolean {
  const [{ mayBeNull, distinct }, seen] = [columnOf(column, input), tally(input.valuesOf(column))];
  return mayBeNull && !isFixedWidth(column.type) && (seen.has("") || seen.size < distinct.min);
}

/** For the working of a write. */
export function describeGuessedFolders(columns: readonly Expression[], input: Rows): string[] {
  return columns.some((each) => isGuessed(each, input))
    ? [`a partition column whose values were not seen is assumed to have ${ASSUMED_FOLDERS}`]
    : [];
}
