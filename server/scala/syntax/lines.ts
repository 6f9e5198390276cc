import { endOfLine } from "./tokens/characters";

/** Gives the 1-based line of an offset. LF, CRLF and a lone CR each end a line. */
export function lineFinder(text: string): (offset: number) => number {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= lineStarts(text);
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let end = endOfLine(text, 0); end < text.length; end = endOfLine(text, end)) {
    end += text.startsWith("\r\n", end) ? 2 : 1;
    starts.push(end);
  }
  return starts;
}
