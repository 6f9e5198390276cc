import type { Reason } from "../../../../shared/engine/reason";
import {
  methods,
  NativeObject,
  type Arguments,
  type Declarations,
  type Method,
} from "../../../machine/native";
import type { Invocation, Runtime } from "../../../machine/runtime";
import { unsupported } from "../../../machine/signals";
import {
  hasKind,
  unknownValue,
  type FunctionValue,
  type Instance,
  type TupleValue,
  type Value,
} from "../../../machine/value";

export type Keywords = ReadonlyMap<string, Value>;

export const NO_KEYWORDS: Keywords = new Map();

/** What Python's evaluator offers to native methods. */
export interface PythonRuntime extends Runtime {
  /** True while a function runs that nothing in sight calls. */
  readonly isCallerUnseen: boolean;
  call(callee: Value, args: readonly Value[], keywords: Keywords): Value;
  /** Raises AttributeError where the value surely lacks it, unless `otherwise` is given. */
  attribute(receiver: Value, name: string, otherwise?: () => Value): Value;
  setAttribute(receiver: Value, name: string, value: Value): void;
  /** Calls a method such as `__len__`. Undefined where the value's type has none. */
  special(receiver: Value, name: string, args?: readonly Value[]): Value | undefined;
  /** A module by its absolute name. One that nothing defines is unknown. */
  importModule(name: string): Value;
}

/** The runtime that the hooks of a Python value are given. */
export function python(runtime: Runtime): PythonRuntime {
  return runtime as PythonRuntime;
}

export interface Call extends Invocation {
  readonly runtime: PythonRuntime;
  /** Those that no parameter takes, for a method whose declaration ends in `**`. */
  readonly keywords: Keywords;
  /** The same place, for a call that is made on this one's behalf. */
  calling(name: string): Call;
  /** Calls the job's main function as if its own code did so here. */
  handOver(callee: Value, args: readonly Value[], keywords: Keywords): Value;
}

export type Member<Self> = (self: Self, args: Arguments, call: Call) => Value;

/**
 * By declarations as `parseSignature` reads them. One without brackets is a property, and `**` as the
 * last parameter accepts any further keywords. A name that ends in `/` matches no keyword:
 *
 *     { year: …, "isoformat()": …, "split(sep?, maxsplit?)": …, "update(other/?, **)": … }
 */
export type Members<Self> = Record<string, Member<Self>>;

/** For a member that would otherwise be taken for something that it is not. */
export const notModelled: Member<unknown> = (_, __, { name }) => unknownValue(unsupported(name).reason);

export interface Table<Self = never> {
  get(name: string): Method<Self> | undefined;
}

/** Is built on first use, so that a table costs nothing in a process that reads no Python. */
export function table<Self>(members: Members<Self>): Table<Self> {
  let built: Table<Self> | undefined;
  return { get: (name) => (built ??= methods(members as Declarations<Self>)).get(name) };
}

/** Operators, `len`, `with` and calls find `__add__`, `__len__`, `__enter__` and `__call__` in its table. */
export abstract class PythonObject extends NativeObject {
  abstract override method(name: string): Method<never> | undefined;
  /** For an iterable. It throws `NotKnown` where they are open. */
  elements?(runtime: Runtime): Iterable<Value>;
  /** Without it, `repr` gives what `show` does. */
  repr?(runtime: Runtime): string;
  /** True where a public name that the table and `attribute` lack is surely no attribute. */
  declare readonly listsEveryAttribute?: boolean;
  /** Is asked for what the table lacks, and may give undefined. */
  attribute?(name: string, runtime: Runtime): Value | undefined;
  /** Without it, assigning to an attribute hands the object to code that is not understood. */
  setAttribute?(name: string, value: Value, runtime: Runtime): void;
}

/**
 * An object that keeps its state in the closures of its methods. For those that a job makes few of.
 * `reached` is what code that is not understood could change through it.
 */
export function pythonObject(
  type: string,
  members: Members<PythonObject>,
  reached: Value = null,
): PythonObject {
  const own = table(members);
  return new (class extends PythonObject {
    readonly types = [type];
    method(name: string): Method<never> | undefined {
      return own.get(name);
    }
    override escape(reason: Reason, runtime: Runtime): void {
      runtime.escape(reached, reason);
    }
  })();
}

/** A library's class. `__call__` constructs, and its instances have its name among their `types`. */
export class NativeClass extends PythonObject {
  /** Those that libraries declare: of each name, the first. */
  static readonly named = new Map<string, NativeClass>();
  readonly types = ["type"];
  private readonly members: Table<NativeClass>;

