import type { Openness } from "../../../shared/simulation/result";
import { asDouble, asInt, asLong, asPair, itemsOf, type JavaRandom } from "../../scala/library";
import type { Value } from "../../scala/runtime/value";
import { mapPartitions, widened, type Node } from "../engine/node";
import { LARGE_POISSON_MEAN, poisson, sampleOf, samplersOf, type Sampler } from "../samplers";
import { XorShiftRandom } from "../xor-shift-random";
import type { Operation, Operations } from "./operation";

const DRAWN: Openness = { aspect: "content", why: "Spark draws another sample" };

function sampled({ input }: Operation, isSparks: boolean, samplers: (partition: number) => Sampler): Node {
  return mapPartitions(
    input,
    (records, partition) => sampleOf(records, samplers(partition)),
    isSparks ? widened(input.open, "order", "content") : DRAWN,
  );
}

/** Each partition's generator is seeded with the seed plus its index. */
function seededByIndex(
  { rdd }: Operation,
  seed: Value | undefined,
  start: (random: JavaRandom) => Sampler,
): (partition: number) => Sampler {
  const sparkVersion = rdd.context.environment.sparkVersion.value;
  return (partition) => start(new XorShiftRandom(asLong(seed ?? 0) + BigInt(partition), sparkVersion));
}

export const SAMPLING: Operations = {
  sample: (operation) => {
    const [replaces, fraction, seed] = operation.args;
    const request = {
      replaces: replaces === true,
      fraction: asDouble(fraction),
      seed: asLong(seed ?? 0),
      sparkVersion: operation.rdd.context.environment.sparkVersion.value,
    };
    return sampled(
      operation,
      seed !== undefined && request.fraction < LARGE_POISSON_MEAN,
      samplersOf(request, operation.partitions),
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
      !replaces && seed !== undefined && call.name === "sampleByKey",
      seededByIndex(operation, seed, (random) => (record) => {
        const fraction = asDouble(runtime.apply(fractions, [asPair(record)[0]]));
        return replaces ? poisson(fraction, random) : Number(random.nextDouble() < fraction);
      }),
    );
  },
  randomSplit: (operation) => {
    const [weights, seed, index] = operation.args;
    const shares = itemsOf(weights, operation.runtime).map(asDouble);
    const total = shares.reduce((sum, each) => sum + each, 0);
    const [low = 0, high = 0] = [asInt(index), asInt(index) + 1].map((end) =>
      shares.slice(0, end).reduce((sum, each) => sum + each / total, 0),
    );
    return sampled(
      operation,
      seed !== undefined,
      seededByIndex(operation, seed, (random) => () => {
        const draw = random.nextDouble();
        return Number(low <= draw && draw < high);
      }),
    );
  },
};
