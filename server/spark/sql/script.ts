import { GAP } from "./syntax/tokens";

export interface ScriptStatement {
  readonly text: string;
  /** Where it starts in the file. */
  readonly offset: number;
  readonly line: number;
}

const BORDER = /^[ \t]*\+-[-+]*[ \t]*$/gm;
const CELL_EDGES = /^([ \t]*)\|(?!\|)(.*)\|([ \t]*)$/gm;
const NOISE =
  /^[ \t]*(createtab_stmt|OK|Time taken:.*|\d+ rows? selected.*|INFO +:.*|!.*)[ \t]*$|^(\d+: jdbc:\S+|hive(?: \(\w+\))?|spark-sql)>/gm;
const SCRIPT_START = /^\s*begin\s+(?!transaction\b)\S/i;
const PIECE =
  /'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|`[^`]*`|--.*|\/\*(?!\+)[^]*?\*\/|;|^(?=[ \t]*CREATE\s)|[^'"`;/\n-]+|[^]/gim;

/** Cuts a .sql or .hql file into statements. It also takes SHOW CREATE TABLE output as beeline prints it. */
export function statementsIn(source: string): ScriptStatement[] {
  const blank = (text: string): string => text.replace(/[^\n]/g, " ");
  // Every replacement keeps the length, so that offsets hold for the file.
  const text = source
    .replace(/\r(?=\n)|^\ufeff|\u00a0/g, " ")
    .replaceAll("\r", "\n")
    .replace(BORDER, (line) => `;${blank(line.slice(1))}`)
    .replace(CELL_EDGES, "$1 $2 $3")
    .replace(NOISE, blank);
  const statements: ScriptStatement[] = [];
  let [current, start, line, counted] = ["", 0, 1, 0];
  function finish(end: number): void {
    const offset = start + current.length - current.trimStart().length;
    for (; counted < offset; counted++) if (text[counted] === "\n") line++;
    if (current.trim() !== "") statements.push({ text: current.trim(), offset, line });
    [current, start] = ["", end];
  }
  for (const { 0: piece, index } of text.matchAll(PIECE)) {
    // What follows the start of a script is taken for part of it.
    const mayEnd = (piece === ";" || piece === "") && !SCRIPT_START.test(current);
    if (mayEnd && piece === ";") finish(index + 1);
    else if (piece === "" && !mayEnd) current += text.charAt(index);
    else if (piece === "") {
      finish(index);
      // An empty match moves the search on by one character.
      current = text.charAt(index);
    } else current += piece.startsWith("--") || piece.startsWith("/*") ? blank(piece) : piece;
  }
  finish(text.length);
  return statements;
}

/** Fills in `${name}`, `${hivevar:name}` and the like. One that has no value leaves a gap. */
export function substitute(text: string, valueOf: (name: string) => string | undefined): string {
  return text.replace(
    /\$\{(?:(?:hivevar|hiveconf|spark|sparkconf):)?([^}]+)\}/g,
    (_, name: string) => valueOf(name) ?? GAP,
  );
}

export function afterComments(statement: string): string {
  return statement.replace(/^(?:\s|--.*|\/\*[^]*?\*\/)*/, "");
}

/** SET and RESET, whose text is not SQL. RESET has no value, and no key where it resets all. */
export function settingIn(statement: string): { key?: string; value?: string } | undefined {
  const start = afterComments(statement);
  if (!/^(re)?set\b/i.test(start)) return undefined;
  const text = start.replace(/(?<![\s;])[\s;]+$/, "");
  const bare = (written: string): string => written.trim().replace(/^`(.*)`$/s, "$1");
  const [, key, value] = /^set\s+(?!var(?:iable)?\s)(`[^`]*`|[^=\s]+)\s*=([^]*)$/i.exec(text) ?? [];
  // A Hive variable is kept among the settings, under its bare name.
  if (key !== undefined && value !== undefined)
    return { key: bare(key).replace(/^hivevar:/, ""), value: bare(value) };
  const [, zone] = /^set\s+time\s+zone\s+(.*)$/is.exec(text) ?? [];
  if (zone) return { key: "spark.sql.session.timeZone", value: /^(['"])([^'"]*)\1$/.exec(zone)?.[2] ?? GAP };
  const reset = /^reset(?:\s+(\S+))?$/i.exec(text);
  return reset ? { key: reset[1] && bare(reset[1]) } : undefined;
}
