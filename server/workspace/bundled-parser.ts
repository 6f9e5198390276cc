import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { loadParser, type ScalaParser } from "../scala/syntax/parser";

/** The parser, from the two .wasm files that the build puts beside each bundle. */
export function loadBundledParser(): Promise<ScalaParser> {
  // V8 would optimise the grammar's one huge function, which takes longer than all parsing and delays exit.
  setFlagsFromString("--wasm-tiering-budget=2000000000");
  return loadParser({
    runtime: path.join(__dirname, "web-tree-sitter.wasm"),
    grammar: path.join(__dirname, "tree-sitter-scala.wasm"),
  });
}
