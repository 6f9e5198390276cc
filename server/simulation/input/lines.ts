const FIRST_WINDOW = 64 * 1024;
const LARGEST_USUAL_WINDOW = 1024 * 1024;
const LF = 0x0a;
const CR = 0x0d;

/** Bytes to cut into lines. */
export interface ByteSource {
  /** How far it may be read. */
  readonly readable: number;
  /** False where the file goes on past `readable`. */
  readonly isWhole: boolean;
  read(offset: number, length: number): Buffer;
}

export interface Line {
  readonly offset: number;
  readonly text: string;
}

interface Ending {
  readonly at: number;
  readonly length: number;
}

/**
 * The lines that Hadoop's LineRecordReader gives for the split [start, end), read a window at a time.
 * Returns false if the source ran out before they did.
 */
export function* linesOfSplit(source: ByteSource, start: number, end: number, delimiter?: Buffer): Generator<Line, boolean> {
  const lastOffset = end + (delimiter?.length ?? 1) - 1;
  let offset = start;
  let ownsLine = start === 0;
  let windowSize = FIRST_WINDOW;
  while (offset <= lastOffset) {
    const window = source.read(offset, Math.max(0, Math.min(windowSize, source.readable - offset)));
    const isLast = window.length < windowSize;
    const nextEnding = delimiter ? delimiterFinder(window, delimiter) : lineEndFinder(window, isLast && source.isWhole);
    let from = 0;
    for (let ending = nextEnding(from); ending; ending = nextEnding(from)) {
      if (ownsLine) yield lineAt(offset + from, window.toString("utf8", from, ending.at));
      ownsLine = true;
      from = ending.at + ending.length;
      if (offset + from > lastOffset) return true;
    }
    if (isLast) {
      const rest = ownsLine && source.isWhole && lineAt(offset + from, window.toString("utf8", from));
      if (rest && rest.text !== "") yield rest;
      return source.isWhole;
    }
    offset += from;
    if (from === 0 || windowSize < LARGEST_USUAL_WINDOW) windowSize *= 4;
  }
  return true;
}

function lineAt(offset: number, text: string): Line {
  return { offset, text: offset === 0 ? text.replace(/^\ufeff/, "") : text };
}

function delimiterFinder(window: Buffer, delimiter: Buffer): (from: number) => Ending | undefined {
  return (from) => {
    const at = window.indexOf(delimiter, from);
    return at < 0 ? undefined : { at, length: delimiter.length };
  };
}

/** Remembers the next LF and CR, so that a file without one of them is searched for it only once. */
function lineEndFinder(window: Buffer, endsFile: boolean): (from: number) => Ending | undefined {
  let feed = window.indexOf(LF);
  let carriageReturn = window.indexOf(CR);
  return (from) => {
    if (feed >= 0 && feed < from) feed = window.indexOf(LF, from);
    if (carriageReturn >= 0 && carriageReturn < from) carriageReturn = window.indexOf(CR, from);
    if (carriageReturn < 0 || (feed >= 0 && feed < carriageReturn)) return feed < 0 ? undefined : { at: feed, length: 1 };
    const feedMayFollow = carriageReturn === window.length - 1 && !endsFile;
    return feedMayFollow ? undefined : { at: carriageReturn, length: feed === carriageReturn + 1 ? 2 : 1 };
  };
}
