import { ensured } from "../../shared/engine/maps";
import type { Reason } from "../../shared/engine/reason";
import type { Doubt } from "./heap";
import type { Invocation, Runtime, TypeName } from "./runtime";
import { parseSignature, type Signature } from "./signature";
import type { Unknown, Value } from "./value";

/** An object whose behaviour is written in TypeScript: a list, a regular expression, a module, an RDD. */
export abstract class NativeObject {
  /** How many have been made. */
  static made = 0;
  readonly kind = "native";
  /** Its place in the order in which they were made. */
  readonly serial = NativeObject.made++;

  /** Qualified names of its class and then its supertypes, for type tests. */
  abstract readonly types: readonly string[];

  /** True where a method that the table lacks, such as a half-typed one, cannot change the object. */
  declare readonly listsEveryMutator?: boolean;

  /** True where the observer is to be told of each call that gives it. */
  declare readonly isObserved?: boolean;
  /** For an object that names a file: its path as the job wrote it. */
  declare readonly location?: string | Unknown;

  /**
   * `apply` is what calling the object does, and `new` a class's constructor. A language may give further
   * names a meaning. An object without a table gets its methods from `Library.methodOf`.
   */
  method?(name: string): Method<never> | undefined;

  /** Its text, equality and hash code. Without them: not known, identity, not known. */
  show?(runtime: Runtime): string;
  equals?(other: Value, runtime: Runtime): boolean;
  hash?(runtime: Runtime): number;

  /** One value for "this or the other": itself if the other adds nothing, undefined for plain unknown. */
  join?(other: Value, doubt: Doubt, runtime: Runtime): Value | undefined;

  /** An unknown value of the same type, for a variable that may have been given any other. */
  blank?(reason: Reason, runtime: Runtime): Value;

  /** What a call gives that met an unknown value, where that is more than a plain unknown. */
  fallback?(reason: Reason, call: Invocation): Value | undefined;

  /** Is told the type that the code declares for its elements, which may be wider than their literals. */
  declareElements?(type: TypeName): void;

  /** For a box around one value: the box once that value has its declared type, the type argument at `index`. */
  withContent?(convert: (content: Value, index: number) => Value, runtime: Runtime): Value;

  /** What serialising gives: a value that shares no mutable state with this one. */
  copied?(copy: (value: Value) => Value, runtime: Runtime): Value;

  /** What a container holds, as far as that is known and needs no code to be run. */
  contents?(): readonly Value[];

  /** Is told of each native call that it is the receiver or an argument of. */
  handedTo?(call: Invocation, args: readonly (Value | undefined)[]): void;

  /** Code that is not understood got hold of this object: forget whatever it could change. */
  escape?(reason: Reason, runtime: Runtime): void;
}

export interface Method<Self> {
  readonly signature: Signature;
  /** `args` has one entry for each parameter of all lists; a repeated parameter fills the end. */
  run(self: Self, args: readonly (Value | undefined)[], call: Invocation): Value;
}

/** Required arguments are always there. An optional one that was left out is undefined all the same. */
export type Arguments = readonly [Value, Value, Value, Value, Value, Value, ...Value[]];

export type Declarations<Self> = Record<string, (self: Self, args: Arguments, call: Invocation) => Value>;

export type Methods<Self> = ReadonlyMap<string, Method<Self>>;

/**
 * Builds a table from declarations (see `parseSignature`):
 *
 *     methods<Text>({ "length|size": (self) => …, "foldLeft(z)(op)": (self, [z, op], call) => … })
 */
export function methods<Self>(declarations: Declarations<Self>): Methods<Self> {
  const table = new Map<string, Method<Self>>();
  for (const [declaration, run] of Object.entries(declarations)) {
    const { names, signature } = ensured(signatures, declaration, () => parseSignature(declaration));
    for (const name of names) table.set(name, { signature, run: run as Method<Self>["run"] });
  }
  return table;
}

/** Some tables are made anew for each of a job's objects. */
const signatures = new Map<string, ReturnType<typeof parseSignature>>();

/** Modules by qualified name, for `Library.modules`. Several names, joined by `|`, may share a table. */
export function modules(tables: Record<string, Declarations<NativeModule>>): [string, NativeModule][] {
  return Object.entries(tables).flatMap(([names, declarations]) => {
    let table: Methods<NativeModule> | undefined;
    const lazy = { get: (name: string) => (table ??= methods(declarations)).get(name) };
    return names.split("|").map((name): [string, NativeModule] => [name, new NativeModule(name, lazy)]);
  });
}

/** An object that keeps its state in the closures of its methods. For those that a job makes few of. */
export function nativeObject(
  types: readonly string[],
  declarations: Declarations<NativeObject>,
  text?: string,
): NativeObject {
  return new ClosedObject(types, methods(declarations), text);
}

class ClosedObject extends NativeObject {
  override readonly show: (() => string) | undefined;

  constructor(
    readonly types: readonly string[],
    private readonly table: Methods<NativeObject>,
    text: string | undefined,
  ) {
    super();
    this.show = text === undefined ? undefined : (): string => text;
  }

  override method(name: string): Method<never> | undefined {
    return this.table.get(name);
  }
}

/** A module, or the static side of a class. */
export class NativeModule extends NativeObject {
  readonly types: readonly string[];

  constructor(
    readonly qualifiedName: string,
    private readonly members: Pick<Methods<NativeModule>, "get">,
  ) {
    super();
    this.types = [`${qualifiedName}$`];
  }

  override method(name: string): Method<NativeModule> | undefined {
    return this.members.get(name);
  }
}
