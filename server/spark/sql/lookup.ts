// What a name in a statement means.
import { LOADING } from "../../../shared/engine/files/file-view";
import { childPath } from "../../../shared/engine/files/path";
import type { TableFormat } from "../../../shared/engine/files/table-log";
import type { Column } from "../../../shared/engine/frames/analyser/column";
import { analysed, resolve } from "../../../shared/engine/frames/analyser/resolve";
import { asLookedUp } from "../../../shared/engine/frames/analyser/table-columns";
import { behaves, type SqlConf } from "../../../shared/engine/frames/conf/settings";
import { evaluateAlone } from "../../../shared/engine/frames/logical/evaluate";
import { type Literal, unknownConstant } from "../../../shared/engine/frames/logical/expression";
import { partsOf } from "../../../shared/engine/frames/logical/expression-walks";
import { unknownPlan, type Plan } from "../../../shared/engine/frames/logical/plan";
import {
  isRelative,
  type Table,
  tableFormatOf,
  tableInFolder,
} from "../../../shared/engine/frames/scans/table";
import { TYPES } from "../../../shared/engine/frames/values/data-types";
import { attempt, giveUp, known, type Maybe, type Reason } from "../../../shared/engine/reason";
import { type Entry, keyOfVariable, managedLocation, tableIn } from "./catalog";
import { collectedEntry } from "./collected-tables";
import { ownFunctionNamed, sqlFunctionNamed } from "./functions";
import {
  isIcebergCatalog,
  keyOfView,
  loggedTableAt,
  mayBeKeyOf,
  nameOfKey,
  namespaceOf,
  type Naming,
  pathOfName,
  placeInIceberg,
  qualify,
} from "./names";
import type { OwnFunction } from "../../../shared/engine/frames/analyser/column";
import { declaredTable } from "./declared-tables";
import { putEntry, type SqlSession, type TableOptions } from "./session";
import { ONE_ROW } from "./syntax/constant-rows";
import type { SqlInputs } from "./syntax/grammar";
import { GAP } from "./syntax/tokens";

const FILE_FORMATS = /^(parquet|orc|json|csv|text|avro|binaryfile|xml|hudi)$/i;

const MOST_NESTED_VIEWS = 30;

/** What the names in a statement mean. */
export function inputsOf(session: SqlSession, gap: Reason): SqlInputs {
  const atFirst = { catalog: session.catalog, conf: session.conf };
  // The text of a view keeps its meaning after USE, and under a later temporary view of the same name.
  const asAtFirst = (name: readonly string[]): readonly string[] => {
    const key = keyOfName(name, atFirst);
    return key === keyOfName(name, session) ? name : nameOfKey(key);
  };
  return {
    gap,
    today: session.today,
    table: (name, _, options) => planOfTable(asAtFirst(name), session, options && known(options)),
    textOf: (column) => constantText(column, session.conf, gap),
    variable(name) {
      const entry = session.catalog.entries.get(keyOfVariable(name));
      if (entry?.kind === "unknown") return unknownConstant(TYPES.unknown, entry.reason);
      if (entry?.kind !== "variable") return undefined;
      return session.catalog.doubt ? unknownConstant(entry.value.type, session.catalog.doubt) : entry.value;
    },
    sqlFunction: (name) => sqlFunctionNamed(name, atFirst, session),
    ownFunction(name) {
      const first = ownFunctionNamed(name, session);
      // A view calls what is registered under the name when it is read.
      const now = (): OwnFunction => ownFunctionNamed(name, session) ?? (first as OwnFunction);
      return (
        first && {
          ...first,
          get id() {
            return now().id;
          },
          get code() {
            return now().code;
          },
          get role() {
            return now().role;
          },
        }
      );
    },
  };
}

function constantText(column: Column, conf: SqlConf, gap: Reason): Maybe<string> {
  return attempt(() => {
    const resolved = resolve(column, { conf, attributes: [] });
    const text = evaluateAlone(resolved);
    if (typeof text === "string") return text;
    const [open] = partsOf([resolved], (part): part is Literal => part.kind === "literal" && !!part.reason);
    return giveUp(open?.reason ?? gap);
  });
}

let openViews = 0;

