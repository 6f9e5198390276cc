import type { Explanation } from "../../shared/engine/explanation";
import { escapeMarkdown, explanationMarkdown } from "../presentation/markdown";
import { literalPattern } from "../source/patterns";
import { uriOfPath } from "./uris";

/** An explanation for a hover, in which each place in another file is a link. */
export function linkedMarkdown(explanation: Explanation): string {
  const links = new Map(
    Array.from(explanation.places ?? [], ([words, { path, cell, line }]) => {
      const text = escapeMarkdown(words);
      return [text, `[${text}](${uriOfPath(path)}${cell === undefined ? `#L${line}` : ""})`];
    }),
  );
  const markdown = explanationMarkdown(explanation);
  if (links.size === 0) return markdown;

  const texts = [...links.keys()].map(literalPattern);
  const anyPlace = new RegExp(`(?<!\\w)(?:${texts.join("|")})(?!\\d)`, "g");
  const linked = markdown.replace(anyPlace, (text) => links.get(text) ?? text);
  // A table is a block of code, which can hold no link.
  const others = [...links.values()].filter((link) => !linked.includes(link));
  return others.length === 0 ? linked : `${linked} · see ${others.join(", ")}`;
}
