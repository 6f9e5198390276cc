// Less common steps on two relations. Each gives nothing where the two do not fit, or would make too many rows.
import { apart, join, keysOf, MOST_PAIRS } from "./combinations";
import { call, condition, infix, measure, named, quotedNamesOf } from "./expressions";

/** The two sides without a name in common, and a pair of their columns to compare. */
function paired(query, left, other) {
  const keys = keysOf(query.dice, left, other);
  const right = keys && apart(query, left, other);
  return keys && { right, leftKey: keys.leftKey, rightKey: right.columns[keys.index], matches: keys.matches };
}

const on = ({ sql, scala }) => ({ sql: `ON ${sql}`, scala });

export function joinOnMore(query, left, other) {
  const { dice } = query;
  const pair = paired(query, left, other);
  const second = pair && keysOf(dice, left, pair.right);
  if (!second) return undefined;
  const { right, leftKey, rightKey, matches } = pair;
  const operator = left.rows * right.rows <= MOST_PAIRS ? dice.pick("AND", "OR") : "AND";
  const test = infix(
    infix(named(leftKey), "=", named(rightKey)),
    operator,
    infix(named(second.leftKey), dice.pick("=", "=", "<=", "<>"), named(right.columns[second.index])),
  );
  return join(query, left, right, on(test), operator === "OR" ? left.rows * right.rows : matches);
}

export function joinOnExpression(query, left, other) {
  const pair = paired(query, left, other);
  if (!pair) return undefined;
  const { right, leftKey, rightKey, matches } = pair;
  const asText = ({ name }) => ({ sql: `CAST(${name} AS string)`, scala: `$"${name}".cast("string")` });
  const sides = query.dice.pick(
    [asText(leftKey), asText(rightKey)],
    [asText(leftKey), named(rightKey)],
    [call("lower", asText(leftKey)), call("lower", asText(rightKey))],
    [call("coalesce", named(leftKey), named(leftKey)), named(rightKey)],
  );
  return join(query, left, right, on(infix(sides[0], "=", sides[1])), matches);
}

/** Each row beside a figure of its own group. */
export function joinBack(query, input) {
  const { dice } = query;
  const { frame } = query.declare(input, false);
  const [keys, size] = [dice.some(input.columns, 2), measure(dice.name("a"), "bigint")];
  const sizes = `${frame}.groupBy(${quotedNamesOf(keys)}).agg(count("*").as("${size.name}"))`;
  const joined = `${frame}.join(${sizes}, Seq(${quotedNamesOf(keys)}), "${dice.pick("inner", "left")}")`;
  const columns = [...keys, ...input.columns.filter((each) => !keys.includes(each)), size];
  return { columns, rows: input.rows, frame: joined };
}

export function joinAsPairs(query, left, other) {
  const pair = paired(query, left, other);
  if (!pair) return undefined;
  const { right, leftKey, rightKey, matches } = pair;
  const test = `$"${leftKey.name}" === $"${rightKey.name}"`;
  const pairs = `${query.frame(left)}.joinWith(${query.frame(right)}, ${test}, "${query.dice.pick("inner", "left")}")`;
  return {
    columns: [...left.columns, ...right.columns],
    rows: Math.ceil(matches) + left.rows,
    frame: `${pairs}.select("_1.*", "_2.*")`,
  };
}

export function otherSubqueries(query, outer, other) {
  const { dice } = query;
  const pair = paired(query, outer, other);
  if (!pair) return undefined;
  const { right, leftKey, rightKey } = pair;
  const [from, value] = [query.from(right), dice.pick(...right.columns)];
  const match = `${rightKey.name} = ${leftKey.name}`;
  const correlated = `FROM ${from} WHERE ${match}${dice.chance(0.4) ? ` AND ${condition(dice, right.columns).sql}` : ""}`;
  const column = { ...value, name: dice.name("s"), spread: 1 };
  const largest = `max(${value.name})`;
  const [list, rest, added = []] = dice.pick(
    [`*, (SELECT ${largest} ${correlated}) AS ${column.name}`, "", [column]],
    ["*", `, LATERAL (SELECT ${largest} AS ${column.name} ${correlated}) ${dice.name("t")}`, [column]],
    ["*", ` WHERE (SELECT ${largest} ${correlated}) IS NOT NULL`],
    ["*", ` WHERE EXISTS (SELECT 1 FROM ${from} WHERE ${condition(dice, right.columns).sql})`],
    ["*", ` WHERE ${leftKey.name} IN (SELECT ${rightKey.name} FROM ${from} GROUP BY 1 HAVING count(*) > 1)`],
    ["*", ` WHERE ${leftKey.name} IN (SELECT ${rightKey.name} FROM ${from} ORDER BY 1 LIMIT 5)`],
  );
  const columns = [...outer.columns, ...added];
  return { columns, rows: outer.rows, select: `SELECT ${list} FROM ${query.from(outer)}${rest}` };
}

export function unionOfUnlike(query, first, other) {
  const second = apart(query, first, other);
  const padded = (column) => ({ ...column, distinct: column.distinct + 1, spread: 1 });
  return {
    columns: [...first.columns, ...second.columns].map(padded),
    rows: first.rows + second.rows,
    frame: `${query.frame(first)}.unionByName(${query.frame(second)}, allowMissingColumns = true)`,
  };
}

export function unionInLoop(query, input) {
  const { frame } = query.declare(input, false);
  const column = { ...measure(query.dice.name("c"), "int"), distinct: 3, high: 4 };
  return {
    columns: [...input.columns, column],
    rows: 3 * input.rows,
    frame: `(1 to 3).map(round => ${frame}.withColumn("${column.name}", lit(round))).reduce(_ union _)`,
  };
}
