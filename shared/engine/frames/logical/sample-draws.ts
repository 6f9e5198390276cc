import { behaves, type SqlConf } from "../conf/settings";
import { newId } from "../values/identities";

/** Two samples of one plan keep the same rows only if they draw alike. */
export interface Draw {
  /** Absent where Spark picks one, or it is not known. */
  readonly seed?: string;
  readonly id: number;
  /** The share of the rows that the earlier parts of a `randomSplit` take. */
  readonly from: number;
}

export function newDraw(seed?: string, from = 0): Draw {
  return { seed, from, id: newId() };
}

/** For a call without a seed. Late releases pick one only when the sample runs. */
export function unseededDraw(conf: SqlConf): Draw {
  return behaves(conf, "unseededSamplesAreEqual") ? { from: 0, id: 0 } : newDraw();
}
