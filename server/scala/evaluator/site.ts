import type { Origin } from "../../../shared/reason";
import type { CallSite, ImplicitValue, Invocation, TypeName } from "../runtime/runtime";
import { hasKind, type Value } from "../runtime/value";
import type { Span } from "../syntax/ast";
import type { Evaluator } from "./evaluator";
import { implicitsOf } from "./implicits";
import { originOf } from "./reasons";
import type { Scope } from "./scope";

/** One evaluation of a call. Most are never asked where they are, so that is worked out on demand. */
export class Site implements Invocation {
  constructor(
    readonly runtime: Evaluator,
    readonly node: CallSite["node"],
    readonly scope: Scope,
    readonly name: string,
  ) {}

  /** For a call that no node of the tree stands for. */
  static at(runtime: Evaluator, { start, end }: Span, scope: Scope, name: string): Site {
    return new Site(runtime, { kind: "identifier", name, start, end }, scope, name);
  }

  /** Tells the observer what the call gave. */
  observe(result: Value): Value {
    if (hasKind(result, "native") && result.isObserved) this.runtime.observer.called(this.site, result);
    return result;
  }

  implicits(typeName: string, sample: Value): readonly ImplicitValue[] {
    return implicitsOf(typeName, sample, this);
  }

  get site(): CallSite {
    return { file: this.scope.file, node: this.node, ...writtenName(this.node) };
  }

  get span(): Span {
    return writtenName(this.node).nameSpan;
  }

  origin(): Origin {
    return originOf(this.scope, this.span);
  }

  typeArguments(): readonly TypeName[] {
    const { node, runtime, scope } = this;
    const types =
      node.kind === "new" ? node.parent.type.arguments : node.kind === "call" ? node.typeArguments : [];
    return types.map((type) => runtime.typeNames.of(type, scope));
  }

  /** The same place, for a call that the compiler or a native method makes on its behalf. */
  calling(name: string): Site {
    return name === this.name ? this : new Site(this.runtime, this.node, this.scope, name);
  }
}

function writtenName(node: CallSite["node"]): { op: string; nameSpan: Span } {
  switch (node.kind) {
    case "identifier":
      return { op: node.name, nameSpan: node };
    case "select":
      return { op: node.name, nameSpan: node.nameSpan };
    case "new":
      return { op: node.parent.type.path.at(-1) ?? "new", nameSpan: node.parent.type };
    case "interpolation":
      return { op: node.prefix, nameSpan: { start: node.start, end: node.start + node.prefix.length } };
    case "call": {
      const { callee } = node;
      const named = callee.kind === "identifier" || callee.kind === "select" || callee.kind === "call";
      return named ? writtenName(callee) : { op: "apply", nameSpan: callee };
    }
  }
}
