import { isNumeric } from "../../../machine/expecting";
import { NativeModule } from "../../../machine/native";
import { NotKnown } from "../../../machine/signals";
import type { NativeParameterList } from "../../../machine/signature";
import { isUnknown, UNIT, type Value } from "../../../machine/value";
import { elementsOf } from "../library/collections/collection";
import { sequenceOf } from "../library/collections/sequence";
import { widenLike } from "../library/conversions";
import type { Argument, ArgumentList, Parameter, ParameterList } from "../syntax/ast";
import { asFunction } from "./calls";
import { asSeq, conform } from "./conforming";
import { evaluate, lookUp, readName } from "./expressions";
import { findImplicit, isTypeParameter } from "./implicits";
import { findInScopes } from "./names";
import { callUnknown } from "./outside";
import { noteDeclaredType } from "./overloads";
import { notSupported } from "./reasons";
import { isMember, type Callable, type Member, type NativeMember, type Scope } from "./scope";
import { Site } from "./site";
import { unknownOfType } from "./types";

/** An argument as written, or one that has been evaluated. */
export type Actual = Argument | { readonly evaluated: Value; readonly name?: string; readonly spread?: true };

export interface ActualList {
  readonly style: ArgumentList["style"];
  readonly arguments: readonly Actual[];
}

export function evaluated(values: readonly Value[]): ActualList {
  return { style: "implied", arguments: values.map((value) => ({ evaluated: value })) };
}

/** For a list that is looked at more than once. An argument that is passed by name stays as it is. */
export function evaluatedOnce(
  list: ActualList,
  isByName: (position: number) => boolean,
  site: Site,
): ActualList {
  const once = (actual: Actual, position: number): Actual =>
    isByName(position) ? actual : { ...actual, evaluated: valueOf(actual, site) };
  return { style: list.style, arguments: list.arguments.map(once) };
}

/** In `Try(n = 3)`, a name that no parameter has is that of a variable. */
function asAssignment(actual: Actual, { scope }: Site): Actual {
  const { name } = actual;
  if (name === undefined || "evaluated" in actual || !isMember(findInScopes(name, scope), "variable"))
    return actual;
  const { start, end, value } = actual;
  const target = { kind: "identifier", name, start, end: start + name.length } as const;
  return { start, end, value: { kind: "assignment", target, value, start, end } };
}

export function valueOf(actual: Actual, { runtime, scope }: Site): Value {
  if ("evaluated" in actual) return actual.evaluated;
  const node = actual.value;
  if (node.kind !== "identifier" && node.kind !== "select") return evaluate(runtime, node, scope);
  const member = lookUp(runtime, node, scope);
  // `foreach(println)` passes the method, although it can be called without arguments.
  if (isMember(member, "native-member") && member.name === "println") {
    return asFunction(member, new Site(runtime, node, scope, node.name));
  }
  return readName(runtime, member, node, scope);
}

/** The values of a list, with `xs: _*` spread out. Throws `NotKnown` where their number is open. */
export function valuesOf(actuals: readonly Actual[], site: Site): Value[] {
  const values: Value[] = [];
  for (const actual of actuals) {
    const value = valueOf(actual, site);
    if (!actual.spread) values.push(value);
    else for (const element of elementsOf((site.spread = value), site.runtime)) values.push(element);
  }
  return values;
}

/** Fills `args` as `Method.run` takes them, and gives the number of lists that the method consumed. */
export function bindNative(
  { receiver, method: { signature } }: NativeMember,
  lists: readonly ActualList[],
  args: (Value | undefined)[],
  site: Site,
): number {
  if (signature.lists.length === 0) return lists[0]?.arguments.length === 0 ? 1 : 0;
  let used = 0;
  for (const list of signature.lists) {
    const given = lists[used];
    const isSkipped = !given || (list.implicit && used === 0 && isIndex(given));
    if (!isSkipped) used++;
    bindNativeList(receiver, list, isSkipped ? [] : given.arguments, args, site);
  }
  return used;
}

/** `xs.sorted(0)` does not compile, but `xs.toArray(0)` is often meant. */
function isIndex({ arguments: [only] }: ActualList): boolean {
  return only !== undefined && "value" in only && only.value.kind === "literal";
}

function bindNativeList(
  receiver: Value,
  { parameters, implicit }: NativeParameterList,
  actuals: readonly Actual[],
  args: (Value | undefined)[],
  site: Site,
): void {
  const base = args.length;
  const repeats = parameters.at(-1)?.passing === "repeated";
  const fixed = parameters.length - Number(repeats);
  if (!repeats && actuals.length > fixed) {
    if (fixed !== 1 || !takesAnyValue(receiver, site)) throw otherOverload(actuals, site);
    args.push({ kind: "tuple", items: valuesOf(actuals, site) });
    return;
  }
  for (let index = 0; index < fixed; index++) args.push(undefined);
  for (let position = 0; position < actuals.length; position++) {
    const actual = actuals[position] as Actual;
    const { name } = actual;
    const named = name === undefined ? -1 : parameters.findIndex(({ names }) => names.includes(name));
    const index = named < 0 ? position : named;
    if (index >= fixed && repeats) for (const value of valuesOf([actual], site)) args.push(value);
    else if (actual.spread) throw wrongArguments(site);
    else if (parameters[index]?.passing !== "by-name") args[base + index] = valueOf(actual, site);
    else
      args[base + index] = {
        kind: "function",
        arity: 0,
        call: () => valueOf(named < 0 ? asAssignment(actual, site) : actual, site),
      };
  }
  for (let index = 0; index < fixed && !implicit; index++) {
    const { passing, isOptional } = parameters[index] ?? {};
    if (args[base + index] === undefined && passing !== "optional" && !isOptional) throw wrongArguments(site);
  }
}

