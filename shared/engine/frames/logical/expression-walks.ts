import type { Reason } from "../../reason";
import { isFloating, isIntegral, typeName, TYPES } from "../values/data-types";
import { hashOf, newId } from "../values/identities";
import { memoised, memoisedBriefly } from "../values/memoised";
import {
  type Application,
  argsOf,
  type Attribute,
  type Expression,
  isApplied,
  isColumn,
  isConstant,
  isPassed,
  type Named,
  type Role,
  TRUE,
} from "./expression";
import { isOpenColumn, neededByBoth, prunedTo } from "./open-columns";

const COMMUTATIVE = new Set(["=", "<=>", "and", "or", "+", "*", "&", "|", "^", "greatest", "least"]);
const AS_LESS: Readonly<Record<string, string>> = { ">": "<", ">=": "<=" };
/** The comparison that holds where this one is false. */
export const NEGATED_ORDER = { ">": "<=", ">=": "<", "<": ">=", "<=": ">" } as const;

/** The names under which Spark registers one class. */
const SYNONYMS = new Map(
  `lower lcase, upper ucase, substring substr, length char_length character_length len, sha1 sha, locate position, chr char, rlike regexp regexp_like,
  format_string printf, dayofmonth day, date_add dateadd, datediff date_diff, ceil ceiling, pow power, signum sign, size cardinality,
  current_date curdate, current_timestamp now, avg mean, first first_value, last last_value, collect_list array_agg,
  stddev_samp stddev std, var_samp variance, bool_and every, bool_or any some, percentile_approx approx_percentile`
    .split(",")
    .map((group) => group.trim().split(" "))
    .flatMap((names) => names.map((name) => [name, names[0]] as const)),
);

/** Equal for expressions that Catalyst holds semantically equal. */
export const keyOf: (expression: Expression) => number = memoised((expression) =>
  keyWith(expression, keyOf, ({ id }) => id),
);

/** `keyOf`, under another numbering of the attributes. */
export function keyWith(
  expression: Expression,
  ofPart: (part: Expression) => number,
  numberOf: (attribute: Attribute) => number,
): number {
  if (expression.kind === "attribute") return hashOf(["attribute", numberOf(expression)]);
  if (expression.kind === "literal") {
    const { value, type, id } = expression;
    return hashOf([value, type.kind === "decimal" ? typeName(type) : type.kind, id]);
  }
  const [negated] = isApplied(expression, "not") ? expression.args : [];
  if (negated?.kind === "application" && Object.hasOwn(NEGATED_ORDER, negated.name))
    return keyWith(
      { ...negated, name: NEGATED_ORDER[negated.name as keyof typeof NEGATED_ORDER] },
      ofPart,
      numberOf,
    );
  const parts = expression.args.map(ofPart);
  if (expression.kind === "subquery")
    return hashOf([expression.form, ...expression.plan.output.map(({ id }) => id), ...parts]);
  const { name, detail, type } = expression;
  if (Object.hasOwn(AS_LESS, name) && parts[0] !== parts[1])
    return hashOf([AS_LESS[name], detail, false, ...parts.reverse()]);
  if (isAssociative(expression))
    // A sum is the same however the operands are ordered and bracketed.
    return expression.args.reduce((key, arg, index) => {
      const own = isApplied(arg, name) && isAssociative(arg) ? parts[index] : hashOf([name, parts[index]]);
      return (key + ((own ?? 0) % PRIME)) % PRIME;
    }, 0);
  const unordered = parts.splice(COMMUTATIVE.has(name) ? 0 : name === "in" ? 1 : parts.length);
  return hashOf([
    SYNONYMS.get(name) ?? name,
    detail,
    (name === "cast" || name === "struct") && typeName(type),
    ...parts,
    ...unordered.sort(),
  ]);
}

/** Just under 2^52, so that the sum of two remainders is exact. */
const PRIME = 2 ** 52 - 47;

/** `gatherCommutative`. A decimal's digits follow the brackets, and a time is added to by other functions. */
function isAssociative({ name, type, detail }: Application): boolean {
  const isPlain = isIntegral(type) || isFloating(type) || type.kind === "boolean";
  return isPlain && detail === undefined && COMMUTATIVE.has(name) && !name.includes("=");
}

export function isSameExpression(first: Expression, second: Expression): boolean {
  return keyOf(first) === keyOf(second);
}

