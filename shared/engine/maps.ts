/** What a map holds under a key, which is made and put there if the key is new. */
export function ensured<Key, T>(
  map: { has(key: Key): boolean; get(key: Key): T | undefined; set(key: Key, value: T): unknown },
  key: Key,
  make: () => NoInfer<T>,
): T {
  const held = map.get(key);
  if (held !== undefined || map.has(key)) return held as T;
  const made = make();
  map.set(key, made);
  return made;
}

/** Adds an item to the list under its key, which it starts if there is none. */
export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  ensured(lists, key, () => []).push(item);
}

/** A cache that starts afresh when it is full, which costs less than tracking use. */
export class BoundedMap<Key, T> extends Map<Key, T> {
  private load = 0;

  constructor(
    private readonly capacity: number,
    private readonly weightOf: (key: Key) => number = () => 1,
  ) {
    super();
  }

  override set(key: Key, value: T): this {
    if (this.load >= this.capacity) {
      this.clear();
      this.load = 0;
    }
    this.load += this.weightOf(key);
    return super.set(key, value);
  }
}
