import { realpathSync } from "node:fs";
import { isInside, parentOf, toViewPath } from "./paths";

/** Whether a local path may be looked at. */
export type Boundary = (path: string) => boolean;

export const ANYWHERE: Boundary = () => true;

/** Admits the paths that are inside one of the roots, both as written and with their links followed. */
export function insideRoots(roots: readonly string[]): Boundary {
  const realRoots = roots.map(realPathOf);
  return (path) => {
    if (!roots.some((root) => isInside(path, root))) return false;
    const real = realPathOf(path);
    return realRoots.some((root) => isInside(real, root));
  };
}

/** For a path that does not exist, that of its nearest ancestor that does. */
export function realPathOf(path: string): string {
  try {
    return toViewPath(realpathSync.native(path));
  } catch {
    const parent = parentOf(path);
    return parent === path ? path : realPathOf(parent);
  }
}
