import { attaching } from "../../../../shared/engine/attachments";
import { ensured } from "../../../../shared/engine/maps";
import type { ClassDefinition, DefDefinition, Parent, Statement, Type, ValDefinition } from "../syntax/ast";
import type { Evaluator } from "./evaluator";
import { namesOf } from "./patterns";
import { qualify, simpleName } from "./reasons";
import type { Member, Scope } from "./scope";

/** Supertypes from libraries that neither call the user's methods nor add any of their own. */
const MARKERS = new Set(["Serializable", "AnyVal", "AnyRef", "Any", "Object", "Product", "App", "Cloneable"]);

export interface Supertype {
  readonly parent: Parent;
  readonly qualified: string;
  /** Absent for a library's class. */
  readonly userClass?: UserClass;
}

interface AbstractDef {
  readonly definition: DefDefinition;
  readonly place: number;
}

/** A class, trait or object of the user's code, in the scope where it is defined. */
export class UserClass {
  readonly parameterNames: readonly string[];
  private resolved?: readonly Supertype[];
  private linearised?: readonly UserClass[];
  private unmodelled?: readonly string[];
  private visible?: ReadonlySet<string>;
  private isShared?: boolean;
  private bodiless?: Map<string, AbstractDef[]>;
  private privates?: ReadonlySet<string>;

  constructor(
    private readonly evaluator: Evaluator,
    readonly definition: ClassDefinition,
    readonly scope: Scope,
    readonly isAnonymous = false,
  ) {
    this.parameterNames = definition.lists.flatMap((list) => list.parameters.map(({ name }) => name));
  }

  get qualifiedName(): string {
    for (let at: Scope | undefined = this.scope; at; at = at.parent) {
      if (at.owner) return `${at.owner.userClass.qualifiedName}$${this.definition.name}`;
      if (at.packageName !== undefined) return qualify(at.packageName, this.definition.name);
    }
    return this.definition.name;
  }

  get supertypes(): readonly Supertype[] {
    if (!this.resolved) {
      // Half-typed code may make a class its own parent.
      this.resolved = [];
      this.resolved = this.definition.template.parents.map((parent) => ({
        parent,
        ...this.lookUp(parent.type),
      }));
    }
    return this.resolved;
  }

  /** The class itself, then its supertypes in the order in which members are looked for. */
  get linearisation(): readonly UserClass[] {
    if (!this.linearised) {
      this.linearised = [this];
      const baseFirst = this.supertypes.flatMap(
        ({ userClass }) => userClass?.linearisation.toReversed() ?? [],
      );
      this.linearised = [...new Set([...baseFirst, this])].reverse();
    }
    return this.linearised;
  }

  get libraryTypes(): string[] {
    return this.linearisation.flatMap(({ supertypes }) =>
      supertypes.flatMap((each) => (each.userClass ? [] : [each.qualified])),
    );
  }

  /** Whether it inherits from a class that we cannot see into, such as a test suite. */
  get isOpen(): boolean {
    return this.unmodelledTypes.length > 0;
  }

  get unmodelledTypes(): readonly string[] {
    const isModelled = (name: string): boolean =>
      this.evaluator.libraries.some(({ types }) => types.has(name));
    return (this.unmodelled ??= this.libraryTypes.filter(
      (name) => !MARKERS.has(simpleName(name)) && !isModelled(name),
    ));
  }

  /** Whether the name is that of a private member or a plain parameter, which is neither inherited nor overridden. */
  keepsPrivate(name: string): boolean {
    if (!this.privates) {
      const shared = new Set(this.inheritedNames());
      this.privates = new Set(this.ownNames().filter((each) => !shared.has(each)));
    }
    return this.privates.has(name);
  }

  get isSharedByTasks(): boolean {
    const isShared = (name: string): boolean =>
      this.evaluator.libraries.some(({ sharedByTasks }) => sharedByTasks?.includes(name));
    return (this.isShared ??= this.libraryTypes.some(isShared));
  }

