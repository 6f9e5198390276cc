import { ensured } from "../../../../shared/engine/maps";
import type { Reason } from "../../../../shared/engine/reason";
import type { Method, NativeObject } from "../../../machine/native";
import { hasKind, isUnknown, unknownValue, type Value } from "../../../machine/value";
import { raise } from "../library/exceptions";
import { NO_KEYWORDS, PythonObject, pythonFunction, table, type PythonInstance } from "../library/object";
import { attributeOf } from "./attributes";
import { BoundMethod, callValue } from "./calls";
import type { Evaluator } from "./evaluator";
import { UserFunction } from "./functions";
import { isData, Namespace } from "./namespace";
import { NamespaceView } from "./namespace-view";
import type { Site } from "./site";
import { create, initialiseBase, UserClass } from "./user-class";

/** What `property`, `cached_property`, `staticmethod` and `classmethod` give. */
export class Descriptor extends PythonObject {
  readonly types = ["descriptor"];

  constructor(
    readonly form: "property" | "cached_property" | "staticmethod" | "classmethod",
    readonly callee: Value,
    readonly setter?: Value,
    readonly deleter?: Value,
  ) {
    super();
  }

  method(name: string): Method<never> | undefined {
    return DESCRIPTOR_MEMBERS.get(name);
  }
}

const DESCRIPTOR_MEMBERS = table<Descriptor>({
  "setter(f)": ({ form, callee, deleter }, [setter]) => new Descriptor(form, callee, setter, deleter),
  "deleter(f)": ({ form, callee, setter }, [deleter]) => new Descriptor(form, callee, setter, deleter),
  "__call__(args*, **)": ({ callee }, args, { runtime, keywords }) => runtime.call(callee, args, keywords),
});

/** What a class's attribute gives when it is read from an instance, or else from the class. */
export function bound(found: Value, instance: Value | undefined, owner: UserClass, site: Site): Value {
  const { runtime } = site;
  const bind = (callee: Value, self: Value): Value =>
    hasKind(callee, "function") ? new BoundMethod(callee, self, runtime) : callee;
  if (found instanceof UserInstance && found.defines("__get__"))
    return site.during(() => runtime.invoke(found, "__get__", [instance ?? null, owner]));
  if (!(found instanceof Descriptor)) {
    // Only what a branch leaves of two functions lacks `callWith`.
    const isMethod =
      found instanceof UserFunction ||
      (hasKind(found, "function") && ("isMethod" in found || !("callWith" in found)));
    return isMethod && instance !== undefined ? bind(found, instance) : found;
  }
  if (found.form === "staticmethod") return found.callee;
  if (found.form === "classmethod") return bind(found.callee, owner);
  if (instance === undefined) return found;
  const value = callValue(found.callee, { args: [instance], keywords: NO_KEYWORDS }, site);
  if (found.form === "cached_property" && instance instanceof UserInstance)
    instance.namespace.set(site.name, value);
  return value;
}

const CALLED_BACK = /^(run|call|execute|process|handle|on[A-Z_]\w*)$/;

export class UserInstance implements PythonInstance {
  /** Each method stays one value, or the code that holds them would gain another to run with every call. */
  private handedOver?: Map<Value, Value>;
  readonly kind = "instance";
  readonly namespace: Namespace;
  base: NativeObject | undefined = undefined;
  primitive: Value | undefined = undefined;
  /** Set on the stand-in for `self` in a method that nothing calls, which may have more than its class gives it. */
  isOfSomeSubclass: Reason | undefined = undefined;
  /** It is such a stand-in, even while its constructor runs. */
  isStandIn = false;

  constructor(
    readonly userClass: UserClass,
    private readonly evaluator: Evaluator,
  ) {
    this.namespace = new Namespace(evaluator);
  }

  get className(): string {
    return this.userClass.definition.name;
  }

  get qualifiedName(): string {
    return this.userClass.qualifiedName;
  }

