import { byIdentity } from "../../shared/engine/frames/values/fingerprints";
import type { Origin } from "../../shared/engine/reason";
import { lineFinder } from "./lines";

/** One origin for each line of an open document. It moves with its line, and so do the plans that name it. */
export class LineOrigins {
  private byLine: ({ readonly path: string; line: number } | undefined)[] = [];

  constructor(private readonly path: string) {}

  at(line: number): Origin {
    return (this.byLine[line] ??= byIdentity({ path: this.path, line }));
  }

  /** Takes all that has changed for one edit. A wrong guess costs only the reuse of some plans. */
  follow(before: string, after: string): void {
    const [lineBefore, lineAfter] = [lineFinder(before), lineFinder(after)];
    const added = lineAfter(after.length) - lineBefore(before.length);
    if (added === 0) return;
    let same = 0;
    while (before[same] === after[same]) same++;
    const first = lineBefore(same);
    this.byLine = this.byLine
      .slice(0, first)
      .concat(new Array<undefined>(Math.max(0, added)), this.byLine.slice(first + Math.max(0, -added)));
    this.byLine.forEach((origin, line) => origin && (origin.line = line));
  }
}
