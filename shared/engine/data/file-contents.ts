import type { Environment } from "../environment";
import { LOADING } from "../files/file-view";
import { memo } from "../files/memo";
import { formatNumber, plural } from "../format";
import { lazy } from "../lazy";
import { amount, total, type Amount } from "./amount";
import { columnFacts } from "./column-facts";
import type { ColumnFacts, Contents, DataFile, DataSource, FileContents } from "./contents";
import { fieldSource, maySpoilRows, type FieldSource, type FileData } from "./field-sources";
import { fileSetOf } from "./file-sets";
import { likelyValue } from "./likely-values";
import { spreadPositions } from "./rank";
import { readingOf, type Reading } from "./reading";
import { rowCounter, textShrinking } from "./row-counts";
import { signatureOf } from "./stored-types";
import { sum } from "./sum";
import { saltOf, surveyOf, type Survey } from "./survey";
import type { Datum, Field, Row } from "./types";

const MOST_WHOLE_ROWS = 5000;
const SAMPLED_ROWS = 2000;
const NO_ROWS: readonly Row[] = [];

const remember = memo<Survey, Contents>();

/** What the files hold under these fields. `environment.conf` is taken for the session's settings. */
export function contentsOfFiles(
  files: readonly DataFile[],
  source: DataSource,
  fields: readonly Field[],
  environment: Environment,
): Contents {
  const set = fileSetOf(files);
  const reading = readingOf(source, environment);
  const schema = source.fields ?? fields;
  const survey = surveyOf(set, reading, environment.files, fields.length > 0);
  const signatures = [fields, schema].map((each) => signatureOf({ kind: "struct", fields: each }));
  return remember(survey, JSON.stringify([reading, signatures]), () =>
    describe(set, survey, reading, fields, schema),
  );
}

/** A file that was looked into. */
interface Opened extends FileData {
  readonly rows: Amount;
  /** Its values are those that Spark reads. */
  readonly isSure: boolean;
  /** One for each field. */
  readonly sources: readonly FieldSource[];
}

function describe(
  files: readonly DataFile[],
  survey: Survey,
  reading: Reading,
  fields: readonly Field[],
  schema: readonly Field[],
): Contents {
  const counter = rowCounter(survey, schema, reading);

  function rowsOf(file: DataFile, data: FileData, isSpoiled: boolean): Amount {
    const rows = counter.rowsOf(file, data);
    if (reading.doubt) return amount(0, Infinity, rows.likely);
    // A malformed element may leave one row of a whole array.
    const mayLoseRows = reading.dropsMalformed || (isSpoiled && data.excerpt?.oddities?.has("array"));
    return mayLoseRows ? amount(0, rows.max, rows.likely) : rows;
  }

  function open(file: DataFile): Opened {
    const data = { footer: survey.footers.get(file), excerpt: survey.excerpts.get(file) };
    const isSpoiled = maySpoilRows(schema, data, reading);
    const sources = fields.map((field) => fieldSource(field, schema, data, reading));
    const isSure = !isSpoiled && !reading.doubt && !reading.dropsMalformed;
    return { ...data, rows: rowsOf(file, data, isSpoiled), isSure, sources };
  }

  const opened = new Map(
    [...survey.footers.keys(), ...survey.excerpts.keys()].map((file) => [file, open(file)]),
  );
  // Rows of no fields need no decoding.
  const available = (each: Opened): number =>
    fields.length === 0 ? each.rows.min : (each.excerpt?.rows ?? 0);
  const allAvailable = sum(opened.values(), available);
  const decoded = sum(opened.values(), (each) => each.excerpt?.rows ?? 0);
  let unseenRows = 0;
  const contents = files.map((file): FileContents => {
    const each = opened.get(file);
    if (!each) {
      const rows = rowsOf(file, {}, false);
      unseenRows += rows.max;
      return { rows, sample: NO_ROWS };
    }
    const share = allAvailable <= MOST_WHOLE_ROWS ? 1 : SAMPLED_ROWS / allAvailable;
    const groups = reading.doubt ? undefined : each.footer?.groups;
    const wanted = Math.min(available(each), Math.round(share * available(each)) || 1);
    return { rows: each.rows, groups, ...sampleOf(each, fields, wanted, saltOf(file)) };
  });
  const rows = total(contents.map((each) => each.rows));
  const columns = fields.map(({ type }, index): ColumnFacts => {
    const parts = [...opened.values()].map(({ rows, isSure, sources }) => ({
      ...(sources[index] as FieldSource),
      rows,
      isSure,
    }));
    const facts = columnFacts(type, parts, rows, unseenRows);
    if (!reading.isWholeText || facts.bytes.max === 0) return facts;
    const widthOf = (file: DataFile): number =>
      reading.syntax
        ? file.size * textShrinking(file)
        : type.kind === "binary"
          ? file.size
          : file.path.length;
    const width = sum(files, widthOf) / Math.max(1, rows.likely);
    return {
      ...facts,
      distinct: amount(facts.distinct.min, rows.max, rows.likely),
      bytes: amount(0, Infinity, width),
    };
  });
  const basis = basisOf(files, survey, reading, counter.assumption, decoded);
  return { files: contents, columns, basis, isLoading: survey.problem === LOADING };
}

function sampleOf(
  { excerpt, isSure, sources }: Opened,
  fields: readonly Field[],
  wanted: number,
  salt: number,
): Pick<FileContents, "sample" | "likely"> {
  if (sources.length === 0) return { sample: Array.from({ length: wanted }, () => []) };
  if (!excerpt || !isSure) return { sample: NO_ROWS };
  const positions = spreadPositions(excerpt.sampled, wanted, -salt);
  const likelyColumns = sources.map((source, index) =>
    lazy(() =>
      positions.map((position) => {
        const value = source.decoded?.sample[position];
        if (value === null || value === undefined) return source.lackingRows === undefined ? value : null;
        return likelyValue(value, source, (fields[index] as Field).type);
      }),
    ),
  );
  return {
    sample: positions.map((position) => sources.map((each) => datumAt(each, position))),
    likely: (field) => likelyColumns[field]?.() ?? [],
  };
}

function datumAt(source: FieldSource, position: number): Datum {
  if (source.lackingRows !== undefined) return source.irregularRows > 0 ? undefined : null;
  const value = source.decoded?.sample[position];
  return value === null || value === undefined ? value : source.datumOf(value);
}

function basisOf(
  files: readonly DataFile[],
  survey: Survey,
  reading: Reading,
  assumption: string,
  decoded: number,
): string {
  if (reading.isWholeText) return "one row for each file";
  const filled = files.filter((file) => file.size > 0);
  if (filled.length === 0) return "files that are empty";
  const { footers, excerpts } = survey;
  const some = (count: number): string =>
    `${count < filled.length ? `${formatNumber(count)} of ` : ""}${plural(filled.length, "file")}`;
  if (footers.size > 0) {
    const ofFooters = `the footer${footers.size === 1 ? "" : "s"} of ${some(footers.size)}`;
    return decoded > 0 ? `${ofFooters}, and ${plural(decoded, "decoded row")}` : ofFooters;
  }
  const isWhole = filled.every((file) => excerpts.get(file)?.share === 1);
  if (isWhole) return `all ${plural(decoded, "row")} of ${some(filled.length)}`;
  if (decoded > 0) return `${plural(decoded, "row")} sampled from ${some(excerpts.size)}`;
  const compressed = reading.syntax && filled.find((file) => textShrinking(file) > 1);
  return `sizes alone, ${assumption}${compressed ? `, compressed ${textShrinking(compressed)} to 1` : ""}`;
}
