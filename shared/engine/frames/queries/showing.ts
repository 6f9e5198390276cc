import type { Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import { type Attribute, type Named, named, openReason, passed } from "../logical/expression";
import { opaque, runsInWorker } from "../logical/expression-walks";
import { plan, project, underAliases, type Plan } from "../logical/plan";
import { nodesOf } from "../logical/plan-walks";
import { isDeterministic } from "../optimiser/rule";

const MAY_BE_TEXT: Reason = {
  text: "Whether show has to turn a column into text, which keeps it from fetching straight from a limit, is not known",
  label: "types not known",
};

/** `show` turns the columns into text. That projection is left out where it changes no count. */
export function asShown(rows: Plan, conf: SqlConf): Plan {
  if (rows.kind === "project" && !isDeterministic(rows)) return underAliases(rows);
  const isKept = ({ type }: Attribute): boolean =>
    /^(string|binary)$/.test(type.kind) && !behaves(conf, "shownTextsAreRewritten");
  const others = rows.output.filter((each) => !isKept(each));
  if (others.length === 0) return rows;
  const shown = (column: Attribute): Named =>
    isKept(column) ? passed(column) : named(column.name, opaque("shown", [column], column.type));
  if (mayMeetOneRow(rows, conf)) return project(rows, rows.output.map(shown));
  const stops = (node: Plan): boolean =>
    (node.kind === "limit" && !behaves(conf, "projectionsPassLimits")) ||
    (node.kind === "offset" && !behaves(conf, "projectionsPassOffsets")) ||
    (node.kind === "sort" && node.order.some(runsInWorker));
  if (!nodesOf(rows).some(stops)) return rows;
  return behaves(conf, "shownTextsAreRewritten") || others.some(({ type }) => type.kind !== "unknown")
    ? underAliases(rows)
    : plan({ kind: "choice", children: [underAliases(rows), rows], reason: MAY_BE_TEXT, hasFavourite: true });
}

/** A step above one local row is dropped too late for the projection to be folded, or stays because of it. */
function mayMeetOneRow(rows: Plan, conf: SqlConf): boolean {
  if (rows.kind === "local" || openReason(rows.output) || !behaves(conf, "oneRowPlansAreSimplified"))
    return false;
  return nodesOf(rows).every((node) => "child" in node || node.kind === "local");
}

/** What `show` prints by default. */
export const SHOWN_ROWS = 20;
