import type { Reason } from "../../reason";
import { isKeylessAggregate, type Plan } from "../logical/plan";
import { canonicalOf, childrenOf, nodesOf, subqueriesOf } from "../logical/plan-walks";
import { hashOf } from "../values/identities";
import { memoisedBriefly } from "../values/memoised";

export const MERGED: Reason = {
  text: "Spark may run aggregates without keys over one input as a single subquery, which is not modelled",
  label: "may be merged",
  cause: { kind: "unsupported" },
};

/** `MergeSubplans`. */
export function hasRowsToMerge(root: Plan): boolean {
  const inputsIn: (node: Plan) => number[] = memoisedBriefly((node) => {
    const below = [...childrenOf(node), ...subqueriesOf(node).map(({ plan }) => plan)].flatMap(inputsIn);
    const own = isKeylessAggregate(node)
      ? [
          hashOf(
            nodesOf(node)
              .filter((each) => childrenOf(each).length === 0)
              .map(canonicalOf),
          ),
        ]
      : [];
    // Two uses are as good as any more.
    return [...below, ...own].filter(
      (input, index, all) => all.indexOf(input) === index || all.lastIndexOf(input) === index,
    );
  });
  return nodesOf(root).some(isKeylessAggregate) && new Set(inputsIn(root)).size < inputsIn(root).length;
}
