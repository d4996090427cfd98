/** Which changes a seed makes, and in which rounds. */
import { eventTypeChanges } from './changes/event-types.ts';
import { handOverChanges } from './changes/hand-overs.ts';
import { offsetMoveChanges } from './changes/offset-moves.ts';
import { settingChanges } from './changes/settings.ts';
import { tamperingChanges } from './changes/tampering.ts';
import { topicChanges } from './changes/topics.ts';
import { Random } from './random.ts';

export const CHANGES = {
  ...handOverChanges,
  ...eventTypeChanges,
  ...settingChanges,
  ...topicChanges,
  ...tamperingChanges,
  ...offsetMoveChanges,
};

export type ChangeKind = keyof typeof CHANGES;

export const CHANGE_KINDS = Object.keys(CHANGES) as ChangeKind[];

export interface RoundPlan {
  seed: number;
  /** From 1. */
  number: number;
  kinds: ChangeKind[];
}

/** Kinds are dealt as whole shuffled decks, so that a seed makes every kind of change before it repeats one. */
export function planRounds(seed: number, edits: number, perRound: number, deck = CHANGE_KINDS): RoundPlan[] {
  const random = new Random(`deck ${seed}`);
  const kinds: ChangeKind[] = [];
  while (kinds.length < edits) kinds.push(...random.shuffle(deck));
  return Array.from({ length: Math.ceil(edits / perRound) }, (_, index) => ({
    seed,
    number: index + 1,
    kinds: kinds.slice(index * perRound, Math.min(edits, (index + 1) * perRound)),
  }));
}
