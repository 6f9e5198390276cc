import { createRequire } from "node:module";
import { loadParser, type ScalaParser } from "../../server/scala/syntax/parser";

let parser: Promise<ScalaParser> | undefined;

/** One parser for all tests. */
export function testParser(): Promise<ScalaParser> {
  const { resolve } = createRequire(import.meta.url);
  parser ??= loadParser({
    runtime: resolve("web-tree-sitter/web-tree-sitter.wasm"),
    grammar: resolve("tree-sitter-scala/tree-sitter-scala.wasm"),
  });
  return parser;
}
