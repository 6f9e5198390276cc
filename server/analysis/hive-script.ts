import { createContext } from "../../shared/cluster/context";
import { hadoopSettings, withHadoopSetting } from "../../shared/cluster/hadoop-settings";
import { withoutSetting, type Settings } from "../../shared/cluster/settings";
import type { LogicalPlan } from "../../shared/frames/logical-plan";
import { hiveQuery, type HiveQuery } from "../../shared/hive/query";
import { tableRelation } from "../../shared/hive/table-scan";
import { known, type Reason } from "../../shared/reason";
import type { Span } from "../scala/syntax/ast";
import { warehouseOf } from "../spark/frames/sql";
import type { TextFile } from "../spark/host";
import { EMPTY_CATALOG } from "../sql/catalog";
import { execute, type SqlSession } from "../sql/execute";
import { statementsIn, substitute } from "../sql/script";
import type { AnalysisInputs } from "./file-analysis";

export interface HiveScript {
  readonly text: string;
  readonly queries: readonly ScriptQuery[];
}

export interface ScriptQuery extends HiveQuery {
  readonly line: number;
  /** Its first word. */
  readonly nameSpan: Span;
  readonly end: number;
}

const NO_VALUE: Reason = {
  text: "A variable in the statement has no value",
  label: "set the variable",
  remedy: "Add SET hivevar:NAME=VALUE above it",
};

/** Follows a .hql file's statements, and gives the mappers that Hive starts for each query. */
export function analyseHiveScript(
  { path, text }: TextFile,
  { environment, sqlFiles }: AnalysisInputs,
): ScriptQuery[] {
  const context = createContext(environment, environment.conf);
  let hadoop: Settings = hadoopSettings(environment, environment.conf);
  let catalog = EMPTY_CATALOG;
  const variable = (name: string): string | undefined => {
    const value = hadoop.entries.get(name)?.value;
    return value?.kind === "known" ? value.value : undefined;
  };

  return statementsIn(text).flatMap((statement): ScriptQuery[] => {
    const origin = { path, line: statement.line };
    const conf = { context, settings: hadoop };
    const session: SqlSession = {
      catalog,
      environment,
      origin,
      sqlFiles,
      describesTables: true,
      warehouse: () => warehouseOf(environment.conf, hadoop, environment),
      defaultStorage: () => ({ kind: "hive", inputFormat: "TextInputFormat" }),
      relationOf: (table) => tableRelation(table, conf, hadoop),
      readFiles: (): LogicalPlan => ({
        kind: "unknown",
        reason: { text: "Hive reads only tables", label: "not a table" },
      }),
      set(written, value = known("")) {
        const key = written.replace(/^hive(var|conf):/, "");
        hadoop =
          value.kind === "known" && value.value === ""
            ? withoutSetting(hadoop, key)
            : withHadoopSetting(hadoop, key, { value, source: { kind: "code", origin } });
      },
    };
    const outcome = execute(substitute(statement.text, variable), NO_VALUE, session, true);
    catalog = session.catalog;
    if (outcome.kind !== "query" && outcome.kind !== "write") return [];
    const nameSpan = {
      start: statement.offset,
      end: statement.offset + (/^\w*/.exec(statement.text)?.[0].length ?? 0),
    };
    return [
      {
        ...hiveQuery(outcome.plan, outcome.kind === "write", conf),
        line: statement.line,
        nameSpan,
        end: statement.offset + statement.text.length,
      },
    ];
  });
}
