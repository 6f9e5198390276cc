import type { Circumstances } from "../circumstances";

/** LIKE. It walks the pattern once, keeping the positions that it can have reached, so that no pattern is slow. */
export function isLike(value: string, pattern: string): boolean | undefined {
  const symbols = pattern.match(/\\.|./gsu) ?? [];
  if (symbols.some((symbol) => /^\\(?![%_\\])/.test(symbol))) return undefined;
  const characters = [...value];
  let reached = [0];
  for (const symbol of symbols) {
    const first = reached[0];
    if (first === undefined) return false;
    const wanted = symbol.replace(/^\\/, "");
    reached =
      symbol === "%"
        ? Array.from({ length: characters.length - first + 1 }, (_, step) => first + step)
        : reached
            .filter((at) => at < characters.length && (symbol === "_" || wanted === characters[at]))
            .map((at) => at + 1);
  }
  return reached.includes(characters.length);
}

const MOST_TRIES = 100_000;
/** What only Java has, or reads in another way. */
const ONLY_JAVA = /\\[^dDwWsSbBtnrf\W1-9]|[*+?}]\+|\(\?[^:=!<]|&&|\[[^\]]*(\[|\\S)|\[\^?\]/;
const SPACES = " \\t\\n\\v\\f\\r";

let latest: { pattern: string; compiled: RegExp | undefined } | undefined;

/** A Java pattern. Any that could be slow needs a local run, which can be ended. */
export function regexOf(
  pattern: string,
  text: string,
  around: Circumstances | undefined,
): RegExp | undefined {
  if (!around && mostTries(pattern, text.length + 1) > MOST_TRIES) return undefined;
  if (latest?.pattern !== pattern) latest = { pattern, compiled: compile(pattern) };
  if (latest.compiled) latest.compiled.lastIndex = 0;
  return latest.compiled;
}

/** In how many ways a pattern may be tried, on a text with so many positions. */
function mostTries(pattern: string, positions: number): number {
  const operators = pattern.replace(/\\.|\[(?:\\.|[^\]])*\]|\(\?[:i]\)?/gs, "_").replace(/\{\d+\}/g, "{}");
  if (/\)[*+{]/.test(operators)) return Infinity;
  const count = (operator: RegExp): number => operators.match(operator)?.length ?? 0;
  const alternatives = operators.includes(")") ? 2 ** count(/\|/g) : count(/\|/g) + 1;
  return positions ** (count(/[*+]|\{\d/g) + 1) * 2 ** count(/\?/g) * alternatives;
}

function compile(pattern: string): RegExp | undefined {
  const body = pattern.replace(/^\(\?i\)/, "");
  if (ONLY_JAVA.test(body.replaceAll("\\\\", "_").replace(/\\\W/g, "_"))) return undefined;
  let isInClass = false;
  const source = body.replace(/\\.|[[\]$]/gs, (token) => {
    if (token === "[" || token === "]") isInClass = token === "[";
    if (token === "$" && !isInClass) return "(?=(?:\\r\\n|[\\n\\r])?$)";
    if (token === "\\s") return isInClass ? SPACES : `[${SPACES}]`;
    if (token === "\\S") return `[^${SPACES}]`;
    // Java lets any punctuation be escaped.
    return /^\\\W$/.test(token) ? `\\u{${token.charCodeAt(1).toString(16)}}` : token;
  });
  try {
    return new RegExp(source, body === pattern ? "gu" : "giu");
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** `String.split` with a limit that keeps empty texts at the end. */
export function splitText(text: string, regex: RegExp, limit: number): string[] | undefined {
  const parts: string[] = [];
  let from = 0;
  for (const match of text.matchAll(regex)) {
    // Releases differ on a pattern that matches nothing.
    if (match[0] === "") return undefined;
    if (parts.length + 1 === limit) break;
    parts.push(text.slice(from, match.index));
    from = match.index + match[0].length;
  }
  return [...parts, text.slice(from)];
}

/** `Matcher.replaceAll`, where `$1` is a group and a backslash escapes. */
export function replaceMatches(text: string, regex: RegExp, replacement: string): string | undefined {
  const tokens: string[] = replacement.match(/\\.|\$\d?|[^\\$]+|\\/gs) ?? [];
  if (tokens.includes("$") || tokens.includes("\\")) return undefined;
  let [result, from] = ["", 0];
  for (const match of text.matchAll(regex)) {
    result += text.slice(from, match.index);
    for (const token of tokens) {
      if (token.startsWith("$") && (Number(token[1]) >= match.length || match.length > 10)) return undefined;
      result += token.startsWith("$") ? (match[Number(token[1])] ?? "") : token.replace(/^\\/, "");
    }
    from = match.index + match[0].length;
  }
  return result + text.slice(from);
}
