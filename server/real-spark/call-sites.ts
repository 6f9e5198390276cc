import { baseName } from "../../shared/engine/files/path";
import type { Action } from "../../shared/engine/dataset";
import { append } from "../../shared/engine/maps";
import type { FileAnalysis, Observed } from "../analysis/file-analysis";
import type { ObservedJob, ObservedRun } from "./event-log";

/** The names in a log that are not those in the code. */
const LOGGED_NAMES: Readonly<Record<string, string>> = {
  $plus$plus: "++",
  RDD: "MapPartitionsRDD",
  showString: "show",
};

function partsOf(callSite: string): { op: string; fileName: string; line: number } {
  const [, op = "", file = "", line] = /^(\S+) at (.+):(\d+)$/.exec(callSite) ?? [];
  return { op: LOGGED_NAMES[op] ?? op, fileName: baseName(file.replaceAll("\\", "/")), line: Number(line) };
}

/** The JVM may report any line of a call that spans several. Of two calls alike on a line, the later made the later RDD. */
export function bySite<Call extends Observed<unknown>, T>(
  calls: readonly Call[],
  logged: ReadonlyMap<string, T>,
): Map<Call, T[]> {
  const matches = new Map<Call, T[]>();
  for (const [callSite, entry] of logged) {
    const { op, fileName, line } = partsOf(callSite);
    const named = calls.filter(({ site }) => site.op === op && baseName(site.file.path) === fileName);
    const covers = ({ site: { file, nameSpan, span } }: Call): boolean =>
      file.lineAt(nameSpan.start) <= line && line <= file.lineAt(span.end);
    const call = named.findLast(covers);
    if (call) append(matches, call, entry);
  }
  return matches;
}

/**
 * The jobs of each action. Most of PySpark's DataFrame calls are logged by name without a line. Those
 * are matched in the order in which they ran, provided that the log has as many as are predicted.
 */
export function jobsBySite(
  { actions, actionOrder = [] }: FileAnalysis,
  run: ObservedRun,
): Map<Observed<Action>, (readonly ObservedJob[])[]> {
  const matches = bySite(actions, run.jobs);
  for (const [callSite, jobs] of run.jobs) {
    const { op, line } = partsOf(callSite);
    const queries = [...new Set(jobs.map(({ query }) => query))];
    const calls = actionOrder.filter(
      ({ site, results: [action] }) => site.op === op && action?.dataset.kind === "frame",
    );
    if (line !== 0 || calls.length !== queries.length) continue;
    for (const [index, { site }] of calls.entries()) {
      const call = actions.find((each) => each.site === site);
      const own = jobs.filter(({ query }) => query === queries[index]);
      if (call) append(matches, call, own);
    }
  }
  return matches;
}