  get types(): readonly string[] {
    return this.userClass.lineage;
  }

  get unseenBase(): Reason | undefined {
    return this.userClass.unseenBase;
  }

  get form(): "record" | "class" {
    const isByValue = this.userClass.fields?.every((field) => field.has("compare")) && this.defines("__eq__");
    return isByValue ? "record" : "class";
  }

  get fieldNames(): readonly string[] {
    return this.userClass.fields?.map(({ name }) => name) ?? [];
  }

  get methodNames(): string[] {
    return this.userClass.order.flatMap(({ namespace }) =>
      namespace.entries.filter(([, value]) => hasKind(value, "function")).map(([name]) => name),
    );
  }

  product(): readonly Value[] {
    return this.fieldNames.map((name) => this.evaluator.attribute(this, name));
  }

  defines(name: string): boolean {
    return this.userClass.find(name) !== undefined;
  }

  read(site: Site, missing: () => Value): Value {
    const { namespace, userClass } = this;
    const { name } = site;
    if (this.defines("__getattribute__"))
      return unseenMember(this, site.notSupported("__getattribute__"), site);
    const lacking = (): Value => this.lacking(site, missing);
    const inherited = (): Value =>
      userClass.lookUp(
        name,
        (found) => (namespace.others && isData(found) ? lacking() : bound(found, this, userClass, site)),
        lacking,
      );
    const found = userClass.find(name);
    const isProperty = found instanceof Descriptor && found.form === "property";
    return isProperty ? inherited() : namespace.lookUp(name, (own) => own, inherited);
  }

  private lacking(site: Site, missing: () => Value): Value {
    const { namespace, userClass, evaluator, base } = this;
    const { name } = site;
    if (name === "__class__") return userClass;
    if (name === "__dict__" && !userClass.unseenBase)
      return new NamespaceView(namespace, evaluator, this.isOfSomeSubclass).filled();
    const doubt =
      namespace.others ?? userClass.unseenBase ?? userClass.namespace.others ?? this.isOfSomeSubclass;
    if (doubt) return unseenMember(this, doubt, site);
    if (base?.method?.(name)) return attributeOf(base, site);
    if (this.defines("__getattr__") && name !== "__getattr__")
      return site.during(() => evaluator.invoke(this, "__getattr__", [name]));
    return /^__\w+__$/.test(name) ? unknownValue(site.notSupported(name)) : missing();
  }

  write(value: Value | undefined, site: Site): void {
    const { userClass, evaluator } = this;
    const found = userClass.find(site.name);
    const call = (callee: Value, args: Value[]): unknown =>
      callValue(callee, { args, keywords: NO_KEYWORDS }, site);
    const hook = userClass.find(value === undefined ? "__delattr__" : "__setattr__");
    const given = value === undefined ? [] : [value];
    if (userClass.isFrozen) raise("AttributeError", `cannot assign to field '${site.name}'`);
    if (hook !== undefined) call(hook, [this, site.name, ...given]);
    else if (found instanceof Descriptor && found.form === "property") {
      const accessor = value === undefined ? found.deleter : found.setter;
      call(accessor ?? raise("AttributeError", `property '${site.name}' cannot be changed`), [
        this,
        ...given,
      ]);
    } else if (site.name === "__dict__") {
      const reason = site.notSupported("Replacing __dict__");
      evaluator.escape(value ?? null, reason);
      this.namespace.forgetData(reason);
    } else if (value === undefined) this.namespace.set(site.name, value);
    else if (found instanceof UserInstance && found.defines("__set__"))
      site.during(() => evaluator.invoke(found, "__set__", [this, value]));
    else this.namespace.set(site.name, value);
  }

  copied(copy: (value: Value) => Value): Value {
    if (this.userClass.constants) return this;
    const instance = Object.assign(new UserInstance(this.userClass, this.evaluator), { base: this.base });
    this.evaluator.enter();
    try {
      for (const [name, value] of this.namespace.entries) instance.namespace.set(name, copy(value));
    } finally {
      this.evaluator.depth--;
    }
    if (this.namespace.others) instance.namespace.open(this.namespace.others);
    return instance;
  }

