import type { Excerpt, ExcerptRequest, Footer, FooterFormat, TextSyntax } from "../files/file-data";
import { LOADING, type FileView, type Lookup } from "../files/file-view";
import { memo } from "../files/memo";
import type { Reason } from "../reason";
import { compressionOf } from "./compression";
import type { DataFile } from "./contents";
import { rankOf, spreadOver } from "./rank";
import type { Reading } from "./reading";
import { sum } from "./sum";

/** The caps, for one read. docs/limits.md lists them. */
const MOST_FOOTERS = 512;
const FOOTERS_OF_MANY = 32;
const MOST_FOOTER_BYTES = 32 << 20;
const MOST_WHOLE_FILES = 256;
const MOST_WHOLE_BYTES = 16 << 20;
const TEXT_HEADS = 32;
const TEXT_HEAD_BYTES = 2 << 20;
const COLUMNAR_HEADS = 8;
const MOST_COLUMNAR_BYTES = 64 << 20;
const MOST_COLUMNAR_VALUES = 1 << 19;
const KEPT_VALUES = 8192;
const LEAST_BYTES = 64 << 10;
const LEAST_KEPT = 64;
/** Text is assumed to grow no more than this when it is decompressed. */
const INFLATION = 8;

/** What was found inside some of a read's files. It is the same object until one of them changes. */
export interface Survey {
  readonly footers: ReadonlyMap<DataFile, Footer>;
  readonly excerpts: ReadonlyMap<DataFile, Excerpt>;
  /** Why the first file that could not be read could not. It is `LOADING` while any is being read. */
  readonly problem?: Reason;
}

/** `files` come from `fileSetOf`. The values of Parquet and ORC are read only where they are wanted. */
export function surveyOf(
  files: readonly DataFile[],
  reading: Reading,
  view: FileView,
  wantsValues: boolean,
): Survey {
  const { format, syntax, isWholeText } = reading;
  const hasFooters = format === "parquet" || format === "orc";
  const footers = hasFooters ? askFooters(files, format, view) : [];
  const surveyed = remembered(files, format, footers, () => summarise(footers, []));
  if (surveyed.problem === LOADING || isWholeText) return surveyed;
  const key = JSON.stringify(syntax ?? format);
  const requests = syntax
    ? rememberRequests(files, key, () => textRequests(files, syntax))
    : hasFooters && wantsValues
      ? rememberRequests(surveyed, key, () => columnarRequests(surveyed.footers, format))
      : [];
  if (requests.length === 0) return surveyed;
  const excerpts = requests.map(([file, request]) => ({ file, lookup: view.excerpt?.(file.path, request) }));
  return remembered(surveyed, key, excerpts, () => summarise(footers, excerpts));
}

interface Answer<T> {
  readonly file: DataFile;
  readonly lookup: Lookup<T> | undefined;
}

type Request = readonly [DataFile, ExcerptRequest];

const rememberRequests = memo<object, readonly Request[]>();
const rememberFiles = memo<object, readonly DataFile[]>();
const lastSurveys = memo<object, { answers?: readonly Answer<unknown>[]; survey?: Survey }>();

function remembered(
  owner: object,
  key: string,
  answers: readonly Answer<unknown>[],
  make: () => Survey,
): Survey {
  const last = lastSurveys(owner, key, () => ({}));
  const isSame =
    last.answers?.length === answers.length &&
    last.answers.every((each, at) => each.lookup === answers[at]?.lookup);
  last.answers = answers;
  return (last.survey = (isSame && last.survey) || make());
}

function summarise(footers: readonly Answer<Footer>[], excerpts: readonly Answer<Excerpt>[]): Survey {
  const problems = [...footers, ...excerpts].flatMap((answer) => problemOf(answer) ?? []);
  const isLoading = problems.includes(LOADING);
  // Working on half of the values would be repeated as each further file arrives.
  return {
    footers: found(footers),
    excerpts: found(isLoading ? [] : excerpts),
    problem: isLoading ? LOADING : problems[0],
  };
}

function found<T extends { readonly fileSize: number }>(answers: readonly Answer<T>[]): Map<DataFile, T> {
  const usable = answers.filter((answer) => !problemOf(answer));
  return new Map(
    usable.flatMap(({ file, lookup }) => (lookup?.kind === "found" ? [[file, lookup.value]] : [])),
  );
}

