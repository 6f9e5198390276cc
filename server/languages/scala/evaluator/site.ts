import type { Origin } from "../../../../shared/engine/reason";
import type { NativeObject } from "../../../machine/native";
import type { InferredValue, Invocation, TypeName } from "../../../machine/runtime";
import { hasKind, type Value } from "../../../machine/value";
import type { CallSite } from "../../../source/call-site";
import type { Span } from "../../../source/span";
import type { Expression, ScalaFile } from "../syntax/ast";
import { bindingOf, callSiteOf, writtenName, type CallNode } from "../syntax/call-sites";
import type { Evaluator } from "./evaluator";
import { implicitsOf } from "./implicits";
import { originOf } from "./reasons";
import type { Scope } from "./scope";

/** One evaluation of a call. Most are never asked where they are, so that is worked out on demand. */
export class Site implements Invocation {
  spread: Value | undefined = undefined;

  constructor(
    readonly runtime: Evaluator,
    readonly node: CallNode,
    readonly scope: Scope,
    readonly name: string,
    private readonly isWritten = true,
  ) {}

  /** For a call that no node of the tree stands for. */
  static at(runtime: Evaluator, { start, end }: Span, scope: Scope, name: string): Site {
    return new Site(runtime, { kind: "identifier", name, start, end }, scope, name);
  }

  /** Tells the observer what the call gave. */
  observe(result: Value): Value {
    if (this.isWritten && hasKind(result, "native") && result.isObserved)
      this.runtime.observer.called(this.site, result);
    return result;
  }

  inferred(typeName: string, sample: Value): readonly InferredValue[] {
    return implicitsOf(typeName, sample, this);
  }

  get site(): CallSite {
    return callSiteOf(this.scope.file, this.node);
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
    return name === this.name ? this : new Site(this.runtime, this.node, this.scope, name, this.isWritten);
  }

  /** The same place, for a call that outside code makes, which gets no hint. */
  unwritten(): Site {
    return new Site(this.runtime, this.node, this.scope, this.name, false);
  }
}

/** A name with a `$` is one that desugaring made up. */
export function noteBinding(
  evaluator: Evaluator,
  name: string,
  value: NativeObject,
  expression: Expression,
  file: ScalaFile,
): void {
  if (!name.includes("$")) evaluator.observer.bound(bindingOf(file, name, expression), value);
}
