import type {
  Excerpt,
  ExcerptRequest,
  Footer,
  FooterFormat,
} from "../../../../shared/engine/files/file-data";
import type { Lookup } from "../../../../shared/engine/files/file-view";
import { fromError, unavailable } from "../refusals";
import type { Steps } from "../snapshot";
import { fileBytes, Unreadable } from "./file-bytes";
import { readOrcExcerpt } from "./orc-excerpt";
import { readOrcFooter } from "./orc-footer";
import { readParquetExcerpt } from "./parquet-excerpt";
import { readParquetFooter } from "./parquet-footer";
import { readTextExcerpt } from "./text-excerpt";

const FORMAT_NAMES = { parquet: "Parquet", orc: "ORC", csv: "CSV", json: "JSON", hive: "text", text: "text" };

export function* readFooter(path: string, size: number, format: FooterFormat): Steps<Lookup<Footer>> {
  const read = format === "orc" ? readOrcFooter : readParquetFooter;
  return yield* orRefusal(path, format, read(fileBytes(path, size)));
}

export function* readExcerpt(path: string, size: number, request: ExcerptRequest): Steps<Lookup<Excerpt>> {
  const { syntax } = request;
  const file = fileBytes(path, size);
  const steps =
    "rows" in syntax
      ? (syntax.format === "orc" ? readOrcExcerpt : readParquetExcerpt)(file, syntax.rows, request)
      : readTextExcerpt(file, syntax, request);
  return yield* orRefusal(path, syntax.format, steps);
}

function* orRefusal<T>(path: string, format: keyof typeof FORMAT_NAMES, steps: Steps<T>): Steps<Lookup<T>> {
  try {
    return { kind: "found", value: yield* steps };
  } catch (error) {
    if (!(error instanceof Unreadable)) return fromError(error, path);
    return unavailable({
      text: `${path} was not read as ${FORMAT_NAMES[format]}: ${error.message}`,
      label: "data not read",
      remedy: "Give the schema with .schema(…)",
      ...(error.isPastLimit && { cause: { kind: "limit" } }),
    });
  }
}
