import type { Reason } from "../../../../shared/engine/reason";
import type { RecordClass } from "../../../machine/declared-types";
import type { Doubt } from "../../../machine/heap";
import { joinEach } from "../../../machine/joining";
import type { NativeObject } from "../../../machine/native";
import type { Instance, Value } from "../../../machine/value";
import { elementsOf } from "../library/collections/collection";
import type { ClassDefinition, Type } from "../syntax/ast";
import { asDefined } from "./assuming";
import { asFunction } from "./calls";
import { callableOf } from "./defs";
import { escapeInstance, escapeMember } from "./escaping";
import type { Evaluator } from "./evaluator";
import type { Initialiser } from "./initialiser";
import { constructorsOf, copyOf, rebuild } from "./instantiation";
import { nativeMember } from "./members";
import { reasonAt, simpleName } from "./reasons";
import {
  firstFound,
  isMember,
  type Callable,
  type Member,
  type Overloads,
  type Scope,
  type TypeBinding,
} from "./scope";
import { unknownOfType } from "./types";
import type { Suite } from "./suites";
import type { UserClass } from "./user-class";

export class UserInstance implements Instance {
  readonly kind = "instance";
  /** One scope for each class of the linearisation. */
  readonly parts: Scope[] = [];
  /** What a library's class, such as an exception, adds. */
  base: NativeObject | undefined = undefined;
  /** For an object: what runs its body. */
  initialiser: Initialiser | undefined = undefined;
  /** Who last had the chance to call its methods, and the heap's `changes` after that. */
  calledBack: { readonly reason: Reason; readonly at: number } | undefined = undefined;
  /** A superclass's auxiliary constructor, which is not run. */
  skippedConstructor: { readonly of: ClassDefinition; readonly reason: Reason } | undefined = undefined;
  /** For a test suite, while its body runs. */
  suite: Suite | undefined = undefined;
  private methodValues: Map<Callable, Value> | undefined = undefined;
  private abstracts: Map<string, Member> | undefined = undefined;

  constructor(
    readonly evaluator: Evaluator,
    readonly userClass: UserClass,
  ) {}

  get className(): string {
    return this.userClass.definition.name;
  }

  get qualifiedName(): string {
    return this.userClass.qualifiedName;
  }

  get fieldNames(): readonly string[] {
    return this.userClass.parameterNames;
  }

  get record(): RecordClass | undefined {
    return this.evaluator.typeNames.recordClass(this.userClass);
  }

  get form(): Instance["form"] {
    const { form, isCase } = this.userClass.definition;
    if (form === "object") return isCase ? "constant" : "singleton";
    return isCase ? "record" : "class";
  }

  initialise(): void {
    this.initialiser?.force();
  }

  product(): readonly Value[] {
    const fields =
      this.parts[0]?.members.slice(0, this.userClass.definition.lists[0]?.parameters.length ?? 0) ?? [];
    return fields.map(contentOf);
  }

  /** The fields as the pattern of one of its case classes takes them, with a repeated one spread out. */
  patternParts({ definition }: UserClass): Value[] {
    const part = this.parts.find(({ owner }) => owner?.userClass.definition === definition);
    const parameters = definition.lists[0]?.parameters ?? [];
    const fields = parameters.map(({ name }) => contentOf(part?.own(name)));
    const isRepeated = parameters.at(-1)?.passing === "repeated";
    return isRepeated
      ? [...fields.slice(0, -1), ...elementsOf(fields.at(-1) as Value, this.evaluator)]
      : fields;
  }

  withFields(fields: readonly Value[]): Value {
    return rebuild(this.evaluator, this.userClass, fields);
  }

  copied(copy: (value: Value) => Value): Value {
    return this.userClass.definition.form === "object" ? this : copyOf(this.evaluator, this, copy);
  }

  join(other: Value, doubt: Doubt): Value | undefined {
    if (!(other instanceof UserInstance) || other.userClass !== this.userClass || !this.userClass.isPlainData)
      return undefined;
    const fields = this.product();
    const joined = joinEach(this.evaluator, fields, other.product(), doubt);
    return joined === fields ? this : joined && this.withFields(joined);
  }

  escape(reason: Reason): void {
    escapeInstance(this.evaluator, this, reason);
  }

  escapeMember(name: string, reason: Reason): void {
    escapeMember(this.evaluator, this, name, reason);
  }

  defines(name: string): boolean {
    for (const part of this.parts) if (part.own(name) !== undefined) return true;
    return false;
  }

  isA({ definition }: UserClass): boolean {
    return this.userClass.linearisation.some((each) => each.definition === definition);
  }

  typeNames(): string[] {
    const own = this.userClass.linearisation.map(({ qualifiedName }) => qualifiedName);
    const product = this.userClass.definition.isCase ? ["scala.Product"] : [];
    return [...own, ...this.userClass.libraryTypes, ...(this.base?.types ?? []), ...product];
  }

  type(name: string): TypeBinding | undefined {
    return firstFound(this.parts, (part) => part.types?.get(name));
  }

