import type { Stored } from "../files/file-data";
import type { FieldSource } from "./field-sources";
import { ISO_TIME, JAVA_DOUBLE, DAY_MILLISECONDS } from "./looks";
import { type DataType, type Likely, type Scalar, isNested } from "./types";

/** What Spark likely reads a sampled value as, where that is not sure. */
export function likelyValue(stored: Stored, { datumOf }: FieldSource, type: DataType): Likely | undefined {
  if (isNested(type)) return typeof stored === "string" ? nestedValue(parsedJson(stored), type) : undefined;
  const datum = datumOf(stored);
  return datum === undefined ? likelyScalar(stored, type) : datum;
}

/** A text as the type that it looks like, and a time as if the session's zone were UTC. */
export function likelyScalar(stored: Stored, { kind }: DataType): Scalar {
  if (typeof stored !== "string") return stored;
  const text = stored.replace(/^"/, "");
  if (kind === "string" || kind === "binary") return text;
  if (JAVA_DOUBLE.test(stored)) return Number(stored);
  const time = (kind === "timestamp" || kind === "date") && ISO_TIME.exec(text);
  if (!time) return /^(true|false)$/.test(stored) ? stored === "true" : text;
  const instant = Date.parse(text.replace(" ", "T") + (time[4] && !time[8] ? "Z" : ""));
  return kind === "date" ? Math.floor(instant / DAY_MILLISECONDS) : 1000 * instant;
}

const LONGEST_JSON = 4096;

/** Null for a text that is no JSON, and undefined for a long one. */
export function parsedJson(text: string): unknown {
  if (text.length > LONGEST_JSON) return undefined;
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

/** The field of a JSON object, whatever the case of its name. */
export function memberOf(owner: object, name: string): unknown {
  const lower = name.toLowerCase();
  return Object.entries(owner).find(([key]) => key.toLowerCase() === lower)?.[1] ?? null;
}

/** What does not fit the type is null. */
export function nestedValue(json: unknown, type: DataType): Likely | undefined {
  if (json === undefined || json === null) return json;
  const part = (each: unknown, own: DataType): Likely => nestedValue(each, own) ?? null;
  const isObject = typeof json === "object";
  switch (type.kind) {
    case "array":
      return Array.isArray(json) ? json.map((each) => part(each, type.element)) : null;
    case "map":
      return isObject
        ? Object.entries(json).map(([key, value]) => [part(key, type.key), part(value, type.value)])
        : null;
    case "struct":
      return isObject ? type.fields.map((field) => part(memberOf(json, field.name), field.type)) : null;
    case "string":
      return typeof json === "string" ? json : JSON.stringify(json);
    default:
      return isObject ? JSON.stringify(json) : likelyScalar(json as Stored, type);
  }
}
