import type { Reason } from "../../../../shared/engine/reason";
import type { Method } from "../../../machine/native";
import { unsupported } from "../../../machine/signals";
import { hasKind, unknownValue, type Value } from "../../../machine/value";
import { ExceptionClass, ExceptionValue, raise } from "../library/exceptions";
import { NativeClass, NOT_IMPLEMENTED, table, type Table } from "../library/object";
import { onlyAnnotates } from "../syntax/abstract";
import type { ClassDefinition } from "../syntax/ast";
import { withFirst, type Actuals } from "./arguments";
import { callValue } from "./calls";
import { isData, type Namespace } from "./namespace";
import { callUnknown, valuesOf } from "./outside";
import type { Site } from "./site";
import { bound, UserInstance } from "./user-instance";

/** A dataclass's. */
export interface Field {
  readonly name: string;
  /** One of the switches of `dataclasses.field`. */
  has(option: "init" | "compare" | "repr" | "kw_only"): boolean;
  /** It is an `InitVar`, or comes after `KW_ONLY`. */
  readonly isUnusual: boolean;
  /** Gives its default, where it has one. */
  makeDefault(): Value | undefined;
}

export class UserClass extends NativeClass {
  /** Itself, and then the job's classes that it inherits from, in Python's order. */
  readonly order: readonly UserClass[];
  /** The names of all that it inherits from, its own first. */
  readonly lineage: readonly string[];
  /** Set where it inherits from a class, or is made by one, that we cannot see into. */
  unseenBase: Reason | undefined;
  metaclass: UserClass | undefined;
  fields: readonly Field[] | undefined;
  /** Its instances cannot be assigned to. */
  isFrozen = false;
  /** What calling it does in the place of making an instance, as for an enum. */
  construct: ((actuals: Actuals, site: Site) => Value) | undefined = undefined;
  /** For an enum: its members, and what the class itself can do. */
  constants: { readonly members: readonly Value[]; readonly methods: Table<UserClass> } | undefined =
    undefined;

  constructor(
    qualifiedName: string,
    readonly definition: ClassDefinition,
    readonly namespace: Namespace,
    bases: readonly NativeClass[],
  ) {
    super(qualifiedName);
    const own = bases.filter((base) => base instanceof UserClass);
    const inherited = bases.flatMap((base) =>
      base instanceof UserClass || base instanceof ExceptionClass ? base.lineage : [base.qualifiedName],
    );
    this.order = [this, ...linearised([...own.map(({ order }) => order), own])];
    this.lineage = [...new Set([qualifiedName, ...inherited])];
    this.unseenBase = own.find((base) => base.unseenBase)?.unseenBase;
    this.fields = own.find((base) => base.fields)?.fields;
    this.metaclass = own.find((base) => base.metaclass)?.metaclass;
  }

  override method(name: string): Method<never> | undefined {
    return (
      this.constants?.methods.get(name) ??
      MEMBERS.get(name) ??
      (this.find(name) === undefined ? super.method(name) : undefined)
    );
  }

  /** With `after`, only among the classes that follow that one, as `super()` looks. */
  find(name: string, after?: UserClass): Value | undefined {
    for (let index = after ? this.order.indexOf(after) + 1 : 0; index < this.order.length; index++) {
      const value = this.order[index]?.namespace.get(name);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** As `Namespace.lookUp`, along the classes that it inherits from. */
  lookUp(name: string, found: (value: Value) => Value, otherwise: () => Value, from = 0): Value {
    const owner = this.order[from];
    return owner
      ? owner.namespace.lookUp(name, found, () => this.lookUp(name, found, otherwise, from + 1))
      : otherwise();
  }

  read(site: Site, missing: () => Value): Value {
    return this.lookUp(
      site.name,
      (own) => bound(own, undefined, this, site),
      () => this.lacking(site, missing),
    );
  }

  private lacking(site: Site, missing: () => Value): Value {
    const { name } = site;
    if (name === "__name__") return this.definition.name;
    const inherited = this.metaclass?.find(name);
    if (inherited !== undefined) return bound(inherited, this, this, site);
    if (site.runtime.isCallerUnseen && this.order.some(({ definition }) => onlyAnnotates(definition, name)))
      return unknownValue(
        site.reason(`${name} is set by a subclass, or by a call out of sight`, "depends on the caller"),
      );
    const doubt =
      this.unseenBase ??
      this.namespace.others ??
      (name.startsWith("_") && name.endsWith("_") ? site.notSupported(name) : undefined);
    return doubt ? unknownValue(doubt) : missing();
  }

  override escape(reason: Reason): void {
    if (this.constants) return;
    this.namespace.forgetData(reason);
    for (const { namespace } of this.order.slice(1))
      for (const [name, value] of namespace.entries)
        if (isData(value) && this.find(name) === value) this.namespace.forget(name, reason);
  }

  override elements(): readonly Value[] {
    if (!this.constants) throw unsupported("Iterating over a class");
    return this.constants.members;
  }
}

const MEMBERS = table<UserClass>({
  // Two classes may have one name, as when a notebook defines it again.
  "__instancecheck__(instance)": (self, [value]) =>
    value instanceof UserInstance && !value.unseenBase
      ? value.userClass.order.includes(self)
      : NOT_IMPLEMENTED,
});

/** C3. Where Python would refuse the bases, the first of them wins. */
function linearised(orders: readonly (readonly UserClass[])[]): UserClass[] {
  const heads = orders.flatMap((order) => order.slice(0, 1));
  const next = heads.find((head) => orders.every((order) => order.indexOf(head) < 1)) ?? heads[0];
  return next ? [next, ...linearised(orders.map((order) => order.filter((each) => each !== next)))] : [];
}

export function instantiate(userClass: UserClass, actuals: Actuals, site: Site): Value {
  const own = userClass.metaclass?.find("__call__");
  return own === undefined
    ? create(userClass, actuals, site)
    : callValue(own, withFirst(userClass, actuals), site);
}

/** `type.__call__`. */
export function create(userClass: UserClass, actuals: Actuals, site: Site): Value {
  if (userClass.construct) return userClass.construct(actuals, site);
  const allocate = userClass.find("__new__");
  const instance =
    allocate === undefined
      ? new UserInstance(userClass, site.runtime)
      : callValue(bound(allocate, undefined, userClass, site), withFirst(userClass, actuals), site);
  if (!(instance instanceof UserInstance)) {
    if (hasKind(instance, "unknown"))
      callUnknown(instance.reason, valuesOf(actuals), site.calling("__init__"));
    return instance;
  }
  if (userClass.lineage.includes("BaseException"))
    instance.base = new ExceptionValue(userClass.lineage, actuals.args);
  const initialise = userClass.find("__init__");
  if (initialise === undefined) initialiseBase(instance, actuals, site);
  else callValue(initialise, withFirst(instance, actuals), site);
  return instance;
}

/** The `__init__` that the job's own classes leave to a library's, or to `object`. */
export function initialiseBase(instance: UserInstance, actuals: Actuals, site: Site): null {
  const { userClass, unseenBase } = instance;
  if (instance.base) instance.base = new ExceptionValue(userClass.lineage, actuals.args);
  else if (unseenBase) {
    instance.namespace.open(unseenBase);
    for (const value of valuesOf(actuals)) site.runtime.outside.hold(value, unseenBase);
    site.runtime.mightThrow();
  } else if (actuals.args.length > 0 && userClass.find("__new__") === undefined)
    raise("TypeError", `${userClass.definition.name}() takes no arguments`);
  return null;
}
