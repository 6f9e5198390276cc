import type { SqlConf } from "../../frames/conf/settings";
import { isApplied } from "../../frames/logical/expression";
import { columnsIn, conjunctsOf } from "../../frames/logical/expression-walks";
import type { Plan } from "../../frames/logical/plan";
import { nodesOf } from "../../frames/logical/plan-walks";
import { estimateOf } from "../../frames/statistics/estimates";
import { isGuessed } from "../../frames/statistics/guesses";

/** Whether a plan may have far fewer rows than estimated, since a step that drops rows was judged by no data. */
export function restsOnGuesses(root: Plan, conf: SqlConf): boolean {
  return nodesOf(root).some((node) => {
    if (node.kind === "objects" || node.kind === "unseen") return node.effect !== "map";
    if (node.kind === "stored") return restsOnGuesses(node.source, conf);
    if (node.kind !== "aggregate" && node.kind !== "filter") return false;
    const deciding =
      node.kind === "aggregate"
        ? node.keys
        : columnsIn(conjunctsOf(node.condition).filter((each) => !isApplied(each, "isnotnull")));
    return deciding.some((each) => isGuessed(each, estimateOf(node.child, conf)));
  });
}
