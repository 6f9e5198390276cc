import type { Reason } from "../../../../shared/engine/reason";
import type { Isolate } from "../../../analysis/interpreter";
import type { ClassDefinition, Parameter, ScalaFile } from "../syntax/ast";
import { visit } from "../syntax/walk";
import { asDefined } from "./assuming";
import type { Coverage } from "./coverage";
import { isScript, runAt } from "./entry-points";
import { forgetVariables } from "./escaping";
import type { Evaluator } from "./evaluator";
import { constructorsOf } from "./instantiation";
import { reasonAt } from "./reasons";
import { isMember, type Callable, type Scope } from "./scope";
import { unknownOfType } from "./types";
import type { UserClass } from "./user-class";
import { UserInstance } from "./user-instance";

/** Runs what no entry point reached, with unknown parameters, so that it still gets hints. */
export function runUncalled(evaluator: Evaluator, file: ScalaFile, isolate: Isolate): void {
  const { coverage } = evaluator;
  const scopes = isScript(file) ? evaluator.scriptScopes : evaluator.packages.scopesOf(file);
  const callables: Callable[] = [];
  const isNew = ({ definition }: Callable): boolean =>
    definition !== undefined && !coverage.entered.has(definition);

  function gather(scope: Scope): void {
    for (const member of [...scope.members]) {
      if (isMember(member, "overloads")) callables.push(...member.callables);
      if (
        !isMember(member, "deferred") ||
        (member.object && !hasUnreached(member.object.userClass, coverage))
      )
        continue;
      isolate(() => runAt(evaluator, 1, "tolerant", () => member.force()));
      member.object?.allocate().initialiser?.finalise();
      const inside = member.object?.allocate().parts[0];
      if (inside) gather(inside);
    }
    for (const binding of scope.types?.values() ?? []) {
      if (binding.kind !== "class" || !hasUnreached(binding.userClass, coverage)) continue;
      const inside = openInstance(evaluator, binding.userClass, isolate)?.parts[0];
      if (inside) gather(inside);
    }
  }

  scopes.forEach(gather);
  for (const callable of callersFirst(callables.filter(isNew))) {
    if (isNew(callable)) isolate(() => runWithUnknowns(evaluator, callable));
  }
  for (const callable of coverage.local.values()) {
    if (isNew(callable) && callable.scope.file === file) isolate(() => runWithUnknowns(evaluator, callable));
  }
}

function hasUnreached({ definition }: UserClass, { entered }: Coverage): boolean {
  const isUnreached = (each: ClassDefinition): boolean =>
    each.template.body.some((member) => {
      if (member.kind === "class") return isUnreached(member);
      return member.kind === "def" ? member.body !== undefined && !entered.has(member) : !entered.has(each);
    });
  return isUnreached(definition);
}

/** An instance with unknown arguments. Where the job makes one itself, its body has its hints already. */
function openInstance(
  evaluator: Evaluator,
  userClass: UserClass,
  isolate: Isolate,
): UserInstance | undefined {
  const [constructor] = constructorsOf(evaluator, userClass).callables;
  let instance: unknown;
  isolate(() => (instance = runWithUnknowns(evaluator, constructor)), {
    isMuted: evaluator.coverage.entered.has(userClass.definition),
    isKept: true,
  });
  return instance instanceof UserInstance ? instance : undefined;
}

function runWithUnknowns(evaluator: Evaluator, callable: Callable): unknown {
  const parameters = callable.scope.child();
  for (const list of callable.lists) {
    for (const parameter of list.parameters) {
      const type = parameter.passing === "repeated" ? undefined : parameter.type;
      const open = unknownOfType(evaluator, type, reasonFor(parameter, callable), parameters);
      parameters.define(parameter.name, asDefined(evaluator, parameter.name, open, parameter, parameters));
      if (list.implicit) (parameters.implicits ??= []).push({ name: parameter.name, type });
    }
  }
  const text = `Nothing in sight calls ${callable.name}, so a var outside it may hold anything`;
  const reason: Reason = { text, label: "depends on the caller" };
  for (let at: Scope | undefined = callable.scope; at; at = at.parent) {
    for (const part of at.owner?.instance.parts ?? [at]) forgetVariables(evaluator, part, reason);
  }
  let result: unknown;
  runAt(evaluator, 1, "tolerant", () => (result = callable.run(parameters)));
  return result;
}

function reasonFor(parameter: Parameter, { name, scope }: Callable): Reason {
  const text = `${parameter.name} is a parameter of ${name}, which nothing in sight calls`;
  const reason = reasonAt(scope, parameter, text, `depends on ${parameter.name}`);
  const remedy = `Call ${name} from a main method, or state ${parameter.name} with the directive "assume"`;
  return { ...reason, cause: { kind: "parameter", name: parameter.name }, remedy };
}

/** A def that another uncalled def calls gets its arguments from there. */
function callersFirst(callables: readonly Callable[]): Callable[] {
  const mentioned = new Set<string>();
  for (const { definition } of callables) {
    visit(definition?.body ? [definition.body] : [], (node) => {
      if ((node.kind === "identifier" || node.kind === "select") && node.name !== definition?.name)
        mentioned.add(node.name);
    });
  }
  return callables.toSorted(
    (first, second) => Number(mentioned.has(first.name)) - Number(mentioned.has(second.name)),
  );
}
