import { setImmediate } from "node:timers/promises";
import { interruptibly } from "../../shared/engine/interruption";
import type { Unread } from "./inbox";

/** An analysis this short is not worth starting over. */
const BRIEF_MS = 50;
/** One that has been put off for so long no longer gives way to other documents. */
const PATIENCE_MS = 5000;

export interface Documents {
  unread(): readonly Unread[];
  isAnalysed(uri: string): boolean;
  analyse(uri: string): void;
}

/** Shares the thread among documents: a slow analysis gives way to quicker ones and to its own next edit. */
export class Turns {
  /** What each document's last analysis took, or its longest attempt since. */
  private readonly costs = new Map<string, number>();
  private readonly waiting = new Set<{ readonly uri: string }>();

  constructor(private readonly documents: Documents) {}

  /** Ends once the document is analysed, or with what `checkWanted` throws. */
  async take(uri: string, checkWanted: () => void): Promise<void> {
    const [ticket, since] = [{ uri }, performance.now()];
    this.waiting.add(ticket);
    try {
      for (checkWanted(); !this.documents.isAnalysed(uri) && !this.attempt(uri, since); checkWanted())
        await setImmediate();
    } finally {
      this.waiting.delete(ticket);
    }
  }

  forget(uri: string): void {
    this.costs.delete(uri);
  }

  private attempt(uri: string, waitingSince: number): boolean {
    const start = performance.now();
    const cost = (): number => Math.max(this.costs.get(uri) ?? 0, performance.now() - start);
    const isPatient = start - waitingSince < PATIENCE_MS;
    const isDone = interruptibly(
      () => this.mustGiveWay(uri, cost(), isPatient),
      () => this.documents.analyse(uri),
    );
    this.costs.set(uri, isDone ? performance.now() - start : cost());
    return isDone;
  }

  /** The factor of two keeps the work that is thrown away in proportion, where several are slow. */
  private mustGiveWay(uri: string, cost: number, isPatient: boolean): boolean {
    const unread = this.documents.unread();
    if (cost > BRIEF_MS && unread.some((each) => each.uri === uri && each.isEdit)) return true;
    const isQuicker = (other: string): boolean =>
      this.documents.isAnalysed(other) || cost > 2 * (this.costs.get(other) ?? 0) + BRIEF_MS;
    return isPatient && [...unread, ...this.waiting].some((each) => each.uri !== uri && isQuicker(each.uri));
  }
}
