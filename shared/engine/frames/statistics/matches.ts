// How many rows of a join's sides likely meet. The keys that stand out in a sample are counted one by one.
import { times } from "../../data/amount";
import { sum } from "../../data/sum";
import type { Datum } from "../../data/types";
import type { Expression } from "../logical/expression";
import type { JoinKeys } from "../logical/join-keys";
import { followsFiles } from "./column-estimates";
import { FEWEST_MATCHES, likelyKeys, type Rows } from "./estimate";
import { tally } from "./sample";
import type { Both } from "./shared-keys";

export interface Matches {
  readonly pairs: number;
  /** The rows of each side that have a partner. */
  readonly matched: Both<number>;
}

/** By the keys alone. Each side has `counts` of them, and `shared` are on both. */
export function likelyMatches(
  keys: JoinKeys,
  sides: Both<Rows>,
  counts: Both<number>,
  shared: number,
): Matches {
  const left = frequenciesOf(keys.left, keys.nullSafe, sides[0], counts[0]);
  const right = frequenciesOf(keys.right, keys.nullSafe, sides[1], counts[1]);
  const frequent = [...new Set([...left.frequent, ...right.frequent])];
  const lefts = left.apartFrom(frequent, shared / counts[1]);
  const rights = right.apartFrom(frequent, shared / counts[0]);
  const others = Math.max(0, shared - frequent.filter((key) => lefts.of(key) * rights.of(key) >= 1).length);
  const matched = (own: Sizes, other: Sizes): number =>
    sum(frequent, (key) => own.of(key) * Math.min(1, other.of(key))) + times(own.usual, others);
  return {
    pairs:
      sum(frequent, (key) => lefts.of(key) * rights.of(key)) +
      times(times(lefts.usual, rights.usual), others),
    matched: [matched(lefts, rights), matched(rights, lefts)],
  };
}

interface Frequencies {
  readonly frequent: readonly Datum[];
  /** `chance` is that of having one of these keys where the sample lacks it. */
  apartFrom(keys: readonly Datum[], chance: number): Sizes;
}

/** The rows of each of some keys, and those of a usual one among the rest. */
interface Sizes {
  of(key: Datum): number;
  readonly usual: number;
}

function frequenciesOf(
  keys: readonly Expression[],
  nullSafe: readonly boolean[],
  input: Rows,
  distinct: number,
): Frequencies {
  const { rows, sample } = input;
  const strict = keys.filter((_, index) => !nullSafe[index]).map(input.likelyValuesOf);
  const values = likelyKeys(keys, input).filter((_, row) => strict.every((cells) => cells[row] !== null));
  const isFair = keys.length > 0 && (sample.isWhole || !keys.some((key) => followsFiles(key, input)));
  const counts = tally(isFair ? values : []);
  const scale = rows.likely / sample.size;
  const least = Math.max(scale > 1 ? FEWEST_MATCHES : 2, (FEWEST_MATCHES * sample.size) / distinct);
  const isAllSeen = scale <= 1 && counts.size > 0 && !values.includes(undefined);
  const rowsOf = (key: Datum): number | undefined => {
    const count = counts.get(key) ?? 0;
    return count >= least || isAllSeen ? count * scale : undefined;
  };
  const hasNull = values.length < sample.size;
  return {
    frequent: [...counts].flatMap(([key, count]) => (count >= least ? [key] : [])),
    apartFrom(apart, chance) {
      const measured = apart.flatMap((key) => rowsOf(key) || []);
      const rest = (hasNull ? values.length * scale : rows.likely) - sum(measured, (each) => each);
      const usual = Math.max(0, rest) / Math.max(1, distinct - measured.length - Number(hasNull));
      return { usual, of: (key) => rowsOf(key) ?? usual * (counts.has(key) ? 1 : Math.min(1, chance)) };
    },
  };
}
