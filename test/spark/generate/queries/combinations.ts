// Steps on two relations. Each gives nothing where the two do not fit, or would make too many rows.
import { aliased, condition, constantLike, infix, isNumeric, measure, named } from "./expressions";
import { select } from "./steps";

export const MOST_PAIRS = 200_000;
const JOIN_TYPES = {
  inner: "JOIN",
  left: "LEFT JOIN",
  right: "RIGHT JOIN",
  full: "FULL JOIN",
  left_semi: "LEFT SEMI JOIN",
  left_anti: "LEFT ANTI JOIN",
};
const HINTS = ["broadcast", "broadcast", "merge", "shuffle_hash"];

const isInteger = ({ type }) => type.endsWith("int");
const areComparable = (one, other) => one.type === other.type || (isInteger(one) && isInteger(other));

/** A column of each side to compare, by preference two of one name. */
export function keysOf(dice, left, right) {
  const pairs = left.columns.flatMap((one) => right.columns.map((other) => [one, other]));
  const matches = ([one, other]) => (left.rows * right.rows) / Math.max(one.spread, other.spread);
  const most = Math.max(20_000, 2 * left.rows, 2 * right.rows);
  const usable = pairs.filter((pair) => areComparable(...pair) && matches(pair) <= most);
  const natural = usable.filter(([one, other]) => one.name === other.name);
  const choices = natural.length > 0 && dice.chance(0.85) ? natural : usable;
  if (choices.length === 0) return undefined;
  const pair = dice.pick(...choices);
  return { leftKey: pair[0], index: right.columns.indexOf(pair[1]), matches: matches(pair) };
}

/** The right side with no name that the left has, but for the one that is `shared`. */
export function apart(query, left, right, shared = undefined) {
  const clashes = ({ name }) => name !== shared && left.columns.some((column) => column.name === name);
  if (!right.columns.some(clashes)) return right;
  const columns = right.columns.map((each) =>
    clashes(each) ? { ...each, name: query.dice.name("r") } : each,
  );
  const expressions = right.columns.map((each, index) =>
    clashes(each) ? aliased(named(each), columns[index].name) : named(each),
  );
  return select(query, right, columns, expressions);
}

export function equiJoin(query, left, other) {
  const { dice } = query;
  const keys = keysOf(dice, left, other);
  if (!keys) return undefined;
  const { leftKey, index, matches } = keys;
  const shared = leftKey.name === other.columns[index].name && dice.chance(0.6) ? leftKey.name : undefined;
  const right = apart(query, left, other, shared);
  const equal = infix(named(leftKey), dice.chance(0.08) ? "<=>" : "=", named(right.columns[index]));
  const on = dice.chance(0.25)
    ? infix(equal, "AND", condition(dice, [...left.columns, ...right.columns]))
    : equal;
  const criteria = shared
    ? { sql: `USING (${shared})`, scala: `Seq("${shared}")` }
    : { sql: `ON ${on.sql}`, scala: on.scala };
  return join(query, left, right, criteria, matches);
}

export function nestedLoopJoin(query, left, other) {
  const pairs = left.rows * other.rows;
  const keys = pairs <= MOST_PAIRS && keysOf(query.dice, left, other);
  if (!keys) return undefined;
  const right = apart(query, left, other);
  const { sql, scala } = infix(named(keys.leftKey), "<", named(right.columns[keys.index]));
  if (query.dice.chance(0.6)) return join(query, left, right, { sql: `ON ${sql}`, scala }, pairs);
  return query.spell({
    columns: [...left.columns, ...right.columns],
    rows: pairs,
    frame: () => `${query.frame(left)}.crossJoin(${query.frame(right)})`,
    select: () => `SELECT * FROM ${query.from(left)} CROSS JOIN ${query.from(right)}`,
  });
}

