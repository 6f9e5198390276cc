import { type Table, tableFormatOf } from "../../../shared/engine/frames/scans/table";
import type { Reason } from "../../../shared/engine/reason";
import type { Entry } from "./catalog";
import { alteredByTheJob, noteChanged, noteFolderChanged } from "./changes";
import { replaceEntry } from "./definitions";
import { entryOf, keyOfName, locationOf, tableNamed } from "./lookup";
import { isLasting, nameOfKey } from "./names";
import { asSparkTakesIt, noteDeleted } from "./partition-changes";
import { putEntry, type SqlSession } from "./session";
import type { TableChange } from "./syntax/definitions";
import { changedTable, hasGap } from "./tables";

/** ALTER TABLE, and the other statements that change a table without a query. */
export function alter(name: readonly string[], written: TableChange, gap: Reason, session: SqlSession): void {
  const [key, entry] = [keyOfName(name, session), entryOf(name, session)];
  const declared = tableNamed(name, session);
  const change = declared && !session.describesTables ? asSparkTakesIt(written, declared, session) : written;
  const isFilled = entry.kind === "view" && entry.written !== undefined;
  if (change.kind === "harmless" || (isFilled && addsNoFiles(change))) return;
  if (change.kind === "other" && change.moves) noteFolderChanged(change.moves, session);
  if (change.kind === "drop" && declared?.location === locationOf(name, session))
    noteDeleted(change.specs, declared, session);
  if (change.kind === "rename") return rename(key, change.to, entry, declared, session);
  const keepsLayout = change.kind === "other" && change.keepsLayout;
  if (keepsLayout && change.empties && declared?.storage.kind === "source" && !tableFormatOf(declared))
    return truncate(name, declared, session);
  if (entry.kind === "unknown" && keepsLayout && declared) noteChanged(name, session);
  if (entry.kind === "unknown")
    return putEntry(session, key, {
      ...entry,
      table: declared && (keepsLayout ? declared : changedTable(declared, change)),
    });
  const table = entry.kind === "table" ? changedTable(entry.table, change) : undefined;
  const isEmpty = entry.kind === "table" && entry.isEmpty && ["columns", "properties"].includes(change.kind);
  // A DataFrame asks the catalog for the partitions each time that it is planned.
  if (table && declared && !tableFormatOf(table) && ["add", "drop", "move", "repair"].includes(change.kind)) {
    session.tableReads?.overtake((each) => each === key, alteredByTheJob(session.origin));
    session.refreshCaches?.(declared.location);
  }
  if (table) return replaceEntry(session, key, { kind: "table", table, isEmpty }, "alter");
  noteChanged(name, session, !keepsLayout);
  // Its folder is marked, and how it lays out a later write is still known.
  if (entry.kind === "table" && tableFormatOf(entry.table) && keepsLayout) return;
  const reason = hasGap(change) ? gap : alteredByTheJob(session.origin);
  const estimated = isFilled && change.kind === "drop" ? { table: declared, isWritten: true } : {};
  replaceEntry(session, key, { kind: "unknown", reason, ...estimated }, "alter");
}

/** A table that the job has filled knows all its partitions already, and a new one is empty. */
function addsNoFiles(change: TableChange): boolean {
  return (
    change.kind === "repair" || (change.kind === "add" && !change.partitions.some(({ location }) => location))
  );
}

function truncate(name: readonly string[], table: Table, session: SqlSession): void {
  noteChanged(name, session);
  noteFolderChanged(table.location, session, table);
  putEntry(session, keyOfName(name, session), { kind: "table", table, isEmpty: true });
}

/** A managed table's files move with its name, which the listing that we see does not show. */
function rename(
  key: string,
  to: readonly string[],
  entry: Entry,
  table: Table | undefined,
  session: SqlSession,
): void {
  const newKey = key.includes(".") ? [...key.split(".").slice(0, -to.length), ...to].join(".") : to.join();
  // Whether its partitions follow depends on the metastore.
  const mayLoseFiles = table !== undefined && table.partitionColumns.length > 0 && !tableFormatOf(table);
  const reason = alteredByTheJob(session.origin);
  // A DataFrame asks for them under the old name.
  if (mayLoseFiles) session.tableReads?.overtake((each) => each === key, reason);
  putEntry(
    session,
    newKey.toLowerCase(),
    mayLoseFiles ? { kind: "unknown", reason, table, isWritten: entry.kind === "view" } : entry,
  );
  putEntry(session, key, isLasting(key) ? { kind: "dropped", reason } : undefined);
  if (table?.location === locationOf(nameOfKey(key), session))
    noteFolderChanged(locationOf(nameOfKey(newKey.toLowerCase()), session), session);
}
