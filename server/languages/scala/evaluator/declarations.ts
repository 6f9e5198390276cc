import { blank } from "../../../machine/joining";
import { unknownValue, type Value } from "../../../machine/value";
import { defaultValueOf, shapedLike } from "../library/conversions";
import type {
  ClassDefinition,
  DefDefinition,
  Expression,
  Statement,
  Type,
  ValDefinition,
} from "../syntax/ast";
import { visit } from "../syntax/walk";
import { destructure } from "./blocks";
import { conform } from "./conforming";
import { callableOf } from "./defs";
import type { Evaluator } from "./evaluator";
import { Initialiser } from "./initialiser";
import { constructorsOf, objectOf } from "./instantiation";
import { namesOf } from "./patterns";
import { reasonAt } from "./reasons";
import { isMember, type Deferred, type Member, type Scope, type Variable } from "./scope";
import { unknownOfType } from "./types";
import { UserClass } from "./user-class";

export function hasDeclarations(statements: readonly Statement[]): boolean {
  for (const statement of statements) {
    const { kind } = statement;
    if (kind === "def" || kind === "class" || kind === "type-alias") return true;
    if (kind === "val" && (statement.binding === "lazy" || statement.implicit)) return true;
  }
  return false;
}

/** Defines what may be used before its line. Only in a block is a plain val left until then. */
export function declare(
  evaluator: Evaluator,
  statements: readonly Statement[],
  scope: Scope,
  place: "block" | "class" | "package",
): void {
  for (const statement of statements) {
    if (statement.kind === "def") declareDef(evaluator, statement, scope, place === "block");
    else if (statement.kind === "class") declareClass(evaluator, statement, statements, scope);
    else if (statement.kind === "val") declareVal(evaluator, statement, scope, place);
    else if (statement.kind === "type-alias") {
      (scope.types ??= new Map()).set(statement.name, { kind: "alias", type: statement.type, scope });
    } else if (statement.kind === "not-understood" && place !== "block") {
      for (const name of statement.defines) {
        const text = `The definition of ${name} is not understood: ${statement.what}`;
        scope.define(name, unknownValue(reasonAt(scope, statement, text, "not understood")));
      }
    }
  }
  if (place === "block") return;
  const isVal = (name = ""): boolean =>
    place === "class" &&
    statements.some((each) => each.kind === "val" && namesOf(each.pattern).includes(name));
  for (const node of statements) {
    // `import session.implicits._` waits for its line, since `session` has no value before it.
    if (node.kind === "import" && !isVal(node.path[0])) (scope.imports ??= []).push({ node, scope });
  }
}

function declareDef(evaluator: Evaluator, definition: DefDefinition, scope: Scope, isLocal: boolean): void {
  const { name, lists, extended } = definition;
  if (name === "this") return;
  noteViews(evaluator, definition);
  if (!definition.body) {
    if (definition.implicit && lists.length === 0)
      (scope.implicits ??= []).push({ name, type: definition.type });
    return;
  }
  const callable = callableOf(evaluator, definition, scope);
  const earlier = scope.own(name);
  if (isMember(earlier, "overloads"))
    scope.settle(name, { kind: "overloads", callables: [...earlier.callables, callable] });
  else if (isMember(earlier, "deferred") && earlier.definition?.binding === "lazy")
    scope.settle(name, {
      ...earlier,
      overloads: { kind: "overloads", callables: [callable, ...(earlier.overloads?.callables ?? [])] },
    });
  else scope.define(name, { kind: "overloads", callables: [callable] });
  if (isLocal) evaluator.coverage.declaredLocally(callable);
  if (!definition.implicit && !extended) return;
  (scope.implicits ??= []).push({
    name,
    type: definition.type,
    isView: extended !== undefined || lists[0]?.implicit === false,
    isExtension: extended !== undefined,
    view: { kind: "overloads", callables: [callable] },
    adds: extended && ((wanted) => wanted === name),
    isRunning: () => !extended && evaluator.running.has(definition),
  });
}

function declareClass(
  evaluator: Evaluator,
  definition: ClassDefinition,
  siblings: readonly Statement[],
  scope: Scope,
): void {
  const { name, form } = definition;
  const userClass = new UserClass(evaluator, definition, scope);
  noteViews(evaluator, definition);
  if (form === "object") {
    scope.define(name, objectOf(evaluator, userClass));
    if (!definition.implicit) return;
    (scope.implicits ??= []).push({
      name,
      type: undefined,
      firstTypeArgument: definition.template.parents[0]?.type.arguments[0],
    });
    return;
  }
  (scope.types ??= new Map()).set(name, { kind: "class", userClass });
  if (definition.implicit) {
    const adds = (wanted: string): boolean => userClass.sees(wanted) && !userClass.keepsPrivate(wanted);
    (scope.implicits ??= []).push({
      name,
      type: undefined,
      isView: true,
      view: constructorsOf(evaluator, userClass),
      adds,
    });
  }
  if (siblings.some((each) => each.kind === "class" && each.form === "object" && each.name === name)) return;
  // The compiler writes a case class's companion, and Scala 3 lets any class be called without `new`.
  const companion = {
    ...definition,
    form: "object",
    isCase: false,
    lists: [],
    template: { parents: [], body: [] },
  } as const;
  if (form === "class") scope.define(name, objectOf(evaluator, new UserClass(evaluator, companion, scope)));
}

