import type { Reason } from "../../../shared/reason";
import { Heap, type Doubt } from "../runtime/heap";
import type { NativeObject } from "../runtime/native";
import type { CallSite, Library, Platform, Runtime } from "../runtime/runtime";
import type { SourceIndex } from "../runtime/source-index";
import { unknownValue, type Value } from "../runtime/value";
import type { ClassDefinition, DefDefinition, Expression, SourceFile } from "../syntax/ast";
import { attempt, either, repeatedly } from "./branching";
import { limitReached, type Budget } from "./budget";
import { applyToValues, invokeWithValues } from "./calls";
import { escape } from "./escaping";
import { join } from "./joining";
import type { Outcomes } from "./outcomes";
import { Packages } from "./packages";
import { Scope, type Callable } from "./scope";
import { Site } from "./site";
import { isInstance, TypeNames } from "./types";

export interface EvaluatorOptions {
  /** The file whose definitions win over those of the same name elsewhere. */
  readonly file: SourceFile;
  readonly platform: Platform;
  readonly libraries: readonly Library[];

  readonly sources: SourceIndex;
  readonly budget: Budget;
  readonly observer: Observer;
}

/** Is told of the native objects that the program comes by. */
export interface Observer {
  called(site: CallSite, result: NativeObject): void;
  bound(name: string, value: NativeObject, expression: Expression, file: SourceFile): void;
  entered(definition: DefDefinition | ClassDefinition): void;
  declaredLocally(callable: Callable): void;
  /** A statement was given up at a limit. */
  failed(reason: Reason): void;
}

const MIGHT_THROW: Reason = {
  text: "Whether an exception is thrown is decided when the job runs",
  label: "depends on an exception",
};

/** The state of one run of a program. The rules of the language are in the files beside this one. */
export class Evaluator implements Runtime {
  readonly heap = new Heap();
  readonly budget: Budget;
  readonly libraries: readonly Library[];
  readonly observer: Observer;
  readonly packages: Packages;
  readonly typeNames = new TypeNames(this);
  platform: Platform;

  doubts = 0;
  /** How many unknown branches and loops enclose the present code. */
  uncertainty = 0;
  /** How many calls enclose it. */
  depth = 0;
  /** The depth of the entry point's own statements, each of which may fail alone. */
  entryDepth = -1;
  /** The innermost native call, on whose behalf `apply` and `invoke` work. */
  site: Site;

  readonly scriptScopes: Scope[] = [];
  /** Reasons for values that come from a library which changes no settings. */
  readonly harmless = new Set<Reason>();
  /** Where the innermost `try` collects what might be thrown. */
  possibleThrows: Outcomes | undefined;
  readonly escaping = new Set<Value>();
  /** Running defs, each with the uncertainty at which it was entered. */
  readonly running = new Map<DefDefinition, number>();
  /** Defs that ran past a limit, or that are being run for any arguments. */
  readonly abandoned = new Map<DefDefinition, Reason>();

  private readonly owned = new Map<unknown, unknown>();

  constructor(options: EvaluatorOptions) {
    this.platform = options.platform;
    this.budget = options.budget;
    this.libraries = options.libraries;
    this.observer = options.observer;
    this.packages = new Packages(this, options);
    this.site = Site.at(this, { start: 0, end: 0 }, new Scope(options.file, undefined), "main");
  }

  /** Begins a call, which must end with `depth--`. */
  enter(): void {
    const { budget } = this;
    budget.spend(1);
    if (this.depth >= budget.callDepth)
      throw limitReached(`Calls nest deeper than ${budget.callDepth} levels`);
    this.depth++;
  }

  own<T>(make: (runtime: Runtime) => T): T {
    if (!this.owned.has(make)) this.owned.set(make, make(this));
    return this.owned.get(make) as T;
  }

  apply(callee: Value, args: readonly Value[]): Value {
    return applyToValues(this, callee, args);
  }

  invoke(receiver: Value, name: string, args?: readonly Value[]): Value {
    return invokeWithValues(this, receiver, name, args);
  }

  isInstance(value: Value, qualifiedType: string): boolean {
    return isInstance(value, qualifiedType);
  }

  spend(steps: number): void {
    this.budget.spend(steps);
  }

  mightThrow(reason = MIGHT_THROW, exception?: Value): void {
    this.doubts++;
    this.possibleThrows?.add(exception ?? unknownValue(reason), reason);
  }

  join(first: Value, second: Value, doubt: Doubt): Value {
    return join(this, first, second, doubt);
  }

  either(reason: Reason, alternatives: readonly (() => Value)[]): Value {
    return either(this, reason, alternatives);
  }

  attempt(body: () => Value, recover: (exception: Value) => Value): Value {
    return attempt(this, body, recover);
  }

  repeatedly(reason: Reason, body: () => void): void {
    repeatedly(this, reason, body);
  }

  escape(value: Value, reason: Reason): void {
    escape(this, value, reason);
  }

  silently<T>(body: () => T): T {
    const { platform } = this;
    if (platform.print) this.platform = { ...platform, print: undefined };
    try {
      return body();
    } finally {
      this.platform = platform;
    }
  }
}
