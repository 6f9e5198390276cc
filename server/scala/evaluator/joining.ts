import type { Reason } from "../../../shared/reason";
import type { Doubt } from "../runtime/heap";
import { hasKind, isUnknown, unknownValue, type Value } from "../runtime/value";
import type { Evaluator } from "./evaluator";
import { UserInstance } from "./user-instance";

/** One value for "the first or the second": the first itself where the second adds nothing. */
export function join(evaluator: Evaluator, first: Value, second: Value, doubt: Doubt): Value {
  if (areSame(first, second)) return first;
  const joined = joinAlike(evaluator, first, second, doubt);
  if (joined !== undefined) return joined;
  // Whatever is done through the joined value may happen to either.
  const reason = [first, second].find(isUnknown)?.reason ?? doubt.reason;
  const standIn = [first, second].map((value) => blank(evaluator, value, reason)).find((v) => !isUnknown(v));
  if (isUnknown(first) && !first.bounds && !first.fragments) return first;
  return standIn ?? unknownValue(reason);
}

/** An unknown in the place of a value, of the same type where that has a stand-in. */
export function blank(evaluator: Evaluator, value: Value, reason: Reason): Value {
  if (isUnknown(value)) return value.bounds || value.fragments ? unknownValue(value.reason) : value;
  if (hasKind(value, "native") && value.blank) return value.blank(reason, evaluator);
  if (!hasKind(value, "function")) evaluator.escape(value, reason);
  return unknownValue(reason);
}

function areSame(first: Value, second: Value): boolean {
  if (first === second) return true;
  if (typeof first !== "object" || typeof second !== "object" || !first || !second) return false;
  return first.kind === second.kind && "value" in first && "value" in second
    ? Object.is(first.value, second.value)
    : false;
}

function joinAlike(evaluator: Evaluator, first: Value, second: Value, doubt: Doubt): Value | undefined {
  if (hasKind(first, "native")) return first.join?.(second, doubt, evaluator);
  if (hasKind(first, "tuple") && hasKind(second, "tuple")) {
    const items = joinEach(evaluator, first.items, second.items, doubt);
    return items === first.items ? first : items && { kind: "tuple", items };
  }
  if (first instanceof UserInstance && second instanceof UserInstance) {
    if (first.userClass !== second.userClass || !first.userClass.isPlainData) return undefined;
    const fields = first.product();
    const joined = joinEach(evaluator, fields, second.product(), doubt);
    return joined === fields ? first : joined && first.withFields(joined);
  }
  if (hasKind(first, "function") && hasKind(second, "function") && !doubt.repeats) {
    const call = (args: readonly Value[]): Value =>
      evaluator.either(doubt.reason, [() => first.call(args), () => second.call(args)]);
    return { kind: "function", arity: first.arity, call };
  }
  return joinInts(first, second, doubt.reason);
}

function joinEach(
  evaluator: Evaluator,
  firsts: readonly Value[],
  seconds: readonly Value[],
  doubt: Doubt,
): readonly Value[] | undefined {
  if (firsts.length !== seconds.length) return undefined;
  const joined = firsts.map((item, index) => join(evaluator, item, seconds[index] as Value, doubt));
  return joined.every((item, index) => item === firsts[index]) ? firsts : joined;
}

function joinInts(first: Value, second: Value, reason: Reason): Value | undefined {
  const [one, other] = [boundsOf(first), boundsOf(second)];
  if (!one || !other) return undefined;
  if (one.min <= other.min && other.max <= one.max) return first;
  const bounds = { min: Math.min(one.min, other.min), max: Math.max(one.max, other.max) };
  return { kind: "unknown", reason, bounds };
}

function boundsOf(value: Value): { min: number; max: number } | undefined {
  if (typeof value === "number") return { min: value, max: value };
  return isUnknown(value) ? value.bounds : undefined;
}
