// The aliases that `RemoveRedundantAliases` leaves. They keep an exchange from being reused, and make Spark 2 forget how rows are spread.
import type { Reason } from "../../reason";
import { behaves, type SqlConf } from "../conf/settings";
import { type Attribute, isRedundantAlias, type Named } from "../logical/expression";
import { readsAny } from "../logical/expression-walks";
import { type Plan, plan } from "../logical/plan";
import { childrenOf, mapChildren, nodesOf } from "../logical/plan-walks";
import { memoisedBriefly } from "../values/memoised";

const MAY_BE_RENAMED: Reason = {
  text: "Spark 2 renames the columns that two parts of a query share, and forgets how their rows are spread",
  label: "may shuffle again",
};

function redundantAliasesIn(root: Plan): Named[] {
  return nodesOf(root)
    .flatMap((node) => ("columns" in node ? node.columns : []))
    .filter((column) => isRedundantAlias(column) && column.attribute.isCopy === undefined);
}

function orKeeping(kept: readonly Attribute[], root: Plan): Plan {
  if (kept.length === 0) return root;
  const marked = (column: Named): Named =>
    readsAny(column.attribute, kept)
      ? { ...column, attribute: { ...column.attribute, isCopy: false } }
      : column;
  const keeping: (node: Plan) => Plan = memoisedBriefly((node) => {
    const step = mapChildren(node, keeping);
    return "columns" in step ? plan({ ...step, columns: step.columns.map(marked) }) : step;
  });
  return plan({
    kind: "choice",
    children: [keeping(root), root],
    reason: MAY_BE_RENAMED,
    hasFavourite: true,
  });
}

/** The plan of a subquery under its fresh ids. */
export function asSubquery(copied: Plan, conf: SqlConf): Plan {
  if (behaves(conf, "partitioningFollowsAliases")) return copied;
  const output = childrenOf(copied)[0]?.output ?? [];
  const hasAlias =
    output.some(({ isCopy }) => isCopy) ||
    redundantAliasesIn(copied).some(({ attribute }) => readsAny(attribute, output));
  return orKeeping(hasAlias ? copied.output : [], copied);
}

/** A side of a join, beside one that has these columns. */
export function asSideBeside(others: readonly Attribute[], side: Plan, conf: SqlConf): Plan {
  const aliases = behaves(conf, "partitioningFollowsAliases") ? [] : redundantAliasesIn(side);
  return orKeeping(
    aliases.flatMap(({ attribute, value }) => (readsAny(value, others) ? attribute : [])),
    side,
  );
}
