import { plainText, withScale } from "../../../jvm/decimal";
import { textOfCell } from "../casts";
import { partsOfCell, type Cell } from "../cells";
import type { Circumstances } from "../circumstances";
import { isFloating, isIntegral, isNumber, TYPES } from "../data-types";
import { decimalOf } from "../decimals";
import { bytesOfText } from "./encodings";
import { MOST_ELEMENTS, typeOfArgument, type Implementation, type Implementations } from "./implementation";
import { isLike, regexOf, replaceMatches, splitText } from "./patterns";

const { string, int } = TYPES;

function textual(run: (...args: string[]) => Cell | undefined): Implementation {
  return { takes: [string], run: (args) => run(...args.map(String)) };
}

function cutting(run: (characters: string[], first: number, second?: number) => string[]): Implementation {
  return {
    takes: [string, int],
    run: ([text, first, second]) =>
      run([...String(text)], Number(first), second as number | undefined).join(""),
  };
}

function padding(join: (text: string, pad: string) => string): Implementation {
  return {
    takes: [string, int, string],
    run([text, wanted, pad = " "]) {
      const [characters, filler, length] = [[...String(text)], [...String(pad)], Number(wanted)];
      if (length < 0 || length > MOST_ELEMENTS) return undefined;
      const missing = Array.from(
        { length: length - characters.length },
        (_, at) => filler[at % filler.length],
      );
      return join(characters.slice(0, length).join(""), missing.join(""));
    },
  };
}

/** SQL and the DataFrame API take the characters to trim in opposite places, so only spaces are trimmed. */
function trimming(spaces: RegExp): Implementation {
  return textual((text, other) => (other === undefined ? text.replace(spaces, "") : undefined));
}

/** Outside Latin, Cyrillic and scripts without case, the JVM's locale and Unicode version have a say. */
function casing(change: (text: string) => string): Implementation {
  return textual((text) => (/(?![\0-\u012f\u0400-\u045f])\p{Cased}/u.test(text) ? undefined : change(text)));
}

function matching(
  takes: Implementation["takes"],
  run: (text: string, regex: RegExp, more: readonly Cell[]) => Cell | undefined,
): Implementation {
  return {
    takes,
    run([text, pattern, ...more], _, around) {
      const regex = regexOf(String(pattern), String(text), around);
      return regex && run(String(text), regex, more);
    },
  };
}

function groupOf(match: RegExpMatchArray, index: Cell = 1): string | undefined {
  return Number(index) >= 0 && Number(index) < match.length ? (match[Number(index)] ?? "") : undefined;
}

/** Counts from 1, in characters. */
function positionOf(part: string, text: string, from = 1): number {
  const at = from < 1 ? -1 : text.indexOf(part, [...text].slice(0, from - 1).join("").length);
  return at < 0 ? 0 : [...text.slice(0, at)].length + 1;
}

function digest(algorithm: (bits?: Cell) => string | undefined): Implementation {
  return {
    run([value, bits], _, around) {
      const [bytes, name] = [bytesOfText(value), algorithm(bits)];
      return bytes && name ? around?.digest(name, bytes) : undefined;
    },
  };
}

function joinTexts(parts: readonly (string | undefined)[], separator: Cell): string | undefined {
  return parts.includes(undefined) ? undefined : parts.join(String(separator));
}

