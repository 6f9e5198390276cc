import type { TypedFunction } from "../../../machine/declared-types";
import { hasKind, isUnknown, unknownValue, type FunctionValue, type Value } from "../../../machine/value";
import type { Case, Lambda, Statement } from "../syntax/ast";
import { children } from "../syntax/walk";
import { conform } from "./conforming";
import { firstMatch, matchError } from "./control";
import type { Evaluator } from "./evaluator";
import { evaluate } from "./expressions";
import { isPassedOver, passOver } from "./passing-over";
import { namesOf } from "./patterns";
import { Scope } from "./scope";
import { shortcutFor, type Shortcut } from "./shortcuts";

const CALLS_BEFORE_SHORTCUT = 3;

export function lambdaOf(evaluator: Evaluator, node: Lambda, scope: Scope): TypedFunction {
  const { parameters, body } = node;
  const implicits = node.implicit && parameters.map(({ name, type }) => ({ name, type }));
  const names = parameters.map(({ name }) => name);
  const isTyped = parameters.some(({ type }) => type !== undefined);
  let calls = 0;
  let shortcut: Shortcut | undefined;
  return {
    kind: "function",
    arity: names.length,
    parameterTypes: () => parameters.map(({ type }) => type && evaluator.typeNames.of(type, scope)),
    isSelfContained: () => usesOnly(names, [body]),
    sharedCode: () =>
      !evaluator.platform.languageVersion.startsWith("2.11") && usesOnly(names, [body]) ? node : undefined,
    call(given) {
      if (isPassedOver(evaluator, scope)) return unknownValue(passOver(evaluator, scope, given));
      let args = given.length === names.length ? given : fitArity(given, names.length);
      if (isTyped)
        args = args.map((value, index) => conform(evaluator, value, parameters[index]?.type, scope));
      evaluator.enter();
      try {
        if (++calls === CALLS_BEFORE_SHORTCUT) shortcut = shortcutFor(body, names);
        const quick = shortcut?.(args);
        if (quick !== undefined) return quick;
        // Nothing defines a name in a lambda's own scope, so the arrays can be shared.
        const inner = new Scope(scope.file, scope, names, args as Value[]);
        inner.implicits = implicits;
        return evaluate(evaluator, body, inner);
      } finally {
        evaluator.depth--;
      }
    },
  };
}

export function caseLambdaOf(evaluator: Evaluator, cases: readonly Case[], scope: Scope): FunctionValue {
  function run<T extends Value | undefined>(subject: Value, otherwise: () => T): Value | T {
    evaluator.enter();
    try {
      return firstMatch(evaluator, subject, cases, scope, otherwise);
    } finally {
      evaluator.depth--;
    }
  }
  return {
    kind: "function",
    call(args) {
      if (isPassedOver(evaluator, scope)) return unknownValue(passOver(evaluator, scope, args));
      const subject: Value = args.length === 1 ? (args[0] as Value) : { kind: "tuple", items: args };
      return run(subject, () => matchError(evaluator, subject));
    },
    isSelfContained: () =>
      cases.every(
        ({ pattern, guard, body }) =>
          pattern.kind !== "extractor" && usesOnly(namesOf(pattern), guard ? [guard, body] : [body]),
      ),
    callIfDefined: (argument) => run(argument, () => undefined),
  };
}

const PLAIN = new Set(["literal", "call", "tuple", "if", "block"]);

/** `!` after a text starts a process. */
function usesOnly(names: readonly string[], code: readonly Statement[]): boolean {
  return code.every((node) => {
    if (node.kind === "identifier") return names.includes(node.name);
    const isPlain = node.kind === "select" ? !/^!+$/.test(node.name) : PLAIN.has(node.kind);
    return isPlain && usesOnly(names, children(node));
  });
}

/** Scala tuples several arguments for one parameter, and Scala 3 spreads a tuple over several. */
export function fitArity(args: readonly Value[], arity: number): readonly Value[] {
  const [only] = args;
  if (args.length === arity || arity === 0) return args.slice(0, arity);
  if (args.length === 1 && hasKind(only, "tuple") && only.items.length === arity) return only.items;
  if (arity === 1) return [args.length === 0 ? { kind: "unit" } : { kind: "tuple", items: args }];
  const text = "A function is called with another number of arguments than it takes";
  const unknown = unknownValue(args.find(isUnknown)?.reason ?? { text, label: "not understood" });
  return Array.from({ length: arity }, () => unknown);
}
