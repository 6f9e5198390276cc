import { BoundedMap, ensured } from "../maps";

/**
 * Remembers a few results for each owner, for as long as the owner lives. Unchanged listings are the
 * same objects, so this is what keeps a keystroke from going over every file again.
 */
export function memo<Owner extends object, Result>(): (
  owner: Owner,
  key: string,
  calculate: () => Result,
) => Result {
  const owners = new WeakMap<Owner, Map<string, Result>>();
  return (owner, key, calculate) =>
    ensured(
      ensured(owners, owner, () => new BoundedMap(MOST_RESULTS)),
      key,
      calculate,
    );
}

const MOST_RESULTS = 32;
