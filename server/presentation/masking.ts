import { literalPattern } from "../source/patterns";
import { MASK, maskInside } from "../workspace/configuration/profiles/secrets";
import { knownSecrets } from "../workspace/known-secrets";

/**
 * Hides secrets in text on its way out: by their shape, as in a URL, and by their value where a job's
 * configuration has given them a telling name. The job itself always computes with the real ones.
 */
export function maskSecrets(text: string, author: Author = "us"): string {
  const pattern = patternOfValues(author);
  const whole = pattern ? text.replace(pattern, MASK) : text;
  const masked = whole.includes(CUT) ? whole.split(/(?=…)/).map(maskCutEnd).join("") : whole;
  return /[=@]/.test(masked) ? maskInside(masked).replace(LOGIN, `$1${MASK}@`) : masked;
}

/** The same for every string in plain data, such as a report. */
export function maskData<Data>(data: Data, author: Author = "us"): Data {
  if (typeof data === "string") return maskSecrets(data, author) as Data;
  if (Array.isArray(data)) return data.map((item: unknown) => maskData(item, author)) as Data;
  if (typeof data !== "object" || data === null) return data;
  const fields = Object.entries(data).map(([key, value]: [string, unknown]) => {
    if (typeof value === "string" && IDENTIFYING_FIELDS.has(key))
      return [key, value.includes("://") ? maskInside(value) : value];
    return [key, maskData(value, FIELDS_OF_THE_JOB.has(key) ? "job" : author)];
  });
  return Object.fromEntries(fields) as Data;
}

/** A password such as "spark" or "1234" is hidden in what the job prints, but in our own text only in quotes. */
type Author = "us" | "job";

const FIELDS_OF_THE_JOB = new Set(["console", "records", "samples", "record", "hotKeys", "problems"]);
/** Programs act on these. */
const IDENTIFYING_FIELDS = new Set(["kind", "op", "path", "uri"]);
const COMMON_WORD = /^([A-Za-z][a-z]{0,9}|\d{1,5})$/;
/** Oracle's scott/tiger@host, where it is no part of a longer path. */
const LOGIN = /(?<![^\s"'=(,])([A-Za-z][\w$#]{0,127}\/)[^\s/@]{1,256}@(?=[\w/(])/g;

const CUT = "…";
const CUT_PASSWORD =
  /(:\/\/[^\s/:@]{0,256}:(?!\d{1,5}(?:\/|$))|jdbc:oracle:\w+:[^\s/@]{1,128}\/)[^\s@]{1,256}$/;
const SHORTEST_START = 4;

/** Text that was cut to fit may end in the start of a secret. */
function maskCutEnd(piece: string, index: number, pieces: readonly string[]): string {
  if (index === pieces.length - 1) return piece;
  for (const secret of knownSecrets()) {
    const start = piece.indexOf(secret.slice(0, SHORTEST_START), piece.length - secret.length);
    if (start >= 0 && secret.startsWith(piece.slice(start))) return piece.slice(0, start) + MASK;
  }
  return piece.replace(CUT_PASSWORD, `$1${MASK}`);
}

const patterns = new WeakMap<readonly string[], Record<Author, RegExp | undefined>>();

function patternOfValues(author: Author): RegExp | undefined {
  const secrets = knownSecrets();
  const both = patterns.get(secrets) ?? {
    us: anyOf(secrets, (word) => `(?<=")${word}(?=")`),
    job: anyOf(secrets, (word) => String.raw`\b${word}\b`),
  };
  patterns.set(secrets, both);
  return both[author];
}

function anyOf(secrets: readonly string[], asWord: (word: string) => string): RegExp | undefined {
  const alternatives = secrets.map((secret) =>
    COMMON_WORD.test(secret) ? asWord(secret) : literalPattern(secret),
  );
  return alternatives.length > 0 ? new RegExp(alternatives.join("|"), "g") : undefined;
}
