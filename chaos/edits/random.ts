import { hash } from 'node:crypto';
import { shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';

/** Seeded choices. The seed is hashed, since a linear congruential generator begins alike for seeds that are close. */
export class Random {
  readonly #next: () => number;

  constructor(seed: string) {
    this.#next = randomLcg(hash('sha256', seed, 'buffer').readUInt32BE() / 2 ** 32);
  }

  chance(probability: number): boolean {
    return this.#next() < probability;
  }

  /** A whole number, with both ends included. */
  between(min: number, max: number): number {
    return min + Math.floor(this.#next() * (max - min + 1));
  }

  pick<const T>(choices: readonly T[]): T {
    const choice = choices[this.between(0, choices.length - 1)];
    if (choice === undefined) throw new Error('there is nothing to choose from');
    return choice;
  }

  shuffle<T>(items: readonly T[]): T[] {
    return shuffler(this.#next)([...items]);
  }
}
