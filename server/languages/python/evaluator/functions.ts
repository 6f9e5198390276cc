import type { Reason } from "../../../../shared/engine/reason";
import { inActivation, type Activation } from "../../../machine/branching";
import { isBlamed } from "../../../machine/budget";
import { giveUpCall, notFollowed } from "../../../machine/escaping";
import type { Footprint } from "../../../machine/heap";
import { isUnknown, unknownValue, type Value } from "../../../machine/value";
import { NO_KEYWORDS, pythonFunction, type Keywords, type PythonFunction } from "../library/object";
import { isAbstract } from "../syntax/abstract";
import type { Expression, FunctionDefinition, Lambda } from "../syntax/ast";
import { methodsCalledOn } from "../syntax/chains";
import { symbolsOf, type Symbols } from "../syntax/scopes";
import { visit } from "../syntax/walk";
import { bindParameters, type Actuals } from "./arguments";
import { callValue } from "./calls";
import type { Evaluator } from "./evaluator";
import { evaluate } from "./expressions";
import { Frame } from "./frame";
import { generatorOf } from "./generators";
import { findVariable } from "./names";
import { Namespace } from "./namespace";
import { callUnknown, isOutsider, valuesOf } from "./outside";
import { Site } from "./site";
import { standIn } from "./stand-ins";
import { runBlock } from "./statements";
import { Descriptor, UserInstance } from "./user-instance";
import { widenAfterCall } from "./widening";

/** A `def` or a `lambda`, with the frame that it was made in. */
export class UserFunction implements PythonFunction {
  readonly kind = "function";
  readonly arity: number;
  private readonly symbols: Symbols;
  private readonly names: readonly string[];
  private readonly defaults: readonly (Value | undefined)[];
  private own: Namespace | undefined = undefined;

  /** Widening again changes nothing, while the same objects are given and all that it met is as it was left. */
  private lastGivenUp?: { reason: Reason; objects: readonly Value[]; footprint: Footprint };

  constructor(
    readonly evaluator: Evaluator,
    readonly definition: FunctionDefinition | Lambda,
    readonly frame: Frame,
  ) {
    const { parameters } = definition;
    this.symbols = symbolsOf(definition);
    this.names = parameters.map(({ name }) => name);
    this.arity = parameters.filter(({ passing }) => passing === "positional" || passing === "either").length;
    this.defaults = parameters.map((each) => each.default && evaluate(evaluator, each.default, frame));
  }

  get name(): string {
    return this.definition.kind === "def" ? this.definition.name : "<lambda>";
  }

  get attributes(): Namespace {
    return (this.own ??= this.evaluator.heap.backdated(-1, () => new Namespace(this.evaluator)));
  }

  attribute(name: string): Value | undefined {
    const value = this.own?.get(name);
    return value === undefined && name === "__name__" ? this.name : value;
  }

  call(args: readonly Value[]): Value {
    const { evaluator, definition, names } = this;
    if (evaluator.escaping.size > 0 && evaluator.escaping.has(this)) return this.callAnyhow(args);
    const isPlain =
      definition.kind === "lambda" && args.length === this.arity && args.length === names.length;
    return isPlain && !this.symbols.yields
      ? this.enter(this.frameWith(args), args)
      : this.callWith(args, NO_KEYWORDS);
  }

  callWith(args: readonly Value[], keywords: Keywords): Value {
    return this.run({ args, keywords }, this.evaluator.site);
  }

  /** As code that is not understood calls it: what `args` leaves out is unknown too. */
  callAnyhow(args: readonly Value[]): Value {
    const { site } = this.evaluator;
    const reason =
      args.find(isUnknown)?.reason ??
      site.reason(`${this.name} is called by code out of sight`, "depends on the caller");
    const spread = { reason, value: null, byPosition: true };
    return this.run({ args: args.slice(0, this.arity), keywords: NO_KEYWORDS, spread }, site);
  }

  isSelfContained(): boolean {
    let isPlain = this.definition.kind === "lambda";
    visit(isPlain ? [this.definition] : [], (node) => {
      if (node.kind !== "name" || this.names.includes(node.name)) return;
      isPlain &&=
        /^(int|float|str|len|tuple|list|abs)$/.test(node.name) &&
        findVariable(this.frame, node.name) === undefined;
    });
    return isPlain;
  }

  run(actuals: Actuals, site: Site, tolerance = -1): Value {
    const values = this.valuesFor(actuals, site);
    if (this.isLeftToSubclass(values)) return this.callOverride(values, site);
    if (this.symbols.yields) return generatorOf(this, values, site);
    const frame = this.frameWith(values);
    frame.tolerance = tolerance;
    const { definition, evaluator } = this;
    if (definition.kind === "lambda") return this.enter(frame, values);
    if (!definition.isAsync)
      return standIn(this.enter(frame, values), definition.returns, undefined, site, this.frame);
    const reason = site.reason(
      `${this.name} is a coroutine, whose turn to run is not followed`,
      "a coroutine",
    );
    evaluator.repeatedly(reason, () => evaluator.escape(this.enter(this.frameWith(values), values), reason));
    return unknownValue(reason);
  }

