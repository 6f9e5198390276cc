import { hasKind, type Value } from "../../../machine/value";
import type { ClassDefinition, DefDefinition, New } from "../syntax/ast";
import { bindParameters, evaluated, valueOf, type ActualList } from "./arguments";
import { runStatements } from "./blocks";
import { applyMember } from "./calls";
import { bindTypeArguments } from "./conforming";
import { declare, variableOf } from "./declarations";
import { callOverloads, takes } from "./overloads";
import type { Evaluator } from "./evaluator";
import { Initialiser } from "./initialiser";
import { nativeMember } from "./members";
import { callUnknown, noteFilesGiven } from "./outside";
import { notSupported, simpleName } from "./reasons";
import {
  firstFound,
  isMember,
  Scope,
  type Callable,
  type Deferred,
  type Member,
  type Overloads,
} from "./scope";
import { Site } from "./site";
import { withTests } from "./suites";
import { UserClass } from "./user-class";
import { UserInstance } from "./user-instance";

const NO_ARGUMENTS: readonly ActualList[] = [{ style: "implied", arguments: [] }];

export function evaluateNew(evaluator: Evaluator, node: New, scope: Scope): Value {
  const { parent, template } = node;
  const site = new Site(evaluator, node, scope, "new");
  if (template) {
    const definition: ClassDefinition = {
      ...node,
      kind: "class",
      form: "class",
      name: "anon",
      nameSpan: parent.type,
      isCase: false,
      implicit: false,
      lists: [],
      template,
    };
    return instantiate(evaluator, new UserClass(evaluator, definition, scope, true), scope.child());
  }
  const lists = parent.lists.length > 0 ? parent.lists : NO_ARGUMENTS;
  const binding = evaluator.typeNames.resolve(parent.type, scope);
  if (binding?.kind === "class")
    return callOverloads(constructorsOf(evaluator, binding.userClass), lists, site);
  const { qualified } = evaluator.typeNames.of(parent.type, scope);
  const constructor = nativeMember(
    evaluator,
    evaluator.packages.module(qualified) as Value | undefined,
    "new",
  );
  const path = { kind: "path", qualified, loading: evaluator.packages.sawLoading } as const;
  return site.observe(applyMember(constructor ?? path, lists, site));
}

/** What `newInstance` gives for a top-level class of the workspace. */
export function constructByName(qualified: string, args: readonly Value[], site: Site): Value | undefined {
  const { runtime: evaluator, scope } = site;
  const packageName = qualified.slice(0, Math.max(0, qualified.lastIndexOf(".")));
  const binding = evaluator.packages.type(packageName, simpleName(qualified), scope.file);
  if (binding?.kind !== "class") return undefined;
  return callOverloads(constructorsOf(evaluator, binding.userClass), [evaluated(args)], site);
}

/** The primary constructor, then the auxiliary ones. One of those may call only what comes `before` it. */
export function constructorsOf(
  evaluator: Evaluator,
  userClass: UserClass,
  before?: DefDefinition,
): Overloads {
  const { definition, scope } = userClass;
  const lists = definition.lists.length > 0 ? definition.lists : [{ parameters: [], implicit: false }];
  const run = (parameters: Scope): Value => instantiate(evaluator, userClass, parameters);
  const primary: Callable = { name: definition.name, lists, scope, constructs: userClass, run };
  const auxiliaries = auxiliariesOf(userClass)
    .filter(({ start }) => !before || start < before.start)
    .map((each) => auxiliary(evaluator, userClass, each));
  return { kind: "overloads", callables: [primary, ...auxiliaries] };
}

function auxiliariesOf({ definition }: UserClass): DefDefinition[] {
  return definition.template.body.filter(
    (each): each is DefDefinition => each.kind === "def" && each.name === "this",
  );
}

function auxiliary(evaluator: Evaluator, userClass: UserClass, definition: DefDefinition): Callable {
  const { body, lists } = definition;
  const [first, ...rest] = body?.kind === "block" ? body.statements : [body];
  function run(parameters: Scope): Value {
    evaluator.coverage.entered.add(definition);
    evaluator.enter();
    try {
      const site = Site.at(evaluator, definition.nameSpan, parameters, "this");
      const instance = callOverloads(
        constructorsOf(evaluator, userClass, definition),
        first?.kind === "call" ? first.lists : NO_ARGUMENTS,
        site,
      );
      const inside = instance instanceof UserInstance ? instance.parts[0] : undefined;
      const statements = rest.filter((each) => each !== undefined);
      runStatements(
        evaluator,
        statements,
        new Scope(parameters.file, inside, parameters.names, parameters.members),
      );
      return instance;
    } finally {
      evaluator.depth--;
    }
  }
  return { name: "this", lists, scope: userClass.scope, run };
}

export function objectOf(evaluator: Evaluator, userClass: UserClass): Deferred {
  const { heap } = evaluator;
  const declaredAt = heap.now;
  const isStatic = userClass.scope.packageName !== undefined;
  let instance: UserInstance | undefined;
  function allocate(): UserInstance {
    if (instance) return instance;
    const made = (instance = new UserInstance(evaluator, userClass));
    heap.backdated(declaredAt, () => allocateParts(evaluator, made, userClass.scope.child()), isStatic);
    // An App's body is its main method, which only running it calls.
    if (!userClass.isApp)
      made.initialiser = new Initialiser(evaluator, declaredAt, isStatic, made.parts, () =>
        runBodies(evaluator, made),
      );
    return made;
  }
  return {
    kind: "deferred",
    object: { userClass, allocate },
    force: () => (allocate().initialise(), allocate()),
  };
}

