/** Like a `WeakMap`, for one that lasts as long as the program. */
export interface Attachment<Owner extends object, T> {
  has(owner: Owner): boolean;
  get(owner: Owner): T | undefined;
  set(owner: Owner, value: T): void;
}

/**
 * Keeps a value on each of some objects, out of sight of their spreads and comparisons. A `WeakMap` is several
 * times slower to fill, and its values outlive each collection of young objects.
 */
export function attachment<Owner extends object, T>(): Attachment<Owner, T> {
  const key = {};
  return {
    has: (owner) => indexIn(Holder.slotsOf(owner), key) >= 0,
    get(owner) {
      const slots = Holder.slotsOf(owner);
      const index = indexIn(slots, key);
      return index < 0 ? undefined : (slots?.[index + 1] as T);
    },
    set(owner, value) {
      const slots = Holder.slotsOf(owner);
      const index = indexIn(slots, key);
      if (!slots) new Holder(owner, [key, value]);
      else if (index < 0) slots.push(key, value);
      else slots[index + 1] = value;
    },
  };
}

function indexIn(slots: readonly unknown[] | undefined, key: object): number {
  if (slots) for (let index = 0; index < slots.length; index += 2) if (slots[index] === key) return index;
  return -1;
}

/** A constructor that gives back another object puts its subclass's private fields on that one. */
// eslint-disable-next-line @typescript-eslint/no-extraneous-class
class Borrowed {
  constructor(owner: object) {
    return owner;
  }
}

class Holder extends Borrowed {
  /** Keys and values in turn. */
  readonly #slots: unknown[];

  constructor(owner: object, slots: unknown[]) {
    super(owner);
    this.#slots = slots;
  }

  static slotsOf(owner: object): unknown[] | undefined {
    return #slots in owner ? owner.#slots : undefined;
  }
}
