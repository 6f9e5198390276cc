import type { DataType, Field } from "../../../shared/engine/data/types";
import { castCell } from "../../../shared/engine/frames/values/casts";
import type { Cell, Cells } from "../../../shared/engine/frames/values/cells";
import { isSameType, TYPES } from "../../../shared/engine/frames/values/data-types";
import type { DeclaredType } from "../../machine/declared-types";
import { asPair, asString } from "../../machine/expecting";
import type { Runtime } from "../../machine/runtime";
import { hasKind, isUnknown, type Value } from "../../machine/value";
import { dialectOf } from "../state";
import { rowDialectOf } from "./row-dialect";

/** The job's own objects as one column. */
export interface Encoded {
  readonly cells: Cells;
  readonly type: DataType;
  /** What gives such objects back. */
  readonly declared?: DeclaredType;
}

/** What Spark's encoders do, going by the values instead of their static type. A wanted type is that of a schema. */
export function encode(values: readonly Value[], runtime: Runtime, wanted = TYPES.unknown): Encoded {
  const [dialect, rows] = [dialectOf(runtime), rowDialectOf(runtime)];
  const sample = values.find((value) => value !== null && !isUnknown(value));
  if (sample === undefined) {
    const type = wanted.kind !== "unknown" || values.some(isUnknown) ? wanted : TYPES.null;
    return { cells: values.map((value) => (value === null ? null : undefined)), type };
  }
  if (values.some(isOption)) {
    const content = encode(
      values.map((value) => unwrapped(value, runtime)),
      runtime,
      wanted,
    );
    return { ...content, declared: declaredAs("Option", content.declared) };
  }
  if (rows.atomOf(sample)) return atoms(values, runtime, wanted);
  if (rows.pairsOf(sample)) {
    const isStruct = wanted.kind === "struct";
    return isStruct ? structs(values, sample, runtime, wanted) : maps(values, runtime, wanted);
  }
  const isRecord = hasKind(sample, "tuple") || hasKind(sample, "instance") || rows.fieldsOf(sample);
  const isArray = !isRecord && (dialect.isSequence(sample) || dialect.isArray(sample));
  if (isRecord ? wanted.kind !== "array" : wanted.kind === "struct")
    return structs(values, sample, runtime, wanted);
  if (!isArray && !isRecord) return { cells: values.map(() => undefined), type: wanted };
  const lists = values.map((value) => (isFilled(value) ? dialect.itemsOf(value) : undefined));
  const items = encode(
    lists.flatMap((list) => list ?? []),
    runtime,
    wanted.kind === "array" ? wanted.element : undefined,
  );
  return {
    cells: regrouped(values, lists, items.cells),
    type: { kind: "array", element: items.type },
    declared: declaredAs(dialect.isArray(sample) ? "Array" : "Seq", items.declared),
  };
}

/** The columns of a Dataset of these objects: their fields, or else one called "value". */
export function encodeRows(
  values: readonly Value[],
  runtime: Runtime,
  schema?: readonly Field[],
): EncodedRows {
  const sample = values.find(isFilled) ?? null;
  const wanted: DataType = schema ? { kind: "struct", fields: schema } : TYPES.unknown;
  const { atomOf, pairsOf, isTyped } = rowDialectOf(runtime);
  const hasParts = sample !== null && !atomOf(sample);
  // Without static types a list or a dictionary is a row too. The keys of each are taken in order.
  if (hasParts && !isTyped) {
    const keysOf = (value: Value): string[] =>
      Array.from(pairsOf(value) ?? [], (pair) => asString(asPair(pair)[0])).sort();
    const fields = [...new Set(values.flatMap(keysOf))].map((name) => ({ name, type: TYPES.unknown }));
    return fieldsOfRecords(
      values,
      sample,
      runtime,
      schema || !pairsOf(sample) ? wanted : { kind: "struct", fields },
    );
  }
  const { type } = encode([sample], runtime, hasParts ? wanted : undefined);
  if (type.kind === "struct" || (schema && sample === null))
    return fieldsOfRecords(values, sample, runtime, wanted);
  const column = encode(values, runtime, schema?.[0]?.type);
  return { fields: [{ ...column, name: schema?.[0]?.name ?? "value" }], declared: column.declared ?? ANY };
}

export interface EncodedRows {
  readonly fields: readonly (Encoded & { readonly name: string })[];
  /** Absent for rows. */
  readonly declared?: DeclaredType;
}

export const ANY: DeclaredType = { qualified: "Any", arguments: [] };

function declaredAs(qualified: string, ...parts: (DeclaredType | undefined)[]): DeclaredType {
  return { qualified, arguments: parts.map((part) => part ?? ANY) };
}

function isFilled(value: Value): boolean {
  return value !== null && !isUnknown(value);
}

