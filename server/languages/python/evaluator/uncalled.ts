import type { Reason } from "../../../../shared/engine/reason";
import type { Isolate } from "../../../analysis/interpreter";
import { unknownValue, type Value } from "../../../machine/value";
import type { FunctionDefinition, Parameter, PythonFile } from "../syntax/ast";
import { methodsCalledOn } from "../syntax/chains";
import { symbolsAt } from "../syntax/scopes";
import { namesMentioned, placesChanged, visit } from "../syntax/walk";
import { defined } from "./assignments";
import type { Evaluator } from "./evaluator";
import { Fixtures } from "./fixtures";
import { UserFunction } from "./functions";
import { TOLERATED_CALLS } from "./imports";
import { forgetPlace, sharedPlacesChanged } from "./places";
import { Site } from "./site";
import { standIn } from "./stand-ins";
import { UserClass } from "./user-class";
import { Descriptor, UserInstance } from "./user-instance";

/** Runs the functions that no entry point reached, with unknown parameters, so that they still get hints. */
export function runUncalled(evaluator: Evaluator, file: PythonFile, isolate: Isolate): void {
  const { modules, entered } = evaluator;
  const isNew = ([definition, { frame }]: [FunctionDefinition, UserFunction]): boolean =>
    frame.file === file && !entered.has(definition);
  const hasRun = modules.main.file === file;
  // What a module's body does is undone along with the isolation, so it is run outside it.
  const module = hasRun ? modules.main : modules.ofFile(file);
  evaluator.isCallerUnseen = true;
  const reassigned = namesReassigned(file);
  const changed = sharedPlacesChanged(file);
  const telling = definitionsOfInterest(file, evaluator);
  for (let pending; (pending = [...evaluator.defined].filter(isNew)).length > 0;) {
    for (const [definition, callee] of callersFirst(pending)) {
      if (!telling.has(definition)) entered.add(definition);
      if (entered.has(definition)) continue;
      isolate(() => {
        const text = `Nothing in sight calls ${definition.name}, so a variable outside it may hold anything`;
        const reason = { text, label: "depends on the caller" };
        for (const name of reassigned) module.globals.forget(name, reason);
        for (const place of /^test/.test(definition.name) ? [] : changed)
          forgetPlace(place, (name) => module.globals.get(name), reason, evaluator);
        runAlone(callee, new Fixtures(callee));
      });
      entered.add(definition);
    }
  }
}

/** The functions that show a sign of a library's objects, and those that name such a function. */
function definitionsOfInterest({ body }: PythonFile, { libraries }: Evaluator): Set<FunctionDefinition> {
  const names = new Map<FunctionDefinition, Set<string>>();
  visit(body, (node) => {
    if (node.kind !== "def") return;
    const annotations = node.parameters.flatMap(({ annotation }) => annotation ?? []);
    names.set(node, namesMentioned([...node.body, ...annotations]));
  });
  const isTelling = (name: string): boolean => libraries.some(({ telltale }) => telltale?.test(name));
  const found = new Set([...names].flatMap(([each, own]) => ([...own].some(isTelling) ? [each] : [])));
  for (const { name } of found) for (const [caller, own] of names) if (own.has(name)) found.add(caller);
  return found;
}

/** The module's variables that do not keep their first value. */
function namesReassigned({ body }: PythonFile): Set<string> {
  const [seen, again] = [new Set<string>(), new Set<string>()];
  visit(body, (node) => {
    if (node.kind === "global") for (const name of node.names) again.add(name);
  });
  for (const statement of body) {
    if (statement.kind === "import" || statement.kind === "import-from" || statement.kind === "def") continue;
    const isLoop = statement.kind === "for" || statement.kind === "while";
    for (const name of symbolsAt(statement).assigned) (seen.has(name) || isLoop ? again : seen).add(name);
  }
  return again;
}