  valuesFor(actuals: Actuals, site: Site): Value[] {
    const { parameters } = this.definition;
    return bindParameters(parameters, this.defaults, actuals, site).map((value, index) => {
      const parameter = parameters[index];
      return isUnknown(value) && parameter?.passing !== "rest"
        ? standIn(
            value,
            parameter?.annotation,
            parameter?.name,
            site,
            this.frame,
            methodsCalledOn(parameter?.name ?? "", this.definition),
          )
        : value;
    });
  }

  frameWith(values: readonly Value[]): Frame {
    const { symbols, names, frame: outer } = this;
    const frame = new Frame("function", outer.file, outer.module, outer, symbols);
    frame.subject = values[0];
    frame.fixedNames = names;
    frame.fixedValues = values;
    if (symbols.rebound.size === 0) return frame;
    const variables = (frame.variables = new Namespace(this.evaluator));
    frame.fixedNames = names.map((name, index) =>
      symbols.rebound.has(name) ? (variables.set(name, values[index]), "") : name,
    );
    return frame;
  }

  /** Runs the body. Recursion that an unknown steers, and a call that runs past a limit, widen what they name. */
  enter(frame: Frame, values: readonly Value[]): Value {
    const { evaluator, definition } = this;
    const { running, uncertainty, budget } = evaluator;
    const first = uncertainty > 0 ? running.get(definition) : undefined;
    if (first !== undefined && uncertainty > first + 1)
      return this.giveUp(
        frame,
        values,
        evaluator.site.reason(`How deep ${this.name} recurs is decided when the job runs`, "recursion"),
      );
    if (evaluator.isTooCostly(definition)) return this.giveUp(frame, values, evaluator.own(notFollowed));
    const [since, isOutermost] = [budget.spent, uncertainty > 0 && first === undefined];
    evaluator.enter();
    if (isOutermost) running.set(definition, uncertainty);
    try {
      if (definition.kind === "lambda") return evaluate(evaluator, definition.value, frame);
      evaluator.entered.add(definition);
      const activation: Activation = (frame.activation = {});
      return inActivation(activation, () => runBlock(evaluator, definition.body, frame)?.value ?? null);
    } catch (signal) {
      if (isBlamed(budget, signal, since)) return this.giveUp(frame, values, signal.reason);
      throw signal;
    } finally {
      evaluator.depth--;
      evaluator.noteCost(definition, since);
      if (isOutermost) running.delete(definition);
    }
  }

  /** In a method that nothing calls, `self` and `cls` stand for any subclass. */
  private isLeftToSubclass([self]: readonly Value[]): boolean {
    const { evaluator, definition, frame } = this;
    if (!evaluator.isCallerUnseen || frame.kind !== "class" || definition.kind !== "def") return false;
    return isAbstract(definition) && !(self instanceof UserInstance && !self.isStandIn);
  }

  private callOverride(values: readonly Value[], site: Site): Value {
    const { definition, name, frame } = this;
    const reason = site.reason(`${name} is left to a subclass`, `${name} is abstract`);
    const result = callUnknown(reason, values, site);
    return standIn(
      result,
      definition.kind === "def" ? definition.returns : undefined,
      undefined,
      site,
      frame,
    );
  }

  private giveUp(frame: Frame, values: readonly Value[], reason: Reason): Value {
    const { evaluator, definition } = this;
    const objects = values.filter(
      (value) => typeof value === "object" && !(isUnknown(value) && !value.options),
    );
    const last = this.lastGivenUp;
    const isRepeated =
      last?.reason === reason &&
      last.objects.length === objects.length &&
      last.objects.every((each, index) => each === objects[index]) &&
      last.footprint.isAsLeft();
    if (!isRepeated) {
      const body = definition.kind === "def" ? definition.body : [definition.value];
      const footprint = evaluator.heap.footprintOf(() => widenAfterCall(body, frame, reason, evaluator));
      this.lastGivenUp = { reason, objects, footprint };
    }
    for (const value of values) evaluator.outside.hold(value, reason);
    return giveUpCall(evaluator, [], reason);
  }
}

/** A native function that, like the job's own, gets its instance when it is read from one. */
export function methodFunction(callWith: PythonFunction["callWith"], arity?: number): PythonFunction {
  return Object.assign(pythonFunction(callWith, arity), { isMethod: true });
}

export function defineFunction(evaluator: Evaluator, node: FunctionDefinition, frame: Frame): Value {
  const decorators = evaluateAll(evaluator, node.decorators, frame);
  const defined = new UserFunction(evaluator, node, frame);
  evaluator.defined.set(node, defined);
  return decorated(defined, decorators, new Site(evaluator, node, frame, node.name));
}

export function evaluateAll(evaluator: Evaluator, nodes: readonly Expression[], frame: Frame): Value[] {
  return nodes.map((each) => evaluate(evaluator, each, frame));
}

/** A decorator that we do not know is taken to give a wrapper, which runs nothing until it is called. */
export function decorated(plain: Value, decorators: readonly Value[], site: Site): Value {
  return decorators.reduceRight((value, decorator) => {
    if (!isUnknown(decorator)) return callValue(decorator, { args: [value], keywords: NO_KEYWORDS }, site);
    const reason = { ...decorator.reason };
    const wrapper = methodFunction((args, keywords) =>
      callUnknown(reason, [value, ...valuesOf({ args, keywords })], site.calling("__call__")),
    );
    return isOutsider(decorator) && /property|lazy|reify/i.test(decorator.path)
      ? new Descriptor("property", wrapper)
      : wrapper;
  }, plain);
}
