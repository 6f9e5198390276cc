import type { ScriptQuery } from "../analysis/hive-script";
import type { Annotation } from "./hints";
import { countReport, type FileReport } from "./report";

export function annotateScript(queries: readonly ScriptQuery[]): Annotation[] {
  return queries.map(({ nameSpan, end, label, explain, mappers }) => {
    const isLoading = mappers.kind !== "exact" && mappers.reason.cause?.kind === "loading";
    return {
      about: "action",
      nameSpan,
      offset: end,
      shownFrom: isLoading ? "never" : "quiet",
      label,
      explain,
    };
  });
}

/** Each query is an action whose tasks are its mappers. */
export function scriptReport(path: string, text: string, queries: readonly ScriptQuery[]): FileReport {
  const actions = queries.map(({ line, nameSpan, mappers }) => ({
    line,
    op: text.slice(nameSpan.start, nameSpan.end),
    tasks: countReport(mappers),
  }));
  return { path, datasets: [], actions };
}
