import { Language, Parser, type TreeCursor } from "web-tree-sitter";
import { checkpoint } from "../../../../shared/engine/interruption";
import { BoundedMap, ensured } from "../../../../shared/engine/maps";
import type { Span } from "../../../source/span";

/** Node has it, though only the types of a browser say so. */
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

/** A node of tree-sitter's tree as plain data, so that no WASM tree outlives its parse. */
export interface Shape extends Span {
  readonly type: string;
  readonly field: string | null;
  readonly isNamed: boolean;
  readonly children: readonly Shape[];
}

/** Why a statement is not read. */
export class Refusal {
  constructor(readonly what: string) {}
}

/** Parses a small module, or throws a `Refusal`. */
export type Grammar = (text: string) => Shape;

export const SYNTAX_LIMITS = { depth: 400, statementLength: 200_000, millisecondsPerStatement: 500 } as const;

export const SYNTAX_ERROR = new Refusal("a syntax error");

/** Characters of remembered statements: several times those of a large file and its imports. */
const CACHE_CAPACITY = 1_000_000;

/** `Parser.init` must have finished. A statement is parsed only when its text is new. */
export function loadGrammar(wasm: Uint8Array): Grammar {
  const parser = new Parser().setLanguage(Language.loadSync(new WebAssembly.Module(wasm)));
  const cache = new BoundedMap<string, Shape | Refusal>(CACHE_CAPACITY, (text) => text.length);
  return (text) => {
    checkpoint();
    const result = ensured(cache, text, () => parse(parser, text));
    if (result instanceof Refusal) throw result;
    return result;
  };
}

function parse(parser: Parser, text: string): Shape | Refusal {
  if (text.length > SYNTAX_LIMITS.statementLength) return new Refusal("the statement is too long");
  const deadline = performance.now() + SYNTAX_LIMITS.millisecondsPerStatement;
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) {
    parser.reset();
    return new Refusal("it takes too long to parse");
  }
  const cursor = tree.walk();
  try {
    return tree.rootNode.hasError ? SYNTAX_ERROR : readShape(cursor, 0);
  } catch (thrown) {
    if (thrown instanceof Refusal) return thrown;
    throw thrown;
  } finally {
    cursor.delete();
    tree.delete();
  }
}

const LEAVES = new Set(["identifier", "string_content"]);
const EXTRAS = new Set(["comment", "line_continuation"]);

function readShape(cursor: TreeCursor, depth: number): Shape {
  if (depth > SYNTAX_LIMITS.depth) throw new Refusal("it is nested too deeply");
  const { nodeType: type, nodeIsNamed: isNamed } = cursor;
  const children: Shape[] = [];
  if (isNamed && !LEAVES.has(type) && cursor.gotoFirstChild()) {
    do {
      const child = readShape(cursor, depth + 1);
      if (!EXTRAS.has(child.type)) children.push(child);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  const { currentFieldName: field, startIndex: start, endIndex: end } = cursor;
  return repaired({ type, field, isNamed, start, end, children });
}

const OPERATIONS =
  /^(attribute|call|subscript|(binary|boolean|comparison|not)_operator|conditional_expression|lambda)$/;

/** The grammar binds `*a`, `a := b` and `a as b` too tightly: it reads `*a.b` as `(*a).b`. */
function repaired(shape: Shape): Shape {
  const { children, field, start, end } = shape;
  if (children.length === 0 || !OPERATIONS.test(shape.type)) return shape;
  const [first, last] = [children[0] as Shape, children.at(-1) as Shape];
  if (first.type === "list_splat" || first.type === "named_expression") {
    const inner = first.children.at(-1) as Shape;
    const parts = [{ ...inner, field: first.field }, ...children.slice(1)];
    const operation = { ...shape, field: inner.field, start: inner.start, children: parts };
    return { ...first, field, end, children: first.children.with(-1, operation) };
  }
  if (last.type !== "as_pattern") return shape;
  const inner = last.children[0] as Shape;
  const parts = children.with(-1, { ...inner, field: last.field });
  const operation = { ...shape, field: null, end: inner.end, children: parts };
  return { ...last, field, start, children: last.children.with(0, operation) };
}
