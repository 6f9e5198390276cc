import type { Reason } from "../../../../shared/engine/reason";
import { either, inActivation, repeatedly } from "../../../machine/branching";
import { isBlamed } from "../../../machine/budget";
import { blank } from "../../../machine/joining";
import { hasKind, isUnknown, unknownValue, type Unknown, type Value } from "../../../machine/value";
import type { DefDefinition, Expression, Parameter, Type } from "../syntax/ast";
import { bindParameters, valueOf, type Actual, type ActualList } from "./arguments";
import { asDefined } from "./assuming";
import { applyRest } from "./calls";
import { bindTypeArguments, conform, widenedTo, withInheritedType } from "./conforming";
import type { Evaluator } from "./evaluator";
import { evaluate } from "./expressions";
import { passOver } from "./passing-over";
import { reasonAt } from "./reasons";
import { enclosing, isMember, Scope, type Callable, type Member, type Overloads } from "./scope";
import type { Site } from "./site";
import { hasType, unknownOfType } from "./types";

export function callableOf(evaluator: Evaluator, definition: DefDefinition, scope: Scope): Callable {
  const { name, extended } = definition;
  const lists = extended
    ? [{ parameters: [extended], implicit: false }, ...definition.lists]
    : definition.lists;
  return { name, lists, scope, definition, run: (parameters) => runDef(evaluator, definition, parameters) };
}

export function callOverloads({ callables }: Overloads, written: readonly ActualList[], site: Site): Value {
  if (callables.length === 1) return call(callables[0], written, site);
  const taking = callables.filter((callable) => takes(callable, written[0]));
  // `f()` means `def f(n: Int = 1)` rather than `def f`, and `f` the reverse.
  const asWritten = taking.filter(({ lists: [list] }) => (!list || list.implicit) === (written.length === 0));
  const fitting = asWritten.length > 0 ? asWritten : taking;
  if (fitting.length < 2) return call(fitting[0] ?? callables[0], written, site);

  // The compiler chooses by static types, for which the values' own stand in.
  const [first, ...rest] = written;
  const actuals = (first?.arguments ?? []).map((actual) => ({ ...actual, evaluated: valueOf(actual, site) }));
  const lists = first ? [{ style: first.style, arguments: actuals }, ...rest] : [];
  const scores = fitting.map((callable) => fitness(callable, actuals, site));
  const open = actuals.map((actual) => actual.evaluated).find(isUnknown);
  const within = (margin: number): Callable[] =>
    fitting.filter((_, index) => (scores[index] ?? 0) >= Math.max(...scores) - margin);
  // Only the lack of defaults speaks for the def that is running, which more likely hands on to another.
  const mayHandOn =
    open && within(0).every(({ definition }) => definition && site.runtime.running.has(definition));
  const best = within(mayHandOn ? 1 : 0);
  if (best.length === 1) return call(best[0] as Callable, lists, site);
  const text = `Which ${site.name} is called depends on types that are not worked out`;
  const reason = open?.reason ?? reasonAt(site.scope, site.span, text, "overloaded");
  return either(
    site.runtime,
    reason,
    best.map((callable) => () => call(callable, lists, site)),
  );
}

function call(callable: Callable, lists: readonly ActualList[], site: Site): Value {
  const parameters = callable.scope.child();
  const { node } = site;
  const written =
    node.kind === "new" ? node.parent.type.arguments : node.kind === "call" ? node.typeArguments : [];
  if (written.length > 0) {
    const { typeParameters } = callable.definition ?? callable.constructs?.definition ?? {};
    bindTypeArguments(typeParameters, written, site.scope, parameters);
  }
  const used = bindParameters(callable, lists, parameters, site);
  return applyRest(callable.run(parameters), lists, used, site);
}

function takes({ lists: [list] }: Callable, given: ActualList | undefined): boolean {
  const parameters = list && !list.implicit ? list.parameters : [];
  const actuals = given?.arguments ?? [];
  const isRequired = (parameter: Parameter): boolean =>
    !parameter.default && parameter.passing !== "repeated";
  return (
    actuals.length >= parameters.filter(isRequired).length &&
    (actuals.length <= parameters.length || parameters.at(-1)?.passing === "repeated") &&
    actuals.every(({ name }) => name === undefined || parameters.some((parameter) => parameter.name === name))
  );
}

/** Notes a declared type that a value's own may be narrower than. */
export function noteDeclaredType(scope: Scope, name: string, type: Type): void {
  if (!/^(Int|Long|Double|String|Boolean)$/.test(type.path[0] ?? ""))
    (scope.declared ??= new Map()).set(name, type);
}

function declaredTypeOf(node: Expression, scope: Scope): Type | undefined {
  if (node.kind === "ascription") return node.type;
  if (node.kind !== "identifier") return undefined;
  return enclosing(scope, (at) => (at.own(node.name) === undefined ? undefined : at))?.declared?.get(
    node.name,
  );
}

const ANYTHING = /^(Any|AnyRef|Object|[A-Z])$/;