  constructor(
    readonly qualifiedName: string,
    members: Members<NativeClass> = {},
  ) {
    super();
    if (new.target === NativeClass && !NativeClass.named.has(qualifiedName))
      NativeClass.named.set(qualifiedName, this);
    this.members = table({
      __name__: () => qualifiedName.replace(/.*\./, ""),
      "__getitem__(parameters)": (self) => self,
      ...members,
    });
  }

  method(name: string): Method<never> | undefined {
    return this.members.get(name);
  }

  override show(): string {
    if (this.qualifiedName.startsWith("org.")) throw unsupported("The text of a class of Spark's");
    return `<class '${this.qualifiedName}'>`;
  }
}

export class LibraryModule extends PythonObject {
  readonly types = ["module"];
  private readonly members: Table<LibraryModule>;

  /** `exported` is what `import *` brings. */
  constructor(
    readonly qualifiedName: string,
    members: Members<LibraryModule>,
    readonly exported = (name: string): boolean => !name.startsWith("_") && !!this.method(name),
  ) {
    super();
    this.members = table(members);
  }

  method(name: string): Method<never> | undefined {
    return this.members.get(name);
  }
}

/** Modules by their dotted names. Several names, joined by `|`, may share members. */
export function libraryModules(all: Record<string, Members<LibraryModule>>): LibraryModule[] {
  return Object.entries(all).flatMap(([names, members]) =>
    names.split("|").map((name) => new LibraryModule(name, members)),
  );
}

/** What the code shows of a value that is not known. */
export interface Hint {
  /** The class in its annotation. */
  readonly type?: string;
  readonly name?: string;
  /** Nothing in sight binds the name. */
  readonly isGlobal?: boolean;
  /** For a parameter: the methods that are called on it, and on what they give. */
  readonly methods?: ReadonlySet<string>;
}

/** A family of native definitions: the standard library, or PySpark. */
export interface PythonLibrary {
  readonly modules: readonly LibraryModule[];
  /** Matches the dotted names of what we do not model, but know to change nothing that it is given. */
  readonly inert?: RegExp;
  /** Matches those that change no settings, and write no file that a text names. */
  readonly harmless?: RegExp;
  /** Matches those that, unless they are harmless, can reach the live session without being given it. */
  readonly reachingGlobals?: RegExp;
  /** Members that we do not model, but know to give nothing through which their object could be changed. */
  readonly harmlessMembers?: RegExp;
  /** Matches a name in any code that comes by its observed objects. Other code is run only where it is called. */
  readonly telltale?: RegExp;
  /** The members of its objects that are no `PythonObject`s. */
  memberOf?(receiver: NativeObject, name: string): Method<never> | undefined;
  /** The value of a name that is bound nowhere, as a shell's or a notebook's `spark` is. */
  predefined?(name: string, call: Call): Value | undefined;
  /** For a call that is not followed, by its dotted name: how many elements its result likely has. */
  likelyLengthOf?(called: string, given: readonly Value[], call: Call): number | undefined;
  /** What a call that is not followed is known to give all the same. `reason` stands for what is called. */
  resultOf?(reason: Reason, given: readonly Value[], call: Call): Value | undefined;
  /** A stand-in for an unknown value, where the code shows that it is one of this library's. */
  standIn?(hint: Hint, reason: Reason, call: Call): Value | undefined;
}

export interface PythonFunction extends FunctionValue {
  callWith(args: readonly Value[], keywords: Keywords): Value;
}

/** `arity` is how many arguments code that is not understood is taken to call it with. */
export function pythonFunction(callWith: PythonFunction["callWith"], arity?: number): PythonFunction {
  return { kind: "function", arity, callWith, call: (args) => callWith(args, NO_KEYWORDS) };
}

/** An instance of the job's own class. */
export interface PythonInstance extends Instance {
  readonly types: readonly string[];
  /** What a member of an `IntEnum`, or of an enum of strings, counts as. */
  readonly primitive?: Value;
  /** Set where it inherits from a class that we cannot see into. */
  readonly unseenBase?: Reason;
}

export function isInstance(value: Value | undefined): value is PythonInstance {
  return hasKind(value, "instance");
}

export function unwrapped<T extends Value | undefined>(value: T): T | Value {
  return isInstance(value) ? (value.primitive ?? value) : value;
}

/** A namedtuple, or Spark's Row. */
export interface NamedTuple extends TupleValue {
  readonly typeName: string;
  readonly fields: readonly string[];
  /** Its class, where that is the job's own. */
  readonly owner?: Value;
}

export function isNamedTuple(value: Value | undefined): value is NamedTuple {
  return hasKind(value, "tuple") && "fields" in value;
}

/** What `__add__` and its like give to let the other operand try. */
export const NOT_IMPLEMENTED = pythonObject("NotImplementedType", {});
