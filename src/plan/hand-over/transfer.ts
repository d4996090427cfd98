import type { HandOverStatus, Input } from '../../api/event-type-state.ts';
import type { EventTypeSpec } from '../../api/spec.ts';
import type { BrokerView } from '../../model/broker-view.ts';
import { stalled, waiting, type Finding } from '../../model/finding.ts';
import { acceptCommand } from '../acceptance.ts';
import type { EventTypeContext, Source } from '../event-type-context.ts';

/** Longer than a producer's usual pause between two records, and than a consumer's commit interval. */
export const QUIET_MS = 15_000;

/** One hand-over that is under way. */
export interface Transfer {
  situation: EventTypeContext;
  broker: BrokerView;
  from: Input;
  to: Input;
  /** The event type as the spec asks for it, and what the broker shows of that. */
  next: EventTypeSpec;
  target: Source;
  record: HandOverStatus;
  /** Accepting it ends the wait. */
  id: string;
}

/** Why a hand-over cannot be completed yet. */
export interface Wait {
  finding: Finding;
  /** Records wait that only the old pods can handle, so there must be one. */
  needsPod?: boolean;
  /** Pods that start now would reorder records. */
  blocksStart?: boolean;
  oldKeyWaits?: boolean | undefined;
}

export const commandToAbandon = ({ situation, id }: Transfer) => acceptCommand(situation.observed.resource, id);

/** `unread` names records that the old pods have yet to handle. */
export function awaitUnread(transfer: Transfer, unread: string): Wait {
  const abandon = `or, to switch without them, run ${commandToAbandon(transfer)}`;
  return transfer.next.paused
    ? { finding: stalled('HandOverBlocked', `it is paused, and must first finish ${unread}: resume it ${abandon}`) }
    : { finding: waiting('Draining', `its old pods must first finish ${unread}: wait ${abandon}`), needsPod: true };
}
