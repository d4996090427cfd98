/** A file beside the client files, which tells every pod the event types of its resource. */
export const EVENT_TYPES_FILE = 'event-types.json';

/** In `accepts`, it stands for every value of the header. */
export const ANY_EVENT_TYPE = '*';

/** The type of the record with which a growth holds a new partition. Only a `read_uncommitted` consumer sees it. */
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