  get isApp(): boolean {
    return this.libraryTypes.includes("scala.App");
  }

  /** A case class whose state is its fields, so that a copy with other fields needs no constructor. */
  get isPlainData(): boolean {
    const { isCase, lists } = this.definition;
    const holdsNothing = ({ definition }: UserClass): boolean =>
      definition.template.body.every(({ kind }) => kind === "def");
    return (
      isCase &&
      lists.length === 1 &&
      !lists[0]?.parameters.some(({ binding }) => binding === "var") &&
      this.linearisation.every(holdsNothing)
    );
  }

  companion(): Member | undefined {
    return this.scope.own(this.definition.name);
  }

  /** For an object: the class of the same name. */
  companionClass(): UserClass | undefined {
    const binding =
      this.definition.form === "object" ? this.scope.types?.get(this.definition.name) : undefined;
    return binding?.kind === "class" ? binding.userClass : undefined;
  }

  /** Whether the name, written inside the class, means one of its members. */
  sees(name: string): boolean {
    this.visible ??= new Set([
      ...this.ownNames(),
      ...this.withSelfTypes().flatMap((each) => each.inheritedNames()),
      ...(this.companionClass() ? ["apply", "unapply"] : []),
      ...(this.definition.isCase ? ["copy"] : []),
    ]);
    return this.visible.has(name);
  }

  declaresType(name: string): boolean {
    return classesIn(this.definition).has(name);
  }

  /** The def or val without a body that the name stands for, and the class that has it. */
  declarationOf(name: string): { declaration: DefDefinition | ValDefinition; owner: UserClass } | undefined {
    for (const owner of this.withSelfTypes()) {
      const declaration = owner.definition.template.body.find((each) => namesIn(each).includes(name));
      if (declaration?.kind === "def" || declaration?.kind === "val") return { declaration, owner };
    }
    return undefined;
  }

  /** The defs of that name without a body, in it and its supertypes, each with its class's place among those. */
  abstractDefs(name: string): readonly AbstractDef[] | undefined {
    if (!this.bodiless) {
      this.bodiless = new Map();
      for (const [place, { definition }] of this.linearisation.entries())
        for (const each of definition.template.body)
          if (each.kind === "def" && !each.body)
            ensured(this.bodiless, each.name, () => []).push({ definition: each, place });
    }
    return this.bodiless.get(name);
  }

  private ownNames(): string[] {
    return [...this.parameterNames, ...this.definition.template.body.flatMap(namesIn)];
  }

  private inheritedNames(): string[] {
    const { lists, isCase, template } = this.definition;
    const fields = lists.flatMap(({ parameters }, index) =>
      parameters.filter(({ binding }) => binding !== undefined || (isCase && index === 0)),
    );
    const members = template.body.filter((each) => !("isPrivate" in each && each.isPrivate));
    return [...fields.map(({ name }) => name), ...members.flatMap(namesIn)];
  }

  private withSelfTypes(): UserClass[] {
    const selfTypes = (each: UserClass): UserClass[] =>
      (each.definition.template.self?.types ?? []).flatMap(
        (type) => each.lookUp(type).userClass?.linearisation ?? [],
      );
    return [...this.linearisation, ...this.linearisation.flatMap(selfTypes)];
  }

  private lookUp(type: Type): Omit<Supertype, "parent"> {
    const { typeNames } = this.evaluator;
    const binding = typeNames.resolve(type, this.scope);
    const { qualified } = typeNames.of({ ...type, arguments: [] }, this.scope);
    return { qualified, userClass: binding?.kind === "class" ? binding.userClass : undefined };
  }
}

const classesIn = attaching(
  ({ template }: ClassDefinition) =>
    new Set(template.body.flatMap((each) => (each.kind === "class" ? [each.name] : []))),
);

export function namesIn(statement: Statement): readonly string[] {
  switch (statement.kind) {
    case "def":
    case "class":
      return [statement.name];
    case "val":
      return namesOf(statement.pattern);
    case "not-understood":
      return statement.defines;
    default:
      return [];
  }
}
