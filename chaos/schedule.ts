import { setTimeout as sleep } from 'node:timers/promises';
import { shuffler } from 'd3-array';
import { randomLcg } from 'd3-random';
import { faults } from './faults.ts';
import type { Stage } from './stage.ts';

type Kind = keyof typeof faults;

/**
 * Dealt whole and shuffled, so that even a short run has every kind. A restart of the API server stuns Kubernetes'
 * controllers for up to half a minute, which would hide other faults, so it is the rarest.
 */
const DECK = [...Object.keys(faults), ...Object.keys(faults).filter((kind) => kind !== 'restartApiServer')] as Kind[];

/** Faults of different kinds overlap. Those of one kind take turns, so two brokers and two nodes are always up. */
export async function inflict(stage: Stage, seed: number, count: number, say: (line: string) => void): Promise<void> {
  const random = randomLcg(seed);
  const kinds: Kind[] = [];
  while (kinds.length < count) kinds.push(...shuffler(random)([...DECK]));
  const latest = new Map<Kind, Promise<void>>();
  const errors: unknown[] = [];
  for (const [index, kind] of kinds.slice(0, count).entries()) {
    await Promise.all([sleep(500 + random() * 3000), latest.get(kind)]);
    say(`${index + 1}/${count} ${kind}`);
    latest.set(
      kind,
      faults[kind](stage, randomLcg(random())).catch((error: unknown) => void errors.push(error)),
    );
  }
  await Promise.all(latest.values());
  if (errors.length > 0)
    throw new AggregateError(errors, `a fault could not be carried out: ${errors.map(String).join('; ')}`);
}