/** Higher for parameter types that the arguments have, and lower where defaults are needed. */
function fitness({ lists, scope }: Callable, actuals: readonly Actual[], site: Site): number {
  const parameters = lists[0]?.parameters ?? [];
  const isPlain = parameters.length === actuals.length && parameters.at(-1)?.passing !== "repeated";
  return actuals.reduce((score, actual, position) => {
    const parameter =
      parameters.find(({ name }) => name === actual.name) ?? parameters[position] ?? parameters.at(-1);
    const value = valueOf(actual, site);
    const type = parameter?.type;
    if (!type || isUnknown(value) || value === null || actual.spread) return score;
    const declared = "value" in actual ? declaredTypeOf(actual.value, site.scope)?.path.at(-1) : undefined;
    if (declared !== undefined && declared === type.path.at(-1)) return score + 8;
    if (ANYTHING.test(type.path.at(-1) ?? "")) return score + 2;
    if (hasType(site.runtime, value, type, scope) !== false) return score + 6;
    const widened = widenedTo(site.runtime, value, type, scope);
    if (widened === value) return score - 1000;
    return score + (hasKind(widened, "double") ? 3 : 4);
  }, Number(isPlain));
}

function runDef(evaluator: Evaluator, definition: DefDefinition, parameters: Scope): Value {
  const abandoned = evaluator.abandoned.get(definition);
  if (abandoned) return unknownOfType(evaluator, definition.type, abandoned, parameters);
  const summary = evaluator.summaries.get(definition);
  if (summary && isUnknown(parameters.members[0] as Value) && parameters.members.every(isPlain)) {
    // Each run would hand out new closures, which unknown code then runs in turn.
    for (const cell of summary.changed) evaluator.heap.forget(cell, summary.reason);
    evaluator.mightThrow(summary.reason);
    return conform(evaluator, unknownValue(summary.reason), definition.type, parameters);
  }
  const enteredAt = evaluator.running.get(definition);
  const isBlind =
    parameters.members.length > 0 && parameters.members.every((each) => isMember(each, "unknown"));
  if (enteredAt !== undefined && (enteredAt < evaluator.uncertainty || isBlind)) {
    const text = `How deep ${definition.name} calls itself is decided when the job runs`;
    // An argument of the program that is missing is the likely cause, and one that the user can mend.
    const missing = parameters.members.find(
      (member): member is Unknown => isMember(member, "unknown") && member.reason.cause?.kind === "argument",
    );
    const reason = missing
      ? { ...missing.reason }
      : reasonAt(parameters, definition.nameSpan, text, "recursion");
    return runBlindly(evaluator, definition, parameters, reason);
  }
  const since = evaluator.budget.spent;
  if (evaluator.isTooCostly(definition, parameters.file === evaluator.file ? undefined : 0))
    return unknownOfType(evaluator, definition.type, passOver(evaluator, parameters), parameters);
  evaluator.running.set(definition, evaluator.uncertainty);
  try {
    return runBody(evaluator, definition, parameters);
  } catch (signal) {
    const isEntry = evaluator.depth < evaluator.entryDepth;
    if (enteredAt !== undefined || isEntry || !isBlamed(evaluator.budget, signal, since)) throw signal;
    return runBlindly(evaluator, definition, parameters, signal.reason);
  } finally {
    evaluator.noteCost(definition, since);
    if (enteredAt === undefined) evaluator.running.delete(definition);
    else evaluator.running.set(definition, enteredAt);
  }
}

/** Nothing can be changed or run through it. */
function isPlain(member: Member): boolean {
  return typeof member !== "object" || member === null || (isMember(member, "unknown") && !member.options);
}

function isStatic({ parent }: Scope): boolean {
  return parent?.owner?.instance.form === "singleton";
}

function runBody(evaluator: Evaluator, definition: DefDefinition, parameters: Scope): Value {
  const { body, type, name } = definition;
  if (!body) {
    const reason = reasonAt(parameters, definition.nameSpan, `${name} is abstract`, `${name} is abstract`);
    return unknownOfType(evaluator, type, reason, parameters);
  }
  evaluator.coverage.entered.add(definition);
  evaluator.enter();
  try {
    const activation = (parameters.activation = {});
    const value = inActivation(activation, () => evaluate(evaluator, body, parameters));
    const typed =
      type || !parameters.parent
        ? conform(evaluator, value, type, parameters)
        : withInheritedType(evaluator, value, name, parameters.parent);
    return parameters.names.length === 0 ? asDefined(evaluator, name, typed, definition, parameters) : typed;
  } finally {
    evaluator.depth--;
  }
}

/** Stands for any number of further calls, whatever their arguments. */
function runBlindly(
  evaluator: Evaluator,
  definition: DefDefinition,
  parameters: Scope,
  reason: Reason,
): Value {
  const blanked = parameters.members.map((member): Member => {
    if (isMember(member, "deferred") || isMember(member, "function")) return member;
    return blank(evaluator, member as Value, reason);
  });
  const scope = new Scope(parameters.file, parameters.parent, parameters.names, blanked);
  scope.implicits = parameters.implicits;
  evaluator.abandoned.set(definition, reason);
  try {
    const changed = evaluator.silently(() =>
      repeatedly(evaluator, reason, () => runBody(evaluator, definition, scope)),
    );
    // A method of another instance would change other cells.
    if (isStatic(parameters)) evaluator.summaries.set(definition, { reason, changed });
  } finally {
    evaluator.abandoned.delete(definition);
  }
  return conform(evaluator, unknownValue(reason), definition.type, parameters);
}