/** `options` are those of the read. */
export function planOfTable(name: readonly string[], session: SqlSession, options?: TableOptions): Plan {
  const [first = "", second = ""] = name;
  const mayBeFiles = name.length === 2 && FILE_FORMATS.test(first);
  const files = (): Plan => session.readFiles(first, new Map([["path", second]]), []);
  if (mayBeFiles && /[/.]/.test(second)) return files();
  const [, selector, chosen = ""] =
    (name.length > 2 && /^(branch|tag|snapshot_id)_(.+)$/.exec(name.at(-1) ?? "")) || [];
  if (options) noteOptions(name, options, session);
  const entry = entryOf(selector ? name.slice(0, -1) : name, session);
  const noted = (own: Plan): Plan => {
    if (own.kind === "relation") session.tableReads?.noteRead(keyOfName(name, session), own.relation);
    return own;
  };
  const lookedUp = (own: Plan): Plan => asLookedUp(own, tableIn(entry), session.conf);
  const stored = (own: Plan): Plan => lookedUp(session.orStated?.(name, noted(own)) ?? own);
  if (
    entry.kind === "unknown" &&
    entry.isWritten &&
    entry.table &&
    !tableFormatOf(entry.table) &&
    session.planOfWritten
  )
    return stored(session.planOfWritten(entry.table, entry.reason));
  if (entry.kind === "unknown") return mayBeFiles ? files() : stored(unknownPlan(entry.reason));
  if (entry.kind === "table")
    return stored(
      session.planOf(
        { ...entry.table, isEmpty: entry.isEmpty },
        selector ? known(new Map([["versionasof", chosen]])) : options,
      ),
    );
  if (entry.kind !== "view") return ONE_ROW;
  if (openViews >= MOST_NESTED_VIEWS)
    return unknownPlan({
      text: `Views are nested past the limit of ${MOST_NESTED_VIEWS}, or refer to themselves`,
      label: "past a limit",
      cause: { kind: "limit" },
    });
  openViews++;
  try {
    return lookedUp(noted(analysed(() => entry.query({ conf: session.conf }))));
  } finally {
    openViews--;
  }
}

const HARMLESS_OPTIONS = ["mergeschema", "inferschema"];

/** The options of a table without a log may choose among its files, and Spark keeps the first read's for later ones. */
function noteOptions(name: readonly string[], options: TableOptions, session: SqlSession): void {
  const [option] =
    options.kind === "known"
      ? [...options.value.keys()].filter((key) => !HARMLESS_OPTIONS.includes(key))
      : ["that is not known"];
  const table = option && behaves(session.conf, "tablesTakeReadOptions") && tableNamed(name, session);
  if (!table || table.storage.kind !== "source" || tableFormatOf(table)) return;
  const reason = {
    text: `The table is read with the option ${option}, which is not modelled, and which Spark may keep for later reads`,
    label: "read with an option",
    origin: session.origin,
    remedy: "Put the option into the table's own OPTIONS, or read its path",
  };
  putEntry(session, keyOfName(name, session), { kind: "unknown", reason, table });
}

/** The key of a temporary view of this name, if there is one, and else that of a table. */
export function keyOfName(name: readonly string[], session: Naming): string {
  const temporary = keyOfView(name.join("."), false, session);
  return name.length === 1 && session.catalog.entries.has(temporary) ? temporary : qualify(name, session);
}

