// What the groups of an aggregate or a window likely hold, by the few of their rows that a sample has.
import { sum } from "../../data/sum";
import { append } from "../../maps";
import type { Expression } from "../logical/expression";
import { distinctOf, followsFiles } from "./column-estimates";
import { FEWEST_MATCHES, likelyKeys, type Rows } from "./estimate";
import { normalNoise } from "./sample";

export interface Group {
  /** Its rows in the sample. */
  readonly members: readonly number[];
  /** Its likely rows in all. */
  readonly size: number;
}

/** Twice the matches that tell a share, since among many groups some have that many by chance. */
export const TELLING_MEMBERS = 2 * FEWEST_MATCHES;

/** The group of each sampled row. Its size is drawn as that of any group, or of any row's, which tends to be larger. */
export function likelyGroups(keys: readonly Expression[], input: Rows, drawn: "group" | "row"): Group[] {
  const { rows, sample } = input;
  const values = likelyKeys(keys, input);
  const byKey = new Map<unknown, number[]>();
  values.forEach((key, row) => append(byKey, key === undefined ? {} : key, row));
  const scale = rows.likely / sample.size;
  const isFair = !values.includes(undefined) && !keys.some((key) => followsFiles(key, input));
  const distinct = distinctOf(keys, input).likely;
  const usual = sample.size / distinct;
  // Where all groups have about so many sampled rows, one stands out only by having far more.
  const telling =
    usual > TELLING_MEMBERS * FEWEST_MATCHES
      ? 1
      : Math.max(TELLING_MEMBERS, usual + FEWEST_MATCHES * Math.sqrt(usual));
  const isTelling = ({ length }: readonly number[]): boolean => isFair && (scale <= 1 || length >= telling);
  const small = [...byKey.values()].filter((members) => !isTelling(members));
  const count = Math.max(small.length, distinct - (byKey.size - small.length));
  const mean = (scale * sum(small, ({ length }) => length)) / count;
  // How often two sampled rows share a group tells how much the sizes vary.
  const pairs = isFair ? (scale ** 2 * sum(small, ({ length }) => length * (length - 1))) / count : 0;
  const spread = Math.sqrt(Math.log(Math.max(1 + (mean - 1) / mean ** 2, (pairs + mean) / mean ** 2, 1)));
  const groups = new Array<Group>(sample.size);
  for (const members of byKey.values()) {
    const size = isTelling(members)
      ? members.length * scale
      : Math.max(
          members.length,
          mean *
            Math.exp(
              spread * normalNoise(members[0] ?? 0, 1) + ((drawn === "row" ? 1 : -1) * spread ** 2) / 2,
            ),
        );
    const group = { members, size: Math.max(1, Math.round(size)) };
    for (const row of members) groups[row] = group;
  }
  return groups;
}
