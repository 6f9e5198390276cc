import type { Settings } from "../cluster/settings";
import type { Reason } from "../reason";
import type { DataSource } from "./contents";
import { HARMLESS_TO_HIVE } from "./hive-text";

/** What a read is told that we do not follow, by how far its effect can go. */
export interface Unmodelled {
  /** It could change anything: columns, rows and values. */
  readonly doubt?: Reason;
  /** It could change only which schema is inferred. */
  readonly inferenceDoubt?: Reason;
  /** It could change only which text counts as a date or a time, and as which. */
  readonly hasTimeFormats: boolean;
}

export function unmodelled({ format, options }: DataSource, conf: Settings): Unmodelled {
  const stated = [...(options ?? [])].map(([name, value]) => ({
    what: `The option ${name}`,
    effect: optionEffect(format, name, value),
  }));
  for (const [name, { value }] of conf.entries) {
    stated.push({
      what: name,
      effect: settingEffect(format, name, value.kind === "known" ? value.value : undefined),
    });
  }
  function reasonFor(effect: Effect): Reason | undefined {
    const what = stated.find((each) => each.effect === effect)?.what;
    const text = `${what} could change what is read, and is not modelled`;
    return what === undefined ? undefined : { text, label: "read option", cause: { kind: "unsupported" } };
  }
  return {
    doubt: options ? (conf.others ?? reasonFor("anything")) : UNKNOWN_OPTIONS,
    inferenceDoubt: reasonFor("inference"),
    hasTimeFormats: reasonFor("times") !== undefined,
  };
}

type Effect = "none" | "times" | "inference" | "anything";

const UNKNOWN_OPTIONS: Reason = { text: "Some of the read's options are not known", label: "read option" };

/** Those that `readingOf` follows, and those that change no row that is read. */
const HARMLESS = new Set(
  `header inferschema sep delimiter quote escape comment nullvalue multiline wholetext mergeschema
  ignoreleadingwhitespace ignoretrailingwhitespace mode timezone columnnameofcorruptrecord
  path paths basepath pathglobfilter recursivefilelookup modifiedbefore modifiedafter
  enforceschema maxcolumns maxcharspercolumn inputbuffersize columnpruning
  datetimerebasemode int96rebasemode ignoremissingfiles serialization.format field.delim line.delim
  compression codec quoteall escapequotes ignorenullfields pretty maxrecordsperfile partitionoverwritemode`.split(
    /\s+/,
  ),
);

interface Option {
  /** The formats that look at it. */
  readonly formats: RegExp;
  /** The values under which it has no effect. */
  readonly unless?: RegExp;
  readonly effect: Effect;
}

const [CSV, JSON_ONLY, CSV_OR_JSON] = [/^csv$/, /^json$/, /^(csv|json)$/];
const FALSE = /^false$/i;
const ENCODING: Option = { formats: CSV, unless: /^(utf-?8|iso-8859-1|latin1)$/i, effect: "anything" };
const JSON_INFERENCE: Option = { formats: JSON_ONLY, unless: FALSE, effect: "inference" };
const JSON_LENIENCY: Option = { formats: JSON_ONLY, unless: FALSE, effect: "anything" };

const OPTIONS: ReadonlyMap<string, Option> = new Map(
  Object.entries({
    encoding: ENCODING,
    charset: ENCODING,
    linesep: { formats: CSV, effect: "anything" },
    dateformat: { formats: CSV_OR_JSON, unless: /^yyyy-MM-dd$/, effect: "times" },
    timestampformat: { formats: CSV_OR_JSON, effect: "times" },
    timestampntzformat: { formats: CSV_OR_JSON, effect: "times" },
    preferdate: { formats: CSV, unless: /^true$/i, effect: "times" },
    enabledatetimeparsingfallback: { formats: CSV_OR_JSON, effect: "times" },
    samplingratio: { formats: CSV_OR_JSON, unless: /^1(\.0*)?$/, effect: "inference" },
    emptyvalue: { formats: CSV, unless: /^$/, effect: "anything" },
    primitivesasstring: JSON_INFERENCE,
    prefersdecimal: JSON_INFERENCE,
    dropfieldifallnull: JSON_INFERENCE,
    infertimestamp: JSON_INFERENCE,
    allowcomments: JSON_LENIENCY,
    allowunquotedfieldnames: JSON_LENIENCY,
    allownumericleadingzeros: JSON_LENIENCY,
    allowunquotedcontrolchars: JSON_LENIENCY,
    allowbackslashescapinganycharacter: JSON_LENIENCY,
    ignorecorruptfiles: { formats: /./, unless: FALSE, effect: "anything" },
  } satisfies Record<string, Option>),
);

function optionEffect(format: string, name: string, value: string): Effect {
  if (format === "hive") return HARMLESS_TO_HIVE.test(name) ? "none" : "anything";
  if (HARMLESS.has(name)) return "none";
  const option = OPTIONS.get(name);
  if (!option) return name.startsWith(`${format}.`) && HARMLESS_SETTING.test(name) ? "none" : "anything";
  if (option === ENCODING && format === "json") return /^utf-8$/i.test(value) ? "none" : "anything";
  if (!option.formats.test(format) || option.unless?.test(value)) return "none";
  // A format with no digits in it could match any word.
  return name.endsWith("format") && !/[yudHhms]/.test(value) ? "anything" : option.effect;
}

const FOLLOWED_SETTING =
  /^spark\.sql\.(caseSensitive|columnNameOfCorruptRecord|(parquet|orc)\.mergeSchema|parquet\.binaryAsString)$/;
const TIME_SETTING =
  /^spark\.sql\.(timestampType|legacy\.(timeParserPolicy|\w+\.enableDateTimeParsingFallback))$/;
const HARMLESS_SETTING =
  /compress|codec|committer|filterPushdown|aggregatePushdown|Vectorized|BatchSize|RebaseMode|write|output|columnPruning|summary|(block|page|stripe)\.size/i;

/** Only the settings of the readers themselves. Whether any other matters is the planner's to say. */
function settingEffect(format: string, name: string, value: string | undefined): Effect {
  if (FOLLOWED_SETTING.test(name)) return value === undefined ? "anything" : "none";
  if (name === "spark.sql.orc.impl" && value === "native") return "none";
  if (TIME_SETTING.test(name)) return CSV_OR_JSON.test(format) ? "times" : "none";
  const isOfReader =
    (/^spark\.(sql|hadoop)\./.test(name) &&
      name.split(".").includes(format === "hive" ? "lazysimple" : format)) ||
    /^spark\.(sql\.files\.ignoreCorruptFiles|hadoop\.(.*linerecordreader.*|io\.compression\.codecs))$/.test(
      name,
    );
  return isOfReader && (name.endsWith("codecs") || !HARMLESS_SETTING.test(name)) ? "anything" : "none";
}
