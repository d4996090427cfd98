/** Works out what to write as a topic's retention. A wrong write deletes data, so nothing here rests on one answer. */
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { AT_LEAST } from '../../../api/brokers/pulsar.ts';
import { BrokerError } from '../../../model/broker-error.ts';
import { waitUntilVisible } from '../../../net/retry.ts';
import type { AdminApi } from './http.ts';
import { readAt, readInForce } from './levels.ts';
import { pathOf } from './topics.ts';

const UNLIMITED = -1;
/** The operator turns deletion while idle off for every topic, so this policy is one that it may set. */
const WITNESS = 'inactiveTopicPolicies';

const retention = z.object({ retentionTimeInMinutes: z.number(), retentionSizeInMB: z.number() });
const fields = z.record(z.string(), z.unknown());
type Retention = z.output<typeof retention>;

const showsWitness = async (api: AdminApi, topic: string) =>
  (await readAt('local', api, topic, WITNESS, fields)) !== undefined;

async function placeWitness(api: AdminApi, topic: string): Promise<void> {
  if (await showsWitness(api, topic)) return;
  const body = { ...(await readInForce(api, topic, WITNESS, fields)), deleteWhileInactive: false };
  await api.send({
    method: 'POST',
    path: `${pathOf(topic)}/${WITNESS}`,
    action: `set ${WITNESS} of topic "${topic}"`,
    body,
  });
  await waitUntilVisible(() => showsWitness(api, topic));
}

/**
 * A broker that is starting or stopping answers as if no topic had a policy, and gives the namespace's or its own
 * default as the one in force. So the retention counts as known only if two readings agree, and the broker shows
 * another policy of the topic both before and after them.
 */
async function confirmedRetention(api: AdminApi, topic: string): Promise<Retention> {
  await placeWitness(api, topic);
  const shownBefore = await showsWitness(api, topic);
  const first = await readInForce(api, topic, 'retention', retention);
  const second = await readInForce(api, topic, 'retention', retention);
  if (shownBefore && first && isDeepStrictEqual(first, second) && (await showsWitness(api, topic))) return first;
  throw new BrokerError(
    'Unavailable',
    `cannot tell the retention of topic "${topic}", so it stays as it is: wait, and see the brokers' log if it lasts`,
  );
}

/** A size of 0 keeps nothing, whatever the time. */
const keepsFor = ({ retentionTimeInMinutes: time, retentionSizeInMB: size }: Retention, minutes: number) =>
  size !== 0 && (time === UNLIMITED || time >= minutes);

/** The whole policy with these changes, or `undefined` if they ask for a least time that the topic already keeps. */
export async function retentionAfter(
  api: AdminApi,
  topic: string,
  { retentionTimeInMinutes: time, retentionSizeInMB: size }: Record<string, string | null | undefined>,
): Promise<Retention | undefined> {
  const isLeast = time?.startsWith(AT_LEAST);
  if (time && size && !isLeast) return { retentionTimeInMinutes: Number(time), retentionSizeInMB: Number(size) };
  const present = await confirmedRetention(api, topic);
  const minutes = Number(time?.replace(AT_LEAST, '') ?? present.retentionTimeInMinutes);
  if (isLeast && keepsFor(present, minutes)) return undefined;
  return { retentionTimeInMinutes: minutes, retentionSizeInMB: Number(size ?? present.retentionSizeInMB) };
}
