import { memoised } from "../values/memoised";
import { type Expression, isApplied, type Named } from "./expression";
import { functionInfo, hasKnownNulls, passesNulls } from "./functions";

/** Whether Spark may know that a value cannot be null, where we do not. */
export const mayBeRequired: (value: Expression) => boolean = memoised((value) => {
  if (!value.nullable) return true;
  // Before Spark 3.5 the result of IN is as nullable as its left side alone.
  if (value.kind === "subquery") return value.form === "in" && value.args.slice(1).every(mayBeRequired);
  if (value.kind !== "application") return value.kind === "attribute" && value.mayBeRequired === true;
  // On the JVM, a function that gives a primitive is known to give no null.
  if (value.name === "udf") return value.isInWorker !== true;
  if (/^(field|item|element_at|try_(add|subtract|multiply))$/.test(value.name))
    return value.args.every(mayBeRequired);
  if (value.role === "aggregate") return false;
  if (value.role === "unseen") return true;
  if (value.role === "scalar" && functionInfo(value.name)?.nulls === "own" && !hasKnownNulls(value.name))
    return true;
  const isSure = passesNulls(value) && value.args.every(({ nullable }) => !nullable);
  return !isSure && value.args.every(mayBeRequired);
});

/** Spark has no IS NOT NULL on a column that it knows to hold no null. */
export function isDoubtfulTest(conjunct: Expression): boolean {
  return (
    isApplied(conjunct, "isnotnull") &&
    conjunct.args.every((arg) => arg.kind === "attribute" && arg.mayBeRequired)
  );
}

/** For a filter that does not get down to the value, to see for itself. */
export function withDoubtOfNulls({ attribute, value }: Named): Named {
  const isOpen = value.nullable && value.kind === "application" && mayBeRequired(value);
  return { attribute: isOpen ? { ...attribute, mayBeRequired: true } : attribute, value };
}
