import { lookOfInteger } from "../../data/looks";
import type { AtomicKind, DataType, Field } from "../../data/types";
import { baseName, parentOf } from "../../files/path";
import { failure, giveUp } from "../../reason";
import { TYPES } from "../values/data-types";
import type { Partitioned } from "./pruning";

export interface Discovered<Folder> {
  readonly columns: readonly Field[];
  readonly folders: readonly (Folder & Partitioned)[];
}

export interface Inference {
  readonly inferTypes: boolean;
  /** Otherwise a number among texts is read as a number first, so that `01` becomes `1`. */
  readonly keepsSpelling: boolean;
}

/** Follows `PartitioningUtils.parsePartitions`. Undefined where no key=value folder lies below a base path. */
export function discoverPartitions<Folder extends { readonly path: string }>(
  leaves: readonly Folder[],
  basePaths: ReadonlySet<string>,
  { inferTypes, keepsSpelling }: Inference,
): Discovered<Folder> | undefined {
  const parsed = leaves.map((leaf) => ({ leaf, ...parsePartition(leaf.path, basePaths) }));
  const partitions = parsed.filter(({ names }) => names.length > 0);
  const [first] = partitions;
  if (!first) return undefined;
  const layout = first.names.join("/").toLowerCase();
  const odd =
    parsed.find(({ base }) => base !== first.base) ??
    partitions.find(({ names }) => names.join("/").toLowerCase() !== layout);
  if (odd) conflict(first.leaf.path, odd.leaf.path);
  const typeAt = (index: number): DataType =>
    inferType(partitions.map(({ values }) => values[index] ?? null));
  const columns = first.names.map((name, at) => ({ name, type: inferTypes ? typeAt(at) : TYPES.string }));
  const respell = (value: string | null, at: number): string | null =>
    value !== null && columns[at]?.type.kind === "string" ? asNumberPrints(value) : value;
  return {
    columns,
    folders: partitions.map(({ leaf, values }) => ({
      ...leaf,
      values: inferTypes && !keepsSpelling ? values.map(respell) : values,
    })),
  };
}

interface ParsedPath {
  readonly base: string;
  readonly names: readonly string[];
  readonly values: readonly (string | null)[];
}

function parsePartition(path: string, basePaths: ReadonlySet<string>): ParsedPath {
  const names: string[] = [];
  const values: (string | null)[] = [];
  let current = path;
  for (; !basePaths.has(current) && parentOf(current) !== current; current = parentOf(current)) {
    const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(baseName(current)) ?? [];
    if (name === undefined && names.length > 0) break;
    if (name === undefined) continue;
    names.unshift(unescapeName(name));
    values.unshift(value === "__HIVE_DEFAULT_PARTITION__" ? null : unescapeName(value));
  }
  return { base: names.length > 0 ? current : path, names, values };
}

export function unescapeName(name: string): string {
  return name.replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

const DAY = String.raw`\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])`;

const NUMBER = String.raw`[+-]?([\d.]+(e[+-]?\d+)?[df]?|NaN|Infinity)`;

const TYPE_FORMS: readonly [type: AtomicKind, form: Pick<RegExp, "test">][] = [
  ["int", { test: (value) => lookOfInteger(value) === "int" }],
  ["long", /^[+-]?\d{1,15}$/],
  ["double", /^[+-]?\d{1,9}(\.\d{1,6})?$/],
  ["date", new RegExp(`^${DAY}$`)],
  ["timestamp", new RegExp(String.raw`^${DAY} \d\d:\d\d:\d\d$`)],
  // Other numbers and dates, which Spark's versions read in different ways.
  ["unknown", new RegExp(String.raw`^(${NUMBER}|\d{4}-(?!00)\d\d?-(?!00)\d\d?( [\d:.]+)?)$`, "i")],
];

function inferType(values: readonly (string | null)[]): DataType {
  const present = [...new Set(values)].filter((value) => value !== null);
  const match = TYPE_FORMS.find(([, form]) => present.every((value) => form.test(value)));
  return TYPES[match?.[0] ?? "string"];
}

const ONE_NUMBER = new RegExp(String.raw`^(?!.*\..*\.)${NUMBER}$`, "i");

function asNumberPrints(value: string): string {
  if (/^[+-]?\d+$/.test(value)) return String(BigInt(value));
  if (!ONE_NUMBER.test(value) || /^-?[1-9]\d{0,5}\.\d{0,5}[1-9]$/.test(value)) return value;
  return giveUp({
    text: `Before 3.2 Spark rewrites the folder value ${value} as a number, since other folders hold texts`,
    label: "mixed folder types",
    remedy: "Set spark.sql.sources.partitionColumnTypeInference.enabled to false",
  });
}

function conflict(first: string, second: string): never {
  const text = `Spark would fail with "Conflicting directory structures": ${first} and ${second} are not partitions of one table`;
  const remedy = "Set the basePath option to the table's folder, or read them apart and union them";
  return giveUp({ ...failure("subfolder", "conflicting folders", text, second), remedy });
}