export function problemOf({ file, lookup }: Answer<{ readonly fileSize: number }>): Reason | undefined {
  if (lookup?.kind === "loading") return LOADING;
  if (lookup?.kind === "unavailable") return lookup.reason;
  if (lookup?.kind === "found" && lookup.value.fileSize === file.size) return undefined;
  const remedy = "Give the schema with .schema(…)";
  return {
    text: `${file.path} is not on this disk at the size that was listed`,
    label: "data not read",
    remedy,
  };
}

function askFooters(files: readonly DataFile[], format: FooterFormat, view: FileView): Answer<Footer>[] {
  const chosen = rememberFiles(files, `footers ${view.provenance?.(files[0]?.path ?? "")}`, () => {
    // A snapshot has its own sample.
    const sampled = files.filter(({ path }) => view.hasFooter?.(path));
    const filled = sampled.length > 0 ? sampled : files.filter((file) => file.size > 0);
    const spread = new Set(spreadOver(filled, FOOTERS_OF_MANY));
    return filled.length > MOST_FOOTERS
      ? [...spread]
      : [...spread, ...filled.filter((file) => !spread.has(file))];
  });
  const answers: Answer<Footer>[] = [];
  let [bytes, waiting] = [0, 0];
  for (const file of chosen) {
    if (bytes > MOST_FOOTER_BYTES || waiting === FOOTERS_OF_MANY) break;
    const lookup = view.footer?.(file.path, format);
    answers.push({ file, lookup });
    if (lookup?.kind === "found") bytes += lookup.value.length;
    if (lookup?.kind === "loading") waiting++;
  }
  return answers;
}

function columnarRequests(footers: ReadonlyMap<DataFile, Footer>, format: FooterFormat): Request[] {
  const filled = [...footers].filter(([, footer]) => footer.rows > 0);
  const isSmall = filled.length <= MOST_WHOLE_FILES && sum(filled, ([file]) => file.size) <= MOST_WHOLE_BYTES;
  const chosen = isSmall ? filled : spreadOver(filled.slice(0, FOOTERS_OF_MANY), COLUMNAR_HEADS);
  const total = sum(chosen, ([, footer]) => footer.rows);
  return chosen.map(([file, footer]) => {
    const share = footer.rows / total;
    const rows = Math.min(
      footer.rows,
      roundedUp((share * MOST_COLUMNAR_VALUES) / Math.max(4, footer.columns.length)),
    );
    const bytes = roundedUp(Math.max(LEAST_BYTES, share * MOST_COLUMNAR_BYTES));
    return [
      file,
      {
        syntax: { format, rows },
        bytes,
        keep: Math.min(keptOf(share), roundedUp(footer.rows)),
        salt: saltOf(file),
      },
    ];
  });
}

function textRequests(files: readonly DataFile[], syntax: TextSyntax): Request[] {
  const filled = files.filter((file) => file.size > 0);
  const textBytes = (file: DataFile): number => file.size * (compressionOf(file.path) ? INFLATION : 1);
  const isSmall = filled.length <= MOST_WHOLE_FILES && sum(filled, textBytes) <= MOST_WHOLE_BYTES;
  const chosen = new Set(isSmall ? filled : spreadOver(filled, TEXT_HEADS));
  // Spark takes a CSV header from the largest file.
  if (filled.length > 0) chosen.add(filled.reduce((most, file) => (file.size > most.size ? file : most)));
  const total = sum([...chosen], textBytes);
  return [...chosen].map((file) => {
    const share = textBytes(file) / total;
    const bytes = isSmall ? textBytes(file) * (compressionOf(file.path) ? 2 : 1) : share * TEXT_HEAD_BYTES;
    return [
      file,
      { syntax, bytes: roundedUp(Math.max(LEAST_BYTES, bytes)), keep: keptOf(share), salt: saltOf(file) },
    ];
  });
}

/** By its name and its folder's, so that a copy of the data gives the same sample. */
export function saltOf({ path }: DataFile): number {
  return rankOf(path.split("/").slice(-2).join());
}

function keptOf(share: number): number {
  return roundedUp(Math.max(LEAST_KEPT, share * KEPT_VALUES));
}

/** To a power of two, so that a few files more or less seldom make for another request. */
function roundedUp(value: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, value)));
}
