import type { Reason } from "../../shared/engine/reason";
import type { LineOrigins } from "./line-origins";
import type { Span } from "./span";

export interface TextFile {
  /** Absolute, with forward slashes. */
  readonly path: string;
  readonly text: string;
  /** Present for a Jupyter notebook, whose text is that of its code cells, top to bottom. */
  readonly cells?: readonly Cell[];
  /** What a Jupyter notebook says of itself. */
  readonly kernel?: Kernel;
  /** Present for what is run piece by piece: a notebook in any format, or a SQL script. */
  readonly script?: Script;
  /** What its language is to parse where that is not the text. It is as long, with all but code blanked. */
  readonly code?: string;
  /** Present for an open document. */
  readonly origins?: LineOrigins;
  /** Present where the file is not UTF-8, so that its text is good only for telling what it is about. */
  readonly garbled?: Reason;
}

/** Where a cell lies in its notebook's text. */
export interface Cell extends Span {
  /** 1-based among all cells, prose included. */
  readonly number: number;
  /** As editors call it, where the cell states one. */
  readonly language?: string;
}

export interface Kernel {
  /** As editors call it. */
  readonly language: string;
  /** Whether the kernel is known to bring a Spark session. */
  readonly hasSpark?: boolean;
  readonly vendor?: Vendor;
}

export type Vendor = "Databricks" | "Microsoft Fabric or Synapse" | "AWS Glue";

export interface Script {
  /** That of its `code` steps. */
  readonly language: string;
  readonly vendor?: Vendor;
  /** Whether each query's whole result is fetched, as by `spark-sql`. A notebook shows only its start. */
  readonly collects: boolean;
  readonly steps: readonly Step[];
}

export type Step = Span &
  (
    | { readonly kind: "code" }
    /** The text of `sql` is as long as the span. */
    | { readonly kind: "sql" | "run" | "shell" | "configure" | "environment"; readonly text: string }
    /** Code that is not followed, which `text` names. */
    | { readonly kind: "foreign"; readonly text: string }
  );
