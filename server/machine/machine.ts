import type { Reason } from "../../shared/engine/reason";
import type { CallSite } from "../source/call-site";
import { catching, either, repeatedly } from "./branching";
import { EVALUATION_LIMITS, type Budget } from "./budget";
import { escape, escapeEverything, glanceAt } from "./escaping";
import { Heap, type Doubt } from "./heap";
import { join } from "./joining";
import type { NativeObject } from "./native";
import type { Outcomes } from "./outcomes";
import { Outside } from "./outside";
import { wakeCallbacks } from "./outside-call";
import type { Invocation, Platform, Runtime } from "./runtime";
import { limitReached } from "./signals";
import { unknownValue, type Value } from "./value";

export interface MachineOptions {
  readonly platform: Platform;
  readonly budget: Budget;
  readonly observer: Observer;
}

/** Is told of the native objects that the program comes by. */
export interface Observer {
  called(site: CallSite, result: NativeObject): void;
  bound(binding: Binding, value: NativeObject): void;
  /** A statement was given up, at a limit or by a fault of ours. */
  failed(reason: Reason): void;
}

/** A name that is given a value. */
export interface Binding {
  readonly name: string;
  /** The call that the assigned expression ends in, if any. */
  readonly lastCall?: CallSite;
  /** The whole expression, as a place for a hint where no call gave the value. */
  readonly expression: CallSite;
}

const MIGHT_THROW: Reason = {
  text: "Whether an exception is thrown is decided when the job runs",
  label: "depends on an exception",
};

/** The state of one run of a program. A language's evaluator adds its names, calls and types. */
export abstract class Machine<Call extends Invocation = Invocation> implements Runtime {
  readonly heap = new Heap();
  readonly outside = new Outside(this.heap);
  readonly budget: Budget;
  readonly observer: Observer;
  platform: Platform;
  doubts = 0;
  /** Grows with each return that is taken in one side of an unknown branch. */
  returns = 0;
  uncertainty = 0;
  /** How many calls enclose the present code. */
  depth = 0;
  /** The innermost native call, on whose behalf `apply` and `invoke` work. */
  abstract site: Call;
  /** Where the innermost `catching` collects what might be thrown. */
  possibleThrows: Outcomes | undefined;
  /** What is being handed to unknown code, so that a value that holds itself is visited once. */
  readonly escaping = new Set<Value>();

  /** The steps that each of the job's functions has taken under unknown conditions. */
  private readonly doubtedSteps = new Map<object, number>();
  private readonly owned = new Map<unknown, unknown>();

  constructor({ platform, budget, observer }: MachineOptions) {
    this.platform = platform;
    this.budget = budget;
    this.observer = observer;
  }

  abstract apply(callee: Value, args: readonly Value[]): Value;
  abstract invoke(receiver: Value, name: string, args?: readonly Value[]): Value;
  abstract isInstance(value: Value, qualifiedType: string): boolean;
  abstract show(value: Value): string;
  /** Whether a method of this name is known to leave its receiver, and all files, as they are. */
  abstract onlyReads(name: string): boolean;
  /** Whether a collection's method of this name is known to keep none of the functions that it is given. */
  abstract runsAtOnce(name: string): boolean;

  get isCatching(): boolean {
    return this.possibleThrows !== undefined;
  }

  /** Begins a call, which must end with `depth--`. */
  enter(): void {
    const { budget } = this;
    budget.spend(1);
    if (this.depth >= budget.callDepth)
      throw limitReached(`Calls nest deeper than ${budget.callDepth} levels`);
    this.depth++;
  }

  /** Doubt inside doubt runs a function ever more often. Past a budget it is left out, unless it has been cheap. */
  isTooCostly(definition: object, cheap: number = EVALUATION_LIMITS.stepsPerDoubtedDef): boolean {
    return (
      this.uncertainty > 0 && this.budget.isStrained && (this.doubtedSteps.get(definition) ?? 0) >= cheap
    );
  }

  /** Is told of a function's run that began at step `since`, and has ended. */
  noteCost(definition: object, since: number): void {
    if (this.uncertainty > 0)
      this.doubtedSteps.set(definition, (this.doubtedSteps.get(definition) ?? 0) + this.budget.spent - since);
  }

  own<T>(make: (runtime: Runtime) => T): T {
    let own = this.owned.get(make);
    if (own === undefined) this.owned.set(make, (own = make(this)));
    return own as T;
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

  catching(body: () => Value, recover: (exception: Value) => Value): Value {
    return catching(this, body, recover);
  }

  repeatedly(reason: Reason, body: () => void): void {
    repeatedly(this, reason, body);
  }

  escape(value: Value, reason: Reason): void {
    escape(this, value, reason);
  }

  glanceAt(code: Value, reason: Reason): void {
    glanceAt(this, code, reason);
  }

  freeOfSteps<T>(body: () => T): T {
    return this.budget.apart(body);
  }

  wakeCallbacks(): void {
    wakeCallbacks(this);
  }

  escapeEverything(reason: Reason): void {
    escapeEverything(this, reason);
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