export function areSameExpressions(first: readonly Expression[], second: readonly Expression[]): boolean {
  return (
    first.length === second.length &&
    first.every((each, index) => isSameExpression(each, second[index] ?? each))
  );
}

export function includesExpression(expressions: readonly Expression[], wanted: Expression): boolean {
  return expressions.some((each) => isSameExpression(each, wanted));
}

export function uniqueExpressions<T extends Expression>(expressions: readonly T[]): T[] {
  return [...new Map(expressions.map((each) => [keyOf(each), each])).values()];
}

/** The columns that it reads, by id. The rest of an open schema is pruned to those that it names. */
export const referencesOf: (expression: Expression) => ReadonlyMap<number, Attribute> = memoised(
  (expression) => {
    if (expression.kind === "attribute") return new Map([[expression.id, expression]]);
    if (isOpenColumn(expression))
      return referencesOf(prunedTo(expression.args[0], { only: [expression.detail], dropped: [] }));
    const references = referencesIn(argsOf(expression));
    if (expression.kind === "subquery") for (const { id } of expression.plan.output) references.delete(id);
    return references;
  },
);

export function referencesIn(expressions: readonly Expression[]): Map<number, Attribute> {
  const references = new Map<number, Attribute>();
  const add = (attribute: Attribute): unknown =>
    references.set(
      attribute.id,
      attribute.rest ? neededByBoth(references.get(attribute.id), attribute) : attribute,
    );
  for (const each of expressions) {
    if (each.kind === "attribute") add(each);
    else if (each.kind !== "literal") referencesOf(each).forEach(add);
  }
  return references;
}

const idsOf = memoised((attributes: readonly Attribute[]) => new Set(attributes.map(({ id }) => id)));

export function readsOnly(expression: Expression, attributes: readonly Attribute[]): boolean {
  const ids = idsOf(attributes);
  return [...referencesOf(expression).keys()].every((id) => ids.has(id));
}

export function readsAny(expression: Expression, attributes: readonly Attribute[]): boolean {
  const ids = idsOf(attributes);
  return [...referencesOf(expression).keys()].some((id) => ids.has(id));
}

/** A test of whether an expression has such a part. */
export function containing(isWanted: (part: Expression) => boolean): (expression: Expression) => boolean {
  const inside = memoised((each: Expression) => isWanted(each) || argsOf(each).some(contains));
  const contains = (each: Expression): boolean => ("args" in each ? inside(each) : isWanted(each));
  return contains;
}

export function hasRole(expression: Expression, role: Role): expression is Application & { role: Role } {
  return expression.kind === "application" && expression.role === role;
}

export const hasSubquery = containing(({ kind }) => kind === "subquery");
export const hasCorrelatedSubquery = containing(
  (part) => part.kind === "subquery" && !isConstant(part.args[0], true),
);
export const runsInWorker = containing((part) => part.kind === "application" && part.isInWorker === true);
export const hasUnseen = containing((part) => hasRole(part, "unseen"));
export const hasWindow = containing((part) => isApplied(part, "over"));
export const isRandom = containing((part) =>
  part.kind === "subquery" ? part.isRandom === true : hasRole(part, "random"),
);

/** The outermost parts that are wanted, each once. */
export function partsOf<T extends Expression>(
  expressions: readonly Expression[],
  isWanted: (part: Expression) => part is T,
): T[] {
  const found: T[] = [];
  const seen = new Set(expressions);
  for (const part of seen) {
    if (isWanted(part)) found.push(part);
    else for (const arg of argsOf(part)) seen.add(arg);
  }
  return uniqueExpressions(found);
}

/** The attributes and the columns of open schemas that they read. */
export function columnsIn(expressions: readonly Expression[]): Expression[] {
  return partsOf(expressions, (part): part is Expression => isColumn(part));
}

export function withArgs(expression: Expression, args: readonly Expression[]): Expression {
  if (!("args" in expression)) return expression;
  const own: readonly Expression[] = expression.args;
  const isSame = args.length === own.length && args.every((arg, index) => arg === own[index]);
  return isSame ? expression : ({ ...expression, args } as Expression);
}

/** The call with another value in the place of one of its arguments. */
export function withArg(call: Application, old: Expression, value: Expression): Expression {
  return withArgs(
    call,
    call.args.map((arg) => (arg === old ? value : arg)),
  );
}

