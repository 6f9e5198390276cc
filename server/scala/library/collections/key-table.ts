import type { Runtime } from "../../runtime/runtime";
import { hasKind, type Value } from "../../runtime/value";
import { equal } from "../equality";
import { asDouble, isNumeric, known } from "../expecting";
import { scalaHash } from "../hashing";

export interface Entry<T> {
  readonly key: Value;
  readonly value: T;
}

/** A map from Scala values under Scala's equality, in the order of insertion. */
export class KeyTable<T> {
  constructor(
    private readonly runtime: Runtime,
    private readonly entries = new Map<unknown, Entry<T>>(),
    /** The first of each family of equal composite keys, by hash. It only grows, so copies share it. */
    private readonly interned = new Map<number, Value[]>(),
  ) {}

  get size(): number {
    return this.entries.size;
  }

  get(key: Value): T | undefined {
    return this.entries.get(this.identify(key))?.value;
  }

  set(key: Value, value: T): this {
    const id = this.identify(key);
    this.entries.set(id, { key, value });
    return this;
  }

  /** One lookup for a read and a write, which is what aggregating spends its time on. */
  merge(key: Value, combine: (earlier: T | undefined) => T): void {
    const id = this.identify(key);
    const entry: { value: T } | undefined = this.entries.get(id);
    if (entry) entry.value = combine(entry.value);
    else this.entries.set(id, { key, value: combine(undefined) });
  }

  delete(key: Value): boolean {
    return this.entries.delete(this.identify(key));
  }

  copy(): KeyTable<T> {
    this.runtime.spend(this.size >> 4);
    return new KeyTable(this.runtime, new Map(this.entries), this.interned);
  }

  all(): Entry<T>[] {
    return [...this.entries.values()];
  }

  private identify(key: Value): unknown {
    if (typeof key === "string" || typeof key === "number") return key;
    if (typeof key === "bigint") return Number.isSafeInteger(Number(key)) ? Number(key) : key;
    if (isNumeric(key)) return asDouble(key);
    if (hasIdentity(known(key))) return key;
    const hash = scalaHash(key, this.runtime);
    const family = this.interned.get(hash) ?? [];
    const first = family.find((each) => equal(each, key, this.runtime));
    if (first === undefined) this.interned.set(hash, [...family, key]);
    return first ?? key;
  }
}

function hasIdentity(key: Value): boolean {
  if (hasKind(key, "instance")) return key.form !== "case-class" && !key.defines("hashCode");
  return hasKind(key, "native") ? !key.hash : !hasKind(key, "tuple");
}

export function groupBy(
  items: Iterable<Value>,
  keyOf: (item: Value) => Value,
  runtime: Runtime,
): KeyTable<Value[]> {
  const groups = new KeyTable<Value[]>(runtime);
  for (const item of items) groups.merge(keyOf(item), (group = []) => (group.push(item), group));
  return groups;
}
