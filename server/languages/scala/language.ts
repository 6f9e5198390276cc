import { analyseByRunning } from "../../analysis/analyse";
import type { Language } from "../../analysis/language";
import { isPlain, scalaInterpreter } from "./interpreter";
import { SCALA_LAUNCHER } from "./launch";
import { toMapValues } from "./map-values";
import { SCALA_MODULES } from "./module-files";
import type { ScalaFile } from "./syntax/ast";
import { COMMENT_MARKER, loadParser } from "./syntax/parser";

export const SCALA_EXTENSIONS = [".scala", ".sc"];

export async function loadScala(locate: (asset: string) => string): Promise<Language<ScalaFile>> {
  const parser = await loadParser({
    runtime: locate("web-tree-sitter/web-tree-sitter.wasm"),
    grammar: locate("tree-sitter-scala/tree-sitter-scala.wasm"),
  });
  return {
    extensions: SCALA_EXTENSIONS,
    editor: { languageId: "scala", extension: ".sc" },
    commentMarker: COMMENT_MARKER,
    modules: SCALA_MODULES,
    edits: { namedArgument: (name, value) => `${name} = ${value}`, toMapValues },
    launch: SCALA_LAUNCHER,
    parse: parser.parse,
    analyse: (file, inputs) =>
      analyseByRunning(file, inputs, () => scalaInterpreter(file, inputs), isPlain(file)),
    interpreter: scalaInterpreter,
  };
}
