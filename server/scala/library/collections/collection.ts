import type { Reason } from "../../../../shared/reason";
import { NativeObject } from "../../runtime/native";
import type { Runtime } from "../../runtime/runtime";
import { NotKnown } from "../../runtime/signals";
import { char, hasKind, type Value } from "../../runtime/value";

/** Anything with elements. The traversal methods need no more than this. */
export abstract class Collection extends NativeObject {
  /** An iterator's can be gone through once. Throws `NotKnown` where they are not known. */
  abstract elements(runtime: Runtime): Iterable<Value>;

  /** A collection of the same kind. A lazy one does not go through the items yet. */
  abstract like(items: Iterable<Value>, runtime: Runtime): Value;

  /** Where it is known without going through the elements. */
  knownSize?(): number;

  /** The collection with each element converted to a declared type. */
  converted?(convert: (item: Value) => Value, runtime: Runtime): Value;

  override escape(reason: Reason, runtime: Runtime): void {
    try {
      for (const item of this.elements(runtime)) runtime.escape(item, reason);
    } catch (signal) {
      if (!(signal instanceof NotKnown)) throw signal;
    }
  }
}

export function elementsOf(value: Value, runtime: Runtime): Iterable<Value> {
  if (value instanceof Collection) return value.elements(runtime);
  if (typeof value === "string") {
    runtime.spend(value.length);
    return Array.from({ length: value.length }, (_, index) => char(value.charCodeAt(index)));
  }
  if (hasKind(value, "instance") && value.base instanceof Collection) return value.base.elements(runtime);
  return elementsOfOther(value, runtime);
}

function elementsOfOther(value: Value, runtime: Runtime): Iterable<Value> {
  const iterator = runtime.invoke(value, "iterator");
  if (hasKind(iterator, "unknown")) throw new NotKnown(iterator.reason);
  return elementsOf(iterator, runtime);
}

/** The elements as an array, which must not be changed. */
export function itemsOf(value: Value, runtime: Runtime): readonly Value[] {
  const elements = elementsOf(value, runtime);
  return Array.isArray(elements) ? elements : [...elements];
}

export function* mapped<T>(
  items: Iterable<Value>,
  transform: (item: Value, index: number) => T,
): Generator<T> {
  let index = 0;
  for (const item of items) yield transform(item, index++);
}

export function* filtered(
  items: Iterable<Value>,
  keeps: (item: Value, index: number) => boolean,
): Generator<Value> {
  let index = 0;
  for (const item of items) if (keeps(item, index++)) yield item;
}

export function* flatMapped<T>(items: Iterable<T>, expand: (item: T) => Iterable<Value>): Generator<Value> {
  for (const item of items) yield* expand(item);
}

/** Pulls no element past the last one that it gives. */
export function* sliced(items: Iterable<Value>, from: number, until: number): Generator<Value> {
  let index = 0;
  if (until <= 0 || until <= from) return;
  for (const item of items) {
    if (index++ >= from) yield item;
    if (index >= until) return;
  }
}
