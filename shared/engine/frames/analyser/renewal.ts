// `DeduplicateRelations`.
import { behaves, type SqlConf } from "../conf/settings";
import { type Attribute, copyOf, isPassed } from "../logical/expression";
import { readsAny } from "../logical/expression-walks";
import { isCopyProject, type Plan, withOutput } from "../logical/plan";
import { childrenOf, nodesOf } from "../logical/plan-walks";

/** The plan, with other ids for the columns that it shares with these. */
export function apartFrom(taken: readonly Attribute[], node: Plan): Plan {
  if (!node.output.some((each) => readsAny(each, taken))) return node;
  return withOutput(
    node,
    node.output.map((each) => (readsAny(each, taken) ? copyOf(each) : each)),
  );
}

/** The columns whose ids Spark leaves, though they are in use further down in another part of the query. */
export function unrenewedIn(inner: Plan, conf: SqlConf, columns = inner.output): readonly Attribute[] {
  if (behaves(conf, "aliasesAreRenewed")) return [];
  const leaves = behaves(conf, "relationsAreRenewed")
    ? nodesOf(inner).filter((node) => childrenOf(node).length === 0)
    : [];
  return columns.filter((each) => !leaves.some(({ output }) => readsAny(each, output)));
}

/** A plan's columns under the ids that they had before we set them apart, which Spark may not have done. */
export function originalsOf(inner: Plan): Attribute[] {
  const copies = nodesOf(inner)
    .filter(isCopyProject)
    .flatMap(({ columns }) => columns.filter((column) => !isPassed(column)));
  const originalOf = (column: Attribute): Attribute => {
    const source = copies.find(({ attribute }) => attribute.id === column.id)?.value;
    return source?.kind === "attribute" ? originalOf(source) : column;
  };
  return inner.output.map(originalOf);
}
