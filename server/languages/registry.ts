import { readFileSync } from "node:fs";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { baseName } from "../../shared/engine/files/path";
import type { Language } from "../analysis/language";
import { PYTHON_EXTENSIONS, pythonLanguage } from "./python/language";
import { loadScala, SCALA_EXTENSIONS } from "./scala/language";
import { HIVE, sparkSql, SQL_EXTENSIONS } from "./sql/language";

/** The first is taken for a file whose name says nothing. */
export type Languages = readonly [Language, ...Language[]];

/** Those of all languages, for callers that need no grammar. */
export const EXTENSIONS = [...SCALA_EXTENSIONS, ...PYTHON_EXTENSIONS, ...HIVE.extensions, ...SQL_EXTENSIONS];

/** `locate` finds a file of a package. The build puts those that are needed beside each bundle. */
export async function loadLanguages(locate = besideBundle): Promise<Languages> {
  // V8 would optimise a grammar's one huge function, which takes longer than all parsing and delays exit.
  setFlagsFromString("--wasm-tiering-budget=2000000000");
  const scala = await loadScala(locate);
  const python = pythonLanguage((asset) => readFileSync(locate(asset)));
  return [scala, python, HIVE, sparkSql(python)];
}

export function languageOfFile(languages: Languages, file: string): Language | undefined {
  return languages.find(({ extensions }) =>
    extensions.some((extension) => file.toLowerCase().endsWith(extension)),
  );
}

export function languageOfEditor(languages: Languages, languageId: string): Language | undefined {
  return languages.find(({ editor }) => editor?.languageId === languageId);
}

function besideBundle(asset: string): string {
  return path.join(__dirname, baseName(asset));
}
