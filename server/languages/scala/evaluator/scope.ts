import type { Activation } from "../../../machine/branching";
import type { Cell } from "../../../machine/heap";
import type { Method } from "../../../machine/native";
import type { Unknown, Value } from "../../../machine/value";
import type { DefDefinition, Import, ParameterList, ScalaFile, Type, ValDefinition } from "../syntax/ast";
import type { UserClass } from "./user-class";
import type { UserInstance } from "./user-instance";

/** What a name or a selection stands for, before it is read or called. A plain `val` is just its value. */
export type Member = Value | Variable | Deferred | Overloads | NativeMember | EitherMember | Path;

export interface Variable {
  readonly kind: "variable";
  readonly cell: Cell<Value>;
  readonly type: Type | undefined;
  /** Converts what is assigned to the declared type. */
  conform(value: Value): Value;
}

/** A lazy val, a by-name parameter or an object. */
export interface Deferred {
  readonly kind: "deferred";
  /** For an object, so that its members can be looked for without running its body. */
  readonly object?: { readonly userClass: UserClass; allocate(): UserInstance };
  /** For a val that has no value yet, so that its type can be told. */
  readonly definition?: ValDefinition;
  /** The methods that share a lazy val's name, and take its arguments. */
  readonly overloads?: Overloads;
  force(): Value;
}

export interface Overloads {
  readonly kind: "overloads";
  readonly callables: readonly [Callable, ...Callable[]];
}

/** A def, a constructor, or a method that the compiler writes for a case class. */
export interface Callable {
  readonly name: string;
  readonly lists: readonly ParameterList[];
  /** Where its parameters' types and defaults are written. */
  readonly scope: Scope;
  readonly definition?: DefDefinition;
  /** Set on a primary constructor, which is also a case class's extractor. */
  readonly constructs?: UserClass;
  /** Defaults of the first list that are values already, as for `copy`. */
  readonly defaults?: readonly Value[];
  run(parameters: Scope): Value;
}

export interface NativeMember {
  readonly kind: "native-member";
  readonly receiver: Value;
  readonly name: string;
  readonly method: Method<never>;
}

/** The member of a value that is one of a few. */
export interface EitherMember {
  readonly kind: "either";
  readonly receiver: Unknown;
  of(option: Value): Member;
}

/** A package, or something inside one that neither the workspace nor a library defines. */
export interface Path {
  readonly kind: "path";
  readonly qualified: string;
  /** Other readings of a relative path: `mutable` is `scala.collection.mutable` after `import collection._`. */
  readonly within?: readonly string[];
  /** The workspace might yet turn out to define it. */
  readonly loading?: boolean;
}

export type TypeBinding =
  | { readonly kind: "class"; readonly userClass: UserClass }
  | { readonly kind: "alias"; readonly type: Type | undefined; readonly scope: Scope }
  | { readonly kind: "library"; readonly qualified: string };

export interface ImportBinding {
  readonly node: Import;
  readonly scope: Scope;
  /** What the import's path stands for, once looked up. */
  source?: Member;
}

/** An import that may give a name. */
export interface Offer {
  readonly binding: ImportBinding;
  /** As its source has it. */
  readonly name: string;
  readonly explicit: boolean;
  /** Its source has turned out to lack the name. */
  isVain: boolean;
}

export interface ImplicitBinding {
  readonly name: string;
  readonly type: Type | undefined;
  /** Where no type is declared, the `Person` of `Ordering.by[Person, Int]`. */
  readonly firstTypeArgument?: Type;
  /** It takes a value and gives one with more members. */
  readonly isView?: boolean;
  readonly isExtension?: boolean;
  /** What to call, where the name stands for more. */
  readonly view?: Overloads;
  /** Whether a view adds the member, where that is known without calling it. */
  readonly adds?: (name: string) => boolean;
  readonly isRunning?: () => boolean;
}

/** Names are few in each scope, and a closure makes a scope for each record: arrays beat maps. */
export class Scope {
  imports: ImportBinding[] | undefined = undefined;
  offers: Record<"terms" | "types", Map<string, readonly Offer[]>> | undefined = undefined;
  implicits: ImplicitBinding[] | undefined = undefined;
  types: Map<string, TypeBinding> | undefined = undefined;
  /** Set on the scope of a class's body. */
  owner: { readonly instance: UserInstance; readonly userClass: UserClass } | undefined = undefined;
  /** Set on a file's and a package clause's scope; the root package is "". */
  packageName: string | undefined = undefined;
  activation: Activation | undefined = undefined;
  /** Its vals and parameters whose declared type decides between overloads. */
  declared: Map<string, Type> | undefined = undefined;

  constructor(
    readonly file: ScalaFile,
    readonly parent: Scope | undefined,
    readonly names: string[] = [],
    readonly members: Member[] = [],
  ) {}

  child(): Scope {
    return new Scope(this.file, this);
  }

  /** A copy with only the first names. */
  upTo(count: number): Scope {
    const copy = new Scope(this.file, this.parent, this.names.slice(0, count), this.members.slice(0, count));
    copy.implicits = this.implicits;
    copy.types = this.types;
    return copy;
  }

  define(name: string, member: Member): void {
    this.names.push(name);
    this.members.push(member);
  }

  /** Defines a name, in the place of what stood for it until now. */
  settle(name: string, member: Member): void {
    const index = this.names.lastIndexOf(name);
    if (index < 0) this.define(name, member);
    else this.members[index] = member;
  }

  own(name: string): Member | undefined {
    const { names } = this;
    for (let index = names.length - 1; index >= 0; index--) {
      if (names[index] === name) return this.members[index];
    }
    return undefined;
  }
}

type Tagged = Extract<Member, { kind: string }>;

export function isMember<Kind extends Tagged["kind"]>(
  member: Member | undefined,
  kind: Kind,
): member is Tagged & { kind: Kind } {
  return typeof member === "object" && member !== null && member.kind === kind;
}

/** A by-name argument, as code that others may run. */
export function asThunk(deferred: Deferred): Value {
  return { kind: "function", arity: 0, call: () => deferred.force() };
}

export function enclosing<T>(scope: Scope, pick: (scope: Scope) => T | undefined): T | undefined {
  for (let at: Scope | undefined = scope; at; at = at.parent) {
    const found = pick(at);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** `null` counts as found, since it is a Scala value. */
export function firstFound<Item, T>(
  items: Iterable<Item>,
  find: (item: Item) => T | undefined,
): T | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}
