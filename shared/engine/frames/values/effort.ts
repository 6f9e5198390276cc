import type { Environment } from "../../environment";
import { formatNumber } from "../../format";
import { checkpoint } from "../../interruption";
import type { Context } from "../../plan";
import { giveUp, type Reason } from "../../reason";
import { memoised } from "./memoised";

/** About a second. A step is one rewrite of a node, or one stage of one way to run a join. */
const MOST_STEPS = 400_000;
/** What a query takes beyond this comes out of the spare steps, which all queries of a file share. */
const OWN_STEPS = 40_000;
const SPARE_STEPS = 600_000;

export const TOO_LARGE: Reason = {
  text: `Planning takes more than the limit of ${formatNumber(MOST_STEPS)} steps for a query, or of ${formatNumber(SPARE_STEPS)} for all large queries of a file`,
  label: "past a limit",
  cause: { kind: "limit" },
};

const efforts = memoised<Environment, { left: number; spare: number }>(() => ({
  left: Infinity,
  spare: SPARE_STEPS,
}));

/** Plans one query within the limit. Only inside `attempt`. */
export function withinEffort<T>({ environment }: Context, work: () => T): T {
  const effort = efforts(environment);
  const { left } = effort;
  const allowed = (effort.left = Math.min(MOST_STEPS, OWN_STEPS + effort.spare));
  try {
    return work();
  } finally {
    effort.spare = Math.max(0, effort.spare - Math.max(0, allowed - effort.left - OWN_STEPS));
    effort.left = left;
  }
}

export function spend(context: Context, steps: number): void {
  checkpoint(steps);
  if ((efforts(context.environment).left -= steps) < 0) giveUp(TOO_LARGE);
}
