import { memo } from "../../../shared/engine/files/memo";
import { baseName } from "../../../shared/engine/files/path";
import { tableFormatOf } from "../../../shared/engine/frames/scans/table";
import { attempt, giveUp, need } from "../../../shared/engine/reason";
import type { TextFile } from "../../source/text-file";
import { HIVE_TEXT, managedLocation, viewQuery, type Entry } from "./catalog";
import { isSessionCatalog } from "./names";
import { settingIn, statementsIn, substitute, type ScriptStatement } from "./script";
import type { SqlInputs } from "./syntax/grammar";
import { parseSql } from "./syntax/parse";
import { grammarOf } from "./syntax/queries";
import { statement, type Statement } from "./syntax/statements";
import { GAP } from "./syntax/tokens";
import { changedTable, hasGap, tableOf } from "./tables";

/** A statement about one table or database. It is parsed only when that is asked for. */
interface Declaration extends ScriptStatement {
  readonly verb: string;
  /** "db.name", or "db." for a database. */
  readonly key: string;
  readonly isQualified: boolean;
  readonly path: string;
  /** Those that the file has SET before it. */
  readonly variables: ReadonlyMap<string, string>;
}

const HEAD =
  /^(create|alter|use)\s+(?:(?:or\s+replace|external|transactional|managed)\s+)*(table|database|schema|view)?\s*(?:if\s+not\s+exists\s+)?([`\w.]+)/i;

const remember = memo<TextFile, Declaration[]>();

function declarationsIn(file: TextFile): Declaration[] {
  return remember(file, "", () => {
    let [catalog, database]: [string?, string?] = [];
    let variables = new Map<string, string>();
    return statementsIn(file.text).flatMap((own) => {
      const text = substitute(own.text, (name) => variables.get(name));
      const setting = settingIn(text);
      if (setting?.key && setting.value !== undefined)
        variables = new Map(variables).set(setting.key.replace(/^hiveconf:/, ""), setting.value);
      const [, verb = "", noun = "", written = ""] = HEAD.exec(text.toLowerCase()) ?? [];
      const name = written.replaceAll("`", "").split(".");
      const [, chosen] = /^(?:use|set)\s+catalog\s+[`']?(\w+)/.exec(text.toLowerCase()) ?? [];
      if (chosen) [catalog, database] = [chosen, undefined];
      else if (verb === "use") [catalog, database] = [name.at(-2) ?? catalog, name.at(-1)];
      if (verb === "use") return [];
      const inCatalog = (own = catalog): string =>
        own === undefined || isSessionCatalog(own) ? "" : `${own}.`;
      if (noun === "") return [];
      const key =
        noun === "database" || noun === "schema"
          ? `${inCatalog(name.at(-2))}${name.at(-1)}.`
          : `${inCatalog(name.at(-3))}${name.at(-2) ?? database ?? "default"}.${name.at(-1)}`;
      return [
        {
          ...own,
          variables,
          verb: `${verb} ${noun}`,
          key,
          isQualified: name.length > 1 || database !== undefined,
          path: file.path,
        },
      ];
    });
  });
}

/** What the workspace's .sql and .hql files say of a table or a view. The last CREATE wins. */
export function declaredTable(
  key: string,
  files: readonly TextFile[],
  warehouse: string,
  inputs: SqlInputs,
  depth = 0,
): Entry | undefined {
  const all = files.flatMap(declarationsIn);
  const exact = all.filter((each) => each.key === key);
  // SHOW CREATE TABLE often leaves the database out.
  const own =
    exact.length > 0
      ? exact
      : all.filter((each) => !each.isQualified && each.key === key.replace(/^[^.]*/, "default"));
  const creation = own.findLast(({ verb }) => verb.startsWith("create"));
  if (!creation) return undefined;
  const placeOf = ({ path, line }: Declaration): string => `${baseName(path)}, line ${line}`;
  const open = (text: string, label: string): never => giveUp({ text, label });
  const sibling = (name: readonly string[]): string[] => [...key.split(".").slice(0, -name.length), ...name];
  const isElsewhere = key.split(".").length > 2;
  const parse = (each: Declaration): Statement => {
    const text = substitute(each.text, (name) => each.variables.get(name));
    return need(
      parseSql(
        text,
        (cursor) =>
          statement(
            grammarOf(cursor, { ...inputs, table: (name, ...rest) => inputs.table(sibling(name), ...rest) }),
          ),
        each,
        true,
      ),
    );
  };

  const entry = attempt((): Entry | undefined => {
    const created = parse(creation);
    if (created.kind === "create-view" && typeof created.body === "function")
      return { kind: "view", query: viewQuery(created.body, created.columns) };
    if (created.kind !== "create-table")
      return open(`${key} is declared in a way that is not modelled (${placeOf(creation)})`, "not supported");
    const { like } = created.definition;
    const model =
      like && depth < MOST_LIKENESSES
        ? declaredTable(sibling(like).join(".").toLowerCase(), files, warehouse, inputs, depth + 1)
        : undefined;
    if (like && model?.kind !== "table")
      return open(
        `${key} is declared LIKE ${like.join(".")} (${placeOf(creation)}), which is not known`,
        `declare ${like.join(".")}`,
      );
    const database = all.findLast((each) => each.key === key.replace(/[^.]*$/, ""));
    const home = database && attempt(() => parse(database));
    if (isElsewhere && (created.definition.location === undefined || !created.definition.storage))
      return undefined;
    const location = managedLocation(
      key,
      warehouse,
      home?.kind === "known" && home.value.kind === "database" ? home.value.location : undefined,
    );
    const base = {
      name: key,
      location,
      provenance: `table declared in ${placeOf(creation)}`,
      isRepaired: true,
      storage: HIVE_TEXT,
    };
    // What came before the table was made anew was said of another table.
    const changes = own.filter(
      (each) => each.verb === "alter table" && (each.path !== creation.path || each.offset > creation.offset),
    );
    const table = changes.reduce(
      (earlier, each) => {
        const altered = parse(each);
        // A table's log has every change that was made to it.
        if (
          altered.kind !== "alter" ||
          tableFormatOf(earlier) ||
          (altered.change.kind === "add" && hasGap(altered.change))
        )
          return earlier;
        return (
          changedTable(earlier, altered.change) ??
          open(`What ${placeOf(each)} does to ${key} is not modelled`, "altered table")
        );
      },
      tableOf(created.definition, base, model?.kind === "table" ? model.table : undefined),
    );
    return table.location.includes(GAP)
      ? open(`The LOCATION of ${key} (${placeOf(creation)}) holds a variable`, "location not known")
      : { kind: "table", table };
  });
  return entry.kind === "known" ? entry.value : entry;
}

/** How many tables may be declared LIKE one another in a row. */
const MOST_LIKENESSES = 8;
