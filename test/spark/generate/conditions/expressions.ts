// Deep SQL expressions of a given type, rich in constants and nulls, for the optimiser to fold.

const LITERALS = {
  int: (dice) => dice.pick("0", "1", "2", "3", "4", "7", "-1", "2L", "3.0", "2.5", "20250103"),
  text: (dice) => `'${dice.pick("US", "us", "FR", "", " ", "3", "03", "2025-01-03", "2025-01", "20250103")}'`,
  date: (dice) =>
    dice.oneOf(
      () => `DATE '2025-01-0${dice.int(1, 7)}'`,
      () => `'2025-01-0${dice.int(1, 7)}'`,
      () => `to_date('2025-01-0${dice.int(1, 7)}')`,
      () => `TIMESTAMP '2025-01-0${dice.int(1, 7)} ${dice.pick("00", "12")}:00:00'`,
    ),
  boolean: (dice) => dice.pick("true", "false"),
};

const SQL_TYPES = { int: "int", text: "string", date: "date", boolean: "boolean" };

/** In each form `int`, `text`, `date` and `boolean` in angle brackets stand for an operand of that type. */
const FORMS = {
  int: `<int> + <int>; <int> - <int>; <int> * <int>; <int> % 3; pmod(<int>, 2); -<int>; abs(<int>); floor(<int> / 2);
    CAST(<int> AS bigint); CAST(<int> AS double); CAST(<int> AS smallint); CAST(<int> AS decimal(12, 2)); CAST(<boolean> AS int);
    round(<int>); length(<text>); instr(<text>, '0'); year(<date>); month(<date>); dayofmonth(<date>); dayofweek(<date>);
    weekofyear(<date>); quarter(<date>); datediff(<date>, <date>); CAST(date_format(<date>, 'yyyyMMdd') AS int);
    size(array(<int>, <int>)); array(<int>, <int>)[1]; named_struct('a', <int>, 'b', <text>).a; hash(<int>) % 2`,
  text: `upper(<text>); lower(<text>); trim(<text>); concat(<text>, <text>); <text> || '-01'; concat_ws('-', <text>, <text>);
    substring(<text>, 1, 7); substr(<text>, -2); left(<text>, 2); right(<text>, 2); lpad(<text>, 2, '0'); reverse(<text>);
    replace(<text>, '-', ''); regexp_replace(<text>, '-', ''); split(<text>, '-')[0]; CAST(<int> AS string);
    CAST(<date> AS string); date_format(<date>, 'yyyy-MM'); date_format(<date>, 'yyyyMMdd'); format_string('%s', <int>)`,
  date: `date_add(<date>, 1); date_sub(<date>, 2); add_months(<date>, 0); last_day(<date>); trunc(<date>, 'MM'); to_date(<date>);
    CAST(<date> AS timestamp); CAST(<date> AS date); date_trunc('DAY', <date>); CAST(<date> AS date) + INTERVAL 1 DAY;
    CAST(<date> AS date) - INTERVAL 12 HOURS; next_day(<date>, 'FRI'); CAST(CAST(<date> AS string) AS date)`,
  boolean: `<boolean> AND <boolean>; <boolean> AND <boolean>; <boolean> AND <boolean>; <boolean> OR <boolean>; <boolean> OR <boolean>;
    NOT <boolean>; <text> LIKE '2025%'; <text> LIKE '%3'; <text> LIKE 'US'; <text> LIKE '%'; <text> RLIKE '0[1-3]$';
    <boolean> = <boolean>; <boolean> <=> <boolean>; array_contains(array(1, 3), <int>); isnan(<int>)`,
};

/** The same, with `<it>` for the type of the result. */
const CHOICES = `coalesce(<it>, <it>); coalesce(<it>, <it>, <it>); nvl(<it>, <it>); nullif(<it>, <it>); nvl2(<int>, <it>, <it>);
  if(<boolean>, <it>, <it>); CASE WHEN <boolean> THEN <it> END; CASE WHEN <boolean> THEN <it> ELSE <it> END;
  CASE WHEN <boolean> THEN <it> WHEN <boolean> THEN <it> ELSE <it> END; CASE <int> WHEN 1 THEN <it> WHEN 2 THEN <it> END;
  greatest(<it>, <it>); least(<it>, <it>)`;

/** With `<it>` for the type of the operands. */
const TESTS = `<it> = <it>; <it> = <it>; <it> = <it>; <it> <> <it>; <it> < <it>; <it> <= <it>; <it> > <it>; <it> >= <it>; <it> <=> <it>;
  <it> IS NULL; <it> IS NOT NULL; <it> IN (<it>, <it>); <it> IN (<it>); <it> NOT IN (<it>, <it>); <it> BETWEEN <it> AND <it>;
  <it> NOT BETWEEN <it> AND <it>`;

/** `columns` lists the names of each type. */
export function expression(dice, columns, type, depth) {
  if (depth <= 0) return leaf(dice, columns, type);
  const isTest = type === "boolean" && dice.chance(depth > 2 ? 0.35 : 0.8);
  const it = isTest ? dice.pick("int", "int", "date", "date", "text") : type;
  const form = dice.pick(...(isTest ? TESTS : dice.chance(0.25) ? CHOICES : FORMS[type]).split(/;\s+/));
  let operands = 0;
  const filled = form.replace(/<(int|text|date|boolean|it)>/g, (_, name) => {
    const own = name === "it" ? it : name;
    // Most tests hold an expression against a constant.
    if (isTest && operands++ > 0 && dice.chance(0.7)) return LITERALS[own](dice);
    return expression(dice, columns, own, depth - (own === "boolean" ? 1 : dice.int(1, 2)));
  });
  return `(${filled})`;
}

function leaf(dice, columns, type) {
  if (type === "boolean" && dice.chance(0.8)) return expression(dice, columns, type, 1);
  if (dice.chance(0.05)) return `CAST(NULL AS ${SQL_TYPES[type]})`;
  return columns[type] && dice.chance(0.75) ? dice.pick(...columns[type]) : LITERALS[type](dice);
}
