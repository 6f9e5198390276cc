import type { SourceFile } from "../syntax/ast";

/** The other Scala files of the workspace. Like a `FileView`, it answers at once from a snapshot. */
export interface SourceIndex {
  /** Files that may define a top-level class, trait, object, package object, def or val of this simple name. */
  declaring(name: string): readonly SourceFile[] | "loading";
  /** Files whose text holds the name, or "too-many" when there are more than `most`. */
  mentioning(name: string, most: number): readonly SourceFile[] | "loading" | "too-many";
}
