import { named, openReason, passed } from "../../../shared/engine/frames/logical/expression";
import { project, type Plan } from "../../../shared/engine/frames/logical/plan";
import { tableFormatOf, type Table } from "../../../shared/engine/frames/scans/table";
import { HIVE_TEXT } from "./catalog";
import { mayLayOutRows, tableNamed, type SqlSession } from "./session";
import type { Insert } from "./syntax/statements";
import type { PartitionSpec } from "./syntax/table-definitions";
import { GAP } from "./syntax/tokens";

export interface SqlWrite {
  readonly plan: Plan;
  /** Absent where the table is not known. */
  readonly target?: Pick<Table, "storage" | "location" | "buckets"> & {
    readonly partitionBy: readonly string[];
  };
  /** The key of a table that it makes, and fills alone. */
  readonly creates?: string;
  /** IF NOT EXISTS, of a table that may. */
  readonly mayNotRun?: boolean;
  /** INSERT OVERWRITE. */
  readonly overwrites?: boolean;
  /** For a table whose format or catalog lays the rows out. `byPosition` says how an INSERT lines them up. */
  readonly into?: {
    readonly table?: Table;
    readonly isNew: boolean;
    /** No row that is there now stays. */
    readonly overwrites?: boolean;
    readonly byPosition?: { readonly partition?: PartitionSpec; readonly columns?: readonly string[] };
  };
}

/** An INSERT matches columns by position, and the dynamic partition columns come last. */
export function writeOf(
  { name, directory, partition, columns, isByName }: Insert,
  rows: Plan,
  session: SqlSession,
): SqlWrite {
  if (directory)
    return {
      plan: rows,
      target: {
        storage: directory.storage ?? HIVE_TEXT,
        location: directory.location ?? GAP,
        partitionBy: [],
      },
    };
  const names = isByName && !openReason(rows.output) ? rows.output.map((each) => each.name) : columns;
  return name ? insertInto(name, rows, session, partition, names) : { plan: rows };
}

export function insertInto(
  name: readonly string[],
  rows: Plan,
  session: SqlSession,
  partition?: PartitionSpec,
  columns?: readonly string[],
): SqlWrite {
  const table = tableNamed(name, session);
  if (table ? tableFormatOf(table) : mayLayOutRows(name, session))
    return { plan: rows, into: { table, isNew: false, byPosition: { partition, columns } } };
  if (!table) return { plan: rows };
  const dynamic = table.partitionColumns
    .map((each) => each.name.toLowerCase())
    .filter((each) => partition?.get(each) === undefined);
  const positions = dynamic.map((each, index) =>
    columns
      ? columns.findIndex((column) => column.toLowerCase() === each)
      : rows.output.length - dynamic.length + index,
  );
  const isLinedUp = !openReason(rows.output.slice(Math.min(...positions))) && !positions.includes(-1);
  const renamed = project(
    rows,
    rows.output.map((each, at) =>
      positions.includes(at) ? named(` ${dynamic[positions.indexOf(at)]}`, each) : passed(each),
    ),
  );
  return isLinedUp && dynamic.length > 0
    ? { plan: renamed, target: { ...table, partitionBy: dynamic.map((each) => ` ${each}`) } }
    : { plan: rows, target: { ...table, partitionBy: dynamic } };
}
