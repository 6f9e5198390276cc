import type { Reason } from "../../../shared/reason";
import type { Cell } from "../runtime/heap";
import { methods, modules, NativeObject, type Method } from "../runtime/native";
import type { Invocation, Runtime } from "../runtime/runtime";
import { double, isUnknown, unknownValue, UNIT, type Value } from "../runtime/value";
import { Collection, elementsOf } from "./collections/collection";
import { throwJvm } from "./exceptions";
import { asInt, asLong, known } from "./expecting";
import { varying } from "./system";

const MULTIPLIER = 0x5deece66dn;

/** `java.util.Random`. */
export class JavaRandom {
  state: bigint;

  constructor(seed: bigint) {
    this.state = BigInt.asUintN(48, seed ^ MULTIPLIER);
  }

  next(bits: number): number {
    this.state = BigInt.asUintN(48, this.state * MULTIPLIER + 11n);
    return Number(this.state >> BigInt(48 - bits)) | 0;
  }

  nextInt(bound: number): number {
    if ((bound & (bound - 1)) === 0) return Number((BigInt(bound) * BigInt(this.next(31))) >> 31n);
    for (;;) {
      const bits = this.next(31);
      if (bits - (bits % bound) + bound - 1 < 2 ** 31) return bits % bound;
    }
  }

  nextLong(): bigint {
    return BigInt.asIntN(64, (BigInt(this.next(32)) << 32n) + BigInt(this.next(32)));
  }

  nextDouble(): number {
    return (this.next(26) * 2 ** 27 + this.next(27)) / 2 ** 53;
  }

  /** In place, from the end. */
  shuffle<T>(items: T[]): T[] {
    for (let size = items.length; size > 1; size--) {
      const other = this.nextInt(size);
      [items[size - 1], items[other]] = [items[other] as T, items[size - 1] as T];
    }
    return items;
  }
}

export function arbitraryRandom(): JavaRandom {
  return new JavaRandom(BigInt(Math.floor(Math.random() * 2 ** 48)));
}

class RandomValue extends NativeObject {
  readonly types = ["scala.util.Random"];
  /** The generator's state, or null without a seed. */
  private readonly state: Cell<Value> | undefined;

  constructor(state?: Value, runtime?: Runtime) {
    super();
    this.state = runtime?.heap.cell<Value>(state ?? null, {
      join: (first, _, { reason }) => (isUnknown(first) ? first : unknownValue(reason)),
      forget: (content, reason) => (isUnknown(content) ? content : unknownValue(reason)),
    });
  }

  method(name: string): Method<never> | undefined {
    return METHODS.get(name);
  }

  draw(call: Invocation, take: (random: JavaRandom) => Value): Value {
    const state = this.state?.content ?? null;
    if (isUnknown(state)) return state;
    if (!this.state || state === null) return varying("A random number", call, () => take(arbitraryRandom()));
    const random = Object.assign(new JavaRandom(0n), { state });
    const value = take(random);
    call.runtime.heap.write(this.state, random.state);
    return value;
  }

  reseed(seed: Value, runtime: Runtime): void {
    if (this.state) runtime.heap.write(this.state, stateOf(seed));
  }

  override escape(reason: Reason, runtime: Runtime): void {
    if (this.state?.content) runtime.heap.forget(this.state, reason);
  }
}

function stateOf(seed: Value | undefined): Value {
  return seed === undefined ? null : isUnknown(seed) ? seed : new JavaRandom(asLong(seed)).state;
}

export function randomDouble(call: Invocation): Value {
  return varying("A random number", call, () => double(Math.random()));
}

const METHODS = methods<RandomValue>({
  "new(seed?)": (_, [seed], { runtime }) => new RandomValue(stateOf(seed), runtime),
  current: (self) => self,
  "setSeed(seed)": (self, [seed], { runtime }) => (self.reseed(seed, runtime), UNIT),
  "nextInt(n?)": (self, [n], call) => {
    if (n === undefined) return self.draw(call, (random) => random.next(32));
    const bound = asInt(n);
    if (bound <= 0) throwJvm("java.lang.IllegalArgumentException", "bound must be positive");
    const value = self.draw(call, (random) => random.nextInt(bound));
    return isUnknown(value) ? { ...value, bounds: { min: 0, max: bound - 1 } } : value;
  },
  nextLong: (self, _, call) => self.draw(call, (random) => random.nextLong()),
  nextDouble: (self, _, call) => self.draw(call, (random) => double(random.nextDouble())),
  nextFloat: (self, _, call) =>
    self.draw(call, (random) => ({ kind: "float", value: random.next(24) / 2 ** 24 })),
  nextBoolean: (self, _, call) => self.draw(call, (random) => random.next(1) !== 0),
  "shuffle(xs)": (self, [xs], call) =>
    self.draw(call, (random) => {
      const items = random.shuffle([...elementsOf(xs, call.runtime)]);
      return (known(xs) as Collection).like(items, call.runtime);
    }),
});

export const RANDOM_MODULES: [string, Value][] = [
  ...["scala.util.Random", "java.util.Random", "java.util.concurrent.ThreadLocalRandom"].map(
    (name): [string, Value] => [name, new RandomValue()],
  ),
  ...modules({
    "java.util.UUID": {
      randomUUID: (_, __, call) => varying("A random UUID", call, () => crypto.randomUUID()),
    },
  }),
];
