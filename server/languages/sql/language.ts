import type { Language } from "../../analysis/language";
import { withScript } from "../../source/notebooks/script";
import { sourceFile } from "../../source/source-file";
import type { Span } from "../../source/span";
import { analyseHiveScript } from "./hive-script";

export const SQL_EXTENSIONS = [".sql"];
const COMMENT_MARKER = "--";

/** Scripts that Hive itself runs. Directives are not read in them, so no comment is listed. */
export const HIVE: Language = {
  extensions: [".hql"],
  commentMarker: COMMENT_MARKER,
  parse: (file) => sourceFile(file, COMMENT_MARKER, []),
  analyse: (file, inputs) => ({
    file,
    queries: analyseHiveScript(file, inputs),
    contexts: [],
    datasets: [],
    actions: [],
    settings: [],
    lateSettings: [],
    entryPoints: [],
    problems: [],
  }),
};

/** Scripts that `spark-sql` runs. `host` is Python, which runs their steps and a SQL notebook's other cells. */
export function sparkSql(host: Language): Language {
  return {
    extensions: SQL_EXTENSIONS,
    editor: { languageId: "sql", extension: ".sql" },
    commentMarker: COMMENT_MARKER,
    parse: (file) => ({
      ...host.parse(withScript(file)),
      commentMarker: COMMENT_MARKER,
      comments: commentsIn(file.text),
    }),
    analyse: host.analyse,
    interpreter: host.interpreter,
  };
}

function commentsIn(text: string): Span[] {
  return Array.from(
    text.matchAll(/'(?:[^'\\]|\\[^])*'|"(?:[^"\\]|\\[^])*"|`[^`]*`|(--.*|\/\*(?!\+)[^]*?\*\/)/g),
  )
    .filter(([, comment]) => comment)
    .map(({ index, 0: comment }) => ({ start: index, end: index + comment.length }));
}