  /** With `after`, what `super.name` means in that class. */
  member(name: string, after?: UserClass): Member | undefined {
    let found: Overloads | undefined;
    for (
      let index = after ? this.userClass.linearisation.indexOf(after) + 1 : 0;
      index < this.parts.length;
      index++
    ) {
      const member = this.parts[index]?.own(name);
      if (member === undefined || this.isPassedBy(index, name)) continue;
      if (isMember(member, "overloads")) found = found ? overriding(found, member, this.evaluator) : member;
      else return found ?? member;
    }
    const written = after ? undefined : this.written(name);
    if (written) return found ? overriding(found, written, this.evaluator) : written;
    if (found) return after ? found : this.withAbstractOverloads(found, name);
    return nativeMember(this.evaluator, this.base, name) ?? (after ? undefined : this.abstractMember(name));
  }

  /** One of its methods as a function, the same one each time. */
  methodValue(callable: Callable): Value {
    const method =
      this.methodValues?.get(callable) ??
      asFunction({ kind: "overloads", callables: [callable] }, this.evaluator.site.unwritten());
    (this.methodValues ??= new Map()).set(callable, method);
    return method;
  }

  /** A parameter or a private member does not hide the one that a further class shares. */
  private isPassedBy(index: number, name: string): boolean {
    const { parts } = this;
    if (index === parts.length - 1 || !parts[index]?.owner?.userClass.keepsPrivate(name)) return false;
    if (isMember(parts[index].own(name), "overloads")) return false;
    return parts.some(
      (part, at) => at > index && part.own(name) !== undefined && !part.owner?.userClass.keepsPrivate(name),
    );
  }

  /** The methods that the compiler writes. */
  private written(name: string): Overloads | undefined {
    if (name === "copy" && this.form === "record") {
      const [primary] = constructorsOf(this.evaluator, this.userClass).callables;
      return { kind: "overloads", callables: [{ ...primary, defaults: this.product() }] };
    }
    const companion = name === "apply" || name === "unapply" ? this.userClass.companionClass() : undefined;
    if (!companion || (!companion.definition.isCase && (name === "unapply" || this.defines(name))))
      return undefined;
    const constructors = constructorsOf(this.evaluator, companion);
    return companion.definition.isCase
      ? { kind: "overloads", callables: [constructors.callables[0]] }
      : constructors;
  }

  /** A trait that is run by itself may leave some methods of a name to its subclasses. */
  private withAbstractOverloads(defined: Overloads, name: string): Overloads {
    const { evaluator, parts } = this;
    const left = this.userClass
      .abstractDefs(name)
      ?.flatMap(({ definition, place }) =>
        parts[place] ? callableOf(evaluator, definition, parts[place]) : [],
      )
      .filter(
        (declared) =>
          !defined.callables.some(
            (each) => each.scope !== declared.scope && haveSameParameters(each, declared, evaluator),
          ),
      );
    return left?.length ? { kind: "overloads", callables: [...defined.callables, ...left] } : defined;
  }

  private abstractMember(name: string): Member | undefined {
    const { evaluator } = this;
    const remembered = this.abstracts?.get(name);
    const { declaration, owner } =
      (remembered === undefined && this.userClass.sees(name) && this.userClass.declarationOf(name)) || {};
    if (!declaration || !owner) return remembered;
    const scope = this.parts[this.userClass.linearisation.indexOf(owner)] ?? owner.scope;
    const reason: Reason = {
      ...reasonAt(scope, declaration, `${name} is left to a subclass`, `${name} is abstract`),
      cause: { kind: "parameter", name },
    };
    const member: Member =
      declaration.kind === "def" && declaration.lists.length > 0
        ? {
            kind: "overloads",
            callables: [callableOf(evaluator, { ...declaration, body: undefined }, scope)],
          }
        : asDefined(
            evaluator,
            name,
            unknownOfType(evaluator, declaration.type, reason, scope),
            declaration,
            scope,
          );
    (this.abstracts ??= new Map()).set(name, member);
    return member;
  }
}

function contentOf(field: Member | undefined): Value {
  return isMember(field, "variable") ? field.cell.content : (field as Value);
}

/** The nearer methods, and those of the further ones that they do not override. */
function overriding(nearer: Overloads, further: Overloads, evaluator: Evaluator): Overloads {
  const isOverridden = (callable: Callable): boolean =>
    nearer.callables.some((each) => haveSameParameters(each, callable, evaluator));
  return {
    kind: "overloads",
    callables: [...nearer.callables, ...further.callables.filter((each) => !isOverridden(each))],
  };
}

function haveSameParameters(nearer: Callable, further: Callable, evaluator: Evaluator): boolean {
  const [mine = [], theirs = []] = [nearer, further].map(({ lists }) =>
    lists.flatMap(({ parameters }) => parameters.map(({ type }) => type)),
  );
  const { definition, scope } = further;
  const generic = [definition, scope.owner?.userClass.definition].flatMap(
    (each) => each?.typeParameters ?? [],
  );
  const nameOf = (type: Type, home: Scope): string =>
    simpleName(evaluator.typeNames.of({ ...type, arguments: [] }, home).qualified).replace(
      "DataFrame",
      "Dataset",
    );
  const isSame = (type: Type | undefined, index: number): boolean => {
    const [own, name] = [mine[index], type?.path.at(-1)];
    if (!type || !own || name === undefined || name === own.path.at(-1) || generic.includes(name))
      return true;
    // An abstract type has no name.
    return ["", nameOf(own, nearer.scope)].includes(nameOf(type, scope));
  };
  return mine.length === theirs.length && theirs.every(isSame);
}
