import path from "node:path";
import { loadParser, type ScalaParser } from "../scala/syntax/parser";

/** The parser, from the two .wasm files that the build puts beside each bundle. */
export function loadBundledParser(): Promise<ScalaParser> {
  return loadParser({
    runtime: path.join(__dirname, "web-tree-sitter.wasm"),
    grammar: path.join(__dirname, "tree-sitter-scala.wasm"),
  });
}
