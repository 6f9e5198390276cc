import { NotKnown, unsupported } from "../runtime/signals";
import { hasKind, isUnknown, type Boxed, type Unknown, type Value } from "../runtime/value";

/** Each of these throws `NotKnown` for an unknown value, or for one of another type. */
export function known<T extends Value | undefined>(value: T): Exclude<T, Unknown> {
  if (isUnknown(value)) throw new NotKnown(value.reason);
  return value as Exclude<T, Unknown>;
}

export function isBoxed(value: Value | undefined): value is Boxed {
  if (typeof value !== "object" || value === null) return false;
  const { kind } = value;
  return kind === "double" || kind === "char" || kind === "float" || kind === "short" || kind === "byte";
}

export function isNumeric(value: Value | undefined): value is number | bigint | Boxed {
  return typeof value === "number" || typeof value === "bigint" || isBoxed(value);
}

export function isFractional(value: Value | undefined): value is Boxed {
  return hasKind(value, "double") || hasKind(value, "float");
}

export function asInt(value: Value | undefined): number {
  if (typeof value === "number") return value;
  return isBoxed(value) && value.kind !== "double" && value.kind !== "float"
    ? value.value
    : refuse(value, "an Int");
}

export function asLong(value: Value | undefined): bigint {
  return typeof value === "bigint" ? value : BigInt(asInt(value));
}

export function asDouble(value: Value | undefined): number {
  if (typeof value === "number" || typeof value === "bigint") return Number(value);
  return isBoxed(value) ? value.value : refuse(value, "a number");
}

export function asBoolean(value: Value | undefined): boolean {
  return typeof value === "boolean" ? value : refuse(value, "a Boolean");
}

export function asString(value: Value | undefined): string {
  return typeof value === "string" ? value : refuse(value, "a String");
}

/** A String, or a Char as one. */
export function asText(value: Value | undefined): string {
  return hasKind(value, "char") ? String.fromCharCode(value.value) : asString(value);
}

/** An unknown pair is a pair of unknowns. */
export function asPair(value: Value | undefined): readonly [Value, Value] {
  if (hasKind(value, "tuple") && value.items.length === 2) return value.items as [Value, Value];
  return isUnknown(value) ? [value, value] : refuse(value, "a pair");
}

export function refuse(value: Value | undefined, wanted: string): never {
  known(value);
  throw unsupported(`Another value in the place of ${wanted}`);
}