function atoms(values: readonly Value[], runtime: Runtime, wanted: DataType): Encoded {
  const { atomOf } = rowDialectOf(runtime);
  const all = values.map((value) => (value === null ? null : atomOf(value)));
  const own = all.find(Boolean)?.type ?? TYPES.unknown;
  const isAlike = all.every((atom) => !atom || isSameType(atom.type, own));
  const type = wanted.kind !== "unknown" || !isAlike ? wanted : own;
  const cells = all.map(
    (atom) => atom && (atom.cell === undefined ? undefined : castCell(atom.cell, atom.type, type)),
  );
  return { cells, type };
}

function maps(values: readonly Value[], runtime: Runtime, wanted: DataType): Encoded {
  const { pairsOf } = rowDialectOf(runtime);
  const lists = values.map((value) =>
    isFilled(value) ? Array.from(pairsOf(value) ?? [], asPair) : undefined,
  );
  const pairs = lists.flatMap((list) => list ?? []);
  const { key, value } = wanted.kind === "map" ? wanted : { key: undefined, value: undefined };
  const keys = encode(
    pairs.map(([first]) => first),
    runtime,
    key,
  );
  const contents = encode(
    pairs.map(([, second]) => second),
    runtime,
    value,
  );
  const entries = keys.cells.map((cell, index) => whole([cell, contents.cells[index]]));
  return {
    cells: regrouped(values, lists, entries),
    type: { kind: "map", key: keys.type, value: contents.type },
    declared: declaredAs("Map", keys.declared, contents.declared),
  };
}

function structs(values: readonly Value[], sample: Value, runtime: Runtime, wanted: DataType): Encoded {
  const { fields, declared } = fieldsOfRecords(values, sample, runtime, wanted);
  return {
    cells: values.map((value, row) => (value === null ? null : whole(fields.map(({ cells }) => cells[row])))),
    type: { kind: "struct", fields: fields.map(({ name, type }) => ({ name, type })) },
    declared,
  };
}

/** Each field of some tuples, rows or instances as a column. */
function fieldsOfRecords(
  values: readonly Value[],
  sample: Value,
  runtime: Runtime,
  wanted: DataType,
): EncodedRows {
  const given = wanted.kind === "struct" ? wanted.fields : undefined;
  const records = values.map((value) => (isFilled(value) ? partsOf(value, runtime, given) : undefined));
  const own = hasKind(sample, "instance") ? sample.fieldNames : rowDialectOf(runtime).fieldsOf(sample)?.names;
  const names =
    given?.map(({ name }) => name) ?? own ?? (partsOf(sample, runtime) ?? []).map((_, at) => `_${at + 1}`);
  const fields = names.map((name, index) => {
    const column = records.map((parts, row) => parts?.[index] ?? (parts ? null : (values[row] ?? null)));
    return { name, ...encode(column, runtime, given?.[index]?.type) };
  });
  const parts = fields.map(({ declared }) => declared);
  if (hasKind(sample, "tuple")) return { fields, declared: declaredAs(`Tuple${names.length}`, ...parts) };
  if (!hasKind(sample, "instance")) return { fields };
  const record = {
    fields: () => sample.fieldNames.map((name, index) => ({ name, type: parts[index] })),
    make: (made: readonly Value[]) => runtime.invoke(sample, "copy", made),
  };
  return { fields, declared: { ...declaredAs(sample.qualifiedName), record } };
}

function partsOf(
  value: Value,
  runtime: Runtime,
  named?: readonly { name: string }[],
): readonly Value[] | undefined {
  if (hasKind(value, "tuple")) return value.items;
  if (hasKind(value, "instance")) return value.form === "record" ? value.product() : undefined;
  const [dialect, rows] = [dialectOf(runtime), rowDialectOf(runtime)];
  const pairs = rows.pairsOf(value);
  if (!pairs)
    return rows.fieldsOf(value)?.values ?? (dialect.isSequence(value) ? dialect.itemsOf(value) : undefined);
  const byName = new Map(Array.from(pairs, asPair));
  return named?.map(({ name }) => byName.get(name) ?? null);
}

function whole(parts: Cells): Cell | undefined {
  return parts.includes(undefined) ? undefined : (parts as Cell[]);
}

function regrouped(
  values: readonly Value[],
  lists: readonly (readonly unknown[] | undefined)[],
  items: Cells,
): Cells {
  let next = 0;
  return lists.map((list, row) =>
    list ? whole(items.slice(next, (next += list.length))) : values[row] === null ? null : undefined,
  );
}

function isOption(value: Value): boolean {
  return hasKind(value, "native") && value.types.includes("scala.Option");
}

/** What an Option holds, or null. Any other value stays. */
export function unwrapped(value: Value, runtime: Runtime): Value {
  if (!isOption(value)) return value;
  return dialectOf(runtime).isPresent(value) ? runtime.invoke(value, "get") : null;
}
