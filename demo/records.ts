/** What the demo sends, with the library. */
import type { Numbered } from '../chaos/check-order.ts';
import { createProducer } from '../src/client/index.ts';

const USERS = 50;
const LOGINS = 200;
const PAGE_VIEWS = 3000;
const ORDERS = 3000;

const userOf = (index: number) => `user-${index % USERS}`;

const perUser = (length: number): Numbered[] =>
  Array.from({ length }, (_, index) => ({ stream: userOf(index), number: Math.floor(index / USERS) + 1 }));

/**
 * Logins are one stream, and page views one for each user. The library gives each login the static key. To `breakOrder`, it is
 * told that logins are PerKey, so they spread over the partitions.
 */
export async function sendTraffic(bootstrapServers: string, breakOrder = false): Promise<Record<string, Numbered[]>> {
  const login = breakOrder
    ? ({ ordering: 'PerKey' } as const)
    : ({ ordering: 'Global', key: 'user_login_events_key' } as const);
  const producer = createProducer({
    bootstrapServers,
    topic: 'user_events',
    eventTypes: [
      { name: 'user_login', topic: 'user_events', ...login },
      { name: 'page_view', topic: 'user_events', ordering: 'PerKey' },
    ],
  });
  const sent = {
    user_login: Array.from({ length: LOGINS }, (_, index) => ({ stream: 'logins', number: index + 1 })),
    page_view: perUser(PAGE_VIEWS),
  };
  await Promise.all(
    Object.entries(sent).flatMap(([eventType, records]) =>
      records.map((record, index) => producer.send({ eventType, key: userOf(index), value: JSON.stringify(record) })),
    ),
  );
  await producer.close();
  return sent;
}

/** Orders are one stream for each user. */
export async function sendOrders(bootstrapServers: string): Promise<Numbered[]> {
  const producer = createProducer({ bootstrapServers, topic: 'store_orders' });
  const orders = perUser(ORDERS);
  await Promise.all(orders.map((order) => producer.send({ key: order.stream, value: JSON.stringify(order) })));
  await producer.close();
  return orders;
}
