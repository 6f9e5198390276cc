import { asDouble, elementsOf, known, show } from "../scala/library";
import { Holder } from "../scala/library/holders";
import { isNumeric } from "../scala/library/expecting";
import { methods, modules, type Method } from "../scala/runtime/native";
import type { Runtime } from "../scala/runtime/runtime";
import { double, hasKind, tuple, type Value } from "../scala/runtime/value";

/** Spark's `StatCounter`, with its running mean, so that the last digits agree. */
export class StatCounter extends Holder {
  constructor(moments: Moments, runtime: Runtime) {
    super("org.apache.spark.util.StatCounter", packed(moments), runtime);
  }

  get moments(): Moments {
    const content = known(this.content);
    const [n = 0, mean = 0, squares = 0, min = 0, max = 0] = hasKind(content, "tuple")
      ? content.items.map(asDouble)
      : [];
    return { n, mean, squares, min, max };
  }

  override method(name: string): Method<never> | undefined {
    return METHODS.get(name);
  }

  override show(runtime: Runtime): string {
    const { n, mean, squares, min, max } = this.moments;
    const figures = [n, ...[mean, Math.sqrt(squares / n), max, min].map(double)];
    return show(
      runtime.invoke("(count: %d, mean: %f, stdev: %f, max: %f, min: %f)", "format", figures),
      runtime,
    );
  }

  override copied(_: unknown, runtime: Runtime): Value {
    return new StatCounter(this.moments, runtime);
  }
}

export interface Moments {
  readonly n: number;
  readonly mean: number;
  /** The sum of squared distances from the mean. */
  readonly squares: number;
  readonly min: number;
  readonly max: number;
}

export const NO_MOMENTS: Moments = { n: 0, mean: 0, squares: 0, min: Infinity, max: -Infinity };

export function momentsOf(values: Iterable<Value>, start = NO_MOMENTS): Moments {
  return Array.from(values, asDouble).reduce(({ n, mean, squares, min, max }, x) => {
    const moved = mean + (x - mean) / (n + 1);
    const spread = squares + (x - mean) * (x - moved);
    return { n: n + 1, mean: moved, squares: spread, min: Math.min(min, x), max: Math.max(max, x) };
  }, start);
}

export function mergeMoments(one: Moments, other: Moments): Moments {
  if (one.n === 0 || other.n === 0) return one.n === 0 ? other : one;
  const [delta, n] = [other.mean - one.mean, one.n + other.n];
  let mean = (one.mean * one.n + other.mean * other.n) / n;
  if (other.n * 10 < one.n) mean = one.mean + (delta * other.n) / n;
  if (one.n * 10 < other.n) mean = other.mean - (delta * one.n) / n;
  const squares = one.squares + (other.squares + (delta * delta * one.n * other.n) / n);
  return { n, mean, squares, min: Math.min(one.min, other.min), max: Math.max(one.max, other.max) };
}

function packed({ n, mean, squares, min, max }: Moments): Value {
  return tuple(...[n, mean, squares, min, max].map(double));
}

function valuesIn(args: readonly Value[], runtime: Runtime): Iterable<Value> {
  const [first] = args;
  return first === undefined || isNumeric(first) ? args : elementsOf(first, runtime);
}

const METHODS = methods<StatCounter>({
  count: ({ moments }) => BigInt(moments.n),
  "mean|min|max": ({ moments }, _, { name }) => double(moments[name as "mean" | "min" | "max"]),
  sum: ({ moments: { n, mean } }) => double(n * mean),
  "variance|popVariance": ({ moments: { n, squares } }) => double(squares / n),
  "stdev|popStdev": ({ moments: { n, squares } }) => double(Math.sqrt(squares / n)),
  sampleVariance: ({ moments: { n, squares } }) => double(n > 1 ? squares / (n - 1) : NaN),
  sampleStdev: ({ moments: { n, squares } }) => double(n > 1 ? Math.sqrt(squares / (n - 1)) : NaN),
  "merge(value)": (self, [value], { runtime }) => {
    const merged =
      value instanceof StatCounter
        ? mergeMoments(self.moments, value.moments)
        : momentsOf(valuesIn([value], runtime), self.moments);
    self.set(packed(merged), runtime);
    return self;
  },
});

export const STAT_COUNTER_MODULES = modules({
  "org.apache.spark.util.StatCounter": {
    "new|apply(values*)": (_, args, { runtime }) =>
      new StatCounter(momentsOf(valuesIn(args, runtime)), runtime),
  },
});
