/** The working behind a count. Every string is plain text, which each renderer escapes for its medium. */
export interface Explanation {
  /** "4 partitions, 1 empty: asked for at least 3". */
  readonly headline: string;
  readonly blocks: readonly Block[];
  /** What the count rests on: "4 tasks on 6 cores: 1 wave", "Spark 3.5 (build.sbt)". */
  readonly footer: readonly string[];
}

export type Block =
  | { readonly kind: "text"; readonly text: string }
  /** Arithmetic, shown in a fixed-width font. */
  | { readonly kind: "working"; readonly lines: readonly string[] }
  /** Already cut to a readable length by whoever builds it. */
  | {
      readonly kind: "table";
      readonly columns: readonly string[];
      readonly rows: readonly (readonly string[])[];
    };

/** Something that gets a hint and a hover. Both are worked out only when asked for. */
export interface Explained {
  /** The hint: "3 slices · 2|2|3", "shuffle → 2 partitions", "? partitions · set args(0)". */
  label(): string;
  explain(): Explanation;
}