/** A function that another uncalled one calls gets its arguments from there. */
function callersFirst(
  pending: readonly [FunctionDefinition, UserFunction][],
): [FunctionDefinition, UserFunction][] {
  const mentioned = new Set(
    pending.flatMap(([each]) => [...namesMentioned(each.body)].filter((name) => name !== each.name)),
  );
  const rank = ([{ name }]: [FunctionDefinition, UserFunction]): number =>
    Number(mentioned.has(name) || name.startsWith("__"));
  return pending.toSorted((first, second) => rank(first) - rank(second));
}

/** `self` is given for a method, where it has been made already. */
export function runAlone(callee: UserFunction, fixtures: Fixtures, self?: Value): Value {
  const { evaluator, definition, frame: outer } = callee;
  const site = new Site(evaluator, definition, outer, callee.name);
  const first = self ?? receiverOf(callee, fixtures);
  fixtures.prepare();
  const values = definition.parameters.map((parameter, index) => {
    if (index === 0 && first !== undefined) return first;
    const given = fixtures.valueOf(parameter.name);
    if (given !== undefined) return given;
    const at = new Site(
      evaluator,
      { kind: "name", name: parameter.name, start: parameter.start, end: parameter.end },
      outer,
      parameter.name,
    );
    const open = unknownValue(reasonFor(parameter, callee, at));
    return defined(
      parameter.name,
      parameter.passing === "rest"
        ? open
        : standIn(
            open,
            parameter.annotation,
            parameter.name,
            at,
            outer,
            methodsCalledOn(parameter.name, definition),
          ),
      at,
    );
  });
  const frame = callee.frameWith(values);
  frame.tolerance = TOLERATED_CALLS;
  return site.during(() => fixtures.resultOf(callee, values) ?? callee.enter(frame, values));
}

const SET_UP = ["setUpClass", "setup_class", "__init__", "setUp", "setup_method", "setup"];

/** An instance whose constructor has run with unknown arguments, or the class for a class method. */
function receiverOf(callee: UserFunction, fixtures: Fixtures): Value | undefined {
  const { evaluator, definition, frame } = callee;
  const owner = frame.kind === "class" ? frame.subject : undefined;
  const decorators = namesMentioned(definition.kind === "def" ? definition.decorators : []);
  if (!(owner instanceof UserClass) || decorators.has("staticmethod")) return undefined;
  if (decorators.has("classmethod") || callee.name === "__new__") return owner;
  const instance = new UserInstance(owner, evaluator);
  instance.isStandIn = true;
  fixtures.instance ??= instance;
  const reason = {
    text: `Nothing in sight calls ${callee.name}, so its object may hold anything`,
    label: "depends on the caller",
  };
  const isTest = /^test/.test(callee.name);
  for (const name of callee.name === "__init__" ? [] : isTest ? SET_UP : ["__init__"]) {
    const found = owner.find(name);
    const step = found instanceof Descriptor ? found.callee : found;
    if (step instanceof UserFunction) runAlone(step, fixtures, step === found ? instance : owner);
  }
  // Another method, or a subclass, may have set what the constructor has not.
  if (isTest) return instance;
  const methods = owner.order
    .flatMap(({ definition: each }) => each.body)
    .filter((each) => each.kind === "def" && each.name !== "__init__");
  for (const place of placesChanged(methods)) {
    if (place.kind === "attribute" && place.target.kind === "name")
      instance.namespace.forget(place.name, reason);
    else forgetPlace(place, (name) => (name === "self" ? instance : undefined), reason, evaluator);
  }
  if (owner.fields) instance.namespace.open(reason);
  instance.isOfSomeSubclass = reason;
  return instance;
}

function reasonFor({ name }: Parameter, callee: UserFunction, site: Site): Reason {
  return {
    text: `${name} is a parameter of ${callee.name}, which nothing in sight calls`,
    label: `depends on ${name}`,
    origin: site.origin(),
    remedy: `Call ${callee.name} from a script or a test`,
    cause: { kind: "parameter", name },
  };
}
