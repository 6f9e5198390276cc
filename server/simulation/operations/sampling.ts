import type { Openness } from "../../../shared/simulation/result";
import { asDouble, asInt, asLong, asPair, itemsOf, JavaRandom } from "../../scala/library";
import type { Value } from "../../scala/runtime/value";
import { mapPartitions, type Node } from "../engine/node";
import type { Operations } from "./operation";

const DRAWN: Openness = { aspect: "content", why: "Spark draws another sample" };

/** Keeps each record as many times as `copies` says. */
function sampled(
  input: Node,
  seed: Value | undefined,
  copies: (record: Value, random: JavaRandom) => number,
): Node {
  function* draw(records: Iterable<Value>, partition: number): Generator<Value> {
    const random = new JavaRandom(new JavaRandom(asLong(seed ?? 0) + BigInt(partition) * 7919n).nextLong());
    for (const record of records) for (let left = copies(record, random); left > 0; left--) yield record;
  }
  return mapPartitions(input, draw, DRAWN);
}

function timesDrawn(withReplacement: Value, fraction: number, random: JavaRandom): number {
  if (withReplacement === false) return Number(random.nextDouble() < fraction);
  // A Poisson count: how many exponential waits fit into the fraction.
  let count = 0;
  for (let time = -Math.log(random.nextDouble()); time < fraction; time -= Math.log(random.nextDouble()))
    count++;
  return count;
}

export const SAMPLING: Operations = {
  sample: ({ input, args: [replaces, fraction, seed] }) =>
    sampled(input, seed, (_, random) => timesDrawn(replaces, asDouble(fraction), random)),
  "sampleByKey|sampleByKeyExact": ({ input, args: [replaces, fractions, seed], runtime }) =>
    sampled(input, seed, (record, random) =>
      timesDrawn(replaces, asDouble(runtime.apply(fractions, [asPair(record)[0]])), random),
    ),
  randomSplit: ({ input, args: [weights, seed, index], runtime }) => {
    const shares = itemsOf(weights, runtime).map(asDouble);
    const [low = 0, high = 0, total = 1] = [asInt(index), asInt(index) + 1, shares.length].map((end) =>
      shares.slice(0, end).reduce((sum, each) => sum + each, 0),
    );
    return sampled(input, seed, (_, random) => {
      const draw = random.nextDouble() * total;
      return Number(low <= draw && draw < high);
    });
  },
};
