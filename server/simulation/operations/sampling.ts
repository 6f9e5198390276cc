import type { Openness } from "../../../shared/simulation/result";
import { asDouble, asInt, asLong, asPair, itemsOf, JavaRandom } from "../../scala/library";
import type { Value } from "../../scala/runtime/value";
import { mapPartitions, widened, type Node } from "../engine/node";
import { XorShiftRandom } from "../xor-shift-random";
import type { Operation, Operations } from "./operation";

const DRAWN: Openness = { aspect: "content", why: "Spark draws another sample" };
/** Below this fraction Spark draws the gaps between the records that it keeps. */
const GAP_SAMPLING_FRACTION = 0.4;

/** Says how many times to keep each record in turn. */
type Sampler = (record: Value) => number;

/** The sample is Spark's own where it has a seed and no replacement. */
function sampled(
  { input, rdd }: Operation,
  seedOf: (partition: number) => bigint,
  isSparks: boolean,
  start: (random: JavaRandom) => Sampler,
): Node {
  function* draw(records: Iterable<Value>, partition: number): Generator<Value> {
    const copies = start(new XorShiftRandom(seedOf(partition), rdd.context.environment.sparkVersion.value));
    for (const record of records) for (let left = copies(record); left > 0; left--) yield record;
  }
  return mapPartitions(input, draw, isSparks ? widened(input.open, "order", "content") : DRAWN);
}

function bernoulli(fraction: number, random: JavaRandom): Sampler {
  if (fraction > GAP_SAMPLING_FRACTION) return () => Number(random.nextDouble() <= fraction);
  const nextGap = (): number =>
    Math.trunc(Math.log(Math.max(random.nextDouble(), 5e-11)) / Math.log1p(-fraction));
  let gap = nextGap();
  return () => (gap-- > 0 ? 0 : ((gap = nextGap()), 1));
}

/** How many exponential waits fit into the fraction. */
function poisson(fraction: number, random: JavaRandom): number {
  let count = 0;
  for (let time = -Math.log(random.nextDouble()); time < fraction; time -= Math.log(random.nextDouble()))
    count++;
  return count;
}

function plusIndex(seed: Value | undefined): (partition: number) => bigint {
  return (partition) => asLong(seed ?? 0) + BigInt(partition);
}

export const SAMPLING: Operations = {
  sample: (operation) => {
    const [replaces, fraction, seed] = operation.args;
    const seeds = new JavaRandom(asLong(seed ?? 0));
    const ofPartitions = Array.from({ length: operation.partitions }, () => seeds.nextLong());
    const start = (random: JavaRandom): Sampler =>
      replaces ? () => poisson(asDouble(fraction), random) : bernoulli(asDouble(fraction), random);
    return sampled(
      operation,
      (partition) => ofPartitions[partition] ?? 0n,
      !replaces && seed !== undefined,
      start,
    );
  },
  "sampleByKey|sampleByKeyExact": (operation) => {
    const {
      args: [replaces, fractions, seed],
      runtime,
      call,
    } = operation;
    return sampled(
      operation,
      plusIndex(seed),
      !replaces && seed !== undefined && call.name === "sampleByKey",
      (random) => (record) => {
        const fraction = asDouble(runtime.apply(fractions, [asPair(record)[0]]));
        return replaces ? poisson(fraction, random) : Number(random.nextDouble() < fraction);
      },
    );
  },
  randomSplit: (operation) => {
    const [weights, seed, index] = operation.args;
    const shares = itemsOf(weights, operation.runtime).map(asDouble);
    const total = shares.reduce((sum, each) => sum + each, 0);
    const [low = 0, high = 0] = [asInt(index), asInt(index) + 1].map((end) =>
      shares.slice(0, end).reduce((sum, each) => sum + each / total, 0),
    );
    return sampled(operation, plusIndex(seed), seed !== undefined, (random) => () => {
      const draw = random.nextDouble();
      return Number(low <= draw && draw < high);
    });
  },
};
