// Puts a nested value together from its leaves, one leaf after another, in the form that JSON would give it.
import type { Stored } from "../../../../shared/engine/files/file-data";
import { listElementOf, type ParquetNode } from "./parquet-schema";

/** What is there of each child of a group. A repeated child has a list. */
export type Group = Map<ParquetNode, Part | Part[]>;
type Part = Stored | Group;

/** The nodes from a column down to one of its leaves. */
export function pathsOf(node: ParquetNode): ParquetNode[][] {
  return node.element.type ? [[node]] : node.children.flatMap(pathsOf).map((path) => [node, ...path]);
}

/** Gives a function that takes the entries of one leaf in their order, each into its row. */
export function placing(
  path: readonly ParquetNode[],
): (row: Group, repetition: number, definition: number, value: Stored | undefined) => void {
  const positions: number[] = [];
  return (row, repetition, definition, value) => {
    positions.length = repetition + 1;
    positions[repetition] = (positions[repetition] ?? 0) + 1;
    let group = row;
    for (const node of path) {
      if (definition < node.definition) return;
      const fresh = (node.element.type ? value : undefined) ?? new Map();
      const isRepeated = node.element.repetition_type === "REPEATED";
      if (!group.has(node)) group.set(node, isRepeated ? [] : fresh);
      const held = group.get(node);
      group = (Array.isArray(held) ? (held[positions[node.repetition] ?? 0] ??= fresh) : held) as Group;
    }
  };
}

export function jsonOf(node: ParquetNode, within: Group): unknown {
  const held = within.get(node);
  if (node.element.repetition_type !== "REPEATED") return contentOf(node, held as Part | undefined);
  return ((held ?? []) as Part[]).map((each) => contentOf(node, each));
}

function contentOf(node: ParquetNode, held: Part | undefined): unknown {
  if (typeof held !== "object") return held ?? null;
  const [repeated] = node.children;
  const element = listElementOf(node);
  if (element === repeated && element) return jsonOf(element, held);
  const isMap = /^MAP/.test(node.element.converted_type ?? node.element.logical_type?.type ?? "");
  if (!repeated || !(element || isMap))
    return Object.fromEntries(node.children.map((child) => [child.element.name, jsonOf(child, held)]));
  const entries = [held.get(repeated) ?? []]
    .flat()
    .map((entry) => repeated.children.map((child) => jsonOf(child, entry as Group)));
  return isMap ? Object.fromEntries(entries) : entries.map(([only]) => only);
}