export function entryOf(name: readonly string[], session: SqlSession): Entry {
  const { catalog } = session;
  const { environment } = session.conf.context;
  const key = keyOfName(name, session);
  const own = catalog.entries.get(key);
  if (catalog.doubt) return { kind: "unknown", reason: catalog.doubt };
  if (own) return asItIsNow(own, session);
  const path = pathOfName(name);
  for (const [written, entry] of catalog.entries)
    if (written.includes(GAP) && entry.kind === "unknown" && !entry.isWritten && mayBeKeyOf(written, key))
      return entry;
  if (path !== undefined) return { kind: "table", table: loggedTableAt(path, path, "delta", "") };
  const collected = collectedEntry(key, environment, inputsOf(session, NO_VALUE), session.origin);
  if (collected) return collected;
  const place = placeInIceberg(name, session);
  const inIceberg =
    place &&
    ({
      kind: "table",
      table: loggedTableAt(key, place.location, "iceberg", `catalog ${place.catalog}`),
    } as const);
  const { catalog: other } = namespaceOf(name, session);
  if (inIceberg && other !== undefined) return inIceberg;
  // As the session's catalog, Iceberg's leaves the tables that it lacks to Spark's own.
  const inWarehouse = place && tableInFolder(key, place.location, environment);
  if (inWarehouse?.kind === "unknown") return inWarehouse;
  if (inIceberg && inWarehouse?.value) return inIceberg;
  const [files, warehouse] = [session.sqlFiles(), session.warehouse()];
  if (files.kind === "loading") return { kind: "unknown", reason: LOADING };
  if (warehouse.kind === "unknown") return warehouse;
  const declared = declaredTable(
    key,
    files.kind === "found" ? files.value : [],
    warehouse.value,
    inputsOf(session, NO_VALUE),
  );
  if (declared) return declared;
  if (other !== undefined) return { kind: "unknown", reason: inOtherCatalog(key, other) };
  const folder = locationOf(name, session);
  const found = tableInFolder(key, folder, environment);
  if (found.kind === "unknown" && found.reason.cause?.kind !== "remote-input") return found;
  if (found.kind === "known" && found.value) return { kind: "table", table: found.value };
  const remedy =
    "Run partition-lens collect, paste the output of SHOW CREATE TABLE into a .hql file of the workspace, or set spark.sql.warehouse.dir";
  const text = `The table ${key} is declared neither in the job nor in a .sql or .hql file, and it is not at ${folder}`;
  return {
    kind: "unknown",
    reason: { text, label: `declare ${key}`, remedy, cause: { kind: "unknown-table", table: key } },
  };
}

function asItIsNow(entry: Entry, session: SqlSession): Entry {
  if (entry.kind === "dropped") return { kind: "unknown", reason: entry.reason };
  const [written, isEmpty] = [
    entry.kind === "view" ? entry.written : undefined,
    entry.kind === "table" && entry.isEmpty,
  ];
  const table = written || isEmpty ? tableIn(entry) : undefined;
  // Its folder may have been written by its path, or under another table's name.
  const reason = table && !tableFormatOf(table) && session.changeSince?.(table.location, written);
  return reason ? { kind: "unknown", reason, table, isWritten: true } : entry;
}

export const NO_VALUE: Reason = {
  text: "A variable in the statement has no value",
  label: "set the variable",
  remedy: "Add SET hivevar:NAME=VALUE above it",
};

export function inOtherCatalog(key: string, catalog: string): Reason {
  return {
    text: `Only the catalog ${catalog} knows where the table ${key} lies, and it is never contacted`,
    label: `collect ${key}`,
    remedy: "Run partition-lens collect, or declare the input's size",
    cause: { kind: "unknown-table", table: key },
  };
}

/** Where a table without a LOCATION lies. */
export function locationOf(name: readonly string[], session: SqlSession): string {
  if (namespaceOf(name, session).catalog !== undefined) return placeInIceberg(name, session)?.location ?? GAP;
  const key = qualify(name, session);
  const [database, warehouse] = [session.catalog.entries.get(key.replace(/\..*/, ".")), session.warehouse()];
  const root = warehouse.kind === "known" ? warehouse.value : GAP;
  const home = database?.kind === "database" ? database.location : undefined;
  return managedLocation(key, root, home && placedIn(root, home, session));
}

/** Where a LOCATION lies that may be relative. */
export function placedIn(folder: string, location: string, { conf, describesTables }: SqlSession): string {
  const isInside =
    isRelative(location) && !describesTables && behaves(conf, "tableLocationsAreInTheirDatabase");
  return isInside ? childPath(folder, location) : location;
}

/** The declaration of a table, whether or not its files are known. */
export function tableNamed(name: readonly string[], session: SqlSession): Table | undefined {
  return tableIn(entryOf(name, session));
}

/** Whether a table that is not known may be of a format that shuffles its rows, or runs jobs of its own. */
export function mayLayOutRows(name: readonly string[], session: SqlSession): boolean {
  return (
    namespaceOf(name, session).catalog !== undefined ||
    session.conf.settings.entries.has("spark.sql.catalog.spark_catalog")
  );
}

/** The format of a table with a log, which for one that is not known its catalog may tell. */
export function formatOfName(name: readonly string[], session: SqlSession): TableFormat | undefined {
  const [table, { catalog }] = [tableNamed(name, session), namespaceOf(name, session)];
  return table
    ? tableFormatOf(table)
    : catalog !== undefined && isIcebergCatalog(catalog, session)
      ? "iceberg"
      : undefined;
}
