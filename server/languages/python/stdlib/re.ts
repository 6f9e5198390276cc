import { BoundedMap, ensured } from "../../../../shared/engine/maps";
import type { Method } from "../../../machine/native";
import type { Runtime } from "../../../machine/runtime";
import { unsupported } from "../../../machine/signals";
import { tuple, type Value } from "../../../machine/value";
import { dictOf } from "../library/dict";
import { raise } from "../library/exceptions";
import { iteratorOf, pure } from "../library/iteration";
import { listOf } from "../library/list";
import { indexOf } from "../library/numbers";
import {
  libraryModules,
  PythonObject,
  table,
  unwrapped,
  type LibraryModule,
  type Member,
  type Members,
} from "../library/object";
import { textOf } from "../library/strings";
import { FLAGS, translate, type Translated } from "./re-syntax";

/** Below this, a few plain repeats cannot take long. */
const SHORT_TEXT = 200;

class Pattern extends PythonObject {
  readonly types = ["re.Pattern"];
  readonly translated: Translated;
  private readonly expressions: Readonly<Record<"search" | "match" | "fullmatch", RegExp>>;

  constructor(
    readonly written: string,
    flags: number,
  ) {
    super();
    this.translated = translate(written, flags);
    const { source, flags: own } = this.translated;
    try {
      this.expressions = {
        search: new RegExp(source, `${own}dg`),
        match: new RegExp(source, `${own}dy`),
        fullmatch: new RegExp(`(?:${source})$`, `${own}dy`),
      };
    } catch (error) {
      throw error instanceof SyntaxError ? unsupported(`The pattern ${written}`) : error;
    }
  }

  method(name: string): Method<never> | undefined {
    return PATTERN_MEMBERS.get(name);
  }

  first(text: string, how: string, runtime: Runtime): Value {
    const expression = this.expressions[how as "search"];
    expression.lastIndex = 0;
    const found = this.limited(text, runtime, () => expression.exec(text));
    return found && new Match(this, found);
  }

  /** All matches, or with a positive limit the first few. */
  all(text: string, limit: Value, runtime: Runtime): Match[] {
    this.expressions.search.lastIndex = 0;
    const found = this.limited(text, runtime, () => [...text.matchAll(this.expressions.search)]);
    // After an empty match Python tries for a longer one at the same place.
    if (found.some(([whole]) => whole === "") && /[*+?}]\?|\|/.test(this.written))
      throw unsupported("A pattern with choices that may match nothing");
    runtime.spend(found.length);
    return found
      .slice(0, indexOf(limit) === 0 ? undefined : Math.max(0, indexOf(limit)))
      .map((each) => new Match(this, each));
  }

  private limited<T>(text: string, runtime: Runtime, run: () => T): T {
    runtime.spend(1 + (text.length >> 6));
    return this.translated.mayBacktrack || (text.length > SHORT_TEXT && !runtime.platform.isRunning)
      ? runtime.platform.withinTimeLimit(run)
      : run();
  }
}

class Match extends PythonObject {
  readonly types = ["re.Match"];

  constructor(
    readonly pattern: Pattern,
    readonly found: RegExpExecArray,
  ) {
    super();
  }

  get end(): number {
    return this.found.index + this.found[0].length;
  }

  method(name: string): Method<never> | undefined {
    return MATCH_MEMBERS.get(name);
  }

  numberOf(group: Value): number {
    const number = typeof group === "string" ? this.pattern.translated.names.get(group) : indexOf(group);
    return number !== undefined && number in this.found ? number : raise("IndexError", "no such group");
  }

  group(group: Value, otherwise: Value = null): Value {
    return this.found[this.numberOf(group)] ?? otherwise;
  }

  groups(otherwise: Value): Value[] {
    return this.found.slice(1).map((text) => text ?? otherwise);
  }

  /** In code points. */
  span(group: Value): number[] {
    const units = this.found.indices?.[this.numberOf(group)];
    return units ? units.map((offset) => [...this.found.input.slice(0, offset)].length) : [-1, -1];
  }

  expand(template: string): string {
    return template.replace(
      /\\(?:g<(\w+)>|([1-9]\d?)(?!\d)|([^]))/g,
      (whole, name?: string, number?: string, other = "") => {
        const group = name ?? number;
        if (group !== undefined) return textOf(this.group(/^\d+$/.test(group) ? Number(group) : group, ""));
        const control = { n: "\n", r: "\r", t: "\t", "\\": "\\" }[other as string];
        if (!control && /\w/.test(other)) throw unsupported(`${whole} in a replacement`);
        return control ?? whole;
      },
    );
  }
}