  join(): undefined {
    return undefined;
  }

  escape(reason: Reason): void {
    const { namespace, userClass, evaluator } = this;
    if (!userClass.isFrozen) namespace.forgetData(reason);
    else for (const [, value] of namespace.entries) if (isData(value)) evaluator.escape(value, reason);
    // A library's class calls back the methods of its subclasses, as a Thread does `run`.
    const names = this.unseenBase ? this.methodNames : this.defines("__call__") ? ["__call__"] : [];
    for (const name of names)
      if (name === "__call__" || CALLED_BACK.test(name)) this.escapeMember(name, reason);
  }

  escapeMember(name: string, reason: Reason): void {
    const { userClass, evaluator } = this;
    const found = this.namespace.get(name) ?? userClass.find(name);
    const callee = found instanceof Descriptor && found.form.endsWith("method") ? found.callee : found;
    const isIdle = callee instanceof UserFunction && !evaluator.running.has(callee.definition);
    if (!isIdle || !found) return;
    const bind = (): Value => bound(found, this, userClass, evaluator.site);
    evaluator.escape(ensured((this.handedOver ??= new Map()), found, bind), reason);
  }
}

/** What an object has from code out of sight. Such a method may call the job's own, or set its attributes. */
function unseenMember(owner: Value, doubt: Reason, { runtime }: Site): Value {
  const reason = { ...doubt };
  runtime.outside.hold(owner, reason);
  runtime.outside.hold(unknownValue(doubt), reason);
  return unknownValue(reason);
}

/** What `super()` gives. */
export class SuperValue extends PythonObject {
  readonly types = ["super"];

  constructor(
    private readonly after: UserClass,
    private readonly self: Value,
  ) {
    super();
  }

  method(): undefined {
    return undefined;
  }

  read(site: Site, missing: () => Value): Value {
    const { after, self } = this;
    const owner =
      self instanceof UserInstance
        ? self.userClass
        : self instanceof UserClass && self.order.includes(after)
          ? self
          : after;
    const found = owner.find(site.name, after);
    if (found !== undefined) return bound(found, self === owner ? undefined : self, owner, site);
    if (isUnknown(self)) return unknownValue(self.reason);
    return (
      objectMember(self, site) ?? (owner.unseenBase ? unseenMember(self, owner.unseenBase, site) : missing())
    );
  }
}

/** The methods that every class has from `object`, and a metaclass from `type`. */
function objectMember(self: Value, site: Site): Value | undefined {
  switch (site.name) {
    case "__init__":
    case "__init_subclass__":
      return pythonFunction((args, keywords) =>
        self instanceof UserInstance ? initialiseBase(self, { args, keywords }, site) : null,
      );
    case "__new__":
      return pythonFunction(([type = null]) => allocated(type, site));
    case "__call__":
      return self instanceof UserClass
        ? pythonFunction((args, keywords) => create(self, { args, keywords }, site))
        : undefined;
    case "__delattr__":
      return pythonFunction(([name = null]) => storeAttribute(self, name, undefined, site));
    case "__setattr__":
      return pythonFunction(([name = null, value = null]) => storeAttribute(self, name, value, site));
    default:
      return undefined;
  }
}

export function allocated(type: Value, site: Site): Value {
  return type instanceof UserClass
    ? new UserInstance(type, site.runtime)
    : unknownValue(site.notSupported("__new__ of this class"));
}

/** `object.__setattr__`, which passes by the class's own. */
export function storeAttribute(target: Value, name: Value, value: Value | undefined, site: Site): null {
  if (target instanceof UserInstance && typeof name === "string") target.namespace.set(name, value);
  else site.runtime.escape(target, site.notSupported("Setting this attribute"));
  return null;
}
