import {
  aliased,
  applied,
  type Column,
  STAR,
  type WindowSpec,
} from "../../../../shared/engine/frames/analyser/column";
import { scalarCall } from "../../../../shared/engine/frames/analyser/sql-functions";
import { FILTER_CLAUSE } from "../../../../shared/engine/frames/logical/functions";
import { frameOfWords } from "../../../../shared/engine/frames/logical/window-frame";
import { TYPES } from "../../../../shared/engine/frames/values/data-types";
import { giveUp } from "../../../../shared/engine/reason";
import type { Grammar } from "./grammar";
import { literalColumn } from "./literals";
import { withParsedType } from "./parsers";
import { dataType, INTERVAL_UNITS } from "./types";

/** The rules for expressions, which come back to those for calls. */
export type ExpressionRules = Readonly<
  Record<"expression" | "operand" | "namedExpression" | "sortItem", (grammar: Grammar) => Column>
>;

/** Their first argument may be a bare unit of time. */
const TAKE_UNITS = /^(timestampadd|dateadd|date_add|timestampdiff|datediff|date_diff|timediff)$/;

/** What follows a function's name: its arguments, a filter and a window. */
export function functionCall(path: readonly string[], grammar: Grammar, rules: ExpressionRules): Column {
  const { cursor } = grammar;
  const name = path.join(".").toLowerCase();
  const defined = grammar.sqlFunction?.(path);
  if (defined)
    return scalarCall(
      defined,
      cursor.tuple(() => argumentAt(grammar, rules.expression)),
    );
  let call = cursor.inParentheses(() => specialForm(name, grammar, rules) ?? plainCall(name, grammar, rules));
  const more: Column[] = [];
  if (cursor.take("within group"))
    more.push(
      ...cursor.inParentheses(() => (cursor.expect("order by"), cursor.list(() => rules.sortItem(grammar)))),
    );
  const isOrdered = more.length > 0;
  if (cursor.sees("filter ( where") && cursor.next())
    more.push(cursor.inParentheses(() => (cursor.next(), rules.expression(grammar))));
  if (call.kind === "function" && more.length > 0) {
    const [first = STAR, ...others] = call.args;
    call = {
      ...call,
      args: [
        applied(
          isOrdered ? "case" : FILTER_CLAUSE,
          isOrdered || !ignoresNulls(name) ? applied("lambda", ...more) : (more[0] ?? STAR),
          first.kind === "star" ? literalColumn(1, TYPES.int) : first,
        ),
        ...others,
      ],
    };
  }
  call = withNullTreatment(call, grammar);
  if (!cursor.take("over")) return call;
  const spec = windowSpec(grammar, rules);
  const child = call;
  return {
    kind: "over",
    child,
    get partitionBy() {
      return spec().partitionBy;
    },
    get orderBy() {
      return spec().orderBy;
    },
    get frame() {
      return spec().frame;
    },
  };
}

/** One that is given by name has that name as its alias. */
export function argumentAt(grammar: Grammar, expression: ExpressionRules["expression"]): Column {
  const { cursor } = grammar;
  if (cursor.peek(1).key !== "=>") return expression(grammar);
  const name = cursor.name();
  cursor.next();
  return aliased(expression(grammar), name);
}

/** For these, a row that FILTER drops is as good as a null. */
function ignoresNulls(name: string): boolean {
  return !/^(first|last|any_value|m(in|ax)_by)/.test(name);
}

/** IGNORE NULLS is the last argument that the DataFrame API gives these functions. */
function withNullTreatment(call: Column, { cursor }: Grammar): Column {
  if (cursor.take("ignore nulls", "respect nulls") !== "ignore nulls" || call.kind !== "function")
    return call;
  const defaults = /^(lag|lead)$/.test(call.name)
    ? [STAR, literalColumn(1, TYPES.int), literalColumn(null, TYPES.null)].slice(call.args.length)
    : [];
  return { ...call, args: [...call.args, ...defaults, literalColumn(true, TYPES.boolean)] };
}

