import type { Datum } from "../../data/types";
import { constant, TRUE, type Expression, type Subquery } from "../logical/expression";
import { hasSubquery, replacing } from "../logical/expression-walks";
import type { Plan } from "../logical/plan";
import { datumOf } from "../values/cells";
import { columnOf } from "./column-estimates";
import { bounded, estimateFrom, type Estimate, type Rows } from "./estimate";
import { estimateFilter } from "./filter-estimates";

type Estimator = (node: Plan) => Rows;

/** A scalar subquery whose value is sure counts for the bounds, and a likely one for the estimate alone. */
export function estimateWithSubqueries(
  input: Rows,
  written: readonly Expression[],
  estimateOf: Estimator,
): Estimate {
  const conjuncts = withSubqueryValues(written, (subquery) => sureValue(subquery, estimateOf));
  const sure = estimateFilter(input, conjuncts);
  if (!conjuncts.some(hasSubquery)) return sure;
  const guess = estimateFilter(input, withLikelySubqueries(conjuncts, estimateOf));
  return estimateFrom(
    bounded(sure.rows.min, sure.rows.max, guess.rows.likely),
    sure.sample,
    sure.column,
    sure.basis,
  );
}

/** Conditions as they likely stand once their subqueries have run. */
export function withLikelySubqueries(conditions: readonly Expression[], estimateOf: Estimator): Expression[] {
  return withSubqueryValues(conditions, (subquery) => {
    const sure = sureValue(subquery, estimateOf);
    return sure === undefined ? likelyValue(subquery, estimateOf) : sure;
  });
}

function withSubqueryValues(
  conjuncts: readonly Expression[],
  valueOf: (subquery: Subquery) => Datum,
): Expression[] {
  const rewrite = replacing((part) => {
    if (part.kind !== "subquery" || part.form === "in") return undefined;
    const value = valueOf(part);
    return value === undefined ? part : constant(value, part.type);
  });
  return conjuncts.map((each) => (hasSubquery(each) ? rewrite(each) : each));
}

function sureValue({ form, plan: inner }: Subquery, estimateOf: Estimator): Datum {
  const { rows, sample } = estimateOf(inner);
  if (form === "exists") return rows.min > 0 || (rows.max === 0 ? false : undefined);
  return rows.max === 0 ? null : rows.max === 1 && sample.certain[0] ? sample.column(0)[0] : undefined;
}

function likelyValue({ form, plan: inner }: Subquery, estimateOf: Estimator): Datum {
  if (form === "exists") return !(estimateOf(inner).rows.likely < 1 / 2);
  const [{ value = TRUE } = {}] = inner.kind === "aggregate" && inner.keys.length === 0 ? inner.columns : [];
  const [sampled] = estimateOf(inner).sample.likely(0);
  if (inner.kind !== "aggregate" || value.kind !== "application") return datumOf(sampled);
  const input = estimateOf(inner.child);
  if (value.name === "count" && !value.detail) return Math.round(input.rows.likely) || undefined;
  if (value.name !== "min" && value.name !== "max") return datumOf(sampled);
  const { range } = columnOf(value.args[0] ?? TRUE, input);
  return input.rows.likely < 1 / 2 ? null : (range?.[value.name] ?? datumOf(sampled));
}
