/**
 * Describes `event-types.json`, which is mounted beside the client files and tells each pod about all the event types
 * of its resource. The operator writes the file and the client library reads it.
 */

export const EVENT_TYPES_FILE = 'event-types.json';

/** In `accepts`, this matches every value of the `event-type` header. */
export const ANY_EVENT_TYPE = '*';

/**
 * The event type of the record that an ordered growth writes to each new partition as its barrier. Only a
 * `read_uncommitted` consumer ever sees that record.
 */
export const BARRIER_EVENT_TYPE = 'ocg-hold';

export interface ListedEventType {
  name: string;
  topics: string[];
  ordering: 'Global' | 'PerKey' | 'None';
  key?: string | undefined;
  accepts?: string[] | undefined;
}

/** The values of the `event-type` header that an event type handles. */
export const acceptedBy = ({ name, accepts }: Pick<ListedEventType, 'name' | 'accepts'>) => accepts ?? [name];
