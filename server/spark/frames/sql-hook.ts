import type { Expression } from "../../../shared/frames/expression";
import type { LogicalPlan } from "../../../shared/frames/logical-plan";
import type { Field, SqlConf } from "../../../shared/frames/relation";
import type { Maybe, Reason } from "../../../shared/reason";
import type { Invocation, Runtime } from "../../scala/runtime/runtime";
import type { Value } from "../../scala/runtime/value";
import type { SparkHost } from "../host";

/** What DataFrames need from the code that knows SQL text and tables. */
export interface SqlSupport {
  /** For `expr`, `selectExpr` and `filter("…")`. Text that cannot be read gives an unknown expression. */
  parseExpression(text: string, call: Invocation): Expression;
  /** For `schema("a STRING, b INT")`. */
  parseSchema(text: string): readonly Field[] | undefined;
  /** Called as a session is created. `sibling` is the catalog of the session whose `newSession` this is. */
  openCatalog(session: SqlSession, runtime: Runtime, sibling?: SessionCatalog): SessionCatalog;
}

/** One session's tables and views. */
export interface SessionCatalog {
  /** Runs a statement. A command gives a `local` plan. */
  sql(text: string, call: Invocation): LogicalPlan;
  table(name: string, call: Invocation): LogicalPlan;
  createView(name: Maybe<string>, plan: LogicalPlan, scope: "session" | "global", call: Invocation): void;
  saveTable(write: TableWrite, call: Invocation): void;
  /** `spark.catalog`. */
  readonly value: Value;
  /** A statement that is not known was run, or code that is not understood got the session. */
  forget(reason: Reason, runtime: Runtime): void;
}

export interface TableWrite {
  readonly op: "saveAsTable" | "insertInto";
  readonly table: Maybe<string>;
  readonly plan: LogicalPlan;
  readonly format: Maybe<string>;
  /** "overwrite", "append", "ignore" or "error". */
  readonly mode: Maybe<string>;
  readonly partitionBy: Maybe<readonly string[]>;
  readonly buckets?: Maybe<{ readonly count: number; readonly columns: readonly string[] }>;
}

/** What a catalog may ask of its session. */
export interface SqlSession {
  readonly host: SparkHost;
  /** The settings as they are now. Hive support shows as spark.sql.catalogImplementation = hive. */
  conf(): SqlConf;
  /** Hadoop's configuration as SQL reads see it now: the context's, overlaid with the session's settings. */
  hadoopSettings(): SqlConf["settings"];
  /** SET. */
  set(key: string, value: Maybe<string>, call: Invocation): void;
  /** RESET. */
  unset(key: string, call: Invocation): void;
  /** CACHE TABLE, UNCACHE TABLE and CLEAR CACHE. */
  cache(plan: LogicalPlan, call: Invocation): void;
  uncache(plan: LogicalPlan | "all", call: Invocation): void;
  /** A DataFrame for a plan, as for `catalog.listTables`. */
  frame(plan: LogicalPlan, call: Invocation): Value;
  /** Files read in place, as in FROM parquet.`path`. */
  readFiles(format: string, path: string, call: Invocation): LogicalPlan;
  /** Reports INSERT or CREATE TABLE AS SELECT as an action, with its tasks and files. */
  reportWrite(plan: LogicalPlan, partitionBy: readonly string[], call: Invocation): void;
}
