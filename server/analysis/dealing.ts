import { dealingIds, lastingId } from "../../shared/engine/frames/values/identities";
import { ensured } from "../../shared/engine/maps";
import type { PlanMemory } from "../../shared/engine/plan-memory";
import type { CallSite } from "../source/call-site";

/**
 * Runs a job so that each call gets the ids that a call of the same text got before the last edit. A DataFrame
 * that the edit does not touch then has the same plan down to its ids, and need not be planned again.
 */
export function withEarlierIds<T>(memory: PlanMemory | undefined, present: () => CallSite, run: () => T): T {
  if (!memory) return run();
  const hands = new Map<CallSite, number[]>();
  const dealt = new Map<number[], number>();
  return dealingIds(() => {
    const site = present();
    const { file, span } = site;
    const hand = ensured(hands, site, () =>
      memory.recall<number[]>(file.text.slice(span.start, span.end), () => []),
    );
    const index = dealt.get(hand) ?? 0;
    dealt.set(hand, index + 1);
    return (hand[index] ??= lastingId());
  }, run);
}
