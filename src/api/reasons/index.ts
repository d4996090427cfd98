/**
 * The registry of the reasons that appear in status and in events. The types of reasons are derived from it, and so is
 * `docs/reasons.md`.
 */
import { EVENT_REASONS } from './events.ts';
import { STALLED_REASONS } from './stalled.ts';
import { STATE_REASONS } from './states.ts';
import { WAITING_REASONS } from './waiting.ts';

/** Every reason, grouped by kind and keyed by name. */
export const REASONS = {
  Stalled: STALLED_REASONS,
  Waiting: WAITING_REASONS,
  State: STATE_REASONS,
  Event: EVENT_REASONS,
};

export type ReasonKind = keyof typeof REASONS;
export type ReasonOf<Kind extends ReasonKind> = Kind extends ReasonKind ? keyof (typeof REASONS)[Kind] : never;
export type Reason = ReasonOf<ReasonKind>;

/** A reason for which the resource is not Ready. */
export type FindingReason = ReasonOf<'Stalled' | 'Waiting'>;

/** A reason that an event type can have in status. */
export type EventTypeReason = FindingReason | ReasonOf<'State'>;

/** A condition that is true and healthy has its own type as its reason. */
export type ConditionReason = FindingReason | 'Ready' | 'Ordered';