/** An object's are noted along with it, since its body is declared only once something is looked for there. */
function noteViews(evaluator: Evaluator, node: Statement): void {
  if (node.kind === "def" && node.implicit && node.lists[0]?.implicit === false)
    evaluator.hasConversions = true;
  if (node.kind !== "class") return;
  for (const member of node.form === "object" || node.implicit ? node.template.body : []) {
    if (node.form === "object") noteViews(evaluator, member);
    else if (member.kind === "def" && !member.isPrivate) evaluator.addedNames.add(member.name);
  }
}

function declareVal(evaluator: Evaluator, definition: ValDefinition, scope: Scope, place: string): void {
  const { pattern, type, value, binding } = definition;
  const names = namesOf(pattern);
  if (definition.implicit && value !== "default") {
    const firstTypeArgument = value && firstTypeArgumentIn(value);
    for (const name of names) (scope.implicits ??= []).push({ name, type, firstTypeArgument });
  }
  if (value === undefined) return;
  if (binding === "lazy" || (place === "package" && binding === "val")) {
    const parts = lazily(evaluator, definition, scope);
    for (const name of names) {
      const [own, earlier] = [readOf(name, definition, scope, parts), scope.own(name)];
      scope.define(name, isMember(earlier, "overloads") ? { ...own, overloads: earlier } : own);
    }
  } else if (binding === "var" && place !== "block") {
    const initial =
      place === "class"
        ? defaultValueOf(type?.path.at(-1))
        : uninitialised(names[0] ?? "", definition, scope);
    for (const name of names) scope.define(name, variableOf(evaluator, initial, type, scope));
  } else if (place === "class") {
    const initialised = (): Scope => (scope.owner?.instance.initialise(), scope);
    for (const name of names) scope.define(name, readOf(name, definition, scope, initialised));
  }
}

function firstTypeArgumentIn(value: Expression): Type | undefined {
  let found: Type | undefined;
  visit([value], (node) => {
    if (node.kind === "new") found ??= node.parent.type.arguments[0];
    if (node.kind === "call") found ??= node.typeArguments[0];
    if (node.kind === "lambda") found ??= node.parameters[0]?.type;
    return !found && node.kind !== "lambda";
  });
  return found;
}

/** Reads a name from the scope that `source` initialises. */
function readOf(
  name: string,
  definition: ValDefinition,
  scope: Scope,
  source: () => Scope | undefined,
): Deferred {
  const deferred: Deferred = {
    kind: "deferred",
    definition,
    force() {
      const member = source()?.own(name);
      return member === undefined || member === deferred
        ? uninitialised(name, definition, scope)
        : (member as Value);
    },
  };
  return deferred;
}

function uninitialised(name: string, definition: ValDefinition, scope: Scope): Value {
  return unknownValue(
    reasonAt(scope, definition, `${name} is read before it is initialised`, `${name} not initialised`),
  );
}

/** Gives the names of a lazy val, of which a read from within itself finds none. */
function lazily(evaluator: Evaluator, definition: ValDefinition, scope: Scope): () => Scope {
  const declaredAt = evaluator.heap.now;
  const values = scope.child();
  const define = (): void => {
    const { names, members } = destructure(evaluator, definition, scope);
    names.forEach((name, index) => values.settle(name, members[index] as Member));
  };
  let initialiser: Initialiser | undefined;
  return () => {
    (initialiser ??= new Initialiser(evaluator, declaredAt, false, [values], define)).force();
    return values;
  };
}

export function variableOf(
  evaluator: Evaluator,
  initial: Value,
  type: Type | undefined,
  scope: Scope,
): Variable {
  const cell = evaluator.heap.cell<Value>(initial, {
    isVariable: true,
    join: (first, second, doubt) => evaluator.join(first, second, doubt),
    forget: (content, reason) =>
      content === null ? unknownOfType(evaluator, type, reason, scope) : blank(evaluator, content, reason),
  });
  return {
    kind: "variable",
    cell,
    type,
    conform: (value) => (type ? conform(evaluator, value, type, scope) : shapedLike(value, cell.content)),
  };
}
