/** A place in a source or configuration file. */
export interface Origin {
  readonly path: string;
  /** In a notebook: 1-based among all cells. */
  readonly cell?: number;
  /** 1-based, within the cell if there is one. */
  readonly line: number;
}

export function isSameOrigin(first: Origin, second: Origin): boolean {
  return first.line === second.line && first.cell === second.cell && first.path === second.path;
}

/** Places in other files, by the words that stand for them in a text. */
export type Places = ReadonlyMap<string, Origin>;

let reader: { readonly path: string; readonly places: Map<string, Origin> } | undefined;

/** Makes text for someone who is looking at one file, so that a place in any other is given by name. */
export function seenFrom<T>(path: string, makeText: () => T): { text: T; places: Places } {
  const [outer, places] = [reader, new Map<string, Origin>()];
  reader = { path, places };
  try {
    return { text: makeText(), places };
  } finally {
    reader = outer;
  }
}

/** "line 6", "cell 2, line 1", and inside `seenFrom` another file "Setup.scala:6". */
export function describeOrigin(origin: Origin): string {
  const { path, cell, line } = origin;
  const within = cell === undefined ? `line ${line}` : `cell ${cell}, line ${line}`;
  if (!reader || reader.path === path) return within;
  const suffix = cell === undefined ? `:${line}` : `, ${within}`;
  const short = path.slice(path.lastIndexOf("/") + 1) + suffix;
  const words = (reader.places.get(short)?.path ?? path) === path ? short : path + suffix;
  reader.places.set(words, origin);
  return words;
}

/**
 * Why something is not known exactly. The same object is handed downstream, so a reason that a
 * parent already carries is not flagged a second time.
 */
export interface Reason {
  /** A sentence without its full stop: "args(0) is given when the job is launched". */
  readonly text: string;
  /** A few words for a hint: "set args(0)". */
  readonly label: string;
  /** What would settle it, as a sentence without its full stop. */
  readonly remedy?: string;
  readonly origin?: Origin;
  readonly cause?: Cause;
  /** The value comes from the rows, and so may be null. */
  readonly isData?: boolean;
  /** Where it is about a collection: how many elements that likely has. */
  readonly likelyLength?: number;
}

/** Equal for one reason in two runs of a job, of which an edit may leave parts side by side. */
export function keyOfReason({ text, origin }: Reason): string {
  return origin ? `${text} ${origin.path} ${origin.cell} ${origin.line}` : text;
}

export function isSameReason(first: Reason, second: Reason): boolean {
  return first === second || (first.text === second.text && keyOfReason(first) === keyOfReason(second));
}

/** The reasons that a rule or a quick fix can act on. */
export type Cause =
  | { readonly kind: "loading" }
  | { readonly kind: "limit" }
  | { readonly kind: "unsupported" }
  /** A bug in Partition Lens. */
  | { readonly kind: "internal" }
  | { readonly kind: "argument"; readonly index?: number }
  | { readonly kind: "environment"; readonly name: string }
  | { readonly kind: "property"; readonly name: string }
  /** A parameter of a function that nothing calls, or a member that is left to a subclass. */
  | { readonly kind: "parameter"; readonly name: string }
  /** A name or an expression, as it is written at `origin`, whose value `assume` can state. */
  | { readonly kind: "value"; readonly subject: string; readonly origin: Origin }
  /** `setting` is the one that alone settles it, where the number of executors does not. */
  | { readonly kind: "cluster-size"; readonly setting?: string }
  | { readonly kind: "remote-input"; readonly path: string }
  | { readonly kind: "unknown-table"; readonly table: string }
  | { readonly kind: "failure"; readonly failure: Failure; readonly path?: string };

/** Ways in which Spark would refuse the job. */
export type Failure =
  | "missing-input"
  | "unreadable-input"
  | "subfolder"
  | "invalid-path"
  | "invalid-count"
  | "invalid-master"
  | "invalid-setting"
  | "unequal-zip";

/** Where an input to the arithmetic came from. */
export type Source =
  | { readonly kind: "code"; readonly origin: Origin }
  /** A file, editor setting or flag, named as the user knows it: "build.sbt", "--cores". */
  | { readonly kind: "configured"; readonly by: string }
  | { readonly kind: "default" }
  /** Our guess: "this machine", "no master in the code". */
  | { readonly kind: "assumed"; readonly because: string };

export interface Sourced<T> {
  readonly value: T;
  readonly source: Source;
}

/** A value, or the reason why it is not known. */
export type Maybe<T> =
  { readonly kind: "known"; readonly value: T } | { readonly kind: "unknown"; readonly reason: Reason };

export function known<T>(value: T): Maybe<T> {
  return { kind: "known", value };
}

/** Serves as both a `Maybe` and a `Count`. */
export function unknown(reason: Reason): { readonly kind: "unknown"; readonly reason: Reason } {
  return { kind: "unknown", reason };
}

export function describeSource(source: Source): string {
  switch (source.kind) {
    case "code":
      return describeOrigin(source.origin);
    case "configured":
      return source.by;
    case "default":
      return "default";
    case "assumed":
      return `assumed: ${source.because}`;
  }
}

/** The reason for a count that Spark would refuse to compute. */
export function failure(kind: Failure, label: string, text: string, path?: string): Reason {
  return { text, label, cause: { kind: "failure", failure: kind, path } };
}

/** What Spark would refuse to compute has no bounds, and what is still loading may turn out so. */
export function barsBounds({ cause }: Reason): boolean {
  return cause?.kind === "failure" || cause?.kind === "loading";
}

/** Runs a calculation that `need`s several values, and gives the reason of the first that is not known. */
export function attempt<T>(calculate: () => T): Maybe<T> {
  try {
    return known(calculate());
  } catch (error) {
    if (error instanceof Unsettled) return unknown(error.reason);
    throw error;
  }
}

/** Only inside `attempt`. */
export function need<T>(maybe: Maybe<T>): T {
  return maybe.kind === "known" ? maybe.value : giveUp(maybe.reason);
}

/** Only inside `attempt`. */
export function giveUp(reason: Reason): never {
  throw new Unsettled(reason);
}

class Unsettled {
  constructor(readonly reason: Reason) {}
}