/** A named window is defined after the select list, so it is looked up when it is needed. */
export function windowSpec(
  grammar: Grammar,
  rules: Pick<ExpressionRules, "expression" | "sortItem">,
): () => WindowSpec {
  const { cursor, windows } = grammar;
  if (cursor.seesName() || (cursor.peek(2).key === ")" && cursor.seesName(1))) {
    const name = cursor.seesName() ? cursor.name() : cursor.inParentheses(() => cursor.name());
    return () =>
      windows?.get(name.toLowerCase()) ??
      giveUp({ text: `No window is called ${name}`, label: `no window ${name}` });
  }
  const spec = cursor.inParentheses(() => {
    const partitionBy = cursor.take("partition by", "distribute by", "cluster by")
      ? cursor.list(() => rules.expression(grammar))
      : [];
    const orderBy = cursor.take("order by", "sort by") ? cursor.list(() => rules.sortItem(grammar)) : [];
    const by = cursor.take("rows", "range");
    const words: string[] = [];
    for (; by && !cursor.sees(")"); cursor.skip()) words.push(cursor.peek().text.toLowerCase());
    return {
      partitionBy,
      orderBy,
      frame: by ? frameOfWords(by === "rows" ? by : "range", words) : undefined,
    };
  });
  return () => spec;
}

/** The functions whose arguments have keywords between them. */
function specialForm(
  name: string,
  grammar: Grammar,
  { expression, operand, namedExpression }: ExpressionRules,
): Column | undefined {
  const { cursor } = grammar;
  const between = (...words: string[]): Column[] => {
    const args = [operand(grammar)];
    while (cursor.take(...words)) args.push(operand(grammar));
    return cursor.sees(")") ? args : cursor.fail();
  };
  switch (name) {
    case "cast":
    case "try_cast":
      return {
        kind: "cast",
        child: expression(grammar),
        type: (cursor.expect("as"), dataType(cursor)),
        isTry: name !== "cast",
      };
    case "struct":
      return applied(name, ...(cursor.sees(")") ? [] : cursor.list(() => namedExpression(grammar))));
    case "extract": {
      const unit = cursor.next().text.toLowerCase();
      cursor.expect("from", ",");
      return applied(name, literalColumn(unit, TYPES.string), expression(grammar));
    }
    case "trim": {
      const side = cursor.take("both", "leading", "trailing");
      const args = cursor.take("from") ? [expression(grammar)] : between("from", ",");
      return applied(side === "leading" ? "ltrim" : side === "trailing" ? "rtrim" : name, ...args);
    }
    case "position":
    case "overlay":
    case "substr":
    case "substring":
      return applied(name, ...between(",", "in", "placing", "from", "for"));
    default:
      return undefined;
  }
}

function plainCall(name: string, grammar: Grammar, { expression }: ExpressionRules): Column {
  const { cursor } = grammar;
  const distinct = cursor.peek(1).key !== ")" && cursor.take("distinct", "all") === "distinct";
  const written = cursor.peek().key;
  const unit =
    TAKE_UNITS.test(name) &&
    /^(quarter|dayofyear)$/.test(cursor.peek().key) !== INTERVAL_UNITS.test(cursor.peek().key) &&
    cursor.peek(1).key === ",";
  const args = cursor.sees(")") ? [] : cursor.list(() => argumentAt(grammar, expression));
  if (unit && args.length === 3)
    return applied(
      name.endsWith("add") ? "timestampadd" : "timestampdiff",
      literalColumn(written === "dayofyear" ? "day" : written.replace(/s$/, ""), TYPES.string),
      ...args.slice(1),
    );
  const own = grammar.ownFunction?.(name);
  return withNullTreatment(withParsedType({ kind: "function", name, args, distinct, own }), grammar);
}
