import { either } from "../../../machine/branching";
import { hasKind, isUnknown, type Unknown, type Value } from "../../../machine/value";
import type { Expression, Parameter, Type } from "../syntax/ast";
import { bindParameters, evaluatedOnce, type Actual, type ActualList } from "./arguments";
import { applyRest } from "./calls";
import { bindTypeArguments, widenedTo } from "./conforming";
import { callUnknown } from "./outside";
import { notSupported, reasonAt } from "./reasons";
import { enclosing, isMember, type Callable, type Overloads, type Scope } from "./scope";
import type { Site } from "./site";
import { hasType } from "./types";

export function callOverloads({ callables }: Overloads, written: readonly ActualList[], site: Site): Value {
  if (isInherited(callables, written[0]))
    return callUnknown(notSupported(site.scope, site.span, `The inherited ${site.name}`), [], written, site);
  if (callables.length === 1) return call(callables[0], written, site);
  const taking = callables.filter((callable) => takes(callable, written[0]));
  // `f()` means `def f(n: Int = 1)` rather than `def f`, and `f` the reverse.
  const asWritten = taking.filter(({ lists: [list] }) => (!list || list.implicit) === (written.length === 0));
  const fitting = withAllLists(asWritten.length > 0 ? asWritten : taking, written);
  if (fitting.length < 2) return call(fitting[0] ?? callables[0], written, site);

  // The compiler chooses by static types, for which the values' own stand in.
  const [first, ...rest] = written;
  const list = first && evaluatedOnce(first, (position) => isByName(fitting, 0, position), site);
  const lists = list ? [list, ...rest] : [];
  const actuals = list?.arguments ?? [];
  const best = fittest(fitting, actuals, site);
  if (best.length === 1) return call(best[0] as Callable, lists, site);
  const text = `Which ${site.name} is called depends on types that are not worked out`;
  const reason =
    actuals.map(valueIfEvaluated).find(isUnknown)?.reason ??
    reasonAt(site.scope, site.span, text, "overloaded");
  return either(
    site.runtime,
    reason,
    best.map((callable) => () => call(callable, lists, site)),
  );
}

/** Arguments that none of a class's own methods takes are for one that it has from a library's class. */
function isInherited(callables: Overloads["callables"], given: ActualList | undefined): boolean {
  const [{ definition, scope }] = callables;
  if (!given || !definition || !scope.owner?.instance.userClass.isOpen) return false;
  // The arguments after a method without a list go to what it gives.
  return callables.every(
    (each) => each.lists[0]?.implicit === false && !takes(each, given) && !isTupled(each),
  );
}

function isTupled({ lists }: Callable): boolean {
  const [only, second] = lists[0]?.parameters ?? [];
  return only !== undefined && !second && /^(Tuple\d*|Any|Unit|[A-Z]|)$/.test(only.type?.path.at(-1) ?? "");
}

export function isByName(callables: readonly Callable[], list: number, position: number): boolean {
  return callables.some(({ lists }) => lists[list]?.parameters[position]?.passing === "by-name");
}

/** An argument that is not run has no type to go by, so `retry { … }` and `retry(3) { … }` are told by their shape. */
function withAllLists(callables: readonly Callable[], written: readonly ActualList[]): readonly Callable[] {
  if (!isByName(callables, 0, 0)) return callables;
  const complete = callables.filter(
    ({ lists }) => lists.filter((list) => !list.implicit).length === written.length,
  );
  return complete.length > 0 ? complete : callables;
}

function fittest(callables: readonly Callable[], actuals: readonly Actual[], site: Site): Callable[] {
  const scored = callables.map((callable) => ({ callable, score: fitness(callable, actuals, site) }));
  const top = Math.max(...scored.map(({ score }) => score));
  const best = scored.filter(({ score }) => score === top).map(({ callable }) => callable);
  const open = actuals.flatMap((actual, position) => (sampleOf(actual) === undefined ? [position] : []));
  if (open.length === 0) return best;
  // The lack of defaults decides only between the same types, and not for a def that more likely hands on to another.
  const mayHandOn = best.every(({ definition }) => definition && site.runtime.running.has(definition));
  const openTypes = (callable: Callable): string =>
    open.map((position) => parameterFor(callable, actuals, position)?.type?.path.at(-1)).join();
  const isRival = (callable: Callable): boolean =>
    mayHandOn || best.every((each) => openTypes(each) !== openTypes(callable));
  const rivals = scored.filter(({ callable, score }) => score === top - 1 && isRival(callable));
  return [...best, ...rivals.map(({ callable }) => callable)];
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

export function takes({ lists: [list] }: Pick<Callable, "lists">, given: ActualList | undefined): boolean {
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
  const home = enclosing(scope, (at) => (at.own(node.name) === undefined ? undefined : at));
  const member = home?.own(node.name);
  return isMember(member, "overloads")
    ? member.callables[0].definition?.type
    : home?.declared?.get(node.name);
}

function parameterFor(
  { lists }: Callable,
  actuals: readonly Actual[],
  position: number,
): Parameter | undefined {
  const parameters = lists[0]?.parameters ?? [];
  const given = actuals[position]?.name;
  return parameters.find(({ name }) => name === given) ?? parameters[position] ?? parameters.at(-1);
}

function valueIfEvaluated(actual: Actual): Value | undefined {
  return "evaluated" in actual ? actual.evaluated : undefined;
}

/** A value of the argument's type, where that is known. */
function sampleOf(actual: Actual): Value | undefined {
  const value = valueIfEvaluated(actual);
  return isUnknown(value) ? sampleOfUnknown(value) : value;
}

function sampleOfUnknown({ bounds, fragments }: Unknown): Value | undefined {
  return bounds?.min ?? (fragments?.some(Boolean) ? "" : undefined);
}

const ANYTHING = /^(Any|AnyRef|Object|[A-Z])$/;

/** Higher for parameter types that the arguments have, and lower where defaults are needed. */
function fitness(callable: Callable, actuals: readonly Actual[], site: Site): number {
  const { lists, scope } = callable;
  const parameters = lists[0]?.parameters ?? [];
  const isPlain = parameters.length === actuals.length && parameters.at(-1)?.passing !== "repeated";
  return actuals.reduce((score, actual, position) => {
    const type = parameterFor(callable, actuals, position)?.type;
    if (!type || actual.spread) return score;
    const wanted = type.path.at(-1) ?? "";
    const declared = "value" in actual ? declaredTypeOf(actual.value, site.scope)?.path.at(-1) : undefined;
    if (declared === wanted) return score + 8;
    if (wanted === "Any" && ANYTHING.test(declared ?? "")) return score + 8;
    const value = sampleOf(actual);
    if (value === undefined || value === null) return score;
    if (ANYTHING.test(wanted)) return score + 2;
    if (hasType(site.runtime, value, type, scope) !== false) return score + 6;
    const widened = widenedTo(site.runtime, value, type, scope);
    if (widened === value) return score - 1000;
    return score + (hasKind(widened, "double") ? 3 : 4);
  }, Number(isPlain));
}