export function join(query, left, right, criteria, matches) {
  const { dice } = query;
  const type = dice.pick("inner", "inner", "left", ...Object.keys(JOIN_TYPES));
  const hint = dice.chance(0.25) && right.rows < MOST_PAIRS ? dice.pick(...HINTS) : undefined;
  const hinted = (frame) => (hint === "broadcast" ? `broadcast(${frame})` : `${frame}.hint("${hint}")`);
  const added = right.columns.filter(({ name }) => !left.columns.some((column) => column.name === name));
  const isFilter = type.startsWith("left_");
  const alias = dice.name("t");
  return query.spell({
    columns: isFilter ? left.columns : [...left.columns, ...added],
    rows: isFilter ? left.rows : Math.ceil(matches) + (type === "inner" ? 0 : left.rows + right.rows),
    frame: () => {
      const [first, second] = [query.frame(left), query.frame(right)];
      return `${first}.join(${hint ? hinted(second) : second}, ${criteria.scala}, "${type}")`;
    },
    select: () => {
      const list = hint ? `/*+ ${hint.toUpperCase()}(${alias}) */ *` : "*";
      return `SELECT ${list} FROM ${query.from(left)} ${JOIN_TYPES[type]} ${query.from(right, alias)} ${criteria.sql}`;
    },
  });
}

export function subquery(query, outer, other) {
  const { dice } = query;
  const keys = keysOf(dice, outer, other);
  if (!keys) return undefined;
  const inner = apart(query, outer, other);
  const [outerKey, key, from] = [keys.leftKey.name, inner.columns[keys.index].name, query.from(inner)];
  const correlated = `FROM ${from} WHERE ${key} = ${outerKey}`;
  // Without a broadcast hash join for it, NOT IN compares every pair.
  const isSmall = outer.rows * inner.rows <= 10 * MOST_PAIRS;
  const test = dice.pick(
    `${outerKey} IN (SELECT ${key} FROM ${from})`,
    `${outerKey} ${isSmall ? "NOT IN" : "IN"} (SELECT ${key} FROM ${from})`,
    `EXISTS (SELECT 1 ${correlated})`,
    `NOT EXISTS (SELECT 1 ${correlated})`,
    `(EXISTS (SELECT 1 ${correlated}) OR ${condition(dice, outer.columns).sql})`,
    `${outerKey} ${dice.pick("=", "<")} (SELECT max(${key}) FROM ${from})`,
    `(SELECT count(*) ${correlated}) > ${dice.int(0, 2)}`,
  );
  const { columns, rows } = outer;
  if (dice.chance(0.8)) return { columns, rows, select: `SELECT * FROM ${query.from(outer)} WHERE ${test}` };
  const column = measure(dice.name("s"), "bigint");
  const scalar = `(SELECT count(${key}) ${dice.pick(correlated, `FROM ${from}`)}) AS ${column.name}`;
  return { columns: [...columns, column], rows, select: `SELECT *, ${scalar} FROM ${query.from(outer)}` };
}

export function setOperation(query, first, second) {
  const { dice } = query;
  const columns = dice.some(first.columns, 3);
  const counterparts = columns.map((column) => {
    const alike = second.columns.filter(
      (each) => areComparable(each, column) || [each, column].every(isNumeric),
    );
    const match = alike.find(({ name }) => name === column.name) ?? (alike.length > 0 && dice.pick(...alike));
    return match || { distinct: 1, expression: constantLike(dice, column), isConstant: true };
  });
  const expressions = counterparts.map((each, index) =>
    aliased(each.isConstant ? each.expression : named(each), columns[index].name),
  );
  const [left, right] = [select(query, first, columns), select(query, second, columns, expressions)];
  const [operator, method, suffix = ""] = dice.pick(
    ["UNION ALL", "union"],
    ["UNION ALL", "union"],
    ["UNION ALL", "unionByName"],
    ["UNION", "union", ".distinct()"],
    ["INTERSECT", "intersect"],
    ["EXCEPT", "except"],
    dice.pick(["INTERSECT ALL", "intersectAll"], ["EXCEPT ALL", "exceptAll"]),
  );
  return query.spell({
    columns: columns.map((column, index) => ({
      ...column,
      distinct: column.distinct + counterparts[index].distinct,
      spread: Math.min(column.spread, counterparts[index].spread ?? 1),
    })),
    rows: first.rows + second.rows,
    frame: () => `${query.frame(left)}.${method}(${query.frame(right)})${suffix}`,
    select: () => `${left.select} ${operator} ${right.select}`,
  });
}