export const TEXT_FUNCTIONS: Implementations = {
  "lower lcase": casing((text) => text.toLowerCase()),
  "upper ucase": casing((text) => text.toUpperCase()),
  initcap: casing((text) => text.toLowerCase().replace(/(?<![^ ])[^ß]/gu, (first) => first.toUpperCase())),
  "length char_length character_length len": textual((text) => [...text].length),
  ascii: textual((text) => (/^[^\0-\x7f]/.test(text) ? undefined : text.charCodeAt(0) || 0)),
  trim: trimming(/^ +|(?<! ) +$/g),
  ltrim: trimming(/^ +/),
  rtrim: trimming(/(?<! ) +$/),
  replace: textual((text, from = "", to = "") => (from === "" ? text : text.split(from).join(to))),
  translate: textual((text, from = "", to = "") => {
    const [sources, targets] = [[...from], [...to]];
    return text.replace(/./gsu, (each) =>
      sources.includes(each) ? (targets[sources.indexOf(each)] ?? "") : each,
    );
  }),
  startswith: textual((text, part = "") => text.startsWith(part)),
  endswith: textual((text, part = "") => text.endsWith(part)),
  contains: textual((text, part = "") => text.includes(part)),
  instr: textual((text, part = "") => positionOf(part, text)),
  "locate position": {
    takes: [string, string, int],
    runWithNulls([part, text, from = 1]) {
      if (from === null || part === "") return undefined;
      return part === null || text === null ? null : positionOf(String(part), String(text), Number(from));
    },
  },
  like: textual((text, pattern = "", escape) => (escape ? undefined : isLike(text, pattern))),
  ilike: textual((text, pattern = "", escape) =>
    escape ? undefined : isLike(text.toLowerCase(), pattern.toLowerCase()),
  ),
  "rlike regexp regexp_like": matching([string], (text, regex) => regex.test(text)),
  regexp_extract: matching([string, string, int], (text, regex, [index]) => {
    const match = regex.exec(text);
    return match ? groupOf(match, index) : "";
  }),
  regexp_extract_all: matching([string, string, int], (text, regex, [index]) => {
    const groups = Array.from(text.matchAll(regex), (match) => groupOf(match, index));
    return groups.includes(undefined) ? undefined : (groups as string[]);
  }),
  regexp_replace: matching([string, string, string, int], (text, regex, [replacement, from]) =>
    from === undefined ? replaceMatches(text, regex, String(replacement)) : undefined,
  ),
  split: matching([string, string, int], (text, regex, [limit]) => splitText(text, regex, Number(limit))),
  "substring substr": cutting((characters, position, length = Infinity) => {
    const start = position > 0 ? position - 1 : position < 0 ? characters.length + position : 0;
    return characters.slice(Math.max(start, 0), Math.max(start + length, 0));
  }),
  left: cutting((characters, length) => characters.slice(0, Math.max(length, 0))),
  right: cutting((characters, length) => (length > 0 ? characters.slice(-length) : [])),
  substring_index: {
    takes: [string, string, int],
    run([text, separator, count]) {
      // Spark counts occurrences that overlap.
      if ([...String(separator)].length !== 1) return undefined;
      const parts = String(text).split(String(separator));
      return (Number(count) < 0 ? parts.slice(Number(count)) : parts.slice(0, Number(count))).join(
        String(separator),
      );
    },
  },
  split_part: {
    takes: [string, string, int],
    run([text, separator, place]) {
      const parts = separator === "" ? [String(text)] : String(text).split(String(separator));
      return place === 0 ? undefined : (parts.at(Number(place) - Number(Number(place) > 0)) ?? "");
    },
  },
  lpad: padding((text, pad) => pad + text),
  rpad: padding((text, pad) => text + pad),
  repeat: {
    takes: [string, int],
    run: ([text, times]) =>
      String(text).length * Number(times) > MOST_ELEMENTS
        ? undefined
        : String(text).repeat(Math.max(0, Number(times))),
  },
  concat: {
    takes: [string],
    gives: ([first]) => (first?.type.kind === "array" ? first.type : undefined),
    run: (args, { type }) => (type.kind === "array" ? args.flatMap(partsOfCell) : args.join("")),
  },
  concat_ws: {
    runWithNulls([separator = null, ...values], call, around) {
      const texts = values.flatMap((value, index) => {
        const type = typeOfArgument(call, index + 1);
        const [parts, own] = type.kind === "array" ? [partsOfCell(value), type.element] : [[value], type];
        return parts.flatMap((part) => (part === null ? [] : [textOfCell(part, own, around)]));
      });
      return separator === null ? null : joinTexts(texts, separator);
    },
  },
  array_join: {
    run([parts, separator = "", filler = null], call, around) {
      const type = typeOfArgument(call);
      const textOf = (part: Cell): (string | undefined)[] =>
        part === null || type.kind !== "array" ? [] : [textOfCell(part, type.element, around)];
      const texts = partsOfCell(parts).flatMap((part) =>
        part === null && filler !== null ? String(filler) : textOf(part),
      );
      return joinTexts(texts, separator);
    },
  },
  "format_string printf": {
    runWithNulls([template = null, ...values], call, around) {
      let next = 0;
      const parts = String(template)
        .split(/(%[^a-zA-Z%]*.?)/)
        .map((part) => {
          if (!part.startsWith("%") || part === "%%") return part.replace("%%", "%");
          return formatted(part, values[next++], typeOfArgument(call, next), around);
        });
      return template === null ? null : joinTexts(parts, "");
    },
  },
  format_number: {
    run([value = 0, digits], call) {
      const type = typeOfArgument(call);
      if (!isNumber(type) || typeof digits !== "number" || digits > 20 || !(Math.abs(Number(value)) < 1e15))
        return undefined;
      const exact = isFloating(type) ? exactDecimal(Number(value)) : decimalOf(value, type);
      const text = plainText(withScale(exact, digits, "HALF_EVEN"));
      const sign = Number(value) < 0 && !text.startsWith("-") ? "-" : "";
      return digits < 0
        ? null
        : sign + text.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
    },
  },
  md5: digest(() => "md5"),
  "sha sha1": digest(() => "sha1"),
  sha2: digest((bits) => ([0, 224, 256, 384, 512].includes(Number(bits)) ? `sha${bits || 256}` : undefined)),
};

/** All the digits of a double, of which its text has only enough to tell it from others. */
function exactDecimal(value: number): { digits: bigint; scale: number } {
  return { digits: BigInt(value.toFixed(100).replace(".", "")), scale: 100 };
}

/** One of Java's `%s`, `%05d` and `%.2f`. */
function formatted(
  specifier: string,
  value: Cell | undefined,
  type: ReturnType<typeof typeOfArgument>,
  around?: Circumstances,
): string | undefined {
  const [, flag, width = "0", digits, letter] =
    /^%([-0]?)(\d{1,2})?(?:\.(\d))?([sdf])$/.exec(specifier) ?? [];
  const fits =
    letter === "s"
      ? !digits && (type.kind === "string" || isIntegral(type) || type.kind === "double")
      : letter === "d"
        ? isIntegral(type)
        : letter === "f" && type.kind === "double" && Number.isFinite(value);
  if (!fits || value === undefined || (flag === "0" && !(Number(value ?? NaN) >= 0))) return undefined;
  if (value === null) return flag === "-" ? "null".padEnd(Number(width)) : "null".padStart(Number(width));
  const text =
    letter === "f"
      ? (Number(value) < 0 ? "-" : "") +
        plainText(withScale(decimalOf(Math.abs(Number(value)), type), Number(digits ?? 6)))
      : textOfCell(value, type, around);
  return flag === "-" ? text?.padEnd(Number(width)) : text?.padStart(Number(width), flag || " ");
}