const MATCH_MEMBERS = table<Match>(
  pure<Match>({
    "group|__getitem__(groups*)": (self, groups) =>
      groups.length > 1 ? tuple(...groups.map((group) => self.group(group))) : self.group(groups[0] ?? 0),
    "groups(default?)": (self, [otherwise = null]) => tuple(...self.groups(otherwise)),
    "groupdict(default?)": (self, [otherwise = null], { runtime }) =>
      dictOf(
        Array.from(self.pattern.translated.names.keys(), (name) => [name, self.group(name, otherwise)]),
        runtime,
      ),
    "start|end(group?)": (self, [group = 0], { name }) => self.span(group)[name === "start" ? 0 : 1] ?? -1,
    "span(group?)": (self, [group = 0]) => tuple(...self.span(group)),
    "expand(template)": (self, [template]) => self.expand(textOf(template)),
    string: ({ found }) => found.input,
  }),
);

/** The text before, between and after matches, with what `each` makes of them. */
function around(text: string, matches: readonly Match[], each: (match: Match) => Value[]): Value[] {
  const pieces = matches.flatMap((match, index) => [
    text.slice(matches[index - 1]?.end ?? 0, match.found.index),
    ...each(match),
  ]);
  return [...pieces, text.slice(matches.at(-1)?.end ?? 0)];
}

const OPERATIONS: Members<Pattern> = {
  "search|match|fullmatch(string)": (self, [text], { runtime, name }) =>
    self.first(textOf(text), name, runtime),
  "finditer(string)": (self, [text], { runtime }) => iteratorOf(self.all(textOf(text), 0, runtime), runtime),
  "findall(string)": (self, [text], { runtime }) => {
    const { groups } = self.translated;
    const matches = self.all(textOf(text), 0, runtime);
    return listOf(
      matches.map((match) => (groups > 1 ? tuple(...match.groups("")) : match.group(groups, ""))),
      runtime,
    );
  },
  "split(string, maxsplit?)": (self, [text, limit = 0], { runtime }) =>
    listOf(
      around(textOf(text), self.all(textOf(text), limit, runtime), (match) => match.groups(null)),
      runtime,
    ),
  "sub|subn(repl, string, count?)": (self, [replacement, text, limit = 0], { runtime, name }) => {
    const matches = self.all(textOf(text), limit, runtime);
    const isTemplate = typeof unwrapped(replacement) === "string";
    const replaced = (match: Match): Value[] => [
      isTemplate ? match.expand(textOf(replacement)) : (runtime.apply(replacement, [match]) ?? ""),
    ];
    const result = around(textOf(text), matches, replaced).map(textOf).join("");
    return name === "sub" ? result : tuple(result, matches.length);
  },
};

const PATTERN_MEMBERS = table<Pattern>(
  pure<Pattern>({
    ...OPERATIONS,
    pattern: ({ written }) => written,
    groups: ({ translated }) => translated.groups,
  }),
);

const MOST_CACHED = 200;
const cache = new BoundedMap<string, Pattern>(MOST_CACHED);

function compiled(pattern: Value, flags: Value = 0): Pattern {
  if (pattern instanceof Pattern) return pattern;
  const key = `${indexOf(flags)} ${textOf(pattern)}`;
  return ensured(cache, key, () => new Pattern(textOf(pattern), indexOf(flags)));
}

/** The module has each of a pattern's methods, with the pattern first and the flags last. */
const FUNCTIONS = Object.entries(OPERATIONS).map(([declaration, run]): [string, Member<LibraryModule>] => [
  declaration.replace(/\((.*)\)/, "(pattern, $1, flags?)"),
  (_, [pattern, ...rest], call) =>
    run(compiled(pattern, rest[declaration.split(",").length]), rest as never, call),
]);

export const RE_MODULES = libraryModules({
  re: pure<LibraryModule>({
    ...Object.fromEntries(FUNCTIONS),
    "compile(pattern, flags?)": (_, [pattern, flags]) => compiled(pattern, flags),
    "escape(pattern)": (_, [text]) => textOf(text).replace(/[()[\]{}?*+\-|^$\\.&~# \t\n\r\v\f]/g, "\\$&"),
    "I|IGNORECASE|M|MULTILINE|S|U|UNICODE|X|A|ASCII": (_, __, { name }) => FLAGS[name[0] as "I"],
    DOTALL: () => FLAGS.S,
    VERBOSE: () => FLAGS.X,
  }),
});
