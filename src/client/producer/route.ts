/** Describes where the records of an event type go, and how they are ordered. */
import type { RecordOrdering } from '../options.ts';

export interface RecordRoute {
  /** The name of the event type. */
  name?: string | undefined;
  topic?: string | undefined;
  ordering?: RecordOrdering | undefined;
  /** The static key of a Global event type. */
  key?: string | undefined;
}
