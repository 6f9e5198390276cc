const WORDS = 624;

/** WELL19937c, seeded as Commons Math seeds it. Spark draws samples with replacement from it. */
export class WellRandom {
  private readonly pool = new Int32Array(WORDS);
  private position = 0;

  constructor(seed: bigint) {
    this.pool.set([seed >> 32n, seed].map((half) => Number(BigInt.asIntN(32, half))));
    for (let index = 2; index < WORDS; index++) {
      const earlier = this.word(index - 2);
      this.pool[index] = Math.imul(1812433253, earlier ^ (earlier >> 30)) + index;
    }
  }

  nextDouble(): number {
    return ((this.nextWord() >>> 6) * 2 ** 26 + (this.nextWord() >>> 6)) / 2 ** 52;
  }

  private word(offset: number): number {
    return this.pool[(this.position + offset + WORDS) % WORDS] ?? 0;
  }

  private nextWord(): number {
    const oldest = (this.word(-1) & 0x80000000) | (this.word(-2) & 0x7fffffff);
    const near = mixLeft(this.word(0), 25) ^ mixRight(this.word(70), 27);
    const far = (this.word(179) >>> 9) ^ mixRight(this.word(449), 1);
    const fresh = oldest ^ mixLeft(near, 9) ^ mixLeft(far, 21) ^ mixRight(near ^ far, 21);
    this.pool[this.position] = near ^ far;
    this.position = (this.position + WORDS - 1) % WORDS;
    this.pool[this.position] = fresh;
    const tempered = fresh ^ ((fresh << 7) & 0xe46e1700);
    return tempered ^ ((tempered << 15) & 0x9b868000);
  }
}

function mixLeft(word: number, shift: number): number {
  return word ^ (word << shift);
}

function mixRight(word: number, shift: number): number {
  return word ^ (word >>> shift);
}