const GENERIC_METHODS =
  /^([^a-z]+|apply|get|lift|contains|containsKey|isDefinedAt|add|remove|equals|indexOf|lastIndexOf|appended|prepended|enqueue|addOne|print|println|broadcast|lookup|getPartition|(fold|scan)(Left|Right)?|aggregate)$/;
const GENERIC_MODULES = /\.(Predef|Console|Some|Option|Success|Left|Right|Iterator)$/;

/** Several arguments for one parameter are a tuple where that takes any value, and else an overload that we lack. */
function takesAnyValue(receiver: Value, { name, runtime }: Site): boolean {
  if (receiver instanceof NativeModule) return GENERIC_MODULES.test(receiver.qualifiedName);
  return GENERIC_METHODS.test(name) && !runtime.addedNames.has(name);
}

/** An overload that we lack may do anything with its arguments. */
function otherOverload(actuals: readonly Actual[], site: Site): NotKnown {
  const signal = wrongArguments(site);
  callUnknown(signal.reason, [], [{ style: "implied", arguments: actuals }], site);
  return signal;
}

function wrongArguments(site: Site): NotKnown {
  return new NotKnown(notSupported(site.scope, site.span, `${site.name} with these arguments`));
}

/** Defines a def's parameters in `into`, and gives the number of lists that it consumed. */
export function bindParameters(
  callable: Callable,
  lists: readonly ActualList[],
  into: Scope,
  site: Site,
): number {
  let used = 0;
  for (const list of callable.lists) {
    const given = lists[used];
    const takes = given !== undefined && (list.implicit || given.style !== "using");
    if (takes) used++;
    bindList(callable, list, takes ? given.arguments : [], into, site);
  }
  return callable.lists.length === 0 && lists[0]?.arguments.length === 0 ? 1 : used;
}

function bindList(
  callable: Callable,
  list: ParameterList,
  actuals: readonly Actual[],
  into: Scope,
  site: Site,
): void {
  const { parameters } = list;
  const members = new Array<Member | undefined>(parameters.length);
  const repeated = parameters.at(-1)?.passing === "repeated" ? parameters.length - 1 : Infinity;
  const isTupled = parameters.length === 1 && actuals.length > 1 && repeated > 0;
  if (isTupled) members[0] = { kind: "tuple", items: valuesOf(actuals, site) };
  for (let position = 0; !isTupled && position < actuals.length; position++) {
    const actual = actuals[position] as Actual;
    const named = actual.name === undefined ? -1 : parameters.findIndex(({ name }) => name === actual.name);
    const index = named < 0 ? position : named;
    const parameter = parameters[index];
    if (index >= repeated && named < 0) break;
    if (parameter)
      members[index] = memberFor(parameter, named < 0 ? asAssignment(actual, site) : actual, into, site);
  }
  widenAlike(parameters, members);
  const defined = into.names.length;
  parameters.forEach((parameter, index) => {
    let member = members[index];
    if (member === undefined && index === repeated)
      member = restOf(actuals.slice(index), parameter, into, site);
    if (member === undefined && list === callable.lists[0]) member = callable.defaults?.[index];
    if (member === undefined) member = omitted(parameter, list.implicit, into, defined, site);
    into.define(parameter.name, member);
    if (parameter.type) noteDeclaredType(into, parameter.name, parameter.type);
    if (list.implicit) (into.implicits ??= []).push({ name: parameter.name, type: parameter.type });
  });
}

/** `max(7, 2.0)` infers Double for a type parameter that both arguments have. */
function widenAlike(parameters: readonly Parameter[], members: (Member | undefined)[]): void {
  parameters.forEach(({ type }, index) => {
    const model = members[index] as Value;
    if (!type || typeof model === "number" || !isNumeric(model) || !isTypeParameter(type)) return;
    parameters.forEach((other, at) => {
      if (other.type?.path[0] === type.path[0]) members[at] = widenLike(members[at] as Value, model);
    });
  });
}

function memberFor(parameter: Parameter, actual: Actual, home: Scope, site: Site): Member {
  const value = (): Value => conform(site.runtime, valueOf(actual, site), parameter.type, home);
  return parameter.passing === "by-name" ? { kind: "deferred", force: value } : value();
}

function restOf(actuals: readonly Actual[], { type }: Parameter, home: Scope, site: Site): Value {
  const values = actuals.map((actual) => valueOf(actual, site));
  const [only = UNIT] = values;
  if (!actuals[0]?.spread) return sequenceOf(values.map((value) => conform(site.runtime, value, type, home)));
  return isUnknown(only) || isMember(only, "native")
    ? asSeq(only, site.runtime)
    : sequenceOf([...elementsOf(only, site.runtime)]);
}

/** The first `earlier` names of `home` are those of the lists before the parameter's. */
function omitted(
  parameter: Parameter,
  isImplicit: boolean,
  home: Scope,
  earlier: number,
  site: Site,
): Member {
  const { runtime } = site;
  const { type, default: fallback, passing } = parameter;
  const found = isImplicit ? findImplicit(type, home, site, fallback !== undefined) : undefined;
  if (found !== undefined) return found;
  if (fallback) {
    // Only since Scala 3 does a default see the parameters of its own list.
    const isHidden = fallback.kind !== "literal" && runtime.platform.languageVersion !== "3";
    const scope = isHidden ? home.upTo(earlier) : home;
    const force = (): Value => conform(runtime, evaluate(runtime, fallback, scope), type, home);
    return passing === "by-name" ? { kind: "deferred", force } : force();
  }
  const text = `No value for the parameter ${parameter.name} is in sight`;
  const reason = { text, label: `${parameter.name} is unknown`, origin: site.origin() };
  return unknownOfType(runtime, parameter.type, reason, home);
}
