/** What a map holds under a key, which is made and put there if it holds nothing. */
export function ensured<Key, T>(
  map: { get(key: Key): T | undefined; set(key: Key, value: T): unknown },
  key: Key,
  make: () => NoInfer<T>,
): T {
  const held = map.get(key);
  if (held !== undefined) return held;
  const made = make();
  map.set(key, made);
  return made;
}
