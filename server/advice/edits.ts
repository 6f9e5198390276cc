import type { CallSite } from "../scala/runtime/runtime";
import type { Argument, ArgumentList, Span } from "../scala/syntax/ast";

export interface Edit extends Span {
  readonly text: string;
}

export function applyEdits(text: string, edits: readonly Edit[]): string {
  return edits
    .toSorted((first, second) => second.start - first.start)
    .reduce((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
}

function listOf({ node }: CallSite): ArgumentList | undefined {
  return node.kind === "call" && node.lists.length === 1 ? node.lists[0] : undefined;
}

export function argumentOf(site: CallSite, name: string, position: number): Argument | undefined {
  const all = listOf(site)?.arguments ?? [];
  return (
    all.find((each) => each.name === name) ?? (all[position]?.name === undefined ? all[position] : undefined)
  );
}

/** Replaces an argument's value, or adds it after the last one. Comments, a trailing comma and the layout stay. */
export function setArgument(
  site: CallSite,
  name: string,
  position: number,
  value: string,
): Edit[] | undefined {
  const list = listOf(site);
  const [present, last] = [argumentOf(site, name, position), list?.arguments.at(-1)];
  if (present)
    return [
      {
        start: present.name === undefined ? present.start : valueStart(site, present),
        end: present.end,
        text: value,
      },
    ];
  if (!list || !last) return undefined;
  const { text, lineAt } = site.file;
  const written =
    list.arguments.length === position && list.arguments.every((each) => each.name === undefined)
      ? value
      : `${name} = ${value}`;
  if (list.style !== "parentheses") return [insertion(list.start, "("), insertion(list.end, `, ${written})`)];
  const isOnOwnLines = lineAt(last.start) > lineAt(list.start) && lineAt(list.end - 1) > lineAt(last.end);
  if (!isOnOwnLines) return [insertion(last.end, `, ${written}`)];
  const rest = /^[^\r\n]*/.exec(text.slice(last.end))?.[0] ?? "";
  const indent = /(\r\n|\r|\n)[ \t]*$/.exec(text.slice(list.start, last.start))?.[0] ?? " ";
  const line = last.end + rest.length;
  if (/^\s*,/.test(rest)) return [insertion(line, `${indent}${written},`)];
  return rest === ""
    ? [insertion(line, `,${indent}${written}`)]
    : [insertion(last.end, ","), insertion(line, indent + written)];
}

/** The value's own span leaves out any brackets around it. */
function valueStart({ file }: CallSite, { start, end }: Argument): number {
  return start + (/^[^=]*=\s*/.exec(file.text.slice(start, end))?.[0].length ?? 0);
}

/** Removes the last argument with the comma before it. */
export function removeLastArgument(site: CallSite): Edit[] | undefined {
  const [before, last] = listOf(site)?.arguments.slice(-2) ?? [];
  return before && last && !/\/[/*]/.test(site.file.text.slice(before.end, last.start))
    ? [{ start: before.end, end: last.end, text: "" }]
    : undefined;
}

/** Calls a further method on the call's result. */
export function appendCall({ node, file, nameSpan }: CallSite, call: string): Edit[] | undefined {
  return file.text.slice(node.start, nameSpan.start).trimEnd().endsWith(".")
    ? [insertion(node.end, `.${call}`)]
    : undefined;
}

export function insertion(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}
