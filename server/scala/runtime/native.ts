import type { Reason } from "../../../shared/reason";
import type { Doubt } from "./heap";
import type { Invocation, Runtime } from "./runtime";
import { parseSignature, type Signature } from "./signature";
import type { Value } from "./value";

/** An object whose behaviour is written in TypeScript: a List, a Regex, a companion object, an RDD. */
export abstract class NativeObject {
  readonly kind = "native";

  /** Qualified names of its class and then its supertypes, for type tests. */
  abstract readonly types: readonly string[];

  /** True where a method that the table lacks, such as a half-typed one, cannot change the object. */
  declare readonly listsEveryMutator?: boolean;

  /** `apply`, `update`, `unapply` and `unapplySeq` work as in Scala; `new` is a companion's constructor. */
  abstract method(name: string): Method<never> | undefined;

  /** Scala's `toString`, `equals` and `hashCode`. Without them: not known, identity, not known. */
  show?(runtime: Runtime): string;
  equals?(other: Value, runtime: Runtime): boolean;
  hash?(runtime: Runtime): number;

  /** One value for "this or the other": itself if the other adds nothing, undefined for plain unknown. */
  join?(other: Value, doubt: Doubt, runtime: Runtime): Value | undefined;

  /** An unknown value of the same type, for a variable that may have been given any other. */
  blank?(reason: Reason, runtime: Runtime): Value;

  /** Code that is not understood got hold of this object: forget whatever it could change. */
  escape?(reason: Reason, runtime: Runtime): void;
}

export interface Method<Self> {
  readonly signature: Signature;
  /** `args` has one entry for each parameter of all lists; a repeated parameter fills the end. */
  run(self: Self, args: Arguments, call: Invocation): Value;
}

/** An optional argument that was left out is undefined. */
export type Arguments = readonly (Value | undefined)[];

export type Methods<Self> = ReadonlyMap<string, Method<Self>>;

/**
 * Builds a table from Scala-like declarations (see `parseSignature`):
 *
 *     methods<Text>({ "length|size": (self) => …, "foldLeft(z)(op)": (self, [z, op], call) => … })
 */
export function methods<Self>(declarations: Record<string, Method<Self>["run"]>): Methods<Self> {
  const table = new Map<string, Method<Self>>();
  for (const [declaration, run] of Object.entries(declarations)) {
    const { names, signature } = parseSignature(declaration);
    for (const name of names) table.set(name, { signature, run });
  }
  return table;
}

/** A companion object, a Java class's static side, or a package object. */
export class NativeModule extends NativeObject {
  readonly types: readonly string[];

  constructor(
    readonly qualifiedName: string,
    private readonly members: Methods<NativeModule>,
  ) {
    super();
    this.types = [`${qualifiedName}$`];
  }

  method(name: string): Method<NativeModule> | undefined {
    return this.members.get(name);
  }
}
