import type { Environment } from "../environment";
import type { CsvSyntax, TextSyntax } from "../files/file-data";
import type { Reason } from "../reason";
import { has } from "../versions";
import type { DataSource } from "./contents";
import { hiveSyntaxOf } from "./hive-text";
import { unmodelled, type Unmodelled } from "./reader-options";

/** What a read's options and the session's settings come to. Plain data, so that it can be a key. */
export interface Reading extends Unmodelled {
  readonly format: string;
  readonly sparkVersion: string;
  /** Absent for a format that is not read as text. */
  readonly syntax?: TextSyntax;
  /** Each file is one row, as under `wholetext`. */
  readonly isWholeText: boolean;
  readonly dropsMalformed: boolean;
  readonly mergesSchemas: boolean;
  readonly infersTypes: boolean;
  readonly isCaseSensitive: boolean;
  readonly isBinaryString: boolean;
  readonly isUtc: boolean;
  readonly corruptColumn: string;
}

type Options = ReadonlyMap<string, string>;

export function readingOf(source: DataSource, { conf, sparkVersion: version }: Environment): Reading {
  const { format, options = new Map<string, string>() } = source;
  function setting(name: string): string | undefined {
    const value = conf.entries.get(`spark.sql.${name}`)?.value;
    return value?.kind === "known" ? value.value : undefined;
  }
  // A Hive table's files do not tell its columns.
  const syntax = format === "hive" ? source.fields && hiveSyntaxOf(options) : syntaxOf(format, options);
  const gaps = unmodelled(source, conf);
  return {
    ...gaps,
    doubt: gaps.doubt ?? (syntax?.format === "csv" ? csvDoubt(syntax, version.value) : undefined),
    format,
    sparkVersion: version.value,
    syntax,
    isWholeText: format === "binaryfile" || (format === "text" && isTrue(options.get("wholetext"))),
    dropsMalformed: format !== "text" && !!syntax && /^dropmalformed$/i.test(options.get("mode") ?? ""),
    mergesSchemas: isTrue(options.get("mergeschema") ?? setting(`${format}.mergeSchema`)),
    infersTypes: isTrue(options.get("inferschema")),
    isCaseSensitive: isTrue(setting("caseSensitive")),
    isBinaryString: format === "parquet" && isTrue(setting("parquet.binaryAsString")),
    isUtc: /^(Z|(Etc\/)?(UTC|GMT)|\+00:00)$/.test(
      options.get("timezone") ?? setting("session.timeZone") ?? "",
    ),
    corruptColumn:
      options.get("columnnameofcorruptrecord") ?? setting("columnNameOfCorruptRecord") ?? "_corrupt_record",
  };
}

function isTrue(text: string | undefined): boolean {
  return text?.trim().toLowerCase() === "true";
}

function syntaxOf(format: string, options: Options): TextSyntax | undefined {
  const [lineSep, multiLine] = [options.get("linesep"), isTrue(options.get("multiline"))];
  if (format === "text") return { format, lineSep };
  if (format === "json") return { format, lineSep, multiLine };
  if (format !== "csv") return undefined;
  const character = (name: string, usual: string): string => (options.get(name) ?? usual).replace("\0", "");
  return {
    format,
    encoding: /8859|latin/i.test(options.get("encoding") ?? options.get("charset") ?? "") ? "latin1" : "utf8",
    header: isTrue(options.get("header")),
    multiLine,
    sep: unescaped(options.get("sep") ?? options.get("delimiter") ?? ",") || ",",
    quote: character("quote", '"'),
    escape: character("escape", "\\"),
    comment: character("comment", ""),
    nullValue: options.get("nullvalue") ?? "",
    trimsLeading: isTrue(options.get("ignoreleadingwhitespace")),
    trimsTrailing: isTrue(options.get("ignoretrailingwhitespace")),
  };
}

const ESCAPES: Readonly<Record<string, string>> = { t: "\t", r: "\r", b: "\b", f: "\f" };

/** `CSVExprUtils.toDelimiterStr`. */
function unescaped(sep: string): string {
  return sep.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

function csvDoubt(
  { sep, quote, escape, comment, multiLine }: CsvSyntax,
  version: string,
): Reason | undefined {
  const marks = [quote, escape, comment].filter((mark) => mark !== "");
  const isAmbiguous = marks.some((mark) => mark.length > 1 || sep.includes(mark)) || /[\0\r\n]/.test(sep);
  const label = "CSV options";
  if (isAmbiguous) return { text: "This mix of sep, quote, escape and comment is not modelled", label };
  if (!multiLine || has(version, "multiLineCsvFindsLineEnds")) return undefined;
  return { text: `How Spark ${version} ends lines under multiLine is not modelled`, label };
}
