import path from "node:path";

/** An absolute path in the form that a `FileView` takes: forward slashes, and a capital drive letter. */
export function toViewPath(...segments: string[]): string {
  const resolved = path.resolve(...segments);
  if (path.sep === "/") return resolved;
  return resolved.replaceAll("\\", "/").replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** The folder that holds `file`. A root is its own parent. */
export function parentOf(file: string): string {
  return toViewPath(file, "..");
}

/** True for the folder itself too. */
export function isInside(file: string, folder: string): boolean {
  return file === folder || file.startsWith(childOf(folder, ""));
}

/** The folders above `file`, nearest first, up to `last` or else to the top of the disk. */
export function ancestorsOf(file: string, last?: string): string[] {
  const parent = parentOf(file);
  return file === last || parent === file ? [] : [parent, ...ancestorsOf(parent, last)];
}

export function relativePath(folder: string, file: string): string {
  return path.relative(folder, file).replaceAll(path.sep, "/");
}