/** A rewrite that replaces the outermost parts for which `replace` has an answer. A lasting one is `memoised`. */
export function replacing(
  replace: (part: Expression) => Expression | undefined,
  remembered: typeof memoised = memoisedBriefly,
): (expression: Expression) => Expression {
  const rewrite: (expression: Expression) => Expression = remembered(
    (each) => replace(each) ?? withArgs(each, argsOf(each).map(rewrite)),
  );
  return rewrite;
}

/** Puts each column's definition in the place of its name. An aggregate's key among an open schema's columns is itself. */
export function inlining(
  columns: readonly Named[],
  keys: readonly Expression[] = [],
): (expression: Expression) => Expression {
  const values = new Map(
    columns.filter((column) => !isPassed(column)).map(({ attribute, value }) => [attribute.id, value]),
  );
  return replacing((part) => {
    if (keys.length > 0 && isOpenColumn(part) && includesExpression(keys, part)) return part;
    const value = part.kind === "attribute" ? values.get(part.id) : undefined;
    // To Spark a column of an open schema is the attribute itself, with all that is known of that.
    return value && !part.nullable && isOpenColumn(value) ? { ...value, nullable: false } : value;
  });
}

/** Puts each attribute of `to` in the place of the one at its position in `from`. */
export function renaming(
  from: readonly Attribute[],
  to: readonly Expression[],
): (expression: Expression) => Expression {
  const values = new Map(from.map(({ id }, index) => [id, to[index]]));
  return replacing((part) => (part.kind === "attribute" ? values.get(part.id) : undefined));
}

/** The operands of a chain of AND, or of OR. */
export function operandsOf(expression: Expression, operator: "and" | "or"): Expression[] {
  const operands: Expression[] = [];
  const seen = new Set<Expression>();
  for (const pending = [expression]; pending.length > 0;) {
    const next = pending.pop() as Expression;
    if (seen.size === seen.add(next).size) continue;
    if (isApplied(next, operator)) pending.push(...next.args.toReversed());
    else operands.push(next);
  }
  return operands;
}

export function conjunctsOf(condition: Expression): Expression[] {
  return operandsOf(condition, "and").filter((each) => !isConstant(each, true));
}

export function conjunction(conjuncts: readonly Expression[]): Expression {
  return conjuncts.length < 2 ? (conjuncts[0] ?? TRUE) : predicate("and", ...conjuncts);
}

/** An operator that gives a Boolean, over operands whose types agree already. */
export function predicate(name: string, ...args: Expression[]): Application {
  const nullable = !["isnull", "isnotnull", "<=>"].includes(name) && args.some((arg) => arg.nullable);
  return { kind: "application", name, args, role: "scalar", type: TYPES.boolean, nullable };
}

/** The aggregate functions of an aggregate's columns. One that a window applies is not among them. */
export function aggregatesIn(expressions: readonly Expression[]): Application[] {
  const outermost = partsOf(
    expressions.filter(hasAnyAggregate),
    (part) => hasRole(part, "aggregate") || isApplied(part, "over"),
  );
  return uniqueExpressions(
    outermost.flatMap((part) =>
      part.name === "over"
        ? aggregatesIn(part.args.flatMap((arg, index) => (index === 0 ? argsOf(arg) : arg)))
        : part,
    ),
  );
}

export const hasAnyAggregate = containing((part) => hasRole(part, "aggregate"));

/** An aggregate function that the optimiser itself brings in. */
export function aggregateOf(name: string, value: Expression, type = value.type): Application {
  return { kind: "application", name, args: [value], role: "aggregate", type, nullable: true };
}

/** A scalar function whose value we never work out, such as a struct of its arguments. */
export function opaque(
  name: string,
  args: readonly Expression[],
  type = TYPES.unknown,
  detail?: string,
): Application {
  return { kind: "application", name, args, role: "scalar", type, nullable: true, detail };
}

export function unseen(args: readonly Expression[], reason: Reason): Application {
  return { ...opaque("unseen", args, TYPES.unknown, String(newId())), role: "unseen", reason };
}

/** Whether a part of these expressions is a column of one of their subqueries, which its conditions read. */
export function isOfSubquery(part: Expression, expressions: readonly Expression[]): boolean {
  return part.kind === "attribute" && !expressions.some((each) => referencesOf(each).has(part.id));
}
