import type { FileView } from "../../shared/engine/files/file-view";
import type { Origin, Reason } from "../../shared/engine/reason";
import type { CallSite } from "../source/call-site";
import type { Doubt, Heap } from "./heap";
import type { Method, NativeObject } from "./native";
import type { Outside } from "./outside";
import type { Instance, Value } from "./value";

/** What an evaluator offers to native methods. */
export interface Runtime {
  readonly heap: Heap;
  readonly platform: Platform;
  readonly outside: Outside;
  /** Whether a handler of the job's would get an exception that is thrown now. */
  readonly isCatching: boolean;
  /** Grows whenever something happens that might have thrown without our knowing. */
  readonly doubts: number;
  /** How many unknown branches and loops enclose the present code. */
  readonly uncertainty: number;

  /**
   * What `make` gives, once for each run. A WeakMap by runtime would keep every finished run alive
   * until a full collection, whose pauses show while typing.
   */
  own<T>(make: (runtime: Runtime) => T): T;

  /** Calls a function, or anything else that has `apply`. */
  apply(callee: Value, args: readonly Value[]): Value;
  /** Calls any member, the user's or a native one. */
  invoke(receiver: Value, name: string, args?: readonly Value[]): Value;
  isInstance(value: Value, qualifiedType: string): boolean;
  /** The value as the language prints it. Throws `NotKnown` where that is open. */
  show(value: Value): string;

  /** Spends steps of the budget on native work, about one for each element touched. */
  spend(steps: number): void;
  /** Runs code whose steps are not taken from the budget. It has to limit them itself. */
  freeOfSteps<T>(body: () => T): T;
  /** Records that the current call might have thrown, so that handlers around it count as reachable. */
  mightThrow(): void;

  join(first: Value, second: Value, doubt: Doubt): Value;
  /** Runs each alternative from the present state, then joins their states and results. */
  either(reason: Reason, alternatives: readonly (() => Value)[]): Value;
  /**
   * Runs `body`, and `recover` where it throws. Where it only might have thrown, `recover` gets an
   * unknown exception and both outcomes are joined. To let an exception pass, throw `Thrown` again.
   */
  catching(body: () => Value, recover: (exception: Value) => Value): Value;
  /** Runs a body that the job may run any number of times, or never. */
  repeatedly(reason: Reason, body: () => void): void;
  /** Hands a value to code that is not understood: functions may be run, and mutable state is forgotten. */
  escape(value: Value, reason: Reason): void;
  /** As `escape`, with few steps, for a function that is likely to change nothing. */
  glanceAt(code: Value, reason: Reason): void;
  /** Is called where time passes, so that what libraries were given to call back may have run. */
  wakeCallbacks(): void;
  /** Makes an instance of the job's own class of this name, as reflection does. Undefined if it has none. */
  construct?(qualifiedName: string, args: readonly Value[]): Value | undefined;
  /** Lets code that may be any of the job's own have run. */
  escapeEverything(reason: Reason): void;
  /** Runs code that the job itself may never run, so that what it prints is dropped. */
  silently<T>(body: () => T): T;
}

/** One call of a native method. */
export interface Invocation {
  readonly runtime: Runtime;
  readonly site: CallSite;
  /** The name under which the method was found. */
  readonly name: string;
  /** The collection that was last spread over the arguments, as in `f(xs: _*)`. */
  readonly spread?: Value;
  origin(): Origin;
  typeArguments(): readonly TypeName[];
  /** The user's values of a type such as "Ordering" that the language would pass unasked, nearest first. */
  inferred(typeName: string, sample: Value): readonly InferredValue[];
}

export interface InferredValue {
  readonly value: Value;
  /** Whether it is for the sample's type; absent where its own type is not written down. */
  readonly isFor?: boolean;
}

export interface TypeName {
  /** As far as imports tell: "org.apache.hadoop.mapred.TextInputFormat", or just as written. */
  readonly qualified: string;
  readonly arguments: readonly TypeName[];
}

/** A family of native definitions: a language's standard library, or Spark's API. */
export interface Library {
  /** By qualified name. Importing a module's members imports its methods. */
  readonly modules: ReadonlyMap<string, Value>;
  /** Qualified names of types without a module, so that wildcard imports can resolve them. */
  readonly types: ReadonlySet<string>;
  /** Packages and modules whose members need no import. */
  readonly preamble: readonly string[];
  /** The own methods of those of its objects that carry no table. */
  methodOf?(receiver: NativeObject, name: string): Method<never> | undefined;
  /** Methods of values that are not native objects, and methods added to other libraries' values. */
  extension(receiver: Value, name: string): Method<never> | undefined;
  /** Modules whose members a script needs no import for. */
  readonly scriptImports?: readonly string[];
  /** Packages that are its alone, so that the workspace is not searched for their members. */
  readonly packages?: readonly string[];
  /** Prefixes of names that we do not model, but know to change no settings. */
  readonly harmless?: readonly string[];
  /** Prefixes of names that, unless they are harmless, can reach the globals without being given them. */
  readonly reachingGlobals?: readonly string[];
  /** Members that we do not model, but know to give nothing through which their object could be changed. */
  readonly harmlessMembers?: RegExp;
  /** The names of its methods that change an object with `listsEveryMutator`, for code that is half typed. */
  readonly mutators?: RegExp;
  /** Classes whose instances are not copied for each task, as accumulators are merged back. */
  readonly sharedByTasks?: readonly string[];
  /** What an instance of the user's class inherits from one of this library's. */
  extend?(qualified: string, instance: Instance, args: readonly Value[], call: Invocation): Value | undefined;
  /** A stand-in for an unknown value whose declared type is one of this library's. */
  unknownOfType?(type: TypeName, reason: Reason, call: Invocation): Value | undefined;
}

/** The process and the computer that the job runs on. */
export interface Platform {
  /** As far as it changes what code does: "2.12", "3". */
  readonly languageVersion: string;
  readonly cores: number;
  readonly workingDirectory: string;
  readonly files: FileView;
  /** Absent where the launch does not state them. */
  readonly arguments?: readonly string[];
  readonly environmentVariables?: ReadonlyMap<string, string>;
  readonly systemProperties?: ReadonlyMap<string, string>;
  /** The absolute path of a classpath resource, or null. Throws `NotKnown` while that is open. */
  findResource(name: string): string | null;
  /** Runs what the step budget cannot interrupt, such as a regular expression. Throws `LimitReached`. */
  withinTimeLimit<T>(run: () => T): T;
  /** True in a local run, and absent while predicting. */
  readonly isRunning?: boolean;
  /** Is told that a random number or a time is made up. Absent while predicting, where they are unknown. */
  readonly improvise?: (what: string) => void;
  /** Receives what the job prints. Absent while predicting, where printing is skipped. */
  readonly print?: (text: string) => void;
}