export function instantiate(evaluator: Evaluator, userClass: UserClass, parameters: Scope): UserInstance {
  const instance = new UserInstance(evaluator, userClass);
  const construct = (): void => {
    allocateParts(evaluator, instance, parameters);
    runBodies(evaluator, instance);
  };
  if (userClass.isSharedByTasks) evaluator.heap.backdated(evaluator.heap.now, construct, true);
  else construct();
  return instance;
}

export function rebuild(evaluator: Evaluator, userClass: UserClass, fields: readonly Value[]): UserInstance {
  const { scope, parameterNames } = userClass;
  return instantiate(evaluator, userClass, new Scope(scope.file, scope, [...parameterNames], [...fields]));
}

/** What serialising gives: an instance with copies of the fields, made without running a constructor. */
export function copyOf(evaluator: Evaluator, original: UserInstance, copy: (value: Value) => Value): Value {
  let isChanged = false;
  const contents = original.parts.map((part) =>
    part.members.map((member): Member => {
      const isState =
        isMember(member, "variable") ||
        isMember(member, "native") ||
        isMember(member, "instance") ||
        isMember(member, "tuple");
      const copied = isState ? copy(isMember(member, "variable") ? member.cell.content : member) : member;
      isChanged ||= copied !== member;
      return copied;
    }),
  );
  if (!isChanged) return original;
  const instance = new UserInstance(evaluator, original.userClass);
  instance.base = original.base;
  original.parts.forEach((source, index) => {
    const part = addPart(
      evaluator,
      instance,
      source.owner?.userClass ?? original.userClass,
      new Scope(source.file, source.parent),
    );
    part.imports = source.imports;
    source.members.forEach((member, at) => {
      const content = contents[index]?.[at] as Value;
      if (isMember(member, "overloads") || isMember(member, "deferred")) return;
      const name = source.names[at] ?? "";
      const settled = isMember(member, "variable")
        ? variableOf(evaluator, content, undefined, part)
        : content;
      if (part.own(name) !== undefined) part.settle(name, settled);
      else {
        part.names.splice(at, 0, name);
        part.members.splice(at, 0, settled);
      }
    });
  });
  return instance;
}

function allocateParts(evaluator: Evaluator, instance: UserInstance, parameters: Scope): void {
  const { userClass } = instance;
  for (const each of userClass.linearisation)
    addPart(evaluator, instance, each, each === userClass ? parameters : each.scope.child());
  makeVariables(evaluator, userClass, parameters);
}

function addPart(evaluator: Evaluator, instance: UserInstance, userClass: UserClass, scope: Scope): Scope {
  scope.owner = { instance, userClass };
  instance.parts.push(scope);
  const { body } = userClass.definition.template;
  if (body.length > 0) declare(evaluator, body, scope, "class");
  return scope;
}

function makeVariables(evaluator: Evaluator, { definition }: UserClass, part: Scope): void {
  for (const { parameters } of definition.lists) {
    for (const { name, type, binding } of parameters) {
      if (binding === "var") part.settle(name, variableOf(evaluator, part.own(name) as Value, type, part));
    }
  }
}

/** Passes arguments up to each superclass, then runs the bodies from the furthest one down. */
export function runBodies(evaluator: Evaluator, instance: UserInstance): void {
  const { linearisation } = instance.userClass;
  evaluator.enter();
  try {
    linearisation.forEach((userClass, index) =>
      passArguments(evaluator, instance, userClass, instance.parts[index] as Scope),
    );
    withTests(instance, () => {
      for (let index = linearisation.length - 1; index >= 0; index--) {
        const { definition } = linearisation[index] as UserClass;
        evaluator.coverage.entered.add(definition);
        runStatements(evaluator, definition.template.body, instance.parts[index] as Scope);
        if (instance.skippedConstructor?.of === definition)
          instance.escape(instance.skippedConstructor.reason);
      }
    });
  } finally {
    evaluator.depth--;
  }
}

function passArguments(evaluator: Evaluator, instance: UserInstance, subclass: UserClass, part: Scope): void {
  for (const { parent, userClass, qualified } of subclass.supertypes) {
    // The arguments see the class's parameters, but not its members.
    const names = [...subclass.parameterNames];
    const outside = new Scope(
      part.file,
      part.parent,
      names,
      names.map((name) => part.own(name) as Member),
    );
    outside.implicits = part.implicits?.filter(({ name }) => names.includes(name));
    const site = Site.at(evaluator, parent.type, outside, parent.type.path.at(-1) ?? "");
    const inherited = userClass && instance.parts[instance.userClass.linearisation.indexOf(userClass)];
    if (inherited)
      bindTypeArguments(userClass.definition.typeParameters, parent.type.arguments, part, inherited);
    if (!userClass || !inherited) {
      const args = parent.lists.flatMap((list) => list.arguments.map((actual) => valueOf(actual, site)));
      const base = firstFound(evaluator.libraries, (library) =>
        library.extend?.(qualified, instance, args, site),
      );
      if (hasKind(base, "native")) instance.base ??= base;
      else noteFilesGiven(evaluator, args, simpleName(qualified), site);
    } else if (subclass.definition.form === "trait") {
      continue;
    } else if (auxiliariesOf(userClass).some((each) => takes(each, parent.lists[0]))) {
      const reason = notSupported(outside, parent.type, "Extending a class through an auxiliary constructor");
      const open = callUnknown(reason, [], parent.lists, site);
      for (const name of userClass.parameterNames) inherited.define(name, open);
      makeVariables(evaluator, userClass, inherited);
      instance.skippedConstructor = { of: userClass.definition, reason };
    } else if (
      userClass.parameterNames.length > 0 &&
      inherited.own(userClass.parameterNames[0] ?? "") === undefined
    ) {
      bindParameters(constructorsOf(evaluator, userClass).callables[0], parent.lists, inherited, site);
      makeVariables(evaluator, userClass, inherited);
    }
  }
}
