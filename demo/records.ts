import type { Message } from 'kafkajs';
import type { Numbered } from '../chaos/check-order.ts';

const USERS = 50;
const LOGINS = 200;
const PAGE_VIEWS = 3000;

export interface Sent extends Numbered {
  message: Message;
}

function record(eventType: string, key: string, numbered: Numbered): Sent {
  return { ...numbered, message: { key, value: JSON.stringify(numbered), headers: { 'event-type': eventType } } };
}

const userOf = (index: number) => `user-${index % USERS}`;

/** One stream. Keyed by user they spread over the partitions, which is the mistake that breaks their order. */
export function logins(keyedByUser: boolean): Sent[] {
  return Array.from({ length: LOGINS }, (_, index) =>
    record('user_login', keyedByUser ? userOf(index) : 'user_login_events_key', {
      stream: 'logins',
      number: index + 1,
    }),
  );
}

/** One stream for each user. */
export function pageViews(): Sent[] {
  return Array.from({ length: PAGE_VIEWS }, (_, index) =>
    record('page_view', userOf(index), { stream: userOf(index), number: Math.floor(index / USERS) + 1 }),
  );
}
