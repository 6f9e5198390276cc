// Common tables are planned in the places of their uses. What Spark does to a whole WITH query needs its outline too.
import { behaves, type SqlConf } from "../conf/settings";
import { newId } from "../values/identities";
import { memoised } from "../values/memoised";
import type { Plan } from "./plan";
import { childrenOf, subqueriesOf } from "./plan-walks";

/** Spark numbers the tables of a clause anew each time that it reads the text. */
export function asWithQuery(root: Plan, conf: SqlConf): Plan {
  return { ...root, withClause: behaves(conf, "commonTablesStandApart") ? newId() : 0 };
}

/** The WITH clauses in a plan and its subqueries, each once. */
export const withClausesIn: (node: Plan) => readonly number[] = memoised((node) => {
  const inner = [...childrenOf(node), ...subqueriesOf(node).map(({ plan }) => plan)].flatMap(withClausesIn);
  return [...new Set(node.withClause === undefined ? inner : [node.withClause, ...inner])];
});

export function haveSameClauses(first: Plan, second: Plan): boolean {
  const [own, other] = [first, second].map((each) => withClausesIn(each).filter(Boolean).join());
  return own === other;
}
