/** Works a value out when it is first asked for. */
export function lazy<T>(compute: () => T): () => T {
  let held: { value: T } | undefined;
  return () => (held ??= { value: compute() }).value;
}
